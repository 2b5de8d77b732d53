"""The Figures tab's work: a figure's preview, and the gallery's small pictures."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtGui import QImage

from core.errors import InputError
from core.monitor import Monitor
from core.study.figures import FigureSpec
from vowelgui.views.figure import Figure
from vowelgui.views.gallery.drawing import Drawing, Material, NeedsTraining

_SMALL_CM = 12.0


class Preview(NamedTuple):
    """A figure as its file would be, or why there is none."""

    spec: FigureSpec
    drawing: Drawing | None = None
    image: QImage | None = None
    problem: str = ""
    needs_training: bool = False


def preview(spec: FigureSpec, material: Material, dpi: float, monitor: Monitor) -> Preview:
    from vowelgui.views.gallery.kinds import draw

    try:
        drawing = draw(spec, material, monitor)
        return Preview(spec, drawing, _image(drawing.figure, spec, dpi, monitor))
    except InputError as error:
        return Preview(spec, problem=str(error), needs_training=isinstance(error, NeedsTraining))


def gallery(material: Material, width: float, monitor: Monitor) -> list[Preview]:
    """Draw each of the gallery's figures so many pixels wide, and report all of them as each is ready."""
    from vowelgui.views.gallery.presets import presets

    previews = [Preview(spec) for spec in presets(material)]
    # Each figure would start the progress anew.
    quiet = replace(
        monitor, on_progress=lambda fraction, text: monitor.on_progress(i / len(previews), "Filling the gallery")
    )
    for i, (spec, *_) in enumerate(previews):
        monitor.on_partial(list(previews))
        # At the usual width, a small picture's lines and labels would be lost.
        small = preview(spec.replace(width=_SMALL_CM), material, width / _SMALL_CM * 2.54, quiet)
        previews[i] = small._replace(spec=spec, drawing=None)
    return previews


def _image(figure: Figure, spec: FigureSpec, dpi: float, monitor: Monitor) -> QImage:
    from vowelgui.paper.saving import picture

    pixels = picture(figure, spec, dpi, monitor).convert("RGB")
    return QImage(pixels.tobytes(), pixels.width, pixels.height, 3 * pixels.width, QImage.Format.Format_RGB888).copy()
