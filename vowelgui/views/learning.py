"""The four figures of the Learn tab, all for one moment of one learner."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.data.preparation import Prepared
from core.errors import InputError
from core.models.gla import Grammar
from core.normalization import ACCOUNTS
from core.study import Study
from core.view import View
from vowelgui.plotting.figure import Entry, Figure, Plot, Target
from vowelgui.state import Focus, vowel_colours
from vowelgui.views.bars import bars
from vowelgui.views.categories import distributions, posteriors
from vowelgui.views.learning_curves import Curve, account_colours, correct_title, curves_figure
from vowelgui.views.rankings import Rankings
from vowelgui.views.space import Space
from vowelgui.views.tableau import Tableau
from vowelgui.views.vowel_space import Sound, VowelSpace

if TYPE_CHECKING:
    from core.evaluation.design import Condition, Design
    from core.evaluation.grid import Watched


class Figures(NamedTuple):
    space: Figure
    course: Figure
    accuracy: Figure
    detail: Figure


@dataclass(frozen=True, eq=False)
class Moment:
    study: Study
    prepared: Prepared
    cues: tuple[str, ...]
    account: str
    look: View
    focus: Focus
    # The accounts to show side by side, if any.
    beside: tuple[str, ...] = ()
    design: "Design | None" = None
    watched: Mapping[str, "Watched"] | None = None
    snapshot: int = 0
    curves: Mapping[str, Curve] | None = None
    sound: Sound | None = None
    cue: str | None = None
    hovered: tuple[int, int] | None = None
    show_tableau: bool = False
    decision: str = "luce"

    def vowel_space(self, account: str) -> VowelSpace:
        if self.design and (watched := (self.watched or {}).get(account)):
            space = _trained_space(self.design, account, watched.condition, watched.fold)
            model = watched.model.at(self.snapshot)
        else:
            space, model = _preview(self.prepared, account, self.cues, self.study.duration, self.study.dynamics), None
        return VowelSpace(space, vowel_colours(space.prepared), self.look, self.focus, model, self.sound)

    def space_figure(self) -> Figure:
        plots: list[Plot] = []
        legend, problem = [], ""
        for account in self.beside or (self.account,):
            try:
                view = self.vowel_space(account)
            except InputError as reason:
                problem = f"{ACCOUNTS[account].title} cannot be shown: {str(reason).rstrip('.')}."
                continue
            percent = self._percent(account)
            title = ACCOUNTS[account].label + (f": {percent:.1f}% correct" if percent is not None else "")
            plots.append(view.plot(title if self.beside else ""))
            legend = view.legend()
        if not plots:
            return Figure(
                message=problem if len(self.prepared.tokens) else "No tokens are left. Tick some under Filters."
            )
        return Figure(plots, (1,) * min(len(plots), 2), legend, self.look.colour_by != "vowel" and len(legend) <= 12)

    def figures(self) -> Figures:
        space = self.space_figure()
        if not space.plots or self.beside:
            return Figures(space, Figure(), self._accuracy(), Figure())
        view = self.vowel_space(self.account)
        model = view.model
        if model is None:
            hint = Figure(
                message="After training, click a token or any point of the vowel space to see how it is heard."
            )
            return Figures(space, distributions(view, self.cue), self._accuracy(), hint)
        x, said, title = self._sound(view)
        if not isinstance(model, Grammar) or model.history is None:
            return Figures(
                space, distributions(view, self.cue), self._accuracy(), posteriors(model, x, said, title, view.colours)
            )
        snapshot, normalizer = min(self.snapshot, model.history.filled - 1), view.space.normalizer
        rankings = Rankings(
            model, model.history, snapshot, normalizer, view.colours, self.cue, self.focus.vowel, self.hovered
        )
        detail = (
            Tableau(model, normalizer, x, said, view.colours).figure(title) if self.show_tableau else rankings.profile()
        )
        return Figures(space, rankings.trajectories(), self._accuracy(), detail)

    def _sound(self, view: VowelSpace) -> tuple[np.ndarray, str | None, str]:
        """The model's cues for what is picked, the vowel that was meant, and a title. A token stands in for no pick."""
        space, cues = view.space, len(view.model.cues if view.model else view.space.cues)
        found = space.find(self.focus.tokens[:1])
        if not len(found) and (picked := view.picked()) is not None:
            return picked[:cues], None, "The clicked sound"
        position = found[0] if len(found) else space.drawn[0]
        talker, said = space.prepared.tokens.talker[space.rows[position]], space.vowel[position]
        return space.x[position, :cues], said, f"{said} by talker {talker}" + " (click for another)" * (not len(found))

    def _percent(self, account: str) -> float | None:
        if not (curve := (self.curves or {}).get(account)):
            return None
        return float(
            np.interp(self.trial() or 0, curve.trials, curve.percent) if len(curve.trials) else curve.percent[0]
        )

    def trial(self) -> int | None:
        trials = next((each.model.trials for each in (self.watched or {}).values()), ())
        return int(trials[min(self.snapshot, len(trials) - 1)]) if len(trials) else None

    def _accuracy(self) -> Figure:
        if not self.design or not self.watched:
            return Figure(message="Press Train to watch a listener learn these vowels.")
        if not self.curves:
            return Figure()
        model, condition, fold = next(iter(self.watched.values()))
        folds, title = self.design.folds, correct_title([self.decision])
        caption = f"Held-out {'tokens' if folds.kind == 'tokens' else 'talkers'}"
        caption += f", {'draw' if folds.kind == 'draws' else 'fold'} {fold + 1} of {len(folds)}" * (len(folds) > 1)
        if isinstance(model, Grammar) and model.history:
            last = int(model.history.trials[-1])
            return curves_figure(self.curves, self.account, self.trial() or 0, last, condition.chance, title, caption)
        colours = account_colours(list(self.curves))
        ranked = sorted(self.curves.items(), key=lambda item: -item[1].percent[0])
        names, labels = [name for name, _ in ranked], [ACCOUNTS[name].label for name, _ in ranked]
        plot = bars(labels, [curve.percent[0] for _, curve in ranked], [colours[name] for name in names], title,
                    [Target(value=name) for name in names], ACCOUNTS[self.account].label, caption)  # fmt: skip
        legend = [Entry(ACCOUNTS[name].label, colours[name], "square") for name in names]
        return Figure([plot], legend=legend, legend_on_screen=False, least_size=(0, 60 + 13 * len(names)))


@lru_cache(maxsize=5)
def _preview(prepared: Prepared, account: str, cues: tuple[str, ...], duration: str, dynamics: str) -> Space:
    normalizer = ACCOUNTS[account].fit(prepared.speech, duration=duration, dynamics=dynamics)
    return Space.of(prepared, normalizer.on(prepared.tokens), cues)


@lru_cache(maxsize=5)
def _trained_space(design: "Design", account: str, condition: "Condition", fold: int) -> Space:
    return Space.of(design.prepared, design.normalizer(account, fold), condition.cues, condition.rows)
