"""The accuracies as a person reads them: a table, and the difference of two in words."""

from typing import TYPE_CHECKING, NamedTuple

from vowelgui.views.confusion import Changes, contrast

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

    from core.evaluation.cells import CellKey
    from core.results import Results

_PERCENT = {
    "accuracy": "Correct",
    "published": "Published",
    "difference_from_hz": "vs Hz",
    "chance": "Chance",
    "sd_folds": "SD of folds",
    "sd_learners": "SD of learners",
}
_OTHERS = {"n_test": "Tested", "separability": "Separability", "ci_unit": "Intervals over"}
FORMATS = dict.fromkeys(_PERCENT.values(), ".1f") | {"vs Hz": "+.1f"}


class Summary(NamedTuple):
    table: "pa.Table"
    # How many of its first columns it takes to tell the rows apart and to read their accuracy.
    leading: int


def summary_table(results: "Results") -> Summary:
    """Return the summary in percent, without the columns that would say the same of every row, or nothing."""
    import pyarrow as pa

    summary = results.summary
    columns = {"Normalizer": [results.study.accounts[name].label for name in summary["normalizer"]]}
    if len(results.study.models) > 1:
        columns["Listener"] = [results.variants[name].title for name in summary["model"]]
    if summary["cues"].nunique() > 1:
        # The spaces let a long one wrap.
        columns["Cues"] = summary["cues"].str.replace("+", " + ", regex=False)
    if summary["subset"].nunique() > 1:
        columns["Subset"] = summary["subset"]
    leading = len(columns) + 1
    for name, title in _PERCENT.items():
        if name in summary and summary[name].notna().any():
            columns[title] = 100 * summary[name]
        if name == "accuracy":
            columns["95% interval"] = _ranges(summary["ci_low"], summary["ci_high"], ".1f")
        elif name == "difference_from_hz" and title in columns:
            columns["vs Hz, 95% interval"] = _ranges(summary["difference_low"], summary["difference_high"], "+.1f")
    return Summary(pa.table(columns | {title: summary[name] for name, title in _OTHERS.items()}), leading)


def difference_text(results: "Results", earlier: "CellKey", later: "CellKey") -> str:
    """Say how far the later cell's accuracy lies from the earlier one's, how surely, and which confusions changed."""
    first, second = results.grid.cells[earlier], results.grid.cells[later]
    (before, after), difference = contrast(first, second), results.difference(later, earlier)
    value, low, high = (f"{100 * each:+z.1f}".replace("-", "−") for each in difference)
    pairing = f", paired by {first.estimate.unit[:-1]}" if first.estimate.unit == second.estimate.unit else ""
    sentences = [f"{after} − {before}: {value} points (95% interval {low} to {high}{pairing})."]
    if difference.low <= 0 <= difference.high:
        sentences.append("That could be chance.")
    if first.condition.vowel.names != second.condition.vowel.names:
        sentences.append("The two choose among different vowels.")
    if (changes := Changes.between(first, second)).names:
        sentences.append(changes.sentence())
    return " ".join(sentences)


def _ranges(lows: "pd.Series", highs: "pd.Series", style: str) -> list[str]:
    """Write each pair of shares as a range in percent. One of no width, as of Hz against itself, is left empty."""
    pairs = zip(100 * lows, 100 * highs, strict=True)
    return [f"{low:{style}} to {high:{style}}" if low < high else "" for low, high in pairs]
