"""The figures of the further analyses. Each takes the results and its table's rows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from core.analyses import ANALYSES
from core.analyses.overlap import POOLED
from core.normalization import Account
from core.results import Results
from vowelgui.views.colours import family_colour
from vowelgui.views.comparison import Row, family_legend
from vowelgui.views.dots import dot_plot
from vowelgui.views.figure import Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import DASHED, Band, Rule
from vowelgui.views.learning_curves import account_lines, correct_title
from vowelgui.views.marks import Area, Frame, Line, Mark, Points
from vowelgui.views.new_speech import NEW_SPEECH

_MOST_TALKERS = 300


def further_figure(name: str, results: Results) -> Figure:
    """Return a further table's own figure, or else its analysis's measure for each account."""
    if name in NEW_SPEECH:
        return NEW_SPEECH[name](results)
    rows, analysis = results.table(name).to_dict("records"), ANALYSES.get(name)
    if name in _FIGURES:
        return _FIGURES[name](results, rows)
    if not analysis or not rows or "normalizer" not in rows[0]:
        return Figure(message="This analysis has a table only.")
    plots = []
    for where, own in _groups(rows, *(column for column in ("model", "cues", "subset") if column in rows[0])).items():
        values = _intervals(own, analysis.measure)
        x = Axis.around(values, analysis.measure.replace("_", " ").capitalize())
        plots.append(dot_plot(x, _accounts(results, own), values, "{:.3g}", ", ".join(where)))
    return Figure(
        plots,
        legend=family_legend(_accounts(results, rows)),
        least_size=(0, 70 * len(plots) + 15 * len(rows)),
    )


def _listener_fit(results: Results, rows: list[Row]) -> Figure:
    """Put each account's fit beside its accuracy on production data, since the two can disagree."""
    plots, groups = [], _groups(rows, "model", "cues")
    for (model, cues), fits in groups.items():
        names, about = [fit["normalizer"] for fit in fits], f"{results.variants[model].title}, {cues}"
        accounts = _accounts(results, fits)
        scores, floor, ceiling = _intervals(fits, "log_likelihood"), fits[0]["floor"], fits[0]["ceiling"]
        x = Axis.around(np.array([floor, ceiling, *scores.flat]), "Log-likelihood per response")
        bounds = [Rule(x=floor, dashes=DASHED, label="guessing"), Rule(x=ceiling, dashes=DASHED, label="ceiling")]
        leaders = [fit["normalizer"] for fit in fits if fit["could_be_best"]]
        plots.append(
            _ranked(dot_plot(x, accounts, scores, "{:.3f}", about), accounts, leaders, "for listeners", *bounds)
        )

        cells = {
            key.normalizer: cell for key, cell in results.grid.cells.items() if key == (model, key[1], cues, "all")
        }
        percent = 100 * np.array(
            [[cells[n].accuracy, *cells[n].interval] if n in cells else [np.nan] * 3 for n in names]
        )
        x = Axis.around(percent, correct_title([results.study.decisions[model]]), least=10)
        leaders = [key.normalizer for key in results.leaders([cells[name].key for name in names if name in cells])]
        production = _ranked(dot_plot(x, accounts, percent, "{:.1f}", about), accounts, leaders, "on production")
        plots.append(replace(production, y=production.y.unlabelled()))
    height = sum(90 + 22 * len(fits) for fits in groups.values())
    legend = [*family_legend(_accounts(results, rows)), Entry("95% interval", "muted", "line")]
    return Figure(plots, (1, 1), legend, least_size=(500, height))


def _adaptation(results: Results, rows: list[Row]) -> Figure:
    styles = account_lines(dict.fromkeys(_accounts(results, rows)))
    sizes = sorted({row["tokens_heard"] for row in rows})
    x = Axis.around(np.log(sizes), "Tokens heard from the new talker (log scale)")
    x = x._replace(ticks=tuple((float(np.log(n)), str(n)) for n in sizes))
    y = Axis.around(100 * np.array([row[column] for row in rows for column in ("ci_low", "ci_high", "chance")]))
    plots = []
    for (model, cues, subset), own in _groups(rows, "model", "cues", "subset").items():
        marks: list[Mark] = [Rule(y=100 * own[0]["chance"], dashes=DASHED, label="chance", alpha=0.7)]
        for (name,), points in _groups(own, "normalizer").items():
            n, (mean, low, high) = (
                np.log([point["tokens_heard"] for point in points]),
                100 * _intervals(points, "accuracy").T,
            )
            style = styles[name]
            marks.append(
                Area([*n, *n[::-1]], [*low, *high[::-1]], style.colour, alpha=0.14 if len(styles) < 9 else 0.05)
            )
            marks += [Line(n, mean, style.colour, 1.8, style.dashes), Points(n, mean, style.colour, 6)]
        title = f"{results.variants[model].title}, {_condition(cues, subset)}"
        own_y = y._replace(title=correct_title([own[0]["decision"]]))
        plots.append(Plot(x, own_y, marks, title, "Bands are 95% intervals", partial(_pick_size, styles, own)))
    return Figure(plots, (1,) * min(len(plots), 2), list(styles.values()), least_size=(0, 110 * len(plots) + 80))


def _pick_size(styles: dict[str, Entry], rows: list[Row], frame: Frame, px: float, py: float) -> Target | None:
    gaps = [np.hypot(frame.px(np.log(row["tokens_heard"])) - px, frame.py(100 * row["accuracy"]) - py) for row in rows]
    row = rows[int(np.argmin(gaps))]
    text = f"{styles[row['normalizer']].label} after {row['tokens_heard']} tokens: {row['accuracy']:.1%}"
    return Target(text) if min(gaps) < 12 else None


def _overlap(results: Results, rows: list[Row]) -> Figure:
    plots, height = [], 0
    for (cues, subset), own in _groups(rows, "cues", "subset").items():
        by_account = {results.study.accounts[name]: each for (name,), each in _groups(own, "normalizer").items()}
        y = Axis.of_categories([account.label for account in by_account], reverse=True)
        title = f"{own[0]['vowel_a']} and {own[0]['vowel_b']}, {_condition(cues, subset)}"
        pillai, affinity = (_overlap_marks(by_account, measure) for measure in ("pillai", "bhattacharyya"))
        plots.append(Plot(Axis(-0.03, 1.03, "Pillai score (1 is distinct)"), y, pillai, title))
        plots.append(Plot(Axis(-0.03, 1.03, "Bhattacharyya affinity (1 is merged)"), y.unlabelled(), affinity))
        height += 80 + 15 * len(by_account)
    legend = [
        *family_legend(_accounts(results, rows)),
        Entry("a talker", "muted"),
        Entry("all talkers pooled", "text", "diamond", is_open=True),
        Entry("a talker's score by chance", "muted", "line"),
    ]
    return Figure(plots, (1, 1), legend, least_size=(500, height))


def _overlap_marks(by_account: dict[Account, list[Row]], measure: str) -> list[Mark]:
    marks: list[Mark] = []
    for i, (account, rows) in enumerate(by_account.items()):
        talkers = [row for row in rows if row["talker"] != POOLED and np.isfinite(row[measure])][:_MOST_TALKERS]
        spread = i + np.linspace(-0.22, 0.22, len(talkers))
        marks.append(Points([row[measure] for row in talkers], spread, family_colour(account), 4.5, alpha=0.6))
        if measure == "pillai" and talkers:
            by_chance = np.median([row["pillai_by_chance"] for row in talkers])
            marks.append(Line([by_chance] * 2, [i - 0.35, i + 0.35], "muted", 1.6))
        if np.isfinite(rows[0][measure]):
            marks.append(Points([rows[0][measure]], [i], "text", 11, "diamond", is_open=True))
    return marks


def _accounts(results: Results, rows: list[Row]) -> list[Account]:
    return [results.study.accounts[row["normalizer"]] for row in rows]


def _ranked(plot: Plot, accounts: list[Account], leaders: list[str], where: str, *more: Mark) -> Plot:
    """Shade the accounts that could be best, and name a winner only if there is just one."""
    bands = [Band(y=(i - 0.5, i + 0.5), alpha=0.1) for i, each in enumerate(accounts) if each.name in leaders]
    plot = replace(plot, marks=[*bands, *more, *plot.marks])
    if len(leaders) > 1:
        return replace(plot, title=f"No clear winner {where}", caption=f"Any shaded one may be best. {plot.caption}")
    if leaders and len(accounts) > 1:
        best = next(each for each in accounts if each.name == leaders[0])
        return replace(plot, title=f"Best {where}: {best.label}")
    return plot


def _intervals(rows: list[Row], measure: str) -> np.ndarray:
    return np.array([[row[measure], row.get("ci_low", np.nan), row.get("ci_high", np.nan)] for row in rows], float)


def _groups(rows: list[Row], *columns: str) -> dict[tuple[str, ...], list[Row]]:
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[column] for column in columns), []).append(row)
    return groups


def _condition(cues: str, subset: str) -> str:
    return cues if subset == "all" else f"{cues}, {subset}"


_FIGURES: dict[str, Callable[[Results, list[Row]], Figure]] = {
    "listener_fit": _listener_fit,
    "adaptation": _adaptation,
    "overlap": _overlap,
}
