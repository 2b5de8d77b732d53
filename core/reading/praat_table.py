"""A Praat Table saved as a text file, long or short."""

import re

from core.data.source import Source
from core.errors import InputError
from core.reading.table import Table, from_rows
from core.words import quoted

SIGNATURE = b'File type = "ooTextFile'

# Praat reads only quoted texts and free-standing numbers; all else in such a file is comment.
_VALUE = re.compile(r'"((?:[^"]|"")*+)"|(?<!\S)(\d{1,12})(?!\S)')


def read_praat_table(name: str, text: str, source: Source) -> Table:
    """Read the table. Each of its rows starts with the number of its cells."""
    values = [number or cell.replace('""', '"') for cell, number in _VALUE.findall(text)]
    if values[1:2] != ["Table"]:
        raise InputError(f"{name} holds a Praat {quoted(''.join(values[1:2]))} object. Only a Table can be opened.")
    try:
        width = int(values[2])
        count = int(values[3 + width])
    except (IndexError, ValueError):
        width = count = -1
    body = values[4 + width :]
    if width < 1 or len(body) != count * (width + 1):
        raise InputError(f"{name} is a Praat Table that is cut off or damaged.")
    rows = [body[i + 1 : i + 1 + width] for i in range(0, len(body), width + 1)]
    return from_rows(name, [values[3 : 3 + width], *rows], source.replace(header_row=1))
