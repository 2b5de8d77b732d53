"""Laying a figure out and painting it, the same way for a screen and for a file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from vowelgui.plotting.canvas import Canvas, Frame, text_width
from vowelgui.plotting.colours import Theme
from vowelgui.plotting.figure import Axis, Entry, Figure, Layer, Plot

TICK, TITLE, LINE = 11, 12, 16
_LONGEST_LABEL = 150
_LEGEND_ENTRIES = 60


def draw_whole(canvas: Canvas, layer: Layer, plot: int = 0) -> None:
    for _ in layer.draw(canvas) or ():
        pass


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    frames: list[Frame]
    # Each legend entry with its position.
    legend: list[tuple[Entry, float, float]]


def lay_out(figure: Figure, width: float, height: float, with_legend: bool) -> Layout:
    legend = _flow(figure.legend[:_LEGEND_ENTRIES] if with_legend else (), width, height)
    bottom = min((y - LINE / 2 for _, _, y in legend), default=height - 2)
    count = len(figure.columns)
    rows = [figure.plots[i : i + count] for i in range(0, len(figure.plots), count)]
    if not rows:
        return Layout(width, height, [], [])
    lefts = [max((_left(row[c].y) for row in rows if c < len(row)), default=0) for c in range(count)]
    widths = np.maximum((width - sum(lefts) - 10 * count) * np.array(figure.columns) / sum(figure.columns), 10)
    # Slanted labels reach left of their plot.
    overhang = max((_slant(plot.x, widths[0])[2] for plot in (row[0] for row in rows)), default=0) - lefts[0]
    if overhang > 0:
        lefts[0] += overhang
        widths = np.maximum(widths - overhang / count, 10)
    tops = [6 + LINE * (any(p.title for p in row) + any(p.caption for p in row)) for row in rows]
    belows = [max(_below(plot.x, w) for plot, w in zip(row, widths, strict=False)) for row in rows]
    each = max((bottom - sum(tops) - sum(belows)) / len(rows), 10)
    frames, y = [], 0.0
    for row, top, below in zip(rows, tops, belows, strict=True):
        x = 0.0
        for plot, left, w in zip(row, lefts, widths, strict=False):
            frames.append(Frame(round(x + left), round(y + top), round(w), round(each), plot.x[:2], plot.y[:2]))
            x += left + w + 10
        y += top + each + below
    return Layout(width, height, frames, legend)


def paint(
    painter: QPainter,
    figure: Figure,
    layout: Layout,
    theme: Theme,
    draw: Callable[[Canvas, Layer, int], None] = draw_whole,
) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    page = Canvas(painter, Frame.of_pixels(0, 0, max(layout.width, 1), max(layout.height, 1)), theme)
    painter.fillRect(page.frame.rect, page.colour("ground"))
    if figure.message:
        page.paragraph(page.frame.rect.adjusted(24, 0, -24, 0), figure.message, "muted", 13, centred=True)
    for number, (plot, frame) in enumerate(zip(figure.plots, layout.frames, strict=True)):
        _paint_axes(page, plot, frame)
        for layer in plot.layers:
            clip = frame.rect
            if layer.until is not None:
                clip = clip.intersected(
                    QRectF(frame.left, frame.top, max(frame.px(layer.until) - frame.left, 0.01), frame.height)
                )
            painter.save()
            painter.setClipRect(clip)
            painter.setOpacity(layer.opacity)
            try:
                draw(Canvas(painter, frame, theme), layer, number)
            finally:
                painter.restore()
    for entry, x, y in layout.legend:
        page.marker(x + 6, y, entry.colour, 8, entry.shape)
        page.text(x + 15, y, entry.label, align=0, room=_LONGEST_LABEL + 50)


def round_ticks(start: float, end: float, most: float) -> list[tuple[float, str]]:
    low, high = sorted((start, end))
    rough = (high - low) / max(most, 2.5)
    power = int(np.floor(np.log10(rough)))
    step = next(step for factor in (1, 2, 5, 10) if (step := factor * 10.0**power) >= rough)
    decimals = max(0, -int(np.floor(np.log10(step) + 1e-9)))
    values = step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
    return [(value, f"{value:z.{decimals}f}".replace("-", "−")) for value in values]


def _ticks(axis: Axis, span: tuple[float, float], most: float) -> Sequence[tuple[float, str]]:
    if axis.ticks is None:
        return round_ticks(*span, most)
    return [tick for tick in axis.ticks if min(span) <= tick[0] <= max(span)]


def _widest(ticks: Sequence[tuple[float, str]], size: float = TICK) -> float:
    longest = sorted((label for _, label in ticks), key=len)[-4:]
    return min(max((text_width(label, size) for label in longest), default=0), _LONGEST_LABEL)


def _left(axis: Axis) -> float:
    labels = max(_widest(_ticks(axis, axis[:2], 8)), 20 * (axis.ticks is None)) + 6 if axis.labelled else 0
    return 4 + labels + (LINE + 2) * bool(axis.title)


def _slant(axis: Axis, width: float) -> tuple[float, float, float]:
    """The angle and size of the labels along x, and how far left of the plot they reach."""
    if not axis.ticks or not axis.labelled or axis.grid:
        return 0, TICK, 0
    room = width / len(axis.ticks)
    for size in (TICK, TICK - 1):
        if _widest(axis.ticks, size) + 3 <= room:
            return 0, size, 0
    if room < 17:
        return 90, float(np.clip(room - 1, 8, TICK)), 0
    reach = max(0.77 * _widest([tick]) - (i + 0.5) * room for i, tick in enumerate(axis.ticks[:8]))
    return 40, TICK, reach + 6


def _below(axis: Axis, width: float) -> float:
    angle, size, _ = _slant(axis, width)
    labels = _widest(axis.ticks or (), size) * np.sin(np.radians(angle)) + (10 if angle else LINE + 2)
    return 2 + labels * (axis.labelled and axis.ticks != ()) + LINE * bool(axis.title)


def _paint_axes(page: Canvas, plot: Plot, frame: Frame) -> None:
    left, top, right, bottom = frame.left, frame.top, frame.left + frame.width, frame.top + frame.height
    angle, size, _ = _slant(plot.x, frame.width)
    last = -np.inf
    for value, label in sorted(_ticks(plot.x, frame.x, frame.width / 55), key=lambda tick: frame.px(tick[0])):
        x = frame.px(value)
        if plot.x.grid:
            page.line([round(x) + 0.5] * 2, [top, bottom], "grid")
        half = (size - 1 if angle else text_width(label, size) + 2) / 2
        if plot.x.labelled and x - half >= last and x + half <= page.frame.width:
            page.text(x, bottom + (7 if angle else 11), label, "muted" if plot.x.grid else "text", size,
                      align=1 if angle else 0.5, room=_LONGEST_LABEL, angle=angle)  # fmt: skip
            last = x + half
    ticks = _ticks(plot.y, frame.y, frame.height / 32)
    size, last = float(np.clip(frame.height / max(len(ticks), 1) - 1, 8, TICK)), -np.inf
    for value, label in sorted(ticks, key=lambda tick: frame.py(tick[0])):
        y = frame.py(value)
        if plot.y.grid:
            page.line([left, right], [round(y) + 0.5] * 2, "grid")
        if plot.y.labelled and y - last >= size:
            page.text(left - 5, y, label, "muted" if plot.y.grid else "text", size, align=1, room=_LONGEST_LABEL)
            last = y
    if plot.x.ticks != ():
        page.line([left - 0.5, left - 0.5, right], [top, bottom + 0.5, bottom + 0.5], "border")
    if plot.x.title:
        page.text((left + right) / 2, bottom + _below(plot.x, frame.width) - 9, plot.x.title, room=frame.width + 20)
    if plot.y.title:
        page.text(left - _left(plot.y) + 11, (top + bottom) / 2, plot.y.title, room=frame.height + 50, angle=90)
    if plot.title:
        size = TITLE if text_width(plot.title, TITLE, bold=True) <= frame.width else TITLE - 2
        page.text(
            left, top - 11 - LINE * bool(plot.caption), plot.title, size=size, bold=True, align=0, room=frame.width + 8
        )
    if plot.caption:
        page.text(left, top - 11, plot.caption, "muted", align=0, room=frame.width + 8)


def _flow(entries: Sequence[Entry], width: float, height: float) -> list[tuple[Entry, float, float]]:
    """Centred lines of entries along the bottom."""
    lines: list[list[tuple[Entry, float]]] = []
    for entry in entries:
        needs = min(text_width(entry.label, TICK), _LONGEST_LABEL + 50) + 26
        if not lines or sum(w for _, w in lines[-1]) + needs > width - 8:
            lines.append([])
        lines[-1].append((entry, needs))
    placed = []
    for i, line in enumerate(lines):
        x = (width - sum(w for _, w in line)) / 2 + 5
        for entry, needs in line:
            placed.append((entry, x, height - 3 - LINE * (len(lines) - i - 0.5)))
            x += needs
    return placed
