"""Doubts about the talker. Taking several for one, or one for several, would spoil every account in silence."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from core.data.dataset import Dataset
from core.data.labels import Labels
from core.data.notation import Columns, Part, as_column, as_labels, parse, read_labels, renumber
from core.data.vocabulary import MISSING
from core.errors import Answer
from core.reading import headers
from core.reading.layout import Layout, Question
from core.reading.table import FILE_COLUMN, Table
from core.words import counted, listed, quoted

_ONE_TALKER = Answer("It is all one talker", {"talker": ""})
_MOST_ANSWERS, _MOST_NAME_COLUMNS, _MOST_PIECES = 3, 3, 5


class _Candidate(NamedTuple):
    notation: str
    labels: Labels


def talker_questions(table: Table, layout: Layout, spare: list[str]) -> list[Question]:
    """Ask if the guessed talker is unlike one, or if a table with none shows any sign of several."""
    columns, guess = layout.columns, layout.columns.get("talker", "")
    needed = [
        part.column for role in ("vowel", "talker") if columns.get(role) for part in parse(columns[role], table.columns)
    ]
    if guess and not (headers.named("file", needed[-1:]) or layout.tool.columns.get("talker")):
        head = table.head
        if not _has_one_vowel_each(read_labels(guess, head), read_labels(columns["vowel"], head)):
            return _namesake_questions(table, columns, spare)
    sample = table.spread(needed if guess else [*needed, *spare])
    vowel = read_labels(columns["vowel"], sample)
    if guess:
        doubts = _guess_questions(_Candidate(guess, read_labels(guess, sample)), sample, vowel)
        return doubts or _namesake_questions(table, columns, spare)
    answers = [*map(_answer, _candidates(sample, spare, vowel)), _ONE_TALKER]
    if len(answers) > 1:
        notation = answers[0].columns["talker"]
        return [Question(f"No talker column was recognized, but {quoted(notation)} could be one.", answers)]
    if columns.get("gender") and len(read_labels(columns["gender"], table.columns).names) > 1:
        text = f"No talker column was recognized, yet {quoted(columns['gender'])} has several values."
        return [Question(f"{text} Choose the talker column, or say that there is none.", answers)]
    return []


def questions_across_files(parts: Sequence[Dataset], whole: Dataset) -> list[Question]:
    """Ask if several files or sheets number their talkers alike, or if each is too little to be a talker."""
    if not any("talker" in part.mapping for part in parts):
        if not _has_one_vowel_each(whole.talker, whole.vowel):
            return []
        sample = {FILE_COLUMN: as_column(whole.talker)}
        answers = [
            *map(_answer, _candidates(sample, [FILE_COLUMN], whole.vowel)),
            _answer(_Candidate(FILE_COLUMN, whole.talker)),
        ]
        return [Question("With no talker column each file would be a talker, but each has only one vowel.", answers)]
    numbered = [name for name in _in_several_groups(whole.talker, whole.file) if name[-1:].isdecimal()]
    if not numbered or 3 * len(numbered) < min(len(part.talker.names) for part in parts):
        return []
    own = whole.source.columns.get("talker", "talker")
    apart = _Candidate(f"{FILE_COLUMN}+{own}", whole.file.joined(whole.talker))
    together = _Candidate(own, whole.talker)
    files = listed(whole.file.take(np.flatnonzero(whole.talker.among(numbered[:1]))).names, 3)
    text = f"{files} each have a talker {quoted(numbered[0])}. Are those different people?"
    return [Question(text, _apart_or_together(apart, together))]


def _guess_questions(guessed: _Candidate, sample: Columns, vowel: Labels) -> list[Question]:
    """Ask about a talker who was taken from a file's name, or who has only one vowel."""
    column = parse(guessed.notation, sample)[0].column
    others = [each for each in _candidates(sample, [column], vowel) if not _are_alike(each.labels, guessed.labels)]
    if _has_one_vowel_each(guessed.labels, vowel) or guessed.labels.names == ("",):
        text = f"With {quoted(guessed.notation)} as the talker, no talker would have several vowels."
        return [Question(text, [*map(_answer, others), _answer(guessed), _ONE_TALKER])]
    # A shorter start of the names may be the talker, who then made several recordings.
    shorter = [each for each in others if parse(each.notation, sample)[0].first == 1]
    if fewer := [each for each in shorter if len(each.labels.names) < len(guessed.labels.names)]:
        text = f"The talker may be {quoted(guessed.notation)}, or a shorter part of {quoted(column)}."
        return [Question(text, [_answer(guessed), *map(_answer, fewer)])]
    return []


def _namesake_questions(table: Table, columns: dict[str, str], spare: list[str]) -> list[Question]:
    """Ask if talkers' names start again in each group. Man 1 and woman 1 are two, but 1 in two languages may be one."""
    groupings = [*filter(None, [columns.get("gender")]), *headers.named("group", spare)]
    if not groupings:
        return []
    own = columns["talker"]
    talker = read_labels(own, table.columns)
    for name in groupings:
        group = read_labels(name, table.columns)
        shared = _in_several_groups(talker, group)
        if name != columns.get("gender"):
            shared = [each for each in shared if each[-1:].isdecimal()]
        if 3 * len(shared) >= len(talker.names):
            answers = _apart_or_together(_Candidate(f"{name}+{own}", group.joined(talker)), _Candidate(own, talker))
            text = (
                f"Talker {quoted(shared[0])} comes under several values of {quoted(name)}. Are those different people?"
            )
            return [Question(text, answers)]
    return []


def _candidates(sample: Columns, names: list[str], vowel: Labels) -> list[_Candidate]:
    """Return the likeliest columns, or parts of them, whose values each go with many vowels, as talkers do."""
    counters = {*headers.named("time", names), *headers.named("token", names)} - {"id", "ID"}
    names = [
        name
        for name in names
        if not headers.formant(name) and not headers.WORDS["of_token"] & set(headers.words_of(name))
    ]
    hinted = [
        name
        for name in names
        if headers.named("file", [name]) or headers.hints_at("talker", name) or name == FILE_COLUMN
    ]
    found: list[_Candidate] = []
    cut_columns = 0
    for name in dict.fromkeys([*hinted, *names]):
        labels = as_labels(sample[name])
        parts = [] if name in counters else [Part(name)]
        if cut_columns < _MOST_NAME_COLUMNS and (name in hinted or _are_file_names(labels)):
            cut_columns += 1
            parts += _parts(name, labels.names[len(labels.names) // 2])
        for part in parts:
            own = labels.renamed(part.of) if not part.is_whole else labels
            is_new = not any(_are_alike(own, each.labels) for each in found)
            if is_new and _goes_with_many_vowels(own, vowel, is_suspect=name in hinted):
                found.append(_Candidate(str(part), own))
    return found[:_MOST_ANSWERS]


def _parts(column: str, example: str) -> Iterator[Part]:
    """Yield the parts of a file's name that could be a talker: its pieces, and its start up to a letter or a digit."""
    stem = re.sub(r"\.[A-Za-z]\w{1,7}$", "", example)
    for cut in "/\\_- .":
        pieces = min(stem.count(cut) + 1, _MOST_PIECES) if cut in stem else 0
        yield from (Part(column, 1, last, cut) for last in range(1, pieces))
        yield from (Part(column, number, number, cut) for number in range(2, pieces + 1))
    for run in list(re.finditer(r"\d+|[^\W\d_]+", stem))[:3]:
        if run.end() < len(stem):
            yield Part(column, 1, run.end())


def _are_file_names(labels: Labels) -> bool:
    """Say whether labels hold letters, and digits or an ending too, as no word does."""
    some = labels.names[:: len(labels.names) // 20 + 1]
    return all(re.search(r"[^\W\d_]", name) and re.search(r"[\d_.]", name) for name in some if name)


def _vowels_each(values: Labels, vowel: Labels) -> np.ndarray:
    """Count the different vowels that go with each value."""
    pairs = np.unique(values.codes.astype(np.int64) * len(vowel.names) + vowel.codes)
    return np.bincount(pairs // len(vowel.names), minlength=len(values.names))


def _goes_with_many_vowels(values: Labels, vowel: Labels, is_suspect: bool) -> bool:
    """A column whose name makes it a suspect needs fewer, since talkers in a corpus lack some."""
    counts = _vowels_each(values, vowel)[[name not in MISSING for name in values.names]]
    if np.count_nonzero(counts > 1) < 2 or len(vowel.names) < 3:
        return False
    return bool(counts.mean() >= (max(2, 0.3 * len(vowel.names)) if is_suspect else 0.8 * len(vowel.names)))


def _has_one_vowel_each(talker: Labels, vowel: Labels) -> bool:
    return len(vowel.names) >= 3 and len(talker.names) >= 3 and bool(_vowels_each(talker, vowel).mean() < 1.2)


def _are_alike(first: Labels, second: Labels) -> bool:
    """Say whether two columns part the rows in the same way."""
    return len(first.names) == len(second.names) and np.array_equal(renumber(first.codes), renumber(second.codes))


def _in_several_groups(talker: Labels, group: Labels) -> list[str]:
    """List the talkers who come under more than one group."""
    known = ~group.among(MISSING)
    some_group = np.full(len(talker.names), -1)
    some_group[talker.codes[known]] = group.codes[known]
    differs = known & (some_group[talker.codes] != group.codes)
    return [talker.names[code] for code in np.unique(talker.codes[differs])]


def _answer(candidate: _Candidate) -> Answer:
    names = candidate.labels.names
    return Answer(f"{counted(len(names), 'talker')}: {listed(map(quoted, names), 3)}", {"talker": candidate.notation})


def _apart_or_together(apart: _Candidate, together: _Candidate) -> list[Answer]:
    return [
        Answer(f"{title}, so {counted(len(each.labels.names), 'talker')}", {"talker": each.notation})
        for title, each in (("Different people", apart), ("The same people", together))
    ]
