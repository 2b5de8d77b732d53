"""What the tabs share: they work out their contents off the GUI thread, and only while they are seen."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QWidget

from core.monitor import Monitor
from core.study.view import Zoom
from vowelgui.panels.card import Card
from vowelgui.panels.shape_buttons import ENLARGE, RESTORE
from vowelgui.state import Workspace
from vowelgui.state.jobs import Job
from vowelgui.views.figure import Figure, Target


class Tab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.enlarged: Card | None = None
        self._zoom_names: dict[Card, str] = {}

    def toggle_enlarged(self, card: Card) -> None:
        self.enlarge(None if card is self.enlarged else card)
        self.refresh()

    def enlarge(self, card: Card | None) -> None:
        """Give one figure the whole tab, or with None show all."""
        self.enlarged = card
        for splitter in self.findChildren(QSplitter):
            for part in filter(None, map(splitter.widget, range(splitter.count()))):
                part.setVisible(card is None or part is card or part.isAncestorOf(card))
        for each in self.findChildren(Card):
            each.enlarge.set_shape(RESTORE if each is card else ENLARGE)

    def keep_zoom(self, card: Card, name: str) -> None:
        """Save the card's zoom in the document's view, under this name."""

        def keep(zoom: Zoom | None) -> None:
            others = {other: each for other, each in self.workspace.view.zoom.items() if other != name}
            self.workspace.set_view(zoom=others | {name: zoom} if zoom else others)

        self._zoom_names[card] = name
        card.chart.zoomed.connect(keep)

    def draw(self, card: Card, figure: Figure) -> None:
        card.show_figure(figure, self.workspace.view.zoom.get(self._zoom_names.get(card, "")))

    def pick_vowel(self, target: Target | None) -> None:
        self.workspace.toggle_vowel(target.vowel if target else None)

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_seen(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def work(self, lane: str, work: Callable[[Monitor], Any], show: Callable[[Any], None], title: str = "") -> None:
        """Work something out in the background and show it, unless another dataset is the current one by then.

        Work with a `title` may take long. It shows its progress, and gives way to newer work.
        """
        document = self.workspace.current
        dataset = document and document.dataset

        def done(result: Any) -> None:
            if document is self.workspace.current and dataset is (document and document.dataset):
                show(result)

        self.workspace.jobs.start(Job(work, done, (self, lane), title, patient=not title, is_brief=True))
