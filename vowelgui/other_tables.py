"""Choosing a study's other tables: listeners' responses, stimuli, speech to test on, and a second language."""

import os
from typing import TYPE_CHECKING

from core.data.preparation import Preparation
from core.data.source import Source
from core.errors import NeedsMapping
from core.monitor import Monitor
from core.study import Split
from vowelgui.documents import Documents
from vowelgui.panels.matching import MatchDialog
from vowelgui.prompts import TABLES
from vowelgui.state import Document
from vowelgui.state.jobs import Job, explain

if TYPE_CHECKING:
    from core.data.dataset import Dataset

_TITLES = {
    "responses": "Open listeners' responses",
    "stimuli": "Open a table of stimuli",
    "test_on": "Open the speech to test on",
    "continue_on": "Open the second language",
}
_EITHER_OR = "A study tests on other speech or learns a second language, so this took the place of the other."


class OtherTables:
    def __init__(self, documents: Documents) -> None:
        self.documents, self.workspace, self.prompts = documents, documents.workspace, documents.prompts

    def choose(self, field: str) -> None:
        """Ask for the files of one of the study's OTHER_SOURCES."""
        document = self.workspace.current
        if document and (files := self.prompts.files(_TITLES[field], TABLES)):
            self._read(document, field, Source(files=tuple(map(os.path.realpath, files))), {})

    def match_again(self, field: str) -> None:
        if document := self.workspace.current:
            self._read(document, field, getattr(document.study, field), document.study.matches)

    def _read(self, document: Document, field: str, source: Source, matches: dict[str, str]) -> None:
        def work(monitor: Monitor) -> "Dataset":
            from core.analyses.responses import responses_in
            from core.reading.load import load_other

            table = load_other(field, source, monitor)
            if field == "responses":
                responses_in(table, document.dataset)
            return table

        def done(table: "Dataset") -> None:
            if field in ("responses", "stimuli"):
                typed = {"sounds": ()} if field == "stimuli" else {}
                self.workspace.edit(document, **{field: table.source}, **typed, reference_talker="")
            else:
                self._match(document, field, table, matches)

        def failed(error: Exception) -> None:
            self.workspace.message.emit(explain(error))
            if isinstance(error, NeedsMapping):
                self.documents.ask_layout(source, read_again, responses=field in ("responses", "stimuli"))

        def read_again(table: "Dataset") -> None:
            self._read(document, field, table.source, matches)

        self.workspace.jobs.start(Job(work, done, title=f"Reading {source.name}", failed=failed))

    def _match(self, document: Document, field: str, table: "Dataset", matches: dict[str, str]) -> None:
        def done(chosen: dict[str, str]) -> None:
            study = document.study.replace(test_on=Source(), continue_on=Source(), matches=chosen)
            split = Split(folds=study.split.folds) if field == "test_on" else study.split.replace(test_where=())
            earlier = document.study
            self.workspace.change_study(study.replace(**{field: table.source}, split=split), document)
            if earlier.continue_on.files if field == "test_on" else earlier.test_on.files or earlier.split.test_where:
                self.workspace.message.emit(_EITHER_OR)

        spoken = Preparation(strip_stress=document.study.preparation.strip_stress)
        theirs, ours = table.vowel.renamed(spoken.vowel_name).names, document.prepared.tokens.vowel.names
        MatchDialog(self.prompts.window, table.name, field == "continue_on", theirs, ours, matches, done).open()
