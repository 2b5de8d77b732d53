"""From a corpus to a paper's tables, by mouse and by command."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QGuiApplication

from core import Filter, read_study
from tests.support import in_long_form, shared, simulated, talkers_of, uneven
from vowelgui.cli import main
from vowelgui.views.topics import TOPICS

TOKENS = uneven()
TALKERS = talkers_of(TOKENS)


def search(user, column):
    filters = user.window.datasets.filters
    user.click_item(filters, filters.columns[column])
    user.click_item(filters, filters.columns[column].child(0))
    return user.dialog()


def describe_by(user, column):
    user.menu(column, user.window.describe.by_menu)


def test_the_onze_sample_goes_to_a_papers_tables(user, will_pick, tmp_path):
    files = shared("data/onze_tokens.csv"), shared("data/onze_talkers.csv")
    table = pd.read_csv(files[0]).merge(pd.read_csv(files[1]), how="left")
    commonest, tab = list(table.word.value_counts().index[:30]), user.window.describe
    for file in files:
        user.drop(file)
    assert "All 100 matched" in user.message

    user.menu("Recode", user.window.datasets.additions.menu)
    rule = user.dialog().editors[0]
    user.click(rule.vowels)
    user.tick("DRESS")
    user.accept()
    user.click(rule.conditions[0][2])
    for _ in range(2):
        user.sort_by(user.dialog().view, "Tokens")
    user.tick(*commonest[:2])
    user.accept()
    user.type(rule.to, "THEN")
    is_caught = (table.vowel == "DRESS") & table.word.isin(commonest[:2])
    assert rule.count.text() == f"{is_caught.sum():,} tokens"
    user.accept()

    QGuiApplication.clipboard().setText("\n".join([*commonest[10:], "unsaid"]))
    words = search(user, "word")
    user.click(words.paste)
    user.click(words.untick_listed)
    assert words.outcome.text() == "Unticked 20. Not in the data: unsaid."
    user.accept()

    user.tab("Describe")
    describe_by(user, "gender")
    user.choose(tab.topic, "overlap")
    user.click(tab.add_pair)
    assert tab.card.chart.figure.plots[0].x.title == "yob"
    folder = will_pick(tmp_path / "paper")
    user.click(tab.export)

    kept = table.assign(vowel=table.vowel.mask(is_caught, "THEN"))[~table.word.isin(commonest[10:])]
    expected = kept.groupby(["gender", "vowel", "speaker"]).F1_50.mean().groupby(["gender", "vowel"]).mean()
    np.testing.assert_allclose(
        pd.read_csv(folder / "means.csv").query("normalizer == 'hz' and cue == 'F1'")["mean"], expected
    )
    assert pd.read_csv(folder / "overlap.csv").query("normalizer == 'hz'")[["yob", "pillai"]].corr().yob.pillai < -0.8
    assert f"That left {len(kept):,} tokens" in (folder / "methods.txt").read_text("utf-8")
    assert main(["describe", str(folder / "study.toml"), "-o", str(tmp_path / "again")]) == 0
    assert (tmp_path / "again" / "means.csv").read_bytes() == (folder / "means.csv").read_bytes()


@pytest.fixture
def joined(new_user, write):
    user = new_user()
    user.drop(write(TALKERS, "talkers.csv"), write(TOKENS))
    return user


def test_joined_columns_serve_everywhere_and_every_step_is_undone(joined, will_pick, tmp_path):
    user, additions = joined, joined.window.datasets.additions
    user.menu("Cut", additions.menu)
    user.type(user.dialog().edges, "1950")
    assert f"{(TALKERS.born >= 1950).sum()} talkers" in user.dialog().groups.text().splitlines()[1]
    user.accept()
    assert "born group" in user.selector.subset.options
    user.untick("sex", "m")
    assert len(user.document.prepared.tokens.talker.names) == 6
    will_pick(tmp_path / "normalized.csv")
    user.menu("Normalized tokens…")
    assert {"sex", "born", "born group"} <= set(pd.read_csv(tmp_path / "normalized.csv"))
    user.tab("Describe")
    describe_by(user, "sex")
    user.click(additions.links["talkers.csv"][1])
    assert "describing by sex" in user.window.describe.notes.text and user.window.describe.table.model().rowCount() == 6
    assert "No longer applies: cutting born" in user.message and len(user.document.prepared.tokens) == len(TOKENS)
    for _ in range(4):
        user.press("Ctrl+Z")
    assert list(additions.links) == ["talkers.csv"] and len(user.document.prepared.tokens) == len(TOKENS)


def test_a_table_whose_key_is_not_plain_is_asked_about(new_user, write, will_pick):
    user = new_user(write(TOKENS))
    will_pick(write(pd.DataFrame({"count": [7, 9], "spelling": ["the", "man"]}), "counts.csv"))
    user.menu("Join", user.window.datasets.additions.menu)
    user.choose(user.dialog().on, "word")
    user.choose(user.dialog().key, "spelling")
    user.accept()
    assert user.document.dataset.labels("count").names == ("", "7", "9")


def test_measurements_with_unknown_headers_are_not_taken_for_a_table_of_talkers(new_user, write):
    user = new_user(write(TOKENS))
    user.drop(
        write(simulated()[["talker", "vowel", "F1", "F2"]].set_axis(["talker", "vowel", "a", "b"], axis=1), "b.csv")
    )
    assert type(user.dialog()).__name__ == "ImportDialog" and not user.document.study.data.joins
    user.dialog().reject()


def test_test_talkers_are_chosen_by_their_group(joined):
    joined.choose(joined.selector.split, "named")
    joined.type(joined.dialog().search, "F")
    joined.click(joined.dialog().all)
    joined.accept()
    assert set(joined.document.study.split.test_talkers) == set(TALKERS.talker[TALKERS.sex == "f"])


def test_empty_columns_are_hidden_and_a_tick_moves_nothing(new_user, write):
    user = new_user(write(simulated(100, 4, 3).assign(age="", city="NA")))
    filters = user.window.datasets.filters
    assert not {"age", "city"} & set(filters.columns)
    user.untick("talker", "t50")
    item = filters.columns["talker"].child(55)
    place = filters.viewport().mapToGlobal(filters.visualItemRect(item).topLeft())
    user.press("Ctrl+Z")
    assert filters.viewport().mapToGlobal(filters.visualItemRect(item).topLeft()) == place


def test_a_search_narrows_the_values_that_are_ticked(new_user, write):
    user = new_user(write(simulated(40, 4, 3)))
    values = search(user, "talker")
    user.type(values.search, "t3")
    user.click(values.none)
    user.accept()
    assert user.document.study.preparation.filters == (
        Filter(column="talker", drop=("t3", *(f"t3{i}" for i in range(10)))),
    )


def test_every_topic_shows_copies_and_makes_no_result_stale(joined, will_pick, tmp_path):
    user, tab = joined, joined.window.describe
    user.train()
    user.tab("Describe")
    describe_by(user, "sex")
    for topic in list(TOPICS)[:-1]:
        user.choose(tab.topic, topic)
        if topic == "overlap":
            user.click(tab.add_pair)
        user.click(tab.tools.copy)
        copied = QGuiApplication.clipboard().mimeData()
        assert copied.text().count("\n") == copied.html().count("<tr>") == tab.table.model().rowCount() + 1
        assert tab.card.chart.figure.plots
    will_pick(tmp_path / "mergers.tex")
    user.click(tab.tools.latex)
    assert "Pillai & By chance" in (tmp_path / "mergers.tex").read_text("utf-8")
    user.choose(tab.topic, "methods")
    assert "held-out talkers" in tab.text.toPlainText() and not user.document.stale
    QGuiApplication.clipboard().clear()


def test_an_account_of_ones_own_is_made_trained_and_removed(user):
    panel = user.selector.normalizers
    user.click(panel.more.button)
    user.click(panel.own)
    user.type(user.dialog().name, "Lobanov")
    assert "is taken" in user.dialog().formula.text()
    user.type(user.dialog().name, "Bark z")
    user.accept()
    user.click(panel.own)
    user.choose(user.dialog().kind, "chain")
    user.choose(user.dialog().first, "Bark z")
    user.accept()
    user.train()
    accuracy = user.document.results.summary.set_index("normalizer").accuracy
    assert accuracy["Bark z"] == pytest.approx(accuracy["Own 2"], abs=0.005) and accuracy["Bark z"] > 0.8
    user.choose(user.learn.account, "Own 2")
    user.click(panel.remove_links["Bark z"])
    for name in ("Compare", "Data", "Describe"):
        user.tab(name)
    assert not user.document.study.own_accounts and len(user.document.study.normalizers) == 4


def test_the_command_line_does_the_same(write, tmp_path, capsys):
    options = [
        *("--join", write(TALKERS, "talkers.csv"), "--cut", "born=1950", "--by", "born group"),
        *("--recode", "a=ã where word=man,and,sand and sex!=f", "--stop-list", f"word={write('THE of', 'stop.txt')}"),
        *("--overlap", "a,ã", "--overlap", "i,u", "-n", "bark", "--own-account", "z=hz:mean:sd"),
    ]
    assert main(["describe", str(write(TOKENS)), *map(str, options), "-o", str(tmp_path / "out")]) == 0
    table = TOKENS.merge(TALKERS, how="left")
    means = pd.read_csv(tmp_path / "out" / "means.csv").query("normalizer == 'z' and cue == 'F1'")
    assert means.n_tokens.sum() == (~table.word.isin(["the", "of"])).sum()
    assert means.query("vowel == 'ã'").n_tokens.sum() == len(
        table.query("vowel == 'a' and sex == 'm' and word in ('man', 'and', 'sand')")
    )
    assert len(pd.read_csv(tmp_path / "out" / "overlap.csv")) == 3 * 2 * 12
    assert read_study(tmp_path / "out" / "study.toml").describe.by == ("born group",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--recode a=b_where_x=1", "should have the form"),
        ("--cut nothing=3", "cannot be done"),
        ("--by nothing", "nothing"),
        ("--overlap i,x", "no vowel “x”"),
        ("--own-account hz=bark", "is taken"),
        ("--own-account a=bark:mode", "location"),
    ],
)
def test_a_mistyped_option_is_refused_by_name(write, tmp_path, capsys, options, message):
    assert main(["describe", str(write(TOKENS)), *options.split(), "-o", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_time_points_are_exported_long_both_ways(new_user, write, will_pick, tmp_path):
    path = write(in_long_form(simulated()))
    will_pick(tmp_path / "window.csv")
    new_user(path).menu("Normalized time points, a row each…")
    assert main(["normalize", str(path), "--long", "-o", str(tmp_path / "command.csv")]) == 0
    assert (tmp_path / "window.csv").read_bytes() == (tmp_path / "command.csv").read_bytes()
    assert len(pd.read_csv(tmp_path / "window.csv")) == 3 * len(simulated())
