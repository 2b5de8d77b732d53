"""Preparing data that has changed under a study: what no longer applies is passed over, and named."""

from collections.abc import Container, Iterable
from dataclasses import replace

from core.data.dataset import Dataset
from core.data.exclusions import TokenMark, as_numbers
from core.data.labels import tidy
from core.data.preparation import STAGES, Preparation, Prepared, prepare
from core.data.rules import Filter
from core.data.tokens import Tokens
from core.data.tracks import point_name
from core.errors import NoSuchValue
from core.words import counted, listed, quoted


def prepare_leniently(dataset: Dataset, settings: Preparation) -> Prepared:
    """Prepare with those of the settings that apply. They become the result's `preparation`."""
    lapsed: list[str] = []

    def present(names: Iterable[str], known: Container[str], setting: str) -> tuple[str, ...]:
        if gone := [name for name in names if name not in known]:
            lapsed.append(f"{setting} {listed(map(quoted, gone), 4)}, which the data does not have")
        return tuple(name for name in names if name in known)

    for stage in STAGES:
        rules = []
        for rule in getattr(settings, stage):
            values = _values(rule, dataset)
            if values is None:
                lapsed.append(f"the rule on {quoted(rule.column)}, a column that the data does not have")
                continue
            setting = f"the rule on {quoted(rule.column)} for"
            keep, drop = (present([*map(tidy, names)], values, setting) for names in (rule.keep, rule.drop))
            if keep or drop or rule.has_range:
                rules.append(rule.replace(keep=keep, drop=drop))
        settings = settings.replace(**{stage: tuple(rules)})

    renamed = present(settings.rename, dataset.vowel.names, "renaming")
    points = present([*map(point_name, settings.points)], dataset.tracks.points, "the time point")
    measured = [cue for cue in settings.require if _has_cue(dataset, cue)]
    required = present(settings.require, measured, "requiring")
    exclude = as_numbers(settings.exclude, dataset)
    if gone := [each.describe() for each in exclude if isinstance(each, TokenMark)]:
        lapsed.append(f"excluding {counted(len(gone), 'token')} that the data does not have: {listed(gone, 3)}")
    settings = settings.replace(
        rename={name: settings.rename[name] for name in renamed},
        points=points,
        require=required,
        exclude=tuple(each for each in exclude if isinstance(each, int)),
    )
    return replace(prepare(dataset, settings), lapsed=tuple(f"No longer applies: {what}." for what in lapsed))


def _has_cue(dataset: Dataset, name: str) -> bool:
    try:
        Tokens.of(dataset, dataset.vowel, ()).has(name)
    except NoSuchValue:
        return False
    return True


def _values(rule: Filter, dataset: Dataset) -> set[str] | None:
    """Return the values that a rule could name, or None if its column is gone."""
    if rule.column in (*dataset.cues, *dataset.other_tracks) and not (rule.keep or rule.drop):
        return set()
    try:
        return set(dataset.labels(rule.column).names)
    except NoSuchValue:
        return None
