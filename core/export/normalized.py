"""The tokens with their normalized values beside the file's own columns."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from core.data.columns import as_column
from core.data.preparation import Prepared
from core.data.source import FREQUENCIES
from core.errors import InputError, Unsupported
from core.export.spreadsheets import write_csv
from core.export.writing import write_files
from core.monitor import Monitor
from core.normalization import ACCOUNTS
from core.normalization.coverage import coverage
from core.study import Study
from core.words import counted


class Normalized(NamedTuple):
    table: pa.Table
    notes: list[str]


def normalized_table(study: Study, prepared: Prepared, monitor: Monitor | None = None) -> Normalized:
    """A row per token, in the file's order. Each talker's parameters come from the whole speech, filters aside."""
    monitor = monitor or Monitor()
    dataset, tokens = prepared.dataset, prepared.tokens
    whole = len(tokens) == len(dataset)
    columns = {name: column if whole else column.take(tokens.index) for name, column in dataset.table.items()}
    notes = []

    def add(name: str, values: np.ndarray | pa.ChunkedArray) -> None:
        while name in columns:
            name += "_new"
        columns[name] = pa.array(values, from_pandas=True) if isinstance(values, np.ndarray) else values

    if dataset.mapping.get("talker") not in columns:
        add("talker", as_column(tokens.talker))
    if dataset.mapping.get("vowel") not in columns or not set(tokens.vowel.names) <= set(dataset.vowel.names):
        add("vowel", as_column(tokens.vowel))
    for cue, values in tokens.cues.items():
        if dataset.mapping.get(cue) not in columns or (prepared.preparation.points and cue in tokens.tracks.values):
            add(cue, values)

    for i, name in enumerate(study.normalizers):
        monitor.progress(i / len(study.normalizers), "Normalizing")
        normalizer = study.normalizer(name, prepared)
        try:
            values_of = {cue: normalizer.apply(cue) for cue in _cues(study, name, tokens.cues)}
        except Unsupported as reason:
            if len(study.normalizers) == 1:
                raise InputError(f"{name} cannot be applied: {reason}.") from reason
            notes.append(f"Skipped {name}: {reason}.")
            continue
        for cue, values in values_of.items():
            add(f"{cue}_{name}", values)
            if len(lost := np.flatnonzero(np.isnan(values) & tokens.has(cue))):
                cause = normalizer.why_undefined(cue, lost)
                notes.append(f"{cue}_{name} is empty for {counted(len(lost), 'token')}: {cause}.")
    sample = coverage(prepared)
    if sample.distorts(study.normalizers):
        add("distorted_talker", as_column(tokens.talker.renamed(lambda talker: sample.faults.get(talker, ""))))
    return Normalized(pa.table(columns), notes + sample.notes(study.normalizers))


def export_normalized(study: Study, prepared: Prepared, path: Path, monitor: Monitor) -> list[str]:
    table, notes = normalized_table(study, prepared, monitor)
    monitor.progress(0.9, f"Writing {path.name}")
    write_files({path: lambda file: write_csv(table, file, monitor)}, study.sources)
    return notes


def _cues(study: Study, name: str, present: dict[str, np.ndarray]) -> Sequence[str]:
    account = ACCOUNTS[name]
    cues = [cue for cue in FREQUENCIES if cue in present and cue in account.cues]
    cues += ["duration"] if "duration" in present and (account.centres_duration or study.duration != "account") else []
    dynamic = (cue for cue_set in study.cues for cue in cue_set if cue[:2] in account.cues and len(cue) > 2)
    return [*cues, *dict.fromkeys(dynamic)]
