"""The accuracies and the confusions, for print."""

from dataclasses import replace
from itertools import product

from core.errors import InputError
from core.evaluation import breakdowns
from core.evaluation.cells import Cell
from core.monitor import Monitor
from core.results import Results
from core.study.figures import FigureSpec
from core.tables import stack
from core.words import listed
from vowelgui.views.colours import family_colour
from vowelgui.views.comparison import family_legend
from vowelgui.views.confusion import confusion
from vowelgui.views.figure import Axis, Entry, Figure, Plot
from vowelgui.views.fitted import DASHED, Rule
from vowelgui.views.gallery.drawing import Drawing, Material, NeedsTraining, centimetres, limited, pixels
from vowelgui.views.learning_curves import correct_title
from vowelgui.views.marks import SHAPES, Line, Mark, Points

_ROW = 12


def results_of(material: Material) -> Results:
    if not material.results or not material.results.grid.cells:
        raise NeedsTraining("This figure shows results. Train a listener first.")
    return material.results


def chosen_cell(spec: FigureSpec, material: Material, having: tuple[str, ...] = ()) -> Cell:
    """Return the cell of the results that a figure is of. What its spec leaves open is the first, on all tokens."""
    wanted = {
        f"the normalizer {listed(spec.normalizers[:1])}": lambda cell: spec.normalizers[:1] in ((), cell.key[1:2]),
        f"the listener {spec.listener}": lambda cell: spec.listener in ("", cell.key.model),
        f"the subset {spec.subset}": lambda cell: (spec.subset or "all") == cell.key.subset,
        f"the cues {listed(spec.cues)}": lambda cell: spec.cues in ((), cell.condition.cues),
        f"a cue set with {listed(having)}": lambda cell: set(having) <= set(cell.condition.cues),
    }
    cells = list(results_of(material).grid.cells.values())
    for what, matches in wanted.items():
        if not (cells := list(filter(matches, cells))):
            raise InputError(f"There are no results for {what}. Train with it, or choose another.")
    return cells[0]


def accuracy(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Draw a row for each account, with the cue sets across the page and the subsets down it."""
    results = results_of(material)
    table, study = results.summary.dropna(subset="accuracy"), results.study
    table = table[table["normalizer"].isin(spec.normalizers)] if spec.normalizers else table
    if table.empty:
        raise InputError("There are no accuracies for the figure's normalizers. Train with them, or choose others.")
    names = [name for name in study.normalizers if name in set(table["normalizer"])]
    accounts, listeners = [study.accounts[name] for name in names], list(results.variants)
    published = [column for column in table if column.startswith("published") and table[column].notna().any()]
    slots, cue_sets, subsets = len(listeners) + len(published), table["cues"].unique(), table["subset"].unique()
    colours = ["text" if spec.grey else family_colour(each) for each in accounts]
    percent = 100 * table[["ci_low", "ci_high", *published]].to_numpy(float)
    x = limited(Axis.around(percent, correct_title(study.decisions.values()), least=10), spec.across_limits)
    y, plots = Axis.of_categories([spec.wording.get(each.label, each.label) for each in accounts], reverse=True), []
    for subset, cues in product(subsets, cue_sets):
        own, marks = table[(table["subset"] == subset) & (table["cues"] == cues)], list[Mark]()
        marks += [Rule(y=i, colour="grid", width=0.6) for i in range(len(names))]
        marks += [Rule(x=chance, dashes=DASHED, width=0.7) for chance in 100 * own["chance"][:1]]
        for slot, column in enumerate([*listeners, *published]):
            rows = own.drop_duplicates("normalizer") if column in published else own[own["model"] == column]
            codes = rows["normalizer"].map(names.index).to_numpy(int)
            at = codes + 0.7 * ((slot + 0.5) / slots - 0.5)
            if column in published:
                marks.append(
                    Points(
                        100 * rows[column].to_numpy(),
                        at,
                        "muted",
                        4.5,
                        SHAPES[3 + published.index(column)],
                        is_open=True,
                    )
                )
                continue
            for code, place, ends in zip(codes, at, 100 * rows[["ci_low", "ci_high"]].to_numpy(), strict=True):
                marks.append(Line(ends, [place, place], colours[code], 1.2))
            marks.append(Points(100 * rows["accuracy"].to_numpy(), at, colours, 5.5, SHAPES[slot % len(SHAPES)], codes))
        parts = [cues.replace("+", " + ")] * (len(cue_sets) > 1) + [subset] * (len(subsets) > 1)
        title = ", ".join(spec.wording.get(part, part) for part in parts)
        plots.append(
            Plot(
                x if subset == subsets[-1] else x.unlabelled(),
                y if cues == cue_sets[0] else y.unlabelled(),
                marks,
                title,
            )
        )
    legend = [entry for entry in family_legend(accounts) if not (spec.grey and entry.shape)]
    for i, variant in enumerate(results.variants.values() if len(listeners) > 1 else ()):
        legend.append(Entry(variant.title, "text", SHAPES[i % len(SHAPES)]))
    legend += [Entry(name.replace("_", ", "), "muted", SHAPES[3 + i], True) for i, name in enumerate(published)]
    legend.append(Entry("95% interval", "text", "line"))
    if 100 * table["chance"].max() > min(x[:2]):
        legend.append(Entry("chance", "muted", "line", dashes=DASHED))
    row = max(_ROW, 6 * slots, min(pixels(spec, 4) / len(names) / len(subsets), 26))
    height = centimetres(spec, len(subsets) * (row * len(names) + 34) + 34)
    return Drawing(Figure(plots, (1,) * len(cue_sets), legend, print_size=(spec.width, height)), table, [])


def confusions(spec: FigureSpec, material: Material, monitor: Monitor) -> Drawing:
    """Draw one cell's matrix of intended × heard vowels."""
    cell = chosen_cell(spec, material)
    matrix = replace(confusion(cell, None).plots[0], caption="")
    height = min(0.92 * spec.width, centimetres(spec, 30 * len(matrix.y.ticks or ()) + 60))
    height = max(height, centimetres(spec, _ROW * len(matrix.y.ticks or ()) + 60))
    table = stack([cell.key._asdict() | part for part in breakdowns.confusion(cell)])
    return Drawing(Figure([matrix], print_size=(spec.width, height)), table, [])
