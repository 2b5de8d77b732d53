"""How well each account predicts what real listeners answered."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd

from core.analyses.analysis import Analysis, Context
from core.analyses.predicting import Prediction, Predictor
from core.analyses.responses import Responses, responses_in
from core.analyses.stimuli import Stimuli
from core.errors import InputError
from core.evaluation.design import Condition, Design
from core.evaluation.intervals import Interval, jackknife_variance, t_quantile
from core.models import Listener
from core.monitor import Monitor
from core.tables import Columns, stack
from core.words import counted, listed

_NOISES = [0.0, *np.geomspace(0.002, 4, 24).tolist()]
# A difference in log-likelihood below this is the fit's own imprecision.
_NO_DIFFERENCE = 1e-5


@dataclass(frozen=True, eq=False)
class Answers:
    """The answers that one condition can be scored on."""

    stimulus: np.ndarray
    # Among the condition's vowels.
    vowel: np.ndarray
    count: np.ndarray
    listener: np.ndarray | None
    # Masks the condition's vowels that could be answered with.
    offered: np.ndarray

    def mean(self, values: np.ndarray) -> Interval:
        """Average a value per answer. The interval leaves out each stimulus in turn, and each listener."""
        total, weight = self.count @ values, self.count.sum()
        variances, freedoms = [], []
        for unit in (self.stimulus, self.listener):
            if unit is None:
                continue
            sums, weights = np.bincount(unit, self.count * values), np.bincount(unit, self.count)
            if np.count_nonzero(weights) > 1:
                without_each = (total - sums[weights > 0]) / (weight - weights[weights > 0])
                variances.append(jackknife_variance(without_each))
                freedoms.append(len(without_each) - 1)
        if not np.ptp(self.stimulus):
            reach = np.nan
        elif not sum(variances):
            reach = 0.0
        else:
            # Satterthwaite's degrees of freedom for a sum of variances.
            freedom = sum(variances) ** 2 / (np.square(variances) / freedoms).sum()
            reach = t_quantile(freedom) * np.sqrt(sum(variances))
        return Interval(total / weight, total / weight - reach, total / weight + reach)


def listener_fit(context: Context) -> pd.DataFrame:
    """Return a row for each listener, cue set and account, best first. No listener trains on a stimulus's talker."""
    design, study, notes = context.design, context.design.study, context.notes
    responses = responses_in(context.tables["responses"], design.prepared.dataset)
    stimuli = Stimuli.of(responses.table, responses.stimuli, responses.talker, design.prepared, study.reference_talker)
    notes += stimuli.notes
    if responses.blank:
        notes.append(f"{counted(responses.blank, 'row')} of {responses.table.name} left out: no response.")
    if study.subset_by:
        notes.append("The fit to listeners is for all subsets together, as the listeners could answer with any vowel.")
    predictor, rows, predictions = Predictor(context, stimuli, "Fitting listeners' responses"), [], list[Columns]()
    for name, _, listener in study.variants.values():
        for condition in design.whole_conditions():
            answers, where = (
                _answers(design, condition, responses, stimuli, notes),
                {"model": name, "normalizer": "", "cues": condition.name},
            )
            found = predictor.predict(listener, condition, np.unique(answers.stimulus), "the fit to listeners")
            fits = {account: _best_fit(answers, each, listener, context.monitor) for account, each in found.items()}
            for row in _ranked(answers, fits):
                rows.append(where | row | {"needs_labels": study.accounts[row["normalizer"]].needs_labels})
            for account, fit in fits.items():
                predictions.append(where | {"normalizer": account} | _beside_observed(fit, answers, stimuli, condition))
    context.more["listener_predictions"] = stack(predictions)
    if not rows:
        raise InputError(f"The responses cannot be fitted. {notes[-1]}")
    return pd.DataFrame(rows)


def _answers(design: Design, condition: Condition, responses: Responses, stimuli: Stimuli, notes: list[str]) -> Answers:
    """Keep the answers that name one of the condition's vowels, to a stimulus that has its cues."""
    vowel = responses.vowel.renamed(design.study.preparation.vowel_name).places_in(condition.vowel.names)
    used = (vowel >= 0) & stimuli.complete(condition.cues, design.prepared.speech)[responses.stimulus]
    if not used.any():
        raise InputError(f"No stimulus of {responses.table.name} has all of {condition.name} and a response.")
    if lost := responses.count[~used].sum():
        notes.append(f"{lost:,.0f} responses left out of {condition.name}: a cue is missing or the vowel is excluded.")
    listener = None if responses.listener is None else responses.listener[used]
    offered = np.isin(condition.vowel.names, [design.study.preparation.vowel_name(name) for name in responses.options])
    if offered.sum() < 2:
        offered[:] = True
    elif not offered.all():
        notes.append(
            f"The responses are to {listed(compress(condition.vowel.names, offered), 30)} only, so the models choose "
            "among just those too."
        )
    return Answers(responses.stimulus[used], vowel[used], responses.count[used], listener, offered)


class Fit(NamedTuple):
    # Stimuli × vowels, with the lapses.
    probabilities: np.ndarray
    lapse: float
    noise: float
    loss: float


def _best_fit(answers: Answers, prediction: Prediction, listener: Listener, monitor: Monitor) -> Fit:
    """Find the share of guesses, and if wanted the perceptual noise, under which the answers are likeliest."""
    # It takes a fifth of a second to import, which only this analysis should cost.
    from scipy.optimize import minimize_scalar

    def under(noise: float) -> Fit:
        monitor.check()
        heard = prediction.probabilities(noise if listener.fits_noise else None).clip(1e-300) * answers.offered
        heard, guess = heard / heard.sum(1, keepdims=True), 1 / answers.offered.sum()
        given = heard[answers.stimulus, answers.vowel]

        def loss(lapse: float) -> float:
            return float(-np.average(np.log((1 - lapse) * given + lapse * guess), weights=answers.count))

        lapse = float(minimize_scalar(loss, bounds=(0, 1), options={"xatol": 1e-7}).x)
        return Fit((1 - lapse) * heard + lapse * guess * answers.offered, lapse, noise, loss(lapse))

    if not listener.fits_noise:
        return under(getattr(listener, "perceptual_noise", np.nan))
    # The two can stand in for each other, which makes local optima. So a grid comes first.
    fits = [under(noise) for noise in _NOISES]
    best = int(np.argmin([fit.loss for fit in fits]))
    bounds = _NOISES[max(best - 1, 0)], _NOISES[min(best + 1, len(fits) - 1)]
    refined = under(minimize_scalar(lambda noise: under(noise).loss, bounds=bounds).x)
    return min(fits[best], refined, key=lambda fit: fit.loss)


def _beside_observed(fit: Fit, answers: Answers, stimuli: Stimuli, condition: Condition) -> Columns:
    """Return a row for each stimulus and vowel."""
    counts, names = np.zeros_like(fit.probabilities), np.array(condition.vowel.names, object)
    np.add.at(counts, (answers.stimulus, answers.vowel), answers.count)
    rows, vowel = np.nonzero(counts.sum(1, keepdims=True) * answers.offered)
    totals = counts.sum(1)[rows]
    shares = {
        "observed": counts[rows, vowel] / totals,
        "predicted": fit.probabilities[rows, vowel],
        "responses": totals.round().astype(int),
    }
    return (
        stimuli.columns(condition.cues, rows)
        | {"talker": stimuli.tokens.talker.texts()[rows], "vowel": names[vowel]}
        | shares
    )


def _ranked(answers: Answers, fits: dict[str, Fit]) -> Iterator[Columns]:
    """Yield each account's fit, best first, with its paired difference from the best."""
    logs = {account: np.log(fit.probabilities[answers.stimulus, answers.vowel]) for account, fit in fits.items()}
    ranked = sorted(logs, key=lambda account: -answers.count @ logs[account])
    same_answer = np.unique(answers.stimulus * len(answers.offered) + answers.vowel, return_inverse=True)[1]
    alike = np.bincount(same_answer, answers.count)[same_answer]
    shares = alike / np.bincount(answers.stimulus, answers.count)[answers.stimulus]
    for rank, account in enumerate(ranked, 1):
        fit, behind = answers.mean(logs[account]), answers.mean(logs[account] - logs[ranked[0]])
        yield {
            "normalizer": account,
            "log_likelihood": fit.value,
            "lapse": fits[account].lapse,
            "perceptual_noise": fits[account].noise,
            "ci_low": fit.low,
            "ci_high": min(fit.high, 0),
            "difference_from_best": behind.value,
            "difference_low": behind.low,
            "difference_high": behind.high,
            "could_be_best": not behind.high < -_NO_DIFFERENCE,
            "floor": -np.log(answers.offered.sum()),
            "ceiling": np.average(np.log(shares), weights=answers.count),
            "responses": round(answers.count.sum()),
            "stimuli": len(np.unique(answers.stimulus)),
            "ci_unit": "stimuli" if answers.listener is None else "stimuli and listeners",
            "rank": rank,
        }


ANALYSIS = Analysis(
    "listener_fit",
    "Fit to real listeners",
    "How well each account predicts a table of responses: a row per response, or a column of counts per vowel",
    listener_fit,
    measure="log_likelihood",
    asks="responses",
    key="responses",
    printed=(
        "model",
        "normalizer",
        "cues",
        "log_likelihood",
        "ci_low",
        "ci_high",
        "lapse",
        "perceptual_noise",
        "could_be_best",
    ),
    method="Each account was scored by the mean log-likelihood of real listeners' responses ({setting}), among the "
    "vowels on offer and with a fitted lapse rate. No model was trained on the talker of a stimulus that it heard.",
    more={"listener_predictions": "Predicted and observed"},
)
