"""A grammar as a Praat OTGrammar, and its tokens as PairDistributions."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import BinaryIO
from urllib.parse import quote

import numpy as np

from core import limits
from core.data.labels import Labels
from core.errors import InputError, Unsupported
from core.evaluation.cells import Cell, CellKey
from core.evaluation.design import Design
from core.export.ownership import Export
from core.models.gla import GLA, Grammar
from core.models.gla.bins import Bins, distinct_rows
from core.monitor import Monitor
from core.results import Results
from core.writing import Content

_STRATEGIES = {"ot": "OptimalityTheory", "harmonic": "HarmonicGrammar", "maxent": "MaximumEntropy"}
_ENDINGS = ("initial.OTGrammar", "trained.OTGrammar", "train.PairDistribution", "test.PairDistribution")
_NO_GRAMMAR = "Only a GLA listener has a grammar to export to Praat."
# With more combinations of bins than this, only those that some token falls in get a tableau.
_ALL_TABLEAUX = 2000
_NAME_BYTES = 150
_SPELLED = {" ": "_", ":": "_", "<": "under", ">": "over"}


def export_praat(
    results: Results,
    folder: Path | str,
    monitor: Monitor | None = None,
    replace: bool = False,
    protected: Iterable[Path] = (),
) -> list[str]:
    """Write the Praat objects into a folder of their own, and return notes on the export."""
    export = Export(Path(folder), "praat", (*results.study.sources, *protected), replace)
    return export.write(praat_files(results, monitor or Monitor()))


def praat_files(results: Results, monitor: Monitor) -> dict[str, Content]:
    """Return, by name, each cell's initial and trained grammars and its training and test tokens, of the first fold."""
    cells = [cell for key, cell in results.grid.cells.items() if results.variants[key.model].listener.has_grammar]
    if not cells:
        raise InputError(_NO_GRAMMAR)

    def write(cell: Cell, ending: str, file: BinaryIO) -> None:
        # Praat reads UTF-16 with a byte order mark rightly under every reading preference.
        file.write("\ufeff".encode("utf-16-le"))
        fraction = cells.index(cell) / len(cells)
        for line in _lines(cell, ending):
            monitor.progress(fraction, "Writing Praat files")
            file.write(f"{line}\n".encode("utf-16-le"))

    stems = _stems(results.design)
    files: dict[str, Content] = {
        f"{stems[cell.key]}_{end}": partial(write, cell, end) for cell in cells for end in _ENDINGS
    }
    second = praat_files(results.second, monitor) if results.second else {}
    return files | {f"second_{name}": content for name, content in second.items()}


def praat_names(design: Design) -> list[str]:
    """List the names of all the files that a design's export could have."""
    return [f"{stem}_{ending}" for stem in _stems(design).values() for ending in _ENDINGS]


def check_praat(design: Design) -> None:
    """Refuse, before any training, a study that has no grammar or one too large for Praat."""
    listeners = [model for model in design.study.models if isinstance(model, GLA)]
    if not listeners:
        raise InputError(_NO_GRAMMAR)
    for listener, condition, account in product(listeners, design.conditions, design.study.normalizers):
        for fold in list(condition.tests)[:1]:
            try:
                x = design.cues(account, fold, condition.cues, condition.rows)
            except Unsupported:
                continue
            bins = Bins.fit(x[condition.training(fold)], listener.bin_counts(condition.records))
            _tableaux(bins, x, int(condition.trained[fold].sum()))


def ot_grammar(grammar: Grammar, x: np.ndarray) -> Iterator[str]:
    """Yield the lines of a grammar that has a tableau for every token in `x`."""
    rows, vowels = grammar.rankings.shape
    tableaux = _tableaux(grammar.bins, x, vowels)
    yield from _header("OTGrammar 2")
    yield from (f"<{_STRATEGIES[grammar.evaluation.kind]}>", "0 ! leak", f"{rows * vowels} constraints")
    for number, ((row, vowel), ranking) in enumerate(np.ndenumerate(grammar.rankings), 1):
        yield f"constraint [{number}]: {_text(grammar.constraint(row, vowel))} {ranking:.17g} {ranking:.17g} 1"
    yield from ("", "0 fixed rankings", "", f"{len(tableaux)} tableaus")
    for number, tableau in enumerate(tableaux, 1):
        yield f"input [{number}]: {_input(grammar, tableau)} {vowels}"
        for vowel, label in enumerate(grammar.vowels):
            marks = np.frombuffer(b" 0" * (rows * vowels), np.uint8).copy()
            marks[2 * (tableau * vowels + vowel) + 1] = ord("1")
            yield f"   candidate [{vowel + 1}]: {_text(label)}{marks.tobytes().decode()}"


def pair_distribution(grammar: Grammar, x: np.ndarray, vowel: Labels, weights: np.ndarray) -> Iterator[str]:
    """Yield the lines of the tokens as pairs of a tableau and a vowel, drawn in proportion to `weights`."""
    if not len(x):
        yield from (*_header("PairDistribution"), "0 pairs")
        return
    pairs, which = distinct_rows(np.column_stack([grammar.bins.rows(x), vowel.codes]))
    yield from (*_header("PairDistribution"), f"{len(pairs)} pairs")
    for (*tableau, v), weight in zip(pairs, np.bincount(which, weights * len(x)), strict=True):
        yield f"{_input(grammar, tableau)} {_text(vowel.names[v])} {weight:.12g}"


def _lines(cell: Cell, ending: str) -> Iterator[str]:
    condition, first = cell.condition, cell.folds[0]
    grammar = first.model
    assert isinstance(grammar, Grammar)
    x = cell.design.cues(cell.key.normalizer, first.fold, condition.cues, condition.rows)
    if ending.endswith("OTGrammar"):
        return ot_grammar(grammar.initial() if ending.startswith("initial") else grammar, x)
    part = first.test if ending.startswith("test") else condition.training(first.fold)
    if ending.startswith("test"):
        part = part[condition.counts(part)]
        return pair_distribution(
            grammar, x[part], Labels(condition.vowel.codes[part], condition.answers), condition.weights(part)
        )
    vowel = condition.vowel.take(part)
    return pair_distribution(grammar, x[part], vowel, condition.shares(part))


def _tableaux(bins: Bins, x: np.ndarray, vowels: int) -> np.ndarray:
    """Return tableaux × cues of bins, or refuse a grammar that would be too large."""
    if np.prod(np.diff(bins.starts), dtype=float) <= _ALL_TABLEAUX:
        tableaux = np.array(list(product(*(range(*span) for span in pairwise(bins.starts)))))
    else:
        tableaux = distinct_rows(bins.rows(x))[0].astype(int)
    marks = len(tableaux) * int(bins.starts[-1]) * vowels**2
    limits.require_at_most(marks, limits.PRAAT_MARKS, "marks", "In Praat, this grammar", "Use fewer cues or bins.")
    return tableaux


def _stems(design: Design) -> dict[CellKey, str]:
    """Name each cell's files. No two are alike, even where letter case does not count."""
    listeners = [name for name, variant in design.study.variants.items() if variant.listener.has_grammar]
    stems, taken = {}, set()
    for listener, condition, account in product(listeners, design.conditions, design.study.normalizers):
        key = CellKey(listener, account, condition.name, condition.subset)
        safe = "".join(map(_spelled, "_".join(key if len(listeners) > 1 else key[1:])))
        stem = plain = safe.encode()[:_NAME_BYTES].decode(errors="ignore")
        copy = 1
        while _folded(stem) in taken:
            copy += 1
            stem = f"{plain}~{copy}"
        taken.add(_folded(stem))
        stems[key] = stem
    return stems


def _spelled(character: str) -> str:
    """Return a character as it can stand in a file's name on any system."""
    if character.isalnum() or character in "_+.@-=":
        return character
    return _SPELLED.get(character) or quote(character, safe="")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name.upper()).casefold()


def _header(kind: str) -> list[str]:
    return ['File type = "ooTextFile"', f'Object class = "{kind}"', ""]


def _input(grammar: Grammar, tableau: np.ndarray | list[int]) -> str:
    return _text(
        f"[{', '.join(f'{cue} {grammar.bins.span(row)}' for cue, row in zip(grammar.cues, tableau, strict=True))}]"
    )


def _text(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
