"""The controls of one figure. Each kind of figure shows only those that it has a use for."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from core.study.figures import FigureSpec, Layer
from core.words import counted, listed
from vowelgui.panels.checklist import ChecklistDialog
from vowelgui.panels.dialogs import RenameDialog
from vowelgui.panels.forms import Form, Number
from vowelgui.panels.widgets import STRETCH, Choice, Fold, column, holding, label, link, literal, row, set_tip
from vowelgui.state import Workspace
from vowelgui.state.jobs import Job
from vowelgui.views.gallery.choices import SETTINGS, Choices, choices, wordable
from vowelgui.views.gallery.drawing import Drawing, Material

_LAYERS: dict[Layer, tuple[str, str]] = {
    "tokens": ("Tokens", "A dot for each token"),
    "means": ("Means", "Each vowel's mean, in which every talker weighs the same"),
    "ellipses": ("Ellipses", "An ellipse that would hold the given share of a bell-shaped cloud"),
    "hulls": ("Hulls", "The tightest outline round the given share of each vowel's tokens"),
    "density": ("Density", "A contour round the given share of each vowel's tokens, where they lie thickest"),
    "joined": ("Joined", "A line round each group's means, and one between the groups for each vowel"),
    "trajectories": ("Arrows", "How each vowel's formants move over its time points"),
    "territory": ("Territory", "Each region in the colour of the vowel that the trained listener hears there"),
}
_CHOSEN = {
    "account": ("Normalizer", "Whose values it shows"),
    "listener": ("Listener", "Whose results it shows"),
    "cue_set": ("Cues", "The cue set whose results it shows"),
    "subset": ("Subset", "The subset whose results it shows"),
    "across": ("Across", "The horizontal axis"),
    "down": ("Down", "The vertical axis"),
    "colour": ("Colour", "Each value of this column has a colour, and means of its own"),
    "shape": ("Shape", "Each value of this column has a shape and a line type, and means of its own"),
    "panels": ("Panels", "Each value of this column has a panel, on shared axes"),
}
_TICKED = {
    "normalizers": ("Normalizers", "Several get a panel each"),
    "cues": ("Cues", "The cues to show"),
    "vowels": ("Vowels", "The vowels to show. Leaving some out moves no other."),
    "levels": ("Panels for", "The values that have a panel"),
}
_TYPED = {
    "name": ("Name", "Of the figure in this study, and of its file"),
    "title": ("Title", "Printed above the figure"),
    "across_title": ("Across", "The title of the horizontal axis"),
    "down_title": ("Down", "The title of the vertical axis"),
    "across_limits": ("Left, right", "The ends of the horizontal axis, such as 2500 to 500"),
    "down_limits": ("Bottom, top", "The ends of the vertical axis, such as 900 to 200"),
}
_ORDER = "normalizers account listener cue_set subset across down cues vowels colour shape panels levels"


class FigureForm(QWidget):
    edited = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.spec = workspace, FigureSpec()
        self._drawing: Drawing | None = None
        self._material: Material | None = None
        self.what, self.words = Form(FigureSpec, ("level", "token")), Form(FigureSpec, ())
        self.print = Form(FigureSpec, ("size", "width", "height", "grey", "file", "dpi"))
        cast(Number, self.print.fields["height"]).setSpecialValueText("Auto")
        self.choices = {name: Choice() for name in _CHOSEN}
        self.links = {name: link("", partial(self._tick, name)) for name in _TICKED}
        self.lines = {name: QLineEdit() for name in _TYPED}
        self.layers = {name: QCheckBox(title) for name, (title, _) in _LAYERS.items()}
        self.font_choice, self.wording = Choice(), link("Legend and labels…", self._reword)
        self.widths = [
            link(title, partial(self._edit, width=cm)) for title, cm in (("One column", 8.5), ("Two columns", 17.0))
        ]
        self._lay_out()
        for form in (self.what, self.print):
            form.edited.connect(lambda name, value: self._edit(**{name: value}))
        for name, choice in self.choices.items():
            choice.chosen.connect(partial(self._choose, name))
        for name, line in self.lines.items():
            line.editingFinished.connect(partial(self._type, name))
        for box in self.layers.values():
            box.clicked.connect(lambda: self._edit(layers=tuple(n for n, b in self.layers.items() if b.isChecked())))
        self.font_choice.chosen.connect(lambda: self._edit(font=self.font_choice.value))

    def show_spec(self, spec: FigureSpec, material: Material) -> None:
        self.spec, self._material = spec, material
        offered = choices(spec, material)
        for form in (self.what, self.print):
            form.show_values(spec)
        for name, choice in self.choices.items():
            choice.show_options(*offered.single[name])
        for name, button in self.links.items():
            button.setText(literal(f"{self._summary(name, offered)}…"))
        for name, line in self.lines.items():
            value = getattr(spec, name)
            if not line.isModified():
                line.setText(value if isinstance(value, str) else " to ".join(f"{end:g}" for end in value))
        for layer, box in self.layers.items():
            box.setChecked(layer in spec.layers)
            box.setEnabled(layer in spec.layers or not offered.obstacles.get(layer))
            set_tip(box, offered.obstacles.get(layer) or _LAYERS[layer][1])
        self.font_choice.show_options(self.font_choice.options | {spec.font: spec.font}, spec.font)
        self._show_rows(offered)

    def show_drawing(self, drawing: Drawing | None, fonts: Sequence[str]) -> None:
        """Take in what only the drawn figure knows."""
        self._drawing = drawing
        self.font_choice.show_options({name: name for name in (*fonts, self.spec.font)}, self.spec.font)
        self.wording.setEnabled(drawing is not None)
        plots = drawing.figure.plots if drawing else ()
        for side, axes in (("across", [plot.x for plot in plots]), ("down", [plot.y for plot in plots])):
            self.lines[f"{side}_title"].setPlaceholderText(next((axis.title for axis in axes if axis.title), ""))
            ends = "".join(f"{axis.start:.3g} to {axis.end:.3g}" for axis in axes[:1] if axis.ticks is None)
            self.lines[f"{side}_limits"].setPlaceholderText(re.sub(r"\S+e\+\d+", lambda n: f"{float(n[0]):.0f}", ends))

    def _lay_out(self) -> None:
        boxes = QGridLayout()
        boxes.setSpacing(0)
        boxes.setContentsMargins(0, 0, 0, 0)
        for i, box in enumerate(self.layers.values()):
            boxes.addWidget(box, *divmod(i, 2))
        self._layer_boxes = holding(boxes)
        self._rows: dict[str, QWidget] = {}
        for place, name in enumerate(_ORDER.split()):
            self._rows[name] = self.choices.get(name) or holding(row(self.links[name], STRETCH))
            title, tip = (_CHOSEN | _TICKED)[name]
            self.what.add(title, self._rows[name], tip, place)
        self.what.rows.insertRow(len(self._rows), self._layer_boxes)
        for name, (title, tip) in _TYPED.items():
            self.words.add(title, self.lines[name], tip)
        self.print.add(
            "Font", self.font_choice, "The first two have the IPA, and stand in wherever another lacks it.", 0
        )
        self.words_fold = Fold("Words and limits", column(self.words, row(self.wording, STRETCH)))
        printing = column(row(label("Print", "heading"), STRETCH, *self.widths, spacing=0), self.print)
        self.setLayout(column(self.what, self.words_fold, printing, STRETCH, spacing=6))

    def _show_rows(self, offered: Choices) -> None:
        spec = self.spec
        used = {*SETTINGS[spec.kind], *(("listener", "cue_set", "subset") if offered.shows_territory else ())}
        used -= {name for name in ("listener", "cue_set", "subset") if len(offered.single[name][0]) < 2}
        used -= set() if spec.panels not in ("", "vowel") else {"levels"}
        used -= set() if {"ellipses", "hulls", "density"} & set(spec.layers) else {"level"}
        for name, field in (self._rows | self.what.fields | {"layers": self._layer_boxes}).items():
            self.what.rows.setRowVisible(field, name in used)
        for name in list(_TYPED)[2:]:
            self.words.rows.setRowVisible(self.lines[name], name in used)
        self.print.rows.setRowVisible(self.print.fields["dpi"], spec.file in ("png", "tiff"))

    def _summary(self, name: str, offered: Choices) -> str:
        titles, ticked = offered.several[name]
        if not getattr(self.spec, name) and name in ("vowels", "levels"):
            return "All" if name == "vowels" else "The first"
        names = listed((titles.get(each, each) for each in ticked), 4)
        return names if len(names) <= 18 else counted(len(ticked), name[:-1].replace("level", "value"))

    def _edit(self, **changes: Any) -> None:
        if self.spec.replace(**changes) != self.spec:
            self.edited.emit(self.spec.replace(**changes))

    def _choose(self, name: str) -> None:
        value = self.choices[name].value
        if name == "account":
            self._edit(normalizers=(value,), across_limits=(), down_limits=())
        elif name == "panels":
            self._edit(panels=value, levels=())
        elif name in ("across", "down"):
            self._edit(**{name: value, f"{name}_limits": (), f"{name}_title": ""})
        else:
            self._edit(**{"cues" if name == "cue_set" else name: value})

    def _type(self, name: str) -> None:
        line = self.lines[name]
        text = line.text().strip()
        line.setModified(False)
        if name.endswith("limits"):
            self._edit(**{name: typed_limits(text)})
        else:
            self._edit(**{name: text or (self.spec.name if name == "name" else "")})
        if self._material:
            self.show_spec(self.spec, self._material)

    def _tick(self, name: str) -> None:
        assert self._material
        spec, material, jobs = self.spec, self._material, self.workspace.jobs

        def ask(offered: Choices) -> None:
            titles, ticked = offered.several[name]
            values = {title: value for value, title in titles.items()}

            def done(chosen: tuple[str, ...]) -> None:
                is_all = name == "vowels" and len(chosen) == len(values)
                changes: dict[str, Any] = {name: () if is_all else tuple(values[title] for title in chosen)}
                # Limits in one account's units would hide another's values.
                self._edit(
                    **changes, **(dict.fromkeys(("across_limits", "down_limits"), ()) if name == "normalizers" else {})
                )

            ChecklistDialog(self, jobs, *_TICKED[name], list(values), [titles.get(v, v) for v in ticked], done).open()

        jobs.start(Job(lambda _: choices(spec, material, with_levels=name == "levels"), ask, self))

    def _reword(self) -> None:
        assert self._drawing
        advice, words = "These names hold for this figure only.", wordable(self.spec, self._drawing)
        RenameDialog(
            self, "Legend and labels", advice, words, self.spec.wording, lambda new: self._edit(wording=new)
        ).open()


def typed_limits(text: str) -> tuple[float, ...]:
    """Read the two ends of an axis as people type them, such as "2500-500", "−2 to 2" or "0,5; 2,5". Else none."""
    text = text.replace("−", "-")
    number = r"(?:(?<![\d.])-)?(?:[0-9]{1,11}(?:%s[0-9]+)?|\.[0-9]+)"
    for marks in ("[.]", "[.,]"):
        if len(ends := re.findall(number % marks, text)) == 2:
            return tuple(float(end.replace(",", ".")) for end in ends)
    return ()
