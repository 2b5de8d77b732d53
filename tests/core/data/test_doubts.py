"""What could be misread is asked about, and the first answer gives the right tokens."""

import numpy as np
import pandas as pd
import pytest

from core import InputError, from_frame, load
from core.errors import NeedsMapping
from core.study.file import read_study
from tests.support import simulated, source

CLEAN = simulated()
NAMED = CLEAN.assign(
    talker=CLEAN.talker.map(dict(zip(CLEAN.talker.unique(), ["ana", "bo", "cy", "dee", "eli", "fay"], strict=True)))
)
TURN = (CLEAN.index % 6).astype(str)
NOBODY = NAMED.drop(columns="talker")
FAST_TRACK = NOBODY.rename(columns={"vowel": "label", "F1": "f11", "F2": "f21"}).assign(cutoff=5000)


def answered(*paths):
    """The question that the files raise, and what they give under its first answer."""
    with pytest.raises(NeedsMapping) as asked:
        load(source(*paths))
    return asked.value, load(source(*paths).answered(asked.value.answers[0]))


def parts_alike(labels, column):
    return np.array_equal(pd.factorize(labels.codes)[0], pd.factorize(column)[0])


@pytest.mark.parametrize(
    "table",
    [
        NOBODY.assign(Filename=NAMED.talker + "_" + NAMED.vowel + TURN + ".wav"),
        NOBODY.assign(stimulus=NAMED.vowel + "-" + NAMED.talker + "-" + CLEAN.index.astype(str)),
        NOBODY.assign(path="rec/" + NAMED.talker + "/" + CLEAN.index.astype(str) + ".wav"),
        NOBODY.assign(file=CLEAN.talker + "h" + CLEAN.vowel + "d"),
        NOBODY.assign(name=NAMED.talker + "_" + NAMED.vowel),
        NOBODY.assign(recording=NAMED.talker)[(CLEAN.index // 6 + CLEAN.index // 24) % 3 > 0],
        FAST_TRACK.assign(file=NAMED.talker + "_" + NAMED.vowel + "_" + TURN),
        NOBODY.assign(stress=TURN, word="w", beg=CLEAN.index, end=CLEAN.index + 0.1, dur=0.1, who=NAMED.talker),
    ],
    ids=["first piece", "middle piece", "folder", "no separator", "as a name", "missing vowels", "Fast Track", "FAVE"],
)  # fmt: skip
def test_a_hidden_talker_is_offered_first_with_its_count(write, table):
    question, dataset = answered(write(table))
    assert question.answers[0].title.startswith("6 talkers: ")
    assert parts_alike(dataset.talker, NAMED.talker[table.index])


@pytest.mark.parametrize(
    "table",
    [
        NOBODY.assign(pp=NAMED.talker).query("vowel in ('i', 'a')"),
        NOBODY.assign(who=NAMED.talker)[(CLEAN.index // 6 + CLEAN.index // 24) % 2 > 0],
        NOBODY.assign(Filename=NAMED.talker + CLEAN.index.astype(str) + ".wav"),
        NOBODY.assign(Sound=NAMED.talker.str.title() + "H" + CLEAN.vowel + "d"),
    ],
    ids=["two vowels", "half of the vowels each", "before a number", "before a capital"],
)
def test_talkers_are_found_by_their_sound_and_in_names_of_any_length(write, table):
    assert parts_alike(answered(write(table))[1].talker, NAMED.talker[table.index])


def test_numbers_that_start_again_under_any_column_are_a_doubt_if_the_voices_differ(write):
    numbered = CLEAN.assign(talker=(CLEAN.index // 24 % 3).map("ABC".__getitem__), wave=CLEAN.index // 72)
    assert len(answered(write(numbered))[1].talker.names) == 6
    twice = pd.concat([CLEAN[CLEAN.index % 2 == wave].assign(wave=wave) for wave in (0, 1)])
    assert len(load(write(twice)).talker.names) == 6


def test_formants_that_are_swapped_in_one_file_only_are_refused(write):
    paths = write(NAMED[:72], "a.csv"), write(NAMED[72:].rename(columns={"F1": "F2", "F2": "F1"}), "b.csv")
    with pytest.raises(InputError, match=r"F1 is above F2 in a\.csv but not in the rest"):
        answered(*paths)


def test_rows_of_means_are_dropped_in_other_languages_and_among_repetitions():
    table = CLEAN.assign(repetition=TURN)
    means = pd.concat(
        [table[:4].assign(talker="Mittelwert"), table[:4].assign(talker="SD"), table[:3].assign(repetition="Média")]
    )
    assert from_frame(pd.concat([table, means])).dropped_counts() == {"a row of means or totals": 11}


def test_several_recordings_of_a_talker_are_a_doubt_for_a_tool_too(write):
    names = NAMED.talker + "_" + np.where(CLEAN.index % 2, "read", "chat") + "_" + CLEAN.index.astype(str)
    question, _ = answered(write(FAST_TRACK.assign(file=names)))
    assert [answer.title.split(":")[0] for answer in question.answers] == ["12 talkers", "6 talkers"]
    assert len(load(write(FAST_TRACK.assign(file=names, speaker=NAMED.talker))).talker.names) == 6


def test_one_talkers_own_columns_raise_no_doubt(write):
    one = NOBODY[:24]
    table = one.assign(file=[f"item{i:03}.wav" for i in range(24)], word="h" + one.vowel + "d", stress=one.index % 2)
    assert len(load(write(table)).talker.names) == 1


def test_corpora_that_number_their_talkers_alike_are_kept_apart_whatever_their_headers(write):
    dutch = write(CLEAN, "dutch.csv")
    english = write(simulated(4, seed=1).rename(columns={"talker": "Subject"}), "english.csv")
    question, dataset = answered(dutch, english)
    assert [answer.title for answer in question.answers] == [
        "Different people, so 10 talkers",
        "The same people, so 6 talkers",
    ]
    assert dataset.talker.names[-1] == "english t3"
    assert len(load(source(dutch, english).answered(question.answers[1])).talker.names) == 6
    assert len(load(source(write(NAMED[:72], "a.csv"), write(NAMED[48:], "b.csv"))).talker.names) == 6


def test_a_file_for_each_talker_and_vowel_is_no_talker(write):
    groups = NAMED.groupby(["talker", "vowel"])
    _, dataset = answered(
        *(write(own.drop(columns="talker"), f"{who}_{i}.csv") for i, ((who, _), own) in enumerate(groups))
    )
    assert dataset.talker.names == tuple(NAMED.talker.unique())


def test_trackers_that_disagree_are_asked_about_and_one_choice_serves_all_formants(write):
    table = CLEAN.rename(columns={"F1": "F1_snack", "F2": "F2_snack"}).assign(F1_praat=CLEAN.F2, F2_praat=CLEAN.F3)
    question, dataset = answered(path := write(table))
    assert question.answers[1].columns == {"F1": "F1_praat", "F2": "F2_praat"}
    assert list(dataset.cues["F2"]) == list(CLEAN.F2)
    assert list(load(source(path, columns={"F1": "F1_praat"})).cues["F2"]) == list(CLEAN.F3)


def test_swapped_formants_are_asked_about_at_every_time_point(write):
    pairs = {f"F{3 - n}_{point}": CLEAN[f"F{n}"] + point - 50 for n in (1, 2) for point in (20, 50, 80)}
    _, dataset = answered(write(CLEAN[["talker", "vowel"]].assign(**pairs)))
    np.testing.assert_allclose(dataset.tracks.values["F1"], CLEAN.F1.to_numpy()[:, None] + [-30, 0, 30])
    assert "seem swapped" in from_frame(CLEAN, F1="F2", F2="F1").notes[0]


def test_an_unrecognized_vowel_column_is_offered_and_a_neighbours_is_never_taken(write):
    table = CLEAN.rename(columns={"vowel": "Type"}).assign(comment="a long remark")
    assert answered(write(table))[1].mapping["vowel"] == "Type"
    with pytest.raises(NeedsMapping, match="recognized as vowel"):
        from_frame(table.assign(**{"preceding vowel": "a", "vowel height": "low"}))


@pytest.mark.parametrize("marks", ["token", "start", "MatchId", "file"])
def test_rows_repeated_whole_count_once_and_the_rest_are_listed(write, marks):
    table = CLEAN.assign(**{marks: CLEAN.index + 1})
    doubled = pd.concat([table, table[:30], table[:2]], ignore_index=True)
    # As R writes it, with row names that differ.
    dataset = load(write(doubled.to_csv()))
    assert list(dataset.cues["F1"]) == list(CLEAN.F1) and "row name" in dataset.table
    assert [(each.reason, list(each.rows)) for each in dataset.dropped] == [
        ("repeats an earlier row, with its id or times", list(range(146, 178)))
    ]


def test_equal_tokens_stay_if_nothing_says_that_they_are_one():
    doubled = pd.concat([CLEAN, CLEAN[:30]], ignore_index=True)
    for table in (doubled, doubled.assign(token=doubled.index), doubled.assign(id=doubled.talker)):
        assert len(from_frame(table)) == 174


def test_a_study_of_an_earlier_format_opens_without_the_new_questions(write):
    write(NOBODY.assign(Filename=NAMED.talker + "_" + CLEAN.index.astype(str) + ".wav"))
    dataset = load(read_study(write('format = 2\n[data]\nfiles = ["vowels.csv"]\n', "old.toml")).data)
    assert len(dataset.talker.names) == 1 and "“Filename[1 by _]” could be one" in dataset.notes[0]


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        ("a.sav", b"$FL2@(#) IBM", "SPSS.*Export"),
        ("a.dta", b"\x72\x02", "Stata"),
        ("a.mat", b"MATLAB 5.0 MAT-file", "MATLAB"),
        ("a.csv.gz", b"\x1f\x8b\x08", "Unpack"),
        ("a.numbers", b"PK\x03\x04", "Export To"),
        ("a.wav", b"RIFF", "Measure"),
        ("a.rds", b"\x1f\x8b\x08", "damaged"),
        ("a.parquet", b"PAR1", "cut off"),
    ],
)
def test_another_format_is_refused_by_name(write, name, start, words):
    with pytest.raises(InputError, match=words):
        load(write(start + bytes(200), name))
