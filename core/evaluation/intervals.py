"""Accuracies with their 95% intervals, and paired differences. docs/methods.md gives the coverage."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

# Folds share their training talkers, so the test talkers alone show only about half of the variance.
_INFLATION = 2
_Z = ndtri(0.975)
_RESAMPLES = 2000
# Past this many tokens, a bootstrap resamples them in random groups. That gives the same variance at a bounded cost.
_MOST_RESAMPLED = 1024


class Interval(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Accuracy:
    interval: Interval
    # Wilson's interval for the same variance. It leans further, as a difference needs, but is too wide near 100%.
    leaning: Interval
    # "talkers", or "tokens" if there is one talker.
    unit: str
    # How the accuracy moves when each unit is left out, by the unit's number. It is 0 for a unit that was not tested.
    shifts: np.ndarray
    # How many equally weighted tokens would tell as much as the tests do.
    tokens: float

    def minus(self, other: "Accuracy") -> Interval:
        """Return the paired difference, from the two intervals and the units' correlation between them."""
        a, b = self.leaning, other.leaning
        gap = a.value - b.value
        half_a, half_b = (a.high - a.low) / 2, (b.high - b.low) / 2
        unpaired = half_a**2 + half_b**2
        half = np.sqrt(max(unpaired - 2 * self._correlation(other) * half_a * half_b, 0))
        # It leans as the two intervals do, after Zou & Donner (2008).
        down = half * np.hypot(a.value - a.low, b.high - b.value) / np.sqrt(unpaired)
        up = half * np.hypot(a.high - a.value, b.value - b.low) / np.sqrt(unpaired)
        # Talkers who happen to gain alike do not make it surer than the tokens that differ do.
        least = _Z * np.sqrt(abs(gap) * (1 - abs(gap)) / min(self.tokens, other.tokens))
        return Interval(gap, float(max(gap - max(down, least), -1)), float(min(gap + max(up, least), 1)))

    def _correlation(self, other: "Accuracy") -> float:
        if self.unit != other.unit:
            return 0.0
        if self.interval == other.interval and np.array_equal(self.shifts, other.shifts):
            return 1.0
        scale = np.linalg.norm(self.shifts) * np.linalg.norm(other.shifts)
        return float(self.shifts @ other.shifts / scale) if scale > 1e-18 else 0.0


class Jackknife:
    """Turns the scores of some tests into an accuracy, and finds its interval by leaving out each talker in turn.

    The accuracy is the mean of the strata's means. A stratum is a vowel, or a fold where tokens count equally.
    """

    def __init__(self, stratum: np.ndarray, talker: np.ndarray, token: np.ndarray, totals: tuple[int, int]) -> None:
        """The arrays number each test's stratum, talker and token. `totals` count the design's talkers and tokens."""
        self.talkers = np.count_nonzero(np.bincount(talker))
        by_talker = self.talkers > 1
        self.unit = "talkers" if by_talker else "tokens"
        unit, self._all_units = (talker, totals[0]) if by_talker else (token, totals[1])
        self._stratum = (np.cumsum(np.bincount(stratum) > 0) - 1)[stratum]
        self._sizes = np.bincount(self._stratum)
        strata = len(self._sizes)
        # A share is all the tests of one unit in one stratum.
        shares, self._share = np.unique(unit.astype(np.int64) * strata + self._stratum, return_inverse=True)
        self._units, self._share_unit = np.unique(shares // strata, return_inverse=True)
        self._share_stratum = shares % strata
        self._others = self._sizes[self._share_stratum] - np.bincount(self._share)
        # Kish's effective sample size, in which a token counts once however often it is tested.
        self._tokens = 1 / (np.bincount(token, self.weights) ** 2).sum()

    @property
    def weights(self) -> np.ndarray:
        """Each test's share of the accuracy."""
        return (1 / (len(self._sizes) * self._sizes))[self._stratum]

    def accuracy(self, correct: np.ndarray) -> Accuracy:
        """Return the accuracy of these scores, one for each test."""
        own = np.bincount(self._share, correct)
        totals = np.bincount(self._share_stratum, own)
        means, stratum = totals / self._sizes, self._share_stratum
        value = float(np.clip(means.mean(), 0, 1))

        # Without a unit, each of its strata has another mean, or is gone.
        gone = self._others == 0
        changes = np.where(gone, 0, (totals[stratum] - own) / np.maximum(self._others, 1)) - means[stratum]
        strata_left = len(means) - np.bincount(self._share_unit, gone)
        without = (means.sum() + np.bincount(self._share_unit, changes)) / np.maximum(strata_left, 1)
        shifts = np.zeros(self._all_units)
        shifts[self._units] = without - without.mean()

        if len(without) == 1:
            unknown = Interval(value, 0.0, 1.0)
            return Accuracy(unknown, unknown, self.unit, shifts, self._tokens)
        # The reach of Student's interval, squared, in units of the variance p(1 − p) of one token.
        reach = t_quantile(len(without) - 1) ** 2 * _INFLATION * jackknife_variance(without)
        reach /= max(value * (1 - value), 1e-12)
        # Talkers who happen to score alike do not make an accuracy surer than its number of tokens does.
        least = _Z**2 / self._tokens
        angular, floor = _arcsine_interval(value, reach), _wilson_interval(value, least)
        interval = Interval(value, min(angular.low, floor.low), max(angular.high, floor.high))
        return Accuracy(interval, _wilson_interval(value, max(reach, least)), self.unit, shifts, self._tokens)


def jackknife_variance(without_each: np.ndarray) -> float:
    """Return the variance of a statistic, given its value without each unit in turn."""
    return float((len(without_each) - 1) * without_each.var())


def t_quantile(freedom: float) -> float:
    """Return how many standard errors a 95% interval reaches to either side."""
    return float(stdtrit(freedom, 0.975))


def bootstrap_interval(correct: np.ndarray, weights: np.ndarray, seed: int) -> tuple[float, float]:
    """Return the central 95% of the weighted mean under resamplings of the tokens."""
    group, counts = _resamples(len(correct), seed)
    sums = counts @ np.column_stack([np.bincount(group, correct * weights), np.bincount(group, weights)])
    low, high = np.percentile(sums[:, 0] / sums[:, 1], [2.5, 97.5])
    return float(low), float(high)


def _arcsine_interval(value: float, reach: float) -> Interval:
    """Return an interval that is symmetric in arcsin √p. A few hard talkers skew a high accuracy, and it leans so."""
    angle, half = np.arcsin(np.sqrt(value)), np.sqrt(reach) / 2
    low, high = np.sin(np.clip([angle - half, angle + half], 0, np.pi / 2)) ** 2
    return Interval(value, float(low), float(high))


def _wilson_interval(value: float, reach: float) -> Interval:
    """Return every p for which (p − value)² is at most reach × p(1 − p), as Wilson (1927) did."""
    centre, half = value + reach / 2, np.sqrt(reach * value * (1 - value) + reach**2 / 4)
    low, high = (centre - half) / (1 + reach), (centre + half) / (1 + reach)
    return Interval(value, float(np.clip(low, 0, value)), float(np.clip(high, value, 1)))


@lru_cache(maxsize=8)
def _resamples(tokens: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each token's group, and how often each resampling draws each group."""
    rng = np.random.default_rng([seed, tokens])
    groups = min(tokens, _MOST_RESAMPLED)
    drawn = rng.integers(groups, size=(_RESAMPLES, groups)) + groups * np.arange(_RESAMPLES)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)
    return rng.permutation(tokens) % groups, counts
