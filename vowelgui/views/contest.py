"""How the vowels compete for one sound in a grammar: who violates what, who wins, and a sentence that says why."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.models.gla import Grammar
from core.normalization import Normalizer
from vowelgui.views.heard import Heard
from vowelgui.views.scales import number


@dataclass(frozen=True, eq=False)
class Contest:
    grammar: Grammar
    normalizer: Normalizer
    heard: Heard

    @cached_property
    def rows(self) -> np.ndarray:
        """The sound's bin for each cue."""
        return self.grammar.bins.rows(self.heard.x[None])[0].astype(int)

    @cached_property
    def rankings(self) -> np.ndarray:
        """Cues × vowels: the constraint of each cue that each candidate violates. In a trial, with its noise."""
        return self.heard.trial.noisy if self.heard.trial else self.grammar.rankings[self.rows]

    @cached_property
    def moves(self) -> np.ndarray:
        """How far each of those rises, which is only in a trial."""
        return self.heard.trial.moves if self.heard.trial else np.zeros_like(self.rankings)

    @cached_property
    def probabilities(self) -> np.ndarray:
        return self.grammar.probabilities(self.heard.x[None])[0]

    @cached_property
    def disharmonies(self) -> np.ndarray:
        return self.grammar.evaluation.disharmonies(self.rankings)

    @cached_property
    def candidates(self) -> list[int]:
        """The vowels, with the winner first. Of those that tie, the likelier under noise comes first."""
        return np.lexsort([-self.probabilities, self.disharmonies]).tolist()

    @property
    def intended(self) -> int | None:
        """The vowel that was meant, if the sound is a token of one that the listener knows."""
        return self.grammar.vowels.index(self.heard.said) if self.heard.said in self.grammar.vowels else None

    @property
    def is_strict(self) -> bool:
        return self.grammar.evaluation.kind == "ot"

    @property
    def is_tied(self) -> bool:
        return bool(self.disharmonies[self.candidates[0]] == self.disharmonies[self.candidates[1]])

    def leading(self, count: int) -> list[int]:
        """Return so many of the best candidates. The last give way to the intended vowel and the likeliest."""
        wanted = [self.candidates[0], self.intended, None if self.heard.trial else int(self.probabilities.argmax())]
        ranked = [v for v in dict.fromkeys([*wanted, *self.candidates]) if v is not None]
        return sorted(ranked[:count], key=self.candidates.index)

    def constraint(self, c: int, v: int) -> str:
        return self.grammar.constraint(self.rows[c], v, self.normalizer.short_unit(self.grammar.cues[c]))

    def sentence(self) -> str:
        """Say what happened in a trial, or else which vowel wins and why."""
        if self.heard.trial:
            return self._lesson()
        vowels, (winner, loser) = self.grammar.vowels, self.leading(2)
        if np.allclose(self.probabilities, self.probabilities[0], atol=1e-3):
            return "All candidates tie, so only noise decides."
        likeliest, (best, worse) = int(self.probabilities.argmax()), self.disharmonies[[winner, loser]]
        if self.is_tied or likeliest != winner:
            without = "the best candidates tie" if self.is_tied else f"{vowels[winner]} wins narrowly"
            return f"{self._outcome(likeliest)} most often, with the noise on. Without it, {without}."
        # As many decimals as tell the two apart.
        digits = int(np.clip(-np.floor(np.log10(worse - best)), 1, 4))
        start, low, high = self._outcome(winner), f"{best:.{digits}f}", f"{worse:.{digits}f}"
        if not self.is_strict:
            return f"{start}: its violations weigh {low}, and those of {vowels[loser]} {high}."
        fatal = self.constraint(int(self.rankings[:, loser].argmax()), loser)
        return f"{start}: “{fatal}” ({high}) outranks all that {vowels[winner]} violates ({low})."

    def _outcome(self, v: int) -> str:
        heard, said = self.grammar.vowels[v], self.heard.said
        if said and said not in self.grammar.vowels:
            return f"This listener never met {said}, and hears {heard}"
        if not said:
            return f"Heard as {heard}"
        return f"Heard rightly as {heard}" if said == heard else f"Misheard as {heard}"

    def _lesson(self) -> str:
        trial, said = self.heard.trial, self.heard.said
        assert trial
        if not trial.is_error:
            return f"The talker said {said} and the learner heard {said}, so no ranking moves."
        without_noise = self.grammar.evaluation.disharmonies(trial.before)
        cause = (
            "noise made the learner hear"
            if without_noise[trial.intended] < without_noise[trial.heard]
            else "the learner heard"
        )
        start = f"The talker said {said} but {cause} {self.grammar.vowels[trial.heard]}"
        if not trial.moves.any():
            return f"{start}. This rule moves one random constraint, and only if it is one of theirs: this time none."
        changes = filter(None, [self._change(trial.heard, "rise"), self._change(trial.intended, "fall")])
        return f"{start}, so {', and '.join(changes)}."

    def _change(self, v: int, verb: str) -> str:
        """Say which of a candidate's constraints move, and how far."""
        moved = np.flatnonzero(self.moves[:, v])
        if not len(moved):
            return ""
        step = number(abs(self.moves[moved[0], v]), 3)
        if len(moved) == 1:
            return f"“{self.constraint(moved[0], v)}” {verb}s by {step}"
        return f"the {len(moved)} constraints against {self.grammar.vowels[v]} here {verb} by {step}"
