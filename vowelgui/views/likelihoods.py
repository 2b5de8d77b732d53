"""How an ideal observer hears one sound: each vowel's likelihoods, its prior, and the posterior that follows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.models.ideal_observer import Categories
from vowelgui.views.figure import NO_AXIS, Figure, Plot, Target
from vowelgui.views.heard import Heard
from vowelgui.views.marks import Frame, Mark
from vowelgui.views.scales import number
from vowelgui.views.sketch import Sketch, in_one_line

_ROW, _HEADER, _SIGNS, _WIDEST_NAME, _MOST_ROWS = 19, 30, 38, 64, 12


@dataclass(frozen=True, eq=False)
class Likelihoods(Mark):
    model: Categories
    heard: Heard
    # The cues on the vowel space's axes.
    axes: Sequence[int]
    colours: Mapping[str, str]

    @cached_property
    def posteriors(self) -> np.ndarray:
        return self.model.probabilities(self.heard.x[None])[0]

    @cached_property
    def columns(self) -> dict[str, np.ndarray]:
        """Each vowel's likelihood along either axis and over all cues, as a share of the greatest."""
        model, cues = self.model, sorted(c for c in self.axes if c < len(self.model.cues))
        columns = {model.cues[c]: model.log_likelihoods_along(c, self.heard.x[c : c + 1])[:, 0] for c in cues}
        columns = {name: np.exp(logs - logs.max()) for name, logs in columns.items()}
        if len(model.cues) > 1:
            joint = self.posteriors / model.priors
            columns["jointly" if len(model.cues) == 2 else f"all {len(model.cues)}"] = joint / joint.max()
        return columns

    def figure(self) -> Figure:
        _ = self.columns  # Worked out here, off the GUI thread.
        plot = Plot(NO_AXIS, NO_AXIS, [self], self.heard.title, pick=self._pick)
        return Figure([plot], least_size=(0, 165 + 7 * len(self.model.cues)), print_size=(17, 8))

    def leading(self, count: int) -> list[int]:
        """Return so many of the likeliest vowels, of which the last gives way to the one that was meant."""
        best, vowels = np.argsort(-self.posteriors, kind="stable")[:count].tolist(), self.model.vowels
        if self.heard.said in vowels and vowels.index(self.heard.said) not in best:
            best[-1] = vowels.index(self.heard.said)
        return best

    def sentence(self) -> str:
        """Say which vowel is the best guess, and how the likelihoods and priors make it so."""
        vowels, priors, said, (best, rival) = self.model.vowels, self.model.priors, self.heard.said, self.leading(2)
        start = f"The best guess is {vowels[best]}"
        if said:
            start += ", rightly" if said == vowels[best] else f", though the talker said {said}"
        ratio = priors[best] / priors[rival]
        odds = self.posteriors[best] / max(self.posteriors[rival], 1e-300)
        beforehand = "equally likely" if ratio == 1 else f"{vowels[best]} is {_times(ratio)} as likely"
        return (
            f"{start}: this sound is {_times(odds / ratio)} as likely from {vowels[best]} as from {vowels[rival]}, "
            f"and beforehand {'they are ' if ratio == 1 else ''}{beforehand}."
        )

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        sketch, vowels, (shown, top) = Sketch(frame), self.model.vowels, self._rows(frame)
        sketch.paragraph(frame.top, in_one_line(self.heard.values), "muted", 10)
        left = frame.left + _SIGNS + min(max(frame.text_width(vowels[v], 13, True) for v in shown), _WIDEST_NAME) + 6
        columns = [*self.columns.items(), ("× prior", self.model.priors), ("posterior", self.posteriors)]
        width, bottom = (frame.right - left) / len(columns), top + _ROW * len(shown)
        likelihoods = len(self.columns) * width
        sketch.fitted(left + likelihoods / 2, top - 22, "likelihood (greatest = 1)", "muted", 10, likelihoods)
        for j, (title, values) in enumerate(columns):
            x, is_share = left + width * j, j >= len(self.columns)
            sketch.fitted(x + width / 2, top - 8, title, "text", 10, width)
            sketch.rule(x, top - 15, x, bottom)
            for i, v in enumerate(shown):
                y, colour = top + _ROW * (i + 0.5), self.colours[vowels[v]]
                sketch.box(x + 1, x + 1 + (width - 2) * values[v], y - 7, y + 8, colour, 0.35)
                text = f"{values[v]:.0%}" if is_share else f"{values[v]:.2f}"
                sketch.text(x + width / 2, y, text, size=10, bold=values is self.posteriors)
        for i, v in enumerate(shown):
            y = top + _ROW * (i + 0.5)
            if i == 0:
                sketch.sign("hand", frame.left + 12, y)
            if vowels[v] == self.heard.said:
                sketch.sign("tick", frame.left + 29, y)
            sketch.fitted(frame.left + _SIGNS, y, vowels[v], self.colours[vowels[v]], 13, _WIDEST_NAME + 2, True, 0)
        for y in top + _ROW * np.arange(len(shown) + 1):
            sketch.rule(frame.left, y, frame.right, y)
        sketch.paragraph(bottom + 4, self.sentence())
        return sketch.marks()

    def _rows(self, frame: Frame) -> tuple[list[int], float]:
        """Return the vowels that fit, and the top of the first one's row."""
        sketch = Sketch(frame)
        top = frame.top + sketch.height(in_one_line(self.heard.values), 10) + _HEADER
        fit = (frame.bottom - top - 4 - sketch.height(self.sentence())) // _ROW
        return self.leading(int(np.clip(fit, 2, _MOST_ROWS))), top

    def _pick(self, frame: Frame, px: float, py: float) -> Target | None:
        shown, top = self._rows(frame)
        if not 0 <= (i := int((py - top) // _ROW)) < len(shown):
            return None
        vowel = self.model.vowels[shown[i]]
        return Target(f"{vowel}: posterior {self.posteriors[shown[i]]:.2%}", vowel)


def _times(ratio: float) -> str:
    if ratio > 1000:
        return "over 1,000 times"
    return f"{number(ratio, 2 if ratio >= 1.5 or ratio < 0.7 else 3)} times"
