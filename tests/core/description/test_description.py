"""Each descriptive table against pandas, scipy or R, on uneven simulated data and on the ONZE sample."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial import ConvexHull

from core import Describing, Filter, Join, Preparation, Study, describe, from_frame
from tests.support import needs_r, r_table, shared, simulated, source, talkers_of, uneven

TABLE = uneven().pipe(lambda tokens: tokens.merge(talkers_of(tokens), how="left"))
CUES = ["F1", "F2"]
LOBANOV = TABLE.assign(**TABLE.groupby("talker")[CUES].transform(lambda x: (x - x.mean()) / x.std()))
OWN_MEANS = LOBANOV.groupby(["talker", "sex", "born", "vowel"], as_index=False)[CUES].mean()


def described(name, table=TABLE, by=(), pairs=(), **settings):
    study = Study(normalizers=("lobanov",), describe=Describing(by=by, pairs=pairs), **settings)
    return describe(study, from_frame(table)).table(name).query("normalizer == 'lobanov'")


@pytest.mark.parametrize("by", [(), ("sex",), ("sex", "word")])
def test_a_groups_mean_weighs_its_talkers_equally(by):
    ours, keys = described("means", by=by).query("cue == 'F2'").set_index([*by, "vowel"]), [*by, "vowel"]
    for key, own in LOBANOV.dropna().groupby(keys):
        row, talkers = ours.loc[key if by else key[0]], own.groupby("talker").F2
        assert (row.n_tokens, row.n_talkers) == (len(own), len(talkers))
        sd = np.sqrt(np.cov(own.F2, aweights=1 / talkers.transform("size")))
        np.testing.assert_allclose(
            [row["mean"], row.sd_talkers, row.sd], [talkers.mean().mean(), talkers.mean().std(), sd]
        )


def test_each_talkers_means_have_the_talkers_columns():
    ours = described("talker_means").query("cue == 'F2'").set_index(["talker", "vowel"]).sort_index()
    theirs = LOBANOV.groupby(["talker", "vowel"]).agg(
        m=("F2", "mean"), s=("F2", "std"), n=("F2", "count"), b=("born", "max")
    )
    np.testing.assert_allclose(ours[["mean", "sd", "n_tokens", "born"]].astype(float), theirs)


def test_a_filter_moves_no_mean():
    only = Preparation(filters=(Filter(column="vowel", keep=("i",)),))
    np.testing.assert_allclose(
        described("means", preparation=only)["mean"], described("means").query("vowel == 'i'")["mean"]
    )


def test_areas_are_those_of_the_hulls():
    theirs = {talker: ConvexHull(own[CUES]).volume for talker, own in OWN_MEANS.groupby("talker")}
    assert described("areas").set_index("talker").area.to_dict() == pytest.approx(theirs)
    square = pd.DataFrame({"vowel": list("ieaou"), "F1": [300, 300, 700, 700, 500], "F2": [900, 2000, 900, 2000, 1500]})
    assert describe(Study(normalizers=("hz",)), from_frame(square)).table("areas").area[0] == pytest.approx(400 * 1100)


def test_trends_agree_with_scipy():
    for row in described("trends").itertuples():
        own = OWN_MEANS[OWN_MEANS.vowel == row.vowel]
        theirs = stats.pearsonr(own.born, own[row.cue])
        assert (row.r, row.ci_low, row.ci_high) == pytest.approx(
            (theirs.statistic, *theirs.confidence_interval()), abs=1e-6
        )
    assert row.column == "born"


@needs_r
def test_the_shares_agree_with_r(tmp_path):
    script = """
        m$F1 <- scale(m$F1)[, 1]; m$F2 <- scale(m$F2)[, 1]
        left <- function(terms) deviance(lm(paste("F1 ~", terms), m)) + deviance(lm(paste("F2 ~", terms), m))
        whole <- left("vowel * (sex + born)")
        gains <- c(left("1") - left("vowel"), left("vowel * born") - whole, left("vowel * sex") - whole)
        data.frame(share = gains / left("1"))
    """
    ours = described("variation", by=("sex", "born"))
    np.testing.assert_allclose(ours.share, r_table(tmp_path, script, m=OWN_MEANS).share)
    assert list(ours.source) == list(described("variation").source) == ["vowel", "sex", "born"]


@needs_r
def test_mergers_agree_with_r(tmp_path):
    script = (
        'd <- na.omit(d[d$vowel %in% c("i", "u"), ]); do.call(rbind, lapply(split(d, d$talker), function(t) {'
        'a <- t[t$vowel == "i", c("F1", "F2")]; b <- t[t$vowel == "u", c("F1", "F2")];'
        "if (min(nrow(a), nrow(b)) < 3) return(NULL); gap <- colMeans(a) - colMeans(b); s <- (cov(a) + cov(b)) / 2;"
        "fit <- summary(manova(cbind(F1, F2) ~ vowel, t))$stats;"
        "data.frame(talker = t$talker[1], pillai = fit[1, 2], p_value = fit[1, 6], distance = sqrt(sum(gap^2)),"
        "bhattacharyya = exp(-mahalanobis(gap, c(0, 0), s) / 8) * (det(cov(a)) * det(cov(b)))^0.25 / sqrt(det(s)))}))"
    )
    theirs = r_table(tmp_path, script, d=LOBANOV).set_index("talker")
    ours = described("overlap", pairs=(("i", "a"), ("i", "u"))).query("vowel_b == 'u'").set_index("talker")
    assert len(theirs) > 8 and {"sex", "born"} <= set(ours)
    np.testing.assert_allclose(ours.loc[theirs.index, theirs.columns], theirs, rtol=1e-6)


def test_intervals_of_the_shares_hold_the_truth():
    """Sex scales the formants, and the year of birth does nothing. The truth is the share among very many talkers."""
    tokens = simulated(1500, 5, 2).pipe(lambda table: table.merge(talkers_of(table), how="left"))
    tokens[CUES] = tokens[CUES].mul(np.where(tokens.sex == "f", 1.15, 1), axis=0)

    def shares(table):
        return describe(Study(normalizers=("hz",)), from_frame(table)).table("variation")

    truth = shares(tokens).share.round(3)
    samples = [shares(tokens[start : start + 250]) for start in range(0, len(tokens), 250)]
    assert np.mean([(each.ci_low <= truth) & (truth <= each.ci_high) for each in samples], axis=0).min() > 0.88


def test_four_talkers_and_one_are_described_without_false_certainty():
    four = TABLE[TABLE.talker.isin(["t0", "t1", "t2", "t3"])]
    assert described("variation", four, by=("sex",)).query("source == 'sex'").ci_low.item() < 0.001
    one = described("variation", TABLE[TABLE.talker == "t0"])
    assert list(one.source) == ["vowel"] and one.ci_low.isna().all()


def test_the_onze_sample_gives_the_reference_values():
    data = source(shared("data/onze_tokens.csv"), joins=(Join(file=str(shared("data/onze_talkers.csv"))),))
    accounts = ("hz", "nearey1", "nearey2", "gerstman", "lobanov", "lobanov2")
    found = describe(Study(data=data, normalizers=accounts, describe=Describing(by=("gender", "yob"))))
    assert (100 * found.table("variation").share).round(2).to_numpy().reshape(6, 3).T.tolist() == [
        [64.56, 86.03, 81.02, 80.05, 87.95, 89.51],
        [10.60, 0.52, 0.51, 0.49, 0.47, 0.44],
        [4.12, 4.01, 3.68, 4.48, 3.86, 3.85],
    ]
    r = found.table("trends").query("normalizer == 'lobanov' and cue == 'F1'").set_index("vowel").r
    assert r[["DRESS", "TRAP", "KIT"]].round(3).tolist() == [-0.858, -0.744, 0.831]


def test_the_usual_sources_survive_a_missing_cell_and_further_columns():
    table = TABLE.assign(born=TABLE.born.where(TABLE.talker != "t0"), height=TABLE.born % 7 + 160, town=TABLE.sex)
    found = described("variation", table)
    assert list(found.source) == ["vowel", "sex", "born"] and set(found.n_talkers) == {11}
    assert set(described("trends", table).column) == {"born", "height"}


def test_codes_of_groups_are_no_amounts():
    codes = TABLE.assign(code=TABLE.born % 3 + 1, letter=(TABLE.born % 3).map("abc".__getitem__))
    np.testing.assert_allclose(*(described("variation", codes, by=(name,)).share for name in ("code", "letter")))


def test_a_column_that_another_determines_has_no_share():
    study = Study(describe=Describing(by=("born", "age")))
    found = describe(study, from_frame(TABLE.assign(age=2020 - TABLE.born)))
    assert found.table("variation").query("source != 'vowel'").share.isna().all()
    assert any(note.startswith("born mostly goes with") for note in found.notes)
