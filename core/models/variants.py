"""Naming a study's listeners, of which several may be of one kind."""

from collections.abc import Sequence
from typing import NamedTuple

from core.models.listener import Listener
from core.settings import Parameter, parameters, value_title


class Variant(NamedTuple):
    # In tables, and on the screen.
    name: str
    title: str
    listener: Listener


def variants(listeners: Sequence[Listener]) -> list[Variant]:
    """Name each listener by its label, or by its kind and the settings that set it apart from others of that kind."""
    named = []
    for listener in listeners:
        peers = [other for other in listeners if type(other) is type(listener) and not other.label]
        if listener.label:
            named.append(Variant(listener.label, listener.label, listener))
        elif len(peers) == 1:
            named.append(Variant(listener.name(), listener.title, listener))
        else:
            differing = [p for p in parameters(type(listener)) if len({getattr(peer, p.name) for peer in peers}) > 1]
            name = ":".join([listener.name(), *(f"{p.name}={getattr(listener, p.name)}" for p in differing)])
            title = ", ".join([listener.short_title(), *(_setting_title(listener, p) for p in differing)])
            named.append(Variant(name, title, listener))
    return named


def _setting_title(listener: Listener, parameter: Parameter) -> str:
    value = getattr(listener, parameter.name)
    return value_title(value) if isinstance(value, str) else f"{parameter.title} {value:g}"
