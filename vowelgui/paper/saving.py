"""A figure as a PNG, SVG or PDF file, on a white ground."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Page
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from core.errors import InputError
from core.monitor import Monitor
from vowelgui.paper.fonts import families_for, text_width
from vowelgui.paper.marks import MARKERS, POINTS_PER_PIXEL, artists, ink, line_style
from vowelgui.views.figure import LONGEST_LABEL, TICK_SIZE, TITLE_SIZE, Entry, Figure, Plot
from vowelgui.views.marks import PIXELS_PER_INCH, Frame

_MOST_PIXELS = 150_000_000
_LEGEND_ENTRIES = 60
_STYLE: dict[Any, Any] = {
    # A label such as $a$ is text, and stays text in the file.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "vowelgui",
    "pdf.fonttype": 42,
    "font.size": TICK_SIZE * POINTS_PER_PIXEL,
    "text.color": ink("text"),
    "axes.labelcolor": ink("text"),
    "axes.edgecolor": ink("border"),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": ink("grid"),
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
_METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": "vowelgui"},
    "svg": {"Creator": "vowelgui", "Date": None},
    "pdf": {"Creator": "vowelgui", "CreationDate": None},
}
# matplotlib's settings are shared by all threads.
_ONE_AT_A_TIME = threading.Lock()


def write_figure(
    figure: Figure, kind: str, size: tuple[float, float], dpi: int, monitor: Monitor, file: BinaryIO
) -> None:
    """Write a figure as "png", "svg" or "pdf". Its size is in pixels, at PIXELS_PER_INCH."""
    if kind not in _METADATA:
        raise InputError(f"A figure's name must end in .png, .svg or .pdf, and not in .{kind}.")
    if size[0] * size[1] * (dpi / PIXELS_PER_INCH) ** 2 > _MOST_PIXELS:
        raise InputError("That image would have over 150 million pixels. Lower the resolution, or the size.")
    style: dict[Any, Any] = {**matplotlib.rcParamsDefault, **_STYLE}
    style |= {"font.family": families_for(_texts(figure)), "backend": "agg"}
    with _ONE_AT_A_TIME, matplotlib.rc_context(style), warnings.catch_warnings():
        # A page too small for its labels, or a letter that no font has, is plain to see in the file.
        warnings.simplefilter("ignore", UserWarning)
        _page(figure, size, monitor).savefig(file, format=kind, dpi=dpi, metadata=_METADATA[kind])


class _Checkpoint(Artist):
    """Draws nothing, but reports progress when its turn comes, and so lets the user cancel."""

    def __init__(self, monitor: Monitor, fraction: float) -> None:
        super().__init__()
        self._monitor, self._fraction = monitor, fraction

    def draw(self, renderer: object) -> None:
        self._monitor.progress(self._fraction, "Drawing the figure")


def _page(figure: Figure, size: tuple[float, float], monitor: Monitor) -> Page:
    """Lay the axes and the legend out, and only then add the marks, some of which depend on the room that is left."""
    page = Page((size[0] / PIXELS_PER_INCH, size[1] / PIXELS_PER_INCH), PIXELS_PER_INCH, layout="constrained")
    columns = len(figure.columns)
    grid = page.add_gridspec(-(-len(figure.plots) // columns), columns, width_ratios=figure.columns)
    panels = [(page.add_subplot(grid[divmod(i, columns)]), plot) for i, plot in enumerate(figure.plots)]
    if figure.subject:
        page.suptitle(
            figure.subject, x=0.01, horizontalalignment="left", fontsize=TICK_SIZE * POINTS_PER_PIXEL, wrap=True
        )
    _add_legend(page, figure.legend[:_LEGEND_ENTRIES], size[0])
    # The first layout gives the frames that decide which labels slant or are cut short.
    for _ in range(2):
        for axes, plot in panels:
            monitor.progress(0, "Drawing the figure")
            _show_axes(axes, plot, _frame(axes, plot))
        page.get_layout_engine().execute(page)  # type: ignore[union-attr]
    page.set_layout_engine(None)

    for i, (axes, plot) in enumerate(panels):
        frame, depth = _frame(axes, plot), 1
        for mark in (part for whole in plot.marks if whole.on_paper for part in whole.in_frame(frame)):
            for artist in artists(mark, axes):
                monitor.progress(0.1, "Drawing the figure")
                checkpoint = axes.add_artist(_Checkpoint(monitor, 0.2 + 0.8 * i / len(panels)))
                checkpoint.set_rasterized(artist.get_rasterized())
                artist.set_zorder(depth)
                checkpoint.set_zorder(depth)
                depth += 1
    return page


def _frame(axes: Axes, plot: Plot) -> Frame:
    box = axes.get_window_extent()
    return Frame(0, 0, max(box.width, 1), max(box.height, 1), plot.x[:2], plot.y[:2], text_width)


def _show_axes(axes: Axes, plot: Plot, frame: Frame) -> None:
    for axis, own, length in ((axes.xaxis, plot.x, frame.width), (axes.yaxis, plot.y, frame.height)):
        if own.ticks is None:
            axis.set_major_locator(MaxNLocator(int(max(length / 55, 3)), steps=[1, 2, 5, 10]))
        else:
            labels = [frame.elided(label, LONGEST_LABEL, TICK_SIZE) for _, label in own.ticks]
            axis.set_ticks([at for at, _ in own.ticks], labels)
        size = TICK_SIZE if own.grid or not own.ticks else min(TICK_SIZE, max(length / len(own.ticks) - 1, 6))
        axis.set_tick_params(label1On=own.labelled, labelcolor=ink("muted" if own.grid else "text"))
        axis.set_tick_params(labelsize=size * POINTS_PER_PIXEL)
        axis.set_label_text(frame.elided(own.title, length + 50, TICK_SIZE))
        axis.grid(own.grid)
    angle = plot.x.slant(frame.width, text_width)
    for label in axes.get_xticklabels():
        label.set(rotation=angle, rotation_mode="anchor", horizontalalignment="right" if angle else "center")
        label.set(verticalalignment="center" if angle == 90 else "top")
    axes.spines[["left", "bottom"]].set_visible(plot.x.ticks != ())
    axes.set(xlim=plot.x[:2], ylim=plot.y[:2])
    _show_headings(axes, plot, frame)


def _show_headings(axes: Axes, plot: Plot, frame: Frame) -> None:
    for earlier in list(axes.texts):
        earlier.remove()
    rise = 4.0
    for text, size, bold, colour in ((plot.caption, TICK_SIZE, False, "muted"), (plot.title, TITLE_SIZE, True, "text")):
        if text:
            size = size if text_width(text, size, bold) <= frame.width else 10
            style = {
                "fontsize": size * POINTS_PER_PIXEL,
                "fontweight": "bold" if bold else "normal",
                "color": ink(colour),
            }
            words = frame.elided(text, frame.width, size, bold)
            axes.annotate(words, (0, 1), (0, rise), "axes fraction", "offset points", **style)  # type: ignore[arg-type]
            rise += 12


def _add_legend(page: Page, entries: Sequence[Entry], width: float) -> None:
    if not entries:
        return
    labels = [entry.label[:60] for entry in entries]
    widths = [text_width(label, TICK_SIZE, False) + 40 for label in labels]
    rows = next(
        (n for n in range(1, len(widths)) if sum(max(widths[i : i + n]) for i in range(0, len(widths), n)) <= width),
        len(widths),
    )
    handles, columns = [_sample(entry) for entry in entries], -(-len(entries) // rows)
    spacing = {"handlelength": 1.6, "handletextpad": 0.4, "columnspacing": 1.2}
    legend = page.legend(
        handles, ["" for _ in labels], loc="outside lower center", ncols=columns, frameon=False, **spacing
    )
    # Given at once, a label that starts with an underscore would be taken for one to hide.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def _sample(entry: Entry) -> Line2D:
    colour = ink(entry.colour)
    if entry.shape == "line":
        return Line2D([], [], color=colour, linestyle=line_style(entry.dashes))
    marker, filling = MARKERS.get(entry.shape, "none"), "none" if entry.is_open else colour
    return Line2D([], [], color=colour, linestyle="none", marker=marker, markersize=5, markerfacecolor=filling)


def _texts(figure: Figure) -> Iterator[str]:
    """Yield the texts that may hold a user's labels. Every vowel that a mark names is in the legend too."""
    yield from (figure.subject, *(entry.label for entry in figure.legend))
    for plot in figure.plots:
        yield from (plot.title, plot.caption, plot.x.title, plot.y.title)
        yield from (label for axis in (plot.x, plot.y) for _, label in axis.ticks or ())
