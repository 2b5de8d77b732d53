"""An export that knows which files it wrote, and so replaces and clears only those."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

import msgspec

from core.errors import InputError, WouldReplace, cause
from core.words import listed
from core.writing import Content, check_writable, is_among, is_read_only, write_files

# In the export's folder: for each kind of export, the SHA-256 of each file by its name.
RECORD = ".vowelgui-exports.json"
Records = dict[str, dict[str, str]]


@dataclass(frozen=True)
class Export:
    """One kind of export into one folder. Its files are named relative to the folder, with forward slashes."""

    folder: Path
    kind: str
    # Data files, which are never replaced.
    protected: tuple[Path, ...] = ()
    # Whether it may replace files that are not its own.
    replace: bool = False

    def check(self, names: Iterable[str]) -> None:
        """Refuse to go on if one of these files cannot be written, or is somebody else's."""
        names = list(names)
        check_writable([self.folder / name for name in (*names, RECORD)], self.protected)
        others = [] if self.replace else [name for name in names if self._exists(name) and not self.owns(name)]
        if others and any(others[0] in names for kind, names in self._records.items() if kind != self.kind):
            raise WouldReplace(f"{self.folder} already holds {listed(others, 4)} of another kind of export.")
        if others:
            raise WouldReplace(
                f"{self.folder} already holds {listed(others, 4)}, which vowelgui did not write or which changed since."
            )

    def write(self, files: Mapping[str, Content], spared: Iterable[str] = ()) -> list[str]:
        """Write the files, clear the earlier export's others but the `spared`, and return notes on what stayed."""
        self.check(files)
        earlier = [name for name in self._own if name not in (*files, *spared) and self._exists(name)]
        # Where letter case does not count, an earlier name may lead to a file that is about to be written.
        alike = {name.casefold(): [self.folder / name] for name in files}
        earlier = [name for name in earlier if not is_among(self.folder / name, alike.get(name.casefold(), []))]
        stale = [name for name in earlier if self._may_clear(name)]
        checksums: dict[str, str] = {}

        def write_and_sum(name: str, file: BinaryIO) -> None:
            content = files[name]
            if isinstance(content, bytes):
                file.write(content)
            else:
                content(file)
            file.seek(0)
            checksums[name] = _checksum(file)

        def write_record(file: BinaryIO) -> None:
            file.write(msgspec.json.format(msgspec.json.encode(self._records | {self.kind: checksums})))

        contents: dict[Path, Content] = {self.folder / name: partial(write_and_sum, name) for name in files}
        write_files(contents | {self.folder / RECORD: write_record}, self.protected, [self.folder / n for n in stale])
        for subfolder in {(self.folder / name).parent for name in stale} - {self.folder}:
            with suppress(OSError):
                subfolder.rmdir()
        kept = [name for name in earlier if name not in stale]
        return [f"Kept from an earlier export, being edited, read-only or data: {listed(kept)}."] if kept else []

    def owns(self, name: str) -> bool:
        """Say whether this kind of export wrote the file, and it is still as written."""
        path = self.folder / name
        if name not in self._own or path.is_symlink() or not path.is_file():
            return False
        try:
            with path.open("rb") as file:
                return _checksum(file) == self._own[name]
        except OSError as error:
            raise InputError(f"{path} cannot be replaced: {cause(error)} Nothing was changed.") from error

    def _may_clear(self, name: str) -> bool:
        path = self.folder / name
        return self.owns(name) and not is_read_only(path) and not is_among(path, self.protected)

    def _exists(self, name: str) -> bool:
        return os.path.lexists(self.folder / name)

    @cached_property
    def _records(self) -> Records:
        try:
            return msgspec.json.decode((self.folder / RECORD).read_bytes(), type=Records)
        except (OSError, ValueError, RecursionError):
            return {}

    @cached_property
    def _own(self) -> dict[str, str]:
        """The record may have come with somebody else's folder, so it counts only for what lies inside."""
        root = Path(os.path.realpath(self.folder))
        own = {}
        for name, checksum in self._records.get(self.kind, {}).items():
            with suppress(ValueError):
                parent = Path(os.path.realpath((root / name).parent))
                if parent.is_relative_to(root) and ".." not in PurePosixPath(name).parts:
                    own[name] = checksum
        return own


def _checksum(file: BinaryIO) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
