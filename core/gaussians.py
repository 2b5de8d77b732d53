"""Sample moments and densities of groups of tokens."""

import numpy as np

from core.compiled import kernel


def moments(x: np.ndarray, group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each group's count, mean and covariance (n − 1). What a group is too small for is zero."""
    return _moments(np.ascontiguousarray(x, np.float64), group.astype(np.int32), groups)


@kernel
def _moments(x: np.ndarray, group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n, d = x.shape
    counts, means, covariances = np.zeros(groups), np.zeros((groups, d)), np.zeros((groups, d, d))
    for i in range(n):
        counts[group[i]] += 1
        for a in range(d):
            means[group[i], a] += x[i, a]
    for g in range(groups):
        for a in range(d):
            means[g, a] /= max(counts[g], 1)
    for i in range(n):
        g = group[i]
        for a in range(d):
            for b in range(a + 1):
                covariances[g, a, b] += (x[i, a] - means[g, a]) * (x[i, b] - means[g, b])
    for g in range(groups):
        for a in range(d):
            for b in range(a + 1):
                covariances[g, b, a] = covariances[g, a, b] = covariances[g, a, b] / max(counts[g] - 1, 1)
    return counts, means, covariances


@kernel
def log_densities(cues: np.ndarray, means: np.ndarray, whiteners: np.ndarray, constants: np.ndarray) -> np.ndarray:
    """Groups × tokens of constant − ‖whitener (x − mean)‖²/2. `cues` has a row per cue, so the loops vectorize."""
    d, n = cues.shape
    out = np.empty((len(means), n))
    z = np.empty(n)
    for g in range(len(means)):
        row = out[g]
        row[:] = constants[g]
        for a in range(whiteners.shape[1]):
            z[:] = 0
            for b in range(d):
                weight, mean, cue = whiteners[g, a, b], means[g, b], cues[b]
                for i in range(n):
                    z[i] += weight * (cue[i] - mean)
            for i in range(n):
                row[i] -= 0.5 * z[i] * z[i]
    return out
