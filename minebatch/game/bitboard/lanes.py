"""The local rungs on many small boards at once, with a board in each vector lane.

A lane holds a sheet: one board, or several narrow ones with an empty column between them. No rule reaches across
that, since clues on its two sides share no undecided cell. Sheets wait on three stacks, by the work that they need
next. They fill the lanes, get one fixed round and are sorted again, so no branch depends on a board.

    opening round    passes of the one-clue rule
    cheap round      more of them, then pairs side by side      any round that finds something leads here
    costly round       all the other pairs                        a board that is stuck goes on to the next
"""

from functools import cache
from typing import Any

import numpy as np

from minebatch.board.geometry import Geometry
from minebatch.game.bitboard.sweeps import ListedSweep
from minebatch.game.states import GameStates, note_cells
from minebatch.kernel.bits import count_bits, read_pair, shift_right, write_pair
from minebatch.kernel.buffer import Int32s, Int64s, UInt32s, aligned_zeros
from minebatch.kernel.calls import Routine, Routines, call_nth
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.monitor import Monitor, lap
from minebatch.kernel.passes import (
    LANES,
    MARGIN,
    ROW_WORDS,
    VECTOR_LANES,
    cascading_pass,
    searching_pass,
    streaming_pass,
)
from minebatch.kernel.struct import Struct
from minebatch.kernel.transpose import into_lanes, out_of_lanes
from minebatch.player.rules.planes import UNDECIDED_SAFE
from minebatch.player.stages import SORTING

_ON_BOARD, _MINES, _HIDDEN = range(0, ROW_WORDS, LANES)  # the planes' places in a row
_OPENING, _CHEAP, _COSTLY = range(3)
_OPENING_PASSES, _CHEAP_PASSES = 6, 3  # of the one-clue rule; the quickest on the standard boards
_MOST_ROWS = 64  # every pass covers the whole board, so on a taller one windows are quicker


_with_safe_cells = searching_pass(UNDECIDED_SAFE)


@cache
def _compiled_pass(listed: ListedSweep, wraps: bool) -> Any:
    sweep = listed.sweep
    over_rows = (cascading_pass if sweep.is_flood else streaming_pass)(sweep.decided, wraps)

    def run_pass(lanes: Lanes, step: int) -> Any:
        return over_rows(*_grids(lanes), step)

    return listed.compiled(run_pass, "lanes of a torus" if wraps else "lanes")


def fits_a_lane(geometry: Geometry) -> bool:
    return geometry.width <= 32 and geometry.height <= _MOST_ROWS


class Lanes(Struct):
    monitor: Monitor
    height: int
    width: int
    pitch: int
    boards: Int32s  # those that have moved
    per_sheet: int  # boards
    mines: UInt32s  # by sheet, laid out as boards are
    hidden: UInt32s
    ticks: Int64s  # by sheet, in a profile
    stacks: Int32s  # of sheets: one for each round, with room for a block
    planes: UInt32s  # as in kernel/passes.py
    row_at: Int64s
    in_lanes: Int64s  # the sheets
    starts: Int64s  # and their first words
    passes: Routines  # (step), for each sweep
    stages: Int64s  # for each of them, in a profile
    finishes: bool  # whether the first leaves the others nothing once no safe cell is undecided

    def __init__(self, geometry: Geometry, sweeps: list[ListedSweep], room: int, monitor: Monitor) -> None:
        height, width, rows = geometry.height, geometry.width, np.arange(-MARGIN, geometry.height + MARGIN)
        self.monitor, self.height, self.width, self.pitch = monitor, height, width, -(-height // 4) * 4
        self.boards = np.zeros(room, np.int32)
        self.per_sheet = 1 if geometry.wraps else 33 // (width + 1)
        self.mines, self.hidden = (aligned_zeros(room * (height + 3), np.uint32) for _ in range(2))
        self.ticks, self.stacks = np.zeros(room, np.int64), np.zeros(3 * (room + 1), np.int32)
        self.planes = aligned_zeros((height + 5) * ROW_WORDS, np.uint32)  # rows come in fours; the last stays blank
        on_board = sum((2**width - 1) << place * (width + 1) for place in range(self.per_sheet))
        self.planes.reshape(-1, ROW_WORDS)[:height, _ON_BOARD : _ON_BOARD + LANES] = on_board
        self.row_at = ROW_WORDS * np.where(geometry.wraps | (rows == rows % height), rows % height, height + 4)
        self.in_lanes, self.starts = np.zeros((2, LANES), np.int64)
        self.passes = Routines([Routine(_compiled_pass(each, geometry.wraps), self, int) for each in sweeps])
        self.stages, self.finishes = np.array([each.stage for each in sweeps], np.int64), sweeps[0].rule.finishes


@kernel
def settle_together(lanes: Lanes, games: GameStates, first: int, end: int) -> int:
    """Bring the games that have moved to the fixpoint of the sweeps, and count their cells."""
    count = 0
    for board in short_range(first, end):
        lanes.boards[count] = board
        count += games.moved[board]
    sheets = (count + lanes.per_sheet - 1) // lanes.per_sheet
    _lay_sheets(lanes, games, count, sheets)
    _settle_sheets(lanes, sheets)
    _read_sheets(lanes, games, count, sheets)
    return 0


@inline
def _lay_sheets(lanes: Lanes, games: GameStates, count: int, sheets: int) -> None:
    """The boards go round the sheets as cards are dealt."""
    pitch = lanes.pitch
    for place in short_range(0, lanes.per_sheet):
        shift, kept = place * (lanes.width + 1) & 31, -int(place > 0)
        for sheet in short_range(0, min(sheets, count - place * sheets)):
            start, lanes.stacks[sheet], lanes.ticks[sheet] = lanes.boards[place * sheets + sheet] * pitch, sheet, 0
            for four in short_range(0, pitch >> 2):
                _lay_four(lanes.mines, sheet * pitch + 4 * four, kept, games.layouts.words, start + 4 * four, shift)
                _lay_four(lanes.hidden, sheet * pitch + 4 * four, kept, games.hidden, start + 4 * four, shift)
    lap(lanes.monitor, SORTING, 0)


@inline
def _lay_four(target: UInt32s, to: int, kept: int, source: UInt32s, start: int, shift: int) -> None:
    for word in range(4):
        target[to + word] = target[to + word] & kept | source[start + word] << shift


@inline
def _read_sheets(lanes: Lanes, games: GameStates, count: int, sheets: int) -> None:
    pitch, on_board = lanes.pitch, games.layouts.on_board[0] * (1 + (1 << 32))
    for place in short_range(0, lanes.per_sheet):
        shift = place * (lanes.width + 1) & 31
        for sheet in short_range(0, min(sheets, count - place * sheets)):
            board, hidden, hidden_mines = lanes.boards[place * sheets + sheet], 0, 0
            for pair in short_range(0, pitch >> 1):
                cells = shift_right(read_pair(lanes.hidden, sheet * pitch + 2 * pair), shift) & on_board
                write_pair(games.hidden, board * pitch + 2 * pair, cells)
                hidden += count_bits(cells)
                hidden_mines += count_bits(cells & read_pair(games.layouts.words, board * pitch + 2 * pair))
            flagged = games.layouts.mines[board] - hidden_mines
            note_cells(games, board, lanes.width * lanes.height - hidden - flagged, flagged)
            games.work[board] += lanes.ticks[sheet]
    lap(lanes.monitor, SORTING, 0)


@inline
def _settle_sheets(lanes: Lanes, sheets: int) -> None:
    monitor, stacks, room = lanes.monitor, lanes.stacks, len(lanes.stacks) // 3
    opening, cheap, costly = sheets, 0, 0  # the stacks' heights
    while opening or cheap or costly:
        if costly >= LANES or not (opening or cheap):
            round_, count = _COSTLY, min(LANES, costly)
            left = costly = costly - count
        elif cheap >= LANES or not opening:
            round_, count = _CHEAP, min(LANES, cheap)
            left = cheap = cheap - count
        else:
            round_, count = _OPENING, min(LANES, opening)
            left = opening = opening - count
        began = monitor.last_tick
        _fill_lanes(lanes, round_ * room + left, count)
        changed = _run_round(lanes, round_, count)
        _move_plane(lanes, _HIDDEN, False)
        stuck = ~changed if lanes.passes.count > (1 if round_ == _OPENING else 2) and round_ != _COSTLY else 0
        if stuck and lanes.finishes:
            stuck &= _with_safe_cells(*_grids(lanes), 1)
        to_cheap, to_costly = (changed | stuck, 0) if round_ == _OPENING else (changed, stuck)
        for lane in short_range(0, count):
            stacks[_CHEAP * room + cheap] = stacks[_COSTLY * room + costly] = lanes.in_lanes[lane]
            cheap, costly = cheap + (to_cheap >> lane & 1), costly + (to_costly >> lane & 1)
        lap(monitor, SORTING, 0)
        if monitor.timing:
            for lane in short_range(0, count):
                lanes.ticks[lanes.in_lanes[lane]] += (monitor.last_tick - began) // (count * lanes.per_sheet)


@inline
def _fill_lanes(lanes: Lanes, first: int, count: int) -> None:
    for lane in short_range(0, LANES):
        sheet = lanes.stacks[first + min(lane, count - 1)]  # spare lanes repeat the last sheet
        lanes.in_lanes[lane], lanes.starts[lane] = sheet, sheet * lanes.pitch
    _move_plane(lanes, _MINES, True)
    _move_plane(lanes, _HIDDEN, True)
    lap(lanes.monitor, SORTING, count)


@inline
def _move_plane(lanes: Lanes, plane: int, inwards: bool) -> None:
    pitch, words = lanes.pitch, lanes.hidden if plane == _HIDDEN else lanes.mines
    for half in short_range(0, LANES // VECTOR_LANES):
        for four in short_range(0, pitch >> 2):
            place = 4 * four * ROW_WORDS + plane
            if inwards:
                into_lanes(lanes.planes, place, words, lanes.starts, VECTOR_LANES * half, 4 * four)
            else:
                out_of_lanes(lanes.planes, place, words, lanes.starts, VECTOR_LANES * half, 4 * four)


@inline
def _grids(lanes: Lanes) -> tuple[UInt32s, Int64s, int, int]:
    return lanes.planes, lanes.row_at, lanes.height, lanes.width


@inline
def _run_round(lanes: Lanes, round_: int, count: int) -> int:
    """Gives a bit for each lane that the round may not have left stuck."""
    changed, first, end = 0, 2, lanes.passes.count
    if round_ != _COSTLY:
        floods = _OPENING_PASSES if round_ == _OPENING else _CHEAP_PASSES
        for turn in short_range(0, floods):
            changed = call_nth(lanes.passes, 0, 1 - 2 * (turn & 1))
        lap(lanes.monitor, lanes.stages[0], floods * count)
        first, end = 1, min(end, 1 if round_ == _OPENING else 2)
    for place in short_range(first, end):
        changed |= call_nth(lanes.passes, place, 1)
        lap(lanes.monitor, lanes.stages[place], count)
    return changed
