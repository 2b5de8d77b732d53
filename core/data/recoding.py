"""New labels for tokens: the groups of a cut, and the vowels of some rules."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.data import transcription
from core.data.additions import Cut, Recode
from core.data.dataset import Dataset
from core.data.labels import Labels, tidy
from core.data.matching import rejected_by
from core.data.rules import Filter
from core.data.tokens import Tokens
from core.errors import InputError, NoSuchValue
from core.words import counted, listed, quoted


def even_cut(name: str, dataset: Dataset) -> Cut:
    """Cut a column at round numbers that part the talkers, or else the tokens, about evenly in three."""
    values = dataset.talker_columns.get(name, dataset.column(name)).numbers.values
    decimals = int(1 - np.floor(np.log10(np.nanstd(values) or 1)))
    decimals = decimals if np.nansum(values % 1) else min(decimals, 0)
    return Cut(column=name, edges=tuple(np.unique(np.nanquantile(values, [1 / 3, 2 / 3]).round(decimals)).tolist()))


def groups_of(cut: Cut, dataset: Dataset) -> Labels:
    """Return each token's group, such as 1900–1949. One without a number has none."""
    values, edges = dataset.column(cut.column).numbers.values, np.unique(cut.edges)
    present = values[~np.isnan(values)]
    if not len(present) or not len(edges):
        raise NoSuchValue(f"{quoted(cut.column)} cannot be cut: that takes numbers, and an edge between them.")
    lows, highs = [min(present.min(), edges[0]), *edges], [*edges, max(present.max(), edges[-1])]
    are_whole = not (present % 1).any() and not (edges % 1).any()
    names = []
    for i, (low, high) in enumerate(zip(lows, highs, strict=True)):
        if i == len(edges):
            names.append(f"{low:.10g}–{high:.10g}")
        else:
            names.append(f"{low:.10g}–{high - 1:.10g}" if are_whole else f"{low:.10g} to under {high:.10g}")
    codes = np.where(np.isnan(values), len(names), np.searchsorted(edges, values, side="right"))
    return Labels.of(codes, [*names, ""]).take(np.arange(len(values)))


def caught_by(rule: Recode, dataset: Dataset) -> np.ndarray:
    """Mask the tokens that a rule is for. AE also stands for AE0, AE1 and AE2."""
    wanted = set(map(tidy, rule.vowels))
    names = [name for name in dataset.vowel.names if not wanted or {name, transcription.strip_stress(name)} & wanted]
    caught, tokens = dataset.vowel.among(names), Tokens.of(dataset, dataset.vowel, ())
    for condition in rule.where:
        caught &= ~rejected_by(_in_its_case(condition, dataset), tokens, must_occur=False)
    return caught


def count_caught(dataset: Dataset, rules: Sequence[Recode]) -> list[int]:
    """Count the tokens that each rule catches before any other does."""
    return _counts(_rule_of_each_token(dataset, rules), rules)


def before_recoding(dataset: Dataset) -> Dataset:
    """Return a dataset with the vowels of its files."""
    if dataset.recoded_by and dataset.base:
        return replace(dataset, vowel=dataset.base.vowel, recoded_by=(), _derived={})
    return dataset


def recoded(dataset: Dataset, rules: Sequence[Recode]) -> Dataset:
    """Give the tokens that the rules catch their new vowels, with a note on each rule."""
    if not all(tidy(rule.to) for rule in rules):
        raise InputError("A rule for recoding needs the new name of its vowel.")
    first, own = _rule_of_each_token(dataset, rules), dataset.vowel
    codes = np.where(first < 0, own.codes, len(own.names) + first)
    vowel = Labels.of(codes, [*own.names, *(tidy(rule.to) for rule in rules)]).take(np.arange(len(codes)))
    counts = _counts(first, rules)
    notes = [
        f"Recoded {counted(count, 'token')}: {rule.describe()}." for rule, count in zip(rules, counts, strict=True)
    ]
    if absent := [value for rule in rules for value in _absent_values(rule, dataset)]:
        notes.append(f"Named in a rule, but not in the data: {listed(dict.fromkeys(absent), 12)}.")
    return replace(dataset, vowel=vowel, recoded_by=tuple(rules), added=(*dataset.added, *notes), _derived={})


def _rule_of_each_token(dataset: Dataset, rules: Sequence[Recode]) -> np.ndarray:
    """Return the position of the first rule that catches each token, or −1. Every rule sees the file's own labels."""
    first, dataset = np.full(len(dataset), -1), before_recoding(dataset)
    for i, rule in enumerate(rules):
        first[caught_by(rule, dataset) & (first < 0)] = i
    return first


def _in_its_case(condition: Filter, dataset: Dataset) -> Filter:
    """Put a condition's values in capitals if its column is, as FAVE's words are. Elsewhere N and n may differ."""
    if not (condition.keep or condition.drop) or not "".join(dataset.labels(condition.column).names).isupper():
        return condition
    return condition.replace(keep=tuple(map(str.upper, condition.keep)), drop=tuple(map(str.upper, condition.drop)))


def _absent_values(rule: Recode, dataset: Dataset) -> list[str]:
    """List the vowels and values of a rule that no token has. They may be mistyped."""
    vowels = {*dataset.vowel.names, *map(transcription.strip_stress, dataset.vowel.names)}
    absent = [name for name in rule.vowels if tidy(name) not in vowels]
    for condition in (_in_its_case(each, dataset) for each in rule.where if each.keep or each.drop):
        values = set(dataset.labels(condition.column).names)
        absent += [name for name in (*condition.keep, *condition.drop) if tidy(name) not in values]
    return absent


def _counts(first: np.ndarray, rules: Sequence[Recode]) -> list[int]:
    return np.bincount(first + 1, minlength=len(rules) + 1)[1:].tolist()
