"""The Bayesian ideal observer: one Gaussian per vowel."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from core.errors import Unsupported
from core.models.listener import Listener, Model, Training
from core.settings import about
from core.words import listed


class IdealObserver(Listener, frozen=True, tag="ideal-observer"):
    title: ClassVar[str] = "Ideal observer"
    summary: ClassVar[str] = "A Bayesian listener with one multivariate Gaussian per vowel"
    source: ClassVar[str] = "Persson & Jaeger 2023"

    priors: Annotated[
        Literal["uniform", "frequency"],
        about("Priors", "Whether all vowels are equally likely beforehand, or as frequent as in training."),
    ] = "uniform"
    decision: Annotated[
        Literal["criterion", "luce"],
        about("Decision rule", "Criterion answers with the most probable vowel; Luce answers with each in proportion."),
    ] = "criterion"
    lapse: Annotated[float, about("Lapse rate", "The share of answers that are pure guesses.", ge=0, le=1)] = 0.0

    def prepare(self, training: Training) -> "Categories":
        from core.gaussians import moments, whiten

        counts, means, covariances = moments(training.x, training.vowel, len(training.vowels))
        whiteners, half_log_dets, sparse, rank = whiten(counts, means, covariances)
        if not rank:
            raise Unsupported("no cue varies among the training tokens")
        weights = counts if self.priors == "frequency" else np.sign(counts)
        constants = np.log(weights, where=counts > 0, out=np.full(len(counts), -np.inf)) - half_log_dets
        notes = []
        if shrunk := [training.vowels[v] for v in np.flatnonzero(sparse & (counts > 0))]:
            notes.append(f"Too few tokens for a covariance, so shrunk toward the pooled one: {listed(shrunk, 30)}.")
        if rank < len(training.cues):
            notes.append("A cue is constant or follows from the others, and adds nothing.")
        return Categories(
            self, training.cues, training.vowels, counts, means, covariances, whiteners, constants, tuple(notes)
        )


@dataclass(eq=False)
class Categories(Model):
    table: ClassVar[str] = "categories"

    settings: IdealObserver
    cues: tuple[str, ...]
    vowels: tuple[str, ...]
    counts: np.ndarray
    means: np.ndarray
    covariances: np.ndarray
    whiteners: np.ndarray
    constants: np.ndarray
    notes: tuple[str, ...] = ()

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """The posteriors."""
        logs = self._log_joint(x)
        joint = np.exp(logs - logs.max(0))
        return (joint / joint.sum(0)).T

    def responses(self, x: np.ndarray, rng: "np.random.Generator", share: float = 1.0) -> np.ndarray:
        if self.settings.decision == "luce":
            chosen = self.probabilities(x)
        else:
            logs = self._log_joint(x)
            best = (logs == logs.max(0)).astype(float)
            chosen = (best if best.sum() == len(x) else best / best.sum(0)).T
        lapse = self.settings.lapse
        return (1 - lapse) * chosen + lapse / len(self.vowels) if lapse else chosen

    def describe(self) -> dict[str, Any]:
        pairs = [(a, b) for a in range(len(self.cues)) for b in range(a, len(self.cues))]
        rows = []
        for v in np.flatnonzero(self.counts):
            start = self.vowels[v], int(self.counts[v])
            rows += [(*start, "mean", cue, "", self.means[v, a]) for a, cue in enumerate(self.cues)]
            rows += [(*start, "covariance", self.cues[a], self.cues[b], self.covariances[v, a, b]) for a, b in pairs]
        return dict(zip(("vowel", "n", "statistic", "cue", "with_cue", "value"), zip(*rows, strict=True), strict=True))

    def _log_joint(self, x: np.ndarray) -> np.ndarray:
        from core.gaussians import log_densities

        return log_densities(np.array(x.T, float, order="C"), self.means, self.whiteners, self.constants)
