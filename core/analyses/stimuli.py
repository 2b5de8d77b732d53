"""Normalizing stimuli, which are no fair sample of a talker and so take a talker's parameters from the data."""

from dataclasses import dataclass, replace

import numpy as np

from core.data.dataset import Dataset
from core.data.labels import Labels, tidy
from core.data.preparation import Prepared
from core.data.tokens import Tokens
from core.data.tracks import timed
from core.errors import InputError, NeedsReferenceTalker, Unsupported
from core.normalization import Normalizer
from core.study import THEMSELVES
from core.tables import Columns
from core.words import listed, quoted


@dataclass(frozen=True, eq=False)
class Stimuli:
    # Each under the talker whose parameters it takes.
    tokens: Tokens
    # Which are normalized on themselves instead.
    on_themselves: np.ndarray
    are_labelled: bool
    notes: tuple[str, ...]
    # Whether their talkers are kept from training the listener.
    holds_out: bool = True

    @classmethod
    def of(cls, table: Dataset, rows: np.ndarray, talker: Labels, prepared: Prepared, reference: str) -> "Stimuli":
        """Take some rows of a table, measured as the study measures its tokens. `reference` serves unknown talkers."""
        preparation, known = prepared.preparation, prepared.speech.talker.names
        points = preparation.points if table.tracks.points else ()
        tokens = Tokens.of(table, table.vowel.renamed(preparation.vowel_name), points).take(rows)

        strangers, reference = sorted(set(talker.names) - set(known)), tidy(reference)
        who = f"The stimuli of {listed(map(quoted, strangers), 3)}" if "talker" in table.mapping else "The stimuli"
        notes = []
        if strangers and reference in known:
            talker = talker.renamed(lambda name: reference if name in strangers else name)
            notes.append(f"{who} are normalized as talker {reference}'s.")
        elif strangers and reference == THEMSELVES:
            notes.append(f"{who} are normalized on themselves, which is right only if they span the talker's vowels.")
        elif strangers:
            lacking = f" There is no talker {quoted(reference)} either." if reference else ""
            raise NeedsReferenceTalker(
                f"{who} come from no talker of the data.{lacking} Whose parameters do they take?"
            )
        return cls(replace(tokens, talker=talker), ~talker.among(known), "vowel" in table.mapping, tuple(notes))

    def columns(self, cues: tuple[str, ...], rows: np.ndarray) -> Columns:
        """Return the columns of a table that say which stimuli its rows are of: their numbers and raw cues."""
        measures = dict.fromkeys(self.tokens.cue(cue).measure for cue in cues)
        return {"stimulus": rows + 1} | {name: self.tokens.values(name)[rows] for name in measures}

    def complete(self, cues: tuple[str, ...], speech: Tokens) -> np.ndarray:
        """Mask the stimuli that have every cue."""
        has_dct = any(speech.cue(cue).order is not None for cue in cues)
        if has_dct and len(timed(self.tokens.tracks.points)) != len(timed(speech.tracks.points)):
            raise InputError("DCT cues need the stimuli measured at as many time points as the data.")
        try:
            return self.tokens.has_all(cues)
        except InputError:
            return np.zeros(len(self.tokens), bool)

    def values(self, normalizer: Normalizer, cues: tuple[str, ...], rows: np.ndarray) -> np.ndarray:
        """Return stimuli × cues for these rows, or raise Unsupported."""
        x, own = np.empty((len(rows), len(cues))), self.on_themselves[rows]
        if not own.all():
            x[~own] = normalizer.on(self.tokens.take(rows[~own])).matrix(cues, np.arange(np.count_nonzero(~own)))
        if own.any():
            if normalizer.account.needs_labels and not self.are_labelled:
                raise Unsupported("it needs the vowel that each stimulus was meant as")
            x[own] = normalizer.meeting(self.tokens, self.on_themselves).matrix(cues, rows[own])
        return x
