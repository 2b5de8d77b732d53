"""Vowel spaces: one, a panel for each account or group, or one for every pair of cues."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from core.errors import InputError
from core.monitor import Monitor
from core.study.figures import FigureSpec
from core.tables import stack
from core.words import counted
from vowelgui.views.colours import vowel_colours
from vowelgui.views.figure import Axis, Entry, Figure, Plot
from vowelgui.views.fitted import Names
from vowelgui.views.gallery.drawing import Drawing, Grid, Material, limited
from vowelgui.views.gallery.plane import OUTLINES, Plane, labels_fit
from vowelgui.views.gallery.results import chosen_cell
from vowelgui.views.gallery.series import Series
from vowelgui.views.marks import Line, Mark
from vowelgui.views.space import smoothed_density
from vowelgui.views.territory import Territory

# More than these only hide each other. Means and outlines still come from every token.
_MOST_DOTS = 120_000
_MOST_PAIRED = 8


def space(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Draw the chosen layers of two cues."""
    series, cues, layers = Series(spec, material, monitor), (spec.across or "F2", spec.down or "F1"), spec.layers
    values = series.cue_values(cues)
    accounts = list(values)
    panels = series.panels(accounts)
    grid = Grid.of(spec, len(panels), series.columns(accounts), own_axes=len(accounts) > 1)
    names = [series.vowels(groups) for *_, groups in panels]
    is_named_once = "joined" in layers or not all(labels_fit(own, grid.room) for own in names)
    # Unlike an ellipse, these outlines are not centred on their means.
    needs_legend = _has_grey_vowels(spec) and bool({"hulls", "density"} & set(layers))
    if "means" in layers and spec.panels != "vowel" and not needs_legend:
        series.names_vowels = all(labels_fit(list(set(own)), grid.room) for own in names)
    planes = {name: Plane(series, name, cues, x, grid.room) for name, x in values.items()}
    axes, most = {}, _MOST_DOTS // len(accounts)
    for name, plane in planes.items():
        across, down = plane.axes(layers, is_brief=len(accounts) > 4)
        axes[name] = limited(across, spec.across_limits), limited(down, spec.down_limits)
    plots = []
    for name, title, groups in panels:
        plane, marks = planes[name], list[Mark]()
        if "territory" in layers:
            marks += _territory(plane, axes[name], material)
        if "tokens" in layers:
            share = sum(len(series.groups.members[g]) for g in groups) / len(series.tokens)
            marks += plane.cloud(groups, round(most * share))
        marks += _summaries(plane, groups, is_named_once)
        plots.append(Plot(*axes[name], marks, title))
    if "tokens" in layers:
        series.notes += _token_notes(len(series.tokens), most, max(planes[name].strays(*axes[name]) for name in planes))
    table = stack([plane.table() for plane in planes.values()])
    if "trajectories" in layers:
        for (c, side), (p, point) in product(enumerate(("across", "down")), enumerate(series.points_in_time)):
            table[f"{side}_mean@{point}"] = np.concatenate([plane.tracks[c, :, p] for plane in planes.values()])
    return Drawing(grid.figure(plots, _legend(series)), table, list(dict.fromkeys(series.notes)))


def pairs(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Draw every pair of cues: tokens below the diagonal, densities on it, and means and outlines above it."""
    series = Series(spec.replace(panels="", normalizers=spec.normalizers[:1]), material, monitor)
    cues = spec.cues or tuple(series.tokens.cues)
    if not 2 <= len(cues) <= _MOST_PAIRED:
        raise InputError(f"A figure of pairs takes 2 to {_MOST_PAIRED} cues.")
    ((name, x),) = series.cue_values(cues).items()
    grid, groups = Grid.of(spec, len(cues) ** 2, len(cues), shape=0.92), np.arange(len(series.groups))
    if "means" in spec.layers and not _has_grey_vowels(spec):
        series.names_vowels = labels_fit(series.tokens.vowel.names, grid.room)
    places = list(product(range(len(cues)), repeat=2))
    planes = {(i, j): Plane(series, name, (cues[j], cues[i]), x[:, [j, i]], grid.room) for i, j in places if i != j}
    layers = ["tokens", *(layer for layer in spec.layers if layer == "ellipses")]
    axes = [planes[int(j == 0), j].axes(layers, is_brief=len(cues) > 3 and name != "hz")[0] for j in range(len(cues))]
    most, plots = 2 * _MOST_DOTS // len(planes), []
    for i, j in places:
        if i == j:
            plots.append(_densities(series, x[:, j], axes[j]))
        else:
            marks = planes[i, j].cloud(groups, most) if i > j else _summaries(planes[i, j], groups, True)
            plots.append(Plot(axes[j], axes[i], list(marks)))
    series.notes += _token_notes(
        len(series.tokens), most, max(plane.strays(axes[j], axes[i]) for (i, j), plane in planes.items())
    )
    # The densities' own scale means little, so each row and column is labelled once, for its cue.
    shown = [
        replace(plot, x=plot.x if i == len(cues) - 1 else plot.x.unlabelled(), y=plot.y.unlabelled() if j else plot.y)
        for (i, j), plot in zip(places, plots, strict=True)
    ]
    figure = Figure(shown, (1,) * len(cues), _legend(series), print_size=(grid.width, grid.height))
    return Drawing(figure, stack([plane.table() for (i, j), plane in planes.items() if i < j]), series.notes)


def _has_grey_vowels(spec: FigureSpec) -> bool:
    """Say whether no colour ties a vowel's curves to its label, so that line types and a legend must."""
    return spec.grey and spec.colour == "vowel"


def _summaries(plane: Plane, groups: np.ndarray, is_named_once: bool) -> Iterator[Mark]:
    layers = plane.series.spec.layers
    for layer in layers:
        yield from plane.outlines(layer, groups)
    if "joined" in layers or (is_named_once and plane.series.names_vowels):
        yield from plane.ties(groups)
    if "joined" in layers:
        yield from plane.polygons(groups)
    if "trajectories" in layers:
        yield from plane.arrows(groups)
    if "means" in layers:
        yield from plane.marked(groups, layers, is_named_once)


def _densities(series: Series, values: np.ndarray, axis: Axis) -> Plot:
    edges, lines = np.linspace(min(axis[:2]), max(axis[:2]), 161), []
    for look, members in zip(series.looks, series.groups.members, strict=True):
        if len(rows := members[np.isfinite(values[members])]) > 2:
            density = smoothed_density(values[rows], edges, series.groups.weights[rows])
            lines.append(Line((edges[1:] + edges[:-1]) / 2, density, look.colour, 0.9, look.dashes))
    top = max((np.max(line.y) for line in lines), default=0) or 1
    return Plot(axis, Axis(0, 1.08 * top, axis.title, ()), lines)


def _territory(plane: Plane, axes: tuple[Axis, Axis], material: Material) -> Iterator[Mark]:
    series = plane.series
    cell = chosen_cell(series.spec.replace(normalizers=(plane.account,)), material, having=plane.cues)
    first, cues = cell.folds[0], cell.condition.cues
    held = cell.design.cues(plane.account, first.fold, cues, cell.condition.rows).mean(0)
    territory = Territory.of(first.model, (cues.index(plane.cues[0]), cues.index(plane.cues[1])), axes, held)
    others = ", with its other cues at their means" if len(cues) > 2 else ""
    series.notes.append(f"The territory is that of the first {cell.design.folds.noun}'s listener{others}.")
    if not series.spec.grey:
        yield territory.image(vowel_colours(cell.design.prepared))
    yield territory.borders()
    if "means" not in series.spec.layers:
        x, y, vowels = zip(*territory.hearts(axes), strict=True)
        names, nothing = list(map(series.worded, vowels)), np.zeros(0)
        yield Names(np.array(x), np.array(y), names, ["text"] * len(names), (nothing, nothing), may_cover=True)


def _legend(series: Series) -> list[Entry]:
    layers = set(series.spec.layers)
    entries = (
        series.legend(has_lines=bool(layers & {*OUTLINES, "joined", "trajectories"})) if layers - {"territory"} else []
    )
    if layers & set(OUTLINES):
        entries.append(Entry(f"{series.spec.level:g}% of tokens", "muted", "line"))
    return entries


def _token_notes(count: int, most: int, strays: int) -> list[str]:
    notes = [f"A random {most:,} of the {count:,} tokens are drawn."] if count > most else []
    return [*notes, f"Beyond the axes: {counted(strays, 'token')}."] if strays else notes
