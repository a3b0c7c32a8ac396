"""Handing over the vector engine's position to the player: the one way from its planes to `Knowledge`."""

import numpy as np

from minebatch.board.layout import FULL_WORD
from minebatch.game.bitboard.windows import Windows
from minebatch.game.states import write_cells
from minebatch.kernel.basics import Int64s, Struct, UInt32s, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, lowest_bit, without_lowest
from minebatch.kernel.formula import input_plane
from minebatch.kernel.monitor import lap
from minebatch.kernel.plane import COLS, ROWS, any_cell, count_cells, load, row_slot, store, window_code
from minebatch.kernel.worklist import pop, waiting
from minebatch.player.knowledge import Knowledge, forget, set_clue
from minebatch.player.rules.planes import near
from minebatch.player.stages import SHOWING

_near = window_code(near(input_plane(0)))


class Handover(Struct):
    windows: Windows
    known: Knowledge
    was_hidden: UInt32s  # each window's undecided cells when it was last shown
    news: UInt32s  # two planes: the newly decided cells, and the clues whose undecided neighbours have changed
    hidden_rows: Int64s  # one window's rows in order, with a blank row and column before and after
    mine_rows: Int64s
    queue: Int64s  # each a row, above those of its clues that are yet to be shown

    def __init__(self, windows: Windows, known: Knowledge) -> None:
        self.windows, self.known = windows, known
        self.was_hidden = aligned_zeros(len(windows.hidden), np.uint32)
        self.news = aligned_zeros(2 * ROWS, np.uint32)
        self.hidden_rows = aligned_zeros(ROWS + 2, np.int64)
        self.mine_rows, self.queue = aligned_zeros(ROWS + 2, np.int64), np.zeros(ROWS * COLS + 1, np.int64)


@kernel
def show(handover: Handover) -> int:
    """Bring the player's knowledge up to date. The cost follows what has changed, not the size of the board."""
    windows, known = handover.windows, handover.known
    is_news = int(waiting(windows.visited) > 0)
    if not windows.shown:
        windows.shown = True
        forget(known, windows.total)
        for window in short_range(0, len(windows.opened_in)):
            store(handover.was_hidden, window, load(windows.on_board, window))
    while waiting(windows.visited):
        window = pop(windows.visited)
        hidden, mines, owned = load(windows.hidden, window), load(windows.mines, window), load(windows.owned, window)
        decided = load(handover.was_hidden, window) & ~hidden
        if any_cell(decided):
            store(handover.was_hidden, window, hidden)
            store(handover.news, 0, owned & decided)
            # A clue must be updated if it has lost an undecided neighbour or has just been opened beside one.
            store(handover.news, 1, owned & ~(hidden | mines) & (_near(decided) & ~decided | decided & _near(hidden)))
            known.undecided -= count_cells(owned & decided)
            known.mines_left -= count_cells(owned & decided & mines)
            _show_news(handover, window)
    lap(windows.monitor, SHOWING, is_news)
    return 0


@inline
def _show_news(handover: Handover, window: int) -> None:
    windows, known, queue = handover.windows, handover.known, handover.queue
    hidden, mines, decided_rows, at, end = handover.hidden_rows, handover.mine_rows, 0, 0, 0
    for row in range(ROWS):
        decided_rows |= int(handover.news[row_slot(0, row)] != 0) << row
        hidden[row + 1] = windows.hidden[row_slot(window, row)] << 1
        mines[row + 1] = windows.mines[row_slot(window, row)] << 1
    for row in range(ROWS):
        clues = handover.news[row_slot(1, row)]
        queue[end], end = row << 32 | clues, end + (clues != 0)
    down, across = divmod(window, windows.across)
    corner = (down * windows.row_step - windows.rim) * known.width + across * windows.col_step - windows.rim
    owned = windows.owned[row_slot(window, lowest_bit(decided_rows) & ROWS - 1)]  # alike in all the rows that it owns
    skip = lowest_bit(owned)
    while decided_rows:
        row, decided_rows = lowest_bit(decided_rows), without_lowest(decided_rows)
        first, above, here, below = corner + row * known.width + skip, mines[row], mines[row + 1], mines[row + 2]
        undecided = hidden[row + 1] >> (skip + 1)
        write_cells(known.seen, first, count_bits(owned), above >> skip, here >> skip, below >> skip, undecided)
    while at < end:  # A row that has more clues joins the queue again, so that no branch depends on where they lie.
        row, col, rest = queue[at] >> 32, lowest_bit(queue[at]), without_lowest(queue[at])
        queue[end], end, at = rest, end + (rest & FULL_WORD != 0), at + 1
        unknown = _around(hidden, row, col)
        # This leaks nothing: the mines among the undecided neighbours are just the clue less the proved mines.
        set_clue(known, corner + row * known.width + col, count_bits(_around(mines, row, col) & unknown), unknown)


@inline
def _around(rows: Int64s, row: int, col: int) -> int:
    """Give a cell's neighbours, a bit for each direction."""
    beside = rows[row + 1] >> col
    return rows[row] >> col & 7 | (beside & 1) << 3 | (beside & 4) << 2 | (rows[row + 2] >> col & 7) << 5
