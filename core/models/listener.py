"""What every listener model offers. Cues come as tokens × cues, and vowels as codes from 0."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from core.monitor import Monitor
from core.settings import Settings

# Criterion gives the most probable answer, and Luce's rule each answer in proportion to its probability.
Decision = Literal["criterion", "luce"]
DECISIONS: tuple[Decision, ...] = ("criterion", "luce")
# What weighs equally: every vowel, however few its tokens, or every token.
Counting = Literal["vowels", "tokens"]


class Training(NamedTuple):
    x: np.ndarray
    vowel: np.ndarray
    cues: tuple[str, ...]
    # Each has a token, so a listener knows no other vowel.
    vowels: tuple[str, ...]
    counting: Counting = "vowels"


class Model:
    """A trained listener."""

    cues: tuple[str, ...]
    vowels: tuple[str, ...]
    notes: tuple[str, ...] = ()
    # The share of its answers that are pure guesses, under either decision rule.
    lapse: float = 0.0

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """Tokens × vowels: how likely each vowel is to be heard."""
        raise NotImplementedError

    def sample(self, x: np.ndarray, rng: "np.random.Generator", share: float = 1.0) -> np.ndarray | None:
        """Estimate the probabilities by drawing answers, if the settings ask for it. `x` is that share of the test."""
        return None

    def describe(self) -> dict[str, Any]:
        """What was learned, as columns of a table."""
        raise NotImplementedError

    def grid(self, cue: int, low: float, high: float) -> np.ndarray:
        """Evenly spaced edges from `low` to `high` or a little beyond, between which to map the territory."""
        return np.linspace(low, high, 161)

    @property
    def trials(self) -> np.ndarray:
        """The trial of each snapshot recorded so far. A model that learns in one step has none."""
        return np.zeros(0, int)

    def at(self, snapshot: int) -> "Model":
        return self


class Listener(Settings, frozen=True, tag_field="name"):
    """The settings of a model. Training has two steps, so that many learners can share the first."""

    title: ClassVar[str]
    summary: ClassVar[str]
    source: ClassVar[str]
    # The name of the table that its models' `describe` fills.
    table: ClassVar[str]
    # Whether two learners of the same data differ.
    stochastic: ClassVar[bool] = False
    # The rule that it is tested by when no other listener stands beside it.
    usual_decision: ClassVar[Decision] = "criterion"

    # With auto, the study decides: see `Study.decisions`.
    decision: Literal["auto", "criterion", "luce"] = "auto"

    @classmethod
    def name(cls) -> str:
        return str(cls.__struct_config__.tag)

    def check(self) -> None:
        """Raises InputError for settings that do not go together."""

    def prepare(self, training: Training) -> Any:
        raise NotImplementedError

    def learn(
        self,
        prepared: Sequence[Any],
        rng: "np.random.Generator",
        monitor: Monitor,
        snapshots: int = 0,
        show: Callable[[Sequence[Model]], None] | None = None,
    ) -> Sequence[Model]:
        """A model for each of several normalizations of the same tokens. None may depend on the others.

        A model that learns gradually records up to `snapshots`, and calls `show` whenever there are more.
        """
        return prepared

    def snapshot_size(self, cues: Sequence[str], vowels: int) -> int:
        """How many numbers one snapshot holds."""
        return 0

    def fit(self, training: Training, seed: int = 0) -> Model:
        return self.learn([self.prepare(training)], generator(seed), Monitor())[0]


def generator(seed: int, *stream: int) -> "np.random.Generator":
    """Independent random numbers for each use of one seed."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=stream)))
