"""A listener with categories for each talker whom it has heard, after Kleinschmidt & Jaeger's (2015) ideal adaptor."""

from dataclasses import dataclass, field, fields
from typing import ClassVar

import numpy as np

from core.models.ideal_observer import Categories, IdealObserver, sample_categories
from core.models.listener import Training


class TalkerSpecific(IdealObserver, frozen=True, tag="talker-specific"):
    title: ClassVar[str] = "Talker-specific"
    summary: ClassVar[str] = (
        "An ideal observer that moves each vowel toward a talker's own labelled tokens. It gains only when tested on "
        "new tokens of known talkers"
    )
    source: ClassVar[str] = "Kleinschmidt & Jaeger 2015"

    def prepare(self, training: Training) -> "TalkerCategories":
        from core.data.notation import first_rows, renumber
        from core.gaussians import moments

        pooled, vowels = sample_categories(training, self.priors_of(training), self.lapse), len(training.vowels)
        # A cell is the tokens of one vowel by one talker.
        cell = renumber(training.talker.astype(np.int64) * vowels + training.vowel)
        firsts = first_rows(cell)
        counts, own_means, own_covariances = moments(training.x, cell, len(firsts))
        talker, vowel = training.talker[firsts], training.vowel[firsts]
        _, means, between = moments(own_means, vowel, vowels)
        scatters = np.zeros_like(between)
        np.add.at(scatters, vowel, own_covariances * (counts - 1)[:, None, None])
        freedom, cues = np.bincount(vowel, counts - 1), len(training.cues)
        if freedom.sum() > cues:
            # A vowel that is seldom repeated borrows from the others.
            borrowed = np.where(freedom < 2 * cues, cues + 1, 0)[:, None, None]
            within = (scatters + borrowed * scatters.sum(0) / freedom.sum()) / (freedom[:, None, None] + borrowed)
        else:
            # With no repeats, talkers cannot be told from tokens, and each gets half of the spread.
            within = between = pooled.covariances / 2
        prior, order = pooled.with_gaussians(means, within + between), np.argsort(talker, kind="stable")
        parts = {each.name: getattr(prior, each.name) for each in fields(prior)}
        cells = Cells(talker[order], vowel[order], counts[order], own_means[order], between)
        return TalkerCategories(**parts, cells=cells).with_noise(self.perceptual_noise)


@dataclass(frozen=True, eq=False)
class Cells:
    """What each talker said of each vowel, in the order of the talkers, and how talkers' means of each vowel vary."""

    talker: np.ndarray
    vowel: np.ndarray
    counts: np.ndarray
    means: np.ndarray
    between: np.ndarray


@dataclass(eq=False)
class TalkerCategories(Categories):
    """Its own Gaussians are those for a new talker."""

    cells: Cells | None = field(default=None, kw_only=True)

    def for_talker(self, talker: int) -> "TalkerCategories":
        cells = self.cells
        own = slice(*np.searchsorted(cells.talker, [talker, talker + 1])) if cells else slice(0, 0)
        if not cells or own.start == own.stop:
            return self
        v, means, covariances = cells.vowel[own], self.means.copy(), self.covariances.copy()
        # In units of each cue's SD, or a cue in small units would be lost beside one in Hz.
        sds = np.sqrt(np.where(self.variances > 0, self.variances, 1))
        between, units = cells.between[v], np.outer(sds, sds)
        within = self.covariances[v] - between - self.noise * np.diag(self.variances)
        gain = between @ (
            np.linalg.pinv((between + within / cells.counts[own, None, None]) / units, 1e-10, True) / units
        )
        means[v] += np.einsum("vij,vj->vi", gain, cells.means[own] - means[v])
        covariances[v] -= gain @ between
        adapted = self.with_gaussians(means, covariances)
        adapted.cells = None
        return adapted

    def probabilities_for(self, x: np.ndarray, talker: np.ndarray | None) -> np.ndarray:
        if talker is None or not self.cells or not len(x):
            return self.probabilities(x)
        known = np.where(np.isin(talker, self.cells.talker), talker, -1)
        order, found = np.argsort(known, kind="stable"), np.empty((len(x), len(self.vowels)))
        talkers, starts = np.unique(known[order], return_index=True)
        for each, rows in zip(talkers, np.split(order, starts[1:]), strict=True):
            found[rows] = self.for_talker(each).probabilities(x[rows])
        return found
