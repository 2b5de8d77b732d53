"""The real files beside the checkout and the invented ones in cases/: what reading each must give."""

import json

import pytest

from tests.support import ROOT, SHARED

_LIST = SHARED / "files" / "expected.json"
FILES = json.loads(_LIST.read_text("utf-8")) if _LIST.exists() else []
CASES = {case["file"]: case for case in json.loads((ROOT / "tests/cases/expected.json").read_text("utf-8"))}
MAPPINGS = {
    "semicolon.csv": {"vowel": "Type"},
    "wide_cp1252.txt": {"F1": "F1B", "F2": "F2B", "F3": "F3B"},
    "named_time_points.csv": {"talker": "Ss", "time": "point"},
    "headerless.txt": {"vowel": "2", "F1": "5", "F2": "6", "time": "3", "token": "1"},
    "hillenbrand_vowdata.dat": {
        "talker": "1[1..3]",
        "vowel": "1[4..5]",
        "duration": "2",
        "F0": "3",
        "F1": "4",
        "F2": "5",
    },
}


def files_of(case):
    return [ROOT / "tests" / "cases" / case[key] for key in ("file", "opened_with") if key in case]


def check(summary, entry):
    f1 = summary["cues"]["F1"]
    found = summary | {
        "F1_n": f1["n"],
        "F1_mean": f1["mean"],
        "F1_mean_at_middle_point": f1["mean"],
        "F1_mean_over_rows": f1["mean_over_rows"],
    }
    for name, value in entry["expected"].items():
        assert found[name] == pytest.approx(value, abs=1e-4), name
