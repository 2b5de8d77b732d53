"""Listener models. To add one, subclass `Listener` and `Model`, and `register` the first."""

from core.models.exemplar import Exemplar
from core.models.gla import GLA
from core.models.ideal_observer import IdealObserver
from core.models.listener import LISTENERS, Listener, Model, register
from core.models.talker_specific import TalkerSpecific

for _listener in (GLA, IdealObserver, TalkerSpecific, Exemplar):
    register(_listener)

__all__ = ["GLA", "LISTENERS", "Exemplar", "IdealObserver", "Listener", "Model", "TalkerSpecific", "register"]
