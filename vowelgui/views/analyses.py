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
from vowelgui.views.learning_curves import account_colours

if TYPE_CHECKING:
    from core.results import Results


def listener_fit(results: "Results", rows: list[Row]) -> Figure:
    """Beside each account's fit stands its accuracy on production data, since the two can disagree."""
    cells, plots = results.grid.cells, []
    groups = _groups(rows, "model", "cues")
    for (model, cues), fits in groups.items():
        names = [fit["normalizer"] for fit in fits]
        y = Axis.of_categories([ACCOUNTS[name].label for name in names], reverse=True)
        scores = np.array([fit["log_likelihood"] for fit in fits])
        bounds = {"guessing": fits[0]["floor"], "ceiling": fits[0]["ceiling"]}
        accuracies = {
            key.normalizer: 100 * cell.accuracy
            for key, cell in cells.items()
            if key[::2] == (model, cues) and key.subset == "all"
        }
        percent = np.array([accuracies.get(name, np.nan) for name in names])
        about = f"{LISTENERS[model].title}, {cues}"
        x = Axis.around(np.array(list(bounds.values())), "Log-likelihood per response")
        plots.append(_ranked(x, y, names, scores, "{:.3f}", "Best for listeners", about, bounds))
        x = Axis.around(percent, "Correct on held-out production data (%)", least=10)
        x = x._replace(start=x.start - 0.15 * (x.end - x.start))
        plots.append(_ranked(x, y._replace(labelled=False), names, percent, "{:.1f}", "Best on production", about, {}))
    height = sum(90 + 15 * len(fits) for fits in groups.values())
    return Figure(plots, (1, 1), family_legend([row["normalizer"] for row in rows]), least_size=(500, height))


def adaptation(results: "Results", rows: list[Row]) -> Figure:
    accounts = list(dict.fromkeys(row["normalizer"] for row in rows))
    colours = account_colours(accounts)
    sizes = sorted({row["tokens_heard"] for row in rows})
    x = Axis.around(np.log(sizes), "Tokens heard from the new talker (log scale)")
    x = x._replace(ticks=tuple((float(np.log(n)), str(n)) for n in sizes))
    y = Axis.around(100 * np.array([row[c] for row in rows for c in ("ci_low", "ci_high", "chance")]), "Correct (%)")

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
            y,
            [Layer(partial(draw, own))],
            f"{LISTENERS[model].title}, {cues}",
            "Bands are 95% intervals; the dashed line is chance",
            partial(pick, own),
        )
        for (model, cues), own in _groups(rows, "model", "cues").items()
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
            if np.isfinite(own[0][measure]):
                canvas.marker(own[0][measure], i, "text", 10, "open diamond")

    plots, height = [], 0
    for (cues,), own in _groups(rows, "cues").items():
        by_account = _groups(own, "normalizer")
        y = Axis.of_categories([ACCOUNTS[name].label for (name,) in by_account], reverse=True)
        title = f"{own[0]['vowel_a']} and {own[0]['vowel_b']}, {cues}"
        for measure, axis in (
            ("pillai", "Pillai score (1 is distinct)"),
            ("bhattacharyya", "Bhattacharyya affinity (1 is merged)"),
        ):
            first = measure == "pillai"
            layer = Layer(partial(draw, by_account, measure))
            plots.append(Plot(Axis(-0.03, 1.03, axis), y._replace(labelled=first), [layer], title * first))
        height += 80 + 15 * len(by_account)
    legend = [Entry("a talker", "muted"), Entry("all talkers pooled", "text", "open diamond")]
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


def _ranked(
    x: Axis,
    y: Axis,
    names: list[str],
    values: np.ndarray,
    form: str,
    best_at: str,
    about: str,
    bounds: dict[str, float],
) -> Plot:
    best = int(np.nanargmax(values)) if np.isfinite(values).any() else None

    def draw(canvas: Canvas) -> None:
        frame, pixels = canvas.frame, canvas.in_pixels()
        for end, (label, value) in enumerate(bounds.items()):
            canvas.line([value, value], frame.y, "muted", 1, dashed=True)
            pixels.text(
                frame.px(value) + (8 if end else -8), frame.top + frame.height / 2, label, "muted", 10, angle=90
            )
        for i, (name, value) in enumerate(zip(names, values, strict=True)):
            if i == best:
                canvas.box(*frame.x, i - 0.5, i + 0.5, "accent", 0.1)
            if np.isfinite(value):
                canvas.marker(value, i, family_colour(name), 9)
                before = frame.px(value) > frame.left + 55
                text = form.format(value).replace("-", "−")
                pixels.text(frame.px(value) + (-9 if before else 9), frame.py(i), text, bold=i == best, align=before)

    return Plot(x, y, [Layer(draw)], "" if best is None else f"{best_at}: {ACCOUNTS[names[best]].label}", about)
