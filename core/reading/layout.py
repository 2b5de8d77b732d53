"""Which column of a table plays which role."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from core.data.cues import FREQUENCIES
from core.data.source import ROLES, Source
from core.errors import Answer, NeedsMapping
from core.reading.headers import Tool
from core.words import listed, quoted


class Question(NamedTuple):
    """What only the user can settle."""

    text: str
    answers: Sequence[Answer] = ()
    # Whether a guess stands meanwhile, as opposed to there being nothing to read.
    is_doubt: bool = True


@dataclass
class Layout:
    # Role to column. A formant at a time point has a role such as F1@20.
    columns: dict[str, str]
    tool: Tool
    # Whether its rows are tokens. Listeners' responses are not, and may rightly be alike.
    has_tokens: bool = True
    # The columns, such as a duration, that the rows of one token have been seen to share.
    spans: Sequence[str] = ()
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def has_points(self, cue: str) -> bool:
        """Say whether a formant has columns for time points."""
        return any(role.startswith(f"{cue}@") for role in self.columns)

    def some_column(self, cue: str) -> str:
        """Return a formant's own column, or else that of its middle time point, or nothing."""
        points = [column for role, column in self.columns.items() if role.startswith(f"{cue}@")]
        return self.columns.get(cue) or (points[len(points) // 2] if points else "")


def ask(questions: Sequence[Question], source: Source) -> list[str]:
    """Raise the first question. If the source takes doubtful guesses as they stand, return those as notes."""
    for question in questions:
        if source.doubts == "ask" or not question.is_doubt:
            raise NeedsMapping(question.text, question.answers)
    return [f"Read without asking: {question.text}" for question in questions]


def canonical_role(role: str) -> str:
    """Return a role in its standard spelling, or refuse what is none."""
    name, at, point = role.strip().partition("@")
    known = next((known for known in ROLES if known.casefold() == name.casefold()), None)
    if known is None or (at and (known not in FREQUENCIES or not point)):
        raise NeedsMapping(f"{quoted(role)} is not a role. The roles are {listed(ROLES, 20)}, and such as F1@20.")
    return known + at + point
