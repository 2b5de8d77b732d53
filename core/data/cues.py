"""A cue as a record, and the notation for its name: F1, duration, F1@20 at a time point, F1.dct1 for a coefficient."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from core.data.tracks import point_name

# An account normalizes a frequency. Any other cue is left raw, centred or z-scored, and a duration by its logarithm.
Kind = Literal["frequency", "duration", "other"]

_DYNAMIC = re.compile(r"(?P<measure>.+?)(?:@(?P<point>[^+]+)|\.dct(?P<order>\d{1,2}))", re.IGNORECASE)


@dataclass(frozen=True)
class Cue:
    # What is measured: a standard cue, or a column's header.
    measure: str
    kind: Kind
    unit: str
    # The measure's name on an axis.
    title: str
    # A dynamic cue is the measure at one time point, or a DCT coefficient of its track.
    point: str = ""
    order: int | None = None

    @property
    def name(self) -> str:
        return self.measure + self.suffix

    @property
    def suffix(self) -> str:
        """What sets a dynamic cue's name apart from its measure's."""
        if self.point:
            return f"@{self.point}"
        return "" if self.order is None else f".dct{self.order}"

    @property
    def is_dynamic(self) -> bool:
        return bool(self.suffix)


# The cues that reading looks for. Any other numeric column becomes one through `Dataset.cue`.
STANDARD = {
    cue.name: cue
    for cue in (
        Cue("F0", "frequency", "Hz", "F0"),
        Cue("F1", "frequency", "Hz", "F1"),
        Cue("F2", "frequency", "Hz", "F2"),
        Cue("F3", "frequency", "Hz", "F3"),
        Cue("duration", "duration", "ms", "Duration"),
    )
}
FREQUENCIES = tuple(name for name, cue in STANDARD.items() if cue.kind == "frequency")
_SPELLINGS = {name.casefold(): cue for name, cue in STANDARD.items()} | {"dur": STANDARD["duration"]}


def split_name(name: str) -> tuple[str, str, int | None]:
    """Return the measure, time point and DCT order that a name spells."""
    match = _DYNAMIC.fullmatch(name.strip())
    if not match:
        return name.strip(), "", None
    return match["measure"], point_name(match["point"] or ""), None if match["order"] is None else int(match["order"])


@lru_cache(maxsize=4096)
def standard_cue(name: str) -> Cue | None:
    """Return the standard cue that a name spells in any letter case, or None."""
    measure, point, order = split_name(name)
    cue = _SPELLINGS.get(measure.casefold())
    return cue and replace(cue, point=point, order=order)


def standard_spelling(name: str) -> str:
    """Return a cue's name as results spell it, as far as that is known without the data."""
    cue = standard_cue(name)
    return cue.name if cue else name.strip()


def cue_set_name(cues: Sequence[str]) -> str:
    return "+".join(cues)
