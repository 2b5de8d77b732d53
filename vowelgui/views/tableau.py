"""The tableau of one sound: which constraints each candidate vowel violates, which wins, and what a trial moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.words import listed
from vowelgui.views.contest import Contest
from vowelgui.views.figure import NO_AXIS, Figure, Plot, Target
from vowelgui.views.marks import Frame, Mark
from vowelgui.views.sketch import Sketch, in_one_line

_ROW, _LINE, _LEAST_COLUMN, _WIDEST_NAME = 19, 13, 34, 68
# The room of the hand and the tick, and of a probability or a sum.
_SIGNS, _NUMBER = 38, 42


class _Grid(NamedTuple):
    """What of a tableau fits a frame, and where."""

    candidates: list[int]
    # Their constraints from highest to lowest, each as a cue and a vowel.
    constraints: list[tuple[int, int]]
    left: float
    width: float
    # Of the header, and of the first candidate.
    header: float
    top: float

    @property
    def right(self) -> float:
        return self.left + self.width * len(self.constraints)

    @property
    def bottom(self) -> float:
        return self.top + _ROW * len(self.candidates)


@dataclass(frozen=True, eq=False)
class Tableau(Mark):
    contest: Contest
    colours: Mapping[str, str]

    def figure(self) -> Figure:
        plot = Plot(NO_AXIS, NO_AXIS, [self], self.contest.heard.title, pick=self._pick)
        _ = self.contest.probabilities  # Worked out here, off the GUI thread.
        return Figure([plot], least_size=(0, 180 + 7 * len(self.contest.rows)), print_size=(17, 8))

    @property
    def input(self) -> str:
        """Each cue's value, and the bin that it falls in."""
        spans = map(self.contest.grammar.bins.span, self.contest.rows)
        return in_one_line(f"{value} [{span}]" for value, span in zip(self.contest.heard.values, spans, strict=True))

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        sketch, grid = Sketch(frame), self._grid(frame)
        sketch.paragraph(frame.top, self.input, "muted", 10)
        self._sketch_header(sketch, grid)
        for i in range(len(grid.candidates)):
            self._sketch_candidate(sketch, grid, i)
        sketch.rule(frame.left, grid.bottom, grid.right, grid.bottom)
        top = grid.bottom + 4
        if others := self._others(grid, frame):
            sketch.text(frame.left + 1, top + 6, others, "muted", 10, align=0, room=frame.width)
            top += 14
        sketch.paragraph(top, self.contest.sentence())
        return sketch.marks()

    def _others(self, grid: _Grid, frame: Frame) -> str:
        """Say what becomes of the candidates that have no row."""
        contest, vowels = self.contest, self.contest.grammar.vowels
        rest = [v for v in contest.candidates if v not in grid.candidates]
        if not rest:
            return ""
        if contest.heard.trial:
            start, items = "Also losing", [vowels[v] for v in rest]
        else:
            rest.sort(key=lambda v: -contest.probabilities[v])
            start, items = "Others", [f"{vowels[v]} {contest.probabilities[v]:.0%}" for v in rest]
        lines = [f"{start}: {listed(items, most)}" for most in range(min(len(items), 12), 0, -1)]
        return next((line for line in lines if frame.text_width(line, 10, False) <= frame.width), lines[-1])

    def _grid(self, frame: Frame) -> _Grid:
        contest, sketch, cues = self.contest, Sketch(frame), len(self.contest.rows)
        name = min(max(frame.text_width(vowel, 13, True) for vowel in contest.grammar.vowels[:50]), _WIDEST_NAME)
        numbers = (not contest.heard.trial) + (not contest.is_strict)
        labels = max(_SIGNS + name + 5 + _NUMBER * numbers, 62)
        header = frame.top + sketch.height(self.input, 10) + 3
        top = header + _LINE * (4 if contest.heard.trial else 3) + 3
        across = (frame.width - labels) // (max(_LEAST_COLUMN, name) * cues)
        down = (frame.bottom - top - 18 - sketch.height(contest.sentence())) // _ROW
        shown = contest.leading(max(int(min(across, down)), 2))
        constraints = sorted(((c, v) for v in shown for c in range(cues)), key=lambda cv: -contest.rankings[cv])
        width = float(np.clip((frame.width - labels - 1) / len(constraints), 1, 72))
        return _Grid(shown, constraints, frame.left + labels, width, header, top)

    def _sketch_header(self, sketch: Sketch, grid: _Grid) -> None:
        contest, grammar, trial = self.contest, self.contest.grammar, self.contest.heard.trial
        lines = grid.header + _LINE * (np.arange(4) + 0.5)
        quantity = "ranking" if contest.is_strict else "weight"
        rankings = {"before": trial.before, "with noise": trial.noisy} if trial else {quantity: contest.rankings}
        size, decimals = int(np.clip(grid.width // 3.3, 8, 10)), int(grid.width >= 24)
        for j, (c, v) in enumerate(grid.constraints):
            x, vowel = grid.left + grid.width * (j + 0.5), grammar.vowels[v]
            sketch.fitted(x, lines[0], grammar.cues[c].replace("duration", "dur"), "muted", size, grid.width)
            sketch.fitted(x, lines[1], f"*{vowel}", self.colours[vowel], 11, grid.width, bold=True)
            for y, values in zip(lines[2:], rankings.values(), strict=False):
                ink = "text" if values is contest.rankings else "muted"
                sketch.text(x, y, f"{values[c, v]:.{decimals}f}".replace("-", "−"), ink, size, room=grid.width + 2)
            sketch.rule(x - grid.width / 2, grid.header, x - grid.width / 2, grid.bottom)
        for y, label in zip(lines[2:], rankings, strict=False):
            sketch.text(grid.left - 4, y, label, "muted", 10, align=1)

    def _sketch_candidate(self, sketch: Sketch, grid: _Grid, i: int) -> None:
        contest, v, left, y = self.contest, grid.candidates[i], sketch.frame.left, grid.top + _ROW * (i + 0.5)
        vowel, above, below = contest.grammar.vowels[v], y - _ROW / 2, y + _ROW / 2
        violated = [j for j, (_, own) in enumerate(grid.constraints) if own == v]
        is_beaten = contest.is_strict and i > 0 and not contest.is_tied
        if is_beaten:
            sketch.box(grid.left + grid.width * (violated[0] + 1), grid.right, above, below, "muted", 0.14)
        if i == 0 and not contest.is_tied:
            sketch.box(left, grid.right, above, below, self.colours[vowel], 0.14)
            sketch.sign("hand", left + 12, y)
        if v == contest.intended:
            sketch.sign("tick", left + 29, y)
        sketch.fitted(left + _SIGNS, y, vowel, self.colours[vowel], 13, _WIDEST_NAME + 2, bold=True, align=0)
        numbers = [] if contest.is_strict else [f"Σ{contest.disharmonies[v]:.1f}"]
        numbers += [] if contest.heard.trial else [f"{contest.probabilities[v]:.0%}"]
        for n, text in enumerate(numbers):
            sketch.text(grid.left - 4 - _NUMBER * n, y, text, align=1)
        for j in violated:
            x, move = grid.left + grid.width * (j + 0.5), contest.moves[grid.constraints[j]]
            star = "*!" if is_beaten and j == violated[0] else "*"
            sketch.text(x - (5 if move else 0), y + 1, star, size=14, bold=True)
            if move:
                sketch.sign("up" if move > 0 else "down", x + 7, y, "accent")
        sketch.rule(left, above, grid.right, above)

    def _pick(self, frame: Frame, px: float, py: float) -> Target:
        contest, grid, vowels = self.contest, self._grid(frame), self.contest.grammar.vowels
        j = int((px - grid.left) // grid.width)
        if 0 <= j < len(grid.constraints) and grid.header < py < grid.bottom:
            c, v = grid.constraints[j]
            ranking, trial = f"{contest.rankings[c, v]:.2f}", contest.heard.trial
            if trial:
                before, after = trial.before[c, v], trial.before[c, v] + trial.moves[c, v]
                ranking = f"{before:.3f} before, {ranking} with noise, {after:.3f} afterwards"
            return Target(f"{contest.constraint(c, v)}\n{ranking}", vowels[v], value=(int(contest.rows[c]), v))
        likeliest = np.argsort(-contest.probabilities, kind="stable")[:40]
        return Target("\n".join(f"{vowels[v]}  {contest.probabilities[v]:.1%}" for v in likeliest))
