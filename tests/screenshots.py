"""Takes the pictures in docs/images again: `python -m tests.screenshots`."""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from core import GLA, IdealObserver
from tests.support import ROOT, simulated
from tests.user import User


def save(name, *pictures):
    image = QImage(sum(picture.width() for picture in pictures), pictures[0].height(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        for i, picture in enumerate(pictures):
            painter.drawPixmap(i * picture.width(), 0, picture)
    image.save(str(ROOT / "docs" / "images" / f"{name}.png"))


def take(folder):
    user = User(folder, size=(1360, 800))
    window, learn = user.window, user.learn
    user.train()
    user.click_plot(learn.space, 1690, 1110)
    in_hz = learn.detail.grab()
    user.choose(learn.account, "lobanov")
    save("tableau", in_hz, learn.detail.grab())
    user.press("Esc")
    user.choose(learn.detail_kind, "profile")
    learn.playback.seek(learn.playback.total * 3 // 4)
    user.settle()
    save("learn", window.grab())
    user.menu("Dark colours")
    user.click(learn.side_by_side)
    save("side-by-side", window.grab())
    user.menu("Light colours")

    accounts = ("hz", "bark", "syrdal-gopal", "miller", "nearey1", "nearey2", "gerstman", "lobanov")
    user.workspace.edit(normalizers=accounts, models=(GLA(), IdealObserver()))
    user.tab("Compare")
    user.train()
    save("compare", window.grab())
    user.workspace.edit(
        normalizers=("hz", "nearey1", "nearey2", "lobanov"), models=(IdealObserver(),), adaptation=(2, 3, 5, 8, 12)
    )
    user.train()
    user.tab("Further")
    save("adaptation", window.further.card.grab())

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
