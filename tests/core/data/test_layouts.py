"""R's files, and spreadsheets as people lay them out."""

import io
import subprocess
import zipfile

import pandas as pd
import pytest

from core import InputError, from_frame, load
from core.errors import NeedsMapping
from tests.support import needs_r, simulated, source, workbook

CLEAN = simulated(4, 3, 1)[["talker", "vowel", "F1", "F2", "duration"]].replace({"ɛ": "I"})
CUES, VOWELS, TALKERS = ["F1", "F2", "duration"], ["i", "I", "a"], ["t0", "t1", "t2", "t3"]
BY_TALKER = {talker: own.drop(columns="talker") for talker, own in CLEAN.groupby("talker")}
WIDE = [[talker, *own[CUES].to_numpy().ravel()] for talker, own in BY_TALKER.items()]


def rows(table):
    return [list(table.columns), *table.to_numpy().tolist()]


def text(lines, separator=","):
    return "".join(separator.join(map(str, line)) + "\n" for line in lines)


def per_vowel(pattern):
    return text([["speaker", *(pattern.format(cue=cue, v=v) for v in VOWELS for cue in CUES)], *WIDE])


def blocks(title, again=True, gap=([],)):
    lines = [] if again else rows(BY_TALKER["t0"])[:1]
    for talker, own in BY_TALKER.items():
        lines += [title(talker), *rows(own)[not again :], *gap]
    return lines


def assert_clean(dataset):
    found = pd.DataFrame({"talker": dataset.talker.texts(), "vowel": dataset.vowel.texts(), **dataset.cues})
    found, wanted = (table.sort_values(["talker", "vowel"], ignore_index=True) for table in (found, CLEAN))
    pd.testing.assert_frame_equal(found, wanted, check_dtype=False)


TWO_ROWS = [["speaker", *(cell for v in VOWELS for cell in (v, "", ""))], ["", *CUES * 3], *WIDE]
LAYOUTS = {
    "F1_i": per_vowel("{cue}_{v}"),
    "i F1": per_vowel("{v} {cue}"),
    "F1 (i)": per_vowel("{cue} (/{v}/)"),
    "vowels over formants": workbook(data=[["My vowels"], *TWO_ROWS]),
    "the same as text": text(TWO_ROWS, ";"),
    "formants over vowels": text(
        [
            ["speaker", *(cell for cue in CUES for cell in (cue, "", ""))],
            ["", *VOWELS * 3],
            *([talker, *own[CUES].to_numpy().T.ravel()] for talker, own in BY_TALKER.items()),
        ]
    ),
    "three vowels in a row": text(
        [
            ["speaker", *(f"{name}{n}" for n in "123" for name in ("vowel", "F1_v", "F2_v", "duration_v"))],
            *([talker, *own.to_numpy().ravel()] for talker, own in BY_TALKER.items()),
        ]
    ),
    "the same headers again": text(
        [
            ["speaker", *["vowel", *CUES] * 3],
            *([talker, *own.to_numpy().ravel()] for talker, own in BY_TALKER.items()),
        ]
    ),
    "a sheet per talker": workbook(
        notes=[["read me"]], **{t: rows(own) for t, own in BY_TALKER.items()}, means=rows(CLEAN)
    ),
    "a sheet per talker, with a column per vowel": workbook(
        **{line[0]: [[f"{cue}_{v}" for v in VOWELS for cue in CUES], line[1:]] for line in WIDE}
    ),
    "titled blocks": workbook(data=blocks(lambda talker: [f"Speaker: {talker}"])),
    "blocks under a bare name": text(blocks(lambda talker: [talker])),
    "blocks under one header": text(blocks(lambda talker: [talker], again=False, gap=())),
    "a title in two cells": text(blocks(lambda talker: ["Sprecher", talker], again=False), "\t"),
    "blocks aligned with spaces": text(blocks(lambda talker: ["Speaker", talker]), " "),
    "a talker in the corner of each header": text(
        line for talker, own in BY_TALKER.items() for line in ([talker, *CUES], *rows(own)[1:])
    ),
    "a row for each formant": CLEAN.melt(["talker", "vowel", "duration"], var_name="formant", value_name="Hz"),
    "a talker written once": CLEAN.assign(talker=CLEAN.talker.mask(CLEAN.talker.duplicated())),
}


def settled(path):
    """What a file gives if each question gets its first answer, and how many there were."""
    asked = source(path)
    for count in range(3):
        try:
            return load(asked), count
        except NeedsMapping as question:
            asked = asked.answered(question.answers[0])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_for_the_eye_is_proposed_to_be_stacked_and_then_gives_the_clean_tokens(write, layout):
    dataset, questions = settled(write(LAYOUTS[layout]))
    assert questions
    assert_clean(dataset)
    assert dataset.rows == len(dataset) + sum(dataset.dropped_counts().values())


def test_talkers_side_by_side_are_stacked_on_request_and_then_asked_about(write):
    table = CLEAN.pivot(index="vowel", columns="talker")
    path = write(table.set_axis([f"{cue}_{talker}x" for cue, talker in table.columns], axis=1).reset_index())
    with pytest.raises(NeedsMapping) as asked:
        load(path)
    stacked = source(path).answered(asked.value.answers[-1])
    with pytest.raises(NeedsMapping, match="“column set” could be one"):
        load(stacked)
    assert_clean(load(stacked.replace(columns={"talker": "column set[1..2]"})))


@pytest.mark.parametrize(
    ("content", "counts"),
    [
        ("speaker,vowel,F1,F2,vowel2,F1_2,F2_2\ns,a,800,1300,o,500,900\ns,i,300,2300,u,320,800\n", (4, 1)),
        ("vowel,F1_P1,F2_P1,F1_P2,F2_P2\na,800,1300,900,1500\ni,300,2300,350,2700\nu,320,800,370,900\n", (6, 2)),
    ],
)
def test_numbered_sets_that_look_like_time_points_are_proposed_too(write, content, counts):
    dataset, questions = settled(write(content))
    assert questions and (len(dataset), len(dataset.talker.names)) == counts


def test_time_points_over_formants_need_no_question(write):
    upper, lower = ["", "", "20%", "", "50%", "", "80%", ""], ["talker", "vowel", *["F1", "F2"] * 3]
    body = ([t, v, f1 - 9, f2, f1, f2, f1 + 9, f2] for t, v, f1, f2, _ in CLEAN.to_numpy())
    dataset = load(write(text([upper, lower, *body])))
    assert dataset.tracks.points == ("20", "50", "80") and list(dataset.cues["F1"]) == list(CLEAN.F1)


def test_a_token_without_measurements_is_no_title_and_a_frame_can_be_stacked(write):
    lines = [["My vowels"], [], *rows(BY_TALKER["t0"]), [], ["a"], *rows(BY_TALKER["t0"])[1:]]
    assert len(load(write(text(lines)))) == 7
    assert_clean(from_frame(pd.read_csv(io.StringIO(LAYOUTS["F1_i"])), stack=True))


def test_merged_cells_of_open_document_are_found_past_repeated_rows_and_columns(write):
    def cell(value, extra=""):
        return f'<table:table-cell office:value-type="string" {extra}><text:p>{value}</text:p></table:table-cell>'

    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    lines = [f'<table:table-row table:number-rows-repeated="3">{margin}</table:table-row>']
    for i, (talker, *rest) in enumerate(rows(CLEAN)):
        first = cell(talker, 'table:number-rows-spanned="3"' if i else "")
        first = first if i % 3 == 1 or not i else "<table:covered-table-cell/>"
        lines.append(f"<table:table-row>{margin}{first}{''.join(map(cell, rest))}</table:table-row>")
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    sheet = f'<office:spreadsheet><table:table table:name="v">{"".join(lines)}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>",
        )
    assert_clean(load(write(packed.getvalue(), "vowels.ods")))


def saved_by_r(write, script):
    folder = write(CLEAN).parent
    subprocess.run(["Rscript", "-e", f'd <- read.csv("vowels.csv"); {script}'], cwd=folder, check=True)
    return next(folder.glob("saved.*"))


@needs_r
@pytest.mark.parametrize(
    "script",
    [
        'saveRDS(d, "saved.rds")',
        'saveRDS(d, "saved.RDS", compress = FALSE, version = 2)',
        "d$vowel <- factor(d$vowel); d$day <- Sys.Date(); d$z <- scale(d$F1); "
        'save(d, file = "saved.rda", compress = "xz")',
        'class(d) <- c("tbl_df", "tbl", "data.frame"); save(d, file = "saved.RData", compress = "bzip2")',
        'n <- 3; info <- data.frame(a = 1); m <- lm(F1 ~ F2, d); save.image("saved.RData")',
        'rownames(d) <- paste0("r", 1:12); saveRDS(list(note = "x", tokens = d), "saved.rds")',
        'saveRDS(split(d[-1], d$talker), "saved.rds")',
    ],
    ids=["rds", "old and plain", "factors and dates", "a tibble", "a whole workspace", "in a list", "one per talker"],
)
def test_data_saved_by_r(write, script):
    assert_clean(settled(saved_by_r(write, script))[0])


@needs_r
def test_r_data_keeps_its_letters_and_its_missing_values_or_says_what_it_lacks(write):
    script = 'd$vowel[1:2] <- c("\\u026a", NA); d$F1[3] <- NA; d$F2 <- as.integer(d$F2); d$F2[4] <- NA'
    dataset = load(saved_by_r(write, f'{script}; saveRDS(d, "saved.rds")'))
    assert dataset.vowel[0] == "ɪ" and dataset.dropped_counts() == {"no vowel label": 1}
    assert [(each.cue, each.rows) for each in dataset.missing] == [("F1", 1), ("F2", 1)]
    with pytest.raises(InputError, match="holds no data frame"):
        load(saved_by_r(write, 'saveRDS(1:3, "saved.rds")'))


def test_parquet_keeps_its_index_and_stacks_with_text(write):
    path = write(CLEAN[:6].astype({"vowel": "category"}).set_index("talker").to_parquet(), "a.parquet")
    assert_clean(load(source(path, write(CLEAN[6:], "b.csv"))))


def test_sheets_that_may_be_copies_are_not_proposed_as_one_dataset(write):
    assert_clean(settled(write(workbook(raw=rows(CLEAN), cleaned=rows(CLEAN[1:]))))[0])


def test_a_remark_or_a_bad_first_cell_does_not_change_a_stacked_table(write):
    lines = LAYOUTS["F1_i"].replace(str(CLEAN.duration[0]), "#DIV/0!", 1) + "Measured in May\n"
    dataset = load(source(write(lines), stack="yes"))
    assert list(dataset.cues["F1"]) == list(CLEAN.F1) and list(dataset.dropped_counts().values()) == [3]
