"""Games that the caller moves."""

import copy
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from minebatch.board.boards import Boards
from minebatch.board.position import HIDDEN, Position
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.game.live import Bools, LiveGames, bytes_a_game, games_from
from minebatch.kernel.basics import Int8s, Int64s
from minebatch.machine import require_memory
from minebatch.player.ladder import require_cell_by_cell
from minebatch.player.rules.sets import Rules
from minebatch.player.solving.turns import read_only
from minebatch.settings.options import Number, Start
from minebatch.settings.positions import checked_views
from minebatch.settings.values import choice, seed_of
from minebatch.studies.chunks import warn_of_budget
from minebatch.studies.given import GamesOptions, Underway
from minebatch.studies.learning.between_moves import Counts, choose_moves, count_chances, run_rules


class Games(Underway):
    """Many live games, each begun at its start cell as in `play`. After each move `rules` runs to its fixpoint.

    With `views`, the games begin from those positions instead: one for all, or one for each. Each layout must fit its
    view, flags included; `sample` draws such layouts. `play` takes `Games`, and plays them on to their ends.

    An array that it gives never changes. An integer, a slice, a mask or a list of places gives copies of those games,
    which go on apart, with the same real mines.
    """

    _views: Int8s | None  # a cache, which each move clears
    _counts: Counts | None  # likewise
    _is_settled: bool  # whether the rules have reached their fixpoint since the last move

    def __init__(
        self,
        boards: Boards | ArrayLike | PathName | Underway,
        rules: str | Rules = "zero",
        *,
        views: Position | ArrayLike | None = None,
        start: Start | None = None,
        topology: str | Topology | None = None,
        use_total: bool | None = None,
        budget: Number | None = None,
        engine: str = "vector",
        threads: int | None = None,
        quiet: bool = False,
    ) -> None:
        how: dict[str, Any] = {"budget": budget, "engine": engine, "threads": threads, "quiet": quiet}
        given = GamesOptions(boards, start, rules, topology=topology, use_total=use_total, **how).games()
        count, geometry = len(given.given), given.given.geometry
        require_memory(count * (bytes_a_game(geometry) + 2 * geometry.cells), f"{count:,} games of {geometry}")
        if views is not None and (start is not None or given.underway):
            raise InputError("views say where the games begin, so they go with layouts alone, and no start")
        self._places, self._workers, self._seed = np.arange(count), given.workers, given.given.seed
        if given.underway:
            self._state = given.underway.copies(self._places, given.settings)
        elif views is None:
            self._state = LiveGames.of(given.boards, given.settings)
            self._state.begin(self._places)
        else:
            total = getattr(views, "mines", None)
            self._state = games_from(checked_views(views, geometry.topology), given.given, given.settings, total)
        self._over_budget = 0
        self._run_rules()

    @property
    def _live(self) -> LiveGames:
        """The games at their fixpoint. Where Ctrl-C has cut the rules short, they first go on from there."""
        if not self._is_settled:
            self._run_rules()
        return self._state

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, which: Any) -> "Games":
        if isinstance(which, tuple) or (places := np.array(self._places[which], np.int64, ndmin=1)).ndim > 1:
            raise TypeError("Games select whole games; use games.views[game, row, col] for cells")
        live, some = self._live, copy.copy(self)
        require_memory(len(places) * bytes_a_game(live.geometry), f"{len(places):,} games of {live.geometry}")
        some._state, some._places, some._views = live.copies(places, live.settings), np.arange(len(places)), None
        some._counts = self._counts and Counts(*(part[places] for part in self._counts))
        some._over_budget = int(some._state.states.over_budget.sum())
        return some

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Games are no array; games.views holds their positions")

    def __repr__(self) -> str:
        return f"<Games: {len(self):,} of {self._live.geometry}, {self.won.sum():,} won, {self.lost.sum():,} lost>"

    @property
    def views(self) -> Int8s:
        """Read-only, `[board, row, col]`: a clue, -1 undecided, -2 a proved mine, -3 a hole. A fatal cell stays -1."""
        if self._views is None:
            self._views = self._live.views(self._places)
        return read_only(self._views)

    @property
    def index(self) -> Int64s:
        """The index of each game's board, as in `Boards`. Copies keep it."""
        return self._state.states.layouts.index[: len(self)].copy()

    @property
    def won(self) -> Bools:
        return self._live.outcomes(self._places)[0]

    @property
    def lost(self) -> Bools:
        return self._live.outcomes(self._places)[1]

    @property
    def opened(self) -> Int64s:
        """The number of open cells in each game."""
        return self._live.opened.copy()

    @property
    def mines(self) -> Int64s:
        """Each board's total, or -1 where the player is not told it."""
        return self._live.totals(self._places)

    def open(self, cells: ArrayLike) -> None:
        """Open cells. `cells` is `row * width + col` for each game, with -1 to pass; or bool `[board, row, col]`.

        A move on a decided cell or in a finished game does nothing. A mine loses the game, and none of that game's
        cells is then opened.
        """
        self._move(cells, False)

    def flag(self, cells: ArrayLike) -> None:
        """Flag cells that are mines, given as for `open`. A flag on a safe cell loses the game."""
        self._move(cells, True)

    def probability(self, dtype: DTypeLike = "float32") -> NDArray[np.floating]:
        """Give each cell's exact chance of a mine, as `solve` gives it: NaN on open cells, and past the budget."""
        geometry = self._live.geometry
        if not any(dtype == kind for kind in map(np.dtype, ("float16", "float32", "float64"))):
            raise InputError(f"dtype must be float16, float32 or float64, not {dtype!r}")
        require_cell_by_cell(geometry, "probability")
        require_memory(self.views.size * np.dtype(dtype).itemsize, f"the chances in {len(self):,} games of {geometry}")
        chances = np.empty(self.views.shape, dtype)
        self._counts = count_chances(self._live, self.views, chances, self._workers)
        warn_of_budget(int((~self._counts.complete).sum()), "whose chances are NaN")
        return chances

    def advice(self, strategy: str = "best", seed: Number | None = None) -> Int64s:
        """Give the cell that a built-in strategy opens next in each game, for `open`; or -1 in a finished game.

        It goes by the views alone. "safest" and "best" open a cell that can be proved safe while there is one. "random"
        takes any undecided cell, by `seed`, which defaults to the boards' own.
        """
        live, name = self._live, choice(strategy, "strategy", ("random", "safest", "best"))
        if name == "random":
            seed = (self._seed or 0) if seed is None else seed_of(seed)
            undecided = (self.views == HIDDEN).reshape(len(self), live.geometry.cells).cumsum(axis=1, dtype=np.int32)
            to_skip = np.random.default_rng([seed, live.opened.sum()]).integers(np.maximum(undecided[:, -1], 1))
            return np.where(self.won | self.lost, -1, (undecided > to_skip[:, None]).argmax(axis=1))
        replace(live.settings, guess=name).require_fit(live.geometry)
        cells, over_budget = choose_moves(live, self.views, name, self._workers, self._counts)
        warn_of_budget(over_budget, "whose moves rest on estimates")
        return cells

    def _move(self, given: ArrayLike, is_flag: bool) -> None:
        live, geometry, cells = self._live, self._live.geometry, np.asarray(given)
        shape = len(self), geometry.height, geometry.width
        self._is_settled, self._views, self._counts = False, None, None
        if cells.dtype == np.bool_ and cells.shape == shape:
            live.move_masks(np.require(cells, requirements=["C", "W"]), is_flag)
        elif cells.dtype.kind in "iu" and cells.shape == shape[:1]:
            for at in np.flatnonzero((cells < -1) | (cells >= geometry.cells))[:1]:
                choices = f"choose 0 to {geometry.cells - 1}, or -1 to pass"
                raise InputError(f"cell {cells[at]} in game {at} is off the {geometry} board; {choices}")
            live.move(self._places, cells.astype(np.int64), is_flag)
        else:
            raise InputError(
                f"cells must be integers of shape {shape[:1]}, each row * width + col, or bools of shape {shape}; "
                f"not {cells.dtype} of shape {cells.shape}"
            )
        self._run_rules()

    def _run_rules(self) -> None:
        run_rules(self._state, self._workers)
        self._is_settled, self._views, self._counts = True, None, None
        before, self._over_budget = self._over_budget, int(self._state.states.over_budget.sum())
        warn_of_budget(self._over_budget - before, "which may have more cells to prove")
