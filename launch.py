"""Set up a checkout with nothing but Python, then start the application, the tests or a build. `run` calls this."""

# With this, a Python that is too old still gets as far as saying so.
from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What Qt takes from a Linux system, and Debian's package for each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
LIBRARIES = (
    "chardet", "contourpy", "fontTools", "matplotlib", "msgspec", "numba", "numpy", "pandas", "PIL", "platformdirs",
    "pyarrow", "pyqtgraph", "PySide6", "python_calamine", "rdata", "scipy", "tomli_w", "xlsxwriter",
)  # fmt: skip
COMMANDS = ("inspect", "normalize", "describe", "evaluate", "run", "replicate", "-h", "--help", "--version")


def libraries_installed() -> bool:
    return not why_unfit() and all(map(importlib.util.find_spec, LIBRARIES))


def why_unfit() -> str:
    """Say why the libraries cannot be had for this Python, or nothing if they can."""
    if sys.version_info < (3, 11):  # noqa: UP036
        return f"vowelgui needs Python 3.11 or later, and this is {platform.python_version()}."
    if sysconfig.get_platform() in ("win-arm64", "win32"):
        return (
            'On Windows, vowelgui needs x64 Python, even on an ARM computer. Use "Windows installer (64-bit)" instead.'
        )
    if sys.platform == "darwin" and platform.machine() == "x86_64" and sys.version_info >= (3, 14):
        return "On an Intel Mac, vowelgui needs Python 3.11, 3.12 or 3.13."
    return ""


def install(extra: str = "") -> None:
    """Into .venv, unless it already holds what pyproject.toml asks for."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / f"installed-{extra or 'application'}"
    if PYTHON.exists() and stamp.is_file() and stamp.read_text("ascii") == wanted:
        return
    print("Installing vowelgui's libraries into .venv. This happens once.", file=sys.stderr)
    if not PYTHON.exists() or _call(PYTHON, "-m", "pip", "--version", quiet=True):
        if not importlib.util.find_spec("ensurepip"):
            _install_system([f"python3.{sys.version_info.minor}-venv"], ["python3-pip"])
        if _call(sys.executable, "-m", "venv", "--clear", VENV):
            sys.exit(f"The folder {VENV} could not be set up.")
    # Without this, pip takes the newest version even if it would need a compiler.
    options = "--quiet", "--only-binary=:all:", "--editable"
    if _call(PYTHON, "-m", "pip", "install", *options, f"{ROOT}[{extra}]" if extra else ROOT):
        sys.exit(
            "The libraries could not be installed, for the reason above. If that is the connection, try again. If no "
            f"version of one fits, delete {VENV} and use Python 3.13."
        )
    _call(PYTHON, "-P", "-m", "core.warm_up")
    stamp.write_text(wanted, "ascii")


def install_qt_libraries(libraries: dict[str, str]) -> None:
    if sys.platform != "linux":
        return
    missing = [library for library in libraries if not _loads(library)]
    debian, rpm = [libraries[library] for library in missing], [f"{library}()(64bit)" for library in missing]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]tf")) and not shutil.which("fc-list"):
        debian, rpm = [*debian, "fonts-dejavu-core"], [*rpm, "dejavu-sans-fonts"]
    if debian:
        _install_system(debian, rpm)


def launch(arguments: list[str]) -> int:
    if reason := why_unfit():
        sys.exit(f"{reason} See https://www.python.org/downloads/")
    if arguments == ["bundle"]:
        install("bundle")
        install_qt_libraries(QT_LIBRARIES | X11_LIBRARIES)
        return subprocess.call([PYTHON, "-m", "bundle"], cwd=ROOT)
    if arguments[:1] == ["test"]:
        install("test")
        install_qt_libraries(QT_LIBRARIES)
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install()
    if not arguments or arguments[0] not in COMMANDS:
        install_qt_libraries(QT_LIBRARIES | (X11_LIBRARIES if os.environ.get("DISPLAY") else {}))
    # -P keeps a folder named "core" in the user's working directory from standing in for ours.
    command = [str(PYTHON), "-P", "-m", "vowelgui", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)
    return subprocess.call(command)


def _install_system(debian: list[str], rpm: list[str]) -> None:
    if shutil.which("apt-get"):
        commands = [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *debian]]
    elif manager := next(filter(shutil.which, ("dnf", "zypper")), None):
        commands = [[manager, "install", "-y", *rpm]]
    else:
        sys.exit(f"Install what Debian calls {', '.join(debian)} with your package manager, and try again.")
    if os.geteuid() == 0:
        os.environ["DEBIAN_FRONTEND"] = "noninteractive"
        if [_call(*command) for command in commands][-1] == 0:
            return
    line = " && ".join(f"sudo {shlex.join(command)}" for command in commands)
    sys.exit(f"vowelgui needs some system packages. Run this, and try again:\n\n    {line}\n")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _call(*command: str | Path, quiet: bool = False) -> int:
    """Set-up keeps off standard output, which may be a command's result."""
    output = subprocess.DEVNULL if quiet else sys.stderr
    return subprocess.call(command, stdout=output, stderr=output)


if __name__ == "__main__":
    sys.exit(launch(sys.argv[1:]))
