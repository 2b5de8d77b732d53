"""The main window: datasets on the left, the study on the right, and the tabs between."""

from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QSettings, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QPaintEvent
from PySide6.QtWidgets import QMainWindow, QProgressBar, QSplitter, QTabWidget

from core.study.places import own_folder
from vowelgui.appearance import apply_theme
from vowelgui.documents import Documents
from vowelgui.exports import Exports
from vowelgui.menus import Menus
from vowelgui.other_tables import OtherTables
from vowelgui.panels.card import Card
from vowelgui.panels.datasets import Datasets
from vowelgui.panels.distortion import DistortionBanner
from vowelgui.panels.questions import ask_and_train
from vowelgui.panels.selector import Selector
from vowelgui.panels.table_tools import TableTools
from vowelgui.panels.widgets import Banner, column, holding, label, link, splitter
from vowelgui.prompts import Prompts
from vowelgui.recovery import Recovery
from vowelgui.state import Workspace
from vowelgui.tabs.compare import Compare
from vowelgui.tabs.data import Data
from vowelgui.tabs.describe import Describe
from vowelgui.tabs.figures import Figures
from vowelgui.tabs.further import Further
from vowelgui.tabs.learn import Learn

_TITLE_BAR = 40
LEARN, COMPARE, DATA, DESCRIBE, FIGURES, FURTHER = range(6)


class Window(QMainWindow):
    first_painted = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.settings, self.workspace = settings, Workspace(self)
        self.was_painted = False
        workspace = self.workspace
        apply_theme(self, str(settings.value("theme", "system")))
        prompts = Prompts(self, settings)
        self.documents = Documents(prompts, workspace, settings)
        self.other_tables = OtherTables(self.documents)
        self.recovery = Recovery(self.documents, own_folder() / "unsaved")
        self.exports = Exports(prompts, workspace, lambda text: self.statusBar().showMessage(text, 15_000))

        self.datasets = Datasets(workspace)
        self.learn, self.compare, self.further = Learn(workspace), Compare(workspace), Further(workspace)
        self.data, self.describe, self.figures = Data(workspace), Describe(workspace), Figures(workspace)
        self.selector = Selector(workspace)
        self.tabs = QTabWidget()
        tabs = self.learn, self.compare, self.data, self.describe, self.figures, self.further
        for tab in tabs:
            self.tabs.addTab(tab, type(tab).__name__)
        self.message, self.outdated = Banner(closable=True), Banner()
        self.distortion = DistortionBanner(workspace)
        middle = column(self.message, self.distortion, self.outdated, self.tabs)
        middle.setStretchFactor(self.tabs, 1)
        middle.setContentsMargins(0, 4, 0, 0)
        panels = splitter("panels", False, {self.datasets: 1, holding(middle): 1, self.selector: 1})
        panels.setStretchFactor(1, 1)
        panels.setSizes([self.datasets.minimumWidth(), 800, self.selector.minimumWidth()])
        self.setCentralWidget(panels)
        self.menus = Menus(self, self)
        self.export_button = link("Export", self.menus.export, "Tables, figures, normalized tokens and Praat grammars")
        self.tabs.setCornerWidget(self.export_button)

        self.activity, self.progress = label(style="muted"), QProgressBar(maximum=1000, textVisible=False)
        self.progress.setMaximumSize(200, 10)
        self.cancel = link("Cancel", self._cancel)
        self.statusBar().setFixedHeight(self.cancel.sizeHint().height() + 2)
        for widget in (self.activity, self.progress, self.cancel):
            self.statusBar().addPermanentWidget(widget)

        self.datasets.open_wanted.connect(self.documents.browse)
        self.datasets.columns_wanted.connect(self.documents.change_columns)
        self.datasets.left_out_wanted.connect(self._show_left_out)
        self.selector.analyses.table_wanted.connect(self.other_tables.choose)
        for speech in (self.selector.tested.file, self.selector.analyses.second):
            speech.table_wanted.connect(self.other_tables.choose)
            speech.matches_wanted.connect(self.other_tables.match_again)
        self.datasets.additions.join_wanted.connect(self.documents.choose_join)
        self.describe.export_wanted.connect(self.exports.description)
        self.figures.export_wanted.connect(self.exports.drawn)
        self.figures.table_wanted.connect(self.exports.behind_figure)
        self.tabs.currentChanged.connect(self._place_selector)
        for tools in self.tabs.findChildren(TableTools):
            tools.latex_wanted.connect(self.exports.latex)
            tools.copied.connect(partial(self.exports.tell, "Copied the table"))
        for tab in tabs:
            for card in tab.findChildren(Card):
                card.export_wanted.connect(self.exports.figure)
                card.enlarge_wanted.connect(tab.toggle_enlarged)
        workspace.message.connect(self.message.say)
        workspace.question.connect(partial(ask_and_train, self, workspace))
        workspace.training_started.connect(self._show_training)
        workspace.documents_changed.connect(self.message.hide)
        workspace.opened.connect(self._show_opened)
        for signal in (
            workspace.documents_changed,
            workspace.study_changed,
            workspace.results_changed,
            workspace.focus_changed,
            workspace.jobs.changed,
        ):
            signal.connect(self._refresh)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._restore()
        self._refresh()

    def set_theme(self, choice: str) -> None:
        self.settings.setValue("theme", choice)
        apply_theme(self, choice)

    def toggle_panels(self) -> None:
        self.datasets.setVisible(self.datasets.isHidden())
        self._place_selector()

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.was_painted:
            self.was_painted = True
            self.first_painted.emit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.documents.notice_changes()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.documents.open_files([url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(map(self.documents.may_discard, self.workspace.documents)):
            event.ignore()
            return
        self.settings.setValue("geometry", self.saveGeometry())
        for part in self.findChildren(QSplitter):
            self.settings.setValue(f"splitters/{part.objectName()}", part.saveState())
        self.learn.playback.pause()
        self.hide()
        self.workspace.jobs.close()
        self.recovery.close()

    def _restore(self) -> None:
        """Take up the last size and layout. A damaged settings file may hold anything, and Qt checks only bytes."""
        geometry = self.settings.value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            screen = self.screen().availableSize()
            self.resize(min(screen.width(), 1500), min(screen.height() - _TITLE_BAR, 900))
        for part in self.findChildren(QSplitter):
            if isinstance(state := self.settings.value(f"splitters/{part.objectName()}"), QByteArray):
                part.restoreState(state)

    def _place_selector(self) -> None:
        """A figure's own controls take the place of the study's."""
        self.selector.setHidden(self.datasets.isHidden() or self.tabs.currentIndex() == FIGURES)

    def _follow_system(self) -> None:
        apply_theme(self, str(self.settings.value("theme", "system")))

    def _show_left_out(self) -> None:
        self.tabs.setCurrentIndex(DATA)
        self.data.show_left_out()

    def _show_opened(self) -> None:
        """New data has no results, so the tabs of results would hide it behind an empty page."""
        if self.tabs.currentIndex() in (COMPARE, FURTHER):
            self.tabs.setCurrentIndex(LEARN)

    def _show_training(self) -> None:
        study = self.workspace.study
        self.message.hide()
        is_worth_watching = any(model.stochastic for model in study.models) and not study.published
        tab = self.tabs.currentIndex()
        if (study.published and tab != FIGURES) or tab in (DATA, DESCRIBE):
            self.tabs.setCurrentIndex(LEARN if is_worth_watching else COMPARE)

    def _cancel(self) -> None:
        if jobs := self.workspace.jobs.titled():
            self.workspace.jobs.cancel(jobs[-1].lane)

    def _refresh(self) -> None:
        workspace, document = self.workspace, self.workspace.current
        self.setWindowTitle(f"{document.name.replace('[*]', '[*][*]')}[*] – vowelgui" if document else "vowelgui[*]")
        self.setWindowModified(bool(document and document.modified))
        results = workspace.results
        has_further = bool(results and results.analyses)
        if not has_further and self.tabs.currentIndex() == FURTHER:
            self.tabs.setCurrentIndex(COMPARE)
        self.tabs.setTabVisible(FURTHER, has_further)
        if document and results and not workspace.training and (document.stale or not results.complete):
            stale = "The settings have changed since these results. Press Train to bring them up to date."
            self.outdated.say(stale if document.stale else "This run did not finish. Press Train to start it again.")
        else:
            self.outdated.say("")
        jobs = workspace.jobs.titled()
        for widget in (self.activity, self.progress, self.cancel):
            widget.setVisible(bool(jobs))
        if jobs:
            self.activity.setText(jobs[-1].text[:80])
            # A new value would repaint at once, and with it every chart that is waiting to be painted.
            self.progress.setUpdatesEnabled(False)
            self.progress.setValue(round(1000 * jobs[-1].fraction))
            self.progress.setUpdatesEnabled(True)
        self.menus.refresh()
