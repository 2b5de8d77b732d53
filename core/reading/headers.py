"""What a column's name says about it, from the knowledge in layouts.toml."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from core.data.cues import FREQUENCIES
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
    names: dict[str, tuple[str, ...]]
    words: dict[str, frozenset[str]]
    tools: tuple[Tool, ...]


LAYOUTS = msgspec.toml.decode(Path(__file__).with_name("layouts.toml").read_bytes(), type=Layouts)
WORDS = LAYOUTS.words

_FORMANT = re.compile(r"(.*?)(?:formant|f)[\s_.-]*([0-3])(?!\d)(.*)", re.DOTALL)
_WORD_OR_NUMBER = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")
_RAW, _PLAIN, _SUMMARY, _IN_WORDS = range(4)


class Formant(NamedTuple):
    cue: str
    point: str
    # Of several columns for one cue and point, the lowest rank wins.
    rank: int


def recognize_tool(headers: Iterable[str]) -> Tool:
    """Return the tool that writes these headers, or one with no name."""
    names = {plain(header) for header in headers}
    return next((tool for tool in LAYOUTS.tools if names.issuperset(tool.signature)), Tool())


def named(role: str, headers: Iterable[str]) -> list[str]:
    """Return the headers that could name this role, the likeliest first."""
    units = WORDS["seconds"] | WORDS["milliseconds"] | WORDS["raw"] | {"in"}
    ranks = {name.replace(" ", ""): i for i, name in enumerate(LAYOUTS.names[role])}
    keys = {header: "".join(word for word in plain(header).split() if word not in units) for header in headers}
    keys = {header: key or plain(header) for header, key in keys.items()}
    return sorted((header for header, key in keys.items() if key in ranks), key=lambda header: ranks[keys[header]])


@lru_cache(maxsize=4096)
def formant(header: str, tool: Tool | None = None) -> Formant | None:
    """Return the formant that a header names. One that was normalized, smoothed or otherwise derived is none."""
    if tool and tool.formant:
        return _tools_formant(header, tool)
    match = _FORMANT.fullmatch(header[:100].casefold())
    if not match:
        return next((Formant(cue, "", _IN_WORDS) for cue in FREQUENCIES if named(cue, [header])), None)
    words = set(_WORD_OR_NUMBER.findall(f"{match[1]} {match[3]}")) - WORDS["neutral"] - WORDS["point"]
    points = list(words - WORDS["raw"] - WORDS["summary"])
    if len(points) > 1 or (points and position(points[0]) is None):
        return None
    rank = _PLAIN
    if words & WORDS["raw"]:
        rank = _RAW
    elif words & WORDS["summary"]:
        rank = _SUMMARY
    return Formant(f"F{match[2]}", "".join(points), rank)


def mentions(cue: str, header: str) -> bool:
    """Say whether a header holds a formant's name, in whatever company."""
    match = _FORMANT.fullmatch(header[:100].casefold())
    return match is not None and f"F{match[2]}" == cue


def duration_unit(header: str) -> str | None:
    """Return "ms" or "s" if the header names one."""
    words = set(plain(header).split())
    if words & WORDS["milliseconds"]:
        return "ms"
    return "s" if words & WORDS["seconds"] else None


def roles_named(cells: list[str]) -> int:
    """Count the roles that a row names, as a measure of how like a header it is. Without a formant that is 0."""
    cues = {found.cue for found in map(formant, cells) if found}
    if not cues:
        return 0
    return len(cues) + sum(bool(named(role, cells)) for role in ("talker", "vowel", "duration"))


def _tools_formant(header: str, tool: Tool) -> Formant | None:
    match = re.fullmatch(tool.formant, plain(header))
    if not match:
        return None
    return Formant(f"F{match['number'] or 0}", match.groupdict().get("point") or tool.first_point, _PLAIN)
