"""The Data tab: the tokens as a plot and a table that follow each other, and all that was left out."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton

from core.data.preparation import Prepared
from core.study import Study
from core.study.view import View
from core.words import counted
from vowelgui.panels.card import Card, framed
from vowelgui.panels.notes import Notes
from vowelgui.panels.table_view import TableView
from vowelgui.panels.vowel_row import VowelRow
from vowelgui.panels.widgets import STRETCH, Choice, column, row, set_tip, splitter
from vowelgui.state import Workspace
from vowelgui.tabs.tab import Tab
from vowelgui.views.figure import Figure, Target
from vowelgui.views.playback_frame import PlaybackFrame

if TYPE_CHECKING:
    from core.evaluation.left_out import LeftOut
    from vowelgui.views.listing import Listing

# More than these are a job for a filter.
_MOST_PICKED = 20_000


class Subject(NamedTuple):
    """What the table is of."""

    prepared: Prepared
    study: Study
    # Listed in place of the tokens, if given.
    left_out: "LeftOut | None"

    def listing(self) -> "Listing":
        from vowelgui.views.listing import left_out_listing, token_listing

        return token_listing(self.study, self.prepared) if self.left_out is None else left_out_listing(self.left_out)


class Data(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._asked: Subject | None = None
        self._listed: Subject | None = None
        self.account = Choice("The normalizer to show", 14)
        self.listing = Choice("What the table lists", 14)
        self.listing.offer({False: "Tokens kept", True: "Left out, and why"})
        self.exclude, self.undo = QPushButton("Exclude"), QPushButton("Undo")
        set_tip(self.exclude, "Leave the selected tokens out of the study (Delete). The file is not changed.")
        self.space, self.table = Card("Vowel space"), TableView(workspace.jobs)
        self.notes = Notes()
        body = splitter("data", True, {self.space: 62, framed(self.notes, self.table): 38})
        layout = column(row(self.account, self.exclude, self.undo, STRETCH, self.listing), VowelRow(workspace), body)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

        self.keep_zoom(self.space, "data")
        self.exclude.clicked.connect(workspace.exclude_picked)
        self.undo.clicked.connect(workspace.undo)
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.table,
            workspace.exclude_picked,
            context=Qt.ShortcutContext.WindowShortcut,
        )
        self.table.picked.connect(self._pick_rows)
        self.space.chart.clicked.connect(self._pick_point)
        changes = workspace.study_changed, workspace.tokens_changed, workspace.focus_changed, workspace.reviewed
        for signal in (self.account.chosen, self.listing.chosen, *changes):
            signal.connect(self.refresh_if_seen)

    def show_left_out(self) -> None:
        self.listing.select(True)
        self.refresh()

    def refresh(self) -> None:
        document, focus = self.workspace.current, self.workspace.focus
        self.exclude.setEnabled(bool(focus.tokens))
        self.exclude.setText(f"Exclude {counted(len(focus.tokens), 'token')}" if focus.tokens else "Exclude")
        self.undo.setEnabled(bool(document and document.undo))
        self.notes.setVisible(self.listing.value)
        if not document:
            self._asked = self._listed = None
            self.space.show_figure(Figure())
            self.table.show_table(None)
            return
        study, review = document.study, document.review
        self.account.offer({name: study.accounts[name].label for name in ("hz", *study.normalizers)})
        frame = PlaybackFrame(study, document.prepared, ("F1", "F2"), self.account.value, View(), focus)
        self.work("figure", lambda _: frame.space_figure(), partial(self.draw, self.space))
        listed = study.normalizing().replace(normalizers=(self.account.value,))
        subject = Subject(document.prepared, listed, review.left_out if review and self.listing.value else None)
        if subject != self._asked:
            self._asked = subject
            self.notes.show_notes((review and review.notes) or ["Nothing was left out."], most_lines=3)
            self.work("table", lambda _: subject.listing(), partial(self._show_table, subject))
        self._follow_focus()

    def _show_table(self, subject: Subject, listing: "Listing") -> None:
        self._listed = subject
        self.table.show_table(listing.table, dict.fromkeys(("F0", "duration"), ".1f"), listing.sort_key)
        self._follow_focus()

    def _index(self) -> np.ndarray | None:
        """Return the dataset's token in each row of the table, if it lists the present tokens."""
        listed = self._listed
        return listed.prepared.tokens.index if listed and listed == self._asked and listed.left_out is None else None

    def _selected_tokens(self, index: np.ndarray) -> tuple[int, ...]:
        return tuple(index[self.table.selected_rows()[:_MOST_PICKED]].tolist())

    def _follow_focus(self) -> None:
        index, picked = self._index(), self.workspace.focus.tokens
        if index is not None and self._selected_tokens(index) != picked:
            rows = np.flatnonzero(np.isin(index, picked[:1]))
            self.table.select_rows(rows[:1].tolist())

    def _pick_rows(self) -> None:
        index = self._index()
        if index is not None:
            self.workspace.pick(tokens=self._selected_tokens(index))

    def _pick_point(self, target: Target | None) -> None:
        self.workspace.pick(tokens=() if target is None or target.token is None else (target.token,))
