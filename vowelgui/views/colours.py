"""The colours of the window and of its figures. A mark names a field of the theme, or gives a hex code."""

import colorsys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from core.data.preparation import Prepared
from core.normalization import FAMILIES, Account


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
    # The two ends of a scale that has a middle.
    below: str
    above: str
    is_dark: bool = False
    white: str = "#ffffff"


LIGHT = Theme(
    "#f2f3f6", "#ffffff", "#1d2330", "#626b7b", "#eceef2", "#cfd4dd", "#2563d8", "#fff3d6", "#0b3d5c", "#b3945a"
)
DARK = Theme(
    "#191c22", "#22262e", "#e7eaf0", "#9ea7b6", "#2f343e", "#444b59", "#4a8cf0", "#4a3c17", "#b5e0f5", "#8a6a30", True
)

# The first dozen differ most, since most languages need no more.
_PALETTE = (
    "#3b7ddd", "#e8590c", "#2f9e44", "#d6336c", "#845ef7", "#0ca6b8", "#d1a500", "#9c6644", "#e64fd0", "#6c7f93",
    "#8cc214", "#a32b3c", "#0b7a66", "#f08fa0", "#3f3cb8", "#f5a04a", "#9b2f9e", "#5fb7f2", "#7a7d1e", "#46cf9c",
    "#f03e3e", "#b99cf0", "#1d5f8f", "#c7a98b",
)  # fmt: skip
_GROUP_COLOURS = ("#14507a", "#c8782a", "#4d8a64", "#8d4b8f", "#a33b3b", "#6f6f6f")
# Deeper and duller than any vowel's, so that an account is never taken for one.
_FAMILY_COLOURS = dict(zip(FAMILIES, ("#8a8a8a", "#4f8f8b", "#5d7a3a", "#2d4a7a", "#a8552f", "#74497c"), strict=True))


def colours_for(names: Iterable[str]) -> dict[str, str]:
    """Give each of some labels a colour, by their order."""

    def colour(i: int) -> str:
        return _PALETTE[i] if i < len(_PALETTE) else _from_hls(i * 0.381966 % 1, 0.38 + 0.1 * (i % 3), 0.65)

    return {name: colour(i) for i, name in enumerate(names)}


def group_colours(names: Sequence[str]) -> dict[str, str]:
    """Colour some groups of talkers or words, unlike any vowels if they are few."""
    return dict(zip(names, _GROUP_COLOURS, strict=False)) if len(names) <= len(_GROUP_COLOURS) else colours_for(names)


def vowel_colours(prepared: Prepared) -> dict[str, str]:
    """Colour the vowels by their labels in the file, so that neither filtering nor renaming changes a colour."""
    colours: dict[str, str] = {}
    dataset = prepared.dataset
    # A class that recoding has made comes last, and so moves no other's colour.
    labels = dict.fromkeys([*(dataset.base or dataset).vowel.names, *dataset.vowel.names])
    for label, colour in colours_for(labels).items():
        colours.setdefault(prepared.preparation.vowel_name(label), colour)
    # Other speech keeps its own labels.
    return colours_for(labels) | colours


def family_colour(account: Account) -> str:
    return _FAMILY_COLOURS.get(account.family, "muted")


@lru_cache(maxsize=4096)
def resolve(colour: str, theme: Theme, as_text: bool = False) -> str:
    """Return the hex code of a mark's colour, kept visible on the theme's ground."""
    if not colour.startswith("#"):
        return str(getattr(theme, colour))
    hue, lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in rgb(colour)))
    if theme.is_dark:
        lightness = max(lightness, 0.68 if as_text else 0.45)
    elif as_text:
        lightness = min(lightness, 0.36)
    return _from_hls(hue, lightness, saturation)


def rgb(code: str) -> tuple[int, ...]:
    """Return a hex code's red, green and blue, from 0 to 255."""
    return tuple(bytes.fromhex(code[1:]))


def _from_hls(hue: float, lightness: float, saturation: float) -> str:
    return "#" + bytes(round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, saturation)).hex()
