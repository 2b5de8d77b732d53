"""Marks that depend on the frame: they span it, keep to its edge, or need to know how much room there is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from vowelgui.views.marks import Area, Boxes, Frame, Line, Mark, Points, Text, Texts
from vowelgui.views.placing import clear_places

DASHED = (4, 4)
NAME_SIZE = 11
_TEXTS_AT_ONCE = 40


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line right across the plot, at an x or at a y."""

    x: float | None = None
    y: float | None = None
    colour: str = "muted"
    width: float = 1
    dashes: tuple[float, ...] = ()
    label: str = ""
    # The x at which a level rule starts and ends, if not at the plot's edges.
    span: tuple[float, float] | None = None

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        if self.y is not None:
            line = Line(self.span or frame.x, [self.y] * 2, self.colour, self.width, self.dashes, alpha=self.alpha)
            end = frame.px(self.span[1]) if self.span else frame.right
            label = Text(*frame.values(end - 3, frame.py(self.y) - 7), self.label, "muted", 10, align=1)
        else:
            line = Line(np.full(2, self.x), frame.y, self.colour, self.width, self.dashes, alpha=self.alpha)
            to_left = frame.px(self.x) + frame.text_width(self.label, 10, False) + 6 > frame.right
            place = frame.values(frame.px(self.x) + (-3 if to_left else 3), frame.top + 7)
            label = Text(*place, self.label, "muted", 10, align=float(to_left))
        return [line, Texts([label])] if self.label else [line]


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """A stripe right across the plot, between two x or two y."""

    x: tuple[float, float] | None = None
    y: tuple[float, float] | None = None
    colour: str = "accent"

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        (x0, x1), (y0, y1) = self.x or frame.x, self.y or frame.y
        return [Boxes([x0], [x1], [y0], [y1], [self.colour], alpha=self.alpha)]


@dataclass(frozen=True, eq=False)
class Cloud(Mark):
    """Tokens as dots, which grow as there is room. Strays beyond the axes are pinned to the edge."""

    x: np.ndarray
    y: np.ndarray
    palette: Sequence[str]
    codes: np.ndarray
    # Masks those that the axes were not made to hold.
    strays: np.ndarray
    # How many dots share the plot, and the span of x that they fill.
    crowd: int
    span: float

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        zoom = self.span / abs(frame.x[1] - frame.x[0])
        size = round(float(np.clip(0.4 * np.sqrt(zoom * frame.width * frame.height / self.crowd), 1.6, 6)), 1)
        dots = Points(self.x, self.y, self.palette, size, codes=self.codes, alpha=self.alpha, key=(self.key, size))
        strays = np.flatnonzero(self.strays)
        px, py = pinned(frame, self.x[strays], self.y[strays])
        beyond = (px != frame.px(self.x[strays])) | (py != frame.py(self.y[strays]))
        pins = Points(*frame.values(px[beyond], py[beyond]), self.palette, 6, "cross", self.codes[strays[beyond]])
        return [dots, replace(pins, alpha=self.alpha)]


@dataclass(frozen=True, eq=False)
class Pinned(Points):
    """Points that stay at the edge if they lie beyond it."""

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        x, y = frame.values(*pinned(frame, np.asarray(self.x), np.asarray(self.y)))
        return [Points(x, y, self.colours, self.size, self.shape, self.codes, self.is_open, alpha=self.alpha)]


def pinned(frame: Frame, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the pixels of some points, with any beyond the frame brought just inside it."""
    return frame.px(x).clip(frame.left + 4, frame.right - 4), frame.py(y).clip(frame.top + 4, frame.bottom - 4)


@dataclass(frozen=True, eq=False)
class Arrow(Mark):
    """Through the points that are numbers, with its head at the last."""

    x: np.ndarray
    y: np.ndarray
    colour: str
    width: float = 2.4
    dashes: tuple[float, ...] = ()

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        path = (frame.px(self.x) + 1j * frame.py(self.y))[np.isfinite(self.x + self.y)]
        if len(path) < 2:
            return []
        head = path[-1] + np.exp(1j * np.angle(path[-1] - path[-2])) * (self.width + 1.6) * np.array(
            [1.2, -1.2 + 1j, -1.2 - 1j]
        )
        x, y = frame.values(path.real, path.imag)
        return [
            Line(x, y, "ground", self.width + 2, alpha=0.7 * self.alpha),
            Line(x, y, self.colour, self.width, self.dashes, alpha=self.alpha),
            Area(*frame.values(head.real, head.imag), self.colour, alpha=self.alpha),
        ]


@dataclass(frozen=True, eq=False)
class Numbers(Mark):
    """Texts that shrink to their room, in the plot's units, and go where there is too little."""

    texts: Sequence[Text]
    room: tuple[float, float] = (np.inf, np.inf)
    # Pixels from the point to the text, to the side that it is aligned away from.
    gap: float = 0

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        if not self.texts:
            return []
        width = self.room[0] * frame.width / abs(frame.x[1] - frame.x[0]) - self.gap
        height = self.room[1] * frame.height / abs(frame.y[1] - frame.y[0])
        longest = max((text.text for text in self.texts), key=len)
        size = max(self.texts[0].size, frame.least_text)
        size = min(size, np.floor(height - 1), np.floor(20 * width / max(frame.text_width(longest, 20, False), 1)))
        if size < frame.least_text:
            return []
        step = self.gap * (frame.x[1] - frame.x[0]) / frame.width
        texts = [text._replace(x=text.x + step * (1 - 2 * text.align), size=size) for text in self.texts]
        return _in_batches(texts, self.alpha)


@dataclass(frozen=True, eq=False)
class Means(Mark):
    """Marks each point where it is, and puts its label beside it, clear of the other points and labels."""

    x: np.ndarray
    y: np.ndarray
    names: Sequence[str]
    colours: Sequence[str]
    # Masks those to fade.
    faded: np.ndarray

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        points = frame.px(self.x) + 1j * frame.py(self.y)
        seen = [i for i, point in enumerate(points) if frame.contains(point.real, point.imag)]
        if not seen:
            return []
        size = round(float(np.clip(np.sqrt(frame.width * frame.height / len(points)) / 7, 10, 15)))
        if max(map(len, self.names)) > 3:
            size = min(size, 11)
        names = [frame.elided(self.names[i], 90, size, True) for i in seen]
        halves = (
            np.array([max(frame.text_width(name, size, True) + 7, size + 5) + 1j * (size + 5) for name in names]) / 2
        )
        centres, are_far = clear_places(frame, points[seen], halves)

        x, y = frame.values(centres.real, centres.imag)
        ties = np.column_stack([points[seen], centres, np.full(len(seen), complex(np.nan, np.nan))])[are_far].ravel()
        marks: list[Mark] = [Line(*frame.values(ties.real, ties.imag), "muted")]
        for faded, alpha in ((True, 0.4), (False, 1.0)):
            own = [(j, i) for j, i in enumerate(seen) if self.faded[i] == faded]
            codes = np.array([i for _, i in own], int)
            marks.append(Points(self.x[codes], self.y[codes], "text", 7.5, has_rim=True, alpha=alpha))
            marks += _in_batches(
                [Text(x[j], y[j], names[j], self.colours[i], size, True, is_boxed=True) for j, i in own], alpha
            )
        return marks


@dataclass(frozen=True, eq=False)
class Names(Mark):
    """Small labels for print, each tied to its point, and clear of the other labels and of all the `others` points."""

    x: np.ndarray
    y: np.ndarray
    names: Sequence[str]
    colours: Sequence[str]
    others: tuple[np.ndarray, np.ndarray]
    # For points that are not drawn, such as the hearts of regions.
    may_cover: bool = False

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        points, others = (frame.px(x) + 1j * frame.py(y) for x, y in ((self.x, self.y), self.others))
        seen = [i for i, point in enumerate(points) if frame.contains(point.real, point.imag)]
        if not seen:
            return []
        names = [frame.elided(self.names[i], 120, NAME_SIZE, True) for i in seen]
        halves = np.array([frame.text_width(name, NAME_SIZE, True) + 3 + 1j * (NAME_SIZE + 3) for name in names]) / 2
        centres, _ = clear_places(frame, points[seen], halves, others, self.may_cover)
        x, y = frame.values(centres.real, centres.imag)
        # A tie ends at its label's edge.
        back = points[seen] - centres
        ends = centres + back / np.maximum(np.abs(back.real) / halves.real, np.abs(back.imag) / halves.imag).clip(1)
        ties = np.column_stack([points[seen], ends, np.full(len(seen), complex(np.nan, np.nan))]).ravel()
        texts = [
            Text(x[j], y[j], names[j], self.colours[i], NAME_SIZE, True, is_backed=True) for j, i in enumerate(seen)
        ]
        return [Line(*frame.values(ties.real, ties.imag), "text", 0.6), Texts(texts)]


@dataclass(frozen=True, eq=False)
class EndLabels(Mark):
    """Texts at the right ends of lines, moved up and down until they are clear of each other."""

    texts: Sequence[Text]

    def in_frame(self, frame: Frame) -> Sequence[Mark]:
        if not self.texts:
            return []
        pitch = self.texts[0].size + 2
        texts = sorted(self.texts[: max(int(frame.height // pitch), 1)], key=lambda text: frame.py(text.y))
        steps = pitch * np.arange(len(texts))
        wanted = np.array([frame.py(text.y) for text in texts]) - steps
        # The mean of pushing all down and pushing all up spreads a crowd to both sides.
        tops = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
        rows = tops.clip(frame.top + pitch / 2, frame.bottom - pitch / 2 - steps[-1]) + steps
        placed, ties, grounds = [], [], []
        for text, row in zip(texts, rows, strict=True):
            start = frame.px(text.x)
            x, y = frame.values([start, start + 8, np.nan], [frame.py(text.y), row, np.nan])
            words = frame.elided(text.text, frame.right - start - 10, text.size, text.bold)
            placed.append(text._replace(x=frame.values(start + 10, row)[0], y=y[1], text=words, align=0))
            ties.append([x, y])
            right = start + 12 + frame.text_width(words, text.size, text.bold)
            grounds.append(np.concatenate(frame.values([start + 9, right], [row - pitch / 2, row + pitch / 2])))
        x, y = np.hstack(ties)
        # So that no line of the plot strikes a label through.
        x0, x1, y0, y1 = np.transpose(grounds)
        return [Boxes(x0, x1, y0, y1, ["ground"] * len(placed), alpha=0.85), Line(x, y, "muted", 0.7), Texts(placed)]


def _in_batches(texts: list[Text], alpha: float) -> list[Mark]:
    """Split many texts into several marks, so that the screen can spread them over several turns."""
    return [Texts(texts[i : i + _TEXTS_AT_ONCE], alpha=alpha) for i in range(0, len(texts), _TEXTS_AT_ONCE)]
