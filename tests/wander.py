"""A seeded random walk of real clicks over the whole window: `python -m tests.wander [STEPS] [SEED]`."""

import argparse
import logging
import os
import random
import sys
import tempfile
import traceback
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QMessageBox,
    QSlider,
    QTabBar,
    QWidget,
)

from tests.support import in_long_form, simulated, talkers_of
from tests.user import LEFT, User, wait
from vowelgui.panels.vowel_row import Badges

# The kinds of widget to use, and how often.
KINDS = {QAbstractButton: 8, QComboBox: 4, QGraphicsView: 4, QAbstractItemView: 4, QTabBar: 1.5, QAbstractSpinBox: 1,
         QLineEdit: 0.3, QSlider: 0.5, Badges: 0.5, QMenu: 3, QKeySequence: 2}  # fmt: skip
KEYS = ("Ctrl+T", "Ctrl+T", "Ctrl+T", "Ctrl+Z", "Ctrl+Shift+Z", "Esc", "Del", "Ctrl+P", "Ctrl+.", "Ctrl+G")
# Qt reports what it lacks with no screen, and what the system's fonts lack for text read in the wrong encoding.
HARMLESS = "This plugin does not support", "OpenType support missing"


class Wanderer:
    def __init__(self, folder, seed):
        self.folder, self.random, self.faults, self.trail = folder, random.Random(seed), [], []
        self.tables, self.is_aiming = write_tables(folder), False

    def walk(self, steps):
        """Returns the faults met, each with the steps before it."""
        log = logging.Handler()
        log.emit = lambda record: self.fault(logging.Formatter().format(record))
        logging.getLogger("vowelgui").addHandler(log)
        earlier = qInstallMessageHandler(self.note_message)
        timer = QTimer(interval=10)
        timer.timeout.connect(self.answer)
        with (
            patch.object(sys, "excepthook", lambda *error: self.fault("".join(traceback.format_exception(*error)))),
            patch.object(QFileDialog, "getOpenFileNames", lambda *_: ([self.some_file()], "")),
            patch.object(QFileDialog, "getSaveFileName", lambda *given: (str(self.folder / Path(given[2]).name), "")),
            patch.object(QFileDialog, "getExistingDirectory", lambda *_: str(self.folder / "out")),
        ):
            self.user = User(self.folder)
            timer.start()
            for _ in range(steps):
                self.step()
                # Mostly the next click comes before the last one's work is done.
                wait(self.random.choice([0, 0.005, 0.02, 0.02, 0.15]))
            self.user.workspace.jobs.close()
            for dialog in self.user.window.findChildren(QDialog):
                dialog.reject()
            self.user.leave()
            timer.stop()
        qInstallMessageHandler(earlier)
        logging.getLogger("vowelgui").removeHandler(log)
        return self.faults

    def fault(self, text):
        self.faults.append(f"{text}\nafter {self.trail[-8:]}")

    def note_message(self, kind, context, text):
        if kind != QtMsgType.QtDebugMsg and not text.startswith(HARMLESS):
            self.fault(text)

    def some_file(self):
        return str(self.random.choice([*self.tables, *sorted(self.folder.rglob("*.toml"))]))

    def answer(self):
        """Questions and menus hold up the walk, so a timer deals with them."""
        if self.is_aiming:
            return
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            self.use_menu(popup)
        elif popup and popup.objectName() == "explanation":
            QTest.keyClick(popup, Qt.Key.Key_Escape)
        # A file that was opened meanwhile may have put its own dialog on top of the question.
        elif box := next((each for each in QApplication.topLevelWidgets() if is_question(each)), None):
            # A click from within a timer would keep that timer from answering the next question.
            QTimer.singleShot(0, box, self.random.choice(box.buttons()).click)

    def step(self):
        window = self.user.window
        if QApplication.activePopupWidget() or isinstance(QApplication.activeModalWidget(), QMessageBox):
            return
        dialogs = [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]
        document = self.user.document
        if not dialogs and not (document and document.results) and self.random.random() < 0.05:
            # Most of the window needs results, so the walk does not linger without them.
            self.random.choice([self.user.workspace.train, self.user.workspace.train, window.documents.browse])()
        top = dialogs[-1] if dialogs else window
        (kind,) = self.random.choices(list(KINDS), list(KINDS.values()))
        if kind in (QMenu, QKeySequence):
            if dialogs:
                QTest.keyClick(top, self.random.choice([Qt.Key.Key_Return, Qt.Key.Key_Escape]))
            elif kind is QMenu:
                menus = window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
                self.random.choice([menu for menu in menus if menu.title()]).popup(window.pos())
            else:
                self.trail.append(keys := self.random.choice(KEYS))
                window.activateWindow()
                QTest.keySequence(window, QKeySequence(keys))
        elif widgets := [each for each in top.findChildren(kind) if each.isVisible() and each.isEnabled()]:
            self.use(self.random.choice(widgets))

    def use(self, widget: QWidget):
        self.trail.append(widget.accessibleName() or getattr(widget, "text", lambda: type(widget).__name__)())
        if isinstance(widget, QComboBox):
            widget.showPopup()
            QTest.keyClick(widget.view(), Qt.Key.Key_Home)
            for _ in range(self.random.randrange(min(widget.count(), 12) or 1)):
                QTest.keyClick(widget.view(), Qt.Key.Key_Down)
            QTest.keyClick(widget.view(), Qt.Key.Key_Return)
            widget.hidePopup()
        elif isinstance(widget, QAbstractSpinBox | QLineEdit):
            widget.setFocus()
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(["0", "1", "2", "3", "<b>$"]))
            QTest.keyClick(widget, Qt.Key.Key_Tab)
        elif isinstance(widget, QAbstractButton):
            QTest.mouseClick(widget, LEFT, pos=QPoint(6, widget.height() // 2))
        else:
            self.use_area(getattr(widget, "viewport", lambda: widget)(), isinstance(widget, QGraphicsView))

    def use_area(self, area, is_plot):
        # The rows and ticks of a list lie toward its top left.
        lean = 1 if is_plot else 2
        point = QPoint(
            int(self.random.random() ** lean * area.width()), int(self.random.random() ** lean * area.height())
        )
        gesture = self.random.choice(["click", "click", "click", "hover", "drag", "double", "wheel"])
        QTest.mouseMove(area, point)
        if gesture == "click":
            QTest.mouseClick(area, LEFT, pos=point)
        elif gesture == "double":
            QTest.mouseDClick(area, LEFT, pos=point)
            QTest.mouseRelease(area, LEFT, pos=point)
        elif gesture == "drag":
            QTest.mousePress(area, LEFT, pos=point)
            QTest.mouseMove(area, point + QPoint(30, 12))
            QTest.mouseRelease(area, LEFT, pos=point + QPoint(30, 12))
        elif gesture == "wheel":
            turn, places = (
                QPoint(0, self.random.choice([-360, 600])),
                (QPointF(point), QPointF(area.mapToGlobal(point))),
            )
            held = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
            wheel = QWheelEvent(*places, QPoint(), turn, *held, Qt.ScrollPhase.NoScrollPhase, False)
            QApplication.sendEvent(area, wheel)

    def use_menu(self, menu):
        # The walk must not end, or spend its time on a replication's forty draws.
        actions = [
            a for a in menu.actions() if a.isEnabled() and a.text() and not a.text().startswith(("&Quit", "On "))
        ]
        if not actions:
            menu.close()
            return
        action = self.random.choice(actions)
        self.trail.append(action.text())
        self.is_aiming = True
        QTimer.singleShot(0, partial(self.click_in_menu, menu, menu.actionGeometry(action).center()))

    def click_in_menu(self, menu, point):
        """Each move lets other events in, so no second click starts before this one is made."""
        for shift in range(8, -1, -1):
            QTest.mouseMove(menu, point + QPoint(shift, 0))
        self.is_aiming = False
        QTest.mouseClick(menu, LEFT, pos=point)


def is_question(widget):
    return isinstance(widget, QMessageBox) and widget.isVisible()


def write_tables(folder):
    """Simulated files of several awkward kinds."""
    rng, plain = np.random.default_rng(0), simulated(8, 5, 4)
    plain = plain.assign(sex=plain.index // 80 + 1, word="<b>$" + plain.vowel + "$")
    tables = {
        "long": in_long_form(plain),
        "sparse": plain.sample(50, random_state=0).assign(F0=lambda t: t.F0.where(rng.random(50) < 0.5)),
        "one talker": simulated(1, 3, 2).replace({"i": "$\\x$", "a": "<i>"}),
        "one vowel": simulated(3, 1, 3),
        "responses": plain.head(30).assign(talker="synth", response="i"),
        "talkers": talkers_of(plain).rename(columns={"sex": "<i>"}),
        "unclear": plain.rename(columns={"F1": "first", "talker": "who"}),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return [folder / f"{name}.csv" for name in tables]


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("steps", type=int, nargs="?", default=3000)
    parser.add_argument("seed", type=int, nargs="?", default=0)
    steps, seed = vars(parser.parse_args()).values()
    application = QApplication([])
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["VOWELGUI_HOME"] = temporary
        found = Wanderer(Path(temporary), seed).walk(steps)
    print(*found[:20], f"{len(found)} faults in {steps} steps", sep="\n\n")
    sys.exit(bool(found))
