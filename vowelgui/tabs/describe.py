"""The Describe tab: a paper's tables of the corpus, each with its figure. None of it needs training."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QPushButton

from core.words import counted, listed
from vowelgui.panels.card import Card, framed
from vowelgui.panels.notes import Notes
from vowelgui.panels.table_tools import TableTools
from vowelgui.panels.table_view import TableView
from vowelgui.panels.widgets import STRETCH, Choice, add_action, column, holding, label, link, literal, row, splitter
from vowelgui.state import Document, Workspace
from vowelgui.tabs.tab import Tab
from vowelgui.views.figure import Figure
from vowelgui.views.topics import MEASURES, TOPICS, Answer, Question, answer

_GLOSSARY = {"variation": ("Share of the variation",), "overlap": ("Pillai score",)}


class Describe(Tab):
    export_wanted = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._asked: Question | None = None
        self.topic, self.account = Choice("What to describe", 23), Choice("The normalizer to show", 10)
        self.topic.offer(TOPICS)
        self.measure, self.against = Choice("What to plot", 10), Choice("The talkers' column to plot against", 10)
        self.by_menu, self.pairs_menu = QMenu(self), QMenu(self)
        self.by = link("By", self.by_menu, "The columns that group the means, and get a share of the variation")
        self.pair = Choice("First vowel", 6), Choice("Second vowel", 6)
        self.add_pair, self.pairs = QPushButton("Add"), link("", self.pairs_menu, "Click a pair to remove it")
        self._pairing = holding(row(label("Pair"), *self.pair, self.add_pair, self.pairs, STRETCH))
        self._against = holding(row(label("against"), self.against))
        self.export = link("Export all…", self.export_wanted.emit, "Write every table and the methods into a folder")
        self.card, self.table, self.notes = Card(""), TableView(workspace.jobs), Notes()
        self.tools = TableTools(workspace)
        self._body = splitter("describe", True, {self.card: 58, framed(self.tools, self.table, self.notes): 42})
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setAccessibleName("Methods text")
        self.copy_text = link("Copy", lambda: QGuiApplication.clipboard().setText(self.text.toPlainText()))
        choices = self.topic, self.account, self.measure, self._against, self.by, self.copy_text
        layout = column(row(*choices, STRETCH, self.export), self._pairing, self._body, self.text)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)

        self._show_controls()
        self.by_menu.aboutToShow.connect(self._offer_columns)
        self.pairs_menu.aboutToShow.connect(self._offer_pairs)
        self.add_pair.clicked.connect(self._add_pair)
        for choice in (self.topic, self.account, self.measure, self.against, *self.pair):
            choice.chosen.connect(self.refresh)
        for signal in (workspace.study_changed, workspace.tokens_changed, workspace.results_changed):
            signal.connect(self.refresh_if_seen)

    def refresh(self) -> None:
        document, topic = self.workspace.current, self.topic.value
        self.setEnabled(document is not None)
        self._show_controls()
        if not document:
            self._asked = None
            self._show(topic, Answer(Figure()))
            return
        self._offer(document)
        results = document.results
        design = results.design if topic == "methods" and results and not document.stale else None
        chosen = self.account.value, self.against.value, self.measure.value
        question = Question(topic, document.study, document.prepared, *chosen, design)
        if question != self._asked:
            self._asked = question
            self.work("answer", partial(answer, question), partial(self._show, topic), "Describing")

    def _show_controls(self) -> None:
        for widget, topics in {
            self.account: ("means", "talker_means", "areas", "trends", "overlap"),
            self.measure: ("trends", "overlap"),
            self._against: ("areas", "trends", "overlap"),
            self.by: ("means", "variation"),
            self._pairing: ("overlap",),
            self._body: set(TOPICS) - {"methods"},
            self.text: ("methods",),
            self.copy_text: ("methods",),
        }.items():
            widget.setVisible(self.topic.value in topics)

    def _offer(self, document: Document) -> None:
        study, names = document.study, document.dataset.telling_columns
        self.account.offer({name: study.accounts[name].label for name in ("hz", *study.normalizers)})
        cues = {cue: cue for cues in study.cues for cue in cues}
        self.measure.offer(MEASURES if self.topic.value == "overlap" else cues)
        self.against.offer({name: name for name in names} or {"": "nothing"})
        self._against.setEnabled(bool(names))
        vowels = document.prepared.tokens.vowel.names
        for choice, default in zip(self.pair, (vowels[:1], vowels[1:2]), strict=True):
            choice.offer({name: name for name in vowels}, *default)
        pair, pairs = tuple(choice.value for choice in self.pair), study.describe.pairs
        self.add_pair.setEnabled(pair[0] != pair[1] and pair not in pairs and pair[::-1] not in pairs)
        self.pairs.setText(f"{counted(len(pairs), 'pair')} ▾")
        self.pairs.setVisible(bool(pairs))
        by = listed(study.describe.by, 2)[:40] or (
            "vowel alone" if self.topic.value == "means" else "the usual columns"
        )
        self.by.setText(literal(f"By {by} ▾"))

    def _offer_columns(self) -> None:
        assert self.workspace.current
        dataset, by = self.workspace.current.dataset, self.workspace.study.describe.by
        # A measurement of each token would make a group of each.
        of_tokens = (
            name
            for name in dataset.filled_columns
            if name not in dataset.other_cues or dataset.column(name).has_few_values
        )
        self.by_menu.clear()
        for name in dict.fromkeys([*dataset.telling_columns, *of_tokens, *by]):
            toggled = tuple(each for each in by if each != name) if name in by else (*by, name)
            add_action(self.by_menu, literal(name), partial(self._edit, by=toggled), name in by)
        if self.by_menu.isEmpty():
            self.by_menu.addAction("The data has no further columns. Join a table that has.").setEnabled(False)

    def _offer_pairs(self) -> None:
        pairs = self.workspace.study.describe.pairs
        self.pairs_menu.clear()
        for pair in pairs:
            others = tuple(each for each in pairs if each != pair)
            add_action(self.pairs_menu, literal(" and ".join(pair)), partial(self._edit, pairs=others), True)

    def _add_pair(self) -> None:
        self._edit(pairs=(*self.workspace.study.describe.pairs, tuple(choice.value for choice in self.pair)))

    def _edit(self, **changes: object) -> None:
        self.workspace.edit(describe=self.workspace.study.describe.replace(**changes))

    def _show(self, topic: str, shown: Answer) -> None:
        self.card.set_heading(TOPICS[topic], _GLOSSARY.get(topic, ()))
        self.card.show_figure(shown.figure)
        self.text.setPlainText(shown.text)
        self.tools.hold(shown.table, topic)
        if shown.table:
            self.table.show_table(shown.table.table, shown.table.formats)
        else:
            self.table.show_table(None)
        self.notes.show_notes(list(shown.notes), most_lines=1)
        self.notes.setVisible(bool(shown.notes))
