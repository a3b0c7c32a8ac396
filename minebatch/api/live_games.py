"""Games that the caller moves."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from minebatch.api.games import games_of
from minebatch.board.boards import Boards
from minebatch.board.packed import put_boards
from minebatch.errors import InputError, require_memory
from minebatch.files import PathName
from minebatch.game.live import Bools, LiveGames, bytes_a_game
from minebatch.kernel.buffer import Int8s, Int64s
from minebatch.player.guessing.turns import read_only
from minebatch.player.ladder import require_cell_by_cell
from minebatch.settings.keywords import Number, Start
from minebatch.studies.chunks import warn_of_budget
from minebatch.studies.learning.between_moves import count_chances, run_rules


class Games:
    """Many live games, each begun at its start cell as in `play`. After each move `rules` runs to its fixpoint.

    An array that it gives never changes. `copy.deepcopy` gives games that go on apart, with the same real mines.
    """

    _views: Int8s | None  # kept from one move to the next
    _is_settled: bool

    def __init__(
        self,
        boards: Boards | ArrayLike | PathName,
        rules: str = "zero",
        *,
        start: Start | None = None,
        topology: str | None = None,
        use_total: bool | None = None,
        budget: Number | None = None,
        engine: str = "vector",
        threads: int | None = None,
        quiet: bool = False,
    ) -> None:
        how: dict[str, Any] = {"budget": budget, "engine": engine, "threads": threads, "quiet": quiet}
        given = games_of(boards, start, rules, topology=topology, use_total=use_total, **how)
        count, geometry = len(given.given), given.given.geometry
        require_memory(count * (bytes_a_game(geometry) + 2 * geometry.cells), f"{count:,} games of {geometry}")
        self._state, self._workers = LiveGames(geometry, given.settings, count), given.workers
        self._places, self._over_budget = np.arange(count), 0
        if count:
            put_boards(self._state.states.layouts, given.boards)
        self._state.begin(self._places)
        self._run_rules()

    @property
    def _live(self) -> LiveGames:
        """The games at their fixpoint. Where Ctrl-C has cut the rules short, they first go on from there."""
        if not self._is_settled:
            self._run_rules()
        return self._state

    def __len__(self) -> int:
        return len(self._places)

    def __repr__(self) -> str:
        return f"<Games: {len(self):,} of {self._live.geometry}, {self.won.sum():,} won, {self.lost.sum():,} lost>"

    @property
    def views(self) -> Int8s:
        """Read-only, `[board, row, col]`: 0 to 8 open, -1 undecided, -2 a proved mine. A fatal cell stays -1."""
        if self._views is None:
            self._views = self._live.views(self._places)
        return read_only(self._views)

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
        """`cells` is `row * width + col` for each game, with -1 to pass; or bool `[board, row, col]`.

        A move on a decided cell or in a finished game does nothing. A mine loses the game, and none of that game's
        cells is then opened.
        """
        self._move(cells, False)

    def flag(self, cells: ArrayLike) -> None:
        """As `open`, for cells that are mines. A flag on a safe cell loses the game."""
        self._move(cells, True)

    def probability(self, dtype: DTypeLike = "float32") -> NDArray[np.floating]:
        """Each cell's exact chance of a mine, as `solve` gives it: NaN on open cells, and past the budget."""
        geometry = self._live.geometry
        if not any(dtype == kind for kind in map(np.dtype, ("float16", "float32", "float64"))):
            raise InputError(f"dtype must be float16, float32 or float64, not {dtype!r}")
        require_cell_by_cell(geometry, "probability")
        require_memory(self.views.size * np.dtype(dtype).itemsize, f"the chances in {len(self):,} games of {geometry}")
        chances = np.empty(self.views.shape, dtype)
        warn_of_budget(count_chances(self._live, self.views, chances, self._workers), "whose chances are NaN")
        return chances

    def _move(self, given: ArrayLike, is_flag: bool) -> None:
        live, geometry, cells = self._live, self._live.geometry, np.asarray(given)
        shape = len(self), geometry.height, geometry.width
        self._is_settled, self._views = False, None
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
        self._is_settled, self._views = True, None
        before, self._over_budget = self._over_budget, int(self._state.states.over_budget.sum())
        warn_of_budget(self._over_budget - before, "which may have more cells to prove")
