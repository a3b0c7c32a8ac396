"""What `play`, `end_views`, `guesses` and `Games` were asked for."""

import os
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import ArrayLike

from minebatch.api.deal import deal
from minebatch.board.boards import Boards
from minebatch.board.geometry import TOPOLOGIES
from minebatch.board.position import Position
from minebatch.display.board_page import require_page_path, require_page_size, title_of
from minebatch.display.game_end import GameEnd
from minebatch.display.picture_file import require_picture_path
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.formats.batches import rows_with_index
from minebatch.formats.options import Symbols, require_no_symbols
from minebatch.formats.reading import read
from minebatch.game.explanations import explain_games
from minebatch.game.live import Underway
from minebatch.game.results import Wanted
from minebatch.player.rules.sets import Rules
from minebatch.player.steps import Step
from minebatch.run.driver import Workers
from minebatch.settings.combinations import for_placement, one_play_settings, threads_for
from minebatch.settings.keywords import Number, Player, Start, taking
from minebatch.settings.values import choice, seed_of, start_of, whole
from minebatch.studies.given import GivenGames, Outcomes

_DEALING = ("size", "mines", "density", "preset", "first_click", "placement")


@dataclass(eq=False)
class GamesKeywords:
    """None leaves a setting to the boards that are given. `guesses` also takes these by position, so add at the end."""

    boards: Boards | ArrayLike | PathName | Underway | None = None
    start: Start | None = None
    rules: str | Rules | None = None
    guess: Player = "none"
    seed: Number | None = None
    budget: Number | None = None
    engine: str = "vector"
    threads: int | None = None
    labels: str | None = None
    quiet: bool = False
    board: Number | None = None
    size: str | None = None
    mines: Number | None = None
    density: Number | None = None
    preset: str | None = None
    first_click: str | None = None
    topology: str | None = None
    placement: str | None = None
    use_total: bool | None = None
    symbols: Symbols | None = None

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
        boards = self._boards(seed)
        settings = for_placement(settings, boards.mine_chance is None, self.use_total)
        settings.require_fit(boards.size)
        start = None if self.start is None else start_of(self.start, boards.size)
        workers = Workers(threads_for(self.threads, [settings]), quiet=self.quiet)
        return GivenGames(boards, start, settings, (boards.seed or 0) if seed is None else seed, workers)

    def _boards(self, seed: int | None) -> Boards:
        """Give the boards that are given, or else the one board of a run that the keywords name."""
        dealing = {name: getattr(self, name) for name in _DEALING if getattr(self, name) is not None}
        topology = None if self.topology is None else choice(self.topology, "--topology", TOPOLOGIES)
        if not isinstance(self.boards, str | os.PathLike):
            require_no_symbols(self.symbols)
        if self.boards is None:
            if not dealing and self.board is None and seed is None:
                raise InputError("nothing to play; give a layout, or --size, --mines, --seed and --board of a run")
            dealing |= {"start": "center" if self.start is None else self.start, "topology": topology or "square"}
            return deal(**dealing, seed=seed or 0, first=self.board or 0)
        if dealing:
            flag = "--" + next(iter(dealing)).replace("_", "-")
            raise InputError(f"{flag} deals a board, but a layout is given too; give one or the other")
        if isinstance(self.boards, str | os.PathLike):
            how = {name: getattr(self, name) for name in ("labels", "symbols", "board", "topology")}
            return _as_boards(read(self.boards, "layout", **how))
        boards = _as_boards(self.boards)
        if self.board is not None:
            boards = boards[rows_with_index(boards.index, whole(self.board, "--board", 0, 2**62))]
        return replace(boards, topology=topology) if topology else boards


games_of = taking(GamesKeywords)(GamesKeywords.games)


def play_and_show(
    games: GivenGames, wanted: Wanted, explain: bool, image: PathName | None, html: PathName | None, source: object
) -> tuple[Outcomes, list[list[Step]]]:
    """Play once, and write the picture and the page. Gives each game's steps too, where they were needed."""
    if games.underway and (explain or image is not None or html is not None):
        raise InputError("explain, image and html follow a game from its first click, so they take boards, not Games")
    image_path = None if image is None else require_picture_path(image)
    page_path = None if html is None else require_page_path(html)
    if image_path or page_path:
        if (count := len(games.given)) != 1:
            raise InputError(f"--image and --html take one board and there are {count:,}; choose one with --board")
        wanted |= GameEnd.WANTED
    if page_path:
        require_page_size(games.boards.size)
    outcomes = games.play(wanted | Wanted.GUESS_LOG if explain else wanted)
    steps = explain_games(games.boards, games.settings, outcomes.guess_log) if explain or page_path else []
    if image_path:
        from minebatch.display.board_picture import save_board_picture  # matplotlib is slow to load

        save_board_picture(image_path, GameEnd(games, outcomes).diagram())
    if page_path:
        title = title_of(source, f"Board {games.boards.index[0]}, seed {games.seed}")
        GameEnd(games, outcomes).page(title, steps[0]).save(page_path)
    return outcomes, steps


def _as_boards(given: Any) -> Boards:
    if isinstance(given, Position):
        raise InputError("this is a position, and only a layout can be played; give it to solve")
    return given if isinstance(given, Boards) else Boards.from_layouts(given)
