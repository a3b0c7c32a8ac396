"""A cell is decided if it is the same in every way to meet a clue and up to two others that share a cell with it.

This is close to the k-set search of Dempsey and Guinn (2020), for k = 3.
"""

from functools import cache
from typing import Any

import numpy as np

from minebatch.board.geometry import DIRECTIONS, PAIR_OFFSETS, Cell
from minebatch.kernel.basics import Int8s, Int64s, Struct, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, scramble, without_lowest
from minebatch.player.knowledge import NO_CELL, Knowledge, neighbour
from minebatch.player.rules.deduction import NOT_FOUND, Deduction, note_cell
from minebatch.player.rules.pairs import Partners, list_partners
from minebatch.player.rules.rule import BaseRule, Found, Looks
from minebatch.player.words import indices_around, name_indices, needs

_SIDE = 7  # The cells that matter lie in a square round the first clue, and a set of them is the bits of one word.
_NEAREST_FIRST = sorted(PAIR_OFFSETS, key=lambda offset: offset[0] ** 2 + offset[1] ** 2)
_CENTRE = len(_NEAREST_FIRST)  # the place of the first clue itself, after those near it
_PLACES = _CENTRE + 1
_REMEMBERED = 4096


class ThreeClues(Struct):
    """Three clues P, Q and R part their undecided cells into seven regions, by which of them each cell touches.

    A region is numbered by a bit for each of its clues: 1 for P, 2 for Q and 4 for R.
    """

    deduction: Deduction
    first_step: Int8s  # by place near a clue: the direction of a first step towards it
    second_step: Int8s  # the direction of a second step, or -1
    cells_of: Int64s  # [place, directions]: those neighbours of a clue there, as a set
    # The clues that share a cell with P. After them come two that have no cells, to fill up a smaller group.
    other_clue: Int64s
    other_cells: Int64s
    other_left: Int64s
    # A direct-mapped cache of `_decided_regions`, since a few shapes make up most of its questions.
    questions: Int64s
    answers: Int64s

    def __init__(self, deduction: Deduction) -> None:
        self.deduction, known = deduction, deduction.known
        self.first_step, self.second_step = np.array([*map(_steps_to, _NEAREST_FIRST)], np.int8).T.copy()
        rounds = (min(side, _SIDE) if known.wraps else _SIDE for side in (known.height, known.width))
        self.cells_of = _cell_sets(*rounds)
        self.other_clue, self.other_cells, self.other_left = np.zeros((3, _PLACES + 1), np.int64)
        self.questions, self.answers = np.zeros((2, _REMEMBERED), np.int64)

    @kernel
    def find(self, clue: int, first: int) -> int:
        known, count = self.deduction.known, 0
        own = self.cells_of[256 * _CENTRE + known.unknown[clue]]
        for place in short_range(0, _CENTRE):
            other = _clue_at(self, clue, place)
            cells = self.cells_of[256 * place + known.unknown[other]]
            self.other_clue[count], self.other_cells[count], self.other_left[count] = other, cells, known.left[other]
            count += cells & own != 0
        while count < 2:
            self.other_clue[count], self.other_cells[count], self.other_left[count] = NO_CELL, 0, 0
            count += 1
        for r in short_range(1, count):
            for q in short_range(0, r):
                if r * _PLACES + q >= first and _note_group(self, clue, own, q, r):
                    return r * _PLACES + q
        return NOT_FOUND


def _steps_to(offset: Cell) -> tuple[int, int]:
    first = int(np.sign(offset[0])), int(np.sign(offset[1]))
    rest = offset[0] - first[0], offset[1] - first[1]
    return DIRECTIONS.index(first), DIRECTIONS.index(rest) if any(rest) else -1


@inline
def _clue_at(three: ThreeClues, clue: int, place: int) -> int:
    neighbours = three.deduction.known.neighbours
    other = neighbours[8 * clue + three.first_step[place]]
    return int(other if three.second_step[place] < 0 else neighbours[8 * other + three.second_step[place]])


@cache
def _cell_sets(rows_round: int, cols_round: int) -> Int64s:
    """Give `cells_of`. On a torus narrower than the square, two offsets that reach one cell get the same bit."""
    bits = [
        [1 << (row + down) % rows_round * _SIDE + (col + across) % cols_round for down, across in DIRECTIONS]
        for row, col in [*_NEAREST_FIRST, (0, 0)]
    ]
    return (np.array(bits, np.int64) @ (np.arange(256) >> np.arange(8)[:, None] & 1)).ravel()


@inline
def _region(p: int, q: int, r: int, region: int) -> int:
    return (p if region & 1 else ~p) & (q if region & 2 else ~q) & (r if region & 4 else ~r)


@inline
def _note_group(three: ThreeClues, clue: int, p: int, second: int, third: int) -> bool:
    q, r = three.other_cells[second], three.other_cells[third]
    question = three.deduction.known.left[clue] | three.other_left[second] << 48 | three.other_left[third] << 54
    for region in range(1, 8):
        question |= count_bits(_region(p, q, r, region)) << 6 * region
    answer = _answer(three, question)
    if answer:
        _note_cells(three, clue, second, third, answer)
    return answer != 0


@inline
def _answer(three: "ThreeClues | ThreeOnGraph", question: int) -> int:
    slot = scramble(question) & _REMEMBERED - 1
    if three.questions[slot] != question:
        three.questions[slot], three.answers[slot] = question, _decided_regions(question)
    return three.answers[slot]


@kernel
def _decided_regions(question: int) -> int:
    """A question has six bits each for P's need, the sizes of the regions 1 to 7, Q's need and R's need.

    The answer has a bit for each region that is all safe, and eight places up, one for each that is all mines.
    """
    need_p, need_q, need_r = question & 63, question >> 48 & 63, question >> 54 & 63
    has_mine = has_safe = 0
    for pqr in short_range(0, (question >> 42 & 63) + 1):
        for pq in short_range(0, (question >> 18 & 63) + 1):
            for pr in short_range(0, (question >> 30 & 63) + 1):
                for qr in short_range(0, (question >> 36 & 63) + 1):
                    p, q, r = need_p - pq - pr - pqr, need_q - pq - qr - pqr, need_r - pr - qr - pqr
                    counts, fits, some_mine, some_safe = (0, p, q, pq, r, pr, qr, pqr), True, 0, 0
                    for region in short_range(1, 8):
                        mines, size = counts[region], question >> 6 * region & 63
                        fits &= 0 <= mines <= size
                        some_mine, some_safe = some_mine | (mines > 0) << region, some_safe | (mines < size) << region
                    if fits:
                        has_mine, has_safe = has_mine | some_mine, has_safe | some_safe
    return has_safe & ~has_mine | (has_mine & ~has_safe) << 8


@kernel
def _note_cells(three: ThreeClues, clue: int, second: int, third: int, answer: int) -> None:
    deduction, known = three.deduction, three.deduction.known
    p, q, r = three.cells_of[256 * _CENTRE + known.unknown[clue]], three.other_cells[second], three.other_cells[third]
    deduction.clues[0], deduction.clues[1], deduction.clues[2] = clue, three.other_clue[second], three.other_clue[third]
    deduction.clue_count = 1 + (q != 0) + (r != 0)
    safe = mines = 0
    for region in short_range(1, 8):
        safe |= _region(p, q, r, region) * (answer >> region & 1)
        mines |= _region(p, q, r, region) * (answer >> 8 + region & 1)
    for place in short_range(0, _PLACES):
        near = clue if place == _CENTRE else _clue_at(three, clue, place)
        directions = known.unknown[near]
        while directions:
            direction, directions = lowest_bit(directions), without_lowest(directions)
            cell = three.cells_of[256 * place + (1 << direction)]
            if cell & (safe | mines):
                note_cell(deduction, known.neighbours[8 * near + direction], cell & mines != 0)


class ThreeOnGraph(Struct):
    """Like `ThreeClues`, for a board that is not a grid. It finds the regions by marking their cells."""

    deduction: Deduction
    partners: Partners
    region: Int8s  # by cell; 0 except while three clues are being tried
    questions: Int64s
    answers: Int64s

    def __init__(self, deduction: Deduction) -> None:
        self.deduction, self.partners = deduction, Partners(deduction.known)
        self.region = np.zeros(deduction.known.cells, np.int8)
        self.questions, self.answers = np.zeros((2, _REMEMBERED), np.int64)

    @kernel
    def find(self, clue: int, first: int) -> int:
        known, others, count = self.deduction.known, self.partners.clues, list_partners(self.partners, clue)
        others[count] = others[count + 1] = known.cells  # The extra cell has no cells, and fills up a smaller group.
        for r in short_range(1, max(count, 2)):
            for q in short_range(0, r):
                if r * len(others) + q >= first and _note_marked(self, (clue, others[q], others[r])):
                    return r * len(others) + q
        return NOT_FOUND


@inline
def _note_marked(three: ThreeOnGraph, clues: tuple[int, int, int]) -> bool:
    deduction, known, region, question = three.deduction, three.deduction.known, three.region, 0
    for place in range(3):
        directions = known.unknown[clues[place]]
        while directions:
            cell, directions = neighbour(known, clues[place], lowest_bit(directions)), without_lowest(directions)
            question -= int(region[cell] != 0) << 6 * region[cell]
            region[cell] |= 1 << place
            question += 1 << 6 * region[cell]
    answer = _answer(three, question | known.left[clues[0]] | known.left[clues[1]] << 48 | known.left[clues[2]] << 54)
    for place in range(3):
        directions = known.unknown[clues[place]]
        if answer and directions:
            deduction.clues[place], deduction.clue_count = clues[place], place + 1
        while directions:
            cell, directions = neighbour(known, clues[place], lowest_bit(directions)), without_lowest(directions)
            if answer >> region[cell] & 0x101:
                note_cell(deduction, cell, answer >> 8 + region[cell] & 1 != 0)
            region[cell] = 0
    return answer != 0


class Triple(BaseRule):
    name, looks = "triple", Looks.AT_EVERY_CLUE  # A change to Q or R may make an instance at a P that is as it was.

    def finder(self, deduction: Deduction, player: Any) -> ThreeClues | ThreeOnGraph:
        return (ThreeClues if deduction.known.is_grid else ThreeOnGraph)(deduction)

    def sentence(self, known: Knowledge, found: Found) -> str:
        cells = {clue: indices_around(known, clue, known.unknown[clue]) for clue in found.clues}
        sums = "; ".join(f"{needs(known, clue)} in {name_indices(known, near)}" for clue, near in cells.items())
        return f"{sums}. These cells are the same in every way to meet these clues at once"
