"""Small pieces of English for messages."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 6, joiner: str = "and") -> str:
    """Join names as in a sentence: "a, b and c", or "a, b and 5 more"."""
    items = list(names)
    if len(items) > most:
        return f"{', '.join(items[:most])} {joiner} {len(items) - most:,} more"
    return f" {joiner} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(text: str) -> str:
    """Quote a user's text, short enough and flat enough for a one-line message."""
    flat = " ".join(text[:200].split())
    return f"“{flat if len(flat) <= 40 else flat[:39] + '…'}”"
