"""How every loop in core is compiled: cached on disk, and with the GIL released."""

from collections.abc import Callable
from typing import Any

import numba

inlined = numba.njit(inline="always", error_model="numpy")


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function when it is first called."""
    try:
        return numba.njit(function, cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # Neither the installation nor the home folder can be written to.
        return numba.njit(function, nogil=True, error_model="numpy")
