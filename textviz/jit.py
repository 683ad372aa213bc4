"""How numba compiles our kernels: once for all runs, and free of the GIL. Importing this loads numba."""

import numpy as np
from numba import njit

Array = np.ndarray
compiled = njit(nogil=True, cache=True, error_model="numpy")
# May add in any order, and so with vectors. The bits still repeat on one kind of processor.
compiled_loosely = njit(nogil=True, cache=True, error_model="numpy", fastmath=True)
