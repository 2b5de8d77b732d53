"""The Further tab: the figure and table of each further analysis. It appears when a study has one."""

from typing import TYPE_CHECKING

from vowelgui.panels.card import Card, framed
from vowelgui.panels.table_view import TableView
from vowelgui.panels.widgets import STRETCH, Choice, column, row, splitter
from vowelgui.state import Workspace
from vowelgui.tabs.tab import Tab
from vowelgui.views.figure import Figure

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
        import pyarrow as pa

        from core.analyses import ANALYSES
        from vowelgui.views.analyses import analysis_figure

        self.analysis.offer({name: ANALYSES[name].title for name in results.analyses})
        analysis = ANALYSES[self.analysis.value]

        def work(monitor: object) -> tuple[str, Figure, pa.Table]:
            table = pa.Table.from_pandas(results.table(analysis.name), preserve_index=False, nthreads=1)
            return analysis.title, analysis_figure(analysis, results), table

        self.work("figure", work, self._show)

    def _show(self, shown: tuple[str, Figure, "pa.Table"]) -> None:
        title, figure, table = shown
        self.card.heading.setText(title)
        self.card.show_figure(figure)
        self.table.show_table(table)
