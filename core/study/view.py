"""How the window showed a study. It is saved with the study, and bears on no result."""

from typing import Annotated

import msgspec

from core.settings import Settings

Limit = Annotated[float, msgspec.Meta(gt=-1e12, lt=1e12)]


class Zoom(Settings, frozen=True):
    """The visible part of a plot. It holds only while the axes have these titles."""

    titles: tuple[str, str]
    x: tuple[Limit, Limit]
    y: tuple[Limit, Limit]


class View(Settings, frozen=True):
    # The normalizer on show, and the cues across and down. Empty means the usual.
    normalizer: str = ""
    axes: tuple[str, str] = ("", "")
    colour_by: str = "vowel"
    # The layers of the vowel space.
    tokens: bool = True
    ellipses: bool = True
    territory: bool = True
    misheard: bool = False
    arrows: bool = False
    # By the name of the plot.
    zoom: dict[str, Zoom] = msgspec.field(default_factory=dict)
