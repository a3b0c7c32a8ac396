"""The sweeps on many small boards at once, with a board in each vector lane.

A lane holds a sheet: one board, or several narrow ones with empty columns between them, which no rule reaches across.
All the sheets in the lanes get one fixed round of work, so no branch depends on a board. Then they are sorted on to
stacks by what they need next:

    cheap round      flood fills, then the next sweep     new sheets begin here, and any that has changed comes back
    costly round     all the other sweeps                 for a sheet that a cheap round left stuck
    finished                                              for a sheet that a costly round left stuck

A stack holds its sheets side by side, as the lanes do. So a board is transposed only when it comes and when it goes,
and sorting takes one permutation and one store for a row of a whole vector.
"""

from functools import cache
from typing import Any

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.game.bitboard.sweeps import ListedSweep
from minebatch.game.states import GameStates
from minebatch.kernel.basics import Int64s, Struct, UInt32s, aligned_zeros, inline, kernel, short_range
from minebatch.kernel.bits import count_bits, wrapping_add
from minebatch.kernel.calls import Routine, Routines, call_nth
from minebatch.kernel.monitor import Monitor, lap
from minebatch.kernel.passes import LANES, MARGIN, ROW_WORDS, cascading_pass, searching_pass, streaming_pass
from minebatch.kernel.transpose import ORDERS, bits_in_lanes, into_lanes, order_of, out_of_lanes, reordered
from minebatch.kernel.vectors import VECTOR_LANES, copies_of, load_words, store_words
from minebatch.player.rules.planes import UNDECIDED_SAFE
from minebatch.player.stages import SORTING

_INSIDE, _MINES, _HIDDEN = range(0, ROW_WORDS, LANES)  # the planes' places in a row
_FIRST_FLOODS, _LATER_FLOODS = 8, 4  # in a cheap round; the quickest on the standard boards
_MOST_ROWS = 64  # Every pass covers the whole board, so on a taller one windows are quicker.
# New sheets come only while no stack can fill the lanes, so none holds three loads. A store may run a vector past that.
_DEPTH = 3 * LANES + VECTOR_LANES
_with_safe_cells = searching_pass(UNDECIDED_SAFE)


def fits_a_lane(geometry: Geometry) -> bool:
    return geometry.width <= 32 and geometry.height <= _MOST_ROWS


class Stack(Struct):
    count: int
    sheets: UInt32s  # the number of each sheet on the stack
    mines: UInt32s  # [row, _DEPTH]
    hidden: UInt32s

    def __init__(self, rows: int) -> None:
        self.sheets = aligned_zeros(_DEPTH, np.uint32)
        self.mines, self.hidden = (aligned_zeros(rows * _DEPTH, np.uint32) for _ in range(2))


class Lanes(Struct):
    monitor: Monitor
    height: int
    width: int
    per_sheet: int  # boards
    spacing: int  # the columns from one board of a sheet to the next
    passes: Routines  # (step, the lanes in use), for each sweep
    stages: Int64s  # by pass: its stage in a profile
    finishes: bool  # whether a sheet with no undecided safe cell needs only the first sweep
    planes: UInt32s  # as in kernel/passes.py
    row_at: Int64s
    sheets: UInt32s  # by lane
    cheap: Stack
    costly: Stack
    finished: Stack
    boards: Int64s  # the places of the games that have moved: `per_sheet` of them for each sheet in turn
    starts: Int64s  # by lane: the first word of a board that is coming or going
    counts: UInt32s  # by lane: a finished board's undecided cells, plus its undecided mines 16 bits up
    keeps_cells: bool  # whether anyone reads a game's cells afterwards
    orders: UInt32s

    def __init__(
        self, geometry: Geometry, sweeps: list[ListedSweep], room: int, monitor: Monitor, keeps_cells: bool
    ) -> None:
        height, width, rows = geometry.height, geometry.width, np.arange(-MARGIN, geometry.height + MARGIN)
        self.monitor, self.height, self.width, self.orders = monitor, height, width, ORDERS
        self.spacing = width + max(each.rule.gap for each in sweeps)
        self.per_sheet = 1 if geometry.wraps else (32 - width) // self.spacing + 1
        self.passes = Routines([Routine(_compiled_pass(each, geometry.wraps), self, int, int) for each in sweeps])
        self.stages, self.finishes = np.array([each.stage for each in sweeps], np.int64), sweeps[0].rule.finishes
        self.planes = aligned_zeros((height + 5) * ROW_WORDS, np.uint32)  # Rows come in fours; the last stays blank.
        inside = sum((2**width - 1) << place * self.spacing for place in range(self.per_sheet))
        self.planes.reshape(-1, ROW_WORDS)[:height, _INSIDE : _INSIDE + LANES] = inside
        self.row_at = ROW_WORDS * np.where(geometry.wraps | (rows == rows % height), rows % height, height + 4)
        self.cheap, self.costly, self.finished = (Stack(height + 3) for _ in range(3))
        self.sheets, self.starts = aligned_zeros(LANES, np.uint32), np.zeros(VECTOR_LANES, np.int64)
        self.counts, self.keeps_cells = aligned_zeros(VECTOR_LANES, np.uint32), keeps_cells
        self.boards = np.zeros(room + LANES * self.per_sheet, np.int64)


@cache
def _compiled_pass(listed: ListedSweep, wraps: bool) -> Any:
    sweep = listed.sweep
    over_rows = (cascading_pass if sweep.is_flood else streaming_pass)(sweep.decided, wraps)

    def run_pass(lanes: Lanes, step: int, count: int) -> Any:
        return over_rows(lanes.planes, lanes.row_at, lanes.height, lanes.width, step, count)

    return listed.compiled(run_pass, "lanes of a torus" if wraps else "lanes")


@kernel
def settle_together(lanes: Lanes, games: GameStates, first: int, end: int) -> int:
    """Bring the games that have moved to the fixpoint of the sweeps, and count their cells."""
    cheap, costly, sheets, begun = lanes.cheap, lanes.costly, _list_boards(lanes, games, first, end), 0
    while begun < sheets or cheap.count or costly.count:
        is_costly = costly.count >= LANES or not (begun < sheets or cheap.count)
        is_new = not is_costly and begun < sheets and cheap.count < LANES
        if is_new:
            count = min(LANES, sheets - begun)
            _bring_in(lanes, games, begun)
            begun += count
        else:
            count = _take(lanes, costly if is_costly else cheap)
        lap(lanes.monitor, SORTING, count)
        began, in_use = lanes.monitor.effort, (1 << count) - 1
        changed = _run_round(lanes, 0 if is_costly else _FIRST_FLOODS if is_new else _LATER_FLOODS, count) & in_use
        if lanes.monitor.timing:
            _charge_boards(lanes, games, count, lanes.monitor.effort - began)
        stuck = 0 if is_costly or lanes.passes.count <= 2 else in_use & ~changed
        if stuck and lanes.finishes:
            stuck &= _with_safe_cells(lanes.planes, lanes.row_at, lanes.height, lanes.width, 1, count)
        _put(lanes, cheap, changed)
        _put(lanes, costly, stuck)
        _put(lanes, lanes.finished, in_use & ~(changed | stuck))
        while lanes.finished.count >= (VECTOR_LANES if begun < sheets or cheap.count or costly.count else 1):
            _send_back(lanes, games)
    lap(lanes.monitor, SORTING, 0)
    return 0


@inline
def _list_boards(lanes: Lanes, games: GameStates, first: int, end: int) -> int:
    """List the games that have moved, and give the number of sheets. Copies of the last board fill any spare lanes."""
    count = 0
    for board in short_range(first, end):
        lanes.boards[count] = board
        count += games.moved[board]
    if count:
        for spare in short_range(count, count + LANES * lanes.per_sheet):
            lanes.boards[spare] = lanes.boards[count - 1]
    return (count + lanes.per_sheet - 1) // lanes.per_sheet


@kernel
def _bring_in(lanes: Lanes, games: GameStates, first_sheet: int) -> None:
    """Transpose new sheets into the lanes."""
    planes, starts, pitch, per_sheet = lanes.planes, lanes.starts, games.layouts.pitch, lanes.per_sheet
    for half in short_range(0, LANES // VECTOR_LANES):
        first = half * VECTOR_LANES
        for place in short_range(0, per_sheet):
            shift, kept = place * lanes.spacing, -int(place > 0)
            for lane in short_range(0, VECTOR_LANES):
                sheet = lanes.sheets[first + lane] = first_sheet + first + lane
                starts[lane] = lanes.boards[sheet * per_sheet + place] * pitch
            for plane in short_range(0, 2):
                at, words = (_HIDDEN, games.hidden) if plane else (_MINES, games.layouts.words)
                for four in short_range(0, pitch >> 2):
                    into_lanes(planes, first + at, ROW_WORDS, words, starts, 4 * four, shift, kept)


@kernel
def _send_back(lanes: Lanes, games: GameStates) -> None:
    """Count the cells of up to a vector of finished sheets, and note them in their games."""
    stack, layouts, per_sheet, cells = lanes.finished, games.layouts, lanes.per_sheet, lanes.width * lanes.height
    count = min(stack.count, VECTOR_LANES)
    first = stack.count = stack.count - count
    for place in short_range(0, per_sheet):
        columns, counts = layouts.on_board[0] << place * lanes.spacing, copies_of(0)
        for row in short_range(0, lanes.height):
            hidden = load_words(stack.hidden, row * _DEPTH + first) & (columns | columns << 32)
            mines = hidden & load_words(stack.mines, row * _DEPTH + first)
            counts = wrapping_add(counts, bits_in_lanes(hidden) | bits_in_lanes(mines) << 16)
        store_words(lanes.counts, 0, counts)
        for lane in short_range(0, count):
            board = lanes.starts[lane] = lanes.boards[stack.sheets[first + lane] * per_sheet + place]
            undecided, undecided_mines = lanes.counts[lane] & 0xFFFF, lanes.counts[lane] >> 16
            flagged = games.flagged[board] = layouts.mines[board] - undecided_mines
            games.opened[board] = cells - undecided - flagged
            games.won[board] = undecided == undecided_mines
        if lanes.keeps_cells:
            for lane in short_range(0, VECTOR_LANES):  # A spare lane writes to the spare words after the last board.
                lanes.starts[lane] = (lanes.starts[lane] if lane < count else len(games.moved)) * layouts.pitch
            for four in short_range(0, layouts.pitch >> 2):
                shift, kept = place * lanes.spacing, layouts.on_board[0]
                out_of_lanes(stack.hidden, first, _DEPTH, games.hidden, lanes.starts, 4 * four, shift, kept)


@inline
def _take(lanes: Lanes, stack: Stack) -> int:
    """Fill the lanes from the top of a stack, and give the number of sheets. Spare lanes hold what was left there."""
    planes, count = lanes.planes, min(stack.count, LANES)
    first = stack.count = stack.count - count
    for lane in range(0, LANES, VECTOR_LANES):
        store_words(lanes.sheets, lane, load_words(stack.sheets, first + lane))
    for row in short_range(0, lanes.height):
        for lane in range(0, LANES, VECTOR_LANES):
            here, there = row * ROW_WORDS + lane, row * _DEPTH + first + lane
            store_words(planes, here + _MINES, load_words(stack.mines, there))
            store_words(planes, here + _HIDDEN, load_words(stack.hidden, there))
    return count


@kernel
def _put(lanes: Lanes, stack: Stack, chosen: int) -> None:
    """Add the sheets in the chosen lanes to a stack."""
    planes = lanes.planes
    for half in short_range(0, LANES // VECTOR_LANES):
        lane, top = half * VECTOR_LANES, stack.count
        some = chosen >> lane & (1 << VECTOR_LANES) - 1
        if some:
            order, stack.count = order_of(lanes.orders, some), top + count_bits(some)
            store_words(stack.sheets, top, reordered(load_words(lanes.sheets, lane), order))
            for row in short_range(0, lanes.height):
                here, there = row * ROW_WORDS + lane, row * _DEPTH + top
                store_words(stack.hidden, there, reordered(load_words(planes, here + _HIDDEN), order))
                store_words(stack.mines, there, reordered(load_words(planes, here + _MINES), order))


@inline
def _run_round(lanes: Lanes, floods: int, count: int) -> int:
    """Run a cheap round, or with no `floods` a costly one. Give a bit for each lane that may have more to find."""
    changed, first, end = 0, 2, lanes.passes.count
    if floods:
        for turn in short_range(0, floods):
            changed = call_nth(lanes.passes, 0, 1 - 2 * (turn & 1), count)
        lap(lanes.monitor, lanes.stages[0], floods * count)
        first, end = 1, min(end, 2)
    for place in short_range(first, end):
        changed |= call_nth(lanes.passes, place, 1, count)
        lap(lanes.monitor, lanes.stages[place], count)
    return changed


@inline
def _charge_boards(lanes: Lanes, games: GameStates, count: int, effort: int) -> None:
    """In a profile, the boards in the lanes share the work of a round."""
    per_sheet = lanes.per_sheet
    for place in short_range(0, count * per_sheet):
        board = lanes.boards[lanes.sheets[place // per_sheet] * per_sheet + place % per_sheet]
        games.work[board] += effort // (count * per_sheet)
