"""All that the Learn tab shows, for one moment of one learner."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from core.data.preparation import Prepared
from core.errors import InputError
from core.models import Model
from core.models.gla import Grammar
from core.models.gla.grammar import History
from core.normalization import Account, Normalizer
from core.study import Study
from core.study.view import View
from vowelgui.views.bars import bars
from vowelgui.views.colours import vowel_colours
from vowelgui.views.figure import Entry, Figure, Plot, Target
from vowelgui.views.heard import Heard
from vowelgui.views.learning_curves import correct_title, curves_figure
from vowelgui.views.scales import TrialScale
from vowelgui.views.space import Space
from vowelgui.views.vowel_space import Focus, Sound, VowelSpace

if TYPE_CHECKING:
    from core.evaluation.curves import Curve, Spread
    from core.evaluation.design import Condition, Design
    from core.evaluation.grid import Watched
    from core.models.gla.replay import SingleTrial

_MOST_LEGEND_ENTRIES = 12


class Step(NamedTuple):
    """A single trial of one learner."""

    trial: "SingleTrial"
    # The position of its token in the dataset.
    token: int
    # The learner's first trials, each with its snapshot.
    opening: History


@dataclass(frozen=True, eq=False)
class PlaybackFrame:
    study: Study
    prepared: Prepared
    cues: tuple[str, ...]
    account: str
    view: View
    focus: Focus
    # The accounts to show side by side, if any.
    beside: tuple[str, ...] = ()
    design: "Design | None" = None
    # The learner under each account.
    watched: Mapping[str, "Watched"] = field(default_factory=dict)
    snapshot: int = 0
    # The single trial to show in place of the snapshot, for the accounts on show.
    steps: Mapping[str, Step] = field(default_factory=dict)
    curves: Mapping[str, "Curve"] = field(default_factory=dict)
    spreads: Mapping[str, "Spread"] = field(default_factory=dict)
    decision: str = "luce"
    sound: Sound | None = None
    # The only cue to show, and the constraint under the pointer.
    cue: str | None = None
    hovered: tuple[int, int] | None = None

    @cached_property
    def accounts(self) -> Mapping[str, Account]:
        """The study's accounts by name, and those that the learners were trained with."""
        return {**self.study.accounts, **(self.design.study.accounts if self.design else {})}

    @cached_property
    def shown(self) -> VowelSpace:
        """The vowel space of the account on show."""
        return self.vowel_space(self.account)

    @property
    def model(self) -> Model:
        """The learner on show, at this moment."""
        assert self.shown.model
        return self.shown.model

    @property
    def trial(self) -> int | None:
        """How many tokens the learners have heard, if they learn trial by trial."""
        if self.steps:
            return next(iter(self.steps.values())).trial.number
        trials = next((each.model.trials for each in self.watched.values()), ())
        return int(trials[min(self.snapshot, len(trials) - 1)]) if len(trials) else None

    @property
    def subject(self) -> str:
        """Which listener this is, in words, or nothing before training."""
        watched = self.watched.get(self.account)
        if not self.design or not watched:
            return ""
        parts = [
            self.accounts[self.account].label,
            watched.condition.title,
            f"{self.design.folds.noun} {watched.fold + 1}",
        ]
        if self.trial is not None:
            parts += [f"learner {watched.learner + 1}", f"trial {self.trial:,}"]
        return ", ".join(parts)

    @cached_property
    def heard(self) -> Heard:
        """The picked token or sound, or else the token of the single trial. With none of them, some token stands in."""
        space, cues, sound = self.shown.space, len(self.model.cues), self.shown.picked()
        found, step = space.find(self.shown.focus.tokens[:1]), self._followed(self.account)
        if len(found) and step:
            title = f"Trial {step.trial.number:,}: {space.name(found[0])}"
            return Heard.of_token(space, found[0], cues)._replace(title=title, trial=step.trial)
        if len(found):
            return Heard.of_token(space, found[0], cues)
        if sound is not None:
            return Heard.of_sound(space, sound[:cues])
        some = space.drawn[space.drawn_tests.argmax()]
        return Heard.of_token(space, some, cues)._replace(title=f"{space.name(some)} (click for another)")

    def vowel_space(self, account: str) -> VowelSpace:
        """Return an account's tokens as its learner met them, or as they are if there is none."""
        watched, focus = self.watched.get(account), self.focus
        if not self.design or not watched:
            treatments = self.study.duration, self.study.dynamics
            space = _preview(self.prepared, self.accounts[account], self.cues, *treatments)
            return VowelSpace(space, vowel_colours(space.prepared), self.view, focus, None, self.sound)
        # Other speech is shown alone over the listener's territory, except while a training token is being heard.
        only_tests = self.design.folds.is_other_speech and account not in self.steps
        space, model = _trained_space(self.design, account, watched.condition, watched.fold, only_tests), watched.model
        if account in self.steps and isinstance(model, Grammar):
            model = replace(model, rankings=self.steps[account].trial.rankings)
        else:
            model = model.at(self.snapshot)
        if step := self._followed(account):
            focus = focus._replace(tokens=(step.token,))
        elif len(found := space.find(focus.tokens[:1])):
            model = model.for_talker(space.talker[found[0]])
        return VowelSpace(space, vowel_colours(space.prepared), self.view, focus, model, self.sound)

    def space_figure(self) -> Figure:
        """Return the vowel space of the account on show, or of those side by side."""
        plots: list[Plot] = []
        legend, problem = [], "No tokens are left. Tick some under Filters."
        for account in (self.beside or (self.account,)) if len(self.prepared.tokens) else ():
            try:
                space = self.vowel_space(account) if self.beside else self.shown
            except InputError as reason:
                problem = f"{self.accounts[account].title} cannot be shown: {str(reason).rstrip('.')}."
                continue
            plots.append(space.plot(self._title(account) if self.beside else ""))
            legend = space.legend()
        if not plots:
            return Figure(message=problem)
        needs_legend = self.view.colour_by != "vowel" and len(legend) <= _MOST_LEGEND_ENTRIES
        return Figure(plots, (1,) * min(len(plots), 2), legend, needs_legend)

    def accuracy_figure(self) -> Figure:
        """Return each account's learning curve, or its bar for a listener that learns in one step."""
        if not self.design or not self.watched:
            return Figure(message="Press Train to watch a listener learn these vowels.")
        if not next(iter(self.watched.values())).condition.counted.any():
            return Figure(message="No vowel is matched, so there is no accuracy. Compare shows what each is heard as.")
        if not self.curves:
            return Figure()
        watched, title = next(iter(self.watched.values())), correct_title([self.decision])
        caption = f"Held-out {self.design.folds.held_out}"
        if len(self.design.folds) > 1:
            caption += f", {self.design.folds.noun} {watched.fold + 1}"
        if spread := next(iter(self.spreads.values()), None):
            caption += (
                f" · band: range of {spread.learners} {self.design.folds.noun if spread.is_over_folds else 'learner'}s"
            )
        if self.trial is not None:
            scale, chance = (
                TrialScale(watched.model.stages, int(watched.model.planned_trials[-1])),
                watched.condition.chance,
            )
            return curves_figure(
                self.curves, self.spreads, self.accounts, self.account, self.trial, scale, chance, title, caption
            )
        names = sorted(self.curves, key=lambda name: -self.curves[name].at(0))
        labels, colours = [self.accounts[name].label for name in names], ["muted"] * len(names)
        percent, targets = [100 * self.curves[name].at(0) for name in names], [Target(value=name) for name in names]
        plot = bars(labels, percent, colours, title, targets, self.accounts[self.account].label, caption)
        legend = [Entry(label, colour, "square") for label, colour in zip(labels, colours, strict=True)]
        return Figure([plot], legend=legend, legend_on_screen=False, least_size=(0, 60 + 13 * len(names)))

    def _followed(self, account: str) -> Step | None:
        """Return the account's single trial, unless the user has picked another sound to look at."""
        return None if self.focus.tokens or self.sound else self.steps.get(account)

    def _title(self, account: str) -> str:
        if step := self._followed(account):
            vowels = self.watched[account].model.vowels
            return f"{self.accounts[account].label}: {vowels[step.trial.intended]} heard as {vowels[step.trial.heard]}"
        if account not in self.curves or not self.watched[account].condition.counted.any():
            return self.accounts[account].label
        return f"{self.accounts[account].label}: {self.curves[account].at(self.trial or 0):.1%} correct"


@lru_cache(maxsize=5)
def _preview(prepared: Prepared, account: Account, cues: tuple[str, ...], duration: str, dynamics: str) -> Space:
    normalizer = Normalizer.fit(account, prepared.speech, duration=duration, dynamics=dynamics)
    return Space.of(prepared, normalizer.on(prepared.tokens), cues)


@lru_cache(maxsize=5)
def _trained_space(design: "Design", account: str, condition: "Condition", fold: int, only_tests: bool) -> Space:
    rows = condition.rows[condition.tests[fold]] if only_tests else condition.rows
    space = Space.of(design.prepared, design.normalizer(account, fold), condition.cues, rows)
    return replace(
        space,
        tests=design.folds.test(fold),
        trains=design.folds.train(fold),
        matches=condition.matches,
        is_other_speech=only_tests,
    )
