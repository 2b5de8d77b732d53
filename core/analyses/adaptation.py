"""Accuracy on a new talker against the number of that talker's tokens heard so far."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from core.analyses.training import train_accounts
from core.data.labels import Labels
from core.data.tokens import Tokens
from core.errors import InputError
from core.evaluation import intervals
from core.evaluation.design import ADAPTING, Condition, Design
from core.evaluation.scores import score
from core.groups import turn_within
from core.models import Listener, Model
from core.models.listener import generator
from core.monitor import Monitor
from core.words import listed

# The tokens heard are drawn this many times, or fewer where the data alone give a steady mean.
_DRAWS = 20
_TOKENS_TESTED = 100_000


def adaptation(design: Design, monitor: Monitor, notes: list[str]) -> pd.DataFrame:
    study = design.study
    if len(design.tokens.talker.names) < 2:
        raise InputError("Adapting to a new talker takes at least two talkers, and the data has one.")
    if design.folds.kind == "tokens":
        design = Design(study, design.prepared, study.split.replace(kind="talkers"))
    usual = int(np.median(design.tokens.talker.counts()))
    sizes = sorted({n for n in study.adaptation if n < usual})
    if not sizes:
        raise InputError(
            f"Adaptation needs tokens left to test, and most talkers have {usual}. Choose smaller numbers."
        )
    if unused := sorted(set(study.adaptation) - set(sizes)):
        notes.append(f"Adaptation leaves out {listed(map(str, unused))} tokens heard: most talkers have only {usual}.")
    jobs = [(listener, condition) for listener in study.models for condition in design.whole_conditions()]
    rows = []
    for i, (listener, condition) in enumerate(jobs):
        # Per account and size, for each token: the sum of its scores, its tests, and its tests with no parameters.
        sums: dict[tuple[str, int], np.ndarray] = defaultdict(lambda: np.zeros((3, len(design.tokens))))
        skipped: dict[str, str] = {}
        for fold in range(len(design.folds)):
            monitor.progress((i + fold / len(design.folds)) / len(jobs), "Adapting to new talkers")
            for name, model in train_accounts(design, listener, condition, fold, monitor, skipped).items():
                for n in sizes:
                    _test_after(n, design, condition, fold, name, model, monitor, sums[name, n])
        rows += [
            _row(design, listener, condition, *key, total)
            for key, total in sums.items()
            if key[0] not in skipped and total[1].any()
        ]
    if not rows:
        raise InputError("Adaptation cannot be tested: the data supports none of the chosen accounts.")
    return pd.DataFrame(rows)


def _test_after(
    n: int, design: Design, condition: Condition, fold: int, name: str, model: Model, monitor: Monitor, sums: np.ndarray
) -> None:
    """Each draw is a copy of the new talkers under numbers of its own, so that one fit serves all draws."""
    tokens = design.tokens
    train, new = np.flatnonzero(design.folds.train(fold)), np.flatnonzero(design.folds.test(fold))
    draws = int(np.clip(_TOKENS_TESTED // len(tokens), 1, _DRAWS))
    rows = np.concatenate([train, np.tile(new, draws)])
    copy = np.concatenate([np.zeros(len(train), np.int32), np.repeat(np.arange(draws, dtype=np.int32), len(new))])
    copies = _with_copied_talkers(tokens, rows, copy)

    rng = generator(design.study.seed, ADAPTING, fold)
    turn = turn_within(copies.talker.codes, np.argsort(copies.talker.codes + rng.random(len(rows))))
    training = np.arange(len(rows)) < len(train)
    normalizer = design.study.fit(name, copies, training | (turn < n), training)

    vowel = np.full(len(tokens), -1)
    vowel[condition.rows] = condition.vowel.codes
    tested = ~training & (turn >= n) & (vowel[rows] >= 0)
    x, rows = np.column_stack([normalizer.apply(cue)[tested] for cue in condition.cues]), rows[tested]
    # Where n tokens leave the account undefined, the listener can only guess.
    defined = np.isfinite(x).all(1)
    correct = np.full(len(x), 1 / len(model.vowels))
    correct[defined] = score(model, x[defined], vowel[rows][defined], rng, monitor).correct
    for total, values in zip(sums, (correct, None, ~defined), strict=True):
        total += np.bincount(rows, values, len(tokens))


def _with_copied_talkers(tokens: Tokens, rows: np.ndarray, copy: np.ndarray) -> Tokens:
    talkers, codes = np.unique(copy * len(tokens.talker.names) + tokens.talker.codes[rows], return_inverse=True)
    return replace(tokens.take(rows), talker=Labels(codes, tuple(map(str, talkers))))


def _row(
    design: Design, listener: Listener, condition: Condition, name: str, n: int, sums: np.ndarray
) -> dict[str, object]:
    tested = sums[1] > 0
    correct, tests, guesses = sums[:, tested]
    talker = design.tokens.talker.codes[tested]
    by_talker = len(np.unique(talker)) >= intervals.MIN_TALKERS
    unit = talker if by_talker else np.arange(len(talker))
    low, high = intervals.interval(intervals.resampled_means(correct / tests, tests, unit, design.study.seed))
    return {
        "model": listener.name(),
        "normalizer": name,
        "cues": condition.name,
        "tokens_heard": n,
        "accuracy": correct.sum() / tests.sum(),
        "ci_low": low,
        "ci_high": high,
        "chance": 1 / len(condition.vowel.names),
        "ci_unit": "talkers" if by_talker else "tokens",
        "talkers": len(np.unique(talker)),
        "guessed": guesses.sum() / tests.sum(),
    }
