# PyInstaller's recipe. `python -m bundle` makes the icon and the compiled loops, and then runs it.

import re
import shutil
import sys
import tomllib
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT = Path(SPECPATH).parent
BUILD = ROOT / "build" / "bundle"
sys.path.insert(0, str(ROOT))
from core import __version__

# Libraries import these for features that vowelgui never uses.
UNUSED_MODULES = [
    "hypothesis", "mypy", "pydoc_data", "pygments", "pytest", "setuptools", "sklearn", "sqlite3", "tkinter",
    "pyarrow._azurefs", "pyarrow._gcsfs", "pyarrow._s3fs",
    "pyarrow.flight", "pyarrow._flight", "pyarrow.substrait", "pyarrow._substrait", "pyarrow.tests",
    "PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools", "PIL._avif", "PIL._webp",
    "scipy.cluster", "scipy.integrate", "scipy.io", "scipy.signal", "scipy.stats",
]
UNUSED_FILES = re.compile(
    r"pyarrow/(include|includes|src|tests)/|pyarrow/.*\.(pxd|pxi|pyx|lib)$|arrow(_python)?_(flight|s3|gcs|azure)"
    r"|PySide6/(Qt/)?translations/|opengl32sw|Qt6(Network|Pdf|Qml|Quick|VirtualKeyboard|EglF)"
    r"|plugins/(egldevice|generic|networkinformation|tls|platforms/libq(egl|linuxfb|vkk|vnc))"
    r"|mpl-data/(sample_data|images|fonts/afm)/|pyqtgraph/(examples|icons/peegee)/"
)

OURS = ["core", "vowelgui", "resources"]
needed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
datas = [(str(BUILD / "compiled"), "compiled")]
datas += [file for package in (*OURS, "chardet") for file in collect_data_files(package, excludes=["**/__pycache__"])]
# A study records the libraries' versions, and their licences travel with these.
datas += [file for line in needed for file in copy_metadata(re.match(r"[\w-]+", line)[0])]

analysis = Analysis(
    [str(ROOT / "bundle" / "start.py")],
    pathex=[str(ROOT)],
    datas=datas,
    hiddenimports=["bundle.locator", *(name for package in (*OURS, "chardet") for name in collect_submodules(package))],
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
)
files = [file for file in analysis.binaries + analysis.datas if not UNUSED_FILES.search(Path(file[0]).as_posix())]
code, icon = PYZ(analysis.pure), str(BUILD / "icon.png")


def program(name, console):
    return EXE(code, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True, upx=False)


# On Windows, a program with no console cannot print, and one with a console opens a black window.
programs = [program("vowelgui", False), *([program("vowelgui-cli", True)] if sys.platform == "win32" else [])]
folder = COLLECT(*programs, files, name="vowelgui", upx=False)

if sys.platform == "darwin":
    BUNDLE(folder, name="vowelgui.app", icon=icon, version=__version__)
elif sys.platform == "linux":
    shutil.copyfile(icon, Path(DISTPATH, "vowelgui", "vowelgui.png"))
elif (runtime := Path(sys.base_prefix, "ucrtbase.dll")).exists():
    # Windows uses its own. Wine's lacks what numpy needs, and looks for this one beside the program.
    shutil.copyfile(runtime, Path(DISTPATH, "vowelgui", runtime.name))
