"""The sweeps on any graph, with a board in each bit of a vector.

One cell of a few hundred boards is two vectors: where it is undecided, and where it is a mine. A neighbour is then just
an index, and a rule is a loop over a table that lists each clue, or each two clues, with the cells that they decide.

Boards wait in a queue for each table, the cheapest table first. A board that a table changes goes back to the first
queue, and any other goes on to the next. A board that passes the last table unchanged is at the fixpoint.
"""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from minebatch.board.geometry import Geometry, neighbour_table
from minebatch.board.layout import read_pair, write_pair
from minebatch.game.states import GameStates, note_cells
from minebatch.kernel.basics import Int32s, Int64s, Struct, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.bits import count_bits
from minebatch.kernel.calls import Routine, Routines, call_nth
from minebatch.kernel.monitor import Monitor, halted, lap
from minebatch.kernel.transpose import transpose_bits
from minebatch.kernel.vectors import WORD_LANES, copies_of, load_words, store_words
from minebatch.player.rules.rule import BaseRule, Own, TableSweep
from minebatch.player.stages import SORTING, sweeps_stage

SEATS = 64 * WORD_LANES  # the boards in a vector
_FLOODS = 8  # The first table is swept this often at a time, forwards and backwards by turns.


def table_room(geometry: Geometry) -> int:
    """Give the boards in a block. Its slowest few are swept in nearly empty vectors, so it should fill many."""
    return min(32 * SEATS, 2**22 // (geometry.height * -(-geometry.width // 32)))


class ClueTable(Struct):
    """A row for each clue P, or each P and Q. A cell is given as the place of its vectors in `Tables`."""

    p: Int32s
    q: Int32s
    cells: Int32s  # for each row in turn: the cells that P has to itself, and then those of Q
    bounds: Int32s  # where each of those lists begins, and at last where they end

    def __init__(self, geometry: Geometry, p: Int64s, q: Int64s, own: Int32s) -> None:
        """`own` is `[row, P or Q, direction]`, with the extra cell where there is none."""
        rows, cols = np.divmod(np.arange(geometry.cells, dtype=np.int32), geometry.width)
        places = WORD_LANES * (rows * 32 * -(-geometry.width // 32) + cols)
        self.p, self.q, self.cells = places[p], places[q], places[own[own < geometry.cells]]
        self.bounds = np.cumsum([0, *(own < geometry.cells).sum(axis=2).ravel()], dtype=np.int32)


@lru_cache(maxsize=4)
def _clue_tables(geometry: Geometry, clues: int) -> dict[int, ClueTable]:
    """Give the tables for a rule of one clue or of two, by the number of the sweep: near pairs, and then far."""
    near, none = neighbour_table(geometry), geometry.cells
    if clues == 1:
        p = np.flatnonzero(near.min(axis=1) < none)
        return {0: ClueTable(geometry, p, p, np.stack([near[p], np.full_like(near[p], none)], axis=1))}
    # Two clues share a cell for each way from one to the other in two steps.
    p, q = np.broadcast_arrays(np.arange(none)[:, None, None], near[near[:-1]])
    pairs, shared = np.unique((p * none + q)[(p < q) & (q < none)], return_counts=True)
    # Where they share just one and a pair rule holds, one of them is saturated, and the other is soon after.
    (p, q), shared = np.divmod(pairs[shared > 1], none), shared[shared > 1]
    own = np.stack([near[p], near[q]], axis=1)
    is_shared = (own == q[:, None, None]) | (own == p[:, None, None])  # or one of the clues themselves
    for direction in range(near.shape[1]):
        is_shared |= own == own[:, ::-1, direction, None]
    own[is_shared] = none
    is_close = 3 * shared >= (own < none).sum(axis=(1, 2))  # These pairs cost least, and make most of the finds.
    halves = enumerate([is_close, ~is_close])
    return {number: ClueTable(geometry, p[some], q[some], own[some]) for number, some in halves if some.any()}


class Tables(Struct):
    monitor: Monitor
    sweeps: Routines  # by table: (these tables, whether to go backwards)
    stages: Int64s  # by table: its stage in a profile
    queues: Int32s  # [table, room]: the places of the games that wait for it
    waiting: Int64s  # by table: the length of its queue
    room: int
    boards: Int32s  # by seat: the place of the game that is being swept
    # A vector for each bit of a layout's words. Bit `seat // WORD_LANES` of lane `seat % WORD_LANES` is one board's.
    hidden: Int64s
    mines: Int64s
    changed: Int64s  # one vector: the boards in which the last sweep decided a cell

    def __init__(self, geometry: Geometry, rules: list[BaseRule], room: int, monitor: Monitor) -> None:
        covered, sweeps, stages = {rule.covers for rule in rules}, [], []
        for place, rule in enumerate(rules):
            if rule.on_tables and rule.name not in covered:
                for number, table in _clue_tables(geometry, rule.on_tables.clues).items():
                    name = f"{rule.sweep_stage(number).function}[tables]"
                    sweeps.append(Routine(_sweep_by(rule.on_tables, name), table, Tables, int))
                    stages.append(sweeps_stage(place, number))
        self.monitor, self.sweeps, self.stages, self.room = monitor, Routines(sweeps), np.array(stages, np.int64), room
        self.queues, self.waiting = np.zeros(len(sweeps) * room, np.int32), np.zeros(len(sweeps), np.int64)
        pairs = (geometry.height * -(-geometry.width // 32) + 1) // 2
        self.hidden, self.mines = aligned_zeros(pairs * SEATS, np.int64), aligned_zeros(pairs * SEATS, np.int64)
        self.boards, self.changed = np.zeros(SEATS, np.int32), aligned_zeros(WORD_LANES, np.int64)


@cache
def _sweep_by(rule: TableSweep, name: str) -> Any:
    decides, has_two_clues = inline(rule.decides), rule.clues == 2

    def sweep(table: ClueTable, tables: Tables, backwards: int) -> int:
        """Apply the rule to each row of the table in turn. Later rows see what earlier ones have decided."""
        changed, rows = copies_of(0), len(table.p)
        for turn in short_range(0, rows):
            row = rows - 1 - turn if backwards else turn
            first, middle, end = table.bounds[2 * row], table.bounds[2 * row + 1], table.bounds[2 * row + 2]
            middle = middle if has_two_clues else end
            p, q = _look(table, tables, first, middle), _look(table, tables, middle, end)
            fires = decides(p, q) & _is_open(tables, table.p[row])
            if has_two_clues:
                fires = fires & _is_open(tables, table.q[row])
            for place in short_range(first, end):
                store_words(tables.hidden, table.cells[place], load_words(tables.hidden, table.cells[place]) & ~fires)
            changed = changed | fires & (p.has_mine | p.has_safe | q.has_mine | q.has_safe)
        store_words(tables.changed, 0, changed)
        return 0

    return kernel(sweep, name, name)


@inline
def _is_open(tables: Tables, cell: int) -> int:
    return ~(load_words(tables.hidden, cell) | load_words(tables.mines, cell))


@inline
def _look(table: ClueTable, tables: Tables, first: int, end: int) -> Own:
    has_mine = has_safe = had_mine = copies_of(0)
    for place in short_range(first, end):
        hidden, mine = load_words(tables.hidden, table.cells[place]), load_words(tables.mines, table.cells[place])
        has_mine, has_safe, had_mine = has_mine | hidden & mine, has_safe | hidden & ~mine, had_mine | mine
    return Own(has_mine, has_safe, had_mine)


@kernel
def settle_by_tables(tables: Tables, games: GameStates, first: int, end: int) -> int:
    """Bring the games that have moved to the fixpoint of the sweeps, and count their cells."""
    for table in short_range(0, len(tables.waiting)):
        tables.waiting[table] = 0
    for board in short_range(first, end):
        if games.moved[board]:
            _enqueue(tables, 0, board)
    while not halted(tables.monitor):
        table = _next_table(tables)
        count = min(tables.waiting[table], SEATS)
        if not count:
            break
        tables.waiting[table] -= count
        for seat in short_range(0, count):
            tables.boards[seat] = tables.queues[table * tables.room + tables.waiting[table] + seat]
        _bring_in(tables, games, count)
        lap(tables.monitor, SORTING, count)
        began, turns = tables.monitor.effort, 1 if table else _FLOODS
        for turn in short_range(0, turns):
            call_nth(tables.sweeps, table, tables, turn & 1)
        lap(tables.monitor, tables.stages[table], turns * count)
        _send_back(tables, games, count)
        for seat in short_range(0, count):
            board = tables.boards[seat]
            if tables.monitor.timing:
                games.work[board] += (tables.monitor.effort - began) // count
            if tables.changed[seat % WORD_LANES] >> seat // WORD_LANES & 1:
                _enqueue(tables, 0, board)
            elif table + 1 < len(tables.waiting):
                _enqueue(tables, table + 1, board)
            else:
                _count_cells(games, board)
    lap(tables.monitor, SORTING, 0)
    return 0


@inline
def _enqueue(tables: Tables, table: int, board: int) -> None:
    tables.queues[table * tables.room + tables.waiting[table]] = board
    tables.waiting[table] += 1


@inline
def _next_table(tables: Tables) -> int:
    """Choose the last table whose queue fills a vector, or else the first that has any boards."""
    chosen = 0
    for table in short_range(1, len(tables.waiting)):
        if tables.waiting[table] >= SEATS or (tables.waiting[table] and not tables.waiting[chosen]):
            chosen = table
    return chosen


@inline
def _bring_in(tables: Tables, games: GameStates, count: int) -> None:
    for pair in short_range(0, len(tables.hidden) // SEATS):
        for seat in short_range(0, count):
            word = tables.boards[seat] * games.layouts.pitch + 2 * pair
            tables.hidden[pair * SEATS + seat] = read_pair(games.hidden, word)
            tables.mines[pair * SEATS + seat] = read_pair(games.layouts.words, word)
    transpose_bits(tables.hidden)
    transpose_bits(tables.mines)


@inline
def _send_back(tables: Tables, games: GameStates, count: int) -> None:
    transpose_bits(tables.hidden)
    for pair in short_range(0, len(tables.hidden) // SEATS):
        for seat in short_range(0, count):
            word = tables.boards[seat] * games.layouts.pitch + 2 * pair
            write_pair(games.hidden, word, tables.hidden[pair * SEATS + seat])


@inline
def _count_cells(games: GameStates, board: int) -> None:
    layouts, undecided, flagged = games.layouts, 0, games.layouts.mines[board]
    for word in range(board * layouts.pitch, (board + 1) * layouts.pitch):
        undecided += count_bits(games.hidden[word])
        flagged -= count_bits(games.hidden[word] & layouts.words[word])
    note_cells(games, board, layouts.real_cells - undecided - flagged, flagged)
