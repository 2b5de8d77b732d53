"""`describe` on the ONZE sample, beside a plain pandas script for the same tables."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial import ConvexHull

import core
from tests.benchmarks.measuring import apart, best_time, report
from tests.support import SHARED

TOKENS, TALKERS = SHARED / "data" / "onze_tokens.csv", SHARED / "data" / "onze_talkers.csv"
CUES, PAIR = ["F1", "F2"], ("DRESS", "TRAP")


def with_core(folder):
    data = core.Source(files=(str(TOKENS),), joins=(core.Join(file=str(TALKERS)),))
    study = core.Study(data=data, describe=core.Describing(by=("gender", "yob"), pairs=(PAIR,)))
    core.export_description(core.describe(study), folder / "ours")


def with_pandas(folder):
    """The same six tables, but without the shares' intervals."""
    raw = pd.read_csv(TOKENS).merge(pd.read_csv(TALKERS)).rename(columns={"F1_50": "F1", "F2_50": "F2"})
    own, logs = raw.groupby("speaker")[CUES].transform, np.log(raw[CUES])
    accounts = {
        "hz": raw[CUES],
        "lobanov": (raw[CUES] - own("mean")) / own("std"),
        "nearey1": logs - logs.groupby(raw.speaker).transform("mean"),
        "gerstman": 999 * (raw[CUES] - own("min")) / (own("max") - own("min")),
    }
    tables = {name: {} for name in ("talker_means", "means", "areas", "variation", "trends", "overlap")}
    for name, values in accounts.items():
        tokens = raw.assign(**values)
        cells = tokens.groupby(["speaker", "gender", "yob", "vowel"])[CUES].agg(["mean", "std", "count"])
        means = cells.xs("mean", axis=1, level=1).reset_index()
        tables["talker_means"][name] = cells
        tables["means"][name] = means.groupby(["gender", "yob", "vowel"])[CUES].agg(["mean", "std", "count"])
        tables["areas"][name] = means.groupby("speaker")[CUES].apply(lambda own: ConvexHull(own).volume)
        tables["variation"][name] = shares(means)
        tables["trends"][name] = means.groupby("vowel")[[*CUES, "yob"]].corr().yob
        tables["overlap"][name] = tokens[tokens.vowel.isin(PAIR)].groupby("speaker")[[*CUES, "vowel"]].apply(overlap)
    for name, parts in tables.items():
        pd.concat(parts).to_csv(folder / f"{name}.csv")


def shares(means):
    means = means.assign(
        **(means[CUES] - means[CUES].mean()) / means[CUES].std(), one=1.0, male=1.0 * (means.gender == "M")
    )

    def left(*terms):
        return sum(np.linalg.lstsq(own[["one", *terms]], own[CUES])[1].sum() for _, own in means.groupby("vowel"))

    total, whole = (means[CUES] ** 2).sum().sum(), left("male", "yob")
    return pd.Series({"vowel": total - left(), "gender": left("yob") - whole, "yob": left("male") - whole}) / total


def overlap(own):
    a, b = (own.loc[own.vowel == vowel, CUES].to_numpy() for vowel in PAIR)
    gap, n, of_a, of_b = a.mean(0) - b.mean(0), len(own), np.cov(a.T), np.cov(b.T)
    pillai = len(a) * len(b) / n * gap @ np.linalg.solve((n - 1) * np.cov(np.vstack([a, b]).T), gap)
    mean, det = (of_a + of_b) / 2, np.linalg.det
    affinity = np.exp(-gap @ np.linalg.solve(mean, gap) / 8) * (det(of_a) * det(of_b)) ** 0.25 / det(mean) ** 0.5
    p = stats.f.sf(pillai / (1 - pillai) * (n - 3) / 2, 2, n - 3)
    return pd.Series({"pillai": pillai, "p": p, "bhattacharyya": affinity, "distance": np.linalg.norm(gap)})


def time_describing(folder, ours):
    return best_time(lambda: (with_core if ours else with_pandas)(Path(folder)), 7)


def describing(folder):
    if not TOKENS.exists():
        print("describing needs the ONZE sample")
        return
    (ours, ours_mb), (theirs, theirs_mb) = (
        apart(time_describing, str(folder), side, cores=2) for side in (True, False)
    )
    report("Describing the ONZE sample, beside pandas", ours, theirs, 2, ours_mb, theirs_mb)
