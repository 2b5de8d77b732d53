"""A figure as a PNG, SVG or PDF file, on a white ground."""

from itertools import chain
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from core.errors import InputError
from core.monitor import Monitor
from vowelgui.plotting.canvas import Canvas
from vowelgui.plotting.colours import LIGHT
from vowelgui.plotting.figure import PIXELS_PER_INCH, Figure, Layer
from vowelgui.plotting.painting import lay_out, paint

_MOST_PIXELS = 150_000_000


def load_writers() -> None:
    """Call this on the GUI thread before saving a figure on another.

    Loading Qt's image plugins takes a lock, with the GIL held, that a closing dialog holds while it waits for the GIL.
    """
    QImageWriter.supportedImageFormats()


def figure_bytes(figure: Figure, path: Path, width: int, height: int, dpi: int, monitor: Monitor) -> bytes:
    """The format is that of the path's ending."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    kind = path.suffix.lower().lstrip(".")
    if kind == "png":
        figure_image(figure, width, height, dpi, monitor).save(buffer, "PNG")  # type: ignore[call-overload]
    elif kind == "svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # The default version has no clipping.
        svg.setOutputDevice(buffer)
        svg.setResolution(PIXELS_PER_INCH)
        svg.setSize(QSize(width, height))
        svg.setViewBox(QRectF(0, 0, width, height))
        svg.setTitle("Figure")
        svg.setDescription("Made with vowelgui")
        _paint_on(svg, figure, width, height, 1, monitor)
    elif kind == "pdf":
        pdf = QPdfWriter(buffer)
        pdf.setCreator("vowelgui")
        inches = QSizeF(width, height) / PIXELS_PER_INCH
        pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
        pdf.setPageMargins(QMarginsF())
        _paint_on(pdf, figure, width, height, pdf.resolution() / PIXELS_PER_INCH, monitor)
    else:
        raise InputError(f"A figure's name must end in .png, .svg or .pdf, and {path.name} does not.")
    return bytes(buffer.data().data())


def figure_image(figure: Figure, width: int, height: int, dpi: int, monitor: Monitor) -> QImage:
    scale = dpi / PIXELS_PER_INCH
    if width * height * scale**2 > _MOST_PIXELS:
        raise InputError("That image would have over 150 million pixels. Lower the resolution, or export a PDF.")
    image = QImage(round(width * scale), round(height * scale), QImage.Format.Format_RGB32)
    image.fill("white")
    _paint_on(image, figure, width, height, scale, monitor)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def _paint_on(device: QPaintDevice, figure: Figure, width: int, height: int, scale: float, monitor: Monitor) -> None:
    def draw(canvas: Canvas, layer: Layer, plot: int) -> None:
        strokes = layer.draw(canvas) if layer.exported else None
        for _ in chain(strokes or (), [None]):
            monitor.progress(plot / len(figure.plots), "Drawing the figure")

    painter = QPainter(device)
    try:
        painter.scale(scale, scale)
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        paint(painter, figure, lay_out(figure, width, height, with_legend=True), LIGHT, draw)
    finally:
        painter.end()
