"""A dataset with the joins, cuts and recoding that its source asks for."""

from dataclasses import replace

from core import limits
from core.data.dataset import Dataset
from core.data.notation import as_column
from core.data.recoding import caught_by, groups_of, recoded
from core.data.source import Source
from core.errors import NoSuchValue
from core.monitor import Monitor
from core.reading.joining import joined, read_side_tables
from core.words import listed


def with_additions(dataset: Dataset, source: Source, monitor: Monitor) -> Dataset:
    """Add to a dataset as a source says, in place of what was added before. Its own files are not read again.

    A cut or a rule whose column has gone is passed over, and named in `lapsed`.
    """
    dataset = base = dataset.base or dataset
    if not (source.joins or source.cuts or source.recodes):
        return base
    joins, rules, lapsed = [], [], []
    for join in source.joins:
        dataset, settled = joined(dataset, read_side_tables(join, monitor), join)
        joins.append(settled)
    for cut in source.cuts:
        try:
            groups = groups_of(cut, dataset)
            note = f"Cut {cut.column} into the groups {listed(filter(None, groups.names), 8)}."
            dataset = dataset.with_columns({cut.name: as_column(groups)}, note)
        except NoSuchValue as error:
            lapsed.append(f"No longer applies: cutting {cut.column}. {error}")
    for rule in source.recodes:
        try:
            caught_by(rule, dataset)
            rules.append(rule)
        except NoSuchValue as error:
            lapsed.append(f"No longer applies: {rule.describe()}. {error}")
    dataset = recoded(dataset, rules) if rules else dataset
    limits.require_at_most(len(dataset.table), limits.COLUMNS, "columns", dataset.name)
    source = base.source.replace(joins=tuple(joins), cuts=source.cuts, recodes=source.recodes)
    return replace(dataset, source=source, base=base, lapsed=tuple(lapsed))
