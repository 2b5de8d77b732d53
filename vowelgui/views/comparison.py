"""Accuracy by normalizer, with a panel for each cue set and subset."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from core.models import LISTENERS
from core.normalization import ACCOUNTS
from vowelgui.plotting.canvas import Canvas, Frame
from vowelgui.plotting.colours import FAMILY_COLOURS
from vowelgui.plotting.figure import Axis, Entry, Figure, Layer, Plot, Target
from vowelgui.views.learning_curves import correct_title

if TYPE_CHECKING:
    from core.evaluation.cells import Key
    from core.results import Results

Row = dict[str, Any]

MODEL_SHAPES = dict(zip(LISTENERS, ("circle", "square", "triangle"), strict=False))
_PUBLISHED_SHAPES = ("open diamond", "open triangle", "open square")


def family_colour(account: str) -> str:
    return FAMILY_COLOURS.get(ACCOUNTS[account].family, "muted")


def family_legend(accounts: list[str]) -> list[Entry]:
    colours = {ACCOUNTS[name].family: family_colour(name) for name in accounts}
    entries = [Entry("unnormalized" if family == "none" else family, colour) for family, colour in colours.items()]
    return entries + [Entry("* uses vowel labels", "text", "")] * any(ACCOUNTS[name].needs_labels for name in accounts)


def key_of(row: Row) -> tuple[str, ...]:
    return row["model"], row["normalizer"], row["cues"], row["subset"]


def comparison(results: "Results", selected: "Key | None") -> Figure:
    study, conditions = results.study, results.design.conditions
    rows: list[Row] = results.summary.to_dict("records")
    skipped = {key.normalizer for key in results.grid.skipped} - {row["normalizer"] for row in rows}
    accounts = [name for name in study.normalizers if name not in skipped]
    models = [model.name() for model in study.models]
    published = [column for column in rows[0] if column.startswith("published")]
    cue_sets, subsets = len(study.cues), len(conditions) // len(study.cues)
    columns = cue_sets if cue_sets > 1 else min(subsets, 3)
    # Cue sets run across and subsets down.
    ordered = [conditions[c * subsets + s] for s in range(subsets) for c in range(cue_sets)]
    lines = -(-len(ordered) // columns)

    x = Axis.of_categories([ACCOUNTS[name].label for name in accounts])
    y_title, plots = correct_title(study.decisions.values()), []
    for i, condition in enumerate(ordered):
        own = [row for row in rows if (row["cues"], row["subset"]) == (condition.name, condition.subset)]
        places = [
            accounts.index(r["normalizer"]) + 0.3 * (models.index(r["model"]) - (len(models) - 1) / 2) for r in own
        ]
        level = 100 * own[0]["chance"] if own else np.nan
        beside = {(other.name, other.subset) for other in ordered[i - i % columns :][:columns]}
        values = [
            100 * r[c] for r in rows if (r["cues"], r["subset"]) in beside for c in ("ci_low", "ci_high", *published)
        ]
        # Many small panels cannot spare the height down to chance, so each names it instead.
        y = Axis.around(
            np.array(values if lines > 1 else [*values, *(100 * r["chance"] for r in rows)]), y_title, least=10
        )
        title = condition.name.replace("duration", "dur") + f", {condition.subset}" * (subsets > 1)
        title += f" (chance {level:.2g}%)" * (level < y.start)
        chosen = (place for row, place in zip(own, places, strict=True) if key_of(row) == selected)
        bands = [Layer(partial(_band, place), exported=False) for place in chosen]
        plots.append(
            Plot(
                x._replace(labelled=i + columns >= len(ordered)),
                y._replace(title="", labelled=False) if i % columns else y,
                [*bands, Layer(partial(_draw, own, places, published, level))],
                title,
                pick=partial(_pick, own, places, published),
            )
        )
    legend = family_legend(accounts)
    for name in models if len(models) > 1 else ():
        own_rule = f", {study.decisions[name]}" if len(set(study.decisions.values())) > 1 else ""
        legend.append(Entry(LISTENERS[name].title + own_rule, "text", MODEL_SHAPES[name]))
    legend += [
        Entry(name.replace("_", ", "), "text", shape) for name, shape in zip(published, _PUBLISHED_SHAPES, strict=False)
    ]
    legend += [Entry("95% interval", "muted", "line")]
    size = 50 + columns * max(150, 12 * len(accounts) * len(models) ** 0.5), 125 + 88 * lines
    return Figure(plots, (1,) * columns, legend, least_size=(int(size[0]), size[1]))


def _band(x: float, canvas: Canvas) -> None:
    frame = canvas.frame
    half = min(0.45, 16 * (frame.x[1] - frame.x[0]) / frame.width) / (1 + (x != round(x)))
    canvas.box(x - half, x + half, *frame.y, "accent", 0.09)


def _draw(rows: list[Row], places: list[float], published: list[str], chance: float, canvas: Canvas) -> None:
    frame, pixels = canvas.frame, canvas.in_pixels()
    room = frame.width / (frame.x[1] - frame.x[0])
    size = float(np.clip(room * 0.4, 5, 8))
    if chance > frame.y[0]:
        canvas.line(frame.x, [chance] * 2, "muted", 1, 0.7, dashed=True)
        pixels.text(frame.left + frame.width - 3, frame.py(chance) - 7, f"chance {chance:.2g}%", "muted", 10, align=1)
    for row, x in zip(rows, places, strict=True):
        colour, percent = family_colour(row["normalizer"]), 100 * row["accuracy"]
        cap, low, high = 0.6 * size / room, 100 * row["ci_low"], 100 * row["ci_high"]
        canvas.line([x - cap, x + cap, x, x, x - cap, x + cap], [low, low, low, high, high, high], colour, 1.2)
        canvas.marker(x, percent, colour, size, MODEL_SHAPES[row["model"]])
        for column, shape in zip(published, _PUBLISHED_SHAPES, strict=False):
            if np.isfinite(row[column]):
                canvas.marker(x, 100 * row[column], "text", size + 0.5, shape)
        if room >= (60 if x == round(x) else 115):
            before = x < round(x)
            pixels.text(frame.px(x) + (-10 if before else 10), frame.py(percent), f"{percent:.1f}", align=before)


def _pick(
    rows: list[Row], places: list[float], published: list[str], frame: Frame, px: float, py: float
) -> Target | None:
    gaps = np.abs(np.array(places) - frame.values(px, py)[0])
    if not rows or gaps.min() > 0.5:
        return None
    row = rows[gaps.argmin()]
    lines = [
        f"{ACCOUNTS[row['normalizer']].label}, {LISTENERS[row['model']].title}",
        f"{row['accuracy']:.1%} ({row['ci_low']:.1%} to {row['ci_high']:.1%}, over {row['ci_unit']})",
        *(f"{column.replace('_', ', ')}: {row[column]:.0%}" for column in published if np.isfinite(row[column])),
    ]
    return Target("\n".join(lines), value=key_of(row))
