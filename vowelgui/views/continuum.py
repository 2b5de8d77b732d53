"""One talker's vowels in Hz, with some stimuli among them."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.data.preparation import Prepared
from core.groups import mean_by
from vowelgui.views.colours import vowel_colours
from vowelgui.views.figure import Axis, Figure, Plot
from vowelgui.views.fitted import Means
from vowelgui.views.marks import Line, Points

_MOST_DOTS = 2000


def talker_backdrop(prepared: Prepared, talker: str, measures: Sequence[str]) -> tuple[Plot, dict[str, float]]:
    """Plot a talker's F1 and F2, or with none everybody's, and give that speech's mean of each measure."""
    speech, colours = prepared.speech, vowel_colours(prepared)
    is_own = speech.talker.among([talker]) | (talker not in speech.talker.names)
    rows = np.flatnonzero(is_own & speech.has_all(("F1", "F2")))
    x, y, vowel = speech.values("F2")[rows], speech.values("F1")[rows], speech.vowel.take(rows)
    palette, some = [colours[name] for name in vowel.names], slice(None, None, len(rows) // _MOST_DOTS + 1)
    across, down = (mean_by(vowel.codes, values, len(palette)) for values in (x, y))
    marks = [
        Points(x[some], y[some], palette, 5, codes=vowel.codes[some], alpha=0.5),
        Means(across, down, vowel.names, palette, np.zeros(len(palette), bool)),
    ]
    axes = Axis.around(x, "F2 (Hz)", True, 1.3 * np.ptp(x)), Axis.around(y, "F1 (Hz)", True, 1.3 * np.ptp(y))
    usual = {name: float(mean_by(is_own.astype(int), speech.values(name), 2)[1]) for name in measures}
    return Plot(*axes, marks), {name: round(value, 1) for name, value in usual.items()}


def with_sounds(backdrop: Plot, sounds: Sequence[Mapping[str, float]]) -> Figure:
    """Draw the stimuli over it, in their order. The first is open."""
    x, y = ([sound[cue] for sound in sounds] for cue in ("F2", "F1"))
    marks = [
        Line(x, y, "text", 1.2),
        Points(x[1:], y[1:], "text", 8, "diamond"),
        Points(x[:1], y[:1], "text", 11, "diamond", is_open=True),
    ]
    return Figure([Plot(backdrop.x, backdrop.y, [*backdrop.marks, *marks])])
