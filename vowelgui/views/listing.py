"""The Data tab's tables: the tokens with their normalized values, and what was left out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from core.data.notation import as_column
from core.data.preparation import Prepared
from core.errors import InputError
from core.evaluation.left_out import LeftOut
from core.export.normalized import normalized_table
from core.study import Study


class Listing(NamedTuple):
    table: pa.Table
    # From a column's name to the numbers that sort it, where the dataset has them already.
    sort_key: Callable[[str], np.ndarray | None] = lambda name: None


def left_out_listing(left_out: LeftOut) -> Listing:
    table = left_out.table()
    return Listing(pa.Table.from_pandas(table[["reason", *table.columns.drop("reason")]], preserve_index=False))


def token_listing(study: Study, prepared: Prepared) -> Listing:
    """List each token's number, talker and vowel, each cue raw and under the study's one account, and then the rest."""
    tokens, dataset, account = prepared.tokens, prepared.dataset, study.normalizers[0]
    if not len(tokens):
        return Listing(pa.table({}))
    try:
        table = normalized_table(study, prepared, points="none").table
    except InputError:
        table = normalized_table(Study(normalizers=("hz",)), prepared, points="none").table
    columns = {"#": tokens.index + 1, "talker": as_column(tokens.talker), "vowel": as_column(tokens.vowel)}
    for cue in sorted(tokens.cues, key=lambda cue: cue not in ("F1", "F2")):
        columns[cue] = pa.array(tokens.cues[cue], from_pandas=True)
        if account != "hz" and f"{cue}_{account}" in table.column_names:
            columns[f"{cue}_{account}"] = table[f"{cue}_{account}"]
    shown = {
        *columns,
        *map(dataset.mapping.get, ("talker", "vowel", *tokens.cues)),
        *(f"{cue}_hz" for cue in tokens.cues),
    }
    rest = [name for name in table.column_names if name not in shown]

    def sort_key(name: str) -> np.ndarray | None:
        # A name such as F1_lobanov may have passed from the file's column to new values.
        is_files_own = name in rest and name in dataset.table and f"{name}_old" not in rest
        return dataset.column(name).sort_key[tokens.index] if is_files_own else None

    return Listing(pa.table(columns | {name: table[name] for name in rest}), sort_key)
