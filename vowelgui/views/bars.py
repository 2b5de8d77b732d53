"""Percentages as labelled horizontal bars."""

from collections.abc import Sequence

import numpy as np

from vowelgui.views.figure import Axis, Plot, Target
from vowelgui.views.fitted import Numbers
from vowelgui.views.marks import Boxes, Frame, Mark, Text


def bars(
    names: Sequence[str],
    percent: Sequence[float] | np.ndarray,
    colours: Sequence[str],
    title: str,
    targets: Sequence[Target],
    marked: str | None = None,
    caption: str = "",
) -> Plot:
    """Return a plot with a bar for each name. If one is `marked`, the others fade."""
    values, half = np.asarray(percent, float), min(0.38, 0.09 * len(names))
    shown = np.flatnonzero(np.isfinite(values))
    is_strong = np.array([marked in (None, names[i]) for i in shown.tolist()], np.bool_)
    marks: list[Mark] = []
    for rows, alpha in ((shown[is_strong], 0.85), (shown[~is_strong], 0.35)):
        if len(rows):
            marks.append(
                Boxes(0 * rows, values[rows], rows - half, rows + half, [colours[i] for i in rows], alpha=alpha)
            )
    texts = []
    for i, strong in zip(shown.tolist(), is_strong, strict=True):
        is_inside = values[i] > 55
        ink = "white" if is_inside and strong else "text"
        texts.append(Text(values[i], i, f"{values[i]:.0f}", ink, bold=names[i] == marked, align=float(is_inside)))
    marks.append(Numbers(texts, (np.inf, 1), gap=3))

    def pick(frame: Frame, px: float, py: float) -> Target:
        i = int(np.clip(np.rint(frame.values(px, py)[1]), 0, len(names) - 1))
        return targets[i]._replace(text=f"{names[i]}: {values[i]:.1f}%" if i in shown else f"{names[i]}: not tested")

    return Plot(Axis(0, 100, title), Axis.of_categories(names, reverse=True), marks, caption=caption, pick=pick)
