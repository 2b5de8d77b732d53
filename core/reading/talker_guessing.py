"""Doubts about the talker. Taking several for one would spoil every account in silence, so each is a question."""

import numpy as np

from core.data.labels import Labels
from core.data.notation import as_labels, read_labels
from core.data.vocabulary import MISSING
from core.reading import headers
from core.reading.table import Table
from core.words import quoted

# Guesses look at this many rows.
SAMPLE_ROWS = 20_000


def namesake_questions(table: Table, columns: dict[str, str], spare: list[str]) -> list[str]:
    """Ask if talkers' names start again in each group. Man 1 and woman 1 are two, but 1 in two languages may be one."""
    groupings = [*filter(None, [columns.get("gender")]), *headers.named("group", spare)]
    if not groupings:
        return []
    talker = read_labels(columns["talker"], table.columns)
    for name in groupings:
        shared = _in_several_groups(talker, read_labels(name, table.columns))
        if name != columns.get("gender"):
            shared = [each for each in shared if each[-1:].isdecimal()]
        if 3 * len(shared) >= len(talker.names):
            return [
                f"Talker {quoted(shared[0])} comes under several values of {quoted(name)}. Choose "
                f"{name}+{columns['talker']} as the talker if those are different people, "
                f"or {columns['talker']} if not."
            ]
    return []


def unnamed_talker_questions(table: Table, columns: dict[str, str], spare: list[str]) -> list[str]:
    """Ask if a table with no recognized talker column shows any sign of several talkers."""
    advice = "Choose the talker column, or say that there is none."
    if columns.get("gender") and len(read_labels(columns["gender"], table.columns).names) > 1:
        return [f"No talker column was recognized, yet {quoted(columns['gender'])} has several values. {advice}"]
    vowel = read_labels(columns["vowel"], table.columns)
    if len(vowel.names) < 3:
        return []
    counters = {*headers.named("time", spare), *headers.named("token", spare)} - {"id", "ID"}
    for name in spare:
        if name in counters or headers.formant(name):
            continue
        if _each_has_most_vowels(as_labels(table.columns[name].slice(0, SAMPLE_ROWS)), vowel.codes[:SAMPLE_ROWS]):
            return [f"No talker column was recognized, but {quoted(name)} could be one. {advice}"]
    return []


def _in_several_groups(talker: Labels, group: Labels) -> list[str]:
    """List the talkers who come under more than one group."""
    known = ~group.among(MISSING)
    some_group = np.full(len(talker.names), -1)
    some_group[talker.codes[known]] = group.codes[known]
    differs = known & (some_group[talker.codes] != group.codes)
    return [talker.names[code] for code in np.unique(talker.codes[differs])]


def _each_has_most_vowels(values: Labels, vowel: np.ndarray) -> bool:
    """Say whether a column has several values that each go with most vowels, as talkers do."""
    pairs = np.unique(values.codes.astype(np.int64) * (vowel.max() + 1) + vowel)
    return len(values.names) > 1 and len(pairs) >= 0.8 * len(values.names) * len(np.unique(vowel))
