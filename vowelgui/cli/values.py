"""The forms that options' values take. Each function reads one, or refuses it."""

import argparse

from core.data.rules import Filter
from core.data.source import SEPARATORS
from core.errors import InputError
from core.words import quoted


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
