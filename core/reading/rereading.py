"""Reading a dataset's files again, with other columns or after they have changed."""

from collections.abc import Iterable

from core.data.dataset import Dataset
from core.data.exclusions import Exclusion, as_marks, as_numbers, carried_over
from core.errors import InputError
from core.monitor import Monitor
from core.reading.load import load


def exclusions_in(
    after: Dataset, exclusions: Iterable[Exclusion], before: Dataset, monitor: Monitor
) -> tuple[Exclusion, ...]:
    """Follow excluded tokens into a new reading of their files, which may have other columns, other rows or both."""
    marks = as_marks(exclusions, before)
    # A stacked table has several tokens in a row, so that a row's number does not tell which.
    is_stacked = "yes" in (after.source.stack, before.source.stack)
    if not marks or is_stacked or after.source.sheet != before.source.sheet:
        return as_numbers(marks, after)
    if after.source.checksums != before.source.checksums:
        try:
            # A mark describes its token by the earlier columns, so the new rows are first read by those.
            before = load(before.source.without_checksums(), monitor)
        except InputError:
            return as_numbers(marks, after)
        return carried_over(marks, before, after)
    return carried_over(exclusions, before, after)
