"""The dealer. Its boards are a promise to users: no change here may alter what a seed deals.

It marks cells in two steps. First it scatters marks over 64 cells at a time, each cell with the same chance.
Then, unless mines are independent, it adds or removes marks at uniform cells until the count is right. Neither step
tells one allowed cell from another, so every set of the right size is equally likely. The marks are the mines, or
on a board that is more than half full, the safe cells.

Each board has a random stream of its own. Several of them run in the lanes of one vector. Where the boards are
small and fill the lanes, they stay there for the second step too. Otherwise each takes it alone, with the same draws.
"""

import math
from functools import cached_property

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.board.layout import FIXED, FULL_WORD, Layouts, block_room, has_mine, read_pair, word_of, write_pair
from minebatch.kernel.basics import Int64s, Struct, UInt32s, aligned_zeros, fill, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, shift_right, wrapping_add, wrapping_multiply
from minebatch.kernel.calls import DO_NOTHING, Routine, call
from minebatch.kernel.random import Stream, next_word, open_stream
from minebatch.kernel.transpose import bits_in_lanes
from minebatch.kernel.vectors import (
    WORD_LANES,
    any_word,
    copies_of,
    if_equal,
    load_words,
    shifted_or_gone,
    store_words,
    word_in,
)

_CHANCE_BITS = 40
_ROUGH_BITS = 5  # of the chance: so few are enough where the count is corrected afterwards
_ANY_COUNT = -1
_DRAWS = 16  # made at a time, for the second step
_SMALL = WORD_LANES  # the most packed words in a small board. Each draw visits them all, so more would not pay


class Dealer(Struct):
    layouts: Layouts
    seed: int
    fingerprint: int
    start_row: int
    start_col: int
    allowed: UInt32s  # the cells that may take a mine
    room: int  # the number of those cells
    marks: int  # the number to make, or _ANY_COUNT
    marks_are_safe: bool
    scatter_chance: int  # a fraction of _CHANCE_BITS binary digits
    uneven_draws: int  # 2**32 modulo the cells: the draws to reject, so that no cell is favoured
    moves_start_mine: bool  # as under the first click xp
    finish: Routine  # (board), or nothing where the marks are just the mines
    # A small board is packed with no gap between its rows, and as many pairs of rows to 64 bits as fit.
    packed_words: int  # 0 if the boards are not small
    word_cells: int
    pair_words: Int64s  # by pair of rows: its packed word
    pair_shifts: Int64s  # by pair of rows: its first bit there
    packed: Int64s  # [word, lane]
    packed_allowed: Int64s
    lacking: Int64s  # by lane: the marks yet to add, which is negative if there are too many
    draws: UInt32s  # [turn, lane]: a cell's bit, or 0 for a rejected draw, and then the place of its word

    def __init__(self, layouts: Layouts) -> None:
        self.layouts, self.uneven_draws = layouts, 2**32 % (layouts.width * layouts.height)
        self.lacking, self.draws = np.zeros(WORD_LANES, np.int64), aligned_zeros(2 * _DRAWS * WORD_LANES, np.uint32)
        per_word = max(32 // layouts.width, 1)
        self.pair_words, place = np.divmod(np.arange(layouts.height + 1 >> 1), per_word)
        self.pair_shifts, self.word_cells = 2 * layouts.width * place, 2 * layouts.width * per_word
        self.packed_words = self.pair_words[-1] + 1 if layouts.stride == 1 and self.pair_words[-1] < _SMALL else 0
        self.packed, self.packed_allowed = aligned_zeros(_SMALL * WORD_LANES, np.int64), np.zeros(_SMALL, np.int64)
        self.allowed = np.empty_like(layouts.on_board)
        self._settings: object = None

    def take(self, deal: Deal) -> None:
        """Deal this run's boards from now on."""
        self.seed, self.layouts.mine_chance = deal.seed, FIXED if deal.mine_chance is None else deal.mine_chance
        if self._settings != (settings := (deal.mines, deal.first_click, deal.start, deal.mine_chance)):
            self._prepare(deal)
            needs_more = self.marks == _ANY_COUNT or self.marks_are_safe or self.moves_start_mine
            self.finish, self._settings = self._finishing if needs_more else DO_NOTHING, settings

    @cached_property
    def _finishing(self) -> Routine:
        return Routine(_finish, self, int)

    def _prepare(self, deal: Deal) -> None:
        layouts, spared = self.layouts, deal.spared
        self.allowed[:] = layouts.on_board
        for row, col in spared:
            self.allowed[row * layouts.stride + col // 32] &= FULL_WORD ^ 1 << col % 32
        (self.start_row, self.start_col), self.fingerprint = deal.start, deal.fingerprint
        self.room, self.moves_start_mine = deal.geometry.real_cells - len(spared), deal.first_click == "xp"
        if deal.mine_chance is not None:
            chance = round(deal.mine_chance * 2**_CHANCE_BITS)
            self.marks_are_safe, self.scatter_chance = chance == 2**_CHANCE_BITS, chance % 2**_CHANCE_BITS
            self.marks = _ANY_COUNT
            return
        room = self.room
        self.marks = marks = min(deal.mines, room - deal.mines)
        self.marks_are_safe = marks != deal.mines
        # Scattering pays from about two marks a word. It aims low, because adding is cheaper than removing.
        scatters = marks >= 2 * (deal.geometry.height * layouts.stride + 1)
        rough = ((marks - math.isqrt(marks)) << _ROUGH_BITS) // room if scatters else 0
        self.scatter_chance = rough << (_CHANCE_BITS - _ROUGH_BITS)


@kernel
def deal_block(dealer: Dealer, place: int, count: int, first: int) -> int:
    """Deal `count` boards from `place` on. Their indices start at `first`, or with -1, are read from `index`."""
    layouts = dealer.layouts
    index, mines, start_row, start_col = layouts.index, layouts.mines, layouts.start_row, layouts.start_col
    if first >= 0:
        for board in range(count):
            index[place + board] = first + board
    pairs = layouts.height * layouts.stride + 1 >> 1
    for pair in short_range(0, pairs if dealer.packed_words and count >= WORD_LANES else 0):
        earlier = dealer.packed_allowed[dealer.pair_words[pair]] if dealer.pair_shifts[pair] else 0
        rows = read_pair(dealer.allowed, 2 * pair)
        dealer.packed_allowed[dealer.pair_words[pair]] = earlier | _packed(dealer, pair, rows)
    seed, purpose = copies_of(dealer.seed), copies_of(dealer.fingerprint)
    following = open_stream(seed, purpose, load_words(index, place))
    for board in range(place, place + count, WORD_LANES):
        lanes = min(WORD_LANES, place + count - board)
        # Opening a stream is one long chain of steps, so the CPU is given the next while it marks these boards.
        streams, following = following, open_stream(seed, purpose, load_words(index, board + lanes))
        if lanes == WORD_LANES and dealer.packed_words and dealer.marks != _ANY_COUNT:
            _mark_in_lanes(dealer, board, pairs, streams)
        else:
            _mark_one_by_one(dealer, board, lanes, pairs, streams)
    for column, value in (mines, dealer.marks), (start_row, dealer.start_row), (start_col, dealer.start_col):
        fill(column, place, place + count, value)
    for board in short_range(place, place + count if dealer.finish.code else place):
        call(dealer.finish, board)
    return 0


@inline
def _scattered(dealer: Dealer, pair: int, streams: Stream) -> tuple[int, Stream]:
    """Take the first step, for one pair of words."""
    bits, chance = copies_of(0), dealer.scatter_chance
    if chance:
        # From the chance's last binary digit to its first: OR with fair bits makes p into (1 + p) / 2, AND p / 2.
        bits, streams = next_word(streams)
        for digit in short_range(lowest_bit(chance) + 1, _CHANCE_BITS):
            fair, streams = next_word(streams)
            bits = bits | fair if chance >> digit & 1 else bits & fair
    return bits & read_pair(dealer.allowed, 2 * pair), streams


@inline
def _write_pairs(layouts: Layouts, board: int, lanes: int, pair: int, bits: int) -> None:
    words, pitch, place = layouts.words, layouts.pitch, board * layouts.pitch + 2 * pair
    for lane in range(WORD_LANES):
        if lane < lanes:
            write_pair(words, place + lane * pitch, word_in(bits, lane))


@inline
def _draw_sizes(dealer: Dealer) -> tuple[int, int, int, int]:
    """Read what `_drawn_cell` needs. The masks tell LLVM that a product of 32 bits by 32 is enough."""
    layouts = dealer.layouts
    return layouts.height & 0xFFFF, layouts.width & 0xFFFF, 32 * layouts.stride & 0xFFFFF, 2**32 - dealer.uneven_draws


@inline
def _drawn_cell(draw: int, sizes: tuple[int, int, int, int]) -> tuple[int, int]:
    """Lemire's multiply-and-reject. Gives a cell's place among the board's bits, and 0 if it is rejected or else 1."""
    height, width, row_bits, least_even = sizes
    down = wrapping_multiply(shift_right(draw, 32), height)
    across = wrapping_multiply(down & FULL_WORD, width)
    place = wrapping_add(wrapping_multiply(shift_right(down, 32), row_bits), shift_right(across, 32))
    return place, shift_right(wrapping_add(across & FULL_WORD, least_even), 32)


@inline
def _packed(dealer: Dealer, pair: int, rows: int) -> int:
    """Move a pair of rows to its place in a packed word."""
    width = dealer.layouts.width
    return (rows & FULL_WORD | shift_right(rows, 32) << width) << dealer.pair_shifts[pair]


@inline
def _mark_in_lanes(dealer: Dealer, board: int, pairs: int, streams: Stream) -> None:
    """Take both steps in the lanes, so that no branch depends on one board."""
    layouts, cells, allowed, words = dealer.layouts, dealer.packed, dealer.packed_allowed, dealer.packed_words
    counts = bits = none = copies_of(0)
    for pair in short_range(0, pairs if dealer.scatter_chance else 0):
        rows, streams = _scattered(dealer, pair, streams)
        counts = wrapping_add(counts, bits_in_lanes(rows))
        bits = (bits if dealer.pair_shifts[pair] else none) | _packed(dealer, pair, rows)
        store_words(cells, dealer.pair_words[pair] * WORD_LANES, bits)
    surplus = wrapping_add(wrapping_add(counts & FULL_WORD, shift_right(counts, 32)), -dealer.marks)
    # A board with too few marks is inverted for a while, so that a draw always clears a bit.
    inverted = if_equal(shift_right(surplus, 63), 1, copies_of(-1), none)
    for word in short_range(0, words):
        bits = load_words(cells, word * WORD_LANES) if dealer.scatter_chance else none
        store_words(cells, word * WORD_LANES, bits ^ inverted & allowed[word])
    step, word_back = ~inverted | 1, copies_of(-dealer.word_cells)
    as_one_row = 1, layouts.height * layouts.width & 0xFFFF, 0, 2**32 - dealer.uneven_draws
    while any_word(surplus):
        draw, streams = next_word(streams)
        place, is_even = _drawn_cell(draw, as_one_row)
        one, found = if_equal(surplus, 0, none, is_even), none
        for word in range(_SMALL):
            if word < words:  # A bit that falls past a word's rows finds nothing there.
                bits, bit = load_words(cells, word * WORD_LANES), shifted_or_gone(one, place)
                found, place = found | bits & bit, wrapping_add(place, word_back)
                store_words(cells, word * WORD_LANES, bits & ~bit)
        surplus = if_equal(found, 0, surplus, wrapping_add(surplus, step))
    row, gap = (1 << layouts.width) - 1, 32 - layouts.width
    for pair in short_range(0, pairs):
        word = dealer.pair_words[pair]
        bits = shift_right(load_words(cells, word * WORD_LANES) ^ inverted & allowed[word], dealer.pair_shifts[pair])
        _write_pairs(layouts, board, WORD_LANES, pair, bits & row | bits << gap & row << 32)


@inline
def _count_marks(layouts: Layouts, board: int) -> int:
    marks = 0
    for pair in short_range(0, layouts.pitch >> 1):
        marks += count_bits(read_pair(layouts.words, board * layouts.pitch + 2 * pair))
    return marks


@inline
def _mark_one_by_one(dealer: Dealer, board: int, lanes: int, pairs: int, streams: Stream) -> None:
    layouts = dealer.layouts
    if dealer.scatter_chance:
        for pair in short_range(0, pairs):
            bits, streams = _scattered(dealer, pair, streams)
            _write_pairs(layouts, board, lanes, pair, bits)
    else:
        for word in range(board * layouts.pitch, (board + lanes) * layouts.pitch):
            layouts.words[word] = 0
    if dealer.marks != _ANY_COUNT:
        _correct(dealer, board, lanes, streams)


@inline
def _correct(dealer: Dealer, board: int, lanes: int, streams: Stream) -> None:
    layouts, lacking, sizes, unfinished = dealer.layouts, dealer.lacking, _draw_sizes(dealer), 0
    for lane in short_range(0, lanes):
        lacking[lane] = dealer.marks - (_count_marks(layouts, board + lane) if dealer.scatter_chance else 0)
        unfinished |= lacking[lane]
    while unfinished:
        for turn in short_range(0, _DRAWS):
            draw, streams = next_word(streams)
            place, is_even = _drawn_cell(draw, sizes)
            store_words(dealer.draws, 2 * WORD_LANES * turn, shift_right(place, 5) << 32 | is_even << (place & 31))
        unfinished = 0
        for lane in short_range(0, lanes):
            lacking[lane] = _use_draws(dealer, (board + lane) * layouts.pitch, lane, lacking[lane])
            unfinished |= lacking[lane]


@inline
def _use_draws(dealer: Dealer, first: int, lane: int, lacking: int) -> int:
    """Add marks, or remove them if `lacking` is negative. Give the number that are still lacking."""
    # There are two calls, so that adding and removing are each compiled without a test for the other.
    return _flip(dealer, first, lane, lacking, 0) if lacking > 0 else -_flip(dealer, first, lane, -lacking, -1)


@inline
def _flip(dealer: Dealer, first: int, lane: int, wrong: int, marked: int) -> int:
    """Flip drawn cells whose bit is that of `marked`, which is all ones or all zeros, at most `wrong` times."""
    words, allowed, draws = dealer.layouts.words, dealer.allowed, dealer.draws
    for turn in range(_DRAWS):
        if not wrong:
            break
        bit, word = draws[2 * (WORD_LANES * turn + lane)], draws[2 * (WORD_LANES * turn + lane) + 1]
        before = words[first + word]
        after = words[first + word] = before & ~bit if marked else before | bit & allowed[word]
        wrong -= after < before if marked else before < after
    return wrong


@kernel
def _finish(dealer: Dealer, board: int) -> int:
    layouts = dealer.layouts
    marks = _count_marks(layouts, board) if dealer.marks == _ANY_COUNT else dealer.marks
    if dealer.marks_are_safe:
        marks = dealer.room - marks
        for word in short_range(0, layouts.pitch):
            layouts.words[board * layouts.pitch + word] ^= dealer.allowed[word]
    layouts.mines[board] = marks
    if dealer.moves_start_mine and has_mine(layouts, board, dealer.start_row, dealer.start_col):
        _move_start_mine(dealer, board)
    return 0


@inline
def _move_start_mine(dealer: Dealer, board: int) -> None:
    layouts, words, first, word = dealer.layouts, dealer.layouts.words, board * dealer.layouts.pitch, 0
    if layouts.mines[board] == dealer.room:  # independent mines can fill a board, and then this one has nowhere to go
        layouts.mines[board] -= 1
    else:
        while words[first + word] == dealer.allowed[word]:
            word += 1
        words[first + word] |= 1 << lowest_bit(words[first + word] ^ dealer.allowed[word])
    words[word_of(layouts, board, dealer.start_row, dealer.start_col)] ^= 1 << (dealer.start_col & 31)


def deal_boards(deal: Deal, index: Int64s) -> Boards:
    """Give the boards of a run that have these indices."""
    size, room = deal.geometry, min(block_room(deal.geometry), len(index) + 1)
    packed = np.empty((len(index), size.height, -(-size.width // 8)), np.uint8)
    dealer = Dealer(Layouts(deal.geometry, room))
    dealer.take(deal)
    for first in range(0, len(index), room):
        some = index[first : first + room]
        dealer.layouts.index[: len(some)] = some
        deal_block(dealer, 0, len(some), -1)
        packed[first : first + room] = dealer.layouts.packed(len(some))
    starts = np.tile(np.array(deal.start, np.int64), (len(index), 1))
    return Boards(packed, size.width, starts, index, None, deal.seed, size.topology, deal.mine_chance)
