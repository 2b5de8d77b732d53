"""A learner's trials one by one, run again from its random stream. Training itself keeps none of them."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from core.models.gla import trials
from core.models.gla.grammar import OPENING, History
from core.models.gla.learner import GLA, pooled, trials_per_call
from core.models.listener import Stage, Training
from core.monitor import Monitor

# The places that a replay can resume from, and the opening, each hold at most this many rankings.
_BUDGET = 4_000_000
_MOST_CHECKPOINTS = 64


@dataclass(frozen=True, eq=False)
class SingleTrial:
    """One token heard, and what was learned from it."""

    # From 1.
    number: int
    plasticity: float
    # The token's position among the training tokens, and its bin for each cue.
    token: int
    rows: np.ndarray
    intended: int
    heard: int
    # Cues × vowels, for the token's bins: the rankings before, and what the noise made of them. In a MaxEnt grammar the
    # first cue's noise includes the draw that picks a vowel in proportion.
    before: np.ndarray
    noisy: np.ndarray
    # The whole grammar afterwards, as bins × vowels.
    rankings: np.ndarray

    @property
    def moves(self) -> np.ndarray:
        """Cues × vowels: how far each of those constraints rose."""
        return self.rankings[self.rows] - self.before

    @property
    def is_error(self) -> bool:
        return self.heard != self.intended


class _Place(NamedTuple):
    """A learner between two blocks of trials."""

    done: int
    rng: np.random.Generator
    rankings: np.ndarray


class _Block(NamedTuple):
    """What `trials.record_block` returns, and the places on either side."""

    start: _Place
    end: _Place
    tokens: np.ndarray
    heard: np.ndarray
    noise: np.ndarray
    after: np.ndarray


class Replay:
    """Only one thread may use it at a time."""

    def __init__(self, learner: GLA, training: Training, rng: np.random.Generator) -> None:
        """`rng` is the stream that the learner started with."""
        self._learner, self._tokens = learner, learner.prepare(training)
        self._order = np.arange(len(training.vowel))[pooled(training)[0]]
        self._stages, self.total = learner.schedule, learner.schedule[-1].end
        rankings = self._tokens.initial_rankings
        self._checkpoints = [_Place(0, rng, rankings)]
        self._block_trials = trials.block_trials(len(training.cues), len(training.vowels))
        self._spacing = self.total // np.clip(_BUDGET // rankings.size, 1, _MOST_CHECKPOINTS)
        longest = trials_per_call(len(training.cues), len(training.vowels), 1)
        self._stride = min(longest, self._block_trials * (self._spacing // self._block_trials + 1))
        self._block = self._record(self._checkpoints[0])
        self.opening = self._opening()

    def trial(self, number: int, monitor: Monitor) -> SingleTrial:
        """Return a trial, from 1 to `total`."""
        block = self._block_of(number, monitor)
        t = number - block.start.done - 1
        rows, rankings = self._tokens.rows[block.tokens[: t + 1]].astype(int), block.start.rankings.copy()
        for earlier in range(t):
            rankings[rows[earlier]] = block.after[earlier]
        before = rankings[rows[t]]
        rankings[rows[t]] = block.after[t]
        token = block.tokens[t]
        return SingleTrial(
            number=number,
            plasticity=self._stage(number - 1).plasticity,
            token=int(self._order[token]),
            rows=rows[t],
            intended=int(self._tokens.vowel[token]),
            heard=int(block.heard[t]),
            before=before,
            noisy=before + block.noise[t].T,
            rankings=rankings,
        )

    def next_error(self, after: int, monitor: Monitor, last: int | None = None) -> int | None:
        """Return the number of the first error after a trial, or None if there is none up to the last."""
        done, last = after, self.total if last is None else last
        while done < last:
            monitor.progress((done - after) / (last - after), "Looking for an error")
            block = self._block_of(done + 1, monitor)
            errors = block.start.done + 1 + np.flatnonzero(block.heard != self._tokens.vowel[block.tokens])
            if (errors := errors[(errors > after) & (errors <= last)]).size:
                return int(errors[0])
            done = block.end.done
        return None

    def _opening(self) -> History:
        """Return a snapshot of each of the first trials, or of fewer if the grammar is very large."""
        start, last = self._checkpoints[0].rankings, min(OPENING, self.total)
        when = np.unique(np.linspace(0, last, np.clip(_BUDGET // start.size, 2, last + 1)).round().astype(int))
        rankings = [start, *(self.trial(number, Monitor()).rankings for number in when[1:])]
        return History(when, np.array(rankings), self._stages, len(when))

    def _settings(self, stage: Stage) -> tuple[Any, ...]:
        return self._learner.loop_settings(stage, len(self._tokens.cues), len(self._tokens.vowels))

    def _stage(self, done: int) -> Stage:
        """Return the stage of the trial that follows so many."""
        return next(stage for stage in self._stages if done < stage.end)

    def _block_of(self, number: int, monitor: Monitor) -> _Block:
        """Return the block that holds a trial, from the nearest known place before it."""
        if not self._block.start.done < number <= self._block.end.done:
            stage = self._stage(number - 1)
            start = number - 1 - (number - 1 - stage.start) % self._block_trials
            known = (place for place in (*self._checkpoints, self._block.end) if place.done <= start)
            self._block = self._record(self._advance(max(known, key=lambda place: place.done), start, monitor))
        return self._block

    def _advance(self, place: _Place, until: int, monitor: Monitor) -> _Place:
        """Learn at full speed up to the start of a block, leaving checkpoints on the way."""
        first, rows, vowel, pools = place.done, self._tokens.rows, self._tokens.vowel, self._tokens.pools
        when, unrecorded = np.zeros(0, np.int64), np.zeros((1, 0, *place.rankings.shape), np.float32)
        while place.done < until:
            monitor.progress((place.done - first) / (until - first), "Replaying the trials")
            stage, rng, rankings = self._stage(place.done), deepcopy(place.rng), place.rankings.copy()
            end, settings = min(place.done + self._stride, stage.end, until), self._settings(stage)
            trials.learn(rng, rankings[None], rows[None], vowel, pools, place.done, end, *settings, when, unrecorded)
            place = _Place(end, rng, rankings)
            if end > self._checkpoints[-1].done + self._spacing:
                self._checkpoints.append(place)
        return place

    def _record(self, start: _Place) -> _Block:
        stage, rng, rankings = self._stage(start.done), deepcopy(start.rng), start.rankings.copy()
        count = min(self._block_trials, stage.end - start.done)
        rows, vowel, pools = self._tokens.rows, self._tokens.vowel, self._tokens.pools
        recorded = trials.record_block(rng, rankings, rows, vowel, pools, count, *self._settings(stage))
        return _Block(start, _Place(start.done + count, rng, rankings), *recorded)
