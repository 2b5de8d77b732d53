"""Every benchmark, or those named: `python -m tests.benchmarks [NAME...]`. Each runs its peer in the same run."""

import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.coverage import coverage
from tests.benchmarks.describing import describing
from tests.benchmarks.drawing import frames, start_up
from tests.benchmarks.first_run import first_run
from tests.benchmarks.learning import gla, grid
from tests.benchmarks.rivals import rivals
from tests.benchmarks.scaling import growth, reading
from tests.benchmarks.stalls import cycles, stalls

BENCHMARKS = {
    benchmark.__name__: benchmark
    for benchmark in (
        gla,
        grid,
        frames,
        start_up,
        first_run,
        reading,
        describing,
        rivals,
        growth,
        stalls,
        cycles,
        coverage,
    )
}

if sys.platform == "linux" and "DISPLAY" not in os.environ:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if not set(sys.argv[1:]) <= set(BENCHMARKS):
    sys.exit(f"The benchmarks are {', '.join(BENCHMARKS)}.")
with tempfile.TemporaryDirectory() as folder:
    os.environ["VOWELGUI_HOME"] = folder
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name](Path(folder))
