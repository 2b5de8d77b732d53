import threading

import pytest
from PySide6.QtTest import QTest

from core import ACCOUNTS, GLA, runner
from core.data import lapsed
from core.normalization import define
from tests.user import LEFT, wait_until
from tests.wander import Wanderer
from vowelgui.cli import main


def start_long_run(user):
    user.workspace.edit(models=(GLA(trials=10**8),))
    user.click(user.selector.train, settle=False)
    wait_until(lambda: user.learn.playback.available > 1)


def learners():
    return [thread for thread in threading.enumerate() if thread.name.startswith("vowelgui-learner")]


@pytest.mark.parametrize("button", ["stop", "cancel"])
def test_a_run_shows_progress_and_stops(user, button):
    start_long_run(user)
    assert user.window.progress.isVisible() and not user.selector.train.isEnabled()
    user.click(user.learn.transport.stop if button == "stop" else user.window.cancel)
    assert not learners() and user.selector.train.isEnabled()
    assert "did not finish" in user.window.outdated.label.text()
    assert not user.window.menus.actions["All tables as CSV…"].isEnabled()
    user.press("Ctrl+Z")
    user.train()
    assert user.document.results.complete and not user.window.outdated.isVisible()


def test_train_pressed_twice_runs_once(user, monkeypatch):
    runs, run = [], runner.run
    monkeypatch.setattr(runner, "run", lambda *arguments, **options: runs.append(1) or run(*arguments, **options))
    for _ in range(2):
        QTest.mouseClick(user.selector.train, LEFT)
    user.settle()
    assert len(runs) == 1 and user.document.results.complete


def test_closing_mid_run_leaves_no_thread(user):
    start_long_run(user)
    user.will_answer("Discard")
    assert user.window.close()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("vowelgui")]


def test_a_change_of_dataset_mid_run_keeps_each_run_with_its_own_data(user):
    start_long_run(user)
    first = user.document
    user.menu("Portuguese (simulated)", settle=False)
    wait_until(lambda: user.document is not first)
    assert user.document.results is None and user.learn.playback.total == 0
    user.click(user.selector.train, settle=False)
    wait_until(lambda: user.document.results and user.document.results.complete)
    assert user.document.results.summary.chance[0] == 1 / 7
    datasets = user.window.datasets.list
    QTest.mouseClick(datasets.viewport(), LEFT, pos=datasets.visualItemRect(datasets.item(0)).center())
    assert user.document is first and user.workspace.training
    user.will_answer("Discard")
    user.press("Ctrl+W")
    assert not learners() and user.document.name == "Portuguese (simulated)"


def test_a_run_that_ends_behind_another_dataset_is_kept_but_not_shown(user, monkeypatch):
    may_end, run, shown = threading.Event(), runner.run, []
    monkeypatch.setattr(runner, "run", lambda *given, **options: may_end.wait(60) and run(*given, **options))
    first = user.document
    user.click(user.selector.train, settle=False)
    user.menu("Portuguese (simulated)", settle=False)
    wait_until(lambda: user.document is not first)
    user.workspace.results_changed.connect(lambda: shown.append(user.document))
    may_end.set()
    user.settle()
    assert first.results.complete and user.document.results is None and not shown


def test_tokens_prepared_for_settings_that_have_since_changed_are_never_shown(user, monkeypatch):
    started, may_end, prepare, shown = threading.Event(), threading.Event(), lapsed.prepare_leniently, []

    def held_up(dataset, preparation):
        started.set()
        may_end.wait(60)
        return prepare(dataset, preparation)

    monkeypatch.setattr(lapsed, "prepare_leniently", held_up)
    user.workspace.tokens_changed.connect(lambda: shown.append(user.document.prepared.preparation.min_tokens))
    user.workspace.edit_preparation(min_tokens=1)
    wait_until(started.is_set)
    user.workspace.edit_preparation(min_tokens=2)
    may_end.set()
    user.settle()
    assert shown == [2]


def test_settings_changed_rapidly_mid_run_leave_the_results_whole_and_marked(user):
    user.workspace.edit(learners=8)
    study = user.document.study
    user.click(user.selector.train, settle=False)
    for _ in range(5):
        for box in (
            user.selector.normalizers.boxes["hz"],
            user.selector.cue_sets.boxes["F3"],
            user.selector.listeners.boxes["ideal-observer"],
        ):
            user.click(box, settle=False)
        user.workspace.edit_preparation(min_tokens=2 - user.document.study.preparation.min_tokens)
    user.settle()
    assert user.document.results.study == study and user.document.results.complete
    assert "settings have changed" in user.window.outdated.label.text()
    assert user.document.prepared.preparation == user.document.study.preparation


def test_an_error_in_the_worker_becomes_a_message(user, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(GLA, "learn", lambda *_: 1 / 0)
        user.train()
    assert "ZeroDivisionError" in user.message and not learners()
    caplog.clear()
    user.train()
    assert user.document.results.complete and not user.message


def test_a_number_still_being_typed_counts_when_training_by_shortcut(user):
    user.click(user.selector.design_fold.button)
    user.type(user.selector.split_form.fields["folds"], "3", enter=False)
    user.press("Ctrl+T")
    assert user.document.results.summary.folds[0] == 3


def test_one_definition_puts_a_normalizer_in_the_window_and_the_command_line(new_user, tmp_path, capsys, request):
    request.addfinalizer(lambda: ACCOUNTS.pop("ratio"))
    define("ratio", "Ratio", "scaling", "F/mean", "This test", "ratio", spread=lambda talkers, x, cue: talkers.mean(x))

    assert main(["evaluate", "example:peterson-barney", "-n", "ratio", "-o", str(tmp_path)]) == 0
    with pytest.raises(SystemExit):
        main(["evaluate", "--help"])
    printed = capsys.readouterr().out
    user = new_user()
    user.click(user.selector.normalizers.more.button)
    box = user.selector.normalizers.boxes["ratio"]
    user.click(box)
    user.train()
    assert "F/mean (This test)" in printed and "F/mean" in box.toolTip()
    assert f"{100 * user.document.results.summary.accuracy.iloc[-1]:.1f}" in printed


def test_a_random_walk_of_clicks_meets_no_error_or_warning(qapp, tmp_path):
    wanderer = Wanderer(tmp_path, seed=0)
    assert wanderer.walk(300) == [] and len(set(wanderer.trail)) > 30
