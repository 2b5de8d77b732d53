"""Percentages as labelled horizontal bars."""

from collections.abc import Sequence

import numpy as np

from vowelgui.plotting.canvas import Canvas, Frame
from vowelgui.plotting.figure import Axis, Layer, Plot, Target


def bars(
    names: Sequence[str],
    percent: Sequence[float] | np.ndarray,
    colours: Sequence[str],
    title: str,
    targets: Sequence[Target],
    marked: str | None = None,
    caption: str = "",
) -> Plot:
    def draw(canvas: Canvas) -> None:
        frame = canvas.frame
        size = min(11, frame.height / len(names) - 1)
        half = min(0.38, 13 * len(names) / frame.height)
        for i, (name, value, colour) in enumerate(zip(names, percent, colours, strict=True)):
            if np.isfinite(value):
                canvas.box(0, value, i - half, i + half, colour, 0.85 if marked in (None, name) else 0.35)
                if size >= 8:
                    inside = frame.px(value) + 30 > frame.left + frame.width
                    ink = (
                        "white"
                        if inside and canvas.colour(colour).lightnessF() < 0.62 and marked in (None, name)
                        else "text"
                    )
                    x = frame.px(value) + (-3 if inside else 3)
                    canvas.in_pixels().text(x, frame.py(i), f"{value:.0f}", ink, size, name == marked, align=inside)

    def pick(frame: Frame, px: float, py: float) -> Target:
        i = int(np.clip(round(frame.values(px, py)[1]), 0, len(names) - 1))
        return targets[i]._replace(text=f"{names[i]}: {percent[i]:.1f}%")

    return Plot(Axis(0, 100, title), Axis.of_categories(names, reverse=True), [Layer(draw)], caption=caption, pick=pick)
