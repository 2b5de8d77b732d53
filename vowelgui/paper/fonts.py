"""The fonts of exported figures. matplotlib's own has the IPA; any other script comes from the system."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

USUAL = "DejaVu Sans"


def families_for(texts: Iterable[str]) -> list[str]:
    """Return the usual font, and after it any others that these texts need."""
    lacking = {ord(character) for text in texts for character in text if character.isprintable()}
    lacking -= FT2Font(font_manager.findfont(USUAL)).get_charmap().keys()
    families = [USUAL]
    for entry in font_manager.fontManager.ttflist if lacking else ():
        with suppress(OSError, RuntimeError):
            found = lacking & FT2Font(entry.fname).get_charmap().keys()
            if found and "Last Resort" not in entry.name:
                families.append(entry.name)
                lacking -= found
    return families


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, bold: bool) -> float:
    """Return a text's width, in the unit of its size."""
    face = FontProperties(size=size, weight="bold" if bold else "normal")
    return text_to_path.get_text_width_height_descent(text, face, ismath=False)[0]
