"""A study laid out on its data: the tokens, the folds and the conditions that all accounts share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import compress

import numpy as np

from core import limits
from core.data.cues import Cue, cue_set_name
from core.data.labels import Labels
from core.data.preparation import Prepared
from core.data.rules import require_values
from core.data.tokens import Tokens
from core.evaluation.folds import Folds, make_folds, usable
from core.evaluation.foreign import Mixed
from core.evaluation.intervals import Jackknife
from core.evaluation.scores import Said
from core.evaluation.trials import FOLDS, GoingOn, Part
from core.models.listener import Counting, Listener, generator
from core.models.variants import Variant
from core.normalization import Normalizer
from core.study import Split, Study

ALL = "all"
_CACHE_BYTES = 64_000_000


@dataclass(frozen=True, eq=False)
class Condition:
    """A cue set on a subset of the tokens. Its arrays of positions count among its own tokens."""

    cues: tuple[str, ...]
    subset: str
    tokens: Tokens
    folds: Folds
    counting: Counting
    # The tokens of the subset that have every cue, and how many of it lack one.
    rows: np.ndarray
    left_out: int
    # For some vowels, the one that is the right answer in place of their own. An empty one says that none is.
    matches: Mapping[str, str]

    @property
    def name(self) -> str:
        return cue_set_name(self.cues)

    @property
    def records(self) -> tuple[Cue, ...]:
        return tuple(map(self.tokens.cue, self.cues))

    @property
    def title(self) -> str:
        return self.name if self.subset == ALL else f"{self.name} ({self.subset})"

    @cached_property
    def vowel(self) -> Labels:
        return self.tokens.vowel.take(self.rows)

    @cached_property
    def answers(self) -> tuple[str, ...]:
        """The right answer for each of its vowels."""
        return tuple(self.matches.get(name, name) for name in self.vowel.names)

    def training(self, fold: int) -> np.ndarray:
        """Return the positions of the tokens that train in a fold."""
        return np.flatnonzero(self.folds.train(fold)[self.rows])

    @cached_property
    def trained(self) -> np.ndarray:
        """Folds × vowels: whether the fold's listener meets the vowel."""
        vowels = (self.vowel.codes[self.training(fold)] for fold in range(len(self.folds)))
        return np.array([np.bincount(codes, minlength=len(self.vowel.names)) > 0 for codes in vowels])

    @cached_property
    def tests(self) -> dict[int, np.ndarray]:
        """The positions of the test tokens, for each fold that has a choice of vowels and a token it could hear.

        A vowel that the listener never met has no accuracy to count. Where tokens count instead, each is a miss. Other
        speech is all tested, for what it is heard as.
        """
        tests = {}
        for fold, trained in enumerate(self.trained):
            held_out = np.flatnonzero(self.folds.test(fold)[self.rows])
            known = trained[self.vowel.codes[held_out]]
            if self.folds.is_other_speech and trained.sum() > 1 and len(held_out):
                tests[fold] = held_out
            elif trained.sum() > 1 and known.any():
                tests[fold] = held_out[known] if self.counting == "vowels" else held_out
        return tests

    @cached_property
    def tested(self) -> np.ndarray:
        """The positions of the test tokens, fold after fold."""
        return np.concatenate([np.zeros(0, int), *self.tests.values()])

    def counts(self, positions: np.ndarray) -> np.ndarray:
        """Mask those of some tested tokens that count in an accuracy: of other speech, those with a right answer."""
        if not self.folds.is_other_speech:
            return np.ones(len(positions), bool)
        known = list(compress(self.vowel.names, self.trained[0]))
        return Labels(self.vowel.codes[positions], self.answers).among(known)

    @cached_property
    def counted(self) -> np.ndarray:
        """The same mask for all that are tested."""
        return self.counts(self.tested)

    @property
    def untestable(self) -> np.ndarray:
        """The positions of the tokens that are held out, yet never tested."""
        held_out = self.folds.tests.max(0)[self.folds.unit[self.rows]]
        held_out[self.tested] = False
        return np.flatnonzero(held_out)

    @property
    def obstacle(self) -> str:
        """Why nothing can be tested, or nothing if something can."""
        if len(self.vowel.names) < 2:
            return "there are fewer than two vowels to tell apart"
        if self.tests:
            return ""
        if self.folds.kind == "tokens":
            return "no vowel has different tokens to train on and to test, which takes two at least"
        return "no fold has talkers to train on and others to test who share the vowels"

    def weights(self, positions: np.ndarray) -> np.ndarray:
        """Return each token's share of an accuracy over these tokens, under the study's way of counting."""
        counts, weights = self.counts(positions), np.zeros(len(positions))
        if not counts.any():
            return weights + np.nan
        weights[counts] = self.shares(positions[counts])
        return weights

    def shares(self, positions: np.ndarray) -> np.ndarray:
        """Return the same for tokens that all count, as those that train do."""
        if self.counting == "tokens":
            return np.full(len(positions), 1 / len(positions))
        vowel = self.vowel.codes[positions]
        counts = np.bincount(vowel)
        return np.asarray(1 / (np.count_nonzero(counts) * counts[vowel]))

    @cached_property
    def jackknife(self) -> Jackknife:
        folds = np.repeat(list(self.tests), [len(test) for test in self.tests.values()])
        return self.jackknife_of(self.tested[self.counted], folds[self.counted])

    def jackknife_of(self, tested: np.ndarray, folds: np.ndarray) -> Jackknife:
        """Return the way to weigh the tests of these positions in these folds."""
        tokens, rows = self.tokens, self.rows[tested]
        strata = self.vowel.codes[tested] if self.counting == "vowels" else folds
        totals = len(tokens.talker.names), len(tokens)
        return Jackknife(strata, tokens.talker.codes[rows], tokens.distinct[rows], totals)

    @cached_property
    def chance(self) -> float:
        """The accuracy that the cues add nothing to, under the study's way of counting."""
        if not self.counted.any():
            return np.nan
        weights = self.jackknife.weights
        if self.counting == "tokens":
            answer = Labels.of(self.vowel.codes[self.tested[self.counted]], self.answers)
            return round(float(np.bincount(answer.codes, weights).max()), 15)
        choices = np.repeat(self.trained[list(self.tests)].sum(1), [len(test) for test in self.tests.values()])
        return 1 / round(float(choices[self.counted] @ weights), 9)


class Design:
    def __init__(self, study: Study, prepared: Prepared, split: Split | None = None) -> None:
        split = split or study.split
        self.study = study
        self.prepared = prepared = usable(prepared, split)
        self.tokens = prepared.tokens
        # Normalizers are fitted on the whole speech, and listeners meet only the tokens that pass the filters.
        self.speech_folds = make_folds(prepared, split, generator(study.seed, FOLDS))
        self.folds = self.speech_folds.take(prepared.kept)
        subsets = self._subsets()
        # A column may have been named in another letter case.
        cue_sets = dict.fromkeys(tuple(dict.fromkeys(self.tokens.cue(n).name for n in cues)) for cues in study.cues)
        self.conditions = [self._condition(cues, *subset) for cues in cue_sets for subset in subsets]

        # Subsets and cue sets reuse these. They do not refer to the design, so dropping it frees them at once.
        normalizer = lru_cache(max(1, _CACHE_BYTES // (100 * len(prepared.speech))))(self._fitting())

        @lru_cache(max(1, _CACHE_BYTES // (8 * len(prepared.tokens))))
        def values(account: str, fold: int | None, cue: str) -> np.ndarray:
            return normalizer(account, fold).apply(cue)

        self.normalizer, self.values = normalizer, values

    @property
    def variants(self) -> list[Variant]:
        """The study's listeners that it trains."""
        return list(self.study.variants.values())

    def in_file(self, vowels: Sequence[str]) -> np.ndarray:
        """Return vowels' labels as a table gives them: those of other speech without their mark."""
        labels = self.prepared.labels_in_file if isinstance(self.prepared, Mixed) else {}
        return np.array([labels.get(name, name) for name in vowels], object)

    def going_on(self, listener: Listener, condition: Condition, fold: int) -> GoingOn | None:
        """Return what makes a training go on from a first language, if there is one."""
        return None

    def first_language(self, condition: Condition, fold: int) -> tuple["Design", Condition, int] | None:
        """Return where a fold's listener learned its first language, if this is its second."""
        return None

    def cues(self, account: str, fold: int | None, cues: tuple[str, ...], rows: np.ndarray) -> np.ndarray:
        """Return tokens × cues, normalized as in that fold or with None on all tokens, or raise Unsupported."""
        return self.normalizer(account, fold).matrix(cues, rows, partial(self.values, account, fold))

    def part(self, condition: Condition, fold: int, positions: np.ndarray) -> Part:
        """Return some of a condition's tokens as one side of that fold's trial."""
        vowel = Labels(condition.vowel.codes[positions], condition.vowel.names)
        rows = condition.rows[positions]
        said = Said(vowel, self.tokens.talker.codes[rows], condition.answers)
        return Part(said, partial(self.cues, fold=fold, cues=condition.cues, rows=rows))

    def whole_conditions(self) -> list[Condition]:
        return [condition for condition in self.conditions if condition.subset == ALL]

    def _fitting(self) -> Callable[[str, int | None], Normalizer]:
        """Return the function that fits an account as in a fold, or with None on all tokens."""
        study, prepared, folds = self.study, self.prepared, self.speech_folds

        def fit(account: str, fold: int | None) -> Normalizer:
            if fold is None:
                return study.normalizer(account, prepared)
            return study.normalizer(account, prepared, folds.basis(fold), folds.train(fold))

        return fit

    def _matches(self) -> Mapping[str, str]:
        if not self.folds.is_other_speech:
            return {}
        if isinstance(self.prepared, Mixed):
            return dict.fromkeys(self.prepared.labels_in_file, "") | dict(self.prepared.matches)
        require_values("vowel", self.tokens.vowel, (*self.study.matches, *filter(None, self.study.matches.values())))
        return self.study.matches

    def _subsets(self) -> list[tuple[str, np.ndarray | bool]]:
        """Return each subset's name and the mask of its tokens. The whole comes last."""
        column = self.study.subset_by
        if not column:
            return [(ALL, True)]
        labels = self.prepared.labels(column)
        limits.require_at_most(len(labels.names), limits.SUBSETS, "values", f"The subset column {column}")
        titles = {"": "(empty)", ALL: f"{column} = {ALL}"}
        # Other speech that lacks the column is heard by the listener of every subset.
        in_all = (
            self.prepared.is_foreign[self.prepared.kept] & labels.among([""])
            if isinstance(self.prepared, Mixed)
            else np.False_
        )
        members = {titles.get(name, name): labels.codes == i for i, name in enumerate(labels.names)}
        return [*((name, own | in_all) for name, own in members.items() if (own & ~in_all).any()), (ALL, True)]

    def _condition(self, cues: tuple[str, ...], subset: str, members: np.ndarray | bool) -> Condition:
        complete = self.tokens.has_all(cues)
        rows, left_out = np.flatnonzero(complete & members), int(np.count_nonzero(~complete & members))
        return Condition(cues, subset, self.tokens, self.folds, self.study.counting, rows, left_out, self._matches())
