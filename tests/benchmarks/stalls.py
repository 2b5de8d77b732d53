"""Each feature through the window on unusual data, with the longest stall of the event loop, and through the command
line and core."""

import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.benchmarks.measuring import apart, best_time, peak_mb
from tests.support import ROOT, in_long_form, simulated, talkers_of

# A table, and the study's changes as command-line options.
CASES = {
    "3 vowels, 2 talkers": (lambda: simulated(2, 3, 20, seed=21), ""),
    "40 vowels, 5 cues, 50 bins": (
        lambda: simulated(20, 40, 6, seed=22),
        "--cues F0,F1,F2,F3,duration --f1-bins 50 --f2-bins 50 --other-bins 50",
    ),
    "2,000 talkers, 100,000 tokens": (lambda: simulated(2000, 10, 5, seed=23), "--overlap i,a --adaptation 3,10"),
    "long table, all accounts": (
        lambda: in_long_form(simulated(30, 21, 10, seed=24), range(10, 100, 10)),
        "-n all --model gla,ideal-observer",
    ),
    "a million tokens": (lambda: simulated(500, 20, 100, seed=25), ""),
}


def study_of(path, options):
    from vowelgui.cli import arguments, studies

    return studies.study_of(arguments.parse(["evaluate", path, "-o", "", *options.split()]))


def commands(path, options):
    """The arguments of each command, without its output."""
    talkers = str(Path(path).with_suffix(".talkers.csv"))
    additions = ["--join", talkers, "--cut", "born=1950", "--recode", "ɛ=E where sex=f"]
    return {
        "evaluate": [path, *options.split()],
        "normalize": [path, *additions],
        "describe": [path, *additions, "--by", "sex,born", "--overlap", "i,a"],
    }


def through_core(path, options):
    """Each includes reading, and none writing."""
    import core
    from core.warm_up import warm_up
    from vowelgui.cli import arguments, studies

    warm_up()
    work = {
        "evaluate": lambda study: core.run(study).summary,
        "normalize": lambda study: core.normalized_table(study, core.prepare(core.load(study.data), study.preparation)),
        "describe": lambda study: list(map(core.describe(study).table, ("means", "areas", "variation", "overlap"))),
    }
    chosen = {
        name: studies.study_of(arguments.parse([name, *given, "-o", ""]))
        for name, given in commands(path, options).items()
    }
    return {name: best_time(partial(work[name], study), 1) for name, study in chosen.items()}


def through_the_window(path, options):
    from PySide6.QtCore import QPoint, Qt, QTimer
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication, QFileDialog

    from core import Describing
    from tests.user import LEFT, User, wait

    application, folder, steps, ticks = QApplication([]), Path(path).parent, {}, []
    timer = QTimer(application, interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()

    @contextmanager
    def step(name):
        ticks[:] = [time.perf_counter()]
        yield
        user.settle()
        steps[name] = ticks[-1] - ticks[0], max(map(float.__sub__, ticks[1:], ticks))

    def sweep(card, drag):
        viewport = card.chart.viewport()
        start = QPoint(viewport.width() // 3, viewport.height() // 2)
        if drag:
            QTest.mousePress(viewport, LEFT, pos=start)
        for i in range(25):
            QTest.mouseMove(viewport, start + QPoint(5 * i, -2 * i))
            wait(0.016)
        if drag:
            QTest.mouseRelease(viewport, LEFT, pos=start + QPoint(120, -48))

    def export(action, name):
        QFileDialog.getSaveFileName = lambda *_: (str(folder / name), "")
        QFileDialog.getExistingDirectory = lambda *_: str(folder / name)
        action()

    user = User(folder, size=(1600, 900))
    window, learn = user.window, user.learn
    with step("open"):
        window.documents.open(study_of(path, options))
    with step("pan"):
        sweep(learn.space, drag=True)
    with step("train"):
        user.click(user.selector.train)
    with step("play"):
        learn.playback.seek(learn.playback.total * 3 // 4)
        learn.playback.play()
        wait(2.6)
    with step("hover"):
        for card in (learn.space, learn.overview, learn.detail):
            sweep(card, drag=False)
    with step("pick"):
        QTest.mouseClick(learn.space.chart.viewport(), LEFT)
        user.settle()
        user.workspace.pick(vowel="i")
    with step("single trials"):
        for _ in range(3):
            user.click(learn.transport.next_error)
        user.click(learn.transport.slowly)
        wait(1.6)
        learn.playback.seek(learn.playback.total * 3 // 4)
    with step("another fold"):
        user.choose(learn.fold, 1)
    with step("side by side"):
        user.workspace.pick(vowel=None)
        user.menu("Rings around", learn.layers_menu)
        user.click(learn.side_by_side)
        learn.playback.play()
        wait(1)
        learn.playback.pause()
    with step("export figure"):
        user.click(learn.space.export_button)
        export(user.accept, "figure.png")
    with step("compare"):
        user.tab("Compare")
        sweep(window.compare.confusion, drag=False)
    if user.document.results.analyses:
        with step("further"):
            user.tab("Further")
            user.choose(window.further.analysis, "overlap")
    with step("export tables"):
        export(window.exports.tables, f"{Path(path).stem} tables")
    with step("export workbook"):
        export(window.exports.workbook, "results.xlsx")
    with step("export normalized"):
        export(window.exports.normalized, "normalized.csv")
    with step("data"):
        user.tab("Data")
    with step("sort"):
        header = window.data.table.horizontalHeader()
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionViewportPosition(3) + 12, 8))
    with step("select all"):
        window.data.table.selectAll()
    with step("filter"):
        user.untick("vowel", "u" if "u" in user.document.dataset.vowel.names else "ɛ")
    with step("join"):
        user.drop(Path(path).with_suffix(".talkers.csv"))
    with step("cut"):
        user.menu("Cut", window.datasets.additions.menu)
        user.accept()
    with step("recode"):
        user.menu("Recode", window.datasets.additions.menu)
        rule = user.dialog().editors[0]
        user.click(rule.vowels)
        user.tick("ɛ")
        user.accept()
        user.type(rule.to, "E")
        user.accept()
    with step("test talkers"):
        user.choose(user.selector.split, "named")
        user.sort_by(user.dialog().view, "born")
        user.click(user.dialog().alternate)
        user.accept()
    user.workspace.edit(describe=Describing(by=("sex", "born"), pairs=(("i", "a"),)))
    with step("describe"):
        user.tab("Describe")
    for topic in list(window.describe.topic.options)[1:]:
        with step(topic):
            user.choose(window.describe.topic, topic)
    with step("gallery"):
        user.tab("Figures")
    with step("figure"):
        user.click_item(window.figures.gallery, window.figures.gallery.item(0))
        user.choose(window.figures.form.choices["panels"], "sex")
    with step("export for print"):
        export(window.figures.export.click, "figure.pdf")
    with step("export description"):
        export(window.exports.description, f"{Path(path).stem} description")
    # Or the next window would stop to offer this one's unsaved work.
    user.leave()
    return steps


def stalls(folder):
    for i, (name, (table, options)) in enumerate(CASES.items()):
        path = str(folder / f"case{i}.csv")
        (tokens := table()).to_csv(path, index=False)
        talkers_of(tokens).to_csv(Path(path).with_suffix(".talkers.csv"), index=False)
        (core, _), (steps, peak) = (apart(way, path, options, cores=2) for way in (through_core, through_the_window))
        print(f"{name}: window's peak {peak:.0f} MB")
        for command, given in commands(path, options).items():
            line = [sys.executable, "-m", "vowelgui", command, *given, "-o", folder / f"{command}{i}.csv"]
            took = best_time(partial(subprocess.run, line, cwd=ROOT, check=True, capture_output=True), 1)
            print(f"    {command}: core {core[command]:.2f} s, command line {took:.2f} s")
        print("   ", ", ".join(f"{step} {took:.1f} s ({1000 * stall:.0f})" for step, (took, stall) in steps.items()))
        worst = max(steps, key=lambda step: steps[step][1])
        print(
            f"    longest stalls in ms are in brackets; the worst is {1000 * steps[worst][1]:.0f} ms, in {worst}",
            flush=True,
        )


def peaks_over_cycles(folder):
    from PySide6.QtWidgets import QApplication

    from tests.user import User, wait

    _application, user, peaks = QApplication([]), User(Path(folder)), []
    for cycle in range(100):
        user.workspace.edit(seed=cycle, learners=20 if cycle % 2 else 1)
        user.click(user.selector.train, settle=False)
        wait(0.25)
        user.press("Ctrl+.")
        peaks.append(peak_mb())
    return peaks


def cycles(folder):
    peaks, _ = apart(peaks_over_cycles, str(folder), cores=2)
    early, late = peaks[19], peaks[-1]
    print(f"Peak after 100 cycles of train and stop: {late:.0f} MB, {late / early:.2f}× that after 20")
