"""The study's rules of one stage, each with a link that moves it to the other stage and one that removes it."""

from functools import partial

from PySide6.QtWidgets import QToolButton, QWidget

from core.data import rule_editing
from core.data.preparation import Stage
from core.data.rules import Filter
from core.words import listed
from vowelgui.panels.widgets import STRETCH, column, holding, label, link, row, scrolling, set_tip
from vowelgui.state import Workspace

_MOVES: dict[Stage, tuple[str, str]] = {
    "filters": ("Make it cleaning", "Discard these tokens before normalizing, so that they shape no talker's values"),
    "cleaning": ("Make it a filter", "Let these tokens normalize their talker, and leave them out only afterwards"),
}
_MOST_LINES = 7


def kept_by(rule: Filter) -> str:
    """Say what a rule lets through, such as "vowel: only GOOSE"."""
    parts = []
    for word, names in (("only", rule.keep), ("not", rule.drop)):
        if names:
            parts.append(f"{word} {listed((name or '(empty)' for name in names), 3, 'or')}")
    if rule.has_range:
        parts.append("{:g} to {:g}".format(*rule.span))
    return f"{rule.column}: {', '.join(parts)}"


class Rules(QWidget):
    def __init__(self, workspace: Workspace, stage: Stage) -> None:
        super().__init__()
        self.workspace, self.stage = workspace, stage
        self.move_links: dict[Filter, QToolButton] = {}
        self.remove_links: dict[Filter, QToolButton] = {}
        self._area = scrolling(QWidget())
        self.setLayout(column(self._area))
        self.hide()
        self._titles: dict[Filter, str] = {}
        workspace.study_changed.connect(self._refresh)
        workspace.tokens_changed.connect(self._refresh)

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def showEvent(self, event: object) -> None:
        self._fit()

    def _refresh(self) -> None:
        rules = {rule: self._title(rule) for rule in getattr(self.workspace.study.preparation, self.stage)}
        if rules == self._titles:
            return
        self._titles = rules
        text, tip = _MOVES[self.stage]
        self.move_links = {rule: link(text, partial(self._move, rule), tip) for rule in rules}
        self.remove_links = {rule: link("✕", partial(self._remove, rule), "Remove this rule") for rule in rules}
        lines = column(spacing=0)
        for rule in rules:
            title = label(rules[rule], wraps=True)
            set_tip(title, f"Leaves out a token if its {rule.describe()}.")
            lines.addWidget(title)
            lines.addLayout(row(self.move_links[rule], STRETCH, self.remove_links[rule]))
        # One of the old links may still be handling its click.
        self._area.takeWidget().deleteLater()
        self.setVisible(bool(rules))
        self._area.setWidget(holding(lines))
        self._fit()

    def _title(self, rule: Filter) -> str:
        document = self.workspace.current
        if not document or not document.prepared.lapsed or rule not in getattr(document.prepared_for, self.stage):
            return kept_by(rule)
        applied = getattr(document.prepared.preparation, self.stage)
        if rule in applied:
            return kept_by(rule)
        in_part = any(each.column == rule.column for each in applied)
        return f"{kept_by(rule)} ({'applies only in part' if in_part else 'no longer applies'})"

    def _fit(self) -> None:
        """Be as tall as the rules, up to a height from which they scroll."""
        if content := self._area.widget():
            self.setFixedHeight(
                min(max(content.heightForWidth(self.width()), 0), _MOST_LINES * self.fontMetrics().height())
            )

    def _move(self, rule: Filter) -> None:
        self.workspace.edit(preparation=rule_editing.moved(self.workspace.study.preparation, self.stage, rule))

    def _remove(self, rule: Filter) -> None:
        settings = self.workspace.study.preparation
        self.workspace.edit(preparation=rule_editing.without_rules(settings, rule.__eq__, [self.stage]))
