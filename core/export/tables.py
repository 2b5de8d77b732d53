"""A study's results as a folder of tables, or as one workbook."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from core.export.spreadsheets import write_csv, write_workbook
from core.export.writing import Content, write_files
from core.monitor import Monitor
from core.results import ON_REQUEST, Results
from core.study_file import study_text

# Tables that only some studies have. Left from an earlier export, one would pass for part of this one.
_OCCASIONAL = (
    "rankings",
    "categories",
    "skipped",
    "differences",
    "distorted_talkers",
    "overlap",
    "listener_fit",
    "adaptation",
    *ON_REQUEST,
)


def export_folder(
    results: Results,
    folder: Path | str,
    extras: Iterable[str] = (),
    monitor: Monitor | None = None,
    keep: Path | None = None,
    protected: Iterable[Path] = (),
) -> list[Path]:
    """`extras` name the large tables to add. `keep` is the study file that was run, which stays as it is."""
    folder, monitor = Path(folder), monitor or Monitor()
    names = results.table_names(extras)

    def write(name: str, file: BinaryIO) -> None:
        monitor.progress(names.index(name) / len(names), f"Writing {name}.csv")
        write_csv(results.table(name), file, monitor)

    files: dict[Path, Content] = {folder / f"{name}.csv": partial(write, name) for name in names}
    files[folder / "notes.txt"] = "".join(f"{note}\n" for note in results.notes).encode("utf-8-sig")
    study = folder / "study.toml"
    exported_before = study.is_file() and (folder / "summary.csv").is_file()
    if not (keep and study.exists() and study.samefile(keep)):
        files[study] = study_text(results.study, folder).encode()
    write_files(files, [*results.study.sources, *protected])
    for path in (folder / f"{name}.csv" for name in _OCCASIONAL if exported_before and name not in names):
        if path.is_file() and _is_result_table(path):
            path.unlink()
    return list(files)


def export_workbook(
    results: Results, path: Path | str, extras: Iterable[str] = (), monitor: Monitor | None = None
) -> None:
    path, monitor = Path(path), monitor or Monitor()
    tables = {}
    for name in results.table_names(extras):
        monitor.progress(0, "Making the tables")
        tables[name] = results.table(name)
    tables["notes"] = pd.DataFrame({"note": results.notes}, dtype=str)
    tables["study"] = pd.DataFrame({"study.toml": study_text(results.study, path.parent).splitlines()})
    write_files({path: lambda file: write_workbook(tables, file, monitor)}, results.study.sources)


def _is_result_table(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(40).decode("utf-8-sig", "ignore").startswith(('"model","normalizer",', '"normalizer","cues",'))
