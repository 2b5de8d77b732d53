"""Choosing the accounts to compare."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QCheckBox, QToolButton, QWidget

from core.data.preparation import Prepared
from core.errors import InputError, Unsupported
from core.evaluation.folds import usable
from core.monitor import Monitor
from core.normalization import ACCOUNTS, FAMILIES, Account, OwnAccount
from core.study import Study
from vowelgui.panels.help import HelpButton
from vowelgui.panels.own_account import OwnAccountDialog
from vowelgui.panels.widgets import STRETCH, Fold, column, holding, label, link, literal, row, set_tip
from vowelgui.state import Workspace
from vowelgui.state.jobs import Job

USUAL = Study().normalizers


class _Question(NamedTuple):
    prepared: Prepared
    study: Study


def describe(account: Account) -> str:
    """Give an account's formula and source."""
    lines = [account.formula, account.source or ("No normalization" if account.name == "hz" else "Your own")]
    if account.needs_labels:
        lines.append("* Needs the talker's vowel labels.")
    return "\n".join(lines)


def unsupported(prepared: Prepared, study: Study, monitor: Monitor) -> dict[str, str]:
    """Return the accounts that no cue set can use, with the reason."""
    try:
        prepared = usable(prepared, study.split)
        rows = {cues: np.flatnonzero(prepared.tokens.has_all(cues)) for cues in study.cues if cues}
    except InputError:
        return {}  # Train will say so, and it is no fault of any account.
    reasons: dict[str, str] = {}
    for name in study.normalizers:
        monitor.check()
        normalizer = study.normalizer(name, prepared)
        for cues in rows:
            try:
                normalizer.matrix(cues, rows[cues])
                reasons.pop(name, None)
                break
            except Unsupported as reason:
                reasons[name] = str(reason)
    return reasons


class Normalizers(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.boxes = {name: QCheckBox(literal(account.label)) for name, account in ACCOUNTS.items()}
        self._reasons: dict[str, str] = {}
        self._asked: _Question | None = None
        self.formula = label(style="muted", wraps=True)
        self.formula.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.formula.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 2)
        more = column(spacing=0)
        for family in dict.fromkeys([*FAMILIES, *(account.family for account in ACCOUNTS.values())]):
            if names := [name for name in ACCOUNTS if ACCOUNTS[name].family == family and name not in USUAL]:
                more.addSpacing(3)
                more.addWidget(label(family.capitalize(), "muted"))
                for name in names:
                    more.addWidget(self.boxes[name])
        self.own = link("An account of your own…", self._ask_own, "Choose a scale, a location and a spread, or a chain")
        more.addLayout(row(self.own, STRETCH))
        self.remove_links: dict[str, QToolButton] = {}
        self._own_lines: dict[str, QWidget] = {}
        self._usual = column(*(self.boxes[name] for name in USUAL), spacing=0)
        self.more = Fold("More normalizers", more)
        self.all = link(
            "All",
            lambda: workspace.edit(normalizers=tuple(workspace.study.accounts)),
            "Every account. The results say why, if the data cannot support one.",
        )
        self.usual = link("Usual", lambda: workspace.edit(normalizers=USUAL), "The four of Escudero & Bion")
        self.help = HelpButton("Normalizer")
        self.setLayout(
            column(
                row(label("Normalizers", "heading"), self.help, STRETCH, self.usual, self.all),
                self._usual,
                self.formula,
                self.more,
                spacing=2,
            )
        )
        for name, box in self.boxes.items():
            box.setObjectName(name)
            box.installEventFilter(self)
            box.clicked.connect(self._tick)
        self.formula.setText("Point at a normalizer to see its formula and source.")
        # Trying every account on a large dataset takes seconds, so the folded ones wait until they are seen.
        self.more.button.toggled.connect(self._refresh)
        workspace.study_changed.connect(self._refresh)
        workspace.tokens_changed.connect(self._refresh)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.FocusIn) and watched.objectName() in USUAL:
            self.formula.setText(describe(ACCOUNTS[watched.objectName()]))
        return False

    def _tick(self) -> None:
        ticked = [name for name, box in self.boxes.items() if box.isChecked()]
        kept = [name for name in self.workspace.study.normalizers if name in ticked]
        self.workspace.edit(normalizers=tuple(dict.fromkeys([*kept, *ticked])))

    def _ask_own(self) -> None:
        def add(account: OwnAccount) -> None:
            study = self.workspace.study
            self.workspace.edit(
                own_accounts=(*study.own_accounts, account), normalizers=(*study.normalizers, account.name)
            )

        OwnAccountDialog(self, self.workspace.study.own_accounts, add).open()

    def _remove_own(self, name: str) -> None:
        self.workspace.change_study(self.workspace.study.without_account(name))

    def _list_own(self, study: Study) -> None:
        """Have a box for each of the study's own accounts, under the usual ones."""
        names = [each.name for each in study.own_accounts]
        for name in [name for name in self._own_lines if name not in names]:
            del self.boxes[name], self.remove_links[name]
            self._own_lines[name].hide()
            self._own_lines.pop(name).deleteLater()
        for name in names:
            if name not in self._own_lines:
                self.boxes[name] = QCheckBox()
                self.boxes[name].clicked.connect(self._tick)
                self.remove_links[name] = link("✕", partial(self._remove_own, name), "Remove this account")
                self._own_lines[name] = holding(row(self.boxes[name], STRETCH, self.remove_links[name]))
                self._usual.addWidget(self._own_lines[name])
            self.boxes[name].setText(study.accounts[name].label)

    def _refresh(self) -> None:
        study = self.workspace.study
        self._list_own(study)
        if document := self.workspace.current:
            seen = tuple(study.accounts) if self.more.button.isChecked() else (*USUAL, *self._own_lines)
            question = _Question(document.prepared, study.normalizing().replace(normalizers=seen, split=study.split))
            if question != self._asked:
                self._asked = question
                self.workspace.jobs.start(Job(lambda monitor: unsupported(*question, monitor), self._show, self))
        self._show(self._reasons)

    def _show(self, reasons: dict[str, str]) -> None:
        self._reasons, chosen, accounts = reasons, self.workspace.study.normalizers, self.workspace.study.accounts
        for name, box in self.boxes.items():
            box.setChecked(name in chosen)
            box.setEnabled(name in chosen or name not in reasons)
            set_tip(
                box, describe(accounts[name]) + (f"\n\nNot for this data: {reasons[name]}." if name in reasons else "")
            )
        further = len(set(chosen) - {*USUAL, *self._own_lines})
        self.more.set_title(f"More normalizers ({further} chosen)" if further else "More normalizers")
