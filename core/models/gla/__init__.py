"""The constraint-based listener and its Gradual Learning Algorithm."""

from core.models.gla.grammar import Grammar
from core.models.gla.learner import GLA

__all__ = ["GLA", "Grammar"]
