"""The figures of the further analyses. Each takes the results and its table's rows."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.models import LISTENERS
from core.normalization import ACCOUNTS
from vowelgui.plotting.canvas import Canvas, Frame
from vowelgui.plotting.figure import Axis, Entry, Figure, Layer, Plot, Target
from vowelgui.views.comparison import Row, family_colour, family_legend
from vowelgui.views.learning_curves import account_colours, correct_title

if TYPE_CHECKING:
    from core.results import Results


def listener_fit(results: "Results", rows: list[Row]) -> Figure:
    """Beside each account's fit stands its accuracy on production data, since the two can disagree."""
    plots, groups = [], _groups(rows, "model", "cues")
    for (model, cues), fits in groups.items():
        names, about = [fit["normalizer"] for fit in fits], f"{LISTENERS[model].title}, {cues}"
        y = Axis.of_categories([ACCOUNTS[name].label for name in names], reverse=True)
        scores = np.array([[fit["log_likelihood"], fit["ci_low"], fit["ci_high"]] for fit in fits])
        bounds = {"guessing": fits[0]["floor"], "ceiling": fits[0]["ceiling"]}
        x = Axis.around(np.array([*bounds.values(), *scores.flat]), "Log-likelihood per response")
        leaders = [fit["normalizer"] for fit in fits if fit["could_be_best"]]
        plots.append(_ranked(x, y, names, scores, "{:.3f}", leaders, "for listeners", about, bounds))

        cells = {
            key.normalizer: cell for key, cell in results.grid.cells.items() if key == (model, key[1], cues, "all")
        }
        percent = 100 * np.array(
            [[cells[n].accuracy, *cells[n].interval] if n in cells else [np.nan] * 3 for n in names]
        )
        x = Axis.around(percent, correct_title([results.study.decisions[model]]), least=10)
        x = x._replace(start=x.start - 0.15 * (x.end - x.start))
        leaders = [key.normalizer for key in results.leaders([cells[name].key for name in names if name in cells])]
        plots.append(
            _ranked(x, y._replace(labelled=False), names, percent, "{:.1f}", leaders, "on production", about, {})
        )
    height = sum(90 + 15 * len(fits) for fits in groups.values())
    legend = [*family_legend([row["normalizer"] for row in rows]), Entry("95% interval", "muted", "line")]
    return Figure(plots, (1, 1), legend, least_size=(500, height))


def adaptation(results: "Results", rows: list[Row]) -> Figure:
    accounts = list(dict.fromkeys(row["normalizer"] for row in rows))
    colours = account_colours(accounts)
    sizes = sorted({row["tokens_heard"] for row in rows})
    x = Axis.around(np.log(sizes), "Tokens heard from the new talker (log scale)")
    x = x._replace(ticks=tuple((float(np.log(n)), str(n)) for n in sizes))
    y = Axis.around(100 * np.array([row[c] for row in rows for c in ("ci_low", "ci_high", "chance")]))

    def draw(own: list[Row], canvas: Canvas) -> None:
        canvas.line(canvas.frame.x, [100 * own[0]["chance"]] * 2, "muted", 1, 0.7, dashed=True)
        for (name,), points in _groups(own, "normalizer").items():
            n, mean, low, high = np.array(
                [
                    [np.log(p["tokens_heard"]), 100 * p["accuracy"], 100 * p["ci_low"], 100 * p["ci_high"]]
                    for p in points
                ]
            ).T
            canvas.area([*n, *n[::-1]], [*low, *high[::-1]], colours[name], 0.16 if len(accounts) < 9 else 0.06)
            canvas.line(n, mean, colours[name], 1.8)
            canvas.dots(n, mean, colours[name], 6)

    def pick(own: list[Row], frame: Frame, px: float, py: float) -> Target | None:
        gaps = [np.hypot(frame.px(np.log(r["tokens_heard"])) - px, frame.py(100 * r["accuracy"]) - py) for r in own]
        row = own[int(np.argmin(gaps))]
        text = f"{ACCOUNTS[row['normalizer']].label} after {row['tokens_heard']} tokens: {row['accuracy']:.1%}"
        return Target(text) if min(gaps) < 12 else None

    plots = [
        Plot(
            x,
            y._replace(title=correct_title([own[0]["decision"]])),
            [Layer(partial(draw, own))],
            f"{LISTENERS[model].title}, {_condition(cues, subset)}",
            "Bands are 95% intervals; the dashed line is chance",
            partial(pick, own),
        )
        for (model, cues, subset), own in _groups(rows, "model", "cues", "subset").items()
    ]
    legend = [Entry(ACCOUNTS[name].label, colours[name]) for name in accounts]
    return Figure(plots, (1,) * min(len(plots), 2), legend, least_size=(0, 110 * len(plots) + 80))


def overlap(results: "Results", rows: list[Row]) -> Figure:
    from core.analyses.overlap import POOLED

    def draw(by_account: dict[tuple[str, ...], list[Row]], measure: str, canvas: Canvas) -> None:
        for i, ((name,), own) in enumerate(by_account.items()):
            values = np.array([row[measure] for row in own if row["talker"] != POOLED], float)
            values = values[np.isfinite(values)][:300]
            canvas.dots(values, i + np.linspace(-0.22, 0.22, len(values)), family_colour(name), 4, 0.5)
            by_chance = [row["pillai_by_chance"] for row in own[1:] if np.isfinite(row["pillai_by_chance"])]
            if measure == "pillai" and by_chance:
                canvas.line([np.median(by_chance)] * 2, [i - 0.35, i + 0.35], "muted", 1.6)
            if np.isfinite(own[0][measure]):
                canvas.marker(own[0][measure], i, "text", 10, "open diamond")

    plots, height = [], 0
    for (cues, subset), own in _groups(rows, "cues", "subset").items():
        by_account = _groups(own, "normalizer")
        y = Axis.of_categories([ACCOUNTS[name].label for (name,) in by_account], reverse=True)
        title = f"{own[0]['vowel_a']} and {own[0]['vowel_b']}, {_condition(cues, subset)}"
        for measure, axis in (
            ("pillai", "Pillai score (1 is distinct)"),
            ("bhattacharyya", "Bhattacharyya affinity (1 is merged)"),
        ):
            first = measure == "pillai"
            layer = Layer(partial(draw, by_account, measure))
            plots.append(Plot(Axis(-0.03, 1.03, axis), y._replace(labelled=first), [layer], title * first))
        height += 80 + 15 * len(by_account)
    legend = [Entry("a talker", "muted"), Entry("all talkers pooled", "text", "open diamond")]
    legend.append(Entry("a talker's score by chance", "muted", "line"))
    return Figure(
        plots, (1, 1), [*family_legend([row["normalizer"] for row in rows]), *legend], least_size=(500, height)
    )


class Analysis(NamedTuple):
    title: str
    figure: Callable[["Results", list[Row]], Figure]


ANALYSES = {
    "listener_fit": Analysis("Fit to listeners", listener_fit),
    "adaptation": Analysis("Adapting to a new talker", adaptation),
    "overlap": Analysis("Overlap of two vowels", overlap),
}


def _groups(rows: list[Row], *columns: str) -> dict[tuple[str, ...], list[Row]]:
    return {key: list(group) for key, group in groupby(rows, lambda row: tuple(row[c] for c in columns))}


def _condition(cues: str, subset: str) -> str:
    return cues if subset == "all" else f"{cues}, {subset}"


def _ranked(
    x: Axis,
    y: Axis,
    names: list[str],
    intervals: np.ndarray,
    form: str,
    leaders: list[str],
    where: str,
    about: str,
    bounds: dict[str, float],
) -> Plot:
    """`intervals` has each account's value, low and high. `leaders` are those that no other beats beyond doubt."""

    def draw(canvas: Canvas) -> None:
        frame, pixels = canvas.frame, canvas.in_pixels()
        for end, (label, value) in enumerate(bounds.items()):
            canvas.line([value, value], frame.y, "muted", 1, dashed=True)
            pixels.text(
                frame.px(value) + (8 if end else -8), frame.top + frame.height / 2, label, "muted", 10, angle=90
            )
        for i, (name, (value, low, high)) in enumerate(zip(names, intervals, strict=True)):
            if name in leaders:
                canvas.box(*frame.x, i - 0.5, i + 0.5, "accent", 0.1)
            if np.isnan(value):
                continue
            low, high = (value, value) if np.isnan(low) else (low, high)
            canvas.line([low, high], [i, i], family_colour(name), 1.6)
            canvas.marker(value, i, family_colour(name), 9)
            before = frame.px(low) > frame.left + 55
            text = form.format(value).replace("-", "−")
            pixels.text(frame.px(low) - 8 if before else frame.px(high) + 8, frame.py(i), text, align=before)

    title = ""
    if len(names) > 1 and len(leaders) == 1:
        title = f"Best {where}: {ACCOUNTS[leaders[0]].label}"
    elif len(leaders) > 1:
        title, about = f"No clear winner {where}", f"Any shaded one may be best. {about}"
    return Plot(x, y, [Layer(draw)], title, about)
