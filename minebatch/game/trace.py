"""Noting the round, and the rule, that decides each cell.

A round decides a set of cells, which is a plane of bits. So the notes are kept as a plane for each binary digit, and
are turned into a number for each cell only at the end.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.geometry import Size
from minebatch.game.bitboard.window_round import EasyRounds
from minebatch.game.rounds import NO_TURN
from minebatch.game.states import GameStates
from minebatch.kernel.basics import Struct, UInt32s, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.buffer import as_buffer
from minebatch.kernel.calls import Routine, call
from minebatch.kernel.plane import ROWS, load, row_slot, store
from minebatch.kernel.transpose import write_numbers


class Tracer(Struct):
    width: int
    height: int
    pause: Routine  # (games, board), which has the engine bring the game's cells up to date
    hidden: UInt32s  # the undecided cells before the round
    round: int
    # A cell's note is its round plus one, and then its rule's place plus one. It is 0 until the cell is decided.
    round_digits: int
    rule_digits: int
    notes: UInt32s  # [board, digit], highest first: a plane as long as `hidden`
    is_in_window: bool  # whether a plane is a window's, or else laid out as a layout is
    easy: EasyRounds  # only in a window, as is the next
    either: UInt32s  # an empty plane and a full one

    def __init__(self, size: Size, rules: int, room: int, pause: Routine, easy: EasyRounds | None) -> None:
        self.width, self.height, self.pause = size.width, size.height, pause
        self.round_digits, self.rule_digits = (size.cells + 1).bit_length(), rules.bit_length()
        self.hidden = aligned_zeros(ROWS if easy else size.height * -(-size.width // 32), np.uint32)
        self.notes = aligned_zeros(room * (self.round_digits + self.rule_digits) * len(self.hidden), np.uint32)
        if easy:
            self.is_in_window, self.easy, self.either = True, easy, np.array([0, 2**32 - 1], np.uint32).repeat(ROWS)

    def take(self, count: int, rounds: NDArray[np.integer], rules: NDArray[np.int8]) -> None:
        """Write out the notes of the block's first games, which are then cleared."""
        _write_out(self, rounds.ravel(), count, 0, self.round_digits)
        _write_out(self, rules.ravel(), count, self.round_digits, self.rule_digits)
        self.notes[: count * (self.round_digits + self.rule_digits) * len(self.hidden)] = 0


@inline
def _next_note(tracer: Tracer, rule: int) -> int:
    tracer.round += 1
    return tracer.round + 1 << tracer.rule_digits | rule + 1


@kernel
def trace_round(tracer: Tracer, games: GameStates, board: int, rule: int) -> int:
    """Note the cells that a turn of the rule has decided. NO_TURN gives the state before the first round."""
    digits, words, note = tracer.round_digits + tracer.rule_digits, len(tracer.hidden), _next_note(tracer, rule)
    if rule == NO_TURN:
        tracer.round = note = 0
    call(tracer.pause, games, board)
    for word in short_range(0, words):
        hidden = games.hidden[board * games.layouts.pitch + word]
        decided, tracer.hidden[word] = tracer.hidden[word] & ~hidden, hidden
        for digit in short_range(0, digits if decided else 0):
            tracer.notes[((board + 1) * digits - 1 - digit) * words + word] |= decided * (note >> digit & 1)
    return 0


@kernel
def trace_in_window(tracer: Tracer, games: GameStates, board: int, rule: int) -> int:
    """Do the same on a board that one window holds, where the first rule's turn makes many rounds."""
    easy, digits = tracer.easy, tracer.round_digits + tracer.rule_digits
    steps, hidden = easy.first_rounds + easy.second_rounds, load(easy.windows.hidden, 0)
    if rule == NO_TURN:
        steps = tracer.round = 0
    elif rule:
        steps, easy.rules[0] = 1, rule
        store(easy.found, 0, load(tracer.hidden, 0) & ~hidden)
    store(tracer.hidden, 0, hidden)
    for step in short_range(0, steps):
        found, note = load(easy.found, step), _next_note(tracer, easy.rules[step])
        for digit in short_range(0, digits):
            plane = (board + 1) * digits - 1 - digit
            store(tracer.notes, plane, load(tracer.notes, plane) | found & load(tracer.either, note >> digit & 1))
    return 0


@kernel
def _write_out(tracer: Tracer, out: NDArray[Any], boards: int, first_digit: int, digits: int) -> None:
    words, stride, width = len(tracer.hidden), tracer.width + 31 >> 5, tracer.width
    for board in short_range(0, boards):
        first = (board * (tracer.round_digits + tracer.rule_digits) + first_digit) * words
        for row in short_range(0, tracer.height):
            for across in short_range(0, stride):
                word = first + (row_slot(0, row) if tracer.is_in_window else row * stride + across)
                cell, count = (board * tracer.height + row) * width + 32 * across, min(32, width - 32 * across)
                write_numbers(as_buffer(out), cell, count, tracer.notes, word, words, digits)
