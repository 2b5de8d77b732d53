import gc
import sys
import threading

import pytest
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.user import User


@pytest.fixture
def new_user(qtbot, tmp_path, caplog):
    """Starts windows, and fails a test that leaks a thread or meets an unexpected error, in a slot or a job."""
    users = []
    if sys.platform == "win32" and QApplication.platformName() == "offscreen":
        QApplication.setFont(QFont("Liberation Sans", 9))

    def new_user(*files, **options):
        users.append(User(tmp_path, *files, **options))
        return users[-1]

    yield new_user
    while users:
        users.pop().leave()
    gc.collect()
    assert not [thread.name for thread in threading.enumerate() if thread.name.startswith("vowelgui")]
    assert not [record for record in caplog.get_records("call") if record.name == "vowelgui"]


@pytest.fixture
def user(new_user):
    return new_user()


@pytest.fixture
def will_pick(monkeypatch):
    """Stands in for the system's file dialogs."""

    def will_pick(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        return path

    return will_pick
