"""A column of categories: talkers, vowels, or anything to filter by."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff"))
_DIGITS = re.compile(r"([0-9]{1,18})")


def tidy(text: str) -> str:
    """Even out stray spaces and Unicode composition. Nothing else about a label changes."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


def natural_order(name: str) -> tuple[list[Any], str]:
    """Return a key that sorts talker 2 before talker 10."""
    return [int(part) if i % 2 else part for i, part in enumerate(_DIGITS.split(name))], name


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's value, as a position among the names."""

    codes: np.ndarray
    names: tuple[str, ...]

    @classmethod
    def of(cls, codes: np.ndarray, names: Sequence[str]) -> "Labels":
        """Merge equal names, and sort them so that row order leaves no trace."""
        distinct = sorted(set(names), key=natural_order)
        position = {name: i for i, name in enumerate(distinct)}
        return cls(np.array([position[name] for name in names], np.int32).take(codes), tuple(distinct))

    @classmethod
    def constant(cls, name: str, count: int) -> "Labels":
        return cls(np.zeros(count, np.int32), (name,))

    @classmethod
    def concatenate(cls, parts: Sequence["Labels"]) -> "Labels":
        starts = np.cumsum([0, *(len(part.names) for part in parts)])
        codes = np.concatenate([part.codes + start for part, start in zip(parts, starts, strict=False)])
        return cls.of(codes, [name for part in parts for name in part.names])

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.names[self.codes[row]]

    def take(self, rows: np.ndarray) -> "Labels":
        """Return some of the rows, without the names that no longer occur."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.names)) > 0
        if used.all():
            return Labels(codes, self.names)
        names = tuple(name for name, keep in zip(self.names, used, strict=True) if keep)
        return Labels((np.cumsum(used, dtype=np.int32) - 1)[codes], names)

    def renamed(self, rename: Callable[[str], str]) -> "Labels":
        return Labels.of(self.codes, [rename(name) for name in self.names])

    def joined(self, other: "Labels") -> "Labels":
        """Return each row's two values as one, with a space between."""
        width = len(other.names)
        pairs, codes = np.unique(self.codes.astype(np.int64) * width + other.codes, return_inverse=True)
        return Labels.of(codes, [f"{self.names[p // width]} {other.names[p % width]}".strip() for p in pairs])

    def among(self, names: Sequence[str]) -> np.ndarray:
        """Mask the rows that have one of these values."""
        wanted = set(names)
        chosen = np.array([name in wanted for name in self.names], bool)
        return chosen[self.codes] if chosen.any() else np.zeros(len(self), bool)

    def places_in(self, names: Sequence[str]) -> np.ndarray:
        """Return the position of each value in another list of names, or −1 where that lacks it."""
        position = {name: i for i, name in enumerate(names)}
        return np.array([position.get(name, -1) for name in self.names], np.int32).take(self.codes)

    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.names))

    def texts(self) -> np.ndarray:
        return np.array(self.names, object)[self.codes]
