"""Finding the talkers whose tokens are no fair sample of the vowels, which most accounts take them to be."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core.data.preparation import Prepared
from core.data.tokens import Tokens
from core.groups import mean_by
from core.normalization.account import Account
from core.normalization.accounts import ACCOUNTS
from core.words import listed

UNBIASED = "barreda-nearey"
# A vowel with less than this part of an even share is a stray label, which nobody is expected to have.
_STRAY = 0.1
# How far a talker's choice of vowels may move their mean, in SDs, and stretch their spread, as a factor.
_SHIFT, _STRETCH = 0.35, 1.4


@dataclass(frozen=True)
class Coverage:
    # What is amiss, by talker.
    faults: dict[str, str]

    def distorts(self, accounts: Iterable[Account]) -> list[Account]:
        """Return those of the accounts that give these talkers distorted values."""
        return [each for each in accounts if self.faults and each.needs_all_vowels]

    def notes(self, accounts: Iterable[Account], most: int = 20) -> list[str]:
        """Name the talkers in a sentence, if any of the accounts suffers from them."""
        distorted = self.distorts(accounts)
        if not distorted:
            return []
        talkers = listed((f"{talker} ({fault})" for talker, fault in self.faults.items()), most)
        titles = listed((each.title for each in distorted), 4)
        return [
            f"No fair sample of the vowels from talker {talkers}. That distorts a talker's values under {titles}, "
            f"but not under {ACCOUNTS[UNBIASED].title}."
        ]


def coverage(prepared: Prepared) -> Coverage:
    """Judge each analysed talker by all of their speech, since that is what they are normalized on."""
    speech = prepared.speech
    if not len(prepared.tokens):
        return Coverage({})
    talkers, vowels = len(speech.talker.names), len(speech.vowel.names)
    cells = speech.talker.codes.astype(np.int64) * vowels + speech.vowel.codes
    counts = np.bincount(cells, minlength=talkers * vowels).reshape(talkers, vowels)
    shares = counts / counts.sum(1, keepdims=True)
    usual = shares.mean(0) >= _STRAY / vowels
    present, expected = np.count_nonzero(counts[:, usual], axis=1), np.count_nonzero(usual)
    few = (3 * present <= 2 * expected) | (present == 1)

    faults, analysed = {}, set(prepared.tokens.talker.names)
    for t in np.flatnonzero(few | _is_lopsided(speech, shares)):
        if speech.talker.names[t] not in analysed:
            continue
        if present[t] < expected:
            fault = f"{present[t]} of {expected} vowels"
        else:
            fault = f"{shares[t].max():.0%} of tokens are {speech.vowel.names[shares[t].argmax()]}"
        faults[speech.talker.names[t]] = fault
    return Coverage(faults)


def _is_lopsided(speech: Tokens, shares: np.ndarray) -> np.ndarray:
    """Mask the talkers whose mix of vowels alone would give them an unusual mean or spread of F1 or F2.

    `shares` is talkers × vowels. Every vowel is put at its mean over all talkers, so no anatomy enters.
    """
    lopsided = np.zeros(len(shares), bool)
    for cue in ("F1", "F2"):
        places = mean_by(speech.vowel.codes, np.log(speech.cues[cue]), shares.shape[1])
        if np.isnan(places).all():
            continue
        places = np.nan_to_num(places - np.nanmean(places))
        means = shares @ places
        spreads = np.sqrt((shares @ places**2 - means**2).clip(0))
        usual_spread = np.median(spreads) + 1e-6
        lopsided |= np.abs(means - np.median(means)) > _SHIFT * usual_spread
        lopsided |= np.abs(np.log((spreads + 1e-6) / usual_spread)) > np.log(_STRETCH)
    return lopsided
