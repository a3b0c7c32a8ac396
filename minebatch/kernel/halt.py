"""Stopping kernels, which never see Ctrl-C themselves: the thread that waits for them raises a flag."""

import numpy as np
from numpy.typing import NDArray

Halt = NDArray[np.int64]


def new_halt() -> Halt:
    """Make a flag, which is raised by setting item 0. Kernels read the flag through their `Monitor`."""
    return np.zeros(16, np.int64)[8:9]  # alone on its cache line, since every thread reads it for every board
