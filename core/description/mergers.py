"""How far each talker keeps some pairs of vowels apart."""

import numpy as np
import pandas as pd

from core.analyses.overlap import MEASURES, TOO_FEW_TOKENS, checked_pair, measures
from core.data.cues import cue_set_name
from core.description.corpus import Corpus
from core.tables import stack


def mergers(corpus: Corpus) -> pd.DataFrame:
    """Return a row for each account, cue set, pair and talker, with the talker's columns."""
    tokens, parts = corpus.prepared.tokens, []
    pairs = [checked_pair(pair, tokens.vowel.names) for pair in corpus.study.describe.pairs]
    own_headers, count = ("normalizer", "cues", "vowel_a", "vowel_b", *MEASURES), len(tokens.talker.names)
    talkers = corpus.beside_talkers(np.arange(count), own_headers)
    for account, cues, x in corpus.under_each_account(corpus.cue_sets if pairs else [], "Measuring overlap"):
        is_whole = ~np.isnan(x).any(1)
        for first, second in pairs:
            rows = np.flatnonzero(tokens.vowel.among([first, second]) & is_whole)
            found = measures(x[rows], tokens.vowel.among([second])[rows], tokens.talker.codes[rows], count)
            where = {"normalizer": account, "cues": cue_set_name(cues), "vowel_a": first, "vowel_b": second}
            parts.append(where | talkers | found)
            if (found["note"] != "").any():
                corpus.note(TOO_FEW_TOKENS)
    return stack(parts)
