"""The flag that asks kernels to give up. They never see Ctrl-C themselves."""

import numpy as np

from minebatch.kernel.buffer import Int64s, aligned_zeros


def new_halt() -> Int64s:
    """Set item 0 to raise it. A kernel reads it with `read_fresh`; what the kernel then returns is void."""
    return aligned_zeros(1, np.int64)
