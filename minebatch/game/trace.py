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
    easy: EasyRounds  # only for `trace_in_window`, as are the next two
    row_starts: Int64s  # by a row's slot in a plane: where its notes begin
    queue: Int64s  # each a slot of `easy.found`, above the cells that are left of it

    def __init__(self, size: Size, pause: Routine, easy: EasyRounds | None) -> None:
        self.pause, self.hidden = pause, np.zeros(size.height * -(-size.width // 32), np.uint32)
        if easy:
            self.easy, self.queue = easy, np.zeros(ROWS * COLS + 1, np.int64)
            self.hidden, self.row_starts = aligned_zeros(ROWS, np.uint32), np.zeros(ROWS, np.int64)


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
    easy, row_starts, queue, notes = tracer.easy, tracer.row_starts, tracer.queue, tracer.notes
    found, rules, hidden = easy.found, easy.rules, load(easy.windows.hidden, 0)
    steps, before = easy.first_rounds + easy.second_rounds, tracer.round
    if rule == NO_TURN:
        steps = before = 0
        for row in range(ROWS):
            row_starts[row_slot(0, row)] = (board * games.layouts.height + row) * games.layouts.width
    elif rule:
        steps, rules[0] = 1, rule
        store(found, 0, load(tracer.hidden, 0) & ~hidden)
    store(tracer.hidden, 0, hidden)
    # Rows that have cells left to note wait in a queue, so that no branch depends on which cells those are.
    at = end = 0
    for slot in short_range(0, steps * ROWS):
        queue[end], end = slot << 32 | found[slot], end + (found[slot] != 0)
    while at < end:
        slot, rest = queue[at] >> 32, without_lowest(queue[at])
        step, cell = slot // ROWS, row_starts[slot % ROWS] + lowest_bit(queue[at])
        queue[end], end, at = rest, end + (rest & FULL_WORD != 0), at + 1
        notes[cell] = before + step + 1 << RULE_BITS | rules[step]
    tracer.round = before + steps
    return 0
