import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.fft import dct

from core import ACCOUNTS, Preparation, from_frame, prepare
from core.errors import Unsupported
from core.normalization import FAMILIES, Normalizer
from tests.support import in_long_form, simulated

every_account = pytest.mark.parametrize("name", ACCOUNTS)


def tokens_of(table):
    return prepare(from_frame(table), Preparation()).tokens


def normalized(name, table, **masks):
    normalizer = Normalizer.fit(ACCOUNTS[name], tokens_of(table), **masks)
    return np.column_stack([normalizer.apply(cue) for cue in ACCOUNTS[name].cues])


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "lobanov": 1.7290, "lobanov2": 1.6945, "nearey1": 0.4847, "nearey2": 0.6863, "gerstman": 917.45,
        "watt-fabricius": 1.8689, "watt-fabricius-modified": 1.7572, "anae": 2827.35, "delta-f": 2.3529,
    }.items(),
)  # fmt: skip
def test_reference_values_of_the_first_peterson_barney_token(peterson_barney, name, expected):
    value = Normalizer.fit(ACCOUNTS[name], prepare(peterson_barney, Preparation()).tokens).apply("F2")[0]
    assert value == pytest.approx(expected, abs=0.005 if expected > 100 else 0.00005)


def test_nearey2_leaves_out_f3_for_all_if_one_talker_has_none(peterson_barney):
    tokens = prepare(peterson_barney, Preparation()).tokens.take(np.arange(1520))
    tokens.cues["F3"][-20:] = np.nan
    assert Normalizer.fit(ACCOUNTS["nearey2"], tokens).apply("F2")[0] == pytest.approx(1.0502, abs=0.00005)


def bark(f):
    return 26.81 * f / (1960 + f) - 0.53


def centred(t, x):
    return x - x.groupby(t.talker).transform("mean")


SCALES = {
    "hz": lambda f: f,
    "mel": lambda f: 2595 * np.log10(1 + f / 700),
    "bark": bark,
    "erb": lambda f: 21.4 * np.log10(1 + 0.00437 * f),
    "semitones": lambda f: 12 * np.log2(f / 100),
}
# F1 and F2 by each published formula, written out with pandas.
FORMULAS = {
    **{name: lambda t, f=f: (f(t.F1), f(t.F2)) for name, f in SCALES.items()},
    **{f"ccure-{name}": lambda t, f=f: (centred(t, f(t.F1)), centred(t, f(t.F2))) for name, f in SCALES.items()},
    "syrdal-gopal": lambda t: (bark(t.F1) - bark(t.F0), bark(t.F2) - bark(t.F1)),
    "syrdal-gopal-f3": lambda t: (bark(t.F1) - bark(t.F0), bark(t.F3) - bark(t.F2)),
    "bark-difference": lambda t: (bark(t.F3) - bark(t.F1), bark(t.F3) - bark(t.F2)),
    "miller": lambda t: (
        np.log(t.F1 / (168 * (np.exp(np.log(t.F0).groupby(t.talker).transform("mean")) / 168) ** (1 / 3))),
        np.log(t.F2 / t.F1),
    ),
    "miller-pooled": lambda t: (
        np.log(t.F1 / (168 * (np.exp(np.log(t.F0).mean()) / 168) ** (1 / 3))),
        np.log(t.F2 / t.F1),
    ),
    "sussman": lambda t: [np.log(f / (t.F1 * t.F2 * t.F3) ** (1 / 3)) for f in (t.F1, t.F2)],
    "lce": lambda t: [f / f.groupby(t.talker).transform("max") for f in (t.F1, t.F2)],
    "nordstrom-lindblom": lambda t: [
        f / (t.F3.where(t.F1 > 600).groupby(t.talker).transform("mean") / 2500) for f in (t.F1, t.F2)
    ],
}


@pytest.mark.parametrize("name", FORMULAS)
def test_formulas(name):
    table = simulated()
    normalizer = Normalizer.fit(ACCOUNTS[name], tokens_of(table))
    np.testing.assert_allclose([normalizer.apply("F1"), normalizer.apply("F2")], FORMULAS[name](table), atol=1e-9)


def test_barreda_nearey_is_the_least_squares_fit_when_talkers_lack_vowels():
    table = simulated().sample(frac=0.3, random_state=1)
    tokens, logs = tokens_of(table), np.log(table[["F1", "F2", "F3"]].to_numpy())
    talkers = np.repeat(np.eye(6)[tokens.talker.codes], 3, axis=0)
    effects = np.eye(12)[(3 * tokens.vowel.codes[:, None] + np.arange(3)).ravel()]
    fit = np.linalg.lstsq(np.hstack([talkers, effects[:, 1:] - effects[:, :1]]), logs.ravel(), rcond=None)[0]
    np.testing.assert_allclose(
        Normalizer.fit(ACCOUNTS["barreda-nearey"], tokens).apply("F1"), logs[:, 0] - fit[tokens.talker.codes]
    )


@every_account
def test_an_account_describes_itself_and_gives_numbers(name):
    account = ACCOUNTS[name]
    assert account.family in FAMILIES and account.formula and account.unit and (account.source or name == "hz")
    assert np.isfinite(normalized(name, simulated())).all()


@every_account
def test_row_order_changes_no_value(name):
    table = simulated()
    order = np.random.default_rng(1).permutation(len(table))
    np.testing.assert_allclose(normalized(name, table.iloc[order]), normalized(name, table)[order], atol=1e-9)


@every_account
def test_a_missing_value_spoils_no_other_token(name):
    table = simulated()
    table.loc[3, ["F0", "F1", "F2", "F3"]] = np.nan
    np.testing.assert_allclose(
        np.delete(normalized(name, table), 3, 0), normalized(name, table.drop(index=3)), atol=1e-9
    )


@every_account
def test_only_marked_accounts_read_a_new_talkers_vowel_labels(name):
    table = simulated().iloc[4:]
    training = (table.talker != "t0").to_numpy()
    shuffled = table.assign(vowel=table.vowel.where(training, np.random.default_rng(2).permutation(table.vowel)))
    same = np.allclose(normalized(name, table, training=training), normalized(name, shuffled, training=training))
    assert same != ACCOUNTS[name].needs_labels


@every_account
def test_a_fit_applies_to_other_tokens_of_the_same_talkers(name):
    tokens = tokens_of(simulated())
    normalizer = Normalizer.fit(ACCOUNTS[name], tokens)
    np.testing.assert_array_equal(
        normalizer.on(tokens.take(np.arange(100, 130))).apply("F1"), normalizer.apply("F1")[100:130]
    )


@pytest.mark.parametrize(
    "name", ["lobanov", "gerstman", "nearey1", "nearey2", "lobanov2", "barreda-nearey", "anae", "delta-f", "lce"]
)
@given(factor=st.floats(0.6, 1.6), seed=st.integers(0, 99))
def test_a_talkers_uniform_rescaling_changes_nothing(name, factor, seed):
    table = simulated(3, 3, 3, seed)
    scaled = table.copy()
    scaled.loc[scaled.talker == "t1", ["F0", "F1", "F2", "F3"]] *= factor
    np.testing.assert_allclose(normalized(name, scaled), normalized(name, table), atol=1e-8)


def test_duration_options():
    table = simulated()
    tokens, logs = tokens_of(table), np.log(table.duration)

    def duration(name, option="account"):
        return Normalizer.fit(ACCOUNTS[name], tokens, duration=option).apply("duration")

    np.testing.assert_allclose(duration("lobanov"), table.duration)
    np.testing.assert_allclose(duration("ccure-bark"), centred(table, table.duration))
    np.testing.assert_allclose(duration("hz", "centred"), centred(table, table.duration))
    np.testing.assert_allclose(
        duration("ccure-hz", "log-z"), centred(table, logs) / logs.groupby(table.talker).transform("std")
    )


def test_dynamic_cues_come_from_the_normalized_track():
    table = simulated()
    tokens = tokens_of(in_long_form(table))
    track = (
        np.log(table.F1.to_numpy()[:, None] + [-30, 0, 30])
        - (np.log(table.F1) - centred(table, np.log(table.F1))).to_numpy()[:, None]
    )
    normalizer = Normalizer.fit(ACCOUNTS["nearey1"], tokens)
    np.testing.assert_allclose(normalizer.apply("F1@80"), track[:, 2])
    np.testing.assert_allclose(normalizer.apply("F1.dct1"), dct(track, norm="ortho")[:, 1])
    z = Normalizer.fit(ACCOUNTS["nearey1"], tokens, dynamics="z").apply("F1.dct1")[:24]
    assert (z.mean(), z.std(ddof=1)) == pytest.approx((0, 1))


def test_an_account_says_why_the_data_cannot_support_it():
    table = simulated()
    table.loc[table.talker == "t2", "F1"] = 512.3
    tokens, rows = tokens_of(table.drop(columns="F0")), np.arange(len(table))
    for name, cues, reason in [
        ("lobanov", ("F1",), "talker t2"),
        ("gerstman", ("F1",), "talker t2"),
        ("miller", ("F1", "F2"), "needs F0"),
        ("bark-difference", ("F1", "F2", "F3"), r"F1\+F2 only"),
    ]:
        with pytest.raises(Unsupported, match=reason):
            Normalizer.fit(ACCOUNTS[name], tokens).matrix(cues, rows)
