"""What keeps the window from misleading on a user's own corpus."""

import numpy as np
import pandas as pd
import pytest

from core import Filter, runner
from tests.support import simulated


def test_one_click_moves_a_rule_between_filters_and_cleaning(user):
    datasets, axis = user.window.datasets, lambda: user.learn.space.chart.figure.plots[0].x[:2]
    user.choose(user.learn.account, "lobanov")
    whole = axis()
    user.untick("vowel", "æ")
    rule = Filter(column="vowel", drop=("æ",))
    assert axis() == whole and not datasets.cleaning_rules.isVisible()
    user.click(datasets.filter_rules.move_links[rule])
    assert axis() != whole and not datasets.filter_rules.isVisible()
    assert not datasets.cleaning_rules.move_links[rule].visibleRegion().isEmpty()
    user.untick("vowel", "ɑ")
    preparation = user.document.study.preparation
    assert (preparation.cleaning, preparation.filters) == ((rule,), (rule.replace(drop=("ɑ",)),))
    user.click(datasets.cleaning_rules.move_links[rule])
    assert axis() == whole
    user.click(datasets.filter_rules.remove_links[rule])
    assert len(user.document.prepared.tokens) == 1520 - 152


def test_the_decision_rule_switches_without_training_and_is_named_on_the_axes(user, monkeypatch):
    user.click(user.selector.listeners.boxes["ideal-observer"])
    user.train()
    by_criterion, curve = user.document.results.summary.accuracy, user.learn.state.learners.curves["hz"].accuracy[-1]
    assert user.learn.accuracy.chart.figure.plots[0].y.title == "Correct (%), criterion"
    monkeypatch.setattr(runner, "run", None)
    user.choose(user.selector.listeners.decision, "luce")
    assert (user.document.results.summary.accuracy < by_criterion - 0.02).all()
    assert user.learn.state.learners.curves["hz"].accuracy[-1] < curve - 0.02 and not user.window.outdated.isVisible()
    user.tab("Compare")
    assert user.window.compare.accuracy.chart.figure.plots[0].y.title == "Correct (%), Luce"
    user.press("Ctrl+Z")
    assert list(user.document.results.summary.accuracy) == list(by_criterion)


def test_the_window_asks_about_genders_and_whose_stimuli(new_user, write, will_pick):
    table = simulated(8).assign(sex=lambda t: t.index // 96 + 1)
    user = new_user(write(table))
    user.click(user.selector.listeners.boxes["gla"])
    user.choose(user.selector.split, "draws")
    user.click(user.selector.analyses_fold.button)
    will_pick(write(table.head(24).assign(talker="synth", response="i"), "responses.csv"))
    user.click(user.selector.analyses.controls["listener_fit"].box)
    user.click(user.selector.train)
    for label, gender in (("1", "men"), ("2", "women")):
        user.choose(user.dialog().choices[label], gender)
    user.accept()
    user.choose(user.dialog().talker, "t0")
    user.accept()
    study = user.document.results.study
    assert (study.split.women, study.reference_talker, user.document.stale) == (("2",), "t0", False)


def test_a_talker_with_few_vowels_is_named_with_an_account_to_add(new_user, write):
    user = new_user(write(simulated(6, 6).query("talker != 't2' or vowel in ['i', 'a']")))
    banner = user.window.distortion
    assert "talker t2 (2 of 6 vowels)" in banner.label.text()
    user.click(banner.offer)
    assert user.document.study.normalizers[-1] == "barreda-nearey" and not banner.isVisible()


def test_left_out_lists_what_the_export_does(new_user, write, will_pick, tmp_path):
    table = pd.concat([simulated(), simulated(1, 1, 1).assign(talker="lone")], ignore_index=True)
    table.loc[3, "F2"], table.loc[4, "vowel"], table.loc[5, "vowel"] = np.nan, "", "stray"
    user = new_user(write(table))
    assert user.window.datasets.left_out.text() == "4 left out"
    user.click(user.window.datasets.left_out)
    model = user.window.data.table.model()
    listed = [model.text(row, 0) for row in range(model.rowCount())]
    user.train()
    folder = will_pick(tmp_path / "out")
    user.press("Ctrl+E")
    assert listed == list(pd.read_csv(folder / "dropped.csv").reason) and len(set(listed)) == 4


@pytest.mark.parametrize("model", ["gla", "ideal-observer"])
def test_an_untrained_vowel_is_not_drawn_as_the_listeners(new_user, write, model):
    user = new_user(write(simulated().query("talker == 't0' or vowel != 'a'")))
    if model != "gla":
        user.click(user.selector.listeners.boxes["gla"])
    user.workspace.edit(split=user.document.study.split.replace(test_talkers=("t0",)))
    user.train()
    user.workspace.pick(vowel="a", tokens=(12,))
    user.settle()
    assert [entry.label for entry in user.learn.overview.chart.figure.legend] == ["i", "ɔ", "ɛ"]
