"""The GLA beside Praat, and the Swedish grid beside a plain loop."""

import shutil

import numpy as np
import pandas as pd

from core import GLA, Study, load, run
from core.export.praat import export_praat
from core.study.replications import REPLICATIONS
from tests.benchmarks.measuring import apart, best_time, report
from tests.support import EVEN_TALKERS, PETERSON_BARNEY, SHARED, praat_learns

SWEDISH = SHARED / "data" / "swehvd_2023.csv"
ONE = Study(normalizers=("lobanov",), split=EVEN_TALKERS)


def time_learners(accounts, learners, threads):
    study, dataset = ONE.replace(normalizers=accounts, learners=learners), load(PETERSON_BARNEY)
    return best_time(lambda: run(study, dataset, threads=threads), 15 if learners == 1 else 5)


def time_praat(folder):
    export_praat(run(ONE, load(PETERSON_BARNEY)), folder)
    return min(praat_learns(folder, "lobanov_F1+F2_all", GLA())[1:] for _ in range(2))


def gla(folder):
    if not shutil.which("praat"):
        print("The GLA's benchmarks need Praat.")
        return
    (learn, test), _ = apart(time_praat, str(folder))
    one, one_mb = apart(time_learners, ONE.normalizers, 1, 1)
    many, many_mb = apart(time_learners, Study().normalizers, 25, 1)
    both, both_mb = apart(time_learners, Study().normalizers, 25, 2, cores=2)
    report("One learner with its test, beside Praat's Learn alone", one, learn, 100, one_mb)
    report("One learner, trained and tested, beside Praat", one, learn + test, 120, one_mb)
    report("Per learner of 4 accounts × 25, beside Praat", many / 100, learn + test, 200, many_mb)
    report("That run on two cores, beside one", both, many, 1.7, both_mb, many_mb)


def swedish_study():
    dataset = load(SWEDISH)
    study = REPLICATIONS["persson-jaeger-2023"].on(dataset.source)
    return study.replace(normalizers=tuple(name for name in study.normalizers if name != "miller")), dataset


def time_grid():
    study, dataset = swedish_study()

    def accuracies():
        return {" ".join(key[1:]): cell.accuracy for key, cell in run(study, dataset, threads=1).grid.cells.items()}

    return best_time(accuracies), accuracies()


def plainly_normalized(name, t, train):
    frequencies = t[["F0", "F1", "F2", "F3"]]
    bark, logs = 26.81 * frequencies / (1960 + frequencies) - 0.53, np.log(frequencies)
    scales = {
        "hz": lambda: frequencies,
        "mel": lambda: 2595 * np.log10(1 + frequencies / 700),
        "bark": lambda: bark,
        "erb": lambda: 21.4 * np.log10(1 + 0.00437 * frequencies),
        "semitones": lambda: 12 * np.log2(frequencies / 100),
    }

    def by_talker(x, statistic):
        return x[train].groupby(t.talker[train]).agg(statistic).loc[t.talker].set_axis(t.index)

    if name.startswith("ccure"):
        x = scales[name.removeprefix("ccure-")]().assign(duration=t.duration)
        return x - by_talker(x, "mean")
    others = {
        "syrdal-gopal": lambda: bark.assign(F1=bark.F1 - bark.F0, F2=bark.F2 - bark.F1),
        # The pooled sensory reference shifts all tokens alike.
        "miller-pooled": lambda: logs.assign(F2=logs.F2 - logs.F1, F3=logs.F3 - logs.F2),
        "nearey1": lambda: logs - by_talker(logs, "mean"),
        "nearey2": lambda: logs.sub(by_talker(logs, "mean")[["F1", "F2", "F3"]].mean(axis=1), axis=0),
        "gerstman": lambda: (
            999 * (frequencies - (low := by_talker(frequencies, "min"))) / (by_talker(frequencies, "max") - low)
        ),
        "lobanov": lambda: (frequencies - by_talker(frequencies, "mean")) / by_talker(frequencies, "std"),
    }
    return (scales | others)[name]().assign(duration=t.duration)


def time_plain_grid():
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis

    study, dataset = swedish_study()
    design = run(study.replace(normalizers=("hz",)), dataset).design
    tokens, quantity = design.tokens, design.prepared.labels("Quantity").texts()
    table, vowel = pd.DataFrame({"talker": tokens.talker.codes, **tokens.cues}), tokens.vowel.codes

    def accuracies():
        found = {}
        for name in study.normalizers:
            for fold in range(5):
                train = design.folds.train(fold)
                normalized = plainly_normalized(name, table, train)
                for cues in study.cues[:1] if name == "syrdal-gopal" else study.cues:
                    x = normalized[list(cues)].to_numpy()
                    for subset in ("long", "short", "all"):
                        chosen = (quantity == subset) | (subset == "all")
                        count = len(np.unique(vowel[chosen]))
                        model = QuadraticDiscriminantAnalysis(priors=np.full(count, 1 / count), tol=0)
                        model.fit(x[chosen & train], vowel[chosen & train])
                        key = f"{name} {'+'.join(cues)} {subset}"
                        found[key] = found.get(key, 0) + model.score(x[chosen & ~train], vowel[chosen & ~train]) / 5
        return found

    return best_time(accuracies, 2), accuracies()


def grid(folder):
    if not SWEDISH.exists():
        print(f"The Swedish grid's benchmark needs {SWEDISH}.")
        return
    ((ours, found), ours_mb), ((theirs, expected), theirs_mb) = apart(time_grid), apart(time_plain_grid)
    assert len(found) == 138 and max(abs(found[key] - expected[key]) for key in expected) < 0.003
    report("Swedish grid, beside pandas and scikit-learn", ours, theirs, 10, ours_mb, theirs_mb)
