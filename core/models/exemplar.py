"""A listener that remembers every token, and hears the vowel whose tokens are most like the sound."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np

from core.models.ideal_observer import Bayesian, sample_categories
from core.models.listener import Model, Training
from core.settings import about

# Its work is so quick, for each exemplar, that it takes this many to match one step of another listener.
_EXEMPLARS_PER_STEP = 100


class Exemplar(Bayesian, frozen=True, tag="exemplar"):
    title: ClassVar[str] = "Exemplar"
    summary: ClassVar[str] = "Remembers every token, and hears the vowel whose tokens are most like the sound"
    source: ClassVar[str] = "Nosofsky 1986"
    table: ClassVar[str] = "exemplars"
    is_slow: ClassVar[bool] = True

    sensitivity: Annotated[
        float,
        about(
            "Sensitivity", "Similarity is exp(−c × distance), with the distance in SDs. This is c.", 0.5, gt=0, le=100
        ),
    ] = 3.0

    def prepare(self, training: Training) -> "Exemplars":
        priors = self.priors_of(training)
        categories = sample_categories(training, priors, self.lapse)
        alike = np.broadcast_to(categories.covariances.mean(0), categories.covariances.shape)
        whitener, centre = categories.with_gaussians(categories.means, alike).whiteners[0], categories.means.mean(0)
        memory = whitener @ (training.x[np.argsort(training.vowel, kind="stable")] - centre).T
        counts = categories.counts.astype(np.int64)
        return Exemplars(
            training.cue_names, training.vowels, centre, whitener, memory, counts, priors, self.sensitivity, self.lapse
        )


@dataclass(eq=False)
class Exemplars(Model):
    cues: tuple[str, ...]
    vowels: tuple[str, ...]
    # They turn cues into units in which distances are Mahalanobis's, under the mean of the vowels' covariances.
    centre: np.ndarray
    whitener: np.ndarray
    # Cues × tokens in those units, vowel after vowel, and how many each vowel has.
    memory: np.ndarray
    counts: np.ndarray
    priors: np.ndarray
    sensitivity: float
    lapse: float = 0.0

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        from core.models.similarity import summed_similarities

        sounds, starts = np.ascontiguousarray((x - self.centre) @ self.whitener.T), np.cumsum([0, *self.counts])
        support = summed_similarities(sounds, np.ascontiguousarray(self.memory), starts, float(self.sensitivity))
        support *= self.priors / self.counts
        return np.asarray(support / support.sum(1, keepdims=True))

    @property
    def work_per_token(self) -> int:
        return super().work_per_token + self.memory.size // _EXEMPLARS_PER_STEP

    def grid(self, cue: int, low: float, high: float) -> np.ndarray:
        """A large memory makes do with a coarser map, which then takes no longer."""
        return np.linspace(low, high, int(np.clip(np.sqrt(4e8 / self.memory.size), 30, 160)) + 1)

    def describe(self) -> dict[str, Any]:
        return {"vowel": np.array(self.vowels, object), "exemplars": self.counts, "prior": self.priors}
