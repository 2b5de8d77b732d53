"""Any learner of a finished design, trained again to be watched. Its random stream makes it the very same learner."""

from collections.abc import Sequence
from dataclasses import replace

from core.errors import Unsupported
from core.evaluation.design import Design
from core.evaluation.grid import SNAPSHOT_BUDGET, SNAPSHOTS, Watched
from core.evaluation.trials import LEARNING, Trainer, Trial
from core.models import GLA, Model
from core.models.gla.replay import Replay
from core.models.listener import generator
from core.monitor import Monitor


def watch(
    design: Design,
    peer: Watched,
    accounts: Sequence[str],
    fold: int,
    learner: int,
    monitor: Monitor,
    snapshots: int = SNAPSHOTS,
) -> dict[str, Watched]:
    """Return a learner of the peer's listener and condition, under each account that its fold can use."""
    wanted, models = peer._replace(fold=fold, learner=learner), dict[str, Model]()
    size = peer.listener.snapshot_size(peer.condition.records, len(peer.condition.vowel.names)) * len(accounts)
    room = max(3, min(snapshots, SNAPSHOT_BUDGET // max(size, 1)))
    trial = replace(_trial(design, wanted), watch=models.update, snapshots=room)
    trainer = Trainer(design.study.replace(normalizers=tuple(accounts)), monitor, 1, "Training that learner again", 1)
    # The trial has no test, so there is nothing to measure or to gather.
    trainer.run([trial], lambda *_: None, lambda _: None)
    return {account: wanted._replace(model=model) for account, model in models.items()}


def replay(design: Design, account: str, watched: Watched) -> Replay:
    """Return the single trials of a learner. Their tokens count among `condition.training(fold)`."""
    if not isinstance(watched.listener, GLA):
        raise Unsupported("this listener has no single trials")
    training = _trial(design, watched).training_under(account, design.study.counting, Monitor())
    return Replay(watched.listener, training, generator(design.study.seed, LEARNING, watched.fold, watched.learner))


def _trial(design: Design, watched: Watched) -> Trial:
    _, listener, condition, fold, learner = watched
    training = design.part(condition, fold, condition.training(fold))
    going_on = design.going_on(listener, condition, fold)
    return Trial(listener, condition.records, fold, training, [], range(learner, learner + 1), going_on=going_on)
