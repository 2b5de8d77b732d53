"""A description as a folder of files."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

from core.description import TABLES, Description
from core.evaluation.design import Design
from core.export.methods import methods_text
from core.export.ownership import Export
from core.export.paper_tables import described_tables
from core.export.spreadsheets import write_csv
from core.export.tables import STUDY_FILE, study_and_notes
from core.writing import Content


def export_description(
    description: Description,
    folder: Path | str,
    latex: bool = False,
    replace: bool = False,
    protected: Iterable[Path] = (),
    design: Design | None = None,
    figures: Mapping[str, Content] | None = None,
) -> list[str]:
    """Write the tables, any figures, the methods, the notes and the study, and return notes on the export itself.

    With the `design` of some results, the methods cover those too.
    """
    study, corpus = description.study, description.corpus
    export = Export(Path(folder), "description", (*study.sources, *protected), replace)
    files: dict[str, Content] = {}
    for name in TABLES:
        if not description.table(name).empty:
            files[f"{name}.csv"] = partial(write_csv, [description.table(name)], monitor=corpus.monitor)
        if latex and (tables := described_tables(description, name)):
            files[f"{name}.tex"] = "\n".join(each.as_latex(corpus.monitor) for each in tables.values()).encode()
    files["methods.txt"] = methods_text(study, description, design).encode("utf-8-sig")
    files |= study_and_notes(export, study, corpus.prepared.dataset, [*description.notes, *corpus.prepared.notes()])
    return export.write({**files, **(figures or {})}, spared=[STUDY_FILE])
