"""Changing a document's joins, cuts and recoding, as one edit that can be undone."""

from collections.abc import Callable
from typing import Any

from core.data.preparation import Prepared
from core.monitor import Monitor
from vowelgui.state.document import Document, find_columns
from vowelgui.state.jobs import Job
from vowelgui.state.workspace import Workspace


def change_additions(
    workspace: Workspace, document: Document, failed: Callable[[Exception], None] | None = None, **changes: Any
) -> None:
    """Give the document's source other `joins`, `cuts` or `recodes`, and say what they did."""
    before, source, preparation = document.dataset, document.study.data.replace(**changes), document.study.preparation
    if source == document.study.data:
        return

    def work(monitor: Monitor) -> Prepared:
        from core.data.lapsed import prepare_leniently
        from core.reading.adding import with_additions

        return prepare_leniently(find_columns(with_additions(before, source, monitor)), preparation)

    def done(prepared: Prepared) -> None:
        if document not in workspace.documents:
            return
        if document.dataset is not before or document.study.preparation != preparation:
            # The user went on meanwhile, and that must not be lost.
            change_additions(workspace, document, failed, **changes)
            return
        workspace.reread(document, prepared, preparation)
        news = [note for note in prepared.dataset.added if note not in before.added]
        workspace.message.emit(" ".join([*prepared.dataset.lapsed, *prepared.lapsed, *news]))

    workspace.jobs.start(Job(work, done, title="Adding to the data", failed=failed, is_brief=True))
