"""The Bayesian ideal observer: one Gaussian per vowel."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from core.errors import Unsupported
from core.models.listener import Listener, Model, Training
from core.settings import about
from core.words import listed

# A variance under this share of the whole is rounding error.
_FLAT = 1e-9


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
        from core.gaussians import moments

        counts, means, covariances = moments(training.x, training.vowel, len(training.vowels))
        freedom = np.maximum(counts - 1, 0)
        pooled = (freedom @ covariances.reshape(len(counts), -1)).reshape(covariances[0].shape) / max(freedom.sum(), 1)
        offsets = means - counts @ means / counts.sum()
        total = pooled + (offsets.T * counts) @ offsets / counts.sum()

        # A constant cue, or one that the others determine, tells nothing and would make every covariance singular.
        sd = np.sqrt(total.diagonal())
        scale = np.divide(1, sd, out=np.zeros_like(sd), where=sd > 1e-12 * np.abs(means).max(0))
        variances, axes = np.linalg.eigh(total * scale * scale[:, None])
        informative = variances > _FLAT
        if not informative.any():
            raise Unsupported("no cue varies among the training tokens")
        basis = (axes[:, informative] / np.sqrt(variances[informative])).T * scale

        variances, axes = np.linalg.eigh(basis @ covariances @ basis.T)
        sparse = variances[:, 0] < _FLAT
        if sparse.any():
            # With a token per vowel there is no pooled spread either, and the spread of all tokens stands in.
            target = pooled if np.linalg.eigvalsh(basis @ pooled @ basis.T)[0] > _FLAT else total
            own = (freedom / (freedom + len(basis) + 1))[sparse, None, None]
            covariances[sparse] = own * covariances[sparse] + (1 - own) * target
            variances, axes = np.linalg.eigh(basis @ covariances @ basis.T)

        weights = counts if self.priors == "frequency" else counts > 0
        with np.errstate(divide="ignore"):
            constants = np.log(weights / weights.sum()) - np.log(variances).sum(1) / 2
        whiteners = (axes / np.sqrt(variances)[:, None, :]).transpose(0, 2, 1) @ basis
        notes = []
        if shrunk := [training.vowels[v] for v in np.flatnonzero(sparse & (counts > 0))]:
            notes.append(f"Too few tokens for a covariance, so shrunk toward the pooled one: {listed(shrunk, 30)}.")
        if not informative.all():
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

    def responses(self, x: np.ndarray, rng: np.random.Generator, share: float = 1.0) -> np.ndarray:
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
