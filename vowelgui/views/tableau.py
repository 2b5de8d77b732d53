"""The tableau of one sound: which constraints each candidate vowel violates, and which vowel wins."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF

from core.models.gla import Grammar
from core.normalization import Normalizer
from vowelgui.plotting.canvas import Canvas, Frame, text_width
from vowelgui.plotting.figure import NO_AXIS, Figure, Layer, Plot, Target
from vowelgui.views.rankings import unit_of

_ROW, _HEADER, _FOOTER, _LEAST_COLUMN = 19, 42, 48, 31


@dataclass(frozen=True, eq=False)
class Tableau:
    grammar: Grammar
    normalizer: Normalizer
    x: np.ndarray
    # The vowel that was meant, if the sound is a token.
    said: str | None
    colours: Mapping[str, str]

    @cached_property
    def rows(self) -> np.ndarray:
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
        return self.rankings.max(0) if self._strict else self.rankings.sum(0)

    @cached_property
    def candidates(self) -> list[int]:
        """The winner without noise comes first."""
        return np.argsort(self.disharmonies, kind="stable").tolist()

    def figure(self, title: str) -> Figure:
        spans = (self._span(c) for c in range(len(self.rows)))
        plot = Plot(NO_AXIS, NO_AXIS, [Layer(self._draw)], title, f"[{', '.join(spans)}]", self._pick)
        _ = self.probabilities  # Worked out here, off the GUI thread.
        return Figure([plot], least_size=(0, 200), print_size=(17, 8))

    def verdict(self) -> str:
        vowels, (winner, second, *_) = self.grammar.vowels, self.candidates
        if self.disharmonies[winner] == self.disharmonies[second]:
            return "The best candidates tie, so only noise decides."
        misheard = self.said in vowels and self.said != vowels[winner]
        loser = vowels.index(self.said) if misheard and self.said else second
        start = (
            f"Misheard as {vowels[winner]}" if misheard else f"Heard {'rightly ' * bool(self.said)}as {vowels[winner]}"
        )
        if self.said and self.said not in vowels:
            start = f"This listener never met {self.said}, and hears {vowels[winner]}"
        elif (likeliest := self.probabilities.argmax()) != winner:
            start = f"With noise {vowels[likeliest]} is likeliest, but without it {vowels[winner]} wins"
        best, worse = self.disharmonies[[winner, loser]]
        if not self._strict:
            return f"{start}: its violations weigh {best:.1f}, and those of {vowels[loser]} {worse:.1f}."
        fatal = self._name(int(self.rankings[:, loser].argmax()), loser)
        return f"{start}: “{fatal}” ({worse:.1f}) outranks all that {vowels[winner]} violates ({best:.1f})."

    @property
    def _strict(self) -> bool:
        return self.grammar.settings.grammar == "ot"

    def _span(self, c: int) -> str:
        cue = self.grammar.cues[c]
        return f"{cue} {self.grammar.bins.span(self.rows[c])} {unit_of(self.normalizer, cue)}".strip()

    def _name(self, c: int, v: int) -> str:
        return self.grammar.constraint(self.rows[c], v, unit_of(self.normalizer, self.grammar.cues[c]))

    def _grid(self, frame: Frame) -> tuple[list[int], list[tuple[int, int]], float, float]:
        """The candidates that fit, their constraints from highest to lowest, and the columns' start and width."""
        vowels, cues = self.grammar.vowels, len(self.rows)
        left = 62 + min(60, max(text_width(vowel, 13, True) for vowel in vowels[:50])) + 38 * (not self._strict)
        fit = int(
            max(2, min((frame.width - left) // (_LEAST_COLUMN * cues), (frame.height - _HEADER - _FOOTER) // _ROW))
        )
        shown = self.candidates[:fit]
        if self.said in vowels and self.said and vowels.index(self.said) not in shown:
            shown[-1] = vowels.index(self.said)
        columns = sorted(((c, v) for v in shown for c in range(cues)), key=lambda cv: -self.rankings[cv])
        return shown, columns, frame.left + left, min((frame.width - left) / len(columns), 64)

    def _draw(self, canvas: Canvas) -> None:
        canvas, vowels = canvas.in_pixels(), self.grammar.vowels
        frame = canvas.frame
        shown, columns, start, width = self._grid(frame)
        top, right = frame.top + _HEADER, start + width * len(columns)
        bottom, size = top + _ROW * len(shown), 10 if width >= 28 else 8
        for j, (c, v) in enumerate(columns):
            x = start + width * (j + 0.5)
            cue = self.grammar.cues[c].replace("duration", "dur").replace(".dct", ".")
            canvas.text(x, frame.top + 7, cue, "muted", size, room=width)
            canvas.text(x, frame.top + 20, f"*{vowels[v]}", self.colours[vowels[v]], size + 1, True, room=width)
            canvas.text(
                x, frame.top + 34, f"{self.rankings[c, v]:.{1 if width >= 28 else 0}f}", "muted", size, room=width + 2
            )
            canvas.line([round(x - width / 2) + 0.5] * 2, [frame.top, bottom], "border")
        tied = self.disharmonies[self.candidates[0]] == self.disharmonies[self.candidates[1]]
        if not self._strict:
            canvas.text(start - 5, frame.top + 34, "sum", "muted", 10, align=1)
        for i, v in enumerate(shown):
            y, marks = top + _ROW * (i + 0.5), [j for j, column in enumerate(columns) if column[1] == v]
            fatal = self._strict and i > 0 and not tied
            if fatal:
                canvas.box(start + width * (marks[0] + 1), right, y - _ROW / 2, y + _ROW / 2, "muted", 0.14)
            if i == 0 and not tied:
                canvas.box(frame.left, right, y - _ROW / 2, y + _ROW / 2, self.colours[vowels[v]], 0.14)
                canvas.area(frame.left + np.array([4, 13, 4]), y + np.array([-5, 0, 5]), "text", 1)
            canvas.text(frame.left + 18, y, vowels[v], self.colours[vowels[v]], 13, True, align=0, room=60)
            canvas.text(start - 5 - 38 * (not self._strict), y, f"{self.probabilities[v]:.0%}", align=1)
            if not self._strict:
                canvas.text(start - 5, y, f"{self.disharmonies[v]:.1f}", "muted", 10, align=1)
            for j in marks:
                canvas.text(
                    start + width * (j + 0.5), y + 1, "*!" if fatal and j == marks[0] else "*", size=14, bold=True
                )
            canvas.line([frame.left, right], [y - _ROW / 2 + 0.5] * 2, "border")
        canvas.line([frame.left, right], [bottom + 0.5] * 2, "border")
        if rest := [f"{vowels[v]} {self.probabilities[v]:.0%}" for v in self.candidates if v not in shown]:
            canvas.text(frame.left, bottom + 10, f"Others: {', '.join(rest)}", "muted", 10, align=0, room=frame.width)
        canvas.paragraph(QRectF(frame.left, bottom + (18 if rest else 5), frame.width, 60), self.verdict(), "text", 11)

    def _pick(self, frame: Frame, px: float, py: float) -> Target:
        shown, columns, start, width = self._grid(frame)
        vowels, j = self.grammar.vowels, int((px - start) // width)
        if 0 <= j < len(columns) and py < frame.top + _HEADER + _ROW * len(shown):
            c, v = columns[j]
            return Target(f"{self._name(c, v)}\n{self.rankings[c, v]:.1f}", vowels[v], value=(int(self.rows[c]), v))
        return Target("\n".join(f"{vowels[v]}  {self.probabilities[v]:.1%}" for v in self.candidates[:40]))
