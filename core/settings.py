"""The base of all that a study can say.

A field's annotation carries its limits, title and explanation, so the study file, the window's forms and the command
line's options all come from one definition.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import msgspec
from msgspec import inspect

from core.errors import InputError

T = TypeVar("T")

_PLAIN_WORDS = {
    "int": "a whole number",
    "float": "a number",
    "Invalid enum value": "It cannot be",
    "Object missing required field": "It needs",
}
_VALUE_TITLES = {
    "ot": "OT",
    "maxent": "MaxEnt",
    "arpabet": "ARPAbet",
    "x-sampa": "X-SAMPA",
    "account": "As the account",
    "log-z": "z-scored (log ms)",
    "z": "z-scored",
    "erb": "ERB",
    "sd": "SD",
    **{ending: ending.upper() for ending in ("pdf", "svg", "png", "tiff")},
}


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)


def about(title: str, description: str, step: float | None = None, **limits: Any) -> msgspec.Meta:
    """Annotate a field that users set. `step` is how far a click moves a number, where that is not by 1."""
    return msgspec.Meta(title=title, description=description, extra={"step": step or 1}, **limits)


def value_title(value: object) -> str:
    """Return a setting's value as a person would write it."""
    text = str(value)
    return _VALUE_TITLES.get(text, text.replace("-", " ").capitalize() if isinstance(value, str) else text)


@dataclass(frozen=True)
class Parameter:
    """A field that users set."""

    name: str
    title: str
    description: str
    type: inspect.Type
    default: Any
    step: float


def parameters(settings: type[Settings]) -> Iterator[Parameter]:
    """Yield the fields that were annotated with `about`."""
    info = inspect.type_info(settings)
    assert isinstance(info, inspect.StructType)
    for field in info.fields:
        if isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema and field.type.extra:
            text, step = field.type.extra_json_schema, field.type.extra["step"]
            yield Parameter(field.name, text["title"], text["description"], field.type.type, field.default, step)


def converted(value: object, kind: type[T], where: str = "") -> T:
    """Make settings of plain values, or refuse with the name of the setting at fault. `where` is their own name."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        problem, _, inner = str(error).replace("`", "").partition(" - at $")
        path = (where + inner).lstrip(".")
        if unknown := re.match(r"Object contains unknown field (.*)", problem):
            raise InputError(f"There is no setting “{f'{path}.{unknown[1]}'.lstrip('.')}”.") from error
        for theirs, ours in _PLAIN_WORDS.items():
            problem = re.sub(rf"\b{theirs}\b", ours, problem)
        raise InputError(f"The setting “{path}” is not valid. {problem}.") from error
