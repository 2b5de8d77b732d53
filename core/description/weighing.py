"""Statistics of groups of tokens, in which every talker weighs the same however much they said."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from core.data.labels import Labels
from core.data.notation import first_rows, renumber
from core.groups import mean_by


class Groups:
    """The tokens that agree in some labels. Groups are numbered in the order of those."""

    def __init__(self, labels: Sequence[Labels], talker: Labels) -> None:
        group = np.zeros(len(talker), np.int64)
        for column in labels:
            group = renumber(group * len(column.names) + column.codes)
        firsts = first_rows(group)
        order = np.lexsort([column.codes[firsts] for column in reversed(labels)])
        # A token of each group, and each token's group.
        self.firsts, self.of_token = firsts[order], np.argsort(order)[group]
        # A share is the tokens of one talker in one group.
        self._share = renumber(self.of_token * len(talker.names) + talker.codes)
        self._of_share = self.of_token[first_rows(self._share)]

    def __len__(self) -> int:
        return len(self.firsts)

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The positions of each group's tokens."""
        return np.split(np.argsort(self.of_token, kind="stable"), np.cumsum(np.bincount(self.of_token))[:-1])

    @cached_property
    def weights(self) -> np.ndarray:
        """Each token's weight. Those of a talker in a group add up to 1."""
        return np.asarray(1 / np.bincount(self._share)[self._share])

    def mean(self, x: np.ndarray) -> np.ndarray:
        """Return each group's mean of its talkers' means. NaN is missing."""
        return mean_by(self._of_share, mean_by(self._share, x, len(self._of_share)), len(self))

    def statistics(self, x: np.ndarray) -> dict[str, np.ndarray]:
        """Return each group's mean, its SDs over tokens and over talkers, and its counts."""
        group, count = self._of_share, len(self)
        tokens, own_means = np.bincount(self._share, ~np.isnan(x)), mean_by(self._share, x, len(group))
        talkers, mean = np.bincount(group, tokens > 0), mean_by(group, own_means, count)
        with np.errstate(invalid="ignore", divide="ignore"):
            # With equal counts this is the usual n − 1: one less the sum of the tokens' squared weights.
            freedom = 1 - mean_by(group, np.where(tokens > 0, 1 / tokens, np.nan), count) / talkers
            sd = np.sqrt(self.mean((x - mean[self.of_token]) ** 2) / freedom)
            sd_talkers = np.sqrt(mean_by(group, (own_means - mean[group]) ** 2, count) * talkers / (talkers - 1))
        counts = {"n_tokens": np.bincount(group, tokens).astype(int), "n_talkers": talkers.astype(int)}
        return {"mean": mean, "sd": sd, "sd_talkers": sd_talkers} | counts

    def correlation(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Return each group's correlation, over the tokens that have both values."""
        if (is_missing := np.isnan(x + y)).any():
            x, y = np.where(is_missing, np.nan, [x, y])
        x, y = (each - self.mean(each)[self.of_token] for each in (x, y))
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.asarray((self.mean(x * y) / np.sqrt(self.mean(x * x) * self.mean(y * y))).clip(-1, 1))
