"""The Further tab: the figure and table of each further analysis. It appears when a study has one."""

from core.export.readable import Readable
from vowelgui.panels.card import Card, framed
from vowelgui.panels.table_tools import TableTools
from vowelgui.panels.table_view import TableView
from vowelgui.panels.widgets import STRETCH, Choice, column, row, splitter
from vowelgui.state import Workspace
from vowelgui.tabs.tab import Tab
from vowelgui.views.figure import Figure


class Further(Tab):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.analysis = Choice("The analysis to show", 22)
        self.card, self.table, self.tools = Card(""), TableView(workspace.jobs), TableTools(workspace)
        body = splitter("further", True, {self.card: 66, framed(self.tools, self.table): 34})
        layout = column(row(self.analysis, STRETCH), body)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)
        self.analysis.chosen.connect(self.refresh)
        workspace.results_changed.connect(self.refresh_if_seen)

    def refresh(self) -> None:
        results = self.workspace.results
        if not results or not results.analyses:
            return
        from core.export.paper_tables import further_table, further_titles
        from vowelgui.views.analyses import further_figure

        self.analysis.offer({name: further_titles()[name] for name in results.analyses})
        name = self.analysis.value
        self.work("figure", lambda _: (name, further_figure(name, results), further_table(results, name)), self._show)

    def _show(self, shown: tuple[str, Figure, Readable]) -> None:
        name, figure, table = shown
        self.card.heading.setText(self.analysis.options[name])
        self.card.show_figure(figure)
        self.tools.hold(table, name)
        self.table.show_table(table.table, table.formats)
