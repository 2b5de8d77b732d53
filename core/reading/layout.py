"""Which column of a table plays which role."""

from dataclasses import dataclass, field

from core.data.cues import FREQUENCIES
from core.data.source import ROLES
from core.errors import NeedsMapping
from core.reading.headers import Tool
from core.words import listed, quoted


@dataclass
class Layout:
    # Role to column. A formant at a time point has a role such as F1@20.
    columns: dict[str, str]
    tool: Tool
    # What only the user can settle. A table is parsed only when there is none.
    questions: list[str] = field(default_factory=list)

    def has_points(self, cue: str) -> bool:
        """Say whether a formant has columns for time points."""
        return any(role.startswith(f"{cue}@") for role in self.columns)


def canonical_role(role: str) -> str:
    """Return a role in its standard spelling, or refuse what is none."""
    name, at, point = role.strip().partition("@")
    known = next((known for known in ROLES if known.casefold() == name.casefold()), None)
    if known is None or (at and (known not in FREQUENCIES or not point)):
        raise NeedsMapping(f"{quoted(role)} is not a role. The roles are {listed(ROLES, 20)}, and such as F1@20.")
    return known + at + point
