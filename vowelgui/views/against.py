"""A column of the talkers as a horizontal axis."""

from typing import NamedTuple

import numpy as np

from core.data.column import Column
from core.description.corpus import is_quantity
from core.errors import InputError
from core.groups import mean_by
from core.words import quoted
from vowelgui.views.figure import Axis
from vowelgui.views.marks import Line

_MOST_GROUPS = 30


class Against(NamedTuple):
    axis: Axis
    # Each talker's place along it, and for a column of groups each talker's group.
    x: np.ndarray
    groups: np.ndarray | None = None

    @classmethod
    def of(cls, name: str, column: Column) -> "Against":
        if is_quantity(column):
            return cls(Axis.around(column.numbers.values, name), column.numbers.values)
        labels = column.labels
        if len(labels.names) > _MOST_GROUPS:
            raise InputError(f"{quoted(name)} has too many values to plot against. Choose another column.")
        spread = np.random.default_rng(0).uniform(-0.25, 0.25, len(labels))
        return cls(
            Axis.of_categories([each or "(empty)" for each in labels.names], name), labels.codes + spread, labels.codes
        )

    def summary(self, talkers: np.ndarray, y: np.ndarray, colour: str, dashes: tuple[float, ...] = ()) -> Line:
        """Return the least-squares line through some talkers' values, or a stroke at each group's mean."""
        if self.groups is not None:
            means = mean_by(self.groups[talkers], y, int(self.groups.max()) + 1)
            strokes = np.arange(len(means))[:, None] + [-0.32, 0.32, np.nan]
            return Line(strokes.ravel(), means.repeat(3), colour, 1.5, dashes)
        x, y = self._known(talkers, y)
        if len(x) < 3 or not np.ptp(x):
            return Line([], [], colour)
        ends = np.array([x.min(), x.max()])
        return Line(ends, np.polynomial.Polynomial.fit(x, y, 1)(ends), colour, 1.5, dashes)

    def caption(self, talkers: np.ndarray, y: np.ndarray) -> str:
        """Give the correlation, where there is one."""
        x, y = self._known(talkers, y)
        if self.groups is not None or len(x) < 3 or not np.ptp(x) or not np.ptp(y):
            return ""
        return f"r = {np.corrcoef(x, y)[0, 1]:z.2f}".replace("-", "−")

    def _known(self, talkers: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        both = np.isfinite(self.x[talkers] + y)
        return self.x[talkers][both], y[both]
