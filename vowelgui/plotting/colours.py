"""The colours of the window and of its figures."""

import colorsys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtGui import QColor, QPalette

from core.normalization import FAMILIES


@dataclass(frozen=True)
class Theme:
    window: str
    ground: str
    text: str
    muted: str
    grid: str
    border: str
    accent: str
    warning: str
    is_dark: bool = False


LIGHT = Theme("#f2f3f6", "#ffffff", "#1d2330", "#626b7b", "#eceef2", "#cfd4dd", "#2563d8", "#fff3d6")
DARK = Theme("#191c22", "#22262e", "#e7eaf0", "#9ea7b6", "#2f343e", "#444b59", "#4a8cf0", "#4a3c17", is_dark=True)

# The first dozen differ most, since most languages need no more.
_PALETTE = (
    "#3b7ddd", "#e8590c", "#2f9e44", "#d6336c", "#845ef7", "#0ca6b8", "#d1a500", "#9c6644", "#e64fd0", "#6c7f93",
    "#8cc214", "#a32b3c", "#0b7a66", "#f08fa0", "#3f3cb8", "#f5a04a", "#9b2f9e", "#5fb7f2", "#7a7d1e", "#46cf9c",
    "#f03e3e", "#b99cf0", "#1d5f8f", "#c7a98b",
)  # fmt: skip
FAMILY_COLOURS = dict(zip(FAMILIES, ("#6c7f93", "#0ca6b8", "#2f9e44", "#3b7ddd", "#e8590c", "#9b4fd0"), strict=True))


def theme_of(palette: QPalette) -> Theme:
    return DARK if palette.window().color().lightness() < 128 else LIGHT


def colours_for(names: Iterable[str]) -> dict[str, str]:
    def colour(i: int) -> str:
        if i < len(_PALETTE):
            return _PALETTE[i]
        return QColor.fromRgbF(*colorsys.hls_to_rgb(i * 0.381966 % 1, 0.38 + 0.1 * (i % 3), 0.65)).name()

    return {name: colour(i) for i, name in enumerate(names)}


@lru_cache(maxsize=4096)
def resolve(colour: str, theme: Theme, as_text: bool = False) -> str:
    """`colour` is a field of the theme, or a hex code to be kept visible on its ground."""
    if not colour.startswith("#"):
        return str(getattr(theme, colour))
    base = QColor(colour)
    hue, lightness, saturation = colorsys.rgb_to_hls(base.redF(), base.greenF(), base.blueF())
    if theme.is_dark:
        lightness = max(lightness, 0.68 if as_text else 0.45)
    elif as_text:
        lightness = min(lightness, 0.36)
    return QColor.fromRgbF(*colorsys.hls_to_rgb(hue, lightness, saturation)).name()
