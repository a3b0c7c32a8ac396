"""The options of the studies that take boards from their caller, or else deal a few."""

import os
from abc import ABC, abstractmethod
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from minebatch.board.boards import Boards
from minebatch.board.geometry import TOPOLOGIES
from minebatch.board.position import Position
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.formats.batches import rows_with_index
from minebatch.formats.options import require_no_symbols
from minebatch.formats.reading import read
from minebatch.player.rules.sets import Rules
from minebatch.settings.dealing import OneDealing
from minebatch.settings.options import Number, Player, Reading, Start, option
from minebatch.settings.playing import Playing, for_placement, one_play_settings
from minebatch.settings.values import choice, seed_of, start_of, whole
from minebatch.studies.given import GivenGames
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.game.live import LiveGames

_DEALING = ("size", "mines", "density", "preset", "first_click", "placement")


class Underway(ABC):
    """Games that have begun, which can be played on from where they stand."""

    _seed: int | None  # of the run that dealt their boards

    @property
    @abstractmethod
    def _live(self) -> "LiveGames":
        """The games, with nothing left for their rules to do."""


@dataclass(eq=False)
class BoardSource(Reading):
    """None leaves a setting to the boards that are given."""

    boards: Boards | ArrayLike | PathName | Underway | None = option(
        None, "FILE", "layouts, a replay, a game ID or a link; - for standard input", positional=True
    )
    _: KW_ONLY
    board: Number | None = option(None, "I", "the index of one board, in its run or its file")
    size: str | None = None
    mines: Number | None = None
    density: Number | None = None
    preset: str | None = None
    first_click: str | None = None
    start: Start | None = None
    topology: str | None = None
    placement: str | None = None
    seed: Number | None = None

    def given(self, *only_for_dealing: str) -> Boards:
        """Give the caller's boards, and refuse the options that would deal others."""
        for name in [name for name in (*_DEALING, *only_for_dealing) if getattr(self, name) is not None][:1]:
            raise InputError(f"{getattr(named, name)} deals a board, but a layout is given too; give one or the other")
        topology = None if self.topology is None else choice(self.topology, named.topology, TOPOLOGIES)
        if isinstance(self.boards, str | os.PathLike):
            how = {name: getattr(self, name) for name in ("labels", "symbols", "board", "topology")}
            return _as_boards(read(self.boards, "layout", **how))
        require_no_symbols(self.symbols)
        boards = _as_boards(self.boards)
        if self.board is not None:
            boards = boards[rows_with_index(boards.index, whole(self.board, named.board, 0, 2**62))]
        return replace(boards, topology=topology) if topology else boards

    def dealt(self, verb: str, first: Any = None, n: Any = None) -> Boards:
        """Give boards of the run that the options name. `verb` says what they are for, should they name none."""
        require_no_symbols(self.symbols)
        if all(value is None for value in (first, n, *(getattr(self, name) for name in (*_DEALING, "board", "seed")))):
            run = f"{named.size}, {named.mines}, {named.seed} and {named.board}"
            raise InputError(f"nothing to {verb}; give a layout, or {run} of a run")
        dealing = {one.name: value for one in fields(OneDealing) if (value := getattr(self, one.name)) is not None}
        return OneDealing(**dealing).dealt((self.board or 0) if first is None else first, 1 if n is None else n)


@dataclass(eq=False)
class GamesOptions(Playing, BoardSource):
    start: Start | None = option(
        None, "ROW,COL", "the first cell, from 0; or center or corner (default: the file's, else the first zero)"
    )
    rules: str | Rules | None = None
    guess: Player = "none"

    def games(self) -> GivenGames:
        return self._taken_up(self.boards) if isinstance(self.boards, Underway) else self._from_the_start()

    def _taken_up(self, games: Underway) -> GivenGames:
        """Take up games, which keep their own budget and knowledge of the total, unless others are asked for."""
        if fixed := [name for name in ("start", "board", "topology") if getattr(self, name) is not None]:
            raise InputError(f"these games have begun, so they take no {fixed[0]}; index them to pick some")
        live, own = games._live, games._live.settings
        use_total = self.use_total if self.use_total is not None or own.use_total else False
        budget = own.budget if self.budget is None else self.budget
        on_boards = replace(self, boards=live.boards(games._seed), use_total=use_total, budget=budget)
        return replace(on_boards._from_the_start(), underway=live)

    def _from_the_start(self) -> GivenGames:
        settings = one_play_settings(self.rules, self.guess, self.budget, self.engine, self.use_total)
        seed = None if self.seed is None else seed_of(self.seed)
        boards = replace(self, seed=seed).dealt("play") if self.boards is None else self.given()
        settings = for_placement(settings, boards.mine_chance is None, self.use_total)
        settings.require_fit(boards.size)
        start = None if self.start is None else start_of(self.start, boards.size)
        return GivenGames(
            boards, start, settings, (boards.seed or 0) if seed is None else seed, self.workers([settings])
        )


def _as_boards(given: Any) -> Boards:
    if isinstance(given, Position):
        raise InputError("this is a position, and only a layout can be played; give it to solve")
    return given if isinstance(given, Boards) else Boards.from_layouts(given)
