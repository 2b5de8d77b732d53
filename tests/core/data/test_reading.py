import csv
import io
import unicodedata

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from core import IdealObserver, InputError, Study, from_frame, limits, load, run
from core.errors import NeedsMapping
from core.reading.ragged import evened
from tests.support import needs_praat, praat, shared, simulated, source, workbook

CLEAN = simulated()
TEXT = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, BODY = TEXT.split("\n", 1)


def same_tokens(dataset, table):
    assert list(dataset.talker.texts()) == list(table.talker)
    assert list(dataset.vowel.texts()) == list(table.vowel)
    for cue in table.columns[2:]:
        np.testing.assert_allclose(dataset.cues[cue], table[cue], rtol=1e-12)


ROWS = [list(CLEAN.columns), *CLEAN.to_numpy().tolist()]
FORMS = {
    "tabs": TEXT.replace(",", "\t"),
    "bars": TEXT.replace(",", "|"),
    "semicolons and decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=","),
    "aligned with spaces": CLEAN.to_string(index=False),
    "spaces and decimal commas": TEXT.replace(",", " ").replace(".", ","),
    "R's write.table": CLEAN.to_csv(sep=" ", index_label=False, quoting=csv.QUOTE_NONNUMERIC),
    "R's write.csv": CLEAN.to_csv(quoting=csv.QUOTE_NONNUMERIC),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 with no mark": TEXT.encode("utf-16-le"),
    "big-endian UTF-16 with no mark": TEXT.encode("utf-16-be"),
    "a BOM": TEXT.encode("utf-8-sig"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "a title": "F1, F2 and duration of my vowels\nRecorded 2021, 2022\n\n" + TEXT,
    "Excel's separator line": "sep=;\n" + TEXT.replace(",", ";"),
    "empty rows": TEXT.replace("\n", "\n\n,,,,,,\n  \n"),
    "padded cells": TEXT.replace(",", " , "),
    "padded quotes": CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",,\n"),
    "ragged rows": HEADER + ",note\n" + BODY.replace("\n", ",odd\n", 3),
    "upper case": HEADER.upper() + "\n" + BODY,
    "other names": "Participant,phone,Pitch (Hz),Formant 1,F2 (Hz),f3_mid,Dur (ms)\n" + BODY,
    "phrases": "Name of the speaker,TargetVowel,Mean pitch,First formant at midpoint,2nd formant (Hz),F3 value,"
    "Duration of the vowel\n" + BODY,
    "Spanish": "Código del hablante,Vocal,F0,Primer formante (Hz),Segundo formante,Formante 3,Duración (ms)\n" + BODY,
    "Portuguese": "Falante,Vogal alvo,Frequência fundamental,1º formante,F2 (média),Terceiro formante,Duração\n" + BODY,
    "French": "Locutrice,Voyelle cible,F0,Premier formant,Deuxième formant,Valeur de F3,Durée de la voyelle\n" + BODY,
    "German": "Versuchsperson,Vokal,Grundfrequenz,1. Formant,Zweiter Formant in Hz,F3 Mittelwert,Vokaldauer\n" + BODY,
    "an empty tracker": CLEAN.rename(columns={"F1": "F1_snack"}).assign(F1_praat=0, F2_Hz=""),
    "trackers that agree": CLEAN.assign(F1=CLEAN.F1 + 5, SF1=CLEAN.F1).rename(columns={"F1": "pF1"}),
    "seconds": CLEAN.assign(duration=CLEAN.duration / 1000),
    "start and end": CLEAN.drop(columns="duration").assign(start=0.0, end=CLEAN.duration / 1000),
    "seconds for some talkers": CLEAN.assign(duration=CLEAN.duration.mask(CLEAN.talker > "t3", CLEAN.duration / 1000)),
    "a numbered segment": CLEAN.rename(columns={"vowel": "label"}).assign(segment=CLEAN.index % 5),
    "thousands": CLEAN.assign(F2=CLEAN.F2.map("{:,}".format), F3=CLEAN.F3.map("{:,}".format)),
    "units in cells": CLEAN.assign(F1=CLEAN.F1.map("{} Hz".format)),
    "normalized beside raw": CLEAN.rename(columns={"F1": "F1_Hz"}).assign(F1=0.5, F2_lobanov=-1.0, norm_F3=1.0),
    "a workbook": workbook(notes=[["read me"]], data=[["My vowels"], [], *ROWS]),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_people_save_it_gives_the_clean_result(form, write):
    dataset = load(write(FORMS[form]))
    same_tokens(dataset, CLEAN)
    assert dataset.rows == len(CLEAN)
    study = Study(models=(IdealObserver(),))
    pd.testing.assert_frame_equal(run(study, dataset).summary, run(study, from_frame(CLEAN)).summary)


LABELS = ["e", "E", "2", "@", "{", "@U", "iː", "ã", "ø", "<b>", "a,b", 'a"', '"a', "a b", "a;", "001", "1", "ɛ̃"]


@settings(max_examples=150)
@given(
    labels=st.lists(st.sampled_from(LABELS), min_size=2, max_size=6, unique=True),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    title=st.sampled_from(["", "Vowels", "# F1 and F2, in Hz"]),
    order=st.permutations(range(7)),
    seed=st.integers(0, 99),
)
def test_random_dialects_read_back(write, labels, separator, decimal, quoting, encoding, ending, title, order, seed):
    table = simulated(3, len(labels), 2, seed)
    table["vowel"] = np.array(labels)[pd.factorize(table.vowel)[0]]
    table["talker"] = table.talker.map({"t0": "001", "t1": "1", "t2": "Zoë"})
    text = table.iloc[:, list(order)].to_csv(
        index=False, sep=separator, decimal=decimal, quoting=quoting, lineterminator=ending
    )
    same_tokens(load(write(((title and title + ending) + text).encode(encoding))), table)


def test_a_cell_merged_over_a_talkers_rows_names_them_all(write):
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed) as book:
        sheet = book.add_worksheet()
        for i, row in enumerate(ROWS):
            sheet.write_row(i, int(i > 0), row[int(i > 0) :])
        for talker in range(6):
            sheet.merge_range(1 + 24 * talker, 0, 24 + 24 * talker, 0, f"t{talker}")
    same_tokens(load(write(packed.getvalue())), CLEAN)


def test_a_legacy_encoding_keeps_its_letters(write):
    table = CLEAN.assign(vowel=CLEAN.vowel.replace({"ɛ": "ä", "ɔ": "ö"}), talker="Jürgen " + CLEAN.talker)
    same_tokens(load(write(table.to_csv(index=False).encode("cp1252"))), table)
    same_tokens(load(source(write(table.to_csv(index=False).encode("mac-roman")), encoding="mac-roman")), table)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_large_file_is_read_in_parts_that_join_up(write, encoding):
    table = simulated(50, 2, 1200).replace({"ɛ": "e", "t49": "Jürgen"})
    text = table.assign(note="two\nlines").to_csv(index=False, lineterminator="\n") + "t0,,1\n"
    dataset = load(write(text.encode(encoding)))
    same_tokens(dataset, table)
    assert list(dataset.dropped[0].rows) == [len(table) + 2]


def test_a_guess_at_an_old_encoding_shows_its_letters_and_a_wrong_choice_is_refused(write):
    path = write("talker,vowel,F1,F2\nJürgen,ä,600,1800\nJürgen,ö,400,1500\n".encode("cp1252"))
    assert "read as cp1252, which gives “ä”, “ö” and “Jürgen”" in load(path).notes[0]
    with pytest.raises(NeedsMapping, match="Choose its encoding"):
        load(source(path, encoding="utf-8"))
    assert load(write(TEXT.replace("ɛ", "e").replace("ɔ", "o"))).notes == ()


def test_stray_spaces_and_composition_make_no_new_category(write):
    dataset = load(write(f"vowel,F1,F2\nã,700,1300\n ã\xa0,710,1300\n{unicodedata.normalize('NFD', 'ã')},720,1300\n"))
    assert dataset.vowel.names == ("ã",)


def test_a_stress_mark_is_no_quotation_mark(write):
    dataset = load(write('vowel\tF1\tF2\n"a\t700\t1300\n"i\t300\t2300\nu\t320\t800\n'))
    assert list(dataset.vowel.texts()) == ['"a', '"i', "u"]


def test_every_missing_value_and_dropped_row_is_counted(write):
    rows = ["a,i,--undefined--,2300", "a,i,NA,2300", "a,i,0,2300", "a,i,-5,2300", "a,i,oops,2300", "a,i,inf,2300"]
    rows += ["a,,300,2300", ",i,300,2300", "talker,vowel,F1,F2", "a,i,300,5,2300", "a,i,310,2200"]
    dataset = load(write("\n".join(["talker,vowel,F1,F2", *rows, ""])))
    assert (dataset.rows, len(dataset), np.nansum(dataset.cues["F1"])) == (11, 7, 310)
    assert {m.reason: m.rows for m in dataset.missing} == {
        "empty or undefined": 2,
        "zero or negative": 2,
        "text, not a number": 2,
    }
    assert {d.reason: list(d.rows) for d in dataset.dropped} == {
        "no vowel label": [8],
        "no talker": [9],
        "repeats the header": [10],
        "more cells than the header has names": [11],
    }


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,978", "980"], [1978, 980]),
        (["1.978", "980"], [1978, 980]),
        (["1978,037", "980,125"], [1978.037, 980.125]),
        (["1.978,5", "980,5"], [1978.5, 980.5]),
        (["1 978,5", "980"], [1978.5, 980]),
        (["1\u202f978,5", "９８０"], [1978.5, 980]),
        (["1.978e3", "980.125"], [1978, 980.125]),
    ],
)
def test_thousands_and_decimals_are_told_apart(write, cells, expected):
    assert list(load(write("vowel;F1;F2\n" + "".join(f"i;300;{c}\n" for c in cells))).cues["F2"]) == expected


def test_what_is_no_measurement_is_counted_and_likely_slips_are_pointed_out(write):
    rows = ["s1,a:,700,1300", "s1,a:,710,9999", "s1,aː,720,1300", "S1,a:,0.7,1300", "Mean,a:,705,1300"]
    dataset = load(write("\n".join(["talker,vowel,F1,F2", *rows, ""])))
    np.testing.assert_array_equal(
        [dataset.cues["F1"], dataset.cues["F2"]], [[700, 710, 720, np.nan], [1300, np.nan, 1300, 1300]]
    )
    assert [(m.cue, m.reason) for m in dataset.missing] == [("F1", "under 20, so not in Hz"), ("F2", "9999 or more")]
    assert dataset.dropped_counts() == {"a row of means or totals": 1}
    assert dataset.notes == (
        "“S1” and “s1” are taken as different talkers.",
        "“a:” and “aː” are taken as different vowels.",
    )


@pytest.mark.parametrize("slip", ["t0.", "ｔ0"])
def test_a_talker_typed_in_two_ways_is_pointed_out(slip):
    assert "are taken as different talkers" in from_frame(CLEAN.assign(talker=[slip, *CLEAN.talker[1:]])).notes[0]


def test_a_short_row_of_a_whitespace_table_is_not_shifted(write):
    dataset = load(write("vowel F1 F2 F3\ni 300 2300 3000\na 1300 2500\nu 320 800 2400\n"))
    assert list(dataset.cues["F1"]) == [300, 320]
    assert dataset.dropped_counts() == {"fewer cells than the header has names": 1}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \n\n", "is empty"),
        (HEADER, "no rows of data"),
        (bytes(range(256)) * 20, "not a table"),
        (TEXT[:-20], "cut off"),
        (CLEAN.to_csv(index=False, quoting=csv.QUOTE_ALL)[:-4], "cut off"),
        (workbook(data=ROWS)[:2000], "damaged"),
        ('File type = "ooTextFile"\nObject class = "Table"\n2 "F1" "F2" 3 2 "1"', "cut off"),
        ('File type = "ooTextFile"\nObject class = "TextGrid"\n', "TextGrid"),
        (CLEAN.drop(columns="F1"), "recognized as F1"),
        (CLEAN.assign(F1=CLEAN.F1 / 100), "does not look like F1 in Hz"),
        (CLEAN.assign(F2="x"), "holds no values of F2"),
        (TEXT.replace(".", ","), "more cells"),
        ("vowel,F1,F1,F2\ni,300,400,2300\n", "could each be F1"),
        (CLEAN.rename(columns={"talker": "who"}), "“who” could be one"),
        (CLEAN.assign(talker=CLEAN.talker.mask(CLEAN.talker.duplicated())), "may share the label above"),
        (CLEAN.assign(sex=np.repeat(["m", "f"], 72), talker=CLEAN.index // 24 % 3), "several values of “sex”"),
        (
            CLEAN.assign(Language=np.repeat(["en", "nl"], 72), talker=CLEAN.index // 24 % 3),
            "several values of “Language”",
        ),
        (CLEAN.rename(columns={"F1": "F1 (mel)"}), "may be normalized"),
        ("元音,第一,第二\n啊,700,1300\n".encode("gbk"), "choose its encoding"),
        (
            CLEAN.assign(talker=CLEAN.talker.mask(CLEAN.index % 24 > 0), vowel=CLEAN.vowel.mask(CLEAN.index % 6 > 0)),
            "may share the label above",
        ),
        (CLEAN.assign(talker=CLEAN.talker.mask(CLEAN.index < 100)), "no talker"),
        (workbook(women=ROWS, men=ROWS), "on the sheets “women” and “men”"),
        (simulated(1, limits.VOWELS + 1, 1), "the limit is 500"),
        ("vowel,F1,F2" + ",x" * limits.COLUMNS + "\ni,300,2300\n", "the limit is 2,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_file_that_cannot_be_read_safely_names_the_cause(write, content, cause):
    with pytest.raises(InputError, match=cause):
        load(write(content))


def test_too_many_rows_are_refused_before_parsing(write):
    with pytest.raises(InputError, match="the limit is 10,000,000"):
        load(write(b"v,F1,F2\n" + b"i\n" * (limits.ROWS + 1)))


@settings(max_examples=200)
@given(
    st.lists(
        st.sampled_from(['"', ",", ";", "\t", " ", "\n", "\r", "F1", "F2", "vowel", "time", "a", "500", "1500", "0.5"]),
        max_size=40,
    )
)
def test_any_text_gives_tokens_or_a_message(write, pieces):
    for start in ("", "vowel,time,F1,F2\na,20,500,1500\n"):
        try:
            assert len(load(write(start + "".join(pieces)))) > 0
        except InputError as error:
            assert "\n" not in str(error)


def test_parts_of_columns_and_positions(write):
    path = write("m01_iy,300,2300\nw02_aa,800,1300\n")
    with pytest.raises(NeedsMapping):
        load(path)
    dataset = load(source(path, columns={"talker": "1[1..3]", "vowel": "1[-1 by _]", "f1": "2", "f2": "3"}))
    assert (dataset.talker.names, dataset.vowel.names, list(dataset.cues["F1"])) == (
        ("m01", "w02"),
        ("aa", "iy"),
        [300, 800],
    )


def test_several_files_are_one_dataset_with_a_talker_each(write):
    first = write("vowel,F1,F2\ni,300,2300\n", "ann/formants.csv")
    second = write("Vowel;F1;F2;F3\na;700;1300;2500\n", "bob/formants.csv")
    dataset = load(source(first, second))
    assert dataset.talker.names == ("ann/formants", "bob/formants")
    np.testing.assert_array_equal(dataset.cues["F3"], [np.nan, 2500])
    with pytest.raises(InputError, match="twice"):
        load(source(first, first))


@pytest.mark.parametrize(
    ("header", "row", "talker"),
    [
        ("speaker,discourse,phone_label,phone_begin,phone_end,word_label,F1,F2", "s1,d,i,1.5,1.6,see,300,2300", "s1"),
        ("Speaker,Vowel/Frame,Context,F1,F2,F3,F1_glide,F2_glide", "s1,i,see,300,2300,,400,2000", "s1"),
        (
            "name,sex,vowel,stress,word,F1,F2,F1_LobanovNormed_unscaled,beg,end,dur",
            "s1,F,i,1,see,300,2300,1,1,2,.1",
            "s1",
        ),
        (
            "Transcript,Participant,Line,MatchId,Target.segment,Target.segment.start,time_0_5,f1_time_0_5,f2_time_0_5",
            "a.eaf,s1,3.1,g_1,i,3.2,3.3,300,2300",
            "s1",
        ),
        ("Speaker,Target segments,F1-time_0.2,F2-time_0.2,F1-time_0.5,F2-time_0.5", "s1,i,400,2000,300,2300", "s1"),
        (
            "Filename,Label,seg_Start,sF1_mean,sF1_means001,sF1_means002,sF2_mean",
            "a.mat,i,1,300,310,290,2300",
            "vowels",
        ),
        ("sl_rowIdx,labels,start,end,bundle,times_norm,T1,T2", "1,i,100,200,b,0.5,300,2300", "vowels"),
    ],
    ids=["PolyglotDB", "NORM", "DARLA", "LaBB-CAT in R", "LaBB-CAT", "VoiceSauce", "emuR"],
)
def test_tools_layouts_open_unaided(write, header, row, talker):
    dataset = load(write(f"{header}\n{row}\n"))
    assert (dataset.talker[0], dataset.vowel[0], dataset.cues["F1"][0], dataset.cues["F2"][0]) == (
        talker,
        "i",
        300,
        2300,
    )


@needs_praat
@pytest.mark.parametrize("command", ["text file", "short text file", "tab-separated file"])
def test_tables_saved_by_praat(write, tmp_path, command):
    write(TEXT)
    praat(tmp_path, 'Read Table from comma-separated file: "vowels.csv"', f'Save as {command}: "saved.Table"')
    same_tokens(load(tmp_path / "saved.Table"), CLEAN)


@pytest.mark.parametrize(
    ("name", "counts"),
    [("swehvd_2023", (4731, 24, 21)), ("english_xie_jaeger", (1240, 17, 8)), ("hillenbrand1995", (1668, 139, 12))],
)
def test_the_corpora_open_unaided(name, counts):
    dataset = load(shared(f"data/{name}.csv"))
    assert (len(dataset), len(dataset.talker.names), len(dataset.vowel.names)) == counts


@settings(max_examples=300)
@given(
    rows=st.lists(st.lists(st.sampled_from(["", " ", "a", "1,5", "x\ny", 'q"']), min_size=1, max_size=6), min_size=1),
    width=st.integers(1, 5),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    ends=st.booleans(),
)
def test_ragged_rows_are_evened_as_the_csv_module_reads_them(rows, width, ending, ends):
    lines = (
        ",".join(cell if cell in ("", " ", "a") else '"' + cell.replace('"', '""') + '"' for cell in row)
        for row in rows
    )
    text = np.frombuffer((ending.join(lines) + ending + ("" if ends else "z")).encode(), np.uint8)
    rows = rows if ends else [*rows, ["z"]]
    even = evened(text, ",", np.flatnonzero(text == ord('"')), width)
    found = csv.reader(io.StringIO(even.text.tobytes().decode(), newline=""))
    assert [row or [""] for row in found] == [(row + [""] * width)[:width] for row in rows]
    assert list(even.widths) == list(map(len, rows))
    assert list(even.overlong) == [any(cell.strip() for cell in row[width:]) for row in rows]


def test_a_stray_cell_far_from_the_table_is_named_as_the_cause(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["vowel", "F1", "F2"])
        sheet.write(200_000, 999, "x")
    with pytest.raises(InputError, match=r"spans more than 100,000,000 cells\. Delete any stray cell"):
        load(source(tmp_path / "far.xlsx"))
