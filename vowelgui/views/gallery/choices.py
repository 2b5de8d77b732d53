"""What can be chosen for a figure, with the data and the results at hand."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from core.study.figures import FigureSpec
from vowelgui.views.fitted import Names
from vowelgui.views.gallery.drawing import Drawing, Material

_GROUPED = ("vowels", "colour", "shape")
_PANELS = ("normalizers", "panels", "levels")
_CELL = ("account", "listener", "cue_set", "subset")
_TITLES, _LIMITS = ("across_title", "down_title"), ("across_limits", "down_limits")
# The settings that each kind of figure has a use for, besides those of print.
SETTINGS = {
    "space": ("across", "down", "layers", "level", *_GROUPED, *_PANELS, *_TITLES, *_LIMITS),
    "pairs": ("account", "cues", "level", *_GROUPED),
    "tracks": ("cues", *_GROUPED, *_PANELS, *_TITLES, *_LIMITS),
    "trend": ("across", "down", *_GROUPED, *_PANELS, *_TITLES, *_LIMITS),
    "accuracy": ("normalizers", "across_title", "across_limits"),
    "confusions": (*_CELL, *_TITLES),
    "rankings": (*_CELL, "vowels", *_TITLES, "down_limits"),
    "grammar": _CELL,
    "tableau": (*_CELL, "token"),
}


class Choices(NamedTuple):
    # By setting: each value's title, and the value or the values in force.
    single: dict[str, tuple[dict[Any, str], Any]]
    several: dict[str, tuple[dict[str, str], tuple[str, ...]]]
    # Why a layer cannot be drawn.
    obstacles: dict[str, str]
    shows_territory: bool


def choices(spec: FigureSpec, material: Material, with_levels: bool = False) -> Choices:
    """List what a figure's controls offer. The values of its panels' column take time, and come only if wanted."""
    study, prepared, results = material
    dataset, tokens = prepared.dataset, prepared.tokens
    is_of_results = "listener" in SETTINGS[spec.kind] or spec.kind == "accuracy"
    known = results.study if results and is_of_results else study
    names = known.normalizers if is_of_results else dict.fromkeys(["hz", *study.normalizers, *study.accounts])
    accounts = {name: known.accounts[name].label for name in names}
    shown = spec.normalizers or (tuple(accounts) if spec.kind == "accuracy" else tuple(accounts)[:1])
    cues = _titled([*tokens.cues, *(cue for cues in study.cues for cue in cues), *dataset.other_cues])
    columns = {"": "Nothing", "vowel": "Vowel", "talker": "Talker"} | _titled(dataset.filled_columns)
    keys = list(results.grid.cells) if results else []
    cue_sets = {cell.condition.cues: key.cues for key, cell in (results.grid.cells.items() if results else ())}
    listeners = {key.model: results.variants[key.model].title for key in keys if results}
    if spec.kind in ("rankings", "grammar", "tableau") and results:
        listeners = {name: title for name, title in listeners.items() if results.variants[name].listener.has_grammar}
    single: dict[str, tuple[dict[Any, str], Any]] = {
        "account": (accounts, shown[0]),
        "listener": (listeners, spec.listener or next(iter(listeners), "")),
        "cue_set": (cue_sets, spec.cues or next(iter(cue_sets), ())),
        "subset": (_titled([key.subset for key in keys]), spec.subset or "all"),
        "across": (_titled(dataset.telling_columns), spec.across)
        if spec.kind == "trend"
        else (cues, spec.across or "F2"),
        "down": (cues, spec.down or "F1"),
        **{name: (columns, getattr(spec, name)) for name in ("colour", "shape", "panels")},
    }
    for name, (options, value) in single.items():
        if value and value not in options:
            # What the data no longer has stays on show, beside the reason why the figure is not drawn.
            single[name] = options | {value: value if isinstance(value, str) else "+".join(value)}, value
    with_tracks = _titled([*tokens.tracks.values, *dataset.other_tracks])
    several = {
        "normalizers": (accounts, shown),
        "cues": (with_tracks, spec.cues or ("F1", "F2"))
        if spec.kind == "tracks"
        else (cues, spec.cues or tuple(tokens.cues)),
        "vowels": (_titled(tokens.vowel.names), spec.vowels or tokens.vowel.names),
        "levels": _levels(spec, material) if with_levels else ({}, spec.levels),
    }
    obstacles = {} if with_tracks else {"trajectories": "The data has no time points."}
    return Choices(single, several, obstacles, spec.kind == "space" and "territory" in spec.layers)


def wordable(spec: FigureSpec, drawing: Drawing) -> list[str]:
    """List the words of a figure that can be given others, as they were at first."""
    figure = drawing.figure
    words = [entry.label for entry in figure.legend]
    words += [part for plot in figure.plots if spec.kind != "tableau" for part in plot.title.split(", ")]
    words += [name for plot in figure.plots for mark in plot.marks if isinstance(mark, Names) for name in mark.names]
    words += [label for _, label in figure.plots[0].y.ticks or ()] if spec.kind == "accuracy" else []
    new = set(spec.wording.values())
    return list(dict.fromkeys([*spec.wording, *(word for word in words if word and word not in new)]))


def _levels(spec: FigureSpec, material: Material) -> tuple[dict[str, str], tuple[str, ...]]:
    from vowelgui.views.gallery.series import USUAL_PANELS, labels_of

    names = labels_of(material.prepared, spec.panels).names
    return {name: name or "(empty)" for name in names}, spec.levels or names[:USUAL_PANELS]


def _titled(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}
