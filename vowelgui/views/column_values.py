"""A column's values, as the window offers them to choose among."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.data.preparation import Prepared
from core.data.tokens import Tokens
from core.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

_MOST_TICKED_NUMBERS = 100


class Values(NamedTuple):
    """A column's values with their counts of tokens, or for a measurement only its span."""

    names: tuple[str, ...] = ()
    kept: tuple[int, ...] = ()
    total: tuple[int, ...] = ()
    span: tuple[float, float] | None = None


def values_of(prepared: Prepared, name: str) -> Values:
    """Return a range for many numbers, and otherwise the values. Vowels are as the file has them, or as recoded."""
    dataset = prepared.dataset
    if name in dataset.cues or name in dataset.other_tracks:
        return _span_of(Tokens.of(dataset, dataset.vowel, prepared.preparation.points).values(name))
    if name not in ("talker", "vowel"):
        try:
            column = dataset.column(name)
        except InputError:
            return Values()  # Only a rule that no longer applies names it.
        if column.is_numeric and column.distinct > _MOST_TICKED_NUMBERS:
            return _span_of(column.numbers.values)
    labels = dataset.labels(name)
    kept = np.bincount(labels.codes[prepared.tokens.index], minlength=len(labels.names))
    return Values(labels.names, tuple(kept.tolist()), tuple(labels.counts().tolist()))


def value_table(prepared: Prepared, name: str, values: Values) -> "pa.Table":
    """Return the values with their counts. Talkers have their columns beside them."""
    import pyarrow as pa

    dataset = prepared.dataset
    columns = {name: pa.array(values.names, pa.string())}
    if name == "talker":
        places = {talker: i for i, talker in enumerate(dataset.talker.names)}
        rows = pa.array([places[talker] for talker in values.names], pa.int32())
        columns |= {title: column.cells.take(rows) for title, column in dataset.talker_columns.items()}
    return pa.table([*columns.values(), pa.array(values.total, pa.int64())], [*columns, "Tokens"])


def _span_of(numbers: np.ndarray) -> Values:
    present = numbers[~np.isnan(numbers)]
    return Values(span=(float(present.min()), float(present.max()))) if len(present) else Values()
