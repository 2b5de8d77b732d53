"""An account fitted to some talkers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.data.cues import FREQUENCIES, Cue
from core.data.tokens import Tokens
from core.errors import Unsupported
from core.normalization.account import Account
from core.normalization.talkers import Formants, Population, Talkers
from core.words import counted, listed

# Units that are short enough to follow a number.
_SHORT_UNITS = ("Hz", "mel", "Bark", "ERB", "ms")


@dataclass(eq=False)
class Normalizer:
    """A cue's parameters are worked out when it is first asked for."""

    account: Account
    talkers: Talkers
    # The tokens that it is applied to.
    tokens: Tokens
    # How the cues that are no frequencies are treated, and the dynamic ones. `Study` explains both.
    duration: str
    dynamics: str
    # The fit of the account that comes before it.
    earlier: "Normalizer | None" = None
    _parameters: dict[str, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)

    @classmethod
    def fit(
        cls,
        account: Account,
        tokens: Tokens,
        basis: np.ndarray | None = None,
        training: np.ndarray | None = None,
        duration: str = "account",
        dynamics: str = "account",
    ) -> "Normalizer":
        """Fit an account to the talkers of some tokens.

        `basis` masks the tokens that each talker's parameters come from, and `training` those that parameters shared
        by all talkers come from. Both default to every token.
        """
        basis = np.ones(len(tokens), bool) if basis is None else basis
        earlier = cls.fit(account.before, tokens, basis, training) if account.before else None
        population = Population(tokens, basis if training is None else training, earlier)
        return cls(account, Talkers(tokens, basis, population, earlier), tokens, duration, dynamics, earlier)

    def on(self, tokens: Tokens) -> "Normalizer":
        """Return the same fit, applied to other tokens of the same talkers."""
        return replace(self, tokens=tokens)

    def meeting(self, tokens: Tokens, basis: np.ndarray | None = None) -> "Normalizer":
        """Fit new talkers on their own tokens, or on those in `basis`. What all talkers share stays as it was."""
        basis = np.ones(len(tokens), bool) if basis is None else basis
        earlier = self.earlier.meeting(tokens, basis) if self.earlier else None
        talkers = Talkers(tokens, basis, self.talkers.population, earlier)
        return replace(self, talkers=talkers, tokens=tokens, earlier=earlier, _parameters={})

    def gives(self, measure: str) -> bool:
        """Say whether the account is defined for a measure."""
        return self.account.covers(self.tokens.cue(measure))

    def values(self, tokens: Tokens, measure: str, as_track: bool) -> np.ndarray:
        """Return a measure of some tokens of the same talkers, for an account that comes after this one."""
        return self.on(tokens).track(measure) if as_track else self.on(tokens).apply(measure)

    def parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """Return each talker's location and spread for a cue."""
        if name not in self._parameters:
            fitted = self.on(self.talkers.tokens)
            cue, ones = fitted.tokens.cue(name), np.ones(self.talkers.count)
            with np.errstate(invalid="ignore", divide="ignore"):
                location, spread = self._statistics(cue, fitted._measure(cue))
                self._parameters[name] = location * ones, np.where(spread * ones > 0, spread, np.nan)
        return self._parameters[name]

    def apply(self, name: str) -> np.ndarray:
        """Return a cue's normalized values, NaN where undefined."""
        return self._scaled(name, self._measure(self.tokens.cue(name)))

    def track(self, measure: str) -> np.ndarray:
        """Return a measure's track as tokens × points, under the parameters of the talker's whole tokens."""
        on_scale = self._on_scale(self.tokens.cue(measure), Formants(self.tokens, True, self.earlier))
        return self._scaled(measure, on_scale.T).T

    def matrix(
        self, cues: Sequence[str], rows: np.ndarray, values: Callable[[str], np.ndarray] | None = None
    ) -> np.ndarray:
        """Return tokens × cues for some of the tokens, or raise Unsupported. `values` may cache `apply`."""
        self.account.check_cues(map(self.tokens.cue, cues))
        x = np.empty((len(rows), len(cues)))
        for c, cue in enumerate(cues):
            column = (values or self.apply)(cue).take(rows)
            if not np.isfinite(column.sum()):
                raise Unsupported(self.why_undefined(cue, rows[~np.isfinite(column)]))
            x[:, c] = column
        return x

    def why_undefined(self, name: str, bad: np.ndarray) -> str:
        """Say why the tokens at these positions have no normalized value."""
        tokens, names = self.tokens, self.talkers.tokens.talker.names
        location, spread = self.parameters(tokens.cue(name).measure)
        talkers = np.unique(self._talker[bad])
        unfit = talkers[np.isnan(location + spread)[talkers]]
        lacking = [cue for cue in FREQUENCIES if cue in tokens.cues and np.isnan(tokens.cues[cue][bad]).all()]
        if lacking and not len(unfit):
            return (
                f"it needs {lacking[0]}, which is missing in {counted(len(bad), 'token')}; "
                f"require {lacking[0]} of every token to include it"
            )
        who = listed((names[talker] for talker in (unfit if len(unfit) else talkers)), 3)
        cause = f"there is no {lacking[0]}" if lacking else "the values that it needs are missing or do not vary"
        if self.account.before and not lacking:
            cause += f", or {self.account.before.title} gives values that the second step cannot take"
        return f"it is undefined for {name} of talker {who}, where {cause}"

    def changes(self, name: str) -> bool:
        """Say whether a cue is normalized or derived at all, as opposed to being left as it was read."""
        cue = self.tokens.cue(name)
        return cue.kind == "frequency" or cue.is_dynamic or self._z_scores(cue) or self._centres_others

    def unit(self, name: str) -> str:
        """Return the unit of a cue's normalized values, which may be none."""
        cue = self.tokens.cue(name)
        if cue.is_dynamic and self.dynamics == "z":
            return "z by talker"
        if cue.kind == "frequency":
            return self.account.unit
        if self.duration == "log-z":
            return f"z of log {cue.unit}" if cue.kind == "duration" else "z by talker"
        return ", ".join(filter(None, [cue.unit, "centred" if self._centres_others else ""]))

    def short_unit(self, name: str) -> str:
        """Return the unit if it is short enough to follow a number, and otherwise nothing."""
        unit = self.unit(name)
        return unit if unit in _SHORT_UNITS else ""

    def axis_title(self, name: str) -> str:
        cue, unit = self.tokens.cue(name), self.unit(name)
        title = self.account.axes.get(cue.measure, cue.title) + cue.suffix
        return f"{title} ({unit})" if unit else title

    @property
    def _centres_others(self) -> bool:
        return self.duration == "centred" or self.account.centres_others

    def _z_scores(self, cue: Cue) -> bool:
        """Say whether a cue is z-scored by talker whatever the account."""
        if cue.is_dynamic:
            return self.dynamics == "z"
        return cue.kind != "frequency" and self.duration == "log-z"

    def _on_scale(self, cue: Cue, formants: Formants) -> np.ndarray:
        """Return a measure before any talker's parameters touch it."""
        if cue.kind == "frequency":
            # After another account a value may be negative, and then has no logarithm.
            with np.errstate(invalid="ignore", divide="ignore"):
                values = self.account.measure(formants, cue.measure)
            return np.where(np.isfinite(values), values, np.nan) if self.earlier else values
        values = formants[cue.measure]
        return np.log(values) if cue.kind == "duration" and self.duration == "log-z" else values

    def _measure(self, cue: Cue) -> np.ndarray:
        """Return a cue before its own parameters. A dynamic one comes from the track, which is normalized already."""
        if not cue.is_dynamic:
            return self._on_scale(cue, Formants(self.tokens, earlier=self.earlier))
        points = self.tokens.points_of(cue)
        track = self.track(cue.measure)[:, points]
        if cue.order is None:
            return track[:, 0]
        from scipy.fft import dct

        return track @ dct(np.eye(len(points)), norm="ortho", axis=0)[cue.order]

    def _statistics(self, cue: Cue, x: np.ndarray) -> tuple[np.ndarray | float, np.ndarray | float]:
        talkers = self.talkers
        if self._z_scores(cue):
            return talkers.mean(x), talkers.sd(x)
        if cue.is_dynamic:
            return 0.0, 1.0
        if cue.kind == "frequency":
            return self.account.location(talkers, x, cue.measure), self.account.spread(talkers, x, cue.measure)
        return talkers.mean(x) if self._centres_others else 0.0, 1.0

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
