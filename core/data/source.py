"""Which files to read, and whatever about their layout is not to be guessed."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from core.data.additions import Cut, Join, Recode
from core.data.cues import STANDARD
from core.errors import Answer, InputError
from core.settings import Settings
from resources import EXAMPLES

# Only a table of listeners' responses has these.
RESPONSE_ROLES = ("response", "listener")
ROLES = ("talker", "vowel", *STANDARD, "start", "end", "time", "token", "gender", *RESPONSE_ROLES)
LEGACY_ENCODINGS = ("cp1252", "mac-roman")
# Each of these means every sheet, unless a sheet has that name.
ALL_SHEETS = ("all", "*")
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}


class Source(Settings, frozen=True):
    """An empty or "auto" field is guessed."""

    files: tuple[str, ...] = ()
    sheet: str = ""
    encoding: str = ""
    separator: Literal["auto", "tab", "semicolon", "comma", "bar", "space"] = "auto"
    decimal: Literal["auto", "point", "comma"] = "auto"
    header_row: Annotated[int, msgspec.Meta(ge=1)] | Literal["auto", "none"] = "auto"
    duration_unit: Literal["auto", "s", "ms"] = "auto"
    # Whether to make a row per token of a table that has several in a row, or titled blocks. Auto asks.
    stack: Literal["auto", "yes", "no"] = "auto"
    # Whether a doubtful guess stops the reading with a question, or is taken with a note.
    doubts: Literal["ask", "note"] = "ask"
    # Role to column, in the notation of `core.data.notation`. An empty column says that the table has none.
    columns: dict[str, str] = msgspec.field(default_factory=dict)
    # SHA-256 of each file when the study was saved.
    checksums: tuple[str, ...] = ()
    # What is added once the files are read, in this order.
    joins: tuple[Join, ...] = ()
    cuts: tuple[Cut, ...] = ()
    recodes: tuple[Recode, ...] = ()

    def without_checksums(self) -> "Source":
        return self.replace(checksums=(), joins=tuple(join.replace(checksum="") for join in self.joins))

    def answered(self, answer: Answer) -> "Source":
        return self.replace(columns=self.columns | dict(answer.columns), **answer.options)

    @property
    def paths(self) -> list[Path]:
        if any("\0" in file for file in self.files):
            raise InputError("A file's name cannot hold a NUL character.")
        return [EXAMPLES[file].path if file in EXAMPLES else Path(file) for file in self.files]

    @property
    def name(self) -> str:
        if not self.files:
            return "table"
        first = EXAMPLES[self.files[0]].title if self.files[0] in EXAMPLES else Path(self.files[0]).name
        return first if len(self.files) == 1 else f"{first} and {len(self.files) - 1} more"
