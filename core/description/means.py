"""Means, SDs and counts of each vowel, in which every talker weighs the same, and the area of each talker's space."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from core.data.notation import first_rows, renumber
from core.description.corpus import Corpus, own_header
from core.groups import mean_by
from core.monitor import Monitor
from core.tables import Columns, stack

_MEANS = ("normalizer", "cue", "mean", "sd", "sd_talkers", "n_tokens", "n_talkers")
_AREAS = ("normalizer", "area", "n_vowels")


def means(corpus: Corpus) -> pd.DataFrame:
    """Return a row for each account, cue, group and vowel."""
    return _means_by(corpus, corpus.by)


def talker_means(corpus: Corpus) -> pd.DataFrame:
    """Return a row for each account, cue, talker and vowel, with the talker's columns."""
    table = _means_by(corpus, ["talker", *corpus.talker_columns])
    return table.drop(columns=["sd_talkers", "n_talkers"], errors="ignore")


def areas(corpus: Corpus) -> pd.DataFrame:
    """Return a row for each account and talker: the convex hull of the talker's vowel means in F1 and F2."""
    parts, talkers = [], np.arange(len(corpus.prepared.tokens.talker.names))
    for account, _, x in corpus.under_each_account([("F1", "F2")], "Measuring areas"):
        corners = corpus.talker_means(x)
        counts = np.isfinite(corners).all(2).sum(1)
        sizes = {"area": np.where(counts >= 3, _hull_areas(corners, corpus.monitor), np.nan), "n_vowels": counts}
        parts.append({"normalizer": account} | corpus.beside_talkers(talkers, _AREAS) | sizes)
        if counts.min() < counts.max():
            corpus.note("Some talkers lack vowels, which may make their areas smaller. See the count beside each.")
    return stack(parts)


def _means_by(corpus: Corpus, by: Sequence[str]) -> pd.DataFrame:
    prepared, tokens = corpus.prepared, corpus.prepared.tokens
    labels = {own_header(name, _MEANS): prepared.labels(name) for name in by} | {"vowel": tokens.vowel}
    group = np.zeros(len(tokens), np.int64)
    for name, column in labels.items():
        # A talker's own columns part no talker's tokens.
        if not (name in corpus.talker_columns and "talker" in labels):
            group = renumber(group * len(column.names) + column.codes)
    # A share is the tokens of one talker in one group.
    share = renumber(group * len(tokens.talker.names) + tokens.talker.codes)
    firsts = first_rows(group)
    order = np.lexsort([column.codes[firsts] for column in reversed(labels.values())])
    names = {name: np.array(column.names, object)[column.codes[firsts[order]]] for name, column in labels.items()}
    cues, group_of_share = dict.fromkeys(cue for cues in corpus.cue_sets for cue in cues), group[first_rows(share)]
    parts = []
    for account, (cue,), x in corpus.under_each_account([(cue,) for cue in cues], "Taking means"):
        statistics = _statistics(x[:, 0], share, group_of_share)
        parts.append({"normalizer": account} | names | {"cue": cue} | {k: v[order] for k, v in statistics.items()})
    return stack(parts)


def _statistics(x: np.ndarray, share: np.ndarray, group: np.ndarray) -> Columns:
    """Describe each group. `share` numbers each token's share, and `group` each share's group."""
    if (missing := np.isnan(x)).any():
        x, share = x[~missing], share[~missing]
    shares, groups = len(group), int(group.max()) + 1
    counts, own_means = np.bincount(share, minlength=shares), mean_by(share, x, shares)
    own_variances = mean_by(share, (x - own_means[share]) ** 2, shares)
    talkers, grand = np.bincount(group, counts > 0, groups), mean_by(group, own_means, groups)
    between = mean_by(group, (own_means - grand[group]) ** 2, groups)
    with np.errstate(invalid="ignore", divide="ignore"):
        # With equal counts this is the usual n − 1: one less the sum of the tokens' squared weights.
        freedom = 1 - mean_by(group, np.where(counts > 0, 1 / counts, np.nan), groups) / talkers
        sd = np.sqrt((mean_by(group, own_variances, groups) + between) / freedom)
        sd_talkers = np.sqrt(between * talkers / (talkers - 1))
    tokens = np.bincount(group, counts, groups).astype(int)
    return {"mean": grand, "sd": sd, "sd_talkers": sd_talkers, "n_tokens": tokens, "n_talkers": talkers.astype(int)}


def _hull_areas(corners: np.ndarray, monitor: Monitor) -> np.ndarray:
    """Return the area round each talker's points, from talkers × vowels × 2."""
    from scipy.spatial import ConvexHull, QhullError

    sizes = np.zeros(len(corners))
    for talker, points in enumerate(corners):
        monitor.check()
        points = points[np.isfinite(points).all(1)]
        # Points in a line have no area.
        with suppress(QhullError):
            sizes[talker] = ConvexHull(points).volume if len(points) >= 3 else 0
    return sizes
