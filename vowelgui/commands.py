"""What each command does and prints."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from core import runner
from core.data.dataset import Dataset
from core.data.load import load
from core.data.preparation import Prepared, prepare
from core.errors import InputError
from core.export.normalized import export_normalized
from core.export.praat import export_praat
from core.export.spreadsheets import write_csv
from core.export.tables import export_folder, export_workbook
from core.export.writing import write_files
from core.monitor import Monitor
from core.replications import REPLICATIONS
from core.results import ON_REQUEST, Results
from core.study import Study
from core.study_file import read_study
from core.words import counted, listed
from vowelgui import arguments
from vowelgui.arguments import Options


def inspect(options: Options) -> None:
    study, dataset = _study_and_data(options)
    prepared = prepare(dataset, study.preparation)
    summary = prepared.summary()
    print(json.dumps(summary, ensure_ascii=False, indent=2) if options.json else _described(prepared, summary))


def normalize(options: Options) -> None:
    study, dataset = _study_and_data(options)
    prepared = prepare(dataset, study.preparation)
    with _progress() as monitor:
        notes = export_normalized(study, prepared, Path(options.output), monitor)
    _tell([*prepared.notes(), *notes])
    print(f"Wrote {counted(len(prepared.tokens), 'token')} to {options.output}")


def evaluate(options: Options) -> None:
    study, dataset = _study_and_data(options)
    _run(study, Path(options.output), options, dataset=dataset)


def run(options: Options) -> None:
    study = read_study(options.study)
    _run(
        study.accepting_changes() if options.accept_changes else study,
        Path(options.output),
        options,
        Path(options.study),
    )


def replicate(options: Options) -> None:
    replication, folder = REPLICATIONS[options.name], Path(options.output)
    source = arguments.source(options, options.files)
    if source.files and replication.stand_ins and "gender" not in load(source).others:
        _tell([f"{source.name} has no gender column (name one with --map gender=COLUMN), so the examples are used."])
        source = source.replace(files=())
    if source.files or not replication.stand_ins:
        _run(replication.on(source).replace(seed=options.seed), folder, options)
        return
    summaries = [
        _run(study.replace(seed=options.seed), folder / name, options).summary.assign(dataset=study.data.name)
        for name, study in replication.examples().items()
    ]
    write_files({folder / "summary.csv": lambda file: write_csv(pd.concat(summaries), file, Monitor())})


def _study_and_data(options: Options) -> tuple[Study, Dataset]:
    study = arguments.study(options)
    with _progress() as monitor:
        dataset = load(study.data, monitor)
    return arguments.with_ranges_placed(study, dataset), dataset


def _run(
    study: Study, folder: Path, options: Options, study_file: Path | None = None, dataset: Dataset | None = None
) -> Results:
    study = arguments.with_answers(study, options)
    if folder.is_file():
        raise InputError(f"{folder} is a file. Name a folder for the results.")
    extras = [name for name in ON_REQUEST if getattr(options, name)]
    with _progress() as monitor:
        results = runner.run(study, dataset, monitor, options.threads, snapshots=options.trajectories)
        export_folder(results, folder, extras, monitor, study_file)
        if options.workbook:
            export_workbook(results, folder / "results.xlsx", extras, monitor)
        if options.praat:
            export_praat(list(results.grid.cells.values()), folder / "praat", monitor)
    print(study.title or results.design.prepared.dataset.name)
    print(_accuracies(results))
    if "listener_fit" in results.analyses:
        print(_fits(results.table("listener_fit")))
    print(*(f"- {note}" for note in results.notes), f"Wrote the tables to {folder}\n", sep="\n")
    return results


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
