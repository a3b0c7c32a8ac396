"""Won boards that change a few mines at a time, and keep a change only if they are still won.

This is Markov chain Monte Carlo. A proposal removes uniformly chosen mines, and puts mines on uniformly chosen free
cells. The reverse move is as likely, so a walk preserves the uniform distribution over won boards. Only a zero lets a
game begin, so the mines keep clear of the start and its neighbours; `needs_a_zero` names the exceptions.
"""

import math
from typing import NamedTuple

import numpy as np

from minebatch.board.bbbv import Clicks, count_clicks
from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.board.layout import FIXED, NO_INDEX, has_mine
from minebatch.game.loop import Loop, advance
from minebatch.game.play_settings import PlaySettings
from minebatch.game.states import GameStates, begin, copy_four
from minebatch.game.workspace import Workspace
from minebatch.kernel.basics import Int32s, Int64s, Struct, UInt32s, aligned_zeros, inline, kernel
from minebatch.kernel.halt import Halt
from minebatch.kernel.monitor import halted
from minebatch.kernel.random import Stream, next_fraction, open_stream
from minebatch.player.rules.sets import OVERLAP, SATURATION

_ANY_MISS = 2**40
_REMOVALS_A_MINE = 5  # so many tries find a board's only removable mine 99 times in 100
MOST_CELLS = 512 * 512  # a walk's cost grows with the square of the cells


def free_cells(deal: Deal) -> int:
    """Give the number of cells that may hold a mine while the start is a zero."""
    return deal.geometry.real_cells - 1 - len(deal.geometry.around(deal.start))


def needs_a_zero(deal: Deal, settings: PlaySettings) -> bool:
    """Give whether a win must start on a zero: not if no other cell is safe, or the total puts all mines beside it."""
    uses_total = settings.rules.counts_mines and settings.use_total
    counted_out = uses_total and deal.mines <= len(deal.geometry.around(deal.start))
    return deal.first_click == "zero" or not (counted_out or deal.mines >= deal.geometry.real_cells - 1)


class Goal(NamedTuple):
    """What a lone walker is asked for besides a win. `walk` accepts no move that takes it farther from this goal."""

    needs_top_rung: bool = False  # the rung below must not win
    bbbv: range | None = None


_ANY_WIN = Goal()


class Walkers(Struct):
    """The walkers begin with no mines, which every rung wins, and always have equally many."""

    loop: Loop
    lower: Loop  # the loop of the rung below, where the goal needs it
    games: GameStates
    room: int  # the number of those games
    count: int
    mines: int
    boards: UInt32s  # each walker's layout, and then a spare layout for each
    cells: Int32s  # those that may take a mine, as 32 * word + bit
    start_row: int
    start_col: int
    is_xp: bool
    stream: Int64s
    wins: Int64s  # by walker: the proposals that it kept in the last call
    tries_left: Int64s  # by walker, in `commute`: the additions yet to try
    turns_above: Int64s  # likewise, the turns spent with the added mines, each of which tries a removal
    is_above: Int64s  # likewise, 1 while it has the added mines
    changed: UInt32s  # the cells that any kept proposal has changed
    played: int
    over_budget: int
    miss: int  # how far the walker is from its goal, or _ANY_MISS before that is known
    needs_top_rung: bool
    least_bbbv: int
    bbbv_end: int  # the first that is too high, or 0 for any 3BV
    clicks: Clicks

    def __init__(
        self, workspace: Workspace, halt: Halt, deal: Deal, count: int, purpose: int, index: int, goal: Goal = _ANY_WIN
    ) -> None:
        layouts, geometry = workspace.games.layouts, deal.geometry
        workspace.stop_at(halt)
        self.loop, self.lower, self.games = workspace.loop, workspace.stops[0].loop, workspace.games
        self.room, self.count, self.clicks = workspace.room, count, Clicks(layouts)
        self.boards = aligned_zeros(2 * count * layouts.pitch, np.uint32)
        self.wins, self.changed = np.zeros(count, np.int64), np.zeros(layouts.pitch, np.uint32)
        self.tries_left, self.turns_above, self.is_above = np.zeros((3, count), np.int64)
        allowed = np.zeros((geometry.height, 32 * layouts.stride), np.bool_)
        allowed[:, : geometry.width] = True
        allowed[tuple(zip(deal.start, *geometry.around(deal.start), strict=True))] = False
        self.cells, self.is_xp = np.flatnonzero(allowed).astype(np.int32), deal.first_click == "xp"
        self.start_row, self.start_col = deal.start
        self.stream = np.array(_first_state(deal.seed, purpose, index), np.int64)
        self.miss, self.needs_top_rung = 0 if goal == _ANY_WIN else _ANY_MISS, goal.needs_top_rung
        self.least_bbbv, self.bbbv_end = (goal.bbbv.start, goal.bbbv.stop) if goal.bbbv else (0, 0)
        layouts.mine_chance, layouts.index[:] = FIXED, NO_INDEX

    def walk(self, size: int, rounds: int) -> int:
        """Have each walker propose to move `size` mines, so many times, and give the number of proposals kept."""
        return _propose(self, size, size, rounds, rounds, True)

    def commute(self, stride: int, tries: int) -> Int64s:
        """Have each walker try so many times to add `stride` mines, and after each success to remove as many again.

        Give the turns that each spent above, with the added mines. Its spare gets its layout at one of those turns.
        """
        self.tries_left[:], self.turns_above[:] = tries, 0
        _commute(self, stride)
        return self.turns_above.copy()

    def count_reachable(self, stride: int) -> int:
        """Give the number of walkers that stay won without some `stride` of their mines. None of them moves."""
        before = self.boards.copy()
        reachable = _propose(self, stride, 0, _REMOVALS_A_MINE * self.mines, 1, False)
        self.boards[:] = before
        return reachable

    def layouts(self) -> UInt32s:
        """Give a view of the layouts, as `[0 for the walkers or 1 for their spares, walker, word]`."""
        return self.boards.reshape(2, self.count, -1)

    def best_size(self, kept: float, size: int) -> int:
        """Give the mines to move at once, from the acceptance rate `kept` at this size. A rate of 40% moves most."""
        ideal = size * math.log(0.4) / math.log(min(max(kept, 0.01), 0.99))
        return max(1, min(int(ideal), 2 * size, self.mines // 4, (len(self.cells) - self.mines) // 4))

    def first_board(self, deal: Deal) -> Boards:
        size = deal.geometry
        rows = self.boards[: size.height * -(-size.width // 32)].reshape(1, size.height, -1)
        packed = rows.view(np.uint8)[:, :, : -(-size.width // 8)].copy()
        return Boards(packed, size.width, np.array([deal.start]), np.zeros(1, np.int64), None, deal.seed, size.topology)


@kernel
def _first_state(seed: int, purpose: int, index: int) -> Stream:
    return open_stream(seed, purpose, index)


@kernel
def add_mines(walker: Walkers, mines: int, patience: int) -> bool:
    """Take a lone walker up to so many mines, proposing a move after each try. False if it gets stuck."""
    failures = 0
    while walker.mines < mines and failures < patience and not halted(walker.loop.monitor):
        added = _propose(walker, 0, 1, 1, 1, False)
        walker.mines, failures = walker.mines + added, 0 if added else failures + 1
        _propose(walker, 1, 1, int(0 < walker.mines < len(walker.cells)), 1, False)
    return walker.mines == mines


@kernel
def _propose(walkers: Walkers, removed: int, added: int, rounds: int, enough: int, seeks_goal: bool) -> int:
    """Give the number of proposals kept. A walker rests once it has kept `enough`."""
    wins, all_wins = walkers.wins, 0
    for walker in range(walkers.count):
        wins[walker] = 0
    for _ in range(rounds):
        if all_wins == enough * walkers.count or halted(walkers.loop.monitor):
            break
        for first in range(0, walkers.count, walkers.room):
            count = min(walkers.room, walkers.count - first)
            for place in range(count):
                walker = first + place
                _offer(walkers, place, wins[walker] < enough and _change(walkers, walker, place, 0, removed, added))
            advance(walkers.loop, walkers.games, 0, count)
            for place in range(count):
                if _qualifies(walkers, place, seeks_goal):
                    _keep(walkers, place, first + place)
                    wins[first + place], all_wins = wins[first + place] + 1, all_wins + 1
    return all_wins


@kernel
def _commute(walkers: Walkers, stride: int) -> None:
    is_above, resting = walkers.is_above, 0
    while resting < walkers.count and not halted(walkers.loop.monitor):
        resting = 0
        for first in range(0, walkers.count, walkers.room):
            count = min(walkers.room, walkers.count - first)
            for place in range(count):
                walker, extra = first + place, stride * is_above[first + place]
                is_busy = extra > 0 or walkers.tries_left[walker] > 0
                if extra:
                    _count_turn_above(walkers, walker)
                else:
                    walkers.tries_left[walker] -= 1
                resting += not is_busy
                _offer(walkers, place, is_busy and _change(walkers, walker, place, extra, extra, stride - extra))
            advance(walkers.loop, walkers.games, 0, count)
            for place in range(count):
                if _qualifies(walkers, place, False):
                    _keep(walkers, place, first + place)
                    is_above[first + place] ^= 1


@inline
def _count_turn_above(walkers: Walkers, walker: int) -> None:
    """Sample a turn by reservoir: the spare takes the nth turn's layout with the chance 1 / n, so all are as likely."""
    state, pitch = walkers.stream, walkers.games.layouts.pitch
    fraction, stream = next_fraction((state[0], state[1], state[2], state[3]))
    state[0], state[1], state[2], state[3] = stream
    walkers.turns_above[walker] += 1
    if fraction * walkers.turns_above[walker] < 1:
        for word in range(walker * pitch, (walker + 1) * pitch, 4):
            copy_four(walkers.boards, walkers.count * pitch + word, walkers.boards, word)


@inline
def _offer(walkers: Walkers, place: int, needs_a_game: bool) -> None:
    """Begin the game in this place, or mark it as lost."""
    if needs_a_game:
        begin(walkers.games, place, place + 1)
        walkers.played += 1
    else:
        walkers.games.won[place] = walkers.games.over_budget[place] = False


@inline
def _change(walkers: Walkers, walker: int, place: int, extra: int, removed: int, added: int) -> bool:
    """Put a proposal in a place of the block, for a walker with `extra` mines. False if it fails without a game."""
    layouts, boards, cells, state = walkers.games.layouts, walkers.boards, walkers.cells, walkers.stream
    words, old, new = layouts.words, walker * layouts.pitch, place * layouts.pitch
    stream = state[0], state[1], state[2], state[3]
    for word in range(0, layouts.pitch, 4):
        copy_four(words, new + word, boards, old + word)
    layouts.mines[place] = walkers.mines + extra + added - removed
    layouts.start_row[place], layouts.start_col[place] = walkers.start_row, walkers.start_col
    weight, left = _weight(walkers, place), removed + added
    while left:
        fraction, stream = next_fraction(stream)
        cell = cells[int(fraction * len(cells))]
        word, flip = cell >> 5, -int(left <= added)
        hit = ((boards[old + word] ^ flip) & (words[new + word] ^ flip)) >> (cell & 31) & 1
        words[new + word] ^= hit << (cell & 31)
        left -= hit
    fraction, stream = next_fraction(stream)
    state[0], state[1], state[2], state[3] = stream
    return fraction * weight < _weight(walkers, place)  # Metropolis's rule


@inline
def _weight(walkers: Walkers, place: int) -> int:
    """Count the deals that give this layout. Under xp, any mine before the first free cell may be the start's."""
    layouts, weight = walkers.games.layouts, 1
    if not walkers.is_xp:
        return weight
    for cell in range(layouts.width * layouts.height):
        row, col = divmod(cell, layouts.width)
        if has_mine(layouts, place, row, col):
            weight += 1
        elif row != walkers.start_row or col != walkers.start_col:
            break
    return weight


@inline
def _qualifies(walkers: Walkers, place: int, seeks_goal: bool) -> bool:
    games = walkers.games
    walkers.over_budget += games.over_budget[place]
    if not games.won[place]:
        return False
    if not seeks_goal:
        return True
    miss = 0
    if walkers.needs_top_rung:
        begin(games, place, place + 1)
        advance(walkers.lower, games, place, place + 1)
        miss = games.won[place]
    if walkers.bbbv_end:
        bbbv = count_clicks(walkers.clicks, games.layouts, place)[0]
        miss += max(walkers.least_bbbv - bbbv, bbbv + 1 - walkers.bbbv_end, 0)
    if miss > walkers.miss:
        return False
    walkers.miss = miss
    return True


@inline
def _keep(walkers: Walkers, place: int, walker: int) -> None:
    layouts = walkers.games.layouts
    for word in range(0, layouts.pitch, 4):
        for offset in range(4):
            mines, at = layouts.words[place * layouts.pitch + word + offset], walker * layouts.pitch + word + offset
            walkers.changed[word + offset] |= walkers.boards[at] ^ mines
            walkers.boards[at] = mines


def walk_fault(deal: Deal, settings: PlaySettings) -> str:
    """Say why a walk cannot be trusted here, or "" if it can. docs/rare.md has the evidence."""
    size, rung = deal.geometry, settings.rules.level
    side = min(size.width, size.height)
    if not size.is_grid:
        return "a walk works only on squares or a torus, without holes"
    if rung < SATURATION.level:
        return "a walk misses won boards under these rules"  # a solid clump is won, but the steps towards it are not
    if side <= 2 + size.wraps or (size.wraps and side == 4 and rung < OVERLAP.level):
        return "a walk misses won boards on so narrow a board"  # as with a wall of mines from side to side
    if side == 3 and deal.mines > 0.4 * size.cells:
        return "a walk misses crowded boards that are so narrow"  # for the same reason
    if rung == SATURATION.level and len(size.around(deal.start)) == 3 and deal.mines > size.cells / 5:
        return "a walk misses crowded boards that these rules win from a corner"  # as with four mines round the corner
    return ""


def sampling_fault(deal: Deal, settings: PlaySettings) -> str:
    """Say the same of a walk whose boards are handed out. That is stricter: each kind of board needs its true share."""
    size = deal.geometry
    if fault := walk_fault(deal, settings):
        return fault
    if min(size.width, size.height) <= 4:
        return "a walk misses won boards on so narrow a board"
    if deal.mines > size.cells * (0.4 if settings.rules.level == SATURATION.level else 0.5):
        return "a walk misses won boards that are so crowded"
    return ""
