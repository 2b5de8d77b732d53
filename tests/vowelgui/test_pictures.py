"""The pictures show the data as it is."""

import numpy as np
import pandas as pd

from tests.support import simulated
from vowelgui.views.fitted import Means
from vowelgui.views.marks import Area, Line, Points


def test_every_mean_is_marked_where_it_is_and_every_vowel_is_in_the_row(new_user, write):
    table = simulated(vowels=40)
    user = new_user(write(table))
    chart = user.learn.space.chart
    (means,) = (mark for mark in chart.figure.plots[0].marks if isinstance(mark, Means))
    dots = [mark for mark in means.in_frame(chart.frames[0]) if isinstance(mark, Points) and len(mark.x)]
    wanted = table.groupby("vowel")[["F2", "F1"]].mean().loc[list(means.names)]
    np.testing.assert_allclose(np.column_stack([dots[0].x, dots[0].y]), wanted)
    badges = user.learn.vowels.badges
    assert len(badges.places) == 40 and all(badges.rect().contains(rect.toRect()) for rect in badges.places.values())


def test_a_stray_does_not_stretch_the_axes_and_no_ellipse_is_clipped(new_user, write):
    table = simulated(talkers=20)
    table.loc[0, "F2"] = 4800
    plot = new_user(write(table)).learn.space.chart.figure.plots[0]
    ellipses = [mark for mark in plot.marks if isinstance(mark, Line)]
    assert plot.x.start < 4000 and "beyond the axes" in plot.caption and len(ellipses) == 4
    for ellipse in ellipses:
        assert plot.x.end <= min(ellipse.x) and max(ellipse.x) <= plot.x.start
        assert plot.y.end <= min(ellipse.y) and max(ellipse.y) <= plot.y.start


def test_a_split_vowel_has_two_peaks_and_all_cues_are_shown(new_user, write):
    table = simulated(talkers=10, vowels=2, repeats=20)
    f1 = np.where(table.index % 2, 400, 800) + np.random.default_rng(0).normal(0, 20, len(table))
    user = new_user(write(table.assign(F1=pd.Series(f1).round())))
    user.workspace.edit(cues=(("F1", "F0", "F2", "F3", "duration"),))
    user.settle()
    plots = user.learn.overview.chart.figure.plots
    assert len(plots) == 5
    area = next(mark for mark in plots[0].marks if isinstance(mark, Area))
    low, between, high = (area.y[np.abs(np.subtract(area.x, hz)).argmin()] for hz in (400, 600, 800))
    assert between < min(low, high) / 2
