"""Making stimuli: by dragging a continuum across a talker's vowels, or by typing them."""

import re
from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QSpinBox, QWidget

from core import limits
from core.data.preparation import Prepared
from core.errors import InputError
from core.study import Study
from core.study.continuum import check_sounds, even_steps
from core.words import counted, listed
from vowelgui.live.chart import Chart
from vowelgui.panels.widgets import STRETCH, Choice, buttons, column, label, link, row
from vowelgui.state.jobs import Job, Jobs
from vowelgui.views.continuum import talker_backdrop, with_sounds
from vowelgui.views.figure import Plot

Sounds = tuple[dict[str, float], ...]


class StimuliDialog(QDialog):
    """Calls back with the sounds, and the talker whose parameters normalize them."""

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        study: Study,
        prepared: Prepared,
        done: Callable[[Sounds, str], None],
        load: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Stimuli")
        self._jobs, self._prepared = jobs, prepared
        used = (prepared.tokens.cue(cue).measure for cues in study.cues for cue in cues)
        self._measures = [name for name in dict.fromkeys(["F1", "F2", *used]) if prepared.tokens.measures(name)]
        self._backdrop: Plot | None = None
        self._usual: dict[str, float] = {}
        self._sounds: Sounds = ()
        self.talker, self.chart = Choice("The talker whose parameters normalize the stimuli", 12), Chart()
        self.talker.show_options(
            {name: name for name in prepared.speech.talker.names}, study.voice or study.reference_talker
        )
        self.steps, self.typed, self.problem = (
            QSpinBox(minimum=2, maximum=101, value=9),
            QPlainTextEdit(),
            label(wraps=True),
        )
        self.typed.setAccessibleName("Stimuli")
        self.typed.setTabChangesFocus(True)
        self.typed.setFixedWidth(90 + 55 * min(len(self._measures), 5))
        self.load, box = link("Open a table instead…", self.reject), buttons(self, "OK")
        self._ok = box.button(QDialogButtonBox.StandardButton.Ok)
        advice = label("Drag across the vowels to draw a continuum, or type a stimulus on each line.")
        top = row(label("In the voice of talker"), self.talker, label("Steps"), self.steps, STRETCH, self.load)
        middle = row(self.chart, column(label("   ".join(self._measures), "heading"), self.typed))
        middle.setStretch(0, 1)
        layout = column(advice, top, middle, self.problem, box, spacing=8, margin=12)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.resize(760, 520)

        self.load.clicked.connect(load)
        self.talker.chosen.connect(self._ask_backdrop)
        self.chart.dragged.connect(self._drag)
        self.steps.valueChanged.connect(self._respace)
        self.typed.textChanged.connect(self._read)
        self.accepted.connect(lambda: done(self._sounds, self.talker.value))
        self.finished.connect(lambda: jobs.cancel(self))
        self._write(study.sounds)
        self._ask_backdrop()

    def _ask_backdrop(self) -> None:
        prepared, talker, measures = self._prepared, self.talker.value, self._measures
        self._jobs.start(Job(lambda _: talker_backdrop(prepared, talker, measures), self._show_backdrop, self))

    def _show_backdrop(self, found: tuple[Plot, dict[str, float]]) -> None:
        self._backdrop, self._usual = found
        self._read()

    def _drag(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        """Any other cues stay at the talker's means."""
        first, last = (self._usual | {"F2": round(x), "F1": round(y)} for x, y in (start, end))
        self._write(even_steps(first, last, self.steps.value()))

    def _respace(self) -> None:
        """Sounds that were typed in uneven steps are the user's own, and stay."""
        steps = np.diff([list(sound.values()) for sound in self._sounds], axis=0) if len(self._sounds) > 1 else None
        if steps is not None and np.allclose(steps, steps[0], atol=0.2):
            self._write(even_steps(self._sounds[0], self._sounds[-1], self.steps.value()))

    def _write(self, sounds: Sounds) -> None:
        lines = ("  ".join(f"{sound[name]:.5g}" for name in self._measures if name in sound) for sound in sounds)
        self.typed.setPlainText("\n".join(lines))

    def _read(self) -> None:
        try:
            self._sounds = typed_sounds(self.typed.toPlainText(), self._measures)
            self.problem.setText(counted(len(self._sounds), "sound"))
        except InputError as error:
            self._sounds = ()
            self.problem.setText(str(error))
        self._ok.setEnabled(bool(self._sounds))
        if self._backdrop:
            self.chart.show_figure(with_sounds(self._backdrop, self._sounds))


def typed_sounds(text: str, measures: list[str]) -> Sounds:
    """Read a line of numbers for each sound, as typed or pasted from a spreadsheet, perhaps under their names."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    limits.require_at_most(len(lines), limits.TYPED_SOUNDS, "lines", "The list", "Open it as a table instead.")
    by_name = {name.casefold(): name for name in measures}
    if lines and sorted(header := re.split(r"[\s;,]+", lines[0].casefold())) == sorted(by_name):
        measures, lines = [by_name[name] for name in header], lines[1:]
    sounds = []
    for line in lines:
        # A comma parts the numbers, unless they are parted already and it is a decimal mark.
        for cells in (re.split(r"[\s;,]+", line), re.split(r"[\s;]+", line.replace(",", "."))):
            if len(cells) == len(measures) and all(re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]*)?", cell) for cell in cells):
                sounds.append(dict(zip(measures, map(float, cells), strict=True)))
                break
        else:
            raise InputError(f"“{line[:40]}” should be a number each for {listed(measures)}.")
    check_sounds(sounds)
    return tuple(sounds)
