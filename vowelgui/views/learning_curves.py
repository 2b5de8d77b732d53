"""Accuracy on the held-out tokens as the learners train."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from core.normalization import Account
from vowelgui.views.colours import family_colour
from vowelgui.views.figure import Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import DASHED, EndLabels, Rule
from vowelgui.views.marks import DASHES, Area, Frame, Line, Mark, Points, Text
from vowelgui.views.scales import TrialScale

if TYPE_CHECKING:
    from core.evaluation.curves import Curve, Spread


def correct_title(decisions: Iterable[str]) -> str:
    """Return the title of an axis of accuracy, which names the decision rule."""
    names = {"criterion": "criterion", "luce": "Luce"}
    rules = {names[decision] for decision in decisions}
    return f"Correct (%), {rules.pop() if len(rules) == 1 else 'own rules'}"


def account_lines(accounts: Iterable[Account]) -> dict[str, Entry]:
    """Give each account a line that tells it from the others, in a colour that no vowel has."""
    entries: dict[str, Entry] = {}
    for account in accounts:
        colour = family_colour(account)
        turn = sum(entry.colour == colour for entry in entries.values())
        entries[account.name] = Entry(account.label, colour, "line", dashes=DASHES[turn % len(DASHES)])
    return entries


def curves_figure(
    curves: Mapping[str, "Curve"],
    spreads: Mapping[str, "Spread"],
    accounts: Mapping[str, Account],
    shown: str,
    trial: int,
    scale: TrialScale,
    chance: float,
    title: str,
    caption: str,
) -> Figure:
    """Return each account's curve up to a trial, with its reading there, over the spread of its peers.

    Colour is left to the vowels, which are on the same screen. The `shown` account is in full ink.
    """
    now, current = float(scale.place(trial)), {name: 100 * curve.at(trial) for name, curve in curves.items()}
    styles = {
        name: Entry(accounts[name].label, "text" if name == shown else "muted", "line", dashes=DASHES[i % len(DASHES)])
        for i, name in enumerate(curves)
    }
    legend = list(styles.values())
    level = Rule(y=100 * chance, dashes=DASHED, label="chance", span=(1, float(scale.place(scale.last))), alpha=0.7)
    marks: list[Mark] = [level, scale.stage_marks(is_labelled=False), scale.cursor(trial)]
    for name, spread in spreads.items():
        x, low = _up_to(now, scale.place(spread.trials), 100 * spread.low)
        _, high = _up_to(now, scale.place(spread.trials), 100 * spread.high)
        outline = np.append(x, x[::-1]), np.append(low, high[::-1])
        marks.append(Area(*outline, "accent" if name == shown else "muted", alpha=0.25 if name == shown else 0.16))
    for name in sorted(curves, key=lambda name: name == shown):
        x, y = _up_to(now, scale.place(curves[name].trials), 100 * curves[name].accuracy)
        y[-1] = current[name]
        marks.append(Line(x, y, styles[name].colour, 2 if name == shown else 1.2, styles[name].dashes))
    ranked = sorted(curves, key=lambda name: (name != shown, -current[name]))
    colours, percent = [styles[name].colour for name in ranked], [current[name] for name in ranked]
    marks.append(Points([now] * len(ranked), percent, colours, 6, codes=np.arange(len(ranked))))
    readings = [
        Text(now, current[n], f"{styles[n].label} {current[n]:.1f}%", styles[n].colour, bold=n == shown) for n in ranked
    ]
    if shown in curves and (first := curves[shown].first):
        x, y = _up_to(now, scale.place(first.trials), 100 * first.accuracy)
        marks.append(Line(x, y, "above", 2))
        readings.insert(1, Text(now, y[-1], f"1st language {y[-1]:.0f}%", "above", bold=True))
        legend.append(Entry(f"{accounts[shown].label}, first language", "above", "line"))
    marks.append(EndLabels(readings))

    def pick(frame: Frame, px: float, py: float) -> Target:
        x = min(frame.values(px, py)[0], now)
        there = {name: np.interp(x, scale.place(each.trials), each.accuracy) for name, each in curves.items()}
        name = min(there, key=lambda name: abs(frame.py(100 * there[name]) - py))
        return Target(f"{styles[name].label}: {there[name]:.1%}", value=name)

    plot = Plot(scale.axis(has_names=True), Axis(0, 100, title), marks, caption=caption, pick=pick)
    return Figure([plot], legend=legend, legend_on_screen=False)


def _up_to(now: float, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the part of a line that ends at an x."""
    return np.append(x[x < now], now), np.append(y[x < now], np.interp(now, x, y))
