"""The analyses that a study can add to its comparison of accounts. To add one, `register` an `Analysis`."""

from core.analyses import adaptation, identification, listener_fit, overlap
from core.analyses.analysis import ANALYSES, Analysis, Context, register, wanted

for _module in (listener_fit, identification, adaptation, overlap):
    register(_module.ANALYSIS)

__all__ = ["ANALYSES", "Analysis", "Context", "register", "wanted"]
