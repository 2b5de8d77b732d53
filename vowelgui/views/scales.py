"""Where trials and rankings lie along an axis. Both give the room to where the learning happens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.models.listener import Stage
from vowelgui.views.figure import Axis
from vowelgui.views.fitted import Band, Rule
from vowelgui.views.marks import Frame, Line, Mark, Text, Texts

# The shares of the first stage's length that one later stage takes, and that all take together.
_LATER_STAGE, _LATER_STAGES = 0.2, 0.7
# The same for the names at the ends of lines, of the whole.
_NAMES = 0.6
_POWERS = {100: "100", 1000: "1k", 10**4: "10k", 10**5: "100k", 10**6: "1M", 10**7: "10M", 10**8: "100M"}


def round_step(least: float) -> float:
    """Return the smallest of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least so large."""
    power = 10 ** np.floor(np.log10(least))
    return float(next(power * digit for digit in (1, 2, 5, 10) if power * digit >= least))


def round_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """Return up to so many round numbers between two values, each with its label."""
    step = round_step((high - low) / most)
    return [(value, number(value)) for value in step * np.arange(np.ceil(low / step), np.floor(high / step) + 1)]


def number(value: float, digits: int = 6) -> str:
    """Write a number with so many digits at most and a true minus sign. Only a tiny one has an exponent."""
    if 0 < abs(value) < 1e-5:
        return f"{value:.{min(digits, 2)}g}".replace("-", "−")
    text = np.format_float_positional(value + 0.0, digits, fractional=False, trim="-")
    return text.replace("-", "−")


class TrialScale(NamedTuple):
    """Logarithmic over the first stage, where most moves. Each later stage has an equal, even stretch."""

    stages: Sequence[Stage]
    last: int

    def place(self, trials: Any) -> Any:
        first = np.log10(np.minimum(trials, self._first_end) + 10)
        return first + self._stretch * np.maximum(np.subtract(trials, self._first_end), 0) / self._first_end

    def axis(self, has_names: bool) -> Axis:
        """Return the axis, perhaps with room to name lines at their ends."""
        end, is_staged = float(self.place(self.last)), self.last > self._first_end
        labels = {0: "0"} | {trial: label for trial, label in _POWERS.items() if trial <= self._first_end}
        # Over many decades, only every other one has room.
        if self._first_end > 10**6:
            labels = {trial: label for trial, label in labels.items() if trial in (0, 100, 10**4, 10**6, 10**8)}
        if self._first_end < 1000:
            labels |= {trial: str(trial) for trial in (10, 30) if 2 * trial <= self._first_end}
        if self.last >= 3 * max(labels) or is_staged:
            labels[self.last] = _short(self.last)
        ticks = tuple((float(self.place(trial)), label) for trial, label in labels.items())
        title = "Trials (log scale in stage 1)" if is_staged else "Trials (log scale)"
        return Axis(1, end + (end - 1) * (_NAMES if has_names else 0.01), title, ticks)

    def cursor(self, trial: int) -> Mark:
        return Rule(x=float(self.place(trial)), alpha=0.7, on_paper=False)

    def stage_marks(self, is_labelled: bool) -> Mark:
        begun = [stage for stage in self.stages if stage.start < self.last]
        edges = self.place(np.array([*(stage.start for stage in begun), self.last]))
        return _Stages(edges, [stage.plasticity for stage in begun] if is_labelled else [], key=(self, is_labelled))

    @property
    def _first_end(self) -> int:
        return min(self.stages[0].end, self.last) if self.stages else self.last

    @property
    def _stretch(self) -> float:
        share = min(_LATER_STAGE, _LATER_STAGES / max(len(self.stages) - 1, 1))
        return share * float(np.log10(self._first_end + 10) - 1)


@dataclass(frozen=True, eq=False)
class _Stages(Mark):
    """A line between stages, and each one's plasticity at the top where it fits."""

    edges: np.ndarray
    plasticities: Sequence[float]

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        inner, pixels, texts = self.edges[1:-1], frame.px(self.edges), []
        lines = Line(inner.repeat(3), np.tile([*frame.y, np.nan], len(inner)), "muted", 1, (2, 3), alpha=0.8)
        # Where the last label of each of two lines ends. One that would touch it goes on the other.
        ends = [-np.inf, -np.inf]
        for i, plasticity in enumerate(self.plasticities):
            label = number(plasticity, 2) if i else f"plasticity {number(plasticity, 2)}"
            centre, half = (pixels[i] + pixels[i + 1]) / 2, frame.text_width(label, 9, False) / 2
            line = next((line for line, end in enumerate(ends) if centre - half > end + 3), None)
            if line is not None and frame.left <= centre - half and centre + half <= frame.right + 2:
                texts.append(Text(*frame.values(centre, frame.top + 6 + 10 * line), label, "muted", 9))
                ends[line] = centre + half
        return [lines, Texts(texts)]


class RankingScale(NamedTuple):
    """Even from `low` to `high`, and logarithmic beyond, as far as the `least` and the `greatest` ranking."""

    low: float
    high: float
    least: float
    greatest: float

    def place(self, rankings: Any) -> Any:
        even, knee = np.clip(rankings, self.low, self.high), 0.05 * (self.high - self.low)
        return even + np.sign(rankings - even) * knee * np.log1p(np.abs(rankings - even) / knee)

    @property
    def is_squeezed(self) -> bool:
        return self.least < self.low or self.greatest > self.high

    def axis(self, title: str) -> Axis:
        """Return the axis, with room at the top for the stages' labels."""
        start, end = self.place(np.array([min(self.least, self.low), max(self.greatest, self.high)]))
        ticks, span = round_ticks(self.low, self.high, 6), end - start
        for edge, extreme in ((self.low, min(self.least, self.low)), (self.high, max(self.greatest, self.high))):
            if extreme != edge:
                beyond = round_ticks(min(edge, extreme), max(edge, extreme), 6)
                value, label = max(beyond, key=lambda tick: abs(tick[0] - edge))
                if all(abs(self.place(value) - at) > 0.08 * span for at, _ in ticks):
                    ticks.append((float(self.place(value)), label))
        return Axis(float(start - 0.02 * span), float(end + 0.09 * span), title, tuple(sorted(ticks)))

    def shading(self) -> list[Mark]:
        """Return a band over each squeezed range."""
        ends = (self.low, min(self.least, self.low)), (self.high, max(self.greatest, self.high))
        return [Band(y=(edge, self.place(far)), colour="muted", alpha=0.1) for edge, far in ends if far != edge]


def _short(trials: int) -> str:
    for size, letter in ((10**9, "G"), (10**6, "M"), (1000, "k")):
        if trials >= size:
            return number(trials / size, 3) + letter
    return str(trials)
