import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

from core import ACCOUNTS, GLA, IdealObserver, InputError, Preparation, Split, Study, from_frame, prepare, run
from core.evaluation import grid
from core.evaluation.design import Design
from core.evaluation.scores import separability
from tests.support import EVEN_TALKERS, simulated

BOTH = (GLA(trials=2000), IdealObserver())
OBSERVER = Study(models=(IdealObserver(),))


def design(table, **split):
    return Design(Study(split=Split(**split)), prepare(from_frame(table), Preparation()))


def test_talker_folds_hold_each_talker_out_once():
    folds = design(simulated(12)).folds
    tests = folds.tests[:, :12]
    assert (folds.kind, sorted(tests.sum(1)), set(tests.sum(0))) == ("talkers", [2, 2, 2, 3, 3], {1})
    assert not (folds.trains & folds.tests).any()
    assert (len(design(simulated(3)).folds), design(simulated(1)).folds.kind) == (3, "tokens")


@given(talkers=st.integers(1, 5), vowels=st.integers(3, 6), repeats=st.integers(1, 7))
def test_token_folds_are_even_overall_and_within_cells(talkers, vowels, repeats):
    laid_out = design(simulated(talkers, vowels, repeats), kind="tokens")
    counts = pd.crosstab(laid_out.tokens.cells(), laid_out.folds.unit).to_numpy()
    assert np.ptp(counts.sum(0)) <= 1
    assert np.ptp(counts, axis=1).max() <= 1


def test_draws_take_two_of_each_gender_for_each_side(peterson_barney):
    laid_out = Design(Study(split=Split(kind="draws")), prepare(peterson_barney, Preparation()))
    female = laid_out.prepared.labels("gender").among(["female"])
    for fold in range(40):
        train, test = laid_out.folds.train(fold), laid_out.folds.test(fold)
        assert [(side & gender).sum() for side in (train, test) for gender in (female, ~female)] == [40] * 4
        assert not (train & test).any()


@pytest.mark.parametrize("kind", ["talkers", "tokens"])
@settings(max_examples=8)
@given(
    seed=st.integers(0, 1000),
    emptied=st.sets(st.sampled_from(["F0", "F3", "duration"])),
    share=st.sampled_from([0.3, 1]),
)
@example(seed=0, emptied={"F3"}, share=1)
@example(seed=0, emptied=set(), share=1)
def test_nothing_about_a_test_token_changes_a_trained_parameter(kind, seed, emptied, share):
    table, rng = simulated(), np.random.default_rng(seed)
    study = Study(
        normalizers=tuple(ACCOUNTS), models=(GLA(trials=200), IdealObserver()), split=Split(kind=kind), seed=seed
    )
    study = study.replace(duration="log-z", cues=(("F1", "F2"), ("F1", "F2", "duration")))
    before = run(study, from_frame(table))
    test = before.design.folds.test(0)
    table.loc[test, ["F0", "F1", "F2", "F3", "duration"]] *= rng.uniform(0.8, 1.2, 5)
    table.loc[test & (rng.random(len(table)) < share), list(emptied)] = np.nan
    if kind == "talkers":
        table.loc[test & (table.vowel == "a"), "vowel"] = "b"
    after = run(study, from_frame(table))
    compared = [key for key, cell in after.grid.cells.items() if cell.folds[0].fold == 0]
    assert {"nearey2", "barreda-nearey", "anae"} <= {key.normalizer for key in compared}
    assert emptied or len(compared) == len(before.grid.cells)
    for key in compared:
        one, other = (results.grid.cells[key].folds[0].model.describe() for results in (before, after))
        pd.testing.assert_frame_equal(pd.DataFrame(one), pd.DataFrame(other), check_exact=True)


def test_shuffled_labels_give_chance():
    table = simulated(20, 4, 40)
    table["vowel"] = np.random.default_rng(0).permutation(table.vowel.to_numpy())
    for kind in ("talkers", "tokens"):
        summary = run(Study(models=BOTH, split=Split(kind=kind)), from_frame(table)).summary
        assert list(summary.accuracy) == pytest.approx([0.25] * 8, abs=0.025)


def test_threads_and_company_change_no_result(peterson_barney):
    study = Study(models=(GLA(trials=3000, test_trials=5000), IdealObserver()), learners=3)
    one, many = (run(study, peterson_barney, threads=threads) for threads in (1, 4))
    for name in one.table_names(["predictions"]):
        pd.testing.assert_frame_equal(one.table(name), many.table(name), check_exact=True)
    alone = run(study.replace(normalizers=("nearey1",), cues=(("F3",), ("F1", "F2"))), peterson_barney).summary
    assert list(alone.query("cues == 'F1+F2'").accuracy) == list(one.summary.query("normalizer == 'nearey1'").accuracy)
    assert run(study.replace(seed=1), peterson_barney).summary.accuracy[0] != one.summary.accuracy[0]


def test_accuracy_and_its_breakdowns_agree_with_scikit_learn(peterson_barney):
    table = pd.read_csv(peterson_barney.source.paths[0])
    z = table.groupby("talker")[["F1", "F2"]].transform(lambda f: (f - f.mean()) / f.std())
    test = table.talker % 2 == 0
    heard = QuadraticDiscriminantAnalysis(priors=np.full(10, 0.1)).fit(z[~test], table.vowel[~test]).predict(z[test])
    right = heard == table.vowel[test]
    results = run(OBSERVER.replace(normalizers=("lobanov",), split=EVEN_TALKERS), peterson_barney)
    assert results.summary.iloc[0][["accuracy", "n_train", "n_test", "chance"]].tolist() == pytest.approx(
        [right.mean(), 760, 760, 0.1]
    )
    assert list(results.table("predictions").heard) == list(heard)
    assert list(results.table("by_talker").accuracy) == pytest.approx(list(right.groupby(table.talker).mean()))
    assert list(results.table("by_vowel").accuracy) == pytest.approx(list(right.groupby(table.vowel).mean()))
    assert list(results.table("confusion")["count"]) == list(pd.crosstab(table.vowel[test], heard).to_numpy().ravel())


def test_separability_of_a_case_worked_on_paper():
    # Means 1 and 5 around 3, and a spread of 1 on each side: 2/1 × 8/4.
    assert separability(np.array([[0.0], [2], [4], [6]]), np.array([0, 0, 1, 1]), 2) == 4


def test_an_unsupported_account_is_skipped_and_shrinks_nothing():
    table = simulated()
    table.loc[0, "F0"] = table.loc[1, "F2"] = np.nan
    results = run(OBSERVER.replace(normalizers=("hz", "syrdal-gopal", "miller")), from_frame(table))
    assert results.summary[["normalizer", "n_test", "n_left_out"]].to_numpy().tolist() == [
        ["hz", 143, 1],
        ["miller", 143, 1],
    ]
    assert "needs F0, which is missing in 1 token" in results.table("skipped").reason[0]
    assert list(results.table("dropped").token) == [2]


def test_subsets_are_normalized_before_they_are_taken():
    table = simulated().assign(height=lambda t: np.where(t.vowel.isin(["i", "ɛ"]), "high", "low"))
    results = run(OBSERVER.replace(normalizers=("lobanov",), subset_by="height"), from_frame(table))
    assert results.summary[["subset", "chance"]].to_numpy().tolist() == [["high", 0.5], ["low", 0.5], ["all", 0.25]]
    means = results.table("categories").query("vowel == 'i'").groupby("subset").value.apply(list)
    assert means["high"] == pytest.approx(means["all"])


def test_a_talker_with_one_token_is_excluded_and_counted():
    table = pd.concat([simulated(), simulated(1, 1, 1).assign(talker="lone")])
    results = run(OBSERVER, from_frame(table))
    assert len(results.summary) == 4
    assert list(results.table("dropped").talker) == ["lone"]


@pytest.mark.parametrize(
    "table",
    [
        simulated(1),
        simulated(2, 2, 1),
        simulated().assign(F2=1500),
        simulated().query("talker == 't0' or vowel != 'a'"),
    ],
    ids=["one talker", "a token per vowel", "a constant cue", "a vowel of one talker"],
)
def test_awkward_data_gives_numbers_or_reasons(table):
    results = run(Study(normalizers=tuple(ACCOUNTS), models=BOTH), from_frame(table))
    assert len(results.summary) + len(results.grid.skipped) == 2 * len(ACCOUNTS)
    assert results.summary.eval("0 <= ci_low <= accuracy <= ci_high <= 1 and ci_low < ci_high").all()
    assert all(len(results.table(name)) or name == "dropped" for name in results.table_names())


@pytest.mark.parametrize(
    ("table", "changes", "cause"),
    [
        (simulated(vowels=1), {}, "fewer than two vowels"),
        (simulated(1), {"split": Split(kind="talkers")}, "at least two talkers"),
        (simulated(1, 6, 1), {}, "takes two at least"),
        (simulated(3, 3).query("talker.str[1] == (index // 6 % 3).astype('str')"), {}, "share the vowels"),
        (simulated(5, 1, 1), {}, "No tokens are left"),
        (simulated(), {"split": Split(test_talkers=("nobody",))}, "no talker “nobody”"),
        (simulated(2), {"split": Split(test_talkers=("t0", "t1"))}, "none to train on"),
        (simulated(), {"split": Split(kind="draws")}, "gender column"),
        (simulated().drop(columns="F3"), {"cues": (("F1", "F3"),)}, "no F3"),
        (simulated(), {"cues": (("F1.dct1",),)}, "time points"),
        (simulated(), {"cues": (("F7",),)}, "not a cue"),
        (simulated(), {"normalizers": ()}, "at least one normalizer"),
        (simulated(), {"learners": 0}, "learners"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_evaluated_says_why(table, changes, cause):
    with pytest.raises(InputError, match=cause):
        run(OBSERVER.replace(**changes), from_frame(table, talker="talker"))


def test_dropped_results_are_freed_without_the_garbage_collector(peterson_barney, request):
    request.addfinalizer(gc.enable)
    study = Study(models=BOTH)
    run(study, peterson_barney)  # Loading the compiled loops leaves frames behind.
    gc.disable()
    laid_out = weakref.ref(run(study, peterson_barney, snapshots=True).design)
    assert laid_out() is None


def test_snapshots_stay_within_their_budget(peterson_barney, monkeypatch):
    monkeypatch.setattr(grid, "SNAPSHOT_BUDGET", 20_000)
    results = run(Study(models=(GLA(trials=2000),), learners=3), peterson_barney, snapshots=True)
    histories = [fold.model.history for cell in results.grid.cells.values() for fold in cell.folds]
    assert 10_000 < sum(history.rankings.size for history in histories if history) <= 20_000
