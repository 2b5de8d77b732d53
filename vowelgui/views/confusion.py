"""Which vowels are taken for which, and how well each is heard."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from core.groups import mean_by
from core.models import LISTENERS
from core.normalization import ACCOUNTS
from vowelgui.plotting.canvas import Canvas, Frame
from vowelgui.plotting.figure import Axis, Entry, Figure, Layer, Plot, Target
from vowelgui.state import vowel_colours
from vowelgui.views.bars import bars

if TYPE_CHECKING:
    from core.evaluation.cells import Cell


def _around_the_space(cell: "Cell") -> np.ndarray:
    """From close front through open to close back, which brings most confusions near the diagonal."""
    vowel, rows = cell.condition.vowel, cell.condition.rows
    f1, f2 = (
        np.nan_to_num(mean_by(vowel.codes, np.log(cell.design.tokens.cues[cue][rows]), len(vowel.names)))
        for cue in ("F1", "F2")
    )
    return np.argsort(np.arctan2(f2.mean() - f2, f1 - f1.mean()), kind="stable")


def confusion(cell: "Cell", marked: str | None) -> Figure:
    order, colours = _around_the_space(cell), vowel_colours(cell.design.prepared)
    names, counts = [cell.condition.vowel.names[v] for v in order], cell.confusion[np.ix_(order, order)]
    totals = counts.sum(1, keepdims=True)
    percent = 100 * np.divide(counts, totals, out=np.full_like(counts, np.nan), where=totals > 0)
    # The square root keeps rare confusions visible.
    strength = np.sqrt(np.nan_to_num(percent) / 100)

    def draw(canvas: Canvas) -> Iterator[None]:
        rgba = np.tile(np.array(canvas.colour("accent").getRgb(), np.uint8), (*percent.shape, 1))
        rgba[..., 3] = 255 * strength
        canvas.image(rgba, -0.5, len(names) - 0.5, -0.5, len(names) - 0.5)
        size = min(12, canvas.frame.width / len(names) / 1.6, canvas.frame.height / len(names) - 1)
        for said, heard in np.argwhere(percent >= 0.5) if size >= 8 else ():
            canvas.text(
                heard, said, f"{percent[said, heard]:.0f}", "white" if strength[said, heard] > 0.7 else "text", size
            )
            yield

    def mark(canvas: Canvas) -> None:
        if marked in names:
            row = names.index(marked)
            for y in (row - 0.5, row + 0.5):
                canvas.line(canvas.frame.x, [y, y], colours[names[row]], 1.5)

    def pick(frame: Frame, px: float, py: float) -> Target:
        heard, said = np.clip(np.rint(frame.values(px, py)), 0, len(names) - 1).astype(int)
        if not totals[said, 0]:
            return Target(f"{names[said]} was not tested.", names[said])
        count = f"{counts[said, heard]:,.1f} of {totals[said, 0]:,.0f} tokens"
        return Target(f"{names[said]} heard as {names[heard]}: {percent[said, heard]:.1f}% ({count})", names[said])

    key = cell.key
    about = ", ".join([ACCOUNTS[key.normalizer].label, key.cues, *[key.subset] * (key.subset != "all")])
    about += f", {LISTENERS[key.model].title}" * (len(cell.design.study.models) > 1)
    axes = Axis.of_categories(names, "Heard (% of row)"), Axis.of_categories(names, "Intended", reverse=True)
    matrix = Plot(*axes, [Layer(draw, cell), Layer(mark, exported=False)], caption=about, pick=pick)
    targets = [Target(vowel=name) for name in names]
    correct = bars(
        names,
        percent.diagonal(),
        [colours[name] for name in names],
        "Correct (%)",
        targets,
        marked if marked in names else None,
    )
    correct = replace(
        correct, x=correct.x._replace(ticks=((0, "0"), (50, "50"), (100, "100"))), y=correct.y._replace(labelled=False)
    )
    legend = [Entry(name, colours[name], "square") for name in names]
    side = min(9 * len(names), 1200)
    return Figure(
        [matrix, correct], (4, 1), legend, legend_on_screen=False, least_size=(int(side * 1.25) + 85, side + 76)
    )
