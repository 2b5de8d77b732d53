"""How well each account predicts what real listeners answered."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from core.analyses.analysis import Analysis, Context
from core.analyses.responses import Responses
from core.analyses.stimuli import Stimuli
from core.data.labels import Labels
from core.errors import InputError
from core.evaluation.design import Condition, Design
from core.evaluation.folds import deal_talkers
from core.evaluation.intervals import Interval, jackknife_variance, t_quantile
from core.evaluation.trials import FOLDS, Outcome, Part, Trainer, Trial, learners_of
from core.models import Listener, Model
from core.models.listener import generator
from core.monitor import Monitor
from core.normalization import Normalizer
from core.tables import Columns
from core.words import counted, listed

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
    design, study, responses, notes = context.design, context.design.study, context.responses, context.notes
    assert responses
    stimuli = Stimuli.of(responses.table, responses.stimuli, responses.talker, design.prepared, study.reference_talker)
    notes += stimuli.notes
    if responses.blank:
        notes.append(f"{counted(responses.blank, 'row')} of {responses.table.name} left out: no response.")
    if study.subset_by:
        notes.append("The fit to listeners is for all subsets together, as the listeners could answer with any vowel.")
    held_out = deal_talkers(len(stimuli.tokens.talker.names), study.split.folds, generator(study.seed, FOLDS))
    learners = len(held_out) * len(study.cues) * sum(len(learners_of(listener, study)) for listener in study.models)
    trainer = Trainer(study, context.monitor, context.threads, "Fitting listeners' responses", learners)
    rows = []
    for name, _, listener in study.variants.values():
        for condition in design.whole_conditions():
            answers = _answers(design, condition, responses, stimuli, notes)
            heard = _predictions(design, listener, condition, stimuli, answers, held_out, trainer, notes)
            for fit in _ranked_fits(answers, heard, len(condition.vowel.names)):
                labelled = {"needs_labels": study.accounts[fit["normalizer"]].needs_labels}
                rows.append({"model": name, "normalizer": "", "cues": condition.name} | fit | labelled)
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
    return Answers(responses.stimulus[used], vowel[used], responses.count[used], listener)


def _predictions(
    design: Design,
    listener: Listener,
    condition: Condition,
    stimuli: Stimuli,
    answers: Answers,
    held_out: np.ndarray,
    trainer: Trainer,
    notes: list[str],
) -> dict[str, np.ndarray]:
    """Return the probability of each answer, by account. `held_out` is folds × the stimuli's talkers."""
    talker, answered = stimuli.tokens.talker, np.unique(answers.stimulus)
    tests = [answered[talkers[talker.codes[answered]]] for talkers in held_out]
    heard: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((len(talker), len(condition.vowel.names))))
    skipped: dict[str, str] = {}

    def gather(outcome: Outcome) -> None:
        skipped.update(outcome.skipped)
        for account, (probabilities,) in outcome.measures.items():
            vowels = [condition.vowel.names.index(name) for name in outcome.models[account].vowels]
            heard[account][np.ix_(tests[outcome.trial.fold], vowels)] += probabilities / len(outcome.trial.learners)

    trials = (_trial(design, listener, condition, stimuli, fold, rows) for fold, rows in enumerate(tests) if len(rows))
    trainer.run(trials, _probabilities, gather)
    notes += [f"Skipped {account} in the fit to listeners: {reason}." for account, reason in skipped.items()]
    return {account: p[answers.stimulus, answers.vowel] for account, p in heard.items() if account not in skipped}


def _trial(
    design: Design, listener: Listener, condition: Condition, stimuli: Stimuli, fold: int, rows: np.ndarray
) -> Trial:
    """Return the trial that tests on these stimuli, and trains on every talker but theirs."""
    prepared, talkers = design.prepared, stimuli.tokens.talker.take(rows).names
    training = condition.rows[~design.tokens.talker.among(talkers)[condition.rows]]
    vowel = design.tokens.vowel.take(training)
    if len(vowel.names) < 2:
        raise InputError(
            f"A listener never trains on the talker of its stimuli, and without {listed(talkers, 3)} the data has too "
            "few vowels to train on. Add other talkers."
        )

    @cache
    def normalizer(account: str) -> Normalizer:
        return design.study.normalizer(account, prepared, training=~prepared.speech.talker.among(talkers))

    train = Part(
        vowel,
        design.tokens.talker.codes[training],
        lambda account: normalizer(account).matrix(condition.cues, training),
    )
    tested = stimuli.tokens.take(rows)
    talker = tested.talker.places_in(design.tokens.talker.names)
    test = Part(tested.vowel, talker, lambda name: stimuli.values(normalizer(name), condition.cues, rows))
    return Trial(listener, condition.records, fold, train, [test], learners_of(listener, design.study))


def _probabilities(
    model: Model, x: np.ndarray, vowel: Labels, rng: "np.random.Generator", monitor: Monitor
) -> np.ndarray:
    return model.probabilities(x)


def _ranked_fits(answers: Answers, heard: dict[str, np.ndarray], vowels: int) -> Iterator[Columns]:
    """Yield each account's fit, best first, with its paired difference from the best."""
    lapses = {account: _best_lapse(answers.count, p, vowels) for account, p in heard.items()}
    logs = {account: np.log((1 - lapse) * heard[account] + lapse / vowels) for account, lapse in lapses.items()}
    ranked = sorted(logs, key=lambda account: -answers.count @ logs[account])
    same_answer = np.unique(answers.stimulus * vowels + answers.vowel, return_inverse=True)[1]
    alike = np.bincount(same_answer, answers.count)[same_answer]
    shares = alike / np.bincount(answers.stimulus, answers.count)[answers.stimulus]
    for rank, account in enumerate(ranked, 1):
        fit, behind = answers.mean(logs[account]), answers.mean(logs[account] - logs[ranked[0]])
        yield {
            "normalizer": account,
            "log_likelihood": fit.value,
            "lapse": lapses[account],
            "ci_low": fit.low,
            "ci_high": min(fit.high, 0),
            "difference_from_best": behind.value,
            "difference_low": behind.low,
            "difference_high": behind.high,
            "could_be_best": not behind.high < -_NO_DIFFERENCE,
            "floor": -np.log(vowels),
            "ceiling": np.average(np.log(shares), weights=answers.count),
            "responses": round(answers.count.sum()),
            "stimuli": len(np.unique(answers.stimulus)),
            "ci_unit": "stimuli" if answers.listener is None else "stimuli and listeners",
            "rank": rank,
        }


def _best_lapse(count: np.ndarray, heard: np.ndarray, vowels: int) -> float:
    """Return the share of guesses under which the answers are likeliest."""
    # It takes a fifth of a second to import, which only this analysis should cost.
    from scipy.optimize import minimize_scalar

    def loss(lapse: float) -> float:
        return -np.average(np.log((1 - lapse) * heard + lapse / vowels), weights=count)

    return float(minimize_scalar(loss, bounds=(0, 1), options={"xatol": 1e-7}).x)


ANALYSIS = Analysis(
    "listener_fit",
    "Fit to real listeners",
    "How well each account predicts a table of responses: a row per response, or a column of counts per vowel",
    listener_fit,
    measure="log_likelihood",
    asks="responses",
    key="responses",
    printed=("model", "normalizer", "cues", "log_likelihood", "ci_low", "ci_high", "lapse", "could_be_best"),
)
