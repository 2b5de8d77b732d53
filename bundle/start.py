"""What the bundle's programs start with."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np

from core.study.places import own_folder


def compile_into(folder: Path) -> None:
    """Have numba keep its loops in a folder, and compile them for a whole family of processors if this is of one."""
    os.environ["NUMBA_CACHE_DIR"] = str(folder)
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "bundle.locator.InOneFolder"
    features = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    # Windows passes on no empty variable, and numba would then take this processor's own features. So one is named.
    if {"X86_V3", "AVX2"} & set(features):
        os.environ.update(NUMBA_CPU_NAME="x86-64-v3", NUMBA_CPU_FEATURES="+avx2")
    elif sys.platform == "darwin" and os.uname().machine == "arm64":
        os.environ.update(NUMBA_CPU_NAME="apple-m1", NUMBA_CPU_FEATURES="+neon")


def use_shipped_loops() -> None:
    """They are copied to the user's own folder, since the bundle's may be read-only."""
    (shipped,) = (Path(__file__).parent / "compiled").iterdir()
    own = own_folder() / "compiled" / shipped.name
    if not own.exists():
        shutil.rmtree(own.parent, ignore_errors=True)
        # If this fails, they are compiled when they are needed.
        with suppress(OSError):
            shutil.copytree(shipped, own, copy_function=shutil.copyfile)
    compile_into(own)
    # PyInstaller would have matplotlib list the system's fonts anew at each start.
    os.environ["MPLCONFIGDIR"] = str(own / "matplotlib")


if __name__ == "__main__":
    from vowelgui.cli import main

    use_shipped_loops()
    sys.exit(main())
