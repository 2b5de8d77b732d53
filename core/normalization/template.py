"""The `inferred` account: a talker is a shift b and a stretch s of one template of vowels.

With y the log formants, y = μ(v) + b + s·(μ(v) − μ̄) + ε, where (b, s) ~ N(0, B) and ε ~ N(0, Σ(v)).
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.compiled import decay, vector_kernel
from core.gaussians import moments

_ROUNDS, _SETTLED = 20, 1e-4
# The SDs of b and s that count as one talker more, so that B has full rank however few there are.
_USUAL_SHIFT, _USUAL_STRETCH = 0.06, 0.08
_LEAST_VARIANCE = 1e-4


class Heard(NamedTuple):
    """All that matters of some tokens: talkers × vowels of their counts, and of their sums, with × cues."""

    counts: np.ndarray
    sums: np.ndarray

    @classmethod
    def of(cls, y: np.ndarray, talker: np.ndarray, vowel: np.ndarray, shape: tuple[int, int]) -> "Heard":
        cell, size = talker.astype(np.int64) * shape[1] + vowel, shape[0] * shape[1]
        sums = np.stack([np.bincount(cell, values, size).reshape(shape) for values in y.T], axis=-1)
        return cls(np.bincount(cell, minlength=size).reshape(shape).astype(float), sums.astype(float))


@dataclass(frozen=True, eq=False)
class Template:
    # μ as vowels × cues, Σ for each vowel, and B over the cues' shifts and then their stretches.
    means: np.ndarray
    covariances: np.ndarray
    prior: np.ndarray

    @classmethod
    def fit(cls, y: np.ndarray, talker: np.ndarray, vowel: np.ndarray) -> "Template":
        """Fit it to labelled tokens by EM. Talkers and vowels are numbered without gaps."""
        (_, cues), shape = y.shape, (int(talker.max()) + 1, int(vowel.max()) + 1)
        heard, (tokens, means, covariances) = Heard.of(y, talker, vowel, shape), moments(y, vowel, shape[1])
        counts, own_means = heard.counts, heard.sums / np.maximum(heard.counts, 1)[:, :, None]
        within = moments(y - own_means[talker, vowel], vowel, shape[1])[2] * np.maximum(tokens - 1, 0)[:, None, None]
        usual = np.diag(np.repeat([_USUAL_SHIFT, _USUAL_STRETCH], cues) ** 2)
        template = cls(means, _steadied(covariances * tokens[:, None, None], tokens), 4 * usual)
        for _ in range(_ROUNDS):
            effects, (talkers, doubts) = template.effects, template.posterior(heard)
            adjusted = own_means - np.einsum("vck,tk->tvc", effects, talkers)
            means = np.einsum("tv,tvc->vc", counts, adjusted) / tokens[:, None]
            between = np.einsum("tv,tvc,tvd->vcd", counts, adjusted - means, adjusted - means)
            unsure = effects @ np.tensordot(counts, doubts, (0, 0)) @ effects.mT
            prior = (talkers.T @ talkers + doubts.sum(0) + usual) / (len(talkers) + 1)
            template = replace(
                template, means=means, covariances=_steadied(within + between + unsure, tokens), prior=prior
            )
        return template

    @property
    def centre(self) -> np.ndarray:
        return np.asarray(self.means.mean(0))

    @cached_property
    def effects(self) -> np.ndarray:
        """Vowels × cues × parameters: how far each of b and s moves each vowel's mean."""
        one = np.eye(len(self.centre))
        return np.array([np.hstack([one, one * offset]) for offset in self.means - self.centre])

    def posterior(self, heard: Heard) -> tuple[np.ndarray, np.ndarray]:
        """Return each talker's likeliest b and s, and their covariance."""
        weighted = self.effects.mT @ np.linalg.inv(self.covariances)
        doubts = np.linalg.inv(np.linalg.inv(self.prior) + np.tensordot(heard.counts, weighted @ self.effects, 1))
        evidence = np.tensordot(heard.sums - heard.counts[:, :, None] * self.means, weighted, ([1, 2], [0, 2]))
        return np.einsum("tij,tj->ti", doubts, evidence), doubts

    def infer(self, labelled: Heard, y: np.ndarray, talker: np.ndarray) -> np.ndarray:
        """Return talkers × (b, s), from their labelled tokens and from some whose vowels are not known."""
        talkers = self.posterior(labelled)[0]
        if not len(y):
            return talkers
        who, sizes = np.unique(talker, return_counts=True)
        known, cues = (
            Heard(*(part[who] for part in labelled)),
            np.ascontiguousarray(y[np.argsort(talker, kind="stable")].T),
        )
        (found, doubts), starts = self.posterior(known), np.cumsum([0, *sizes])
        is_moving = np.ones(len(who), bool)
        for _ in range(_ROUNDS):
            # A talker who has settled stays so, whoever else is inferred beside.
            own = np.flatnonzero(is_moving)
            centres = self.means + np.einsum("vck,tk->tvc", self.effects, found[own])
            roots = np.linalg.cholesky(self.covariances + self.effects @ doubts[own, None] @ self.effects.mT)
            penalties = np.log(np.diagonal(roots, axis1=2, axis2=3)).sum(2)
            counts, sums = _soft_counts(cues, starts[own], starts[own + 1], centres, np.linalg.inv(roots), penalties)
            new, doubts[own] = self.posterior(Heard(known.counts[own] + counts, known.sums[own] + sums))
            is_moving[own], found[own] = np.abs(new - found[own]).max(1) > _SETTLED, new
            if not is_moving.any():
                break
        talkers[who] = found
        return talkers


def _steadied(scatters: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Return each vowel's covariance, with the pooled one counting as a few tokens more."""
    extra = scatters.shape[1] + 1
    pooled = scatters.sum(0) / tokens.sum() + _LEAST_VARIANCE * np.eye(scatters.shape[1])
    return np.asarray((scatters + extra * pooled) / (tokens + extra)[:, None, None])


@vector_kernel
def _soft_counts(
    y: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    centres: np.ndarray,
    whiteners: np.ndarray,
    penalties: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Share each token among the vowels by their probabilities, and return the parts of a `Heard`.

    `y` is cues × tokens, and each talker's lie together. The last three arrays are by talker and vowel.
    """
    talkers, vowels, cues = centres.shape
    counts, sums, block = np.zeros((talkers, vowels)), np.zeros((talkers, vowels, cues)), 256
    costs, z, least, total = np.empty((vowels, block)), np.empty(block), np.empty(block), np.empty(block)
    for t in range(talkers):
        for start in range(starts[t], ends[t], block):
            n = min(block, ends[t] - start)
            for i in range(n):
                least[i], total[i] = 1e300, 0.0
            for v in range(vowels):
                cost, penalty = costs[v], penalties[t, v]
                for i in range(n):
                    cost[i] = penalty
                for a in range(cues):
                    for i in range(n):
                        z[i] = 0.0
                    for b in range(a + 1):
                        weight, centre, cue = whiteners[t, v, a, b], centres[t, v, b], y[b, start:]
                        for i in range(n):
                            z[i] += weight * (cue[i] - centre)
                    for i in range(n):
                        cost[i] += 0.5 * z[i] * z[i]
                for i in range(n):
                    least[i] = min(least[i], cost[i])
            for v in range(vowels):
                cost = costs[v]
                for i in range(n):
                    cost[i] = decay(cost[i] - least[i])
                    total[i] += cost[i]
            for i in range(n):
                total[i] = 1 / total[i]
            for v in range(vowels):
                cost, count = costs[v], 0.0
                for i in range(n):
                    count += cost[i] * total[i]
                counts[t, v] += count
                for c in range(cues):
                    cue, part = y[c, start:], 0.0
                    for i in range(n):
                        part += cost[i] * total[i] * cue[i]
                    sums[t, v, c] += part
    return counts, sums
