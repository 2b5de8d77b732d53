"""The compiled trials: evaluate a token under noise, and learn from an error."""

from typing import Any, NamedTuple

import numpy as np

from core.compiled import inlined, kernel, part

# Unsigned indices spare numba its check for negative ones. It infers their type, which mypy cannot follow.
Unsigned = Any

# In the order of the choices in `GLA`.
OT, HARMONIC, MAXENT = range(3)
SYMMETRIC_ALL, SYMMETRIC_ONE, DEMOTION_ONLY, WEIGHTED_2012 = range(4)

# Trials draw their random numbers in blocks that stay in the processor's nearest cache.
_BLOCK_NUMBERS = 2560


# A grammar's kind and rule. None stands for the usual learner: OT and symmetric-all, on two cues. numba compiles only
# the branches that fit an argument's being None, so the usual one compiles soonest, and its loops are unrolled.
Variant = tuple[int, int] | None


def variant(cues: int, kind: int, rule: int) -> Variant:
    return None if (cues, kind, rule) == (2, OT, SYMMETRIC_ALL) else (kind, rule)


class Draws(NamedTuple):
    """All that chance decides in a block of trials."""

    tokens: np.ndarray
    steps: np.ndarray
    # For symmetric-one, the constraint that may move.
    picks: np.ndarray
    # Trials × vowels × cues, flat.
    noise: np.ndarray

    @classmethod
    def blank(cls, cues: int, vowels: int) -> "Draws":
        size = block_trials(cues, vowels)
        return cls(np.zeros(size, np.uint64), np.zeros(size), np.zeros(size, np.uint64), np.zeros(size * vowels * cues))


def block_trials(cues: int, vowels: int) -> int:
    return max(1, _BLOCK_NUMBERS // (cues * vowels))


@part
def _winner(r: np.ndarray, bins: np.ndarray, noise: np.ndarray, at: Unsigned, cues: Unsigned, kind: int) -> Unsigned:
    """Return the candidate whose highest noisy constraint, or their sum, is least. `noise[at:]` is vowels × cues."""
    least = np.inf
    winner: Unsigned = np.uint64(0)
    for v in range(np.uint64(r.shape[1])):
        first = at + v * cues
        disharmony = r[bins[0], v] + noise[first]
        for c in range(np.uint64(1), cues):
            other = r[bins[c], v] + noise[first + c]
            disharmony = (other if other > disharmony else disharmony) if kind == OT else disharmony + other
        winner = v if disharmony < least else winner
        least = disharmony if disharmony < least else least
    return winner


@part
def _add_gumbel(rng: np.random.Generator, noise: np.ndarray, cues: int) -> None:
    """Taking the least sum after subtracting Gumbel noise picks in proportion to exp(−sum), as MaxEnt does."""
    for i in range(0, len(noise), cues):
        noise[i] += np.log(rng.standard_exponential())


@inlined
def _draw_block(
    rng: np.random.Generator,
    pools: np.ndarray,
    constraints: int,
    cues: int,
    plasticity: float,
    plasticity_sd: float,
    noise_sd: float,
    variant: Variant,
    draws: Draws,
) -> None:
    tokens, steps, picks, noise = draws
    for i in range(len(noise)):
        noise[i] = noise_sd * rng.standard_normal()
    if variant is not None and variant[0] == MAXENT:
        _add_gumbel(rng, noise, cues)
    for t in range(len(tokens)):
        # The whole part of one number picks the pool, and its fraction the token.
        draw = rng.random() * (len(pools) - 1)
        pool = int(draw)
        tokens[t] = pools[pool] + int((draw - pool) * (pools[pool + 1] - pools[pool]))
        steps[t] = plasticity + plasticity_sd * rng.standard_normal()
        if variant is not None and variant[1] == SYMMETRIC_ONE:
            picks[t] = int(rng.random() * constraints)


@part
def _run_block(
    r: np.ndarray, rows: np.ndarray, vowel: np.ndarray, draws: Draws, begin: int, end: int, variant: Variant
) -> None:
    tokens, steps, picks, noise = draws
    cues: Unsigned = np.uint64(2 if variant is None else rows.shape[1])
    kind, rule = (OT, SYMMETRIC_ALL) if variant is None else variant
    width = np.uint64(r.shape[1]) * cues
    for t in range(np.uint64(begin), np.uint64(end)):
        bins, intended, step = rows[tokens[t]], np.uint64(vowel[tokens[t]]), steps[t]
        heard = _winner(r, bins, noise, t * width, cues, kind)
        if heard == intended:
            continue
        if variant is None or rule == SYMMETRIC_ALL:
            for c in range(cues):
                r[bins[c], heard] += step
                r[bins[c], intended] -= step
        elif rule == SYMMETRIC_ONE:
            # As in Praat, the one is drawn from the whole grammar, and moves only if it tells the two apart.
            row, v = divmod(picks[t], np.uint64(r.shape[1]))
            for c in range(cues):
                if bins[c] == row:
                    r[row, v] += step * (int(v == heard) - int(v == intended))
        else:
            first = t * width + intended * cues
            highest: Unsigned = np.uint64(0)
            for c in range(cues):
                if r[bins[c], intended] + noise[first + c] > r[bins[highest], intended] + noise[first + highest]:
                    highest = c
                if rule == WEIGHTED_2012:
                    r[bins[c], heard] += step / (cues + 1)
            r[bins[highest], intended] -= step


@kernel
def learn(
    rng: np.random.Generator,
    rankings: np.ndarray,
    rows: np.ndarray,
    vowel: np.ndarray,
    pools: np.ndarray,
    done: int,
    until: int,
    plasticity: float,
    plasticity_sd: float,
    noise_sd: float,
    variant: Variant,
    draws: Draws,
    snapshot_trials: np.ndarray,
    history: np.ndarray,
) -> None:
    """Take several grammars from trial `done` to trial `until`, on the same tokens under the same noise.

    `rankings` is grammars × bins × vowels, `rows` is grammars × tokens × cues, and `history` is grammars × snapshots ×
    bins × vowels. What is drawn never depends on the rankings, so no grammar depends on another.
    """
    (grammars, bins, vowels), cues, size = rankings.shape, rows.shape[2], len(draws.tokens)
    snapshot = 0
    while snapshot < len(snapshot_trials) and snapshot_trials[snapshot] <= done:
        snapshot += 1
    for start in range(done, until, size):
        _draw_block(rng, pools, bins * vowels, cues, plasticity, plasticity_sd, noise_sd, variant, draws)
        # A plain 0 would have numba compile `_run_block` once more, for that very number.
        begin: Any = np.int64(0)
        last = min(size, until - start)
        while begin < last:
            due = snapshot < len(snapshot_trials) and snapshot_trials[snapshot] <= start + last
            end = snapshot_trials[snapshot] - start if due else last
            for g in range(grammars):
                _run_block(rankings[g], rows[g], vowel, draws, begin, end, variant)
                if due:
                    for row in range(bins):
                        for v in range(vowels):
                            history[g, snapshot, row, v] = rankings[g, row, v]
            begin, snapshot = end, snapshot + due


@kernel
def record_block(
    rng: np.random.Generator,
    rankings: np.ndarray,
    rows: np.ndarray,
    vowel: np.ndarray,
    pools: np.ndarray,
    count: int,
    plasticity: float,
    plasticity_sd: float,
    noise_sd: float,
    variant: Variant,
    draws: Draws,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Take one grammar through the first `count` trials of a block, just as `learn` does, and say what happened.

    Returns each trial's token and winner, its noise as trials × vowels × cues, and the rankings of the token's bins
    after it as trials × cues × vowels. No other ranking can have moved.
    """
    cues, vowels = rows.shape[1], rankings.shape[1]
    _draw_block(rng, pools, rankings.size, cues, plasticity, plasticity_sd, noise_sd, variant, draws)
    tokens, noise, kind = draws.tokens, draws.noise, OT if variant is None else variant[0]
    heard, after = np.empty(count, np.int64), np.empty((count, cues, vowels))
    for t in range(count):
        bins = rows[tokens[t]]
        heard[t] = _winner(rankings, bins, noise, np.uint64(t * vowels * cues), np.uint64(cues), kind)
        _run_block(rankings, rows, vowel, draws, t, t + 1, variant)
        for c in range(cues):
            for v in range(vowels):
                after[t, c, v] = rankings[bins[c], v]
    return tokens[:count], heard, noise.reshape((len(tokens), vowels, cues)), after


@kernel
def sample(
    rng: np.random.Generator, rankings: np.ndarray, rows: np.ndarray, repeats: int, noise_sd: float, kind: int
) -> np.ndarray:
    """Return tokens × vowels: the share of `repeats` noisy evaluations that each vowel wins."""
    count, cues = rows.shape
    shares, noise = np.zeros((count, rankings.shape[1])), np.empty(rankings.shape[1] * cues)
    for i in range(count):
        for _ in range(repeats):
            for j in range(len(noise)):
                noise[j] = noise_sd * rng.standard_normal()
            if kind == MAXENT:
                _add_gumbel(rng, noise, cues)
            shares[i, _winner(rankings, rows[i], noise, np.uint64(0), np.uint64(cues), kind)] += 1 / repeats
    return shares
