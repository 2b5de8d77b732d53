"""What a study adds to its files: the columns of another table, a number cut into groups, and vowels recoded by rule.

All three make a new dataset, so that what they add serves wherever a file's own column or label does.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from core.data import transcription
from core.data.labels import Labels, tidy
from core.data.rules import Filter
from core.data.tokens import Tokens
from core.errors import InputError, NoSuchValue
from core.settings import Settings
from core.words import counted, listed, quoted

if TYPE_CHECKING:
    from core.data.dataset import Dataset


class Join(Settings, frozen=True, omit_defaults=True):
    """A table with a row for each talker, or for each value of another column."""

    file: str
    # The dataset's column, and the table's that matches it. Empty ones are guessed.
    on: str = ""
    key: str = ""
    sheet: str = ""
    encoding: str = ""
    checksum: str = ""


class Cut(Settings, frozen=True):
    """A numeric column as groups. Each edge is the lowest value of a group."""

    column: str
    edges: tuple[float, ...]

    @property
    def name(self) -> str:
        return f"{self.column} group"

    def groups(self, dataset: "Dataset") -> Labels:
        """Return each token's group, such as 1900–1949. One without a number has none."""
        values, edges = dataset.column(self.column).numbers.values, np.unique(self.edges)
        present = values[~np.isnan(values)]
        if not len(present) or not len(edges):
            raise NoSuchValue(f"{quoted(self.column)} cannot be cut: that takes numbers, and an edge between them.")
        lows, highs = [min(present.min(), edges[0]), *edges], [*edges, max(present.max(), edges[-1])]
        are_whole = not (present % 1).any() and not (edges % 1).any()
        names = []
        for i, (low, high) in enumerate(zip(lows, highs, strict=True)):
            if i == len(edges):
                names.append(f"{low:.10g}–{high:.10g}")
            else:
                names.append(f"{low:.10g}–{high - 1:.10g}" if are_whole else f"{low:.10g} to under {high:.10g}")
        codes = np.where(np.isnan(values), len(names), np.searchsorted(edges, values, side="right"))
        return Labels.of(codes, [*names, ""]).take(np.arange(len(values)))


class Recode(Settings, frozen=True, omit_defaults=True):
    """A new label for the tokens of some vowels, or with none named of any, that pass some conditions."""

    to: str
    vowels: tuple[str, ...] = ()
    where: tuple[Filter, ...] = ()

    def describe(self) -> str:
        """Say it as a sentence does, such as "AE where fol_seg is M or N becomes BAN"."""
        conditions = " and ".join(condition.describe_passing() for condition in self.where)
        vowels = listed(self.vowels, 4, "or") or "any vowel"
        return f"{vowels}{f' where {conditions}' if conditions else ''} becomes {self.to}"

    def catches(self, dataset: "Dataset") -> np.ndarray:
        """Mask the tokens that it is for. AE also stands for AE0, AE1 and AE2."""
        wanted = set(map(tidy, self.vowels))
        names = [
            name for name in dataset.vowel.names if not wanted or {name, transcription.strip_stress(name)} & wanted
        ]
        caught, tokens = dataset.vowel.among(names), Tokens.of(dataset, dataset.vowel, ())
        for condition in self.where:
            caught &= ~condition.rejects(tokens, must_occur=False)
        return caught


def rule_of_each_token(dataset: "Dataset", rules: Sequence[Recode]) -> np.ndarray:
    """Return the position of the first rule that catches each token, or −1. Every rule sees the file's own labels."""
    first = np.full(len(dataset), -1)
    for i, rule in enumerate(rules):
        first[rule.catches(dataset) & (first < 0)] = i
    return first


def recoded(dataset: "Dataset", rules: Sequence[Recode]) -> "Dataset":
    """Give the tokens that the rules catch their new vowels, with a note on each rule."""
    if not all(tidy(rule.to) for rule in rules):
        raise InputError("A rule for recoding needs the new name of its vowel.")
    first, own = rule_of_each_token(dataset, rules), dataset.vowel
    codes = np.where(first < 0, own.codes, len(own.names) + first)
    vowel = Labels.of(codes, [*own.names, *(tidy(rule.to) for rule in rules)]).take(np.arange(len(codes)))
    counts = np.bincount(first + 1, minlength=len(rules) + 1)[1:]
    notes = [
        f"Recoded {counted(count, 'token')}: {rule.describe()}." for rule, count in zip(rules, counts, strict=True)
    ]
    return replace(dataset, vowel=vowel, added=(*dataset.added, *notes), _derived={})
