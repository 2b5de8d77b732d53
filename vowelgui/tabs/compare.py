"""The Compare tab: accuracies as a figure and a table, and the confusions of one cell or the changes between two."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt

from core.export.readable import Readable
from vowelgui.panels.card import Card, framed
from vowelgui.panels.notes import Notes
from vowelgui.panels.table_tools import TableTools
from vowelgui.panels.table_view import TableView
from vowelgui.panels.widgets import column, label, splitter
from vowelgui.state import Workspace
from vowelgui.tabs.tab import Tab
from vowelgui.views.comparison import Comparison
from vowelgui.views.confusion import confusion, confusion_changes
from vowelgui.views.figure import Figure, Target
from vowelgui.views.summary import difference_text

if TYPE_CHECKING:
    from core.evaluation.cells import CellKey
    from core.results import Results

# The most of its half that the table takes from the confusions unasked.
_TABLE_SHARE = 0.58


class Shown(NamedTuple):
    results: "Results"
    summary: Readable
    selected: tuple["CellKey", ...]
    accuracy: Figure
    confusion: Figure
    difference: str
    notes: list[str]


def work_out(results: "Results", wanted: tuple["CellKey", ...], vowel: str | None) -> Shown:
    """Return what the tab shows. With no cell wanted, the best of the first condition stands in."""
    from core.export.paper_tables import summary_table

    cells = results.grid.cells
    first = next(iter(cells.values())).condition
    best = max((key for key in cells if cells[key].condition is first), key=lambda key: cells[key].accuracy)
    keys = tuple(key for key in wanted if key in cells) or (best,)
    if len(keys) == 2:
        matrix, difference = confusion_changes(cells[keys[0]], cells[keys[1]], vowel), difference_text(results, *keys)
    else:
        matrix, difference = confusion(cells[keys[0]], vowel), ""
    accuracy = Comparison(results, keys).figure()
    return Shown(results, summary_table(results), keys, accuracy, matrix, difference, results.notes)


class Compare(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        # One cell or two, in the order that the user picked them.
        self.selected: tuple[CellKey, ...] = ()
        self._results: Results | None = None
        self.hint, self.difference = label(style="muted"), label(wraps=True)
        self.difference.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.difference.setContentsMargins(6, 2, 6, 2)
        self.accuracy, self.confusion = Card("", self.hint, footer=self.difference), Card("Confusions")
        self.accuracy.set_heading("Accuracy by normalizer", ("Interval", "Fold", "Answers"))
        self.table, self.notes, self.tools = TableView(workspace.jobs), Notes(), TableTools(workspace)
        self._below = splitter(
            "compare-below", False, {framed(self.tools, self.table, self.notes): 47, self.confusion: 53}
        )
        self._halves = splitter("compare", True, {self.accuracy: 50, self._below: 50})
        self.setLayout(column(self._halves))
        self.table.picked.connect(self._pick_rows)
        self.accuracy.chart.clicked.connect(self._pick_point)
        self.confusion.chart.clicked.connect(self.pick_vowel)
        workspace.documents_changed.connect(lambda: setattr(self, "selected", ()))
        workspace.results_changed.connect(self.refresh_if_seen)
        workspace.focus_changed.connect(self.refresh_if_seen)

    def refresh(self) -> None:
        results, wanted, vowel = self.workspace.results, self.selected, self.workspace.focus.vowel
        if results and results.grid.cells:
            self.work("figures", lambda _: work_out(results, wanted, vowel), self._show)
            return
        self.workspace.jobs.cancel((self, "figures"))
        self._results = None
        self.accuracy.show_figure(Figure(message="Press Train, and the accuracies appear here as they are ready."))
        self.confusion.show_figure(Figure())
        self.table.show_table(None)
        for widget in (self.tools, self.notes, self.hint, self.difference):
            widget.hide()

    def _show(self, shown: Shown) -> None:
        needs, total = shown.accuracy.least_size[1] + 34, sum(self._halves.sizes())
        if shown.accuracy.least_size != self.accuracy.chart.figure.least_size and not self.enlarged:
            top = max(total // 2, min(needs, total - 190))
            self._halves.setSizes([top, total - top])
        self.accuracy.show_figure(shown.accuracy)
        self.confusion.show_figure(shown.confusion)
        plain = "Assimilation" if shown.results.design.folds.is_other_speech else "Confusions"
        self.confusion.heading.setText("Change in confusions" if shown.difference else plain)
        self.difference.setText(shown.difference)
        self.difference.setVisible(bool(shown.difference))
        self.hint.setText(
            "Click one of the two to keep it alone" if shown.difference else "Click two points to compare"
        )
        self.hint.setVisible(len(shown.results.grid.cells) > 1)
        if shown.results is not self._results:
            self._results = shown.results
            self._show_table(shown.summary)
            self.notes.show_notes(shown.notes, most_lines=6 if len(shown.summary.table) <= 6 else 2)
            self.notes.setVisible(bool(shown.notes))
        rows = [list(shown.results.grid.cells).index(key) for key in shown.selected]
        if not set(rows) <= set(self.table.selected_rows()) or len(self.table.selected_rows()) == 2 > len(rows):
            self.table.select_rows(rows)

    def _show_table(self, summary: Readable) -> None:
        """Show it, with more room if its leading columns need that, or if that brings its intervals into view."""
        self.tools.hold(summary, "summary")
        self.table.show_table(summary.table, summary.formats, leading=summary.leading)
        (own, other), needs = self._below.sizes(), self.table.leading_width + 30
        most = int(_TABLE_SHARE * (own + other))
        last = max((j for j, name in enumerate(summary.table.column_names) if name.endswith("interval")), default=0)
        if (whole := sum(map(self.table.columnWidth, range(last + 1))) + 10) <= most:
            needs = max(needs, whole)
        if needs > own and not self.enlarged:
            wider = max(own, min(needs, most))
            self._below.setSizes([wider, own + other - wider])

    def _pick_rows(self) -> None:
        """Two rows are compared, the one that was selected before being the earlier."""
        if self._results and len(rows := self.table.selected_rows()):
            cells = list(self._results.grid.cells)
            keys = [cells[row] for row in (rows if len(rows) == 2 else rows[:1])]
            self.selected = tuple(sorted(keys, key=lambda key: key not in self.selected))
            self.refresh()

    def _pick_point(self, target: Target | None) -> None:
        """A second point is compared with the one before it."""
        if target and self._results:
            keys = tuple(key for key in self._results.grid.cells if key == target.value)
            self.selected = keys if target.value in self.selected else (*self.selected[-1:], *keys)
            self.refresh()
