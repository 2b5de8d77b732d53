"""The failures that a user can cause. Each message is a sentence to show as it is."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

OUT_OF_MEMORY = "There is not enough memory for this. Use fewer accounts, cues or tokens."


class InputError(Exception):
    """A file or a setting cannot be used."""


class Answer(NamedTuple):
    """One way to settle a question about a file: columns for some roles, or another field of its `Source`."""

    title: str
    columns: Mapping[str, str] = {}
    options: Mapping[str, str] = {}


class NeedsMapping(InputError):
    """The layout of a table is incomplete or ambiguous, and only the user can settle it."""

    def __init__(self, message: str, answers: Sequence[Answer] = ()) -> None:
        """The likeliest answer comes first."""
        super().__init__(message)
        self.answers = tuple(answers)


class NeedsOtherMapping(NeedsMapping):
    """The same for another of a study's tables, such as its responses, which has options of its own."""

    def __init__(self, field: str, message: str, answers: Sequence[Answer] = ()) -> None:
        super().__init__(message, answers)
        self.field = field


class NoFormants(NeedsMapping):
    """A table has no header that so much as mentions F1 or F2. It may be one of talkers, to be joined."""

    def __init__(self, message: str, file: str) -> None:
        super().__init__(message)
        self.file = file


class NoKey(InputError):
    """A table cannot be joined, since none of its columns is known to match one of the data."""


class NeedsGenders(InputError):
    """The gender labels are not understood, and only the user can say which mean women and which men."""

    def __init__(self, message: str, labels: tuple[str, ...]) -> None:
        super().__init__(message)
        self.labels = labels


class NeedsReferenceTalker(InputError):
    """Some stimuli come from no talker of the data, and only the user can say whose parameters normalize them."""


class DataChanged(InputError):
    """A data file differs from the one that a study was saved with."""


class DataMissing(InputError):
    """A study's data file is not where it was."""


class NoSuchValue(InputError):
    """A setting names a column, a value or a token that the data does not have."""


class WouldReplace(InputError):
    """An export would replace a file that it did not write, or that has been edited since."""


class Unsupported(InputError):
    """The data cannot support one account or one cell. The rest of a run goes on."""


class Cancelled(Exception):
    """The user stopped the work."""


def cause(error: OSError) -> str:
    """Say why a file could not be used. Windows reports one that a spreadsheet has open as a lack of permission."""
    advice = " If another program has it open, close it there." if isinstance(error, PermissionError) else ""
    return f"{(error.strerror or str(error)).rstrip('.')}.{advice}"
