"""The tableau of one sound: which constraints each candidate vowel violates, and which vowel wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.models.gla import Grammar
from core.normalization import Normalizer
from vowelgui.views.figure import NO_AXIS, Figure, Plot, Target
from vowelgui.views.marks import Frame, Mark
from vowelgui.views.sketch import Sketch

_ROW, _HEADER, _FOOTER, _LEAST_COLUMN = 19, 42, 48, 31


class _Grid(NamedTuple):
    """What of a tableau fits a frame, and where."""

    candidates: list[int]
    # Their constraints from highest to lowest, each as a cue and a vowel.
    constraints: list[tuple[int, int]]
    left: float
    width: float
    top: float

    @property
    def right(self) -> float:
        return self.left + self.width * len(self.constraints)

    @property
    def bottom(self) -> float:
        return self.top + _ROW * len(self.candidates)


@dataclass(frozen=True, eq=False)
class Tableau(Mark):
    grammar: Grammar
    normalizer: Normalizer
    x: np.ndarray
    # The vowel that was meant, if the sound is a token.
    said: str | None
    colours: Mapping[str, str]

    @cached_property
    def rows(self) -> np.ndarray:
        """The sound's bin for each cue."""
        return self.grammar.bins.rows(self.x[None])[0].astype(int)

    @cached_property
    def rankings(self) -> np.ndarray:
        """Cues × vowels: the constraint of each cue that each candidate violates."""
        return self.grammar.rankings[self.rows]

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.grammar.probabilities(self.x[None])[0]

    @cached_property
    def disharmonies(self) -> np.ndarray:
        return self.rankings.max(0) if self._is_strict else self.rankings.sum(0)

    @cached_property
    def candidates(self) -> list[int]:
        """The winner without noise comes first."""
        return np.argsort(self.disharmonies, kind="stable").tolist()

    def figure(self, title: str) -> Figure:
        spans = (self._span(c) for c in range(len(self.rows)))
        plot = Plot(NO_AXIS, NO_AXIS, [self], title, f"[{', '.join(spans)}]", self._pick)
        _ = self.probabilities  # Worked out here, off the GUI thread.
        return Figure([plot], least_size=(0, 200), print_size=(17, 8))

    def verdict(self) -> str:
        """Say in a sentence which vowel wins, and why."""
        vowels, (winner, second, *_) = self.grammar.vowels, self.candidates
        if self._is_tied:
            return "The best candidates tie, so only noise decides."
        loser = vowels.index(self.said) if self.said in vowels and self.said != vowels[winner] else second
        start, (best, worse) = self._outcome(), self.disharmonies[[winner, loser]]
        if not self._is_strict:
            return f"{start}: its violations weigh {best:.1f}, and those of {vowels[loser]} {worse:.1f}."
        fatal = self._name(int(self.rankings[:, loser].argmax()), loser)
        return f"{start}: “{fatal}” ({worse:.1f}) outranks all that {vowels[winner]} violates ({best:.1f})."

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        sketch, grid, vowels = Sketch(frame), self._grid(frame), self.grammar.vowels
        self._sketch_header(sketch, grid)
        for i in range(len(grid.candidates)):
            self._sketch_candidate(sketch, grid, i)
        sketch.rule(frame.left, grid.bottom, grid.right, grid.bottom)
        top = grid.bottom + 4
        if rest := [f"{vowels[v]} {self.probabilities[v]:.0%}" for v in self.candidates if v not in grid.candidates]:
            sketch.text(frame.left + 1, top + 6, f"Others: {', '.join(rest)}", "muted", 10, align=0, room=frame.width)
            top += 14
        sketch.paragraph(top, self.verdict())
        return sketch.marks()

    @property
    def _is_strict(self) -> bool:
        return self.grammar.evaluation.kind == "ot"

    @property
    def _is_tied(self) -> bool:
        return bool(self.disharmonies[self.candidates[0]] == self.disharmonies[self.candidates[1]])

    def _outcome(self) -> str:
        vowels, winner = self.grammar.vowels, self.grammar.vowels[self.candidates[0]]
        likeliest = vowels[self.probabilities.argmax()]
        if self.said and self.said not in vowels:
            return f"This listener never met {self.said}, and hears {winner}"
        if likeliest != winner:
            return f"With noise {likeliest} is likeliest, but without it {winner} wins"
        if not self.said:
            return f"Heard as {winner}"
        return f"Heard rightly as {winner}" if self.said == winner else f"Misheard as {winner}"

    def _span(self, c: int) -> str:
        cue = self.grammar.cues[c]
        return f"{cue} {self.grammar.bins.span(self.rows[c])} {self.normalizer.short_unit(cue)}".strip()

    def _name(self, c: int, v: int) -> str:
        return self.grammar.constraint(self.rows[c], v, self.normalizer.short_unit(self.grammar.cues[c]))

    def _grid(self, frame: Frame) -> _Grid:
        vowels, cues = self.grammar.vowels, len(self.rows)
        labels = 62 + min(60, max(frame.text_width(vowel, 13, True) for vowel in vowels[:50]))
        labels += 0 if self._is_strict else 38
        fit = min((frame.width - labels) // (_LEAST_COLUMN * cues), (frame.height - _HEADER - _FOOTER) // _ROW)
        shown = self.candidates[: max(int(fit), 2)]
        if self.said in vowels and vowels.index(self.said) not in shown:
            shown[-1] = vowels.index(self.said)
        constraints = sorted(((c, v) for v in shown for c in range(cues)), key=lambda cv: -self.rankings[cv])
        width = float(np.clip((frame.width - labels - 1) / len(constraints), 1, 64))
        return _Grid(shown, constraints, frame.left + labels, width, frame.top + _HEADER)

    def _sketch_header(self, sketch: Sketch, grid: _Grid) -> None:
        vowels, top, is_wide = self.grammar.vowels, sketch.frame.top, grid.width >= 28
        size = 10 if is_wide else 8
        for j, (c, v) in enumerate(grid.constraints):
            x, ranking = grid.left + grid.width * (j + 0.5), self.rankings[c, v]
            sketch.text(x, top + 7, self.grammar.cues[c], "muted", size, room=grid.width)
            sketch.text(x, top + 20, f"*{vowels[v]}", self.colours[vowels[v]], size + 1, True, room=grid.width)
            sketch.text(
                x, top + 34, f"{ranking:.1f}" if is_wide else f"{ranking:.0f}", "muted", size, room=grid.width + 2
            )
            sketch.rule(x - grid.width / 2, top, x - grid.width / 2, grid.bottom)
        if not self._is_strict:
            sketch.text(grid.left - 5, top + 34, "sum", "muted", 10, align=1)

    def _sketch_candidate(self, sketch: Sketch, grid: _Grid, i: int) -> None:
        v, left, y = grid.candidates[i], sketch.frame.left, grid.top + _ROW * (i + 0.5)
        vowel, above, below = self.grammar.vowels[v], y - _ROW / 2, y + _ROW / 2
        violated = [j for j, (_, own) in enumerate(grid.constraints) if own == v]
        is_beaten = self._is_strict and i > 0 and not self._is_tied
        if is_beaten:
            sketch.box(grid.left + grid.width * (violated[0] + 1), grid.right, above, below, "muted", 0.14)
        if i == 0 and not self._is_tied:
            sketch.box(left, grid.right, above, below, self.colours[vowel], 0.14)
            sketch.polygon(left + np.array([4, 13, 4]), y + np.array([-5, 0, 5]), "text")
        sketch.text(left + 18, y, vowel, self.colours[vowel], 13, True, align=0, room=60)
        sketch.text(grid.left - (5 if self._is_strict else 43), y, f"{self.probabilities[v]:.0%}", align=1)
        if not self._is_strict:
            sketch.text(grid.left - 5, y, f"{self.disharmonies[v]:.1f}", "muted", 10, align=1)
        for j in violated:
            mark = "*!" if is_beaten and j == violated[0] else "*"
            sketch.text(grid.left + grid.width * (j + 0.5), y + 1, mark, size=14, bold=True)
        sketch.rule(left, above, grid.right, above)

    def _pick(self, frame: Frame, px: float, py: float) -> Target:
        grid, vowels = self._grid(frame), self.grammar.vowels
        j = int((px - grid.left) // grid.width)
        if 0 <= j < len(grid.constraints) and py < grid.bottom:
            c, v = grid.constraints[j]
            return Target(f"{self._name(c, v)}\n{self.rankings[c, v]:.1f}", vowels[v], value=(int(self.rows[c]), v))
        return Target("\n".join(f"{vowels[v]}  {self.probabilities[v]:.1%}" for v in self.candidates[:40]))
