"""Games whose moves come from outside, many at a time. After moves, `Workspace.advance` runs the rules."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import NO_START, Boards
from minebatch.board.deal import Deal
from minebatch.board.dealer import Dealer, deal_block
from minebatch.board.geometry import Geometry
from minebatch.board.layout import FIXED, Layouts, has_mine, put_boards
from minebatch.board.position import FLAGGED, HIDDEN
from minebatch.errors import InputError
from minebatch.game.play_settings import PlaySettings
from minebatch.game.states import BY_BOARD, GameStates, begin, is_undecided, move, write_views
from minebatch.kernel.basics import Int8s, Int64s, inline, kernel
from minebatch.player.knowledge import NO_DENSITY, NO_TOTAL
from minebatch.player.solving.turns import Positions

Bools = NDArray[np.bool_]


class LiveGames:
    """A batch of games. All `places` and `cells` must be contiguous int64 and in range: kernels do not check."""

    def __init__(self, geometry: Geometry, settings: PlaySettings, room: int) -> None:
        self.geometry, self.settings, self.room = geometry, settings, room
        self.states = GameStates(Layouts(geometry, room))
        self.opened, self.moved = self.states.opened, self.states.moved
        self._dealers = lru_cache(maxsize=1)(partial(_dealers_by_start, self.states.layouts))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy needs structs of its own, since they hold their arrays by address."""
        state = self.states.layouts.mine_chance, self.states.arrays()
        return type(self), (self.geometry, self.settings, self.room), state

    def __setstate__(self, state: tuple[float, list[NDArray[Any]]]) -> None:
        self.states.layouts.mine_chance, arrays = state
        for own, given in zip(self.states.arrays(), arrays, strict=True):
            own[:] = given

    @classmethod
    def of(cls, boards: Boards, settings: PlaySettings) -> "LiveGames":
        """Make games on these boards, which have yet to begin."""
        live = cls(boards.geometry, settings, len(boards))
        if len(boards):
            put_boards(live.states.layouts, boards)
        return live

    def copies(self, places: Int64s, settings: PlaySettings) -> "LiveGames":
        """Copy some of the games. If the settings differ, the copies count as moved, so the new rules run."""
        live = LiveGames(self.geometry, settings, len(places))
        live.states.copy_from(self.states, places, slice(None))
        if settings != self.settings:
            live.moved[live.unfinished(np.arange(live.room))] = True
        return live

    def boards(self, seed: int | None) -> Boards:
        layouts, size = self.states.layouts, self.geometry
        starts = np.column_stack([layouts.start_row, layouts.start_col])[: self.room]
        chance = None if layouts.mine_chance == FIXED else layouts.mine_chance
        packed, index = layouts.packed(self.room), layouts.index[: self.room]
        return Boards(packed, size.width, starts, index, None, seed, size.topology, chance)

    def begin_from(self, views: Int8s) -> None:
        """Decide the cells that the views show as open or flagged. There is one view, or one for each game."""
        layouts = self.states.layouts
        hidden = np.zeros((len(views), layouts.height, 4 * layouts.stride), np.uint8)
        hidden[:, :, : -(-layouts.width // 8)] = np.packbits(views == HIDDEN, axis=-1, bitorder="little")
        words = layouts.height * layouts.stride
        planes = self.states.hidden[: self.room * layouts.pitch].reshape(self.room, layouts.pitch)
        planes[:, :words] = hidden.view(np.uint32).reshape(len(views), words)
        layouts.start_row[:] = layouts.start_col[:] = NO_START
        self.moved[:] = True

    def begin(self, places: Int64s) -> None:
        """Make the first click."""
        _begin(self.states, places)

    def deal(self, places: Int64s, deal: Deal, starts: Int64s | None = None) -> None:
        """Deal the boards that `layouts.index` names, and begin them. `starts` are cells in place of the deal's."""
        dealer_at = self._dealers(deal)
        if starts is None:
            _deal(dealer_at(deal.start[0] * self.geometry.width + deal.start[1]), places, 0, len(places))
        else:
            for at, cell in enumerate(starts.tolist()):
                _deal(dealer_at(cell), places, at, at + 1)
        self.begin(places)

    def cover(self, places: Int64s) -> None:
        """Show nothing, as before the first click."""
        layouts = self.states.layouts
        self.states.hidden[: self.room * layouts.pitch].reshape(self.room, -1)[places] = layouts.on_board
        for name in BY_BOARD:
            getattr(self.states, name)[places] = 0

    def move(self, places: Int64s, cells: Int64s, is_flag: bool = False) -> None:
        """Move on a cell in each place, or pass with -1. A move on a decided cell or in an ended game does nothing."""
        _move_cells(self.states, places, cells, is_flag)

    def move_masks(self, masks: Bools, is_flag: bool) -> None:
        """Move on the cells of masks, `[place, row, col]`. With one wrong cell, a game is lost and none is decided."""
        _move_masks(self.states, masks, is_flag)

    def outcomes(self, places: Int64s) -> tuple[Bools, Bools]:
        """Give whether each game is won, and whether it is lost."""
        return self.states.won[places].view(np.bool_), self.states.lost[places].view(np.bool_)

    def unfinished(self, places: Int64s) -> Int64s:
        return places[self.states.won[places] == self.states.lost[places]]

    def views(self, places: Int64s, out: Int8s | None = None) -> Int8s:
        views = np.empty((len(places), self.geometry.height, self.geometry.width), np.int8) if out is None else out
        write_views(self.states, places, views.reshape(-1))
        return views

    def totals(self, places: Int64s) -> Int64s:
        """Give the mine totals, as the player is told them."""
        return self.states.layouts.mines[places] if self.settings.use_total else np.full(len(places), NO_TOTAL)

    def positions(self, places: Int64s, views: Int8s) -> Positions:
        layouts = self.states.layouts
        densities = np.full(len(places), NO_DENSITY if self.settings.use_total else layouts.mine_chance)
        if not self.settings.use_total and layouts.mine_chance == FIXED:
            densities = layouts.mines[places] / self.geometry.real_cells
        return Positions(views, self.totals(places), densities, self.geometry, self.settings.budget)


def bytes_a_game(geometry: Geometry) -> int:
    """Give the memory of one game's state, without a view."""
    return 8 * geometry.height * -(-geometry.width // 32) + 150


def _dealers_by_start(layouts: Layouts, deal: Deal) -> Callable[[int], Dealer]:
    @lru_cache(maxsize=min(4096, 2**28 // deal.geometry.cells))  # each holds a bit for every cell
    def dealer_at(cell: int) -> Dealer:
        dealer = Dealer(layouts)
        dealer.take(replace(deal, start=divmod(cell, layouts.width)))
        return dealer

    return dealer_at


@kernel
def _deal(dealer: Dealer, places: Int64s, first: int, end: int) -> None:
    for at in range(first, end):
        deal_block(dealer, places[at], 1, -1)


@kernel
def _begin(games: GameStates, places: Int64s) -> None:
    for at in range(len(places)):
        begin(games, places[at], places[at] + 1)


@inline
def _goes_on(games: GameStates, board: int) -> bool:
    return not (games.won[board] or games.lost[board])


@kernel
def _move_cells(games: GameStates, places: Int64s, cells: Int64s, is_flag: bool) -> None:
    for at in range(len(places)):
        row, col = divmod(cells[at], games.layouts.width)
        if cells[at] >= 0 and _goes_on(games, places[at]) and is_undecided(games, places[at], row, col):
            move(games, places[at], row, col, is_flag)


@kernel
def _move_masks(games: GameStates, masks: Bools, is_flag: bool) -> None:
    for board in range(len(masks)):
        for right in (False, True):  # Wrong cells go first, so that a losing move decides nothing.
            if not _goes_on(games, board):
                break
            for row in range(games.layouts.height):
                for col in range(games.layouts.width):
                    chosen = masks[board, row, col] and is_undecided(games, board, row, col)
                    if chosen and (has_mine(games.layouts, board, row, col) == is_flag) == right:
                        move(games, board, row, col, is_flag)


def games_from(views: Int8s, boards: Boards, settings: PlaySettings, mines: int | None = None) -> LiveGames:
    """Begin a game on each board from one view, or one for each. A layout must fit its view and `mines`."""
    if views.shape[-2:] != (boards.height, boards.width) or (views.ndim == 3 and len(views) not in (1, len(boards))):
        raise InputError(f"views must be one {boards.size} position or {len(boards):,}, not of shape {views.shape}")
    views, live = views.reshape(-1, boards.height, boards.width), LiveGames.of(boards, settings)
    if mines is not None:
        for game in np.flatnonzero(boards.mines != mines)[:1]:
            raise InputError(f"layout {game} has {boards.mines[game]} mines, and its position has {mines}")
    live.begin_from(views)
    # A decided cell shows what its layout holds there, so a layout fits if it gives its view back.
    shown = live.views(np.arange(live.room))
    if (differs := shown != views).any():
        game, row, col = map(int, np.unravel_index(differs.argmax(), differs.shape))
        has, wanted = shown[game, row, col], np.broadcast_to(views, shown.shape)[game, row, col]
        has, wanted = "a mine" if has == FLAGGED else has, "a flag" if wanted == FLAGGED else wanted
        raise InputError(f"layout {game} does not fit its view: at ({row},{col}) it has {has}, and the view {wanted}")
    return live
