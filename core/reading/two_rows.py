"""A header of two rows as one: a vowel or a time point over each pair of formants, or a formant over several."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from core.reading.headers import formant

Row = Sequence[str]


def titles_under(upper: Row, header: Row) -> list[str]:
    """Join a header whose formants repeat with the labels above them. Return nothing if those tell none apart."""
    counts = Counter(title.strip() for title in header if title.strip())
    titles = []
    for own, label, title in zip_longest(upper, _spread(upper, len(header)), header, fillvalue=""):
        title = title.strip()
        titles.append(f"{title} {label}" if counts[title] > 1 else title or own.strip())
    has_repeats = any(count > 1 and formant(title) for title, count in counts.items())
    return titles if has_repeats and _are_distinct(titles) else []


def titles_over(header: Row, lower: Row) -> list[str]:
    """Join a header whose formants span several columns with the labels below. Without those, return nothing."""
    spread = _spread(header, len(lower))
    counts, titles = Counter(spread), []
    labels = [label.strip() for title, label in zip(spread, lower, strict=False) if formant(title)]
    # The labels of F1 come again under F2, as no row of measurements would.
    if len(set(labels)) < 2 or not all(labels) or min(Counter(labels).values()) < 2:
        return []
    for title, label in zip_longest(spread, lower, fillvalue=""):
        is_spanned = title and counts[title] > 1 and label.strip()
        titles.append(f"{title} {label.strip()}" if is_spanned else title or label.strip())
    spans_columns = all(counts[title] > 1 for title in spread if formant(title))
    return titles if spans_columns and _are_distinct(titles) else []


def _spread(row: Row, width: int) -> list[str]:
    """Repeat each cell over the empty ones to its right, as a merged cell spans them."""
    cells = [*(cell.strip() for cell in row), *[""] * (width - len(row))]
    for i in range(1, len(cells)):
        cells[i] = cells[i] or cells[i - 1]
    return cells


def _are_distinct(titles: Row) -> bool:
    filled = [title for title in titles if title]
    return len(set(filled)) == len(filled)
