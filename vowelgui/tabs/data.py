"""The Data tab: the tokens as a plot and a table that follow each other, and all that was left out."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton

from core.data.preparation import Prepared
from core.errors import InputError
from core.normalization import ACCOUNTS
from core.study import Study
from core.view import View
from core.words import counted
from vowelgui.panels.card import Card, framed
from vowelgui.panels.table_view import TableView
from vowelgui.panels.vowel_row import VowelRow
from vowelgui.panels.widgets import STRETCH, Choice, Notes, column, row, set_tip, splitter
from vowelgui.plotting.figure import Figure, Target
from vowelgui.state import Workspace
from vowelgui.tabs.tab import Tab
from vowelgui.views.learning import Moment

if TYPE_CHECKING:
    import pyarrow as pa

    from core.evaluation.left_out import LeftOut

# More than these are a job for a filter.
_MOST_PICKED = 20_000


class Listing(NamedTuple):
    prepared: Prepared
    study: Study
    # Listed in place of the tokens, if given.
    left_out: "LeftOut | None"

    def table(self) -> "pa.Table":
        import pyarrow as pa

        from core.data.columns import as_column
        from core.export.normalized import normalized_table

        if self.left_out is not None:
            table = self.left_out.table()
            return pa.Table.from_pandas(table[["reason", *table.columns.drop("reason")]], preserve_index=False)
        if not len(self.prepared.tokens):
            return pa.table({})
        tokens, mapping, account = self.prepared.tokens, self.prepared.dataset.mapping, self.study.normalizers[0]
        try:
            table = normalized_table(self.study, self.prepared).table
        except InputError:
            table = normalized_table(self.study.replace(normalizers=("hz",)), self.prepared).table
        columns = {"#": tokens.index + 1, "talker": as_column(tokens.talker), "vowel": as_column(tokens.vowel)}
        rest = [
            name for name in table.column_names if name not in (*columns, mapping.get("talker"), mapping.get("vowel"))
        ]
        for cue in sorted(tokens.cues, key=lambda cue: cue not in ("F1", "F2")):
            columns[cue] = pa.array(tokens.cues[cue], from_pandas=True)
            if account != "hz" and f"{cue}_{account}" in rest:
                columns[f"{cue}_{account}"] = table[f"{cue}_{account}"]
        shown = {*columns, *map(mapping.get, tokens.cues), *(f"{cue}_hz" for cue in tokens.cues)}
        return pa.table(columns | {name: table[name] for name in rest if name not in shown})


class Data(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._asked: Listing | None = None
        self._listed: Listing | None = None
        self.account = Choice("The normalizer to show", 14)
        self.listing = Choice("What the table lists", 14)
        self.listing.offer({False: "Tokens kept", True: "Left out, and why"})
        self.exclude, self.undo = QPushButton("Exclude"), QPushButton("Undo")
        set_tip(self.exclude, "Leave the selected tokens out of the study (Delete). The file is not changed.")
        self.space, self.table = Card("Vowel space"), TableView(workspace.jobs)
        self.notes = Notes(3)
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
        for signal in (
            self.account.chosen,
            self.listing.chosen,
            workspace.study_changed,
            workspace.tokens_changed,
            workspace.focus_changed,
            workspace.reviewed,
        ):
            signal.connect(self.refresh_if_seen)

    def show_left_out(self) -> None:
        self.listing.select(True)
        self.refresh()

    def refresh(self) -> None:
        document, picked = self.workspace.current, self.workspace.focus.tokens
        self.exclude.setEnabled(bool(picked))
        self.exclude.setText(f"Exclude {counted(len(picked), 'token')}" if picked else "Exclude")
        self.undo.setEnabled(bool(document and document.undo))
        self.notes.setVisible(self.listing.value)
        if not document:
            self._asked = self._listed = None
            self.space.show_figure(Figure())
            self.table.show_table(None)
            return
        study = document.study
        self.account.offer({name: ACCOUNTS[name].label for name in ("hz", *study.normalizers)})
        moment = Moment(study, document.prepared, ("F1", "F2"), self.account.value, View(), self.workspace.focus)
        self.work("figure", lambda _: moment.space_figure(), partial(self.draw, self.space))
        left_out = document.review.left_out if self.listing.value and document.review else None
        listing = Listing(
            document.prepared, Study(normalizers=(self.account.value,), duration=study.duration), left_out
        )
        if listing != self._asked:
            self._asked = listing
            self.notes.setPlainText(
                "\n".join(document.review.notes if document.review else ()) or "Nothing was left out."
            )
            self.work("table", lambda _: (listing, listing.table()), self._show_table)
        self._follow_focus()

    def _show_table(self, listed: tuple[Listing, "pa.Table"]) -> None:
        self._listed, table = listed
        self.table.show_table(table, dict.fromkeys(("F0", "duration"), ".1f"))
        self._follow_focus()

    def _index(self) -> np.ndarray | None:
        """The dataset's token in each row of the table."""
        listed = self._listed
        return listed.prepared.tokens.index if listed and listed == self._asked and listed.left_out is None else None

    def _follow_focus(self) -> None:
        index, picked = self._index(), self.workspace.focus.tokens
        if index is not None and tuple(index[self.table.selected_rows()[:_MOST_PICKED]].tolist()) != picked:
            rows = np.flatnonzero(index == picked[0]) if picked else index[:0]
            self.table.select_row(int(rows[0]) if len(rows) else None)

    def _pick_rows(self) -> None:
        if (index := self._index()) is not None:
            self.workspace.pick(tokens=tuple(index[self.table.selected_rows()[:_MOST_PICKED]].tolist()))

    def _pick_point(self, target: Target | None) -> None:
        self.workspace.pick(tokens=() if target is None or target.token is None else (target.token,))
