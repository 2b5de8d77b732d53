"""A study as a TOML file."""

import os
import tomllib
from collections.abc import Callable
from pathlib import Path

import msgspec
import tomli_w

from core import __version__, limits
from core.errors import InputError
from core.export.writing import write_files
from core.normalization import ACCOUNTS
from core.study import Study, from_builtins
from core.study_formats import FORMAT, migrated
from resources import EXAMPLES


def read_study(path: Path | str) -> Study:
    path = Path(path)
    try:
        limits.require_at_most(path.stat().st_size, limits.STUDY_BYTES, "bytes", path.name)
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise InputError(f"The study {path} cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path.name} is damaged or is not a study file: {error}.") from error
    version = settings.pop("format", None)
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{path.name} is damaged or is not a study file: it has no line “format = {FORMAT}”.")
    if version > FORMAT:
        raise InputError(f"{path.name} has format {version}, and this vowelgui reads up to {FORMAT}. Update vowelgui.")
    if settings.pop("saved_by", None) is None and "saved_in" in settings:
        raise InputError(f"{path.name} is cut off: its last section, [saved_by], is missing.")
    saved_in = Path(str(settings.pop("saved_in", path.parent)))
    try:
        study = from_builtins(migrated(settings, version))
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error

    def locate(file: str) -> str:
        # The study may have moved with its data, or without it, or the data may have been put beside it.
        places = [(folder / file).resolve() for folder in (path.parent, saved_in)] + [path.parent / Path(file).name]
        return str(next((place for place in places if place.is_file()), places[0]).resolve())

    return _with_files(study, locate)


def study_text(study: Study, folder: Path) -> str:
    """Every setting is written, so that a later change of defaults cannot change the study."""
    folder = folder.resolve()

    def relative(file: str) -> str:
        try:
            return Path(os.path.relpath(Path(file).resolve(), folder)).as_posix()
        except ValueError:  # On another drive.
            return Path(file).resolve().as_posix()

    settings = msgspec.to_builtins(_with_files(study, relative))
    if not study.responses.files:
        del settings["responses"]
    top = {"format": FORMAT, "saved_in": folder.as_posix()}
    # Last, so that a file cut off between two lines cannot pass for a whole one with default settings.
    end = tomli_w.dumps({"saved_by": {"program": "vowelgui", "version": __version__}})
    formulas = "".join(f"# {name}: {ACCOUNTS[name].formula}\n" for name in study.normalizers if name in ACCOUNTS)
    return f"{tomli_w.dumps(top | settings)}\n{formulas}\n{end}"


def save_study(study: Study, path: Path | str) -> None:
    path = Path(path)
    write_files({path: study_text(study, path.parent).encode()}, protected=study.sources)


def _with_files(study: Study, change: Callable[[str], str]) -> Study:
    data, responses = (
        source.replace(files=tuple(file if file in EXAMPLES else change(file) for file in source.files))
        for source in (study.data, study.responses)
    )
    return study.replace(data=data, responses=responses)
