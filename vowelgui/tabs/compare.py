"""The Compare tab: accuracies as a figure and a table, and the confusions of the selected row."""

from typing import TYPE_CHECKING, NamedTuple

from core.normalization import ACCOUNTS
from vowelgui.panels.card import Card, framed
from vowelgui.panels.table_view import TableView
from vowelgui.panels.widgets import Notes, column, splitter
from vowelgui.state import Workspace
from vowelgui.tabs.tab import Tab
from vowelgui.views.comparison import Comparison
from vowelgui.views.confusion import confusion
from vowelgui.views.figure import Figure, Target

if TYPE_CHECKING:
    import pyarrow as pa

    from core.evaluation.cells import CellKey
    from core.results import Results

_PERCENT = {
    "accuracy": "Correct",
    "published": "Published",
    "ci_low": "Low",
    "ci_high": "High",
    "difference_from_hz": "vs Hz",
    "difference_low": "vs Hz, low",
    "difference_high": "vs Hz, high",
    "chance": "Chance",
    "sd_folds": "SD of folds",
    "sd_learners": "SD of learners",
}
_OTHERS = {"n_test": "Tested", "separability": "Separability", "ci_unit": "Intervals over"}
_FORMATS = dict.fromkeys(_PERCENT.values(), ".1f") | {title: "+.1f" for title in _PERCENT.values() if "Hz" in title}


class Shown(NamedTuple):
    results: "Results"
    table: "pa.Table"
    selected: "CellKey"
    accuracy: Figure
    confusion: Figure
    notes: str


def summary_table(results: "Results") -> "pa.Table":
    """Return the summary in percent, without the columns that say the same in every row."""
    import pyarrow as pa

    summary = results.summary
    columns = {"Normalizer": [ACCOUNTS[name].label for name in summary["normalizer"]]}
    percent = {
        title: 100 * summary[name]
        for name, title in _PERCENT.items()
        if name in summary and summary[name].notna().any()
    }
    columns |= {title: percent[title] for title in ("Correct", "Published") if title in percent}
    if len(results.study.models) > 1:
        columns["Listener"] = [results.variants[name].title for name in summary["model"]]
    columns |= {name.capitalize(): summary[name] for name in ("cues", "subset") if summary[name].nunique() > 1}
    return pa.table(columns | percent | {title: summary[name] for name, title in _OTHERS.items()})


class Compare(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.selected: CellKey | None = None
        self._results: Results | None = None
        self.accuracy, self.confusion = Card("Accuracy by normalizer"), Card("Confusions")
        self.table = TableView(workspace.jobs)
        self.notes = Notes(2)
        below = splitter("compare-below", False, {framed(self.table, self.notes): 47, self.confusion: 53})
        self._halves = splitter("compare", True, {self.accuracy: 50, below: 50})
        self.setLayout(column(self._halves))
        self.table.picked.connect(self._pick_row)
        self.accuracy.chart.clicked.connect(self._pick_point)
        self.confusion.chart.clicked.connect(self.pick_vowel)
        workspace.results_changed.connect(self.refresh_if_seen)
        workspace.focus_changed.connect(self.refresh_if_seen)

    def refresh(self) -> None:
        results = self.workspace.results
        if not results or not results.grid.cells:
            self.workspace.jobs.cancel((self, "figures"))
            self._results = None
            self.accuracy.show_figure(Figure(message="Press Train, and the accuracies appear here as they are ready."))
            self.confusion.show_figure(Figure())
            self.table.show_table(None)
            self.notes.hide()
            return
        wanted, vowel = self.selected, self.workspace.focus.vowel

        def work(monitor: object) -> Shown:
            cells = results.grid.cells
            first = next(iter(cells.values())).condition
            best = max((key for key in cells if cells[key].condition is first), key=lambda key: cells[key].accuracy)
            key = wanted if wanted and wanted in cells else best
            return Shown(
                results,
                summary_table(results),
                key,
                Comparison(results, [key]).figure(),
                confusion(cells[key], vowel),
                "\n".join(results.notes),
            )

        self.work("figures", work, self._show)

    def _show(self, shown: Shown) -> None:
        needs, total = shown.accuracy.least_size[1] + 34, sum(self._halves.sizes())
        if shown.accuracy.least_size != self.accuracy.chart.figure.least_size and not self.enlarged:
            top = max(total // 2, min(needs, total - 190))
            self._halves.setSizes([top, total - top])
        self.accuracy.show_figure(shown.accuracy)
        self.confusion.show_figure(shown.confusion)
        if shown.results is not self._results:
            self._results = shown.results
            self.table.show_table(shown.table, _FORMATS)
            self.notes.setPlainText(shown.notes)
            self.notes.setVisible(bool(shown.notes))
        if (row := list(shown.results.grid.cells).index(shown.selected)) not in self.table.selected_rows():
            self.table.select_row(row)

    def _pick_row(self) -> None:
        if self._results and len(rows := self.table.selected_rows()):
            self.selected = list(self._results.grid.cells)[rows[0]]
            self.refresh()

    def _pick_point(self, target: Target | None) -> None:
        if target and self._results:
            self.selected = next((key for key in self._results.grid.cells if key == target.value), None)
            self.refresh()
