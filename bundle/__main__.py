"""Build the bundle for the system that this runs on, into `dist`."""

import platform
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

from PySide6.QtGui import QImageReader

from bundle.start import compile_into
from core import __version__
from resources import ICON

ROOT = Path(__file__).resolve().parents[1]
BUILD, DIST = ROOT / "build" / "bundle", ROOT / "dist"


def draw_icon() -> None:
    reader = QImageReader(str(ICON))
    reader.setScaledSize(reader.size() * (512 / reader.size().width()))
    if not reader.read().save(str(BUILD / "icon.png")):
        sys.exit(f"The icon could not be drawn: {reader.errorString()}")


def python(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True)


def pack() -> str:
    """Return the archive to hand to users. Each kind keeps what its system needs of links and permissions."""
    name = DIST / f"vowelgui-{__version__}-{platform.system()}-{platform.machine()}".lower()
    if sys.platform == "darwin":
        subprocess.run(["ditto", "-c", "-k", "--keepParent", DIST / "vowelgui.app", f"{name}.zip"], check=True)
        return f"{name}.zip"
    return shutil.make_archive(str(name), "zip" if sys.platform == "win32" else "gztar", DIST, "vowelgui")


def build() -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    BUILD.mkdir(parents=True)
    draw_icon()
    # Each build names its loops anew, so that none takes another's for its own.
    compile_into(BUILD / "compiled" / uuid.uuid4().hex[:12])
    python("-m", "core.warm_up")
    recipe = ROOT / "bundle" / "vowelgui.spec"
    python("-m", "PyInstaller", "--noconfirm", "--log-level=WARN", "--workpath", BUILD, "--distpath", DIST, recipe)
    print(f"Built {pack()}")


if __name__ == "__main__":
    build()
