"""The base of all that a study can say.

A field's annotation carries its limits, title and explanation, so the study file, the window's forms and the command
line's options all come from one definition.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import msgspec
from msgspec import inspect


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    def replace(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)


def about(title: str, description: str, **limits: Any) -> msgspec.Meta:
    return msgspec.Meta(title=title, description=description, **limits)


@dataclass(frozen=True)
class Parameter:
    name: str
    title: str
    description: str
    type: inspect.Type
    default: Any


def parameters(settings: type[Settings]) -> Iterator[Parameter]:
    """The fields that were annotated with `about`."""
    info = inspect.type_info(settings)
    assert isinstance(info, inspect.StructType)
    for field in info.fields:
        if isinstance(field.type, inspect.Metadata) and (text := field.type.extra_json_schema):
            yield Parameter(field.name, text["title"], text["description"], field.type.type, field.default)
