"""A quick guess at whether opening a cell would decide others, from the chances around it alone."""

import numpy as np

from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Floats, Int8s, Int32s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.kernel.wide import TINY
from minebatch.player.counting.join import Join
from minebatch.player.knowledge import Around, Knowledge

FRESH = -1.0  # stands for the chance of a cell that touches no clue, so that all of those can change at once
DEAD = -0.3  # the prospect of a cell that can show only one clue
PROSPECT_WORTH = 0.17  # what a sure prospect adds to the chance of winning, as a share of it
_MINES_ONLY = 0.3  # the worth of proving mines, beside that of proving safe cells
_UNCERTAIN, _FRESH = 1, 1 << 8  # Shifted by directions and added up, these give a byte of bits each.


class Survey(Struct):
    """The chances of a position, real or supposed."""

    known: Knowledge
    join: Join
    chances: Floats  # 0 where a cell is not undecided
    interior_chance: float
    room: Int8s  # by cell, in the real position: the number of its undecided neighbours
    fresh: Int8s  # likewise, the number of those that touch no clue
    around: Around
    # The chances again, in a form that `prospect` can multiply without testing them:
    kinds: Int32s  # by cell: _UNCERTAIN on the frontier, _FRESH, or else 0
    factors: Floats  # [cell, 2]: an uncertain frontier cell's chances of being safe and a mine, or else ones
    powers: Floats  # [n, 2]: the chances that n fresh cells are all safe and all mines
    # The scratch memory of `prospect`:
    clues: Int32s  # those that see a neighbour of the cell
    shared: Int8s  # by clue: the number of those that it sees
    shared_factors: Floats  # [clue, 2]: the products of their factors

    def __init__(self, known: Knowledge, join: Join) -> None:
        self.known, self.join, self.around = known, join, Around(known)
        self.room, self.fresh, self.shared = np.zeros((3, known.cells), np.int8)
        self.chances, self.kinds = np.zeros(known.cells + 1), np.zeros(known.cells + 1, np.int32)
        self.factors, self.shared_factors = np.ones((2, 2 * known.cells + 2))
        self.powers, self.clues = np.ones(2 * 9), np.zeros(5 * 5 + 1, np.int32)


@kernel
def survey_position(survey: Survey) -> None:
    """Note the chances that the last join found, and each cell's undecided and fresh neighbours."""
    join, parts, groups = survey.join, survey.join.parts, survey.join.parts.groups
    note_fresh(survey, join.interior_chance)
    for cell in range(survey.known.cells):
        note_chance(survey, cell, FRESH if survey.known.seen[cell] == HIDDEN else 0.0)
    for member in short_range(0, join.member_count):
        part = join.members[member]
        for group in short_range(parts.first_group[part], parts.first_group[part + 1]):
            for place in short_range(8 * group, 8 * group + groups.size[group]):
                note_chance(survey, groups.cells[place], groups.chance[group])
    _count_around(survey, 2.0, survey.room)
    _count_around(survey, 0.0, survey.fresh)


@inline
def note_chance(survey: Survey, cell: int, chance: float) -> None:
    is_uncertain = (chance > 0) & (chance < 1)
    survey.chances[cell], survey.kinds[cell] = chance, _UNCERTAIN * is_uncertain + _FRESH * (chance < 0)
    survey.factors[2 * cell], survey.factors[2 * cell + 1] = (1 - chance, chance) if is_uncertain else (1.0, 1.0)


@inline
def note_fresh(survey: Survey, chance: float) -> None:
    survey.interior_chance, all_safe, all_mines = chance, 1.0, 1.0
    for cells in range(1, 9):
        all_safe, all_mines = all_safe * (1 - chance), all_mines * chance
        survey.powers[2 * cells], survey.powers[2 * cells + 1] = all_safe, all_mines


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
    known, shared, shared_factors, kinds, found = survey.known, survey.shared, survey.shared_factors, 0, 0
    for direction in range(8):
        kinds |= survey.kinds[known.neighbours[8 * cell + direction]] << direction
    frontier, fresh = kinds & 255, count_bits(kinds >> 8) if 0 < survey.interior_chance < 1 else 0
    all_safe, all_mines, count = survey.powers[2 * fresh], survey.powers[2 * fresh + 1], fresh + count_bits(frontier)
    while frontier:
        neighbour, frontier = known.neighbours[8 * cell + lowest_bit(frontier)], without_lowest(frontier)
        safe, mine, watchers = survey.factors[2 * neighbour], survey.factors[2 * neighbour + 1], 0
        all_safe, all_mines = all_safe * safe, all_mines * mine
        for direction in range(8):
            watchers |= int(known.unknown[known.neighbours[8 * neighbour + direction]] != 0) << direction
        while watchers:
            clue, watchers = known.neighbours[8 * neighbour + lowest_bit(watchers)], without_lowest(watchers)
            survey.clues[found], found = clue, found + (shared[clue] == 0)
            shared[clue] += 1
            shared_factors[2 * clue] *= safe
            shared_factors[2 * clue + 1] *= mine
    best, is_dead, chance = all_safe + _MINES_ONLY * all_mines, count == 0, survey.chances[cell]
    note_chance(survey, cell, 0.0)  # The clues are taken with the cell open.
    for place in short_range(0, found):
        paired = _set_against(survey, survey.clues[place], all_safe, all_mines, count)
        best, is_dead = max(best, paired), is_dead | (paired < 0)
    note_chance(survey, cell, chance)
    return DEAD if is_dead else best


@inline
def _set_against(survey: Survey, clue: int, all_safe: float, all_mines: float, count: int) -> float:
    """Give the rough chance that a pair rule applies to the cell and a clue, or DEAD if they see the same cells.

    A rule applies if the neighbours that the cell has to itself are all safe and the clue's all mines, or the reverse.
    """
    own, other, low, high = count - survey.shared[clue], -survey.shared[clue], all_safe, all_mines
    for direction in range(8):
        watched = survey.known.neighbours[8 * clue + direction]
        other += survey.kinds[watched]
        low, high = low * survey.factors[2 * watched + 1], high * survey.factors[2 * watched]
    # Both products hold each shared cell twice, as safe and as a mine.
    excess = max(survey.shared_factors[2 * clue] * survey.shared_factors[2 * clue + 1], TINY)
    survey.shared[clue], survey.shared_factors[2 * clue], survey.shared_factors[2 * clue + 1] = 0, 1.0, 1.0
    either = (low * (1.0 if own else _MINES_ONLY) + high * (1.0 if other else _MINES_ONLY)) / excess
    return either if own + other else DEAD
