"""How well each account predicts what real listeners answered."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from core.analyses.training import train_accounts
from core.data.columns import renumber
from core.data.dataset import Dataset
from core.data.labels import Labels
from core.data.load import load
from core.data.long_tables import first_rows
from core.data.numbers import read_numbers
from core.data.source import Source
from core.data.tokens import Tokens
from core.data.tracks import Tracks
from core.errors import InputError, NeedsMapping, Unsupported
from core.evaluation.design import Condition, Design
from core.monitor import Monitor
from core.normalization import ACCOUNTS
from core.words import counted, listed, quoted


class Responses(NamedTuple):
    source: Source
    table: Dataset
    # A row of the table for each different stimulus.
    stimuli: np.ndarray
    # Stimuli × the vowels of the production data, under their labels in the file.
    counts: np.ndarray


def read_responses(source: Source, production: Dataset, monitor: Monitor) -> Responses:
    """From a row per response, or from a column of counts for each vowel."""
    table = load(source, monitor, needs_vowel=False)
    vowels = production.vowel.names
    stimulus = table.talker.codes.astype(np.int64)
    for values in (*table.cues.values(), *(point for track in table.tracks.values.values() for point in track.T)):
        stimulus = renumber(stimulus * len(table) + renumber(values))
    counts = np.zeros((stimulus.max() + 1, len(vowels)))
    if answers := table.others.get("response"):
        given = ~answers.among(["", "NA"])
        answers = answers.take(np.flatnonzero(given))
        if unknown := [name for name in answers.names if name not in vowels]:
            raise InputError(f"The response {quoted(unknown[0])} is not a vowel of the data: {listed(vowels, 40)}.")
        np.add.at(counts, (stimulus[given], np.array([vowels.index(n) for n in answers.names], int)[answers.codes]), 1)
    for v, vowel in enumerate(vowels):
        if not answers and vowel in table.table:
            votes, is_text, _ = read_numbers(table.table[vowel], source.decimal)
            if is_text.any() or (votes < 0).any():
                raise InputError(f"The column {quoted(vowel)} of {table.name} should hold counts of responses.")
            counts[:, v] = np.bincount(stimulus, np.nan_to_num(votes))
    if not counts.any():
        raise NeedsMapping(
            f"{table.name} has no responses. It needs a column named response, or a column of counts named after each "
            f"vowel ({listed(vowels)})."
        )
    return Responses(table.source, table, first_rows(stimulus), counts)


def listener_fit(design: Design, responses: Responses, monitor: Monitor, notes: list[str]) -> pd.DataFrame:
    """Each listener trains on all the production data. Best first within each model and cue set."""
    study = design.study
    both, basis = _with_stimuli(design, responses, notes)
    training = np.arange(len(both)) < len(design.tokens)
    if (answers := responses.table.others.get("response")) and (blank := answers.among(["", "NA"]).sum()):
        notes.append(f"{counted(blank, 'row')} of {responses.table.name} left out: no response.")
    jobs = [(listener, condition) for listener in study.models for condition in design.whole_conditions()]
    rows = []
    for i, (listener, condition) in enumerate(jobs):
        complete = both.has_all(condition.cues)[~training]
        counts = _counts(design, condition, responses) * complete[:, None]
        if not counts.any():
            raise InputError(f"No stimulus of {responses.table.name} has all of {condition.name} and a response.")
        if lost := responses.counts.sum() - counts.sum():
            notes.append(
                f"{lost:,.0f} responses left out of {condition.name}: a cue is missing or the vowel is excluded."
            )
        used = counts.any(1)
        counts, stimuli = counts[used], np.flatnonzero(~training)[used]
        skipped: dict[str, str] = {}
        learners = study.learners if listener.stochastic else 1
        cues, heard = {}, dict[str, np.ndarray]()
        for learner in range(learners):
            monitor.progress((i + learner / learners) / len(jobs), "Fitting listeners' responses")
            for name, model in train_accounts(design, listener, condition, None, monitor, skipped, learner).items():
                try:
                    if name not in cues:
                        cues[name] = study.fit(name, both, basis, training).matrix(condition.cues, stimuli)
                    heard[name] = heard.get(name, 0.0) + model.probabilities(cues[name]) / learners
                except Unsupported as reason:
                    notes.append(f"Skipped {name} in the fit to listeners: {reason}.")
        which = {"model": listener.name(), "cues": condition.name}
        fits: list[dict[str, Any]] = [{"normalizer": name} | which | _fit(counts, p) for name, p in heard.items()]
        fits.sort(key=lambda fit: -fit["log_likelihood"])
        rows += [
            fit | {"rank": rank, "needs_labels": ACCOUNTS[fit["normalizer"]].needs_labels}
            for rank, fit in enumerate(fits, 1)
        ]
    if not rows:
        raise InputError("The responses cannot be fitted: the data supports none of the chosen accounts.")
    table = pd.DataFrame(rows)
    return table[["model", *table.columns.drop("model")]]


def _fit(counts: np.ndarray, heard: np.ndarray) -> dict[str, Any]:
    from scipy.optimize import minimize_scalar
    from scipy.special import xlogy

    total, vowels = counts.sum(), counts.shape[1]
    best = minimize_scalar(
        lambda lapse: -xlogy(counts, (1 - lapse) * heard + lapse / vowels).sum() / total,
        bounds=(0, 1),
        options={"xatol": 1e-7},
    )
    return {
        "log_likelihood": -best.fun,
        "lapse": best.x,
        "floor": -np.log(vowels),
        "ceiling": xlogy(counts, counts / counts.sum(1, keepdims=True)).sum() / total,
        "responses": round(total),
        "stimuli": len(counts),
    }


def _counts(design: Design, condition: Condition, responses: Responses) -> np.ndarray:
    """Stimuli × the listener's vowels, after the study's renaming and merging."""
    renamed = [design.study.preparation.vowel_name(label) for label in design.prepared.dataset.vowel.names]
    return responses.counts @ (np.array(renamed, object)[:, None] == np.array(condition.vowel.names, object))


def _with_stimuli(design: Design, responses: Responses, notes: list[str]) -> tuple[Tokens, np.ndarray]:
    """The production tokens followed by the stimuli, and which of them talkers' parameters are fitted on."""
    tokens, table, rows = design.tokens, responses.table, responses.stimuli
    preparation = design.study.preparation
    cues = table.cues | (table.tracks.average(preparation.points) if preparation.points and table.tracks.points else {})
    talker = table.talker.take(rows)
    known = talker.among(tokens.talker.names)
    if strangers := talker.take(np.flatnonzero(~known)).names:
        notes.append(f"The stimuli of {listed(strangers)} are normalized on themselves: the data has no such talker.")
    absent = np.full(len(table), np.nan)
    both = Tokens(
        np.arange(len(tokens) + len(rows)),
        Labels.concatenate([tokens.talker, talker]),
        Labels.concatenate([tokens.vowel, table.vowel.take(rows).renamed(preparation.vowel_name)]),
        {cue: np.concatenate([values, cues.get(cue, absent)[rows]]) for cue, values in tokens.cues.items()},
        Tracks.concatenate([tokens.tracks, table.tracks.take(rows)], [len(tokens), len(rows)]),
    )
    return both, np.concatenate([np.ones(len(tokens), bool), ~known])
