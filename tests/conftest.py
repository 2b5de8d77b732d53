import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from core import load
from resources import FONTS
from tests.support import PETERSON_BARNEY, simulated

os.environ["QT_QPA_PLATFORM"] = os.environ.get("VOWELGUI_TEST_PLATFORM", "offscreen")
if sys.platform == "win32":
    # Without a screen, Qt finds no font there, and draws every letter as a wide box.
    os.environ.setdefault("QT_QPA_FONTDIR", str(FONTS))
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path_factory, monkeypatch):
    """Keeps every test out of the user's own folder, and out of other tests'."""
    folder = tmp_path_factory.mktemp("own")
    monkeypatch.setenv("VOWELGUI_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def peterson_barney():
    return load(PETERSON_BARNEY)


@pytest.fixture
def write(tmp_path):
    def write(content, name="vowels.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        content = content if isinstance(content, str | bytes) else content.to_csv(index=False, lineterminator="\n")
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def clean_file(write):
    return write(simulated(), "clean.csv")
