"""What a study found, and its tidy tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations, groupby

import numpy as np
import pandas as pd

from core.analyses import wanted
from core.data.preparation import Prepared
from core.evaluation import breakdowns
from core.evaluation.cells import Cell, CellKey
from core.evaluation.design import Design
from core.evaluation.foreign import Mixed, native_of
from core.evaluation.grid import Grid
from core.evaluation.intervals import Interval
from core.evaluation.left_out import LeftOut
from core.models.variants import Variant
from core.normalization.coverage import Coverage, coverage
from core.study import Study
from core.tables import Columns, in_pieces, stack
from core.words import listed

ON_REQUEST = ("trajectories", "predictions")
# A vowel tested on fewer tokens than this has a very uncertain accuracy.
_FEW_TOKENS = 5


@dataclass(frozen=True, eq=False)
class Results:
    # With the checksums of the data as it was read.
    study: Study
    design: Design
    grid: Grid
    # The tables of the further analyses, and what they left out. One with a `decision` column holds both rules.
    analyses: dict[str, pd.DataFrame] = field(default_factory=dict)
    analysis_notes: tuple[str, ...] = ()
    complete: bool = False
    # Those of the second language.
    second: "Results | None" = None

    @property
    def prepared(self) -> Prepared:
        """The study's own tokens, without any other speech."""
        return native_of(self.design.prepared)

    def deciding_by(self, decision: str) -> "Results":
        """Return the same results under "criterion" or "luce". Nothing is trained again."""
        return self.deciding_as(self.study.deciding_by(decision).checked())

    def deciding_as(self, study: Study) -> "Results":
        """Return the same results under the decision rules that another study's listeners name."""
        study = self.study.deciding_as(study)
        if study == self.study:
            return self
        second = self.second.deciding_as(study) if self.second else None
        return replace(self, study=study, grid=self.grid.deciding_by(study.decisions), second=second)

    def difference(self, first: CellKey, second: CellKey) -> Interval:
        """Return the first cell's accuracy minus the second's, with its 95% interval, paired by talker."""
        return self.grid.cells[first].estimate.minus(self.grid.cells[second].estimate)

    def leaders(self, keys: list[CellKey]) -> list[CellKey]:
        """Return those of the cells that could be the best: the most accurate, and any not clearly behind it."""
        best = max(keys, key=lambda key: self.grid.cells[key].accuracy, default=None)
        return [key for key in keys if best and self.difference(key, best).high >= 0]

    @cached_property
    def variants(self) -> dict[str, Variant]:
        """The study's listeners, by their names in the tables."""
        return self.study.variants

    @cached_property
    def summary(self) -> pd.DataFrame:
        return pd.DataFrame([self._summary_row(cell) for cell in self.grid.cells.values()])

    @cached_property
    def left_out(self) -> LeftOut:
        return LeftOut.of_design(self.design)

    @cached_property
    def coverage(self) -> Coverage:
        return coverage(self.prepared)

    @cached_property
    def notes(self) -> list[str]:
        """All that a reader of the accuracies should know."""
        notes = [self.study.note] if self.study.note else []
        if len(set(self.study.decisions.values())) > 1:
            notes.append("The listeners answer by different decision rules, which alone can part them by ten points.")
        notes += self.coverage.notes(self.study.chosen_accounts)
        notes += self._other_speech_notes()
        notes += self._skip_notes()
        notes += self._rare_vowel_notes()
        notes += self._listener_notes()
        if labelled := [each.name for each in self.study.chosen_accounts if each.needs_labels]:
            notes.append(f"* Uses the test talker's vowel labels, which a listener would not have: {listed(labelled)}.")
        return list(dict.fromkeys([*notes, *self.analysis_notes, *self.left_out.notes()]))

    def _listener_notes(self) -> list[str]:
        """Return the cells' notes. One that holds under only some of the accounts names those."""
        under: dict[str, dict[str, None]] = {}
        for key, cell in self.grid.cells.items():
            for note in cell.notes:
                under.setdefault(note, {})[key.normalizer] = None
        count = len({key.normalizer for key in self.grid.cells})
        return [note if len(names) == count else f"Under {listed(names)}: {note}" for note, names in under.items()]

    def table_names(self, extras: Iterable[str] = ()) -> list[str]:
        """List the tables that these results have. `extras` are those of ON_REQUEST to include."""
        models = [cell.folds[0].model for cell in self.grid.cells.values()]
        names = ["summary", "folds", "by_vowel", "by_talker", "confusion"]
        if any(self._pairs()):
            names.append("differences")
        names += sorted({self.variants[key.model].listener.table for key in self.grid.cells})
        names += [name for name in extras if name != "trajectories" or any(len(model.trials) for model in models)]
        if self.grid.skipped:
            names.append("skipped")
        if self.coverage.distorts(self.study.chosen_accounts):
            names.append("distorted_talkers")
        return [*names, *self.analyses, "dropped", "normalizers"]

    def table(self, name: str) -> pd.DataFrame:
        """Return one of the tables that `table_names` lists."""
        whole = self._whole_table(name)
        return stack(list(self._parts(name))) if whole is None else whole

    def pieces(self, name: str) -> Iterable[pd.DataFrame]:
        """Return the same table in pieces. The largest tables would not fit in memory whole."""
        whole = self._whole_table(name)
        return in_pieces(self._parts(name)) if whole is None else [whole]

    def _whole_table(self, name: str) -> pd.DataFrame | None:
        """Return a table that is made in one piece, or None for one that is made cell by cell."""
        if name == "summary":
            return self.summary
        if name in self.analyses:
            table = self.analyses[name]
            if "decision" not in table:
                return table
            return table[table["decision"] == table["model"].map(self.study.decisions)].reset_index(drop=True)
        if name == "differences":
            return pd.DataFrame([self._difference_row(*pair) for pair in self._pairs()])
        if name == "skipped":
            return pd.DataFrame([key._asdict() | {"reason": reason} for key, reason in self.grid.skipped.items()])
        if name == "distorted_talkers":
            return pd.DataFrame(list(self.coverage.faults.items()), columns=["talker", "reason"])
        if name == "dropped":
            return self.left_out.table()
        if name == "normalizers":
            fields = ("name", "family", "formula", "source", "needs_labels")
            return pd.DataFrame([{f: getattr(each, f) for f in fields} for each in self.study.chosen_accounts])
        return None

    def _parts(self, name: str) -> Iterator[Columns]:
        for cell in self.grid.cells.values():
            is_learned = self.variants[cell.key.model].listener.table == name
            breakdown = breakdowns.learned if is_learned else breakdowns.BREAKDOWNS.get(name)
            if breakdown:
                yield from (cell.key._asdict() | part for part in breakdown(cell))

    def _summary_row(self, cell: Cell) -> Columns:
        key, condition = cell.key, cell.condition
        hz = key._replace(normalizer="hz")
        from_hz = self.difference(key, hz) if hz in self.grid.cells else Interval(np.nan, np.nan, np.nan)
        published = dict.fromkeys((figures.column for figures in self.study.published), np.nan)
        for figures in self.study.published:
            if (figures.cues, figures.subset) == (key.cues, key.subset):
                published[figures.column] = figures.accuracy.get(key.normalizer, np.nan)
        return key._asdict() | {
            "accuracy": cell.accuracy,
            "ci_low": cell.interval[0],
            "ci_high": cell.interval[1],
            "chance": condition.chance,
            "n_train": round(np.mean([fold.n_train for fold in cell.folds])),
            "n_test": len(condition.tested),
            **published,
            "difference_from_hz": from_hz.value,
            "difference_low": from_hz.low,
            "difference_high": from_hz.high,
            "decision": cell.decision,
            "counting": condition.counting,
            "ci_unit": cell.interval_unit,
            "split": self.design.folds.kind,
            "folds": len(cell.folds),
            "sd_folds": _sd(cell.fold_accuracies.mean(1)),
            "learners": cell.learners,
            "sd_learners": _sd(cell.fold_accuracies.mean(0)),
            "n_tokens": len(condition.rows),
            "n_left_out": condition.left_out,
            "separability": cell.separability,
            "family": self.study.accounts[key.normalizer].family,
            "needs_labels": self.study.accounts[key.normalizer].needs_labels,
            "note": " ".join(cell.notes),
        }

    def _pairs(self) -> Iterator[tuple[CellKey, CellKey]]:
        """Yield the cells that differ in their account alone, and then those that differ in listener or cue set."""
        for part in ("normalizer", "model", "cues"):

            def rest(key: CellKey, part: str = part) -> CellKey:
                return key._replace(**{part: ""})

            for _, keys in groupby(sorted(self.grid.cells, key=rest), rest):
                yield from ((later, earlier) for earlier, later in combinations(keys, 2))

    def _difference_row(self, first: CellKey, second: CellKey) -> Columns:
        minus = {f"minus_{part}": getattr(second, part) for part in ("model", "normalizer", "cues")}
        value, low, high = self.difference(first, second)
        return first._asdict() | minus | {"difference": value, "ci_low": low, "ci_high": high}

    def _other_speech_notes(self) -> list[str]:
        mixed = self.second.design.prepared if self.second else self.design.prepared
        if not isinstance(mixed, Mixed):
            condition = self.design.conditions[-1]
            unmatched = condition.vowel.take(condition.tested[~condition.counted]).names
            return (
                [f"Tested, but in no accuracy, since no training token has them: {listed(unmatched, 30)}."]
                if unmatched
                else []
            )
        name, labels = mixed.foreign.dataset.name, mixed.labels_in_file
        pairs = [
            labels[own] if labels[own] == same else f"{labels[own]} = {same}" for own, same in mixed.matches.items()
        ]
        notes = coverage(mixed.foreign).notes(self.study.chosen_accounts)
        theirs, ours = (len(each.speech.vowel.names) for each in (mixed.foreign, mixed.native))
        distorted = [each.title for each in self.study.chosen_accounts if each.needs_all_vowels]
        if 3 * theirs <= 2 * ours and distorted:
            notes.append(
                f"{name} has {theirs} vowels to the data's {ours}. Unless they span the same space, that distorts its "
                f"talkers' values under {listed(distorted, 4)}, but not under Inferred."
            )
        if self.second:
            shared = (
                f"shares {listed(pairs, 30)} with the first" if pairs else "shares no vowel, so the first cannot change"
            )
            return [
                *notes,
                f"The second language, {name}, {shared}.",
                *self.second._skip_notes(),
                *mixed.foreign.notes(),
            ]
        if pairs:
            return [*notes, f"The accuracy on {name} is over the matched vowels only: {listed(pairs, 30)}."]
        equal = [label for label in labels.values() if label in mixed.native.tokens.vowel.names]
        hint = f" Both have the symbols {listed(equal, 30)}." if equal else ""
        return [
            *notes,
            f"No vowel of {name} is matched with one of the data, so there are confusions but no accuracy.{hint}",
        ]

    def _skip_notes(self) -> list[str]:
        skipped: dict[tuple[str, str], dict[str, None]] = {}
        for key, reason in self.grid.skipped.items():
            where = key.cues if key.subset == "all" else f"{key.cues} ({key.subset})"
            skipped.setdefault((key.normalizer, reason), {})[where] = None
        return [f"Skipped {name} for {listed(where, 3)}: {reason}." for (name, reason), where in skipped.items()]

    def _rare_vowel_notes(self) -> list[str]:
        vowel = (self.prepared if isinstance(self.design.prepared, Mixed) else self.design).tokens.vowel
        counts = vowel.counts()
        rare = [vowel.names[v] for v in np.flatnonzero((counts < _FEW_TOKENS) & (10 * counts < counts.max()))]
        if not rare or self.study.counting == "tokens":
            return []
        return [f"Under {_FEW_TOKENS} tokens, yet weighed like any vowel: {listed(rare)}. Filter out a stray label."]


def usual_tables(study: Study) -> list[str]:
    """List the tables that a study will have, as far as that is known before it runs."""
    names = ["summary", "folds", "by_vowel", "by_talker", "confusion", "dropped", "normalizers"]
    if len(study.normalizers) * len(study.models) * len(study.cues) > 1:
        names.append("differences")
    return [
        *names,
        *(model.table for model in study.models),
        *(name for analysis in wanted(study) for name in analysis.titles),
    ]


def _sd(values: np.ndarray) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else np.nan
