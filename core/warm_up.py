"""Compile every loop, or load it from the cache: `python -m core.warm_up`."""

from core.data.source import Source
from core.models import GLA, IdealObserver
from core.runner import run
from core.study import Study


def warm_up() -> None:
    data = Source(files=("example:portuguese-simulated",))
    for models in ((GLA(trials=10), IdealObserver()), (GLA(trials=10, test_trials=1),)):
        run(Study(data=data, normalizers=("hz",), models=models), threads=1).table("summary")


if __name__ == "__main__":
    warm_up()
