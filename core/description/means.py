"""Means, SDs and counts of each vowel, in which every talker weighs the same, and the area of each talker's space."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from core.description.corpus import Corpus, own_header
from core.description.weighing import Groups
from core.monitor import Monitor
from core.tables import stack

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
    # A talker's own columns part no talker's tokens.
    parting = [column for name, column in labels.items() if name not in corpus.talker_columns or "talker" not in labels]
    groups, parts = Groups(parting, tokens.talker), []
    names = {name: np.array(column.names, object)[column.codes[groups.firsts]] for name, column in labels.items()}
    cues = dict.fromkeys(cue for cues in corpus.cue_sets for cue in cues)
    for account, (cue,), x in corpus.under_each_account([(cue,) for cue in cues], "Taking means"):
        parts.append({"normalizer": account} | names | {"cue": cue} | groups.statistics(x[:, 0]))
    return stack(parts)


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
