"""What a study adds to its files: the columns of another table, a number cut into groups, and vowels recoded by rule.

All three make a new dataset, so that what they add serves wherever a file's own column or label does.
"""

from core.data.rules import Filter
from core.settings import Settings
from core.words import listed


class Join(Settings, frozen=True, omit_defaults=True):
    """A table with a row for each talker, or for each value of another column."""

    file: str
    # The dataset's column, and the table's that matches it. Empty ones are guessed.
    on: str = ""
    key: str = ""
    sheet: str = ""
    encoding: str = ""
    checksum: str = ""


class Cut(Settings, frozen=True):
    """A numeric column as groups. Each edge is the lowest value of a group."""

    column: str
    edges: tuple[float, ...]

    @property
    def name(self) -> str:
        return f"{self.column} group"


class Recode(Settings, frozen=True, omit_defaults=True):
    """A new label for the tokens of some vowels, or with none named of any, that pass some conditions."""

    to: str
    vowels: tuple[str, ...] = ()
    where: tuple[Filter, ...] = ()

    def describe(self) -> str:
        """Say it as a sentence does, such as "AE where fol_seg is M or N becomes BAN"."""
        conditions = " and ".join(condition.describe_passing() for condition in self.where)
        vowels = listed(self.vowels, 4, "or") or "any vowel"
        return f"{vowels}{f' where {conditions}' if conditions else ''} becomes {self.to}"
