"""The tokens of a figure in groups, by panel, colour, shape and vowel, and how each group looks."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from core.data.labels import Labels
from core.data.preparation import Prepared
from core.data.recoding import even_cut, groups_of
from core.data.tracks import timed
from core.description.corpus import Corpus, own_header
from core.description.weighing import Groups
from core.errors import InputError, Unsupported
from core.monitor import Monitor
from core.normalization import account
from core.study.figures import FigureSpec
from core.tables import Columns
from core.words import counted, listed, quoted
from vowelgui.views.colours import group_colours, vowel_colours
from vowelgui.views.figure import Entry
from vowelgui.views.gallery.drawing import Material
from vowelgui.views.marks import DASHES, SHAPES, Mark, Points

_MOST_LOOKS, USUAL_PANELS, _FEW_NUMBERS = 48, 12, 8
_GREYS = ("#000000", "#8c8c8c", "#505050")
_MEASURES = ("normalizer", "cue", "point", "mean", "sd", "sd_talkers", "n_tokens", "n_talkers", "r", "level")


class Look(NamedTuple):
    colour: str = "text"
    shape: str = "circle"
    is_open: bool = False
    dashes: tuple[float, ...] = ()


def labels_of(prepared: Prepared, name: str) -> Labels:
    """Return a column's values for the tokens, with many numbers cut into three groups."""
    dataset = prepared.dataset
    if (
        name not in ("vowel", "talker")
        and dataset.column(name).is_numeric
        and dataset.column(name).distinct > _FEW_NUMBERS
    ):
        return groups_of(even_cut(name, dataset), dataset).take(prepared.tokens.index)
    return prepared.labels(name)


class Series:
    def __init__(self, spec: FigureSpec, material: Material, monitor: Monitor) -> None:
        self.spec, self.notes = spec, list[str]()
        prepared = self._chosen(material.prepared)
        self.corpus, self.tokens = Corpus(material.study, prepared, monitor), prepared.tokens
        names = dict.fromkeys(filter(None, (spec.panels, spec.colour, spec.shape, "vowel")))
        self.labels = {name: labels_of(prepared, name) for name in names}
        for name in {spec.colour, spec.shape} - {"", "vowel"}:
            if len(self.labels[name].names) > _MOST_LOOKS:
                count = len(self.labels[name].names)
                raise InputError(f"{quoted(name)} has {count:,} values, and only {_MOST_LOOKS} can be told apart.")
        self.groups = Groups(list(self.labels.values()), self.tokens.talker)
        # Whether the figure says which vowel is which by labels of its own, or not at all by looks.
        self.names_vowels = False

    def under_each_account(self, values: Callable[[str], np.ndarray]) -> dict[str, np.ndarray]:
        """Return something for each of the figure's accounts that the data can support, and note the others."""
        found, reasons, known = {}, [], self.corpus.study.accounts
        for name in (account(each, known).name for each in self.spec.normalizers or ("hz",)):
            self.corpus.monitor.check()
            noted = len(self.corpus.notes)
            try:
                found[name] = values(name)
            except Unsupported as reason:
                # What was noted of its other cues no longer matters.
                while len(self.corpus.notes) > noted:
                    self.corpus.notes.popitem()
                reasons.append(f"{known[name].title} is not shown: {reason}.")
        if not found:
            raise InputError(reasons[0])
        self.notes += [*reasons, *self.corpus.notes]
        return found

    def cue_values(self, cues: Sequence[str]) -> dict[str, np.ndarray]:
        """Return tokens × cues under each account."""
        found = self.under_each_account(lambda name: np.column_stack([self.corpus.values(name, cue) for cue in cues]))
        if lacking := int(np.count_nonzero(~self.tokens.has_all(tuple(cues)))):
            self.notes.append(f"{counted(lacking, 'token')} lack {listed(cues, 6, 'or')}.")
        if lacking == len(self.tokens):
            raise InputError(f"No token has {listed(cues)}.")
        return found

    def track(self, name: str, cue: str) -> np.ndarray:
        """Return tokens × time points of a cue under an account."""
        if self.tokens.track(cue) is None:
            raise InputError(f"Trajectories take {cue} at several time points, and the data has it at one.")
        return self.corpus.normalizer(name).track(cue)[
            :, [self.tokens.tracks.find(point) for point in self.points_in_time]
        ]

    @property
    def points_in_time(self) -> list[str]:
        return timed(self.tokens.tracks.points)

    def axis_title(self, name: str, cue: str, is_brief: bool = False) -> str:
        """Name a cue under an account. Where the panel's title names the account, a brief one leaves its unit out."""
        normalizer = self.corpus.normalizer(name)
        title = normalizer.axis_title(cue)
        return title.removesuffix(f" ({normalizer.unit(cue)})") if is_brief else title

    def panels(self, accounts: Sequence[str]) -> list[tuple[str, str, np.ndarray]]:
        """List each panel's account, its title, and the positions of its groups."""
        column, known = self.spec.panels, self.corpus.study.accounts
        levels, panels = self.labels[column].names if column else ("",), []
        # The longer list runs down the page.
        pairs = [(name, i) for i in range(len(levels)) for name in accounts]
        for name, i in (
            sorted(pairs, key=lambda pair: accounts.index(pair[0])) if len(accounts) > len(levels) else pairs
        ):
            parts = [known[name].title] * (len(accounts) > 1) + [self._name(column, i)] * bool(column)
            panels.append((name, ", ".join(map(self.worded, parts)), np.flatnonzero(self.codes(column) == i)))
        return panels

    def columns(self, accounts: Sequence[str]) -> int:
        """Return how many panels stand side by side, or 0 where they may wrap."""
        levels = len(self.labels[self.spec.panels].names) if self.spec.panels else 1
        return min(levels, len(accounts)) if min(levels, len(accounts)) > 1 else 0

    def codes(self, column: str) -> np.ndarray:
        """Return each group's value of one of the figure's columns, as a position among its names."""
        return self.labels[column].codes[self.groups.firsts] if column else np.zeros(len(self.groups), int)

    def keys(self, groups: np.ndarray | slice = slice(None)) -> Columns:
        """Return the columns of a table that say which groups its rows are of."""
        return {
            own_header(name, _MEASURES): np.array(labels.names, object)[self.codes(name)[groups]]
            for name, labels in self.labels.items()
        }

    def vowels(self, groups: np.ndarray) -> list[str]:
        return [self.worded(self.tokens.vowel.names[code]) for code in self.codes("vowel")[groups]]

    def worded(self, text: str) -> str:
        return self.spec.wording.get(text, text)

    @cached_property
    def looks(self) -> list[Look]:
        """How each group looks."""
        pairs = zip(*(self.codes(column).tolist() for column in self._coded), strict=True)
        return [self._look(first, second) for first, second in pairs]

    def legend(self, has_lines: bool) -> list[Entry]:
        """Explain the looks, but for those of a column that the labels or the panels' titles explain."""
        entries = []
        for turn, column in enumerate(self._coded):
            if not column or column == self.spec.panels or (column == "vowel" and self.names_vowels):
                continue
            for i in range(len(self.labels[column].names)):
                look = self._look(None, i) if turn else self._look(i, None)
                has_line = has_lines and bool(turn or (not self._coded[1] and (self.spec.grey or column != "vowel")))
                entries.append(Entry(self._name(column, i), *look, has_line))
        return entries

    def points(self, x: np.ndarray, y: np.ndarray, groups: np.ndarray, size: float, **style: object) -> Iterator[Mark]:
        """Yield marks for some points, each in the look of its group."""
        looks = self.looks
        palette = list(dict.fromkeys(look.colour for look in looks))
        colour = np.array([palette.index(look.colour) for look in looks])[groups]
        kinds = list(dict.fromkeys((look.shape, look.is_open) for look in looks))
        kind = np.array([kinds.index((look.shape, look.is_open)) for look in looks])[groups]
        for k in np.unique(kind):
            own = kind == k
            yield Points(x[own], y[own], palette, size, kinds[k][0], colour[own], kinds[k][1], **style)  # type: ignore[arg-type]

    @cached_property
    def _coded(self) -> tuple[str, str]:
        """The column that colours stand for, and the one that shapes and line types do."""
        spec = self.spec
        columns = [name for name in dict.fromkeys([spec.colour, spec.shape]) if name]
        if spec.grey:
            # Labels and titles need no help, and grey has few looks to spare.
            columns = [name for name in columns if name != spec.panels and not (name == "vowel" and self.names_vowels)]
        if len(columns) < 2 and "vowel" not in (*columns, spec.panels) and not self.names_vowels:
            columns.append("vowel")
        if spec.grey:
            columns.sort(key=lambda name: -len(self.labels[name].names))
        elif not spec.colour:
            columns = ["", *columns[:1]]
        first, second, *_ = *columns, "", ""
        return first, second

    def _look(self, first: int | None, second: int | None) -> Look:
        """Return the look of one value of each coded column, or for the legend that of one alone."""
        column, other = self._coded
        i, j = first or 0, second or 0
        if self.spec.grey and other:
            shade = _GREYS[(j // 2 + i // len(SHAPES)) % len(_GREYS)]
            return Look(shade, SHAPES[i % len(SHAPES)], j % 2 == 1, DASHES[j % len(DASHES)])
        if self.spec.grey:
            shade = _GREYS[i // len(DASHES) % len(_GREYS)]
            return Look(shade, SHAPES[i % len(SHAPES)], (i + i // len(SHAPES)) % 2 == 1, DASHES[i % len(DASHES)])
        colour = self._colours[i] if column and first is not None else "text"
        if other:
            return Look(colour, SHAPES[j % len(SHAPES)], j // len(SHAPES) % 2 == 1, DASHES[j % len(DASHES)])
        # Groups differ in shape too, for readers who see few colours.
        is_plain = column in ("vowel", self.spec.panels) and self.spec.shape != column
        return Look(colour) if is_plain else Look(colour, SHAPES[i % len(SHAPES)], False, DASHES[i % len(DASHES)])

    @cached_property
    def _colours(self) -> list[str]:
        column, names = self._coded[0], self.labels[self._coded[0]].names
        colours = vowel_colours(self.corpus.prepared) if column == "vowel" else group_colours(names)
        return [colours[name] for name in names]

    def _name(self, column: str, code: int) -> str:
        return (self.labels[column].names[code] or "(empty)") if column else ""

    def _chosen(self, prepared: Prepared) -> Prepared:
        """Keep the tokens of the vowels and the panels on show. That moves no normalized value."""
        spec, tokens = self.spec, prepared.tokens
        prepared.require_tokens()
        is_shown = tokens.vowel.among(spec.vowels) if spec.vowels else np.ones(len(tokens), bool)
        if spec.panels:
            labels = labels_of(prepared, spec.panels)
            levels = spec.levels or labels.names[: None if spec.panels == "vowel" else USUAL_PANELS]
            if not spec.levels and len(levels) < len(labels.names):
                self.notes.append(f"Only the first {len(levels)} of {len(labels.names):,} values have a panel.")
            is_shown &= labels.among(levels)
        if not is_shown.any():
            raise InputError("None of the figure's vowels or panels has a token now. Choose others.")
        rejected = np.zeros(len(prepared.speech), bool)
        rejected[prepared.kept] = ~is_shown
        return prepared.filtered(rejected, "not in the figure")
