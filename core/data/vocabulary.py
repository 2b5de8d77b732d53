"""The words that people put in a table's cells: for a missing value, a gender or a time point."""

import re
import unicodedata

MISSING = (
    "", "--undefined--", "undefined", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "?", "-",
    "–", "—", ".",
)  # fmt: skip
FEMALE = frozenset({
    "f", "female", "females", "w", "woman", "women", "fem", "feminine", "weiblich", "frau", "femme", "féminin", "mujer",
    "femenino", "mulher", "feminino", "donna", "femmina", "vrouw", "kvinna", "kvinne", "kvinde",
})  # fmt: skip
MALE = frozenset({
    "m", "male", "males", "man", "men", "masc", "masculine", "männlich", "mann", "mand", "homme", "masculin", "hombre",
    "masculino", "homem", "uomo", "maschio",
})  # fmt: skip
# Where in the vowel a named time point lies, in percent.
_POINT_NAMES = {
    0.0: "onset start begin beginning beg initial inicio inicial debut anfang beginn",
    50.0: "mid midpoint middle centre center medio puntomedio centro meio pontomedio milieu mitte",
    100.0: "offset end final fin fim ende",
}
_POINTS = {name: place for place, names in _POINT_NAMES.items() for name in names.split()}


def plain(text: str) -> str:
    """Return the text in lower case and without accents, with anything but letters and digits as one space."""
    if text.isascii():
        return " ".join(re.findall("[a-z0-9]+", text.lower()))
    letters = (each for each in unicodedata.normalize("NFKD", text).casefold() if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W_]+", "".join(letters)))


def position(point: str) -> float | None:
    """Return where a time point lies on its table's own scale, or None if its name does not tell."""
    if re.fullmatch(r"-?\d+([.,]\d+)?([eE]-?\d+)? ?%?", point):
        return float(point.replace(",", ".").rstrip("% "))
    return _POINTS.get(plain(point).replace(" ", ""))


def cell_text(cell: object) -> str:
    """Return a typed cell as a label. A workbook or a DataFrame may hold talker 1 as the number 1.0."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell)
