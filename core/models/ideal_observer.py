"""The Bayesian ideal observer: one Gaussian per vowel."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np

from core.errors import Unsupported
from core.models.listener import Listener, Model, Training
from core.settings import about
from core.words import listed


class Bayesian(Listener, frozen=True):
    """The settings of any listener that weighs each vowel's evidence by its prior."""

    priors: Annotated[
        Literal["auto", "uniform", "frequency"],
        about(
            "Priors",
            "Whether all vowels are equally likely beforehand, or as frequent as in training. Auto is uniform where "
            "vowels count equally, and by frequency where tokens do.",
        ),
    ] = "auto"
    lapse: Annotated[float, about("Lapse rate", "The share of answers that are pure guesses.", 0.05, ge=0, le=1)] = 0.0

    def priors_of(self, training: Training) -> np.ndarray:
        by_frequency = self.priors == "frequency" or (self.priors == "auto" and training.counting == "tokens")
        weights = np.bincount(training.vowel) if by_frequency else np.ones(len(training.vowels))
        return np.asarray(weights / weights.sum())


class IdealObserver(Bayesian, frozen=True, tag="ideal-observer"):
    title: ClassVar[str] = "Ideal observer"
    summary: ClassVar[str] = "A Bayesian listener with one multivariate Gaussian per vowel"
    source: ClassVar[str] = "Persson & Jaeger 2023"
    table: ClassVar[str] = "categories"
    terms: ClassVar[tuple[str, ...]] = ("Likelihood", "Prior and posterior")

    perceptual_noise: Annotated[
        float,
        about(
            "Perceptual noise",
            "This share of each cue's variance over the training tokens is added to every vowel's variance (Feldman et "
            "al. 2009).",
            0.01,
            ge=0,
            le=10,
        ),
    ] = 0.0
    fit_noise: Annotated[
        bool, about("Fit the noise", "In the fit to real listeners, find the perceptual noise that suits them best.")
    ] = False

    @property
    def fits_noise(self) -> bool:
        return self.fit_noise

    def prepare(self, training: Training) -> "Categories":
        return sample_categories(training, self.priors_of(training), self.lapse).with_noise(self.perceptual_noise)


def sample_categories(training: Training, priors: np.ndarray, lapse: float) -> "Categories":
    """Return each vowel's sample mean and covariance, with a note on any that had to be mended."""
    from core.gaussians import moments, whiten

    counts, means, covariances = moments(training.x, training.vowel, len(training.vowels))
    variances = (
        (counts - 1) @ covariances.diagonal(0, 1, 2) + counts @ (means - counts @ means / counts.sum()) ** 2
    ) / max(counts.sum() - 1, 1)
    whiteners, half_log_dets, sparse, rank = whiten(counts, means, covariances)
    if not rank:
        raise Unsupported("no cue varies among the training tokens")
    notes = []
    if shrunk := [training.vowels[v] for v in np.flatnonzero(sparse)]:
        notes.append(f"Too few tokens for a covariance, so shrunk toward the pooled one: {listed(shrunk, 30)}.")
    if rank < len(training.cues):
        notes.append("A cue is constant or follows from the others, and adds nothing.")
    gaussians = counts, means, covariances, whiteners, np.log(priors) - half_log_dets
    return Categories(training.cue_names, training.vowels, *gaussians, priors, variances, lapse, tuple(notes))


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
    # Of each cue over all training tokens, and the share of that which the covariances hold as perceptual noise.
    variances: np.ndarray
    lapse: float = 0.0
    notes: tuple[str, ...] = ()
    noise: float = 0.0

    def with_gaussians(self, means: np.ndarray, covariances: np.ndarray) -> Self:
        from core.gaussians import whiten

        means, covariances = np.ascontiguousarray(means), np.array(covariances, order="C")
        whiteners, half_log_dets, _, _ = whiten(self.counts, means, covariances)
        constants = np.log(self.priors) - half_log_dets
        return replace(self, means=means, covariances=covariances, whiteners=whiteners, constants=constants)

    def with_noise(self, share: float) -> Self:
        if share == self.noise:
            return self
        covariances = self.covariances + (share - self.noise) * np.diag(self.variances)
        return replace(self.with_gaussians(self.means, covariances), noise=share)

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
