"""An open dataset with its study."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from core.data.preparation import Preparation, Prepared
from core.study import Study
from core.study.view import View

if TYPE_CHECKING:
    from core.data.dataset import Dataset
    from core.evaluation.review import Review
    from core.results import Results


class Step(NamedTuple):
    """A state that Undo or Redo leads back to."""

    study: Study
    # Its tokens and the settings that they were made with, kept only where the files were then read anew.
    tokens: tuple[Prepared, Preparation] | None = None


@dataclass(eq=False)
class Document:
    """An open dataset with its study, whose excluded tokens are numbers in that dataset."""

    study: Study
    # May lag behind the study while it is being prepared again.
    prepared: Prepared
    path: Path | None = None
    # The checksum of that file when it was last read or written here.
    checksum: str = ""
    # Saved with the study, but no edit of it: it is not undone, and makes no result stale.
    view: View = field(default_factory=View)
    results: "Results | None" = None
    # The study that the results come from, as the window had it.
    trained: Study | None = None
    # Follows the study and its tokens after a moment.
    review: "Review | None" = None
    undo: list[Step] = field(default_factory=list)
    redo: list[Step] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.saved = self.study
        # What `prepared` was made from. Its own preparation lacks what no longer applies.
        self.prepared_for = self.study.preparation

    @property
    def dataset(self) -> "Dataset":
        return self.prepared.dataset

    @property
    def name(self) -> str:
        return self.path.stem if self.path else self.study.title or self.dataset.name

    @property
    def stem(self) -> str:
        """A start for the names of its files."""
        return self.path.stem if self.path else self.study.data.paths[0].stem

    @property
    def modified(self) -> bool:
        return self.study != self.saved

    @property
    def stale(self) -> bool:
        return self.results is not None and self.trained != self.study.presented_as(self.trained or self.study)


def find_columns(dataset: "Dataset") -> "Dataset":
    """Work out, off the GUI thread, what the panels will ask about a dataset's columns."""
    _ = dataset.other_cues, dataset.telling_columns
    return dataset
