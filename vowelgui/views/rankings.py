"""A grammar's rankings: over the trials, and by bin at one trial."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from core.models.gla import Grammar
from core.models.gla.grammar import History
from core.normalization import Normalizer
from vowelgui.plotting.canvas import Canvas, Frame
from vowelgui.plotting.figure import Axis, Entry, Figure, Layer, Plot, Target

_REACH_PIXELS = 6
_MOST_PROFILES = 4


def log_trial(trials: np.ndarray | float) -> np.ndarray:
    """Shifted, so that trial 0 has a place."""
    return np.log10(np.add(trials, 10))


def trial_axis(last: int) -> Axis:
    labels = ("100", "1k", "10k", "100k", "1M", "10M", "100M", "1G")
    ticks = ((1.0, "0"), *((float(log_trial(10**power)), label) for power, label in enumerate(labels, 2)))
    return Axis(1, float(log_trial(last)) + 0.02, "Trials (log scale)", ticks)


def cursor(x: float) -> Layer:
    return Layer(lambda canvas: canvas.line([x, x], canvas.frame.y, "muted", 1, 0.7), exported=False)


def unit_of(normalizer: Normalizer, cue: str) -> str:
    """The unit, where it is short enough to stand in a constraint's name."""
    unit = normalizer.axis_title(cue).rpartition("(")[2].rstrip(")")
    return unit if unit in ("Hz", "mel", "Bark", "ERB", "ms") else ""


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
        history, filled, rows = self.history, self.history.filled, self._rows()
        x = log_trial(history.trials[:filled])
        now = float(x[self.snapshot])

        def lines(vowels: list[int], width: float, alpha: float, canvas: Canvas) -> Iterator[None]:
            for row in rows:
                for v in vowels:
                    canvas.line(x, history.rankings[:filled, row, v], self._colour(v), width, alpha)
                    yield

        def hovered(canvas: Canvas) -> None:
            if self.hovered and self.hovered[0] in rows:
                for colour, width in (("ground", 5), (self._colour(self.hovered[1]), 2.5)):
                    canvas.line(x, history.rankings[:filled, self.hovered[0], self.hovered[1]], colour, width)

        def pick(frame: Frame, px: float, py: float) -> Target | None:
            snapshot = int(np.abs(frame.px(x) - px).argmin())
            return self._nearest(frame, py, rows, snapshot) if snapshot <= self.snapshot else None

        key, picked = (history, filled, self.cue), self._vowels()
        everything = list(range(len(self.grammar.vowels)))
        layers = [Layer(partial(lines, everything, 1, 0.6), key, 1 if picked == everything else 0.16, now)]
        if picked != everything:
            layers.append(Layer(partial(lines, picked, 1.6, 0.95), (*key, self.vowel), until=now))
        layers += [Layer(hovered, until=now, exported=False), cursor(now)]
        y, last = self._ranking_axis, history.rankings[filled - 1]
        outside = np.count_nonzero((last < y.start) | (last > y.end))
        caption = f"{last.size:,} constraints" + f"; {outside} end beyond the axis" * bool(outside)
        plot = Plot(trial_axis(history.trials[-1]), y, layers, caption=caption, pick=pick, zooms=True)
        return Figure([plot], legend=self._legend(), legend_on_screen=False)

    def profile(self) -> Figure:
        """A vowel is heard where its line is lowest."""
        grammar, plots = self.grammar, list[Plot]()
        shown = [c for c, cue in enumerate(grammar.cues) if self.cue in (None, cue) or self.cue not in grammar.cues]
        y = Axis.around(self.history.rankings[self.snapshot], self._ranking_axis.title, least=4)
        for c in shown[:_MOST_PROFILES]:
            edges, rows = grammar.bins.edges[c], np.flatnonzero(grammar.bins.cue_of_row == c)
            centres = (edges[1:] + edges[:-1]) / 2
            axis = Axis(edges[0], edges[-1], self.normalizer.axis_title(grammar.cues[c]))
            own = y if len(plots) % 2 == 0 else y._replace(title="", labelled=False)
            plots.append(
                Plot(
                    axis,
                    own,
                    [Layer(partial(self._draw_profile, centres, rows))],
                    pick=partial(self._pick_bin, centres, rows),
                )
            )
        return Figure(plots, (1,) * min(len(plots), 2), self._legend(), legend_on_screen=False)

    def _draw_profile(self, centres: np.ndarray, rows: np.ndarray, canvas: Canvas) -> None:
        now, picked = self.history.rankings[self.snapshot, rows], self._vowels()
        # Wide lines are slow to draw, and hide each other where there are many.
        width = 1.6 if now.size <= 200 else 1
        for v in sorted(range(now.shape[1]), key=picked.__contains__):
            alone = picked == [v]
            canvas.line(centres, now[:, v], self._colour(v), 2.4 if alone else width, 0.9 if v in picked else 0.18)
        if self.hovered and self.hovered[0] in rows:
            row, v = self.hovered[0] - rows[0], self.hovered[1]
            canvas.marker(centres[row], now[row, v], self._colour(v), 9)

    def _pick_bin(self, centres: np.ndarray, rows: np.ndarray, frame: Frame, px: float, py: float) -> Target | None:
        return self._nearest(frame, py, rows[[np.abs(frame.px(centres) - px).argmin()]], self.snapshot)

    def _nearest(self, frame: Frame, py: float, rows: np.ndarray, snapshot: int) -> Target | None:
        vowels = self._vowels()
        rankings = self.history.rankings[snapshot][rows][:, vowels]
        gaps = np.abs(frame.py(rankings) - py)
        if gaps.min() > _REACH_PIXELS:
            return None
        i, j = np.unravel_index(gaps.argmin(), gaps.shape)
        row, v = int(rows[i]), vowels[j]
        unit = unit_of(self.normalizer, self.grammar.cues[self.grammar.bins.cue_of_row[row]])
        text = (
            f"{self.grammar.constraint(row, v, unit)}\n{rankings[i, j]:.1f} at trial {self.history.trials[snapshot]:,}"
        )
        return Target(text, self.grammar.vowels[v], value=(row, v))

    def _rows(self) -> np.ndarray:
        cue_of_row, cues = self.grammar.bins.cue_of_row, self.grammar.cues
        return np.flatnonzero(cue_of_row == cues.index(self.cue)) if self.cue in cues else np.arange(len(cue_of_row))

    def _vowels(self) -> list[int]:
        vowels = self.grammar.vowels
        return [vowels.index(self.vowel)] if self.vowel in vowels else list(range(len(vowels)))

    @cached_property
    def _ranking_axis(self) -> Axis:
        """A few constraints sink without end, and would squeeze all others into a line."""
        recorded = self.history.rankings[: self.history.filled]
        low, high = np.percentile(recorded.min(0), 5), np.percentile(recorded.max(0), 95)
        ends = max(recorded.min(), low - 0.25 * (high - low)), min(recorded.max(), high + 0.25 * (high - low))
        title = "Ranking" if self.grammar.settings.grammar == "ot" else "Weight"
        return Axis.around(np.array(ends), title, least=4)

    def _colour(self, v: int) -> str:
        return self.colours[self.grammar.vowels[v]]

    def _legend(self) -> list[Entry]:
        return [Entry(vowel, self.colours[vowel], "line") for vowel in self.grammar.vowels]
