"""What a file gives under some reading options, as far as they allow."""

from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from core.data.dataset import Dataset
from core.data.numbers import as_text, is_text
from core.data.preparation import Preparation, prepare
from core.data.source import Source
from core.errors import Answer, InputError, NeedsMapping
from core.monitor import Monitor
from core.reading.files import read_tables
from core.reading.load import laid_out, load
from core.reading.sheets import SeveralSheets
from core.reading.table import Table
from core.words import counted, listed

_ROWS, _SHEETS = 200, 10


@dataclass
class Preview:
    # The first file or sheet.
    table: Table | None = None
    # What to show of it, and of the next few sheets.
    rows: pa.Table | None = None
    sheets: tuple[str, ...] = ()
    roles: dict[str, str] = field(default_factory=dict)
    # Some cells with letters that depend on the encoding.
    letters: str = ""
    dataset: Dataset | None = None
    # What the dataset holds, or else what stops it and the likely answers to that.
    report: str = ""
    answers: tuple[Answer, ...] = ()


def preview(source: Source, needs_vowel: bool, monitor: Monitor) -> Preview:
    """Read as far as the layout allows, and report what that gives or what stops it."""
    result = Preview()
    try:
        tables = read_tables(source.paths[0], source, monitor)[:_SHEETS]
        result.table, result.sheets, result.letters = tables[0], tables[0].sheets, _letters(tables[0])
        result.rows = _first_rows(tables, {})
        readings = [laid_out(table, source, source.paths[0].stem, needs_vowel) for table in tables]
        result.table, result.roles = readings[0][0], readings[0][1].columns
        result.rows = _first_rows([table for table, _ in readings], result.roles)
        result.dataset = load(source, monitor, needs_vowel)
    except InputError as error:
        result.report, result.answers = str(error), error.answers if isinstance(error, NeedsMapping) else ()
        result.sheets = tuple(error.sheets) if isinstance(error, SeveralSheets) else result.sheets
        return result
    result.report = _report(result.dataset)
    return result


def _first_rows(tables: list[Table], roles: dict[str, str]) -> pa.Table:
    """Return the start of each table, under each other, with each role beside its column's name."""
    titles = {name: f"{name} → {role}" for role, name in roles.items() if name.casefold() != role.casefold()}
    starts = [
        {titles.get(name, name): as_text(cells.slice(0, _ROWS // len(tables))) for name, cells in table.columns.items()}
        for table in tables
    ]
    return pa.concat_tables(map(pa.table, starts), promote_options="default")


def _report(dataset: Dataset) -> str:
    talkers, vowels, prepared = dataset.talker.names, dataset.vowel.names, prepare(dataset, Preparation())
    cues = prepared.summary()["cues"]
    means = ", ".join(f"{cue} {values['mean']:.0f} {dataset.cue(cue).unit}" for cue, values in cues.items())
    lines = [
        f"{counted(len(dataset), 'token')} from {counted(dataset.rows, 'row')}. Means: {means}.",
        f"{counted(len(talkers), 'talker')}: {listed(talkers, 5)}. "
        f"{counted(len(vowels), 'vowel')}: {listed(vowels, 14)}.",
    ]
    return "\n".join([*lines, *prepared.notes()[:3]])


def _letters(table: Table) -> str:
    found = [name for name in table.columns if not name.isascii()]
    for cells in filter(is_text, table.columns.values()):
        found += cells.filter(pc.invert(pc.string_is_ascii(cells))).unique()[:6].to_pylist()
    return "  ".join(text.strip()[:12] for text in sorted(found, key=len)[:6])
