"""The banner that names talkers whom the chosen accounts distort, and offers one that does not."""

from core.normalization import ACCOUNTS
from core.normalization.coverage import UNBIASED
from vowelgui.panels.widgets import Banner, link, literal
from vowelgui.state import Workspace


class DistortionBanner(Banner):
    def __init__(self, workspace: Workspace) -> None:
        self.offer = link(literal(f"Add {ACCOUNTS[UNBIASED].title}"), self._add, ACCOUNTS[UNBIASED].formula)
        super().__init__(self.offer, link("Dismiss", self._dismiss))
        self.workspace = workspace
        self._dismissed: list[dict[str, str]] = []
        for signal in (workspace.reviewed, workspace.study_changed):
            signal.connect(self._refresh)

    def _add(self) -> None:
        self.workspace.edit(normalizers=(*self.workspace.study.normalizers, UNBIASED))

    def _dismiss(self) -> None:
        if (document := self.workspace.current) and document.review:
            self._dismissed.append(document.review.coverage.faults)
        self.hide()

    def _refresh(self) -> None:
        document, chosen = self.workspace.current, self.workspace.study.normalizers
        coverage = document.review.coverage if document and document.review else None
        if not coverage or UNBIASED in chosen or coverage.faults in self._dismissed:
            self.say("")
        else:
            self.say("".join(coverage.notes(self.workspace.study.chosen_accounts, most=3)))
