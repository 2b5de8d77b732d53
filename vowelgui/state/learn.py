"""What the Learn tab is showing: which learner, at which moment, and what is picked in it."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.data.cues import cue_set_name
from core.models import Model
from core.study.view import View
from vowelgui.state.learners import Learners
from vowelgui.state.playback import Playback
from vowelgui.state.stepping import Stepping
from vowelgui.state.workspace import Workspace
from vowelgui.views.listeners import ListenerView, Place, views_of
from vowelgui.views.playback_frame import PlaybackFrame
from vowelgui.views.vowel_space import Sound

if TYPE_CHECKING:
    from core.evaluation.design import Design
    from core.evaluation.grid import Watched
    from core.results import Results

MOST_BESIDE = 4
# Stands in place of a subset.
_SECOND = "Second language"
# Results are drawn only over the tokens that they came from, which these settings decide.
_TOKEN_SETTINGS = ("data", "preparation", "cues", "duration", "dynamics")


class Shown(NamedTuple):
    """A listener in a condition. Before training, only the cues are known."""

    listener: str
    cues: tuple[str, ...]
    subset: str


class LearnState(QObject):
    # What is on offer has changed, and perhaps what is shown.
    changed = Signal()
    # Only the figures have.
    moved = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.playback = workspace, Playback(self)
        # What can be chosen, with its titles, and what is.
        self.conditions: dict[Shown, str] = {}
        self.condition = Shown("", ("F1", "F2"), "")
        self.accounts: list[str] = []
        self.account = "hz"
        self.beside: tuple[str, ...] = ()
        self.cue: str | None = None
        self.detail = ""
        self.folds: dict[int, str] = {}
        self.numbers: dict[int, str] = {}
        self.fold = self.number = 0
        self.learners = Learners(workspace.jobs)
        self.stepping = Stepping(workspace.jobs, self.playback, self.learners)
        # What the detail card showed before single trials took it over.
        self._detail_before: str | None = None
        self.sound: Sound | None = None
        self.hovered: tuple[int, int] | None = None
        # The learner whose constraint that is, and the single trial that was last followed.
        self._hovered_in: Model | None = None
        self._single: int | None = None
        self._source: Hashable = None
        # Whether Train was pressed and its learners have yet to appear, and the results that were there before.
        self._is_awaiting = False
        self._outgoing: Results | None = None

        for signal in (
            workspace.documents_changed,
            workspace.study_changed,
            workspace.tokens_changed,
            workspace.results_changed,
        ):
            signal.connect(self.update)
        workspace.training_started.connect(self._await_learners)
        workspace.focus_changed.connect(self.moved)
        self.playback.changed.connect(self._follow_playback)
        self.playback.finished.connect(self._go_on)
        self.learners.arrived.connect(self.update)
        self.stepping.arrived.connect(self.moved)
        self.stepping.found_no_error.connect(lambda: workspace.message.emit("This learner makes no error."))

    @property
    def results(self) -> "Results | None":
        """The document's results, if they fit its present tokens."""
        document = self.workspace.current
        if not document or not document.trained:
            return None
        fit = all(getattr(document.trained, name) == getattr(document.study, name) for name in _TOKEN_SETTINGS)
        return document.results if fit else None

    @property
    def design(self) -> "Design | None":
        """That of the learners on show."""
        results = self.results
        if results and results.second and self.condition.subset == _SECOND:
            return results.second.design
        return results.design if results else None

    @property
    def watched(self) -> Mapping[str, "Watched"]:
        """The learners on show, by account."""
        return self.learners.watched

    @property
    def model(self) -> Model | None:
        """The learner of the account on show."""
        return self.watched[self.account].model if self.account in self.watched else None

    @property
    def view(self) -> View:
        """The document's view, coloured by vowel if its column has gone."""
        view, document = self.workspace.view, self.workspace.current
        columns = document.dataset.other_columns() if document else ()
        return view if view.colour_by in ("talker", *columns) else view.replace(colour_by="vowel")

    def label(self, account: str) -> str:
        """Name an account on offer. One of the user's own may since have left the study, and still have learners."""
        known = self.workspace.study.accounts
        return known[account].label if account in known else account

    def listener_view(self, place: Place) -> ListenerView:
        """Return the view that fills one of the listener's two cards."""
        views = views_of(self.model, place)
        return views.get(self.detail) or next(iter(views.values()))

    def frame(self) -> PlaybackFrame | None:
        """Return all that there is to draw now, or None with no document."""
        document = self.workspace.current
        if not document:
            return None
        return PlaybackFrame(
            study=document.study,
            prepared=document.prepared,
            cues=self.condition.cues,
            account=self.account,
            view=self.view,
            focus=self.workspace.focus,
            beside=self.beside,
            design=self.design,
            watched=self.watched,
            snapshot=self.playback.snapshot,
            steps=self.stepping.steps,
            curves=self.learners.curves,
            spreads=self.learners.spreads,
            decision=self.learners.decision,
            sound=self.sound,
            cue=self.cue,
            hovered=self.hovered if self._hovered_in is self.model else None,
        )

    def choose(self, **choices: object) -> None:
        """Set some of `condition`, `account`, `beside`, `fold`, `number`, `cue` and `detail`."""
        for name, value in choices.items():
            setattr(self, name, value)
        self.update()

    def change_view(self, **changes: object) -> None:
        self.workspace.set_view(**changes)
        self.changed.emit()

    def toggle_beside(self) -> None:
        """Show the account beside the first few others, or alone again."""
        chosen = list(dict.fromkeys([self.account, *self.accounts]))[:MOST_BESIDE]
        self.choose(beside=() if self.beside else tuple(name for name in self.accounts if name in chosen))

    def toggle_account_beside(self, account: str) -> None:
        others = tuple(name for name in self.beside if name != account)
        self.choose(beside=others if account in self.beside else (*others, account)[-MOST_BESIDE:])

    def explain(self, account: str, token: int | None = None, sound: Sound | None = None) -> None:
        """Pick a token or a sound, and show how it is heard."""
        if self.playback.single:
            self.playback.pause()
        self.sound, self.account = sound, account
        self.workspace.pick(tokens=() if token is None else (token,))
        self._detail_before = None
        self.choose(detail=self._view_of_sound)

    def pick_nothing(self) -> None:
        self.sound = None
        self.workspace.pick(vowel=None, tokens=())
        self.moved.emit()

    def hover(self, constraint: tuple[int, int] | None) -> None:
        self.hovered, self._hovered_in = constraint, self.model
        self.moved.emit()

    def update(self) -> None:
        """Bring the choices into line with the document, and follow its training."""
        document, results = self.workspace.current, self.results
        source = document and (document, document.dataset)
        was_playable = self.playback.total > 0 and source == self._source
        if source != self._source:
            self._source, self.accounts, self.account = source, [], self.workspace.view.normalizer
            self.sound, self._is_awaiting, self.fold, self.number = None, False, 0, 0
        if self._is_awaiting and results is not self._outgoing:
            self.fold = self.number = 0
            self.condition = (
                self.condition._replace(subset="all") if self.condition.subset == _SECOND else self.condition
            )
        first = self._offer_conditions()
        self._offer_learners(first)
        decision = results.study.decisions.get(self.condition.listener, "luce") if results else "luce"
        self.learners.follow(self.design, first, (self.fold, self.number), decision)
        self._offer_accounts()
        self._follow_training(was_playable)
        self.stepping.follow([self.account, *self.beside])
        self.changed.emit()

    @property
    def _view_of_sound(self) -> str:
        return next((name for name, view in views_of(self.model, "detail").items() if view.is_of_sound), self.detail)

    def _follow_playback(self) -> None:
        """Turn to each new single trial: drop any other pick, and show its tableau until the stepping ends."""
        before, single = self._single, self.playback.single
        self._single = single
        if single and single != before:
            self.sound = None
            self.workspace.pick(tokens=())
        self.stepping.follow([self.account, *self.beside])
        if single and not before:
            self._detail_before, self.detail = self.detail, self._view_of_sound
        elif before and not single and self._detail_before is not None:
            self.detail = self._detail_before
        (self.moved if bool(single) == bool(before) else self.changed).emit()

    def _offer_conditions(self) -> dict[str, "Watched"]:
        """Return the learners that the run recorded in the chosen condition, by account."""
        results, watched = self.results, {}
        for key, each in results.grid.watched.items() if results else ():
            watched[Shown(key.model, each.condition.cues, key.subset), key.normalizer] = each
        for key, each in results.second.grid.watched.items() if results and results.second else ():
            watched[Shown(key.model, each.condition.cues, _SECOND), key.normalizer] = each
        listeners, subsets = {shown.listener for shown, _ in watched}, {shown.subset for shown, _ in watched}
        self.conditions = {}
        for shown, _ in watched:
            assert results
            # The cues come last, since they are the longest and the plots name them too.
            parts = [results.variants[shown.listener].title] if len(listeners) > 1 else []
            if len(subsets) > 1:
                parts.append("First language" if _SECOND in subsets and shown.subset == "all" else shown.subset)
            parts += [cue_set_name(shown.cues)]
            self.conditions[shown] = ", ".join(parts)
        if not watched:
            self.conditions = {Shown("", cues, ""): cue_set_name(cues) for cues in self.workspace.study.cues}
        if self.condition not in self.conditions:
            self.condition = next(iter(self.conditions))
        if self.cue not in self.condition.cues:
            self.cue = None
        return {account: each for (shown, account), each in watched.items() if shown == self.condition}

    def _offer_learners(self, first: Mapping[str, "Watched"]) -> None:
        results, one = self.results, next(iter(first.values()), None)
        if not results or not one:
            self.folds, self.numbers = {}, {}
            return
        count = results.study.learners if one.listener.stochastic else 1
        self.folds = {fold: f"{one.condition.folds.noun.capitalize()} {fold + 1}" for fold in one.condition.tests}
        self.numbers = {number: f"Learner {number + 1}" for number in range(count)}
        self.fold = self.fold if self.fold in self.folds else one.fold
        self.number = self.number if self.number in self.numbers else 0

    def _offer_accounts(self) -> None:
        accounts = list(dict.fromkeys([*self.workspace.study.normalizers, *self.watched])) or ["hz"]
        added = [name for name in accounts if name not in self.accounts]
        # An account that was just ticked is the one that the user wants to see.
        if self.accounts and len(added) == 1 and not self.watched:
            self.account = added[0]
        elif self.account not in accounts:
            self.account = accounts[0]
        self.accounts, self.beside = accounts, tuple(name for name in self.beside if name in accounts)
        self.workspace.set_view(normalizer=self.account)

    def _go_on(self) -> None:
        """After a first language, play the second."""
        second = self.condition._replace(subset=_SECOND)
        if self.condition.subset == "all" and second in self.conditions:
            self.playback.seek(0)
            self.choose(condition=second)
            self.playback.play()

    def _await_learners(self) -> None:
        self._is_awaiting, self._outgoing = True, self.results
        self.playback.pause()

    def _follow_training(self, was_playable: bool) -> None:
        """Play a new run from its start. Any other learners appear at their end."""
        model = next((each.model for each in self.watched.values()), None)
        self.playback.set_length(model.planned_trials if model else np.zeros(0, int), len(model.trials) if model else 0)
        if self._is_awaiting and model and self.results is not self._outgoing:
            self._is_awaiting, self._outgoing = False, None
            self.playback.seek(0)
            self.playback.play()
        elif model and not was_playable:
            self.playback.seek(self.playback.total)
