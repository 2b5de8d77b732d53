"""The compiled part of scoring."""

import numpy as np

from core.compiled import kernel


@kernel
def tally(
    responses: np.ndarray, vowel: np.ndarray, correct: np.ndarray, heard: np.ndarray, confusion: np.ndarray
) -> None:
    """Fills the parts of a `Score` from `responses`, which is vowels × tokens."""
    for i in range(len(vowel)):
        correct[i] = responses[vowel[i], i]
        likeliest = 0
        for v in range(len(responses)):
            confusion[vowel[i], v] += responses[v, i]
            likeliest = v if responses[v, i] > responses[likeliest, i] else likeliest
        heard[i] = likeliest
