"""Training one learner per account, for analyses outside the grid."""

from dataclasses import replace

import numpy as np

from core.errors import Unsupported
from core.evaluation.design import LEARNING, Condition, Design
from core.models import Listener, Model
from core.models.listener import generator
from core.monitor import Monitor


def train_accounts(
    design: Design,
    listener: Listener,
    condition: Condition,
    fold: int | None,
    monitor: Monitor,
    skipped: dict[str, str],
    learner: int = 0,
) -> dict[str, Model]:
    """On a fold's training tokens, or with None on all. Accounts that the data cannot support go to `skipped`."""
    chosen = np.arange(len(condition.rows)) if fold is None else design.parts(condition, fold)[0]
    prepared = {}
    for name in design.study.normalizers if len(chosen) else ():
        monitor.check()
        try:
            x = design.cues(name, fold, condition.cues, condition.rows)
            prepared[name] = listener.prepare(condition.training(x, chosen))
        except Unsupported as reason:
            skipped[name] = str(reason)
    if not prepared:
        return {}
    rng = generator(design.study.seed, LEARNING, fold or 0, learner)
    models = listener.learn(list(prepared.values()), rng, replace(monitor, on_progress=lambda *_: None))
    return dict(zip(prepared, models, strict=True))
