"""Which tokens a rule rejects."""

import numpy as np

from core.data.labels import tidy
from core.data.rules import Filter, require_values
from core.data.tokens import Tokens


def rejected_by(rule: Filter, tokens: Tokens, must_occur: bool = True) -> np.ndarray:
    """Mask those of all a dataset's tokens that break the rule. It may name only values that `must_occur`."""
    rejected = np.zeros(len(tokens), bool)
    for names, is_kept in ((rule.keep, True), (rule.drop, False)):
        if names:
            labels, names = tokens.dataset.labels(rule.column), tuple(map(tidy, names))
            require_values(rule.column, labels, names if must_occur else ())
            rejected |= labels.among(names) != is_kept
    if rule.has_range:
        values, (low, high) = _numbers(rule.column, tokens), rule.span
        rejected |= ~((values >= low) & (values <= high))
    return rejected


def _numbers(column: str, tokens: Tokens) -> np.ndarray:
    """Return a column's numbers, or a cue's values as the study measures them."""
    if column in tokens.cues or column in tokens.dataset.other_tracks:
        return tokens.values(column)
    return tokens.dataset.column(column).numbers.values
