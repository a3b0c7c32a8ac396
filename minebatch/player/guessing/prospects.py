"""A quick guess at whether opening a cell would decide others, from the chances around it alone."""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.bits import lowest_bit, without_lowest
from minebatch.kernel.buffer import Floats, Int8s, Int64s
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.struct import Struct
from minebatch.player.counting.join import Join
from minebatch.player.knowledge import Around, Knowledge

FRESH = -1.0  # stands for the chance of a cell that touches no clue, so that all of those can change at once
DEAD = -0.3  # the prospect of a cell that can show only one clue
PROSPECT_WORTH = 0.17  # what a sure prospect adds to the chance of winning, as a share of it
_MINES_ONLY = 0.3  # the worth of proving mines, beside that of proving safe cells


class Survey(Struct):
    """The chances of a position, real or supposed."""

    known: Knowledge
    join: Join
    chances: Floats  # 0 where a cell is not undecided
    interior_chance: float
    room: Int8s  # by cell, in the real position: the number of its undecided neighbours
    fresh: Int8s  # likewise, the number of those that touch no clue
    around: Around
    marks: Int64s  # by cell: the value of `looks` when `prospect` last visited it
    looks: int  # a generation counter, which saves clearing the marks for each call

    def __init__(self, known: Knowledge, join: Join) -> None:
        self.known, self.join, self.around = known, join, Around(known)
        self.room, self.fresh = np.zeros((2, known.cells), np.int8)
        self.chances, self.marks = np.zeros(known.cells + 1), np.zeros(known.cells + 1, np.int64)


@kernel
def survey_position(survey: Survey) -> None:
    """Note the chances that the last join found, and each cell's undecided and fresh neighbours."""
    join, parts, groups = survey.join, survey.join.parts, survey.join.parts.groups
    seen, survey.interior_chance = survey.known.seen, join.interior_chance
    for cell in range(survey.known.cells):
        survey.chances[cell] = FRESH if seen[cell] == HIDDEN else 0.0
    for member in short_range(0, join.member_count):
        part = join.members[member]
        for group in short_range(parts.first_group[part], parts.first_group[part + 1]):
            for place in short_range(8 * group, 8 * group + groups.size[group]):
                survey.chances[groups.cells[place]] = groups.chance[group]
    _count_around(survey, 2.0, survey.room)
    _count_around(survey, 0.0, survey.fresh)


@kernel
def _count_around(survey: Survey, limit: float, counts: Int8s) -> None:
    """Count each cell's undecided neighbours with an entry below the limit."""
    chances, marks, sums = survey.chances, survey.around.marks, survey.around.sums
    for cell in range(len(counts)):
        marks[cell] = (chances[cell] != 0) & (chances[cell] < limit)
    survey.around.sum_marks()
    for cell in range(len(counts)):
        counts[cell] = sums[cell]


@inline
def chance_of(survey: Survey, cell: int) -> float:
    chance, interior_chance = survey.chances[cell], survey.interior_chance
    return interior_chance if chance < 0 else chance


@kernel
def prospect(survey: Survey, cell: int) -> float:
    """Give the rough chance that a cell's clue decides others, alone or set against one clue nearby; or DEAD.

    It is rough because it takes the cells' chances to be independent.
    """
    known = survey.known
    survey.looks += 1
    all_safe, all_mines, count, frontier = 1.0, 1.0, 0, 0
    for direction in range(8):
        neighbour = known.neighbours[8 * cell + direction]
        chance = chance_of(survey, neighbour)
        if 0 < chance < 1:
            survey.marks[neighbour] = survey.looks
            all_safe, all_mines, count = all_safe * (1 - chance), all_mines * chance, count + 1
            frontier |= int(survey.chances[neighbour] > 0) << direction
    best = all_safe + _MINES_ONLY * all_mines if count else DEAD
    while frontier:
        neighbour, frontier = known.neighbours[8 * cell + lowest_bit(frontier)], without_lowest(frontier)
        for direction in short_range(0, 8):
            clue = known.neighbours[8 * neighbour + direction]
            if known.unknown[clue] and survey.marks[clue] != survey.looks:
                survey.marks[clue] = survey.looks
                paired = _set_against(survey, cell, clue, all_safe, all_mines, count)
                if paired == DEAD:
                    return DEAD
                best = max(best, paired)
    return best


@inline
def _set_against(survey: Survey, cell: int, clue: int, all_safe: float, all_mines: float, own: int) -> float:
    """Give the rough chance that a pair rule applies to the cell and a clue, or DEAD if they see the same cells.

    A rule applies if the neighbours that the cell has to itself are all safe and the clue's all mines, or the reverse.
    """
    known, unknown = survey.known, survey.known.unknown[clue]
    shared_safe = shared_mines = other_safe = other_mines = 1.0
    other = 0
    while unknown:
        watched, unknown = known.neighbours[8 * clue + lowest_bit(unknown)], without_lowest(unknown)
        chance = survey.chances[watched]
        if survey.marks[watched] == survey.looks:
            shared_safe, shared_mines, own = shared_safe * (1 - chance), shared_mines * chance, own - 1
        elif 0 < chance < 1 and watched != cell:
            other_safe, other_mines, other = other_safe * (1 - chance), other_mines * chance, other + 1
    if not own + other:
        return DEAD
    low = all_safe / shared_safe * other_mines * (1.0 if own else _MINES_ONLY)
    return low + all_mines / max(shared_mines, 1e-300) * other_safe * (1.0 if other else _MINES_ONLY)
