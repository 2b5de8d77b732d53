"""The study that a command's options describe."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import inspect

from core.analyses import ANALYSES
from core.data.dataset import Dataset
from core.data.preparation import Preparation, usual_stage
from core.data.rules import Filter, in_list
from core.data.source import Source
from core.errors import InputError
from core.models import LISTENERS, Listener
from core.normalization import ACCOUNTS
from core.reading.files import read_text
from core.settings import Settings, converted, parameters
from core.study import OTHER_SOURCES, Describing, Split, Study
from core.words import listed, quoted
from vowelgui.cli import values
from vowelgui.cli.arguments import LISTENER_PREFIX, Options, flag, source

S = TypeVar("S", bound=Settings)

_READERS: dict[type, Callable[[str], object]] = {
    inspect.IntType: int,
    inspect.FloatType: float,
    inspect.BoolType: {"true": True, "false": False}.__getitem__,
}


def study_of(options: Options) -> Study:
    """Return the study. Its ranges are filters until `with_ranges_placed` sees the data."""
    study = _with_texts(Study(data=source(options), preparation=_preparation(options)), _given(Study, options))
    if "normalizers" in options:
        study = _with_accounts(study, options)
    if options.command == "describe":
        study = study.replace(describe=Describing(by=options.by, pairs=tuple(options.pairs)))
    if cues := getattr(options, "cues", None):
        study = study.replace(cues=tuple(cues))
    if options.command == "evaluate":
        split = _with_texts(Split(kind=options.split, test_talkers=options.test_talkers), _given(Split, options))
        study = study.replace(models=_listeners(options), split=split, subset_by=options.subset_by)
        study = with_answers(_with_analyses(study, options), options)
    return study.checked()


def with_ranges_placed(study: Study, dataset: Dataset) -> Study:
    """Move each range on a cue from the filters to the cleaning."""
    settings = study.preparation
    ranges = [rule for rule in settings.filters if rule.has_range]
    moved = tuple(rule for rule in ranges if usual_stage(rule.column, dataset, study.cues) == "cleaning")
    filters = tuple(rule for rule in settings.filters if rule not in moved)
    return study.replace(preparation=settings.replace(cleaning=settings.cleaning + moved, filters=filters))


def with_stop_lists(study: Study, dataset: Dataset, options: Options) -> tuple[Study, list[str]]:
    """Add a filter for each --stop-list, and say what it matched. A list may well name words that nobody said."""
    filters, notes = list(study.preparation.filters), []
    for column, file in (values.pair(text, "COLUMN=FILE") for text in options.stop_list):
        found, unknown = in_list(read_text(Path(file)), dataset.labels(column).names)
        if not found:
            raise InputError(f"Nothing that {file} lists is a value of {quoted(column)}.")
        filters.append(Filter(column=column, drop=tuple(found)))
        notes += [f"In the stop list, but not in the data: {listed(unknown, 12)}."] if unknown else []
    return study.replace(preparation=study.preparation.replace(filters=tuple(filters))), notes


def with_answers(study: Study, options: Options) -> Study:
    """Apply the options that every command which trains has, also over a saved study."""
    split = study.split.replace(women=options.women or study.split.women, men=options.men or study.split.men)
    study = study.replace(split=split, reference_talker=options.reference_talker or study.reference_talker)
    return study.deciding_by(options.decision) if options.decision else study


def _with_accounts(study: Study, options: Options) -> Study:
    """Read -n. An account of the user's own is chosen too, unless it serves only in a chain."""
    own = tuple(options.own_account)
    names = tuple(ACCOUNTS) if options.normalizers == ("all",) else options.normalizers or study.normalizers
    chained = [name for each in own for name in each.chain]
    return study.replace(normalizers=(*names, *(a.name for a in own if a.name not in chained)), own_accounts=own)


def _preparation(options: Options) -> Preparation:
    kept = [Filter(column=column, keep=values.names(names)) for column, names in map(values.pair, options.keep)]
    dropped = [Filter(column=column, drop=values.names(names)) for column, names in map(values.pair, options.drop)]
    preparation = Preparation(
        cleaning=tuple(map(values.discarding, options.discard)),
        filters=(*kept, *dropped, *map(values.span, options.range)),
        points=options.points,
        require=options.require,
        exclude=options.exclude,
        rename=dict(values.pair(text, "OLD=NEW") for text in options.rename),
    )
    return _with_texts(preparation, _given(Preparation, options))


def _listeners(options: Options) -> tuple[Listener, ...]:
    """Read --model, where NAME:SETTING=VALUE gives one listener settings of its own over those of the options."""
    listeners, used = [], set[str]()
    for text in options.model:
        name, *own = text.split(":")
        if name not in LISTENERS:
            raise InputError(f"There is no model {quoted(name)}. The models are {listed(LISTENERS)}.")
        shared = _given(LISTENERS[name], options, LISTENER_PREFIX)
        pairs = [values.pair(setting, "SETTING=VALUE") for setting in own]
        listeners.append(
            _with_texts(LISTENERS[name](), shared | {key.replace("-", "_"): value for key, value in pairs})
        )
        used |= set(shared)
    for name, listener in LISTENERS.items():
        if stray := _given(listener, options, LISTENER_PREFIX).keys() - used:
            raise InputError(f"{flag(min(stray))} needs --model {name}.")
    return tuple(listeners)


def _with_analyses(study: Study, options: Options) -> Study:
    for analysis in ANALYSES.values():
        if analysis.option not in OTHER_SOURCES:
            study = study.with_setting(analysis.option, getattr(options, analysis.option) or None)
    for field in (field for field in OTHER_SOURCES if getattr(options, field)):
        columns = dict(values.pair(text, "ROLE=COLUMN") for text in getattr(options, f"{field}_map"))
        study = study.replace(**{field: Source(files=tuple(getattr(options, field)), columns=columns)})
    if options.stimuli and options.continuum:
        raise InputError("Give either --stimuli or --continuum.")
    if options.match and not (options.test_on or options.test_where or options.continue_on):
        raise InputError("--match needs --test-on, --test-where or --continue-on.")
    split = study.split.replace(test_where=tuple(map(values.condition, options.test_where)))
    return study.replace(sounds=options.continuum, matches=values.matches(options.match), split=split)


def _given(settings: type[Settings], options: Options, prefix: str = "") -> dict[str, str]:
    """Return the text of those of a group's settings that the options give."""
    texts = {parameter.name: getattr(options, prefix + parameter.name, None) for parameter in parameters(settings)}
    return {name: text for name, text in texts.items() if text is not None}


def _with_texts(settings: S, texts: dict[str, str]) -> S:
    """Return a copy with settings that are given as text."""
    kinds = {field.name: field.type for field in msgspec.structs.fields(settings)}
    reader = {parameter.name: _READERS.get(type(parameter.type)) for parameter in parameters(type(settings))}
    changes = {}
    for name, text in texts.items():
        if name not in kinds:
            raise InputError(f"There is no setting {quoted(name)}. There are {listed(kinds, 20)}.")
        try:
            changes[name] = converted((reader.get(name) or str)(text), kinds[name], name)
        except (ValueError, KeyError):
            raise InputError(f"The setting {quoted(name)} cannot be {quoted(text)}.") from None
    return settings.replace(**changes)
