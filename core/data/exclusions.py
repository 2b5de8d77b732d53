"""Single tokens that a user excluded, described so that they are found again in a re-sorted or extended file."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import msgspec
import numpy as np

from core.data.vocabulary import cell_text
from core.errors import NoSuchValue
from core.settings import Settings

if TYPE_CHECKING:
    from core.data.dataset import Dataset

# A spreadsheet rounds long decimals when it saves. In Hz or ms.
_TOLERANCE = 0.006
# Above any F1.
_CELL_WIDTH = 20_000


class TokenMark(Settings, frozen=True, omit_defaults=True):
    talker: str
    vowel: str
    cues: dict[str, float]
    # A checksum of its other cells, which tells it from tokens that are alike in all of the above.
    others: str = ""
    # Whether there was such a token, so that `others` must agree.
    has_twin: bool = False

    def describe(self) -> str:
        formants = ", ".join(f"{cue} {self.cues[cue]:g}" for cue in ("F1", "F2") if cue in self.cues)
        return f"{self.vowel} by talker {self.talker} ({formants})"


# A number counts the dataset's tokens from 1, and so means something only while the files stay as they are.
Exclusion = Annotated[int, msgspec.Meta(ge=1)] | TokenMark


def as_marks(exclusions: Iterable[Exclusion], dataset: "Dataset") -> tuple[TokenMark, ...]:
    """Describe every exclusion by its token, for saving."""
    exclusions = list(exclusions)
    positions = np.array(sorted({each - 1 for each in exclusions if isinstance(each, int)}), int)
    _require_positions(positions, dataset)
    marks = [each for each in exclusions if isinstance(each, TokenMark)]
    if not len(positions):
        return tuple(marks)
    index = _Index(dataset, {dataset.talker[position] for position in positions})
    for position, others in zip(positions, _checksums(dataset, positions), strict=True):
        cues = {cue: float(values[position]) for cue, values in dataset.cues.items() if not np.isnan(values[position])}
        mark = TokenMark(talker=dataset.talker[position], vowel=dataset.vowel[position], cues=cues, others=others)
        marks.append(mark.replace(has_twin=len(index.alike(mark)) > 1))
    return tuple(marks)


def as_numbers(exclusions: Iterable[Exclusion], dataset: "Dataset") -> tuple[Exclusion, ...]:
    """Give every exclusion its token's number in this dataset. One whose token is gone stays a mark, at the end."""
    exclusions = list(exclusions)
    numbers = {each for each in exclusions if isinstance(each, int)}
    _require_positions(np.array(list(numbers), int) - 1, dataset)
    marks, gone = [each for each in exclusions if isinstance(each, TokenMark)], []
    if not marks:
        return tuple(sorted(numbers))
    index = _Index(dataset, {mark.talker for mark in marks})
    candidates = [index.alike(mark) for mark in marks]
    everyone = np.unique(np.concatenate(candidates))
    checksum = dict(zip(everyone, _checksums(dataset, everyone), strict=True))
    for mark, alike in zip(marks, candidates, strict=True):
        free = [position for position in alike if position + 1 not in numbers]
        same = [position for position in free if checksum[position] == mark.others]
        # A lone token is the same one even if a column was added or reformatted.
        found = same or (free if len(alike) == 1 and not mark.has_twin else [])
        if found:
            numbers.add(int(found[0]) + 1)
        else:
            gone.append(mark)
    return (*sorted(numbers), *gone)


def carried_over(exclusions: Iterable[Exclusion], before: "Dataset", after: "Dataset") -> tuple[Exclusion, ...]:
    """Move exclusions from one reading of some files to another reading of the very same files, by their rows."""
    exclusions = as_numbers(exclusions, before)
    numbers = np.array([each for each in exclusions if isinstance(each, int)], int)
    old, new = (each.file.codes.astype(np.int64) << 32 | each.row_numbers for each in (before, after))
    lost = numbers[~np.isin(old[numbers - 1], new)].tolist()
    moved = (np.flatnonzero(np.isin(new, old[numbers - 1])) + 1).tolist()
    marks = [each for each in exclusions if isinstance(each, TokenMark)]
    return as_numbers([*moved, *as_marks([*lost, *marks], before)], after)


class _Index:
    """Finds the tokens of some talkers by talker, vowel and cues."""

    def __init__(self, dataset: "Dataset", talkers: set[str]) -> None:
        self._cues = dataset.cues
        self._talkers = {name: i for i, name in enumerate(dataset.talker.names)}
        self._vowels = {name: i for i, name in enumerate(dataset.vowel.names)}
        rows = np.flatnonzero(dataset.talker.among(list(talkers)))
        keys = self._key(dataset.talker.codes[rows], dataset.vowel.codes[rows], np.nan_to_num(dataset.cues["F1"][rows]))
        order = np.argsort(keys)
        self._rows, self._keys = rows[order], keys[order]

    def alike(self, mark: TokenMark) -> np.ndarray:
        """Return the positions of the tokens that agree with a mark in every cue that both have."""
        if mark.talker not in self._talkers or mark.vowel not in self._vowels:
            return np.zeros(0, int)
        key = self._key(self._talkers[mark.talker], self._vowels[mark.vowel], mark.cues.get("F1", 0.0))
        first, last = np.searchsorted(self._keys, [key - 2 * _TOLERANCE, key + 2 * _TOLERANCE])
        rows = np.sort(self._rows[first:last])
        for cue in mark.cues.keys() & self._cues.keys():
            rows = rows[np.abs(self._cues[cue][rows] - mark.cues[cue]) <= _TOLERANCE]
        return rows

    def _key(self, talker: np.ndarray | int, vowel: np.ndarray | int, f1: np.ndarray | float) -> np.ndarray:
        return (np.asarray(talker, float) * len(self._vowels) + vowel) * _CELL_WIDTH + f1


def _checksums(dataset: "Dataset", positions: np.ndarray) -> Sequence[str]:
    """Return a short checksum of each token's other cells."""
    columns = [dataset.table[name].take(positions).to_pylist() for name in sorted(dataset.other_columns())]
    rows = zip(*columns, strict=True) if columns else [()] * len(positions)
    return [hashlib.sha256("\0".join(cell_text(cell).strip() for cell in row).encode()).hexdigest()[:8] for row in rows]


def _require_positions(positions: np.ndarray, dataset: "Dataset") -> None:
    if len(positions) and positions.max() >= len(dataset):
        raise NoSuchValue(f"Token {positions.max() + 1} cannot be excluded: there are only {len(dataset):,}.")
