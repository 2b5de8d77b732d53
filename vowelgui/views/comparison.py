"""Accuracy by normalizer, with a panel for each cue set and subset."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from core.normalization import Account
from vowelgui.views.colours import family_colour
from vowelgui.views.figure import Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import DASHED, Band, Numbers, Rule
from vowelgui.views.learning_curves import correct_title
from vowelgui.views.marks import Frame, Line, Mark, Points, Text

if TYPE_CHECKING:
    from core.evaluation.cells import CellKey
    from core.evaluation.design import Condition
    from core.results import Results

Row = dict[str, Any]

_SHAPES = ("circle", "square", "triangle", "down", "diamond", "cross")
_PUBLISHED_SHAPES = ("diamond", "triangle", "square")


def family_legend(accounts: Sequence[Account]) -> list[Entry]:
    """Return the legend of the accounts' colours."""
    colours = {each.family: family_colour(each) for each in accounts}
    entries = [Entry("unnormalized" if family == "none" else family, colour) for family, colour in colours.items()]
    if any(each.needs_labels for each in accounts):
        entries.append(Entry("* uses vowel labels", "text", ""))
    return entries


def key_of(row: Row) -> tuple[str, ...]:
    return row["model"], row["normalizer"], row["cues"], row["subset"]


@dataclass(frozen=True, eq=False)
class Comparison:
    results: "Results"
    selected: Sequence["CellKey"] = ()

    def figure(self) -> Figure:
        conditions = self.results.design.conditions
        if self.results.summary["accuracy"].isna().all():
            return Figure(
                message="No vowel is matched, so there is no accuracy. Click a row to see what each is heard as."
            )
        cue_sets = len({condition.cues for condition in conditions})
        subsets = len(conditions) // cue_sets
        columns = cue_sets if cue_sets > 1 else min(subsets, 3)
        # Cue sets run across and subsets down.
        ordered = [conditions[c * subsets + s] for s in range(subsets) for c in range(cue_sets)]
        lines = [ordered[i : i + columns] for i in range(0, len(ordered), columns)]
        x, plots = (
            Axis.of_categories([self.results.study.accounts[name].label for name in self._accounts]),
            list[Plot](),
        )
        for line in lines:
            # Many small panels cannot spare the height down to chance, so each names it instead.
            y = self._axis(line, with_chance=len(lines) == 1)
            if line is not lines[(len(lines) - 1) // 2]:
                y = y._replace(title="")
            for condition in line:
                is_lowest = len(plots) + columns >= len(ordered)
                own_y = y if condition is line[0] else y.unlabelled()
                plots.append(self._plot(condition, x._replace(labelled=is_lowest), own_y, subsets > 1))
        width = 50 + columns * max(150, len(self._accounts) * max(12, 6.7 * self._slots))
        return Figure(plots, (1,) * columns, self._legend(), least_size=(int(width), 125 + 78 * len(lines)))

    @cached_property
    def _rows(self) -> list[Row]:
        return self.results.summary.to_dict("records")

    @cached_property
    def _accounts(self) -> list[str]:
        """The study's accounts, but for those that were skipped throughout."""
        skipped = {key.normalizer for key in self.results.grid.skipped} - {row["normalizer"] for row in self._rows}
        return [name for name in self.results.study.normalizers if name not in skipped]

    @cached_property
    def _listeners(self) -> list[str]:
        return list(self.results.variants)

    @cached_property
    def _published(self) -> list[str]:
        return [column for column in self._rows[0] if column.startswith("published")][: len(_PUBLISHED_SHAPES)]

    @property
    def _slots(self) -> int:
        """Each account has a place for each listener, and one for each published figure."""
        return len(self._listeners) + len(self._published)

    @property
    def _pitch(self) -> float:
        # In a crowded panel the points need more of the room, to keep clear of each other.
        return min(0.3 if len(self._accounts) <= 8 else 0.42, 0.84 / self._slots)

    def _place(self, account: str, slot: int) -> float:
        return self._accounts.index(account) + self._pitch * (slot - (self._slots - 1) / 2)

    def _places(self, rows: list[Row]) -> np.ndarray:
        return np.array([self._place(row["normalizer"], self._listeners.index(row["model"])) for row in rows])

    def _rows_of(self, condition: "Condition") -> list[Row]:
        return [
            row
            for row in self._rows
            if (row["cues"], row["subset"]) == (condition.name, condition.subset) and np.isfinite(row["accuracy"])
        ]

    def _axis(self, line: list["Condition"], with_chance: bool) -> Axis:
        columns = ["ci_low", "ci_high", *self._published, *(["chance"] if with_chance else [])]
        values = [100 * row[column] for condition in line for row in self._rows_of(condition) for column in columns]
        return Axis.around(np.array(values), correct_title(self.results.study.decisions.values()), least=10)

    def _plot(self, condition: "Condition", x: Axis, y: Axis, has_subsets: bool) -> Plot:
        rows = self._rows_of(condition)
        title = f"{condition.name}, {condition.subset}" if has_subsets else condition.name
        if not rows:
            return Plot(x, y, [], title)
        places, chance = self._places(rows), 100 * rows[0]["chance"]
        half = min(self._pitch / 2 if self._slots > 1 else 0.45, 0.02 * len(self._accounts))
        chosen = (place for row, place in zip(rows, places, strict=True) if key_of(row) in self.selected)
        marks: list[Mark] = [Band(x=(place - half, place + half), alpha=0.12, on_paper=False) for place in chosen]
        if chance > y.start:
            marks.append(Rule(y=chance, dashes=DASHED, label=f"chance {chance:.2g}%", alpha=0.7))
        else:
            title += f", chance {chance:.2g}%"
        marks += self._marks(rows, places)

        def pick(frame: Frame, px: float, py: float) -> Target | None:
            gaps = np.abs(places - frame.values(px, py)[0])
            return self._target(rows[gaps.argmin()]) if gaps.min() <= 0.5 else None

        return Plot(x, y, marks, title, pick=pick)

    def _marks(self, rows: list[Row], places: np.ndarray) -> list[Mark]:
        """Return the intervals and points of one panel, and beside them any published figures."""
        marks: list[Mark] = []
        colours = np.array([family_colour(self.results.study.accounts[row["normalizer"]]) for row in rows])
        percent, low, high = (100 * np.array([row[c] for row in rows]) for c in ("accuracy", "ci_low", "ci_high"))
        size, key = 8 if len(self._accounts) * self._slots <= 24 else 6, (self.results, key_of(rows[0]))
        for colour in dict.fromkeys(colours):
            own, gaps = colours == colour, np.full(len(rows), np.nan)
            x, y = (np.column_stack(ends)[own].ravel() for ends in ((places, places, gaps), (low, high, gaps)))
            marks.append(Line(x, y, colour, 1.6, key=(*key, colour)))
        for i, listener in enumerate(self._listeners):
            own = np.array([row["model"] == listener for row in rows])
            shape, codes = _SHAPES[i % len(_SHAPES)], np.flatnonzero(own)
            marks.append(Points(places[own], percent[own], list(colours), size, shape, codes, key=(*key, listener)))
        for i, column in enumerate(self._published):
            figures = {row["normalizer"]: 100 * row[column] for row in rows if np.isfinite(row[column])}
            beside = [self._place(account, len(self._listeners) + i) for account in figures]
            shape = _PUBLISHED_SHAPES[i]
            # Under our own points, so that it can hide none.
            theirs = Points(beside, list(figures.values()), "muted", size - 1, shape, is_open=True, key=(*key, column))
            marks.insert(0, theirs)
        # The first listener's number stands to the left, and any other's to the right.
        aligns = [float(self._slots > 1 and row["model"] == self._listeners[0]) for row in rows]
        numbers = [Text(x, y, f"{y:.1f}", align=align) for x, y, align in zip(places, percent, aligns, strict=True)]
        room = {1: 0.75, 2: 0.34}.get(self._slots, self._pitch - 0.03)
        return [*marks, Numbers(numbers, (room, np.inf), gap=8, key=key)]

    def _target(self, row: Row) -> Target:
        lines = [
            f"{self.results.study.accounts[row['normalizer']].label}, {self.results.variants[row['model']].title}",
            f"{row['accuracy']:.1%} ({row['ci_low']:.1%} to {row['ci_high']:.1%}, over {row['ci_unit']})",
            *(
                f"{column.replace('_', ', ')}: {row[column]:.0%}"
                for column in self._published
                if np.isfinite(row[column])
            ),
        ]
        return Target("\n".join(lines), value=key_of(row))

    def _legend(self) -> list[Entry]:
        legend, decisions = (
            family_legend([self.results.study.accounts[name] for name in self._accounts]),
            self.results.study.decisions,
        )
        for i, (name, title, _) in enumerate(self.results.variants.values() if len(self._listeners) > 1 else ()):
            label = f"{title}, {decisions[name]}" if len(set(decisions.values())) > 1 else title
            legend.append(Entry(label, "text", _SHAPES[i % len(_SHAPES)]))
        legend.append(Entry("95% interval", "muted", "line"))
        published = zip(self._published, _PUBLISHED_SHAPES, strict=False)
        return legend + [Entry(name.replace("_", ", "), "muted", shape, is_open=True) for name, shape in published]
