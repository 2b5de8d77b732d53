"""Example data, the papers' studies, the fonts and the icon. CREDITS.md says whose the data are."""

from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent
STUDIES, FONTS = FOLDER / "studies", FOLDER / "fonts"
ICON, TICK = FOLDER / "icon.svg", FOLDER / "tick.svg"


class Example(NamedTuple):
    title: str
    credit: str
    path: Path


# A study names one of these in place of a path, so it opens on any installation.
EXAMPLES = {
    "example:peterson-barney": Example(
        "Peterson & Barney (1952)",
        "American English. Measurements by Peterson & Barney (1952), as distributed with Praat.",
        FOLDER / "examples" / "peterson_barney_1952.csv",
    ),
    "example:pols-van-nierop": Example(
        "Pols & van Nierop (1973)",
        "Dutch. Measurements by Pols et al. (1973) and Van Nierop et al. (1973), as distributed with Praat.",
        FOLDER / "examples" / "pols_van_nierop_1973.csv",
    ),
    "example:portuguese-simulated": Example(
        "Portuguese (simulated)",
        "Simulated Brazilian Portuguese, drawn around the means of Escudero, Boersma, Rauber & Bion (2009).",
        FOLDER / "examples" / "portuguese_simulated.csv",
    ),
}
