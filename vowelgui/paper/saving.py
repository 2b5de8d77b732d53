"""A figure as a PDF, SVG, PNG or TIFF file, on a white ground."""

import html
import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO, get_args

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Page
from PIL import Image

from core.errors import InputError
from core.monitor import Monitor
from core.study.figures import FigureSpec, FileKind
from core.words import listed
from vowelgui.paper.fonts import embedded_faces, families_for
from vowelgui.paper.page import lay_out, page_style
from vowelgui.paper.press import Press
from vowelgui.views.figure import Figure
from vowelgui.views.fitted import Names

_MOST_PIXELS = 150_000_000
# Of the clouds and maps in a vector file. More would make it large and look no better.
_VECTOR_DPI = 300
_FILES: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "vowelgui", "pdf.fonttype": 42, "backend": "agg"}
# matplotlib's settings are shared by all threads.
_ONE_AT_A_TIME = threading.Lock()


def write_figure(figure: Figure, spec: FigureSpec, monitor: Monitor, file: BinaryIO) -> None:
    """Write a figure at the size, in the font and as the kind of file that the spec gives."""
    if spec.file not in get_args(FileKind):
        endings = listed((f".{kind}" for kind in get_args(FileKind)), joiner="or")
        raise InputError(f"A figure's name must end in {endings}, and not in .{spec.file}.")
    if spec.file in ("png", "tiff"):
        packing = {"compression": "tiff_lzw"} if spec.file == "tiff" else {}
        picture(figure, spec, spec.dpi, monitor).save(file, spec.file, dpi=(spec.dpi, spec.dpi), **packing)
        return
    with laid_out(figure, spec, monitor) as page:
        if spec.file == "pdf":
            page.savefig(file, format="pdf", dpi=_VECTOR_DPI, metadata={"Creator": "vowelgui", "CreationDate": None})
        else:
            file.write(_svg(page).encode())


def picture(figure: Figure, spec: FigureSpec, dpi: float, monitor: Monitor) -> Image.Image:
    """Return a figure's pixels at a resolution. Its layout is the same at any."""
    with laid_out(figure, spec, monitor) as page:
        page.set_dpi(dpi)
        if page.bbox.width * page.bbox.height > _MOST_PIXELS:
            raise InputError("That image would have over 150 million pixels. Lower the resolution, or the size.")
        canvas = FigureCanvasAgg(page)
        canvas.draw()
        pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba(), "raw", "RGBA", 0, 1)
        return pixels.convert("L" if spec.grey else "RGB")


@contextmanager
def laid_out(figure: Figure, spec: FigureSpec, monitor: Monitor) -> Iterator[Page]:
    """Give a figure's page. With no height in the spec, it has the one that the figure asks for."""
    with _ONE_AT_A_TIME, warnings.catch_warnings():
        # A letter that no font has is plain to see in the file.
        warnings.simplefilter("ignore", UserWarning)
        press = Press(families_for(spec.font, _texts(figure)), spec.size, spec.grey)
        with matplotlib.rc_context({**matplotlib.rcParamsDefault, **_FILES, **page_style(press)}):
            inches = spec.width / 2.54, (spec.height or figure.print_size[1]) / 2.54
            page = lay_out(figure, inches, not spec.height, press, monitor)
            yield page
            _take_apart(page)


def _take_apart(page: Page) -> None:
    """A page's artists refer to each other. Left to the garbage collector, they would hold up every thread at once."""
    for artist in page.findobj():
        vars(artist).clear()


def _svg(page: Page) -> str:
    text = io.StringIO()
    page.savefig(text, format="svg", dpi=_VECTOR_DPI, metadata={"Creator": "vowelgui", "Date": None})
    letters = set(map(ord, html.unescape("".join(re.findall(r">([^<]*)</text>", text.getvalue())))))
    faces = "\n".join(embedded_faces(tuple(matplotlib.rcParams["font.family"]), letters))
    return text.getvalue().replace("</style>", f"\n{html.escape(faces, quote=False)}</style>", 1)


def _texts(figure: Figure) -> Iterator[str]:
    """Yield the texts that may hold a user's labels. A vowel that another mark names is in the legend too."""
    yield from (figure.subject, *(entry.label for entry in figure.legend))
    for plot in figure.plots:
        yield from (plot.title, plot.caption, plot.x.title, plot.y.title)
        yield from (label for axis in (plot.x, plot.y) for _, label in axis.ticks or ())
        yield from (name for mark in plot.marks if isinstance(mark, Names) for name in mark.names)
