"""The figures of stimuli, of listeners' responses to them, and of a second language."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from core.evaluation.second_language import SECOND_LANGUAGE
from core.results import Results
from vowelgui.views.colours import vowel_colours
from vowelgui.views.figure import Axis, Entry, Figure, Plot
from vowelgui.views.fitted import DASHED, Numbers, Rule
from vowelgui.views.learning_curves import account_lines, correct_title
from vowelgui.views.marks import Line, Mark, Points, Text
from vowelgui.views.scales import TrialScale

_MOST_PANELS, _MOST_DOTS = 24, 3000
# A vowel that never gets this share of the answers has no curve.
_SELDOM = 0.05


def _identification(results: Results) -> Figure:
    """Give each account a plot of the vowels' probabilities over the steps, with the boundaries."""
    table, colours, plots, shown = results.table("stimuli"), vowel_colours(results.prepared), [], dict[str, None]()
    keys = ["model", "normalizer", "cues", "continuum"]
    boundaries = dict(list(results.table("boundaries").groupby(keys)))
    for key, title, own in _panels(results, table, keys):
        curves = 100 * own.pivot(index="step", columns="vowel", values="probability")
        steps, marks, names = curves.index.to_numpy(), list[Mark](), []
        for step in boundaries[key]["step"] if key in boundaries and len(steps) <= 50 else ():
            marks.append(Rule(x=step, dashes=DASHED))
        for vowel in curves.columns[curves.max() >= 100 * _SELDOM]:
            y, shown[vowel] = curves[vowel].to_numpy(), None
            marks += [Line(steps, y, colours[vowel], 2), Points(steps, y, colours[vowel], 5)]
            if (curves.idxmax(axis=1) == vowel).any():
                names.append(Text(steps[y.argmax()], y.max() + 8, vowel, colours[vowel], 13, True))
        margin = np.ptp(steps) / 16 or 0.5
        x = Axis(
            steps[0] - margin,
            steps[-1] + margin,
            "Step",
            tuple((step, str(step)) for step in steps) if len(steps) <= 12 else None,
        )
        plots.append(
            Plot(
                x, Axis(-4, 118, "Heard (%)", tuple((n, str(n)) for n in (0, 50, 100))), [*marks, Numbers(names)], title
            )
        )
    legend = [
        *(Entry(vowel, colours[vowel], "line") for vowel in shown),
        Entry("boundary", "muted", "line", dashes=DASHED),
    ]
    return _grid(plots, legend)


def _predictions(results: Results) -> Figure:
    """Give each account a plot with a dot for each stimulus and vowel: its predicted share against the observed."""
    table, colours, plots = results.table("listener_predictions"), vowel_colours(results.prepared), []
    for _, title, own in _panels(results, table, ["model", "normalizer", "cues"]):
        shares = 100 * own[["predicted", "observed"]].to_numpy()
        has_spread = np.ptp(shares, axis=0).all()
        caption = f"r = {np.corrcoef(shares.T)[0, 1]:.2f}" if has_spread else ""
        # Most dots lie in one heap, at nothing predicted and nothing observed.
        rows = np.random.default_rng(0).permutation(np.flatnonzero(shares.max(1) > 2))[:_MOST_DOTS]
        codes, vowels = pd.factorize(own["vowel"])
        dots = Points(
            shares[rows, 0], shares[rows, 1], [colours[name] for name in vowels], 5, codes=codes[rows], alpha=0.7
        )
        marks = [Line([0, 100], [0, 100], "muted", 1, DASHED), dots]
        plots.append(Plot(Axis(-4, 104, "Predicted (%)"), Axis(-4, 104, "Observed (%)"), marks, title, caption))
    return _grid(plots, [Entry(vowel, colours[vowel]) for vowel in table["vowel"].unique()])


def _second_language(results: Results) -> Figure:
    """Plot each account's accuracy in the two languages side by side, as the second is learned."""
    table, plots = results.table(SECOND_LANGUAGE), []
    styles = account_lines(results.study.accounts[name] for name in table["normalizer"].unique())
    y = Axis.around(100 * table["accuracy"].to_numpy(), correct_title(table["decision"]), least=10)
    names = {"first": results.prepared.dataset.name, "second": results.study.continue_on.name}
    for (model, _), title, own in _panels(results, table, ["model", "cues"]):
        scale = TrialScale(getattr(results.variants[model].listener, "schedule", ()), int(own["trial"].max()))
        for language, curves in own.groupby("language"):
            marks = [scale.stage_marks(is_labelled=False)]
            for account, curve in curves.groupby("normalizer"):
                style = styles[account]
                marks.append(
                    Line(
                        scale.place(curve["trial"].to_numpy()),
                        100 * curve["accuracy"].to_numpy(),
                        style.colour,
                        2,
                        style.dashes,
                    )
                )
            x = scale.axis(has_names=False)
            x = x._replace(end=x.end + 0.06 * (x.end - x.start), title="Trials of the second language")
            plots.append(Plot(x, y, marks, f"{language.capitalize()} language: {names[language]}", title))
    return _grid(plots, list(styles.values()), 2)


def _panels(
    results: Results, table: pd.DataFrame, keys: list[str]
) -> Iterator[tuple[tuple[str, ...], str, pd.DataFrame]]:
    """Yield the parts of a table by some columns, each with a title of what sets it apart."""
    titles = {
        "normalizer": {name: each.label for name, each in results.study.accounts.items()},
        "model": {name: each.title for name, each in results.variants.items()},
    }
    telling = [column for column in keys if column == "normalizer" or table[column].nunique() > 1]
    for key, own in list(table.groupby(keys, sort=False))[:_MOST_PANELS]:
        parts = (
            titles.get(column, {}).get(value, value)
            for column, value in zip(keys, key, strict=True)
            if column in telling
        )
        yield key, ", ".join(parts), own


def _grid(plots: list[Plot], legend: list[Entry], columns: int = 0) -> Figure:
    columns = columns or (2 if len(plots) == 4 else min(len(plots), 3))
    plots = [replace(plot, y=plot.y.unlabelled()) if i % columns else plot for i, plot in enumerate(plots)]
    return Figure(plots, (1,) * columns, legend, least_size=(170 * columns, 30 + 145 * -(-len(plots) // columns)))


NEW_SPEECH: dict[str, Callable[[Results], Figure]] = {
    "stimuli": _identification,
    "boundaries": _identification,
    "listener_predictions": _predictions,
    SECOND_LANGUAGE: _second_language,
}
