"""The dealer. Its boards are a promise to users: no change here may alter what a seed deals.

It marks cells in two steps. First it scatters marks over 64 cells at a time, each cell with the same chance.
Then, unless mines are independent, it adds or removes marks at uniform cells until the count is right. Neither step
tells one allowed cell from another, so every set of the right size is equally likely. The marks are the mines, or
on a board that is more than half full, the safe cells.

Each board has a random stream of its own. Several of them run in the lanes of one vector.
"""

import math

import numpy as np

from minebatch.board.deal import Deal
from minebatch.board.layout import FIXED, FULL_WORD, Layouts, has_mine, word_of
from minebatch.kernel.bits import (
    count_bits,
    lowest_bit,
    read_pair,
    shift_right,
    wrapping_add,
    wrapping_multiply,
    write_pair,
)
from minebatch.kernel.buffer import Int64s, UInt32s, aligned_zeros
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.random import Stream, next_word, open_stream
from minebatch.kernel.struct import Struct
from minebatch.kernel.words import WORD_LANES, copies_of, load_words, store_words, word_in

_CHANCE_BITS = 40
_ROUGH_BITS = 5  # enough where the count is corrected afterwards
_ANY_COUNT = -1
_DRAWS = 16  # made at a time, for the second step


class Dealer(Struct):
    layouts: Layouts
    seed: int
    fingerprint: int
    start_row: int
    start_col: int
    allowed: UInt32s  # the cells that may take a mine
    room: int  # their number
    marks: int  # or _ANY_COUNT
    marks_are_safe: bool
    scatter_chance: int  # a fraction of _CHANCE_BITS binary digits
    uneven_draws: int  # 2**32 modulo the cells: the draws to reject, so that no cell is favoured
    moves_start_mine: bool
    lacking: Int64s  # marks, by lane
    draws: UInt32s  # [turn, lane]: a cell's bit, or 0 for a rejected draw, and then the place of its word

    def __init__(self, layouts: Layouts) -> None:
        self.layouts, self.uneven_draws = layouts, 2**32 % (layouts.width * layouts.height)
        self.lacking, self.draws = np.zeros(WORD_LANES, np.int64), aligned_zeros(2 * _DRAWS * WORD_LANES, np.uint32)
        self._first_click: object = None

    def take(self, deal: Deal) -> None:
        """Deal this run's boards from now on."""
        layouts = self.layouts
        if self._first_click != (deal.first_click, deal.start):
            self._first_click, self.allowed = (deal.first_click, deal.start), layouts.on_board.copy()
            for row, col in (spared := deal.spared):
                self.allowed[row * layouts.stride + col // 32] ^= 1 << col % 32
            self.start_row, self.start_col = deal.start
            self.room, self.moves_start_mine = deal.geometry.cells - len(spared), deal.first_click == "xp"
        self.seed, self.fingerprint = deal.seed, deal.fingerprint
        if deal.mine_chance is not None:
            chance = round(deal.mine_chance * 2**_CHANCE_BITS)
            self.marks_are_safe, self.scatter_chance = chance == 2**_CHANCE_BITS, chance % 2**_CHANCE_BITS
            self.marks, layouts.mine_chance = _ANY_COUNT, deal.mine_chance
            return
        room = self.room
        self.marks = marks = min(deal.mines, room - deal.mines)
        self.marks_are_safe, layouts.mine_chance = marks != deal.mines, FIXED
        # Scattering pays from about two marks a word. It aims low, because adding is cheaper than removing.
        scatters = marks >= 2 * (deal.geometry.height * layouts.stride + 1)
        rough = ((marks - math.isqrt(marks)) << _ROUGH_BITS) // room if scatters else 0
        self.scatter_chance = rough << (_CHANCE_BITS - _ROUGH_BITS)


@kernel
def deal_block(dealer: Dealer, place: int, count: int, first: int) -> int:
    """Fill `count` boards from `place` on: with the run's from `first` on, or if that is -1, as `index` says."""
    layouts = dealer.layouts
    if first >= 0:
        for board in short_range(0, count):
            layouts.index[place + board] = first + board
    for word in range(place * layouts.pitch, (place + count) * layouts.pitch):
        layouts.words[word] = 0
    for board in range(place, place + count, WORD_LANES):
        lanes = min(WORD_LANES, place + count - board)
        streams = open_stream(copies_of(dealer.seed), copies_of(dealer.fingerprint), load_words(layouts.index, board))
        streams = _scatter(dealer, board, lanes, streams)
        if dealer.marks != _ANY_COUNT:
            _correct(dealer, board, lanes, streams)
    marks, row, col = dealer.marks, dealer.start_row, dealer.start_col
    for board in short_range(place, place + count):
        layouts.mines[board], layouts.start_row[board], layouts.start_col[board] = marks, row, col
    if marks == _ANY_COUNT or dealer.marks_are_safe or dealer.moves_start_mine:
        for board in short_range(place, place + count):
            _finish(dealer, board)
    return 0


@inline
def _scatter(dealer: Dealer, board: int, lanes: int, streams: Stream) -> Stream:
    words, pitch, chance = dealer.layouts.words, dealer.layouts.pitch, dealer.scatter_chance
    if not chance:
        return streams
    for word in range(0, dealer.layouts.height * dealer.layouts.stride, 2):
        # From the chance's last binary digit to its first: OR with fair bits makes p into (1 + p) / 2, AND p / 2.
        bits, streams = next_word(streams)
        for digit in range(lowest_bit(chance) + 1, _CHANCE_BITS):
            fair, streams = next_word(streams)
            bits = bits | fair if chance >> digit & 1 else bits & fair
        bits = bits & read_pair(dealer.allowed, word)
        for lane in range(WORD_LANES):
            if lane < lanes:
                write_pair(words, (board + lane) * pitch + word, word_in(bits, lane))
    return streams


@inline
def _count_marks(layouts: Layouts, board: int) -> int:
    marks = 0
    for pair in short_range(0, layouts.pitch >> 1):
        marks += count_bits(read_pair(layouts.words, board * layouts.pitch + 2 * pair))
    return marks


@inline
def _correct(dealer: Dealer, board: int, lanes: int, streams: Stream) -> None:
    layouts, lacking, unfinished = dealer.layouts, dealer.lacking, 0
    # Masked, so that LLVM knows a product of 32 bits by 32 will do.
    height, width, stride = layouts.height & 0xFFFF, layouts.width & 0xFFFF, layouts.stride & 0xFFFF
    least_even = 2**32 - dealer.uneven_draws
    for lane in short_range(0, lanes):
        lacking[lane] = dealer.marks - (_count_marks(layouts, board + lane) if dealer.scatter_chance else 0)
        unfinished |= lacking[lane]
    while unfinished:
        for turn in short_range(0, _DRAWS):
            # Lemire's multiply-and-reject, giving the row and the column from one draw.
            draw, streams = next_word(streams)
            down = wrapping_multiply(shift_right(draw, 32), height)
            across = wrapping_multiply(down & FULL_WORD, width)
            word = wrapping_add(wrapping_multiply(shift_right(down, 32), stride), shift_right(across, 37))
            is_even = shift_right(wrapping_add(across & FULL_WORD, least_even), 32)
            store_words(dealer.draws, 2 * WORD_LANES * turn, word << 32 | is_even << (shift_right(across, 32) & 31))
        unfinished = 0
        for lane in short_range(0, lanes):
            lacking[lane] = _use_draws(dealer, (board + lane) * layouts.pitch, lane, lacking[lane])
            unfinished |= lacking[lane]


@inline
def _use_draws(dealer: Dealer, first: int, lane: int, lacking: int) -> int:
    """Add marks, or remove them where fewer than none are lacking. Gives the number that still lack."""
    # The same call twice, so that each way is compiled without a test for the other.
    return _flip(dealer, first, lane, lacking, 0) if lacking > 0 else -_flip(dealer, first, lane, -lacking, -1)


@inline
def _flip(dealer: Dealer, first: int, lane: int, wrong: int, marked: int) -> int:
    """Flip drawn cells whose bit is that of `marked`, which is all ones or all zeros, until `wrong` have been."""
    words, allowed, draws = dealer.layouts.words, dealer.allowed, dealer.draws
    for turn in range(_DRAWS):
        if not wrong:
            break
        bit, word = draws[2 * (WORD_LANES * turn + lane)], draws[2 * (WORD_LANES * turn + lane) + 1]
        before = words[first + word]
        after = words[first + word] = before & ~bit if marked else before | bit & allowed[word]
        wrong -= after < before if marked else before < after
    return wrong


@inline
def _finish(dealer: Dealer, board: int) -> None:
    layouts = dealer.layouts
    marks = _count_marks(layouts, board) if dealer.marks == _ANY_COUNT else dealer.marks
    if dealer.marks_are_safe:
        marks = dealer.room - marks
        for word in short_range(0, layouts.pitch):
            layouts.words[board * layouts.pitch + word] ^= dealer.allowed[word]
    layouts.mines[board] = marks
    if dealer.moves_start_mine and has_mine(layouts, board, dealer.start_row, dealer.start_col):
        _move_start_mine(dealer, board)


@inline
def _move_start_mine(dealer: Dealer, board: int) -> None:
    layouts, words, word = dealer.layouts, dealer.layouts.words, 0
    if layouts.mines[board] == dealer.room:  # independent mines can fill a board, and then this one has nowhere to go
        layouts.mines[board] -= 1
    else:
        while words[board * layouts.pitch + word] == dealer.allowed[word]:
            word += 1
        words[board * layouts.pitch + word] |= words[board * layouts.pitch + word] + 1
    words[word_of(layouts, board, dealer.start_row, dealer.start_col)] ^= 1 << (dealer.start_col & 31)
