"""A study as a TOML file."""

import platform
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from core import __version__, limits
from core.errors import InputError, cause
from core.study.formats import FORMAT, migrated
from core.study.places import located, public_names
from core.study.study import OTHER_SOURCES, Study, from_builtins
from core.study.view import View
from core.writing import check_writable, write_files

# The numbers depend on these.
_LIBRARIES = ("numpy", "scipy", "numba", "pandas", "pyarrow")
_LONGEST_PATH = 4096


def read_study(path: Path | str) -> Study:
    """Read a study of this format or an earlier one. Its files get their full paths."""
    path = Path(path)
    settings = _read_toml(path)
    version = settings.pop("format", None)
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{path.name} is damaged or is not a study file: it has no line “format = {FORMAT}”.")
    if version > FORMAT:
        raise InputError(f"{path.name} has format {version}, and this vowelgui reads up to {FORMAT}. Update vowelgui.")
    # A file that vowelgui wrote says so at its top. Format 1 did that by naming the folder that it was saved in.
    announcement = settings.pop("saved_in" if version == 1 else "ends_with", None)
    if settings.pop("saved_by", None) is None and announcement is not None:
        raise InputError(f"{path.name} is cut off: its last section, [saved_by], is missing.")
    try:
        study = from_builtins(migrated(settings, version))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    sources = study.data, *study.other_sources.values()
    if not all(_could_be_path(file) for each in sources for file in (*each.files, *(j.file for j in each.joins))):
        raise InputError(f"{path.name} is damaged: no file can have the name that it gives its data.")
    has_old_folder = version == 1 and isinstance(announcement, str) and _could_be_path(announcement)
    return located(study, [path.parent, Path(str(announcement))] if has_old_folder else [path.parent])


def study_text(study: Study, folder: Path) -> str:
    """Return the file for a folder. Every setting is written, so that a change of defaults cannot change the study."""
    settings = msgspec.to_builtins(public_names(study, folder))
    for name in set(OTHER_SOURCES) - study.other_sources.keys():
        del settings[name]
    if not study.further:
        del settings["further"]
    if study.view == View():
        del settings["view"]
    # So that a file cut off between two lines cannot pass for a whole one with default settings.
    top = {"format": FORMAT, "ends_with": "saved_by"}
    known = study.accounts
    formulas = "".join(f"# {name}: {known[name].formula}\n" for name in study.normalizers if name in known)
    return f"{tomli_w.dumps(top | settings)}\n{formulas}\n{tomli_w.dumps({'saved_by': _versions()})}"


def save_study(study: Study, path: Path | str, protected: Iterable[Path] = ()) -> None:
    """Write a study file. It never replaces the study's data, or a `protected` file."""
    path = Path(path)
    protected = [*study.sources, *protected]
    check_writable([path], protected)
    write_files({path: study_text(study, path.parent).encode()}, protected)


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        if not path.is_file():
            raise InputError(f"There is no study file {path}.")
        limits.require_at_most(path.stat().st_size, limits.STUDY_BYTES, "bytes", path.name)
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"The study {path} cannot be read: {cause(error)}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is damaged or is not a study file: {error}.") from error


def _could_be_path(text: str) -> bool:
    return "\0" not in text and 0 < len(text) <= _LONGEST_PATH


@cache
def _versions() -> dict[str, str]:
    versions = {"program": "vowelgui", "version": __version__, "python": platform.python_version()}
    return versions | {library: metadata.version(library) for library in _LIBRARIES}
