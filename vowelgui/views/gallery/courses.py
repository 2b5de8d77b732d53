"""A cue along another axis: over the time of the vowel, or over a column of the talkers."""

from itertools import product

import numpy as np

from core.data.labels import Labels
from core.data.vocabulary import position
from core.description.weighing import Groups
from core.errors import InputError
from core.monitor import Monitor
from core.study.figures import FigureSpec
from core.tables import stack
from core.words import quoted
from vowelgui.views.against import Against
from vowelgui.views.figure import Axis, Plot
from vowelgui.views.fitted import NAME_SIZE, EndLabels
from vowelgui.views.gallery.drawing import Drawing, Grid, Material, limited
from vowelgui.views.gallery.series import Series
from vowelgui.views.marks import Line, Mark, Text

_MOST_MARKED_POINTS = 11


def tracks(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Draw each group's mean of some cues at every time point, with a panel for each cue."""
    series, cues = Series(spec, material, monitor), spec.cues or ("F1", "F2")
    accounts, points = list(series.cue_values(cues)), series.points_in_time
    found = {
        (name, cue): [series.groups.statistics(values) for values in series.track(name, cue).T]
        for name, cue in product(accounts, cues)
    }
    means = {key: np.column_stack([each["mean"] for each in own]) for key, own in found.items()}
    panels = series.panels(accounts)
    columns = len(cues) if len(panels) > 1 or spec.width > 12 else 1
    names = max((series.vowels(groups) for *_, groups in panels), key=len)
    shape = 0.7 if len(panels) > 1 else float(np.clip(len(names) / 15, 0.9, 1.45))
    grid = Grid.of(spec, len(panels) * len(cues), columns, own_axes=True, shape=shape)
    strip = (0.75 * NAME_SIZE * max(map(len, names)) + 16) / grid.room[0]
    series.names_vowels = spec.panels != "vowel" and strip < 0.4 and len(names) * (NAME_SIZE + 3) < 0.9 * grid.room[1]
    x, across = _time_axis(points, strip if series.names_vowels else 0.04)
    plots = []
    for (name, title, groups), cue in product(panels, cues):
        y, marks = means[name, cue], list[Mark]()
        marks += [Line(x, y[g], series.looks[g].colour, 1.2, series.looks[g].dashes) for g in groups]
        marked = slice(None) if len(x) <= _MOST_MARKED_POINTS else slice(None, None, len(x) - 1)
        dots = np.tile(x[marked], len(groups)), y[groups][:, marked].ravel()
        if series.names_vowels:
            colours = ["text" if spec.grey else series.looks[g].colour for g in groups]
            ends = zip(y[groups, -1], series.vowels(groups), colours, strict=True)
            marks.append(EndLabels([Text(x[-1], *end, NAME_SIZE, True) for end in ends if np.isfinite(end[0])]))
        marks += series.points(*dots, groups.repeat(len(x[marked])), 5, has_rim=True)
        down = limited(Axis.around(y, series.axis_title(name, cue)), spec.down_limits)
        plots.append(Plot(limited(across, spec.across_limits), down, marks, title))
    parts = [
        {"normalizer": name} | series.keys() | {"cue": cue, "point": point} | statistics
        for (name, cue), own in found.items()
        for point, statistics in zip(points, own, strict=True)
    ]
    return Drawing(grid.figure(plots, series.legend(has_lines=True)), stack(parts), series.notes)


def trend(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Draw each talker's mean of a cue against one of the talkers' columns, with a line for each group."""
    series, cue = Series(spec, material, monitor), spec.down or "F1"
    columns, talker = series.corpus.talker_columns, series.tokens.talker
    if spec.across not in columns:
        missing = f"{quoted(spec.across)} does not" if spec.across else "The data has no column to"
        raise InputError(f"{missing} describe the talkers. Drop a table of them on the window, with a row for each.")
    against, values = Against.of(spec.across, columns[spec.across]), series.cue_values([cue])
    own = Groups([Labels(series.groups.of_token, ("",) * len(series.groups)), talker], talker)
    group, who = series.groups.of_token[own.firsts], talker.codes[own.firsts]
    means = {name: own.statistics(x[:, 0]) for name, x in values.items()}
    panels = series.panels(list(values))
    grid, plots = Grid.of(spec, len(panels), series.columns(list(values)), own_axes=len(values) > 1, shape=0.8), []
    for name, title, groups in panels:
        y, is_shown = means[name]["mean"], np.isin(group, groups)
        size = np.clip(0.4 * np.sqrt(grid.room[0] * grid.room[1] / is_shown.sum()), 1.5, 5)
        marks = list(
            series.points(against.x[who[is_shown]], y[is_shown], group[is_shown], size, alpha=0.4 if spec.grey else 0.6)
        )
        for g in groups:
            look = series.looks[g]
            marks.append(
                against.summary(who[group == g], y[group == g], look.colour if len(groups) > 1 else "text", look.dashes)
            )
        is_height = series.tokens.cue(cue).measure == "F1"
        down = limited(Axis.around(y, series.axis_title(name, cue), reverse=is_height), spec.down_limits)
        plots.append(Plot(limited(against.axis, spec.across_limits), down, marks, title))
    keys = series.keys(group) | {
        "talker": talker.texts()[own.firsts],
        spec.across: columns[spec.across].labels.texts()[who],
    }
    parts = [
        {"normalizer": name} | keys | {"cue": cue} | {key: found[key] for key in ("mean", "sd", "n_tokens")}
        for name, found in means.items()
    ]
    if lacking := int(np.isnan(against.x).sum()):
        series.notes.append(f"Not shown, for lack of {spec.across}: {lacking:,} of the talkers.")
    return Drawing(grid.figure(plots, series.legend(has_lines=True)), stack(parts), series.notes)


def _time_axis(points: list[str], spare: float) -> tuple[np.ndarray, Axis]:
    """Return the places of the time points, and an axis with that share of itself to spare at the right."""
    are_numbers = all(not point[:1].isalpha() and position(point) is not None for point in points)
    x = np.array([position(point) for point in points], float) if are_numbers else np.arange(len(points), dtype=float)
    span = np.ptp(x) or 1
    ticks = tuple(zip(x.tolist(), points, strict=True))
    return x, Axis(x[0] - 0.05 * span, x[-1] + 1.05 * span * spare / (1 - spare), "Time point", ticks)
