"""The files of the figures that a study holds."""

import io
from functools import partial

from core.data.preparation import Prepared
from core.errors import InputError
from core.export.spreadsheets import write_csv
from core.monitor import Monitor
from core.results import Results
from core.study import Study
from core.study.figures import file_stem
from core.writing import Content


def figure_files(
    study: Study, prepared: Prepared, results: Results | None, monitor: Monitor
) -> tuple[dict[str, Content], list[str]]:
    """Return each figure and its table by the names of their files, and notes. One that fails spoils no other."""
    files, notes, stems = dict[str, Content](), list[str](), set[str]()
    for spec in study.figures:
        # Most studies have no figure, and should not wait for these.
        from vowelgui.paper.saving import write_figure
        from vowelgui.views.gallery.drawing import Material
        from vowelgui.views.gallery.kinds import draw

        stem, file = file_stem(spec.name), io.BytesIO()
        while stem.casefold() in stems:
            stem += "+"
        stems.add(stem.casefold())
        try:
            drawing = draw(spec, Material(study, prepared, results), monitor)
            write_figure(drawing.figure, spec, monitor, file)
        except InputError as error:
            notes.append(f"{spec.name} was not drawn: {error}")
            continue
        files[f"figures/{stem}.{spec.file}"] = file.getvalue()
        files[f"figures/{stem}.csv"] = partial(write_csv, [drawing.table], monitor=monitor)
        notes += [f"{spec.name}: {note}" for note in drawing.notes]
    return files, notes
