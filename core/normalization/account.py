"""The one form of every account: (measure − location)/spread, with location and spread fitted for each talker."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.data.cues import Cue
from core.data.source import FREQUENCIES
from core.data.tokens import Tokens
from core.errors import Unsupported
from core.normalization.talkers import Formants, Talkers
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
        return Normalizer(self, Talkers(tokens, basis, basis if training is None else training), duration, dynamics)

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
    duration: str
    dynamics: str
    _parameters: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    def parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Each talker's location and spread for a cue."""
        if name not in self._parameters:
            cue, talkers = Cue.parse(name), self.talkers
            with np.errstate(invalid="ignore", divide="ignore"):
                x = self._measure(cue, talkers.tokens)
                location, spread = self._statistics(cue, x)
                ones = np.ones(talkers.count)
                self._parameters[name] = location * ones, np.where(spread * ones > 0, spread, np.nan)
        return self._parameters[name]

    def apply(self, name: str, tokens: Tokens | None = None) -> np.ndarray:
        """A cue's normalized values, NaN where undefined. `tokens` default to those of the fit."""
        tokens = self.talkers.tokens if tokens is None else tokens
        return self._scaled(name, tokens, self._measure(Cue.parse(name), tokens))

    def track(self, cue: str, tokens: Tokens | None = None) -> np.ndarray:
        """Tokens × points: a formant's track, under the parameters of the talker's whole tokens."""
        tokens = self.talkers.tokens if tokens is None else tokens
        formants = Formants({name: values[:, None] for name, values in tokens.cues.items()} | tokens.tracks.values)
        return self._scaled(cue, tokens, self.account.measure(formants, cue).T).T

    def matrix(
        self, cues: Sequence[str], rows: np.ndarray, values: Callable[[str], np.ndarray] | None = None
    ) -> np.ndarray:
        """Tokens × cues for some tokens of the fit, or Unsupported with the reason. `values` may cache `apply`."""
        self.account.check_cues(cues)
        x = np.empty((len(rows), len(cues)))
        for c, cue in enumerate(cues):
            x[:, c] = column = (values or self.apply)(cue).take(rows)
            if not np.isfinite(column.sum()):
                raise Unsupported(self.why_undefined(cue, rows[~np.isfinite(column)]))
        return x

    def why_undefined(self, name: str, bad: np.ndarray) -> str:
        """Why the tokens at these positions have no normalized value."""
        tokens = self.talkers.tokens
        location, spread = self.parameters(Cue.parse(name).base)
        talkers = np.unique(tokens.talker.codes[bad])
        unfit = [tokens.talker.names[talker] for talker in talkers[np.isnan(location + spread)[talkers]]]
        lacking = [cue for cue in FREQUENCIES if cue in tokens.cues and np.isnan(tokens.cues[cue][bad]).all()]
        if lacking and not unfit:
            return (
                f"it needs {lacking[0]}, which is missing in {counted(len(bad), 'token')}; "
                f"require {lacking[0]} of every token to include it"
            )
        who = listed(unfit or [tokens.talker.names[talker] for talker in talkers], 3)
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

    def _measure(self, cue: Cue, tokens: Tokens) -> np.ndarray:
        if cue.base == "duration":
            duration = Formants(tokens.cues)["duration"]
            return np.log(duration) if self.duration == "log-z" else duration
        if not cue.is_dynamic:
            return self.account.measure(Formants(tokens.cues), cue.base)
        points = tokens.points_of(cue)
        track = self.track(cue.base, tokens)[:, points]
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

    def _scaled(self, name: str, tokens: Tokens, x: np.ndarray) -> np.ndarray:
        location, spread = self.parameters(name)
        talker, fitted = tokens.talker.codes, self.talkers.tokens.talker.names
        if tokens.talker.names is not fitted:
            position = {name: i for i, name in enumerate(fitted)}
            if unknown := [name for name in tokens.talker.names if name not in position]:
                raise Unsupported(f"it was not fitted on talker {listed(unknown)}")
            talker = np.array([position[name] for name in tokens.talker.names])[talker]
        return (x - location.take(talker)) / spread.take(talker)
