"""Every row and token that a study does not analyse, with the reason. The window and the exports list the same."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from core.data.preparation import Prepared
from core.errors import InputError
from core.evaluation.design import Design
from core.study import Study
from core.tables import Columns, stack
from core.words import counted, listed


@dataclass(frozen=True, eq=False)
class LeftOut:
    prepared: Prepared
    # Tokens that only some conditions leave out, as positions in the dataset, by reason.
    partly: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def of_design(cls, design: Design) -> "LeftOut":
        tokens, partly = design.tokens, {}
        for condition in design.whole_conditions():
            if condition.left_out:
                reason = f"lacks a cue of {condition.name} (left out of that cue set only)"
                partly[reason] = tokens.index[~tokens.has_all(condition.cues)]
        for condition in design.conditions:
            untestable = condition.untestable
            if len(untestable) and not condition.obstacle:
                vowels = listed(condition.vowel.take(untestable).names, 4, "or")
                reason = f"not tested in {condition.title}: no listener of its fold could learn {vowels}"
                partly[reason] = tokens.index[condition.rows[untestable]]
        return cls(design.prepared, partly)

    @classmethod
    def of_study(cls, study: Study, prepared: Prepared) -> "LeftOut":
        """Find what training would leave out, or only what the preparation does if the study cannot be trained."""
        if study.test_on.files:
            return cls(prepared)
        try:
            return cls.of_design(Design(study, prepared))
        except InputError:
            return cls(prepared)

    def __len__(self) -> int:
        """Count the rows of the table."""
        tokens = (*self.prepared.excluded.values(), *self.partly.values())
        return sum(self.prepared.dataset.dropped_counts().values()) + sum(map(len, tokens))

    def notes(self) -> list[str]:
        notes = [f"{counted(len(rows), 'token')}: {reason}." for reason, rows in self.partly.items()]
        return notes + self.prepared.notes()

    def table(self) -> pd.DataFrame:
        dataset = self.prepared.dataset
        parts: list[Columns] = [
            {"file": file, "row": rows, "token": np.nan, "talker": "", "vowel": "", "reason": reason}
            for file, rows, reason in dataset.dropped
        ]
        for reason, rows in (self.prepared.excluded | self.partly).items():
            file, talker, vowel = (each.take(rows).texts() for each in (dataset.file, dataset.talker, dataset.vowel))
            place = {"file": file, "row": dataset.row_numbers[rows], "token": rows + 1}
            parts.append(place | {"talker": talker, "vowel": vowel, "reason": reason})
        table = stack(parts) if parts else pd.DataFrame(columns=["file", "row", "token", "talker", "vowel", "reason"])
        return table.astype({"token": "Int64"})
