"""Several tokens in a row: a set of columns for each vowel, for each place in a word, or for each talker."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from core import limits
from core.data.labels import Labels
from core.data.numbers import as_text
from core.data.source import Source
from core.data.vocabulary import plain, position
from core.reading import headers
from core.reading.table import Reshaping, Table
from core.words import listed

_SEPARATORS = re.compile(r"[\s_()\[\]/-]+|@(?=\d)|(?<!\d)\.|\.(?!\d)")
_IDLE = {word for kind in ("neutral", "summary") for word in headers.WORDS[kind] if len(word) > 3} | headers.WORDS[
    "raw"
]


class ColumnSets(NamedTuple):
    # For each set, by what its headers share: its columns, by their titles without that.
    sets: dict[str, dict[str, str]]

    @property
    def have_vowels(self) -> bool:
        return all(headers.named("vowel", columns) for columns in self.sets.values())


def find_column_sets(table: Table, source: Source) -> Reshaping | None:
    """Find sets of columns that each hold a token. Beside one vowel column they could as well be trackers or time
    points, and are then stacked only on request."""
    chosen = {role.casefold() for role in source.columns}
    titles = list(table.columns)
    vowels = [] if "talker" in chosen or headers.named("talker", titles) else headers.named("vowel", titles)
    # With one row for each vowel and no talker, F1_P1 and F1_P2 are likelier of two people than of two time points.
    are_people = bool(vowels) and 2 < len(table) == len(table.head[vowels[0]].unique()) and _has_participants(titles)
    found = column_sets(titles, are_people)
    if not found:
        return None
    shared = [name for name in titles if not any(name in own.values() for own in found.sets.values())]
    are_vowels = not (found.have_vowels or "vowel" in chosen or headers.named("vowel", shared))
    if source.stack == "auto" and ("f1" in chosen or not (are_vowels or are_people or found.have_vowels)):
        return None
    what = "talker" if are_people else "column set"
    what = "vowel" if are_vowels else what
    description = f"Each row may have {len(found.sets)} tokens, one for each {what}: {listed(found.sets, 8)}."
    return Reshaping(description, lambda: _stacked(table, found, shared, what))


def column_sets(titles: list[str], are_people: bool = False) -> ColumnSets | None:
    """Group the headers into sets that each have an F1 and an F2, if there are several such."""
    if headers.recognize_tool(titles).formant:
        return None
    has_plain = any(found and found.cue == "F1" for found in map(headers.formant, titles))
    # A number in a header is a time point, unless it takes numbers to tell the sets apart.
    for has_points in (True, False):
        sets = _formant_sets(titles, has_points)
        if len(sets) < 2 or ("" in sets and not all(key.isdecimal() for key in sets if key)):
            continue
        found = ColumnSets(_with_other_columns(sets, titles))
        are_named = sum(position(key) is None for key in sets if key) > len(sets) / 2
        are_named &= are_people or not any(map(_is_point, sets))
        if found.have_vowels or (are_named and (are_people or not (has_plain and has_points))):
            return ColumnSets({key or "1": columns for key, columns in found.sets.items()})
    return None


def _formant_sets(titles: list[str], has_points: bool) -> dict[str, dict[str, str]]:
    sets: dict[str, dict[str, str]] = defaultdict(dict)
    for title in titles:
        if found := headers.split_formant(title):
            pieces = [piece for piece in _pieces(f"{found[0]} {found[2]}") if plain(piece) not in _IDLE]
            points = [piece for piece in pieces if has_points and _is_point(piece)]
            key = " ".join(piece for piece in pieces if piece not in points)
            sets[key].setdefault(" ".join([found[1], *points]), title)
    return {key: columns for key, columns in sets.items() if {"F1", "F2"} <= {name[:2] for name in columns}}


def _with_other_columns(sets: dict[str, dict[str, str]], titles: list[str]) -> dict[str, dict[str, str]]:
    """Add the columns, such as a duration or a vowel, that every set has one of."""
    others = [title for title in titles if not headers.split_formant(title)]
    own = {key: {base: title for title in others if (base := _without(key, title))} for key in sets}
    common = set.intersection(*map(set, own.values()))
    return {key: {base: title for base, title in own[key].items() if base in common} | sets[key] for key in sets}


def _without(key: str, title: str) -> str:
    """Return a title less a set's key, or nothing if it is not of that set."""
    pieces, wanted = _pieces(title), key.split()
    if re.fullmatch(r"[vV]?\d+", key):
        # The vowel of "v1" may be "V1" or "vowel1".
        numbered = re.fullmatch(r"(\D+?)[\s_.(]*(\d+)\)?", title)
        if numbered and numbered[2] == key.lstrip("vV") and headers.named("vowel", [numbered[1]]):
            return "vowel"
        pieces, wanted = (
            [piece.casefold() if piece.casefold() == key.casefold() else piece for piece in pieces],
            [key.casefold()],
        )
    if not set(wanted) <= set(pieces):
        return ""
    rest = " ".join(piece for piece in pieces if piece not in wanted)
    return "vowel" if not rest or headers.named("vowel", [rest]) else rest


def _stacked(table: Table, found: ColumnSets, shared: list[str], key_title: str) -> Table:
    """Give each set of each row a row of its own, which keeps that row's number."""
    count, sets = len(found.sets), list(found.sets.values())
    limits.require_at_most(count * len(table), limits.ROWS, "tokens", table.name)
    rows, which = np.divmod(np.arange(count * len(table)), count)
    columns = {name: table.columns[name].take(rows) for name in shared}
    empty = pa.chunked_array([pa.repeat("", len(table))])
    for base in dict.fromkeys(base for own in sets for base in own):
        parts = (as_text(table.columns[own[base]]) if base in own else empty for own in sets)
        title = f"{base} (2)" if base in shared else base
        columns[title] = pa.chunked_array([chunk for part in parts for chunk in part.chunks]).take(
            which * len(table) + rows
        )
    broken = {reason: mask[rows] for reason, mask in table.broken.items()}
    stacked = replace(table, columns=columns, row_numbers=table.row_numbers[rows], broken=broken)
    return stacked.with_labels(key_title, Labels.of(which, list(found.sets)))


def _pieces(text: str) -> list[str]:
    return list(filter(None, _SEPARATORS.split(text)))


def _is_point(piece: str) -> bool:
    return position(piece) is not None or bool(re.fullmatch(r"(?i)(t|p|pt)\d+", piece))


def _has_participants(titles: list[str]) -> bool:
    return sum(bool(re.search(r"(?<![A-Za-z])[PS]\d+", title)) for title in titles if headers.mentions("F1", title)) > 1
