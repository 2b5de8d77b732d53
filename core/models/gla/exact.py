"""How often each candidate wins under noise, by integration instead of sampling.

A candidate's disharmony is the greatest of its terms, each a ranking plus noise. With Fv its distribution,
P(v wins) = ∫ ∏(u≠v) (1 − Fu) dFv. The integrand is smooth, so the trapezoid rule on a coarse lattice is accurate.
"""

import math
from functools import lru_cache

import numpy as np
from scipy.special import ndtr

from core.compiled import kernel

_STEPS_PER_SD = 5
# The noise is tabulated this much more finely than the lattice, and interpolated.
_PHASES = 128


def win_probabilities(terms: np.ndarray, sd: float, gumbel: bool) -> np.ndarray:
    """Return tableaux × vowels, from tableaux × terms × vowels. The noise is Gaussian, less a Gumbel if `gumbel`."""
    step, table = _noise_table(sd, gumbel)
    wins, room = np.zeros((len(terms), terms.shape[2])), np.empty((2, terms.shape[2] + 1, table.shape[2]))
    _integrate(np.ascontiguousarray(terms / step), terms.max(1) / step, table, room[0], room[1], wins)
    # The density is off by a constant factor, which this divides out.
    return np.asarray(wins / wins.sum(1, keepdims=True))


@lru_cache(maxsize=16)
def _noise_table(sd: float, gumbel: bool) -> tuple[float, np.ndarray]:
    """Return the lattice's step, and the noise's distribution and density as 2 × phases × lattice points."""
    step = np.hypot(sd, float(gumbel)) / _STEPS_PER_SD
    reach = int((6.5 * sd + 20 * gumbel) / step) + 2
    t = step * (np.arange(-reach, reach + 1) - np.arange(_PHASES + 1)[:, None] / _PHASES)
    if not gumbel:
        return step, np.stack([ndtr(t / sd), np.exp(-((t / sd) ** 2) / 2)])
    z = np.arange(-7, 7, 0.3 / max(sd, 1))
    table = np.zeros((2, *t.shape))
    for shift, weight in zip(z * sd, np.exp(-(z**2) / 2) / np.exp(-(z**2) / 2).sum(), strict=True):
        rate = np.exp(np.minimum(t - shift, 50))
        table[0] += weight * -np.expm1(-rate)
        table[1] += weight * rate * np.exp(-rate)
    return step, table


@kernel
def _integrate(
    terms: np.ndarray, tops: np.ndarray, table: np.ndarray, below: np.ndarray, density: np.ndarray, wins: np.ndarray
) -> None:
    """Fill `wins`. The terms, and each candidate's greatest, are in lattice steps.

    `below` and `density` are room for each candidate's F and f, and one more row. Making arrays here would take
    longer to compile than all the rest.
    """
    (tableaux, count, vowels), points = terms.shape, table.shape[2]
    others = below[vowels]
    for i in range(tableaux):
        # The winning disharmony lies within the noise's reach of the lowest top, so the lattice is centred there.
        lowest = np.inf
        for v in range(vowels):
            lowest = tops[i, v] if tops[i, v] < lowest else lowest
        for j in range(points):
            others[j] = 1.0
        for v in range(vowels):
            if tops[i, v] - lowest >= points:
                continue
            F, f = below[v], density[v]
            for j in range(points):
                F[j], f[j] = 1.0, 0.0
            for c in range(count):
                offset = terms[i, c, v] - lowest
                if offset <= -points:
                    continue
                shift = math.floor(offset)
                phase = min(int((offset - shift) * _PHASES), _PHASES - 1)
                part = (offset - shift) * _PHASES - phase
                start, stop = (shift, points) if shift > 0 else (0, points + shift)
                for j in range(start):
                    F[j], f[j] = 0.0, 0.0
                for j in range(np.uint64(start), np.uint64(stop)):
                    k = np.uint64(np.int64(j) - shift)
                    cdf = table[0, phase, k] + part * (table[0, phase + 1, k] - table[0, phase, k])
                    pdf = table[1, phase, k] + part * (table[1, phase + 1, k] - table[1, phase, k])
                    f[j] = f[j] * cdf + F[j] * pdf
                    F[j] *= cdf
            for j in range(points):
                F[j] = max(1 - F[j], 1e-17)
                others[j] *= F[j]
        for v in range(vowels):
            if tops[i, v] - lowest < points:
                total = 0.0
                for j in range(points):
                    total += density[v, j] * others[j] / below[v, j]
                wins[i, v] = total
