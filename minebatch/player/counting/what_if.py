"""Counting a position as it would be after a move, reusing each component that the move leaves alone.

note_position(what_if)           once, after `count_all`
suppose(what_if, cell, is_mine)  for each cell to suppose, or `suppose_opened` for one
recount(what_if)
weigh(what_if, outcome, least)   for each outcome; the chances are then in the join's members
take_back(what_if)
"""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Int8s, Int32s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.kernel.wide import ONE, Wides, divide, plain_product
from minebatch.player.counting import COUNTED
from minebatch.player.counting.components import add_component, keep_only, weigh_alone
from minebatch.player.counting.groups import is_gathered
from minebatch.player.counting.join import find_total, is_fixed, weigh_members
from minebatch.player.counting.prover import Prover
from minebatch.player.knowledge import MINE, NO_CELL, SAFE, Knowledge, look_around

INTERIOR = -1


class WhatIf(Struct):
    prover: Prover
    known: Knowledge
    # The real position:
    part_of: Int32s  # each undecided cell's component, or INTERIOR
    part_count: int
    work: int
    share_of_one: Wides  # one number: 1 over its layouts
    # The supposition:
    supposed: Int32s
    supposed_count: int
    touched: Int32s  # the clues beside them
    replaced: Int8s  # by component of the real position
    blank_part: int  # the component of the opened cell, or INTERIOR
    first_end: int

    def __init__(self, prover: Prover) -> None:
        self.prover, self.known = prover, prover.known
        self.part_of = np.empty(prover.known.cells + 1, np.int32)
        self.share_of_one = np.empty(1, np.complex128)
        self.supposed, self.touched = np.empty(16, np.int32), np.empty(8 * 16, np.int32)
        self.replaced = np.zeros(prover.known.cells, np.int8)


@kernel
def note_position(what_if: WhatIf) -> None:
    parts, groups = what_if.prover.parts, what_if.prover.parts.groups
    for cell in range(len(what_if.part_of)):
        what_if.part_of[cell] = INTERIOR
    for part in short_range(0, parts.count):
        for group in short_range(parts.first_group[part], parts.first_group[part + 1]):
            for place in short_range(8 * group, 8 * group + groups.size[group]):
                what_if.part_of[groups.cells[place]] = part
    what_if.part_count, what_if.work = parts.count, parts.states.work
    what_if.share_of_one[0] = divide(ONE, what_if.prover.join.total[0])


@kernel
def suppose(what_if: WhatIf, cell: int, is_mine: bool) -> None:
    known = what_if.known
    what_if.supposed[what_if.supposed_count] = cell
    what_if.supposed_count += 1
    _replace(what_if, cell)
    known.seen[cell] = MINE if is_mine else SAFE
    _shift_clues(known, cell, -1)


@kernel
def suppose_opened(what_if: WhatIf, cell: int) -> None:
    """Suppose that a cell is safe and shows a number. Each number that it could show is an outcome."""
    known = what_if.known
    suppose(what_if, cell, False)
    unknown = look_around(known, cell)[1]
    known.unknown[cell] = unknown
    what_if.prover.parts.forward.blank_clue = cell
    while unknown:
        _replace(what_if, known.neighbours[8 * cell + lowest_bit(unknown)])
        unknown = without_lowest(unknown)


@kernel
def recount(what_if: WhatIf) -> int:
    """Count the components that have changed, and give the number of outcomes: none if impossible or too hard."""
    known, parts, join = what_if.known, what_if.prover.parts, what_if.prover.join
    parts.groups.this_pass += 1
    parts.states.work, what_if.blank_part = what_if.work, INTERIOR
    touched, is_broken = 0, False
    for place in short_range(0, what_if.supposed_count):
        for direction in range(8):
            clue = what_if.touched[touched] = known.neighbours[8 * what_if.supposed[place] + direction]
            left, unknown = known.left[clue], known.unknown[clue]
            is_broken |= (known.seen[clue] >= 0) & ((left < 0) | (left > count_bits(unknown)))
            touched += unknown != 0
    if is_broken:
        return 0
    outcomes, blank = 1, parts.forward.blank_clue
    if blank != NO_CELL and known.unknown[blank]:
        if add_component(parts, blank, True) != COUNTED:
            return 0
        what_if.blank_part, what_if.first_end = parts.count - 1, parts.end[parts.count - 1]
        outcomes = parts.states.count - what_if.first_end
    # A changed component may have fallen into pieces, but each piece still touches a supposed cell.
    for place in short_range(0, touched):
        clue = what_if.touched[place]
        if not is_gathered(parts.groups, clue):
            if add_component(parts, clue, True) != COUNTED:
                return 0
            if is_fixed(parts, parts.count - 1):
                weigh_alone(parts, parts.count - 1)
    join.member_count = 0
    for part in short_range(0, parts.count):
        join.members[join.member_count] = part
        join.member_count += part >= what_if.part_count or not what_if.replaced[part]
    return outcomes


@kernel
def weigh(what_if: WhatIf, outcome: int, least: float) -> float:
    """Give the chance, in the real position, of the supposition with this outcome. Above `least`, find its chances."""
    parts, part, join = what_if.prover.parts, what_if.blank_part, what_if.prover.join
    if part != INTERIOR:
        parts.end[part] = what_if.first_end + outcome
    chance = plain_product(join.total[0], what_if.share_of_one[0]) if find_total(join) == COUNTED else 0.0
    if chance > least:
        weigh_members(join)
        if part != INTERIOR and is_fixed(parts, part):
            weigh_alone(parts, part)
    return chance


@kernel
def take_back(what_if: WhatIf) -> None:
    known, parts = what_if.known, what_if.prover.parts
    if parts.forward.blank_clue != NO_CELL:
        known.unknown[parts.forward.blank_clue] = 0
        parts.forward.blank_clue = NO_CELL
    for place in short_range(0, what_if.supposed_count):
        cell = what_if.supposed[place]
        _shift_clues(known, cell, 1)
        known.seen[cell] = HIDDEN
    what_if.supposed_count = 0
    for part in short_range(0, what_if.part_count):
        what_if.replaced[part] = False
    keep_only(parts, what_if.part_count)


@inline
def _replace(what_if: WhatIf, cell: int) -> None:
    if what_if.part_of[cell] != INTERIOR:
        what_if.replaced[what_if.part_of[cell]] = True


@inline
def _shift_clues(known: Knowledge, cell: int, step: int) -> None:
    """Take a decided cell out of the sums around it (step -1), or put it back (step 1)."""
    mines = step * (known.seen[cell] == MINE)
    known.undecided += step
    known.mines_left += mines
    for direction in range(8):
        clue = known.neighbours[8 * cell + direction]
        is_open = known.seen[clue] >= 0
        known.unknown[clue] ^= is_open * (128 >> direction)
        known.left[clue] += is_open * mines
