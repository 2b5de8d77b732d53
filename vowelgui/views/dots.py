"""A value for each account, with its interval."""

from collections.abc import Sequence

import numpy as np

from core.normalization import Account
from vowelgui.views.colours import family_colour
from vowelgui.views.figure import Axis, Plot
from vowelgui.views.fitted import Numbers
from vowelgui.views.marks import Line, Mark, Points, Text


def dot_plot(x: Axis, accounts: Sequence[Account], intervals: np.ndarray, form: str, caption: str) -> Plot:
    """Plot each account's value, low and high on a line of its own."""
    marks: list[Mark] = []
    numbers = []
    for i, (colour, (value, low, high)) in enumerate(zip(map(family_colour, accounts), intervals, strict=True)):
        if np.isfinite(value):
            marks += [Line([low, high], [i, i], colour, 1.6), Points([value], [i], colour, 9)]
            numbers.append(Text(value, i - 0.3, form.format(value).replace("-", "−")))
    y = Axis.of_categories([account.label for account in accounts], reverse=True)
    return Plot(x, y, [*marks, Numbers(numbers, (np.inf, 0.45))], caption=caption)
