"""What an account may know about each talker."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.data.tokens import Tokens
from core.errors import Unsupported
from core.groups import mean_by


class Formants(dict[str, np.ndarray]):
    def __missing__(self, cue: str) -> np.ndarray:
        raise Unsupported(f"it needs {cue}, which the data does not have")


@dataclass(eq=False)
class Talkers:
    """Statistics of one value per token, as one value per talker, skipping missing values. Undefined is NaN."""

    tokens: Tokens
    # The tokens that talkers' parameters are fitted on.
    basis: np.ndarray
    # The tokens that parameters shared by all talkers are fitted on.
    training: np.ndarray

    @property
    def F(self) -> Formants:
        return Formants(self.tokens.cues)

    @property
    def count(self) -> int:
        return len(self.tokens.talker.names)

    def mean(self, x: np.ndarray) -> np.ndarray:
        talker, x = self._present(self.tokens.talker.codes, x)
        return mean_by(talker, x, self.count)

    def sd(self, x: np.ndarray) -> np.ndarray:
        talker, x = self._present(self.tokens.talker.codes, x)
        means = mean_by(talker, x, self.count)
        squares = np.bincount(talker, (x - means[talker]) ** 2, self.count)
        sd = np.sqrt(squares / np.maximum(np.bincount(talker, minlength=self.count) - 1, 0))
        # Equal values leave a trace of rounding, which must not pass for a spread.
        return np.where(sd > 1e-12 * np.abs(means), sd, np.nan)

    def min(self, x: np.ndarray) -> np.ndarray:
        talker, x = self._present(self.tokens.talker.codes, x)
        least = np.full(self.count, np.inf)
        np.minimum.at(least, talker, x)
        return np.where(np.isinf(least), np.nan, least)

    def max(self, x: np.ndarray) -> np.ndarray:
        return -self.min(-x)

    def pooled_mean(self, x: np.ndarray) -> float:
        values = x[self.training & ~np.isnan(x)]
        return values.sum() / np.float64(len(values))

    def vowel_means(self, x: np.ndarray) -> "np.ma.MaskedArray":
        """Talkers × vowels, masked where a talker lacks the vowel."""
        cell, x = self._present(self._cell, x)
        vowels = len(self.tokens.vowel.names)
        return np.ma.masked_invalid(mean_by(cell, x, self.count * vowels).reshape(self.count, vowels))

    @cached_property
    def formants(self) -> list[str]:
        """F1 and F2, with F3 if every talker has it."""
        has_f3 = "F3" in self.F and not np.isnan(self.mean(self.F["F3"])).any()
        return ["F1", "F2", "F3"] if has_f3 else ["F1", "F2"]

    def log_mean(self, cues: list[str]) -> np.ndarray:
        return np.mean([self.mean(np.log(self.F[cue])) for cue in cues], axis=0)

    @cached_property
    def regression_log_mean(self) -> np.ndarray:
        """S of the least-squares fit ln F = S(talker) + N(vowel, formant), with N from the training tokens."""
        logs = np.log(np.column_stack([self.F[cue] for cue in self.formants]))
        effect = self.tokens.vowel.codes[:, None] * logs.shape[1] + np.arange(logs.shape[1])
        talker = np.broadcast_to(self.tokens.talker.codes[:, None].astype(np.int64), logs.shape)
        effects = len(self.tokens.vowel.names) * logs.shape[1]

        used = self.training[:, None] & ~np.isnan(logs)
        t, e, y = talker[used], effect[used], logs[used]
        counts = np.bincount(t * effects + e, minlength=self.count * effects).reshape(self.count, effects)
        # With S eliminated, the normal equations' solution of least norm is the one that sums to zero.
        shares = counts / np.maximum(counts.sum(1, keepdims=True), 1)
        normal = np.diag(counts.sum(0)) - counts.T @ shares
        n = np.linalg.lstsq(normal, np.bincount(e, y - mean_by(t, y, self.count)[t], effects), rcond=1e-10)[0]
        n[counts.sum(0) == 0] = np.nan

        residuals = logs - n[effect]
        used = self.basis[:, None] & ~np.isnan(residuals)
        return mean_by(talker[used], residuals[used], self.count)

    @cached_property
    def _cell(self) -> np.ndarray:
        return self.tokens.talker.codes.astype(np.int64) * len(self.tokens.vowel.names) + self.tokens.vowel.codes

    def _present(self, group: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        used = self.basis & ~np.isnan(x)
        return (group, x) if used.all() else (group[used], x[used])
