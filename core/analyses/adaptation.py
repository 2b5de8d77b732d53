"""Accuracy on a new talker against the number of that talker's tokens heard so far."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from core.analyses.analysis import Analysis, Context
from core.data.labels import Labels
from core.data.preparation import Prepared
from core.data.tokens import Tokens
from core.errors import InputError
from core.evaluation.design import Condition, Design
from core.evaluation.intervals import Jackknife
from core.evaluation.scores import Said, score
from core.evaluation.trials import ADAPTING, Outcome, Part, Trainer, Trial
from core.groups import turn_within
from core.models import Model
from core.models.listener import DECISIONS, generator
from core.models.variants import Variant
from core.monitor import Monitor
from core.tables import Columns
from core.words import listed

# Each new talker is met this many times, or fewer where the data alone give a steady mean.
_MEETINGS = 20
_TOKENS_TESTED = 100_000


@dataclass(frozen=True, eq=False)
class Meetings:
    """A fold's new talkers, each met several times with their tokens in another order. One fit serves all meetings."""

    design: Design
    condition: Condition
    fold: int

    def part(self, heard: int) -> Part:
        """Return the tokens that are left to test after so many of the talker's speech were heard."""
        return self.design.part(self.condition, self.fold, self.tested(heard))._replace(
            values=partial(self._values, heard)
        )

    def tested(self, heard: int) -> np.ndarray:
        """Return the positions of that part's tokens in the condition."""
        return self._position[self._is_tested(heard)]

    def _values(self, heard: int, account: str) -> np.ndarray:
        normalizer = self.design.normalizer(account, self.fold).meeting(self._tokens, self._turn < heard)
        return np.column_stack([normalizer.apply(cue)[self._is_tested(heard)] for cue in self.condition.cues])

    def _is_tested(self, heard: int) -> np.ndarray:
        return (self._turn >= heard) & (self._position >= 0)

    @cached_property
    def _tokens(self) -> Tokens:
        """The new talkers' speech, once for each meeting. A meeting is fitted as a talker is."""
        speech = self.design.prepared.speech
        new = np.flatnonzero(self.design.speech_folds.test(self.fold))
        count = int(np.clip(_TOKENS_TESTED // len(speech), 1, _MEETINGS))
        tokens = speech.take(np.tile(new, count))
        meeting = np.repeat(np.arange(count), len(new)) * len(tokens.talker.names) + tokens.talker.codes
        return replace(tokens, talker=Labels(meeting, tokens.talker.names * count))

    @cached_property
    def _turn(self) -> np.ndarray:
        """When each token is heard in its meeting, from 0."""
        meeting, rng = self._tokens.talker.codes, generator(self.design.study.seed, ADAPTING, self.fold)
        return turn_within(meeting, np.argsort(meeting + rng.random(len(meeting))))

    @cached_property
    def _position(self) -> np.ndarray:
        """Each token's position in the condition, or −1 if the fold does not test it."""
        test, position = self.condition.tests[self.fold], np.full(len(self.design.prepared.dataset), -1)
        position[self.design.tokens.index[self.condition.rows[test]]] = test
        return position[self._tokens.index]


def adaptation(context: Context) -> pd.DataFrame:
    """Return a row for each listener, account, condition, number of tokens heard and decision rule."""
    design, study, notes = context.design, context.design.study, context.notes
    if obstacle := _obstacle(design.prepared):
        raise InputError(obstacle)
    if design.folds.held_out == "tokens" or not all(
        each.counted.all() and not each.matches for each in design.conditions
    ):
        design = Design(study, design.prepared, study.split.replace(kind="talkers", test_where=()))
    # It is the account that was made for this, and so what the others should be seen beside.
    study = study.replace(normalizers=tuple(dict.fromkeys([*study.normalizers, "inferred"])))
    sizes = _sizes(design, notes)
    folds = sum(len(condition.tests) for condition in design.conditions)
    trainer = Trainer(study, context.monitor, context.threads, "Adapting to new talkers", folds * len(study.models))
    rows: list[Columns] = []
    for variant in study.variants.values():
        for condition in design.conditions:
            rows += _curves(design, variant, condition, sizes, trainer, notes)
    if not rows:
        raise InputError("Adaptation cannot be tested: no account has talkers who share the vowels.")
    return pd.DataFrame(rows)


def _sizes(design: Design, notes: list[str]) -> list[int]:
    """Return the study's numbers of tokens that leave most talkers some to test."""
    talker, wanted = design.prepared.speech.talker, set(design.study.adaptation)
    usual = int(np.median(talker.counts()[np.unique(talker.codes[design.prepared.kept])]))
    sizes = sorted(n for n in wanted if n < usual)
    if not sizes:
        raise InputError(
            f"Adaptation needs tokens left to test, and most talkers have {usual}. Choose smaller numbers."
        )
    if unused := sorted(wanted - set(sizes)):
        notes.append(f"Adaptation leaves out {listed(map(str, unused))} tokens heard: most talkers have only {usual}.")
    return sizes


def _curves(
    design: Design, variant: Variant, condition: Condition, sizes: list[int], trainer: Trainer, notes: list[str]
) -> list[Columns]:
    """Return the rows of one listener in one condition."""
    # By size: the tested positions and their folds. By account and size: the scores. Each has a piece per fold.
    tested, folds, scores = defaultdict(list), defaultdict(list), defaultdict(list)
    skipped: dict[str, str] = {}

    def trials() -> Iterator[Trial]:
        for fold in condition.tests:
            meetings = Meetings(design, condition, fold)
            for n in sizes:
                tested[n].append(meetings.tested(n))
                folds[n].append(np.full(len(tested[n][-1]), fold))
            training = design.part(condition, fold, condition.training(fold))
            yield Trial(variant.listener, condition.records, fold, training, [meetings.part(n) for n in sizes])

    def gather(outcome: Outcome) -> None:
        skipped.update(outcome.skipped)
        for account, measures in outcome.measures.items():
            for n, measure in zip(sizes, measures, strict=True):
                scores[account, n].append(measure)

    trainer.run(trials(), _score_or_guess, gather)
    notes += [f"Skipped {account} in adaptation: {reason}." for account, reason in skipped.items()]
    jackknives = {
        n: condition.jackknife_of(np.concatenate(tested[n]), np.concatenate(folds[n]))
        for n in tested
        if any(map(len, tested[n]))
    }
    rows = []
    for (account, n), pieces in scores.items():
        if account not in skipped and n in jackknives:
            which = {"model": variant.name, "normalizer": account, "cues": condition.name}
            which |= {"subset": condition.subset}
            rows += [which | row for row in _points(condition, n, jackknives[n], np.hstack(pieces))]
    return rows


def _score_or_guess(
    model: Model, x: np.ndarray, said: Said, rng: "np.random.Generator", monitor: Monitor
) -> np.ndarray:
    """Return a row of scores for each decision rule, and a last row that marks guesses.

    Where the tokens heard leave the account undefined, the listener can only guess.
    """
    defined, vowel = np.isfinite(x).all(1), said.vowel
    scores = np.empty((len(DECISIONS) + 1, len(x)), np.float32)
    scores[:-1], scores[-1] = vowel.among(model.vowels) / len(model.vowels), ~defined
    scores[:-1, defined] = score(
        model, x[defined], Said(Labels(vowel.codes[defined], vowel.names)), rng, monitor
    ).correct
    return scores


def _points(condition: Condition, heard: int, jackknife: Jackknife, scores: np.ndarray) -> Iterator[Columns]:
    for decision, correct in zip(DECISIONS, scores, strict=False):
        accuracy, low, high = jackknife.accuracy(correct).interval
        yield {
            "tokens_heard": heard,
            "accuracy": accuracy,
            "ci_low": low,
            "ci_high": high,
            "chance": condition.chance,
            "decision": decision,
            "ci_unit": jackknife.unit,
            "talkers": jackknife.talkers,
            "guessed": float(scores[-1].mean()),
        }


def _obstacle(prepared: Prepared) -> str:
    if len(prepared.tokens.talker.names) > 1:
        return ""
    return "Adapting to a new talker takes at least two talkers, and the data has one."


ANALYSIS = Analysis(
    "adaptation",
    "Adapting to a new talker",
    "Accuracy after hearing so many tokens of a new talker",
    adaptation,
    measure="accuracy",
    asks="numbers",
    usual=(2, 3, 5, 8, 12, 20, 30, 50, 100),
    obstacle=_obstacle,
    printed=("model", "normalizer", "cues", "subset", "tokens_heard", "accuracy", "ci_low", "ci_high"),
    method="Each test talker was also normalized on only {setting} random tokens, and tested on the rest.",
)
