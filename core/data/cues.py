"""The names of cues: F1, duration, F1@20 for a time point, and F1.dct1 for a coefficient of the track."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from core.data.tracks import point_name
from core.errors import InputError
from core.words import quoted

_CUE = re.compile(r"(?P<base>f[0-3])(?:@(?P<point>[^+]+)|\.dct(?P<order>\d{1,2}))?|dur(?:ation)?", re.IGNORECASE)


class Cue(NamedTuple):
    base: str
    point: str = ""
    order: int | None = None

    @classmethod
    @lru_cache(maxsize=1024)
    def parse(cls, name: str) -> "Cue":
        if not (match := _CUE.fullmatch(name.strip())):
            raise InputError(f"{quoted(name)} is not a cue. Use F0 to F3, duration, or such as F1@20 and F1.dct1.")
        base = (match["base"] or "").upper() or "duration"
        return cls(base, point_name(match["point"] or ""), None if match["order"] is None else int(match["order"]))

    @property
    def is_dynamic(self) -> bool:
        return bool(self.point) or self.order is not None

    def __str__(self) -> str:
        return self.base + (f"@{self.point}" if self.point else "" if self.order is None else f".dct{self.order}")


def cue_set_name(cues: Sequence[str]) -> str:
    return "+".join(cues)
