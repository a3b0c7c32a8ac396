"""The endgame search: of a region's layouts, how many can perfect play win, and by which first move?

A set of layouts is won in full if it has one member. Otherwise a cell is opened, which loses the layouts with a
mine there and splits the rest by the clue. Only live cells are tried: those that can show two different clues.
Any other teaches nothing, and can wait until it is proved safe.
"""

import numpy as np

from minebatch.kernel.bits import count_bits, lowest_bit, scramble, without_lowest
from minebatch.kernel.buffer import Int32s, Int64s
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.monitor import Monitor, halted
from minebatch.kernel.struct import Struct
from minebatch.player.guessing.region import MAX_CELLS, MAX_LAYOUTS, Region, mask_around

UNKNOWN = -1
_MEMORY = 1 << 16
_FACTS = 10  # words for each layout: its mines, its hash, then for each clue bit the safe cells with it set and clear
_FRAME = MAX_CELLS + 20  # stack places for one level: each cell's mine count, then the sizes and ends of `_split`


class Endgame(Struct):
    region: Region
    monitor: Monitor
    around: Int64s  # each cell's neighbours in the region
    facts: Int64s
    stack: Int32s  # sets of layouts, each a run of their numbers, and each level's frame
    top: int
    memory_keys: Int64s
    memory_wins: Int32s  # twice the wins, plus 1 if that is exact and not an upper bound
    searches: int
    work_left: int
    best_bit: int  # of the search that ended last, which is the outermost

    def __init__(self, region: Region) -> None:
        self.region, self.monitor = region, region.what_if.prover.monitor
        self.around = np.empty(MAX_CELLS, np.int64)
        self.facts = np.empty(_FACTS * MAX_LAYOUTS, np.int64)
        self.stack = np.empty((MAX_CELLS + 3) * (MAX_LAYOUTS + _FRAME), np.int32)
        self.memory_keys, self.memory_wins = np.zeros(_MEMORY, np.int64), np.zeros(_MEMORY, np.int32)


@kernel
def take_region(endgame: Endgame) -> None:
    """After `list_layouts`."""
    region = endgame.region
    for bit in range(region.count):
        endgame.around[bit] = mask_around(region, region.cells[bit])
    for number in range(region.layout_count):
        _note_facts(endgame, number)
        endgame.stack[number] = number
    endgame.searches += 1


@kernel
def search(endgame: Endgame, work: int) -> int:
    """The layouts won, with the move in `best_bit`; or UNKNOWN after handling `work` layouts."""
    region = endgame.region
    endgame.top, endgame.work_left = region.layout_count, work
    endgame.best_bit = lowest_bit(~region.layouts[0])  # where no cell is live, any one layout is as good as another
    wins = _wins(endgame, 0, region.layout_count, 0)
    return wins if endgame.work_left >= 0 else UNKNOWN


@kernel
def wins_after(endgame: Endgame, cell: int, work: int) -> int:
    """As `search`, but for a given first move."""
    stack, count, wins = endgame.stack, endgame.region.layout_count, 0
    endgame.top, endgame.work_left = 2 * count + _FRAME, work
    _split(endgame, 0, count, endgame.region.bit_of[cell], count, count + _FRAME)
    for sizes in range(count, count + 9):
        wins += _wins(endgame, stack[sizes + 9] - stack[sizes], stack[sizes], 0)
    return wins if endgame.work_left >= 0 else UNKNOWN


@inline
def _note_facts(endgame: Endgame, number: int) -> None:
    mines, first = endgame.region.layouts[number], _FACTS * number
    ones = twos = fours = eights = 0
    rest = mines
    while rest:  # add each mine to its neighbours' clues, all cells at once
        carry, rest = endgame.around[lowest_bit(rest)], without_lowest(rest)
        ones, carry = ones ^ carry, ones & carry
        twos, carry = twos ^ carry, twos & carry
        fours, eights = fours ^ carry, eights | fours & carry
    endgame.facts[first], endgame.facts[first + 1] = mines, scramble(number + 1)
    for place, digit in enumerate((ones, twos, fours, eights)):
        endgame.facts[first + 2 + place], endgame.facts[first + 6 + place] = digit & ~mines, ~digit & ~mines


@inline
def _survey(endgame: Endgame, first: int, count: int) -> tuple[int, int, int]:
    """The cells that hold a mine in some layout of the set, the live cells, and the set's hash."""
    facts = endgame.facts
    mined = digest = set1 = set2 = set4 = set8 = clear1 = clear2 = clear4 = clear8 = 0
    for place in short_range(first, first + count):
        at = _FACTS * endgame.stack[place]
        mined, digest = mined | facts[at], digest ^ facts[at + 1]
        set1, set2, set4, set8 = set1 | facts[at + 2], set2 | facts[at + 3], set4 | facts[at + 4], set8 | facts[at + 5]
        clear1, clear2 = clear1 | facts[at + 6], clear2 | facts[at + 7]
        clear4, clear8 = clear4 | facts[at + 8], clear8 | facts[at + 9]
    return mined, set1 & clear1 | set2 & clear2 | set4 & clear4 | set8 & clear8, digest


@kernel
def _wins(endgame: Endgame, first: int, count: int, to_beat: int) -> int:
    """The wins in a set if they exceed `to_beat`; otherwise an upper bound on them, no more than `to_beat`."""
    if count == 1 or count <= to_beat:
        return count
    endgame.work_left -= count
    if endgame.work_left < 0 or halted(endgame.monitor):
        endgame.work_left = -1
        return 0
    mined, live, digest = _survey(endgame, first, count)
    free = live & ~mined
    if count == 2 and free:
        return 2
    if not live:
        return 1
    if not free and count - 1 <= to_beat:  # any guess loses a layout
        return count - 1
    slot, key = digest & (_MEMORY - 1), digest ^ endgame.searches << 16  # so that earlier searches leave no trace
    if endgame.memory_keys[slot] == key and (
        endgame.memory_wins[slot] & 1 or endgame.memory_wins[slot] >> 1 <= to_beat
    ):
        return endgame.memory_wins[slot] >> 1
    stack, frame = endgame.stack, endgame.top
    sizes, parts = frame + MAX_CELLS, frame + _FRAME
    endgame.top = parts + count
    untried = 1 << lowest_bit(free) if free else live  # a safe live cell costs nothing, so no other can be better
    if free:
        stack[frame + lowest_bit(free)] = 0
    else:
        _count_mines(endgame, first, count, live, frame)
    best = best_bit = tried = 0
    while untried:
        bit = _safest(stack, frame, untried)
        untried ^= 1 << bit
        bar, hope = max(best, to_beat), count - stack[frame + bit]
        # A cell tried before that is safe wherever this one is could only have done better.
        if hope > bar and tried & ~_split(endgame, first, count, bit, sizes, parts):
            continue
        while hope > bar:
            clue = _largest(stack, sizes)
            size = stack[sizes + clue]
            if size < 2:
                break
            stack[sizes + clue] = 0
            hope += _wins(endgame, stack[sizes + 9 + clue] - size, size, bar - hope + size) - size
        tried |= 1 << bit
        if hope > best:
            best, best_bit = hope, bit
        if count - stack[frame + bit] <= bar:
            break
    endgame.top, endgame.best_bit = frame, best_bit
    endgame.memory_keys[slot], endgame.memory_wins[slot] = key, 2 * best + (best > to_beat)
    return best


@inline
def _count_mines(endgame: Endgame, first: int, count: int, cells: int, counts: int) -> None:
    for bit in range(MAX_CELLS):
        endgame.stack[counts + bit] = 0
    for place in short_range(first, first + count):
        mines = endgame.facts[_FACTS * endgame.stack[place]] & cells
        while mines:
            endgame.stack[counts + lowest_bit(mines)] += 1
            mines = without_lowest(mines)


@inline
def _safest(stack: Int32s, counts: int, cells: int) -> int:
    least = 2**62
    while cells:
        least, cells = min(least, stack[counts + lowest_bit(cells)] << 6 | lowest_bit(cells)), without_lowest(cells)
    return least & 63


@inline
def _largest(stack: Int32s, sizes: int) -> int:
    most = 0
    for clue in range(9):
        most = max(most, stack[sizes + clue] << 4 | clue)
    return most & 15


@inline
def _split(endgame: Endgame, first: int, count: int, bit: int, sizes: int, parts: int) -> int:
    """Sort the layouts by the cell's clue, leaving 9 sizes and then 9 ends. Gives the mines of all the survivors."""
    stack, around, mined = endgame.stack, endgame.around[bit], 0
    endgame.work_left -= count
    for clue in range(9):
        stack[sizes + clue] = 0
    for place in short_range(first, first + count):
        mines = endgame.facts[_FACTS * stack[place]]
        stack[sizes + count_bits(mines & around)] += ~mines >> bit & 1
    for clue in range(9):
        stack[sizes + 9 + clue] = parts
        parts += stack[sizes + clue]
    stack[sizes + 18] = parts  # the lost layouts go last
    for place in short_range(first, first + count):
        mines = endgame.facts[_FACTS * stack[place]]
        lost = -(mines >> bit & 1)
        end = sizes + 9 + (9 if lost else count_bits(mines & around))
        stack[stack[end]] = stack[place]
        stack[end] += 1
        mined |= mines & ~lost
    return mined
