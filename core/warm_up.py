"""Compile every loop, or load it from the cache, before a user waits for it."""

from core.data.source import Source
from core.evaluation.watching import replay
from core.models import GLA, IdealObserver
from core.monitor import Monitor
from core.runner import run
from core.study import Study


def warm_up(monitor: Monitor | None = None) -> None:
    data = Source(files=("example:portuguese-simulated",))
    for models in ((GLA(trials=10), IdealObserver()), (GLA(trials=10, test_trials=1),)):
        results = run(Study(data=data, normalizers=("hz",), models=models), monitor=monitor, threads=1)
        results.table("summary")
    replay(results.design, "hz", next(iter(results.grid.watched.values())))
