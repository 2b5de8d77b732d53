"""Which vowels are taken for which, and how well each is heard."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from core.groups import mean_by
from core.normalization import ACCOUNTS
from vowelgui.views.bars import bars
from vowelgui.views.colours import vowel_colours
from vowelgui.views.figure import Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import Numbers, Rule
from vowelgui.views.marks import Frame, Image, Mark, Text

if TYPE_CHECKING:
    from core.evaluation.cells import Cell

# With more vowels than this, no cell has room for its number.
_MOST_NUMBERED = 80


def confusion(cell: "Cell", marked: str | None) -> Figure:
    """Return a cell's confusions as a matrix, beside each vowel's accuracy. `marked` is the picked vowel."""
    order, colours = _around_the_space(cell), vowel_colours(cell.design.prepared)
    names, counts = [cell.condition.vowel.names[v] for v in order], cell.confusion[np.ix_(order, order)]
    totals = counts.sum(1, keepdims=True)
    percent = 100 * np.divide(counts, totals, out=np.full_like(counts, np.nan), where=totals > 0)
    # The square root keeps rare confusions visible.
    strength, span = np.sqrt(np.nan_to_num(percent).clip(0, 100) / 100), (-0.5, len(names) - 0.5)
    numbers = [
        Text(heard, said, f"{percent[said, heard]:.0f}", "white" if strength[said, heard] > 0.7 else "text", 12)
        for said, heard in (np.argwhere(percent >= 0.5) if len(names) <= _MOST_NUMBERED else ())
    ]
    marks: list[Mark] = [Image(np.zeros(percent.shape, int), strength, ["accent"], span, span, key=cell)]
    marks.append(Numbers(numbers, (1.1, 1), key=cell))
    marked = marked if marked in names else None
    if marked:
        marks += [
            Rule(y=names.index(marked) + side, colour=colours[marked], width=1.5, on_paper=False)
            for side in (-0.5, 0.5)
        ]

    def pick(frame: Frame, px: float, py: float) -> Target:
        heard, said = np.clip(np.rint(frame.values(px, py)), 0, len(names) - 1).astype(int)
        if not totals[said, 0]:
            return Target(f"{names[said]} was not tested.", names[said])
        count = f"{counts[said, heard]:,.1f} of {totals[said, 0]:,.0f} tokens"
        return Target(f"{names[said]} heard as {names[heard]}: {percent[said, heard]:.1f}% ({count})", names[said])

    axes = Axis.of_categories(names, "Heard (% of row)"), Axis.of_categories(names, "Intended", reverse=True)
    matrix = Plot(*axes, marks, caption=cell_title(cell), pick=pick)
    targets = [Target(vowel=name) for name in names]
    correct = bars(names, percent.diagonal(), [colours[name] for name in names], "Correct (%)", targets, marked)
    correct = replace(
        correct, x=correct.x._replace(ticks=((0, "0"), (50, "50"), (100, "100"))), y=correct.y.unlabelled()
    )
    legend, side = [Entry(name, colours[name], "square") for name in names], min(9 * len(names), 1200)
    return Figure(
        [matrix, correct], (4, 1), legend, legend_on_screen=False, least_size=(int(side * 1.25) + 85, side + 76)
    )


def cell_title(cell: "Cell") -> str:
    """Name a cell by its account and cues, and by its subset and listener where there are several."""
    key, variants = cell.key, cell.design.study.variants
    parts = [ACCOUNTS[key.normalizer].label, key.cues]
    if key.subset != "all":
        parts.append(key.subset)
    if len(variants) > 1:
        parts.append(variants[key.model].title)
    return ", ".join(parts)


def _around_the_space(cell: "Cell") -> np.ndarray:
    """Order the vowels from close front through open to close back, which brings confusions near the diagonal."""
    vowel, tokens, rows = cell.condition.vowel, cell.design.tokens, cell.condition.rows
    f1, f2 = (
        np.nan_to_num(mean_by(vowel.codes, np.log(tokens.cues[cue][rows]), len(vowel.names))) for cue in ("F1", "F2")
    )
    return np.argsort(np.arctan2(f2.mean() - f2, f1 - f1.mean()), kind="stable")
