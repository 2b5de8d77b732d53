"""Starting the window."""

import gc
import importlib
import signal
import sys

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from core.data.source import Source
from core.monitor import Monitor
from resources import EXAMPLES, ICON
from vowelgui.state.jobs import Job, explain
from vowelgui.window import Window


def show_window(source: Source) -> int:
    application = QApplication(sys.argv[:1])
    window = start(source, QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "vowelgui", "vowelgui"))
    sys.excepthook = lambda kind, error, trace: window.workspace.message.emit(explain(error))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return application.exec()


def start(source: Source, settings: QSettings) -> Window:
    """Show the window. Its data, the compiled loops and what draws for print follow in the background."""
    # Workers hand the GIL back sooner, which keeps painting smooth while they run Python.
    # Windows waits in whole milliseconds, so with less than one a thread would spin, and could lock out the others.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0003)
    if sys.platform == "win32":
        # Its font library asks for the GIL while it holds Windows' lock on loading libraries. Loaded by a worker, it
        # can deadlock with the window, which holds the GIL and needs that lock to start a timer.
        importlib.import_module("matplotlib")
    QApplication.setStyle("Fusion")
    QApplication.setApplicationName("vowelgui")
    QApplication.setWindowIcon(QIcon(str(ICON)))
    window = Window(settings)
    window.show()

    def warm(monitor: Monitor) -> None:
        # The libraries' own objects live for good, and searching them for garbage would stall the window.
        gc.disable()
        try:
            from core.warm_up import warm_up

            warm_up(monitor)
            for name in ("vowelgui.paper.saving", "vowelgui.views.gallery.kinds"):
                monitor.progress(1, "")
                importlib.import_module(name)
        finally:
            gc.freeze()
            gc.enable()

    def load() -> None:
        is_restored = window.recovery.offer()
        if source.files or not is_restored:
            window.documents.open_files(source.files or [next(iter(EXAMPLES))], source)
        window.workspace.jobs.start(Job(warm, lambda _: None, "warm up"))

    # Importing the libraries for that any sooner would hold up the first paint.
    window.first_painted.connect(load, Qt.ConnectionType.QueuedConnection)
    return window
