"""The forms that options' values take. Each function reads one, or refuses it."""

import argparse
import glob
import os
import re

from core.data.additions import Cut, Join, Recode
from core.data.rules import Filter
from core.data.source import SEPARATORS
from core.errors import InputError
from core.normalization import OwnAccount
from core.settings import converted
from core.study.continuum import even_steps
from core.words import quoted


def expanded(files: list[str]) -> list[str]:
    """Expand * and ?, which the shells of Windows leave to the program. Brackets stand for themselves."""
    found = []
    for file in files:
        is_pattern = re.search(r"[*?]", file) and not os.path.lexists(file)
        matches = sorted(glob.glob(file.replace("[", "[[]"))) if is_pattern else []  # noqa: PTH207
        found += matches or [file]
    return found


def names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def cues(text: str) -> tuple[str, ...]:
    """Read F1,F2 or F1+F2."""
    return names(text.replace("+", ","))


def positive(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a whole number from 1")
    return int(text)


def numbers(text: str) -> tuple[int, ...]:
    return tuple(map(positive, names(text)))


def header_row(text: str) -> int | str:
    return text if text in ("auto", "none") else positive(text)


def separator(text: str) -> str:
    """Read a separator's name, or the character itself."""
    by_character = {mark: name for name, mark in SEPARATORS.items()} | {"\\t": "tab"}
    return by_character.get(text, text)


def decimal(text: str) -> str:
    return {".": "point", ",": "comma"}.get(text, text)


def pair(text: str, form: str = "COLUMN=VALUES") -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"{quoted(text)} should have the form {form}.")
    return name.strip(), value.strip()


def discarding(text: str) -> Filter:
    """Read COLUMN=A,B, or COLUMN!=A,B for all other values."""
    column, values = pair(text)
    if column.endswith("!"):
        return Filter(column=column[:-1].strip(), keep=names(values))
    return Filter(column=column, drop=names(values))


def span(text: str) -> Filter:
    """Read COLUMN=LOW:HIGH, where either end may be left open."""
    column, ends = pair(text, "COLUMN=LOW:HIGH")
    try:
        low, high = (float(end) if end else None for end in ends.split(":"))
    except ValueError:
        raise InputError(f"{quoted(text)} should have the form COLUMN=LOW:HIGH.") from None
    return Filter(column=column, minimum=low, maximum=high)


def two_vowels(text: str) -> tuple[str, ...]:
    if len(names(text)) != 2:
        raise InputError(f"Overlap takes two vowels, as in A,B, and not {quoted(text)}.")
    return names(text)


def join(text: str) -> Join:
    """Read FILE, FILE:COLUMN or FILE:COLUMN=ITS_COLUMN. A file's own name may hold a colon."""
    file, _, columns = text.rpartition(":")
    if os.path.exists(text) or not os.path.isfile(file):  # noqa: PTH110, PTH113
        return Join(file=text)
    on, _, key = columns.partition("=")
    return Join(file=file, on=on.strip(), key=(key or on).strip())


def cut(text: str) -> Cut:
    column, edges = pair(text, "COLUMN=1900,1950")
    try:
        return Cut(column=column, edges=tuple(map(float, names(edges))))
    except ValueError:
        raise InputError(f"{quoted(text)} should have the form COLUMN=1900,1950.") from None


def recode(text: str) -> Recode:
    """Read A,B=NEW, perhaps followed by "where" and conditions with "and" between them."""
    change, _, conditions = text.partition(" where ")
    vowels, to = pair(change, "OLD=NEW where COLUMN=A,B")
    if "=" in to:
        raise InputError(f"{quoted(text)} should have the form OLD=NEW where COLUMN=A,B.")
    where = map(condition, re.split(r" and (?=[^=,]+=)", conditions)) if conditions else ()
    return Recode(to=to, vowels=names(vowels) if vowels else (), where=tuple(where))


def continuum(text: str) -> tuple[dict[str, float], ...]:
    """Read CUE=FROM:TO for each cue that changes, CUE=VALUE for each that does not, and perhaps steps=N."""
    parts = dict(pair(part, "F1=300:450,F2=2300:1900,steps=9") for part in names(text))
    steps = positive(parts.pop("steps", "9"))
    try:
        ends = {cue: [float(end) for end in span.split(":", 1)] for cue, span in parts.items()}
    except ValueError:
        raise InputError(f"{quoted(text)} should have the form F1=300:450,F2=2300:1900,steps=9.") from None
    return even_steps({cue: own[0] for cue, own in ends.items()}, {cue: own[-1] for cue, own in ends.items()}, steps)


def matches(texts: list[str]) -> dict[str, str]:
    """Read THEIRS=OURS, and lone symbols that are the same in both."""
    pairs = (pair(part) if "=" in part else (part, part) for text in texts for part in names(text))
    return dict(pairs)


def own_account(text: str) -> OwnAccount:
    """Read NAME=SCALE:LOCATION:SPREAD, whose last parts may be left out, or NAME=FIRST+SECOND."""
    name, parts = pair(text, "NAME=SCALE:LOCATION:SPREAD")
    if "+" in parts:
        return OwnAccount(name=name, chain=cues(parts))
    settings = zip(("scale", "location", "spread"), parts.lower().split(":", 2), strict=False)
    return converted({"name": name} | {key: value.strip() for key, value in settings if value}, OwnAccount)


def condition(text: str) -> Filter:
    """Read COLUMN=A,B, COLUMN!=A,B or COLUMN=LOW:HIGH as what a token must pass."""
    if re.search(r"=\s*(-?[\d.]+:-?[\d.]*|:-?[\d.]+)\s*$", text):
        return span(text)
    opposite = discarding(text)
    return opposite.replace(keep=opposite.drop, drop=opposite.keep)
