"""Adding another table's columns to a dataset. Every token stays, once, whatever the table holds."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from core.data.additions import Join
from core.data.dataset import Dataset
from core.data.labels import Labels
from core.data.notation import as_labels, find_header, read_labels
from core.data.numbers import as_text
from core.data.source import Source
from core.data.vocabulary import MISSING
from core.errors import DataChanged, InputError, NeedsMapping, NoKey
from core.monitor import Monitor
from core.reading import headers
from core.reading.files import read_tables
from core.reading.table import REPEATS_HEADER, SHEET_COLUMN, Table
from core.words import counted, listed, quoted


class _Match(NamedTuple):
    on: str
    key: str
    own: Labels
    theirs: Labels
    # For each of the dataset's values, the table's that it matches, or −1.
    places: np.ndarray


def read_side_tables(join: Join, monitor: Monitor) -> list[Table]:
    """Read the table of a join, or with no sheet named each of its sheets. Refuse a file that has changed."""
    tables = read_tables(Path(join.file), Source(sheet=join.sheet or "*", encoding=join.encoding, stack="no"), monitor)
    if join.checksum and (join.checksum,) != tables[0].dialect.checksums:
        raise DataChanged(f"{tables[0].name} has changed since the study was saved, so the results may differ.")
    return tables


def joined(dataset: Dataset, tables: list[Table], join: Join) -> tuple[Dataset, Join]:
    """Return the dataset with the columns of the first table that matches, and the join with its guesses filled in."""
    errors: list[InputError] = []
    for table in tables:
        try:
            if len(tables) == 1:
                return _joined(dataset, table, join)
            own = {name: cells for name, cells in table.columns.items() if name != SHEET_COLUMN}
            return _joined(dataset, replace(table, columns=own), join.replace(sheet=table.dialect.sheet))
        except (NoKey, NeedsMapping) as error:
            errors.append(error)
    raise errors[0] if isinstance(errors[0], NoKey) else NoKey(str(errors[0]))


def _joined(dataset: Dataset, table: Table, join: Join) -> tuple[Dataset, Join]:
    is_sound = np.ones(len(table), bool)
    for rows in table.broken.values():
        is_sound &= ~rows
    cells = {name: as_text(column).filter(is_sound) for name, column in table.columns.items()}
    match = _best_match(dataset, cells, join, table.name)
    of_token, columns, conflicts = match.places[match.own.codes], {}, set[str]()
    for name in (name for name in cells if name not in match.key.split("+")):
        values, doubled = _by_key(as_labels(cells[name]), match.theirs)
        conflicts |= set(doubled)
        columns[_free_name(name, dataset, table)] = pa.chunked_array(
            [values.take(np.where(of_token < 0, len(values) - 1, of_token))]
        )
    if not columns:
        raise NoKey(f"{table.name} has no column to add, besides {quoted(match.key)}.")
    if not join.key and 2 * len(conflicts) > len(match.theirs.names):
        raise NoKey(f"{table.name} has several different rows for most values of {quoted(match.key)}.")
    notes = [
        f"Joined {listed(columns, 5)} from {table.name}, matching its {match.key} to {match.on}.",
        *_notes(match, conflicts),
    ]
    if broken := sum(rows.sum() for reason, rows in table.broken.items() if reason != REPEATS_HEADER):
        notes.append(f"{counted(broken, 'row')} of it had too many or too few cells, and were not used.")
    dataset = dataset.with_columns(columns, " ".join(notes))
    if "gender" not in dataset.others and (gender := headers.named("gender", columns)):
        others = dataset.others | {"gender": as_labels(columns[gender[0]])}
        dataset = replace(dataset, others=others, mapping=dataset.mapping | {"gender": gender[0]})
    return dataset, join.replace(on=match.on, key=match.key, checksum=table.dialect.checksums[0])


def _best_match(dataset: Dataset, cells: dict[str, pa.ChunkedArray], join: Join, name: str) -> _Match:
    """Match by the join's columns, or else by the talker or by a column of the same name."""
    pairs = [(join.on, join.key)] if join.on and join.key else _likely_pairs(dataset, list(cells), join)
    matches = [_match(dataset, cells, on, key) for on, key in pairs]
    matches = [match for match in matches if (match.places >= 0).any()]
    if not join.on and not join.key and not any(match.on == "talker" for match in matches):
        matches[:0] = _holding_talkers(dataset, cells)
    if not matches and pairs:
        on, key = pairs[0]
        theirs, own = (listed(map(quoted, each.names), 3) for each in (read_labels(key, cells), dataset.labels(on)))
        raise NoKey(
            f"No {quoted(key)} of {name} is among the data's {quoted(on)}: it has {theirs}, and the data {own}."
        )
    if not matches:
        raise NoKey(f"{name} has no column for the talker, and none that the data has too: it has {listed(cells, 8)}.")
    # A table may have a few keys twice, but a key that most rows share is the wrong one.
    return next((each for each in matches if len(each.theirs.names) >= 0.6 * len(each.theirs)), matches[0])


def _holding_talkers(dataset: Dataset, cells: dict[str, pa.ChunkedArray]) -> list[_Match]:
    """Match by any of the first columns, whatever its header, that has most of the talkers and each only once."""
    matches = (_match(dataset, cells, "talker", key) for key in list(cells)[:5])
    return [each for each in matches if (each.places >= 0).mean() > 0.8 and len(each.theirs.names) == len(each.theirs)]


def _likely_pairs(dataset: Dataset, titles: list[str], join: Join) -> list[tuple[str, str]]:
    """List the dataset's columns that the table may be keyed by, each with the table's own, and last all together."""
    pairs = {}
    for role in ("talker", "vowel"):
        same = find_header(dataset.mapping.get(role, role), titles)
        if key := same or next(iter(headers.named(role, titles)), None):
            pairs[role] = key
    words = headers.named("word", titles)
    for name in dataset.filled_columns:
        key = find_header(name, titles) or (words[0] if words and headers.named("word", [name]) else None)
        # Two tables may both have an age, which is no key.
        is_measure = name in dataset.other_cues and name in dataset.talker_columns
        if key and key not in pairs.values() and not is_measure:
            pairs[name] = key
    if join.on or join.key:
        return [(join.on or on, join.key or key) for on, key in pairs.items() if on == join.on or key == join.key]
    together = [("+".join(pairs), "+".join(pairs.values()))] if len(pairs) > 1 else []
    return [*pairs.items(), *together]


def _match(dataset: Dataset, cells: dict[str, pa.ChunkedArray], on: str, key: str) -> _Match:
    """Match equal labels, and then those that differ only as a spreadsheet changes them, where that is one to one."""
    own, theirs = dataset.labels(on), read_labels(key, cells)
    exact = {name: i for i, name in enumerate(theirs.names) if name}
    loose = {_loosely(name): i for name, i in exact.items()}
    counts = Counter(map(_loosely, (*own.names, *exact)))
    places = [
        exact.get(name, loose.get(_loosely(name), -1) if counts[_loosely(name)] == 2 else -1) for name in own.names
    ]
    return _Match(on, key, own, theirs, np.array(places))


def _loosely(name: str) -> str:
    whole = name.removesuffix(".0")
    return (whole.lstrip("0") or "0") if whole.isdecimal() else name.casefold()


def _by_key(values: Labels, key: Labels) -> tuple[pa.Array, list[str]]:
    """Return each key's value and then an empty one, and the keys whose rows disagree. Those get no value."""
    is_filled = ~values.among(MISSING)
    keys, codes = key.codes[is_filled], values.codes[is_filled]
    value = np.full(len(key.names) + 1, len(values.names))
    value[keys] = codes
    doubled = np.unique(keys[value[keys] != codes])
    value[doubled] = len(values.names)
    return pa.array([*values.names, ""], pa.string()).take(value), [key.names[code] for code in doubled]


def _free_name(name: str, dataset: Dataset, table: Table) -> str:
    """A column of the data keeps its name, unless it is empty, as FAVE leaves those of its talkers."""
    is_empty = name in dataset.other_columns() and name not in dataset.filled_columns
    is_taken = name in (*dataset.table, "talker", "vowel") or name in dataset.cues
    return f"{name} ({Path(table.name).stem})" if is_taken and not is_empty else name


def _notes(match: _Match, conflicts: set[str]) -> list[str]:
    own, theirs = match.own, match.theirs
    lacking = [name for name, place in zip(own.names, match.places, strict=True) if place < 0]
    unused = [theirs.names[i] for i in np.setdiff1d(np.arange(len(theirs.names)), match.places) if theirs.names[i]]
    doubled = [name for name, count in zip(theirs.names, theirs.counts(), strict=True) if count > 1 and name]
    loose = [
        name for name, place in zip(own.names, match.places, strict=True) if place >= 0 and theirs.names[place] != name
    ]
    tokens = counted(int(own.among(lacking).sum()), "token")
    kinds = {
        f"Not in it, so that {tokens} have empty cells": lacking,
        "In it, but not in the data": unused,
        "In it more than once, with different values, which are left empty": [n for n in doubled if n in conflicts],
        "In it more than once, alike": [name for name in doubled if name not in conflicts],
        "Matched although their letter case or leading zeros differ": loose,
    }
    notes = [f"{kind}: {listed(map(quoted, names), 30)}." for kind, names in kinds.items() if names]
    return notes if lacking else [f"All {len(own.names):,} matched.", *notes]
