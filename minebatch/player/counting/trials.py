"""Filling each component of the frontier in 512 ways at once, which for most of them is every way there is.

A plane of bits for each cell says in which of these trials it is a mine. Clue by clue, each cell not yet filled is a
mine by the toss of a coin, as long as the clue needs more, and the last just takes what is left. A trial that breaks a
clue is struck out, so those that remain are layouts that fit. The first nine coins fall in all 512 ways: a component
that tosses no more has shown every layout, and among the distinct trials each equally often.
"""

import hashlib

import numpy as np

from minebatch.kernel.bits import lowest_bit, without_lowest
from minebatch.kernel.buffer import Int8s, Int32s, UInt32s, aligned_zeros
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.plane import ROWS, load, store
from minebatch.kernel.struct import Struct
from minebatch.player.knowledge import Knowledge

FAIR_COINS, _COINS = 9, 64
_MOST_NEED = 4  # A clue that needs more mines is rare, and strikes out all the trials.
NONE, ALL, _FIRST_CELL = range(3)  # The first two planes let `load(planes, condition)` stand for a condition.


class Trials(Struct):
    known: Knowledge
    coins: UInt32s  # a plane for each
    planes: UInt32s
    plane_of: Int32s  # by cell; NONE except while the frontier is being filled
    cell_of: Int32s  # by plane
    is_waiting: Int8s  # by cell: whether it is a clue that has yet to join a component
    clues: Int32s  # those of the position, and then those of one component in the order in which they are met
    count: int
    # By component:
    first_clue: Int32s
    first_plane: Int32s  # its cells' planes run up to the next component's first
    tosses: Int32s
    fitting: UInt32s  # a plane of the trials that are layouts
    distinct: UInt32s  # the same without repeats, which are the trials where a coin fell heads for a clue already met
    # In any trial, the frontier's mines lie between these:
    fewest: int
    most: int

    def __init__(self, known: Knowledge, most_clues: int) -> None:
        self.known, planes = known, 8 * most_clues + _FIRST_CELL + 1
        fair = np.packbits(np.arange(2**FAIR_COINS) >> np.arange(FAIR_COINS)[:, None] & 1).tobytes()
        self.coins = np.frombuffer(fair + hashlib.shake_128().digest(4 * ROWS * _COINS - len(fair)), np.uint32).copy()
        self.planes, self.fitting, self.distinct = (aligned_zeros(planes * ROWS, np.uint32) for _ in range(3))
        self.planes[ALL * ROWS : _FIRST_CELL * ROWS] = 2**32 - 1
        self.plane_of, self.is_waiting = np.zeros(known.cells, np.int32), np.zeros(known.cells + 1, np.int8)
        self.cell_of, self.clues, self.first_clue, self.first_plane, self.tosses = np.zeros((5, planes), np.int32)
        self.first_plane[0] = _FIRST_CELL


@kernel
def fill_frontier(trials: Trials) -> int:
    """Fill every component, and give the number of their cells."""
    known, clues = trials.known, 0
    for word in short_range(0, len(known.active)):
        bits = known.active[word]
        while bits:
            clue, bits = 64 * word + lowest_bit(bits), without_lowest(bits)
            trials.clues[clues], trials.is_waiting[clue], clues = clue, 1, clues + 1
    trials.count = trials.fewest = trials.most = 0
    for place in short_range(0, clues):
        if trials.is_waiting[trials.clues[place]]:
            _fill_component(trials, trials.clues[place], clues)
    for plane in short_range(_FIRST_CELL, trials.first_plane[trials.count]):
        trials.plane_of[trials.cell_of[plane]] = NONE
    return trials.first_plane[trials.count] - _FIRST_CELL


@inline
def _fill_component(trials: Trials, first_clue: int, place: int) -> None:
    known, planes, clues, is_waiting, part = trials.known, trials.planes, trials.clues, trials.is_waiting, trials.count
    fitting = distinct = load(planes, ALL)
    filled, tosses, end = trials.first_plane[part], 0, place + 1
    clues[place], is_waiting[first_clue] = first_clue, 0
    while place < end:
        clue, place = clues[place], place + 1
        need, unknown, listed, is_untouched = known.left[clue], known.unknown[clue], filled, True
        if need > _MOST_NEED:
            fitting, tosses = load(planes, NONE), _COINS
        # These are the trials in which the clue still needs at least one mine, at least two, and so on.
        one, two = load(planes, need > 0), load(planes, need > 1)
        three, four = load(planes, need > 2), load(planes, need > 3)
        while unknown:  # A cell not yet filled is listed, and reads as no mine, which saves a branch.
            cell, unknown = known.neighbours[8 * clue + lowest_bit(unknown)], without_lowest(unknown)
            mine, is_new = load(planes, trials.plane_of[cell]), trials.plane_of[cell] == NONE
            trials.cell_of[listed], listed, is_untouched = cell, listed + is_new, is_untouched & is_new
            fitting = fitting & (one | ~mine)
            one, two, three, four = two | one & ~mine, three | two & ~mine, four | three & ~mine, four & ~mine
        trials.fewest += need * is_untouched
        trials.most += min(need, listed - filled)
        for plane in short_range(filled, listed):
            cell, is_last = trials.cell_of[plane], plane == listed - 1
            heads, last = load(trials.coins, tosses & _COINS - 1), load(planes, is_last)
            mine, distinct = one & (heads | last), distinct & (one | ~heads | last)
            one, two, three, four = two | one & ~mine, three | two & ~mine, four | three & ~mine, four & ~mine
            store(planes, plane, mine)
            trials.plane_of[cell], tosses, waits = plane, tosses + 1 - is_last, 0
            for direction in range(8):
                waits |= is_waiting[known.neighbours[8 * cell + direction]] << direction
            for direction in range(8):
                near = clues[end] = known.neighbours[8 * cell + direction]
                end, is_waiting[near] = end + (waits >> direction & 1), 0
        fitting, filled = fitting & ~one, listed
    store(trials.fitting, part, fitting)
    store(trials.distinct, part, fitting & distinct)
    trials.first_clue[part], trials.tosses[part] = first_clue, tosses
    trials.first_plane[part + 1], trials.count = filled, part + 1
