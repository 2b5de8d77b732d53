"""A study's descriptive tables, each worked out when it is first asked for."""

from dataclasses import dataclass, field

import pandas as pd

from core.data.dataset import Dataset
from core.data.lapsed import prepare_leniently
from core.data.notation import find_header
from core.data.preparation import Prepared, prepare
from core.description.corpus import Corpus
from core.description.means import areas, means, talker_means
from core.description.mergers import mergers
from core.description.variation import trends, variation
from core.monitor import Monitor
from core.normalization.coverage import coverage
from core.reading.load import load
from core.study import Describing, Study
from core.words import listed

# By the name of its file.
TABLES = {
    "means": means,
    "talker_means": talker_means,
    "areas": areas,
    "variation": variation,
    "trends": trends,
    "overlap": mergers,
}


@dataclass(eq=False)
class Description:
    corpus: Corpus
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    @classmethod
    def of(
        cls, study: Study, prepared: Prepared, monitor: Monitor | None = None, lenient: bool = False
    ) -> "Description":
        """With `lenient`, a column or a vowel that the data no longer has is passed over, with a note."""
        prepared.require_tokens()
        by, pairs, notes = study.describe.by, study.describe.pairs, list[str]()
        if lenient:
            by = tuple(
                name
                for name in by
                if find_header(name, ["talker", "vowel", *prepared.dataset.others, *prepared.dataset.table])
            )
            pairs = tuple(pair for pair in pairs if set(pair) <= set(prepared.tokens.vowel.names))
            gone = [f"describing by {name}" for name in study.describe.by if name not in by]
            gone += [f"the pair {listed(pair)}" for pair in study.describe.pairs if pair not in pairs]
            notes = [f"No longer applies: {what}, which the data does not have." for what in gone]
        study = study.replace(describe=Describing(by=by, pairs=pairs))
        return cls(Corpus(study, prepared, monitor or Monitor(), dict.fromkeys(notes)))

    @property
    def study(self) -> Study:
        return self.corpus.study

    def table(self, name: str) -> pd.DataFrame:
        """Return one of TABLES. One that the study does not ask for, such as overlap with no pair, is empty."""
        if name not in self._tables:
            self._tables[name] = TABLES[name](self.corpus)
        return self._tables[name]

    @property
    def notes(self) -> list[str]:
        """What a reader of the tables that were made so far should know."""
        return [*coverage(self.corpus.prepared).notes(self.study.chosen_accounts), *self.corpus.notes]


def describe(
    study: Study, dataset: Dataset | None = None, monitor: Monitor | None = None, lenient: bool = False
) -> Description:
    """Describe a study's tokens. `dataset` saves reading its files. With `lenient`, lapsed rules are passed over."""
    study = study.checked()
    dataset = load(study.data, monitor) if dataset is None else dataset
    prepared = (prepare_leniently if lenient else prepare)(dataset, study.preparation)
    study = study.replace(preparation=prepared.preparation)
    return Description.of(study.replace(data=dataset.source).with_marks(dataset), prepared, monitor, lenient)
