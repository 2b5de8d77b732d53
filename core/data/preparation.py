"""Which tokens a study keeps, and under which vowel labels. The dataset itself never changes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
import numpy as np

from core.data import transcription
from core.data.labels import Labels, tidy
from core.data.tokens import Tokens
from core.errors import InputError
from core.settings import Settings, about
from core.words import counted, listed, quoted

if TYPE_CHECKING:
    from core.data.dataset import Dataset


class Filter(Settings, frozen=True, omit_defaults=True):
    """On a column, a role or a cue. Labels are as the file has them, before any renaming."""

    column: str
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None


class Preparation(Settings, frozen=True):
    filters: tuple[Filter, ...] = ()
    # Time points whose geometric mean stands for a token.
    points: tuple[str, ...] = ()
    # Cues that a token must have.
    require: tuple[str, ...] = ()
    # Single tokens, counted from 1 in the order of the files.
    exclude: tuple[Annotated[int, msgspec.Meta(ge=1)], ...] = ()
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
            ge=0,
            le=100,
        ),
    ] = 0.0
    min_tokens: Annotated[
        int,
        about("Minimum tokens", "Exclude talkers with fewer tokens than this of any vowel. 0 is off.", ge=0, le=10**6),
    ] = 0

    def vowel_name(self, label: str) -> str:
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
    tokens: Tokens
    # Positions in the dataset, by the first reason that applied.
    excluded: dict[str, np.ndarray]

    def labels(self, column: str) -> Labels:
        """A column's values for the tokens that were kept."""
        return self.tokens.vowel if column == "vowel" else self.dataset.labels(column).take(self.tokens.index)

    def without(self, rows: np.ndarray, reason: str) -> "Prepared":
        if not rows.any():
            return self
        excluded = self.excluded | {
            reason: np.concatenate([self.excluded.get(reason, np.zeros(0, int)), self.tokens.index[rows]])
        }
        return replace(self, tokens=self.tokens.take(np.flatnonzero(~rows)), excluded=excluded)

    def notes(self) -> list[str]:
        """All that was dropped, missing or assumed, as sentences."""
        dataset = self.dataset
        notes = [f"{counted(count, 'row')} dropped: {reason}." for reason, count in dataset.dropped_counts().items()]
        notes += [f"{counted(len(rows), 'token')} excluded: {reason}." for reason, rows in self.excluded.items()]
        for cue, reason, count, first in dataset.missing:
            if cue in dataset.cues or reason != "empty or undefined":
                notes += [f"{cue} is missing in {counted(count, 'row')}: {reason} (first at {first})."]
        return [*notes, *dataset.notes]

    def summary(self) -> dict[str, Any]:
        """What `vowelgui inspect --json` prints."""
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
            "mapping": dataset.mapping,
            "time_points": list(tokens.tracks.points),
            "vowel_labels": list(tokens.vowel.names),
            "notes": list(dataset.notes),
        }


def prepare(dataset: "Dataset", settings: Preparation) -> Prepared:
    cues = dataset.cues | (dataset.tracks.average(settings.points) if settings.points else {})
    _require_values("vowel", dataset.vowel, tuple(settings.rename))
    vowel = dataset.vowel.renamed(settings.vowel_name)
    tokens = Tokens(np.arange(len(dataset)), dataset.talker, vowel, cues, dataset.tracks)
    prepared = Prepared(dataset, settings, tokens, {})

    for rule in settings.filters:
        rejected, reason = _rejected(dataset, cues, rule)
        prepared = prepared.without(rejected[prepared.tokens.index], reason)
    for cue in settings.require:
        prepared = prepared.without(~prepared.tokens.has(cue), f"no {cue}")
    if settings.exclude:
        if max(settings.exclude) > len(dataset):
            raise InputError(f"Token {max(settings.exclude)} cannot be excluded: there are only {len(dataset):,}.")
        prepared = prepared.without(np.isin(prepared.tokens.index + 1, settings.exclude), "excluded by hand")
    if settings.outlier_distance:
        far = _distances(prepared.tokens) > settings.outlier_distance
        prepared = prepared.without(far, f"outlier (Mahalanobis distance over {settings.outlier_distance:g})")
    if settings.min_tokens:
        reason = f"talker has fewer than {counted(settings.min_tokens, 'token')} of some vowel"
        prepared = prepared.without(_of_sparse_talkers(prepared.tokens, settings.min_tokens), reason)
    return prepared


def _rejected(dataset: "Dataset", cues: dict[str, np.ndarray], rule: Filter) -> tuple[np.ndarray, str]:
    from core.data.columns import as_column
    from core.data.numbers import read_numbers

    rejected, conditions = np.zeros(len(dataset), bool), []
    for names, word in ((rule.keep, "is not"), (rule.drop, "is")):
        if names:
            labels, names = dataset.labels(rule.column), tuple(map(tidy, names))
            _require_values(rule.column, labels, names)
            rejected |= labels.among(names) == (word == "is")
            conditions.append(f"{word} {listed((name or '(empty)' for name in names), 4).replace(' and ', ' or ')}")
    if rule.minimum is not None or rule.maximum is not None:
        low = -np.inf if rule.minimum is None else rule.minimum
        high = np.inf if rule.maximum is None else rule.maximum
        if (values := cues.get(rule.column)) is None:
            values = read_numbers(as_column(dataset.labels(rule.column)), dataset.source.decimal).values
        rejected |= ~((values >= low) & (values <= high))
        conditions.append(f"is not within {low:g} to {high:g}")
    return rejected, f"filter: {rule.column} {', or '.join(conditions)}"


def _require_values(column: str, labels: Labels, names: tuple[str, ...]) -> None:
    """A mistyped value would otherwise change the data in silence."""
    if unknown := sorted(set(names) - set(labels.names)):
        raise InputError(f"{quoted(column)} has no value {quoted(unknown[0])}. It has {listed(labels.names, 12)}.")


def _distances(tokens: Tokens) -> np.ndarray:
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
    cell = tokens.cells()
    size = np.bincount(cell)[cell]
    # Each token of a large enough cell adds its share of that one vowel.
    vowels_covered = np.bincount(tokens.talker.codes, (size >= minimum) / size)
    return (np.rint(vowels_covered) < len(tokens.vowel.names))[tokens.talker.codes]
