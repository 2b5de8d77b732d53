"""The one function that runs a study, for the window, the command line and scripts alike."""

from collections.abc import Callable
from dataclasses import replace

from core.analyses import Context, wanted
from core.analyses.responses import read_responses
from core.data.dataset import Dataset
from core.data.lapsed import prepare_leniently
from core.data.preparation import prepare
from core.errors import InputError
from core.evaluation.design import Design
from core.evaluation.grid import Grid, GridRun
from core.monitor import Monitor
from core.reading.load import load
from core.results import Results
from core.study import Study
from core.threads import cores


def run(
    study: Study,
    dataset: Dataset | None = None,
    monitor: Monitor | None = None,
    threads: int | None = None,
    snapshots: bool = False,
    lenient: bool = False,
    check: Callable[[Design], None] | None = None,
) -> Results:
    """Run a study. `dataset` saves reading its files. The monitor gets progress, and partial `Results` as cells finish.

    `snapshots` records the course of one learner in each cell. Neither it nor `threads` changes any result. With
    `lenient`, cleaning and filters that no longer apply are passed over, with a note. `check` sees the design before
    any training, and may refuse it.
    """
    monitor, threads = monitor or Monitor(), threads or cores()
    study = study.checked()
    analyses = wanted(study)
    dataset = load(study.data, monitor) if dataset is None else dataset
    responses = read_responses(study.responses, dataset, monitor) if study.responses.files else None
    monitor.progress(0, "Preparing")
    prepared = (prepare_leniently if lenient else prepare)(dataset, study.preparation)
    study = study.replace(data=dataset.source, preparation=prepared.preparation).with_marks(dataset)
    study = study.replace(responses=responses.source if responses else study.responses)
    design = Design(study, prepared)
    if check:
        check(design)

    tables, notes = {}, list[str]()
    for analysis in analyses:
        tables[analysis.name] = analysis.run(
            Context(design, analysis.setting(study), responses, monitor, threads, notes)
        )

    def so_far(grid: Grid) -> Results:
        return Results(study, design, grid.copy(), tables, tuple(notes))

    grid = GridRun(design, lambda grid: monitor.on_partial(so_far(grid)), snapshots).run(monitor, threads)
    if not grid.cells:
        key, reason = next(iter(grid.skipped.items()))
        raise InputError(f"Nothing could be evaluated. For {key.normalizer} on {key.cues}, {reason}.")
    return replace(so_far(grid), complete=True)
