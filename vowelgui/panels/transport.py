"""Play, pause, step and scrub through the training."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from vowelgui.panels.shape_buttons import END, PAUSE, PLAY, STEP, STOP, ShapeButton, mirrored
from vowelgui.panels.widgets import Choice, label, row
from vowelgui.state import Workspace
from vowelgui.state.playback import Playback


class Transport(QWidget):
    def __init__(self, workspace: Workspace, playback: Playback) -> None:
        super().__init__()
        self.workspace, self.playback = workspace, playback
        self.start = ShapeButton(mirrored(END), "Back to the start", lambda: playback.seek(0))
        self.back = ShapeButton(mirrored(STEP), "Step back", lambda: playback.seek(playback.snapshot - 1))
        self.play = ShapeButton(PLAY, "Play or pause", playback.toggle)
        self.step = ShapeButton(STEP, "Step forward", lambda: playback.seek(playback.snapshot + 1))
        self.end = ShapeButton(END, "Skip to the end", lambda: playback.seek(playback.total))
        self.stop = ShapeButton(STOP, "Stop", self.halt)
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
        self.setLayout(row(keys, self.slider, self.trial, self.speed, spacing=8))
        playback.changed.connect(self._refresh)
        workspace.jobs.changed.connect(self._refresh)
        self._refresh()

    def halt(self) -> None:
        self.workspace.stop()
        self.playback.pause()

    def _refresh(self) -> None:
        playback = self.playback
        for widget in (self.start, self.back, self.play, self.step, self.end, self.slider, self.speed):
            widget.setEnabled(playback.total > 0)
        self.stop.setEnabled(playback.playing or self.workspace.training)
        self.play.set_shape(PAUSE if playback.playing else PLAY)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(max(playback.total - 1, 0))
            self.slider.setValue(playback.snapshot)
