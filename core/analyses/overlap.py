"""How far two vowels overlap: the Pillai score and Bhattacharyya affinity."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import betainc

from core.analyses.analysis import Analysis, Context
from core.data.labels import tidy
from core.data.preparation import Prepared
from core.errors import InputError, Unsupported
from core.gaussians import moments
from core.words import listed, quoted

POOLED = "(pooled)"
MEASURES = ("n_a", "n_b", "pillai", "pillai_by_chance", "p_value", "bhattacharyya", "distance", "note")
TOO_FEW_TOKENS = "Some talkers have too few tokens for one or more measures of overlap, which are left empty."


def overlap(context: Context) -> pd.DataFrame:
    """Return a row for each account, cue set, subset and talker, and one for all talkers pooled."""
    design, monitor, notes = context.design, context.monitor, context.notes
    tokens, pair = design.tokens, checked_pair(context.setting, design.tokens.vowel.names)
    tables = []
    for condition in design.conditions:
        if not set(pair) <= set(condition.vowel.names):
            notes.append(f"No overlap for {condition.title}: it does not have both {listed(pair)}.")
            continue
        rows = condition.rows[condition.vowel.among(pair)]
        second, talker = tokens.vowel.among(pair[1:])[rows], tokens.talker.take(rows)
        for i, name in enumerate(design.study.normalizers):
            monitor.progress(i / len(design.study.normalizers), "Measuring overlap")
            try:
                x = design.cues(name, None, condition.cues, rows)
            except Unsupported as reason:
                notes.append(f"Skipped {name} in the overlap: {reason}.")
                continue
            which = {"normalizer": name, "cues": condition.name, "subset": condition.subset}
            which |= {"vowel_a": pair[0], "vowel_b": pair[1]}
            for names, group in (([POOLED], np.zeros(len(rows), int)), (talker.names, talker.codes)):
                tables.append(pd.DataFrame(which | {"talker": names} | measures(x, second, group, len(names))))
    if not tables:
        raise InputError(f"Overlap cannot be measured. {notes[-1]}")
    table = pd.concat(tables, ignore_index=True)
    if (table["note"] != "").any():
        notes.append(TOO_FEW_TOKENS)
    return table


def checked_pair(vowels: Sequence[str], known: Sequence[str]) -> tuple[str, str]:
    """Return two different vowels of the data, or refuse what is none such."""
    pair = [tidy(vowel) for vowel in vowels]
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError("Overlap takes two different vowels.")
    if unknown := [vowel for vowel in pair if vowel not in known]:
        raise InputError(f"There is no vowel {quoted(unknown[0])} for overlap. There are {listed(known, 40)}.")
    return pair[0], pair[1]


def measures(x: np.ndarray, second: np.ndarray, group: np.ndarray, groups: int) -> dict[str, np.ndarray]:
    """Measure the overlap in each group of tokens, between those of the `second` vowel and the rest."""
    cues = x.shape[1]
    sd = x.std(0) if len(x) else np.ones(cues)
    sd = np.where(sd > 0, sd, 1)
    counts, means, covariances = moments(x / sd, 2 * group + second, 2 * groups)
    (n_a, n_b), gap = counts.reshape(groups, 2).T, means[::2] - means[1::2]
    a, b = covariances[::2], covariances[1::2]

    def distance(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the gap's squared Mahalanobis length, and the log determinant. Both are NaN if it is singular."""
        variances, axes = np.linalg.eigh(matrix)
        variances = np.where(variances[:, :1] > 1e-10, variances, np.nan)
        return (np.einsum("gi,gij->gj", gap, axes) ** 2 / variances).sum(1), np.log(variances).sum(1)

    # With two groups, Pillai's trace is λ/(1 + λ) for the one eigenvalue λ of the within scatter against the between.
    scatter = np.maximum(n_a - 1, 0)[:, None, None] * a + np.maximum(n_b - 1, 0)[:, None, None] * b
    eigenvalue = n_a * n_b / np.maximum(n_a + n_b, 1) * distance(scatter)[0]
    pillai = np.where((n_a > 0) & (n_b > 0), eigenvalue / (1 + eigenvalue), np.nan)
    length, log_det = distance((a + b) / 2)
    affinity = np.exp(-length / 8 - log_det / 2 + (distance(a)[1] + distance(b)[1]) / 4)
    note = np.where(np.isnan(pillai + affinity), "too few tokens, or cues that do not vary", "")
    # A few tokens of one and the same vowel score high too, so a score means little without these two.
    by_chance = np.where(np.isnan(pillai), np.nan, cues / np.maximum(n_a + n_b - 1, 1))
    p_value = betainc(np.maximum(n_a + n_b - cues - 1, 1) / 2, cues / 2, 1 - pillai)
    apart = np.where((n_a > 0) & (n_b > 0), np.linalg.norm(gap * sd, axis=1), np.nan)
    found = n_a.astype(int), n_b.astype(int), pillai, by_chance, p_value, affinity, apart, note
    return dict(zip(MEASURES, found, strict=True))


def _obstacle(prepared: Prepared) -> str:
    return "" if len(prepared.tokens.vowel.names) > 1 else "The data has only one vowel."


ANALYSIS = Analysis(
    "overlap",
    "Overlap of two vowels",
    "The Pillai score and Bhattacharyya affinity, per talker and pooled",
    overlap,
    measure="pillai",
    asks="vowels",
    method="The overlap of {setting} was measured by the Pillai score of a one-way MANOVA (Hay et al. 2006) and the "
    "affinity of two Gaussians (Bhattacharyya 1943).",
    obstacle=_obstacle,
)
