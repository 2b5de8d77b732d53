"""The kinds of figure, and drawing one from its spec."""

from dataclasses import replace

from core.monitor import Monitor
from core.study.figures import FigureSpec
from vowelgui.views.figure import Axis
from vowelgui.views.gallery import courses, grammars, results, spaces
from vowelgui.views.gallery.drawing import Drawing, Material

_KINDS = {
    "space": spaces.space,
    "pairs": spaces.pairs,
    "tracks": courses.tracks,
    "trend": courses.trend,
    "accuracy": results.accuracy,
    "confusions": results.confusions,
    "rankings": grammars.rankings,
    "grammar": grammars.grammar,
    "tableau": grammars.tableau,
}


def draw(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Return a figure's marks, in the words that its spec gives, with its table and notes."""
    drawing = _KINDS[spec.kind](spec, material, monitor)

    def titled(axis: Axis, title: str) -> Axis:
        return axis._replace(title=title) if title and axis.title else axis

    figure = drawing.figure
    plots = [replace(p, x=titled(p.x, spec.across_title), y=titled(p.y, spec.down_title)) for p in figure.plots]
    legend = [entry._replace(label=spec.wording.get(entry.label, entry.label)) for entry in figure.legend]
    return drawing._replace(figure=replace(figure, plots=plots, legend=legend, subject=spec.title))
