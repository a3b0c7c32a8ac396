"""A first-in, first-out list of small integers that holds each at most once."""

import numpy as np

from minebatch.kernel.buffer import Int8s, Int32s, aligned_zeros
from minebatch.kernel.jit import inline
from minebatch.kernel.struct import Struct


class WorkList(Struct):
    ring: Int32s  # its length is a power of two
    listed: Int8s
    head: int
    tail: int

    def __init__(self, items: int) -> None:
        self.ring = aligned_zeros(1 << items.bit_length(), np.int32)
        self.listed = aligned_zeros(items, np.int8)


@inline
def push(work: WorkList, item: int) -> None:
    # Without a branch: whether an item is listed already is too hard to predict.
    work.ring[work.tail & (len(work.ring) - 1)] = item
    work.tail += 1 - work.listed[item]
    work.listed[item] = 1


@inline
def pop(work: WorkList) -> int:
    item = work.ring[work.head & (len(work.ring) - 1)]
    work.head += 1
    work.listed[item] = 0
    return item


@inline
def waiting(work: WorkList) -> int:
    return work.tail - work.head


@inline
def clear(work: WorkList) -> None:
    while waiting(work):
        pop(work)
