"""The settings of the Gradual Learning Algorithm, and its schedule."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, get_args

import numpy as np

from core.data.cues import Cue
from core.data.labels import Labels
from core.errors import InputError
from core.models.gla.bins import Bins
from core.models.gla.grammar import INITIAL_RANKING, Evaluation, Grammar, History, Kind, Origin
from core.models.listener import Decision, Listener, Model, Stage, Training
from core.monitor import Monitor
from core.settings import about

if TYPE_CHECKING:
    from core.models.gla.trials import Draws, Variant

Rule = Literal["symmetric-all", "symmetric-one", "demotion-only", "weighted-2012"]

# Between looks at the monitor, the loop visits about this many constraints: some tens of milliseconds.
_VISITS_PER_CALL = 16_000_000


class Binned(NamedTuple):
    """Training tokens as the bins that they fall in."""

    cues: tuple[str, ...]
    vowels: tuple[str, ...]
    bins: Bins
    rows: np.ndarray
    vowel: np.ndarray
    # The tokens lie in pools that start here. A trial draws a pool, all equally often, and then a token of it.
    pools: np.ndarray
    origin: Origin | None

    @property
    def initial_rankings(self) -> np.ndarray:
        shape = self.bins.starts[-1], len(self.vowels)
        return self.origin.rankings if self.origin else np.full(shape, INITIAL_RANKING)


def origin_of(first: Grammar, training: Training) -> Origin:
    """Give each new vowel the rankings of the first language's vowel that its tokens are most often heard as."""
    heard = np.zeros((len(training.vowels), len(first.vowels)))
    np.add.at(heard, training.vowel, first.probabilities(training.x))
    same = Labels(np.arange(len(heard)), tuple(training.shared.get(name, "") for name in training.vowels)).places_in(
        first.vowels
    )
    return Origin(first, np.where(same < 0, heard.argmax(1), same), same >= 0)


def pooled(training: Training) -> tuple[np.ndarray | slice, np.ndarray]:
    """Return the order that puts the tokens into pools, and where those start: one for each vowel, or one for all."""
    counts = np.bincount(training.vowel)
    if training.counting == "tokens" or counts.min() == counts.max():
        return slice(None), np.array([0, len(training.vowel)])
    return np.argsort(training.vowel, kind="stable"), np.cumsum([0, *counts])


class GLA(Listener, frozen=True, tag="gla"):
    title: ClassVar[str] = "Stochastic OT (GLA)"
    summary: ClassVar[str] = "Cue constraints, ranked by the Gradual Learning Algorithm"
    source: ClassVar[str] = "Escudero & Bion 2007"
    table: ClassVar[str] = "rankings"
    terms: ClassVar[tuple[str, ...]] = ("Constraint", "Ranking", "Noise", "Plasticity")
    stochastic: ClassVar[bool] = True
    has_grammar: ClassVar[bool] = True
    usual_decision: ClassVar[Decision] = "luce"

    grammar: Annotated[
        Kind,
        about(
            "Grammar",
            "OT hears the vowel whose highest violated constraint is lowest. Harmonic Grammar takes the least sum. "
            "Maximum Entropy picks in proportion to exp(−sum).",
        ),
    ] = "ot"
    update_rule: Annotated[
        Rule,
        about(
            "Update rule",
            "Which constraints move after an error, as in Praat: all that tell the two vowels apart, one drawn from "
            "the whole grammar, only the intended vowel's highest (down), or that one down and the wrong winner's up "
            "by a shared step (“Weighted all up, highest down (2012)”).",
        ),
    ] = "symmetric-all"
    f1_bins: Annotated[int, about("F1 bins", "How many bins F1 is cut into.", ge=2, le=100)] = 14
    f2_bins: Annotated[int, about("F2 bins", "How many bins F2 is cut into.", ge=2, le=100)] = 10
    other_bins: Annotated[int, about("Other bins", "How many bins any other cue is cut into.", ge=2, le=100)] = 10
    noise: Annotated[
        float, about("Evaluation noise", "The SD of the noise added to each ranking at each trial.", 0.5, ge=0, le=20)
    ] = 2.0
    trials: Annotated[int, about("Trials per stage", "Tokens heard at each plasticity.", 10_000, ge=1, le=10**8)] = (
        100_000
    )
    stages: Annotated[int, about("Stages", "How many plasticities the learner goes through.", ge=1, le=20)] = 4
    plasticity: Annotated[
        float, about("Plasticity", "How far a ranking moves in the first stage.", 0.5, gt=0, le=100)
    ] = 1.0
    decrement: Annotated[
        float, about("Plasticity factor", "Each stage's plasticity is the last one's times this.", 0.05, gt=0, le=1)
    ] = 0.1
    plasticity_spread: Annotated[
        float, about("Plasticity spread", "The SD of a step, as a share of the plasticity.", 0.05, ge=0, le=1)
    ] = 0.1
    test_trials: Annotated[
        int,
        about(
            "Test trials",
            "0 computes the expected accuracy exactly. Any other number samples that many noisy trials, spread evenly "
            "over the test tokens.",
            step=10_000,
            ge=0,
            le=10**7,
        ),
    ] = 0

    @classmethod
    def short_title(cls) -> str:
        return "GLA"

    @property
    def evaluation(self) -> Evaluation:
        return Evaluation(self.grammar, float(self.noise), self.test_trials)

    @property
    def schedule(self) -> tuple[Stage, ...]:
        return tuple(
            Stage(n * self.trials, (n + 1) * self.trials, float(self.plasticity * self.decrement**n))
            for n in range(self.stages)
        )

    def loop_settings(self, stage: Stage, cues: int, vowels: int) -> tuple[float, float, float, "Variant", "Draws"]:
        """Return a stage's plasticity and its SD, the noise, the variant and room to draw in, for the loops."""
        from core.models.gla.trials import Draws, variant

        own = variant(cues, self.evaluation.code, get_args(Rule).index(self.update_rule))
        spread = stage.plasticity * self.plasticity_spread
        return stage.plasticity, spread, self.evaluation.noise, own, Draws.blank(cues, vowels)

    def check(self) -> None:
        if self.noise < 0.001 and self.grammar != "maxent":
            raise InputError("Without evaluation noise all candidates would tie. Set it to 0.001 or more.")
        if self.grammar != "ot" and self.update_rule in ("demotion-only", "weighted-2012"):
            raise InputError(f"The rule {self.update_rule} needs strict ranking. Use it with the OT grammar.")

    def bin_counts(self, cues: Sequence[Cue]) -> list[int]:
        """Return how many bins each cue gets. A DCT coefficient is no formant, and counts among the others."""
        counts = {"F1": self.f1_bins, "F2": self.f2_bins}
        return [counts.get(cue.measure, self.other_bins) if cue.order is None else self.other_bins for cue in cues]

    def snapshot_size(self, cues: Sequence[Cue], vowels: int) -> int:
        return sum(self.bin_counts(cues)) * vowels

    def snapshot_trials(self, snapshots: int) -> np.ndarray:
        """Return trial 0 and then a logarithmic series, since most movement comes early."""
        if not snapshots:
            return np.zeros(0, np.int64)
        series = np.geomspace(11, self.trials * self.stages + 10, max(snapshots - 1, 2)) - 10
        return np.unique(np.rint([0, *series]).astype(np.int64))

    def prepare(self, training: Training) -> Binned:
        first = training.first_language
        origin = origin_of(first, training) if isinstance(first, Grammar) else None
        bins = origin.grammar.bins if origin else Bins.fit(training.x, self.bin_counts(training.cues))
        order, pools = pooled(training)
        rows, vowel = bins.rows(training.x[order]), training.vowel[order].astype(np.uint16)
        return Binned(training.cue_names, training.vowels, bins, rows, vowel, pools, origin)

    def learn(
        self,
        prepared: Sequence[Any],
        rng: "np.random.Generator",
        monitor: Monitor,
        snapshots: int = 0,
        show: Callable[[Sequence[Model]], None] | None = None,
    ) -> Sequence[Model]:
        from core.models.gla import trials

        cues, vowels, _, _, vowel, pools, _ = prepared[0]
        rows = np.stack([binned.rows for binned in prepared])
        rankings = np.stack([binned.initial_rankings for binned in prepared])
        when = self.snapshot_trials(snapshots)
        recorded = np.empty((len(rankings), len(when), *rankings.shape[1:]), np.float32)
        # Unlike np.repeat, this lets go of the GIL.
        recorded[:] = rankings[:, None]
        histories = [History(when, record, self.schedule) if snapshots else None for record in recorded]
        grammars = [
            Grammar(self.evaluation, cues, vowels, p.bins, rankings[i], histories[i], p.origin)
            for i, p in enumerate(prepared)
        ]

        stride = trials_per_call(len(cues), len(vowels), len(rows))
        for stage in self.schedule:
            settings = self.loop_settings(stage, len(cues), len(vowels))
            for done in range(stage.start, stage.end, stride):
                until = min(done + stride, stage.end)
                trials.learn(rng, rankings, rows, vowel, pools, done, until, *settings, when, recorded)
                for history in filter(None, histories):
                    history.filled = int(np.searchsorted(when, until, side="right"))
                if show:
                    show(grammars)
                monitor.progress(until / (self.trials * self.stages), "Learning")
        return grammars


def trials_per_call(cues: int, vowels: int, grammars: int) -> int:
    """Return how far the loop goes before it pauses: whole blocks, so that a pause has no bearing on what it draws."""
    from core.models.gla.trials import block_trials

    block = block_trials(cues, vowels)
    return block * max(1, _VISITS_PER_CALL // (block * cues * vowels * (grammars + 3)))
