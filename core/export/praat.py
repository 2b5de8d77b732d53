"""A grammar as a Praat OTGrammar, and its tokens as PairDistributions."""

import re
from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from core import limits
from core.data.labels import Labels
from core.errors import InputError
from core.evaluation.cells import Cell
from core.export.writing import Content, write_files
from core.models.gla import Grammar
from core.models.gla.bins import distinct_rows
from core.monitor import Monitor

_STRATEGIES = {"ot": "OptimalityTheory", "harmonic": "HarmonicGrammar", "maxent": "MaximumEntropy"}
# With more combinations of bins than this, only those that some token falls in get a tableau.
_ALL_TABLEAUX = 2000


def ot_grammar(grammar: Grammar, x: np.ndarray) -> str:
    """`x` holds every token that the grammar must have a tableau for."""
    bins, (rows, vowels) = grammar.bins, grammar.rankings.shape
    if np.prod(np.diff(bins.starts), dtype=float) <= _ALL_TABLEAUX:
        tableaux = np.array(list(product(*(range(*span) for span in pairwise(bins.starts)))))
    else:
        tableaux = distinct_rows(bins.rows(x))[0].astype(int)
    advice = "Use fewer cues or bins."
    limits.require_at_most(
        len(tableaux) * rows * vowels**2, limits.PRAAT_MARKS, "marks", "In Praat, this grammar", advice
    )

    lines = [
        *_header("OTGrammar 2"),
        f"<{_STRATEGIES[grammar.settings.grammar]}>",
        "0 ! leak",
        f"{rows * vowels} constraints",
    ]
    for number, ((row, vowel), ranking) in enumerate(np.ndenumerate(grammar.rankings), 1):
        lines.append(f"constraint [{number}]: {_text(grammar.constraint(row, vowel))} {ranking:.17g} {ranking:.17g} 1")
    lines += ["", "0 fixed rankings", "", f"{len(tableaux)} tableaus"]
    for number, tableau in enumerate(tableaux, 1):
        lines.append(f"input [{number}]: {_input(grammar, tableau)} {vowels}")
        for vowel, label in enumerate(grammar.vowels):
            marks = np.frombuffer(b" 0" * (rows * vowels), np.uint8).copy()
            marks[2 * (tableau * vowels + vowel) + 1] = ord("1")
            lines.append(f"   candidate [{vowel + 1}]: {_text(label)}{marks.tobytes().decode()}")
    return "\n".join([*lines, ""])


def pair_distribution(grammar: Grammar, x: np.ndarray, vowel: Labels, weights: np.ndarray) -> str:
    """Return the text of the tokens as pairs of a tableau and a vowel, drawn in proportion to `weights`."""
    pairs, which = distinct_rows(np.column_stack([grammar.bins.rows(x), vowel.codes]))
    lines = [*_header("PairDistribution"), f"{len(pairs)} pairs"]
    for (*tableau, v), weight in zip(pairs, np.bincount(which, weights * len(x)), strict=True):
        lines.append(f"{_input(grammar, tableau)} {_text(vowel.names[v])} {weight:.12g}")
    return "\n".join([*lines, ""])


def praat_files(cell: Cell) -> Iterator[tuple[str, str]]:
    """The name and text of the initial and trained grammars and the training and test tokens of the first fold."""
    design, condition, first = cell.design, cell.condition, cell.folds[0]
    grammar = first.model
    assert isinstance(grammar, Grammar)
    x = design.cues(cell.key.normalizer, first.fold, condition.cues, condition.rows)
    stem = re.sub(r"[^\w+.@-]", "_", "_".join(cell.key[1:]))[:150]
    yield f"{stem}_initial.OTGrammar", ot_grammar(grammar.initial(), x)
    yield f"{stem}_trained.OTGrammar", ot_grammar(grammar, x)
    for name, part in (("train", condition.training(first.fold)), ("test", first.test)):
        text = pair_distribution(grammar, x[part], condition.vowel.take(part), condition.weights(part))
        yield f"{stem}_{name}.PairDistribution", text


def export_praat(cells: list[Cell], folder: Path | str, monitor: Monitor | None = None) -> list[Path]:
    cells = [cell for cell in cells if isinstance(cell.folds[0].model, Grammar)]
    if not cells:
        raise InputError("Only a GLA listener has a grammar to export to Praat.")
    files: dict[Path, Content] = {}
    for i, cell in enumerate(cells):
        (monitor or Monitor()).progress(i / len(cells), "Writing Praat files")
        # Praat reads UTF-16 with a byte order mark rightly under every reading preference.
        files |= {Path(folder, name): text.encode("utf-16") for name, text in praat_files(cell)}
    write_files(files, cells[0].design.study.sources)
    return list(files)


def _header(kind: str) -> list[str]:
    return ['File type = "ooTextFile"', f'Object class = "{kind}"', ""]


def _input(grammar: Grammar, tableau: np.ndarray | list[int]) -> str:
    return _text(
        f"[{', '.join(f'{cue} {grammar.bins.span(row)}' for cue, row in zip(grammar.cues, tableau, strict=True))}]"
    )


def _text(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
