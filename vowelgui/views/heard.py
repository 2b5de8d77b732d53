"""The one sound whose hearing is explained: a token, a clicked point, or the token of a single trial."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from vowelgui.views.scales import number
from vowelgui.views.space import Space

if TYPE_CHECKING:
    from core.models.gla.replay import SingleTrial


class Heard(NamedTuple):
    # The model's cues.
    x: np.ndarray
    # The vowel that was meant, if it is a token.
    said: str | None
    title: str
    # Each cue in words, such as "F1 800 Hz → 1.32".
    values: list[str]
    trial: "SingleTrial | None" = None

    @classmethod
    def of_token(cls, space: Space, position: int, cues: int) -> "Heard":
        """Describe a token of the space by its first so many cues."""
        x, tokens, values = space.x[position, :cues], space.prepared.tokens, []
        for cue, value in zip(space.records, x, strict=False):
            is_raw = not cue.is_dynamic and value == tokens.values(cue.measure)[space.rows[position]]
            if cue.is_dynamic or is_raw:
                values.append(f"{cue.name} {_in_unit(space, cue.name, value)}")
            else:
                values.append(f"{space.measurements(position, [cue.measure])} → {_in_unit(space, cue.name, value)}")
        said = space.matches.get(space.vowel[position]) or space.vowel[position]
        return cls(x, said, f"{space.name(position)}{space.use(position)}", values)

    @classmethod
    def of_sound(cls, space: Space, x: np.ndarray) -> "Heard":
        values = [f"{cue} {_in_unit(space, cue, value)}" for cue, value in zip(space.cues, x, strict=False)]
        return cls(x, None, "The clicked sound", values)


def _in_unit(space: Space, cue: str, value: float) -> str:
    text = number(round(value)) if abs(value) >= 100 else number(value, 3)
    return f"{text} {space.normalizer.short_unit(cue)}".strip()
