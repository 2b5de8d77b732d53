"""Large tables: reading beside pandas, and growth with the number of tokens."""

from pathlib import Path

import pandas as pd

import core
from tests.benchmarks.measuring import apart, best_time, peak_mb, report
from tests.support import simulated


def table_of(folder, tokens):
    path = folder / f"simulated_{tokens}.csv"
    if not path.exists():
        simulated(200, 10, tokens // 2000, seed=11).to_csv(path, index=False)
    return str(path)


def time_reading(path, ours):
    """Seconds, and the MB that reading adds to the process."""
    read = core.load if ours else pd.read_csv
    read(core.Source(files=("example:peterson-barney",)).paths[0])
    before = peak_mb()
    read(path)
    added = peak_mb() - before
    return best_time(lambda: read(path), 15), added


def reading(folder):
    path = table_of(folder, 1_000_000)
    ((ours, ours_mb), _), ((theirs, theirs_mb), _) = (
        apart(time_reading, path, side, cores=2) for side in (True, False)
    )
    report("A million rows, beside pandas.read_csv (added memory)", ours, theirs, 2, ours_mb, theirs_mb, at_most=True)
    from_frame, _ = apart(time_frame, path, cores=2)
    report("A DataFrame of them, beside their CSV", from_frame, ours, 1.5, at_most=True)
    ragged = folder / "ragged.csv"
    with Path(path).open() as clean, ragged.open("w") as file:
        # Of every three rows, one lacks its last cell and one has two empty ones too many.
        file.writelines(
            (line, line.rpartition(",")[0] + "\n", line[:-1] + ",,\n")[i % 3] for i, line in enumerate(clean)
        )
    (slower, slower_mb), _ = apart(time_reading, str(ragged), True, cores=2)
    report("A million ragged rows, beside clean ones (added memory)", slower, ours, 5, slower_mb, ours_mb, at_most=True)


def time_frame(path):
    frame = pd.read_csv(path)
    return best_time(lambda: core.from_frame(frame), 15)


def time_pipeline(path):
    def pipeline(file):
        return core.run(core.Study(data=core.Source(files=(file,)), models=(core.GLA(), core.IdealObserver()))).summary

    pipeline("example:peterson-barney")
    before = peak_mb()
    pipeline(path)
    added = peak_mb() - before
    return best_time(lambda: pipeline(path), 2), added


def growth(folder):
    ((large, large_mb), _), ((small, small_mb), _) = (
        apart(time_pipeline, table_of(folder, n)) for n in (1_000_000, 100_000)
    )
    report("A million tokens, beside 100,000 (added memory)", large, small, 12, large_mb, small_mb, at_most=True)
