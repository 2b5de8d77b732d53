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
        """The vowels, with the winner first."""
        return np.argsort(self.disharmonies, kind="stable").tolist()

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
        """Return so many of the best candidates, of which the last gives way to the intended vowel."""
        best = self.candidates[:count]
        return best if self.intended is None or self.intended in best else [*best[:-1], self.intended]

    def constraint(self, c: int, v: int) -> str:
        return self.grammar.constraint(self.rows[c], v, self.normalizer.short_unit(self.grammar.cues[c]))

    def sentence(self) -> str:
        """Say what happened in a trial, or else which vowel wins and why."""
        if self.heard.trial:
            return self._lesson()
        if self.is_tied:
            return "The best candidates tie, so only noise decides."
        vowels, (winner, loser) = self.grammar.vowels, self.leading(2)
        start, (best, worse) = self._outcome(), self.disharmonies[[winner, loser]]
        if not self.is_strict:
            return f"{start}: its violations weigh {best:.1f}, and those of {vowels[loser]} {worse:.1f}."
        fatal = self.constraint(int(self.rankings[:, loser].argmax()), loser)
        return f"{start}: “{fatal}” ({worse:.1f}) outranks all that {vowels[winner]} violates ({best:.1f})."

    def _outcome(self) -> str:
        vowels, said = self.grammar.vowels, self.heard.said
        winner, likeliest = vowels[self.candidates[0]], vowels[self.probabilities.argmax()]
        if said and said not in vowels:
            return f"This listener never met {said}, and hears {winner}"
        if likeliest != winner:
            return f"With noise {likeliest} is likeliest, but without it {winner} wins"
        if not said:
            return f"Heard as {winner}"
        return f"Heard rightly as {winner}" if said == winner else f"Misheard as {winner}"

    def _lesson(self) -> str:
        trial, said = self.heard.trial, self.heard.said
        assert trial
        if not trial.is_error:
            return f"The talker said {said} and the learner heard {said}, so no ranking moves."
        changes = filter(None, [self._change(trial.heard, "rise"), self._change(trial.intended, "fall")])
        repair = ", and ".join(changes) or "one constraint is drawn to move; it has no part here, and stays"
        return f"The talker said {said} but the learner heard {self.grammar.vowels[trial.heard]}, so {repair}."

    def _change(self, v: int, verb: str) -> str:
        """Say which of a candidate's constraints move, and how far."""
        moved = np.flatnonzero(self.moves[:, v])
        if not len(moved):
            return ""
        step = number(abs(self.moves[moved[0], v]), 3)
        if len(moved) == 1:
            return f"“{self.constraint(moved[0], v)}” {verb}s by {step}"
        return f"the {len(moved)} constraints against {self.grammar.vowels[v]} here {verb} by {step}"
