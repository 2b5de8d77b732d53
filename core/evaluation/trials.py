"""Training listeners on some tokens and testing them on others. Folds and every analysis go through here."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from core.data.cues import Cue
from core.errors import Unsupported
from core.evaluation.scores import Said
from core.models import Listener, Model
from core.models.listener import Counting, Training, generator
from core.monitor import Monitor
from core.study import Study

# The first number of each random stream's key.
FOLDS, LEARNING, TESTING, ADAPTING = range(4)
# From an account and its training to a training that goes on from a first language.
GoingOn = Callable[[str, Training, Monitor], Training]


class Part(NamedTuple):
    """The tokens on one side of a trial."""

    said: Said
    # From an account's name to tokens × cues. It raises Unsupported where the account is undefined.
    values: Callable[[str], np.ndarray]


@dataclass(frozen=True, eq=False)
class Trial:
    """What trains a listener and what tests it, under each of the study's accounts. Vowels correspond by name."""

    listener: Listener
    cues: tuple[Cue, ...]
    # Keys the random streams.
    fold: int
    training: Part
    tests: Sequence[Part]
    # Each number keys a learner's own streams.
    learners: range = range(1)
    # Gets the first learner's models by account while they learn, with up to so many snapshots.
    watch: Callable[[dict[str, Model]], None] | None = None
    snapshots: int = 0
    going_on: GoingOn | None = None

    def training_under(self, account: str, counting: Counting, monitor: Monitor) -> Training:
        """Return what the listener learns from. Only the vowels that have a token are its own."""
        (vowel, talker, _), x = self.training.said, self.training.values(account)
        assert talker is not None
        vowel = vowel.take(np.arange(len(vowel)))
        training = Training(x, vowel.codes, talker, self.cues, vowel.names, counting)
        return self.going_on(account, training, Monitor(stop=monitor.stop)) if self.going_on else training


class Outcome(NamedTuple):
    """What one learner made of a trial, by account."""

    trial: Trial
    learner: int
    models: dict[str, Model]
    # One for each test.
    measures: dict[str, list[Any]]
    # Why the other accounts have none.
    skipped: dict[str, str]


# What to find out about a model on the cues and vowels of a test, such as `score`.
Measure = Callable[[Model, np.ndarray, Said, "np.random.Generator", Monitor], Any]


class Trainer:
    """Runs trials on several threads. Each learner has its own random stream and outcomes come in order, so threads
    change nothing."""

    def __init__(self, study: Study, monitor: Monitor, threads: int, activity: str, learners: int) -> None:
        """`activity` names the progress, and `learners` counts those of all trials to come."""
        self._study, self._monitor, self._threads = study, monitor, threads
        self._activity, self._total, self._done = activity, learners, 0

    def run(self, trials: Iterable[Trial], measure: Measure, gather: Callable[[Outcome], None]) -> None:
        """Train and test every learner of every trial, and hand each outcome to `gather` on the calling thread."""
        pending: deque[Future[Outcome]] = deque()

        def finish(outcome: Outcome) -> None:
            self._done += 1
            self._monitor.progress(self._done / self._total, self._activity)
            gather(outcome)

        with ThreadPoolExecutor(self._threads, "vowelgui-learner") as pool:
            try:
                for trial in trials:
                    prepared, skipped = self._prepare(trial)
                    for learner in trial.learners:
                        task = trial, prepared, skipped, learner, measure, self._done + len(pending)
                        takes_long = trial.listener.stochastic or trial.listener.is_slow
                        if takes_long:
                            pending.append(pool.submit(self._learn, *task))
                        # Most listeners that learn in one step are too brief to be worth a thread.
                        while len(pending) > (self._threads + 1 if takes_long else 0):
                            finish(pending.popleft().result())
                        if not takes_long:
                            finish(self._learn(*task))
                while pending:
                    finish(pending.popleft().result())
            except BaseException:
                # Or leaving the pool would wait for learners whose results nobody wants.
                self._monitor.stop.set()
                pool.shutdown(cancel_futures=True)
                raise

    def _prepare(self, trial: Trial) -> tuple[dict[str, Any], dict[str, str]]:
        """Return what all learners of a trial share for each account, and why the other accounts cannot train."""
        prepared, skipped = {}, {}
        for account in self._study.normalizers:
            self._monitor.check()
            try:
                prepared[account] = trial.listener.prepare(
                    trial.training_under(account, self._study.counting, self._monitor)
                )
            except Unsupported as reason:
                skipped[account] = str(reason)
        return prepared, skipped

    def _learn(
        self, trial: Trial, prepared: dict[str, Any], skipped: dict[str, str], learner: int, measure: Measure, turn: int
    ) -> Outcome:
        outcome, is_first = Outcome(trial, learner, {}, {}, dict(skipped)), learner == trial.learners[0]
        if not prepared:
            return outcome

        def progress(fraction: float, text: str) -> None:
            if turn == self._done:
                self._monitor.on_progress((turn + fraction) / self._total, self._activity)

        def show(models: Sequence[Model]) -> None:
            if trial.watch and is_first:
                trial.watch(dict(zip(prepared, models, strict=True)))

        seed, monitor = self._study.seed, replace(self._monitor, on_progress=progress)
        rng, snapshots = generator(seed, LEARNING, trial.fold, learner), trial.snapshots if is_first else 0
        models = trial.listener.learn(list(prepared.values()), rng, monitor, snapshots, show)
        show(models)

        rng = generator(seed, TESTING, trial.fold, learner)
        start = rng.bit_generator.state
        for account, model in zip(prepared, models, strict=True):
            if trial.listener.is_slow:
                monitor.progress(len(outcome.models) / len(prepared), self._activity)
            # All accounts are tested under the same noise.
            rng.bit_generator.state = start
            try:
                measures = [measure(model, test.values(account), test.said, rng, monitor) for test in trial.tests]
            except Unsupported as reason:
                outcome.skipped[account] = str(reason)
                continue
            outcome.models[account], outcome.measures[account] = model, measures
        return outcome


def learners_of(listener: Listener, study: Study) -> range:
    """Return the numbers of the learners that train on each fold: one, unless they would differ."""
    return range(study.learners if listener.stochastic else 1)
