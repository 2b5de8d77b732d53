"""Timing, and running each side of a comparison in a process of its own so that its peak memory is its own."""

import json
import os
import resource
import subprocess
import sys
import time

from tests.support import ROOT


def best_time(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_mb(who=resource.RUSAGE_SELF):
    if who == resource.RUSAGE_SELF and sys.platform == "linux":
        # ru_maxrss would start from the peak of the process that started this one.
        with open("/proc/self/status") as status:  # noqa: PTH123
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
    return resource.getrusage(who).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def apart(function, *arguments, cores=1):
    """Calls a function of this package in a new process on that many cores. Returns its result and the peak MB."""
    script = (
        "import json, os\n"
        f"if hasattr(os, 'sched_setaffinity'): os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:{cores}])\n"
        f"from {function.__module__} import {function.__name__} as f; from tests.benchmarks.measuring import peak_mb\n"
        f"print(json.dumps([f(*{arguments!r}), peak_mb()]), flush=True); os._exit(0)"
    )
    # Some machines hold OpenBLAS to an old kernel, which would handicap the baselines.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def report(work, ours, theirs, goal, ours_mb=None, theirs_mb=None, at_most=False):
    ratio = ours / theirs if at_most else theirs / ours
    verdict = "ok" if (ratio <= goal if at_most else ratio >= goal) else "MISSED"
    memory = f"  peak {ours_mb:.0f} MB" if ours_mb else ""
    memory += f" against {theirs_mb:.0f} MB ({ours_mb / theirs_mb:.2f}×)" if theirs_mb else ""
    kind = "its time, goal at most" if at_most else "as fast, goal"
    print(
        f"{work:52} {1000 * ours:8.1f} ms against {1000 * theirs:8.1f} ms: "
        f"{ratio:7.2f}× {kind} {goal}× {verdict}{memory}",
        flush=True,
    )
