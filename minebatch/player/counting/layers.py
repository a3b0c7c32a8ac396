"""The tables of the dynamic programme.

Taking the groups in order gives layers of states. A state stands for all the ways to fill the groups so far
that leave each pending clue with the same need. An edge puts some mines into the next group. A state has two
terms for each number k of mines so far:

    forward[base[state] + k]     the ways to reach it with k mines
    backward[base[state] + k]    the share of all layouts that each one of those ways leads to
"""

import contextlib
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.kernel.basics import Floats, Int32s, Int64s, Struct, UInt8s, inline, kernel
from minebatch.kernel.callbacks import Callback, call_python
from minebatch.kernel.monitor import Monitor, halted
from minebatch.kernel.pool import drop_pooled
from minebatch.kernel.wide import PLAIN_BITS, Wides
from minebatch.player.ladder import MAX_ENTRIES

_BINOMIALS = np.array([[math.comb(size, mines) for mines in range(9)] for size in range(9)], np.float64)
_LONGEST_ODDS = 2.0**60  # so that the weight of eight cells is a factor that `wide.scaled` takes
# An edge's entries in `spans`: the range of its source's terms, and the offset from those to its target's terms.
FIRST, END, ONWARD, SPAN = range(4)
FIRST_ROOM = 2**12
SPARE_BUCKETS = 256  # so that the keys of a small layer seldom collide
_MOST_POOLED = 2**18  # entries: about 20 MB


class States(Struct):
    """Stacks of states, edges and terms. They start small, and `make_room` has Python replace them by larger ones."""

    _replaced_midway = True

    count: int
    fewest: Int32s  # the range of k
    most: Int32s
    base: Int32s
    edges: int
    target: Int32s
    filling: UInt8s  # 16 * the group's size + the mines put into it
    spans: Int32s  # `spans[SPAN * edge + FIRST]`, and so on
    terms: int
    forward: Wides
    backward: Wides
    keys: Int64s  # of the component being counted
    table: Int64s  # a hash table of the layer being built
    room: int  # the entries that each of the tables above can hold
    wanted: int  # the room that a kernel asks for
    grower: Callback  # which makes that room
    layer_start: Int32s  # the first edge of each step of the route
    ways: Floats  # by filling: the weighted number of ways to place those mines in that group
    density: float  # that `ways` is weighted for
    plain_cells: int  # A component of up to this many cells has weights that fit in PLAIN_BITS, with no exponent.
    work: int
    work_limit: int
    monitor: Monitor

    def __init__(self, cells: int, monitor: Monitor) -> None:
        self.layer_start, self.ways, self.monitor = np.zeros(2 * cells + 1, np.int32), np.empty(16 * 9), monitor
        self.density = math.nan
        self.grow_to(FIRST_ROOM)
        self.grower = Callback(self._grow)

    def grow_to(self, room: int) -> None:
        for name in ("fewest", "most", "base"):
            self._enlarge(name, np.empty(room, np.int32), self.count)
        self._enlarge("target", np.empty(room, np.int32), self.edges)
        self._enlarge("filling", np.empty(room, np.uint8), self.edges)
        self._enlarge("spans", np.empty(SPAN * room, np.int32), SPAN * self.edges)
        self._enlarge("forward", np.empty(room, np.complex128), self.terms)
        self._enlarge("keys", np.empty(room, np.int64), self.room)
        self.backward = np.empty(room, np.complex128)
        self.table, self.room = np.zeros(2 * room + SPARE_BUCKETS, np.int64), room

    def _enlarge(self, name: str, table: NDArray[Any], used: int) -> None:
        if used:
            table[:used] = getattr(self, name)[:used]
        setattr(self, name, table)

    def _grow(self) -> None:
        with contextlib.suppress(MemoryError):  # the kernel sees that there is no more room, and raises it again
            self.grow_to(min(1 << self.wanted.bit_length(), MAX_ENTRIES))
        if self.room > _MOST_POOLED:
            drop_pooled()


@inline
def make_room(states: States, entries: int) -> bool:
    """Grow the tables, or give False past MAX_ENTRIES. They may move, so hold none in a variable across this call."""
    return entries <= states.room or _ask_for_room(states, entries)


@kernel
def _ask_for_room(states: States, entries: int) -> bool:
    if entries > MAX_ENTRIES:
        return False
    states.wanted = entries
    call_python(states.grower)
    if entries > states.room:
        raise MemoryError("exact counting needs more memory than there is; lower the budget or the threads")
    return True


@inline
def must_stop(states: States) -> bool:
    return states.work > states.work_limit or halted(states.monitor)


@kernel
def weigh_fillings(states: States, density: float) -> None:
    """Weigh layouts as if each cell were a mine with this chance. At a half, they are simply counted.

    The less likely of mine and safe weighs 1, so that no weight is smaller. 0 and 1 stand for their limits.
    """
    if density == states.density:
        return
    states.density = density
    rarer = min(density, 1 - density)
    odds = min(max(density, 1 - density) / rarer, _LONGEST_ODDS) if rarer else _LONGEST_ODDS
    states.plain_cells = int(PLAIN_BITS / math.log2(1 + odds))
    for size in range(9):
        weight = 1.0
        for likely in range(size + 1):
            mines = likely if density > 0.5 else size - likely
            states.ways[16 * size + mines], weight = _BINOMIALS[size, mines] * weight, weight * odds
