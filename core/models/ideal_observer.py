"""The Bayesian ideal observer: one Gaussian per vowel."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from core.errors import Unsupported
from core.models.listener import Listener, Model, Training, register
from core.settings import about
from core.words import listed


@register
class IdealObserver(Listener, frozen=True, tag="ideal-observer"):
    title: ClassVar[str] = "Ideal observer"
    summary: ClassVar[str] = "A Bayesian listener with one multivariate Gaussian per vowel"
    source: ClassVar[str] = "Persson & Jaeger 2023"
    table: ClassVar[str] = "categories"
    terms: ClassVar[tuple[str, ...]] = ("Likelihood", "Prior and posterior")

    priors: Annotated[
        Literal["auto", "uniform", "frequency"],
        about(
            "Priors",
            "Whether all vowels are equally likely beforehand, or as frequent as in training. Auto is uniform where "
            "vowels count equally, and by frequency where tokens do.",
        ),
    ] = "auto"
    lapse: Annotated[float, about("Lapse rate", "The share of answers that are pure guesses.", 0.05, ge=0, le=1)] = 0.0

    def prepare(self, training: Training) -> "Categories":
        from core.gaussians import moments, whiten

        counts, means, covariances = moments(training.x, training.vowel, len(training.vowels))
        whiteners, half_log_dets, sparse, rank = whiten(counts, means, covariances)
        if not rank:
            raise Unsupported("no cue varies among the training tokens")
        by_frequency = self.priors == "frequency" or (self.priors == "auto" and training.counting == "tokens")
        weights = counts if by_frequency else np.ones(len(counts))
        notes = []
        if shrunk := [training.vowels[v] for v in np.flatnonzero(sparse)]:
            notes.append(f"Too few tokens for a covariance, so shrunk toward the pooled one: {listed(shrunk, 30)}.")
        if rank < len(training.cues):
            notes.append("A cue is constant or follows from the others, and adds nothing.")
        return Categories(
            training.cue_names,
            training.vowels,
            counts,
            means,
            covariances,
            whiteners,
            np.log(weights) - half_log_dets,
            weights / weights.sum(),
            self.lapse,
            tuple(notes),
        )


@dataclass(eq=False)
class Categories(Model):
    """Each vowel's Gaussian."""

    views: ClassVar[tuple[str, ...]] = ("gaussians", "likelihoods")

    cues: tuple[str, ...]
    vowels: tuple[str, ...]
    counts: np.ndarray
    means: np.ndarray
    covariances: np.ndarray
    whiteners: np.ndarray
    constants: np.ndarray
    priors: np.ndarray
    lapse: float = 0.0
    notes: tuple[str, ...] = ()

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """Return the posteriors."""
        from core.gaussians import log_densities, softmax_columns

        logs = log_densities(np.array(x.T, float, order="C"), self.means, self.whiteners, self.constants)
        return softmax_columns(logs).T

    def log_likelihoods_along(self, cue: int, values: np.ndarray) -> np.ndarray:
        """Return vowels × values: the log of each vowel's density along one cue, whatever the others are."""
        # A cue that never varies has no width, and tells no vowel from another.
        variances = self.covariances[:, cue, cue, None].clip(1e-12)
        return np.asarray(-((values - self.means[:, cue, None]) ** 2 / variances + np.log(2 * np.pi * variances)) / 2)

    def gaussians(self) -> tuple[np.ndarray, np.ndarray]:
        return self.means, self.covariances

    def describe(self) -> dict[str, Any]:
        pairs = [(a, b) for a in range(len(self.cues)) for b in range(a, len(self.cues))]
        rows = []
        for v in range(len(self.vowels)):
            start = self.vowels[v], int(self.counts[v])
            rows += [(*start, "mean", cue, "", self.means[v, a]) for a, cue in enumerate(self.cues)]
            rows += [(*start, "covariance", self.cues[a], self.cues[b], self.covariances[v, a, b]) for a, b in pairs]
        names = "vowel", "n", "statistic", "cue", "with_cue", "value"
        return {name: np.array(column) for name, column in zip(names, zip(*rows, strict=True), strict=True)}
