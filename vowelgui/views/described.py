"""The figures of a description."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from core.description import Description
from core.description.weighing import Groups
from vowelgui.views.against import Against
from vowelgui.views.colours import vowel_colours
from vowelgui.views.comparison import family_legend
from vowelgui.views.dots import dot_plot
from vowelgui.views.figure import Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import DASHED, Means, Rule
from vowelgui.views.marks import SHAPES, Frame, Line, Mark, Points

_MOST_PANELS, _MOST_SHAPES, _FEW_TOKENS = 24, 6, 5


def variation_figure(description: Description) -> Figure:
    """Give each source a plot, with every account's share of it."""
    table, accounts = description.table("variation"), description.study.accounts
    plots = []
    for (cues, source), own in table.groupby(["cues", "source"], sort=False):
        percent = 100 * own[["share", "ci_low", "ci_high"]].to_numpy()
        x = Axis.around(np.append(percent, [] if source == "vowel" else [0]), "% of the variation", least=1)
        plot = dot_plot(x, [accounts[name] for name in own["normalizer"]], percent, "{:.2f}", "")
        y = plot.y if source == "vowel" else plot.y.unlabelled()
        plots.append(Plot(x, y, plot.marks, "Vowels" if source == "vowel" else f"{source}", f"{cues}"))
    used = [accounts[name] for name in table["normalizer"].unique()]
    sources, rows = table["source"].nunique(), table["cues"].nunique()
    legend = [*family_legend(used), Entry("95% interval over talkers", "muted", "line")]
    return Figure(plots, (1,) * sources, legend, least_size=(130 * sources + 100, rows * (80 + 22 * len(used))))


def means_figure(description: Description, name: str, account: str) -> Figure:
    """Plot the first two cues' means of each group, or of each talker, around the mean of all talkers."""
    table, corpus = _of(description, name, account), description.corpus
    cues, colours = list(table["cue"].unique()), vowel_colours(corpus.prepared)
    if len(cues) < 2:
        return Figure(message="A plot of the means takes two cues.")
    rows = table[table["cue"] == cues[0]]
    y, x = (table.loc[table["cue"] == cue, "mean"].to_numpy() for cue in cues[:2])
    vowel, vowels = pd.factorize(rows["vowel"])
    by = list(rows.columns[1 : rows.columns.get_loc("vowel")])
    group = rows.groupby(by, sort=False).ngroup().to_numpy() if by else np.zeros(len(rows), int)
    palette, marks, legend = [colours[each] for each in vowels], list[Mark](), list[Entry]()
    tokens = corpus.prepared.tokens
    everyone, places = Groups([tokens.vowel], tokens.talker), [tokens.vowel.names.index(each) for each in vowels]
    down, across = (everyone.mean(corpus.values(account, cue))[places] for cue in cues[:2])
    if 0 < group.max() < _MOST_SHAPES:
        ties = [np.column_stack([own, middle[vowel], own * np.nan]).ravel() for own, middle in ((x, across), (y, down))]
        marks.append(Line(ties[0], ties[1], "border"))
        for i, shape in enumerate(SHAPES[: group.max() + 1]):
            own = (group == i) & np.isfinite(x + y)
            marks.append(Points(x[own], y[own], palette, 9, shape, vowel[own]))
            legend.append(
                Entry(", ".join(each or "(empty)" for each in rows[by].to_numpy()[group == i][0]), "muted", shape)
            )
    elif group.max():
        marks.append(Points(x, y, palette, 5, codes=vowel, alpha=0.6))
    marks.append(Means(across, down, list(vowels), palette, np.zeros(len(vowels), bool)))
    titles = [corpus.normalizer(account).axis_title(cue) for cue in cues[:2]]
    axes = Axis.around(x, titles[1], reverse=True), Axis.around(y, titles[0], reverse=True)
    pick = partial(_pick, x, y, rows[[*by[:3], "vowel"]].to_numpy())
    return Figure([Plot(*axes, marks, pick=pick, zooms=True)], legend=legend)


def areas_figure(description: Description, account: str, against: str) -> Figure:
    """Plot each talker's area against one of the talkers' columns."""
    areas = _of(description, "areas", account)["area"].to_numpy()
    y = Axis.around(areas, f"Area ({description.study.accounts[account].unit}, squared)")
    return Figure([_against(description, against, areas, y, "below")])


def trends_figure(description: Description, account: str, against: str, cue: str) -> Figure:
    """Give each vowel a plot of its talkers' means against one of their columns."""
    corpus, plots = description.corpus, []
    colours = vowel_colours(corpus.prepared)
    means = corpus.talker_means(corpus.values(account, cue)[:, None])[:, :_MOST_PANELS, 0]
    # Each has its own range, of one length, so that their slopes compare.
    span = 1.1 * np.nanmax(np.nanmax(means, 0) - np.nanmin(means, 0))
    columns = min(-(-means.shape[1] // 2), 6)
    for i, (vowel, values) in enumerate(zip(corpus.prepared.tokens.vowel.names, means.T, strict=False)):
        y = Axis.around(values, "" if i % columns else corpus.normalizer(account).axis_title(cue), least=span)
        plot = _against(description, against, values, y, colours[vowel], vowel)
        plots.append(plot if i + columns >= means.shape[1] else replace(plot, x=plot.x.unlabelled()))
    return Figure(plots, (1,) * columns, least_size=(115 * columns, 125 * -(-len(plots) // columns)))


def mergers_figure(description: Description, account: str, against: str, measure: str, name: str) -> Figure:
    """Give each pair and cue set a plot of each talker's overlap."""
    table, plots, has_sparse = _of(description, "overlap", account), [], False
    unit = description.study.accounts[account].unit
    y = Axis(-0.03, 1.03, name + (" (1 is distinct)" if measure == "pillai" else " (1 is merged)"))
    y = Axis.around(np.append(table[measure], 0), f"{name} ({unit})") if measure == "distance" else y
    for (cues, first, second), own in table.groupby(["cues", "vowel_a", "vowel_b"], sort=False):
        title = f"{first} and {second}" + (f", {cues}" if table["cues"].nunique() > 1 else "")
        # A handful of tokens can give any score.
        values, is_sparse = own[measure].to_numpy(), (own[["n_a", "n_b"]].min(axis=1) < _FEW_TOKENS).to_numpy()
        has_sparse |= bool(np.isfinite(values[is_sparse]).any())
        chances = own["pillai_by_chance"][~is_sparse | is_sparse.all()].dropna()
        plot = _against(description, against, values, y, "below", title, is_sparse)
        floor = [Rule(y=chances.median(), dashes=DASHED)] if measure == "pillai" and len(chances) else []
        plots.append(replace(plot, marks=[*floor, *plot.marks]))
    columns = min(len(plots), 3)
    plots = plots[:_MOST_PANELS]
    legend = [Entry("a talker", "below")]
    legend += [Entry(f"under {_FEW_TOKENS} tokens of a vowel, so unsure", "muted", is_open=True)] if has_sparse else []
    legend += [Entry("by chance", "muted", "line", dashes=DASHED)] if measure == "pillai" else []
    return Figure(plots, (1,) * columns, legend, least_size=(170 * columns, 150 * -(-len(plots) // columns)))


def _against(
    description: Description,
    name: str,
    values: np.ndarray,
    y: Axis,
    colour: str,
    title: str = "",
    is_unsure: np.ndarray | None = None,
) -> Plot:
    """Plot a value for each talker against a column. Those that are unsure are open, and bend no line."""
    corpus, size = description.corpus, 6 if len(values) < 300 else 3
    is_unsure = np.zeros(len(values), bool) if is_unsure is None else is_unsure
    sure = np.flatnonzero(~is_unsure | is_unsure.all())
    if name in corpus.talker_columns:
        against = Against.of(name, corpus.talker_columns[name])
        across, x, caption = against.axis, against.x, against.caption(sure, values[sure])
        lines = [against.summary(sure, values[sure], "text")]
    else:
        x, lines, caption = np.argsort(np.argsort(values)) + 1.0, [], ""
        across = Axis.around(x[np.isfinite(values)], "Talkers, in order")
    faint, full = (np.isfinite(x + values) & mask for mask in (is_unsure, ~is_unsure))
    dots = [
        Points(x[faint], values[faint], "muted", size, is_open=True),
        Points(x[full], values[full], colour, size, alpha=0.7),
    ]
    talkers = np.array(corpus.prepared.tokens.talker.names, object)[:, None]
    return Plot(across, y, [*dots, *lines], title, caption, partial(_pick, x, values, talkers))


def _pick(x: np.ndarray, y: np.ndarray, names: np.ndarray, frame: Frame, px: float, py: float) -> Target | None:
    gaps = np.nan_to_num(np.hypot(frame.px(x) - px, frame.py(y) - py), nan=np.inf)
    nearest = int(np.argmin(gaps))
    return Target(", ".join(names[nearest])) if gaps[nearest] < 10 else None


def _of(description: Description, name: str, account: str) -> pd.DataFrame:
    table = description.table(name)
    return table[table["normalizer"] == account]
