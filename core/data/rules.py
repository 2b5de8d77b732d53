"""A rule that keeps some tokens by a column's values. A study applies it before normalizing, or after."""

from typing import TYPE_CHECKING

import numpy as np

from core.data.labels import Labels, tidy
from core.data.tokens import Tokens
from core.errors import NoSuchValue
from core.settings import Settings
from core.words import listed, quoted

if TYPE_CHECKING:
    from core.data.dataset import Dataset


class Filter(Settings, frozen=True, omit_defaults=True):
    """On a column, a role or a cue. Labels are as the file has them, before any renaming."""

    column: str
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None

    @property
    def has_range(self) -> bool:
        return self.minimum is not None or self.maximum is not None

    @property
    def span(self) -> tuple[float, float]:
        return -np.inf if self.minimum is None else self.minimum, np.inf if self.maximum is None else self.maximum

    def describe(self) -> str:
        """Say which tokens the rule rejects, such as "word is not hid or head"."""
        conditions = []
        for verb, names in (("is not", self.keep), ("is", self.drop)):
            if names:
                conditions.append(f"{verb} {listed((tidy(name) or '(empty)' for name in names), 4, 'or')}")
        if self.has_range:
            conditions.append("is not within {:g} to {:g}".format(*self.span))
        return f"{self.column} {', or '.join(conditions)}"

    def rejects(self, tokens: Tokens) -> np.ndarray:
        """Mask those of all a dataset's tokens that break the rule."""
        dataset, rejected = tokens.dataset, np.zeros(len(tokens), bool)
        if self.keep:
            rejected |= ~self._among(dataset, self.keep)
        if self.drop:
            rejected |= self._among(dataset, self.drop)
        if self.has_range:
            values, (low, high) = self._numbers(tokens), self.span
            rejected |= ~((values >= low) & (values <= high))
        return rejected

    def _among(self, dataset: "Dataset", names: tuple[str, ...]) -> np.ndarray:
        labels, names = dataset.labels(self.column), tuple(map(tidy, names))
        require_values(self.column, labels, names)
        return labels.among(names)

    def _numbers(self, tokens: Tokens) -> np.ndarray:
        """Return the column's numbers, or a cue's values as the study measures them."""
        if self.column in tokens.cues or self.column in tokens.dataset.other_tracks:
            return tokens.values(self.column)
        return tokens.dataset.column(self.column).numbers.values


def require_values(column: str, labels: Labels, names: tuple[str, ...]) -> None:
    """Refuse a name that the column lacks. A mistyped value would otherwise change the data in silence."""
    if unknown := sorted(set(names) - set(labels.names)):
        raise NoSuchValue(f"{quoted(column)} has no value {quoted(unknown[0])}. It has {listed(labels.names, 12)}.")
