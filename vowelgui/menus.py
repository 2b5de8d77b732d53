"""The menu bar."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox, QTabWidget

from core import __version__
from core.data.source import Source
from core.study.replications import REPLICATIONS, bundled
from resources import EXAMPLES
from vowelgui import appearance
from vowelgui.documents import Documents
from vowelgui.exports import Exports
from vowelgui.panels.card import Card
from vowelgui.panels.help import explanations, show_text
from vowelgui.panels.selector import Selector
from vowelgui.panels.widgets import add_action, literal
from vowelgui.prompts import STUDIES
from vowelgui.state import Workspace
from vowelgui.tabs.learn import Learn
from vowelgui.views.glossary import GLOSSARY

Keys = QKeySequence.StandardKey

_HELP = """<h3>In three steps</h3>
<ol><li><b>Open</b> a table with a row per vowel token, or drop one on the window.</li>
<li>Tick <b>normalizers</b>, <b>cues</b> and a <b>listener</b> on the right, and press <b>Train</b>.</li>
<li>Watch it learn, then see <b>Compare</b> and <b>Export</b>.</li></ol>
<h3>In the plots</h3>
<p>Click a vowel to highlight it everywhere. Click a token or any point of the vowel space for its tableau.
Drag to pan, scroll to zoom, and double-click to see the whole again.</p>
<p>To see how the grammar learns, press <b>Next error</b> or <b>First 100</b> under the plots.</p>
<p>Point at any setting to see what it does. Each <b>?</b> explains the words beside it.</p>"""
_ABOUT = f"""<h3>vowelgui {__version__}</h3>
<p>Compares accounts of vowel normalization by how well a listener model hears under each.</p>
<p>Please cite the paper behind the listener that you use:<br>
Escudero &amp; Bion (2007), <i>ICPhS XVI</i>, for Stochastic OT;<br>
Persson &amp; Jaeger (2023), <i>Frontiers in Psychology</i> 14:1165742, for the ideal observer.</p>
<p>{"<br>".join(example.credit.replace("&", "&amp;") for example in EXAMPLES.values())}</p>"""


class Parts(Protocol):
    """What of the window the menus act on."""

    settings: QSettings
    workspace: Workspace
    documents: Documents
    exports: Exports
    tabs: QTabWidget
    learn: Learn
    selector: Selector

    def set_theme(self, choice: str) -> None: ...
    def toggle_panels(self) -> None: ...
    def toggle_full_screen(self) -> None: ...


class Menus:
    def __init__(self, window: QMainWindow, parts: Parts) -> None:
        self.window, self.parts = window, parts
        # Each action, by its text, and when it can be used.
        self.actions: dict[str, QAction] = {}
        self._conditions: dict[QAction, Callable[[], object]] = {}
        bar = window.menuBar()
        self.export = QMenu("&Export", window)
        self._file(bar.addMenu("&File"))
        self._export(self.export)
        self._edit(bar.addMenu("&Edit"))
        self._study(bar.addMenu("&Study"))
        self._view(bar.addMenu("&View"))
        menu = bar.addMenu("&Help")
        self._add(menu, "&How to use vowelgui", partial(self._tell, "How to use vowelgui", _HELP), Keys.HelpContents)
        self._add(menu, "&Glossary", partial(show_text, window, "Glossary", explanations(GLOSSARY)))
        self._add(menu, "&About and citing", partial(self._tell, "About vowelgui", _ABOUT))

    def refresh(self) -> None:
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def _add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        keys: str | Keys = "",
        when: Callable[[], object] | None = None,
    ) -> QAction:
        """Add an action, which is enabled only `when` that holds."""
        action = add_action(menu, text, run)
        action.setShortcuts(QKeySequence.keyBindings(keys) if isinstance(keys, Keys) else [QKeySequence(keys)])
        self.actions[text.replace("&&", "\0").replace("&", "").replace("\0", "&")] = action
        if when:
            self._conditions[action] = when
        return action

    def _file(self, menu: QMenu) -> None:
        documents, is_open = self.parts.documents, lambda: self.parts.workspace.current
        self._add(menu, "&Open data…", documents.browse, Keys.Open)
        self._add(menu, "Open s&tudy…", partial(documents.browse, STUDIES), "Ctrl+Shift+O")
        examples = menu.addMenu("Open e&xample")
        for name, example in EXAMPLES.items():
            self._add(examples, literal(example.title), partial(documents.open_files, [name]))
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._fill_recent)
        menu.addSeparator()
        self._add(menu, "&Save study", documents.save, Keys.Save, is_open)
        self._add(menu, "Save study &as…", partial(documents.save, ask_name=True), "Ctrl+Shift+S", is_open)
        menu.addMenu(self.export)
        menu.addSeparator()
        self._add(menu, "&Close dataset", documents.close, Keys.Close, is_open)
        self._add(menu, "&Quit", self.window.close, "Ctrl+Q")

    def _export(self, menu: QMenu) -> None:
        exports, workspace = self.parts.exports, self.parts.workspace

        def finished() -> bool:
            return bool(workspace.results and workspace.results.complete)

        def has_grammar() -> bool:
            results = workspace.results
            return bool(results and results.complete and any(model.has_grammar for model in results.study.models))

        self._add(menu, "&Results table as CSV…", exports.summary, when=finished)
        self._add(menu, "All &tables as CSV…", exports.tables, "Ctrl+E", finished)
        self._add(menu, "All tables as one &workbook…", exports.workbook, "Ctrl+Shift+E", finished)
        for name, title in (
            ("trajectories", "Include ranking trajectories"),
            ("predictions", "Include each token's prediction"),
        ):
            self._add(menu, title, partial(exports.extras.symmetric_difference_update, {name})).setCheckable(True)
        menu.addSeparator()
        self.figures = menu.addMenu("&Figure")
        self.figures.aboutToShow.connect(self._fill_figures)
        self._add(menu, "&Normalized tokens…", exports.normalized, when=lambda: workspace.current)
        self._add(
            menu,
            "Normalized time points, a row &each…",
            partial(exports.normalized, "long"),
            when=lambda: workspace.current and workspace.current.dataset.tracks.points,
        )
        self._add(menu, "&Means, mergers and methods…", exports.description, when=lambda: workspace.current)
        self._add(menu, "Grammars for &Praat…", exports.praat, when=has_grammar)

    def _edit(self, menu: QMenu) -> None:
        workspace = self.parts.workspace
        self._add(menu, "&Undo", workspace.undo, Keys.Undo, lambda: workspace.current and workspace.current.undo)
        self._add(menu, "&Redo", workspace.redo, Keys.Redo, lambda: workspace.current and workspace.current.redo)
        menu.addSeparator()
        self._add(menu, "E&xclude selected tokens", workspace.exclude_picked, when=lambda: workspace.focus.tokens)
        self._add(menu, "&Select nothing", self.parts.learn.state.pick_nothing, "Esc")
        self._add(menu, "&Columns…", self.parts.documents.change_columns, when=lambda: workspace.current)

    def _study(self, menu: QMenu) -> None:
        parts, workspace = self.parts, self.parts.workspace
        self._add(
            menu,
            "&Train",
            parts.selector.start_training,
            "Ctrl+T",
            lambda: workspace.current and not workspace.training,
        )
        self._add(menu, "&Play or pause", parts.learn.playback.toggle, "Ctrl+P")
        next_error = parts.learn.transport.next_error
        self._add(menu, "Next &error", next_error.click, "Ctrl+G")
        self._add(menu, "&Stop", parts.learn.transport.halt, "Ctrl+.")
        menu.addSeparator()
        for replication in REPLICATIONS.values():
            own = partial(parts.documents.replicate, replication)
            if not replication.stand_ins:
                self._add(menu, literal(f"Replicate {replication.title}…"), own)
                continue
            choices = menu.addMenu(literal(f"Replicate {replication.title}"))
            for name, title in replication.stand_ins.items():
                study = f"{replication.name}-{name}"
                self._add(
                    choices,
                    literal(f"On {title}"),
                    partial(lambda study: parts.documents.open(bundled(study), train=True), study),
                )
            self._add(choices, "On my own file…", own)
        self._add(
            menu,
            "A Dutch listener learns English",
            lambda: parts.documents.open(bundled("dutch-learns-english"), train=True),
        )

    def _view(self, menu: QMenu) -> None:
        parts = self.parts
        for i, name in enumerate(("Learn", "Compare", "Data", "Describe", "Figures")):
            self._add(menu, name, partial(parts.tabs.setCurrentIndex, i), f"Ctrl+{i + 1}")
        menu.addSeparator()
        self._add(menu, "Hide side &panels", parts.toggle_panels, "Ctrl+0").setCheckable(True)
        self._add(menu, "&Full screen", parts.toggle_full_screen, Keys.FullScreen)
        menu.addSeparator()
        group = QActionGroup(menu)
        for choice in appearance.CHOICES:
            action = group.addAction(
                self._add(menu, f"{choice.capitalize()} colours", partial(parts.set_theme, choice))
            )
            action.setCheckable(True)
            action.setChecked(choice == parts.settings.value("theme", "system"))

    def _fill_recent(self) -> None:
        self.recent.clear()
        for files in self.parts.documents.recent:
            title = f"{Source(files=tuple(files)).name}  ({Path(files[0]).parent.name})"
            add_action(self.recent, literal(title), partial(self.parts.documents.open_files, files))
        if self.recent.isEmpty():
            self.recent.addAction("Nothing yet").setEnabled(False)

    def _fill_figures(self) -> None:
        self.figures.clear()
        for card in self.window.findChildren(Card):
            if card.isVisible() and card.chart.figure.plots:
                add_action(self.figures, f"{card.heading.text()}…", partial(self.parts.exports.figure, card))

    def _tell(self, title: str, text: str) -> None:
        QMessageBox.about(self.window, title, text)
