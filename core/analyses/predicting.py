"""What listeners hear in some stimuli. None is trained on the talker of a stimulus that it hears."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from core.analyses.analysis import Context
from core.analyses.stimuli import Stimuli
from core.errors import InputError
from core.evaluation.design import Condition, Design
from core.evaluation.folds import deal_talkers
from core.evaluation.scores import Said
from core.evaluation.trials import FOLDS, Outcome, Part, Trainer, Trial, learners_of
from core.models import Listener, Model
from core.models.listener import generator
from core.normalization import Normalizer
from core.words import listed


class _Hearing(NamedTuple):
    """A learner with the stimuli that it hears, and its share among the learners who hear those."""

    model: Model
    rows: np.ndarray
    x: np.ndarray
    share: float


@dataclass(frozen=True, eq=False)
class Prediction:
    """The learners of one account."""

    vowels: tuple[str, ...]
    stimuli: int
    hearings: list[_Hearing]

    def probabilities(self, noise: float | None = None) -> np.ndarray:
        """Return stimuli × vowels without any lapses, under the listener's own perceptual noise or under this."""
        found = np.zeros((self.stimuli, len(self.vowels)))
        for model, rows, x, share in self.hearings:
            heard = (model if noise is None else model.with_noise(noise)).probabilities(x)
            found[np.ix_(rows, np.array([self.vowels.index(name) for name in model.vowels]))] += share * heard
        return found


class Predictor:
    def __init__(self, context: Context, stimuli: Stimuli, activity: str) -> None:
        self._design, self._stimuli, self._notes, study = context.design, stimuli, context.notes, context.design.study
        self._held_out = deal_talkers(len(stimuli.tokens.talker.names), study.split.folds, generator(study.seed, FOLDS))
        learners = len(self._held_out) * len(study.cues) * sum(len(learners_of(each, study)) for each in study.models)
        self._trainer = Trainer(study, context.monitor, context.threads, activity, learners)

    def predict(
        self, listener: Listener, condition: Condition, rows: np.ndarray, analysis: str
    ) -> dict[str, Prediction]:
        """Train a listener for some of the stimuli under each account. Any note names the `analysis`."""
        talker, found, skipped = self._stimuli.tokens.talker, dict[str, Prediction](), dict[str, str]()
        tests = [rows[talkers[talker.codes[rows]]] for talkers in self._held_out]

        def gather(outcome: Outcome) -> None:
            skipped.update(outcome.skipped)
            for account, (x,) in outcome.measures.items():
                hearing = _Hearing(
                    outcome.models[account], tests[outcome.trial.fold], x, 1 / len(outcome.trial.learners)
                )
                found.setdefault(account, Prediction(condition.vowel.names, len(talker), [])).hearings.append(hearing)

        trials = (
            _trial(self._design, listener, condition, self._stimuli, i, own) for i, own in enumerate(tests) if len(own)
        )
        self._trainer.run(trials, lambda model, x, *_: x, gather)
        self._notes += [f"Skipped {account} in {analysis}: {reason}." for account, reason in skipped.items()]
        return {account: each for account, each in found.items() if account not in skipped}


def _trial(
    design: Design, listener: Listener, condition: Condition, stimuli: Stimuli, fold: int, rows: np.ndarray
) -> Trial:
    """Return the trial that tests on these stimuli, and trains on every talker but theirs."""
    prepared, talkers = design.prepared, stimuli.tokens.talker.take(rows).names if stimuli.holds_out else ()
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
        Said(vowel, design.tokens.talker.codes[training]),
        lambda account: normalizer(account).matrix(condition.cues, training),
    )
    tested = stimuli.tokens.take(rows)
    test = Part(Said(tested.vowel), lambda name: stimuli.values(normalizer(name), condition.cues, rows))
    return Trial(listener, condition.records, fold, train, [test], learners_of(listener, design.study))
