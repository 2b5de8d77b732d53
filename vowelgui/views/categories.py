"""Each vowel along single cues, and how likely each is to be heard in one sound."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from core.models import Model
from core.models.ideal_observer import Categories
from vowelgui.views.bars import bars
from vowelgui.views.figure import Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import EndLabels, Rule
from vowelgui.views.heard import Heard
from vowelgui.views.marks import Area, Bundle, Frame, Mark, Points, Text
from vowelgui.views.vowel_space import VowelSpace

_MOST_BARS = 8
_MOST_FILLED = 24
_MOST_NAMED = 3


def densities(view: VowelSpace, only: str | None) -> Figure:
    """Return the tokens' own density along each cue, which shows a split that a bell curve would hide."""
    space = view.space
    plots = []
    for c in _shown(view, only):
        grid, curves = space.densities[c]
        plots.append(_plot(view, c, grid, space.vowel.names, curves, curves))
    return _figure(view, plots, space.vowel.names)


def gaussians(view: VowelSpace, only: str | None) -> Figure:
    """Return the listener's bell curves along each cue, over the tokens' own density."""
    space, model, picked = view.space, view.model, view.picked()
    assert isinstance(model, Categories)
    plots: list[Plot] = []
    for c in _shown(view, only):
        grid, own = space.densities[c]
        bells = np.exp(model.log_likelihoods_along(c, grid))
        # With a second cue only for the plane, a vowel may have no token here.
        areas = np.array(
            [own[space.vowel.names.index(v)] if v in space.vowel.names else 0 * grid for v in model.vowels]
        )
        caption = "" if plots else "Lines: listener. Areas: tokens."
        plot = _plot(view, c, grid, model.vowels, bells, areas, caption)
        if picked is not None:
            plot = replace(plot, marks=[*plot.marks, *_likelihood_marks(view, model, c, picked)])
        plots.append(plot)
    return _figure(view, plots, model.vowels)


def probabilities(model: Model, heard: Heard, colours: Mapping[str, str]) -> Figure:
    """Return bars for the likeliest vowels of one sound, and for the vowel that was meant."""
    x, said, caption = heard.x, heard.said, ", ".join(heard.values)
    percent = 100 * model.probabilities(x[None])[0]
    order = sorted(range(len(percent)), key=lambda v: (model.vowels[v] != said, -percent[v]))[:_MOST_BARS]
    order.sort(key=lambda v: -percent[v])
    names = [model.vowels[v] for v in order]
    targets = [Target(vowel=name) for name in names]
    plot = bars(names, percent[order], [colours[name] for name in names], "Posterior (%)", targets, caption=caption)
    legend = [Entry(name, colours[name], "square") for name in names]
    return Figure([replace(plot, title=heard.title)], legend=legend, legend_on_screen=False)


def _likelihood_marks(view: VowelSpace, model: Categories, c: int, sound: np.ndarray) -> list[Mark]:
    """Mark where the picked sound meets each bell curve, and name the vowels that are likeliest over all cues."""
    heights = np.exp(model.log_likelihoods_along(c, sound[c : c + 1]))[:, 0]
    colours = [view.colours[vowel] for vowel in model.vowels]
    named = np.argsort(-model.probabilities(sound[None, : len(model.cues)])[0], kind="stable")[:_MOST_NAMED]
    dots = Points(np.full(len(heights), sound[c]), heights, colours, 7, codes=np.arange(len(heights)), has_rim=True)
    low, high = view.space.densities[c][0][[0, -1]]
    # Too near the right edge, a name would be cut off.
    named = named if sound[c] < low + 0.8 * (high - low) else named[:0]
    return [dots, EndLabels([Text(sound[c], heights[v], model.vowels[v], colours[v], 12, True) for v in named])]


def _shown(view: VowelSpace, only: str | None) -> list[int]:
    cues = view.model.cues if view.model else view.space.cues
    return [cues.index(only)] if only in cues else list(range(len(cues)))


def _figure(view: VowelSpace, plots: list[Plot], vowels: tuple[str, ...]) -> Figure:
    columns = 1 if len(plots) <= 3 else 2
    legend = [Entry(vowel, view.colours[vowel], "line") for vowel in vowels]
    height = 72 * -(-len(plots) // columns) + 16
    return Figure(plots, (1,) * columns, legend, legend_on_screen=False, least_size=(0, height))


def _plot(
    view: VowelSpace,
    c: int,
    grid: np.ndarray,
    vowels: tuple[str, ...],
    lines: np.ndarray,
    areas: np.ndarray,
    caption: str = "",
) -> Plot:
    """Plot vowels × grid of lines over filled areas, along cue `c`."""
    focus, picked, colours = view.focus.vowel, view.picked(), [view.colours[vowel] for vowel in vowels]
    strong = [vowels.index(focus)] if focus in vowels else list(range(len(vowels)))
    key = view.space, c, None if lines is areas else view.model
    marks: list[Mark] = []
    for v in strong if len(strong) <= _MOST_FILLED else ():
        marks.append(Area([grid[0], *grid, grid[-1]], [0, *areas[v], 0], colours[v], alpha=0.16, key=(*key, v)))
    marks.append(Bundle(grid, lines, colours, alpha=1 if len(strong) == len(vowels) else 0.25, key=key))
    if len(strong) < len(vowels):
        marks.append(Bundle(grid, lines[strong], [colours[strong[0]]], 1.6, key=(*key, focus)))
    if picked is not None:
        marks.append(Rule(x=picked[c], colour="text", width=1.2, dashes=(3, 3)))
    x = Axis(grid[0], grid[-1], view.space.normalizer.axis_title(view.space.cues[c]))
    y = Axis(0, 1.05 * max(lines.max(), areas.max()) or 1, "Density", ticks=(), grid=False, labelled=False)
    return Plot(x, y, marks, caption=caption, pick=partial(_pick, grid, lines, vowels))


def _pick(
    grid: np.ndarray, lines: np.ndarray, vowels: tuple[str, ...], frame: Frame, px: float, py: float
) -> Target | None:
    gaps = np.abs(frame.py(lines[:, np.abs(frame.px(grid) - px).argmin()]) - py)
    return Target(vowels[gaps.argmin()], vowels[gaps.argmin()]) if gaps.min() < 8 else None
