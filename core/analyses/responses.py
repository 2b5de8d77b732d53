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

_BLANK = ("", "NA")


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
    return Responses(table, stimuli, talker.take(stimuli), stimulus[rows], vowel, count, answerer, blank)


def _single_answers(table: Dataset, vowels: tuple[str, ...]) -> tuple[np.ndarray, Labels, np.ndarray]:
    """Return the row, vowel and count of each answer in a column of responses."""
    rows = np.flatnonzero(~table.others["response"].among(_BLANK))
    answers = table.others["response"].take(rows)
    if unknown := [name for name in answers.names if name not in vowels]:
        raise InputError(f"The response {quoted(unknown[0])} is not a vowel of the data: {listed(vowels, 40)}.")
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
    rows, answers = np.nonzero(counts)
    return rows, Labels(answers, vowels), counts[rows, answers]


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
