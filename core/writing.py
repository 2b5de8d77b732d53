"""Writing files so that a failure at any point leaves the earlier ones whole."""

import os
import shutil
import stat
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from core.errors import InputError, cause

# A function gets the open file, which it may also read.
Content = bytes | Callable[[BinaryIO], None]


def write_files(files: Mapping[Path, Content], protected: Iterable[Path] = (), remove: Collection[Path] = ()) -> None:
    """Write all of the files and remove those in `remove`, or change nothing. `protected` files are never replaced.

    Each is written in full under another name before any takes its place. A symbolic link stays, and leads to the new
    file.
    """
    check_writable(files, protected)
    mark = os.urandom(4).hex()
    targets = {path: Path(os.path.realpath(path)) for path in (*remove, *files)}
    drafts = {path: target.with_name(f".{mark}-{i}.new") for i, (path, target) in enumerate(targets.items())}
    backups: dict[Path, Path] = {}
    changed: list[Path] = []
    try:
        for path, content in files.items():
            with _naming(path):
                _write_draft(drafts[path], content, targets[path])
        for path, target in targets.items():
            with _naming(path):
                if target.is_file() and len(targets) > 1:
                    backups[path] = _back_up(target, drafts[path].with_suffix(".old"))
                if path in files:
                    drafts[path].replace(target)
                else:
                    target.unlink(missing_ok=True)
            changed.append(path)
    except BaseException:
        # Windows refuses to replace or remove a file that a spreadsheet has open, perhaps after others were replaced.
        for path in changed:
            if path in backups:
                backups.pop(path).replace(targets[path])
            else:
                targets[path].unlink(missing_ok=True)
        raise
    finally:
        for leftover in (*drafts.values(), *backups.values()):
            with suppress(OSError):
                leftover.unlink()


def check_writable(paths: Iterable[Path], protected: Iterable[Path]) -> None:
    """Refuse a path that is protected, read-only or no ordinary file, or whose folder cannot be written in."""
    protected, folders = list(protected), set()
    for path in paths:
        with _naming(path):
            if path.is_dir():
                raise InputError(f"{path} is a folder. Choose a file name.")
            if is_among(path, protected):
                raise InputError(f"{path} is a source of the data, and is never overwritten. Choose another name.")
            if path.exists() and not path.is_file():
                raise InputError(f"{path} is not an ordinary file. Choose another name.")
            if path.exists() and is_read_only(path):
                raise InputError(f"{path} is read-only, and is left as it is. Choose another name.")
            target = Path(os.path.realpath(path))
            folder = next(folder for folder in target.parents if folder.exists())
            if folder not in folders:
                folders.add(folder)
                _try_writing_in(folder, target.relative_to(folder).parts[0])


def is_among(path: Path, others: Iterable[Path]) -> bool:
    """Say whether the path leads to the same file as one of the others, by whatever link or spelling."""
    for other in others:
        with suppress(OSError):
            if path.samefile(other):
                return True
    return False


def is_read_only(path: Path) -> bool:
    # An administrator may write anything, so the file's own mark counts too.
    return not path.stat().st_mode & stat.S_IWUSR or not os.access(path, os.W_OK)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Turn a failure of the file system into a sentence about this path."""
    try:
        if "\0" in str(path):
            raise InputError("A file's name cannot hold a NUL character.")
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {cause(error)} Nothing was changed.") from error


def _try_writing_in(folder: Path, name: str) -> None:
    """Windows says that a name is too long, or has a sign that it forbids, only when a file is given it."""
    # tempfile would try two billion names in a folder that Windows keeps it out of.
    probe = folder / f".{os.urandom(4).hex()}.new"
    probe.mkdir()
    try:
        (probe / name).touch()
    finally:
        shutil.rmtree(probe)


def _write_draft(draft: Path, content: Content, target: Path) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("x+b") as file:
        # A private file stays private. Memory sticks have no permissions to copy.
        with suppress(OSError):
            shutil.copymode(target, draft)
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)
        file.flush()
        os.fsync(file.fileno())


def _back_up(path: Path, backup: Path) -> Path:
    try:
        backup.hardlink_to(path)
    except OSError:  # Memory sticks have no links.
        shutil.copyfile(path, backup)
    return backup
