"""The search for perfect play: of a list of equally likely layouts, how many can be won, and by which first move?

A layout is a 64-bit mask of its mines. A set of layouts is won in full if it has one member. Otherwise a cell is
opened, which loses the layouts with a mine there and splits the rest by the clue. Only live cells are tried: those
that can show two different clues. Any other teaches nothing, and can wait until it is proved safe.

This is branch and bound, with a transposition table, `memory`, that holds the results of sets already searched.

The endgame of `best` and the study `optimum` both use this search. A game gives it up after a fixed amount of work,
so a change to the order of the search, or to how its work is counted, changes the games of `best`.
"""

import numpy as np

from minebatch.kernel.basics import Int32s, Int64s, Struct, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.kernel.monitor import Monitor, halted

MAX_CELLS = 64
UNKNOWN = -1
LEAST_SLOTS = 1 << 16
MIRRORS = 7  # A square has this many other images. A board with fewer repeats them.
_FRAME = MAX_CELLS + 10  # Each level of the search keeps a mine count for each cell, and a size for each clue.
_LARGE_SET = 1000  # No set in a game of `best` is this large.
_BATCH = 127  # This many layouts can be counted in a field of seven bits.


class Search(Struct):
    """A list of layouts, and the memory that a search of them works in."""

    monitor: Monitor
    count: int  # of the layouts
    layouts: Int64s
    around: Int64s  # [cell]: the mask of its neighbours
    clues: Int64s  # [4 * layout + digit]: the safe cells whose clue has that binary digit set
    hashes: Int64s  # [layout]
    mirrors: Int64s  # [MIRRORS * layout + mirror]: the hashes of its mirror images; or empty, if there are none
    stack: Int32s  # for each level, a set as a run of layout numbers, and then a frame
    memory: Int64s  # two words for each slot; see `_remember`
    salt: int  # It is mixed into each key, so a search finds only the entries that were stored with its own salt.
    breadth: int  # the most guesses to try in a position. With too few, the wins are a lower bound
    work_left: int  # Each pass over a set takes one from this for each layout.
    best_bit: int  # the best move of the level that ended last, which is the outermost

    def __init__(self, monitor: Monitor, layouts: Int64s, memory: Int64s, nested: int) -> None:
        """Make room for as many layouts as `layouts` is long; it may be filled later.

        The slots of `memory` are a power of two, and at least LEAST_SLOTS. `nested` is the most layouts that the sets
        along one line of play can hold between them.
        """
        self.monitor, self.layouts, self.memory = monitor, layouts, memory
        self.around, self.breadth = np.zeros(MAX_CELLS, np.int64), MAX_CELLS
        self.clues = aligned_zeros(4 * len(layouts), np.int64)
        self.hashes, self.mirrors = np.empty(len(layouts), np.int64), np.empty(0, np.int64)
        self.stack = np.empty(len(layouts) + nested + (MAX_CELLS + 2) * _FRAME, np.int32)


@kernel
def prepare(search: Search) -> None:
    """Work out the clues, once `count`, `layouts` and `around` are filled. All the layouts form the first set."""
    for number in short_range(0, search.count):
        mines = rest = search.layouts[number]
        ones = twos = fours = eights = 0
        while rest:  # This adds each mine to the clues of all its neighbours at once.
            carry, rest = search.around[lowest_bit(rest)] & ~mines, without_lowest(rest)
            ones, carry = ones ^ carry, ones & carry
            twos, carry = twos ^ carry, twos & carry
            fours, eights = fours ^ carry, eights | fours & carry
        for digit, cells in enumerate((ones, twos, fours, eights)):
            search.clues[4 * number + digit] = cells
        search.stack[number] = number


@kernel
def most_wins(search: Search, to_beat: int, work: int) -> int:
    """Give what `_wins` gives for all the layouts, with the move in `best_bit`; or UNKNOWN if the work runs out."""
    search.work_left = work
    search.best_bit = lowest_bit(~search.layouts[0])  # Where no cell is live, any one layout is as good as another.
    wins = _wins(search, 0, search.count, to_beat)
    return wins if search.work_left >= 0 else UNKNOWN


@kernel
def most_wins_after(search: Search, bit: int, work: int) -> int:
    """Give the layouts that can be won after this first move, or UNKNOWN if the work runs out."""
    count, wins = search.count, 0
    search.work_left = work - count
    for clue in short_range(0, 9):
        wins += _wins(search, count, _select(search, 0, count, bit, clue, count), 0)
    return wins if search.work_left >= 0 else UNKNOWN


@kernel
def _wins(search: Search, first: int, count: int, to_beat: int) -> int:
    """Give the wins in a set if they exceed `to_beat`, and otherwise an upper bound that is at most `to_beat`.

    The set is `count` places of the stack from `first` on, and all that lies above it is free.
    """
    if count == 1 or count <= to_beat:
        return count
    search.work_left -= count
    if search.work_left < 0 or halted(search.monitor):
        search.work_left = -1
        return 0
    mined, live, digest = _survey(search, first, count)
    free = live & ~mined
    if count == 2 and free:
        return 2
    if not live:
        return 1
    if not free and count - 1 <= to_beat:  # Any guess loses a layout.
        return count - 1
    slot, key = _slot_and_key(search, first, count, digest)
    entry = search.memory[slot + 1]
    if search.memory[slot] ^ entry == key and (entry & 1 or entry >> 1 <= to_beat):
        return entry >> 1
    stack, mine_counts = search.stack, first + count
    sizes, part = mine_counts + MAX_CELLS, mine_counts + _FRAME
    untried = 1 << lowest_bit(free) if free else live  # A safe live cell costs nothing, so no other can be better.
    if free:
        stack[mine_counts + lowest_bit(free)] = 0
    else:
        _count_mines(search, first, count, live, mine_counts)
    best = best_bit = tried = 0
    while untried and count_bits(tried) < search.breadth:
        bit = _safest(stack, mine_counts, untried)
        untried ^= 1 << bit
        bar, survivors = max(best, to_beat), count - stack[mine_counts + bit]
        if survivors <= bar:  # The cells that are left are no safer, so they cannot win more than this either.
            best = max(best, survivors)
            break
        if tried & ~_count_clues(search, first, count, bit, sizes):
            continue  # A cell tried before is safe wherever this one is, so it could only have done better.
        bound = survivors  # It falls to the move's wins as the parts are searched.
        while bound > bar:
            clue = _smallest_part(stack, sizes) if count > _LARGE_SET else _largest_part(stack, sizes)
            size = stack[sizes + clue]
            if size < 2:
                break
            stack[sizes + clue] = 0
            _select(search, first, count, bit, clue, part)
            bound += _wins(search, part, size, bar - bound + size) - size
        tried |= 1 << bit
        if bound > best:
            best, best_bit = bound, bit
    search.best_bit = best_bit
    if search.work_left >= 0:
        _remember(search, slot, key, 2 * best + (best > to_beat))
    return best


@inline
def _survey(search: Search, first: int, count: int) -> tuple[int, int, int]:
    """Give the cells that hold a mine in some layout of the set, the live cells, and the set's hash."""
    clues, mined, digest = search.clues, 0, 0
    # A cell is live if a digit of its clue is set in some of the layouts where it is safe, but not in every one.
    some1 = some2 = some4 = some8 = 0
    every1 = every2 = every4 = every8 = -1
    for place in short_range(first, first + count):
        number = search.stack[place]
        mines, at = search.layouts[number], 4 * number
        ones, twos, fours, eights = clues[at], clues[at + 1], clues[at + 2], clues[at + 3]
        mined, digest = mined | mines, digest ^ search.hashes[number]
        some1, some2, some4, some8 = some1 | ones, some2 | twos, some4 | fours, some8 | eights
        every1, every2 = every1 & (ones | mines), every2 & (twos | mines)
        every4, every8 = every4 & (fours | mines), every8 & (eights | mines)
    return mined, some1 & ~every1 | some2 & ~every2 | some4 & ~every4 | some8 & ~every8, digest


@inline
def _slot_and_key(search: Search, first: int, count: int, digest: int) -> tuple[int, int]:
    """Give a set's place in the memory, and the key that tells it from others there. Its mirror images share both."""
    least = most = digest
    if len(search.mirrors):
        mirrors, h0, h1, h2, h3, h4, h5, h6 = search.mirrors, 0, 0, 0, 0, 0, 0, 0
        for place in short_range(first, first + count):
            at = MIRRORS * search.stack[place]
            h0, h1, h2, h3 = h0 ^ mirrors[at], h1 ^ mirrors[at + 1], h2 ^ mirrors[at + 2], h3 ^ mirrors[at + 3]
            h4, h5, h6 = h4 ^ mirrors[at + 4], h5 ^ mirrors[at + 5], h6 ^ mirrors[at + 6]
        least, most = min(digest, h0, h1, h2, h3, h4, h5, h6), max(digest, h0, h1, h2, h3, h4, h5, h6)
    # Small sets are many and cheap, so they keep to the low slots, where they push out few of the large ones.
    slots = LEAST_SLOTS
    while slots < min(count << 14, len(search.memory) >> 1):
        slots <<= 1
    return 2 * (least & (slots - 1)), most ^ search.salt


@inline
def _remember(search: Search, slot: int, key: int, entry: int) -> None:
    """Store an entry, which is twice the wins, plus 1 if they are exact and not an upper bound.

    Threads may share the memory. The key is mixed with the entry, as in Hyatt and Mann's lockless table, so a slot
    that two threads have each half written fits no key.
    """
    search.memory[slot], search.memory[slot + 1] = key ^ entry, entry


@inline
def _count_mines(search: Search, first: int, count: int, cells: int, mine_counts: int) -> None:
    """Count, for each of these cells, the layouts of the set that have a mine there."""
    for bit in range(MAX_CELLS):
        search.stack[mine_counts + bit] = 0
    for place in short_range(first, first + count):
        mines = search.layouts[search.stack[place]] & cells
        while mines:
            search.stack[mine_counts + lowest_bit(mines)] += 1
            mines = without_lowest(mines)


@inline
def _safest(stack: Int32s, mine_counts: int, cells: int) -> int:
    """Give the lowest of the cells that have the fewest mines."""
    least = 2**62
    while cells:
        bit, cells = lowest_bit(cells), without_lowest(cells)
        least = min(least, stack[mine_counts + bit] << 6 | bit)
    return least & 63


@inline
def _count_clues(search: Search, first: int, count: int, bit: int, sizes: int) -> int:
    """Count the layouts in which a cell shows each clue. Give the cells that hold a mine in any of them."""
    stack, around, mined, end = search.stack, search.around[bit], 0, first + count
    search.work_left -= count
    for clue in range(9):
        stack[sizes + clue] = 0
    while first < end:
        fields = 0  # Nine counts in one register are quicker than nine in memory.
        for place in short_range(first, min(first + _BATCH, end)):
            mines = search.layouts[stack[place]]
            is_safe = ~mines >> bit & 1
            fields += is_safe << 7 * count_bits(mines & around)
            mined |= mines & -is_safe
        for clue in range(9):
            stack[sizes + clue] += fields >> 7 * clue & _BATCH
        first += _BATCH
    return mined


@inline
def _largest_part(stack: Int32s, sizes: int) -> int:
    """Give the clue that the most layouts show. Its part is the likeliest to refute the move alone."""
    most = 0
    for clue in range(9):
        most = max(most, stack[sizes + clue] << 4 | clue)
    return most & 15


@inline
def _smallest_part(stack: Int32s, sizes: int) -> int:
    """Give the rarest clue whose part needs a search, if any does. Its losses narrow the costly searches after it."""
    least = 2**62
    for clue in short_range(0, 9):
        if stack[sizes + clue] > 1:
            least = min(least, stack[sizes + clue] << 4 | clue)
    return least & 15


@inline
def _select(search: Search, first: int, count: int, bit: int, clue: int, part: int) -> int:
    """Copy the layouts in which a cell shows this clue to the stack from `part` on, and give how many they are."""
    stack, around, end = search.stack, search.around[bit], part
    for place in short_range(first, first + count):
        number = stack[place]
        mines = search.layouts[number]
        stack[end] = number  # The next layout overwrites one that does not belong, which saves a branch.
        end += (count_bits(mines & around) == clue) & ~mines >> bit
    return end - part
