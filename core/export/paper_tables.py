"""The results and the description as a paper prints them."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa

from core.analyses import ANALYSES
from core.data.cues import cue_set_name
from core.description import Description
from core.evaluation.second_language import SECOND_LANGUAGE
from core.export.readable import P_VALUE, Readable
from core.results import Results

_PERCENT = {
    "accuracy": "Correct",
    "published": "Published",
    "difference_from_hz": "vs Hz",
    "chance": "Chance",
    "sd_folds": "SD of folds",
    "sd_learners": "SD of learners",
}
_OTHERS = {"n_test": "Tested", "separability": "Separability", "ci_unit": "Intervals over"}
_INTERVAL = "95% interval"
_OVERLAP = {"pillai": "Pillai", "pillai_by_chance": "By chance", "p_value": "p", "bhattacharyya": "Bhattacharyya"}
_HEADINGS = _OVERLAP | _OTHERS | {"model": "Listener", "ci_low": "95% from", "ci_high": "95% to"}


def summary_table(results: Results) -> Readable:
    """Return the summary in percent, without the columns that would say the same of every row, or nothing."""
    summary = results.summary
    columns = {"Normalizer": [results.study.accounts[name].label for name in summary["normalizer"]]}
    if len(results.study.models) > 1:
        columns["Listener"] = [results.variants[name].title for name in summary["model"]]
    if summary["cues"].nunique() > 1:
        # The spaces let a long one wrap.
        columns["Cues"] = summary["cues"].str.replace("+", " + ", regex=False)
    if summary["subset"].nunique() > 1:
        columns["Subset"] = summary["subset"]
    leading = len(columns) + 1
    for name, title in _PERCENT.items():
        if name in summary and summary[name].notna().any():
            columns[title] = 100 * summary[name]
        if name == "accuracy" and title in columns:
            columns[_INTERVAL] = _ranges(100 * summary[["ci_low", "ci_high"]], ".1f")
        elif name == "difference_from_hz" and title in columns:
            columns[f"vs Hz, {_INTERVAL}"] = _ranges(100 * summary[["difference_low", "difference_high"]], "+.1f")
    formats = dict.fromkeys([*_PERCENT.values(), _INTERVAL, f"vs Hz, {_INTERVAL}"], ".1f") | {"vs Hz": "+.1f"}
    table = pa.table(columns | {title: summary[name] for name, title in _OTHERS.items()})
    return Readable(
        "Percent correct on held-out tokens" if _INTERVAL in columns else "Listeners", table, formats, leading
    )


def further_table(results: Results, name: str) -> Readable:
    """Return a further analysis's table under a person's headings, without the names that all of its rows share."""
    table, percent = results.table(name), []
    if name == SECOND_LANGUAGE:
        ends = table.groupby(["model", "normalizer", "cues", "language"], sort=False)["accuracy"]
        table, percent = ends.agg(before="first", after="last").reset_index(), ["before", "after"]
    elif "accuracy" in table:
        percent = [column for column in ("accuracy", "ci_low", "ci_high", "chance", "guessed") if column in table]
    table = table.assign(**{column: 100 * table[column] for column in percent})
    same = [
        column
        for column in ("model", "cues", "subset", "decision", "continuum")
        if column in table and table[column].nunique() == 1
    ]
    table = table.drop(columns=same).dropna(axis=1, how="all") if len(table) else table
    if "normalizer" in table:
        table["normalizer"] = table["normalizer"].map({own: each.label for own, each in results.study.accounts.items()})
    if "model" in table:
        table["model"] = table["model"].map({own: each.title for own, each in results.variants.items()})
    headings = {column: _HEADINGS.get(column) or _heading(column) for column in table}
    formats = {"p": P_VALUE} | {headings[column]: ".1f" for column in percent if column in headings}
    shown = pa.Table.from_pandas(table.rename(columns=headings), preserve_index=False, nthreads=1)
    return Readable(further_titles()[name] + (", in percent" if percent else ""), shown, formats)


def further_titles() -> dict[str, str]:
    """Return the title of every further table, by its name."""
    titles = {name: title for analysis in ANALYSES.values() for name, title in analysis.titles.items()}
    return titles | {SECOND_LANGUAGE: "Learning a second language"}


def described_tables(description: Description, name: str) -> dict[str, Readable]:
    """Return one of a description's tables for each account that has it, or under "" one that compares them all."""
    table = description.table(name)
    if table.empty:
        return {}
    if name == "variation":
        return {"": _variation(description, table)}
    accounts = description.study.accounts
    return {
        str(account): _OF_ONE_ACCOUNT[name](own.drop(columns="normalizer"), accounts[str(account)].unit)
        for account, own in table.groupby("normalizer", sort=False)
    }


def _means(table: pd.DataFrame, unit: str) -> Readable:
    """Put the cues side by side."""
    labels = list(table.columns[: table.columns.get_loc("cue")])
    by_cue = dict(list(table.groupby("cue", sort=False)))
    first = next(iter(by_cue.values()))
    columns, formats = dict[str, np.ndarray](), dict[str, str]()
    for cue, own in by_cue.items():
        columns |= {f"{cue}": own["mean"].to_numpy(), f"{cue} SD": own["sd"].to_numpy()}
        formats |= dict.fromkeys([f"{cue}", f"{cue} SD"], _rounding(own["mean"]))
    # Where tokens lack a cue, each cue has counts of its own.
    for name, title in (("n_tokens", "Tokens"), ("n_talkers", "Talkers")):
        if name in table and all(np.array_equal(own[name], first[name]) for own in by_cue.values()):
            columns[title] = first[name].to_numpy()
        elif name in table:
            columns |= {f"{cue} {title.lower()}": own[name].to_numpy() for cue, own in by_cue.items()}
    return Readable(f"Means and standard deviations ({unit})", _labelled(first, labels, columns), formats)


def _areas(table: pd.DataFrame, unit: str) -> Readable:
    columns = {"Area": table["area"], "Vowels": table["n_vowels"]}
    labelled = _labelled(table, list(table.columns[:-2]), columns)
    return Readable(f"Vowel-space areas ({unit}, squared)", labelled, {"Area": _rounding(table["area"])})


def _variation(description: Description, table: pd.DataFrame) -> Readable:
    """Put the sources side by side."""
    rows = table.drop_duplicates(["normalizer", "cues"])
    columns = {"Normalizer": [description.study.accounts[name].label for name in rows["normalizer"]]}
    if len(description.corpus.cue_sets) > 1:
        columns["Cues"] = rows["cues"]
    formats: dict[str, str] = {}
    for source, own in table.groupby("source", sort=False):
        share, interval = f"{_heading(str(source))}, %", f"{_heading(str(source))}, {_INTERVAL}"
        columns |= {share: 100 * own["share"], interval: _ranges(100 * own[["ci_low", "ci_high"]], ".1f")}
        formats |= {share: ".2f", interval: ""}
    cues = ", ".join(map(cue_set_name, description.corpus.cue_sets))
    return Readable(f"Shares of the variation among talkers' vowel means ({cues})", pa.table(columns), formats)


def _trends(table: pd.DataFrame, unit: str) -> Readable:
    columns = {"r": table["r"], _INTERVAL: _ranges(table[["ci_low", "ci_high"]], "z.2f"), "Talkers": table["n_talkers"]}
    labelled = _labelled(table, ["column", "cue", "vowel"], columns)
    return Readable(f"Correlations of talkers' vowel means ({unit})", labelled, {"r": "z.3f", _INTERVAL: ""})


def _overlap(table: pd.DataFrame, unit: str) -> Readable:
    labels = list(table.columns[table.columns.get_loc("talker") : table.columns.get_loc("n_a")])
    labels = ["vowel pair", *(["cues"] if table["cues"].nunique() > 1 else []), *labels]
    table = table.assign(**{"vowel pair": table["vowel_a"] + "–" + table["vowel_b"]})
    columns = {"Tokens": table["n_a"].astype(str) + " + " + table["n_b"].astype(str)}
    columns |= {title: table[name] for name, title in _OVERLAP.items()} | {"Distance": table["distance"]}
    formats = dict.fromkeys(columns, ".2f") | {"p": P_VALUE, "Distance": _rounding(table["distance"])}
    return Readable(f"Overlap of vowels, by talker ({unit})", _labelled(table, labels, columns), formats)


_OF_ONE_ACCOUNT: dict[str, Callable[[pd.DataFrame, str], Readable]] = {
    "means": _means,
    "talker_means": _means,
    "areas": _areas,
    "trends": _trends,
    "overlap": _overlap,
}


def _labelled(table: pd.DataFrame, labels: list[str], measures: dict) -> pa.Table:
    """Return the measures after the columns that say what each row is of."""
    columns = [
        *(pa.array(table[name].replace("", "(empty)"), pa.string()) for name in labels),
        *map(pa.array, measures.values()),
    ]
    titles = [f"{_heading(name)} (data)" if _heading(name) in measures else _heading(name) for name in labels]
    return pa.table(columns, [*titles, *measures])


def _heading(name: str) -> str:
    return (name[:1].upper() + name[1:]).replace("_", " ")


def _rounding(values: pd.Series) -> str:
    """Return a format with no decimals for Hz, two for z-scores and Bark, and three for log ratios."""
    largest = values.abs().max()
    if largest >= 100:
        return "z.0f"
    return "z.2f" if largest >= 1.5 else "z.3f"


def _ranges(ends: pd.DataFrame, form: str) -> list[str]:
    """Write each row's two ends as a range. One of no width, as of Hz against itself, is left empty."""
    return [f"{low:{form}} to {high:{form}}" if low < high else "" for low, high in ends.to_numpy()]
