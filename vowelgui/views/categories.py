"""What an ideal observer knows and hears: each vowel's distribution, and a sound's posteriors."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from core.models import Model
from core.models.ideal_observer import Categories
from vowelgui.plotting.canvas import Canvas, Frame
from vowelgui.plotting.figure import Axis, Entry, Figure, Layer, Plot, Target
from vowelgui.views.bars import bars
from vowelgui.views.vowel_space import VowelSpace

_MOST_CUES = 3
_MOST_BARS = 8


def distributions(view: VowelSpace, only: str | None) -> Figure:
    """Each vowel's Gaussian along single cues: the observer's own, or before training those of the tokens."""
    space, model, picked = view.space, view.model, view.picked()
    fitted = model if isinstance(model, Categories) else space
    vowels = model.vowels if isinstance(model, Categories) else space.vowel.names
    shown = [c for c, cue in enumerate(fitted.cues) if only not in fitted.cues or cue == only][:_MOST_CUES]
    plots = []
    for c in shown:
        axis = Axis.around(space.extent[c], space.normalizer.axis_title(space.cues[c]))
        x = np.linspace(axis.start, axis.end, 160)
        sd = np.sqrt(fitted.covariances[:, c, c])[:, None].clip((axis.end - axis.start) / 200)
        densities = np.exp(-(((x - fitted.means[:, c, None]) / sd) ** 2) / 2) / sd
        draw = partial(_draw_densities, x, densities, vowels, view, None if picked is None else picked[c])
        height = Axis(0, 1.05 * densities.max(), "Density", ticks=(), grid=False)
        plots.append(Plot(axis, height, [Layer(draw)], pick=partial(_pick_density, x, densities, vowels)))
    return Figure(plots, legend=[Entry(v, view.colours[v], "line") for v in vowels], legend_on_screen=False)


def posteriors(model: Model, x: np.ndarray, said: str | None, caption: str, colours: Mapping[str, str]) -> Figure:
    percent = 100 * model.probabilities(x[None])[0]
    order = sorted(range(len(percent)), key=lambda v: (model.vowels[v] != said, -percent[v]))[:_MOST_BARS]
    order.sort(key=lambda v: -percent[v])
    names = [model.vowels[v] for v in order]
    targets = [Target(vowel=name) for name in names]
    plot = bars(names, percent[order], [colours[name] for name in names], "Posterior (%)", targets, caption=caption)
    return Figure([plot], legend=[Entry(name, colours[name], "square") for name in names], legend_on_screen=False)


def _draw_densities(
    x: np.ndarray,
    densities: np.ndarray,
    vowels: tuple[str, ...],
    view: VowelSpace,
    picked: float | None,
    canvas: Canvas,
) -> None:
    for vowel, density in zip(vowels, densities, strict=True):
        strong = view.focus.vowel in (None, vowel)
        if strong and (len(vowels) <= 24 or view.focus.vowel):
            canvas.area([x[0], *x, x[-1]], [0, *density, 0], view.colours[vowel], 0.12)
        canvas.line(x, density, view.colours[vowel], 1, 1 if strong else 0.25)
    if picked is not None:
        canvas.line([picked, picked], canvas.frame.y, "text", 1.2, dashed=True)


def _pick_density(
    x: np.ndarray, densities: np.ndarray, vowels: tuple[str, ...], frame: Frame, px: float, py: float
) -> Target | None:
    gaps = np.abs(frame.py(densities[:, np.abs(frame.px(x) - px).argmin()]) - py)
    return Target(vowels[gaps.argmin()], vowels[gaps.argmin()]) if gaps.min() < 8 else None
