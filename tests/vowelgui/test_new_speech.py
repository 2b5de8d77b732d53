"""Other speech, stimuli and the rival listeners, by mouse and from the command line."""

import pandas as pd
import pytest
from PySide6.QtTest import QTest

from core import InputError
from tests.support import PETERSON_BARNEY
from tests.user import LEFT, wait_until
from vowelgui.cli import main
from vowelgui.panels.stimuli import typed_sounds

DUTCH = "example:pols-van-nierop"


def test_testing_on_another_file_with_matches_of_ones_own(new_user, will_pick):
    user = new_user(DUTCH)
    will_pick(PETERSON_BARNEY.paths[0])
    user.choose(user.selector.split, "file")
    dialog = user.dialog()
    assert (dialog.choices["i"].value, dialog.choices["æ"].value) == ("i", "")
    user.click(dialog.none)
    user.choose(dialog.choices["æ"], "ɛ")
    user.accept()
    user.train()
    assert "æ′" in user.learn.vowels.badges.colours
    assert any("matched vowels only: æ = ɛ." in note for note in user.document.results.notes)
    user.tab("Compare")
    user.choose(user.selector.split, "talkers")
    assert not user.document.study.test_on.files and not user.document.study.matches


def test_testing_on_a_group(new_user):
    user = new_user("example:peterson-barney")
    user.choose(user.selector.split, "group")
    user.menu("By group", user.selector.tested.group_menu)
    user.tick("child")
    user.accept()
    user.train()
    assert set(user.document.results.summary.n_test) == {300}


def test_the_dutch_listener_goes_on_to_english_by_itself(user):
    user.menu("A Dutch listener learns English")
    user.click(user.learn.transport.end)
    user.choose(user.learn.condition, next(iter(user.learn.state.conditions)))
    user.learn.playback.speed = 1000
    user.click(user.learn.transport.play)
    wait_until(lambda: user.learn.state.model.origin is not None)
    user.settle()
    assert user.learn.condition.currentText().startswith("Second language")
    assert "æ" in user.learn.vowels.badges.colours and "ø" not in user.learn.vowels.badges.colours
    user.tab("Further")
    assert user.window.further.analysis.value == "second_language"


def test_dragging_a_continuum(new_user):
    user = new_user("example:peterson-barney")
    user.click(user.selector.analyses_fold.button)
    user.click(user.selector.analyses.controls["stimuli"].box)
    dialog = user.dialog()
    view, (start, end) = dialog.chart.viewport(), (user.point(dialog, *at) for at in ((2250, 280), (1750, 600)))
    QTest.mousePress(view, LEFT, pos=start)
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, LEFT, pos=end)
    user.accept()
    sounds = user.document.study.sounds
    assert len(sounds) == 9 and sounds[0] == pytest.approx({"F1": 280, "F2": 2250}, abs=8)
    user.train()
    user.tab("Further")
    boundaries = user.document.results.table("boundaries").query("normalizer == 'lobanov'")
    assert list(boundaries.to_vowel[:2]) == ["ɪ", "ɛ"]


@pytest.mark.parametrize("name", ["exemplar", "talker-specific"])
def test_a_rival_listener_has_its_territory_in_learn(new_user, name):
    user = new_user("example:peterson-barney")
    user.click(user.selector.listeners.boxes[name])
    user.click(user.selector.listeners.boxes["gla"])
    user.train()
    marks = {type(mark).__name__ for mark in user.learn.space.chart.figure.plots[0].marks}
    assert "Image" in marks and user.learn.detail.chart.figure.plots


@pytest.mark.parametrize(
    "text",
    ["300.5 2300\n400 2000", "300,5;2300\n\n400;2000\n", "f2\tf1\n2300\t300,5\n2000\t400", "300.5, 2300\n400,2000"],
)
def test_sounds_as_people_type_them(text):
    assert typed_sounds(text, ["F1", "F2"]) == ({"F1": 300.5, "F2": 2300}, {"F1": 400, "F2": 2000})


def test_a_line_that_is_no_sound_is_named():
    with pytest.raises(InputError, match="“300” should be a number each for F1"):
        typed_sounds("300", ["F1", "F2"])


def test_the_command_line_has_all_of_it(tmp_path):
    def evaluate(table, *options):
        assert main(["evaluate", DUTCH, "-n", "lobanov", "-o", str(tmp_path / table), *options]) == 0
        return pd.read_csv(tmp_path / table / f"{table}.csv")

    other, observer = "example:peterson-barney", ("--model", "ideal-observer")
    assert evaluate("summary", *observer, "--test-on", other, "--match", "æ=ɛ").accuracy[0] == pytest.approx(0.93, 0.01)
    assert set(evaluate("second_language", "--continue-on", other, "--trials", "500").language) == {"first", "second"}
    steps = ("--continuum", "F1=280:400,F2=2250:1900,steps=5", "--reference-talker", "1")
    assert len(evaluate("stimuli", "--model", "exemplar", *steps)) == 5 * 12
