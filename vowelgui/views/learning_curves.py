"""Accuracy on the held-out tokens as the learners train."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.models.listener import DECISIONS
from core.monitor import Monitor
from core.normalization import ACCOUNTS
from vowelgui.plotting.canvas import Canvas, Frame, text_width
from vowelgui.plotting.colours import FAMILY_COLOURS, colours_for
from vowelgui.plotting.figure import Axis, Entry, Figure, Layer, Plot, Target
from vowelgui.views.rankings import cursor, log_trial, trial_axis

if TYPE_CHECKING:
    from core.evaluation.design import Condition, Design
    from core.evaluation.grid import Watched

# A curve is only for the eye, so it takes every few snapshots and a sample of a large test.
_TOKENS = 2000
_NAMED_CURVES = 6


class Curve(NamedTuple):
    trials: np.ndarray
    percent: np.ndarray


def learning_curves(
    design: "Design", watched: Mapping[str, "Watched"], decision: str, known: Mapping[str, Curve], monitor: Monitor
) -> dict[str, Curve]:
    """Score each learner at its snapshots, as the study does. `known` holds the curves so far of a run still going."""
    from core.evaluation.scores import score

    curves, rule = {}, DECISIONS.index(decision)
    for name, (model, condition, fold) in watched.items():
        test, weights = _sample(condition, fold)
        part = design.part(condition, fold, test)
        x, trials = part.values(name), model.trials
        step = 4 if len(x) * len(condition.vowel.names) * (len(condition.cues) - 1) < 50_000 else 12
        snapshots = np.unique([*range(0, len(trials), step), max(len(trials) - 1, 0)])
        percent = list(known[name].percent[:-1]) if name in known and len(trials) else []
        for snapshot in snapshots[len(percent) :]:
            percent.append(100 * score(model.at(snapshot), x, part.vowel, None, monitor).correct[rule] @ weights)
        curves[name] = Curve(trials[snapshots] if len(trials) else trials, np.array(percent))
    return curves


def _sample(condition: "Condition", fold: int) -> tuple[np.ndarray, np.ndarray]:
    """Return some of a fold's test tokens and their weights. Where vowels count equally, a rare one is not missed."""
    test = condition.tests[fold]
    if len(test) > _TOKENS:
        test = np.random.default_rng(0).choice(test, _TOKENS, replace=False, p=condition.weights(test))
    return test, condition.weights(test)


def correct_title(decisions: Iterable[str]) -> str:
    """Return the title of an axis of accuracy, which names the decision rule."""
    names = {"criterion": "criterion", "luce": "Luce"}
    rules = {names[decision] for decision in decisions}
    return f"Correct (%), {rules.pop() if len(rules) == 1 else 'own rules'}"


def account_colours(names: list[str]) -> dict[str, str]:
    """Hz is grey, as the baseline."""
    others = colours_for(name for name in names if name != "hz")
    return others | {"hz": FAMILY_COLOURS["none"]}


def curves_figure(
    curves: Mapping[str, Curve], shown: str, trial: int, last: int, chance: float, title: str, caption: str
) -> Figure:
    colours, now = account_colours(list(curves)), float(log_trial(trial))
    x = {name: log_trial(curve.trials) for name, curve in curves.items()}
    current = {name: float(np.interp(now, x[name], curve.percent)) for name, curve in curves.items()}

    def lines(canvas: Canvas) -> None:
        for name in sorted(curves, key=shown.__eq__):
            canvas.line(x[name], curves[name].percent, colours[name], 2.6 if name == shown else 1.4)

    def readings(canvas: Canvas) -> None:
        canvas.line(canvas.frame.x, [100 * chance] * 2, "muted", 1, 0.7, dashed=True)
        pixels, frame = canvas.in_pixels(), canvas.frame
        pixels.text(frame.left + frame.width - 3, frame.py(100 * chance) - 8, "chance", "muted", 10, align=1)
        ranked = sorted(curves, key=lambda name: -current[name])
        room = int(min(_NAMED_CURVES, (frame.height - 20) // 14))
        named = ranked[:room] if shown in ranked[:room] or shown not in ranked else [*ranked[: room - 1], shown]
        for name in ranked:
            canvas.marker(now, current[name], colours[name], 6)
        labels = [f"{current[name]:.1f}  {ACCOUNTS[name].label}" for name in named]
        width, height = max((text_width(label, 11, bold=True) for label in labels), default=0), 14 * len(named)
        # In whichever corner the curves leave free.
        left, top = frame.left + 7, frame.top + 2
        if np.mean([curve.percent[-1] for curve in curves.values()]) > 65:
            left, top = frame.left + frame.width - width - 48, frame.py(0) - height - 2
        pixels.box(left - 2, left + width + 2, top, top + height, "ground", 0.85)
        for i, (name, label) in enumerate(zip(named, labels, strict=True)):
            pixels.text(left, top + 7 + 14 * i, label, colours[name], bold=name == shown, align=0)

    def pick(frame: Frame, px: float, py: float) -> Target | None:
        at = min(frame.values(px, py)[0], now)
        percent = {name: float(np.interp(at, x[name], curve.percent)) for name, curve in curves.items()}
        name = min(percent, key=lambda name: abs(frame.py(percent[name]) - py))
        near = abs(frame.py(percent[name]) - py) < 8
        return Target(f"{ACCOUNTS[name].label}: {percent[name]:.1f}%", value=name) if near else None

    key = shown, *((name, curve.percent.tobytes()) for name, curve in curves.items())
    layers = [Layer(lines, key, until=now), cursor(now), Layer(readings)]
    plot = Plot(trial_axis(last), Axis(0, 100, title), layers, caption=caption, pick=pick)
    legend = [Entry(ACCOUNTS[name].label, colours[name], "line") for name in curves]
    return Figure([plot], legend=legend, legend_on_screen=False)
