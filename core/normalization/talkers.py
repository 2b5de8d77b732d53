"""What an account may know about each talker, and about the training talkers as a whole."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

import numpy as np

from core.data.tokens import Tokens
from core.errors import Unsupported
from core.groups import mean_by
from core.words import listed

if TYPE_CHECKING:
    from core.normalization.template import Template

_LEAST_STRETCH = 0.2


class Earlier(Protocol):
    """The fitted account that comes first in a chain."""

    def gives(self, measure: str) -> bool: ...
    def values(self, tokens: Tokens, measure: str, as_track: bool) -> np.ndarray: ...


@dataclass(frozen=True)
class Formants:
    """The tokens' values by measure, as an account's formula reads them: raw, or as an earlier account left them."""

    tokens: Tokens
    # Gives tokens × points in place of one value per token. A measure with no track gets a single column.
    as_tracks: bool = False
    earlier: Earlier | None = None

    def __contains__(self, measure: str) -> bool:
        return self.tokens.measures(measure) and (self.earlier is None or self.earlier.gives(measure))

    def __getitem__(self, measure: str) -> np.ndarray:
        if measure not in self:
            lacking = "the account before it" if self.tokens.measures(measure) else "the data"
            raise Unsupported(f"it needs {measure}, which {lacking} does not have")
        if self.earlier and self.tokens.cue(measure).kind == "frequency":
            return self.earlier.values(self.tokens, measure, self.as_tracks)
        if not self.as_tracks:
            return self.tokens.values(measure)
        track = self.tokens.track(measure)
        return self.tokens.values(measure)[:, None] if track is None else track


@dataclass(eq=False)
class Talkers:
    """Statistics of one value per token, as one value per talker, skipping missing values. Undefined is NaN."""

    tokens: Tokens
    # The tokens that talkers' parameters are fitted on.
    basis: np.ndarray
    population: "Population"
    earlier: Earlier | None = None
    _inferred: dict[tuple[str, ...], tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    @property
    def F(self) -> Formants:
        return Formants(self.tokens, earlier=self.earlier)

    @property
    def count(self) -> int:
        return len(self.tokens.talker.names)

    def mean(self, x: np.ndarray) -> np.ndarray:
        talker, x = self._present(self.tokens.talker.codes, x)
        return mean_by(talker, x, self.count)

    def sd(self, x: np.ndarray) -> np.ndarray:
        talker, x = self._present(self.tokens.talker.codes, x)
        means = mean_by(talker, x, self.count)
        squares = np.bincount(talker, (x - means[talker]) ** 2, self.count)
        sd = np.sqrt(squares / np.maximum(np.bincount(talker, minlength=self.count) - 1, 0))
        # Equal values leave a trace of rounding, which must not pass for a spread.
        return np.where(sd > 1e-12 * np.abs(means), sd, np.nan)

    def median(self, x: np.ndarray) -> np.ndarray:
        talker, x = self._present(self.tokens.talker.codes, x)
        counts, ordered = np.bincount(talker, minlength=self.count), np.append(x[np.lexsort([x, talker])], np.nan)
        starts = np.cumsum(counts) - counts
        return np.where(counts > 0, (ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]) / 2, np.nan)

    def min(self, x: np.ndarray) -> np.ndarray:
        talker, x = self._present(self.tokens.talker.codes, x)
        least = np.full(self.count, np.inf)
        np.minimum.at(least, talker, x)
        return np.where(np.isinf(least), np.nan, least)

    def max(self, x: np.ndarray) -> np.ndarray:
        return -self.min(-x)

    def vowel_means(self, x: np.ndarray) -> "np.ma.MaskedArray":
        """Return talkers × vowels, masked where a talker lacks the vowel."""
        cell, x = self._present(self._cell, x)
        vowels = len(self.tokens.vowel.names)
        return np.ma.masked_invalid(mean_by(cell, x, self.count * vowels).reshape(self.count, vowels))

    def log_mean(self, cues: list[str]) -> np.ndarray:
        return np.mean([self.mean(np.log(self.F[cue])) for cue in cues], axis=0)

    @cached_property
    def overall_log_mean(self) -> np.ndarray:
        """The log mean of the population's formants. A new talker who lacks its F3 is taken to have a usual one."""
        lower = self.log_mean(["F1", "F2"])
        if self.population.f3_lift is None:
            return lower
        whole = self.log_mean(["F1", "F2", "F3"]) if "F3" in self.F else np.nan
        return np.where(np.isnan(whole), lower + self.population.f3_lift, whole)

    @cached_property
    def regression_log_mean(self) -> np.ndarray:
        """S of ln F = S(talker) + N(vowel, formant), given the population's N."""
        effects = self.population.vowel_effects
        vowel = self.tokens.vowel.places_in(self.population.tokens.vowel.names)
        formants = [cue for cue in effects if cue in self.F]
        residuals = np.column_stack([np.log(self.F[cue]) - effects[cue][vowel] for cue in formants])
        used = (self.basis & (vowel >= 0))[:, None] & ~np.isnan(residuals)
        talker = np.broadcast_to(self.tokens.talker.codes[:, None], residuals.shape)
        return mean_by(talker[used], residuals[used], self.count)

    def inferred(self, cue: str) -> tuple[np.ndarray, np.ndarray]:
        """Return each talker's μ̄ + b and 1 + s for a frequency. Only the labels of training tokens are used."""
        from core.normalization.template import Heard

        cues = tuple(dict.fromkeys(["F1", "F2", cue]))
        if cues not in self._inferred:
            (template, vowels), y = self.population.template(cues), _logs(self.F, cues)
            is_heard = self.basis & np.isfinite(y).all(1)
            is_labelled = is_heard & (self.population.training if self.tokens is self.population.tokens else False)
            talker, vowel = self.tokens.talker.codes, self.tokens.vowel.places_in(vowels)
            labelled = Heard.of(y[is_labelled], talker[is_labelled], vowel[is_labelled], (self.count, len(vowels)))
            shifts, stretches = np.hsplit(
                template.infer(labelled, y[is_heard & ~is_labelled], talker[is_heard & ~is_labelled]), 2
            )
            self._inferred[cues] = template.centre + shifts, np.maximum(1 + stretches, _LEAST_STRETCH)
        return self._inferred[cues][0][:, cues.index(cue)], self._inferred[cues][1][:, cues.index(cue)]

    @cached_property
    def _cell(self) -> np.ndarray:
        return self.tokens.talker.codes.astype(np.int64) * len(self.tokens.vowel.names) + self.tokens.vowel.codes

    def _present(self, group: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Keep the tokens of the basis that have a value."""
        used = self.basis & ~np.isnan(x)
        return (group, x) if used.all() else (group[used], x[used])


@dataclass(eq=False)
class Population:
    """What all talkers share. It is worked out from the training tokens alone, so no test token can reach it."""

    tokens: Tokens
    training: np.ndarray
    earlier: Earlier | None = None
    _templates: dict[tuple[str, ...], tuple["Template", tuple[str, ...]]] = field(default_factory=dict)

    @property
    def F(self) -> Formants:
        return Formants(self.tokens, earlier=self.earlier)

    def template(self, cues: tuple[str, ...]) -> tuple["Template", tuple[str, ...]]:
        """Return the template of the `inferred` account over some frequencies, and its vowels."""
        from core.normalization.template import Template

        if cues not in self._templates:
            y = _logs(self.F, cues)
            rows = np.flatnonzero(self.training & np.isfinite(y).all(1))
            if not len(rows):
                raise Unsupported(f"no training token has a logarithm of {listed(cues)}")
            vowel = self.tokens.vowel.take(rows)
            self._templates[cues] = Template.fit(y[rows], self.tokens.talker.take(rows).codes, vowel.codes), vowel.names
        return self._templates[cues]

    @cached_property
    def log_f0(self) -> float:
        """The mean of ln F0."""
        f0 = self.F["F0"]
        values = np.log(f0[self.training & ~np.isnan(f0)])
        return values.sum() / np.float64(len(values))

    @cached_property
    def f3_lift(self) -> float | None:
        """How far F3 raises a talker's log mean on average, or None if a training talker has no F3."""
        talkers = Talkers(self.tokens, self.training, self, self.earlier)
        if "F3" not in talkers.F:
            return None
        trains = np.bincount(self.tokens.talker.codes, self.training, talkers.count) > 0
        lifts = (talkers.log_mean(["F1", "F2", "F3"]) - talkers.log_mean(["F1", "F2"]))[trains]
        return None if np.isnan(lifts).any() else float(lifts.mean())

    @cached_property
    def vowel_effects(self) -> dict[str, np.ndarray]:
        """N of the least-squares fit ln F = S(talker) + N(vowel, formant), by formant. NaN for an untrained vowel."""
        formants = ["F1", "F2"] if self.f3_lift is None else ["F1", "F2", "F3"]
        logs = np.log(np.column_stack([self.F[cue] for cue in formants]))
        effect = self.tokens.vowel.codes[:, None] * len(formants) + np.arange(len(formants))
        talker = np.broadcast_to(self.tokens.talker.codes[:, None], logs.shape)
        used = self.training[:, None] & ~np.isnan(logs)
        (talkers, t), (effects, e) = (np.unique(codes[used], return_inverse=True) for codes in (talker, effect))
        y, shape = logs[used], (len(talkers), len(effects))

        counts = np.bincount(t * len(effects) + e, minlength=shape[0] * shape[1]).reshape(shape)
        # With S eliminated, the normal equations' solution of least norm is the one that sums to zero.
        normal = np.diag(counts.sum(0)) - counts.T @ (counts / counts.sum(1, keepdims=True))
        centred = np.bincount(e, y - mean_by(t, y, len(talkers))[t])
        n = np.full((len(self.tokens.vowel.names), len(formants)), np.nan)
        n.flat[effects] = np.linalg.lstsq(normal, centred, rcond=1e-10)[0]
        return dict(zip(formants, n.T, strict=True))


def _logs(formants: Formants, cues: tuple[str, ...]) -> np.ndarray:
    return np.log(np.column_stack([formants[cue] for cue in cues]))
