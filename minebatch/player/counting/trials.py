"""Filling each component of the frontier in 512 ways at once, which for most of them is every way there is.

A plane of bits for each cell says in which of these trials it is a mine. Clue by clue, each cell not yet filled is a
mine by the toss of a coin, as long as the clue needs more, and the last just takes what is left. A trial that breaks a
clue is struck out, so those that remain are layouts that fit.

Coin k is heads where bit k of the trial's number is set, so the first nine fall in all 512 ways. By the time that they
run out, most trials are struck out. The rest are then packed together and repeated, which frees the higher coins to be
tossed again. A component that never needs a tenth coin has shown every layout, and each equally often among its
distinct trials.
"""

import hashlib

import numpy as np

from minebatch.kernel.basics import Int32s, Int64s, Struct, UInt32s, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, packed_bits, shift_right, without_lowest, wrapping_multiply
from minebatch.kernel.plane import ROWS, count_cells, load, store
from minebatch.player.knowledge import Knowledge

FAIR_COINS, _COINS = 9, 64
_MOST_NEED = 4  # A clue that needs more mines is rare, and strikes out all the trials.
# The first two planes let `load(planes, condition)` stand for a condition. The third holds the trials to be packed.
NONE, ALL, _KEPT, _FIRST_CELL = range(4)
_WORDS = ROWS // 2  # of 64 bits, in a plane
_NO_CLUE = 128  # Clues are numbered below this, so that a set of them is two words.
# By the coins that some trials take: the factor that repeats those trials along a word.
_REPEATS = np.array([(2**64 - 1) // (2**2**coins - 1) or 1 for coins in range(FAIR_COINS)], np.uint64).view(np.int64)


class Trials(Struct):
    known: Knowledge
    coins: UInt32s  # a plane for each
    planes: UInt32s
    words: Int64s  # the memory of `planes`
    packed: Int64s  # laid out likewise
    plane_of: Int32s  # by cell; NONE except while the frontier is being filled
    cell_of: Int32s  # by plane
    clues: Int32s  # by number
    clue_count: int
    as_set: Int64s  # [cell, word]: the set of just that clue; empty for any other cell, and between positions
    count: int
    # By component:
    first_clue: Int32s
    first_plane: Int32s  # its cells' planes run up to the next component's first
    tosses: Int32s  # the coins in use at its end
    fitting: UInt32s  # a plane of the trials that are layouts
    distinct: UInt32s  # the same without repeats, which are the trials where a coin fell heads for a clue already met
    # In any trial, the frontier's mines lie between these:
    fewest: int
    most: int

    def __init__(self, known: Knowledge, most_clues: int) -> None:
        assert most_clues <= _NO_CLUE
        self.known, planes = known, 8 * most_clues + _FIRST_CELL + 1
        heads = np.arange(2**FAIR_COINS) >> np.arange(FAIR_COINS)[:, None] & 1
        fair = np.packbits(heads, bitorder="little").tobytes()
        self.coins = aligned_zeros(ROWS * _COINS, np.uint32)
        self.coins[:] = np.frombuffer(fair + hashlib.shake_128().digest(4 * ROWS * _COINS - len(fair)), np.uint32)
        self.planes, self.fitting, self.distinct = (aligned_zeros(planes * ROWS, np.uint32) for _ in range(3))
        self.planes[ALL * ROWS : _KEPT * ROWS] = 2**32 - 1
        self.words, self.packed = np.asarray(self.planes).view(np.int64), np.zeros(planes * _WORDS, np.int64)
        self.plane_of, self.as_set = np.zeros(known.cells, np.int32), np.zeros(2 * known.cells + 2, np.int64)
        self.cell_of, self.clues, self.first_clue, self.first_plane, self.tosses = np.zeros((5, planes), np.int32)
        self.first_plane[0] = _FIRST_CELL


@kernel
def fill_frontier(trials: Trials) -> int:
    """Fill every component, and give the number of their cells."""
    known, count, low, high = trials.known, 0, 0, 0
    for word in short_range(0, len(known.active)):
        bits = known.active[word]
        while bits:
            clue, bits = 64 * word + lowest_bit(bits), without_lowest(bits)
            trials.clues[count], trials.as_set[2 * clue + (count >> 6)] = clue, 1 << (count & 63)
            low, high, count = low << 1 | 1, high << 1 | shift_right(low, 63), count + 1
    trials.clue_count, trials.count, trials.fewest, trials.most = count, 0, 0, 0
    while low | high:
        low, high = _fill_component(trials, low, high)
    for plane in short_range(_FIRST_CELL, trials.first_plane[trials.count]):
        trials.plane_of[trials.cell_of[plane]] = NONE
    for number in short_range(0, count):
        trials.as_set[2 * trials.clues[number] + (number >> 6)] = 0
    return trials.first_plane[trials.count] - _FIRST_CELL


@inline
def _first_clue(trials: Trials, low: int, high: int) -> int:
    return trials.clues[lowest_bit(low) if low else 64 + lowest_bit(high)]


@inline
def _fill_component(trials: Trials, low: int, high: int) -> tuple[int, int]:
    """Fill the component of the first in a set of waiting clues, and give the set that is left."""
    known, planes, as_set, part = trials.known, trials.planes, trials.as_set, trials.count
    fitting = distinct = load(planes, ALL)
    filled, tosses, may_pack = trials.first_plane[part], 0, True
    clue = trials.first_clue[part] = _first_clue(trials, low, high)
    met_low, met_high = as_set[2 * clue], as_set[2 * clue + 1]
    while met_low & low | met_high & high:
        clue = _first_clue(trials, met_low & low, met_high & high)
        need, unknown, listed = known.left[clue], known.unknown[clue], filled
        if need > _MOST_NEED:
            fitting, tosses = load(planes, NONE), _COINS
        # These are the trials in which the clue still needs at least one mine, at least two, and so on.
        one, two = load(planes, need > 0), load(planes, need > 1)
        three, four = load(planes, need > 2), load(planes, need > 3)
        while unknown:  # A cell not yet filled is listed, and reads as no mine, which saves a branch.
            cell, unknown = known.neighbours[8 * clue + lowest_bit(unknown)], without_lowest(unknown)
            mine, is_new = load(planes, trials.plane_of[cell]), trials.plane_of[cell] == NONE
            trials.cell_of[listed], listed = cell, listed + is_new
            fitting = fitting & (one | ~mine)
            one, two, three, four = two | one & ~mine, three | two & ~mine, four | three & ~mine, four & ~mine
        if tosses + listed - filled > FAIR_COINS + 1 and tosses <= FAIR_COINS and may_pack:
            kept, may_pack = fitting & distinct, False
            for coin in short_range(tosses, FAIR_COINS):  # A coin not yet tossed only repeats the trials.
                kept = kept & ~load(trials.coins, coin)
            if count_cells(kept) <= 1 << FAIR_COINS - 1:
                store(planes, _KEPT, kept)
                tosses = _pack(trials, trials.first_plane[part], filled, count_cells(kept))
                fitting, distinct = load(planes, filled), load(planes, ALL)
                continue  # The clue's own planes are out of date.
        trials.fewest += need * (listed - filled == count_bits(known.unknown[clue]))
        trials.most += min(need, listed - filled)
        for plane in short_range(filled, listed):
            cell, is_last = trials.cell_of[plane], plane == listed - 1
            heads, last = load(trials.coins, tosses & _COINS - 1), load(planes, is_last)
            mine, distinct = one & (heads | last), distinct & (one | ~heads | last)
            one, two, three, four = two | one & ~mine, three | two & ~mine, four | three & ~mine, four & ~mine
            store(planes, plane, mine)
            trials.plane_of[cell], tosses = plane, tosses + 1 - is_last
            for direction in range(8):
                met_low |= as_set[2 * known.neighbours[8 * cell + direction]]
            if trials.clue_count > 64:
                for direction in range(8):
                    met_high |= as_set[2 * known.neighbours[8 * cell + direction] + 1]
        fitting, filled, may_pack = fitting & ~one, listed, True
        low, high = low ^ as_set[2 * clue], high ^ as_set[2 * clue + 1]
    store(trials.fitting, part, fitting)
    store(trials.distinct, part, fitting & distinct)
    trials.tosses[part], trials.first_plane[part + 1], trials.count = tosses, filled, part + 1
    return low, high


@kernel
def _pack(trials: Trials, first: int, end: int, kept: int) -> int:
    """Fill these planes with copies of just the kept trials, and give the number of coins that tell those apart.

    The plane `end` then shows which trials are such copies.
    """
    coins = 0
    while 1 << coins < kept:
        coins += 1
    words, packed, at = trials.words, trials.packed, 0
    for word in range(_WORDS * first, _WORDS * (end + 1)):
        packed[word] = 0
    store(trials.planes, end, load(trials.planes, ALL))
    for word in short_range(0, _WORDS):
        mask = words[_WORDS * _KEPT + word]
        for plane in short_range(first, end + 1):
            bits, to = packed_bits(words[_WORDS * plane + word], mask), _WORDS * plane + (at >> 6)
            packed[to] |= bits << (at & 63)
            packed[to + 1] |= shift_right(shift_right(bits, 1), 63 - (at & 63))
        at += count_bits(mask)
    for plane in short_range(first, end + 1):
        for word in range(_WORDS):
            bits = packed[_WORDS * plane + (word & (1 << coins) - 1 >> 6)]
            words[_WORDS * plane + word] = wrapping_multiply(bits, _REPEATS[coins])
    return coins
