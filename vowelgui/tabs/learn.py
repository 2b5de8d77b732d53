"""The Learn tab: the vowel space, the rankings and the accuracy, all at one trial."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QMenu

from core.data.cues import cue_set_name
from core.models import LISTENERS
from core.models.gla import Grammar
from core.normalization import ACCOUNTS
from core.view import View
from vowelgui.panels.card import Card
from vowelgui.panels.transport import Transport
from vowelgui.panels.vowel_row import VowelRow
from vowelgui.panels.widgets import STRETCH, Choice, add_action, column, label, link, literal, row, set_tip, splitter
from vowelgui.playback import Playback
from vowelgui.plotting.figure import Figure, Target
from vowelgui.state import Document, Workspace
from vowelgui.tabs.tab import Tab
from vowelgui.views.learning import Figures, Moment
from vowelgui.views.learning_curves import Curve, learning_curves
from vowelgui.views.space import usual_axes
from vowelgui.views.vowel_space import Sound

if TYPE_CHECKING:
    from core.evaluation.grid import Watched
    from core.results import Results

_LAYERS = {
    "tokens": "Tokens",
    "ellipses": "95% ellipses",
    "territory": "Territory: what is heard where",
    "misheard": "Rings around misheard tokens",
    "arrows": "Mean trajectories",
}
_MOST_BESIDE = 4


class Learn(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.playback = Playback(self)
        self.beside: tuple[str, ...] = ()
        self.watched: dict[str, Watched] = {}
        self.curves: dict[str, Curve] = {}
        self.sound: Sound | None = None
        self.hovered: tuple[int, int] | None = None
        self._curves_of: tuple[object, int] | None = None
        # The results that were there when Train was pressed, until new ones come.
        self._outgoing: list[Results | None] = []

        self.account = Choice("The normalizer to show", 14)
        self.condition = Choice("The listener, cue set and subset to show", 24)
        self.axes = Choice("The cue across", 5), Choice("The cue down", 5)
        self.cue = Choice("The cue to show", 6)
        self.detail_kind = Choice("What this panel shows", 8)
        self.detail_kind.offer({False: "By bin", True: "Tableau"})
        self.layers_menu, self.beside_menu = QMenu(self, toolTipsVisible=True), QMenu(self)
        self.layers_menu.aboutToShow.connect(self._fill_layers_menu)
        self.beside_menu.aboutToShow.connect(self._fill_beside_menu)
        self.layers = link("Show", self.layers_menu, "What the vowel space shows, and how it is coloured")
        self.side_by_side = link("Side by side", self._toggle_beside, "Up to four normalizers at the same trial")
        self.find_misheard = link(
            "Find misheard", self._find_misheard, "Pick the next token that this listener mishears"
        )
        self.which_beside = link("Which", self.beside_menu)
        self.axes_label = label("Axes")

        self.space = Card("Vowel space", self.find_misheard, self.layers)
        self.course = Card("Trajectories", self.cue)
        self.accuracy = Card("Accuracy so far")
        self.detail = Card("Rankings", self.detail_kind)
        self.vowels, self.transport = VowelRow(workspace), Transport(workspace, self.playback)
        right = splitter("learn-right", True, {self.course: 50, self.detail: 50})
        cards = splitter(
            "learn", False, {splitter("learn-left", True, {self.space: 64, self.accuracy: 36}): 53, right: 47}
        )
        controls = row(
            self.account, self.condition, self.axes_label, *self.axes, STRETCH, self.which_beside, self.side_by_side
        )
        layout = column(controls, self.vowels, cards, self.transport)
        layout.setStretchFactor(cards, 1)
        self.setLayout(layout)

        for choice in (self.account, self.condition, self.cue, self.detail_kind):
            choice.chosen.connect(self.refresh)
        for i, choice in enumerate(self.axes):
            choice.chosen.connect(partial(self._choose_axis, i))
        self.space.chart.clicked.connect(self._click_space)
        self.accuracy.chart.clicked.connect(self._click_accuracy)
        for card in (self.course, self.detail):
            card.chart.hovered.connect(self._hover_constraint)
            card.chart.clicked.connect(self.pick_vowel)
        workspace.documents_changed.connect(self._start_afresh)
        workspace.training_started.connect(self._await_results)
        for signal in (workspace.study_changed, workspace.tokens_changed, workspace.results_changed):
            signal.connect(self.refresh_if_seen)
        for signal in (workspace.focus_changed, self.playback.changed):
            signal.connect(self._draw)
        self._document: object = None
        self._is_new = False
        self.keep_zoom(self.space, "space")
        self.keep_zoom(self.course, "rankings")

    @property
    def look(self) -> View:
        """The document's view, coloured by vowel if its column has gone."""
        view, document = self.workspace.view, self.workspace.current
        columns = document.dataset.other_columns() if document else ()
        return view if view.colour_by in ("talker", *columns) else view.replace(colour_by="vowel")

    @property
    def results(self) -> "Results | None":
        """Results are drawn only over the tokens that they came from."""
        document = self.workspace.current
        if not document or not document.results or not document.trained:
            return None
        same = ("data", "preparation", "cues", "duration", "dynamics")
        return (
            document.results if all(getattr(document.trained, n) == getattr(document.study, n) for n in same) else None
        )

    def refresh(self) -> None:
        study, results = self.workspace.study, self.results
        watched = results.grid.watched if results else {}
        models, subsets = ({getattr(key, part) for key in watched} for part in ("model", "subset"))
        conditions = {
            (key.model, key.cues, key.subset): ", ".join(
                [key.cues] + [key.subset] * (len(subsets) > 1) + [LISTENERS[key.model].title] * (len(models) > 1)
            )
            for key in watched
        } or {("", cue_set_name(cues), ""): cue_set_name(cues) for cues in study.cues}
        self.condition.offer(conditions)
        self.condition.setVisible(len(conditions) > 1)
        self.watched = {
            key.normalizer: each
            for key, each in watched.items()
            if (key.model, key.cues, key.subset) == self.condition.value
        }
        accounts = list(dict.fromkeys([*study.normalizers, *self.watched])) or ["hz"]
        added = [name for name in accounts if name not in self.account.options]
        self.account.offer({name: ACCOUNTS[name].label for name in accounts})
        if self._is_new:
            self._is_new = False
            self.account.select(self.look.normalizer)
        elif len(added) == 1 and not self.watched:
            self.account.select(added[0])
        self.workspace.set_view(normalizer=self.account.value)
        self.beside = tuple(name for name in self.beside if name in accounts and self.enlarged is self.space)
        self._offer_cues()
        self._follow_training()
        self._arrange()
        self._draw()

    def _decision(self) -> str:
        """Return the decision rule of the listener that is shown."""
        return self.results.study.decisions.get(self.condition.value[0], "luce") if self.results else "luce"

    def _cues(self) -> tuple[str, ...]:
        return tuple(self.condition.value[1].split("+")) if self.condition.value else ("F1", "F2")

    def _offer_cues(self) -> None:
        cues = self._cues()
        self.cue.offer({None: "All cues"} | {cue: cue for cue in cues})
        axes = self.look.axes if set(self.look.axes) <= set(cues) else usual_axes(cues) if len(cues) > 1 else ("", "")
        for choice, axis in zip(self.axes, axes, strict=True):
            choice.offer({cue: cue for cue in cues})
            choice.select(axis)
        for widget in (self.axes_label, *self.axes):
            widget.setVisible(len(cues) > 2)

    def _follow_training(self) -> None:
        results, model = self.results, next((each.model for each in self.watched.values()), None)
        history = model.history if isinstance(model, Grammar) else None
        wanted = results and (results.design, self.condition.value, tuple(self.watched), self._decision())
        if not wanted or not self._curves_of or wanted != self._curves_of[0]:
            self.curves = {}
            self.workspace.jobs.cancel((self, "curves"))
        if self._outgoing and results is not self._outgoing[0] and self.watched:
            self._outgoing = []
            self.playback.set_length(len(history.trials) if history else 0, history.filled if history else 0)
            self.playback.seek(0)
            self.playback.play()
        else:
            resumed = history and not self.playback.total
            self.playback.set_length(len(history.trials) if history else 0, history.filled if history else 0)
            if resumed:
                self.playback.seek(self.playback.total)
        if (
            results
            and wanted
            and (wanted, self.playback.available) != self._curves_of
            and not self.workspace.jobs.busy((self, "curves"))
        ):
            self._curves_of = wanted, self.playback.available
            self.work(
                "curves",
                partial(learning_curves, results.design, self.watched, self._decision(), self.curves),
                self._show_curves,
            )
        elif not wanted:
            self._curves_of = None

    def _arrange(self) -> None:
        model = (
            next((each.model for each in self.watched.values()), None) if self.account.value in self.watched else None
        )
        learns = isinstance(model, Grammar)
        self.course.heading.setText("Trajectories" if learns else "Categories" if model else "Distributions")
        self.detail.heading.setText("Rankings" if learns else "Posteriors" if model else "One sound")
        self.accuracy.heading.setText("Accuracy so far" if self.playback.total or not self.watched else "Accuracy")
        self.detail_kind.setVisible(learns)
        self.find_misheard.setVisible(model is not None and not self.beside)
        self.which_beside.setVisible(bool(self.beside))
        self.account.setEnabled(not self.beside)
        self.side_by_side.setText("One at a time" if self.beside else "Side by side")
        self.side_by_side.setEnabled(len(self.account.options) > 1 or bool(self.beside))

    def _draw(self) -> None:
        if not (document := self.workspace.current):
            self._show(
                (
                    None,
                    Figures(
                        Figure(message="Open a table of vowel measurements to begin."), Figure(), Figure(), Figure()
                    ),
                )
            )
            return
        if not self.isVisible() or self._is_new:
            return
        moment = self._moment(document)
        self.work("figures", lambda _: (moment.trial(), moment.figures()), self._show)

    def _moment(self, document: Document) -> Moment:
        results, snapshot = self.results, self.playback.snapshot
        return Moment(
            study=document.study,
            prepared=document.prepared,
            cues=self._cues(),
            account=self.account.value or "hz",
            look=self.look,
            focus=self.workspace.focus,
            beside=self.beside,
            design=results.design if results else None,
            watched=self.watched,
            snapshot=snapshot,
            curves=self.curves,
            sound=self.sound,
            cue=self.cue.value,
            hovered=self.hovered,
            show_tableau=self.detail_kind.value,
            decision=self._decision(),
        )

    def _find_misheard(self) -> None:
        assert self.workspace.current
        moment = self._moment(self.workspace.current)

        def show(token: int | None) -> None:
            if token is None:
                self.workspace.message.emit("At this trial, none of the tokens drawn is misheard.")
            else:
                self._click_space(Target(token=token, value=moment.account))

        self.work("misheard", lambda _: moment.vowel_space(moment.account).next_misheard(), show)

    def _show(self, drawn: tuple[int | None, Figures]) -> None:
        trial, figures = drawn
        self.transport.trial.setText("" if trial is None else f"Trial {trial:,}")
        for card, figure in zip((self.space, self.course, self.accuracy, self.detail), figures, strict=True):
            self.draw(card, figure)

    def _show_curves(self, curves: dict[str, Curve]) -> None:
        self.curves = curves
        self.refresh_if_seen()

    def _start_afresh(self) -> None:
        document = self.workspace.current
        if (document, document and document.dataset) != self._document:
            self._document, self._is_new = (document, document and document.dataset), True
            self.sound, self.hovered, self.watched, self.curves, self._outgoing = None, None, {}, {}, []
            self.playback.set_length(0, 0)

    def _await_results(self) -> None:
        self._outgoing = [self.results]
        self.playback.pause()

    def _choose_axis(self, changed: int) -> None:
        axes = [choice.value for choice in self.axes]
        if axes[0] == axes[1]:
            axes[1 - changed] = next(
                cue
                for cue in (*reversed(self.look.axes), *self._cues())
                if cue in self._cues() and cue != axes[changed]
            )
        self._set_look(axes=tuple(axes))

    def _set_look(self, **changes: Any) -> None:
        self.workspace.set_view(**changes)
        self.refresh()

    def _fill_layers_menu(self) -> None:
        menu, document = self.layers_menu, self.workspace.current
        menu.clear()
        for name, title in _LAYERS.items():
            shown = getattr(self.look, name)
            action = add_action(menu, title, partial(self._set_look, **{name: not shown}), shown)
            if name == "arrows" and not (document and document.dataset.tracks.points):
                action.setEnabled(False)
                set_tip(action, "The data has no time points.")
        menu.addSection("Colour by")
        for name in ("vowel", "talker", *(document.dataset.other_columns() if document else ())):
            add_action(
                menu, literal(f"Colour by {name}"), partial(self._set_look, colour_by=name), name == self.look.colour_by
            )

    def _toggle_beside(self) -> None:
        accounts = list(self.account.options)
        chosen = list(dict.fromkeys([self.account.value, *accounts]))[:_MOST_BESIDE]
        self.beside = () if self.beside else tuple(name for name in accounts if name in chosen)
        self.enlarge(self.space if self.beside else None)
        self.refresh()

    def _fill_beside_menu(self) -> None:
        def toggle(name: str) -> None:
            self.beside = (
                tuple(n for n in self.beside if n != name)
                if name in self.beside
                else (*self.beside, name)[-_MOST_BESIDE:]
            )
            self.refresh()

        self.beside_menu.clear()
        for name, title in self.account.options.items():
            add_action(self.beside_menu, literal(title), partial(toggle, name), name in self.beside)

    def _click_space(self, target: Target | None) -> None:
        if target is None:
            return
        self.sound = target.value if isinstance(target.value, Sound) else None
        self.account.select(self.sound.account if self.sound else target.value)
        self.detail_kind.select(True)
        self.workspace.pick(tokens=() if target.token is None else (target.token,))
        self.refresh()

    def _click_accuracy(self, target: Target | None) -> None:
        if target:
            self.account.select(target.value)
            self.refresh()

    def _hover_constraint(self, target: Target | None) -> None:
        self.hovered = target.value if target and isinstance(target.value, tuple) else None
        self._draw()
