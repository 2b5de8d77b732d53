"""A study laid out on its data: the tokens, the folds and the conditions that all accounts share."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from core import limits
from core.data.cues import cue_set_name
from core.data.labels import Labels
from core.data.preparation import Prepared
from core.evaluation.splits import Split, make_folds, usable
from core.models.listener import Training, generator
from core.normalization import Normalizer
from core.study import Study

ALL = "all"
# The first number of each random stream's key.
FOLDS, LEARNING, TESTING, ADAPTING = range(4)
_CACHE_BYTES = 64_000_000


@dataclass(frozen=True, eq=False)
class Condition:
    """A cue set on a subset of the tokens."""

    cues: tuple[str, ...]
    subset: str
    # The tokens of the subset that have every cue, and their vowels.
    rows: np.ndarray
    vowel: Labels
    # How many of the subset lacked a cue.
    left_out: int

    @property
    def name(self) -> str:
        return cue_set_name(self.cues)

    def training(self, x: np.ndarray, chosen: np.ndarray) -> Training:
        """`x` holds the cues of all the condition's tokens, and `chosen` are positions among them."""
        return Training(x.take(chosen, axis=0), self.vowel.codes[chosen], self.cues, self.vowel.names)


class Design:
    def __init__(self, study: Study, prepared: Prepared, split: Split | None = None) -> None:
        split = split or study.split
        self.study = study
        self.prepared = usable(prepared, split)
        self.tokens = self.prepared.tokens
        self.folds = make_folds(self.prepared, split, generator(study.seed, FOLDS))
        self.conditions = [self._condition(cues, *subset) for cues in study.cues for subset in self._subsets()]
        tokens, folds = self.tokens, self.folds

        # Subsets and cue sets reuse these. They do not refer to the design, so dropping it frees them at once.
        @lru_cache(max(1, _CACHE_BYTES // (100 * len(tokens))))
        def normalizer(account: str, fold: int | None) -> Normalizer:
            return study.fit(
                account, tokens, *((None, None) if fold is None else (folds.basis(fold), folds.train(fold)))
            )

        @lru_cache(max(1, _CACHE_BYTES // (8 * len(tokens))))
        def values(account: str, fold: int | None, cue: str) -> np.ndarray:
            return normalizer(account, fold).apply(cue)

        self.normalizer, self.values = normalizer, values

    def cues(self, account: str, fold: int | None, cues: tuple[str, ...], rows: np.ndarray) -> np.ndarray:
        """Tokens × cues, normalized as in that fold or with None on all tokens. Raises Unsupported if undefined."""
        return self.normalizer(account, fold).matrix(cues, rows, partial(self.values, account, fold))

    def parts(self, condition: Condition, fold: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions, among the condition's tokens, of those that train and those that test."""
        train, test = self.folds.train(fold)[condition.rows], self.folds.test(fold)[condition.rows]
        return np.flatnonzero(train), np.flatnonzero(test)

    def whole_conditions(self) -> list[Condition]:
        return [condition for condition in self.conditions if condition.subset == ALL]

    def _subsets(self) -> list[tuple[str, np.ndarray | bool]]:
        if not (column := self.study.subset_by):
            return [(ALL, True)]
        labels = self.prepared.labels(column)
        limits.require_at_most(len(labels.names), limits.SUBSETS, "values", f"The subset column {column}")
        titles = {"": "(empty)", ALL: f"{column} = {ALL}"}
        return [*((titles.get(name, name), labels.codes == i) for i, name in enumerate(labels.names)), (ALL, True)]

    def _condition(self, cues: tuple[str, ...], subset: str, members: np.ndarray | bool) -> Condition:
        complete = self.tokens.has_all(cues)
        rows = np.flatnonzero(complete & members)
        return Condition(cues, subset, rows, self.tokens.vowel.take(rows), int(np.count_nonzero(~complete & members)))
