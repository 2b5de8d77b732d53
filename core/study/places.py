"""Finding a study's data files, though the study names no absolute path and so no user.

A study holds a relative path where that gives nothing away, and otherwise only the file's name. Where the file lay is
noted in the user's own folder, which never travels with a study.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

from core import limits
from core.errors import DataMissing
from core.study.study import Study
from core.words import listed


def own_folder() -> Path:
    """Return where vowelgui keeps what belongs to this user. VOWELGUI_HOME moves it."""
    return Path(os.environ.get("VOWELGUI_HOME") or platformdirs.user_state_dir("vowelgui", appauthor=False))


def public_names(study: Study, folder: Path) -> Study:
    """Name the files as a study in that folder should, and note privately where they lie."""
    folder = Path(os.path.realpath(folder))

    def public(file: str, checksum: str) -> str:
        path = Path(os.path.realpath(file))
        name = Path(os.path.relpath(path, folder)).as_posix() if _are_neighbours(path, folder) else path.name
        with suppress(OSError, RuntimeError):
            for note in _notes(folder, name, checksum):
                note.parent.mkdir(parents=True, exist_ok=True)
                note.write_bytes(os.fsencode(path))
        return name

    return study.with_files(public)


def located(study: Study, folders: list[Path]) -> Study:
    """Give a study from the first of these folders the full paths of its files, wherever they are found."""
    folder = Path(os.path.realpath(folders[0]))

    def locate(name: str, checksum: str) -> str:
        usual = [os.path.realpath(each / name) for each in folders] + [os.path.realpath(folder / Path(name).name)]
        found = list(dict.fromkeys(filter(os.path.isfile, [*usual, *_noted(folder, name, checksum)])))
        if len(found) > 1 and checksum:
            found.sort(key=lambda path: checksum_of(path) != checksum)
        return found[0] if found else usual[0]

    return study.with_files(locate)


def missing_files(study: Study) -> list[Path]:
    return [path for path in study.sources if not os.path.lexists(path)]


def relocated(study: Study, places: Iterable[Path]) -> Study:
    """Find the study's files among these files and folders: by checksum under any name, or else by name.

    If one file is missing and one is given, it is taken at the user's word. Loading it then tells if it has changed.
    """
    given = [Path(os.path.realpath(place)) for place in places]
    files = [place for place in given if place.is_file()]
    candidates = list(dict.fromkeys([*files, *_beside(given, {path.suffix for path in study.sources})]))
    only_choice = files if len(files) == len(missing_files(study)) == 1 else []
    checksums: dict[Path, str] = {}

    def find(file: str, checksum: str) -> str:
        is_there, name = os.path.lexists(file), Path(file).name
        pool = sorted(files if is_there else candidates, key=lambda path: path.name != name)
        for path in pool if checksum else ():
            if path not in checksums:
                checksums[path] = checksum_of(path)
            if checksums[path] == checksum:
                return str(path)
        namesakes = [path for path in pool if path.name == name]
        return str(next(iter(namesakes or ([] if is_there else only_choice)), file))

    study = study.with_files(find)
    if lost := missing_files(study):
        raise DataMissing(f"{listed(path.name for path in lost)} could not be found there.")
    return study


def _are_neighbours(path: Path, folder: Path) -> bool:
    """Say whether the way from the folder to the file passes through neither the root nor the users' folders."""
    shared = next((parent for parent in path.parents if folder.is_relative_to(parent)), None)
    if shared is None:
        return False
    home = Path(os.path.realpath(os.path.expanduser("~")))  # noqa: PTH111
    if shared == path.parent:
        return True
    return shared != shared.parent and shared not in home.parents and home.name not in path.relative_to(shared).parts


def _notes(folder: Path, name: str, checksum: str) -> list[Path]:
    """Return the files that note a place: one for this study's folder, and one for the data's checksum."""
    keys = [f"{folder}\0{name}\0{checksum}", *filter(None, [checksum])]
    return [own_folder() / "places" / hashlib.sha256(os.fsencode(key)).hexdigest()[:32] for key in keys]


def _noted(folder: Path, name: str, checksum: str) -> Iterator[str]:
    with suppress(RuntimeError):  # There is no home folder.
        for note in _notes(folder, name, checksum):
            with suppress(OSError):
                yield os.fsdecode(note.read_bytes())


def _beside(places: list[Path], endings: set[str]) -> Iterator[Path]:
    """Yield the files with these endings in the given folders, and beside the given files."""
    for place in places:
        with suppress(OSError):
            folder = place if place.is_dir() else place.parent
            yield from sorted(path for path in folder.iterdir() if path.suffix in endings and path.is_file())


def checksum_of(path: Path | str) -> str:
    """Return a file's SHA-256, or nothing if it cannot be read."""
    if not os.path.isfile(path):  # noqa: PTH113
        return ""
    with suppress(OSError), Path(path).open("rb") as file:
        if os.fstat(file.fileno()).st_size <= limits.FILE_BYTES:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ""
