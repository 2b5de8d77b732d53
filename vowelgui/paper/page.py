"""A figure laid out on a page: its axes, titles and legend, and then its marks."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as PageAxis
from matplotlib.figure import Figure as Page
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from core.errors import InputError
from core.monitor import Monitor
from vowelgui.paper.marks import MARKER_SCALES, MARKERS, all_artists, line_style
from vowelgui.paper.press import Press
from vowelgui.views.figure import LONGEST_LABEL, TICK_SIZE, TITLE_SIZE, Axis, Entry, Figure, Plot
from vowelgui.views.marks import Frame, Points

_LEGEND_ENTRIES = 60
# With more points than this on a page, its clouds go into a vector file as images.
_MOST_VECTORS, _CLOUD = 8000, 30
# About what an axis's labels and title take, and the least that is left of a plot, in pixels.
_AXIS_ROOM, _SMALLEST_PLOT = 42, 3
_ACTIVITY = "Drawing the figure"


def page_style(press: Press) -> dict[Any, Any]:
    """Return matplotlib's settings for a page."""
    ticks = {"major.size": press.points(3), "major.width": 0.5, "major.pad": press.points(2), "color": "#555555"}
    return {
        # A label such as $a$ is text, and stays text in the file.
        "text.parse_math": False,
        # Or a text's width would depend on the resolution, and the preview would differ from the file.
        "text.hinting": "no_hinting",
        "font.family": list(press.fonts),
        "font.size": press.size,
        "axes.edgecolor": "#555555",
        "axes.linewidth": 0.5,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.labelpad": press.points(3),
        "grid.color": press.ink("grid"),
        "grid.linewidth": 0.4,
        **{f"{axis}tick.{key}": value for axis in "xy" for key, value in (ticks | {"labelcolor": "black"}).items()},
    }


def lay_out(figure: Figure, inches: tuple[float, float], grows: bool, press: Press, monitor: Monitor) -> Page:
    """Make the page. One that `grows` has its heading and legend on top of the given height."""
    page = Page(inches, 72 / press.points(1))
    width, columns = page.bbox.width, len(figure.columns)
    rows = -(-len(figure.plots) // columns)
    above, below = _add_heading(page, figure.subject, press), _add_legend(page, figure.legend[:_LEGEND_ENTRIES], press)
    if grows:
        page.set_figheight(inches[1] + (above + below) / page.dpi)
    height = page.bbox.height
    for heading in page.texts:
        heading.set_y(1 - 3 / height)
    grid = page.add_gridspec(rows, columns, width_ratios=figure.columns)
    panels = [(page.add_subplot(grid[divmod(i, columns)]), plot) for i, plot in enumerate(figure.plots)]
    pad, rect = 3.5 / page.dpi, (0, below / height, 1, max(1 - (above + below) / height, 0.01))
    engine = ConstrainedLayoutEngine(h_pad=pad, w_pad=pad, hspace=0, wspace=0, rect=rect)

    # Ticks and line breaks depend on the plots' sizes, and those on them. A good guess saves a second layout.
    sizes = _guessed_sizes(figure, width, height - above - below, press)
    for _ in range(2):
        for (axes, plot), size in zip(panels, sizes, strict=True):
            monitor.progress(0, _ACTIVITY)
            _show_axes(axes, plot, _frame(size, plot, press), press)
        engine.execute(page)
        guessed, sizes = sizes, np.array([axes.bbox.size for axes, _ in panels])
        if (sizes > 0.9 * guessed).all():
            break
    if sizes.min() < _SMALLEST_PLOT or all(_is_unmoved(axes) for axes, _ in panels):
        raise InputError("The figure is too small for its panels and text. Make it larger, or show fewer panels.")
    for axes, _ in panels:
        # A word that is wider than its plot reaches back over the axis, and not into the next plot.
        title, room = axes.title, axes.bbox.width
        title.set_x(
            min(0, (room + 2 - press.text_width(title.get_text(), TICK_SIZE, title.get_fontweight() == "bold")) / room)
        )
    _add_marks(panels, press, monitor)
    return page


class _Checkpoint(Artist):
    """Draws nothing, but reports progress when its turn comes, and so lets the user cancel."""

    def __init__(self, monitor: Monitor, fraction: float) -> None:
        super().__init__()
        self._monitor, self._fraction = monitor, fraction

    def draw(self, renderer: object) -> None:
        self._monitor.progress(self._fraction, _ACTIVITY)


def _is_unmoved(axes: Axes) -> bool:
    """Say whether the layout gave up, which matplotlib does with only a warning."""
    place = axes.get_subplotspec()
    return bool(place and np.allclose(place.get_position(axes.figure).bounds, axes.get_position().bounds))  # type: ignore[arg-type]


def _add_marks(panels: Sequence[tuple[Axes, Plot]], press: Press, monitor: Monitor) -> None:
    marks = [
        [part for whole in plot.marks if whole.on_paper for part in whole.in_frame(_frame(axes.bbox.size, plot, press))]
        for axes, plot in panels
    ]
    is_crowded = sum(np.size(mark.x) for own in marks for mark in own if isinstance(mark, Points)) > _MOST_VECTORS
    for i, ((axes, _), own) in enumerate(zip(panels, marks, strict=True)):
        monitor.progress(0.1, _ACTIVITY)
        for depth, (mark, artist) in enumerate(all_artists(own, axes, press), 1):
            if is_crowded and isinstance(mark, Points) and np.size(mark.x) > _CLOUD and not mark.has_rim:
                artist.set_rasterized(True)
            artist.set_zorder(depth)
            if depth % 8 == 1:
                checkpoint = axes.add_artist(_Checkpoint(monitor, 0.2 + 0.8 * i / len(panels)))
                checkpoint.set(zorder=depth, rasterized=artist.get_rasterized())


def _guessed_sizes(figure: Figure, width: float, height: float, press: Press) -> np.ndarray:
    """Return plots × 2 of the width and height that each will about have."""
    columns, plots = len(figure.columns), figure.plots
    lines = [plots[i : i + columns] for i in range(0, len(plots), columns)]

    def beside(axis: Axis) -> float:
        names = [press.text_width(label, TICK_SIZE, False) for _, label in axis.ticks or ((0, "2000"),)]
        return 12 + axis.labelled * min(max(names), LONGEST_LABEL) + 16 * bool(axis.title)

    width -= sum(max(beside(plot.y) for plot in plots[i::columns]) for i in range(min(columns, len(plots))))
    for line in lines:
        height -= 8 + max(_AXIS_ROOM * p.x.labelled * (0.5 + 0.4 * bool(p.x.title)) + 16 * bool(p.title) for p in line)
    shares = np.resize(figure.columns, len(plots)) / sum(figure.columns)
    return np.column_stack([width * shares, np.full(len(plots), height / len(lines))]).clip(_SMALLEST_PLOT)


def _frame(size: np.ndarray | tuple[float, float], plot: Plot, press: Press) -> Frame:
    return Frame(0, 0, size[0], size[1], plot.x[:2], plot.y[:2], press.text_width, press.least_text)


def _show_axes(axes: Axes, plot: Plot, frame: Frame, press: Press) -> None:
    axes.set(xlim=plot.x[:2], ylim=plot.y[:2])
    angle = plot.x.slant(frame.width, press.text_width) if plot.x.labelled else 0
    for axis, own, length in ((axes.xaxis, plot.x, frame.width), (axes.yaxis, plot.y, frame.height)):
        is_level = axis is axes.xaxis and not angle
        ticks = _ticks(own, length, is_level, axis, press)
        # Names shrink to their room, as far as print allows.
        size = TICK_SIZE - 1 if own.grid or is_level else min(TICK_SIZE - 1, length / max(len(ticks), 1) - 1)
        axis.set_tick_params(
            label1On=own.labelled, tick1On=own.labelled, labelsize=press.font_size(size), gridOn=own.grid
        )
        axis.set_ticks([at for at, _ in ticks], [frame.elided(label, LONGEST_LABEL, size) for _, label in ticks])
        axis.set_label_text(_wrapped(own.title, length + 14, TICK_SIZE, False, press))
    for label in axes.get_xticklabels() if plot.x.labelled else ():
        label.set(rotation=angle, rotation_mode="anchor", horizontalalignment="right" if angle else "center")
        label.set(verticalalignment="center" if angle == 90 else "top")
    axes.spines[["left", "bottom"]].set_visible(plot.x.ticks != ())
    heading = [
        _wrapped(text, frame.width + 8, TICK_SIZE, bool(plot.title), press) for text in (plot.title, plot.caption)
    ]
    weight = "bold" if plot.title and not plot.caption else "normal"
    # With its place given, matplotlib does not measure all the axes again to find one.
    axes.set_title(
        "\n".join(filter(None, heading)), pad=press.points(4), y=1, size=press.size, weight=weight, ha="left"
    )
    axes.title.set_x(0)


def _ticks(own: Axis, length: float, is_level: bool, axis: PageAxis, press: Press) -> list[tuple[float, str]]:
    """Return an axis's ticks: its own, or round numbers. Of numbers, only so many as keep clear of each other."""
    low, high = sorted(own[:2])

    def room(label: str) -> float:
        return (
            (press.text_width(label, TICK_SIZE - 1, False) + 5 if is_level else TICK_SIZE + 1) * (high - low) / length
        )

    if own.ticks is not None:
        ticks: list[tuple[float, str]] = []
        for at, label in own.ticks:
            if not own.grid or all(abs(at - other) >= (room(label) + room(text)) / 2 for other, text in ticks):
                ticks.append((at, label))
        return ticks
    formatter = ScalarFormatter(useOffset=False)
    formatter.set_scientific(False)
    formatter.set_axis(axis)
    for most in range(max(int(length / (50 if is_level else 34)), 2) + 1, 0, -1):
        values = MaxNLocator(most, steps=[1, 2, 5, 10], min_n_ticks=min(most, 2)).tick_values(low, high)
        labels = formatter.format_ticks(values := [value for value in values if low <= value <= high])
        if len(values) < 2 or values[1] - values[0] >= max(map(room, labels)):
            break
    return list(zip(values, labels, strict=True))


def _wrapped(text: str, room: float, size: float, bold: bool, press: Press) -> str:
    """Break a text into as few lines as fit the room. A word stays whole, unless it is absurdly long."""
    text = " ".join(text[:300].split())
    longest = min(max(map(len, text.split()), default=1), 24)
    for letters in range(len(text), longest - 1, -1):
        if press.text_width(lines := textwrap.fill(text, letters), size, bold) <= room:
            return lines
    return textwrap.fill(text, longest)


def _add_heading(page: Page, text: str, press: Press) -> float:
    """Put a text at the top, and return the height that it takes."""
    if not text:
        return 0
    lines = _wrapped(text, page.bbox.width - 8, TITLE_SIZE, True, press)
    style: dict[str, Any] = {"size": press.font_size(TITLE_SIZE), "weight": "bold", "verticalalignment": "top"}
    heading = page.text(3 / page.bbox.width, 1, lines, **style)
    return heading.get_window_extent().height + 6


def _add_legend(page: Page, entries: Sequence[Entry], press: Press) -> float:
    """Put the legend at the bottom, in as few rows as fit, and return the height that it takes."""
    if not entries:
        return 0
    width, has_lines = page.bbox.width - 8, any(entry.dashes for entry in entries)
    handle, gap, pad = 2.6 if has_lines else 1.2, 1.0, 0.35
    labels = [_wrapped(entry.label[:90], width - 50, TICK_SIZE, False, press) for entry in entries]
    widths = np.array(
        [press.text_width(label, TICK_SIZE, False) + (handle + gap + pad) * TICK_SIZE for label in labels]
    )
    counts = (-(-len(labels) // rows) for rows in range(1, len(labels) + 1))
    columns = next((n for n in counts if sum(part.max() for part in np.array_split(widths, n)) <= width), 1)
    spacing: dict[str, Any] = {"handlelength": handle, "handletextpad": pad, "columnspacing": gap, "labelspacing": 0.15}
    spacing |= {"borderpad": 0.2, "borderaxespad": 0.1}
    handles = [_sample(entry, press) for entry in entries]
    legend = page.legend(handles, ["" for _ in labels], loc="lower center", ncols=columns, frameon=False, **spacing)
    # Given at once, a label that starts with an underscore would be taken for one to hide.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    return legend.get_window_extent().height + 2


def _sample(entry: Entry, press: Press) -> Line2D:
    colour, has_line = press.ink(entry.colour), entry.has_line or entry.shape == "line"
    sample = Line2D([], [], lw=press.points(1.2), ls=line_style(entry.dashes) if has_line else "none", color=colour)
    size = press.points(6.5) * MARKER_SCALES.get(entry.shape, 1)
    sample.set(marker=MARKERS.get(entry.shape, "none"), ms=size, mew=0.7, mfc="white" if entry.is_open else colour)
    return sample
