"""How well a trained model hears some tokens."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.data.labels import Labels
from core.evaluation.tally import tally
from core.models import Model
from core.monitor import Monitor


class Said(NamedTuple):
    """What some tokens were meant as, and who said them."""

    vowel: Labels
    talker: np.ndarray | None = None
    # For each of those vowels, the listener's that counts as right, where that is not the one of the same name.
    answers: tuple[str, ...] = ()


class Score(NamedTuple):
    """The first axis of `correct` and `confusion` runs over DECISIONS, so the rule can be chosen afterwards."""

    # For each token, the probability of hearing the intended vowel.
    correct: np.ndarray
    # For each token, the likeliest of the listener's vowels.
    heard: np.ndarray
    # Intended vowels × the listener's vowels, in expected counts.
    confusion: np.ndarray


def score(model: Model, x: np.ndarray, test: Said, rng: "np.random.Generator | None", monitor: Monitor) -> Score:
    """Score the tokens under both decision rules. With no `rng`, the test is exact even if the model samples."""
    known, vowel = len(model.vowels), test.vowel
    own = Labels(np.arange(len(vowel.names)), test.answers or vowel.names).places_in(model.vowels)
    heard, confusion = np.empty(len(x), np.int16), np.zeros((2, len(vowel.names), known))
    correct = np.zeros((2, len(x)))
    for rows in chunks(len(x), model.work_per_token):
        monitor.check()
        probabilities = np.asfortranarray(
            model.probabilities_for(x[rows], None if test.talker is None else test.talker[rows])
        ).T
        sampled = model.sample(x[rows], rng, len(x[rows]) / len(x)) if rng else None
        proportions = probabilities if sampled is None else np.asfortranarray(sampled).T
        part = np.zeros((2, probabilities.shape[1]))
        tally(probabilities, proportions, vowel.codes[rows].astype(np.int32), own, part, heard[rows], confusion)
        correct[:, rows] = part
    if model.lapse:
        guess = model.lapse / known
        correct = (1 - model.lapse) * correct + guess * (own[vowel.codes] >= 0)
        confusion = (1 - model.lapse) * confusion + guess * vowel.counts()[:, None]
    return Score(correct, heard, confusion)


def chunks(tokens: int, numbers_per_token: int) -> Iterator[slice]:
    """Yield pieces of a table that bound the memory of tokens × vowels × cues."""
    size = max(32, 400_000 // numbers_per_token)
    return (slice(start, start + size) for start in range(0, tokens, size))


def separability(x: np.ndarray, vowel: np.ndarray, vowels: int) -> float:
    """Return Persson & Jaeger's index: the spread of the vowel means over the spread within vowels."""
    counts = np.bincount(vowel, minlength=vowels)
    means = np.column_stack([np.bincount(vowel, cue, vowels) for cue in x.T]) / np.maximum(counts, 1)[:, None]
    present, within = counts > 0, np.square(x - means.take(vowel, 0)).sum()
    between = ((means[present] - counts @ means / len(x)) ** 2).sum()
    return float((len(x) - present.sum()) / (present.sum() - 1) * between / within) if within > 0 else np.nan
