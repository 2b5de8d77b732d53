"""Play, pause, step and scrub through the training."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from core.models.gla.grammar import OPENING
from vowelgui.panels.shape_buttons import END, PAUSE, PLAY, STEP, STOP, ShapeButton, mirrored
from vowelgui.panels.widgets import Choice, label, link, row
from vowelgui.state.learn import LearnState


class Transport(QWidget):
    def __init__(self, state: LearnState) -> None:
        super().__init__()
        workspace, playback = state.workspace, state.playback
        self.state, self.workspace, self.playback = state, workspace, playback
        self.start = ShapeButton(mirrored(END), "Back to the start", lambda: playback.seek(0))
        self.back = ShapeButton(mirrored(STEP), "One trial back", lambda: self._step(-1))
        self.play = ShapeButton(PLAY, "Play or pause", playback.toggle)
        self.step = ShapeButton(STEP, "One trial on", lambda: self._step(1))
        self.end = ShapeButton(END, "Skip to the end", lambda: playback.seek(playback.total))
        self.stop = ShapeButton(STOP, "Stop", self.halt)
        self.next_error = link(
            "Next error",
            lambda: state.stepping.go_to_next_error(state.account),
            "The next trial on which the learner mishears, and what it learns from that (Ctrl+G)",
        )
        self.slowly = link(
            f"First {OPENING}",
            lambda: playback.play_slowly(OPENING),
            f"Play the first {OPENING} trials slowly, one by one",
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Trial")
        self.slider.valueChanged.connect(playback.seek)
        self.trial = label()
        self.trial.setMinimumWidth(self.fontMetrics().horizontalAdvance("Trial 4,000,000"))
        self.speed = Choice("Playback speed", letters=3)
        self.speed.offer({0.25: "¼×", 0.5: "½×", 1: "1×", 2: "2×", 4: "4×"}, default=1)
        self.speed.chosen.connect(lambda: setattr(playback, "speed", self.speed.value))
        for key in (self.back, self.step):
            key.setAutoRepeat(True)
        keys = row(self.start, self.back, self.play, self.step, self.end, self.stop, spacing=0)
        self.setLayout(row(keys, self.next_error, self.slowly, self.slider, self.trial, self.speed, spacing=8))
        playback.changed.connect(self._refresh)
        state.changed.connect(self._refresh)
        workspace.jobs.changed.connect(self._refresh)
        self._refresh()

    def halt(self) -> None:
        self.workspace.stop()
        self.playback.pause()

    def _step(self, by: int) -> None:
        """Move by single trials, or by snapshots for a listener that has none."""
        if self.state.stepping.is_possible:
            self.playback.seek_trial(self.playback.trial + by)
        else:
            self.playback.seek(self.playback.snapshot + by)

    def _refresh(self) -> None:
        playback = self.playback
        for widget in (self.start, self.back, self.play, self.step, self.end, self.slider, self.speed):
            widget.setEnabled(playback.total > 0)
        for button in (self.next_error, self.slowly):
            button.setEnabled(self.state.stepping.is_possible and self.state.model is not None)
        self.stop.setEnabled(playback.playing or self.workspace.training)
        self.play.set_shape(PAUSE if playback.playing else PLAY)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(max(playback.total - 1, 0))
            self.slider.setValue(playback.snapshot)
