"""Listener models. To add one, subclass `Listener` and `Model`, and `register` the first."""

from core.models.gla import GLA
from core.models.ideal_observer import IdealObserver
from core.models.listener import LISTENERS, Listener, Model, register

__all__ = ["GLA", "LISTENERS", "IdealObserver", "Listener", "Model", "register"]
