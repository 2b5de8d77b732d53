"""Which tokens train a listener and which test it."""

from dataclasses import dataclass, replace

import numpy as np

from core.data.genders import genders
from core.data.labels import Labels, tidy
from core.data.matching import rejected_by
from core.data.preparation import Prepared
from core.data.tokens import Tokens
from core.errors import InputError
from core.evaluation.foreign import Mixed
from core.study import Split
from core.words import counted, listed, quoted

# Two talkers with this many tokens are never alike by chance.
_TELLING_TOKENS = 5


@dataclass(frozen=True, eq=False)
class Folds:
    kind: str
    # Each token's unit: its talker, or under the tokens split its fold.
    unit: np.ndarray
    # Folds × units.
    trains: np.ndarray
    tests: np.ndarray
    # Whether its one test is a set that the user named, whose vowels need not be those that train.
    is_other_speech: bool = False

    def __len__(self) -> int:
        return len(self.tests)

    @property
    def noun(self) -> str:
        """What one of them is called."""
        return "draw" if self.kind == "draws" else "fold"

    @property
    def held_out(self) -> str:
        """What the tests are of."""
        return "talkers" if self.kind in ("talkers", "draws") else "tokens"

    def train(self, fold: int) -> np.ndarray:
        return self.trains[fold].take(self.unit)

    def test(self, fold: int) -> np.ndarray:
        return self.tests[fold].take(self.unit)

    def basis(self, fold: int) -> np.ndarray:
        """Mask what talkers' normalizers are fitted on: a new talker's own tokens, or else the training folds."""
        return self.train(fold) if self.kind == "tokens" else np.ones(len(self.unit), bool)

    def take(self, rows: np.ndarray) -> "Folds":
        return replace(self, unit=self.unit[rows])


def usable(prepared: Prepared, split: Split) -> Prepared:
    """Drop the talkers that this split cannot use, whichever accounts run."""
    speech = prepared.speech
    kind = split.resolved(len(prepared.tokens.talker.names))
    # A spread takes two tokens, and the tokens split holds one more out.
    least = 3 if kind == "tokens" else 2
    measured = np.bincount(speech.talker.codes, speech.has("F1") & speech.has("F2"))
    reason = f"talker has fewer than {least} tokens with F1 and F2"
    prepared = prepared.cleaned((measured < least)[speech.talker.codes], reason)
    if split.duplicates == "guard":
        prepared = prepared.cleaned(_of_copied_talkers(prepared), "talker repeats another talker's tokens exactly")
    if kind == "draws" and len(prepared.tokens):
        neither = np.zeros(len(prepared.speech), bool)
        neither[prepared.kept] = genders(prepared, split.women, split.men) < 0
        prepared = prepared.filtered(neither, "gender is not given as female or male")
    prepared.require_tokens()
    return prepared


def make_folds(prepared: Prepared, split: Split, rng: "np.random.Generator") -> Folds:
    """Return the folds of the whole speech. Only talkers who pass the filters are held out."""
    speech, analysed = prepared.speech, prepared.tokens.talker
    kind = split.resolved(len(analysed.names))
    if isinstance(prepared, Mixed) and not prepared.is_foreign.all():
        return _one_test(prepared, prepared.is_foreign)
    if split.test_where:
        everything = Tokens.of(prepared.dataset, prepared.dataset.vowel, prepared.preparation.points)
        return _one_test(
            prepared, ~np.any([rejected_by(rule, everything) for rule in split.test_where], 0)[speech.index]
        )
    if kind == "tokens":
        return _token_folds(speech, split, rng)
    if kind == "draws":
        trains, tests = _draws(prepared, split, rng)
    elif len(analysed.names) < 2:
        raise InputError("Testing on new talkers takes at least two talkers. Split by tokens instead.")
    else:
        named = split.test_talkers
        tests = _named(analysed, named)[None] if named else deal_talkers(len(analysed.names), split.folds, rng)
        trains = ~tests
    # The talkers that are filtered out share a last unit, −1. They inform what an account pools, as with no filter.
    last = np.ones((len(tests), 1), bool)
    trains, tests = np.hstack([trains, last & (kind == "talkers")]), np.hstack([tests, ~last])
    return Folds(kind, speech.talker.places_in(analysed.names), trains, tests)


def _one_test(prepared: Prepared, is_tested: np.ndarray) -> Folds:
    """Return the one fold that tests the masked speech, and trains on the rest."""
    if is_tested[prepared.kept].all() or not is_tested[prepared.kept].any():
        lacking = "to train on" if is_tested[prepared.kept].all() else "to test"
        raise InputError(f"With that choice of what to test on, no token is left {lacking}.")
    talker = prepared.speech.talker.codes
    kind = "group" if np.intersect1d(talker[is_tested], talker[~is_tested]).size else "talkers"
    return Folds(kind, is_tested.astype(np.int32), np.array([[True, False]]), np.array([[False, True]]), True)


def deal_talkers(talkers: int, folds: int, rng: "np.random.Generator") -> np.ndarray:
    """Deal talkers evenly into at most so many folds, and return the mask of folds × talkers."""
    count = min(folds, talkers)
    return rng.permutation(talkers) % count == np.arange(count)[:, None]


def _of_copied_talkers(prepared: Prepared) -> np.ndarray:
    """Mask the speech of each analysed talker whose tokens are exactly those of an earlier one."""
    talker = prepared.speech.talker
    totals = np.zeros(len(talker.names), np.uint64)
    np.add.at(totals, talker.codes, prepared.speech.fingerprints)
    is_analysed = np.bincount(talker.codes, prepared.kept) > 0
    candidates = np.flatnonzero(is_analysed & (talker.counts() >= _TELLING_TOKENS))
    firsts = np.unique(totals[candidates], return_index=True)[1]
    return np.isin(talker.codes, np.delete(candidates, firsts))


def _token_folds(speech: Tokens, split: Split, rng: "np.random.Generator") -> Folds:
    """Deal the tokens within each talker and vowel. Exact repeats share a fold, or they would test each other."""
    same = speech.distinct if split.duplicates == "guard" else np.arange(len(speech))
    distinct = speech.take(np.unique(same, return_index=True)[1])
    count = min(split.folds, len(distinct))
    tests = np.eye(count, dtype=bool)
    return Folds("tokens", _deal_tokens(distinct, count, rng)[same], ~tests, tests)


def _named(talker: Labels, names: tuple[str, ...]) -> np.ndarray:
    wanted = set(map(tidy, names))
    if unknown := sorted(wanted - set(talker.names)):
        raise InputError(f"There is no talker {quoted(unknown[0])} to test on. There are {listed(talker.names)}.")
    if len(wanted) == len(talker.names):
        raise InputError("Every talker is a test talker, which leaves none to train on.")
    return np.array([name in wanted for name in talker.names])


def _deal_tokens(tokens: Tokens, count: int, rng: "np.random.Generator") -> np.ndarray:
    """Return each token's fold. Dealing on from one cell into the next keeps the folds even, however small they are."""
    talkers, vowels = len(tokens.talker.names), len(tokens.vowel.names)
    # A talker's vowels come in random order, or each fold would get the same few vowels from every talker.
    turn = rng.permuted(np.tile(np.arange(vowels, dtype=np.int16), (talkers, 1)), axis=1)
    cell = tokens.talker.codes.astype(np.int64) * vowels + turn[tokens.talker.codes, tokens.vowel.codes]
    fold = np.empty(len(tokens), np.int32)
    fold[np.argsort(cell * len(tokens) + rng.permutation(len(tokens)))] = np.arange(len(tokens)) % count
    return fold


def _draws(prepared: Prepared, split: Split, rng: "np.random.Generator") -> tuple[np.ndarray, np.ndarray]:
    """Return the masks of draws × talkers that train and that test."""
    talker, gender = prepared.tokens.talker, genders(prepared, split.women, split.men)
    groups = [np.unique(talker.codes[gender == g]) for g in (0, 1)]
    if both := [talker.names[code] for code in np.intersect1d(groups[0], groups[1])]:
        raise InputError(f"Talker {quoted(both[0])} has two genders. Check the talker and gender columns.")
    size = split.per_gender
    if min(map(len, groups)) < 2 * size:
        have = f"{len(groups[0])} female and {len(groups[1])} male"
        raise InputError(f"Each draw takes {counted(2 * size, 'talker')} of each gender, and the data has {have}.")
    # Drawing in the order of the labels keeps the draws of a saved seed.
    label = prepared.labels("gender").renamed(str.casefold).codes
    if label[gender == 1].min() < label[gender == 0].min():
        groups.reverse()
    trains, tests = np.zeros((2, split.draws, len(talker.names)), bool)
    for draw in range(split.draws):
        for group in groups:
            drawn = rng.choice(group, 2 * size, replace=False)
            trains[draw, drawn[:size]] = tests[draw, drawn[size:]] = True
    return trains, tests
