"""A cue, a listener and an analysis, each defined once, reach the window, the command line and the exports."""

from typing import Annotated, ClassVar

import numpy as np
import pandas as pd
import pytest

from core import GLA, IdealObserver, Study, from_frame, run
from core.analyses import ANALYSES, Analysis
from core.models import LISTENERS, Listener, Model
from core.settings import about
from tests.support import simulated
from vowelgui.cli import main


class NearestMean(Listener, frozen=True, tag="nearest"):
    title: ClassVar[str] = "Nearest mean"
    summary: ClassVar[str] = "Answers with the vowel whose mean is nearest"
    source: ClassVar[str] = "This test"
    table: ClassVar[str] = "prototypes"

    lapse: Annotated[float, about("Lapse rate", "The share of guesses.", 0.05, ge=0, le=1)] = 0.0

    def prepare(self, training):
        return Prototypes(training, self.lapse)


class Prototypes(Model):
    def __init__(self, training, lapse):
        self.cues, self.vowels, self.lapse = training.cue_names, training.vowels, lapse
        self.means = pd.DataFrame(training.x).groupby(training.vowel).mean().to_numpy()

    def probabilities(self, x):
        return np.eye(len(self.vowels))[np.linalg.norm(x[:, None] - self.means, axis=2).argmin(axis=1)]

    def describe(self):
        return {"vowel": list(self.vowels), "first_mean": self.means[:, 0]}


class OtherNearestMean(NearestMean, frozen=True, tag="fourth"):
    title: ClassVar[str] = "Fourth"


def count_tokens(context):
    accounts = list(context.design.study.normalizers)
    return pd.DataFrame({"normalizer": accounts, "tokens": len(context.design.prepared.tokens)})


def exported(user, will_pick, folder, name):
    will_pick(folder)
    user.press("Ctrl+E")
    return pd.read_csv(folder / f"{name}.csv")


def evaluated(file, folder, name, *options):
    assert main(["evaluate", str(file), "-o", str(folder), *options]) == 0
    return pd.read_csv(folder / f"{name}.csv")


def with_vot():
    """Only VOT tells the vowels apart, and half of its values are negative."""
    table = simulated()
    rng = np.random.default_rng(1)
    vot = 40 * pd.factorize(table.vowel)[0] - 60 + rng.normal(0, 2, len(table)).round(1)
    return table.assign(F1=rng.permutation(table.F1), F2=rng.permutation(table.F2), VOT=vot)


def test_a_column_becomes_a_cue(new_user, write, will_pick, tmp_path):
    file = write(with_vot())
    user = new_user(file)
    user.menu("VOT", user.selector.cue_sets.menu)
    user.train()
    assert "VOT" in user.learn.detail.chart.figure.plots[-2].x.title
    ours = exported(user, will_pick, tmp_path / "window", "summary")
    assert set(ours.cues) == {"F1+F2+VOT"} and ours.n_test.min() == 144 and ours.accuracy.min() > 0.9
    theirs = evaluated(file, tmp_path / "command", "summary", "--cues", "F1,F2,VOT")
    assert list(theirs.accuracy) == list(ours.accuracy)


@pytest.mark.parametrize("setting", ["account", "centred", "log-z"])
def test_a_cue_that_is_no_frequency_is_left_raw_centred_or_z_scored(setting):
    table = with_vot()
    study = Study(normalizers=("lobanov",), cues=(("F1", "VOT"),), models=(IdealObserver(),), duration=setting)
    design = run(study, from_frame(table)).design
    centred = table.VOT - table.groupby("talker").VOT.transform("mean")
    wanted = {
        "account": table.VOT,
        "centred": centred,
        "log-z": centred / centred.groupby(table.talker).transform("std"),
    }
    values = design.normalizer("lobanov", 0).apply("VOT")
    np.testing.assert_allclose(values, wanted[setting], atol=1e-9)


def test_a_listener_plugs_in(new_user, clean_file, will_pick, tmp_path, monkeypatch):
    for listener in (NearestMean, OtherNearestMean):
        monkeypatch.setitem(LISTENERS, listener.name(), listener)
    user = new_user(clean_file)
    for name in ("ideal-observer", "nearest", "fourth"):
        user.click(user.selector.listeners.boxes[name])
    user.train()
    user.choose(user.learn.condition, ("nearest", ("F1", "F2"), "all"))
    assert user.learn.overview.chart.figure.plots
    user.tab("Compare")
    assert {"Nearest mean", "Fourth"} <= {entry.label for entry in user.window.compare.accuracy.chart.figure.legend}
    ours = exported(user, will_pick, tmp_path / "window", "summary").query("model == 'nearest'")
    assert (tmp_path / "window" / "prototypes.csv").exists()
    theirs = evaluated(clean_file, tmp_path / "command", "summary", "--model", "nearest", "--lapse", "0.2")
    assert list(theirs.accuracy) == pytest.approx(list(0.8 * ours.accuracy + 0.2 / 4))


def test_two_variants_of_a_listener_score_as_each_does_alone(user, clean_file, tmp_path):
    both = evaluated(clean_file, tmp_path / "both", "summary", "--model", "gla,gla:grammar=maxent")
    alone = evaluated(clean_file, tmp_path / "alone", "summary", "--grammar", "maxent")
    assert list(both.query("model == 'gla:grammar=maxent'").accuracy) == list(alone.accuracy)
    user.click(user.selector.listeners.folds[0].button)
    user.click(user.selector.listeners.folds[0].add)
    user.train()
    assert "different labels or settings" in user.message
    if not (second := user.selector.listeners.folds[1]).form.isVisible():
        user.click(second.button)
    user.choose(second.form.fields["grammar"], "maxent")
    user.train()
    assert [type(model) for model in user.document.study.models] == [GLA, GLA]
    assert user.document.results.summary.model.nunique() == 2


def test_an_analysis_plugs_in(new_user, clean_file, will_pick, tmp_path, monkeypatch):
    monkeypatch.setitem(ANALYSES, "census", Analysis("census", "Census", "Counts the tokens", count_tokens, "tokens"))
    user = new_user(clean_file)
    user.click(user.selector.analyses_fold.button)
    user.click(user.selector.analyses.controls["census"].box)
    user.train()
    user.tab("Further")
    assert user.window.further.card.heading.text() == "Census" and user.window.further.card.chart.figure.plots
    assert list(exported(user, will_pick, tmp_path / "window", "census").tokens) == [144] * 4
    assert list(evaluated(clean_file, tmp_path / "command", "census", "--census").tokens) == [144] * 4
