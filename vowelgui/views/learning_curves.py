"""Accuracy on the held-out tokens as the learners train."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from core.normalization import ACCOUNTS
from vowelgui.views.colours import family_colour
from vowelgui.views.figure import Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import DASHED, EndLabels, Rule
from vowelgui.views.marks import Frame, Line, Mark, Points, Text
from vowelgui.views.rankings import cursor, log_trial, trial_axis

if TYPE_CHECKING:
    from core.evaluation.curves import Curve

# Accounts of one family share a colour, and differ in these.
_DASHES: tuple[tuple[float, ...], ...] = ((), (4, 2), (1.2, 1.5), (5, 2, 1.2, 2), (8, 3))


def correct_title(decisions: Iterable[str]) -> str:
    """Return the title of an axis of accuracy, which names the decision rule."""
    names = {"criterion": "criterion", "luce": "Luce"}
    rules = {names[decision] for decision in decisions}
    return f"Correct (%), {rules.pop() if len(rules) == 1 else 'own rules'}"


def account_lines(accounts: Iterable[str]) -> dict[str, Entry]:
    """Give each account a line that tells it from the others, in a colour that no vowel has."""
    entries: dict[str, Entry] = {}
    for name in accounts:
        colour = family_colour(name)
        turn = sum(entry.colour == colour for entry in entries.values())
        entries[name] = Entry(ACCOUNTS[name].label, colour, "line", dashes=_DASHES[turn % len(_DASHES)])
    return entries


def curves_figure(
    curves: Mapping[str, "Curve"], shown: str, trial: int, last: int, chance: float, title: str, caption: str
) -> Figure:
    """Return each account's curve up to a trial, with its reading there. The `shown` account stands out."""
    styles, now = account_lines(curves), float(log_trial(trial))
    current = {name: 100 * curve.at(trial) for name, curve in curves.items()}
    # Its label keeps out of the room at the right, which the curves' names take.
    level = Rule(y=100 * chance, dashes=DASHED, label="chance", label_end=float(log_trial(last)), alpha=0.7)
    marks: list[Mark] = [level, cursor(now)]
    for name in sorted(curves, key=lambda name: name == shown):
        past, style = curves[name].trials < trial, styles[name]
        x, y = [*log_trial(curves[name].trials[past]), now], [*100 * curves[name].accuracy[past], current[name]]
        marks.append(Line(x, y, style.colour, 2.6 if name == shown else 1.4, style.dashes))
    ranked = sorted(curves, key=lambda name: (name != shown, -current[name]))
    colours, percent = [styles[name].colour for name in ranked], [current[name] for name in ranked]
    marks.append(Points([now] * len(ranked), percent, colours, 6, codes=np.arange(len(ranked))))
    readings = [
        Text(now, current[n], f"{current[n]:.1f} {styles[n].label}", styles[n].colour, bold=n == shown) for n in ranked
    ]
    marks.append(EndLabels(readings))

    def pick(frame: Frame, px: float, py: float) -> Target:
        at = round(10 ** min(frame.values(px, py)[0], now) - 10)
        name = min(curves, key=lambda name: abs(frame.py(100 * curves[name].at(max(at, 0))) - py))
        return Target(f"{styles[name].label}: {curves[name].at(max(at, 0)):.1%}", value=name)

    plot = Plot(with_room_for_names(trial_axis(last)), Axis(0, 100, title), marks, caption=caption, pick=pick)
    return Figure([plot], legend=list(styles.values()), legend_on_screen=False)


def with_room_for_names(axis: Axis) -> Axis:
    """Lengthen an axis of trials, so that lines can be named at their ends."""
    ticks = tuple(tick for tick in axis.ticks or () if tick[0] <= axis.end)
    return axis._replace(end=axis.end + 0.45 * (axis.end - axis.start), ticks=ticks)
