import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QElapsedTimer, QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QScrollArea, QSlider

from core import Study, run
from tests.support import PETERSON_BARNEY, in_long_form, simulated
from tests.user import LEFT, wait, wait_until
from vowelgui.state.playback import Playback
from vowelgui.views.marks import Bundle


def picture(card):
    return card.chart.grab().toImage()


@pytest.fixture
def endless_playback(monkeypatch):
    """Playback moves on as usual at first, and then never reaches its end, however slow the machine is."""
    monkeypatch.setattr(Playback, "speed", property(lambda self: float(self.snapshot < 5), lambda *_: None), False)
    monkeypatch.setattr(QElapsedTimer, "restart", lambda self: 20)


def test_the_main_job_from_first_start_to_exported_table(user, endless_playback, will_pick, tmp_path):
    learn = user.learn
    assert user.document.name == "Peterson & Barney (1952)"
    x, y = (plot := learn.space.chart.figure.plots[0]).x, plot.y
    assert (x.title, y.title, x.start > x.end, y.start > y.end) == ("F2 (Hz)", "F1 (Hz)", True, True)

    user.click(user.selector.train, settle=False)
    wait_until(lambda: learn.playback.snapshot > 3)
    user.click(learn.transport.play)
    paused = learn.playback.snapshot
    wait(0.15)
    assert learn.playback.snapshot == paused < learn.playback.total - 1
    user.click(learn.transport.end)
    assert learn.transport.trial.text() == "Trial 400,000"
    assert list(learn.state.learners.curves) == ["hz", "lobanov", "nearey1", "gerstman"]
    first_folds = user.document.results.table("folds").query("fold == 1").accuracy
    assert [100 * curve.accuracy[-1] for curve in learn.state.learners.curves.values()] == pytest.approx(
        list(100 * first_folds), abs=0.01
    )

    path = will_pick(tmp_path / "table.csv")
    user.menu("Results table as CSV…")
    assert list(pd.read_csv(path).accuracy) == pytest.approx(
        list(run(Study(data=PETERSON_BARNEY)).summary.accuracy), abs=1e-15
    )


def test_every_view_goes_back_and_forth_in_step(user):
    user.train()
    learn = user.learn
    cards = learn.space, learn.overview, learn.accuracy, learn.detail
    at_end = [picture(card) for card in cards]
    user.click(learn.transport.start)
    assert learn.transport.trial.text() == "Trial 0"
    assert all(picture(card) != before for card, before in zip(cards, at_end, strict=True))
    user.click(learn.transport.step)
    assert learn.transport.trial.text() == "Trial 1"
    QTest.keyClick(learn.transport.slider, Qt.Key.Key_End)
    user.settle()
    assert [picture(card) for card in cards] == at_end


def test_switching_normalizer_mid_playback_and_side_by_side(user, endless_playback):
    learn = user.learn
    user.choose(learn.account, "gerstman")
    assert "Gerstman" in learn.space.chart.figure.plots[0].x.title
    user.click(user.selector.train, settle=False)
    wait_until(lambda: learn.playback.snapshot > 3)
    user.choose(learn.account, "lobanov")
    wait_until(lambda: "Lobanov" in learn.space.chart.figure.plots[0].x.title)
    assert learn.playback.playing
    user.click(learn.transport.end)
    user.click(learn.side_by_side)
    assert [plot.title.split(":")[0] for plot in learn.space.chart.figure.plots] == [
        "Hz",
        "Lobanov",
        "Nearey 1",
        "Gerstman",
    ]
    user.menu("Nearey 1", learn.beside_menu)
    assert len(learn.space.chart.figure.plots) == 3
    user.click(learn.side_by_side)
    assert learn.overview.isVisible() and len(learn.space.chart.figure.plots) == 1


def test_hovering_names_a_constraint_and_clicking_highlights_its_vowel(user):
    user.train()
    learn = user.learn
    user.choose(learn.cue, "F1")
    grammar = learn.state.watched["hz"].model
    vowel = grammar.rankings[:14].max(0).argmax()
    row = grammar.rankings[:14, vowel].argmax()
    (lines,) = (mark for mark in learn.overview.chart.figure.plots[0].marks if isinstance(mark, Bundle))
    point = user.point(learn.overview, lines.x[-2], lines.y[row * len(grammar.vowels) + vowel, -2])
    QTest.mouseMove(learn.overview.chart.viewport(), point)
    target = learn.overview.chart.target_at(QPointF(point))
    assert target.text.startswith("F1 ") and f"Hz is not /{target.vowel}/" in target.text
    wait_until(lambda: learn.state.hovered == target.value)
    before = picture(learn.space)
    QTest.mouseClick(learn.overview.chart.viewport(), LEFT, pos=point)
    user.settle()
    assert user.workspace.focus.vowel == target.vowel and picture(learn.space) != before
    QTest.mouseClick(learn.vowels.badges, LEFT, pos=learn.vowels.badges.places[target.vowel].center().toPoint())
    assert user.workspace.focus.vowel is None


def test_the_tableau_says_why_a_token_is_misheard_in_hz_and_right_under_lobanov(user):
    def tableau():
        return user.learn.detail.chart.figure.plots[0].marks[0]

    user.train()
    user.menu("Rings around misheard", user.learn.layers_menu)
    # Talker 62 is a child, whose /ʌ/ lies among the adults' open vowels in Hz.
    user.click_plot(user.learn.space, 1690, 1110)
    assert user.learn.detail.chart.figure.plots[0].title == "ʌ by talker 62, trained on"
    assert tableau().input.replace("\xa0", " ").startswith("F1 1110 Hz [1059–1129], F2 1690 Hz [")
    assert tableau().contest.sentence().startswith("Misheard as") and "is not /ʌ/" in tableau().contest.sentence()
    user.click_plot(user.learn.space, 3400, 1250)
    assert user.learn.detail.chart.figure.plots[0].title == "The clicked sound"
    values = [float(value.split()[1]) for value in tableau().contest.heard.values]
    assert values == pytest.approx([1250, 3400], abs=10)
    user.click_plot(user.learn.space, 1690, 1110)
    user.choose(user.learn.account, "lobanov")
    assert tableau().contest.sentence().startswith("Heard rightly as ʌ")
    assert tableau().contest.heard.values[0].startswith("F1 1110 Hz → ")


def test_find_misheard_goes_from_one_misheard_held_out_token_to_the_next(user):
    user.train()
    dataset, model, found = user.document.dataset, user.learn.state.watched["hz"].model, set()
    held_out = user.document.results.design.folds.test(0)
    for _ in range(8):
        user.click(user.learn.find_misheard)
        (token,) = user.workspace.focus.tokens
        heard = model.probabilities(np.array([[dataset.cues["F1"][token], dataset.cues["F2"][token]]])).argmax()
        assert model.vowels[heard] != dataset.vowel[token] and held_out[token]
        found.add(token)
    assert len(found) == 8 and user.learn.detail_kind.value == "tableau"


def test_zooming_and_panning_hold_through_playback_until_a_double_click(user):
    user.train()
    chart = user.learn.space.chart
    whole, start = chart.frames[0].x, user.point(user.learn.space, 2000, 700)
    QTest.mousePress(chart.viewport(), LEFT, pos=start)
    for step in range(1, 5):
        wait(0.02)
        QTest.mouseMove(chart.viewport(), start + QPoint(15 * step, 0))
    QTest.mouseRelease(chart.viewport(), LEFT, pos=start + QPoint(60, 0))
    user.click(user.learn.transport.back)
    assert chart.frames[0].x[0] > whole[0] + 100 and user.workspace.focus.tokens == ()
    QTest.mouseDClick(chart.viewport(), LEFT, pos=start)
    user.settle()
    assert chart.frames[0].x == pytest.approx(whole)


def test_with_more_cues_the_user_picks_the_axes(user):
    user.click(user.selector.cue_sets.boxes["F3"])
    user.train()
    assert user.learn.space.chart.figure.plots[0].caption == "Territory at the mean F3 · × 3 tokens beyond the axes"
    user.choose(user.learn.axes[1], "F3")
    plot = user.learn.space.chart.figure.plots[0]
    assert (plot.x.title, plot.y.title, plot.caption) == ("F2 (Hz)", "F3 (Hz)", "Territory at the mean F1")


def test_the_window_fits_a_small_screen_with_every_control_showing(user):
    for widget in (
        user.selector.cue_sets.add,
        user.selector.listeners.boxes["ideal-observer"],
        user.window.datasets.cleaning.button,
    ):
        user.click(widget)
    user.workspace.edit(learners=2)
    user.train()
    user.choose(user.learn.condition, ("gla", ("F1", "F2", "F3"), "all"))
    user.click(user.learn.side_by_side)
    assert user.window.size().toTuple() == (1280, 720)
    controls = [each for kind in (QAbstractButton, QComboBox, QSlider) for each in user.window.findChildren(kind)]
    shown = [control for control in controls if control.isVisible()]
    assert {user.selector.train, user.learn.condition, user.learn.transport.slider} <= set(shown)
    for control in shown:
        for area in user.window.findChildren(QScrollArea):
            area.ensureWidgetVisible(control)
        name = control.accessibleName() or control.property("text")
        assert control.visibleRegion().boundingRect() == control.rect(), name
        assert not control.property("text") or control.width() >= control.minimumSizeHint().width(), name


@pytest.mark.parametrize("cues", [[], ["F2"]], ids=["two cues", "one cue"])
def test_no_panel_stands_empty_with_the_ideal_observer(user, cues):
    for box in (
        user.selector.listeners.boxes["ideal-observer"],
        user.selector.listeners.boxes["gla"],
        *map(user.selector.cue_sets.boxes.get, cues),
    ):
        user.click(box)
    user.train()
    learn = user.learn
    user.click_plot(learn.space, 3400, 200)
    assert all(card.chart.figure.plots for card in (learn.space, learn.overview, learn.accuracy, learn.detail))
    assert learn.detail.chart.figure.plots[0].marks[0].sentence().startswith("The best guess is i:")


@pytest.mark.parametrize("grammar", ["harmonic", "maxent"])
def test_other_grammars_have_the_live_views_and_a_tableau(user, grammar):
    user.click(user.selector.listeners.folds[0].button)
    user.choose(user.selector.listeners.folds[0].form.fields["grammar"], grammar)
    user.train()
    user.click_plot(user.learn.space, 2000, 500)
    assert user.learn.overview.chart.figure.plots[0].y.title == "Weight"
    assert user.learn.detail.chart.figure.plots[0].marks[0].contest.sentence().count("weigh") == 1
    user.click(user.learn.transport.next_error)
    assert "rise by" in user.learn.detail.chart.figure.plots[0].marks[0].contest.sentence()


def test_dynamic_cues_and_arrows(new_user, write):
    user = new_user(write(in_long_form(simulated()).assign(F3=lambda t: t.F3 + t.point * np.sin(t.token))))
    before = picture(user.learn.space)
    user.menu("Mean trajectories", user.learn.layers_menu)
    assert picture(user.learn.space) != before
    user.menu("Level and slope", user.selector.cue_sets.menu)
    user.train()
    assert user.document.results.summary.cues[0] == "F1+F1.dct0+F1.dct1+F2+F2.dct0+F2.dct1+F3.dct0+F3.dct1"
