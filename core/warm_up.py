"""Compile every loop, or load it from the cache, before a user waits for it."""

from core.data.source import Source
from core.evaluation.watching import replay
from core.models import GLA, Exemplar, IdealObserver
from core.monitor import Monitor
from core.runner import run
from core.study import Study


def warm_up(monitor: Monitor | None = None) -> None:
    """What the first Train needs comes first."""
    study = Study(data=Source(files=("example:portuguese-simulated",)), normalizers=("hz",), models=(GLA(trials=10),))
    results = run(study, monitor=monitor, threads=1)
    results.table("summary")
    replay(results.design, "hz", next(iter(results.grid.watched.values())))
    others = IdealObserver(), Exemplar(), GLA(trials=10, test_trials=1, grammar="maxent")
    run(study.replace(normalizers=("inferred",), models=others), monitor=monitor, threads=1).table("summary")


if __name__ == "__main__":
    warm_up()
