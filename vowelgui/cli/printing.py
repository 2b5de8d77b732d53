"""What the commands print."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from core.analyses import ANALYSES
from core.data.cues import STANDARD
from core.data.preparation import Prepared
from core.description import Description
from core.evaluation.foreign import Mixed
from core.export.paper_tables import described_tables
from core.monitor import Monitor
from core.results import Results
from core.words import counted, listed


def describe_data(prepared: Prepared) -> str:
    """Say what was read: the counts, each role's column, and the notes."""
    summary = prepared.summary()
    counts = ", ".join(counted(summary[f"{noun}s"], noun) for noun in ("row", "token", "talker", "vowel"))
    lines = [f"{prepared.dataset.name}: {counts}", f"Vowels: {', '.join(summary['vowel_labels'])}"]
    if summary["time_points"]:
        lines.append(f"Time points: {', '.join(summary['time_points'])}")
    for role, column in (summary["columns"] | summary["mapping"]).items():
        if cue := summary["cues"].get(role):
            lines.append(
                f"  {role:9} {column} ({counted(cue['n'], 'token')}, mean {cue['mean']:.1f} {STANDARD[role].unit})"
            )
        elif "@" not in role:
            lines.append(f"  {role:9} {column}")
    if summary["other_cues"]:
        lines.append(f"Other columns that can be cues: {listed(summary['other_cues'], 20)}")
    return "\n".join([*lines, *(f"- {note}" for note in prepared.notes())])


def describe_results(results: Results) -> str:
    """Give the accuracies, the short tables of the analyses, and the notes."""
    lines = [
        results.study.title or results.design.prepared.dataset.name,
        *_design(results),
        _accuracies(results.summary),
    ]
    if "published" in results.summary:
        gaps = 100 * (results.summary["accuracy"] - results.summary["published"]).abs().dropna()
        if len(gaps):
            lines.append(
                f"From {len(gaps)} published figures: {gaps.mean():.1f} points on average, {gaps.max():.1f} at most."
            )
    for analysis in (ANALYSES[name] for name in results.analyses if name in ANALYSES):
        if analysis.printed:
            lines += [
                "",
                analysis.title,
                results.table(analysis.name)[list(analysis.printed)].round(3).to_string(index=False),
            ]
    if (boundaries := results.analyses.get("boundaries")) is not None:
        lines += ["", "Boundaries", boundaries.round(2).to_string(index=False) if len(boundaries) else "None"]
    if results.second:
        lines += ["", "In the second language", _accuracies(results.second.summary)]
    return "\n".join([*lines, *(f"- {note}" for note in results.notes)])


def describe_variation(description: Description) -> str:
    """Give the shares of the variation, and the notes."""
    prepared = description.corpus.prepared
    lines = [f"{prepared.dataset.name}: {prepared.tokens.describe()}"]
    for shares in described_tables(description, "variation").values():
        lines += [shares.title, shares.table.to_pandas().to_string(index=False, float_format="{:.2f}".format)]
    return "\n".join([*lines, *(f"- {note}" for note in [*description.notes, *prepared.notes()])])


def tell(notes: list[str]) -> None:
    """Print notes apart from the command's result."""
    for note in notes:
        print(note, file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Monitor]:
    """Show a bar on a terminal, and nothing in a pipe."""
    last, shown = time.monotonic(), False

    def draw(fraction: float, text: str) -> None:
        nonlocal last, shown
        if sys.stderr.isatty() and time.monotonic() - last > 0.1:
            last, shown = time.monotonic(), True
            bar = "#" * round(24 * fraction)
            print(f"\r[{bar:24}] {fraction:4.0%} {text:40.40}", end="", file=sys.stderr, flush=True)

    try:
        yield Monitor(draw)
    finally:
        if shown:
            print(f"\r{'':72}\r", end="", file=sys.stderr)


def _design(results: Results) -> list[str]:
    summary, mixed = results.summary, results.design.prepared
    tokens = results.design.tokens.describe()
    if isinstance(mixed, Mixed):
        tokens = f"{mixed.native.tokens.describe()}, tested on {mixed.foreign.tokens.describe()}"
    held_out = results.design.folds.held_out
    if not results.summary["accuracy"].notna().any():
        return [f"{tokens}. confusion.csv says what each vowel is heard as. For accuracies, use --match."]
    return [
        f"{tokens}. Percent correct on held-out {held_out}, with 95% intervals over "
        f"{' or '.join(summary['ci_unit'].unique())}.",
        f"Decision rule: {listed(summary['decision'].unique())}. All {results.study.counting} count equally.",
    ]


def _accuracies(summary: pd.DataFrame) -> str:
    published = [column for column in summary if column.startswith("published")]
    table = summary[["model", "normalizer", "cues", "subset", "accuracy", "ci_low", "ci_high", "chance", *published]]
    table = table.assign(normalizer=table["normalizer"].where(~summary["needs_labels"], table["normalizer"] + "*"))
    return table.to_string(index=False, na_rep="", float_format=lambda value: f"{100 * value:.1f}")
