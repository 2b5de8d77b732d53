"""Choosing the cues, in one set or several."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu, QWidget

from core.data.cues import Cue, cue_set_name
from core.data.tracks import timed
from vowelgui.panels.widgets import STRETCH, Choice, add_action, column, label, link, literal, row, set_tip
from vowelgui.state import Workspace

PLAIN = ("F0", "F1", "F2", "F3", "duration")
_DCT_MEANINGS = ("level", "slope", "curvature")


class CueSets(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.boxes = {cue: QCheckBox(cue.capitalize()) for cue in PLAIN}
        self.sets = Choice("The cue set that the boxes below edit. Every set is evaluated.")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.dynamics = link("Dynamics", self.menu)
        self.add = link("Add a set", self._add, "Compare several sets of cues in one run")
        self.remove = link("Remove", self._remove, "Remove this cue set")
        self.chosen_dynamics = label(style="muted", wraps=True)
        self._several = row(self.sets, self.remove)
        self._several.setStretch(0, 1)
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        for i, cue in enumerate(PLAIN[:4]):
            grid.addWidget(self.boxes[cue], 0, i)
        grid.addWidget(self.boxes["duration"], 1, 0, 1, 2)
        grid.addLayout(row(self.dynamics, STRETCH), 1, 2, 1, 2)
        self.setLayout(
            column(
                row(label("Cues", "heading"), STRETCH, self.add), self._several, grid, self.chosen_dynamics, spacing=2
            )
        )
        for cue, box in self.boxes.items():
            box.clicked.connect(partial(lambda cue, _=False: self._toggle((cue,)), cue))
        self.sets.chosen.connect(self._refresh)
        workspace.study_changed.connect(self._refresh)

    @property
    def current(self) -> tuple[str, ...]:
        sets = self.workspace.study.cues
        return sets[self.sets.value or 0] if sets else ()

    def _toggle(self, cues: tuple[str, ...]) -> None:
        chosen = set(self.current) - set(cues) if set(cues) <= set(self.current) else {*self.current, *cues}
        ordered = sorted(
            dict.fromkeys(cue for cue in (*self.current, *cues) if cue in chosen),
            key=lambda cue: PLAIN.index(Cue.parse(cue).base),
        )
        sets = list(self.workspace.study.cues) or [()]
        if ordered:
            sets[self.sets.value or 0] = tuple(ordered)
            self.workspace.edit(cues=tuple(sets))
        self._refresh()

    def _add(self) -> None:
        """The new set starts as the last with one more cue, since a copy would be no comparison."""
        sets = self.workspace.study.cues
        unused = [
            cue for cue in ("F3", "duration", "F0", "F1", "F2") if self.boxes[cue].isEnabled() and cue not in sets[-1]
        ]
        self.workspace.edit(cues=(*sets, sets[-1]))
        self.sets.select(len(sets))
        self._toggle(tuple(unused[:1]))

    def _remove(self) -> None:
        self.workspace.edit(
            cues=tuple(cues for i, cues in enumerate(self.workspace.study.cues) if i != self.sets.value)
        )

    def _fill_menu(self) -> None:
        assert self.workspace.current
        tracks = self.workspace.current.dataset.tracks
        self.menu.clear()
        for old in self.menu.findChildren(QMenu):
            old.deleteLater()
        orders = list(enumerate(_DCT_MEANINGS))[: len(timed(tracks.points))]
        formants = [cue for cue in tracks.values if cue != "F0"]
        usual = tuple(f"{cue}.dct{order}" for cue in formants for order, _ in orders[:2])
        add_action(
            self.menu,
            "Level and slope of each formant (DCT)",
            partial(self._toggle, usual),
            set(usual) <= set(self.current),
        )
        self.menu.addSeparator()
        for formant in tracks.values:
            menu = self.menu.addMenu(formant)
            options = {f"{formant}.dct{order}": f"DCT {order} ({meaning})" for order, meaning in orders}
            for cue, title in (options | {f"{formant}@{point}": f"At {point}" for point in tracks.points}).items():
                add_action(menu, literal(title), partial(self._toggle, (cue,)), cue in self.current)

    def _refresh(self) -> None:
        sets, document = self.workspace.study.cues, self.workspace.current
        self.sets.offer({i: f"{i + 1}/{len(sets)}: {cue_set_name(cues)}" for i, cues in enumerate(sets)})
        for widget in (self.sets, self.remove):
            widget.setVisible(len(sets) > 1)
        for cue, box in self.boxes.items():
            present = bool(document and cue in document.dataset.cues)
            box.setChecked(cue in self.current)
            box.setEnabled(present or cue in self.current)
            set_tip(box, "" if present else f"The data has no {cue}.")
        timed_data = bool(document and document.dataset.tracks.points)
        self.dynamics.setEnabled(timed_data)
        set_tip(
            self.dynamics,
            "Formants at chosen time points, or DCT coefficients of their tracks"
            if timed_data
            else "The data has no time points.",
        )
        self.chosen_dynamics.setText(", ".join(cue for cue in self.current if cue not in PLAIN))
        self.chosen_dynamics.setVisible(bool(self.chosen_dynamics.text()))
