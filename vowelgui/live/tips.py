"""Tooltips that show their text as it is."""

import html

_LONGEST_UNBROKEN = 70


def plain_tip(text: str) -> str:
    """Escape a text for a tooltip, where Qt would take a label such as <b> for markup."""
    is_short = max(map(len, text.split("\n"))) < _LONGEST_UNBROKEN
    lines = html.escape(text).replace("\n", "<br>")
    return f"<p style='white-space:{'pre' if is_short else 'normal'}'>{lines}</p>"
