"""The compiled part of the exemplar listener."""

import numpy as np

from core.compiled import decay, vector_kernel

# So many exemplars stay in the processor's nearest cache.
_BLOCK = 1024


@vector_kernel
def summed_similarities(sounds: np.ndarray, memory: np.ndarray, starts: np.ndarray, sensitivity: float) -> np.ndarray:
    """Return sounds × vowels of Σ exp(−sensitivity × distance), each row up to a factor.

    `memory` is cues × exemplars, and each vowel's start at `starts`.
    """
    sums, squares = np.zeros((len(sounds), len(starts) - 1)), np.empty(_BLOCK)
    for s in range(len(sounds)):
        # Distances count from this, which is 0 unless the sound lies so far from all that nothing would be left.
        offset = 0.0
        while True:
            for v in range(len(starts) - 1):
                total = 0.0
                for start in range(starts[v], starts[v + 1], _BLOCK):
                    n = min(_BLOCK, starts[v + 1] - start)
                    for i in range(n):
                        squares[i] = 0.0
                    for c in range(len(memory)):
                        own, cue = sounds[s, c], memory[c, start:]
                        for i in range(n):
                            squares[i] += (cue[i] - own) * (cue[i] - own)
                    for i in range(n):
                        total += decay(max(sensitivity * (np.sqrt(squares[i]) - offset), 0.0))
                sums[s, v] = total
            if offset or sums[s].max() > 1e-30:
                break
            offset = 1e300
            for i in range(memory.shape[1]):
                square = 0.0
                for c in range(len(memory)):
                    square += (memory[c, i] - sounds[s, c]) ** 2
                offset = min(offset, np.sqrt(square))
    return sums
