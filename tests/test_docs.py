"""The docs' examples run, and their tables say what the code does."""

import re
import shlex

import msgspec
import pytest

from core import (
    ACCOUNTS,
    GLA,
    Cut,
    Describing,
    Exemplar,
    FigureSpec,
    Filter,
    IdealObserver,
    Join,
    OwnAccount,
    Preparation,
    Recode,
    Source,
    Split,
    Study,
    limits,
    read_study,
    run,
)
from tests.support import ROOT
from vowelgui.cli import main

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_librarys_examples_run(tmp_path):
    names = {}
    for block in blocks("docs/library.md", "python"):
        exec(block, names)
    assert len(names["results"].summary) == 6 and len(names["normalized"]) == 1220
    assert (tmp_path / "results" / "summary.csv").exists()


def test_the_commands_run():
    lines = [
        line
        for page in ("README.md", "docs/command-line.md")
        for block in blocks(page, "sh")
        for line in block.splitlines()
    ]
    commands = [words[1:] for words in (shlex.split(line, comments=True) for line in lines) if len(words) > 2]
    assert len(commands) == 13
    assert [main(command) for command in commands] == [0] * len(commands)


def test_the_example_study_runs_and_every_key_is_listed(write):
    assert len(run(read_study(write(blocks("docs/studies.md", "toml")[0], "study.toml"))).summary) == 18
    keys = {
        field.name
        for part in (
            Study,
            Source,
            Preparation,
            Filter,
            Split,
            GLA,
            IdealObserver,
            Exemplar,
            Join,
            Cut,
            Recode,
            OwnAccount,
            Describing,
            FigureSpec,
        )
        for field in msgspec.structs.fields(part)
    }
    assert keys <= set(re.findall(r"`\[*(\w+)\]*`", text("docs/studies.md")))


def test_the_methods_list_every_account():
    rows = [f"| `{a.name}`{'*' * a.needs_labels} | {a.family} | {a.formula} | {a.source} |" for a in ACCOUNTS.values()]
    assert "\n".join(rows) in text("docs/methods.md")
    assert f"of {len(ACCOUNTS)} normalization" in text("README.md")


@pytest.mark.parametrize(
    ("row", "limit"),
    [
        ("Rows", limits.ROWS),
        ("Columns", limits.COLUMNS),
        ("Vowels", limits.VOWELS),
        ("Talkers", limits.TALKERS),
        ("Time points", limits.TIME_POINTS),
        ("Cues in a set", limits.CUES),
        ("Subsets", limits.SUBSETS),
        ("Typed stimuli", limits.TYPED_SOUNDS),
        ("Violation marks in a grammar exported to Praat", limits.PRAAT_MARKS),
    ],
)
def test_the_stated_limits_are_the_real_ones(row, limit):
    assert f"| {row} | {limit:,} |" in text("docs/files.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", text(page)):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(page.parent / target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
