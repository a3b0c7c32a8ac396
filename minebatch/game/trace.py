"""Noting the round, and the rule, that decides each cell."""

import numpy as np

from minebatch.board.geometry import Size
from minebatch.board.layout import FULL_WORD
from minebatch.game.bitboard.window_round import EasyRounds
from minebatch.game.results import RULE_BITS
from minebatch.game.rounds import NO_TURN
from minebatch.game.states import GameStates
from minebatch.kernel.bits import lowest_bit, without_lowest
from minebatch.kernel.buffer import Int32s, Int64s, UInt32s, aligned_zeros
from minebatch.kernel.calls import Routine, call
from minebatch.kernel.jit import kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.plane import COLS, ROWS, load, row_slot, store
from minebatch.kernel.struct import Struct


class Tracer(Struct):
    pause: Routine  # (games, board), which has the engine bring the game's cells up to date
    hidden: UInt32s  # the undecided cells before the round
    round: int
    notes: Int32s  # [board, row, col], as in `Played.trace`. The workspace points it at each block's part
    easy: EasyRounds  # only for `trace_in_window`, as is the queue
    queue: Int64s  # each a step of `easy` and a row, above that row's cells

    def __init__(self, size: Size, pause: Routine, easy: EasyRounds | None) -> None:
        self.pause, self.hidden = pause, np.zeros(size.height * -(-size.width // 32), np.uint32)
        if easy:
            self.easy, self.queue = easy, np.zeros(ROWS * COLS + 1, np.int64)
            self.hidden = aligned_zeros(ROWS, np.uint32)


@kernel
def trace_round(tracer: Tracer, games: GameStates, board: int, rule: int) -> int:
    """Note the cells that a turn of the rule has decided. NO_TURN gives the state before the first round."""
    layouts, first = games.layouts, board * games.layouts.height * games.layouts.width
    tracer.round = 0 if rule == NO_TURN else tracer.round + 1
    call(tracer.pause, games, board)
    for word in short_range(0, len(tracer.hidden)):
        hidden = games.hidden[board * layouts.pitch + word]
        decided, tracer.hidden[word] = tracer.hidden[word] & ~hidden, hidden
        if rule != NO_TURN and decided:
            row, across = divmod(word, layouts.stride)
            while decided:
                cell, decided = row * layouts.width + 32 * across + lowest_bit(decided), without_lowest(decided)
                tracer.notes[first + cell] = tracer.round << RULE_BITS | rule
    return 0


@kernel
def trace_in_window(tracer: Tracer, games: GameStates, board: int, rule: int) -> int:
    """Do the same on a board that one window holds, where the first rule's turn makes many rounds."""
    easy, width, queue, notes = tracer.easy, games.layouts.width, tracer.queue, tracer.notes
    found, rules, hidden = easy.found, easy.rules, load(easy.windows.hidden, 0)
    steps, before = easy.first_rounds + easy.second_rounds, tracer.round
    if rule == NO_TURN:
        steps = before = 0
    elif rule:
        steps, rules[0] = 1, rule
        store(found, 0, load(tracer.hidden, 0) & ~hidden)
    store(tracer.hidden, 0, hidden)
    # Rows that have cells left to note wait in a queue, so that no branch depends on which cells those are.
    first, end = board * games.layouts.height * width, 0
    for step in short_range(0, steps):
        for row in range(ROWS):
            cells = found[row_slot(step, row)]
            queue[end], end = (step * ROWS + row) << 32 | cells, end + (cells != 0)
    at = 0
    while at < end:
        (step, row), rest = divmod(queue[at] >> 32, ROWS), without_lowest(queue[at])
        notes[first + row * width + lowest_bit(queue[at])] = before + step + 1 << RULE_BITS | rules[step]
        queue[end], end, at = rest, end + (rest & FULL_WORD != 0), at + 1
    tracer.round = before + steps
    return 0
