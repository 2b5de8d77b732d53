"""Choosing the further analyses. Each gets a tick, and the controls for what its definition asks for."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from core.data.preparation import Prepared
from core.data.source import Source
from core.errors import InputError
from core.study import THEMSELVES, Study
from core.words import counted
from vowelgui.panels.widgets import STRETCH, Choice, column, holding, label, link, literal, row, set_tip
from vowelgui.state import Workspace

if TYPE_CHECKING:
    from core.analyses import Analysis


class AnalysisControl(QWidget):
    """The tick of an analysis that asks for nothing more. Those that do add their controls to `details`."""

    # The study's field for the table.
    table_wanted = Signal(str)

    def __init__(self, workspace: Workspace, analysis: "Analysis") -> None:
        super().__init__()
        self.workspace, self.analysis = workspace, analysis
        self.box, self.details = QCheckBox(literal(analysis.title)), row()
        self._details = holding(self.details)
        self.setLayout(column(self.box, self._details, spacing=2))
        self.box.clicked.connect(self._tick)
        self.make_details()

    def make_details(self) -> None:
        pass

    def show_details(self, setting: Any, study: Study, prepared: Prepared) -> None:
        pass

    def turn_on(self, prepared: Prepared) -> None:
        self.set(True)

    def set(self, setting: Any) -> None:
        self.workspace.change_study(self.workspace.study.with_setting(self.analysis.option, setting or None))

    def refresh(self) -> None:
        document = self.workspace.current
        if not document:
            return
        try:
            setting = self.analysis.setting(document.study)
        except InputError:
            setting = None  # Train says what is wrong with it.
        obstacle = self.analysis.obstacle(document.prepared)
        self.box.setChecked(setting is not None)
        self.box.setEnabled(setting is not None or not obstacle)
        set_tip(self.box, obstacle or self.analysis.summary)
        self._details.setVisible(setting is not None)
        if setting is not None:
            self.show_details(setting, document.study, document.prepared)

    def _tick(self) -> None:
        if self.box.isChecked() and self.workspace.current:
            self.turn_on(self.workspace.current.prepared)
        else:
            self.set(None)
        self.refresh()


class NumbersControl(AnalysisControl):
    def make_details(self) -> None:
        self.numbers = QLineEdit()
        self.numbers.setAccessibleName(self.analysis.title)
        self.numbers.editingFinished.connect(self._type)
        set_tip(self.numbers, "Numbers of tokens, with commas between")
        self.details.addWidget(self.numbers)

    def show_details(self, setting: tuple[int, ...], study: Study, prepared: Prepared) -> None:
        self.numbers.setText(", ".join(map(str, setting)))

    def turn_on(self, prepared: Prepared) -> None:
        """Start from those of the usual numbers that most talkers have more tokens than."""
        tokens = np.median(prepared.speech.talker.counts()) if len(prepared.speech) else 0
        self.set(tuple(n for n in self.analysis.usual if n < tokens) or (1,))

    def _type(self) -> None:
        self.set(tuple(sorted({int(n) for n in re.findall(r"[0-9]{1,7}", self.numbers.text())} - {0})))
        self.refresh()


class VowelsControl(AnalysisControl):
    def make_details(self) -> None:
        self.pair = Choice("First vowel", 3), Choice("Second vowel", 3)
        for choice in self.pair:
            choice.chosen.connect(lambda: self.set(tuple(each.value for each in self.pair)))
            self.details.addWidget(choice)

    def show_details(self, setting: tuple[str, ...], study: Study, prepared: Prepared) -> None:
        for choice, vowel in zip(self.pair, (*setting, *setting), strict=False):
            choice.show_options({name: name for name in (*prepared.tokens.vowel.names, *setting)}, vowel)

    def turn_on(self, prepared: Prepared) -> None:
        self.set(prepared.tokens.vowel.names[:2])


class ResponsesControl(AnalysisControl):
    def make_details(self) -> None:
        self.file = label(style="muted", wraps=True)
        self.details.addWidget(self.file, 1)
        self.details.addWidget(link("Change…", self.turn_on))

    def show_details(self, setting: Any, study: Study, prepared: Prepared) -> None:
        is_table = isinstance(setting, Source)
        talker = study.reference_talker if is_table else study.voice or study.reference_talker
        whose = "on themselves" if talker == THEMSELVES else f"as talker {talker}"
        name = setting.name if is_table else counted(len(setting), "sound")
        self.file.setText(f"{name}, normalized {whose}" if talker else name)

    def turn_on(self, prepared: Prepared | None = None) -> None:
        self.table_wanted.emit(self.analysis.option)


class StimuliControl(ResponsesControl):
    def turn_on(self, prepared: Prepared | None = None) -> None:
        from vowelgui.panels.stimuli import StimuliDialog

        document = self.workspace.current
        assert document

        def done(sounds: tuple[dict[str, float], ...], talker: str) -> None:
            self.workspace.edit(document, stimuli=Source(), sounds=sounds, voice=talker)

        try:
            StimuliDialog(self, self.workspace.jobs, document.study, document.prepared, done, super().turn_on).open()
        except InputError as error:
            self.workspace.message.emit(str(error))

    def set(self, setting: Any) -> None:
        self.workspace.edit(stimuli=Source(), sounds=(), voice="")


class OtherSpeech(QWidget):
    """The file of other speech that a study has under one of its fields, with links to change it."""

    table_wanted, matches_wanted = Signal(str), Signal(str)

    def __init__(self, workspace: Workspace, field: str) -> None:
        super().__init__()
        self.workspace, self.field, self.file = workspace, field, label(style="muted", wraps=True)
        self.change = link("Change…", lambda: self.table_wanted.emit(field))
        self.matches = link("Match vowels…", lambda: self.matches_wanted.emit(field))
        self.setLayout(column(self.file, row(self.matches, self.change, STRETCH), spacing=0))
        self.hide()
        workspace.study_changed.connect(self._refresh)

    def _refresh(self) -> None:
        source = getattr(self.workspace.study, self.field)
        self.file.setText(source.name)
        self.setVisible(bool(source.files))


_CONTROLS = {
    "nothing": AnalysisControl,
    "numbers": NumbersControl,
    "vowels": VowelsControl,
    "responses": ResponsesControl,
    "stimuli": StimuliControl,
}


class Analyses(QWidget):
    # The study's field for the table.
    table_wanted = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self._layout = workspace, column(spacing=2)
        self.controls: dict[str, AnalysisControl] = {}
        self.second_box, self.second = QCheckBox("A second language"), OtherSpeech(workspace, "continue_on")
        set_tip(self.second_box, "The trained grammar goes on to learn the vowels of another table")
        self.second_box.clicked.connect(self._tick_second)
        self.setLayout(column(self._layout, self.second_box, self.second, spacing=2))
        workspace.study_changed.connect(self._refresh)
        workspace.tokens_changed.connect(self._refresh)

    def _tick_second(self, is_ticked: bool) -> None:
        if is_ticked:
            self.table_wanted.emit("continue_on")
        else:
            self.workspace.edit(continue_on=Source(), matches={})
        self._refresh()

    def _refresh(self) -> None:
        self.second_box.setChecked(bool(self.workspace.study.continue_on.files))
        # The analyses are loaded with the first dataset, after the window has appeared.
        if self.workspace.current and not self.controls:
            from core.analyses import ANALYSES

            for name, analysis in ANALYSES.items():
                self.controls[name] = _CONTROLS[analysis.asks](self.workspace, analysis)
                self.controls[name].table_wanted.connect(self.table_wanted)
                self._layout.addWidget(self.controls[name])
        for control in self.controls.values():
            control.refresh()
