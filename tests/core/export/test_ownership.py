"""An export replaces and clears only its own files."""

import errno
import json
import os
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

from core import (
    GLA,
    IdealObserver,
    InputError,
    Preparation,
    Study,
    export_folder,
    export_workbook,
    from_frame,
    normalized_table,
    prepare,
    read_study,
    run,
    save_study,
)
from core import tables as table_building
from core.errors import WouldReplace
from core.export import tables
from core.export.ownership import RECORD
from core.export.praat import export_praat
from tests.support import PETERSON_BARNEY, simulated, source

QUICK = Study(data=PETERSON_BARNEY, normalizers=("hz",), models=(GLA(trials=100),))
needs_posix = pytest.mark.skipif(os.name != "posix", reason="links and permissions differ on Windows")


@pytest.fixture(scope="module")
def results():
    return run(QUICK)


@pytest.fixture(scope="module")
def others():
    return run(QUICK.replace(models=(IdealObserver(),)))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["notes.txt", "summary.csv", "dropped.csv", "study.toml", "results.xlsx"])
@pytest.mark.parametrize("exported_before", [False, True])
def test_a_users_own_or_edited_file_is_replaced_only_when_asked(results, tmp_path, name, exported_before):
    if exported_before:
        export_folder(results, tmp_path, ["workbook"])
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(WouldReplace, match=f"holds {name},"):
        export_folder(results, tmp_path, ["workbook"])
    assert contents(tmp_path) == before
    export_folder(results, tmp_path, ["workbook"], replace=True)
    assert (tmp_path / name).read_bytes() != b"mine"


def test_a_second_export_clears_what_is_left_of_the_first_unless_it_was_edited(results, others, tmp_path):
    export_folder(results, tmp_path / "used", ["workbook", "praat", "predictions"])
    (tmp_path / "used" / "predictions.csv").write_bytes(b"edited")
    assert "predictions.csv" in export_folder(others, tmp_path / "used")[0]
    export_folder(others, tmp_path / "fresh")
    assert contents(tmp_path / "used") == contents(tmp_path / "fresh") | {"predictions.csv": b"edited"}
    assert not (tmp_path / "used" / "praat").exists()


def test_exports_of_other_kinds_share_a_folder(results, others, tmp_path):
    for _ in range(2):
        export_workbook(results, tmp_path / "first run.xlsx")
        export_praat(results, tmp_path)
        export_folder(others, tmp_path)
    assert {"first run.xlsx", "hz_F1+F2_all_trained.OTGrammar", "categories.csv"} <= set(contents(tmp_path))


def test_an_exported_table_that_has_become_data_is_not_cleared(results, others, tmp_path):
    export_folder(results, tmp_path)
    export_folder(others, tmp_path, replace=True, protected=[tmp_path / "rankings.csv"])
    assert (tmp_path / "rankings.csv").exists()


def test_a_record_from_elsewhere_clears_nothing_outside_its_folder(results, tmp_path):
    export_folder(results, tmp_path / "first")
    record = json.loads((tmp_path / "first" / RECORD).read_text())["results"]
    names = ("../first/summary.csv", str(tmp_path / "first" / "summary.csv"), "a\0b")
    (tmp_path / "second").mkdir()
    (tmp_path / "second" / RECORD).write_text(json.dumps({"results": dict.fromkeys(names, record["summary.csv"])}))
    export_folder(results, tmp_path / "second")
    assert (tmp_path / "first" / "summary.csv").exists()


def test_a_read_only_file_stays_even_when_replacing(results, others, tmp_path):
    export_folder(results, tmp_path)
    (tmp_path / "rankings.csv").chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        export_folder(results, tmp_path, replace=True)
    assert "rankings.csv" in export_folder(others, tmp_path)[0] and (tmp_path / "rankings.csv").exists()


@needs_posix
def test_a_link_stays_a_link_a_private_file_stays_private_and_data_is_safe_behind_a_link(results, tmp_path, clean_file):
    target, link = tmp_path / "elsewhere.csv", tmp_path / "out" / "summary.csv"
    target.touch(0o600)
    link.parent.mkdir()
    link.symlink_to(target)
    with pytest.raises(WouldReplace):
        export_folder(results, link.parent)
    export_folder(results, link.parent, replace=True)
    assert link.is_symlink() and len(pd.read_csv(target)) == 1 and target.stat().st_mode & 0o777 == 0o600
    link.unlink()
    link.symlink_to(clean_file)
    with pytest.raises(InputError, match="never overwritten"):
        export_folder(run(QUICK.replace(data=source(clean_file))), link.parent, replace=True)


def test_a_stale_table_that_is_held_open_leaves_the_earlier_export_whole(results, others, tmp_path, monkeypatch):
    export_folder(results, tmp_path, ["predictions"])
    before, unlink = contents(tmp_path), os.unlink

    def held_open(path, **options):
        if Path(path).name == "predictions.csv":
            raise PermissionError(errno.EACCES, "The file is in use")
        unlink(path, **options)

    monkeypatch.setattr(os, "unlink", held_open)
    with pytest.raises(InputError, match=r"predictions\.csv .* close it"):
        export_folder(others, tmp_path)
    assert contents(tmp_path) == before


def test_the_study_in_an_export_describes_its_tables(results, others, tmp_path):
    export_folder(results, tmp_path)
    export_folder(others, tmp_path)
    assert read_study(tmp_path / "study.toml") == others.study

    # The user's own study stays as it was typed, for as long as it is the one that was run.
    save_study(QUICK.replace(preparation=Preparation(exclude=(3,))), tmp_path / "study.toml")
    typed = b"# My comment\n" + (tmp_path / "study.toml").read_bytes()
    (tmp_path / "study.toml").write_bytes(typed)
    assert export_folder(run(read_study(tmp_path / "study.toml")), tmp_path) == []
    assert (tmp_path / "study.toml").read_bytes() == typed
    with pytest.raises(WouldReplace, match=r"study\.toml"):
        export_folder(others, tmp_path)


def test_every_subset_has_praat_files_of_its_own_even_where_case_does_not_count(tmp_path):
    ages = ["<30", ">30", "a", "A", "a/b", "a*b", "a b", "a_b", "ɛ" * 200 + "1", "ɛ" * 200 + "2"]
    table = simulated(2, 2, 20).assign(age=ages * 8)
    export_praat(run(QUICK.replace(subset_by="age"), from_frame(table)), tmp_path)
    names = {path.name.casefold() for path in tmp_path.glob("*_trained.OTGrammar")}
    assert len(names) == len(ages) + 1 and "hz_f1+f2_under30_trained.otgrammar" in names


def test_a_large_table_is_written_in_pieces_and_left_out_of_the_workbook(tmp_path, monkeypatch):
    settings = GLA(trials=1, f1_bins=100, f2_bins=100)
    results = run(QUICK.replace(normalizers=("hz", "bark", "mel"), models=(settings,)), from_frame(simulated(5, 40, 1)))
    monkeypatch.setattr(table_building, "_PIECE_ROWS", 3000)
    whole = results.table("rankings")
    tracemalloc.start()
    export_folder(results, tmp_path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < whole.memory_usage().sum() / 4
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "rankings.csv"), whole, check_dtype=False)
    monkeypatch.setattr(tables, "SHEET_ROWS", 10_000)
    assert "lacks rankings" in export_workbook(results, tmp_path / "a.xlsx")[0]
    assert "summary" in CalamineWorkbook.from_path(tmp_path / "a.xlsx").sheet_names


def test_new_normalized_values_take_the_name_and_the_old_ones_stay_under_another():
    table = simulated().assign(F1_lobanov="stale", F1_lobanov_old="older")
    normalized = normalized_table(Study(normalizers=("lobanov",)), prepare(from_frame(table), Preparation()))
    columns = normalized.table.to_pandas()
    assert columns.groupby("talker").F1_lobanov.std().tolist() == pytest.approx([1] * 6)
    assert (columns.F1_lobanov_old[0], columns.F1_lobanov_old_old[0]) == ("older", "stale")
    assert normalized.notes == ["The file already had F1_lobanov, which is now F1_lobanov_old_old."]
