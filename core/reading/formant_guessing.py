"""Which columns hold the formants, where a table has several for one, and whether they can be what they say."""

from collections import defaultdict

import numpy as np

from core.data.notation import Columns
from core.data.numbers import LEAST_HZ, read_numbers
from core.errors import Answer
from core.reading import headers
from core.reading.headers import Formant
from core.reading.layout import Layout, Question
from core.words import listed, quoted

# Two columns disagree if they lie this far apart, as a share, in this share of the rows.
_APART, _OFTEN = 0.1, 0.1


def guess_formants(layout: Layout, sample: Columns, free: list[str], given: dict[str, str]) -> None:
    """Give each formant, at each time point, its best column that has values. Equally good ones must agree."""
    found = _formant_columns([*free, *given.values()], free, layout.tool)
    trackers = {named.tracker for column in given.values() if (named := headers.formant(column)) and named.cue != "F0"}
    rivals: dict[str, list[str]] = {}
    for (cue, point), candidates in found.items():
        is_only_point = sum(other == cue for other, _ in found) == 1
        role = cue if is_only_point or not point else f"{cue}@{point}"
        # Choosing a formant's time points by hand replaces the guessed ones; choosing its main column keeps them.
        by_hand = any(other.startswith(f"{cue}@") for other in given) or given.get(cue) == ""
        has_other_role = role == cue and next(iter(candidates)) in given.values()
        if role in given or by_hand or has_other_role:
            continue
        best = _best(candidates, sample, trackers - {""})
        layout.columns[role] = best[0]
        if len(best) > 1 and cue not in given:
            rivals[role] = best
    if disputed := [role for role, names in rivals.items() if not _agree(names, sample)]:
        layout.questions.append(_rivals_question(min(disputed, key=_urgency), rivals, sample))


def check_order(layout: Layout, sample: Columns, given: dict[str, str]) -> None:
    """Ask if F1 lies above F2 nearly throughout. Of columns that the user chose, only say so."""
    first, second = layout.some_column("F1"), layout.some_column("F2")
    if first not in sample or second not in sample:
        return
    f1, f2 = _hertz(sample, first), _hertz(sample, second)
    measured, above = np.count_nonzero(np.isfinite(f1 + f2)), np.count_nonzero(f1 > f2)
    if not above > 0.9 * measured:
        return
    text = f"F1 and F2 seem swapped: {quoted(first)} is above {quoted(second)} in {above / measured:.0%} of the rows."
    own = {role: column for role, column in layout.columns.items() if role[:2] in ("F1", "F2")}
    if given.keys() & own.keys():
        layout.notes.append(text)
        return
    swapped = {f"F{3 - int(role[1])}{role[2:]}": column for role, column in own.items()}
    layout.questions.append(Question(text, [Answer("Swap F1 and F2", swapped), Answer("Keep them", own)]))


def _formant_columns(
    names: list[str], free: list[str], tool: headers.Tool
) -> dict[tuple[str, str], dict[str, Formant]]:
    """Return what each header says that names a formant, by formant and time point."""
    found: dict[tuple[str, str], dict[str, Formant]] = defaultdict(dict)
    for name in names:
        # A second column of one name is a rival of the first, unless the tool means a time point by it.
        first = name.removesuffix(" (2)")
        header = first if first in free and not tool.formant else name
        if formant := headers.formant(header, tool):
            found[formant.cue, formant.point][name] = formant
    return found


def _best(candidates: dict[str, Formant], sample: Columns, trackers: set[str]) -> list[str]:
    """Return the best named of the columns that have values. One of a tracker that the user chose beats all."""
    if len(candidates) == 1:
        return list(candidates)
    filled = [name for name in candidates if name not in sample or np.isfinite(_hertz(sample, name)).any()]
    ranks = {name: (candidates[name].tracker not in trackers, candidates[name].rank) for name in filled or candidates}
    best = [name for name, rank in ranks.items() if rank == min(ranks.values())]
    # So that the order of the columns does not decide between trackers that agree. STRAIGHT and Snack come first.
    best.sort(key=lambda name: candidates[name].tracker, reverse=True)
    if filled and len(best) > 1:
        best.sort(key=lambda name: -round(np.isfinite(_hertz(sample, name)).mean(), 1))
    return best if filled else best[:1]


def _agree(names: list[str], sample: Columns) -> bool:
    """Say whether the first column has nearly all that the others have, and nearly the same values."""
    first, *others = (_hertz(sample, name) for name in names if name in sample)
    return all(np.mean(~(np.abs(first / other - 1) <= _APART)[np.isfinite(other)]) <= _OFTEN for other in others)


def _rivals_question(role: str, rivals: dict[str, list[str]], sample: Columns) -> Question:
    """Ask about one role. Each answer takes the same tracker's columns for the other formants."""
    answers = []
    for name in rivals[role]:
        named, columns = headers.formant(name), {role: name}
        for other, names in rivals.items():
            same = [each for each in names if named and named.tracker and _tracker(each) == named.tracker]
            is_alike = (other == "F0") == (role == "F0") and ("@" in other) == ("@" in role)
            columns |= {other: same[0]} if same and is_alike else {}
        values = _hertz(sample, name)
        title = (
            f"{name}, with a median of {np.nanmedian(values):.0f} Hz in {np.isfinite(values).mean():.0%} of the rows"
        )
        answers.append(Answer(title, columns))
    return Question(f"{listed(map(quoted, rivals[role]))} could each be {role}, and disagree. Choose one.", answers)


def _tracker(header: str) -> str:
    named = headers.formant(header)
    return named.tracker if named else ""


def _urgency(role: str) -> tuple[bool, bool]:
    return role.startswith("F0"), "@" in role


def _hertz(sample: Columns, name: str) -> np.ndarray:
    """Return a column's frequencies. Trackers write 0 where they found none."""
    values = read_numbers(sample[name], hertz=True).values
    return np.where(values >= LEAST_HZ, values, np.nan)
