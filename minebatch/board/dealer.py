"""The dealer. Its boards are a promise to users: no change here may alter what a seed deals.

It marks cells in two steps. First it scatters marks over 64 cells at a time, each cell with the same chance.
Then it adds or removes marks at uniform cells until the count is right. Neither step tells one allowed cell
from another, so every set of the right size is equally likely. The marks are the mines, or on a board that is
more than half full, the safe cells.
"""

import math

import numpy as np

from minebatch.board.deal import Deal
from minebatch.board.layout import Layout, flip, has_mine, words_in_row
from minebatch.kernel.bits import count_bits, lowest_bit, shift_right
from minebatch.kernel.buffer import UInt32s
from minebatch.kernel.jit import inline
from minebatch.kernel.random import Stream, next_word, open_stream
from minebatch.kernel.struct import Struct

_CHANCE_BITS = 5
_LOW = 0xFFFFFFFF


class Dealer(Struct):
    seed: int
    fingerprint: int
    mines: int
    start_row: int
    start_col: int
    allowed: UInt32s  # the cells that may take a mine, laid out as `Layout.words`
    marks: int
    scatter_chance: int  # in 32nds
    uneven_draws: int  # 2**32 modulo the cells: the draws to reject, so that no cell is favoured
    moves_start_mine: bool

    def __init__(self, deal: Deal) -> None:
        size, spared, stride = deal.size, deal.spared, words_in_row(deal.size)
        self.seed, self.fingerprint, self.mines = deal.seed, deal.fingerprint, deal.mines
        self.start_row, self.start_col = deal.start
        allowed = np.full(size.height * stride + 1, _LOW, np.uint32)
        allowed[stride - 1 :: stride] = _LOW >> (-size.width % 32)
        allowed[-1] = 0
        for row, col in spared:
            allowed[row * stride + col // 32] ^= 1 << col % 32
        self.allowed = allowed
        room = size.cells - len(spared)
        self.marks = marks = min(deal.mines, room - deal.mines)
        # Scattering pays from about two marks a word. It aims low, because adding is cheaper than removing.
        if marks >= 2 * len(allowed):
            self.scatter_chance = ((marks - math.isqrt(marks)) << _CHANCE_BITS) // room
        self.uneven_draws = 2**32 % size.cells
        self.moves_start_mine = deal.first_click == "xp"

    @inline
    def lay(self, layout: Layout, index: int) -> None:
        """Deal board `index` of the run."""
        stream = open_stream(self.seed, self.fingerprint, index)
        marks, stream = _scatter(self, layout, stream)
        _correct(self, layout, stream, marks)
        if self.marks != self.mines:
            for word in range(len(self.allowed)):
                layout.words[word] ^= self.allowed[word]
        layout.mines, layout.index = self.mines, index
        layout.start_row, layout.start_col = self.start_row, self.start_col
        if self.moves_start_mine and has_mine(layout, self.start_row, self.start_col):
            _move_start_mine(self, layout)


@inline
def _scatter(dealer: Dealer, layout: Layout, stream: Stream) -> tuple[int, Stream]:
    words, allowed, chance = layout.words, dealer.allowed, dealer.scatter_chance
    marks = 0
    if not chance:
        for word in range(len(allowed)):
            words[word] = 0
        return marks, stream
    for word in range(0, len(allowed) - 1, 2):
        # From the chance's last binary digit to its first: OR with fair bits makes p into (1 + p) / 2, AND p / 2.
        bits, stream = next_word(stream)
        for digit in range(lowest_bit(chance) + 1, _CHANCE_BITS):
            fair, stream = next_word(stream)
            bits = bits | fair if chance >> digit & 1 else bits & fair
        bits &= allowed[word] | allowed[word + 1] << 32
        words[word], words[word + 1] = bits, bits >> 32
        marks += count_bits(bits)
    return marks, stream


@inline
def _correct(dealer: Dealer, layout: Layout, stream: Stream, marks: int) -> None:
    words, allowed, uneven = layout.words, dealer.allowed, dealer.uneven_draws
    height, width, stride = layout.height, layout.width, layout.stride
    wrong = abs(dealer.marks - marks)
    adding = -int(marks < dealer.marks)  # all ones or all zeros
    while wrong:
        # Lemire's multiply-and-reject, giving the row and the column from one draw.
        draw, stream = next_word(stream)
        down = shift_right(draw, 32) * height
        across = (down & _LOW) * width
        if across & _LOW >= uneven:
            word, place = (down >> 32) * stride + (across >> 37), across >> 32 & 31
            hit = ((words[word] ^ adding) & allowed[word]) >> place & 1
            words[word] ^= hit << place
            wrong -= hit


@inline
def _move_start_mine(dealer: Dealer, layout: Layout) -> None:
    word = 0
    while layout.words[word] == dealer.allowed[word]:
        word += 1
    layout.words[word] |= 1 << lowest_bit(~layout.words[word])
    flip(layout, dealer.start_row, dealer.start_col)
