"""How much input is accepted. docs/files.md states these."""

from core.errors import InputError

FILE_BYTES = 2_000_000_000
# Also of R data.
WORKBOOK_BYTES = 200_000_000
STUDY_BYTES = 20_000_000
ROWS = 10_000_000
COLUMNS = 2_000
VOWELS = 500
TALKERS = 100_000
TIME_POINTS = 101
TYPED_SOUNDS = 500
SUBSETS = 50
CUES = 24
PRAAT_MARKS = 50_000_000


def require_at_most(count: int, limit: int, things: str, where: str, advice: str = "") -> None:
    if count > limit:
        raise InputError(f"{where} has {count:,} {things}, and the limit is {limit:,}. {advice}".rstrip())
