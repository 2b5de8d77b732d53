"""What a column's name says about it, from the knowledge in layouts.toml."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from core.data.tracks import point_name
from core.data.vocabulary import plain, position


class Tool(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    """How one tool lays its output out. layouts.toml explains the fields."""

    name: str = ""
    signature: tuple[str, ...] = ()
    columns: dict[str, str] = {}
    refine: dict[str, str] = {}
    formant: str = ""
    first_point: str = ""
    preamble_talker: bool = False


class Layouts(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    summaries: frozenset[str]
    spreads: frozenset[str]
    names: dict[str, tuple[str, ...]]
    words: dict[str, frozenset[str]]
    tools: tuple[Tool, ...]


LAYOUTS = msgspec.toml.decode(Path(__file__).with_name("layouts.toml").read_bytes(), type=Layouts)
WORDS = LAYOUTS.words

_FORMANT = re.compile(r"(?i)(.*?)(?:formante?|f)[\s_.-]*([0-3])(?!\d)(.*)", re.DOTALL)
_WORD_OR_NUMBER = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_ORDINALS = {word: n for n, name in enumerate(("first", "second", "third"), 1) for word in (*WORDS[name], str(n))}
_NTH_FORMANT = re.compile(rf"\b({'|'.join(_ORDINALS)})o? ?formant(?:e|en)?\b")
_UNITS = WORDS["seconds"] | WORDS["milliseconds"] | WORDS["raw"] | {"in", "en", "em"}
# Further words that a role's name may have round it.
_WHOSE = {"gender": WORDS["of_talker"]} | dict.fromkeys(("duration", "start", "end"), WORDS["of_vowel"])
_RAW, _PLAIN, _SUMMARY, _IN_WORDS, _TRACKED = range(5)


class Formant(NamedTuple):
    cue: str
    point: str
    # Of several columns for one cue and point, the lowest rank wins.
    rank: int
    tracker: str = ""


def recognize_tool(headers: Iterable[str]) -> Tool:
    """Return the tool that writes these headers, or one with no name."""
    names = {plain(header) for header in headers}
    return next((tool for tool in LAYOUTS.tools if names.issuperset(tool.signature)), Tool())


def named(role: str, headers: Iterable[str]) -> list[str]:
    """Return the headers that name this role, alone or in a harmless phrase, the likeliest first."""
    ranks = {header: _rank(role, header) for header in headers}
    return sorted((header for header, rank in ranks.items() if rank), key=ranks.__getitem__)


def hints_at(role: str, header: str) -> bool:
    """Say whether a header holds one of a role's names, in whatever company."""
    return any(len(word) > 2 and word in _names(role) for word in words_of(header))


def describes_tokens(header: str) -> bool:
    """Say whether a header is of a token's word, context or style, and so of no talker or time point."""
    return not WORDS["of_token"].isdisjoint(words_of(header))


def words_of(header: str) -> list[str]:
    """Cut a header into plain words, also where a capital starts one, as in TargetVowel."""
    return plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200])).split()


@lru_cache(maxsize=4096)
def formant(header: str, tool: Tool | None = None) -> Formant | None:
    """Return the formant that a header names. One that was normalized, smoothed or otherwise derived is none."""
    if tool and tool.formant:
        return _tools_formant(header, tool)
    found = split_formant(header)
    if not found:
        return Formant("F0", "", _IN_WORDS) if named("F0", [header]) else None
    before, cue, after = found
    # LaBB-CAT writes the point 0.5 as time_0_5.
    rest = re.sub(r"(?<=time_[01])_(?=\d)", ".", f"{before} {after}".casefold())
    words = [word if word[0].isdigit() else plain(word) for word in _WORD_OR_NUMBER.findall(rest)]
    trackers = [word for word in words if word in WORDS["tracker"]]
    if plain(before) in WORDS["tracker_prefix"]:
        trackers.append(plain(before))
    telling = set(words) - WORDS["neutral"] - WORDS["point"] - set(trackers)
    points = list(telling - WORDS["raw"] - WORDS["summary"])
    if len(points) > 1 or (points and position(points[0]) is None):
        return None
    rank = _PLAIN
    if trackers:
        rank = _TRACKED
    elif telling & WORDS["raw"]:
        rank = _RAW
    elif telling & WORDS["summary"]:
        rank = _SUMMARY
    return Formant(cue, point_name(points[0]) if points else "", rank, "".join(trackers))


@lru_cache(maxsize=4096)
def split_formant(header: str) -> tuple[str, str, str] | None:
    """Return what stands before a formant's name in a header, the formant, and what stands after it."""
    in_words, count = _NTH_FORMANT.subn(lambda match: f"f{_ORDINALS[match[1]]}", " ".join(words_of(header)))
    match = _FORMANT.fullmatch(in_words if count else header[:100])
    return (match[1], f"F{match[2]}", match[3]) if match else None


def mentions(cue: str, header: str) -> bool:
    """Say whether a header holds a formant's name, in whatever company."""
    found = split_formant(header)
    return found is not None and found[1] == cue


def duration_unit(header: str) -> str | None:
    """Return "ms" or "s" if the header names one."""
    words = set(plain(header).split())
    if words & WORDS["milliseconds"]:
        return "ms"
    return "s" if words & WORDS["seconds"] else None


def roles_named(cells: list[str]) -> int:
    """Count the roles that a row names, as a measure of how like a header it is. Without a formant that is 0."""
    cues = {found.cue for found in map(formant, cells) if found}
    # A header with columns for each vowel, such as F1_i, mentions each formant several times.
    mentioned = Counter(found[1] for found in map(split_formant, cells) if found)
    cues |= {cue for cue in ("F1", "F2") if mentioned[cue] > 1}
    if not cues:
        return 0
    return len(cues) + sum(bool(named(role, cells)) for role in ("talker", "vowel", "duration"))


def _tools_formant(header: str, tool: Tool) -> Formant | None:
    match = re.fullmatch(tool.formant, plain(header))
    if not match:
        return None
    return Formant(f"F{match['number'] or 0}", match.groupdict().get("point") or tool.first_point, _PLAIN)


@cache
def _names(role: str) -> dict[str, int]:
    """Number a role's names from 1, without their spaces."""
    return {name.replace(" ", ""): i for i, name in enumerate(LAYOUTS.names[role], 1)}


@lru_cache(maxsize=65536)
def _rank(role: str, header: str) -> float:
    """Return how well a header names a role, from 1, or 0 if it does not."""
    names, words = _names(role), words_of(header)
    words = [word for word in words if word not in _UNITS] or words
    if rank := names.get("".join(words)):
        return rank
    core = "".join(word for word in words if word not in WORDS["phrase"] and word not in _WHOSE.get(role, ()))
    # A short or a common word says too little inside a phrase.
    if len(core) < 3 or core in ("name", "position", "location", "frame", "interval", "category"):
        return 0
    return names[core] + len(names) if core in names else 0
