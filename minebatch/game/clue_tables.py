"""Listing a graph's clues and pairs of clues, for the sweeps of tables.py."""

from functools import lru_cache

import numpy as np

from minebatch.board.geometry import Geometry, neighbour_table
from minebatch.kernel.basics import Int32s, Int64s, Struct
from minebatch.kernel.vectors import WORD_LANES


class ClueTable(Struct):
    """A row for each clue P, or each P and Q. A cell is given as the place of its vectors in `Tables`."""

    p: Int32s
    q: Int32s
    cells: Int32s  # for each row in turn: the cells that P has to itself, and then those of Q
    bounds: Int32s  # where each of those lists begins, and at last where they end

    def __init__(self, geometry: Geometry, p: Int64s, q: Int64s, own: Int32s) -> None:
        """`own` is `[row, P or Q, direction]`, with the extra cell where there is none."""
        rows, cols = np.divmod(np.arange(geometry.cells, dtype=np.int32), geometry.width)
        places = WORD_LANES * (rows * 32 * -(-geometry.width // 32) + cols)
        self.p, self.q, self.cells = places[p], places[q], places[own[own < geometry.cells]]
        self.bounds = np.cumsum([0, *(own < geometry.cells).sum(axis=2).ravel()], dtype=np.int32)


@lru_cache(maxsize=4)
def clue_tables(geometry: Geometry, clues: int) -> dict[int, ClueTable]:
    """Give the tables for a rule of one clue or of two, by the number of the sweep: near pairs, and then far."""
    near, none = neighbour_table(geometry), geometry.cells
    if clues == 1:
        p = np.flatnonzero(near.min(axis=1) < none)
        return {0: ClueTable(geometry, p, p, np.stack([near[p], np.full_like(near[p], none)], axis=1))}
    # Two clues share a cell for each way from one to the other in two steps.
    p, q = np.broadcast_arrays(np.arange(none)[:, None, None], near[near[:-1]])
    pairs, shared = np.unique((p * none + q)[(p < q) & (q < none)], return_counts=True)
    # Where they share just one and a pair rule holds, one of them is saturated, and the other is soon after.
    (p, q), shared = np.divmod(pairs[shared > 1], none), shared[shared > 1]
    own = np.stack([near[p], near[q]], axis=1)
    is_shared = (own == q[:, None, None]) | (own == p[:, None, None])  # or one of the clues themselves
    for direction in range(near.shape[1]):
        is_shared |= own == own[:, ::-1, direction, None]
    own[is_shared] = none
    is_close = 3 * shared >= (own < none).sum(axis=(1, 2))  # These pairs cost least, and make most of the finds.
    halves = enumerate([is_close, ~is_close])
    return {number: ClueTable(geometry, p[some], q[some], own[some]) for number, some in halves if some.any()}
