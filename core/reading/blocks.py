"""Rows in blocks, whose talker is written once: as a title above each, or in its first row."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.data.labels import Labels, tidy
from core.data.notation import as_labels
from core.data.numbers import is_text
from core.data.source import Source
from core.data.vocabulary import cell_text
from core.reading import headers
from core.reading.table import REPEATS_HEADER, Reshaping, Table, is_blank, is_number
from core.words import counted, listed, quoted

# More rows without a measurement than this are missing values, and not titles.
_MOST_TITLES = 5000


def find_blocks(table: Table, source: Source) -> Reshaping | None:
    """Find titles between the rows, or a header that comes again and again in a table with no talker."""
    repeats, titles = table.broken.get(REPEATS_HEADER, np.zeros(0, bool)), _titles(table)
    role = next((role for role in ("vowel", "talker") if not _has(role, table, source)), "block")
    corner, corners = next(iter(table.columns)), _corner_titles(table) if role == "vowel" else {}
    if corners:
        # The first column holds the vowels, under each talker's name.
        columns = {"vowel" if name == corner else name: cells for name, cells in table.columns.items()}
        table, role, titles = replace(table, columns=columns), "talker", corners
        starts, names = [0, *titles], [_title_in([corner]), *titles.values()]
    elif titles:
        above = [title for title in map(_title_in, table.preamble) if title]
        starts, names = [0, *titles], [above[-1] if above else "first block", *titles.values()]
    elif repeats.any() and role == "talker":
        starts = [0, *np.flatnonzero(repeats).tolist()]
        names = [f"block {number + 1}" for number in range(len(starts))]
    else:
        return None
    labels = Labels.of(np.searchsorted(starts, np.arange(len(table)), side="right") - 1, names)
    labels = labels.take(np.arange(len(table)))
    if len(labels.names) < 2:
        return None

    def apply() -> Table:
        broken = {"the title of a block": np.isin(np.arange(len(table)), list(titles))} | table.broken
        return replace(table.with_labels(role, labels), broken=broken)

    meaning = "" if role == "block" else f", which may be {role}s"
    return Reshaping(f"Its rows come in {len(labels.names):,} blocks{meaning}: {listed(labels.names, 4)}.", apply)


def find_written_once(table: Table, source: Source) -> Reshaping | None:
    """Find the columns of labels that are filled only in the first of each talker's rows, or of each vowel's."""
    sample = table.head
    labelling = [name for role in ("talker", "vowel", "gender") for name in headers.named(role, sample)[:1]]
    blanks = {name: is_blank(sample[name]).to_numpy() for name in labelling}
    # Where a label is written once, no two filled rows in turn have the same.
    sparse = [name for name, blank in blanks.items() if blank.mean() >= 0.5 and not blank[0]]
    sparse = [name for name in sparse if name not in headers.named("vowel", [name]) or _never_repeats(sample[name])]
    if not set(sparse) - set(headers.named("gender", sparse)):
        return None

    def apply() -> Table:
        columns = dict(table.columns)
        for name in sparse:
            is_filled = ~is_blank(columns[name]).to_numpy()
            columns[name] = columns[name].take(np.maximum.accumulate(np.where(is_filled, np.arange(len(table)), 0)))
        return replace(table, columns=columns)

    empty = counted(int(is_blank(table.columns[sparse[0]]).to_numpy().sum()), "row")
    return Reshaping(f"{quoted(sparse[0])} is empty in {empty}, which may share the label above them.", apply)


def _never_repeats(column: pa.ChunkedArray) -> bool:
    labels = as_labels(column)
    return bool(np.diff(labels.codes[~labels.among([""])]).all())


def _has(role: str, table: Table, source: Source) -> bool:
    return role in map(str.casefold, source.columns) or bool(headers.named(role, table.columns))


def _titles(table: Table) -> dict[int, str]:
    """Return the rows that are titles of blocks, by position."""
    measured = [name for name in table.columns if headers.mentions("F2", name)]
    # The second title, at least, lies among the first rows.
    if not measured or not pc.any(is_blank(table.head[measured[-1]])).as_py():
        return {}
    is_unmeasured = is_blank(table.columns[measured[-1]]).to_numpy()
    rows = np.flatnonzero(is_unmeasured[:-1] & ~is_unmeasured[1:])
    if not 0 < len(rows) <= _MOST_TITLES:
        return {}
    cells = zip(*(map(cell_text, column.take(rows).to_pylist()) for column in table.columns.values()), strict=True)
    lone = {row: own for row, own in zip(rows.tolist(), cells, strict=True) if _title_in(own)}
    if REPEATS_HEADER in table.broken:
        return {row: _title_in(own) for row, own in lone.items() if table.broken[REPEATS_HEADER][row + 1]}
    if not lone:
        return {}
    # A token with no measurements has a label that others have too.
    labels = {
        name for role in headers.named("vowel", table.columns)[:1] for name in _labels_of(table, role, ~is_unmeasured)
    }
    titles = {row: _title_in(own) for row, own in lone.items() if _title_in(own) not in labels}
    follows_gap = np.diff(table.row_numbers, prepend=0) > 1
    if 0 in titles or (table.preamble and all(follows_gap[row] for row in titles)):
        return titles
    return {row: title for row, title in titles.items() if title != tidy(" ".join(lone[row]))}


def _corner_titles(table: Table) -> dict[int, str]:
    """Return the rows that repeat the header but for its first cell, by position, with that cell."""
    first, *others = table.columns
    measured = [name for name in others if headers.mentions("F1", name) and is_text(table.columns[name])]
    if not measured or headers.named("talker", [first]) or REPEATS_HEADER in table.broken:
        return {}
    rows = np.flatnonzero(pc.equal(table.columns[measured[0]], measured[0]).to_numpy())[:_MOST_TITLES]
    return {row: _title_in([cell_text(table.columns[first][row].as_py())]) for row in rows.tolist()}


def _labels_of(table: Table, column: str, rows: np.ndarray) -> tuple[str, ...]:
    return as_labels(table.columns[column].filter(rows)).names


def _title_in(row: Sequence[str]) -> str:
    """Return the name in a row such as "Speaker 1" or "Anna", or nothing if the row is no title."""
    filled = [tidy(cell) for cell in row if cell.strip()]
    word, name = re.fullmatch(r"([^\W\d]*)[\s:=#]*(.*)", " ".join(filled)).groups()  # type: ignore[union-attr]
    if len(filled) <= 2 and name and headers.named("talker", [word]):
        return name
    # FAVE follows the name with the talker's age and more.
    return filled[0].split(",")[0] if len(filled) == 1 and not is_number(filled[0]) else ""
