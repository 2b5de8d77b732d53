"""What a user should know about a study's tokens before any training."""

from dataclasses import dataclass

from core.data.preparation import Prepared
from core.evaluation.left_out import LeftOut
from core.normalization.coverage import Coverage, coverage
from core.study import Study


@dataclass(frozen=True, eq=False)
class Review:
    left_out: LeftOut
    coverage: Coverage
    notes: list[str]


def review(study: Study, prepared: Prepared) -> Review:
    """Find what would be left out, and which talkers an account would distort."""
    left_out = LeftOut.of_study(study, prepared)
    return Review(left_out, coverage(prepared), left_out.notes())
