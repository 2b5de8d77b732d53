"""A trained grammar that goes on to learn a second language, and how well it hears each as it does."""

from collections.abc import Callable, Iterator

import numpy as np

from core.errors import Unsupported
from core.evaluation.curves import accuracies
from core.evaluation.design import Condition, Design
from core.evaluation.foreign import Mixed
from core.evaluation.grid import Grid, Watched
from core.evaluation.trials import GoingOn
from core.evaluation.watching import watch
from core.models import Listener, Model
from core.models.listener import DECISIONS, Training
from core.models.variants import Variant
from core.monitor import Monitor
from core.normalization import Normalizer
from core.study import Split
from core.tables import Columns

# The name of the table of its learning curves.
SECOND_LANGUAGE = "second_language"
# Of the first language, for the eye, and of the second, for the table.
_FIRST_SNAPSHOTS, _TESTED_SNAPSHOTS = 80, 24


class SecondDesign(Design):
    """The second language's tokens in folds of their own. Each goes on from the first learner of one of the first's."""

    def __init__(self, first: Design, prepared: Mixed) -> None:
        self.first, self._shared = first, prepared.matches
        split = Split(folds=first.study.split.folds, duplicates=first.study.split.duplicates)
        super().__init__(first.study.replace(split=split, subset_by="", published=(), note=""), prepared)

        self._learned: dict[tuple[Listener, Condition, int], dict[str, Watched]] = {}

    @property
    def variants(self) -> list[Variant]:
        return [variant for variant in super().variants if variant.listener.has_grammar]

    def first_language(self, condition: Condition, fold: int) -> tuple[Design, Condition, int]:
        same = next(each for each in self.first.whole_conditions() if each.cues == condition.cues)
        return self.first, same, fold % len(self.first.folds)

    def going_on(self, listener: Listener, condition: Condition, fold: int) -> GoingOn:
        def from_first(account: str, training: Training, monitor: Monitor) -> Training:
            key = listener, *self.first_language(condition, fold)[1:]
            if key not in self._learned:
                peer, accounts = Watched(Model(), *key), self.study.normalizers
                self._learned[key] = watch(self.first, peer, accounts, key[2], 0, monitor, _FIRST_SNAPSHOTS)
            learners = self._learned[key]
            if account not in learners:
                raise Unsupported("the first language could not be learned under it")
            return training._replace(first_language=learners[account].model, shared=self._shared)

        return from_first

    def _fitting(self) -> Callable[[str, int | None], Normalizer]:
        """What an account pools over talkers stays the first language's, or the bins would mean other values."""
        first, prepared, folds = self.first, self.prepared, self.speech_folds

        def fit(account: str, fold: int | None) -> Normalizer:
            known = first.normalizer(account, None if fold is None else fold % len(first.folds))
            return known.meeting(prepared.speech, None if fold is None else folds.basis(fold)).on(prepared.tokens)

        return fit


def learning_curves(design: SecondDesign, grid: Grid, monitor: Monitor) -> Iterator[Columns]:
    """Yield each cell's accuracy in both languages as the second is learned: the mean of the folds' first learners."""
    peers = {(key.model, key.cues): grid.watched[key] for key in grid.cells}
    quiet = Monitor(stop=monitor.stop)
    for (model, cues), peer in peers.items():
        accounts = [key.normalizer for key in grid.cells if (key.model, key.cues) == (model, cues)]
        found: dict[tuple[str, str], list[np.ndarray]] = {}
        for fold in peer.condition.tests:
            monitor.progress(fold / len(design.folds), "Testing both languages")
            for account, each in watch(design, peer, accounts, fold, 0, quiet, _TESTED_SNAPSHOTS).items():
                trials = each.model.trials
                for language, is_first in (("second", False), ("first", True)):
                    curve = accuracies(design, account, each, np.arange(len(trials)), quiet, is_first, is_whole=True)
                    found.setdefault((account, language), []).extend([curve] if len(curve) else [])
        for (account, language), curves in found.items():
            where = {"model": model, "normalizer": account, "cues": cues, "language": language, "trial": trials}
            for rule, decision in enumerate(DECISIONS if curves else ()):
                yield where | {"accuracy": np.mean(curves, 0)[:, rule], "decision": decision}
