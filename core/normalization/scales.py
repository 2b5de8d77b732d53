"""Psychoacoustic scales of frequency in Hz."""

import numpy as np


def hz(f: np.ndarray) -> np.ndarray:
    return f


def mel(f: np.ndarray) -> np.ndarray:
    return 2595 * np.log10(1 + f / 700)


def bark(f: np.ndarray) -> np.ndarray:
    return 26.81 * f / (1960 + f) - 0.53


def erb(f: np.ndarray) -> np.ndarray:
    return 21.4 * np.log10(1 + 0.00437 * f)


def semitones(f: np.ndarray) -> np.ndarray:
    return 12 * np.log2(f / 100)
