"""What the pictures of a grammar share: the grammar at one trial, and what of it the user has picked."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.models.gla import Grammar
from core.models.gla.bins import Bins
from core.models.gla.grammar import INITIAL_RANKING, Evaluation, History
from vowelgui.views.contest import Contest
from vowelgui.views.figure import Entry, Target
from vowelgui.views.scales import RankingScale
from vowelgui.views.space import Space

_SAMPLED_TOKENS = 1000


@dataclass(frozen=True, eq=False)
class Constraints:
    # As it is after `trial`.
    grammar: Grammar
    history: History
    trial: int
    space: Space
    colours: Mapping[str, str]
    # None shows all.
    cue: str | None = None
    vowel: str | None = None
    # The bin and vowel of the constraint under the pointer.
    hovered: tuple[int, int] | None = None
    # Over the picked sound.
    contest: Contest | None = None

    @property
    def quantity(self) -> str:
        return "Ranking" if self.grammar.evaluation.kind == "ot" else "Weight"

    @property
    def rows(self) -> range:
        """The bins of the cue on show, or all."""
        starts, cues = self.grammar.bins.starts, self.grammar.cues
        if self.cue not in cues:
            return range(starts[-1])
        return range(starts[cues.index(self.cue)], starts[cues.index(self.cue) + 1])

    @property
    def vowels(self) -> list[int]:
        """The picked vowel, or all."""
        vowels = self.grammar.vowels
        return [vowels.index(self.vowel)] if self.vowel in vowels else list(range(len(vowels)))

    def colour(self, v: int) -> str:
        return self.colours[self.grammar.vowels[v]]

    def legend(self) -> list[Entry]:
        return [Entry(vowel, self.colours[vowel], "line") for vowel in self.grammar.vowels]

    def target(self, row: int, v: int, ranking: float, trial: int) -> Target:
        """Return a constraint as what lies under the pointer."""
        grammar = self.grammar
        name = grammar.constraint(row, v, self.space.normalizer.short_unit(grammar.cues[grammar.bins.cue_of_row[row]]))
        return Target(f"{name}\n{ranking:.1f} at trial {trial:,}", grammar.vowels[v], value=(row, v))

    def scale(self) -> RankingScale:
        """Return a scale for the whole history, whose even part holds the rankings that decide tokens at its end."""
        history, grammar = self.history, self.grammar
        return _scale(history, history.filled, self.space, grammar.bins, grammar.evaluation)


@lru_cache(maxsize=4)
def _scale(history: History, filled: int, space: Space, bins: Bins, evaluation: Evaluation) -> RankingScale:
    recorded = history.rankings[:filled]
    least, greatest = float(recorded.min()), float(recorded.max())
    violated = recorded[-1][bins.rows(space.x[space.drawn[:_SAMPLED_TOKENS], : len(bins.edges)])]
    disharmonies = evaluation.disharmonies(violated)
    rivals = np.argsort(disharmonies, axis=1)[:, :2]
    if evaluation.kind == "ot":
        deciding = np.take_along_axis(disharmonies, rivals, 1)
    else:
        deciding = np.take_along_axis(violated, rivals[:, None], 2)
    low, high = np.percentile(deciding, [5, 95])
    margin = max(evaluation.noise, 1)
    low, high = min(low, INITIAL_RANKING) - margin, max(high, INITIAL_RANKING) + margin
    # A few rankings just outside are not worth a second scale.
    slack = 0.25 * (high - low)
    if least > low - slack:
        low = min(low, least)
    if greatest < high + slack:
        high = max(high, greatest)
    return RankingScale(float(low), float(high), least, greatest)
