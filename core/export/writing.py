"""Writing files so that a failure at any point leaves the earlier ones whole."""

import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from core.errors import InputError

Content = bytes | Callable[[BinaryIO], None]


def write_files(files: Mapping[Path, Content], protected: Iterable[Path] = ()) -> None:
    """All are written in full under other names before any takes its place. `protected` files are never replaced."""
    refuse_overwriting(files, protected)
    mark = os.urandom(4).hex()
    drafts = {path: path.with_name(f".{mark}-{i}.new") for i, path in enumerate(files)}
    backups = {path: drafts[path].with_suffix(".old") for path in files if path.is_file() and len(files) > 1}
    placed = []
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("wb") as file:
                file.write(content) if isinstance(content, bytes) else content(file)
                file.flush()
                os.fsync(file.fileno())
            if path in backups:
                _keep(path, backups[path])
        for path in files:
            drafts[path].replace(path)
            placed.append(path)
    except OSError as error:
        # Windows refuses to replace a file that a spreadsheet has open, perhaps after others were replaced.
        for done in placed:
            backups[done].replace(done) if done in backups else done.unlink()
        raise InputError(f"{path} cannot be written: {error.strerror or error}. Nothing was changed.") from error
    finally:
        for leftover in (*drafts.values(), *backups.values()):
            with suppress(OSError):
                leftover.unlink()


def refuse_overwriting(targets: Iterable[Path], protected: Iterable[Path]) -> None:
    sources = [source for source in protected if source.exists()]
    for path in targets:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Choose a file name.")
        if path.exists() and any(path.samefile(source) for source in sources):
            raise InputError(f"{path} is a source of the data, and is never overwritten. Choose another name.")


def _keep(path: Path, backup: Path) -> None:
    try:
        backup.hardlink_to(path)
    except OSError:  # Memory sticks have no links.
        shutil.copyfile(path, backup)
