"""The description of an analysis, its file and its migrations."""

from core.study.describing import Describing
from core.study.split import Split
from core.study.study import OTHER_SOURCES, THEMSELVES, Study

__all__ = ["OTHER_SOURCES", "THEMSELVES", "Describing", "Split", "Study"]
