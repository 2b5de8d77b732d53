"""Doubts about the talker. Taking several for one, or one for several, would spoil every account in silence."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np

from core.data.dataset import Dataset
from core.data.labels import Labels
from core.data.notation import Columns, Part, as_column, as_labels, parse, read_labels, renumber
from core.data.numbers import read_numbers
from core.data.vocabulary import MISSING
from core.errors import Answer
from core.groups import mean_by
from core.reading import headers
from core.reading.layout import Layout, Question
from core.reading.table import FILE_COLUMN, Table
from core.words import counted, listed, quoted

_ONE_TALKER = Answer("It is all one talker", {"talker": ""})
_MOST_ANSWERS, _MOST_NAME_COLUMNS, _MOST_PIECES = 3, 3, 5


# Talkers' formants differ by more than this, as a share, and by this many times what chance gives.
_TALKERS_DIFFER, _BEYOND_CHANCE = 0.03, 6


class _Speech(NamedTuple):
    """What the rows say about whose they are."""

    vowel: Labels
    # How high a row's F1 and F2 lie for its vowel, as a logarithm. It goes with the length of the vocal tract.
    height: np.ndarray

    @classmethod
    def of(cls, vowel: Labels, formants: Sequence[np.ndarray]) -> "_Speech":
        logs = np.mean([np.log(np.where(values > 0, values, np.nan)) for values in formants], axis=0)
        return cls(vowel, logs - mean_by(vowel.codes, logs, len(vowel.names))[vowel.codes])

    def differs_by(self, labels: Labels, beyond: Labels | None = None) -> bool:
        """Say whether the labels part the rows as talkers of different sizes would, `beyond` what other labels do."""
        height, known = self.height, 1
        if beyond:
            height, known = height - mean_by(beyond.codes, height, len(beyond.names))[beyond.codes], len(beyond.names)
        means, count = mean_by(labels.codes, height, len(labels.names))[labels.codes], np.isfinite(height).sum()
        if not known < len(labels.names) < count:
            return False
        # Variances, each over its own degrees of freedom.
        groups = len(labels.names)
        between = np.nanmean(means[np.isfinite(height)] ** 2) * groups / (groups - known)
        within = np.nanmean((height - means) ** 2) * count / (count - groups)
        return bool(between > _BEYOND_CHANCE * within * groups / count and np.sqrt(between) > _TALKERS_DIFFER)


class _Candidate(NamedTuple):
    notation: str
    labels: Labels


def talker_questions(table: Table, layout: Layout, spare: list[str]) -> list[Question]:
    """Ask if the guessed talker is unlike one, or if a table with none shows any sign of several."""
    columns, guess, head = layout.columns, layout.columns.get("talker", ""), table.head
    own = [part.column for part in parse(guess, head)] if guess else spare
    is_of_file = headers.named("file", own[:1]) or layout.tool.columns.get("talker")
    if (
        guess
        and not is_of_file
        and not _has_one_vowel_each(read_labels(guess, head), read_labels(columns["vowel"], head))
    ):
        return _namesake_questions(table, layout, spare)
    sample, speech = _sampled(table, layout, own)
    if guess:
        doubts = _guess_questions(_Candidate(guess, read_labels(guess, sample)), sample, speech)
        return doubts or _namesake_questions(table, layout, spare)
    answers = [*map(_answer, _candidates(sample, spare, speech)), _ONE_TALKER]
    if len(answers) > 1:
        notation = answers[0].columns["talker"]
        return [Question(f"No talker column was recognized, but {quoted(notation)} could be one.", answers)]
    if columns.get("gender") and len(read_labels(columns["gender"], table.columns).names) > 1:
        text = f"No talker column was recognized, yet {quoted(columns['gender'])} has several values."
        return [Question(f"{text} Choose the talker column, or say that there is none.", answers)]
    return []


def questions_across_files(parts: Sequence[Dataset], whole: Dataset) -> list[Question]:
    """Ask if several files or sheets number their talkers alike, or if each may be only part of a talker."""
    if not any("talker" in part.mapping for part in parts):
        speech = _Speech.of(whole.vowel, [whole.cues["F1"], whole.cues["F2"]])
        files = _Candidate(FILE_COLUMN, whole.talker)
        return _guess_questions(files, {FILE_COLUMN: as_column(whole.talker)}, speech)
    numbered = list(filter(_is_numbered, _in_several_groups(whole.talker, whole.file)))
    if not numbered or 3 * len(numbered) < min(len(part.talker.names) for part in parts):
        return []
    own = whole.source.columns.get("talker", "talker")
    apart = _Candidate(f"{FILE_COLUMN}+{own}", whole.file.joined(whole.talker))
    files_with_it = listed(whole.file.take(np.flatnonzero(whole.talker.among(numbered[:1]))).names, 3)
    text = f"{files_with_it} each have a talker {quoted(numbered[0])}. Are those different people?"
    return [Question(text, _apart_or_together(apart, _Candidate(own, whole.talker)))]


def _sampled(table: Table, layout: Layout, names: list[str]) -> tuple[Columns, _Speech]:
    """Return some rows of these columns from all over the table, and their speech."""
    roles = layout.columns["vowel"], layout.some_column("F1"), layout.some_column("F2")
    sample = table.spread([*names, *(part.column for role in roles for part in parse(role, table.columns))])
    formants = [
        read_numbers(sample.get(name) or as_column(read_labels(name, sample)), hertz=True).values for name in roles[1:]
    ]
    return sample, _Speech.of(read_labels(roles[0], sample), formants)


def _guess_questions(guessed: _Candidate, sample: Columns, speech: _Speech) -> list[Question]:
    """Ask about a talker who was taken from a file's name, or who has only one vowel."""
    column = parse(guessed.notation, sample)[0].column
    others = [each for each in _candidates(sample, [column], speech) if not _are_alike(each.labels, guessed.labels)]
    if _has_one_vowel_each(guessed.labels, speech.vowel) or guessed.labels.names == ("",):
        text = f"With {quoted(guessed.notation)} as the talker, no talker would have several vowels."
        return [Question(text, [*map(_answer, others), _answer(guessed), _ONE_TALKER])]
    # A shorter start of the names may be the talker, who then made several recordings.
    shorter = [each for each in others if parse(each.notation, sample)[0].first == 1]
    if fewer := [each for each in shorter if len(each.labels.names) < len(guessed.labels.names)]:
        text = f"The talker may be {quoted(guessed.notation)}, or a shorter part of {quoted(column)}."
        return [Question(text, [_answer(guessed), *map(_answer, fewer)])]
    return []


def _namesake_questions(table: Table, layout: Layout, spare: list[str]) -> list[Question]:
    """Ask if talkers' names start again in each group. Man 1 and woman 1 are two, but 1 in two languages may be one."""
    gender, own = layout.columns.get("gender"), layout.columns["talker"]
    named = [*filter(None, [gender]), *headers.named("group", spare)]
    unnamed = [name for name in spare if name not in named and not headers.describes_tokens(name)]
    groupings = [*named, *filter(partial(_comes_in_blocks, table), unnamed)]
    if not groupings:
        return []
    talker = read_labels(own, table.columns)
    for name in groupings:
        group = read_labels(name, table.columns)
        shared = [each for each in _in_several_groups(talker, group) if name == gender or _is_numbered(each)]
        if 3 * len(shared) >= len(talker.names) and (name in named or _sound_unlike(table, layout, name)):
            answers = _apart_or_together(_Candidate(f"{name}+{own}", group.joined(talker)), _Candidate(own, talker))
            text = f"Talker {quoted(shared[0])} comes under several values of {quoted(name)}."
            return [Question(f"{text} Are those different people?", answers)]
    return []


def _comes_in_blocks(table: Table, name: str) -> bool:
    """Say whether a column has a few values, each in one stretch of the rows, as where corpora were pasted together."""
    cells = table.columns[name]
    some = [cells[row].as_py() for row in np.linspace(0, len(cells) - 1, 40).astype(int)]
    return 2 <= len(list(groupby(some))) == len(set(some)) <= 12


def _sound_unlike(table: Table, layout: Layout, group: str) -> bool:
    """Say whether talkers of one name differ between the groups as different people do."""
    own = layout.columns["talker"]
    sample, speech = _sampled(table, layout, [group, *(part.column for part in parse(own, table.columns))])
    talker = read_labels(own, sample)
    return speech.differs_by(read_labels(group, sample).joined(talker), beyond=talker)


def _is_numbered(talker: str) -> bool:
    """Say whether a name is such as 1, S01 or Speaker A, which any other corpus may have too."""
    return bool(re.search(r"\d$|(^|[\W_])[A-Z]$", talker))


def _candidates(sample: Columns, names: list[str], speech: _Speech) -> list[_Candidate]:
    """Return the likeliest columns, or parts of them, whose values could be talkers."""
    counters = {*headers.named("time", names), *headers.named("token", names)} - {"id", "ID"}
    names = [name for name in names if not headers.split_formant(name) and not headers.describes_tokens(name)]
    hinted = [name for name in names if headers.hints_at("file", name) or headers.hints_at("talker", name)]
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
            # A name's last piece, such as 1.wav, mostly counts repetitions.
            is_count = part.first > 1 and own.names[-1][:1].isdigit()
            is_new = not any(_are_alike(own, each.labels) for each in found)
            coverage = 0.3 if name in hinted else 0.8
            if is_new and _could_be_talkers(own, speech, np.inf if is_count else coverage):
                found.append(_Candidate(str(part), own))
    return found[:_MOST_ANSWERS]


def _parts(column: str, example: str) -> Iterator[Part]:
    """Yield the parts of a file's name that could be a talker: its pieces, and its start up to a letter or a digit."""
    stem = re.sub(r"\.[A-Za-z]\w{1,7}$", "", example)
    for cut in "/\\_- .":
        pieces = min(stem.count(cut) + 1, _MOST_PIECES) if cut in stem else 0
        yield from (Part(column, 1, last, cut) for last in range(1, pieces))
        yield from (Part(column, number, number, cut) for number in range(2, pieces + 1))
    starts = [Part(column, 1, run.end()) for run in re.finditer(r"\d+|[^\W\d_]+", stem) if run.end() < len(stem)][:3]
    of_any_length = [Part(column, 1, 1, "digit"), Part(column, 1, 1, "capital")]
    # One letter is seldom a name. It more likely begins a code such as t01.
    yield from [*starts, *of_any_length] if stem[1:2].isdigit() else [*of_any_length, *starts]


def _are_file_names(labels: Labels) -> bool:
    """Say whether labels hold letters, and digits or an ending too, as no word does."""
    some = labels.names[:: len(labels.names) // 20 + 1]
    return all(re.search(r"[^\W\d_]", name) and re.search(r"[\d_.]", name) for name in some if name)


def _vowels_each(values: Labels, vowel: Labels) -> np.ndarray:
    """Count the different vowels that go with each value."""
    pairs = np.unique(values.codes.astype(np.int64) * len(vowel.names) + vowel.codes)
    return np.bincount(pairs // len(vowel.names), minlength=len(values.names))


def _could_be_talkers(values: Labels, speech: _Speech, coverage: float) -> bool:
    """Say whether the values each go with several vowels, and either sound like talkers or have that share of them."""
    counts, vowels = (
        _vowels_each(values, speech.vowel)[[name not in MISSING for name in values.names]],
        len(speech.vowel.names),
    )
    if np.count_nonzero(counts > 1) < 2 or counts.mean() < 1.5:
        return False
    return bool(vowels >= 3 and counts.mean() >= max(2, coverage * vowels)) or speech.differs_by(values)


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
