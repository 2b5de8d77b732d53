"""The one form of every account: (measure − location)/spread, with location and spread fitted for each talker."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from core.data.cues import FREQUENCIES, Cue
from core.errors import Unsupported
from core.normalization.talkers import Formants, Talkers
from core.words import listed

Measure = Callable[[Formants, str], np.ndarray]
# From the talkers, the measure of each token and the cue's name, to one value per talker or one for all.
Statistic = Callable[[Talkers, np.ndarray, str], np.ndarray | float]


@dataclass(frozen=True, eq=False)
class Account:
    """A way to normalize frequencies. Fitted to some talkers, it is a `Normalizer`."""

    name: str
    title: str
    family: str
    formula: str
    source: str
    unit: str
    measure: Measure = lambda formants, cue: formants[cue]
    location: Statistic = lambda talkers, x, cue: 0.0
    spread: Statistic = lambda talkers, x, cue: 1.0
    # The only frequencies that it is defined for, if it is not for any. With `exactly`, a cue set must hold them all.
    only: tuple[str, ...] = ()
    exactly: bool = False
    # What a cue stands for, where that is no longer the formant itself.
    axes: Mapping[str, str] = field(default_factory=dict)
    # Whether it centres the cues that are no frequencies too.
    centres_others: bool = False
    # Whether it uses the talker's vowel labels, which a listener would not have.
    needs_labels: bool = False
    # Whether it estimates a talker rightly from only some of the vowels.
    allows_missing_vowels: bool = False
    # The account whose values it takes in place of Hz.
    before: "Account | None" = None

    @property
    def label(self) -> str:
        """The title, marked if it uses vowel labels."""
        return f"{self.title}*" if self.needs_labels else self.title

    @property
    def cues(self) -> tuple[str, ...]:
        """The standard frequencies that it is defined for."""
        return self.only or FREQUENCIES

    @property
    def needs_all_vowels(self) -> bool:
        """Whether it takes a talker's tokens for a fair sample of the vowels."""
        return self.family in ("centring", "standardizing", "scaling") and not self.allows_missing_vowels

    def covers(self, cue: Cue) -> bool:
        """Say whether it is defined for a cue."""
        return cue.kind != "frequency" or not self.only or cue.measure in self.only

    def check_cues(self, cues: Iterable[Cue]) -> None:
        """Raise Unsupported for a cue set that it is not defined for."""
        frequencies = {cue.measure for cue in cues if cue.kind == "frequency"}
        if self.exactly and frequencies != set(self.only):
            raise Unsupported(f"it is defined for {'+'.join(self.only)} only")
        if self.only and not frequencies <= set(self.only):
            raise Unsupported(f"it is defined for {listed(self.only)} only")
