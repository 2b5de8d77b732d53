import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

from core import ACCOUNTS, GLA, Filter, IdealObserver, InputError, Preparation, Study, from_frame, run
from tests.support import needs_r, noise, shared, simulated, source

OBSERVER = Study(models=(IdealObserver(),))


def test_the_six_reference_fits_to_listeners_have_no_clear_winner():
    reference = {"nearey1": -0.806, "nearey2": -0.808, "ccure-hz": -0.831, "lobanov": -0.872, "hz": -1.103,
                 "gerstman": -1.555}  # fmt: skip
    study = OBSERVER.replace(
        data=source(shared("data/english_xie_jaeger.csv")),
        responses=source(shared("data/english_listeners.csv")),
        preparation=Preparation(points=("35", "50", "65")),
        normalizers=tuple(sorted(reference)),
    )
    fit = run(study).table("listener_fit")
    assert dict(zip(fit.normalizer, fit.log_likelihood, strict=True)) == pytest.approx(reference, abs=0.001)
    assert (fit.floor[0], fit.ceiling[0]) == pytest.approx((-2.079, -0.463), abs=0.001)
    assert list(fit.normalizer[fit.could_be_best]) == ["nearey1", "nearey2", "ccure-hz"]
    assert set(fit.ci_unit) == {"stimuli and listeners"}


def test_hillenbrands_counts_fit_under_either_model():
    data = source(shared("data/hillenbrand1995.csv"))
    without_er = Preparation(filters=(Filter(column="vowel", drop=("er",)),))
    results = run(Study(data=data, responses=data, preparation=without_er, models=(GLA(), IdealObserver())))
    fit = results.table("listener_fit")
    assert len(fit) == 8 and fit.log_likelihood.between(fit.floor, fit.ceiling).all()
    assert any("responses left out" in note for note in results.notes)


def test_rows_and_counts_give_one_fit_and_the_lapse_rate_is_recovered(write):
    production, rng = simulated(4, 3, 90), np.random.default_rng(0)
    table, others = production.query("talker == 't0'"), production.query("talker != 't0'")
    vowels, x = sorted(set(table.vowel)), table[["F1", "F2"]]
    trained = (others[others.vowel == v][["F1", "F2"]] for v in vowels)
    density = np.transpose([stats.multivariate_normal(own.mean(), own.cov()).pdf(x) for own in trained])
    heard = 0.8 * density / density.sum(1, keepdims=True) + 0.2 / 3
    counts = table.assign(**dict(zip(vowels, rng.multinomial(40, heard).T, strict=True)))
    rows = pd.concat([table.loc[table.index.repeat(counts[v])].assign(response=v) for v in vowels]).drop(
        columns="vowel"
    )
    study = OBSERVER.replace(normalizers=("hz",))
    fits = [
        run(study.replace(responses=source(write(t))), from_frame(production)).table("listener_fit")
        for t in (counts, rows)
    ]
    pd.testing.assert_frame_equal(*fits)
    assert fits[0].lapse[0] == pytest.approx(0.2, abs=0.015)


@pytest.mark.parametrize(
    ("responses", "cause"),
    [
        (simulated().assign(response="œ"), "“œ” is not a vowel"),
        (simulated(), "no responses"),
        (simulated().assign(response="i").drop(columns="F3"), "F1\\+F3"),
    ],
    ids=["label", "none", "cue"],
)
def test_responses_that_cannot_be_used_say_what_is_missing(write, responses, cause):
    with pytest.raises(InputError, match=cause):
        run(OBSERVER.replace(responses=source(write(responses)), cues=(("F1", "F3"),)), from_frame(simulated()))


def test_adaptation_rises_to_the_full_accuracy_and_leaves_hz_flat():
    results = run(
        OBSERVER.replace(normalizers=("hz", "lobanov"), adaptation=(1, 3, 10, 100, 500)),
        from_frame(simulated(10, 6, 25)),
    )
    table = results.table("adaptation")
    hz, lobanov = (table[table.normalizer == name] for name in ("hz", "lobanov"))
    assert list(hz.accuracy) == pytest.approx([results.summary.accuracy[0]] * 4, abs=0.01)
    assert lobanov.accuracy.is_monotonic_increasing
    assert lobanov.iloc[0][["accuracy", "guessed"]].tolist() == pytest.approx([1 / 6, 1])
    assert lobanov.accuracy.iloc[-1] == pytest.approx(results.summary.accuracy[1], abs=0.02)
    assert (table.ci_low <= table.accuracy + 1e-9).all() and (table.accuracy <= table.ci_high + 1e-9).all()
    assert any("leaves out 500" in note for note in results.notes)


def test_adaptation_runs_for_every_account_and_model():
    study = Study(normalizers=tuple(ACCOUNTS), models=(GLA(trials=500), IdealObserver()), adaptation=(2, 12))
    table = run(study, from_frame(simulated(4))).table("adaptation")
    assert len(table) == 4 * len(ACCOUNTS) and table.accuracy.between(0, 1).all()


@pytest.mark.parametrize(
    ("talkers", "changes", "cause"),
    [
        (1, {"adaptation": (2,)}, "two talkers"),
        (3, {"adaptation": (99,)}, "smaller"),
        (3, {"overlap": ("i", "q")}, "no vowel “q”"),
    ],
)
def test_an_analysis_that_the_data_cannot_support_says_why(talkers, changes, cause):
    with pytest.raises(InputError, match=cause):
        run(OBSERVER.replace(**changes), from_frame(simulated(talkers)))


@needs_r
def test_pillai_agrees_with_rs_manova(write):
    table = simulated(3, 4, 8).drop(index=[0, 1, 40])
    path = write(table[table.vowel.isin(["i", "a"])])
    script = (
        "d <- read.csv(commandArgs(TRUE)); for (t in c(list(d), split(d, d$talker))) "
        "cat(format(summary(manova(cbind(F1, F2, F3) ~ vowel, t))$stats[1, c(2, 6)], digits = 12), '')"
    )
    theirs = subprocess.run(["Rscript", "-e", script, path], capture_output=True, text=True, check=True).stdout.split()
    ours = run(OBSERVER.replace(normalizers=("hz",), cues=(("F1", "F2", "F3"),), overlap=("i", "a")), from_frame(table))
    np.testing.assert_allclose(ours.table("overlap")[["pillai", "p_value"]].stack(), np.array(theirs, float), rtol=1e-8)


def test_merged_vowels_score_their_pillai_by_chance():
    table = run(OBSERVER.replace(normalizers=("hz",), overlap=("i", "a")), from_frame(noise([3, 3], 500))).table(
        "overlap"
    )
    assert set(table.pillai_by_chance[1:]) == {0.4} and table.pillai[1:].mean() == pytest.approx(0.4, abs=0.03)
    assert (table.p_value < 0.05).mean() == pytest.approx(0.05, abs=0.025)


def test_bhattacharyya_affinity_is_the_integral_that_defines_it(peterson_barney):
    table = run(OBSERVER.replace(normalizers=("hz",), overlap=("ɑ", "ʌ")), peterson_barney).table("overlap")
    x = np.column_stack([peterson_barney.cues["F1"], peterson_barney.cues["F2"]])
    a, b = (
        stats.multivariate_normal(x[rows].mean(0), np.cov(x[rows].T))
        for rows in (peterson_barney.vowel.among([v]) for v in "ɑʌ")
    )
    f1, f2 = np.linspace(-500, 2200, 400), np.linspace(-500, 3200, 400)
    points = np.stack(np.meshgrid(f1, f2), -1)
    assert table.bhattacharyya[0] == pytest.approx(
        integrate.trapezoid(integrate.trapezoid(np.sqrt(a.pdf(points) * b.pdf(points)), f1), f2)
    )
    # Two tokens of a vowel give no covariance in two dimensions.
    assert table.bhattacharyya[1:].isna().all() and (table.note[1:] != "").all()
