"""A grammar of cue constraints: "F1 in this bin is not /i/", one for each cue, bin and vowel."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal, NamedTuple, get_args

import numpy as np

from core.models.gla.bins import Bins, distinct_rows
from core.models.listener import Model, Stage

Kind = Literal["ot", "harmonic", "maxent"]
INITIAL_RANKING = 100.0
# So many first trials can be watched close up, each with a snapshot of its own.
OPENING = 100


class Evaluation(NamedTuple):
    """How a grammar picks its winner, and how it is tested."""

    kind: Kind
    noise: float
    test_trials: int = 0

    @property
    def code(self) -> int:
        """The kind as the compiled loops know it."""
        return get_args(Kind).index(self.kind)

    def disharmonies(self, rankings: np.ndarray) -> np.ndarray:
        """Return what each candidate is judged by, from … × cues × vowels of the rankings that they violate."""
        return np.asarray(rankings.max(-2) if self.kind == "ot" else rankings.sum(-2))


@dataclass(eq=False)
class History:
    """A learner's snapshots."""

    trials: np.ndarray
    # Snapshots × bins × vowels. Only the first `filled` are there yet.
    rankings: np.ndarray
    stages: tuple[Stage, ...]
    filled: int = 1


class Origin(NamedTuple):
    """The first language that a grammar of a second went on from."""

    grammar: "Grammar"
    # For each vowel, the first language's whose rankings it began with, and whether it is that very vowel.
    sources: np.ndarray
    is_shared: np.ndarray

    @property
    def rankings(self) -> np.ndarray:
        return np.ascontiguousarray(self.grammar.rankings[:, self.sources])


@dataclass(eq=False)
class Grammar(Model):
    views: ClassVar[tuple[str, ...]] = ("rankings", "map", "profile", "tableau")

    evaluation: Evaluation
    cues: tuple[str, ...]
    vowels: tuple[str, ...]
    bins: Bins
    # Bins × vowels.
    rankings: np.ndarray
    history: History | None = None
    origin: Origin | None = None

    def probabilities(self, x: np.ndarray) -> np.ndarray:
        from core.models.gla.exact import win_probabilities

        rows, tableau = distinct_rows(self.bins.rows(x))
        terms, sd = self.rankings[rows], self.evaluation.noise
        if self.evaluation.kind != "ot":
            terms, sd = terms.sum(1, keepdims=True), sd * np.sqrt(len(self.cues))
        return win_probabilities(terms, sd, self.evaluation.kind == "maxent")[tableau]

    def sample(self, x: np.ndarray, rng: "np.random.Generator", share: float = 1.0) -> np.ndarray | None:
        from core.models.gla.trials import sample

        if not self.evaluation.test_trials:
            return None
        repeats = int(np.ceil(self.evaluation.test_trials * share / len(x)))
        return sample(rng, self.rankings, self.bins.rows(x), repeats, self.evaluation.noise, self.evaluation.code)

    def constraint(self, row: int, vowel: int, unit: str = "") -> str:
        """Name a constraint, such as "F1 300–340 Hz is not /i/"."""
        cue, label = self.cues[self.bins.cue_of_row[row]], self.vowels[vowel]
        bracketed = label if label[0] in "/[" and label[-1] in "/]" else f"/{label}/"
        return " ".join(filter(None, [cue, self.bins.span(row), unit, "is not", bracketed]))

    def describe(self) -> dict[str, Any]:
        rows, vowels = np.indices(self.rankings.shape).reshape(2, -1)
        cue = self.bins.cue_of_row[rows]
        low, high = np.array([self.bins.bounds(row) for row in range(len(self.rankings))])[rows].T
        return {
            "cue": np.array(self.cues, object)[cue],
            "bin": rows - self.bins.starts[cue] + 1,
            # An open end is an empty cell, since spreadsheets have no infinity.
            "bin_low": np.where(np.isinf(low), np.nan, low),
            "bin_high": np.where(np.isinf(high), np.nan, high),
            "vowel": np.array(self.vowels, object)[vowels],
            "ranking": self.rankings.ravel(),
        }

    def grid(self, cue: int, low: float, high: float) -> np.ndarray:
        first, second = self.bins.edges[cue][:2]
        width = second - first
        before, after = np.floor((low - first) / width), np.ceil((high - first) / width)
        return first + width * np.arange(max(before, -20), min(after, len(self.bins.edges[cue]) + 20) + 1)

    def bin_of(self, cue: int, value: float) -> tuple[float, float]:
        return self.bins.bounds(self.bins.rows(np.full((1, len(self.cues)), value))[0, cue])

    @property
    def planned_trials(self) -> np.ndarray:
        return self.history.trials if self.history else np.zeros(0, int)

    @property
    def trials(self) -> np.ndarray:
        return self.history.trials[: self.history.filled] if self.history else np.zeros(0, int)

    @property
    def stages(self) -> tuple[Stage, ...]:
        return self.history.stages if self.history else ()

    def at(self, snapshot: int) -> "Grammar":
        if self.history is None:
            return self
        return replace(self, rankings=self.history.rankings[min(snapshot, self.history.filled - 1)].astype(float))

    def initial(self) -> "Grammar":
        """Return the grammar before it learned its tokens."""
        rankings = self.origin.rankings if self.origin else np.full_like(self.rankings, INITIAL_RANKING)
        return replace(self, rankings=rankings)

    def in_first_language(self) -> "Grammar":
        """Only the vowels of the language being spoken compete. Those that the two share have moved."""
        if not self.origin:
            return self
        first, sources, is_shared = self.origin
        rankings = first.rankings.copy()
        rankings[:, sources[is_shared]] = self.rankings[:, is_shared]
        return replace(first, rankings=rankings, history=None)
