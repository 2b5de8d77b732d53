"""How well a trained model hears some tokens."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from core.models import Model
from core.monitor import Monitor


class Score(NamedTuple):
    # For each token, the probability of hearing the intended vowel, and the likeliest vowel.
    correct: np.ndarray
    heard: np.ndarray
    # Intended × heard, in expected counts.
    confusion: np.ndarray


def score(model: Model, x: np.ndarray, vowel: np.ndarray, rng: np.random.Generator, monitor: Monitor) -> Score:
    from core.evaluation.tally import tally

    vowels = len(model.vowels)
    result = Score(np.empty(len(x)), np.empty(len(x), np.int16), np.zeros((vowels, vowels)))
    for rows in chunks(len(x), vowels * x.shape[1]):
        monitor.check()
        responses = np.asfortranarray(model.responses(x[rows], rng, len(x[rows]) / len(x)))
        tally(responses.T, vowel[rows].astype(np.int32), result.correct[rows], result.heard[rows], result.confusion)
    return result


def chunks(tokens: int, numbers_per_token: int) -> Iterator[slice]:
    """Pieces of a table that bound the memory of tokens × vowels × cues."""
    size = max(256, 400_000 // numbers_per_token)
    return (slice(start, start + size) for start in range(0, tokens, size))


def separability(x: np.ndarray, vowel: np.ndarray, vowels: int) -> float:
    """The index of Persson & Jaeger's supplement: the spread of the vowel means over the spread within vowels."""
    from core.gaussians import moments

    counts, means, covariances = moments(x, vowel, vowels)
    present = counts > 0
    within = (counts[present] - 1) @ np.trace(covariances[present], axis1=1, axis2=2)
    between = ((means[present] - counts @ means / len(x)) ** 2).sum()
    return float((len(x) - present.sum()) / (present.sum() - 1) * between / within) if within > 0 else np.nan
