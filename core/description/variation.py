"""What an account removes and keeps: how the variation among talkers' vowel means divides (Adank et al. 2004)."""

import numpy as np
import pandas as pd

from core.data.cues import cue_set_name
from core.data.vocabulary import MISSING
from core.description.corpus import Corpus, is_quantity
from core.evaluation.intervals import t_quantile
from core.tables import stack
from core.words import counted, listed

# An interval leaves out each talker in turn, or with more talkers each of so many groups of them.
_MOST_LEFT_OUT = 100
_MOST_LEVELS, _NOTHING = 30, 1e-9


def variation(corpus: Corpus) -> pd.DataFrame:
    """Return a row for each account, cue set and source: the vowels, and each column that describes talkers."""
    predictors, is_known = _predictors(corpus)
    parts, own_parts = [], _own_parts([columns[is_known] for columns in predictors.values()])
    for name in (name for name, part in zip(predictors, own_parts, strict=True) if part < 0.5):
        corpus.note(f"{name} mostly goes with the other columns, and its share is only what they do not explain.")
    # With no talker to spare, leaving one out changes nothing, and an interval would look certain.
    terms = np.hstack([np.ones((is_known.sum(), 1)), *(columns[is_known] for columns in predictors.values())])
    has_interval = is_known.sum() > 2 and is_known.sum() - np.linalg.matrix_rank(terms) > 1
    for account, cues, x in corpus.under_each_account(corpus.cue_sets, "Dividing the variation"):
        means = corpus.talker_means(x)[is_known]
        has_any = np.isfinite(means).all(2).any(1)
        if not has_any.any():
            continue
        shares, by_chance = _shares(means[has_any], [columns[is_known][has_any] for columns in predictors.values()])
        shares[:, 1:][:, own_parts < _NOTHING] = np.nan
        low, high = _interval(shares) if has_interval else np.full((2, shares.shape[1]), np.nan)
        parts.append(
            {"normalizer": account, "cues": cue_set_name(cues), "source": np.array(["vowel", *predictors], object)}
            | {"share": shares[0], "ci_low": low, "ci_high": high, "by_chance": by_chance, "n_talkers": has_any.sum()}
        )
    return stack(parts)


def trends(corpus: Corpus) -> pd.DataFrame:
    """Return how talkers' means of each vowel and cue correlate with each of their numeric columns."""
    columns = {name: column for name, column in corpus.talker_columns.items() if len(column.labels.names) > 1}
    numbers = {name: column.numbers.values for name, column in columns.items() if is_quantity(column)}
    cues = dict.fromkeys(cue for cues in corpus.cue_sets for cue in cues) if numbers else ()
    vowels, parts = np.array(corpus.prepared.tokens.vowel.names, object), []
    for account, (cue,), x in corpus.under_each_account([(cue,) for cue in cues], "Correlating"):
        means = corpus.talker_means(x)[:, :, 0]
        for name, values in numbers.items():
            r, talkers = _correlations(means, values)
            with np.errstate(invalid="ignore", divide="ignore"):
                # Fisher's interval.
                reach = np.where(talkers > 3, 1.959964 / np.sqrt(talkers - 3), np.nan)
                low, high = np.tanh(np.arctanh(r) - reach), np.tanh(np.arctanh(r) + reach)
            where = {"normalizer": account, "column": name, "vowel": vowels, "cue": cue}
            parts.append(where | {"r": r, "ci_low": low, "ci_high": high, "n_talkers": talkers})
    return stack(parts)


def _predictors(corpus: Corpus) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Return talkers × terms for each column that can be a source, and the mask of the talkers who have them all."""
    talkers = corpus.prepared.tokens.talker.names
    predictors, is_known = {}, np.ones(len(talkers), bool)
    for name in corpus.sources:
        column = corpus.talker_columns.get(name)
        if column is None:
            corpus.note(f"{name} changes within talkers, so it groups the means but has no share of the variation.")
        elif is_quantity(column):
            values = column.numbers.values
            predictors[name] = ((values - np.nanmean(values)) / (np.nanstd(values) or 1))[:, None]
            is_known &= ~np.isnan(values)
        elif len(column.labels.names) > min(_MOST_LEVELS, max(len(talkers) - 2, 2)):
            corpus.note(
                f"{name} has too many values for a share of the variation among {counted(len(talkers), 'talker')}."
            )
        else:
            predictors[name] = np.eye(len(column.labels.names))[column.labels.codes]
            is_known &= ~column.labels.among(MISSING)
    if lacking := [talker for talker, known in zip(talkers, is_known, strict=True) if not known]:
        corpus.note(
            f"The variation is without {counted(len(lacking), 'talker')} who lack a value: {listed(lacking, 8)}."
        )
    return predictors, is_known


def _own_parts(predictors: list[np.ndarray]) -> np.ndarray:
    """Return how much of each predictor's variance over the talkers the others do not explain."""
    parts = []
    for i, own in enumerate(predictors):
        others = np.hstack([np.ones((len(own), 1)), *predictors[:i], *predictors[i + 1 :]])
        rest, whole = own - others @ np.linalg.lstsq(others, own)[0], own - own.sum(0) / max(len(own), 1)
        parts.append((rest**2).sum() / ((whole**2).sum() or 1))
    return np.array(parts)


def _shares(means: np.ndarray, predictors: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return samples × sources, and each source's share by chance, from talkers × vowels × cues.

    The first sample has every talker, and each other lacks one. All come from sums over talkers, less that one's part.
    """
    present = np.isfinite(means).all(2)
    y = np.where(present[:, :, None], means - np.nanmean(means[present], axis=0), 0)
    terms = np.hstack([np.ones((len(means), 1)), *predictors])
    source = np.repeat(np.arange(len(predictors) + 1), [1, *(each.shape[1] for each in predictors)])
    groups = min(len(means), _MOST_LEFT_OUT)
    own = [(present[g::groups], terms[g::groups], y[g::groups]) for g in range(groups)]
    # Samples × vowels, and then terms × terms, terms × cues, and cues.
    xx = _without_each([np.einsum("tv,ti,tj->vij", has, x, x) for has, x, _ in own])
    xy = _without_each([np.einsum("ti,tvc->vic", x, values) for _, x, values in own])
    yy = _without_each([(values**2).sum(0) for _, _, values in own])

    def fit(is_used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return samples × cues of the squares that these terms explain within vowels, and their degrees of freedom."""
        square, product = xx[:, :, is_used][:, :, :, is_used], xy[:, :, is_used]
        inverse = np.linalg.pinv(square, 1e-9, hermitian=True)
        return (product * (inverse @ product)).sum((1, 2)), np.einsum("vij,vji->", inverse[0], square[0])

    with np.errstate(invalid="ignore", divide="ignore"):
        grand = xy[:, :, 0].sum(1) ** 2 / xx[:, :, 0, 0].sum(1, keepdims=True)
        total = yy.sum(1) - grand
        whole, freedom = fit(source >= 0)
        vowels, vowel_freedom = fit(source == 0)
        explained, freedoms = [vowels - grand], [vowel_freedom - 1]
        for i in range(1, len(predictors) + 1):
            without, fewer = fit(source != i)
            explained.append(whole - without)
            freedoms.append(freedom - fewer)
        # Standardizing the cues makes each one's share count alike.
        shares = (np.stack(explained, axis=1) / total[:, None]).mean(2).clip(0, 1)
        spare = np.rint(present.sum() - freedom)
        residual = ((yy.sum(1) - whole)[0] / total[0]).mean() / spare if spare > 0 else np.nan
    return shares, np.rint(freedoms) * residual


def _without_each(parts: list[np.ndarray]) -> np.ndarray:
    """Return the sum of the parts, and then that sum less each of them."""
    whole = np.sum(parts, axis=0)
    return np.concatenate([whole[None], whole - np.array(parts)])


def _interval(shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the jackknife's 95% interval, symmetric in arcsin √share so that it keeps between 0 and 1."""
    angles, count = np.arcsin(np.sqrt(shares)), len(shares) - 1
    if count < 3:
        return np.full(shares.shape[1], np.nan), np.full(shares.shape[1], np.nan)
    reach = t_quantile(count - 1) * np.sqrt((count - 1) * angles[1:].var(0))
    # Chance alone gives a column some share. The jackknife finds how much, and the interval reaches down for it.
    bias = ((count - 1) * (angles[1:].mean(0) - angles[0])).clip(0)
    low, high = np.sin(np.clip([angles[0] - bias - reach, angles[0] + reach], 0, np.pi / 2)) ** 2
    return low, high


def _correlations(means: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each vowel's correlation between talkers' means and values, and how many talkers have both."""
    both = np.isfinite(means) & np.isfinite(values)[:, None]
    counts = both.sum(0)
    with np.errstate(invalid="ignore", divide="ignore"):
        x, y = (np.where(both, each, 0) for each in (values[:, None], means))
        x, y = ((each - each.sum(0) / counts) * both for each in (x, y))
        r = (x * y).sum(0) / np.sqrt((x**2).sum(0) * (y**2).sum(0))
    return np.where(counts > 2, r.clip(-1, 1), np.nan), counts
