"""Arithmetic within groups that are numbered from 0."""

import numpy as np


def mean_by(group: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Return the mean of each of so many groups, skipping missing values. An empty group's is NaN."""
    missing = np.isnan(values)
    if missing.any():
        group, values = group[~missing], values[~missing]
    with np.errstate(invalid="ignore"):
        return np.bincount(group, values, count) / np.bincount(group, minlength=count)


def turn_within(group: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Return each member's place in its group, from 0. `order` sorts the groups, and decides the turns in them."""
    turn = np.empty(len(group), np.int64)
    turn[order] = np.arange(len(group)) - np.searchsorted(group[order], group[order])
    return turn
