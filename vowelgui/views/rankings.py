"""A grammar's rankings: over the trials, and by bin at one trial."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from core.models.gla import Grammar
from core.models.gla.grammar import History
from core.normalization import Normalizer
from vowelgui.views.figure import Axis, Entry, Figure, Plot, Target
from vowelgui.views.fitted import Rule
from vowelgui.views.marks import Bundle, Frame, Line, Mark, Points

_REACH_PIXELS = 6


def log_trial(trials: np.ndarray | float) -> np.ndarray:
    """Return a trial's place on the axis, which is shifted so that trial 0 has one."""
    return np.log10(np.add(trials, 10))


def trial_axis(last: int) -> Axis:
    labels = ("100", "1k", "10k", "100k", "1M", "10M", "100M", "1G")
    ticks = ((1.0, "0"), *((float(log_trial(10**power)), label) for power, label in enumerate(labels, 2)))
    return Axis(1, float(log_trial(last)) + 0.02, "Trials (log scale)", ticks)


def cursor(x: float) -> Mark:
    return Rule(x=x, alpha=0.7, on_paper=False)


@dataclass(frozen=True, eq=False)
class Rankings:
    grammar: Grammar
    history: History
    snapshot: int
    normalizer: Normalizer
    colours: Mapping[str, str]
    # None shows all.
    cue: str | None = None
    vowel: str | None = None
    # The bin and vowel of the constraint under the pointer.
    hovered: tuple[int, int] | None = None

    def trajectories(self) -> Figure:
        """Return a line per constraint, up to the snapshot."""
        history, filled, rows = self.history, self.history.filled, self._rows()
        x = log_trial(history.trials[:filled])
        now, picked, everything = float(x[self.snapshot]), self._vowels(), range(len(self.grammar.vowels))

        def bundle(vowels: tuple[int, ...], width: float, line_alpha: float, alpha: float) -> Bundle:
            lines, colours = _lines(history, filled, rows, vowels), [self._colour(v) for v in vowels] * len(rows)
            return Bundle(x, lines, colours, width, line_alpha, now, alpha=alpha, key=(history, filled, rows, vowels))

        def pick(frame: Frame, px: float, py: float) -> Target | None:
            snapshot = int(np.abs(frame.px(x) - px).argmin())
            return self._nearest(frame, py, np.array(rows), snapshot) if snapshot <= self.snapshot else None

        is_picked = len(picked) < len(everything)
        marks: list[Mark] = [bundle(tuple(everything), 1, 0.6, 0.16 if is_picked else 1)]
        if is_picked:
            marks.append(bundle(tuple(picked), 1.6, 0.95, 1))
        if self.hovered and self.hovered[0] in rows:
            (row, v), until = self.hovered, self.snapshot + 1
            for colour, width in (("ground", 5), (self._colour(v), 2.5)):
                marks.append(Line(x[:until], history.rankings[:until, row, v], colour, width, on_paper=False))
        y, last = _ranking_axis(history, filled, self._quantity), history.rankings[filled - 1]
        caption = f"{last.size:,} constraints"
        if outside := np.count_nonzero((last < y.start) | (last > y.end)):
            caption += f"; {outside} end beyond the axis"
        plot = Plot(trial_axis(history.trials[-1]), y, [*marks, cursor(now)], caption=caption, pick=pick, zooms=True)
        return Figure([plot], legend=self._legend(), legend_on_screen=False)

    def profile(self) -> Figure:
        """Return a line per vowel over each cue's bins."""
        grammar, plots = self.grammar, list[Plot]()
        y = Axis.around(self.history.rankings[self.snapshot], self._quantity, least=4)
        for c in np.unique(grammar.bins.cue_of_row[list(self._rows())]):
            edges, rows = grammar.bins.edges[c], np.flatnonzero(grammar.bins.cue_of_row == c)
            centres = (edges[1:] + edges[:-1]) / 2
            x = Axis(edges[0], edges[-1], self.normalizer.axis_title(grammar.cues[c]))
            marks, pick = self._profile_marks(centres, rows), partial(self._pick_bin, centres, rows)
            plots.append(Plot(x, y.unlabelled() if len(plots) % 2 else y, marks, pick=pick))
        columns, height = (1,) * min(len(plots), 2), 84 * -(-len(plots) // 2)
        return Figure(plots, columns, self._legend(), legend_on_screen=False, least_size=(0, height))

    def _profile_marks(self, centres: np.ndarray, rows: np.ndarray) -> list[Mark]:
        now, picked = self.history.rankings[self.snapshot, rows].T, self._vowels()
        colours, is_picked = [self._colour(v) for v in range(len(now))], len(picked) < len(now)
        # Wide lines are slow to draw, and hide each other where there are many.
        width = 1.6 if now.size <= 200 else 1
        key = self.history, self.snapshot, rows[0]
        marks: list[Mark] = [Bundle(centres, now, colours, width, alpha=0.18 if is_picked else 0.9, key=key)]
        if is_picked:
            marks.append(Line(centres, now[picked[0]], colours[picked[0]], 2.4))
        if self.hovered and self.hovered[0] in rows:
            row, v = self.hovered[0] - rows[0], self.hovered[1]
            marks.append(Points([centres[row]], [now[v, row]], colours[v], 9, on_paper=False))
        return marks

    def _pick_bin(self, centres: np.ndarray, rows: np.ndarray, frame: Frame, px: float, py: float) -> Target | None:
        return self._nearest(frame, py, rows[[np.abs(frame.px(centres) - px).argmin()]], self.snapshot)

    def _nearest(self, frame: Frame, py: float, rows: np.ndarray, snapshot: int) -> Target | None:
        """Return the constraint of these bins whose ranking is nearest to the pointer."""
        grammar, vowels = self.grammar, self._vowels()
        rankings = self.history.rankings[snapshot][rows][:, vowels]
        gaps = np.abs(frame.py(rankings) - py)
        if gaps.min() > _REACH_PIXELS:
            return None
        i, j = np.unravel_index(gaps.argmin(), gaps.shape)
        row, v = int(rows[i]), vowels[j]
        name = grammar.constraint(row, v, self.normalizer.short_unit(grammar.cues[grammar.bins.cue_of_row[row]]))
        return Target(
            f"{name}\n{rankings[i, j]:.1f} at trial {self.history.trials[snapshot]:,}",
            grammar.vowels[v],
            value=(row, v),
        )

    def _rows(self) -> range:
        """Return the bins of the cue on show, or all."""
        starts, cues = self.grammar.bins.starts, self.grammar.cues
        if self.cue not in cues:
            return range(starts[-1])
        return range(starts[cues.index(self.cue)], starts[cues.index(self.cue) + 1])

    def _vowels(self) -> list[int]:
        """Return the picked vowel, or all."""
        vowels = self.grammar.vowels
        return [vowels.index(self.vowel)] if self.vowel in vowels else list(range(len(vowels)))

    @property
    def _quantity(self) -> str:
        return "Ranking" if self.grammar.evaluation.kind == "ot" else "Weight"

    def _colour(self, v: int) -> str:
        return self.colours[self.grammar.vowels[v]]

    def _legend(self) -> list[Entry]:
        return [Entry(vowel, self.colours[vowel], "line") for vowel in self.grammar.vowels]


@lru_cache(maxsize=2)
def _lines(history: History, filled: int, rows: range, vowels: tuple[int, ...]) -> np.ndarray:
    """Return constraints × snapshots, bin by bin."""
    return history.rankings[:filled, rows.start : rows.stop][:, :, vowels].reshape(filled, -1).T


@lru_cache(maxsize=2)
def _ranking_axis(history: History, filled: int, title: str) -> Axis:
    """Return an axis that leaves out the few constraints that sink without end, and would squeeze all others."""
    recorded = history.rankings[:filled]
    low, high = np.percentile(recorded.min(0), 5), np.percentile(recorded.max(0), 95)
    ends = max(recorded.min(), low - 0.25 * (high - low)), min(recorded.max(), high + 0.25 * (high - low))
    return Axis.around(np.array(ends), title, least=4)
