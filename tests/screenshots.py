"""Takes the pictures in docs/images again: `python -m tests.screenshots`."""

import os
import tempfile
from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from core import GLA, Describing, IdealObserver, Study
from core.study.continuum import even_steps
from tests.support import ROOT, simulated
from tests.user import User


def save(name, *pictures):
    image = QImage(sum(picture.width() for picture in pictures), pictures[0].height(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for i, picture in enumerate(pictures):
            painter.drawPixmap(i * picture.width(), 0, picture)
    image.save(str(ROOT / "docs" / "images" / f"{name}.png"))


def photograph(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    return Image.frombytes("RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "RGB", image.bytesPerLine())


def animate(user):
    """The first few errors one by one, and then the whole training."""
    playback, frames = user.learn.playback, []
    playback.seek(0)
    for _ in range(3):
        user.click(user.learn.transport.next_error)
        frames.append((photograph(user.learn), 2200))
    for snapshot in range(30, playback.total + 9, 9):
        playback.seek(snapshot)
        user.settle()
        frames.append((photograph(user.learn), 220 if snapshot < playback.total else 3000))
    # One palette for all, so that what stands still neither flickers nor is stored again.
    sample = Image.new("RGB", (frames[0][0].width, 2 * frames[0][0].height))
    sample.paste(frames[0][0])
    sample.paste(frames[-1][0], (0, frames[0][0].height))
    palette = sample.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame, _ in frames)
    durations = [duration for _, duration in frames]
    first.save(ROOT / "docs" / "images" / "learning.gif", save_all=True, append_images=rest, duration=durations, loop=0)


def take(folder):
    user = User(folder, size=(1360, 800))
    window, learn = user.window, user.learn
    user.train()
    user.click_plot(learn.space, 1690, 1110)
    in_hz = learn.detail.grab()
    user.choose(learn.account, "lobanov")
    save("tableau", in_hz, learn.detail.grab())
    user.press("Esc")
    user.choose(learn.detail_kind, "map")
    animate(user)
    learn.playback.seek_trial(55)
    user.click(learn.transport.next_error)
    save("learn", window.grab())
    learn.playback.seek(learn.playback.total * 3 // 4)
    user.menu("Dark colours")
    user.click(learn.side_by_side)
    save("side-by-side", window.grab())
    user.menu("Light colours")
    user.click(learn.side_by_side)

    accounts = ("hz", "bark", "syrdal-gopal", "miller", "nearey1", "nearey2", "gerstman", "lobanov")
    user.workspace.edit(normalizers=accounts, models=(GLA(), IdealObserver()))
    user.tab("Compare")
    user.train()
    for x in (-0.15, 6.85):
        user.click_plot(window.compare.accuracy, x, 50)
    save("compare", window.grab())
    user.workspace.edit(
        normalizers=("hz", "nearey1", "nearey2", "lobanov"), models=(IdealObserver(),), adaptation=(2, 3, 5, 8, 12)
    )
    user.train()
    user.tab("Further")
    save("adaptation", window.further.card.grab())

    continuum = even_steps({"F1": 250, "F2": 2300}, {"F1": 720, "F2": 1650}, 15)
    user.workspace.edit(normalizers=("hz", "lobanov"), adaptation=(), sounds=continuum, reference_talker="1")
    user.train()
    save("stimuli", window.further.card.grab())
    user.workspace.edit(normalizers=("hz", "nearey1", "nearey2", "lobanov"), sounds=())

    user.tab("Describe")
    user.workspace.edit(describe=Describing(by=("group",)))
    user.choose(window.describe.topic, "variation")
    save("describe", window.describe.grab())

    user.workspace.edit(normalizers=Study().normalizers, models=(GLA(),), adaptation=())
    user.train()
    user.tab("Figures")
    window.resize(1500, 760)
    user.settle()
    save("gallery", window.figures.grab())
    user.click_item(window.figures.gallery, window.figures.gallery.item(7))
    user.choose(window.figures.form.choices["colour"], "group")
    window.resize(1280, 680)
    user.settle()
    save("figure", window.figures.grab())

    window.resize(1360, 800)
    user.tab("Learn")
    user.menu("A Dutch listener learns English")
    user.choose(learn.condition, list(learn.state.conditions)[-1])
    learn.playback.seek(learn.playback.total)
    user.settle()
    save("second-language", learn.grab())

    path, table = folder / "simulated.txt", simulated()
    table.assign(file=table.talker + "_" + table.vowel)[["file", "F1", "F2", "duration"]].to_csv(
        path, sep=";", decimal=",", index=False
    )
    window.documents.open_files([str(path)])
    user.settle()
    for role, piece in (("talker", "1"), ("vowel", "2")):
        user.click(user.dialog().part_links[role])
        for field, text in ((user.dialog().cut, "_"), (user.dialog().first, piece), (user.dialog().last, piece)):
            user.type(field, text)
        user.accept()
    save("import", user.dialog().grab())
    user.leave()


if __name__ == "__main__":
    application = QApplication(["vowelgui", "-platform", "offscreen"])
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["VOWELGUI_HOME"] = temporary
        take(Path(temporary))
