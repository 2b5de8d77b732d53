"""The methods text, and tables for a word processor and LaTeX."""

import re

import pyarrow as pa

from core import ACCOUNTS, Filter, IdealObserver, Preparation, Recode, Split, Study, describe, export_folder, run
from core.export.methods import REFERENCES, methods_text
from core.export.paper_tables import described_tables
from core.export.readable import P_VALUE, Readable
from core.models import LISTENERS
from core.monitor import Monitor
from tests.support import source, uneven

TABLE = uneven()
AWKWARD = Readable(
    "50% & more",
    pa.table({"Word_1": ["=1+1", "[a]<b>", "\\x\t$"], "F1": [-0.004, -1.257, None], "p": [0.0001, 0.5, 0.04]}),
    {"F1": "z.2f", "p": P_VALUE},
)


def test_the_methods_give_each_step_with_its_count_in_order(write):
    rules = Preparation(
        cleaning=(Filter(column="word", drop=("of",)),), filters=(Filter(column="word", drop=("the",)),)
    )
    data = source(write(TABLE), recodes=(Recode(to="ã", vowels=("a",), where=(Filter(column="word", keep=("man",)),)),))
    found = describe(Study(data=data, preparation=rules, normalizers=("nearey1",)))
    text, counts = methods_text(found.study, found), TABLE.word.value_counts()
    steps = [
        f"{len(TABLE):,} tokens of 6 vowels from 12 talkers",
        f"becomes ã (n = {((TABLE.vowel == 'a') & (TABLE.word == 'man')).sum()})",
        f"Before normalizing, {counts['of']} tokens were discarded",
        "Nearey 1 (Nearey 1978): ln Fn − mean(ln Fn).",
        f"After normalizing, {counts['the']} tokens were set aside",
        f"That left {len(TABLE) - counts['of'] - counts['the']:,} tokens",
        "Nearey, T. M. (1978)",
    ]
    assert sorted(steps, key=text.index) == steps and "Lobanov" not in text


def test_the_methods_of_a_run_give_its_design(write, tmp_path):
    study = Study(data=source(write(TABLE)), models=(IdealObserver(lapse=0.1),), split=Split(folds=3), seed=4)
    export_folder(run(study), tmp_path / "out", extras=["latex"])
    text = (tmp_path / "out" / "methods.txt").read_text("utf-8-sig")
    for words in ("held-out talkers, in 3 folds", "lapse rate = 0.1", "seed was 4", f"(n = {TABLE.F2.isna().sum()})"):
        assert words in text
    assert "Nearey 1 & " in (tmp_path / "out" / "summary.tex").read_text("utf-8")


def test_every_source_has_its_reference():
    sources = {each.source for each in (*ACCOUNTS.values(), *LISTENERS.values()) if re.search(r"\d{4}", each.source)}
    assert all(sum(cited in source for cited in REFERENCES) == len(re.findall(r"\d{4}", source)) for source in sources)


def test_tables_have_a_persons_headings_and_rounding(write):
    tables = described_tables(describe(Study(data=source(write(TABLE.dropna())))), "means")
    head, first = tables["hz"].as_text(Monitor()).splitlines()[:2]
    assert head == "Vowel\tF1\tF1 SD\tF2\tF2 SD\tTokens\tTalkers" and re.fullmatch(r"a(\t\d+){6}", first)
    assert re.search(r"\na(\t-?\d\.\d{2,3}){4}\t", tables["lobanov"].as_text(Monitor()))


def test_users_text_stays_text_in_every_form():
    assert AWKWARD.as_text(Monitor()) == "Word_1\tF1\tp\n'=1+1\t0.00\t< 0.001\n[a]<b>\t-1.26\t0.500\n\\x $\t\t0.040\n"
    assert "[a]&lt;b&gt;" in AWKWARD.as_html(Monitor())
    lines = AWKWARD.as_latex(Monitor()).splitlines()
    assert r"\caption{50\% \& more}" in lines and r"Word\_1 & F1 & p \\" in lines
    assert r"{[}a]\textless{}b\textgreater{} & $-$1.26 & 0.500 \\" in lines
