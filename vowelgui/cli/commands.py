"""What each command does."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from core import description, runner
from core.data.dataset import Dataset
from core.data.preparation import prepare
from core.data.source import Source
from core.errors import DataChanged, DataMissing, InputError, NoSuchValue
from core.export.described import export_description
from core.export.normalized import normalized_file
from core.export.ownership import Export
from core.export.spreadsheets import write_csv
from core.export.tables import EXTRAS, check_export, export_folder, folder_export
from core.monitor import Monitor
from core.reading.load import load
from core.results import Results
from core.study import Describing, Study
from core.study.file import read_study
from core.study.places import missing_files, relocated
from core.study.replications import REPLICATIONS
from core.words import counted, listed
from core.writing import write_files
from vowelgui.cli import arguments
from vowelgui.cli.arguments import Options
from vowelgui.cli.printing import describe_data, describe_results, describe_variation, progress_bar, tell
from vowelgui.cli.studies import study_of, with_answers, with_ranges_placed, with_stop_lists
from vowelgui.paper.saved_figures import figure_files


def inspect(options: Options) -> None:
    study, dataset = _study_and_data(options)
    prepared = prepare(dataset, study.preparation)
    print(json.dumps(prepared.summary(), ensure_ascii=False, indent=2) if options.json else describe_data(prepared))


def normalize(options: Options) -> None:
    study, dataset = _study_and_data(options)
    path, prepared = Path(options.output), prepare(dataset, study.preparation)
    export = Export(path.parent, path.name, tuple(study.sources), options.replace)
    export.check([path.name])
    with progress_bar() as monitor:
        content, notes = normalized_file(study, prepared, path.name, monitor, "long" if options.long else "wide")
        export.write({path.name: content})
    tell([*prepared.notes(), *notes])
    print(f"Wrote {counted(len(prepared.tokens), 'token')} to {options.output}")


def describe(options: Options) -> None:
    folder = _as_folder(Path(options.output))
    if options.files[0].lower().endswith(".toml"):
        study, dataset = _saved_description(options), None
    else:
        study, dataset = _study_and_data(options)
    with progress_bar() as monitor:
        described = description.describe(study, dataset, monitor)
        figures, notes = figure_files(described.study, described.corpus.prepared, None, monitor)
        notes += export_description(described, folder, options.latex, options.replace, figures=figures)
    print(describe_variation(described), *(f"- {note}" for note in notes), f"Wrote the tables to {folder}", sep="\n")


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
        with progress_bar() as monitor:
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
    source = arguments.source(options)
    dataset = load(source) if source.files else None
    if dataset is not None and replication.stand_ins and "gender" not in dataset.others:
        tell([f"{source.name} has no gender column (name one with --map gender=COLUMN), so the examples are used."])
    elif source.files or not replication.stand_ins:
        _run(replication.on(source).replace(seed=options.seed), folder, options, dataset)
        return
    export = folder_export(Study(data=source), folder, options.replace)
    export.check(["summary.csv"])
    summaries = []
    for name, study in replication.examples().items():
        results = _run(study.replace(seed=options.seed), folder / name, options, protected=source.paths)
        summaries.append(results.summary.assign(dataset=study.data.name))
    tell(export.write({"summary.csv": partial(write_csv, summaries, monitor=Monitor())}))


def _study_and_data(options: Options) -> tuple[Study, Dataset]:
    study = study_of(options)
    with progress_bar() as monitor:
        dataset = load(study.data, monitor)
    if dataset.lapsed:
        raise InputError(dataset.lapsed[0].replace("No longer applies", "This cannot be done", 1))
    study, notes = with_stop_lists(with_ranges_placed(study, dataset), dataset, options)
    tell(notes)
    return study, dataset


def _saved_description(options: Options) -> Study:
    """Read the study that stands in place of the tables. What to describe may be said anew."""
    study, asked = read_study(options.files[0]), study_of(options)
    rest = asked.replace(describe=Describing(), normalizers=Study().normalizers)
    if rest != Study(data=Source(files=(options.files[0],))) or options.stop_list:
        raise InputError("A study file takes only -n, --by and --overlap. It holds its other settings itself.")
    wanted = Describing(by=options.by or study.describe.by, pairs=asked.describe.pairs or study.describe.pairs)
    return study.replace(describe=wanted, normalizers=asked.normalizers if options.normalizers else study.normalizers)


def _as_folder(folder: Path) -> Path:
    if os.path.isfile(folder):  # noqa: PTH113
        raise InputError(f"{folder} is a file. Name a folder for the results.")
    return folder


def _run(
    study: Study,
    folder: Path,
    options: Options,
    dataset: Dataset | None = None,
    lenient: bool = False,
    protected: Sequence[Path] = (),
) -> Results:
    """Train, print the results, and export them. What could not be exported is refused before the training."""
    folder = _as_folder(folder)
    study, extras = with_answers(study, options), [name for name in EXTRAS if getattr(options, name)]
    check = partial(check_export, export=folder_export(study, folder, options.replace, protected), extras=extras)
    with progress_bar() as monitor:
        results = runner.run(study, dataset, monitor, options.threads, options.trajectories, lenient, check)
    try:
        with progress_bar() as monitor:
            figures, notes = figure_files(results.study, results.prepared, results, monitor)
            notes += export_folder(results, folder, extras, monitor, options.replace, protected, figures)
    except BaseException:
        _rescue_summary(results, folder)
        raise
    finally:
        print(describe_results(results))
    print(*(f"- {note}" for note in notes), f"Wrote the tables to {folder}\n", sep="\n")
    return results


def _rescue_summary(results: Results, folder: Path) -> None:
    """Keep a finished run's summary under a new name, when its export has failed."""
    path = folder / f"summary-{datetime.now():%Y%m%d-%H%M%S-%f}.csv"
    with suppress(InputError):
        write_files({path: partial(write_csv, [results.summary], monitor=Monitor())})
        tell([f"The export failed, but the summary is in {path}."])
