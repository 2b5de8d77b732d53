"""Which tokens a study keeps, and under which vowel labels. The dataset itself never changes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
import numpy as np

from core.data import transcription
from core.data.cues import split_name
from core.data.exclusions import Exclusion, TokenMark, as_numbers
from core.data.labels import Labels, tidy
from core.data.matching import rejected_by
from core.data.rules import Filter, require_values
from core.data.tokens import Tokens
from core.data.tracks import AT_MIDDLE
from core.errors import InputError, NoSuchValue
from core.settings import Settings, about
from core.words import counted

if TYPE_CHECKING:
    from core.data.dataset import Dataset


# A rule under `cleaning` acts before normalizing, and one under `filters` after.
Stage = Literal["cleaning", "filters"]
STAGES: tuple[Stage, ...] = ("cleaning", "filters")


class Preparation(Settings, frozen=True):
    """All but `filters` say what counts as a talker's speech, and so bear on the normalized values."""

    cleaning: tuple[Filter, ...] = ()
    filters: tuple[Filter, ...] = ()
    # Time points whose geometric mean stands for a token.
    points: tuple[str, ...] = ()
    # Cues that a token must have.
    require: tuple[str, ...] = ()
    # Single tokens.
    exclude: tuple[Exclusion, ...] = ()
    rename: dict[str, str] = msgspec.field(default_factory=dict)
    strip_stress: Annotated[bool, about("Strip stress", "Merge ARPAbet's AH0, AH1 and AH2 into AH.")] = False
    ipa_from: Annotated[
        Literal["none", "arpabet", "x-sampa"], about("IPA from", "Show labels written in this notation as IPA.")
    ] = "none"
    outlier_distance: Annotated[
        float,
        about(
            "Outliers past",
            "Exclude a token whose F1 and F2 lie past this Mahalanobis distance from the mean of its talker and vowel. "
            "0 is off. No token can lie past 3 in a group of fewer than 11.",
            step=0.5,
            ge=0,
            le=100,
        ),
    ] = 0.0
    min_tokens: Annotated[
        int,
        about("Minimum tokens", "Exclude talkers with fewer tokens than this of any vowel. 0 is off.", ge=0, le=10**6),
    ] = 0

    def vowel_name(self, label: str) -> str:
        """Return what a vowel of the file is called in the study."""
        if label in self.rename:
            return tidy(self.rename[label]) or label
        label = transcription.strip_stress(label) if self.strip_stress else label
        convert: dict[str, Callable[[str], str]] = {
            "none": str,
            "arpabet": transcription.arpabet_to_ipa,
            "x-sampa": transcription.xsampa_to_ipa,
        }
        return tidy(convert[self.ipa_from](label))


@dataclass(frozen=True, eq=False)
class Prepared:
    dataset: "Dataset"
    preparation: Preparation
    # What cleaning leaves: the tokens that talkers are normalized on.
    speech: Tokens
    # Those of them that pass the filters, as a mask and as tokens. Only these are analysed.
    kept: np.ndarray
    tokens: Tokens
    # Positions in the dataset, by the first reason that applied.
    excluded: dict[str, np.ndarray]
    # Sentences on the settings that no longer apply to the data, and so were passed over.
    lapsed: tuple[str, ...] = ()

    def labels(self, column: str) -> Labels:
        """Return a column's values for the tokens that were kept."""
        return self.tokens.vowel if column == "vowel" else self.dataset.labels(column).take(self.tokens.index)

    def filtered(self, rejected: np.ndarray, reason: str) -> "Prepared":
        """Leave the masked tokens of the speech out of the analysis. They still normalize their talker."""
        rejected = rejected & self.kept
        if not rejected.any():
            return self
        positions = np.concatenate([self.excluded.get(reason, np.zeros(0, int)), self.speech.index[rejected]])
        kept = self.kept & ~rejected
        tokens = self.speech.take(np.flatnonzero(kept))
        return replace(self, kept=kept, tokens=tokens, excluded=self.excluded | {reason: positions})

    def cleaned(self, rejected: np.ndarray, reason: str) -> "Prepared":
        """Remove the masked tokens from the speech altogether."""
        if not rejected.any():
            return self
        filtered = self.filtered(rejected, reason)
        kept = self.kept[~rejected]
        speech = filtered.tokens if kept.all() else self.speech.take(np.flatnonzero(~rejected))
        return replace(filtered, speech=speech, kept=kept)

    def require_tokens(self) -> None:
        """Refuse to go on with no tokens, saying where they went."""
        if not len(self.tokens):
            reasons = [f"{reason} ({len(rows):,})" for reason, rows in self.excluded.items()]
            raise InputError(f"No tokens are left. Excluded: {'; '.join(reasons)}.")

    @property
    def _reading_notes(self) -> list[str]:
        return [note for note in self.dataset.notes if not (self.preparation.points and AT_MIDDLE in note)]

    def notes(self) -> list[str]:
        """Say in sentences all that was dropped, missing or assumed."""
        dataset = self.dataset
        notes = [f"{counted(count, 'row')} dropped: {reason}." for reason, count in dataset.dropped_counts().items()]
        notes += [f"{counted(len(rows), 'token')} excluded: {reason}." for reason, rows in self.excluded.items()]
        for cue, reason, count, first in dataset.missing:
            if cue in dataset.cues or reason != "empty or undefined":
                notes += [f"{cue} is missing in {counted(count, 'row')}: {reason} (first at {first})."]
        return [*dataset.lapsed, *self.lapsed, *notes, *self._reading_notes, *dataset.added]

    def summary(self) -> dict[str, Any]:
        """Return what `vowelgui inspect --json` prints."""
        dataset, tokens = self.dataset, self.tokens
        columns = {role: c if c in dataset.table else c.partition("[")[0] for role, c in dataset.mapping.items()}
        if "start" in columns:
            columns["duration"] = f"{columns['end']} - {columns['start']}"
        cues = {}
        for cue, values in tokens.cues.items():
            total, rows = dataset.total_over_rows(cue)
            if count := int(tokens.has(cue).sum()):
                cues[cue] = {"n": count, "mean": float(np.nanmean(values)), "mean_over_rows": total / rows}
        dropped = dataset.dropped_counts() | {reason: len(rows) for reason, rows in self.excluded.items()}
        return {
            "rows": dataset.rows,
            "tokens": len(tokens),
            "talkers": len(tokens.talker.names),
            "vowels": len(tokens.vowel.names),
            "columns": columns,
            "cues": cues,
            "dropped": [{"reason": reason, "count": count} for reason, count in dropped.items()],
            "missing": [dict(zip(("cue", "reason", "count", "first"), m, strict=True)) for m in dataset.missing],
            "other_cues": dataset.other_cues,
            "mapping": dataset.mapping,
            "time_points": list(tokens.tracks.points),
            "vowel_labels": list(tokens.vowel.names),
            "notes": [*dataset.lapsed, *self._reading_notes, *dataset.added],
        }


def prepare(dataset: "Dataset", settings: Preparation) -> Prepared:
    """Rename the vowels, clean the tokens, and mark those that pass the filters."""
    require_values("vowel", dataset.vowel, tuple(settings.rename))
    tokens = Tokens.of(dataset, dataset.vowel.renamed(settings.vowel_name), settings.points)
    prepared = Prepared(dataset, settings, tokens, np.ones(len(tokens), bool), tokens, {})

    for rule in settings.cleaning:
        prepared = prepared.cleaned(rejected_by(rule, tokens)[prepared.speech.index], reason_of(rule, "cleaning"))
    for cue in settings.require:
        prepared = prepared.cleaned(~prepared.speech.has(cue), f"no {cue}")
    if settings.exclude:
        numbers = as_numbers(settings.exclude, dataset)
        if isinstance(numbers[-1], TokenMark):
            raise NoSuchValue(f"An excluded token is not in the data: {numbers[-1].describe()}.")
        prepared = prepared.cleaned(np.isin(prepared.speech.index + 1, np.array(numbers)), "excluded by hand")
    if settings.outlier_distance:
        far = _distances(prepared.speech) > settings.outlier_distance
        prepared = prepared.cleaned(far, f"outlier (Mahalanobis distance over {settings.outlier_distance:g})")
    if settings.min_tokens:
        reason = f"talker has fewer than {counted(settings.min_tokens, 'token')} of some vowel"
        prepared = prepared.cleaned(_of_sparse_talkers(prepared.speech, settings.min_tokens), reason)
    for rule in settings.filters:
        prepared = prepared.filtered(rejected_by(rule, tokens)[prepared.speech.index], reason_of(rule, "filters"))
    return prepared


def reason_of(rule: Filter, stage: Stage) -> str:
    """Return the reason under which a rule's tokens are listed."""
    return f"{'filter' if stage == 'filters' else 'cleaning'}: {rule.describe()}"


def usual_stage(column: str, dataset: "Dataset", cue_sets: Iterable[Iterable[str]]) -> Stage:
    """Say where a new rule belongs: one on a cue removes bad measurements, and any other chooses what to study."""
    in_use = {split_name(name)[0].casefold() for cues in cue_sets for name in cues}
    return "cleaning" if dataset.holds_cue(column) or column.casefold() in in_use else "filters"


def _distances(tokens: Tokens) -> np.ndarray:
    """Return each token's Mahalanobis distance in F1 and F2 from the mean of its talker and vowel."""
    from core.gaussians import moments

    x = np.column_stack([tokens.cues["F1"], tokens.cues["F2"]])
    whole = ~np.isnan(x).any(1)
    distances = np.zeros(len(x))
    if whole.any():
        cell, x = tokens.cells()[whole], x[whole]
        _, means, covariances = moments(x, cell, int(cell.max()) + 1)
        offsets = x - means[cell]
        squares = np.einsum("ni,nij,nj->n", offsets, np.linalg.pinv(covariances, hermitian=True)[cell], offsets)
        distances[whole] = np.sqrt(np.maximum(squares, 0))
    return distances


def _of_sparse_talkers(tokens: Tokens, minimum: int) -> np.ndarray:
    """Mask the tokens of the talkers who have fewer than so many of some vowel."""
    cell = tokens.cells()
    size = np.bincount(cell)[cell]
    # Each token of a large enough cell adds its share of that one vowel.
    vowels_covered = np.bincount(tokens.talker.codes, (size >= minimum) / size)
    return (np.rint(vowels_covered) < len(tokens.vowel.names))[tokens.talker.codes]
