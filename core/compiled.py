"""How every loop in core is compiled: cached on disk, and with the GIL released."""

import numba

kernel = numba.njit(cache=True, nogil=True, error_model="numpy")
inlined = numba.njit(inline="always", error_model="numpy")
