"""Another file's speech beside the study's own: its tokens come after the study's, under labels of their own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from core.data.labels import Labels, tidy
from core.data.preparation import Preparation, Prepared, prepare
from core.data.rules import Filter
from core.data.tokens import Tokens
from core.data.tracks import point_name
from core.errors import InputError
from core.study import Study
from core.words import listed, quoted

if TYPE_CHECKING:
    from core.data.dataset import Dataset

# Sets a vowel or a talker of the other speech apart from one of the study's own.
MARK = "′"


@dataclass(frozen=True, eq=False, kw_only=True)
class Mixed(Prepared):
    native: Prepared
    foreign: Prepared
    # For each foreign vowel here, its label in its file, and the native vowel that is the same, if any.
    labels_in_file: Mapping[str, str]
    matches: Mapping[str, str]

    @property
    def is_foreign(self) -> np.ndarray:
        """Masks the speech."""
        return self.speech.index >= len(self.native.dataset)


def native_of(prepared: Prepared) -> Prepared:
    return prepared.native if isinstance(prepared, Mixed) else prepared


def to_test_on(study: Study, native: Prepared, dataset: "Dataset") -> Mixed:
    """Put a file to test on after the study's tokens. Only the vowels that the study matches have a right answer."""
    foreign = _prepared_alike(dataset, native, study, study.split.test_where)
    return _mixed(native, foreign, _checked(study.matches, native, foreign), lambda label: label + MARK, True)


def to_continue_on(study: Study, native: Prepared, dataset: "Dataset") -> Mixed:
    """Return a second language's tokens alone. Unless the study matches vowels, those of equal symbols are the same."""
    foreign, known = _prepared_alike(dataset, native, study), native.speech.vowel.names
    equal = {label: label for label in foreign.tokens.vowel.names if label in native.tokens.vowel.names}
    matches = _checked(study.matches or equal, native, foreign)
    if len(set(matches.values())) < len(matches):
        raise InputError("Two vowels of a second language cannot be the same vowel of the first. Leave one unmatched.")

    def apart(label: str) -> str:
        return label + MARK if label in known and matches.get(label) != label else label

    return _mixed(native, foreign, matches, apart, False)


def _prepared_alike(dataset: "Dataset", native: Prepared, study: Study, filters: tuple[Filter, ...] = ()) -> Prepared:
    """Measure and clean it as the study does, as far as that names no column, vowel or token of the study's own."""
    own = native.preparation
    if (
        dataset.source.checksums
        and dataset.source.checksums == native.dataset.source.checksums
        and dataset.source.sheet == native.dataset.source.sheet
    ):
        raise InputError(
            f"{dataset.name} is the study's own data, so nothing in it would be new. Test on a group of it instead."
        )
    points = own.points if set(map(point_name, own.points)) <= set(dataset.tracks.points) else ()
    settings = Preparation(points=points, strip_stress=own.strip_stress, outlier_distance=own.outlier_distance)
    foreign = prepare(dataset, settings.replace(filters=filters, require=tuple(set(own.require) & dataset.cues.keys())))
    foreign.require_tokens()
    for cues in study.cues:
        if (
            any(native.tokens.cue(cue).order is not None for cue in cues)
            and dataset.tracks.points != native.tokens.tracks.points
        ):
            raise InputError(f"DCT cues need {dataset.name} measured at the same time points as the data.")
        try:
            foreign.tokens.has_all(cues)
        except InputError as error:
            raise InputError(f"{dataset.name}: {error}") from error
    return foreign


def _checked(matches: Mapping[str, str], native: Prepared, foreign: Prepared) -> dict[str, str]:
    """Return the matches that name a vowel, or refuse one of a vowel that is not there."""
    found = {tidy(theirs): tidy(ours) for theirs, ours in matches.items() if ours}
    if unknown := sorted(set(found) - set(foreign.speech.vowel.names)):
        there = listed(foreign.speech.vowel.names, 20)
        raise InputError(f"{foreign.dataset.name} has no vowel {quoted(unknown[0])} to match. It has {there}.")
    if unknown := sorted(set(found.values()) - set(native.tokens.vowel.names)):
        raise InputError(f"A vowel is matched with {quoted(unknown[0])}, which is none of the study's vowels.")
    return found


def _mixed(
    native: Prepared, foreign: Prepared, matches: dict[str, str], apart: Callable[[str], str], has_native: bool
) -> Mixed:
    from core.reading.stacking import stacked

    shift, clash = len(native.dataset), set(native.dataset.talker.names) & set(foreign.dataset.talker.names)

    def talkers(labels: Labels) -> Labels:
        return labels.renamed(lambda name: name + MARK) if clash else labels

    vowel = foreign.dataset.vowel.renamed(lambda label: apart(foreign.preparation.vowel_name(label)))
    marked = replace(foreign.dataset, talker=talkers(foreign.dataset.talker), vowel=vowel)
    dataset = stacked([native.dataset, marked], native.dataset.source)
    dataset = replace(dataset, base=native.dataset.base or native.dataset, added=native.dataset.added)
    own = foreign.speech
    theirs = replace(own, index=own.index + shift, talker=talkers(own.talker), vowel=own.vowel.renamed(apart))
    parts = [native.speech, theirs] if has_native else [theirs]
    index, names = (
        np.concatenate([part.index for part in parts]),
        dict.fromkeys(cue for part in parts for cue in part.cues),
    )
    speech = Tokens(
        dataset,
        index,
        Labels.concatenate([part.talker for part in parts]),
        Labels.concatenate([part.vowel for part in parts]),
        {cue: np.concatenate([part.cues.get(cue, np.full(len(part), np.nan)) for part in parts]) for cue in names},
        dataset.tracks.take(index),
        parts[0].points,
    )
    kept = np.concatenate([native.kept, foreign.kept]) if has_native else foreign.kept
    excluded = {f"{reason} (in {foreign.dataset.name})": rows + shift for reason, rows in foreign.excluded.items()}
    return Mixed(
        dataset,
        native.preparation,
        speech,
        kept,
        speech.take(np.flatnonzero(kept)),
        native.excluded | excluded if has_native else excluded,
        native.lapsed,
        native=native,
        foreign=foreign,
        labels_in_file={apart(label): label for label in own.vowel.names},
        matches={apart(label): same for label, same in matches.items()},
    )
