"""The compiled part of scoring."""

import numpy as np

from core.compiled import kernel

# Probabilities this close to the greatest are tied with it.
_TIED = 1 - 1e-9


@kernel
def tally(
    probabilities: np.ndarray, proportions: np.ndarray, intended: np.ndarray, own: np.ndarray,
    correct: np.ndarray, heard: np.ndarray, confusion: np.ndarray,
) -> None:  # fmt: skip
    """Fill the parts of a `Score` under both decision rules. The first two arrays are the listener's vowels × tokens.

    Luce's rule answers in the given `proportions`. `own` is each intended vowel among the listener's, or −1.
    """
    vowels = len(probabilities)
    for i in range(len(intended)):
        said, likeliest = intended[i], 0
        for v in range(vowels):
            confusion[1, said, v] += proportions[v, i]
            likeliest = v if probabilities[v, i] > probabilities[likeliest, i] else likeliest
        heard[i] = likeliest
        bar, ties = _TIED * probabilities[likeliest, i], 0
        for v in range(vowels):
            ties += probabilities[v, i] >= bar
        if ties == 1:
            confusion[0, said, likeliest] += 1
        else:
            for v in range(vowels):
                confusion[0, said, v] += (probabilities[v, i] >= bar) / ties
        if own[said] >= 0:
            correct[0, i] = (probabilities[own[said], i] >= bar) / ties
            correct[1, i] = proportions[own[said], i]
