"""A person at the window: everything here goes through real clicks and keys."""

import time

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QDialog, QDialogButtonBox, QMessageBox, QScrollArea

from tests.support import source
from vowelgui.app import start
from vowelgui.live.chart import Chart

LEFT = Qt.MouseButton.LeftButton


def wait(seconds):
    """Unlike QTest.qWait, this leaves the GIL to the workers."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the window never got there"
        wait(0.005)


def will_answer(*buttons):
    """Presses those buttons of the next questions, whose texts go into the returned list."""
    asked, timer = [], QTimer(QApplication.instance(), interval=5)

    def look():
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            button = next(each for each in box.buttons() if each.text().startswith(buttons[len(asked)]))
            asked.append(box.text())
            if len(asked) == len(buttons):
                timer.stop()
            QTest.mouseClick(button, LEFT)

    timer.timeout.connect(look)
    timer.start()
    return asked


class User:
    def __init__(self, folder, *files, size=(1280, 720)):
        self.window = start(source(*files), QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat))
        self.window.resize(*size)
        self.window.activateWindow()
        self.workspace, self.learn, self.selector = self.window.workspace, self.window.learn, self.window.selector
        wait_until(lambda: self.window.was_painted)
        self.settle()

    @property
    def document(self):
        return self.workspace.current

    @property
    def message(self):
        return self.window.message.label.text() if self.window.message.isVisible() else ""

    def settle(self):
        """Until all work is done and drawn."""
        for _ in range(2):
            wait(0.01)
            wait_until(
                lambda: (
                    self.workspace.jobs.idle
                    and all(c.is_drawn for c in self.window.findChildren(Chart) if c.isVisible())
                )
            )

    def click(self, widget, settle=True):
        assert widget.isVisible() and widget.isEnabled()
        for area in widget.window().findChildren(QScrollArea):
            area.ensureWidgetVisible(widget)
        QTest.mouseClick(
            widget,
            LEFT,
            pos=QPoint(6, widget.height() // 2) if isinstance(widget, QCheckBox) else widget.rect().center(),
        )
        if settle:
            self.settle()

    def choose(self, choice, value):
        assert choice.isVisible() and choice.isEnabled()
        choice.setFocus()
        choice.showPopup()
        view = choice.view()
        QTest.keyClick(view, Qt.Key.Key_Home)
        for _ in range(list(choice.options).index(value)):
            QTest.keyClick(view, Qt.Key.Key_Down)
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.settle()

    def type(self, field, text, enter=True):
        assert field.isVisible()
        field.activateWindow()
        wait_until(field.isActiveWindow)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        if enter:
            QTest.keyClick(field, Qt.Key.Key_Tab)
            self.settle()

    def type_in_cell(self, table, row, text):
        QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(table.item(row, 1)).center())
        QTest.keyClicks(table.focusWidget(), text)

    def press(self, keys, settle=True):
        self.window.activateWindow()
        wait_until(self.window.isActiveWindow)
        QTest.keySequence(self.window, QKeySequence(keys))
        if settle:
            self.settle()

    def menu(self, text, menu=None, settle=True):
        if menu is None:
            action = self.window.menus.actions[text]
            menu = action.parent()
        menu.popup(self.window.pos())
        action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(text.replace("&", "")))
        assert action.isEnabled()
        # A menu ignores a click from a pointer that has not moved since it opened.
        for shift in range(8, -1, -1):
            QTest.mouseMove(menu, menu.actionGeometry(action).center() + QPoint(shift, 0))
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        if settle:
            self.settle()

    def tab(self, name):
        bar = self.window.tabs.tabBar()
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect([bar.tabText(i) for i in range(bar.count())].index(name)).center())
        self.settle()

    def train(self):
        self.click(self.selector.train)
        if self.learn.transport.end.isVisible() and self.learn.transport.end.isEnabled():
            self.click(self.learn.transport.end)

    def point(self, card, x, y, plot=0):
        frame = card.chart.frames[plot]
        return QPoint(round(frame.px(x)), round(frame.py(y)))

    def click_plot(self, card, x, y, plot=0):
        QTest.mouseClick(card.chart.viewport(), LEFT, pos=self.point(card, x, y, plot))
        self.settle()

    def click_item(self, view, item, tick=False):
        view.scrollToItem(item)
        rect = view.visualItemRect(item)
        QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(rect.left() + (9 if tick else 40), rect.center().y()))
        self.settle()

    def untick(self, column, value):
        filters = self.window.datasets.filters
        parent = filters.columns[column]
        if not parent.isExpanded():
            self.click_item(filters, parent)
        self.click_item(
            filters, next(c for c in map(parent.child, range(parent.childCount())) if c.text(0) == value), tick=True
        )

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        for kind, point in ((QDragEnterEvent, QPoint), (QDropEvent, QPointF)):
            event = kind(point(500, 300), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
            QApplication.sendEvent(self.window, event)
        self.settle()

    def tick(self, *names):
        """Clicks these rows of the open checklist."""
        view = self.dialog().view
        for name in names:
            model = view.model()
            index = model.index(next(i for i in range(model.rowCount()) if model.text(i, 0) == name), 0)
            view.scrollTo(index)
            QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())

    def sort_by(self, view, column):
        header = view.horizontalHeader()
        x = header.sectionViewportPosition(view.model().names.index(column)) + 12
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(x, 6))
        self.settle()

    def dialog(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()][-1]

    def accept(self):
        boxes = self.dialog().findChildren(QDialogButtonBox, options=Qt.FindChildOption.FindDirectChildrenOnly)
        self.click(boxes[0].button(QDialogButtonBox.StandardButton.Ok))

    will_answer = staticmethod(will_answer)

    def leave(self):
        for document in self.workspace.documents:
            document.saved = document.study
        self.window.close()
        self.window.deleteLater()
        wait(0.01)
