"""A table of real listeners' responses."""

from dataclasses import dataclass

import numpy as np

from core.data.dataset import Dataset
from core.data.labels import Labels
from core.data.notation import first_rows, renumber
from core.data.numbers import read_numbers
from core.errors import InputError, NeedsOtherMapping
from core.reading import headers
from core.words import listed, quoted

# What experiment software writes where no answer came.
_NO_ANSWER = (
    "",
    "na",
    "n/a",
    "nan",
    "none",
    "null",
    "timeout",
    "time out",
    "no response",
    "noresponse",
    "miss",
    "-",
    "?",
)


@dataclass(frozen=True, eq=False)
class Responses:
    table: Dataset
    # For each different stimulus, a row of the table and the talker.
    stimuli: np.ndarray
    talker: Labels
    # For each answer: its stimulus, its vowel as the production file labels it, and how often it was given.
    stimulus: np.ndarray
    vowel: Labels
    count: np.ndarray
    # Who gave each answer, where the table says so.
    listener: np.ndarray | None
    # The vowels that the listeners could answer with.
    options: tuple[str, ...]
    # How many rows have no response.
    blank: int


def responses_in(table: Dataset, production: Dataset) -> Responses:
    """Find a row per response, or a column of counts for each vowel."""
    vowels = production.vowel.names
    rows, vowel, count = _single_answers(table, vowels) if "response" in table.others else _counts(table, vowels)
    if not len(rows):
        raise NeedsOtherMapping(
            "responses",
            f"{table.name} has no responses. It needs a column named response, or a column of counts named after each "
            f"vowel ({listed(vowels)}).",
        )
    sound = np.zeros(len(table), np.int64)
    for values in (*table.cues.values(), *(point for track in table.tracks.values.values() for point in track.T)):
        sound = renumber(sound * len(table) + renumber(values))
    talker, listener = _talkers_and_listeners(table, sound)
    stimulus = renumber(sound * len(talker.names) + talker.codes)
    stimuli, blank = first_rows(stimulus), len(table) - len(rows) if "response" in table.others else 0
    answerer = None if listener is None else listener.codes[rows]
    options = vowel.names if "response" in table.others else tuple(name for name in vowels if name in table.table)
    return Responses(table, stimuli, talker.take(stimuli), stimulus[rows], vowel, count, answerer, options, blank)


def _single_answers(table: Dataset, vowels: tuple[str, ...]) -> tuple[np.ndarray, Labels, np.ndarray]:
    """Return the row, vowel and count of each answer in a column of responses."""
    blanks = [name for name in table.others["response"].names if name.casefold() in _NO_ANSWER and name not in vowels]
    rows = np.flatnonzero(~table.others["response"].among(blanks))
    answers = table.others["response"].take(rows)
    if unknown := [name for name in answers.names if name not in vowels]:
        raise InputError(
            f"The response {quoted(unknown[0])} is not a vowel of the data: {listed(vowels, 40)}. Write it as one of "
            "those, or leave its cells empty."
        )
    return rows, answers, np.ones(len(rows))


def _counts(table: Dataset, vowels: tuple[str, ...]) -> tuple[np.ndarray, Labels, np.ndarray]:
    """Return the row, vowel and count of each answer in columns that are named after the vowels."""
    counts = np.zeros((len(table), len(vowels)))
    for v, vowel in enumerate(vowels):
        if vowel in table.table:
            votes, is_text, _ = read_numbers(table.table[vowel], table.source.decimal)
            if is_text.any() or (votes < 0).any():
                raise InputError(f"The column {quoted(vowel)} of {table.name} should hold counts of responses.")
            counts[:, v] = np.nan_to_num(votes)
    if table.source.doubts != "note":
        _refuse_misnamed_counts(table, vowels, counts.sum(1))
    rows, answers = np.nonzero(counts)
    return rows, Labels(answers, vowels), counts[rows, answers]


def _refuse_misnamed_counts(table: Dataset, vowels: tuple[str, ...], totals: np.ndarray) -> None:
    """A column that brings every stimulus to the same number of responses holds responses too."""
    if len(totals) < 3 or not np.ptp(totals):
        return
    for name in (name for name in table.other_columns() if name not in vowels):
        votes, is_text, _ = read_numbers(table.table[name], table.source.decimal)
        if not is_text.any() and not np.ptp(totals + np.nan_to_num(votes)) and np.nanmin(votes) >= 0:
            raise InputError(
                f"The column {quoted(name)} of {table.name} holds responses, but is named after no vowel of the data: "
                f"{listed(vowels, 40)}. Rename it, or delete it if it is none of those."
            )


def _talkers_and_listeners(table: Dataset, sound: np.ndarray) -> tuple[Labels, Labels | None]:
    """Return who spoke and who listened in each row. `sound` numbers the different sets of cues."""
    pairs = renumber(sound * len(table.talker.names) + table.talker.codes)
    talkers_per_sound = np.bincount(sound[first_rows(pairs)])
    if np.median(talkers_per_sound) > 1:
        # Two talkers never make the very same sounds, so a column such as "participant" holds the listeners.
        return Labels.constant(table.name, len(table)), table.others.get("listener", table.talker)
    if "listener" in table.others or table.source.columns.get("listener") == "":
        return table.talker, table.others.get("listener")
    named = headers.named("listener", table.other_columns())
    return table.talker, table.labels(named[0]) if named else None
