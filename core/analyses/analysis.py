"""What an analysis is. The runner, the exports, the command line and the window all learn of one from here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from core.analyses.responses import Responses
from core.data.preparation import Prepared
from core.data.source import Source
from core.errors import InputError
from core.evaluation.design import Design
from core.monitor import Monitor
from core.settings import converted
from core.study import Study
from core.words import quoted

# What the user gives an analysis: only a tick, some whole numbers, two vowels, or the study's table of responses.
Asks = Literal["nothing", "numbers", "vowels", "responses"]
_TYPES: dict[Asks, Any] = {"nothing": bool, "numbers": tuple[int, ...], "vowels": tuple[str, ...], "responses": Source}


@dataclass(frozen=True)
class Context:
    """What an analysis has to work with."""

    design: Design
    setting: Any
    responses: Responses | None
    monitor: Monitor
    threads: int
    # For what a reader of its table should know.
    notes: list[str]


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

    @property
    def option(self) -> str:
        return self.key or self.name

    def setting(self, study: Study) -> Any:
        """Return the study's setting for it, or None if the study does not ask for it."""
        value = study.setting(self.option)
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
