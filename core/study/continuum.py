"""Stimuli in even steps between two sounds."""

from collections.abc import Mapping

from core import limits


def even_steps(start: Mapping[str, float], end: Mapping[str, float], steps: int) -> tuple[dict[str, float], ...]:
    """Return so many sounds, with both ends among them. Each is its cues' values, to six digits."""
    limits.require_at_most(steps, limits.TYPED_SOUNDS, "steps", "The continuum")
    shares = (step / max(steps - 1, 1) for step in range(steps))
    return tuple(
        {cue: float(f"{start[cue] + share * (end[cue] - start[cue]):.6g}") for cue in start} for share in shares
    )
