"""The state of games between moves: a layout, a bit for each undecided cell, and a few counts.

It holds no scratch memory, so any thread's `Workspace` can take a game up where another left it. A view is a
game as a player sees it: a clue where it is open, -1 undecided, -2 a proved mine and -3 a hole.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.layout import Layouts, has_mine, with_sides, word_of, write_clues
from minebatch.board.position import HIDDEN
from minebatch.kernel.basics import Int8s, Int64s, Struct, UInt32s, aligned_zeros, fill, inline, kernel, short_range
from minebatch.kernel.buffer import as_buffer
from minebatch.kernel.transpose import write_counts

_SWITCHES = ("moved", "at_start", "won", "lost", "over_budget")
_COUNTS = ("opened", "flagged", "guesses", "counting_steps", "work")
BY_BOARD = _SWITCHES + _COUNTS


class GameStates(Struct):
    layouts: Layouts
    hidden: UInt32s  # the undecided cells, laid out as the layouts' words
    seed: int  # of the random numbers that go with guesses
    streams: Int64s  # [board, 4]: the stream of those numbers, once the game has drawn one
    # By board, each 0 or 1:
    moved: Int8s  # the rules have yet to see the game's last move, so the counts below are out of date
    at_start: Int8s  # that move was the first click
    won: Int8s
    lost: Int8s
    over_budget: Int8s
    # By board:
    opened: Int64s  # cells
    flagged: Int64s
    guesses: Int64s
    counting_steps: Int64s
    work: Int64s  # only in a profile

    def __init__(self, layouts: Layouts) -> None:
        self.layouts, self.hidden = layouts, layouts.new_words()
        self.streams = np.zeros(4 * layouts.room, np.int64)
        for name in BY_BOARD:
            setattr(self, name, aligned_zeros(layouts.room, np.int8 if name in _SWITCHES else np.int64))

    def arrays(self) -> list[NDArray[Any]]:
        """Give every array of the games and their layouts, with a row for each place."""
        layouts, room = self.layouts, self.layouts.room
        planes = [words[: room * layouts.pitch].reshape(room, layouts.pitch) for words in (layouts.words, self.hidden)]
        columns = [layouts.mines, layouts.index, layouts.start_row, layouts.start_col]
        return planes + [column[:room] for column in [*columns, *(getattr(self, name) for name in BY_BOARD)]]

    def copy_from(self, source: "GameStates", which: Int64s | slice, places: Int64s | slice) -> None:
        """Put copies of some other games, with their layouts, in these places."""
        self.layouts.mine_chance = source.layouts.mine_chance
        for own, given in zip(self.arrays(), source.arrays(), strict=True):
            own[places] = given[which]


@kernel
def begin(games: GameStates, first: int, end: int) -> None:
    """Start games on the layouts in these places, each with its first click."""
    layouts = games.layouts
    pitch, stride = layouts.pitch, layouts.stride  # A store of a byte could change these, for all that LLVM knows.
    for board in short_range(first, end):
        for four in short_range(0, pitch >> 2):
            copy_four(games.hidden, board * pitch + 4 * four, layouts.on_board, 4 * four)
        col = layouts.start_col[board]
        word, bit = layouts.start_row[board] * stride + (col >> 5), 1 << (col & 31)
        mine = layouts.words[board * pitch + word] & bit
        games.hidden[board * pitch + word] = layouts.on_board[word] ^ bit ^ mine
        games.lost[board] = mine != 0
    for board in range(first, end):  # Each column has a loop of its own, which LLVM can vectorise.
        games.moved[board] = 1 - games.lost[board]
    fill(games.at_start, first, end, 1)
    for switches in games.won, games.over_budget:
        fill(switches, first, end, 0)
    for counts in games.opened, games.flagged, games.guesses, games.counting_steps, games.work:
        fill(counts, first, end, 0)


@inline
def copy_four(target: UInt32s, to: int, source: UInt32s, start: int) -> None:
    """Read four words and then write them, which LLVM does as one vector."""
    a, b, c, d = source[start], source[start + 1], source[start + 2], source[start + 3]
    target[to], target[to + 1], target[to + 2], target[to + 3] = a, b, c, d


@inline
def move(games: GameStates, board: int, row: int, col: int, is_flag: bool) -> None:
    """Open or flag an undecided cell. A wrong move loses the game, and leaves the cell undecided."""
    if has_mine(games.layouts, board, row, col) == is_flag:
        games.hidden[word_of(games.layouts, board, row, col)] &= ~(1 << (col & 31))
        games.moved[board], games.at_start[board] = True, False
    else:
        games.lost[board] = True


@inline
def is_undecided(games: GameStates, board: int, row: int, col: int) -> bool:
    return games.hidden[word_of(games.layouts, board, row, col)] >> (col & 31) & 1 != 0


@inline
def is_cleared(games: GameStates, board: int, opened: int) -> bool:
    """Give whether that many open cells win."""
    return opened == games.layouts.real_cells - games.layouts.mines[board]


@inline
def note_cells(games: GameStates, board: int, opened: int, flagged: int) -> None:
    games.opened[board], games.flagged[board], games.won[board] = opened, flagged, is_cleared(games, board, opened)


@inline
def write_cells(out: Int8s, first: int, count: int, above: int, here: int, below: int, hidden: int) -> None:
    """Write up to 32 cells of a row. The three rows of mines are shifted by one, as `with_sides` gives them."""
    around = above, above >> 1, above >> 2, here, here >> 2, below, below >> 1, below >> 2
    write_counts(out, first, count, around, here >> 1, hidden)  # FLAGGED is -2, and HIDDEN is -1.


@kernel
def write_view(games: GameStates, board: int, out: Int8s, first: int, uncovered: bool) -> None:
    """Write one game's view, from `out[first]` on. `uncovered` shows every cell as if it were decided."""
    layouts = games.layouts
    words, start, width = layouts.words, board * layouts.pitch, layouts.width
    if layouts.degree:
        write_clues(layouts, board, out, first)
        for row in short_range(0, 0 if uncovered else layouts.height):
            for col in short_range(0, width):
                at = first + row * width + col
                out[at] = HIDDEN if is_undecided(games, board, row, col) else out[at]
        return
    for column in range(layouts.stride - 1, -1, -1):
        above, here = with_sides(layouts, words, start, -1, column), with_sides(layouts, words, start, 0, column)
        for row in range(layouts.height):
            below = with_sides(layouts, words, start, row + 1, column)
            hidden = 0 if uncovered else games.hidden[start + row * layouts.stride + column]
            at = row * width + 32 * column
            if at + 32 <= width * layouts.height:  # one store: what passes the row's end is written over later
                write_cells(out, first + at, 32, above, here, below, hidden)
            else:
                write_cells(out, first + at, width - 32 * column, above, here, below, hidden)
            above, here = here, below


@kernel
def write_views(games: GameStates, places: Int64s, out: Int8s) -> None:
    """Write the views of some games, one after another, into a flat array."""
    for at in range(len(places)):
        write_view(games, places[at], as_buffer(out), at * games.layouts.width * games.layouts.height, False)
