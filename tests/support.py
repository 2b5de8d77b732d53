"""Helpers that tests and benchmarks share."""

import io
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from core import Source, Split

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
PETERSON_BARNEY = Source(files=("example:peterson-barney",))
PORTUGUESE = Source(files=("example:portuguese-simulated",))
EVEN_TALKERS = Split(test_talkers=tuple(map(str, range(2, 77, 2))))

needs_praat = pytest.mark.skipif(not shutil.which("praat"), reason="Praat is not installed")
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")

PRAAT_RULES = {
    "symmetric-all": "Symmetric all",
    "symmetric-one": "Symmetric one",
    "demotion-only": "Demotion only",
    "weighted-2012": "Weighted all up, highest down (2012)",
}


def shared(name):
    if not (SHARED / name).exists():
        pytest.skip("the corpora are not beside the checkout")
    return SHARED / name


def source(*paths, **layout):
    return Source(files=tuple(map(str, paths)), **layout)


def simulated(talkers=6, vowels=4, repeats=6, seed=0):
    """Simulated tokens: log-normal around random vowel means, with a scale for each talker."""
    rng = np.random.default_rng(seed)
    means = np.exp(rng.uniform(np.log([150, 280, 850, 2400, 80]), np.log([170, 850, 2300, 3100, 250]), (vowels, 5)))
    means[0, 1] = 800
    talker, vowel, _ = np.indices((talkers, vowels, repeats)).reshape(3, -1)
    values = means[vowel] * np.exp(rng.normal(0, 0.1, (talkers, 1))[talker] + rng.normal(0, 0.06, (len(vowel), 5)))
    labels = list("iɛaɔuyøəɪʊ") + [f"v{number}" for number in range(10, vowels)]
    table = pd.DataFrame({"talker": np.char.add("t", talker.astype(str)), "vowel": np.array(labels)[vowel]})
    return table.assign(**dict(zip(("F0", "F1", "F2", "F3", "duration"), values.T.round(1), strict=True)))


def talkers_of(table):
    """A simulated table of these tokens' talkers."""
    names = table.talker.unique()
    years = np.random.default_rng(1).integers(1900, 2000, len(names))
    return pd.DataFrame({"talker": names, "sex": np.resize(["f", "m"], len(names)), "born": years})


def uneven(talkers=12, seed=0):
    """Simulated tokens with skewed counts, talkers who lack vowels, words, and a few missing formants."""
    rng = np.random.default_rng(seed)
    table = simulated(talkers, 6, 40, seed)
    chance = rng.uniform(0.15, 1, 6 * talkers) * (rng.random(6 * talkers) > 0.08)
    table = table[rng.random(len(table)) < chance[table.index // 40]].reset_index(drop=True)
    words = rng.choice(["the", "and", "man", "sand", "it's", "of"], len(table))
    return table.assign(word=words, F2=table.F2.where(rng.random(len(table)) > 0.02))


def r_table(folder, script, **tables):
    """The data frame that an R script ends with. It has each table under its name."""
    for name, table in tables.items():
        table.to_csv(Path(folder, f"{name}.csv"), index=False)
    reading = "".join(f'{name} <- read.csv("{name}.csv", encoding = "UTF-8"); ' for name in tables)
    Path(folder, "script.R").write_text(f'{reading}write.csv({{{script}}}, "found.csv", row.names = FALSE)', "utf-8")
    subprocess.run(
        ["Rscript", "script.R"], cwd=folder, check=True, capture_output=True, env=os.environ | {"LC_ALL": "C.UTF-8"}
    )
    return pd.read_csv(Path(folder, "found.csv"))


def in_long_form(table, points=(20, 50, 80)):
    """A row per time point, with the table's values at 50 and a linear glide."""
    parts = [
        table.assign(token=np.arange(len(table)), point=point, F1=table.F1 + (point - 50), F2=table.F2 - (point - 50))
        for point in points
    ]
    return pd.concat(parts).sort_values(["token", "point"], kind="stable").reset_index(drop=True)


def workbook(**sheets):
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                sheet.write_row(i, 0, row)
    return packed.getvalue()


def praat(folder, *lines):
    script = Path(folder, "script.praat")
    script.write_text("\n".join(lines) + "\n", "utf-8")
    command = ["praat", "--run", "--no-pref-files", "--utf8", script]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"HOME": str(folder)})
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().splitlines()


def praat_learns(folder, stem, settings, seed=1):
    """Praat's accuracy after learning an exported initial grammar, and its seconds to learn and to test."""
    lines = praat(
        folder,
        f"random_initializeWithSeedUnsafelyButPredictably ({seed})",
        f'grammar = Read from file: "{stem}_initial.OTGrammar"',
        f'train = Read from file: "{stem}_train.PairDistribution"',
        f'test = Read from file: "{stem}_test.PairDistribution"',
        "selectObject: grammar, train",
        "stopwatch",
        f'Learn: {settings.noise}, "{PRAAT_RULES[settings.update_rule]}", {settings.plasticity}, {settings.trials}, '
        f'{settings.decrement}, {settings.stages}, {settings.plasticity_spread}, "yes", 1',
        "learning = stopwatch",
        "selectObject: grammar, test",
        f"correct = Get fraction correct: {settings.noise}, 100000",
        "testing = stopwatch",
        'writeInfoLine: correct, " ", learning, " ", testing',
    )
    return tuple(map(float, lines[-1].split()))


def noise(counts, talkers=10, seed=0):
    """Simulated tokens whose cues say nothing about the vowel. Each talker has so many tokens of each vowel."""
    vowels = np.repeat(list("iauɛɔ")[: len(counts)], counts)
    f1, f2 = np.random.default_rng(seed).normal([500, 1500], [60, 200], (talkers * len(vowels), 2)).T
    talker = np.char.add("t", np.arange(talkers).astype(str)).repeat(len(vowels))
    return pd.DataFrame({"talker": talker, "vowel": np.tile(vowels, talkers), "F1": f1, "F2": f2})
