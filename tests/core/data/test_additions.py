"""Joins, cuts and recoding."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import Cut, Filter, InputError, Join, Preparation, Recode, Study, load, prepare, read_study, save_study
from core.data import rule_editing
from core.data.rules import in_list
from core.errors import DataChanged, NoKey
from tests.support import simulated, source, talkers_of, uneven, workbook

TOKENS = uneven()
TALKERS = talkers_of(TOKENS)


def join(write, table, tokens=TOKENS, name="talkers.csv", **how):
    return load(source(write(tokens), joins=(Join(file=str(write(table, name)), **how),)))


@given(st.lists(st.tuples(st.integers(0, 15), st.sampled_from(["x", "y", ""])), min_size=1, max_size=25))
def test_a_join_never_multiplies_or_loses_tokens(write, rows):
    table = pd.DataFrame([("t0", "z"), *((f"t{n}", value) for n, value in rows)], columns=["talker", "town"])
    dataset = join(write, table, on="talker", key="talker")
    agreed = table[table.town != ""].drop_duplicates().drop_duplicates("talker", keep=False)
    assert list(dataset.labels("town").texts()) == list(TOKENS.merge(agreed, how="left").town.fillna(""))
    np.testing.assert_array_equal(dataset.cues["F1"], TOKENS.F1)


def test_unmatched_and_doubled_keys_are_listed(write):
    table = pd.concat([TALKERS[1:], TALKERS[1:2], TALKERS[2:3].assign(born=1800), TALKERS[:1].assign(talker="nobody")])
    (note,) = join(write, table).added
    assert f"{(TOKENS.talker == 't0').sum()} tokens have empty cells: “t0”" in note
    assert "not in the data: “nobody”" in note and "left empty: “t2”" in note and "alike: “t1”" in note


@pytest.mark.parametrize(
    ("table", "name"),
    [
        (TALKERS.rename(columns={"talker": "Speaker"}), "a.csv"),
        (TALKERS.rename(columns={"talker": "code"})[["born", "code", "sex"]], "a.csv"),
        (TALKERS.assign(talker=TALKERS.talker.str.upper())[::-1], "a.csv"),
        ("Who took part\n\n" + TALKERS.to_csv(index=False, sep=";"), "a.csv"),
        (workbook(people=[list(TALKERS), *TALKERS.to_numpy().tolist()]), "a.xlsx"),
    ],
    ids=["another header", "any header", "capitals", "a title", "a workbook"],
)
def test_a_table_of_talkers_joins_as_people_save_it(write, table, name):
    dataset = join(write, table, name=name)
    assert list(dataset.labels("born").texts()) == list(TOKENS.merge(TALKERS, how="left").born.astype(str))
    assert dataset.mapping["gender"] == "sex" and list(dataset.talker_columns).count("born") == 1


def test_a_table_of_words_joins_by_the_word(write):
    dataset = join(write, pd.DataFrame({"Word": ["the", "man"], "class": ["function", "content"]}))
    expected = TOKENS.word.map({"the": "function", "man": "content"}).fillna("")
    assert list(dataset.labels("class").texts()) == list(expected)


@pytest.mark.parametrize(
    "table", [simulated().rename(columns={"F1": "a", "F2": "b"}), TALKERS.assign(talker=range(12))]
)
def test_a_table_with_no_key_is_refused(write, table):
    with pytest.raises(NoKey):
        join(write, table)


def test_a_study_finds_its_joined_table_and_notices_a_change(write, tmp_path):
    save_study(Study(data=join(write, TALKERS).source), tmp_path / "study.toml")
    assert str(tmp_path) not in (tmp_path / "study.toml").read_text()
    assert "born" in load(read_study(tmp_path / "study.toml").data).table
    write(TALKERS[1:], "talkers.csv")
    with pytest.raises(DataChanged, match=r"talkers\.csv"):
        load(read_study(tmp_path / "study.toml").data)


def test_a_cut_agrees_with_pandas(write):
    table = TOKENS.merge(TALKERS, how="left")
    edges = int(TALKERS.born.min()) + 1, int(TALKERS.born.median())
    groups = load(source(write(table), cuts=(Cut(column="born", edges=edges[::-1]),))).labels("born group")
    assert list(groups.codes) == list(pd.cut(table.born, [0, *edges, 9999], right=False).cat.codes)
    assert groups.names[1] == f"{edges[0]}–{edges[1] - 1}"


def test_the_first_rule_that_catches_a_token_recodes_it_and_no_other_vowel_splits(write):
    table = TOKENS.assign(vowel=TOKENS.vowel.replace({"a": "AE1", "i": "AE0"}))
    nasal, low = Filter(column="word", keep=("man", "sand", "mna")), Filter(column="F1", minimum=500)
    rules = Recode(to="BAN", vowels=("AE",), where=(nasal,)), Recode(to="LOW", vowels=("AE1",), where=(low,))
    dataset = load(source(write(table), recodes=rules))
    is_ban = table.vowel.str.startswith("AE") & table.word.isin(nasal.keep)
    expected = table.vowel.mask((table.vowel == "AE1") & (table.F1 >= 500), "LOW").mask(is_ban, "BAN")
    assert list(dataset.vowel.texts()) == list(expected)
    assert dataset.added[0] == f"Recoded {is_ban.sum()} tokens: AE where word is man, sand or mna becomes BAN."
    assert dataset.added[2] == "Named in a rule, but not in the data: mna."


def test_a_rule_needs_a_new_label(write):
    with pytest.raises(InputError, match="new name"):
        load(source(write(TOKENS), recodes=(Recode(to=" "),)))


def test_a_pasted_list_is_read_as_people_write_it():
    values = ["THE", "The", "it's", "New York", "of"]
    assert in_list('the, "of"\r\nIT’S;new york\n\na an', values) == (
        ["THE", "The", "of", "it's", "New York"],
        ["a", "an"],
    )


@given(st.sets(st.sampled_from(sorted(set(TOKENS.word)))), st.sampled_from(["cleaning", "filters"]))
def test_ticking_values_keeps_just_those(write, kept, stage):
    dataset, before = load(write(TOKENS)), Preparation(**{stage: (Filter(column="word", drop=("the",)),)})
    names = dataset.labels("word").names
    after = rule_editing.keeping(before, "filters", "word", lambda rule: True, names, sorted(kept))
    prepared = prepare(dataset, after)
    assert list(prepared.tokens.index) == list(np.flatnonzero(TOKENS.word.isin(kept)))
    assert len(prepared.speech) == (len(TOKENS) if stage == "filters" else len(prepared.tokens))


def test_a_joined_column_takes_the_place_of_an_empty_one(write):
    dataset = join(write, TALKERS, TOKENS.assign(born=""))
    assert "born" in dataset.talker_columns and "" not in dataset.labels("born").names


def test_the_talkers_names_are_the_key_before_a_number_that_both_tables_have(write):
    ages = TALKERS.assign(age=range(20, 32))
    dataset = join(
        write, ages.rename(columns={"talker": "alias"}).assign(age=ages.age + 1), TOKENS.merge(ages[["talker", "age"]])
    )
    assert dataset.source.joins[0].key == "alias"


def test_a_table_is_found_on_a_later_sheet(write):
    book = workbook(cover=[["Our talkers"], ["2026"]], people=[list(TALKERS), *TALKERS.to_numpy().tolist()])
    assert join(write, book, name="a.xlsx").source.joins[0].sheet == "people"


def test_a_rule_matches_words_in_capitals(write):
    rule = Recode(to="X", where=(Filter(column="word", drop=("and",)),))
    dataset = load(source(write(TOKENS.assign(word=TOKENS.word.str.upper())), recodes=(rule,)))
    assert list(dataset.vowel.among(["X"])) == list(TOKENS.word != "and")
