"""Nothing that a user did in the window is lost."""

import os
import subprocess
import sys

import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from core import Filter, read_study, run
from tests.support import ROOT, simulated
from tests.user import LEFT, wait, will_answer
from tests.vowelgui.test_data import click_row, map_columns


def exclude_row(user, row):
    user.tab("Data")
    click_row(user, user.window.data.table, row)
    user.press("Del")


def excluded_f1(user):
    return list(user.document.dataset.cues["F1"][user.document.prepared.excluded["excluded by hand"]])


def test_an_exclusion_follows_its_token_when_the_file_is_sorted_under_the_window(new_user, write, will_pick, tmp_path):
    table = simulated()
    user = new_user(write(table))
    exclude_row(user, 3)
    write(table.sort_values("F2"))
    user.click(user.window.datasets.columns)
    user.accept()
    assert excluded_f1(user) == [table.F1[3]] and "had changed on disk" in user.message
    will_pick(tmp_path / "study.toml")
    user.press("Ctrl+S")
    user.press("Ctrl+W")
    write(table.drop(index=3))
    will_answer("Open")
    user.press("Ctrl+O")
    assert len(user.document.prepared.tokens) == 143 and "excluding 1 token" in user.message


def test_changing_the_vowel_column_keeps_the_rest_and_can_be_undone(new_user, write):
    table = simulated().assign(word=lambda t: "h" + t.vowel + "d")
    user = new_user(write(table))
    user.untick("talker", "t1")
    user.untick("vowel", "a")
    exclude_row(user, 0)
    before = user.document.study
    user.click(user.window.datasets.columns)
    map_columns(user, {"vowel": "word"})
    user.accept()
    assert len(user.document.prepared.tokens) == 144 - 24 - 1 and excluded_f1(user) == [table.F1[0]]
    assert "No longer applies: the rule on “vowel” for “a”" in user.message
    user.train()
    assert user.document.results.study.preparation.filters == (Filter(column="talker", drop=("t1",)),)
    user.press("Ctrl+Z")
    assert user.document.study == before and user.document.prepared.tokens.vowel.names == ("i", "ɔ", "ɛ")
    for _ in range(3):
        user.press("Ctrl+Z")
    assert len(user.document.prepared.tokens) == 144 and not user.document.modified
    for _ in range(4):
        user.menu("Redo")
    assert user.document.dataset.vowel.names[0] == "had" and not user.document.stale


def test_a_second_window_asks_before_it_erases_the_firsts_save(new_user, will_pick, tmp_path):
    first, path = new_user(), will_pick(tmp_path / "study.toml")
    first.press("Ctrl+S")
    second = new_user(path)
    first.click(first.selector.cue_sets.boxes["F3"])
    first.press("Ctrl+S")
    second.click(second.selector.cue_sets.boxes["F0"])
    asked = will_answer("Cancel")
    second.press("Ctrl+S")
    assert "changed on disk" in asked[0] and read_study(path).cues == (("F1", "F2", "F3"),)
    for answer, cue in (("Keep mine", "F0"), ("Discard mine", "F3")):
        will_answer(answer)
        second.press("Ctrl+O")
        assert cue in second.document.study.cues[0] and len(second.workspace.documents) == 1


def test_moved_data_is_asked_for(new_user, clean_file, will_pick, tmp_path):
    user, path = new_user(clean_file), will_pick(tmp_path / "study.toml")
    user.press("Ctrl+S")
    moved = will_pick(clean_file.rename(tmp_path / "renamed.csv"))
    asked = will_answer("Find it")
    again = new_user(path)
    assert "clean.csv" in asked[0] and again.document.study.sources == [moved] and again.document.modified


def test_an_export_into_the_studys_own_folder_renews_it_and_asks_about_other_files(user, will_pick, tmp_path):
    user.train()
    folder = will_pick(tmp_path / "res")
    user.press("Ctrl+E")
    user.window.documents.open_files([str(folder / "study.toml")])
    user.settle()
    user.click(user.selector.cue_sets.boxes["F3"])
    user.train()
    user.press("Ctrl+E")
    again = run(read_study(folder / "study.toml")).summary
    assert list(pd.read_csv(folder / "summary.csv").accuracy) == pytest.approx(list(again.accuracy))
    assert set(again.cues) == {"F1+F2+F3"} and not user.document.modified
    (folder / "notes.txt").write_bytes(b"mine")
    for answer in ("Cancel", "Replace"):
        asked = will_answer(answer)
        user.press("Ctrl+E")
        assert "notes.txt" in asked[0] and ((folder / "notes.txt").read_bytes() == b"mine") == (answer == "Cancel")


CRASH = """
import os, pathlib, sys
from PySide6.QtWidgets import QApplication
from tests.user import User, wait_until
application, user = QApplication([]), User(pathlib.Path(sys.argv[1]), sys.argv[2])
user.workspace.pick(tokens=(6,))
user.workspace.exclude_picked()
wait_until(lambda: user.window.recovery.is_up_to_date)
user.settle()
os._exit(9)
"""


def test_unsaved_work_is_offered_back_after_a_crash_and_only_then(new_user, clean_file, tmp_path, own_folder):
    assert subprocess.run([sys.executable, "-c", CRASH, tmp_path, clean_file], cwd=ROOT, env=os.environ).returncode == 9
    asked = will_answer("Restore")
    user = new_user()
    assert "clean.csv" in asked[0] and user.document.modified and excluded_f1(user) == [simulated().F1[6]]
    # The copy of a window that is still open is nobody else's to take.
    assert new_user().document.name == "Peterson & Barney (1952)"
    will_answer("Discard")
    assert user.window.close() and not list(own_folder.rglob("*.toml"))


def test_colouring_axes_and_zoom_are_saved_with_the_study(new_user, will_pick, tmp_path):
    user = new_user()
    learn = user.learn
    user.click(user.selector.cue_sets.boxes["F3"])
    user.choose(learn.account, "lobanov")
    user.choose(learn.axes[1], "F3")
    user.menu("Colour by gender", learn.layers_menu)
    whole, start = learn.space.chart.frames[0].x, user.point(learn.space, 0, 0)
    QTest.mousePress(learn.space.chart.viewport(), LEFT, pos=start)
    for step in range(1, 5):
        wait(0.02)
        QTest.mouseMove(learn.space.chart.viewport(), start + QPoint(15 * step, 0))
    QTest.mouseRelease(learn.space.chart.viewport(), LEFT, pos=start + QPoint(60, 0))
    path = will_pick(tmp_path / "study.toml")
    user.press("Ctrl+S")
    chart = new_user(path).learn.space.chart
    assert chart.figure.plots[0].y.title == "F3 (Lobanov, z)"
    assert [entry.label for entry in chart.figure.legend] == ["female", "male"]
    assert chart.frames[0].x == pytest.approx(learn.space.chart.frames[0].x) != whole


def test_going_back_from_an_ideal_observer_to_a_trained_grammar(user):
    user.train()
    user.menu("Portuguese (simulated)")
    user.click(user.selector.listeners.boxes["gla"])
    user.train()
    datasets = user.window.datasets.list
    QTest.mouseClick(datasets.viewport(), LEFT, pos=datasets.visualItemRect(datasets.item(0)).center())
    user.settle()
    assert not user.message and user.learn.transport.trial.text() == "Trial 400,000"
