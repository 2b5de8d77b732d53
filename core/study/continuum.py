"""Typed stimuli, and those in even steps between two sounds."""

from collections.abc import Mapping, Sequence

from core import limits
from core.errors import InputError


def even_steps(start: Mapping[str, float], end: Mapping[str, float], steps: int) -> tuple[dict[str, float], ...]:
    """Return so many sounds, with both ends among them. Each is its cues' values, to six digits."""
    limits.require_at_most(steps, limits.TYPED_SOUNDS, "steps", "The continuum")
    shares = (step / max(steps - 1, 1) for step in range(steps))
    return tuple(
        {cue: float(f"{start[cue] + share * (end[cue] - start[cue]):.6g}") for cue in start} for share in shares
    )


def check_sounds(sounds: Sequence[Mapping[str, float]]) -> None:
    """Refuse too many, or formants that no vowel has."""
    limits.require_at_most(len(sounds), limits.TYPED_SOUNDS, "sounds", "The list", "Open it as a table instead.")
    for number, sound in enumerate(sounds, 1):
        first, second = sound.get("F1", 100), sound.get("F2", 9000)
        if not 100 <= first < second <= 9000:
            raise InputError(f"Sound {number} is no vowel: F1 must lie below F2, and both from 100 to 9000 Hz.")
