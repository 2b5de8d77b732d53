"""What has been added to the dataset: joined tables, numbers cut into groups, and recoded vowels."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from core.data.additions import Cut
from core.data.source import Source
from core.words import counted
from vowelgui.panels.joining import ask_keys
from vowelgui.panels.widgets import STRETCH, add_action, column, holding, link, literal, row
from vowelgui.state import Workspace
from vowelgui.state.adding import change_additions


class Additions(QWidget):
    join_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.menu = workspace, QMenu(self)
        add_action(self.menu, "Join a table of talkers or words…", self.join_wanted.emit)
        add_action(self.menu, "Cut a number into groups…", self.cut)
        add_action(self.menu, "Recode vowels by rule…", self.recode)
        self.button = link("Join, group or recode", self.menu, "Add columns or vowel classes. The file is not changed.")
        # By the title of what they change and remove.
        self.links: dict[str, tuple[QToolButton, QToolButton]] = {}
        self._shown, self._lines = Source(), QWidget()
        self._layout = column(row(self.button, STRETCH), self._lines, spacing=0)
        self.setLayout(self._layout)
        workspace.study_changed.connect(self._refresh)

    def cut(self, earlier: Cut | None = None) -> None:
        from vowelgui.panels.cutting import CutDialog

        document = self.workspace.current
        assert document

        def done(cut: Cut) -> None:
            others = (each for each in document.study.data.cuts if each != earlier and each.column != cut.column)
            change_additions(self.workspace, document, cuts=(*others, cut))

        CutDialog(self, self.workspace.jobs, document.dataset, earlier, done).open()

    def recode(self) -> None:
        from vowelgui.panels.recoding import RecodeDialog

        document = self.workspace.current
        assert document
        RecodeDialog(
            self,
            self.workspace.jobs,
            document.prepared,
            lambda rules: change_additions(self.workspace, document, recodes=rules),
        ).open()

    def _refresh(self) -> None:
        source, document = self.workspace.study.data, self.workspace.current
        if source == self._shown:
            return
        self._shown, self.links = source, {}
        for join in source.joins if document else ():
            assert document
            others = tuple(each for each in source.joins if each != join)
            change = partial(ask_keys, self, self.workspace, document, join)
            self._add_line(Path(join.file).name, f"Joined by {join.on}", change, joins=others)
        for cut in source.cuts:
            rest = tuple(each for each in source.cuts if each != cut)
            self._add_line(cut.name, f"Cut from {cut.column}", partial(self.cut, cut), cuts=rest)
        if source.recodes:
            tip = "\n".join(rule.describe() for rule in source.recodes)
            self._add_line(counted(len(source.recodes), "recoding rule"), tip, self.recode, recodes=())
        lines = holding(column(*(row(name, STRETCH, remove) for name, remove in self.links.values()), spacing=0))
        self._layout.replaceWidget(self._lines, lines)
        # One of the old links may still be handling its click.
        self._lines.hide()
        self._lines.deleteLater()
        self._lines = lines

    def _add_line(self, title: str, tip: str, change: Callable[[], object], **without: object) -> None:
        def remove() -> None:
            if self.workspace.current:
                change_additions(self.workspace, self.workspace.current, None, **without)

        name = link(literal(f"+ {title}"), change, f"{tip}\nClick to change it.")
        name.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        name.setMinimumWidth(40)
        self.links[title] = name, link("✕", remove, "Take this away")
