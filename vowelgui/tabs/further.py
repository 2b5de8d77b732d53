"""The Further tab: the figure and table of each further analysis. It appears when a study has one."""

from typing import TYPE_CHECKING

from vowelgui.panels.card import Card, framed
from vowelgui.panels.table_view import TableView
from vowelgui.panels.widgets import STRETCH, Choice, column, row, splitter
from vowelgui.plotting.figure import Figure
from vowelgui.state import Workspace
from vowelgui.tabs.tab import Tab
from vowelgui.views.analyses import ANALYSES

if TYPE_CHECKING:
    import pyarrow as pa


class Further(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.analysis = Choice("The analysis to show", 22)
        self.card, self.table = Card(""), TableView(workspace.jobs)
        body = splitter("further", True, {self.card: 70, framed(self.table): 30})
        layout = column(row(self.analysis, STRETCH), body)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self.analysis.chosen.connect(self.refresh)
        workspace.results_changed.connect(self.refresh_if_seen)

    def refresh(self) -> None:
        results = self.workspace.results
        if not results or not results.analyses:
            return
        self.analysis.offer({name: analysis.title for name, analysis in ANALYSES.items() if name in results.analyses})
        name, analysis = self.analysis.value, ANALYSES[self.analysis.value]

        def work(monitor: object) -> tuple[str, Figure, "pa.Table"]:
            import pyarrow as pa

            table = results.table(name)
            return (
                analysis.title,
                analysis.figure(results, table.to_dict("records")),
                pa.Table.from_pandas(table, nthreads=1),
            )

        self.work("figure", work, self._show)

    def _show(self, shown: tuple[str, Figure, "pa.Table"]) -> None:
        self.card.heading.setText(shown[0])
        self.card.show_figure(shown[1])
        self.table.show_table(shown[2])
