"""How likely each vowel is to be heard in each of some stimuli, and where along them one gives way to another."""

from dataclasses import replace

import numpy as np
import pandas as pd

from core.analyses.analysis import Analysis, Context
from core.analyses.predicting import Predictor
from core.analyses.stimuli import Stimuli
from core.data.dataset import Dataset
from core.data.labels import Labels
from core.data.notation import find_header
from core.data.numbers import read_numbers
from core.errors import InputError
from core.evaluation.design import Condition
from core.reading.load import from_sounds
from core.tables import Columns, stack
from core.words import counted


def identification(context: Context) -> pd.DataFrame:
    """Return a row for each listener, account, cue set, stimulus and vowel."""
    design, study, notes = context.design, context.design.study, context.notes
    table = context.tables.get("stimuli") or from_sounds(study.sounds)
    voice = study.reference_talker if "stimuli" in context.tables else study.voice or study.reference_talker
    stimuli = Stimuli.of(table, np.arange(len(table)), table.talker, design.prepared, voice)
    notes += stimuli.notes
    notes += [
        f"{counted(count, 'row')} of {table.name} dropped: {why}." for why, count in table.dropped_counts().items()
    ]
    if len(design.tokens.talker.names) == 1:
        stimuli = replace(stimuli, holds_out=False)
    continuum, predictor = _continua(table), Predictor(context, stimuli, "Hearing the stimuli")
    step, order = _steps(table, continuum, notes)
    parts, boundaries = list[Columns](), list[Columns]()
    for condition in design.whole_conditions():
        rows = order[stimuli.complete(condition.cues, design.prepared.speech)[order]]
        if lost := len(order) - len(rows):
            notes.append(f"{lost:,} of the stimuli lack a cue of {condition.name}, and are left out of it.")
        if not len(rows):
            continue
        vowels = np.array(condition.vowel.names, object)
        which, vowel = rows.repeat(len(vowels)), np.tile(np.arange(len(vowels)), len(rows))
        about = stimuli.columns(condition.cues, which) | {"continuum": continuum.texts()[which], "step": step[which]}
        for name, _, listener in study.variants.values():
            for account, prediction in predictor.predict(listener, condition, rows, "hearing the stimuli").items():
                lapse, where = (
                    prediction.hearings[0].model.lapse,
                    {"model": name, "normalizer": account, "cues": condition.name},
                )
                heard = (1 - lapse) * prediction.probabilities() + lapse / len(vowels)
                parts.append(where | about | {"vowel": vowels[vowel], "probability": heard[which, vowel]})
                boundaries.append(where | _boundaries(heard, rows, continuum, step, stimuli, condition))
    if not parts:
        raise InputError(f"The stimuli cannot be heard. {notes[-1]}")
    context.more["boundaries"] = stack(boundaries)
    return stack(parts)


def _continua(table: Dataset) -> Labels:
    """Return the series that each stimulus is a step of: its talker's, or the one that a column names."""
    column = find_header("continuum", table.table) or find_header("series", table.table)
    if column and len(table.talker.names) > 1:
        return table.talker.joined(table.labels(column))
    return table.labels(column) if column else table.talker


def _steps(table: Dataset, continuum: Labels, notes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Return each stimulus's step, from a column of that name or else its row, and the stimuli in order of those."""
    rows = pd.DataFrame({"continuum": continuum.codes, **table.cues})
    rows["step"] = rows.groupby("continuum").cumcount() + 1
    if column := find_header("step", table.table):
        steps = pd.to_numeric(read_numbers(table.table[column], table.source.decimal)[0], downcast="integer")
        numbered = rows.assign(step=steps).drop_duplicates()
        if np.isnan(steps).any() or numbered.duplicated(["continuum", "step"]).any():
            notes.append(f"The column {column} gives no number of its own to each sound, so the steps are the rows.")
        else:
            if len(numbered) < len(rows):
                notes.append(f"Left out as repeats of a step: {counted(len(rows) - len(numbered), 'row')}.")
            return steps, numbered.sort_values(["continuum", "step"]).index.to_numpy()
    return rows["step"].to_numpy(), rows.sort_values(["continuum", "step"]).index.to_numpy()


def _boundaries(
    heard: np.ndarray, rows: np.ndarray, continuum: Labels, step: np.ndarray, stimuli: Stimuli, condition: Condition
) -> Columns:
    """Return a row for each pair of neighbouring steps whose likeliest vowels differ, where the two tie."""
    winner, before, after = heard.argmax(1), rows[:-1], rows[1:]
    is_boundary = (winner[before] != winner[after]) & (continuum.codes[before] == continuum.codes[after])
    before, after, logs = before[is_boundary], after[is_boundary], np.log(heard.clip(1e-12))
    old, new = winner[before], winner[after]
    # The log odds of the two are taken to change evenly between the steps, as on a logistic curve.
    lead, lag = logs[before, old] - logs[before, new], logs[after, new] - logs[after, old]
    share = np.divide(lead, lead + lag, out=np.full(len(lead), 0.5), where=lead + lag > 0)
    starts, ends = ({"step": step[each]} | stimuli.columns(condition.cues, each) for each in (before, after))
    vowels = np.array(condition.vowel.names, object)
    places = {name: starts[name] + share * (ends[name] - starts[name]) for name in starts if name != "stimulus"}
    return {"continuum": continuum.texts()[before], "from_vowel": vowels[old], "to_vowel": vowels[new]} | places


ANALYSIS = Analysis(
    "stimuli",
    "Stimuli",
    "Every vowel's probability for some unlabelled sounds, such as a continuum, and the boundaries along it",
    identification,
    measure="probability",
    asks="stimuli",
    method="The models also heard some stimuli ({setting}). A boundary lies where the log odds of two vowels, "
    "interpolated between neighbouring steps, are 0.",
    more={"boundaries": "Boundaries of the stimuli"},
)
