"""Tables that people lay out for the eye, made into a row per token."""

from core.data.source import Source
from core.errors import Answer
from core.reading.blocks import find_blocks, find_written_once
from core.reading.column_sets import find_column_sets
from core.reading.formant_rows import find_formant_rows
from core.reading.layout import Question
from core.reading.table import Table

STACK = Answer("Stack it into a row per token", options={"stack": "yes"})
_LEAVE = Answer("Read it as it is", options={"stack": "no"})


def reshaped(table: Table, source: Source) -> tuple[Table, list[Question]]:
    """Reshape a table if the source says so. Otherwise leave it, and propose that if it would help."""
    if source.stack == "no":
        return table, []
    for find in (find_blocks, find_written_once, find_column_sets, find_formant_rows):
        found = find(table, source)
        if found and source.stack == "auto":
            return table, [Question(found.description, [STACK, _LEAVE])]
        if found:
            table = found.apply()
    return table, []
