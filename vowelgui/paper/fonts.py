"""The fonts of exported figures. Those that come with the program have the IPA; other scripts come from the system."""

import base64
import io
import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from resources import FONTS

SHIPPED = ("Liberation Sans", "Charis SIL")
# It comes with matplotlib, and has many further signs.
_SIGNS = "DejaVu Sans"

# First in the list, so that they win over any other version that a machine has.
_shipped = [font_manager.ttfFontProperty(FT2Font(str(path))) for path in sorted(FONTS.glob("*.ttf"))]
font_manager.fontManager.ttflist[:0] = _shipped
# It reports each of a font's private tables that an embedded copy does without.
logging.getLogger("fontTools.subset").setLevel(logging.ERROR)


@cache
def families() -> list[str]:
    """List the fonts to choose from: ours, and then the machine's that a PDF can hold."""
    names = {entry.name for entry in font_manager.fontManager.ttflist if entry.fname.lower().endswith(".ttf")}
    usable = (name for name in sorted(names) if not name.startswith(("cm", "STIX", ".", "Last Resort")))
    return list(dict.fromkeys([*SHIPPED, *(name for name in usable if not name.endswith("Display"))]))


def families_for(font: str, texts: Iterable[str]) -> tuple[str, ...]:
    """Return a font, or our usual one if the machine lacks it, and after it any others that these texts need."""
    chosen = [font if font in families() else SHIPPED[0], *SHIPPED, _SIGNS]
    lacking = {ord(character) for text in texts for character in text if character.isprintable()}
    lacking -= {code for family in chosen[1:] for code in _letters(_file(family, False))}
    for entry in font_manager.fontManager.ttflist if lacking else ():
        with suppress(OSError, RuntimeError):
            found = lacking & FT2Font(entry.fname).get_charmap().keys()
            if found and "Last Resort" not in entry.name:
                chosen.append(entry.name)
                lacking -= found
    return tuple(dict.fromkeys(chosen))


@lru_cache(maxsize=8192)
def width_per_size(text: str, bold: bool, fonts: tuple[str, ...]) -> float:
    """Return a text's width at a size of 1."""
    face = FontProperties(family=list(fonts), size=100, weight="bold" if bold else "normal")
    return max(text_to_path.get_text_width_height_descent(line, face, False)[0] for line in text.split("\n")) / 100


def embedded_faces(fonts: tuple[str, ...], letters: set[int]) -> Iterator[str]:
    """Yield CSS that holds just these letters of the fonts, so that an SVG file needs none installed."""
    from fontTools import subset

    for family in fonts:
        own, letters = letters & _letters(_file(family, False)), letters - _letters(_file(family, False))
        for bold in (False, True) if own else ():
            options, packed = subset.Options(flavor="woff", hinting=False, font_number=0), io.BytesIO()
            with subset.load_font(_file(family, bold), options, dontLoadGlyphNames=True) as font:
                subsetter = subset.Subsetter(options)
                subsetter.populate(unicodes=own)
                subsetter.subset(font)
                subset.save_font(font, packed, options)
            source = f"url(data:font/woff;base64,{base64.b64encode(packed.getvalue()).decode()})"
            yield f"@font-face {{font-family: '{family}'; font-weight: {700 if bold else 400}; src: {source}}}"


def _file(family: str, bold: bool) -> str:
    return str(font_manager.findfont(FontProperties(family=[family], weight="bold" if bold else "normal")))


@lru_cache(maxsize=16)
def _letters(file: str) -> frozenset[int]:
    return frozenset(FT2Font(file).get_charmap())
