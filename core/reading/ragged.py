"""Giving every row of a text the same number of cells, without a step in Python for each row."""

from typing import NamedTuple

import numpy as np

_LF, _CR = b"\n\r"


class Evened(NamedTuple):
    text: np.ndarray
    # For each row: how many cells it had, and whether any that were cut off were filled.
    widths: np.ndarray
    overlong: np.ndarray


def evened(text: np.ndarray, delimiter: str, quotes: np.ndarray, width: int) -> Evened:
    """Pad or cut each row of some bytes to so many cells. `quotes` are where the enclosing quotation marks are."""

    def unquoted(mask: np.ndarray) -> np.ndarray:
        found = np.flatnonzero(mask)
        return found[np.searchsorted(quotes, found) % 2 == 0] if len(quotes) else found

    ends, cuts = unquoted((text == _LF) | (text == _CR)), unquoted(text == ord(delimiter))
    # A row that ends in both signs ends at the first.
    ends = ends[(text[ends] == _CR) | (text[ends - 1] != _CR) | (ends == 0)]
    if text[-1] not in (_LF, _CR):
        ends = np.append(ends, len(text))
    cuts_before = np.searchsorted(cuts, ends)
    widths = np.diff(cuts_before, prepend=0).astype(np.int32) + 1
    overlong, padding = np.zeros(len(ends), bool), (width - widths).clip(0)

    if (long := np.flatnonzero(widths > width)).size:
        starts = cuts[cuts_before[long] - widths[long] + width]
        lengths = ends[long] - starts
        firsts = np.cumsum(lengths) - lengths
        surplus = np.arange(lengths.sum()) + np.repeat(starts - firsts, lengths)
        is_filled = ~np.isin(text[surplus], list(f'{delimiter} \t"'.encode()))
        overlong[long] = np.logical_or.reduceat(is_filled, firsts)
        text, ends = np.delete(text, surplus), ends - np.searchsorted(surplus, ends)
    return Evened(np.insert(text, np.repeat(ends, padding), ord(delimiter)), widths, overlong)
