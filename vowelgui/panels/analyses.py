"""Choosing the further analyses."""

import re

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from core.data.source import Source
from core.study import ADAPTATION_SIZES, THEMSELVES
from vowelgui.panels.widgets import Choice, column, label, link, row, set_tip
from vowelgui.state import Workspace


class Analyses(QWidget):
    responses_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.listeners = QCheckBox("Fit to real listeners")
        set_tip(
            self.listeners,
            "Rank the accounts by how well they predict a table of responses: "
            "a row per response, or a column of counts per vowel.",
        )
        self.responses = label(style="muted", wraps=True)
        self.change = link("Change…", self.responses_wanted.emit)
        self.adaptation = QCheckBox("Adapting to a new talker")
        self.sizes = QLineEdit()
        self.sizes.setAccessibleName("Tokens heard")
        set_tip(self.sizes, "The numbers of tokens heard from the new talker")
        self.overlap = QCheckBox("Overlap of two vowels")
        set_tip(self.overlap, "The Pillai score and Bhattacharyya affinity, per talker and pooled")
        self.pair = Choice("First vowel", 3), Choice("Second vowel", 3)
        responses = row(self.responses, self.change)
        responses.setStretch(0, 1)
        self.setLayout(
            column(
                self.listeners,
                responses,
                self.adaptation,
                self.sizes,
                self.overlap,
                row(*self.pair),
                spacing=2,
            )
        )
        self.listeners.clicked.connect(self._tick_listeners)
        self.adaptation.clicked.connect(self._tick_adaptation)
        self.sizes.editingFinished.connect(self._type_sizes)
        for signal in (self.overlap.clicked, self.pair[0].chosen, self.pair[1].chosen):
            signal.connect(self._choose_pair)
        workspace.study_changed.connect(self._refresh)
        workspace.tokens_changed.connect(self._refresh)

    def _tick_listeners(self, ticked: bool) -> None:
        self.responses_wanted.emit() if ticked else self.workspace.edit(responses=Source(), reference_talker="")
        self._refresh()

    def _tick_adaptation(self, ticked: bool) -> None:
        assert self.workspace.current
        counts = sorted(self.workspace.current.prepared.speech.talker.counts())
        usual = counts[len(counts) // 2] if counts else 0
        sizes = tuple(n for n in ADAPTATION_SIZES if n < usual) or (1,)
        self.workspace.edit(adaptation=sizes if ticked else ())

    def _type_sizes(self) -> None:
        self.workspace.edit(
            adaptation=tuple(sorted({int(n) for n in re.findall(r"[0-9]{1,7}", self.sizes.text())} - {0}))
        )
        self._refresh()

    def _choose_pair(self) -> None:
        self.workspace.edit(overlap=tuple(choice.value for choice in self.pair) if self.overlap.isChecked() else ())

    def _refresh(self) -> None:
        study, document = self.workspace.study, self.workspace.current
        vowels, talkers = (
            (document.prepared.tokens.vowel.names, document.prepared.tokens.talker.names) if document else ((), ())
        )
        self.listeners.setChecked(bool(study.responses.files))
        self.responses.setText(study.responses.name)
        if study.reference_talker:
            whose = "on themselves" if study.reference_talker == THEMSELVES else f"as talker {study.reference_talker}"
            self.responses.setText(f"{study.responses.name}, normalized {whose}")
        self.adaptation.setChecked(bool(study.adaptation))
        self.adaptation.setEnabled(len(talkers) > 1 or bool(study.adaptation))
        set_tip(
            self.adaptation,
            "Accuracy against the number of tokens heard from a new talker"
            if len(talkers) > 1
            else "The data has only one talker.",
        )
        self.sizes.setText(", ".join(map(str, study.adaptation)))
        self.overlap.setChecked(bool(study.overlap))
        self.overlap.setEnabled(len(vowels) > 1 or bool(study.overlap))
        for i, choice in enumerate(self.pair):
            choice.offer(
                {vowel: vowel for vowel in (*vowels, *study.overlap)}, default=vowels[i] if len(vowels) > 1 else None
            )
            choice.select(study.overlap[i] if len(study.overlap) == 2 else None)
        for box, details in (
            (self.listeners, (self.responses, self.change)),
            (self.adaptation, (self.sizes,)),
            (self.overlap, self.pair),
        ):
            for widget in details:
                widget.setVisible(box.isChecked())
