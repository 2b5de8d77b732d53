"""What each command does and prints."""

import json
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from core import runner
from core.data.dataset import Dataset
from core.data.load import load
from core.data.preparation import Prepared, prepare
from core.errors import DataChanged, DataMissing, InputError, NoSuchValue
from core.export.normalized import normalized_file
from core.export.ownership import Export
from core.export.spreadsheets import write_csv
from core.export.tables import EXTRAS, check_export, export_folder, folder_export
from core.monitor import Monitor
from core.places import missing_files, relocated
from core.replications import REPLICATIONS
from core.results import Results
from core.study import Study
from core.study_file import read_study
from core.words import counted, listed
from core.writing import write_files
from vowelgui import arguments
from vowelgui.arguments import Options


def inspect(options: Options) -> None:
    study, dataset = _study_and_data(options)
    prepared = prepare(dataset, study.preparation)
    summary = prepared.summary()
    print(json.dumps(summary, ensure_ascii=False, indent=2) if options.json else _described(prepared, summary))


def normalize(options: Options) -> None:
    study, dataset = _study_and_data(options)
    path, prepared = Path(options.output), prepare(dataset, study.preparation)
    export = Export(path.parent, path.name, tuple(study.sources), options.replace)
    export.check([path.name])
    with _progress() as monitor:
        content, notes = normalized_file(study, prepared, path.name, monitor)
        export.write({path.name: content})
    _tell([*prepared.notes(), *notes])
    print(f"Wrote {counted(len(prepared.tokens), 'token')} to {options.output}")


def evaluate(options: Options) -> None:
    study, dataset = _study_and_data(options)
    _run(study, Path(options.output), options, dataset)


def run(options: Options) -> None:
    study = read_study(options.study)
    if options.data:
        study = relocated(study, map(Path, options.data))
    elif lost := missing_files(study):
        raise DataMissing(f"The study's data is missing: {listed(p.name for p in lost)}. Say where it is with --data.")
    try:
        with _progress() as monitor:
            dataset = load(study.data, monitor)
    except DataChanged:
        if not options.accept_changes:
            raise
        study, dataset = study.accepting_changes(), None
    if options.accept_changes:
        study = study.without_checksums()
    try:
        _run(study, Path(options.output), options, dataset, options.accept_changes)
    except NoSuchValue as error:
        raise InputError(f"{error} To pass over what no longer applies, add --accept-changes.") from error


def replicate(options: Options) -> None:
    replication, folder = REPLICATIONS[options.name], Path(options.output)
    source = arguments.source(options, options.files)
    dataset = load(source) if source.files else None
    if dataset is not None and replication.stand_ins and "gender" not in dataset.others:
        _tell([f"{source.name} has no gender column (name one with --map gender=COLUMN), so the examples are used."])
    elif source.files or not replication.stand_ins:
        _run(replication.on(source).replace(seed=options.seed), folder, options, dataset)
        return
    export = folder_export(Study(data=source), folder, options.replace)
    export.check(["summary.csv"])
    summaries = []
    for name, study in replication.examples().items():
        results = _run(study.replace(seed=options.seed), folder / name, options, protected=source.paths)
        summaries.append(results.summary.assign(dataset=study.data.name))
    _tell(export.write({"summary.csv": partial(write_csv, summaries, monitor=Monitor())}))


def _study_and_data(options: Options) -> tuple[Study, Dataset]:
    study = arguments.study(options)
    with _progress() as monitor:
        dataset = load(study.data, monitor)
    return arguments.with_ranges_placed(study, dataset), dataset


def _run(
    study: Study,
    folder: Path,
    options: Options,
    dataset: Dataset | None = None,
    lenient: bool = False,
    protected: Sequence[Path] = (),
) -> Results:
    """Train, print the results, and export them. What could not be exported is refused before the training."""
    if os.path.isfile(folder):  # noqa: PTH113
        raise InputError(f"{folder} is a file. Name a folder for the results.")
    study, extras = arguments.with_answers(study, options), [name for name in EXTRAS if getattr(options, name)]
    check = partial(check_export, export=folder_export(study, folder, options.replace, protected), extras=extras)
    with _progress() as monitor:
        results = runner.run(study, dataset, monitor, options.threads, options.trajectories, lenient, check)
    try:
        with _progress() as monitor:
            notes = export_folder(results, folder, extras, monitor, options.replace, protected)
    except BaseException:
        _rescue_summary(results, folder)
        raise
    finally:
        _report(results)
    print(*(f"- {note}" for note in notes), f"Wrote the tables to {folder}\n", sep="\n")
    return results


def _rescue_summary(results: Results, folder: Path) -> None:
    """Keep a finished run's summary under a new name, when its export has failed."""
    path = folder / f"summary-{datetime.now():%Y%m%d-%H%M%S-%f}.csv"
    with suppress(InputError):
        write_files({path: partial(write_csv, [results.summary], monitor=Monitor())})
        _tell([f"The export failed, but the summary is in {path}."])


def _report(results: Results) -> None:
    print(results.study.title or results.design.prepared.dataset.name)
    print(_accuracies(results))
    if "listener_fit" in results.analyses:
        print(_fits(results.table("listener_fit")))
    for note in results.notes:
        print(f"- {note}")


def _accuracies(results: Results) -> str:
    summary, tokens = results.summary, results.design.tokens
    published = [column for column in summary if column.startswith("published")]
    table = summary[["model", "normalizer", "cues", "subset", "accuracy", "ci_low", "ci_high", "chance", *published]]
    table = table.assign(normalizer=table["normalizer"].where(~summary["needs_labels"], table["normalizer"] + "*"))
    lines = [
        f"{counted(len(tokens), 'token')}, {counted(len(tokens.talker.names), 'talker')}, "
        f"{counted(len(tokens.vowel.names), 'vowel')}. Percent correct on held-out "
        f"{'tokens' if results.design.folds.kind == 'tokens' else 'talkers'}, with 95% intervals over "
        f"{' or '.join(summary['ci_unit'].unique())}.",
        f"Decision rule: {listed(summary['decision'].unique())}. All {results.study.counting} count equally.",
        table.to_string(index=False, na_rep="", float_format=lambda value: f"{100 * value:.1f}"),
    ]
    if "published" in summary and len(gaps := 100 * (summary["accuracy"] - summary["published"]).abs().dropna()):
        lines.append(
            f"From {len(gaps)} published figures: {gaps.mean():.1f} points on average, {gaps.max():.1f} at most."
        )
    return "\n".join(lines)


def _fits(fits: pd.DataFrame) -> str:
    table = fits[["model", "normalizer", "cues", "log_likelihood", "ci_low", "ci_high", "lapse", "could_be_best"]]
    heading = f"\nFit to listeners, held out by talker, with 95% intervals over {fits['ci_unit'].iloc[0]}"
    return f"{heading}\n{table.round(3).to_string(index=False)}"


def _described(prepared: Prepared, summary: dict[str, Any]) -> str:
    counts = ", ".join(counted(summary[f"{noun}s"], noun) for noun in ("row", "token", "talker", "vowel"))
    lines = [f"{prepared.dataset.name}: {counts}", f"Vowels: {', '.join(summary['vowel_labels'])}"]
    lines += [f"Time points: {', '.join(summary['time_points'])}"] if summary["time_points"] else []
    for role, column in (summary["columns"] | summary["mapping"]).items():
        if "@" not in role:
            cue = summary["cues"].get(role)
            values = (
                f" ({counted(cue['n'], 'token')}, mean {cue['mean']:.1f} {'ms' if role == 'duration' else 'Hz'})"
                if cue
                else ""
            )
            lines.append(f"  {role:9} {column}{values}")
    return "\n".join([*lines, *(f"- {note}" for note in prepared.notes())])


def _tell(notes: list[str]) -> None:
    for note in notes:
        print(note, file=sys.stderr)


@contextmanager
def _progress() -> Iterator[Monitor]:
    """A bar on a terminal, and nothing in a pipe."""
    last, shown = time.monotonic(), False

    def draw(fraction: float, text: str) -> None:
        nonlocal last, shown
        if sys.stderr.isatty() and time.monotonic() - last > 0.1:
            last, shown = time.monotonic(), True
            print(
                f"\r[{'#' * round(24 * fraction):24}] {fraction:4.0%} {text:40.40}", end="", file=sys.stderr, flush=True
            )

    try:
        yield Monitor(draw)
    finally:
        if shown:
            print(f"\r{'':72}\r", end="", file=sys.stderr)
