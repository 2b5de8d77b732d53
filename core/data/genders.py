"""Telling women from men by the labels of a gender column."""

import numpy as np

from core.data.labels import tidy
from core.data.preparation import Prepared
from core.data.vocabulary import FEMALE, MALE, MISSING
from core.errors import InputError, NeedsGenders
from core.words import listed, quoted


def genders(prepared: Prepared, women: tuple[str, ...] = (), men: tuple[str, ...] = ()) -> np.ndarray:
    """Return 0 for each kept token of a woman, 1 for a man's and −1 for any other.

    `women` and `men` are the user's own labels for them, which replace the known words.
    """
    if "gender" not in prepared.dataset.others:
        raise InputError("Drawing women and men takes a gender column, and the data has none.")
    labels = prepared.labels("gender")
    names = np.array([name.casefold() for name in labels.names])
    own_female, own_male = ({tidy(name).casefold() for name in given} for given in (women, men))
    if own_female & own_male:
        raise InputError(f"The gender label {quoted(min(own_female & own_male))} cannot mean both women and men.")
    is_female = np.isin(names, list(own_female or FEMALE - own_male))
    is_male = np.isin(names, list(own_male or MALE - own_female))

    given = tuple(name for name in labels.names if name not in MISSING)
    understood = np.count_nonzero(is_female | is_male)
    if not (is_female.any() and is_male.any()) and understood < len(given):
        raise NeedsGenders(
            f"It is unclear which gender labels mean women and men: {listed(map(quoted, given))}.", given
        )
    return np.select([is_female, is_male], [0, 1], -1)[labels.codes]
