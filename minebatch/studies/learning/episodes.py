"""The games behind the Gymnasium environments: dealing the next boards, rewards and the ends of episodes."""

import itertools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.errors import InputError
from minebatch.game.live import LiveGames, bytes_a_game
from minebatch.kernel.basics import Floats, Int64s
from minebatch.machine import require_memory
from minebatch.player.rules.sets import Rules
from minebatch.settings.dealing import OneDealing
from minebatch.settings.options import Number
from minebatch.settings.playing import Playing
from minebatch.settings.values import number, seed_of, start_of, whole
from minebatch.studies.learning.between_moves import run_rules

_ENDLESS = 2**62
_GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio, for Fibonacci hashing


@dataclass
class _Supply:
    """The boards of one seed, from index `next` on."""

    deal: Deal
    next: int
    stride: int = 1


class Episodes(OneDealing, Playing, kw_only=True):
    """`count` games at a time. The other fields are the environments' keywords."""

    count: int
    boards: Boards | None = None  # the caller's own, each with a start cell, in place of dealt ones
    seed: Any = None
    first: Number = 0
    rules: str | Rules = "zero"
    quiet: bool = True
    win_reward: float = 1.0
    loss_reward: float = -1.0
    progress_reward: float = 1.0
    wasted_reward: float = -0.01
    max_wasted: int | None = None
    max_episode_steps: int | None = None

    def __post_init__(self) -> None:
        self._agent_starts = isinstance(self.start, str) and self.start.strip().lower() == "agent"
        start = "center" if self._agent_starts else self.start  # no other cell leaves less room for the mines
        if self.boards is None:
            self._deal = deal = self.deal(start=start, seed=0)
        else:  # Nothing is dealt, but the settings depend on the boards' model.
            geometry = self.boards.geometry
            self._deal = deal = Deal(geometry, 0, "any", start_of("center", geometry), 0, self.boards.mine_chance)
        self._last_board = _ENDLESS if self.boards is None else len(self.boards) - 1
        self.own_seed = None if self.seed is None else seed_of(self.seed)
        self._first = whole(self.first, "the first board", 0, self._last_board)
        self._shared = _Supply(deal, self._first)
        self._own: dict[int, _Supply] = {}  # by place, for the games that were given a seed of their own
        settings = self.logic_for(deal, self.rules)
        self._workers = self.workers()
        self._rewards = {
            name: float(number(getattr(self, f"{name}_reward"), f"{name}_reward"))
            for name in ("win", "loss", "progress", "wasted")
        }
        self._most_wasted = _limit(self.max_wasted, "max_wasted", deal.geometry.cells)
        self._most_steps = _limit(self.max_episode_steps, "max_episode_steps", _ENDLESS)
        need = self.count * (bytes_a_game(deal.geometry) + 4 * deal.geometry.cells)
        require_memory(need, f"{self.count:,} games of {deal.geometry}")
        self.live, self.places = LiveGames(deal.geometry, settings, self.count), np.arange(self.count)
        self._stock = None if self.boards is None else LiveGames.of(self.boards, settings)
        self._steps, self._wasted = np.zeros((2, self.count), np.int64)
        self.won, self.terminated, self.truncated = np.zeros((3, self.count), np.bool_)

    @property
    def indices(self) -> Int64s:
        return self.live.states.layouts.index[: self.count].copy()

    def reseed(self, seed: int, place: int | None = None) -> None:
        """Begin the boards of this seed, for all the games together or for the one in this place."""
        supply = _Supply(replace(self._deal, seed=seed), self._first)
        if self.boards is not None:
            supply.next, supply.stride = (self._first + seed) % len(self.boards), _stride(seed, len(self.boards))
        if place is None:
            self._shared, self._own = supply, {}
        else:
            self._own[place] = supply

    def _supplies(self, places: Int64s) -> list[tuple[_Supply, Int64s]]:
        """Give where the boards of these games come from, with the games that each supply serves."""
        own = [place for place in places.tolist() if place in self._own] if self._own else []
        others = np.setdiff1d(places, own) if own else places
        return [(self._shared, others), *((self._own[place], np.array([place], np.int64)) for place in own)]

    def checked_boards(self, given: Any) -> Int64s:
        """Give a board for each game, from one for all of them or a list."""
        if np.ndim(given) and np.shape(given) != (self.count,):
            raise InputError(f"board must be one number or a list of {self.count:,}, not of shape {np.shape(given)}")
        return np.resize([whole(one, "board", 0, self._last_board) for one in np.ravel(given).tolist()], self.count)

    def restart(self, places: Int64s, chosen: Int64s | None = None) -> None:
        """Give these games the next boards, or those that are chosen for their places."""
        self._deal_next(places, chosen)
        run_rules(self.live, self._workers)

    def _deal_next(self, places: Int64s, chosen: Int64s | None = None) -> None:
        self._steps[places] = self._wasted[places] = 0
        self.won[places] = self.terminated[places] = self.truncated[places] = False
        for supply, served in self._supplies(places):
            indices = supply.next + supply.stride * np.arange(len(served)) if chosen is None else chosen[served]
            supply.next += supply.stride * len(served) if chosen is None else 0
            if self._stock:
                self.live.states.copy_from(self._stock.states, indices := indices % self._stock.room, served)
            self.live.states.layouts.index[served] = indices
            if self._agent_starts:
                self.live.cover(served)
            elif self._stock:
                self.live.begin(served)
            elif len(served):
                self.live.deal(served, supply.deal)

    def checked(self, actions: Any, shape: tuple[int, ...]) -> Int64s:
        cells, geometry = np.asarray(actions), self.live.geometry
        if cells.dtype.kind not in "iu" or cells.shape != shape:
            wanted = f"{shape[0]:,} integers" if shape else "one integer"
            raise InputError(f"a step takes {wanted}, row * width + col, not {cells.dtype} of shape {cells.shape}")
        cells = cells.reshape(-1)
        for place in np.flatnonzero((cells < 0) | (cells >= geometry.cells))[:1]:
            raise InputError(f"action {cells[place]} is off the {geometry} board; choose 0 to {geometry.cells - 1}")
        return cells.astype(np.int64)

    def step(self, cells: Int64s, restart_ended: bool = False) -> Floats:
        """Make a move in each game, and give the rewards. An episode that had ended takes no move and gets none."""
        live, rewards, ended = self.live, self._rewards, self.terminated | self.truncated
        going, before = ~ended, live.opened.copy()
        if self._agent_starts and not self._stock:
            for supply, fresh in self._supplies(np.flatnonzero((live.opened == 0) & going)):
                fresh = fresh[~live.geometry.holes.ravel()[cells[fresh]]]  # A click on a hole is wasted.
                live.deal(fresh, supply.deal, cells[fresh])
        live.move(self.places, np.where(going, cells, -1))
        if restart_ended:
            self._deal_next(np.flatnonzero(ended))
        run_rules(live, self._workers)
        won, lost = (outcome & going for outcome in live.outcomes(self.places))
        gained, goes_on = (live.opened - before) * going, going & ~(won | lost)
        wasted = goes_on & (gained == 0)
        self._steps += going
        self._wasted += wasted
        self.won |= won
        self.terminated |= won | lost
        self.truncated |= goes_on & ((self._wasted >= self._most_wasted) | (self._steps >= self._most_steps))
        # Progress is a share of all the cells. A share of the safe cells would give away how many mines were dealt.
        progress = gained * (rewards["progress"] / live.geometry.real_cells)
        return progress + won * rewards["win"] + lost * rewards["loss"] + wasted * rewards["wasted"]


def _stride(seed: int, count: int) -> int:
    """Give a seed's stride through the caller's boards. It is coprime to `count`, so that every board is visited.

    Seed 0 takes them in order. With one stride for all, the seeds 7 and 8 would play the same boards, one game apart.
    """
    least = 1 + (seed * _GOLDEN % 2**64 * count >> 64)
    return next(stride for stride in itertools.count(least) if math.gcd(stride, count) == 1)


def _limit(value: Any, name: str, default: int) -> int:
    return default if value is None else whole(value, name, 1, _ENDLESS)
