"""The rows of a table that can be no token, each with its reason."""

import numpy as np

from core.data.dataset import Dropped
from core.data.labels import Labels
from core.data.notation import as_labels
from core.data.numbers import Numbers
from core.data.source import Source
from core.data.vocabulary import plain
from core.errors import NeedsMapping
from core.reading.headers import LAYOUTS, named
from core.reading.layout import Layout
from core.reading.long_tables import Times, read_times
from core.reading.repeats import repeated_rows
from core.reading.table import Table
from core.words import counted

# Other marks for a missing number, such as "-", may be labels. So may the initials NA.
_NO_LABEL = ("", "--undefined--", "#N/A")
# What Praat writes for an empty cell.
_PRAAT_EMPTY = "?"
_MOST_REPETITIONS = 30
_NO_VOWEL, _REPEAT = "no vowel label", "repeats an earlier row, with its id or times"


def find_faults(
    table: Table, layout: Layout, labels: dict[str, Labels], numbers: dict[str, Numbers], source: Source
) -> tuple[dict[str, np.ndarray], Times | None]:
    """Mask the rows that cannot be used, by reason, and read the time column if there is one."""
    talker, vowel, mapping = labels["talker"], labels["vowel"], layout.columns
    # An earlier study's filters may name a label that would now be dropped.
    keeps_labels = source.doubts == "note"
    no_label = _NO_LABEL if keeps_labels else (*_NO_LABEL, _PRAAT_EMPTY)
    faults = table.broken | {
        _NO_VOWEL: vowel.among((*no_label, "NA")),
        "no talker": talker.among(no_label),
        "a row of means or totals": _summaries(talker) | _summaries(vowel, False) | _mean_of_repetitions(table),
    }
    if not keeps_labels:
        faults["a remark, or a label with no measurement anywhere"] = _remarks(talker, vowel, numbers)
    if layout.has_tokens:
        faults[_REPEAT] = repeated_rows(table, mapping, talker, vowel, [each.values for each in numbers.values()])
    if "time" not in mapping:
        return faults, None
    times = read_times(mapping["time"], table.columns, ~np.logical_or.reduce(list(faults.values())))
    return faults | {"no time point": np.isnan(times.values)}, times


def drop(table: Table, faults: dict[str, np.ndarray]) -> tuple[np.ndarray, list[Dropped]]:
    """Mask the rows that are kept, and list the others under the first of their faults."""
    kept, dropped = np.ones(len(table), bool), []
    for reason, faulty in faults.items():
        rows = faulty & kept
        if rows.any():
            dropped.append(Dropped(table.name, table.row_numbers[rows], reason))
            kept &= ~rows
    for _, numbers, reason in dropped:
        # So many bad rows mean a misread layout, and what is left cannot be trusted either.
        if not kept.any() or (len(numbers) > kept.sum() and reason not in (_NO_VOWEL, _REPEAT)):
            raise NeedsMapping(
                f"{len(numbers):,} of {counted(len(table), 'row')} cannot be used ({reason}), first row {numbers[0]}. "
                "Check the separator and the columns, and that every row is filled in."
            )
    return kept, dropped


def _summaries(labels: Labels, may_be_spreads: bool = True) -> np.ndarray:
    """Mask the rows of means or totals. In a table of nothing else, they are what the user wants analysed."""
    names = [name for name in labels.names if plain(name) in LAYOUTS.summaries]
    names += [name for name in labels.names if plain(name) in LAYOUTS.spreads] if names and may_be_spreads else []
    return labels.among(names if len(names) < len(labels.names) else [])


def _mean_of_repetitions(table: Table) -> np.ndarray:
    """Mask the rows that have a word such as "mean" where the others number their repetition."""
    few = (name for name in named("token", table.columns) if len(table.head[name].unique()) <= _MOST_REPETITIONS)
    name = next((name for name in few if _summaries(as_labels(table.head[name])).any()), None)
    return _summaries(as_labels(table.columns[name])) if name else np.zeros(len(table), bool)


def _remarks(talker: Labels, vowel: Labels, numbers: dict[str, Numbers]) -> np.ndarray:
    """Mask the rows whose talker or vowel has no number in any row, as a line of text under a table has none."""
    if any(each.is_clean for each in numbers.values()):
        return np.zeros(len(vowel), bool)
    has_number = np.logical_or.reduce([~np.isnan(each.values) for each in numbers.values()])
    lacking = [(np.bincount(labels.codes, has_number) == 0)[labels.codes] for labels in (talker, vowel)]
    return np.asarray((lacking[0] | lacking[1]) & has_number.any())
