"""A rule that keeps some tokens by a column's values. A study applies it before normalizing, or after."""

import math
import re
from collections.abc import Sequence

from core.data.labels import Labels, tidy
from core.errors import NoSuchValue
from core.settings import Settings
from core.words import listed, quoted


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
        return -math.inf if self.minimum is None else self.minimum, math.inf if self.maximum is None else self.maximum

    def describe(self) -> str:
        """Say which tokens the rule rejects, such as "word is not hid or head"."""
        return self._in_words("is not", "is", ", or ")

    def describe_passing(self) -> str:
        """Say which tokens pass the rule, such as "word is hid or head"."""
        return self._in_words("is", "is not", ", and ")

    def _range_in_words(self) -> str:
        if self.minimum is None:
            return f"at most {self.maximum:g}"
        if self.maximum is None:
            return f"at least {self.minimum:g}"
        return f"within {self.minimum:g} to {self.maximum:g}"

    def _in_words(self, of_kept: str, of_dropped: str, joiner: str) -> str:
        conditions = []
        for verb, names in ((of_kept, self.keep), (of_dropped, self.drop)):
            if names:
                conditions.append(f"{verb} {listed((tidy(name) or '(empty)' for name in names), 4, 'or')}")
        if self.has_range:
            conditions.append(f"{of_kept} {self._range_in_words()}")
        return f"{self.column} {joiner.join(conditions)}"


def require_values(column: str, labels: Labels, names: tuple[str, ...]) -> None:
    """Refuse a name that the column lacks. A mistyped value would otherwise change the data in silence."""
    if unknown := sorted(set(names) - set(labels.names)):
        raise NoSuchValue(f"{quoted(column)} has no value {quoted(unknown[0])}. It has {listed(labels.names, 12)}.")


def in_list(text: str, values: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the values that a pasted list names in any letter case, and its entries that name none.

    The entries stand on lines of their own, or between commas, semicolons, tabs or spaces.
    """
    by_key: dict[str, list[str]] = {}
    for value in values:
        by_key.setdefault(_loosely(value), []).append(value)
    found, unknown = list[str](), []
    for entry in filter(None, map(tidy, re.split(r"[\r\n,;\t]", text))):
        for word in [entry] if _loosely(entry) in by_key else entry.split():
            found += by_key.get(_loosely(word), [])
            unknown += [] if _loosely(word) in by_key else [word]
    return list(dict.fromkeys(found)), unknown


def _loosely(word: str) -> str:
    """A word processor curls an apostrophe, and a list copied from a script has quotes."""
    return word.casefold().replace("’", "'").strip('"“”')
