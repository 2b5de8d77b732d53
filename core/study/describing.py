"""What a study's description of its tokens is by. It bears on no training."""

from core.settings import Settings


class Describing(Settings, frozen=True):
    # The columns that group the means. Those that describe talkers are also the sources of variation.
    by: tuple[str, ...] = ()
    # The vowels whose overlap is measured.
    pairs: tuple[tuple[str, str], ...] = ()
