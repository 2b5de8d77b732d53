"""Guessing a table's layout: by the user's word, then by the tool that wrote it, then by the usual names."""

import pyarrow as pa

from core.data.labels import Labels
from core.data.notation import Columns, as_labels, find_column, parse, read_labels
from core.data.vocabulary import plain
from core.errors import Answer
from core.reading import headers
from core.reading.column_sets import column_sets
from core.reading.formant_guessing import check_order, guess_formants
from core.reading.layout import Layout, Question, canonical_role
from core.reading.reshaping import STACK
from core.reading.table import FILE_COLUMN, SHEET_COLUMN, Table, all_blank, is_number
from core.reading.talker_guessing import talker_questions
from core.reading.time_guessing import guess_time
from core.words import counted, listed, quoted

_MOST_ANSWERS = 3


def guess_layout(table: Table, chosen: dict[str, str], needs_vowel: bool = True) -> Layout:
    """Return the layout, with a question wherever a guess could be wrong. `chosen` are the user's own roles."""
    sample = table.head
    tool = headers.recognize_tool(sample)
    usual = _tools_columns(table, tool)
    given = _users_columns(chosen, sample, usual)
    taken = {part.column for column in given.values() if column for part in parse(column, sample) if part.is_whole}
    free = [name for name in sample if name not in taken]
    layout = Layout(usual | given, tool, needs_vowel)

    guess_formants(layout, sample, free, given)
    _guess_by_name(layout, sample, free, given)
    if question := _lacking_question(layout, sample, free, needs_vowel):
        layout.questions.insert(0, question)
    else:
        check_order(layout, sample, given)
        spare = [name for name in free if name not in layout.columns.values()]
        # First the time points, which are no talkers although each goes with every vowel.
        suspects = _check_time(layout, sample, spare) if layout.columns.get("vowel") else []
        is_named_above = tool.preamble_talker and table.preamble and "talker" not in layout.columns
        if layout.columns.get("vowel") and "talker" not in given and not is_named_above:
            spare = [name for name in spare if name != layout.columns.get("time") and name not in suspects]
            layout.questions += talker_questions(table, layout, spare)
    if layout.has_points("F1"):
        layout.columns["time"] = ""
    layout.columns = {role: column for role, column in layout.columns.items() if column}
    return layout


def _users_columns(chosen: dict[str, str], sample: Columns, usual: dict[str, str]) -> dict[str, str]:
    """Spell the user's roles and columns as the table does. An empty column says that there is none."""
    given = {}
    for role, column in chosen.items():
        pieces = column.split("+")
        if canonical_role(role) == "talker" and "talker" in pieces and not find_column("talker", sample):
            # The word stands for each file's own talker column, whatever that is called.
            own = usual.get("talker") or next(
                iter(headers.named("talker", sample)), "talker" if len(pieces) == 1 else ""
            )
            column = "+".join(filter(None, (own if piece == "talker" else piece for piece in pieces)))
        given[canonical_role(role)] = "+".join(map(str, parse(column, sample))) if column else ""
    return given


def _tools_columns(table: Table, tool: headers.Tool) -> dict[str, str]:
    """Return the roles that a tool's layout fixes. A talker column that the user has added beats the tool's."""
    columns = {}
    for role, notation in tool.columns.items():
        name, bracket, part = notation.partition("[")
        found = next((title for title in table.columns if plain(title) == plain(name)), "")
        columns[role] = found + bracket + part if name else ""
    for role, name in tool.refine.items():
        extra = find_column(name, table.columns)
        if extra and len(as_labels(table.columns[extra]).names) > 1:
            columns[role] += f"+{extra}"
    added = [name for name in headers.named("talker", table.columns) if plain(name) not in tool.signature]
    if "talker" in columns and added and not all_blank(table.columns[added[0]]):
        columns["talker"] = added[0]
    return columns


def _guess_by_name(layout: Layout, sample: Columns, free: list[str], given: dict[str, str]) -> None:
    """Give each open role the filled column with its likeliest name."""
    columns = layout.columns
    for role in ("talker", "vowel", "gender", "duration", "start", "end", "response"):
        if role in columns or (role == "duration" and given.get("start")):
            continue
        filled = [name for name in headers.named(role, free) if not all_blank(sample[name])]
        if role == "vowel":
            # Under a name such as "segment", numbers count something. LaBB-CAT's vowels may be digits.
            filled = [name for name in filled if _may_be_numbers(name) or not _only_numbers(sample[name])]
        if not filled:
            continue
        columns[role] = filled[0]
        if role in ("talker", "vowel") and f"{filled[0]} (2)" in sample:
            answers = [_labels_answer(role, name, sample) for name in (filled[0], f"{filled[0]} (2)")]
            layout.questions.append(
                Question(f"Two columns are named {quoted(filled[0])}. Choose the {role} column.", answers)
            )
    # Start and end serve only to give a duration.
    if columns.get("duration") or not (columns.get("start") and columns.get("end")):
        columns["start"] = columns["end"] = ""


def _lacking_question(layout: Layout, sample: Columns, free: list[str], needs_vowel: bool) -> Question | None:
    """Ask for the roles that no table can do without, if one has no column."""
    lacking = [cue for cue in ("F1", "F2") if not layout.some_column(cue)]
    if needs_vowel and not layout.columns.get("vowel"):
        lacking.append("vowel")
    if not lacking:
        return None
    text = f"No column was recognized as {listed(lacking)} among {listed(sample, 12)}."
    if near := next((name for name in free if headers.mentions(lacking[0], name)), None):
        text += f" {quoted(near)} may be normalized or one of several; choose it if it holds raw Hz."
    spare = [name for name in free if name not in layout.columns.values()]
    answers = _vowel_answers(sample, spare) if lacking == ["vowel"] else _formant_answers(spare)
    return Question(text, answers, is_doubt=False)


def _formant_answers(spare: list[str]) -> list[Answer]:
    """Offer each set of formant columns, and stacking them all."""
    found = column_sets(spare)
    if not found:
        return []
    sets = [
        {role.replace(" ", "@"): name for role, name in own.items() if headers.formant(role)}
        for own in found.sets.values()
    ]
    return [*(Answer(listed(own.values(), 3), own) for own in sets[:_MOST_ANSWERS]), STACK]


def _vowel_answers(sample: Columns, spare: list[str]) -> list[Answer]:
    """Offer the columns that have a few different words, those with the likeliest name or the shortest words first."""
    lengths = {}
    for name in spare:
        if len(sample[name].unique()) <= 100 and not headers.split_formant(name):
            labels = [label for label in as_labels(sample[name]).names if label]
            if labels and not all(map(is_number, labels)):
                is_hinted = headers.hints_at("vowel", name) or name == SHEET_COLUMN
                lengths[name] = not is_hinted, sum(map(len, labels)) / len(labels)
    answers = [
        _labels_answer("vowel", name, sample) for name in sorted(lengths, key=lengths.__getitem__)[:_MOST_ANSWERS]
    ]
    return [*answers, Answer("The file's name is the vowel", {"vowel": FILE_COLUMN})]


def _labels_answer(role: str, column: str, sample: Columns) -> Answer:
    names = as_labels(sample[column]).names
    return Answer(f"{counted(len(names), role)}: {listed(map(quoted, names), 4)}", {role: column})


def _check_time(layout: Layout, sample: Columns, spare: list[str]) -> list[str]:
    """Find out whether the table has a row per time point, or ask. Return the columns that are asked about."""
    if layout.has_points("F1"):
        return []
    columns = layout.columns
    vowel = read_labels(columns["vowel"], sample)
    talker = read_labels(columns["talker"], sample) if columns.get("talker") else Labels.constant("", len(vowel))
    questions = guess_time(sample, layout, spare, talker.joined(vowel).codes)
    layout.questions += questions
    return [answer.columns["time"] for question in questions for answer in question.answers]


def _may_be_numbers(header: str) -> bool:
    return "vowel" in header.casefold() or plain(header).startswith("target segment")


def _only_numbers(column: pa.ChunkedArray) -> bool:
    names = as_labels(column).names
    return len(names) > 2 and all(name.isdecimal() for name in names)
