"""Corpora as users have them, simulated so that the truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr
from sklearn.metrics import balanced_accuracy_score

from core import (
    GLA,
    IdealObserver,
    InputError,
    Preparation,
    Split,
    Study,
    export_folder,
    from_frame,
    normalized_table,
    prepare,
    read_study,
    run,
)
from core.errors import NeedsGenders
from core.export.praat import export_praat
from core.normalization.coverage import coverage
from tests.support import EVEN_TALKERS, PETERSON_BARNEY, needs_praat, noise, praat_learns, simulated, source

BOTH = (GLA(trials=5000), IdealObserver())
OBSERVER = Study(models=(IdealObserver(),))


@pytest.mark.parametrize("decision", ["criterion", "luce"])
def test_cues_of_pure_noise_score_chance_however_skewed_the_vowels(decision):
    study, dataset = Study(normalizers=("hz",), models=BOTH).deciding_by(decision), from_frame(noise([90, 10], 200))
    by_vowels, by_tokens = (run(study.replace(counting=way), dataset).summary for way in ("vowels", "tokens"))
    assert list(by_vowels.chance) == [0.5, 0.5] and list(by_vowels.accuracy) == pytest.approx([0.5, 0.5], abs=0.04)
    expected = 0.9 if decision == "criterion" else 0.9**2 + 0.1**2
    assert list(by_tokens.chance) == pytest.approx([0.9, 0.9])
    assert list(by_tokens.accuracy) == pytest.approx([expected] * 2, abs=0.03)


def test_the_gla_meets_a_rare_vowel_as_often_as_a_common_one():
    results = run(Study(normalizers=("hz",)), from_frame(noise([90, 10], 100)))
    assert list(results.table("by_vowel").accuracy) == pytest.approx([0.5, 0.5], abs=0.06)


def test_accuracy_is_scikit_learns_balanced_accuracy():
    table = simulated(7, 6, 30).loc[np.random.default_rng(0).random(1260) < 0.6 ** (np.arange(1260) // 30 % 6)]
    results = run(OBSERVER.replace(normalizers=("hz",)), from_frame(table))
    heard = results.table("predictions")
    assert results.summary.accuracy[0] == pytest.approx(balanced_accuracy_score(heard.vowel, heard.heard))
    assert results.summary.accuracy[0] == pytest.approx(results.table("by_vowel").accuracy.mean())
    assert abs(results.summary.accuracy[0] - heard.p_correct.mean()) > 0.005


@needs_praat
def test_praat_learns_a_skewed_corpus_as_we_do(tmp_path):
    table = pd.read_csv(PETERSON_BARNEY.paths[0])
    table = pd.concat([table, *[table[table.vowel.isin(["ʊ", "ɛ"])]] * 8])
    results = run(Study(normalizers=("hz",), split=EVEN_TALKERS, learners=5), from_frame(table))
    export_praat(results, tmp_path)
    assert results.summary.accuracy[0] == pytest.approx(praat_learns(tmp_path, "hz_F1+F2_all", GLA())[0], abs=0.01)


@pytest.mark.parametrize(
    ("models", "rules"),
    [
        ((GLA(),), ["luce"]),
        ((IdealObserver(),), ["criterion"]),
        ((GLA(), IdealObserver()), ["criterion"] * 2),
        ((GLA(), IdealObserver(decision="luce")), ["luce"] * 2),
    ],
)
def test_a_comparison_has_one_decision_rule(models, rules):
    assert list(run(Study(normalizers=("hz",), models=models), from_frame(simulated())).summary.decision) == rules


def test_both_listeners_score_what_theory_says_under_either_rule():
    """Two vowels at d′ = 2 score Φ(1) by the best guess, and 77.5% in proportion."""
    table = noise([1000, 1000])
    table.loc[table.vowel == "a", "F1"] += 120
    study = Study(normalizers=("hz",), cues=(("F1",),), models=(GLA(f1_bins=30), IdealObserver()))
    results = run(study, from_frame(table))
    assert list(results.summary.accuracy) == pytest.approx([ndtr(1)] * 2, abs=0.01)
    assert list(results.deciding_by("luce").summary.accuracy) == pytest.approx([0.775] * 2, abs=0.01)


def test_switching_the_rule_gives_what_training_under_it_would(clean_file, tmp_path):
    study = Study(data=source(clean_file), models=BOTH, learners=2, adaptation=(4,))
    switched, trained = run(study).deciding_by("luce"), run(study.deciding_by("luce"))
    for name in trained.table_names(["predictions"]):
        pd.testing.assert_frame_equal(switched.table(name), trained.table(name))
    export_folder(switched, tmp_path / "out")
    assert read_study(tmp_path / "out" / "study.toml") == trained.study


@pytest.mark.parametrize("counting", ["vowels", "tokens"])
def test_a_listener_knows_only_the_vowels_that_it_trained_on(counting):
    table = simulated().query("talker == 't0' or vowel != 'a'")
    study = Study(
        models=(GLA(trials=20), IdealObserver(lapse=0.2)), split=Split(test_talkers=("t0", "t1")), counting=counting
    )
    results = run(study.deciding_by("luce"), from_frame(table))
    assert results.table("confusion").query("heard == 'a'")["count"].sum() == 0
    assert "a" not in {*results.table("rankings").vowel, *results.table("categories").vowel}
    by_vowel = results.table("by_vowel").query("vowel == 'a'")
    if counting == "tokens":
        assert set(by_vowel.accuracy) == {0}
    else:
        assert by_vowel.empty and set(results.summary.chance) == {1 / 3}
        assert list(results.table("dropped").vowel) == ["a"] * 6


def test_a_stray_label_costs_no_share_of_the_accuracy():
    table = simulated(10, 4, 20)
    stray = pd.concat([table, table.head(1).assign(vowel="ii", F1=1100)])
    clean, typed = (run(OBSERVER.replace(normalizers=("lobanov",)), from_frame(each)) for each in (table, stray))
    assert typed.summary.accuracy[0] == pytest.approx(clean.summary.accuracy[0], abs=0.02)
    assert any("Filter out a stray label" in note for note in typed.notes)


def test_repeated_tokens_neither_test_each_other_nor_narrow_the_interval():
    table, study = noise([8] * 5, 1), Study(normalizers=("hz",), models=BOTH)
    once, thrice = (run(study, from_frame(pd.concat([table] * times))) for times in (1, 3))
    assert list(thrice.design.folds.unit) == list(once.design.folds.unit) * 3
    assert (thrice.summary.ci_low < 0.2).all()
    widths = [(each.summary.ci_high - each.summary.ci_low).mean() for each in (once, thrice)]
    assert widths[1] == pytest.approx(widths[0], rel=0.2)


def test_a_talker_who_is_there_twice_is_tested_once():
    table = noise([4] * 5, 2)
    results = run(OBSERVER, from_frame(pd.concat([table, table.assign(talker=table.talker + " copy")])))
    assert results.design.tokens.talker.names == ("t0", "t1")
    assert set(results.table("dropped").reason) == {"talker repeats another talker's tokens exactly"}


def test_a_test_talker_without_f3_is_normalized_as_if_it_were_usual():
    table, study = simulated(8, 6, 20), OBSERVER.replace(normalizers=("nearey2",), split=Split(test_talkers=("t0",)))
    lacking = table.assign(F3=table.F3.where(table.talker != "t0"))
    whole, without = (run(study, from_frame(each)).design.values("nearey2", 0, "F1") for each in (table, lacking))
    np.testing.assert_array_equal(without[120:], whole[120:])
    np.testing.assert_allclose(without[:120], whole[:120], atol=0.01)


def with_genders(*labels):
    table = simulated(12)
    return from_frame(table.assign(gender=np.array(labels)[table.index // 24 % len(labels)]))


DRAWS = OBSERVER.replace(normalizers=("hz",), split=Split(kind="draws", draws=5))


@pytest.mark.parametrize("labels", [("f", "M", "Female", "man"), ("weiblich", "männlich"), ("f", "m", "NA")], ids=str)
def test_gender_labels_are_understood(labels):
    design = run(DRAWS, with_genders(*labels)).design
    female = design.prepared.labels("gender").among(labels[::2])
    assert [(design.folds.test(0) & gender).sum() for gender in (female, ~female)] == [48, 48]
    assert len(design.tokens) == (192 if "NA" in labels else 288)


@pytest.mark.parametrize(
    ("labels", "have"), [(("female", "NA"), "6 female and 0 male"), (("f", "female"), "12 female")]
)
def test_two_labels_are_not_thereby_women_and_men(labels, have):
    with pytest.raises(InputError, match=have):
        run(DRAWS, with_genders(*labels))


@pytest.mark.parametrize("labels", [("1", "2"), ("m", "h")], ids=str)
def test_unknown_gender_labels_are_asked_about(labels):
    with pytest.raises(NeedsGenders):
        run(DRAWS, with_genders(*labels))
    told = DRAWS.replace(split=DRAWS.split.replace(women=labels[:1], men=labels[1:]))
    assert run(told, with_genders(*labels)).summary.n_test[0] == 5 * 4 * 24


def test_talkers_with_few_vowels_are_named_and_the_offered_account_is_right():
    table = pd.read_csv(PETERSON_BARNEY.paths[0])
    few = table[(table.talker != 5) | table.vowel.isin(["i", "ɪ", "ɛ"])]
    study = OBSERVER.replace(normalizers=("nearey2", "barreda-nearey"))
    results = run(study, from_frame(few))
    assert results.table("distorted_talkers").to_numpy().tolist() == [["5", "3 of 10 vowels"]]
    assert "under Nearey 2, but" in results.notes[0] and "talker 5 (3 of 10" in results.notes[0]
    whole, part = (
        normalized_table(study, prepare(from_frame(t), Preparation())).table.to_pandas() for t in (table, few)
    )
    assert "distorted_talker" not in whole and set(part.talker[part.distorted_talker != ""]) == {5}
    whole, part = (each.query("talker == 5 and vowel == 'i'") for each in (whole, part))
    biases = [abs(whole[name].mean() - part[name].mean()) for name in ("F2_barreda-nearey", "F2_nearey2")]
    assert biases[0] < 0.02 and biases[1] > 0.08
    assert (
        "distorted_talkers"
        not in run(study.replace(normalizers=("hz", "barreda-nearey")), from_frame(few)).table_names()
    )


def test_a_talker_who_mostly_says_one_vowel_is_named_too():
    table = pd.read_csv(PETERSON_BARNEY.paths[0])
    lopsided = pd.concat([table, *[table.query("talker == 9 and vowel == 'i'")] * 15])
    assert coverage(prepare(from_frame(lopsided), Preparation())).faults == {"9": "64% of tokens are i"}


def uneven(kind):
    table, rng = simulated(8, 5, 12, seed=3).assign(half=lambda t: t.talker > "t3"), np.random.default_rng(0)
    if kind == "skewed counts":
        return table[rng.random(len(table)) < 0.6 ** (table.index // 12 % 5)]
    if kind == "missing vowels":
        return table[(rng.random(40) < 0.7).repeat(12)]
    if kind == "empty cues":
        return table.assign(**{cue: table[cue].where(rng.random(len(table)) < 0.8) for cue in ("F0", "F1", "F3")})
    return table[table.talker.isin(["t0", "t1", "t6", "t7"])] if kind == "four talkers" else pd.concat([table] * 2)


@pytest.mark.parametrize("shuffled", [False, True], ids=["true labels", "shuffled labels"])
@pytest.mark.parametrize("split", ["talkers", "tokens"])
@pytest.mark.parametrize("kind", ["skewed counts", "missing vowels", "empty cues", "four talkers", "duplicated"])
def test_every_analysis_and_listener_on_an_uneven_corpus(write, kind, split, shuffled):
    table = uneven(kind)
    if shuffled:
        table = table.assign(
            vowel=table.vowel.groupby(level=0).first().sample(frac=1, random_state=0).set_axis(table.index.unique())
        )
    accounts = ("hz", "miller", "nearey2", "lobanov")
    study = Study(
        normalizers=accounts, models=(GLA(trials=1500), IdealObserver()), split=Split(kind=split), subset_by="half"
    )
    study = study.replace(
        adaptation=(8,), overlap=("i", "ɛ"), responses=source(write(table.assign(response=table.vowel)))
    )
    results = run(study, from_frame(table))
    fit = results.table("listener_fit")
    assert len(results.summary) + len(results.grid.skipped) == 2 * len(accounts) * 3
    assert set(results.table("overlap").subset) == set(results.table("adaptation").subset) == {"False", "True", "all"}
    for scores in (results.summary, results.table("adaptation")):
        assert scores.eval("0 <= ci_low <= accuracy <= ci_high <= 1 and ci_low < ci_high").all()
        if shuffled:
            assert scores.eval("ci_low <= chance <= ci_high").mean() >= 0.9
        else:
            assert (scores.accuracy > scores.chance + 0.2).all()
    assert ((fit.ci_low > fit.floor) != shuffled).all()
