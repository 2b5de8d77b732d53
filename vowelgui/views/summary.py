"""The difference of two accuracies, in words."""

from typing import TYPE_CHECKING

from vowelgui.views.confusion import Changes, contrast

if TYPE_CHECKING:
    from core.evaluation.cells import CellKey
    from core.results import Results


def difference_text(results: "Results", earlier: "CellKey", later: "CellKey") -> str:
    """Say how far the later cell's accuracy lies from the earlier one's, how surely, and which confusions changed."""
    first, second = results.grid.cells[earlier], results.grid.cells[later]
    (before, after), difference = contrast(first, second), results.difference(later, earlier)
    value, low, high = (f"{100 * each:+z.1f}".replace("-", "−") for each in difference)
    pairing = f", paired by {first.estimate.unit[:-1]}" if first.estimate.unit == second.estimate.unit else ""
    sentences = [f"{after} − {before}: {value} points (95% interval {low} to {high}{pairing})."]
    if not first.condition.counted.any():
        sentences.clear()
    if difference.low <= 0 <= difference.high:
        sentences.append("That could be chance.")
    if first.condition.vowel.names != second.condition.vowel.names:
        sentences.append("The two choose among different vowels.")
    if (changes := Changes.between(first, second)).said:
        sentences.append(changes.sentence())
    return " ".join(sentences)
