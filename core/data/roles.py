"""Which column plays which role: the user's word, then the tool's layout, then the usual names."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from core.data import headers
from core.data.columns import as_labels, find_column, parse, read_labels
from core.data.labels import Labels, tidy
from core.data.long_tables import guess_time
from core.data.source import FREQUENCIES, ROLES
from core.data.table import Table, all_blank
from core.errors import NeedsMapping
from core.words import listed, quoted

# Guesses look at this many rows.
_SAMPLE = 20_000


@dataclass
class Roles:
    # A formant at a time point has a role such as F1@20.
    columns: dict[str, str]
    tool: headers.Tool
    # What only the user can settle.
    questions: list[str] = field(default_factory=list)

    def points(self, cue: str) -> dict[str, str]:
        return {role.partition("@")[2]: column for role, column in self.columns.items() if role.startswith(f"{cue}@")}


def canonical_role(role: str) -> str:
    name, at, point = role.strip().partition("@")
    known = next((known for known in ROLES if known.casefold() == name.casefold()), None)
    if known is None or (at and (known not in FREQUENCIES or not point)):
        raise NeedsMapping(f"{quoted(role)} is not a role. The roles are {listed(ROLES, 20)}, and such as F1@20.")
    return known + at + point


def assign_roles(table: Table, chosen: dict[str, str], needs_vowel: bool = True) -> Roles:
    sample = {name: column.slice(0, _SAMPLE) for name, column in table.columns.items()}
    tool = headers.recognize_tool(sample)
    chosen = {canonical_role(role): column for role, column in chosen.items()}
    given = {role: column and "+".join(map(str, parse(column, sample))) for role, column in chosen.items()}
    taken = {part.column for column in given.values() if column for part in parse(column, sample) if part.is_whole}
    free = [name for name in sample if name not in taken]
    roles = Roles(_tool_columns(table, tool) | given, tool)
    columns = roles.columns

    _guess_formants(roles, free, given)
    for role in ("talker", "vowel", "gender", "duration", "start", "end", "response"):
        filled = [name for name in headers.named(role, free) if not all_blank(sample[name])]
        if role == "vowel":
            # Under a name such as "segment", numbers count something.
            filled = [name for name in filled if "vowel" in name.casefold() or not _only_numbers(sample[name])]
        if role not in columns and filled and not (role == "duration" and given.get("start")):
            columns[role] = filled[0]
            if role in ("talker", "vowel") and f"{filled[0]} (2)" in sample:
                roles.questions.append(f"Two columns are named {quoted(filled[0])}. Choose the {role} column.")
    if columns.get("duration") or not (columns.get("start") and columns.get("end")):
        columns["start"] = columns["end"] = ""

    lacking = [cue for cue in ("F1", "F2") if not columns.get(cue) and not roles.points(cue)]
    lacking += ["vowel"] if needs_vowel and not columns.get("vowel") else []
    if lacking:
        question = f"No column was recognized as {listed(lacking)} among {listed(sample, 12)}."
        if near := next((name for name in free if headers.mentions(lacking[0], name)), None):
            question += f" {quoted(near)} may be normalized or one of several; choose it if it holds raw Hz."
        roles.questions.insert(0, question)
    elif columns.get("vowel"):
        vowel = read_labels(columns["vowel"], sample)
        spare = [name for name in free if name not in columns.values()]
        if "talker" not in columns and not tool.name:
            roles.questions += _talker_question(table, columns, spare)
        talker = read_labels(columns["talker"], sample) if columns.get("talker") else Labels.constant("", len(vowel))
        if columns.get("talker") and "talker" not in given and not tool.name:
            roles.questions += _namesake_question(table, columns, spare)
        if not roles.points("F1"):
            roles.questions += guess_time(sample, columns, spare, talker.joined(vowel).codes)
    if not columns.get("time") or roles.points("F1"):
        columns["time"] = ""
    roles.columns = {role: column for role, column in columns.items() if column}
    return roles


def preamble_talker(table: Table, roles: Roles) -> str:
    fields = [tidy(row[0].split(",")[0]) for row in table.preamble if row and "," in row[0]]
    return fields[0] if roles.tool.preamble_talker and fields else ""


def _tool_columns(table: Table, tool: headers.Tool) -> dict[str, str]:
    columns = {}
    for role, notation in tool.columns.items():
        name, bracket, part = notation.partition("[")
        found = next((title for title in table.columns if headers.plain(title) == headers.plain(name)), "")
        columns[role] = name and found + bracket + part
    for role, name in tool.refine.items():
        if (extra := find_column(name, table.columns)) and len(as_labels(table.columns[extra]).names) > 1:
            columns[role] += f"+{extra}"
    return columns


def _guess_formants(roles: Roles, free: list[str], given: dict[str, str]) -> None:
    found: dict[tuple[str, str], list[tuple[int, str]]] = defaultdict(list)
    for name in [*free, *given.values()]:
        twin = name.removesuffix(" (2)")
        if formant := headers.formant(name if roles.tool.formant or twin not in free else twin, roles.tool):
            found[formant.cue, formant.point].append((formant.rank, name))
    for (cue, point), candidates in found.items():
        alone = sum(other == cue for other, _ in found) == 1
        role = cue if alone or not point else f"{cue}@{point}"
        # Choosing a formant's time points by hand replaces the guessed ones; choosing its main column keeps them.
        by_hand = any(other.startswith(f"{cue}@") for other in given) or given.get(cue) == ""
        if role in given or by_hand or (role == cue and candidates[0][1] in given.values()):
            continue
        best = [name for rank, name in candidates if rank == min(candidates)[0]]
        roles.columns[role] = best[0]
        if len(best) > 1 and cue not in given:
            roles.questions.append(f"{listed(map(quoted, best))} could each be {role}. Choose one.")


def _only_numbers(column: pa.ChunkedArray) -> bool:
    names = as_labels(column).names
    return len(names) > 2 and all(name.isdecimal() for name in names)


def _namesake_question(table: Table, columns: dict[str, str], spare: list[str]) -> list[str]:
    """Man 1 and woman 1 are two talkers, but talker 1 in two languages may be one."""
    suspects = [*filter(None, [columns.get("gender")]), *headers.named("group", spare)]
    for name in suspects:
        talker, group = read_labels(columns["talker"], table.columns), read_labels(name, table.columns)
        known = ~group.among(headers.LAYOUTS.missing)
        some = np.full(len(talker.names), -1)
        some[talker.codes[known]] = group.codes[known]
        shared = [talker.names[code] for code in np.unique(talker.codes[known & (some[talker.codes] != group.codes)])]
        if name != columns.get("gender"):
            shared = [each for each in shared if each[-1:].isdecimal()]
        if 3 * len(shared) >= len(talker.names):
            return [
                f"Talker {quoted(shared[0])} comes under several values of {quoted(name)}. Choose "
                f"{name}+{columns['talker']} as the talker if those are different people, "
                f"or {columns['talker']} if not."
            ]
    return []


def _talker_question(table: Table, columns: dict[str, str], spare: list[str]) -> list[str]:
    """Taking several talkers for one would spoil every account in silence, so any sign of several is a question."""
    advice = "Choose the talker column, or say that there is none."
    vowel = read_labels(columns["vowel"], table.columns)
    if columns.get("gender") and len(read_labels(columns["gender"], table.columns).names) > 1:
        return [f"No talker column was recognized, yet {quoted(columns['gender'])} has several values. {advice}"]
    measures = {*headers.named("time", spare), *headers.named("token", spare)} - {"id", "ID"}
    for name in spare:
        if name in measures or headers.formant(name) or len(vowel.names) < 3:
            continue
        values = as_labels(table.columns[name].slice(0, _SAMPLE))
        pairs = np.unique(values.codes.astype(np.int64) * len(vowel.names) + vowel.codes[:_SAMPLE])
        if len(values.names) > 1 and len(pairs) >= 0.8 * len(values.names) * len(np.unique(vowel.codes[:_SAMPLE])):
            return [f"No talker column was recognized, but {quoted(name)} could be one. {advice}"]
    return []
