"""The science of vowelgui, with no window. docs/library.md shows its use."""

from importlib import import_module
from typing import Any

__version__ = "1.2.0"

# Imported on first use, so that the window can appear before pandas and numba have loaded.
_HOMES = {
    "core.reading.load": ("load", "from_frame"),
    "core.data.preparation": ("Preparation", "prepare"),
    "core.data.additions": ("Cut", "Join", "Recode"),
    "core.description": ("describe",),
    "core.data.rules": ("Filter",),
    "core.data.source": ("Source",),
    "core.errors": ("InputError",),
    "core.export.described": ("export_description",),
    "core.export.normalized": ("normalized_table",),
    "core.export.tables": ("export_folder", "export_workbook"),
    "core.models": ("GLA", "Exemplar", "IdealObserver", "TalkerSpecific"),
    "core.normalization": ("ACCOUNTS", "OwnAccount"),
    "core.runner": ("run",),
    "core.study": ("Describing", "Split", "Study"),
    "core.study.figures": ("FigureSpec",),
    "core.study.file": ("read_study", "save_study"),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(name)
