"""A trained grammar, for print: its rankings over the trials, its map, and one token's tableau."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.errors import InputError
from core.evaluation.cells import Cell
from core.evaluation.watching import watch
from core.monitor import Monitor
from core.study.figures import FigureSpec
from core.study.view import View
from core.tables import stack
from vowelgui.views.by_bin import grammar_map
from vowelgui.views.colours import group_colours
from vowelgui.views.figure import Entry, Plot
from vowelgui.views.gallery.drawing import Drawing, Grid, Material, centimetres, limited, pixels
from vowelgui.views.gallery.results import chosen_cell, results_of
from vowelgui.views.listeners import constraints_of, contest_of
from vowelgui.views.marks import DASHES, Line, Mark
from vowelgui.views.playback_frame import PlaybackFrame
from vowelgui.views.scales import TrialScale
from vowelgui.views.tableau import Tableau
from vowelgui.views.vowel_space import Focus


def rankings(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Give each vowel a panel of the constraints against it, with a line for each bin of each cue."""
    frame, cell = _learner(spec, material, monitor)
    shown = constraints_of(frame)
    grammar, history, scale = shown.grammar, shown.history, shown.scale()
    vowels = [v for v, name in enumerate(grammar.vowels) if name in spec.vowels or not spec.vowels]
    if not vowels:
        raise InputError("This listener knows none of the figure's vowels. Choose others.")
    trials, colours = TrialScale(history.stages, int(history.trials[-1])), list(group_colours(grammar.cues).values())
    looks = [
        Entry(cue, ("text", "#8c8c8c")[c % 2], "line", dashes=DASHES[c // 2 % len(DASHES)])
        if spec.grey
        else Entry(cue, colours[c], "line")
        for c, cue in enumerate(grammar.cues)
    ]
    x, across, plots = trials.place(history.trials), trials.axis(has_names=False)._replace(title="Trials"), []
    up = limited(scale.axis(shown.quantity), tuple(scale.place(np.array(spec.down_limits)).tolist()))
    for v in vowels:
        marks: list[Mark] = [*scale.shading(), trials.stage_marks(is_labelled=False)]
        for row, c in enumerate(grammar.bins.cue_of_row):
            marks.append(Line(x, scale.place(history.rankings[:, row, v]), looks[c].colour, 0.7, looks[c].dashes))
        plots.append(Plot(across, up, marks, spec.wording.get(grammar.vowels[v], grammar.vowels[v])))

    def table() -> pd.DataFrame:
        key = cell.key._asdict()
        whole = stack([key | {"trial": trial} | grammar.at(i).describe() for i, trial in enumerate(history.trials)])
        return whole[whole["vowel"].isin([grammar.vowels[v] for v in vowels])]

    legend = [*looks, *([Entry("squeezed range", "#dddddd", "square")] if scale.is_squeezed else [])]
    notes = [_whose(cell), "Trials are on a log scale in the first stage. Dotted lines part the stages."]
    figure = Grid.of(spec, len(plots), shape=0.7).figure(plots, legend)
    return Drawing(figure, table, notes)


def grammar(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Draw the final rankings as a map of bins × vowels for each cue."""
    frame, cell = _learner(spec, material, monitor)
    figure, table = grammar_map(constraints_of(frame), spec.grey), stack([cell.key._asdict() | frame.model.describe()])
    height = centimetres(
        spec, max(min(20, 1.3 * spec.width) * len(frame.model.vowels), 12 * len(frame.model.vowels), 90) + 50
    )
    # Print has room for more ticks than the screen's card.
    maps = [replace(plot, x=plot.x._replace(ticks=None)) for plot in figure.plots[:-1]]
    return Drawing(
        replace(figure, plots=[*maps, figure.plots[-1]], legend=(), print_size=(spec.width, height)),
        table,
        [_whose(cell)],
    )


def tableau(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Draw the tableau of the spec's token, or of one that was misheard."""
    frame, cell = _learner(spec, material, monitor)
    token = spec.token - 1 if spec.token else frame.shown.next_misheard()
    if spec.token and not len(frame.shown.space.find((spec.token - 1,))):
        raise InputError(f"Token {spec.token:,} is not among those that this listener met. Choose another.")
    contest = contest_of(replace(frame, focus=Focus(tokens=() if token is None else (token,))))
    vowels, colours = contest.grammar.vowels, frame.shown.colours
    figure = Tableau(contest, dict.fromkeys(vowels, "text") if spec.grey else colours).figure()
    rows = [
        {"candidate": vowels[v], "probability": contest.probabilities[v], "constraint": contest.constraint(c, v)}
        | {"ranking": contest.rankings[c, v]}
        for v in contest.candidates
        for c in range(len(contest.rows))
    ]
    # A candidate takes a column for each cue, so the width decides how many have a row.
    column = max(34, 9 * max(map(len, vowels))) * len(contest.rows)
    candidates = np.clip((pixels(spec, spec.width) - 110) // column, 2, len(vowels))
    height = centimetres(spec, 19 * candidates + 125 + (40 + 5 * len(contest.rows)) * 8.5 / spec.width)
    return Drawing(replace(figure, print_size=(spec.width, height)), pd.DataFrame(rows), [_whose(cell)])


def _learner(spec: FigureSpec, material: Material, monitor: Monitor) -> tuple[PlaybackFrame, Cell]:
    """Return the first learner of the figure's cell at the end of its training, with all of its snapshots."""
    results = results_of(material)
    with_grammar = [name for name, variant in results.variants.items() if variant.listener.has_grammar]
    if not with_grammar or spec.listener not in ("", *with_grammar):
        raise InputError("This figure shows a grammar. Train the Stochastic OT listener, and choose it.")
    cell = chosen_cell(spec.replace(listener=spec.listener or with_grammar[0]), material)
    design, account, first = results.design, cell.key.normalizer, results.grid.watched[cell.key]
    watched = watch(design, first, [account], first.fold, 0, monitor)
    frame = PlaybackFrame(design.study, design.prepared, cell.condition.cues, account, View(), Focus())
    return replace(frame, design=design, watched=watched, snapshot=len(watched[account].model.trials) - 1), cell


def _whose(cell: Cell) -> str:
    return f"This is the first learner of the first {cell.design.folds.noun}."
