"""The one function that runs a study, for the window, the command line and scripts alike."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from core.analyses import Context, wanted
from core.data.dataset import Dataset
from core.data.lapsed import prepare_leniently
from core.data.preparation import prepare
from core.errors import InputError
from core.evaluation.design import Design
from core.evaluation.foreign import to_continue_on, to_test_on
from core.evaluation.grid import Grid, GridRun
from core.evaluation.second_language import SECOND_LANGUAGE, SecondDesign, learning_curves
from core.monitor import Monitor
from core.reading.load import load, load_other
from core.results import Results
from core.study import Split, Study
from core.tables import stack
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
    others = {name: load_other(name, source, monitor) for name, source in study.other_sources.items()}
    monitor.progress(0, "Preparing")
    prepared = (prepare_leniently if lenient else prepare)(dataset, study.preparation)
    study = study.replace(data=dataset.source, preparation=prepared.preparation).with_marks(dataset)
    study = study.replace(**{name: table.source for name, table in others.items()})
    design = own = Design(study, to_test_on(study, prepared, others["test_on"]) if "test_on" in others else prepared)
    second = (
        SecondDesign(design, to_continue_on(study, prepared, others["continue_on"]))
        if "continue_on" in others
        else None
    )
    if check:
        check(design)

    if analyses and "test_on" in others:
        own = Design(study.replace(split=Split(folds=study.split.folds)), prepared)
    tables, notes = dict[str, pd.DataFrame](), list[str]()
    for analysis in analyses:
        context = Context(own, analysis.setting(study), others, monitor, threads, notes)
        tables |= {analysis.name: analysis.run(context)} | context.more

    def trained(design: Design, results_of: Callable[[Grid], Results]) -> Results:
        grid = GridRun(design, lambda grid: monitor.on_partial(results_of(grid.copy())), snapshots).run(
            monitor, threads
        )
        if not grid.cells:
            key, reason = next(iter(grid.skipped.items()))
            raise InputError(f"Nothing could be evaluated. For {key.normalizer} on {key.cues}, {reason}.")
        return results_of(grid)

    results = first = trained(design, lambda grid: Results(study, design, grid, tables, tuple(notes)))
    if second:
        results = trained(second, lambda grid: replace(first, second=Results(second.study, second, grid)))
        assert results.second
        curves = stack(list(learning_curves(second, results.second.grid, monitor)))
        results = replace(results, analyses=tables | {SECOND_LANGUAGE: curves})
    return replace(results, complete=True)
