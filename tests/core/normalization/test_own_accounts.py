"""A user's own accounts, and chains."""

import numpy as np
import pytest

from core import (
    IdealObserver,
    InputError,
    OwnAccount,
    Preparation,
    Split,
    Study,
    from_frame,
    normalized_table,
    prepare,
    run,
)
from tests.support import in_long_form, simulated, uneven

TABLE = uneven()
BARK = 26.81 * TABLE.F1 / (1960 + TABLE.F1) - 0.53


def normalized(*own, table=TABLE, names=None, points="wide"):
    study = Study(normalizers=names or (own[-1].name,), own_accounts=own).checked()
    return normalized_table(study, prepare(from_frame(table), Preparation()), points=points).table.to_pandas()


def test_an_account_is_made_of_its_parts():
    own = BARK.groupby(TABLE.talker).transform
    found = normalized(OwnAccount(name="mine", scale="bark", location="median", spread="range"))
    np.testing.assert_allclose(found.F1_mine, (BARK - own("median")) / (own("max") - own("min")))


@pytest.mark.parametrize(
    ("parts", "same"),
    [
        ({"location": "mean", "spread": "sd"}, "lobanov"),
        ({"location": "vowel-means", "spread": "vowel-means"}, "lobanov2"),
        ({"scale": "log", "location": "mean"}, "nearey1"),
        ({"spread": "maximum"}, "lce"),
        ({"chain": ("gerstman", "lobanov")}, "lobanov"),
        ({"chain": ("erb", "ccure-hz")}, "ccure-erb"),
    ],
)
@pytest.mark.parametrize("split", ["talkers", "tokens"])
def test_one_that_equals_a_built_in_account_scores_the_same(parts, same, split):
    own = (OwnAccount(name="mine", **parts),)
    study = Study(normalizers=(same, "mine"), own_accounts=own, models=(IdealObserver(),), split=Split(kind=split))
    theirs, ours = run(study, from_frame(TABLE)).summary.accuracy
    assert ours == pytest.approx(theirs, abs=1e-12)


def test_a_chain_takes_the_first_accounts_values():
    own = BARK.groupby(TABLE.talker).transform
    np.testing.assert_allclose(
        normalized(OwnAccount(name="c", chain=("bark", "lobanov"))).F1_c, (BARK - own("mean")) / own("std")
    )


def test_a_chain_that_takes_the_logarithm_of_z_scores_is_refused_with_a_reason():
    study = Study(normalizers=("hz", "c"), own_accounts=(OwnAccount(name="c", chain=("lobanov", "nearey1")),))
    results = run(study.replace(models=(IdealObserver(),)), from_frame(TABLE))
    assert list(results.summary.normalizer) == ["hz"] and any(note.startswith("Skipped c") for note in results.notes)


def test_a_scale_of_hertz_cannot_follow_z_scores():
    with pytest.raises(InputError, match="takes values in Hz"):
        Study(own_accounts=(OwnAccount(name="c", chain=("lobanov", "bark")),)).checked()


@pytest.mark.parametrize("name", ["lobanov", "Lobanov", "Nearey 1", "all", "", "a/b", "<b>"])
def test_a_built_in_or_unsafe_name_is_refused(name):
    with pytest.raises(InputError, match=r"taken|cannot be called"):
        Study(own_accounts=(OwnAccount(name=name),)).checked()


def test_every_time_point_is_normalized_wide_and_long():
    tokens = simulated()
    own = tokens.groupby("talker").F1.transform
    expected = np.column_stack([(tokens.F1 + step - own("mean")) / own("std") for step in (-30, 0, 30)])
    wide, long = (normalized(table=in_long_form(tokens), names=("lobanov",), points=form) for form in ("wide", "long"))
    np.testing.assert_allclose(wide[[f"F1@{point}_lobanov" for point in (20, 50, 80)]], expected)
    np.testing.assert_allclose(long.F1_lobanov, expected.ravel())
    np.testing.assert_allclose(long.F1, in_long_form(tokens).F1)
