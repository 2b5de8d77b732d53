"""All that the Learn tab shows, for one moment of one learner."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.data.preparation import Prepared
from core.errors import InputError
from core.models import Model
from core.normalization import ACCOUNTS, Normalizer
from core.study import Study
from core.study.view import View
from vowelgui.views.bars import bars
from vowelgui.views.colours import family_colour, vowel_colours
from vowelgui.views.figure import Entry, Figure, Plot, Target
from vowelgui.views.learning_curves import correct_title, curves_figure
from vowelgui.views.space import Space
from vowelgui.views.vowel_space import Focus, Sound, VowelSpace

if TYPE_CHECKING:
    from core.evaluation.curves import Curve
    from core.evaluation.design import Condition, Design
    from core.evaluation.grid import Watched

_MOST_LEGEND_ENTRIES = 12


class Heard(NamedTuple):
    """The sound whose hearing is explained."""

    # The model's cues.
    x: np.ndarray
    # The vowel that was meant, if it is a token.
    said: str | None
    title: str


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
    curves: Mapping[str, "Curve"] = field(default_factory=dict)
    decision: str = "luce"
    sound: Sound | None = None
    # The only cue to show, and the constraint under the pointer.
    cue: str | None = None
    hovered: tuple[int, int] | None = None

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
        trials = next((each.model.trials for each in self.watched.values()), ())
        return int(trials[min(self.snapshot, len(trials) - 1)]) if len(trials) else None

    @cached_property
    def heard(self) -> Heard:
        """The picked token or sound. Some token stands in while nothing is picked."""
        space, cues, sound = self.shown.space, len(self.model.cues), self.shown.picked()
        found = space.find(self.focus.tokens[:1])
        if len(found):
            return Heard(space.x[found[0], :cues], space.vowel[found[0]], space.name(found[0]))
        if sound is not None:
            return Heard(sound[:cues], None, "The clicked sound")
        some = space.drawn[0]
        return Heard(space.x[some, :cues], space.vowel[some], f"{space.name(some)} (click for another)")

    def vowel_space(self, account: str) -> VowelSpace:
        """Return an account's tokens as its learner met them, or as they are if there is none."""
        watched = self.watched.get(account)
        if self.design and watched:
            space, model = (
                _trained_space(self.design, account, watched.condition, watched.fold),
                watched.model.at(self.snapshot),
            )
        else:
            space, model = _preview(self.prepared, account, self.cues, self.study.duration, self.study.dynamics), None
        return VowelSpace(space, vowel_colours(space.prepared), self.view, self.focus, model, self.sound)

    def space_figure(self) -> Figure:
        """Return the vowel space of the account on show, or of those side by side."""
        plots: list[Plot] = []
        legend, problem = [], "No tokens are left. Tick some under Filters."
        for account in (self.beside or (self.account,)) if len(self.prepared.tokens) else ():
            try:
                space = self.vowel_space(account) if self.beside else self.shown
            except InputError as reason:
                problem = f"{ACCOUNTS[account].title} cannot be shown: {str(reason).rstrip('.')}."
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
        if not self.curves:
            return Figure()
        watched, folds, title = next(iter(self.watched.values())), self.design.folds, correct_title([self.decision])
        caption = "Held-out tokens" if folds.kind == "tokens" else "Held-out talkers"
        if len(folds) > 1:
            caption += f", {'draw' if folds.kind == 'draws' else 'fold'} {watched.fold + 1} of {len(folds)}"
        if self.trial is not None:
            last = int(watched.model.planned_trials[-1])
            return curves_figure(self.curves, self.account, self.trial, last, watched.condition.chance, title, caption)
        names = sorted(self.curves, key=lambda name: -self.curves[name].at(0))
        labels, colours = [ACCOUNTS[name].label for name in names], [family_colour(name) for name in names]
        percent, targets = [100 * self.curves[name].at(0) for name in names], [Target(value=name) for name in names]
        plot = bars(labels, percent, colours, title, targets, ACCOUNTS[self.account].label, caption)
        legend = [Entry(label, colour, "square") for label, colour in zip(labels, colours, strict=True)]
        return Figure([plot], legend=legend, legend_on_screen=False, least_size=(0, 60 + 13 * len(names)))

    def _title(self, account: str) -> str:
        if account not in self.curves:
            return ACCOUNTS[account].label
        return f"{ACCOUNTS[account].label}: {self.curves[account].at(self.trial or 0):.1%} correct"


@lru_cache(maxsize=5)
def _preview(prepared: Prepared, account: str, cues: tuple[str, ...], duration: str, dynamics: str) -> Space:
    normalizer = Normalizer.fit(ACCOUNTS[account], prepared.speech, duration=duration, dynamics=dynamics)
    return Space.of(prepared, normalizer.on(prepared.tokens), cues)


@lru_cache(maxsize=5)
def _trained_space(design: "Design", account: str, condition: "Condition", fold: int) -> Space:
    return Space.of(design.prepared, design.normalizer(account, fold), condition.cues, condition.rows)
