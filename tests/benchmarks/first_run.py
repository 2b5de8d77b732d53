"""The first command after installing, which compiles its loops, beside a later one."""

import os
import subprocess
import sys
import tempfile

from tests.benchmarks.measuring import best_time, report
from tests.support import ROOT


def first_run(folder):
    def evaluate(model, cache):
        command = [sys.executable, "-m", "vowelgui", "evaluate", "example:peterson-barney", "--model", model]
        environment = os.environ | {"NUMBA_CACHE_DIR": cache or tempfile.mkdtemp(dir=folder)}
        subprocess.run([*command, "-o", folder / model], cwd=ROOT, env=environment, check=True, capture_output=True)

    for model in ("gla", "ideal-observer"):
        first = best_time(lambda model=model: evaluate(model, None), 3)
        later = best_time(lambda model=model: evaluate(model, str(folder / "compiled")), 4)
        report(f"The first evaluate with {model}, beside a later one", first, later, 3, at_most=True)
