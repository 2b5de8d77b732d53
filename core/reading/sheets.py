"""Choosing among the sheets of a workbook, or the tables of R data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from core.data.labels import Labels
from core.data.source import ALL_SHEETS, Source
from core.data.vocabulary import plain
from core.errors import Answer, InputError, NeedsMapping
from core.reading.headers import LAYOUTS, named, roles_named
from core.reading.table import SHEET_COLUMN, Rows, Table
from core.words import listed, quoted

# Such a sheet sums the others up, or holds their tokens again.
_NO_TOKENS_OF_ITS_OWN = LAYOUTS.summaries | {"all", "combined"}


class SeveralSheets(NeedsMapping):
    def __init__(self, name: str, with_formants: Mapping[str, Sequence[str]], sheets: list[str]) -> None:
        """`with_formants` holds the header of each sheet that has formants."""
        answers = [Answer(f"Only {quoted(sheet)}", options={"sheet": sheet}) for sheet in list(with_formants)[:3]]
        every = Answer(f"All {len(with_formants)} as one dataset", options={"sheet": all_sheets(sheets)})
        # Sheets that name their talkers may as well be a raw and a cleaned copy of the same tokens.
        first, *others = ({plain(title) for title in header} - {""} for header in with_formants.values())
        are_talkers = not named("talker", first) and all(other == first for other in others)
        answers.insert(0 if are_talkers else len(answers), every)
        super().__init__(f"{name} has formants on the sheets {listed(map(quoted, with_formants))}.", answers)
        self.sheets = sheets


def all_sheets(sheets: Iterable[str]) -> str:
    """Return the word that means every one of these sheets."""
    return ALL_SHEETS[ALL_SHEETS[0] in sheets]


def chosen_sheets(name: str, sheets: Mapping[str, Rows], source: Source) -> list[str]:
    """Return the chosen sheet, or the only one with formants, or all such. `sheets` holds the first rows of each."""
    if not sheets:
        raise InputError(f"{name} is empty.")
    if source.sheet in sheets:
        return [source.sheet]
    if source.sheet and source.sheet not in ALL_SHEETS:
        raise NeedsMapping(f"{name} has no sheet {quoted(source.sheet)} with data, only {listed(sheets)}.")
    headers = {sheet: next((row for row in rows if roles_named(list(row)) >= 2), ()) for sheet, rows in sheets.items()}
    found = {sheet: header for sheet, header in headers.items() if header}
    found = {sheet: header for sheet, header in found.items() if plain(sheet) not in _NO_TOKENS_OF_ITS_OWN} or found
    if source.sheet:
        return list(found or sheets)
    if len(found) > 1:
        raise SeveralSheets(name, found, list(sheets))
    return list(found or sheets)[:1]


def as_sheet(table: Table, sheet: str, chosen: list[str], sheets: Iterable[str]) -> Table:
    """Note which sheet a table was. One of several gets its name in a column."""
    table = replace(table, dialect=table.dialect.replace(sheet=sheet), sheets=tuple(sheets))
    if len(chosen) == 1:
        return table
    if others := [quoted(other) for other in table.sheets if other not in chosen]:
        table.notes = (f"These sheets hold no tokens of their own, and were not read: {listed(others)}.",)
    return (
        table if SHEET_COLUMN in table.columns else table.with_labels(SHEET_COLUMN, Labels.constant(sheet, len(table)))
    )
