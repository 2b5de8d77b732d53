import shutil

import pandas as pd
import pytest

from core import read_study
from tests.support import shared, simulated
from tests.vowelgui.test_data import click_header, click_row
from vowelgui.window import FURTHER


def test_save_quit_move_reopen_and_get_the_same_numbers(new_user, write, will_pick, tmp_path):
    user = new_user(write(simulated(), "first/vowels.csv"))
    user.untick("vowel", "a")
    user.click(user.selector.cue_sets.add)
    user.click(user.selector.design_fold.button)
    user.type(user.selector.study_form.fields["seed"], "12")
    user.choose(user.selector.split, "named")
    user.tick("t1")
    user.accept()
    user.train()
    will_pick(tmp_path / "first" / "mine")
    asked = user.will_answer("Save")
    user.press("Ctrl+Q", settle=False)
    assert "has changes" in asked[0] and not user.window.isVisible()

    shutil.move(tmp_path / "first", tmp_path / "moved")
    again = new_user()
    will_pick(tmp_path / "moved" / "mine.toml")
    again.press("Ctrl+O")
    assert (again.document.study.seed, len(again.document.study.cues), again.document.modified) == (12, 2, False)
    pd.testing.assert_frame_equal(again.document.results.summary, user.document.results.summary, check_exact=True)
    again.press("Ctrl+W")
    again.menu("mine.toml", again.window.menus.recent)
    assert again.document.name == "mine"


def test_cancelling_or_a_failed_save_keeps_the_window_open(user, will_pick, write):
    user.click(user.selector.cue_sets.boxes["F3"])
    user.will_answer("Cancel")
    assert not user.window.close()
    will_pick(write("a file, not a folder") / "study.toml")
    user.will_answer("Save")
    assert not user.window.close()
    assert "cannot be written" in user.message and user.document.modified


def test_changed_data_is_pointed_out_before_it_is_used(new_user, clean_file, will_pick, tmp_path):
    user = new_user(clean_file)
    path = will_pick(tmp_path / "study.toml")
    user.press("Ctrl+S")
    user.press("Ctrl+W")
    clean_file.write_bytes(clean_file.read_bytes().replace(b"t5", b"t9"))
    asked = user.will_answer("Open")
    user.press("Ctrl+O")
    assert "has changed" in asked[0] and user.document.modified
    assert user.document.study.data.checksums != read_study(path).data.checksums


def test_a_damaged_study_or_settings_file_does_no_harm(new_user, write):
    write(
        b"[General]\ngeometry=@ByteArray(\\x1)\ntheme=a, b\nrecent=\xff\xfe\n[splitters]\npanels=7\n[[[", "settings.ini"
    )
    user = new_user(write("format = 1\nseed = 'x'", "study.toml"))
    assert "seed" in user.message and user.document is None
    user.menu("Peterson & Barney (1952)")
    assert user.learn.space.chart.figure.plots


def test_compare_shows_both_models_and_follows_the_selected_row(user):
    user.click(user.selector.listeners.boxes["ideal-observer"])
    user.tab("Compare")
    user.train()
    compare = user.window.compare
    assert compare.table.model().rowCount() == 8
    click_header(user, compare.table, "Correct")
    click_row(user, compare.table, 0)
    assert (
        compare.selected[0][:2] == ("gla", "hz")
        and compare.confusion.chart.figure.plots[0].caption == "Hz, F1+F2, Stochastic OT (GLA)"
    )
    for _ in range(2):
        user.click_plot(compare.accuracy, 2.15, 50)
    assert compare.selected[0][:2] == ("ideal-observer", "nearey1") and list(compare.table.selected_rows()) == [6]
    user.click(compare.confusion.enlarge)
    assert not compare.accuracy.isVisible() and not compare.table.isVisible()


def test_a_replication_from_the_study_menu_marks_the_published_values(user):
    user.menu("On simulated Portuguese")
    compare = user.window.compare
    assert compare.isVisible() and "published" in [entry.label for entry in compare.accuracy.chart.figure.legend]
    assert "not the paper's recordings" in compare.notes.text


def test_the_swedish_replication_from_the_study_menu(user, will_pick):
    will_pick(shared("data/swehvd_2023.csv"))
    asked = user.will_answer("Choose")
    user.menu("Replicate Persson & Jaeger (2023)…")
    assert "osf.io" in asked[0] and len(user.window.compare.accuracy.chart.figure.plots) == 9
    assert user.window.compare.table.model().rowCount() == 147


@pytest.mark.parametrize("model", ["gla", "ideal-observer"])
def test_the_further_analyses_each_have_a_figure_and_a_table(new_user, clean_file, write, will_pick, model):
    user = new_user(clean_file)
    assert not user.window.tabs.isTabVisible(FURTHER)
    if model != "gla":
        user.click(user.selector.listeners.boxes["gla"])
    user.click(user.selector.analyses_fold.button)
    analyses = user.selector.analyses
    will_pick(write(simulated().assign(response=lambda table: table.vowel.shift(1)), "responses.csv"))
    for control in analyses.controls.values():
        user.click(control.box)
    user.train()
    user.tab("Further")
    further = user.window.further
    for name in ("adaptation", "overlap", "listener_fit"):
        user.choose(further.analysis, name)
        assert further.card.chart.figure.plots and further.table.model().rowCount() == len(
            user.document.results.table(name)
        )
    # The responses follow the order of the rows, which no account predicts better than another.
    assert further.card.chart.figure.plots[0].title == "No clear winner for listeners"
    assert set(user.document.results.table("listener_fit").model) == {model}
