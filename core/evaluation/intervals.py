"""Bootstrap intervals. Every account is resampled alike, so their differences are paired."""

from functools import lru_cache

import numpy as np

RESAMPLES = 2000
# With fewer test talkers than this, resampling them says little, and tokens are resampled instead.
MIN_TALKERS = 8
# Past this many units, they are resampled in random groups. That estimates the same variance at a bounded cost.
_MOST_UNITS = 1024


def resampled_means(values: np.ndarray, weights: np.ndarray, unit: np.ndarray, seed: int) -> np.ndarray:
    """The weighted mean of `values` under each resampling of the units, which are numbered from 0."""
    totals, sizes = np.bincount(unit, values * weights), np.bincount(unit, weights)
    totals, sizes = totals[sizes > 0], sizes[sizes > 0]
    group, counts = _resamples(len(sizes), seed)
    sums = counts @ np.column_stack([np.bincount(group, totals), np.bincount(group, sizes)])
    return sums[:, 0] / sums[:, 1]


def interval(means: np.ndarray) -> tuple[float, float]:
    """The central 95% of the resampled means; with a row per fold, the mean of the folds' intervals."""
    low, high = np.percentile(np.atleast_2d(means), [2.5, 97.5], axis=1).mean(1)
    return float(low), float(high)


@lru_cache(maxsize=8)
def _resamples(units: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng([seed, units])
    groups = min(units, _MOST_UNITS)
    drawn = rng.integers(groups, size=(RESAMPLES, groups)) + groups * np.arange(RESAMPLES)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)
    return rng.permutation(units) % groups, counts
