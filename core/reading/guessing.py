"""Guessing a table's layout: by the user's word, then by the tool that wrote it, then by the usual names."""

from collections import defaultdict

import pyarrow as pa

from core.data.labels import Labels
from core.data.notation import Columns, as_labels, find_column, parse, read_labels
from core.data.vocabulary import plain
from core.reading import headers
from core.reading.layout import Layout, canonical_role
from core.reading.table import Table, all_blank
from core.reading.talker_guessing import SAMPLE_ROWS, namesake_questions, unnamed_talker_questions
from core.reading.time_guessing import guess_time
from core.words import listed, quoted


def guess_layout(table: Table, chosen: dict[str, str], needs_vowel: bool = True) -> Layout:
    """Return the layout, with a question wherever a guess could be wrong. `chosen` are the user's own roles."""
    sample = {name: column.slice(0, SAMPLE_ROWS) for name, column in table.columns.items()}
    given = _users_columns(chosen, sample)
    taken = {part.column for column in given.values() if column for part in parse(column, sample) if part.is_whole}
    free = [name for name in sample if name not in taken]
    tool = headers.recognize_tool(sample)
    layout = Layout(_tools_columns(table, tool) | given, tool)

    _guess_formants(layout, free, given)
    _guess_by_name(layout, sample, free, given)
    if question := _lacking_question(layout, sample, free, needs_vowel):
        layout.questions.insert(0, question)
    elif layout.columns.get("vowel"):
        spare = [name for name in free if name not in layout.columns.values()]
        _check_talker(layout, table, spare, given)
        _check_time(layout, sample, spare)
    if layout.has_points("F1"):
        layout.columns["time"] = ""
    layout.columns = {role: column for role, column in layout.columns.items() if column}
    return layout


def _users_columns(chosen: dict[str, str], sample: Columns) -> dict[str, str]:
    """Spell the user's roles and columns as the table does. An empty column says that there is none."""
    given = {}
    for role, column in chosen.items():
        given[canonical_role(role)] = "+".join(map(str, parse(column, sample))) if column else ""
    return given


def _tools_columns(table: Table, tool: headers.Tool) -> dict[str, str]:
    """Return the roles that a tool's layout fixes."""
    columns = {}
    for role, notation in tool.columns.items():
        name, bracket, part = notation.partition("[")
        found = next((title for title in table.columns if plain(title) == plain(name)), "")
        columns[role] = found + bracket + part if name else ""
    for role, name in tool.refine.items():
        extra = find_column(name, table.columns)
        if extra and len(as_labels(table.columns[extra]).names) > 1:
            columns[role] += f"+{extra}"
    return columns


def _guess_formants(layout: Layout, free: list[str], given: dict[str, str]) -> None:
    """Give each formant, at each time point, its best column. Equally good ones are a question."""
    found = _formant_columns([*free, *given.values()], free, layout.tool)
    for (cue, point), candidates in found.items():
        is_only_point = sum(other == cue for other, _ in found) == 1
        role = cue if is_only_point or not point else f"{cue}@{point}"
        # Choosing a formant's time points by hand replaces the guessed ones; choosing its main column keeps them.
        by_hand = any(other.startswith(f"{cue}@") for other in given) or given.get(cue) == ""
        has_other_role = role == cue and candidates[0][1] in given.values()
        if role in given or by_hand or has_other_role:
            continue
        best = [name for rank, name in candidates if rank == min(candidates)[0]]
        layout.columns[role] = best[0]
        if len(best) > 1 and cue not in given:
            layout.questions.append(f"{listed(map(quoted, best))} could each be {role}. Choose one.")


def _formant_columns(
    names: list[str], free: list[str], tool: headers.Tool
) -> dict[tuple[str, str], list[tuple[int, str]]]:
    """Return the rank and header of each column that names a formant, by formant and time point."""
    found = defaultdict(list)
    for name in names:
        # A second column of one name is a rival of the first, unless the tool means a time point by it.
        first = name.removesuffix(" (2)")
        header = first if first in free and not tool.formant else name
        if formant := headers.formant(header, tool):
            found[formant.cue, formant.point].append((formant.rank, name))
    return found


def _guess_by_name(layout: Layout, sample: Columns, free: list[str], given: dict[str, str]) -> None:
    """Give each open role the filled column with its likeliest name."""
    columns = layout.columns
    for role in ("talker", "vowel", "gender", "duration", "start", "end", "response"):
        if role in columns or (role == "duration" and given.get("start")):
            continue
        filled = [name for name in headers.named(role, free) if not all_blank(sample[name])]
        if role == "vowel":
            # Under a name such as "segment", numbers count something.
            filled = [name for name in filled if "vowel" in name.casefold() or not _only_numbers(sample[name])]
        if not filled:
            continue
        columns[role] = filled[0]
        if role in ("talker", "vowel") and f"{filled[0]} (2)" in sample:
            layout.questions.append(f"Two columns are named {quoted(filled[0])}. Choose the {role} column.")
    # Start and end serve only to give a duration.
    if columns.get("duration") or not (columns.get("start") and columns.get("end")):
        columns["start"] = columns["end"] = ""


def _lacking_question(layout: Layout, sample: Columns, free: list[str], needs_vowel: bool) -> str:
    """Ask for the roles that no table can do without, if one has no column."""
    lacking = [cue for cue in ("F1", "F2") if not layout.columns.get(cue) and not layout.has_points(cue)]
    if needs_vowel and not layout.columns.get("vowel"):
        lacking.append("vowel")
    if not lacking:
        return ""
    question = f"No column was recognized as {listed(lacking)} among {listed(sample, 12)}."
    if near := next((name for name in free if headers.mentions(lacking[0], name)), None):
        question += f" {quoted(near)} may be normalized or one of several; choose it if it holds raw Hz."
    return question


def _check_talker(layout: Layout, table: Table, spare: list[str], given: dict[str, str]) -> None:
    """Ask if the talker is in doubt."""
    if layout.tool.name or "talker" in given:
        return
    if "talker" in layout.columns:
        layout.questions += namesake_questions(table, layout.columns, spare)
    else:
        layout.questions += unnamed_talker_questions(table, layout.columns, spare)


def _check_time(layout: Layout, sample: Columns, spare: list[str]) -> None:
    """Find out whether the table has a row per time point, or ask."""
    if layout.has_points("F1"):
        return
    columns = layout.columns
    vowel = read_labels(columns["vowel"], sample)
    talker = read_labels(columns["talker"], sample) if columns.get("talker") else Labels.constant("", len(vowel))
    layout.questions += guess_time(sample, columns, spare, talker.joined(vowel).codes)


def _only_numbers(column: pa.ChunkedArray) -> bool:
    names = as_labels(column).names
    return len(names) > 2 and all(name.isdecimal() for name in names)
