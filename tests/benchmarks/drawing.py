"""Playback frames and start-up, beside plain pyqtgraph."""

import os
import subprocess
import sys
import time

import numpy as np

from tests.benchmarks.measuring import apart, best_time, report
from tests.support import ROOT, simulated

# Both sides stop the clock at the first paint of a plot.
_AT_FIRST_PAINT = """
import os
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication
class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
application, watch = QApplication([]), Watch()
{}
plot.viewport().installEventFilter(watch)
application.exec()
"""
_OURS = """
from PySide6.QtCore import QSettings
from vowelgui import app
from vowelgui.cli import arguments
options = arguments.parse([])
window = app.start(arguments.source(options), QSettings({!r}, QSettings.Format.IniFormat))
plot = window.learn.space.chart
"""
_EMPTY = "import pyqtgraph\nplot = pyqtgraph.PlotWidget()\nplot.show()\n"


def start_up(folder):
    # A warm start has its bytecode cached.
    warm = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}

    def timed(body):
        command = [sys.executable, "-c", _AT_FIRST_PAINT.format(body)]
        return best_time(lambda: subprocess.run(command, cwd=ROOT, check=True, stderr=subprocess.DEVNULL, env=warm), 1)

    # They take turns, so that a slow spell of the machine meets both.
    bodies = _OURS.format(os.fspath(folder / "settings.ini")), _EMPTY
    ours, theirs = map(min, zip(*([timed(body) for body in bodies] for _ in range(12)), strict=True))
    report("Start to a visible window, beside an empty one", ours, theirs, 1.5, at_most=True)


def time_frames(vowels, ours):
    """The mean seconds of a frame over one whole playback, with all drawing that it needs."""
    import pyqtgraph as pg
    from PySide6.QtWidgets import QApplication

    from core import Study, from_frame, run
    from vowelgui.live.chart import Chart
    from vowelgui.views.colours import vowel_colours
    from vowelgui.views.constraints import Constraints
    from vowelgui.views.rankings import rankings
    from vowelgui.views.space import Space

    application = QApplication([])
    results = run(Study(normalizers=("hz",)), from_frame(simulated(10, vowels, 5)), snapshots=True)
    grammar, colours = next(iter(results.grid.watched.values())).model, vowel_colours(results.design.prepared)
    history, x = grammar.history, np.log10(grammar.trials + 10)
    space = Space.of(results.design.prepared, results.design.normalizer("hz", 0), grammar.cues)
    widget = Chart() if ours else pg.PlotWidget()
    widget.resize(640, 440)
    widget.show()
    if not ours:
        widget.setRange(xRange=(x[0], x[-1]), yRange=(float(history.rankings.min()), float(history.rankings.max())))
        curves = {
            (row, v): pg.PlotCurveItem(pen=colours[grammar.vowels[v]]) for row, v in np.ndindex(grammar.rankings.shape)
        }
        for curve in curves.values():
            widget.addItem(curve)
    application.processEvents()
    start = time.perf_counter()
    for snapshot in range(len(x)):
        if ours:
            widget.show_figure(rankings(Constraints(grammar, history, history.trials[snapshot], space, colours)))
        else:
            for (row, v), curve in curves.items():
                curve.setData(x[: snapshot + 1], history.rankings[: snapshot + 1, row, v])
        application.processEvents()
        while ours and not widget.is_drawn:
            application.processEvents()
        widget.viewport().repaint()
    return (time.perf_counter() - start) / len(x)


def frames(folder):
    for vowels in (11, 21):
        (ours, ours_mb), (theirs, theirs_mb) = (apart(time_frames, vowels, side) for side in (True, False))
        report(f"A frame of {24 * vowels} constraints, beside a curve item each", ours, theirs, 6, ours_mb, theirs_mb)
