"""A figure as a study describes it. It bears on no training."""

import re
from typing import Annotated, Literal

import msgspec

from core.settings import Settings, about
from core.study.view import Limit

Kind = Literal["space", "pairs", "tracks", "trend", "accuracy", "confusions", "rankings", "grammar", "tableau"]
Layer = Literal["tokens", "means", "ellipses", "hulls", "density", "joined", "trajectories", "territory"]
FileKind = Literal["pdf", "svg", "png", "tiff"]
# Two ends, or none for the usual ones.
Limits = Annotated[tuple[Limit, ...], msgspec.Meta(max_length=2)]


class FigureSpec(Settings, frozen=True):
    """What is empty is left to the kind of figure."""

    # Of its file.
    name: str = "Figure"
    kind: Kind = "space"
    # Several get a panel each.
    normalizers: tuple[str, ...] = ()
    # Cues, or across a trend a column of the talkers.
    across: str = ""
    down: str = ""
    # Those of a figure of pairs, or the cue set of a result.
    cues: tuple[str, ...] = ()
    # Columns. "vowel" and "talker" are columns too.
    colour: str = "vowel"
    shape: str = ""
    panels: str = ""
    # The only vowels to show, and the only values to have panels.
    vowels: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    layers: tuple[Layer, ...] = ("tokens", "means", "ellipses")
    level: Annotated[
        float, about("Holding, %", "The share of a vowel that an ellipse, a hull or a contour holds.", ge=1, le=100)
    ] = 68.0
    # Whose result it shows, and for a tableau the token, counted from 1.
    listener: str = ""
    subset: str = ""
    token: Annotated[
        int, about("Token", "Its number in the Data tab. 0 takes one that was misheard.", ge=0, le=10**8)
    ] = 0
    across_limits: Limits = ()
    down_limits: Limits = ()
    title: str = ""
    across_title: str = ""
    down_title: str = ""
    # Other words for those of the legend and the panels' titles.
    wording: dict[str, str] = msgspec.field(default_factory=dict)
    font: str = "Liberation Sans"
    size: Annotated[float, about("Text, pt", "The size of the text in print.", 0.5, ge=7, le=24)] = 8.0
    width: Annotated[
        float, about("Width, cm", "One column of a journal is about 8.5 cm, and two are 17.", 0.5, ge=5, le=60)
    ] = 17.0
    height: Annotated[
        float, about("Height, cm", "With 0, or Auto, it is as tall as it needs to be.", 0.5, ge=0, le=60)
    ] = 0.0
    grey: Annotated[bool, about("Greyscale", "Shapes and line types take the place of colours.")] = False
    file: Annotated[FileKind, about("File", "PDF and SVG stay sharp at any size, and their text stays text.")] = "pdf"
    dpi: Annotated[
        int, about("Dots per inch", "Of a PNG or TIFF file. Journals ask for 300 to 1200.", 150, ge=72, le=2400)
    ] = 600


def file_stem(name: str) -> str:
    """Return a figure's name as any system takes it for a file."""
    return re.sub(r"[^\w ()+,-]", "_", name[:80]).strip() or "Figure"
