"""The whole grammar at one trial, along each cue's bins: as a map, or as a line for each vowel."""

from functools import partial

import numpy as np

from core.data.labels import Labels
from vowelgui.views.constraints import Constraints
from vowelgui.views.figure import NO_AXIS, Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import Rule
from vowelgui.views.marks import Bundle, Frame, Image, Line, Mark, Points
from vowelgui.views.scales import number, round_step, round_ticks

_REACH_PIXELS = 6
# The shades of the key, from the lowest ranking to the highest.
_KEY = np.linspace(-1, 1, 41)[:, None]


def grammar_map(shown: Constraints, is_grey: bool = False) -> Figure:
    """Return bins × vowels for each cue, coloured by ranking, and the key to the colours."""
    grammar, order, cues = shown.grammar, _by_first_cue(shown), _cues(shown)
    low, high = _colour_range(grammar.rankings)
    y, plots = Axis.of_categories([grammar.vowels[v] for v in order], reverse=True), list[Plot]()
    for c, rows in cues.items():
        edges, levels = grammar.bins.edges[c], (2 * grammar.rankings[rows][:, order].T - high - low) / (high - low)
        marks = [
            _shades(levels, (edges[0], edges[-1]), (-0.5, len(order) - 0.5), is_grey),
            *_map_picks(shown, c, order),
        ]
        # A tick at the very end would run into the next plot's.
        inset, has_room = 0.12 * (edges[-1] - edges[0]), len(cues) <= 2
        ticks = round_ticks(edges[0] + inset, edges[-1] - inset, 3 if has_room else 2)[: None if has_room else 1]
        title = shown.space.normalizer.axis_title(grammar.cues[c]) if has_room else grammar.cues[c]
        x, pick = Axis(edges[0], edges[-1], title, tuple(ticks)), partial(_pick_cell, shown, c, order)
        plots.append(Plot(x, y.unlabelled() if plots else y, marks, pick=pick))
    key = Axis(
        low,
        high,
        shown.quantity,
        ((low, f"≤ {number(low)}"), ((low + high) / 2, number((low + high) / 2)), (high, f"≥ {number(high)}")),
    )
    plots.append(Plot(NO_AXIS, key, [_shades(_KEY, (0, 1), (low, high), is_grey)]))
    legend = [Entry("lower than most", "below", "square"), Entry("higher: speaks against the vowel", "above", "square")]
    shares = [len(rows) + 4 for rows in cues.values()]
    size = 120 + 46 * len(cues), 62 + min(8 * len(order), 1200)
    return Figure(plots, (*shares, max(sum(shares) // 28, 1)), legend, least_size=size)


def profile(shown: Constraints) -> Figure:
    """Return a line per vowel over each cue's bins."""
    grammar, scale, plots = shown.grammar, shown.scale(), list[Plot]()
    y = scale.axis(shown.quantity)
    for c, rows in _cues(shown).items():
        edges, places = grammar.bins.edges[c], scale.place(grammar.rankings[rows].T)
        centres = (edges[1:] + edges[:-1]) / 2
        x = Axis(edges[0], edges[-1], shown.space.normalizer.axis_title(grammar.cues[c]))
        marks = [*scale.shading(), *_profile_marks(shown, centres, rows, places)]
        pick = partial(_pick_line, shown, centres, rows, places)
        plots.append(Plot(x, y.unlabelled() if len(plots) % 2 else y, marks, pick=pick))
    columns, height = (1,) * min(len(plots), 2), 110 * -(-len(plots) // 2)
    return Figure(plots, columns, shown.legend(), legend_on_screen=False, least_size=(0, height))


def _cues(shown: Constraints) -> dict[int, np.ndarray]:
    """Return the bins of each cue on show."""
    cue_of_row = shown.grammar.bins.cue_of_row
    return {int(c): np.flatnonzero(cue_of_row == c) for c in np.unique(cue_of_row[list(shown.rows)])}


def _by_first_cue(shown: Constraints) -> list[int]:
    """Order the vowels by their mean F1, or first cue, which lines their low rankings up along a diagonal."""
    space, grammar = shown.space, shown.grammar
    own = Labels(np.arange(len(grammar.vowels)), grammar.vowels).places_in(space.vowel.names)
    c = grammar.cues.index("F1") if "F1" in grammar.cues else 0
    return np.argsort(space.means[own, c], kind="stable").tolist()


def _colour_range(rankings: np.ndarray) -> tuple[float, float]:
    """Return round ends for the colours, about the middle ranking. Those that run away take the end's colour."""
    middle, upper = np.percentile(rankings, [50, 97])
    reach = max(upper - middle, 2)
    step = round_step(reach / 5)
    centre, reach = step * round(middle / step), step * np.ceil(reach / step)
    return centre - reach, centre + reach


def _shades(levels: np.ndarray, x: tuple[float, float], y: tuple[float, float], is_grey: bool) -> Image:
    if is_grey:
        return Image(np.zeros(levels.shape, int), 0.9 * (1 - levels.clip(-1, 1)) / 2, ["text"], x, y)
    return Image((levels > 0).astype(int), np.abs(levels).clip(0, 1), ["below", "above"], x, y)


def _map_picks(shown: Constraints, c: int, order: list[int]) -> list[Mark]:
    """Mark the picked sound's bin, the constraints that a trial moves, and the picked vowel and constraint."""
    bins, contest, marks = shown.grammar.bins, shown.contest, list[Mark]()

    def ends(row: int) -> np.ndarray:
        return bins.edges[c][row - bins.starts[c] :][:2]

    def outline(row: int, top: float, bottom: float) -> Line:
        x, y = ends(row)[[0, 1, 1, 0, 0]], np.array([top, top, bottom, bottom, top])
        return Line(x, y, "text", 1.3, on_paper=False)

    if contest:
        marks.append(outline(contest.rows[c], -0.5, len(order) - 0.5))
        for v in np.flatnonzero(contest.moves[c]).tolist():
            shape = "triangle" if contest.moves[c, v] > 0 else "down"
            marks.append(Points([ends(contest.rows[c]).mean()], [order.index(v)], "text", 9, shape, has_rim=True))
    if len(shown.vowels) < len(order):
        v = shown.vowels[0]
        marks += [
            Rule(y=order.index(v) + side, colour=shown.colour(v), width=1.5, on_paper=False) for side in (-0.5, 0.5)
        ]
    if shown.hovered and bins.starts[c] <= shown.hovered[0] < bins.starts[c + 1] and shown.hovered[1] in order:
        row, v = shown.hovered
        marks.append(outline(row, order.index(v) - 0.5, order.index(v) + 0.5))
    return marks


def _pick_cell(shown: Constraints, c: int, order: list[int], frame: Frame, px: float, py: float) -> Target:
    bins, (x, y) = shown.grammar.bins, frame.values(px, py)
    row, v = int(bins.starts[c] + np.searchsorted(bins.edges[c][1:-1], x)), order[np.clip(round(y), 0, len(order) - 1)]
    return shown.target(row, v, shown.grammar.rankings[row, v], shown.trial)


def _profile_marks(shown: Constraints, centres: np.ndarray, rows: np.ndarray, places: np.ndarray) -> list[Mark]:
    """`places` are vowels × the cue's bins."""
    colours, is_picked = [shown.colour(v) for v in range(len(places))], len(shown.vowels) < len(places)
    # Wide lines are slow to draw, and hide each other where there are many.
    width = 1.6 if places.size <= 200 else 1
    key = shown.history, shown.trial, rows[0]
    marks: list[Mark] = [Bundle(centres, places, colours, width, alpha=0.18 if is_picked else 0.9, key=key)]
    if is_picked:
        marks.append(Line(centres, places[shown.vowels[0]], colours[shown.vowels[0]], 2.4))
    if shown.hovered and shown.hovered[0] in rows:
        row, v = shown.hovered[0] - rows[0], shown.hovered[1]
        marks.append(Points([centres[row]], [places[v, row]], colours[v], 9, on_paper=False))
    return marks


def _pick_line(
    shown: Constraints, centres: np.ndarray, rows: np.ndarray, places: np.ndarray, frame: Frame, px: float, py: float
) -> Target | None:
    nearest = np.abs(frame.px(centres) - px).argmin()
    gaps = np.abs(frame.py(places[shown.vowels, nearest]) - py)
    row, v = int(rows[nearest]), shown.vowels[gaps.argmin()]
    return shown.target(row, v, shown.grammar.rankings[row, v], shown.trial) if gaps.min() <= _REACH_PIXELS else None
