"""What a column's name says about it, from the knowledge in layouts.toml."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec


class Tool(msgspec.Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    name: str = ""
    signature: tuple[str, ...] = ()
    columns: dict[str, str] = {}
    refine: dict[str, str] = {}
    formant: str = ""
    first_point: str = ""
    preamble_talker: bool = False


class Layouts(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    missing: tuple[str, ...]
    summaries: frozenset[str]
    names: dict[str, tuple[str, ...]]
    words: dict[str, frozenset[str]]
    points: dict[str, float]
    tools: tuple[Tool, ...]


LAYOUTS = msgspec.toml.decode(Path(__file__).with_name("layouts.toml").read_bytes(), type=Layouts)
WORDS = LAYOUTS.words

_FORMANT = re.compile(r"(.*?)(?:formant|f)[\s_.-]*([0-3])(?!\d)(.*)", re.DOTALL)
_WORD_OR_NUMBER = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+")


class Formant(NamedTuple):
    cue: str
    point: str
    # Of several columns for one cue and point, the lowest rank wins: a raw column over a plain one over a mean.
    rank: int


def plain(header: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", header.casefold()))


def recognize_tool(headers: Iterable[str]) -> Tool:
    names = {plain(header) for header in headers}
    return next((tool for tool in LAYOUTS.tools if names.issuperset(tool.signature)), Tool())


def named(role: str, headers: Iterable[str]) -> list[str]:
    """The headers that could name this role, the likeliest first."""
    units = WORDS["seconds"] | WORDS["milliseconds"] | WORDS["raw"] | {"in"}
    ranks = {name.replace(" ", ""): i for i, name in enumerate(LAYOUTS.names[role])}
    keys = {header: "".join(word for word in plain(header).split() if word not in units) for header in headers}
    keys = {header: key or plain(header) for header, key in keys.items()}
    return sorted((header for header, key in keys.items() if key in ranks), key=lambda header: ranks[keys[header]])


@lru_cache(maxsize=4096)
def formant(header: str, tool: Tool | None = None) -> Formant | None:
    """None for any other column, which includes a formant that was normalized, smoothed or otherwise derived."""
    if tool and tool.formant:
        if not (own := re.fullmatch(tool.formant, plain(header))):
            return None
        return Formant(f"F{own['number'] or 0}", own.groupdict().get("point") or tool.first_point, 1)
    if not (match := _FORMANT.fullmatch(header[:100].casefold())):
        return next((Formant(cue, "", 3) for cue in ("F0", "F1", "F2", "F3") if named(cue, [header])), None)
    words = set(_WORD_OR_NUMBER.findall(f"{match[1]} {match[3]}")) - WORDS["neutral"] - WORDS["point"]
    rank = 0 if words & WORDS["raw"] else 2 if words & WORDS["summary"] else 1
    rest = words - WORDS["raw"] - WORDS["summary"]
    if len(rest) > 1 or (rest and position(next(iter(rest))) is None):
        return None
    return Formant(f"F{match[2]}", next(iter(rest), ""), rank)


def mentions(cue: str, header: str) -> bool:
    return bool((match := _FORMANT.fullmatch(header[:100].casefold())) and f"F{match[2]}" == cue)


def position(point: str) -> float | None:
    """Where a time point lies, on its table's own scale."""
    if re.fullmatch(r"-?\d+([.,]\d+)?([eE]-?\d+)? ?%?", point):
        return float(point.replace(",", ".").rstrip("% "))
    return LAYOUTS.points.get(plain(point).replace(" ", ""))


def duration_unit(header: str) -> str | None:
    words = set(plain(header).split())
    return "ms" if words & WORDS["milliseconds"] else "s" if words & WORDS["seconds"] else None


def roles_named(cells: list[str]) -> int:
    """How much a row looks like a header: the roles that it names, or 0 if it names no formant."""
    cues = {found.cue for cell in cells if (found := formant(cell))}
    return len(cues) + sum(bool(named(role, cells)) for role in ("talker", "vowel", "duration")) if cues else 0
