"""How every loop in core is compiled: cached on disk, and with the GIL released."""

from collections.abc import Callable
from typing import Any

import numba

inlined = numba.njit(inline="always", error_model="numpy")
# For what only other loops call. Without wrappers for Python and C, it compiles in half the time.
part = numba.njit(error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile a function when it is first called."""
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # Neither the installation nor the home folder can be written to.
        return numba.njit(function, **options)


def vector_kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile one that meets no NaN, and whose sums may be taken in any order, so that it works on several at once."""
    return kernel(function, fastmath={"reassoc", "contract", "nnan", "nsz"})


@inlined
def decay(x: float) -> float:
    """Return exp(−x) for x from 0, to 12 digits where it matters. Unlike the library's, it can be vectorized."""
    r = min(x, 600.0) * (-1 / 4096)
    power = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))))
    for _ in range(12):
        power *= power
    return power
