"""Which vowels are taken for which, and how well each is heard."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from core.groups import mean_by
from core.words import listed
from vowelgui.views.bars import bars
from vowelgui.views.colours import vowel_colours
from vowelgui.views.figure import Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import Numbers, Rule
from vowelgui.views.marks import Frame, Image, Mark, Text

if TYPE_CHECKING:
    from core.evaluation.cells import Cell

# With more vowels than this, no cell has room for its number.
_MOST_NUMBERED = 80
_MOST_NAMED = 3


class Changes(NamedTuple):
    """The confusions of two cells, in percent of each row, over the vowels that both have."""

    said: list[str]
    heard: list[str]
    before: np.ndarray
    after: np.ndarray

    @classmethod
    def between(cls, earlier: "Cell", later: "Cell") -> "Changes":
        said, heard = ([name for name in names if name in earlier.condition.vowel.names] for names in _sides(later))
        return cls(said, heard, _percent(earlier, said, heard), _percent(later, said, heard))

    @property
    def points(self) -> np.ndarray:
        return self.after - self.before

    def sentence(self) -> str:
        """Name the confusions that changed most."""
        sizes = np.abs(np.nan_to_num(self.points)) * np.not_equal.outer(self.said, self.heard)
        largest = zip(*np.unravel_index(np.argsort(-sizes, None)[:_MOST_NAMED], sizes.shape), strict=True)
        parts = [
            f"{self.said[i]} heard as {self.heard[j]} ({self.before[i, j]:.0f}% → {self.after[i, j]:.0f}%)"
            for i, j in largest
            if sizes[i, j] >= 0.5
        ]
        return f"Changed most: {listed(parts)}." if parts else "No confusion changed by half a point."


def confusion(cell: "Cell", marked: str | None) -> Figure:
    """Return a cell's confusions as a matrix, beside each vowel's accuracy. `marked` is the picked vowel."""
    (names, answers), colours, condition = _sides(cell), vowel_colours(cell.design.prepared), cell.condition
    percent, totals = (
        _percent(cell, names, answers),
        dict(zip(condition.vowel.names, cell.confusion.sum(1), strict=True)),
    )

    def describe(said: int, heard: int) -> str:
        share, total = percent[said, heard], totals[names[said]]
        return f"{share:.1f}% ({share * total / 100:,.1f} of {total:,.0f} tokens)"

    matrix = _matrix(names, answers, percent, False, describe, colours.get(marked or ""), marked, cell)
    targets, marked = [Target(vowel=name) for name in names], marked if marked in names else None
    right = (condition.matches.get(name, name) for name in names)
    shares = [row[answers.index(name)] if name in answers else np.nan for row, name in zip(percent, right, strict=True)]
    correct = bars(names, shares, [colours[name] for name in names], "Correct (%)", targets, marked)
    correct = replace(
        correct, x=correct.x._replace(ticks=((0, "0"), (50, "50"), (100, "100"))), y=correct.y.unlabelled()
    )
    legend, side = [Entry(name, colours[name], "square") for name in names], _least_side(names)
    plots = [replace(matrix, caption=cell_title(cell)), correct][: 2 if condition.counted.any() else 1]
    return Figure(
        plots, (4, 1)[: len(plots)], legend, legend_on_screen=False, least_size=(int(side * 1.25) + 85, side + 76)
    )


def confusion_changes(earlier: "Cell", later: "Cell", marked: str | None) -> Figure:
    """Return the later cell's confusions less the earlier one's."""
    changes, colours = Changes.between(earlier, later), vowel_colours(later.design.prepared)
    if not changes.said or not changes.heard:
        return Figure(message="The two have no vowel in common.")

    def describe(said: int, heard: int) -> str:
        return f"{changes.before[said, heard]:.1f}% → {changes.after[said, heard]:.1f}%"

    matrix = _matrix(
        changes.said, changes.heard, changes.points, True, describe, colours.get(marked or ""), marked, (earlier, later)
    )
    side, subject = _least_side(changes.said), f"{cell_title(later)} − {cell_title(earlier)}"
    plot = replace(matrix, caption="{1} − {0}".format(*contrast(earlier, later)))
    return Figure([plot], subject=subject, least_size=(side + 85, side + 76))


def contrast(first: "Cell", second: "Cell") -> tuple[str, str]:
    """Name two cells by all that sets them apart."""
    parts = [(a, b) for a, b in zip(_title_parts(first), _title_parts(second), strict=True) if a != b]
    return ", ".join(a for a, _ in parts), ", ".join(b for _, b in parts)


def cell_title(cell: "Cell") -> str:
    """Name a cell by its account and cues, and by its subset and listener where there are several."""
    account, cues, subset, listener = _title_parts(cell)
    parts = [account, cues] if subset == "all" else [account, cues, subset]
    return ", ".join([*parts, listener] if len(cell.design.study.models) > 1 else parts)


def _title_parts(cell: "Cell") -> tuple[str, str, str, str]:
    key, study = cell.key, cell.design.study
    return study.accounts[key.normalizer].label, key.cues, key.subset, study.variants[key.model].title


def _matrix(
    names: list[str],
    answers: list[str],
    values: np.ndarray,
    is_change: bool,
    describe: Callable[[int, int], str],
    colour: str | None,
    marked: str | None,
    key: Hashable,
) -> Plot:
    """Plot intended × heard, in percent or in points of change. The `marked` vowel's row is ruled in its colour."""
    sizes, spans = np.abs(np.nan_to_num(values)), [(-0.5, len(each) - 0.5) for each in (answers, names)]
    # The square root keeps rare confusions visible.
    strength = np.sqrt((sizes / (max(sizes.max(), 10) if is_change else 100)).clip(0, 1))
    numbers = []
    for said, heard in np.argwhere(sizes > 0.5) if len(names) <= _MOST_NUMBERED else ():
        text = format(values[said, heard], "+.0f" if is_change else ".0f").replace("-", "−")
        is_dark = strength[said, heard] > 0.7 and values[said, heard] > 0
        numbers.append(Text(heard, said, text, "white" if is_dark else "text", 12))
    marks: list[Mark] = [Image((values < 0).astype(int), strength, ["accent", "above"], spans[0], spans[1], key=key)]
    marks.append(Numbers(numbers, (1.1, 1), key=key))
    if colour and marked in names:
        marks += [Rule(y=names.index(marked) + side, colour=colour, width=1.5, on_paper=False) for side in (-0.5, 0.5)]

    def pick(frame: Frame, px: float, py: float) -> Target:
        heard, said = np.clip(np.rint(frame.values(px, py)), 0, [len(answers) - 1, len(names) - 1]).astype(int)
        if np.isnan(values[said, heard]):
            return Target(f"{names[said]} was not tested.", names[said])
        return Target(f"{names[said]} heard as {answers[heard]}: {describe(said, heard)}", names[said])

    across = Axis.of_categories(answers, "Heard (blue: more, brown: less)" if is_change else "Heard (% of row)")
    return Plot(across, Axis.of_categories(names, "Intended", reverse=True), marks, pick=pick)


def _least_side(names: list[str]) -> int:
    return min(9 * len(names), 1200)


def _percent(cell: "Cell", said: list[str], heard: list[str]) -> np.ndarray:
    """Return intended × heard for these vowels, in percent of each one's tests. A vowel with none has NaN."""
    rows, columns = ([cell.condition.vowel.names.index(name) for name in names] for names in (said, heard))
    counts, totals = cell.confusion[rows][:, columns], cell.confusion[rows].sum(1, keepdims=True)
    return 100 * np.divide(counts, totals, out=np.full_like(counts, np.nan), where=totals > 0)


def _sides(cell: "Cell") -> tuple[list[str], list[str]]:
    """Return the vowels that were meant, and those that can be heard. They differ only for other speech."""
    names, condition = _around_the_space(cell), cell.condition
    if not condition.folds.is_other_speech:
        return names, names
    tested, trained = (
        set(compress(condition.vowel.names, mask)) for mask in (cell.confusion.sum(1), condition.trained[0])
    )
    return [name for name in names if name in tested], [name for name in names if name in trained]


def _around_the_space(cell: "Cell") -> list[str]:
    """Order the vowels from close front through open to close back, which brings confusions near the diagonal."""
    vowel, tokens, rows = cell.condition.vowel, cell.design.tokens, cell.condition.rows
    f1, f2 = (
        np.nan_to_num(mean_by(vowel.codes, np.log(tokens.cues[cue][rows]), len(vowel.names))) for cue in ("F1", "F2")
    )
    return [vowel.names[v] for v in np.argsort(np.arctan2(f2.mean() - f2, f1 - f1.mean()), kind="stable")]
