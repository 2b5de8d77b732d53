import numpy as np
import pandas as pd
import pytest

from core import Preparation, from_frame, prepare
from core.errors import InputError, NeedsMapping
from tests.support import in_long_form, simulated

CLEAN = simulated()
LONG = in_long_form(CLEAN)


def wide(pattern, points=(20, 50, 80)):
    tracks = {
        pattern.format(cue, name): CLEAN[cue] + sign * shift
        for cue, sign in (("F1", 1), ("F2", -1))
        for name, shift in zip(points, (-30, 0, 30), strict=True)
    }
    return CLEAN.drop(columns=["F1", "F2"]).assign(**tracks)


FORMS = {
    "rows": LONG,
    "rows with no token id": LONG.drop(columns="token"),
    "rows with nothing but their order": LONG.drop(columns=["token", "duration"]),
    "rows point by point": LONG.sort_values("point", kind="stable"),
    "rows point by point, with no id": LONG.sort_values("point", kind="stable").drop(columns="token"),
    "ids that count repetitions": LONG.assign(token=LONG.token % 6),
    "ids that recur": LONG.assign(token=LONG.token % 2),
    "named rows": LONG.assign(point=LONG.point.map({20: "onset", 50: "midpoint", 80: "offset"})),
    "a row of totals": pd.concat([LONG, LONG[["point", "F1", "F2"]].sum().to_frame().T]),
    "clock times between a start and an end": LONG.drop(columns=["token", "point", "duration"]).assign(
        start=LONG.token, end=LONG.token + 0.2, time=LONG.token + LONG.point / 500
    ),
    "Spanish names": LONG.rename(columns={"point": "punto"}).replace(
        {"punto": {20: "inicio", 50: "medio", 80: "final"}}
    ),
    "unknown names": LONG.drop(columns="token").replace({"point": {20: "zuerst", 50: "dann", 80: "am Schluss"}}),
    "an unknown name between two": LONG.replace({"point": {20: "onset", 50: "steady", 80: "offset"}}),
    "names in alphabetical order": LONG.replace({"point": {20: "onset", 50: "steady", 80: "offset"}}).sort_values(
        ["token", "point"]
    ),
    "a duration that one row lacks": LONG.drop(columns="token").assign(duration=LONG.duration.mask(LONG.index == 1)),
    "rows that came twice": LONG.loc[LONG.index.repeat(2)],
    "frames in ms after a start alone": LONG.drop(columns=["token", "point", "duration"]).assign(
        seg_Start=LONG.token * 100, t_ms=LONG.token * 100 + LONG.point
    ),
    "percent signs": LONG.assign(point=LONG.point.map("{}%".format)),
    "shares": LONG.assign(point=LONG.point / 100),
    "F1@20%": wide("{}@{}%"),
    "f1_3": wide("{}_{}", (1, 2, 3)),
    "F1 onset (Hz)": wide("{} {} (Hz)", ("onset", "mid", "offset")),
}


@pytest.mark.parametrize("form", FORMS)
def test_time_points_come_as_rows_or_columns(form):
    dataset = from_frame(FORMS[form])
    assert list(dataset.vowel.texts()) == list(CLEAN.vowel)
    np.testing.assert_allclose(dataset.cues["F1"], CLEAN.F1)
    np.testing.assert_allclose(
        dataset.tracks.values["F2"][:, [0, len(dataset.tracks.points) // 2, -1]],
        CLEAN.F2.to_numpy()[:, None] + [30, 0, -30],
    )


def test_chosen_points_are_averaged_geometrically():
    tokens = prepare(from_frame(LONG), Preparation(points=("20", "80.0"))).tokens
    np.testing.assert_allclose(tokens.cues["F1"], np.sqrt((CLEAN.F1 - 30) * (CLEAN.F1 + 30)))
    with pytest.raises(InputError, match="20, 50 and 80"):
        prepare(from_frame(LONG), Preparation(points=("35",)))


@pytest.mark.parametrize("points", [(), ("20", "80")])
def test_the_middle_point_is_noted_only_where_it_is_used(points):
    notes = prepare(from_frame(LONG), Preparation(points=points)).notes()
    assert any("middle time point (50)" in note for note in notes) == (not points)


def test_a_missing_row_does_not_shift_later_tokens():
    dataset = from_frame(LONG.drop(columns="token").drop(index=4))
    np.testing.assert_allclose(dataset.cues["F1"], CLEAN.F1.mask(CLEAN.index == 1))


@pytest.mark.parametrize("columns", [["id"], []], ids=["with ids", "without"])
def test_frames_with_clock_times_are_read_at_shares_of_their_span(columns):
    frames = [
        pd.DataFrame(
            {"vowel": "a", "id": i, "time": i + 0.005 * np.arange(n), "F1": np.linspace(500, 700, n), "F2": 1300}
        )
        for i, n in enumerate((12, 31, 20))
    ]
    dataset = from_frame(pd.concat(frames)[["vowel", "time", "F1", "F2", *columns]])
    np.testing.assert_allclose(dataset.tracks.values["F1"], np.tile(np.linspace(500, 700, 21), (3, 1)))


def test_a_place_in_the_recording_or_a_visit_is_not_a_time_point():
    assert len(from_frame(CLEAN.assign(time=np.arange(len(CLEAN)) * 1.3))) == len(CLEAN)
    assert len(from_frame(CLEAN.assign(time=np.tile(["pre", "post"], len(CLEAN) // 2)))) == len(CLEAN)
    assert len(from_frame(CLEAN.assign(time=np.tile([1, 2], len(CLEAN) // 2)))) == len(CLEAN)


@pytest.mark.parametrize("name", ["time", "timepoint"])
def test_what_could_be_a_visit_or_a_time_point_is_asked(name):
    table = CLEAN.drop(columns="duration").assign(**{name: np.tile([1, 2], len(CLEAN) // 2)})
    with pytest.raises(NeedsMapping, match="may hold time points"):
        from_frame(table)
    assert (len(from_frame(table, time="")), len(from_frame(table, time=name))) == (len(CLEAN), len(CLEAN) // 2)


@pytest.mark.parametrize(
    "table",
    [
        LONG.rename(columns={"point": "Stelle"}),
        FORMS["named rows"].drop(columns="duration").rename(columns={"point": "where"}),
        LONG[["talker", "vowel", "F1", "F2"]].assign(time=LONG.token / 997 + LONG.point / 500),
    ],
    ids=["percent under an unknown name", "names under an unknown name", "clock times alone"],
)
def test_rows_that_may_be_time_points_are_not_taken_for_tokens(table):
    with pytest.raises(NeedsMapping, match="may hold time points"):
        from_frame(table)


@pytest.mark.parametrize(
    "table",
    [
        LONG.drop(columns=["token", "point"]),
        LONG.drop(columns=["duration", "point"]),
        LONG.drop(columns=["token", "point"]).assign(klatka=np.arange(len(LONG)) / 100),
        LONG.drop(columns=["token", "duration"])
        .rename(columns={"point": "gdzie"})
        .replace({"gdzie": {20: "a", 50: "b", 80: "c"}}),
        LONG.drop(columns=["token", "duration"]).rename(columns={"point": "k"}).replace({"k": {20: 1, 50: 2, 80: 3}}),
    ],
    ids=[
        "no column for time",
        "an id alone",
        "a clock that runs on",
        "letters and no duration",
        "numbers and no duration",
    ],
)
def test_the_rows_alone_show_that_they_are_no_tokens_and_the_first_answer_gathers_them(table):
    with pytest.raises(NeedsMapping) as asked:
        from_frame(table)
    dataset = from_frame(table, **asked.value.answers[0].columns)
    np.testing.assert_allclose(dataset.cues["F1"], CLEAN.F1)
    assert len(from_frame(table, **asked.value.answers[-1].columns)) == len(LONG)


@pytest.mark.parametrize("seed", range(5))
def test_tokens_that_only_look_like_time_points_are_not_asked_about(seed):
    clean = simulated(seed=seed)
    coarse = clean.assign(duration=(clean.duration / 40).round() * 40)
    for table in (
        clean.drop(columns="duration").assign(rate=np.tile(["slow", "usual", "fast"], len(clean) // 3)),
        clean.drop(columns="duration").assign(take=np.tile([1, 2, 3], len(clean) // 3)),
        clean.assign(duration=200),
        coarse,
        coarse.sort_values(["talker", "vowel", "duration"]),
    ):
        assert len(from_frame(table)) == len(clean)


def test_frames_of_unequal_length_are_measured_at_their_own_middles():
    frames = [
        pd.DataFrame({"vowel": "a", "ms": 10 * np.arange(n), "F1": np.linspace(500, 700, n), "F2": 1300})
        for n in (5, 7, 9) * 4
    ]
    np.testing.assert_allclose(from_frame(pd.concat(frames), time="ms").cues["F1"], [600] * 12)


def test_the_steps_of_a_continuum_are_not_gathered_for_sharing_one_duration():
    with pytest.raises(NeedsMapping, match="“step” may hold time points"):
        from_frame(CLEAN.assign(duration=300, step=CLEAN.index % 3 + 1))
