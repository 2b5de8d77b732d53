"""The one form of every account: (measure − location)/spread, with location and spread fitted for each talker."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.data.cues import Cue
from core.data.source import FREQUENCIES
from core.data.tokens import Tokens
from core.errors import Unsupported
from core.normalization.talkers import Formants, Population, Talkers
from core.words import counted, listed

Measure = Callable[[Formants, str], np.ndarray]
# From the talkers, the measure of each token and the cue's name, to one value per talker or one for all.
Statistic = Callable[[Talkers, np.ndarray, str], np.ndarray | float]


@dataclass(frozen=True)
class Account:
    name: str
    title: str
    family: str
    formula: str
    source: str
    unit: str
    measure: Measure = lambda formants, cue: formants[cue]
    location: Statistic = lambda talkers, x, cue: 0.0
    spread: Statistic = lambda talkers, x, cue: 1.0
    # The frequency cues that it is defined for. With `exactly`, a cue set must hold all of them.
    cues: tuple[str, ...] = FREQUENCIES
    exactly: bool = False
    # What a cue stands for, where that is no longer the formant itself.
    axes: Mapping[str, str] = field(default_factory=dict)
    centres_duration: bool = False
    # Whether it uses the talker's vowel labels, which a listener would not have.
    needs_labels: bool = False
    # Whether it estimates a talker rightly from only some of the vowels.
    allows_missing_vowels: bool = False

    def fit(
        self,
        tokens: Tokens,
        basis: np.ndarray | None = None,
        training: np.ndarray | None = None,
        duration: str = "account",
        dynamics: str = "account",
    ) -> "Normalizer":
        """`basis` masks the tokens that each talker's parameters come from, and `training` those that parameters
        shared by all talkers come from. Both default to every token. See `Study` for the two options."""
        basis = np.ones(len(tokens), bool) if basis is None else basis
        population = Population(tokens, basis if training is None else training)
        return Normalizer(self, Talkers(tokens, basis, population), tokens, duration, dynamics)

    @property
    def needs_all_vowels(self) -> bool:
        """Whether it takes a talker's tokens for a fair sample of the vowels."""
        return self.family in ("centring", "standardizing", "scaling") and not self.allows_missing_vowels

    @property
    def label(self) -> str:
        """The title, marked if it uses vowel labels."""
        return self.title + "*" * self.needs_labels

    def check_cues(self, cues: Sequence[str]) -> None:
        used = {Cue.parse(cue).base for cue in cues} - {"duration"}
        if not used <= set(self.cues) or (self.exactly and used != set(self.cues)):
            raise Unsupported(f"it is defined for {'+'.join(self.cues) if self.exactly else listed(self.cues)} only")


@dataclass(eq=False)
class Normalizer:
    """An account fitted to some talkers. A cue's parameters are worked out when it is first asked for."""

    account: Account
    talkers: Talkers
    # The tokens that it is applied to.
    tokens: Tokens
    duration: str
    dynamics: str
    _parameters: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    def on(self, tokens: Tokens) -> "Normalizer":
        """Return the same fit, applied to other tokens of the same talkers."""
        return replace(self, tokens=tokens)

    def meeting(self, tokens: Tokens, basis: np.ndarray | None = None) -> "Normalizer":
        """Fit new talkers on their own tokens, or on those in `basis`. What all talkers share stays as it was."""
        basis = np.ones(len(tokens), bool) if basis is None else basis
        return replace(self, talkers=Talkers(tokens, basis, self.talkers.population), tokens=tokens, _parameters={})

    def parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Each talker's location and spread for a cue."""
        if name not in self._parameters:
            cue, talkers = Cue.parse(name), self.talkers
            with np.errstate(invalid="ignore", divide="ignore"):
                x = self.on(talkers.tokens)._measure(cue)
                location, spread = self._statistics(cue, x)
                ones = np.ones(talkers.count)
                self._parameters[name] = location * ones, np.where(spread * ones > 0, spread, np.nan)
        return self._parameters[name]

    def apply(self, name: str) -> np.ndarray:
        """Return a cue's normalized values, NaN where undefined."""
        return self._scaled(name, self._measure(Cue.parse(name)))

    def track(self, cue: str) -> np.ndarray:
        """Return a formant's track as tokens × points, under the parameters of the talker's whole tokens."""
        cues = {name: values[:, None] for name, values in self.tokens.cues.items()}
        return self._scaled(cue, self.account.measure(Formants(cues | self.tokens.tracks.values), cue).T).T

    def matrix(
        self, cues: Sequence[str], rows: np.ndarray, values: Callable[[str], np.ndarray] | None = None
    ) -> np.ndarray:
        """Tokens × cues for some of the tokens, or Unsupported with the reason. `values` may cache `apply`."""
        self.account.check_cues(cues)
        x = np.empty((len(rows), len(cues)))
        for c, cue in enumerate(cues):
            x[:, c] = column = (values or self.apply)(cue).take(rows)
            if not np.isfinite(column.sum()):
                raise Unsupported(self.why_undefined(cue, rows[~np.isfinite(column)]))
        return x

    def why_undefined(self, name: str, bad: np.ndarray) -> str:
        """Why the tokens at these positions have no normalized value."""
        tokens, names = self.tokens, self.talkers.tokens.talker.names
        location, spread = self.parameters(Cue.parse(name).base)
        talkers = np.unique(self._talker[bad])
        unfit = [names[talker] for talker in talkers[np.isnan(location + spread)[talkers]]]
        lacking = [cue for cue in FREQUENCIES if cue in tokens.cues and np.isnan(tokens.cues[cue][bad]).all()]
        if lacking and not unfit:
            return (
                f"it needs {lacking[0]}, which is missing in {counted(len(bad), 'token')}; "
                f"require {lacking[0]} of every token to include it"
            )
        who = listed(unfit or [names[talker] for talker in talkers], 3)
        cause = f"there is no {lacking[0]}" if lacking else "the values that it needs are missing or do not vary"
        return f"it is undefined for {name} of talker {who}, where {cause}"

    def axis_title(self, name: str) -> str:
        cue = Cue.parse(name)
        if cue.base == "duration":
            return (
                f"Duration ({'z of log ms' if self.duration == 'log-z' else 'ms, centred' if self._centres else 'ms'})"
            )
        unit = "z by talker" if cue.is_dynamic and self.dynamics == "z" else self.account.unit
        return f"{self.account.axes.get(cue.base, cue.base)}{name[2:]} ({unit})"

    @property
    def _centres(self) -> bool:
        return self.duration == "centred" or self.account.centres_duration

    def _measure(self, cue: Cue) -> np.ndarray:
        tokens = self.tokens
        if cue.base == "duration":
            duration = Formants(tokens.cues)["duration"]
            return np.log(duration) if self.duration == "log-z" else duration
        if not cue.is_dynamic:
            return self.account.measure(Formants(tokens.cues), cue.base)
        points = tokens.points_of(cue)
        track = self.track(cue.base)[:, points]
        if cue.order is None:
            return track[:, 0]
        from scipy.fft import dct

        return track @ dct(np.eye(len(points)), norm="ortho", axis=0)[cue.order]

    def _statistics(self, cue: Cue, x: np.ndarray) -> tuple[np.ndarray | float, np.ndarray | float]:
        talkers = self.talkers
        if (cue.base == "duration" and self.duration == "log-z") or (cue.is_dynamic and self.dynamics == "z"):
            return talkers.mean(x), talkers.sd(x)
        if cue.base == "duration" or cue.is_dynamic:
            return talkers.mean(x) if cue.base == "duration" and self._centres else 0.0, 1.0
        return self.account.location(talkers, x, cue.base), self.account.spread(talkers, x, cue.base)

    def _scaled(self, name: str, x: np.ndarray) -> np.ndarray:
        location, spread = self.parameters(name)
        return (x - location.take(self._talker)) / spread.take(self._talker)

    @cached_property
    def _talker(self) -> np.ndarray:
        """Each token's talker, as a position among the talkers of the fit."""
        talker, fitted = self.tokens.talker, self.talkers.tokens.talker.names
        if talker.names is fitted:
            return talker.codes
        if unknown := sorted(set(talker.names) - set(fitted)):
            raise Unsupported(f"it was not fitted on talker {listed(unknown)}")
        return talker.places_in(fitted)
