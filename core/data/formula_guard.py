"""The apostrophe that keeps a spreadsheet from running a label as a formula, put on for export and taken off again."""

from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

Text: TypeAlias = pa.Array | pa.ChunkedArray

# A label that already starts with apostrophes gets one more, so that taking one off gives it back.
_FORMULA = r"'*\s*([=+-].|@.*[(|!])"
_NUMBER = r"\s*[+-][\d.,]+([eE][+-]?\d+)?\s*$"


def guarded(column: Text) -> Text:
    """Put an apostrophe before what a spreadsheet would run. Numbers and labels such as @U stay as they are."""
    risky = _formulas(column, "")
    return column if risky is None else pc.if_else(risky, pc.utf8_replace_slice(column, 0, 0, "'"), column)


def unguarded(column: Text) -> Text:
    """Undo `guarded`."""
    marked = _formulas(column, "'") if pc.any(pc.starts_with(column, "'")).as_py() else None
    return column if marked is None else pc.if_else(marked, pc.utf8_slice_codeunits(column, 1), column)


def _formulas(column: Text, prefix: str) -> Text | None:
    """Mask the cells that would run after this prefix, or return None if there are none."""
    found = pc.match_substring_regex(column, f"(?s)^{prefix}{_FORMULA}")
    if not pc.any(found).as_py():
        return None
    return pc.and_not(found, pc.match_substring_regex(column, f"^{prefix}{_NUMBER}"))
