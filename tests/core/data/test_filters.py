"""Filters act after normalizing, and cleaning before."""

import numpy as np
import pandas as pd
import pytest

from core import (
    ACCOUNTS,
    GLA,
    Filter,
    IdealObserver,
    Preparation,
    Split,
    Study,
    from_frame,
    load,
    normalized_table,
    prepare,
    run,
)
from core.data import rule_editing
from tests.support import shared, simulated

RULES = [
    Filter(column="vowel", keep=("i",)),
    Filter(column="talker", drop=("t0", "t3")),
    Filter(column="F1", maximum=600),
]


def normalized(dataset, accounts, **settings):
    prepared = prepare(dataset, Preparation(**settings))
    study = Study(normalizers=accounts, duration="log-z")
    return normalized_table(study, prepared).table.to_pandas().set_axis(prepared.tokens.index)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.column)
def test_a_filter_changes_no_normalized_value_and_cleaning_is_as_if_the_rows_were_gone(rule):
    table = simulated()
    whole = normalized(from_frame(table), tuple(ACCOUNTS))
    filtered = normalized(from_frame(table), tuple(ACCOUNTS), filters=(rule,))
    assert 0 < len(filtered) < len(whole)
    pd.testing.assert_frame_equal(filtered, whole.loc[filtered.index], check_exact=True)
    cleaned = normalized(from_frame(table), tuple(ACCOUNTS), cleaning=(rule,))
    gone = normalized(from_frame(table.loc[cleaned.index]), tuple(ACCOUNTS))
    pd.testing.assert_frame_equal(cleaned.reset_index(drop=True), gone)


def test_goose_keeps_its_place_in_the_onze_sample():
    path = shared("data/onze_tokens.csv")
    table = pd.read_csv(path)
    z = table.groupby("speaker")[["F1_50", "F2_50"]].transform(lambda f: (f - f.mean()) / f.std())
    goose = normalized(load(path), ("lobanov",), filters=(Filter(column="vowel", keep=("GOOSE",)),))
    np.testing.assert_allclose(goose[["F1_lobanov", "F2_lobanov"]], z[table.vowel == "GOOSE"], atol=1e-12)


@pytest.mark.parametrize("kind", ["talkers", "tokens"])
def test_a_filter_gives_the_results_of_the_same_subset(kind):
    dataset = from_frame(simulated(6, 6).assign(high=lambda t: t.vowel.isin(["i", "ɛ", "u"])))
    study = Study(normalizers=("lobanov", "barreda-nearey"), models=(GLA(trials=500), IdealObserver()))
    study = study.replace(split=Split(kind=kind), adaptation=(5,), overlap=("i", "u"))
    subset = run(study.replace(subset_by="high"), dataset)
    filtered = run(study.replace(preparation=Preparation(filters=(Filter(column="high", keep=("True",)),))), dataset)
    for name in ("summary", "adaptation", "overlap"):
        expected = subset.table(name).query("subset == 'True'").assign(subset="all").reset_index(drop=True)
        pd.testing.assert_frame_equal(filtered.table(name), expected)


def test_the_talkers_that_pass_a_filter_make_the_folds(peterson_barney):
    four = Preparation(filters=(Filter(column="talker", keep=("1", "2", "40", "41")),))
    summary = run(Study(models=(IdealObserver(),), preparation=four), peterson_barney).summary
    assert summary.iloc[0][["folds", "n_train", "n_test", "ci_unit"]].tolist() == [4, 60, 80, "talkers"]


def test_a_rule_quotes_its_values_as_they_are():
    rule = Filter(column="task", drop=("read and repeat", "sing"))
    assert rule.describe() == "task is read and repeat or sing"


def test_editing_keeps_a_columns_cleaning_apart_from_its_filter():
    def is_own(rule):
        return rule.column == "vowel"

    schwa, goose = Filter(column="vowel", drop=("ə",)), Filter(column="vowel", keep=("u", "i"))
    settings = rule_editing.without_value(
        Preparation(cleaning=(schwa,), filters=(goose,)), "filters", "vowel", is_own, "i"
    )
    assert settings == Preparation(cleaning=(schwa,), filters=(goose.replace(keep=("u",)),))
    assert rule_editing.with_value(settings, is_own, "ə") == Preparation(filters=(goose.replace(keep=("u", "ə")),))
