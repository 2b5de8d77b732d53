"""The tokens that are described, with each account's values and each talker's means worked out once."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.data.column import Column
from core.data.notation import find_header
from core.data.preparation import Prepared
from core.data.vocabulary import MISSING
from core.errors import Unsupported
from core.groups import mean_by
from core.monitor import Monitor
from core.normalization import Normalizer
from core.reading.headers import named
from core.study import Study
from core.tables import Columns
from core.words import counted

_MOST_CODES = 4


class Values(NamedTuple):
    """Some cues under one account, as tokens × cues. NaN is missing."""

    account: str
    cues: tuple[str, ...]
    x: np.ndarray


@dataclass(eq=False)
class Corpus:
    study: Study
    prepared: Prepared
    monitor: Monitor
    # What a reader of the tables should know. A dict keeps each once.
    notes: dict[str, None] = field(default_factory=dict)
    _normalizers: dict[str, Normalizer] = field(default_factory=dict)
    _values: dict[tuple[str, str], np.ndarray] = field(default_factory=dict)

    @property
    def accounts(self) -> list[str]:
        """The study's accounts, after the raw values."""
        return list(dict.fromkeys(["hz", *self.study.normalizers]))

    @cached_property
    def cue_sets(self) -> list[tuple[str, ...]]:
        tokens = self.prepared.tokens
        return list(dict.fromkeys(tuple(tokens.cue(name).name for name in cues) for cues in self.study.cues))

    @cached_property
    def by(self) -> list[str]:
        """The columns that the study describes by, as the data spells them."""
        dataset = self.prepared.dataset
        roles = {dataset.mapping.get(role, role): role for role in ("talker", "vowel")}
        names = [find_header(name, ["talker", "vowel", *dataset.table]) or name for name in self.study.describe.by]
        names = [
            dataset.mapping[name] if name in dataset.others and name not in dataset.table else name for name in names
        ]
        return [name for name in dict.fromkeys(roles.get(name, name) for name in names) if name != "vowel"]

    @cached_property
    def sources(self) -> list[str]:
        """The columns whose share of the variation is wanted: those named, or else anatomy's and the generation's.

        More would be likely to overlap, and so to leave each other no share.
        """
        if self.by:
            return [name for name in self.by if name != "talker"]
        varying = [name for name, column in self.talker_columns.items() if len(column.labels.names) > 1]
        anatomy = [name for name in varying if name == self.prepared.dataset.mapping.get("gender")]
        return [*(anatomy or named("group", varying))[:1], *named("birth", varying)[:1]]

    @cached_property
    def talker_columns(self) -> dict[str, Column]:
        """The columns that describe talkers, with a cell for each talker who is analysed."""
        dataset, names = self.prepared.dataset, self.prepared.tokens.talker.names
        place = {name: i for i, name in enumerate(dataset.talker.names)}
        rows = np.array([place[name] for name in names])
        return {name: Column(own.cells.take(rows), own.decimal) for name, own in dataset.talker_columns.items()}

    def beside_talkers(self, talkers: np.ndarray, taken: tuple[str, ...]) -> Columns:
        """Return these talkers' names and columns. A header that is `taken` by a measure is set apart."""
        columns = {"talker": np.array(self.prepared.tokens.talker.names, object)[talkers]}
        for name, column in self.talker_columns.items():
            columns[own_header(name, taken)] = column.labels.texts()[talkers]
        return columns

    def note(self, text: str) -> None:
        self.notes[text] = None

    def normalizer(self, account: str) -> Normalizer:
        if account not in self._normalizers:
            self._normalizers[account] = self.study.normalizer(account, self.prepared)
        return self._normalizers[account]

    def under_each_account(self, cue_sets: list[tuple[str, ...]], activity: str) -> Iterator[Values]:
        """Yield the cue sets under each account that is defined for them, and note why any other is not."""
        for i, account in enumerate(self.accounts):
            for cues in cue_sets:
                self.monitor.progress(i / len(self.accounts), activity)
                try:
                    yield Values(account, cues, np.column_stack([self.values(account, cue) for cue in cues]))
                except Unsupported as reason:
                    self.note(f"Skipped {account}: {reason}.")

    def talker_means(self, x: np.ndarray) -> np.ndarray:
        """Return talkers × vowels × cues, NaN where a talker has no value."""
        tokens = self.prepared.tokens
        shape = len(tokens.talker.names), len(tokens.vowel.names)
        cell = tokens.talker.codes.astype(np.int64) * shape[1] + tokens.vowel.codes
        return np.stack([mean_by(cell, values, shape[0] * shape[1]).reshape(shape) for values in x.T], axis=-1)

    def values(self, account: str, cue: str) -> np.ndarray:
        """Return each token's value of a cue under an account, or raise Unsupported."""
        if (account, cue) not in self._values:
            normalizer = self.normalizer(account)
            if not normalizer.gives(cue):
                raise Unsupported(f"it is not defined for {cue}")
            values = normalizer.apply(cue)
            lost = np.flatnonzero(np.isnan(values) & self.prepared.tokens.has(cue))
            if len(lost) and np.isnan(values).all():
                raise Unsupported(normalizer.why_undefined(cue, lost))
            if len(lost):
                self.note(
                    f"Under {account}, {counted(len(lost), 'token')} lack {cue}: {normalizer.why_undefined(cue, lost)}."
                )
            self._values[account, cue] = values
        return self._values[account, cue]


def own_header(name: str, taken: tuple[str, ...]) -> str:
    """Return the header of a user's column in a table whose own headers are `taken`."""
    return f"{name} (data)" if name in taken else name


def is_quantity(column: Column) -> bool:
    """Say whether a column holds amounts. A few single digits are more likely the codes of groups."""
    values = set(column.labels.names) - set(MISSING)
    return column.is_numeric and not (len(values) <= _MOST_CODES and all(len(value) == 1 for value in values))
