"""What every listener model offers. Cues come as tokens × cues, and vowels as codes from 0."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar

import numpy as np

from core.data.cues import Cue
from core.monitor import Monitor
from core.settings import Settings

# Criterion gives the most probable answer, and Luce's rule each answer in proportion to its probability.
Decision = Literal["criterion", "luce"]
DECISIONS: tuple[Decision, ...] = ("criterion", "luce")
# What weighs equally: every vowel, however few its tokens, or every token.
Counting = Literal["vowels", "tokens"]


class Training(NamedTuple):
    """The tokens that a listener learns from."""

    x: np.ndarray
    vowel: np.ndarray
    talker: np.ndarray
    cues: tuple[Cue, ...]
    # Each has a token, so a listener knows no other vowel.
    vowels: tuple[str, ...]
    counting: Counting = "vowels"
    # A model of another language to go on from, and for each vowel that the two share its name there.
    first_language: "Model | None" = None
    shared: Mapping[str, str] = {}

    @property
    def cue_names(self) -> tuple[str, ...]:
        return tuple(cue.name for cue in self.cues)


class Stage(NamedTuple):
    """The trials after `start` and up to `end`, which share a plasticity."""

    start: int
    end: int
    plasticity: float


class Model:
    """A trained listener."""

    # The window's pictures of what it knows and of one sound, by their names in `vowelgui.views.listeners`.
    views: ClassVar[tuple[str, ...]] = ("densities", "probabilities")

    cues: tuple[str, ...]
    vowels: tuple[str, ...]
    notes: tuple[str, ...] = ()
    # The share of its answers that are pure guesses, under either decision rule.
    lapse: float = 0.0

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        """Return tokens × vowels: how likely each vowel is to be heard."""
        raise NotImplementedError

    def for_talker(self, talker: int) -> "Model":
        """Return the model that hears this talker, who is numbered as in its training. Most hear all alike."""
        return self

    def probabilities_for(self, x: np.ndarray, talker: np.ndarray | None) -> np.ndarray:
        """Return the probabilities of tokens whose talkers it is told. A talker whom it cannot know is −1."""
        return self.probabilities(x)

    def in_first_language(self) -> "Model":
        """Return how a model of a second language now hears its first."""
        return self

    def with_noise(self, share: float) -> "Model":
        """Return the model under this much perceptual noise in place of its own, if it can have any."""
        return self

    @property
    def work_per_token(self) -> int:
        """About how many numbers it handles to hear one token."""
        return len(self.vowels) * len(self.cues)

    def describe(self) -> dict[str, Any]:
        """Return what was learned, as columns of a table."""
        raise NotImplementedError

    def sample(self, x: np.ndarray, rng: "np.random.Generator", share: float = 1.0) -> np.ndarray | None:
        """Estimate the probabilities by drawing answers, if the settings ask for it. `x` is that share of the test."""
        return None

    def gaussians(self) -> tuple[np.ndarray, np.ndarray] | None:
        """Return each vowel's mean and covariance, if it represents vowels so."""
        return None

    def grid(self, cue: int, low: float, high: float) -> np.ndarray:
        """Return evenly spaced edges from `low` to `high` or a little beyond, between which to map the territory."""
        return np.linspace(low, high, 161)

    def bin_of(self, cue: int, value: float) -> tuple[float, float] | None:
        """Return the ends of the range whose values it cannot tell from this one, if it cuts cues into bins."""
        return None

    @property
    def planned_trials(self) -> np.ndarray:
        """The trial of each snapshot that its training records. A model that learns in one step has none."""
        return np.zeros(0, int)

    @property
    def trials(self) -> np.ndarray:
        """The same for the snapshots recorded so far."""
        return self.planned_trials

    @property
    def stages(self) -> tuple[Stage, ...]:
        """The stages of its recorded training, if that has any."""
        return ()

    def at(self, snapshot: int) -> "Model":
        """Return the model as it was at a snapshot."""
        return self


class Listener(Settings, frozen=True, tag_field="name"):
    """The settings of a model. Training has two steps, so that many learners can share the first."""

    title: ClassVar[str]
    summary: ClassVar[str]
    source: ClassVar[str]
    # The name of the table that its models' `describe` fills.
    table: ClassVar[str]
    # The words of the window's glossary that its settings use.
    terms: ClassVar[tuple[str, ...]] = ()
    # Whether it learns trial by trial, so that two learners of the same data differ.
    stochastic: ClassVar[bool] = False
    # Whether one fold takes long enough to be worth a thread, although it learns in one step.
    is_slow: ClassVar[bool] = False
    # Whether its models can be exported to Praat.
    has_grammar: ClassVar[bool] = False
    # The rule that it is tested by when no other listener stands beside it.
    usual_decision: ClassVar[Decision] = "criterion"

    # Its name in the results, where a study holds several of one kind.
    label: str = ""
    # With auto, the study decides: see `Study.decisions`.
    decision: Literal["auto", "criterion", "luce"] = "auto"

    @classmethod
    def name(cls) -> str:
        return str(cls.__struct_config__.tag)

    @classmethod
    def short_title(cls) -> str:
        """Return the title that stands before the settings of a variant."""
        return cls.title

    @property
    def fits_noise(self) -> bool:
        """Whether its perceptual noise is to be fitted to real listeners' responses."""
        return False

    def check(self) -> None:
        """Raise InputError for settings that do not go together."""

    def prepare(self, training: Training) -> Any:
        """Return what all learners of these tokens share. For a listener that learns in one step, that is its model."""
        raise NotImplementedError

    def learn(
        self,
        prepared: Sequence[Any],
        rng: "np.random.Generator",
        monitor: Monitor,
        snapshots: int = 0,
        show: Callable[[Sequence[Model]], None] | None = None,
    ) -> Sequence[Model]:
        """Return a model for each of several normalizations of the same tokens. None may depend on the others.

        A model that learns gradually records up to `snapshots`, and calls `show` whenever there are more.
        """
        return prepared

    def snapshot_size(self, cues: Sequence[Cue], vowels: int) -> int:
        """Count the numbers that one snapshot holds."""
        return 0

    def fit(self, training: Training, seed: int = 0) -> Model:
        """Train one model, outside any study."""
        return self.learn([self.prepare(training)], generator(seed), Monitor())[0]


LISTENERS: dict[str, type[Listener]] = {}
SomeListener = TypeVar("SomeListener", bound=type[Listener])


def register(listener: SomeListener) -> SomeListener:
    """Offer a listener in the window, the command line and study files."""
    LISTENERS[listener.name()] = listener
    return listener


def generator(seed: int, *stream: int) -> "np.random.Generator":
    """Return independent random numbers for each use of one seed."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=stream)))
