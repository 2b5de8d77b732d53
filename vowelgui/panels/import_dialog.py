"""Saying how a file is laid out, with a live preview of what that gives."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QWidget

from core.data.dataset import Dataset
from core.data.preparation import Preparation, prepare
from core.data.source import RESPONSE_ROLES, ROLES, SEPARATORS, Source
from core.errors import InputError
from core.monitor import Monitor
from core.reading import headers
from core.reading.files import read_table
from core.reading.guessing import guess_layout
from core.reading.layout import canonical_role
from core.reading.load import load
from core.reading.table import Table
from core.reading.workbook import SeveralSheets
from core.words import counted, listed
from vowelgui.panels.card import framed
from vowelgui.panels.part_dialog import PartDialog
from vowelgui.panels.table_view import TableView
from vowelgui.panels.widgets import STRETCH, Banner, Choice, buttons, column, label, link, row, set_tip
from vowelgui.state.jobs import Job, Jobs

_PREVIEW_ROWS = 200
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, no mark",
    "cp1252": "Western (Windows)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_TITLES = {"time": "Time point", "token": "Token id", "start": "Start time", "end": "End time"}


@dataclass
class Preview:
    table: Table | None = None
    sheets: tuple[str, ...] = ()
    roles: dict[str, str] = field(default_factory=dict)
    dataset: Dataset | None = None
    report: str = ""


def preview(source: Source, needs_vowel: bool, monitor: Monitor) -> Preview:
    """Read as far as the layout allows, and report what that gives or what stops it."""
    result = Preview()
    try:
        result.table = read_table(source.paths[0], source, monitor)
        result.sheets = result.table.sheets
        result.roles = guess_layout(result.table, source.columns, needs_vowel).columns
        result.dataset = dataset = load(source, monitor, needs_vowel)
    except InputError as error:
        result.report = str(error)
        result.sheets = tuple(error.sheets) if isinstance(error, SeveralSheets) else result.sheets
        return result
    talkers, vowels = dataset.talker.names, dataset.vowel.names
    prepared = prepare(dataset, Preparation())
    cues = prepared.summary()["cues"]
    means = ", ".join(f"{cue} {values['mean']:.0f} {dataset.cue(cue).unit}" for cue, values in cues.items())
    lines = [
        f"{counted(len(dataset), 'token')} from {counted(dataset.rows, 'row')}. Means: {means}.",
        f"{counted(len(talkers), 'talker')}: {listed(talkers, 5)}. "
        f"{counted(len(vowels), 'vowel')}: {listed(vowels, 14)}.",
    ]
    result.report = "\n".join([*lines, *prepared.notes()[:3]])
    return result


class ImportDialog(QDialog):
    def __init__(
        self, parent: QWidget, jobs: Jobs, source: Source, done: Callable[[Dataset], None], responses: bool = False
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Read {source.name}")
        self.jobs, self.responses, self.shown = jobs, responses, Preview()
        self.source = source.replace(
            checksums=(), columns={canonical_role(role): name for role, name in source.columns.items()}
        )
        titles = {
            "sheet": "Sheet",
            "encoding": "Encoding",
            "separator": "Separator",
            "decimal": "Decimal mark",
            "header_row": "Header row",
            "duration_unit": "Duration unit",
        }
        self.layout_choices = {name: Choice(title, 13) for name, title in titles.items()}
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
        columns = {} if name in ("sheet", "separator", "header_row") else self.source.columns
        self._read(self.source.replace(columns=columns, **{name: self.layout_choices[name].value}))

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
        self.jobs.start(Job(partial(preview, source, not self.responses), self._show, self))

    def _show(self, shown: Preview) -> None:
        self.shown = shown
        self.open_button.setEnabled(shown.dataset is not None)
        self.report.setText(shown.report if shown.dataset else "")
        self.problem.say("" if shown.dataset else shown.report)
        self._offer_layouts(shown)
        self._offer_roles(shown)
        if not shown.table:
            self.view.show_table(None)
            return
        titles = {name: f"{name} → {role}" for role, name in shown.roles.items() if name.casefold() != role.casefold()}
        columns = {titles.get(name, name): cells.slice(0, _PREVIEW_ROWS) for name, cells in shown.table.columns.items()}
        self.view.show_table(pa.table(columns))

    def _offer_layouts(self, shown: Preview) -> None:
        """Offer each reading option. Its first entry is the guess, and says what that was."""
        found = shown.table.dialect if shown.table else Source()
        options: dict[str, dict[Any, str]] = {
            "sheet": {name: name for name in shown.sheets},
            "encoding": _ENCODINGS,
            "separator": {name: name.capitalize() for name in SEPARATORS},
            "decimal": {"point": "Point (1.5)", "comma": "Comma (1,5)"},
            "header_row": {"none": "None", **{n: str(n) for n in range(1, 101)}},
            "duration_unit": {"s": "Seconds", "ms": "Milliseconds"},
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
