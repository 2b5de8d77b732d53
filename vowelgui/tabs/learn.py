"""The Learn tab: the vowel space, the rankings and the accuracy, all at one trial."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QMenu

from core.errors import InputError
from vowelgui.panels.card import Card
from vowelgui.panels.transport import Transport
from vowelgui.panels.vowel_row import VowelRow
from vowelgui.panels.widgets import STRETCH, Choice, add_action, column, label, link, literal, row, set_tip, splitter
from vowelgui.state import Workspace
from vowelgui.state.learn import LearnState
from vowelgui.tabs.tab import Tab
from vowelgui.views.figure import Figure, Target
from vowelgui.views.listeners import ListenerView, views_of
from vowelgui.views.playback_frame import PlaybackFrame
from vowelgui.views.space import usual_axes
from vowelgui.views.vowel_space import Sound

_LAYERS = {
    "tokens": "Tokens",
    "ellipses": "95% ellipses",
    "territory": "Territory: what is heard where",
    "misheard": "Rings around misheard held-out tokens",
    "arrows": "Mean trajectories",
}


class Drawn(NamedTuple):
    trial: int | None = None
    space: Figure = Figure()
    accuracy: Figure = Figure()
    overview: Figure = Figure()
    detail: Figure = Figure()


def draw_frame(frame: PlaybackFrame, overview: ListenerView, detail: ListenerView) -> Drawn:
    """Work out the four figures. Side by side, or with no tokens to show, the listener's two stay empty."""
    drawn = Drawn(frame.trial, frame.space_figure(), frame.accuracy_figure())
    if frame.beside or not drawn.space.plots:
        return drawn
    first, second = (replace(view.figure(frame), subject=frame.subject) for view in (overview, detail))
    return drawn._replace(overview=first, detail=second)


class Learn(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.state = LearnState(workspace)
        self.playback = self.state.playback
        self._make_controls()
        self.space = Card("Vowel space", self.find_misheard, self.layers)
        self.overview, self.accuracy, self.detail = Card("", self.cue), Card(""), Card("", self.detail_kind)
        self.vowels, self.transport = VowelRow(workspace), Transport(self.state)
        left = splitter("learn-left", True, {self.space: 64, self.accuracy: 36})
        right = splitter("learn-right", True, {self.overview: 50, self.detail: 50})
        cards = splitter("learn", False, {left: 53, right: 47})
        choices = self.account, self.condition, self.fold, self.number, self.axes_label, *self.axes
        controls = row(*choices, STRETCH, self.which_beside, self.side_by_side)
        layout = column(controls, self.vowels, cards, self.transport)
        layout.setStretchFactor(cards, 1)
        self.setLayout(layout)

        self.keep_zoom(self.space, "space")
        self.keep_zoom(self.overview, "rankings")
        self.space.chart.clicked.connect(self._click_space)
        self.accuracy.chart.clicked.connect(self._click_accuracy)
        for card in (self.overview, self.detail):
            card.chart.hovered.connect(self._hover_constraint)
            card.chart.clicked.connect(self.pick_vowel)
        self.state.changed.connect(self.refresh_if_seen)
        self.state.moved.connect(self._draw)
        self.state.update()

    def refresh(self) -> None:
        state, model = self.state, self.state.model
        self.account.show_options({name: state.label(name) for name in state.accounts}, state.account)
        self.account.setEnabled(not state.beside)
        self.vowels.badges.follow(state.design.prepared if state.design else None)
        self.condition.show_options(state.conditions, state.condition)
        self.condition.setVisible(len(state.conditions) > 1)
        for choice, options, value in (
            (self.fold, state.folds, state.fold),
            (self.number, state.numbers, state.number),
        ):
            choice.show_options(options, value)
            choice.setVisible(len(options) > 1)
        self.cue.show_options({None: "All cues"} | {cue: cue for cue in state.condition.cues}, state.cue)
        details = views_of(model, "detail")
        detail = state.detail if state.detail in details else next(iter(details))
        self.detail_kind.show_options({name: view.title for name, view in details.items()}, detail)
        self.detail_kind.setVisible(len(details) > 1)
        self._offer_axes()

        for card, view in (
            (self.overview, state.listener_view("overview")),
            (self.detail, state.listener_view("detail")),
        ):
            card.set_heading(view.heading, view.terms)
        if self.playback.total or not state.watched:
            self.accuracy.set_heading("Accuracy so far", ("Fold", "Learner", "Answers"))
        else:
            self.accuracy.set_heading("Accuracy", ("Fold", "Answers"))
        # The other learners are trained again only for one who looks, and only after a whole run.
        is_finished = state.results and state.results.complete and not self.workspace.training
        state.learners.ask_for_spreads(state.account if is_finished else None)
        self.find_misheard.setVisible(model is not None and not state.beside)
        self.which_beside.setVisible(bool(state.beside))
        self.side_by_side.setText("One at a time" if state.beside else "Side by side")
        self.side_by_side.setEnabled(len(state.accounts) > 1 or bool(state.beside))
        self._draw()

    def toggle_enlarged(self, card: Card) -> None:
        """Accounts side by side need the whole tab, and so end when it is shared again."""
        super().toggle_enlarged(card)
        self.state.choose(beside=())

    def _make_controls(self) -> None:
        state = self.state
        self.account = Choice("The normalizer to show", 11)
        self.condition = Choice("The listener, cue set and subset to show", 24)
        self.cue, self.detail_kind = Choice("The cue to show", 6), Choice("What this panel shows", 8)
        self.fold, self.number = Choice("The fold to watch", 4), Choice("The learner to watch", 7)
        for name, choice in (
            ("fold", self.fold),
            ("number", self.number),
            ("account", self.account),
            ("condition", self.condition),
            ("cue", self.cue),
            ("detail", self.detail_kind),
        ):
            choice.chosen.connect(lambda name=name, choice=choice: state.choose(**{name: choice.value}))
        self.axes_label, self.axes = label("Axes"), (Choice("The cue across", 5), Choice("The cue down", 5))
        for i, choice in enumerate(self.axes):
            choice.chosen.connect(partial(self._choose_axis, i))
        self.layers_menu, self.beside_menu = QMenu(self, toolTipsVisible=True), QMenu(self)
        self.layers_menu.aboutToShow.connect(self._fill_layers_menu)
        self.beside_menu.aboutToShow.connect(self._fill_beside_menu)
        self.layers = link("Show", self.layers_menu, "What the vowel space shows, and how it is coloured")
        self.side_by_side = link("Side by side", self._toggle_beside, "Up to four normalizers at the same trial")
        self.which_beside = link("Which", self.beside_menu)
        self.find_misheard = link(
            "Find misheard", self._find_misheard, "Pick the next held-out token that this listener mishears"
        )

    def _offer_axes(self) -> None:
        cues, axes, document = self.state.condition.cues, self.state.view.axes, self.workspace.current
        for widget in (self.axes_label, *self.axes):
            widget.setVisible(len(cues) > 2)
        if not document or len(cues) <= 2:
            return
        if not set(axes) <= set(cues):
            try:
                axes = usual_axes(tuple(map(document.dataset.cue, cues)))
            except InputError:
                return  # The vowel space says which cue is missing.
        for choice, axis in zip(self.axes, axes, strict=True):
            choice.show_options({cue: cue for cue in cues}, axis)

    def _draw(self) -> None:
        frame = self.state.frame() if self.isVisible() else None
        if frame:
            views = self.state.listener_view("overview"), self.state.listener_view("detail")
            self.work("figures", lambda _: draw_frame(frame, *views), self._show)
        elif not self.workspace.current:
            self._show(Drawn(space=Figure(message="Open a table of vowel measurements to begin.")))

    def _show(self, drawn: Drawn) -> None:
        self.transport.trial.setText("" if drawn.trial is None else f"Trial {drawn.trial:,}")
        for card, figure in zip((self.space, self.accuracy, self.overview, self.detail), drawn[1:], strict=True):
            self.draw(card, figure)

    def _find_misheard(self) -> None:
        frame = self.state.frame()
        assert frame

        def show(token: int | None) -> None:
            if token is None:
                self.workspace.message.emit("At this trial, none of the held-out tokens is misheard.")
            else:
                self.state.explain(frame.account, token)

        self.work("misheard", lambda _: frame.shown.next_misheard(), show)

    def _choose_axis(self, changed: int) -> None:
        """A cue that is put on the other's axis swaps places with it."""
        axes, cues = [choice.value for choice in self.axes], self.state.condition.cues
        if axes[0] == axes[1]:
            others = (cue for cue in (*reversed(self.state.view.axes), *cues) if cue in cues and cue != axes[changed])
            axes[1 - changed] = next(others)
        self.state.change_view(axes=tuple(axes))

    def _fill_layers_menu(self) -> None:
        menu, document, view = self.layers_menu, self.workspace.current, self.state.view
        menu.clear()
        for name, title in _LAYERS.items():
            is_shown = getattr(view, name)
            action = add_action(menu, title, partial(self.state.change_view, **{name: not is_shown}), is_shown)
            if name == "arrows" and not (document and document.dataset.tracks.points):
                action.setEnabled(False)
                set_tip(action, "The data has no time points.")
        menu.addSection("Colour by")
        for name in ("vowel", "talker", *(document.dataset.other_columns() if document else ())):
            colour = partial(self.state.change_view, colour_by=name)
            add_action(menu, literal(f"Colour by {name}"), colour, name == view.colour_by)

    def _toggle_beside(self) -> None:
        self.state.toggle_beside()
        self.enlarge(self.space if self.state.beside else None)

    def _fill_beside_menu(self) -> None:
        self.beside_menu.clear()
        for name, title in self.account.options.items():
            toggle = partial(self.state.toggle_account_beside, name)
            add_action(self.beside_menu, literal(title), toggle, name in self.state.beside)

    def _click_space(self, target: Target | None) -> None:
        if target and isinstance(target.value, Sound):
            self.state.explain(target.value.account, sound=target.value)
        elif target:
            self.state.explain(str(target.value), target.token)

    def _click_accuracy(self, target: Target | None) -> None:
        if target:
            self.state.choose(account=target.value)

    def _hover_constraint(self, target: Target | None) -> None:
        self.state.hover(target.value if target and isinstance(target.value, tuple) else None)
