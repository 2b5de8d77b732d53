"""Saying how a file is laid out, with a live preview of what that gives."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from core.data.dataset import Dataset
from core.data.source import ALL_SHEETS, RESPONSE_ROLES, ROLES, SEPARATORS, Source
from core.errors import Answer
from core.reading import headers
from core.reading.layout import canonical_role
from core.reading.sheets import all_sheets
from vowelgui.panels.card import framed
from vowelgui.panels.part_dialog import PartDialog
from vowelgui.panels.table_view import TableView
from vowelgui.panels.widgets import STRETCH, Banner, Choice, buttons, column, label, link, literal, row, set_tip
from vowelgui.state.import_preview import Preview, preview
from vowelgui.state.jobs import Job, Jobs

_MOST_ANSWERS = 5
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "cp1251": "Cyrillic",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_TITLES = {"time": "Time point", "token": "Token id", "start": "Start time", "end": "End time"}


class ImportDialog(QDialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, source: Source, done: Callable[[Dataset], None], responses: bool = False
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Read {source.name}")
        self.jobs, self.responses, self.shown = jobs, responses, Preview()
        columns = {canonical_role(role): name for role, name in source.columns.items()}
        self.source = source.without_checksums().replace(columns=columns, doubts="ask")
        # Why the dialog has reshaped the table by itself, if it has.
        self._proposal = ""
        titles = {
            "sheet": "Sheet",
            "encoding": "Encoding",
            "separator": "Separator",
            "decimal": "Decimal mark",
            "header_row": "Header row",
            "duration_unit": "Duration unit",
            "stack": "Rows",
        }
        self.layout_choices = {name: Choice(title, 16) for name, title in titles.items()}
        self.role_choices = {role: Choice(role, 13) for role in ROLES if responses or role not in RESPONSE_ROLES}
        self.part_links = {
            role: link("Part…", partial(self._choose_part, role), "Take it from part of a column, or from two")
            for role in ("talker", "vowel", "token")
        }
        self.points = QLineEdit(", ".join(f"{role}={name}" for role, name in source.columns.items() if "@" in role))
        self.points.setPlaceholderText(
            "Only if they are not recognized, such as F1@25=F1A, F2@25=F2A, F1@50=F1B, F2@50=F2B"
        )
        self.points.editingFinished.connect(self._type_points)

        layout, roles = QGridLayout(), QGridLayout()
        for i, (name, choice) in enumerate(self.layout_choices.items()):
            layout.addWidget(label(titles[name]), i, 0)
            layout.addWidget(choice, i, 1)
            choice.chosen.connect(partial(self._choose_layout, name))
        self.letters = label(style="muted")
        self.letters.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        set_tip(self.letters, "Some cells as this encoding reads them")
        layout.addWidget(self.letters, list(titles).index("encoding"), 2)
        layout.setColumnMinimumWidth(2, 110)
        half = -(-len(self.role_choices) // 2)
        for i, (role, choice) in enumerate(self.role_choices.items()):
            roles.addWidget(label(_TITLES.get(role, role.capitalize())), i % half, 3 * (i // half))
            roles.addWidget(choice, i % half, 3 * (i // half) + 1)
            roles.setColumnStretch(3 * (i // half) + 1, 1)
            if role in self.part_links:
                roles.addWidget(self.part_links[role], i % half, 3 * (i // half) + 2)
            choice.chosen.connect(lambda role=role, choice=choice: self._set_role(role, choice.value))
        set_tip(self.role_choices["time"], "For a table with a row per time point: the column that says which point")
        set_tip(self.role_choices["token"], "For a table with a row per time point: the column that names the token")

        self.view, self.problem, self.report = TableView(jobs), Banner(), label(wraps=True)
        self.answers = [QPushButton(autoDefault=False) for _ in range(_MOST_ANSWERS)]
        for i, button in enumerate(self.answers):
            button.setObjectName("answer")
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda _, i=i: self._answer(self.shown.answers[i]))
        box = buttons(self, "Open")
        self.open_button = box.button(QDialogButtonBox.StandardButton.Ok)
        top = row(
            column(label("File", "heading"), layout, STRETCH),
            column(label("Columns", "heading"), roles, STRETCH),
            spacing=24,
        )
        top.setStretch(1, 1)
        frame = framed(self.view)
        whole = column(
            top,
            row(label("Time points in columns"), self.points),
            frame,
            self.problem,
            column(*self.answers, spacing=2),
            self.report,
            box,
            spacing=8,
            margin=12,
        )
        whole.setStretchFactor(frame, 1)
        self.setLayout(whole)
        self.resize(980, 640)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        for lane in (self, self.view):
            self.finished.connect(lambda _, lane=lane: jobs.cancel(lane))
        self.accepted.connect(lambda: done(self.shown.dataset) if self.shown.dataset else None)
        self._read(self.source)

    def _choose_layout(self, name: str) -> None:
        # Another sheet, separator or header gives other columns, so the roles are guessed anew.
        columns = {} if name in ("sheet", "separator", "header_row", "stack") else self.source.columns
        self._proposal = ""
        self._read(self.source.replace(columns=columns, **{name: self.layout_choices[name].value}))

    def _answer(self, answer: Answer) -> None:
        self._read(self.source.answered(answer))

    def _set_role(self, role: str, notation: str | None) -> None:
        columns = {other: name for other, name in self.source.columns.items() if other != role}
        self._read(self.source.replace(columns=columns if notation is None else columns | {role: notation}))

    def _choose_part(self, role: str) -> None:
        if self.shown.table:
            PartDialog(self, self.shown.table, self.shown.roles.get(role, ""), partial(self._set_role, role)).open()

    def _type_points(self) -> None:
        pairs = (pair.partition("=") for pair in self.points.text().split(",") if pair.strip())
        columns = {role: name for role, name in self.source.columns.items() if role in ROLES}
        columns |= {role.strip(): name.strip() for role, _, name in pairs}
        if columns != self.source.columns:
            self._read(self.source.replace(columns=columns))

    def _read(self, source: Source) -> None:
        self.source = source
        self.open_button.setEnabled(False)
        self.report.setText("Reading…")
        for button in self.answers:
            button.hide()
        self.jobs.start(Job(partial(preview, source, not self.responses), self._show, self))

    def _show(self, shown: Preview) -> None:
        if shown.answers and {"yes", *ALL_SHEETS} & set(shown.answers[0].options.values()):
            # A reshaping is best judged by what it gives.
            self._proposal = f"{self._proposal} {shown.report}".strip()
            self._answer(shown.answers[0])
            return
        self.shown = shown
        self.open_button.setEnabled(shown.dataset is not None)
        self.report.setText(shown.report if shown.dataset else "")
        proposal = self._proposal and f"{self._proposal} The table above shows how it would be read."
        self.problem.say("\n".join(filter(None, [proposal, "" if shown.dataset else shown.report])))
        for i, button in enumerate(self.answers):
            button.setVisible(i < len(shown.answers))
        for button, answer in zip(self.answers, shown.answers, strict=False):
            whose = f"   ({', '.join(answer.columns.values())})" if answer.title[0].isdigit() else ""
            button.setText(literal(answer.title + whose))
        self.letters.setText(shown.letters)
        self._offer_layouts(shown)
        self._offer_roles(shown)
        self.view.show_table(shown.rows)

    def _offer_layouts(self, shown: Preview) -> None:
        """Offer each reading option. Its first entry is the guess, and says what that was."""
        found = shown.table.dialect if shown.table else Source()
        options: dict[str, dict[Any, str]] = {
            "sheet": ({all_sheets(shown.sheets): "All sheets"} if shown.sheets[1:] else {})
            | {n: n for n in shown.sheets},
            "encoding": _ENCODINGS,
            "separator": {name: name.capitalize() for name in SEPARATORS},
            "decimal": {"point": "Point (1.5)", "comma": "Comma (1,5)"},
            "header_row": {"none": "None", **{n: str(n) for n in range(1, 101)}},
            "duration_unit": {"s": "Seconds", "ms": "Milliseconds"},
            "stack": {"yes": "Stacked", "no": "As in the file"},
        }
        unused = ("encoding", "separator") if shown.sheets else ("sheet",)
        for name, choice in self.layout_choices.items():
            automatic, value = getattr(Source(), name), getattr(self.source, name)
            guess = options[name].get(getattr(found, name)) if value == automatic else None
            first = {automatic: f"Auto: {guess}" if guess else "Auto"}
            first.setdefault(value, str(value))
            choice.show_options(first | options[name], value)
            choice.setEnabled(name not in unused)

    def _offer_roles(self, shown: Preview) -> None:
        """Offer the columns for each role, and for the talker also its guess joined with each group."""
        names = {name: name for name in shown.table.columns} if shown.table else {}
        groups = headers.named("gender", names) + headers.named("group", names)
        for role, choice in self.role_choices.items():
            given, guess = self.source.columns.get(role), shown.roles.get(role, "")
            joined = [f"{group}+{guess}" for group in groups if role == "talker" and guess in names]
            if not guess:
                guess = "time points" if any(other.startswith(f"{role}@") for other in shown.roles) else "not found"
            first = {None: f"Auto: {guess}" if given is None else "Auto", "": "None"}
            choice.show_options(first | {name: name for name in (given, *joined) if name} | names, given)
