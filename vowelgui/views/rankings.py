"""A line for each constraint's ranking over the trials."""

from functools import lru_cache, partial

import numpy as np

from core.models.gla.grammar import History
from vowelgui.views.constraints import Constraints
from vowelgui.views.figure import Axis, Figure, Plot, Target
from vowelgui.views.fitted import EndLabels, Numbers, Rule
from vowelgui.views.marks import Bundle, Frame, Line, Mark, Points, Text
from vowelgui.views.scales import RankingScale, TrialScale, number

_REACH_PIXELS = 6
# The width of a first language, beside the second's.
_FIRST_LANGUAGE = 0.45
# As many names as a small panel holds, and the least chance of being heard that makes a third vowel a rival.
_MOST_NAMED, _RIVAL = 10, 0.05


def rankings(shown: Constraints) -> Figure:
    """Return the lines up to the trial. Those that compete for a picked sound stand out, with their names."""
    history, scale, rivals = shown.history, shown.scale(), competing(shown)
    trials, filled, rows = TrialScale(history.stages, int(history.trials[-1])), history.filled, shown.rows
    x, now = trials.place(history.trials[:filled]), float(trials.place(shown.trial))

    def bundle(vowels: tuple[int, ...], width: float, line_alpha: float, alpha: float) -> Bundle:
        key, colours = (history, filled, rows, vowels, scale), [shown.colour(v) for v in vowels] * len(rows)
        return Bundle(x, _lines(*key), colours, width, line_alpha, now, alpha=alpha, key=key)

    everything = tuple(range(len(shown.grammar.vowels)))
    is_picked = len(shown.vowels) < len(everything)
    marks = [*scale.shading(), bundle(everything, 1, 0.6, 0.2 if is_picked or rivals else 1)]
    if is_picked:
        marks.append(bundle(tuple(shown.vowels), 1.6, 0.95, 0.4 if rivals else 1))
    marks += [trials.stage_marks(is_labelled=True), trials.cursor(shown.trial)]
    marks += _named_lines(shown, rivals, trials, scale)
    if shown.hovered and shown.hovered[0] in rows:
        line = _line(shown, *shown.hovered, trials, scale)
        marks += [
            Line(*line, "ground", 5, on_paper=False),
            Line(*line, shown.colour(shown.hovered[1]), 2.5, on_paper=False),
        ]
    across, up = trials.axis(has_names=bool(rivals)), scale.axis(shown.quantity)
    if history is shown.grammar.history and (earlier := _first_language(shown, trials, scale, across)):
        marks, across = [*earlier[0], *marks], earlier[1]
    pick = partial(_pick, shown, x, scale, rivals)
    plot = Plot(across, up, marks, caption=_caption(shown, scale), pick=pick, zooms=True)
    return Figure([plot], legend=shown.legend(), legend_on_screen=False)


def competing(shown: Constraints) -> list[tuple[int, int]]:
    """Return the bin and vowel of each constraint that competes for the picked sound, the highest first."""
    contest = shown.contest
    if contest is None:
        return []
    count = 2 if contest.heard.trial else int((contest.probabilities >= _RIVAL).sum())
    vowels = contest.leading(max(min(count, _MOST_NAMED // len(contest.rows)), 2))
    pairs = [(c, v) for v in vowels for c, row in enumerate(contest.rows) if row in shown.rows]
    return [(int(contest.rows[c]), v) for c, v in sorted(pairs, key=lambda pair: -contest.rankings[pair])]


def _first_language(
    shown: Constraints, trials: TrialScale, scale: RankingScale, across: Axis
) -> tuple[list[Mark], Axis] | None:
    """Return the lines that a second language's go on from, to the left of the switch, and the axis that holds both."""
    origin, rows = shown.grammar.origin, shown.rows
    if not origin or not (history := origin.grammar.history):
        return None
    switch, places = across.start, trials.place(history.trials)
    x = switch + _FIRST_LANGUAGE * (places - places[-1])
    sources = tuple(np.unique(origin.sources[shown.vowels]).tolist())
    colours = [shown.colours[origin.grammar.vowels[v]] for v in sources] * len(rows)
    key, low = (history, history.filled, rows, sources, scale), scale.axis("").start
    marks = [
        Bundle(x, _lines(*key), colours, 1, 0.6, alpha=0.5, key=key),
        Rule(x=switch, colour="text", width=1.5),
        Numbers(
            [
                Text(switch, low + 0.05 * (scale.axis("").end - low), text, "text", 10, True, align)
                for text, align in (("first", 1), ("second language", 0))
            ],
            gap=4,
        ),
    ]
    return marks, across._replace(start=float(x[0]), title="Trials since the switch (log scale in stage 1)")


def _line(
    shown: Constraints, row: int, v: int, trials: TrialScale, scale: RankingScale
) -> tuple[np.ndarray, np.ndarray]:
    """Return one constraint's x and y. A single trial may lie between snapshots."""
    history = shown.history
    past = np.flatnonzero(history.trials[: history.filled] < shown.trial)
    values = np.append(history.rankings[past, row, v], shown.grammar.rankings[row, v])
    return trials.place(np.append(history.trials[past], shown.trial)), scale.place(values)


def _named_lines(
    shown: Constraints, rivals: list[tuple[int, int]], trials: TrialScale, scale: RankingScale
) -> list[Mark]:
    if not shown.contest or not rivals:
        return []
    grammar, marks, names = shown.grammar, list[Mark](), []
    for row, v in rivals:
        (x, y), c = _line(shown, row, v, trials, scale), grammar.bins.cue_of_row[row]
        move = np.sign(shown.contest.moves[c, v])
        marks.append(Line(x, y, shown.colour(v), 2.4 if move else 1.8))
        if move:
            marks.append(Points(x[-1:], y[-1:], shown.colour(v), 10, "triangle" if move > 0 else "down", has_rim=True))
        arrow = {1: "↑", 0: "", -1: "↓"}[move]
        name = f"{arrow}*{grammar.vowels[v]} {grammar.cues[c]} {grammar.bins.span(row)}"
        names.append(Text(x[-1], y[-1], name, shown.colour(v), 10))
    return [*marks, EndLabels(names)]


def _caption(shown: Constraints, scale: RankingScale) -> str:
    stage = next(stage for stage in shown.history.stages if shown.trial <= stage.end)
    parts = [f"{shown.grammar.rankings.size:,} constraints", f"plasticity {number(stage.plasticity, 2)}"]
    if scale.is_squeezed:
        parts.append("grey is squeezed")
    return " · ".join(parts)


def _pick(
    shown: Constraints, x: np.ndarray, scale: RankingScale, rivals: list[tuple[int, int]], frame: Frame, px: float,
    py: float,
) -> Target | None:  # fmt: skip
    """Return the constraint whose line is nearest to the pointer. Those that stand out come first."""
    snapshot = int(np.abs(frame.px(x) - px).argmin())
    values, trial = shown.history.rankings[snapshot], int(shown.history.trials[snapshot])
    if trial > shown.trial:
        return None
    rows, vowels = np.repeat(shown.rows, len(shown.vowels)), np.tile(shown.vowels, len(shown.rows))
    for row, v in (np.array(rivals, int).reshape(-1, 2).T, (rows, vowels)):
        gaps = np.abs(frame.py(scale.place(values[row, v])) - py)
        if len(gaps) and gaps.min() <= _REACH_PIXELS:
            nearest = int(row[gaps.argmin()]), int(v[gaps.argmin()])
            return shown.target(*nearest, values[nearest], trial)
    return None


@lru_cache(maxsize=2)
def _lines(history: History, filled: int, rows: range, vowels: tuple[int, ...], scale: RankingScale) -> np.ndarray:
    """Return the places of constraints × snapshots, bin by bin."""
    return np.asarray(
        scale.place(history.rankings[:filled, rows.start : rows.stop][:, :, vowels].reshape(filled, -1).T)
    )
