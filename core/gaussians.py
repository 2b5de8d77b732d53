"""Sample moments and densities of groups of tokens."""

import numpy as np

from core.compiled import kernel, part

# A variance under this share of the whole is rounding error.
_FLAT = 1e-9


def moments(x: np.ndarray, group: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each group's count, mean and covariance (n − 1). What a group is too small for is zero."""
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
def whiten(
    counts: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    """Return each group's whitening matrix and half its log determinant, which were shrunk, and how many cues count.

    A cue that is constant, or that the earlier ones determine, is left out for all groups. A covariance that is
    singular even so is shrunk, in place, toward the pooled one, which counts as cues + 1 tokens.
    """
    groups, d = means.shape
    pooled, total, centre = np.zeros((d, d)), np.zeros((d, d)), np.zeros(d)
    tokens = freedom = 0.0
    for g in range(groups):
        tokens, freedom = tokens + counts[g], freedom + max(counts[g] - 1, 0)
        for a in range(d):
            centre[a] += counts[g] * means[g, a]
    for g in range(groups):
        for a in range(d):
            for b in range(d):
                within = max(counts[g] - 1, 0) / max(freedom, 1) * covariances[g, a, b]
                between = (means[g, a] - centre[a] / tokens) * (means[g, b] - centre[b] / tokens)
                pooled[a, b] += within
                total[a, b] += within + counts[g] / tokens * between
    floors, spare = np.empty(d), np.empty((d, d))
    for a in range(d):
        floors[a] = max(_FLAT * total[a, a], (1e-12 * centre[a] / tokens) ** 2)
    rank = _inverse_cholesky(total, floors, spare)
    for a in range(d):
        if spare[a, a] == 0:
            floors[a] = np.inf
    # With a token per group there is no pooled spread either, and the spread of all tokens stands in.
    target = pooled if _inverse_cholesky(pooled, floors, spare) == rank else total

    whiteners, half_log_dets, shrunk = np.empty((groups, d, d)), np.zeros(groups), np.zeros(groups, np.bool_)
    # What is shrunk has full rank by construction, however slight its spread.
    lenient = np.empty(d)
    for a in range(d):
        lenient[a] = np.inf if floors[a] == np.inf else 0.0
    for g in range(groups):
        if _inverse_cholesky(covariances[g], floors, whiteners[g]) < rank:
            own, shrunk[g] = max(counts[g] - 1, 0) / (max(counts[g] - 1, 0) + rank + 1), True
            for a in range(d):
                for b in range(d):
                    covariances[g, a, b] = own * covariances[g, a, b] + (1 - own) * target[a, b]
            _inverse_cholesky(covariances[g], lenient, whiteners[g])
        for a in range(d):
            if whiteners[g, a, a] > 0:
                half_log_dets[g] -= np.log(whiteners[g, a, a])
    return whiteners, half_log_dets, shrunk, rank


@part
def _inverse_cholesky(matrix: np.ndarray, floors: np.ndarray, out: np.ndarray) -> int:
    """Fill `out` with rows that turn the cues into independent unit variables, by Gram–Schmidt, and return the rank.

    A cue whose variance given the earlier ones is not above its floor gets a row of zeros. LAPACK has no such factor.
    """
    d, rank = len(matrix), 0
    for a in range(d):
        variance = matrix[a, a]
        for b in range(d):
            out[a, b] = b == a
        for earlier in range(a):
            shared = 0.0
            for b in range(earlier + 1):
                shared += out[earlier, b] * matrix[a, b]
            variance -= shared * shared
            for b in range(earlier + 1):
                out[a, b] -= shared * out[earlier, b]
        scale = 1 / np.sqrt(variance) if variance > floors[a] else 0.0
        rank += scale > 0
        for b in range(a + 1):
            out[a, b] *= scale
    return rank


@kernel
def log_densities(cues: np.ndarray, means: np.ndarray, whiteners: np.ndarray, constants: np.ndarray) -> np.ndarray:
    """Return groups × tokens of constant − ‖whitener (x − mean)‖²/2. `cues` is cues × tokens, which vectorizes."""
    d, n = cues.shape
    out = np.empty((len(means), n))
    z = np.empty(n)
    for g in range(len(means)):
        row = out[g]
        row[:] = constants[g]
        for a in range(d):
            z[:] = 0
            for b in range(a + 1):
                weight, mean, cue = whiteners[g, a, b], means[g, b], cues[b]
                for i in range(n):
                    z[i] += weight * (cue[i] - mean)
            for i in range(n):
                row[i] -= 0.5 * z[i] * z[i]
    return out


def softmax_columns(logs: np.ndarray) -> np.ndarray:
    """Turn each column of log weights into probabilities, in place. scipy's takes several times as long."""
    logs -= logs.max(0)
    # Below this, exp slows down many times on its way to a number that makes no difference.
    np.exp(np.maximum(logs, -700, out=logs), out=logs)
    logs /= logs.sum(0)
    return logs
