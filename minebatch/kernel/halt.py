"""The flag that asks kernels to give up. They never see Ctrl-C themselves."""

import numpy as np
from numpy.typing import NDArray

Halt = NDArray[np.int64]


def new_halt() -> Halt:
    """Set item 0 to raise it. A kernel reads it with `read_fresh`; what the kernel then returns is void."""
    return np.zeros(16, np.int64)[8:9]  # alone on its cache line, since every thread reads it for every board
