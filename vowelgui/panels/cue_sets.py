"""Choosing the cues, in one set or several."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu, QWidget

from core.data.cues import FREQUENCIES, STANDARD, cue_set_name, split_name
from core.data.tracks import timed
from vowelgui.panels.widgets import STRETCH, Choice, add_action, column, label, link, literal, row, set_tip
from vowelgui.state import Workspace

_DCT_MEANINGS = ("level", "slope", "curvature")


class CueSets(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.boxes = {name: QCheckBox(cue.title) for name, cue in STANDARD.items()}
        self.sets = Choice("The cue set that the boxes below edit. Every set is evaluated.")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.more = link("More cues", self.menu)
        self.add = link("Add a set", self._add, "Compare several sets of cues in one run")
        self.remove = link("Remove", self._remove, "Remove this cue set")
        self.further = label(style="muted", wraps=True)
        several = row(self.sets, self.remove)
        several.setStretch(0, 1)
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        for i, name in enumerate(FREQUENCIES):
            grid.addWidget(self.boxes[name], 0, i)
        others = (box for name, box in self.boxes.items() if name not in FREQUENCIES)
        grid.addLayout(row(*others, STRETCH, self.more), 1, 0, 1, len(FREQUENCIES))
        self.setLayout(column(row(label("Cues", "heading"), STRETCH, self.add), several, grid, self.further, spacing=2))
        for name, box in self.boxes.items():
            box.clicked.connect(lambda _=False, name=name: self._toggle(name))
        self.sets.chosen.connect(self._refresh)
        workspace.study_changed.connect(self._refresh)

    @property
    def current(self) -> tuple[str, ...]:
        """The cue set that the controls edit."""
        sets = self.workspace.study.cues
        return sets[self.sets.value or 0] if sets else ()

    def _toggle(self, *cues: str) -> None:
        """Add these cues to the set, or take them out if it has them all. The last cue stays."""
        has_all = set(cues) <= set(self.current)
        chosen = [cue for cue in self.current if cue not in cues] if has_all else [*self.current, *cues]
        sets = list(self.workspace.study.cues) or [()]
        if chosen:
            sets[self.sets.value or 0] = _in_order(chosen)
            self.workspace.edit(cues=tuple(sets))
        self._refresh()

    def _add(self) -> None:
        """Add a set that is the last with one more cue, since a copy would be no comparison."""
        assert self.workspace.current
        dataset, sets = self.workspace.current.dataset, self.workspace.study.cues
        present = [cue for cue in ("F3", "duration", "F0", "F1", "F2") if cue in dataset.cues] + dataset.other_cues
        unused = [cue for cue in present if cue not in sets[-1]]
        self.workspace.edit(cues=(*sets, _in_order([*sets[-1], *unused[:1]])))
        self.sets.select(len(sets))
        self._refresh()

    def _remove(self) -> None:
        self.workspace.edit(
            cues=tuple(cues for i, cues in enumerate(self.workspace.study.cues) if i != self.sets.value)
        )

    def _fill_menu(self) -> None:
        assert self.workspace.current
        dataset, tracks = self.workspace.current.dataset, self.workspace.current.dataset.tracks
        self.menu.clear()
        for old in self.menu.findChildren(QMenu):
            old.deleteLater()
        orders = list(enumerate(_DCT_MEANINGS))[: len(timed(tracks.points))]
        usual = [f"{formant}.dct{order}" for formant in tracks.values if formant != "F0" for order, _ in orders[:2]]
        if usual:
            self._offer(self.menu, "Level and slope of each formant (DCT)", *usual)
        offered = set(usual)
        for measure in (*tracks.values, *dataset.other_tracks):
            menu = self.menu.addMenu(literal(f"{measure} over time"))
            options = {f"{measure}.dct{order}": f"DCT {order} ({meaning})" for order, meaning in orders}
            for cue, title in (options | {f"{measure}@{point}": f"At {point}" for point in tracks.points}).items():
                self._offer(menu, title, cue)
                offered.add(cue)
        self.menu.addSeparator()
        # A cue that the data no longer has must still be there to untick.
        lost = [cue for cue in self.current if cue not in STANDARD and cue not in offered]
        for cue in dict.fromkeys([*dataset.other_cues, *lost]):
            self._offer(self.menu, cue, cue)

    def _offer(self, menu: QMenu, title: str, *cues: str) -> None:
        add_action(menu, literal(title), partial(self._toggle, *cues), set(cues) <= set(self.current))

    def _refresh(self) -> None:
        sets, document = self.workspace.study.cues, self.workspace.current
        self.sets.offer({i: f"{i + 1}/{len(sets)}: {cue_set_name(cues)}" for i, cues in enumerate(sets)})
        for widget in (self.sets, self.remove):
            widget.setVisible(len(sets) > 1)
        for cue, box in self.boxes.items():
            is_present = bool(document and cue in document.dataset.cues)
            box.setChecked(cue in self.current)
            box.setEnabled(is_present or cue in self.current)
            set_tip(box, f"Whether the listener hears {cue}" if is_present else f"The data has no {cue}.")
        further = [cue for cue in self.current if cue not in STANDARD]
        self.further.setText(", ".join(further))
        self.further.setVisible(bool(further))
        has_more = bool(document and (document.dataset.tracks.points or document.dataset.other_cues))
        self.more.setEnabled(has_more or bool(further))
        if has_more:
            set_tip(self.more, "Any other numeric column, a formant at a time point, or a DCT coefficient of its track")
        else:
            set_tip(self.more, "The data has no time points, and no other numeric column.")


def _in_order(cues: Iterable[str]) -> tuple[str, ...]:
    """Sort the cues by their standard measures, with any others last."""
    places = {measure: i for i, measure in enumerate(STANDARD)}
    return tuple(sorted(dict.fromkeys(cues), key=lambda cue: places.get(split_name(cue)[0], len(places))))
