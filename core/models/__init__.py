"""Listener models. To add one, subclass `Listener` and `Model`, and add it to `AnyListener`."""

from typing import get_args

from core.models.gla import GLA
from core.models.ideal_observer import IdealObserver
from core.models.listener import Listener, Model

AnyListener = GLA | IdealObserver
LISTENERS: dict[str, type[Listener]] = {listener.name(): listener for listener in get_args(AnyListener)}

__all__ = ["GLA", "LISTENERS", "AnyListener", "IdealObserver", "Listener", "Model"]
