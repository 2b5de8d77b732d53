"""What an analysis is. The runner, the exports, the command line and the window all learn of one from here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from core.data.dataset import Dataset
from core.data.preparation import Prepared
from core.data.source import Source
from core.errors import InputError
from core.evaluation.design import Design
from core.monitor import Monitor
from core.settings import converted
from core.study import Study
from core.words import quoted

# What the user gives an analysis: only a tick, some whole numbers, two vowels, responses or stimuli.
Asks = Literal["nothing", "numbers", "vowels", "responses", "stimuli"]
_TYPES: dict[Asks, Any] = {"nothing": bool, "numbers": tuple[int, ...], "vowels": tuple[str, ...]}


@dataclass(frozen=True)
class Context:
    """What an analysis has to work with."""

    design: Design
    setting: Any
    # The study's other tables, such as its responses, by their fields.
    tables: Mapping[str, Dataset]
    monitor: Monitor
    threads: int
    # For what a reader of its table should know.
    notes: list[str]
    # For its further tables, by name.
    more: dict[str, pd.DataFrame] = field(default_factory=dict)


@dataclass(frozen=True)
class Analysis:
    # Of its table, and so of its file.
    name: str
    title: str
    summary: str
    run: Callable[[Context], pd.DataFrame]
    # The column to plot for each normalizer, with `ci_low` and `ci_high` if the table has them.
    measure: str
    asks: Asks = "nothing"
    # Its setting's name in the study and on the command line, where that is not its own name.
    key: str = ""
    # The numbers that it asks for, when the user gives none.
    usual: tuple[int, ...] = ()
    # Says why some data cannot support it, or nothing.
    obstacle: Callable[[Prepared], str] = lambda prepared: ""
    # The columns that the command line prints.
    printed: tuple[str, ...] = ()
    # Its sentences in the methods text, where {setting} stands for what the user gave.
    method: str = ""
    # The titles of its further tables, by name.
    more: Mapping[str, str] = field(default_factory=dict)

    @property
    def titles(self) -> dict[str, str]:
        """Those of all its tables."""
        return {self.name: self.title, **self.more}

    @property
    def option(self) -> str:
        return self.key or self.name

    def setting(self, study: Study) -> Any:
        """Return the study's setting for it, or None if the study does not ask for it."""
        value = study.setting(self.option)
        if self.asks == "stimuli" and study.sounds and not value.files:
            return study.sounds
        if isinstance(value, Source):
            return value if value.files else None
        return converted(value, _TYPES[self.asks], self.option) if value else None


ANALYSES: dict[str, Analysis] = {}


def register(analysis: Analysis) -> None:
    ANALYSES[analysis.name] = analysis


def wanted(study: Study) -> list[Analysis]:
    """List the analyses that a study asks for, or refuse a setting that belongs to none."""
    if unknown := study.further.keys() - {analysis.option for analysis in ANALYSES.values()}:
        raise InputError(f"There is no setting {quoted(f'further.{min(unknown)}')}.")
    return [analysis for analysis in ANALYSES.values() if analysis.setting(study) is not None]
