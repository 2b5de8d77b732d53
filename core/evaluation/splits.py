"""Which tokens train a listener and which test it."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from core.data.headers import WORDS
from core.data.labels import Labels, tidy
from core.data.preparation import Prepared
from core.data.tokens import Tokens
from core.errors import InputError
from core.settings import Settings, about
from core.words import counted, listed, quoted


class Split(Settings, frozen=True):
    kind: Literal["auto", "talkers", "tokens", "draws"] = "auto"
    test_talkers: tuple[str, ...] = ()
    folds: Annotated[int, about("Folds", "Each fold is held out for testing in turn.", ge=2, le=1000)] = 5
    draws: Annotated[int, about("Draws", "How often women and men are drawn at random.", ge=1, le=1000)] = 40
    per_gender: Annotated[
        int, about("Talkers per gender", "In a draw, this many of each gender train and as many test.", ge=1, le=1000)
    ] = 2

    def resolved(self, talkers: int) -> str:
        if self.test_talkers and self.kind in ("tokens", "draws"):
            raise InputError(f"Test talkers can be named only when the split is by talkers, not by {self.kind}.")
        return self.kind if self.kind != "auto" else "talkers" if talkers > 1 or self.test_talkers else "tokens"


@dataclass(frozen=True, eq=False)
class Folds:
    kind: str
    # Each token's unit: its talker, or under the tokens split its fold.
    unit: np.ndarray
    # Folds × units.
    trains: np.ndarray
    tests: np.ndarray

    def __len__(self) -> int:
        return len(self.tests)

    def train(self, fold: int) -> np.ndarray:
        return self.trains[fold].take(self.unit)

    def test(self, fold: int) -> np.ndarray:
        return self.tests[fold].take(self.unit)

    def basis(self, fold: int) -> np.ndarray:
        """The tokens that talkers' normalizers are fitted on: a new talker's own, unlabelled, or the training folds."""
        return self.train(fold) if self.kind == "tokens" else np.ones(len(self.unit), bool)


def usable(prepared: Prepared, split: Split) -> Prepared:
    """Without the talkers that this split cannot use, whichever accounts run."""
    tokens = prepared.tokens
    kind = split.resolved(len(tokens.talker.names))
    # A spread takes two tokens, and the tokens split holds one more out.
    least = 3 if kind == "tokens" else 2
    measured = np.bincount(tokens.talker.codes, tokens.has("F1") & tokens.has("F2"))
    reason = f"talker has fewer than {least} tokens with F1 and F2"
    prepared = prepared.without((measured < least)[tokens.talker.codes], reason)
    if kind == "draws" and len(prepared.tokens):
        prepared = prepared.without(_genders(prepared) < 0, "gender is not given as female or male")
    if not len(prepared.tokens):
        reasons = [f"{reason} ({len(rows):,})" for reason, rows in prepared.excluded.items()]
        raise InputError(f"No tokens are left. Excluded: {'; '.join(reasons)}.")
    return prepared


def make_folds(prepared: Prepared, split: Split, rng: "np.random.Generator") -> Folds:
    talker = prepared.tokens.talker
    kind = split.resolved(len(talker.names))
    if kind == "tokens":
        count = min(split.folds, len(talker))
        return Folds(
            kind, _deal_tokens(prepared.tokens, count, rng), ~np.eye(count, dtype=bool), np.eye(count, dtype=bool)
        )
    if kind == "draws":
        return _draws(prepared, split, rng)
    if len(talker.names) < 2:
        raise InputError("Testing on new talkers takes at least two talkers. Split by tokens instead.")
    if split.test_talkers:
        tests = _named(talker, split.test_talkers)[None]
    else:
        count = min(split.folds, len(talker.names))
        tests = rng.permutation(len(talker.names)) % count == np.arange(count)[:, None]
    return Folds(kind, talker.codes, ~tests, tests)


def _named(talker: Labels, names: tuple[str, ...]) -> np.ndarray:
    wanted = set(map(tidy, names))
    if unknown := sorted(wanted - set(talker.names)):
        raise InputError(f"There is no talker {quoted(unknown[0])} to test on. There are {listed(talker.names)}.")
    if len(wanted) == len(talker.names):
        raise InputError("Every talker is a test talker, which leaves none to train on.")
    return np.array([name in wanted for name in talker.names])


def _deal_tokens(tokens: Tokens, count: int, rng: "np.random.Generator") -> np.ndarray:
    """Dealing on from one cell into the next keeps the folds even, however small the cells."""
    talkers, vowels = len(tokens.talker.names), len(tokens.vowel.names)
    # A talker's vowels come in random order, or each fold would get the same few vowels from every talker.
    turn = rng.permuted(np.tile(np.arange(vowels, dtype=np.int16), (talkers, 1)), axis=1)
    cell = tokens.talker.codes.astype(np.int64) * vowels + turn[tokens.talker.codes, tokens.vowel.codes]
    fold = np.empty(len(tokens), np.int32)
    fold[np.argsort(cell * len(tokens) + rng.permutation(len(tokens)))] = np.arange(len(tokens)) % count
    return fold


def _genders(prepared: Prepared) -> np.ndarray:
    """0 or 1 for each token, and −1 for neither."""
    if "gender" not in prepared.dataset.others:
        raise InputError("Drawing women and men takes a gender column, and the data has none.")
    labels = prepared.labels("gender").renamed(str.casefold)
    known = [0 if name in WORDS["female"] else 1 if name in WORDS["male"] else -1 for name in labels.names]
    return labels.codes if len(labels.names) == 2 and "" not in labels.names else np.array(known)[labels.codes]


def _draws(prepared: Prepared, split: Split, rng: "np.random.Generator") -> Folds:
    talker, gender = prepared.tokens.talker, _genders(prepared)
    groups = [np.unique(talker.codes[gender == g]) for g in (0, 1)]
    if both := [talker.names[code] for code in np.intersect1d(groups[0], groups[1])]:
        raise InputError(f"Talker {quoted(both[0])} has two genders. Check the talker and gender columns.")
    size = split.per_gender
    if min(map(len, groups)) < 2 * size:
        have = " and ".join(str(len(group)) for group in groups)
        raise InputError(f"Each draw takes {counted(2 * size, 'talker')} of each gender, and the data has {have}.")
    trains, tests = np.zeros((2, split.draws, len(talker.names)), bool)
    for draw in range(split.draws):
        for group in groups:
            drawn = rng.choice(group, 2 * size, replace=False)
            trains[draw, drawn[:size]] = tests[draw, drawn[size:]] = True
    return Folds("draws", talker.codes, trains, tests)
