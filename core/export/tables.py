"""A study's results as a folder of files, or as one workbook."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from core.data.dataset import Dataset
from core.errors import InputError
from core.evaluation.design import Design
from core.evaluation.foreign import native_of
from core.evaluation.second_language import SECOND_LANGUAGE
from core.export.methods import methods_text
from core.export.ownership import Export
from core.export.paper_tables import summary_table
from core.export.praat import check_praat, praat_files, praat_names
from core.export.spreadsheets import SHEET_ROWS, write_csv, write_workbook
from core.monitor import Monitor
from core.results import ON_REQUEST, Results, usual_tables
from core.study import Study
from core.study.file import read_study, study_text
from core.words import listed
from core.writing import Content

# What an export can hold besides its usual tables.
EXTRAS = (*ON_REQUEST, "workbook", "latex", "praat")
_KIND, STUDY_FILE, _WORKBOOK = "results", "study.toml", "results.xlsx"


def export_folder(
    results: Results,
    folder: Path | str,
    extras: Collection[str] = (),
    monitor: Monitor | None = None,
    replace: bool = False,
    protected: Iterable[Path] = (),
    figures: Mapping[str, Content] | None = None,
) -> list[str]:
    """Write the tables, any figures' files, the notes and the study, and return notes on the export itself.

    `extras` are those of EXTRAS to add. Without `replace`, only an earlier export's unedited files are replaced.
    """
    export = folder_export(results.study, folder, replace, protected)
    monitor, notes = monitor or Monitor(), list[str]()
    names = results.table_names([name for name in ON_REQUEST if name in extras])

    def write(own: Results, name: str, file: BinaryIO) -> None:
        monitor.progress(names.index(name) / len(names) if name in names else 1, f"Writing {name}.csv")
        write_csv(own.pieces(name), file, monitor)

    files: dict[str, Content] = {f"{name}.csv": partial(write, results, name) for name in names}
    if second := results.second:
        own = second.table_names([name for name in ON_REQUEST if name in extras])
        files |= {f"{SECOND_LANGUAGE}/{name}.csv": partial(write, second, name) for name in own}
    files["methods.txt"] = methods_text(results.study, design=results.design).encode("utf-8-sig")
    files |= study_and_notes(export, results.study, results.prepared.dataset, results.notes)
    if "latex" in extras:
        files["summary.tex"] = summary_table(results).as_latex(monitor).encode()
    if "workbook" in extras:
        files[_WORKBOOK] = partial(write_results_workbook, results, export.folder, extras, monitor, notes)
    if "praat" in extras:
        files |= {f"praat/{name}": content for name, content in praat_files(results, monitor).items()}
    return export.write({**files, **(figures or {})}, spared=[STUDY_FILE]) + notes


def study_and_notes(export: Export, study: Study, dataset: Dataset, notes: list[str]) -> dict[str, Content]:
    """Return the files that go with any folder of tables."""
    files: dict[str, Content] = {"notes.txt": "".join(f"{note}\n" for note in notes).encode("utf-8-sig")}
    if not _holds_own_study(export, study, dataset):
        files[STUDY_FILE] = study_text(study, export.folder).encode()
    return files


def folder_export(study: Study, folder: Path | str, replace: bool = False, protected: Iterable[Path] = ()) -> Export:
    """Return the export of a study's results into a folder."""
    return Export(Path(folder), _KIND, (*study.sources, *protected), replace)


def check_export(design: Design, export: Export, extras: Collection[str]) -> None:
    """Refuse, before any training, an export that could not be made."""
    study = design.study
    if "trajectories" in extras and not any(model.stochastic for model in study.models):
        raise InputError("Only a listener that learns gradually, such as the GLA, has trajectories.")
    names = [f"{name}.csv" for name in usual_tables(study) + [name for name in ON_REQUEST if name in extras]]
    names += ["methods.txt", *study_and_notes(export, study, native_of(design.prepared).dataset, [])]
    if "latex" in extras:
        names.append("summary.tex")
    if "workbook" in extras:
        names.append(_WORKBOOK)
    if "praat" in extras:
        check_praat(design)
        names += [f"praat/{name}" for name in praat_names(design)]
    export.check(names)


def export_workbook(
    results: Results,
    path: Path | str,
    extras: Collection[str] = (),
    monitor: Monitor | None = None,
    replace: bool = False,
) -> list[str]:
    """Write all tables as the sheets of one workbook, and return notes on what did not fit."""
    path, notes = Path(path), list[str]()
    content = partial(write_results_workbook, results, path.parent, extras, monitor or Monitor(), notes)
    return Export(path.parent, path.name, tuple(results.study.sources), replace).write({path.name: content}) + notes


def write_results_workbook(
    results: Results, folder: Path, extras: Collection[str], monitor: Monitor, notes: list[str], file: BinaryIO
) -> None:
    """Write the workbook for a folder. A table that no sheet can hold is left out, and added to `notes`."""
    names = results.table_names([name for name in ON_REQUEST if name in extras])
    sheets = {name: _sheet(results, name, monitor) for name in names}
    if too_long := [name for name, sheet in sheets.items() if sheet is None]:
        notes.append(
            f"The workbook lacks {listed(too_long)}: a sheet holds {SHEET_ROWS:,} rows. CSV has no such limit."
        )
    if results.second:
        sheets |= {f"second_{name}": _sheet(results.second, name, monitor) for name in ("summary", "confusion")}
    tables = {name: sheet for name, sheet in sheets.items() if sheet is not None}
    tables["notes"] = pd.DataFrame({"note": notes + results.notes}, dtype=str)
    tables["study"] = pd.DataFrame({STUDY_FILE: study_text(results.study, folder).splitlines()})
    write_workbook(tables, file, monitor)


def _sheet(results: Results, name: str, monitor: Monitor) -> pd.DataFrame | None:
    """Return a table, or None as soon as it proves too long for a sheet."""
    pieces = []
    for piece in results.pieces(name):
        monitor.progress(0, "Making the tables")
        pieces.append(piece)
        if sum(map(len, pieces)) > SHEET_ROWS:
            return None
    return pd.concat(pieces)


def _holds_own_study(export: Export, study: Study, dataset: Dataset) -> bool:
    """Say whether the folder's study file is the user's own, and describes these results. Such a one stays."""
    if not export.owns(STUDY_FILE):
        with suppress(InputError):
            return read_study(export.folder / STUDY_FILE).checked().with_marks(dataset).runs_like(study)
    return False
