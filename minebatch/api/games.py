"""What `play` and `end_views` were asked for."""

import os
from dataclasses import replace
from typing import Any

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
from minebatch.game.replay import explain_games
from minebatch.game.results import Wanted
from minebatch.player.solving.steps import Step
from minebatch.run.driver import Workers
from minebatch.run.given import GivenGames, Outcomes
from minebatch.run.settings.combinations import for_placement, one_play_settings, threads_for
from minebatch.run.settings.values import choice, seed_of, start_of, whole


def games_of(
    boards: Any = None,
    start: Any = None,
    rules: Any = None,
    guess: Any = "none",
    seed: Any = None,
    budget: Any = None,
    engine: Any = "vector",
    threads: Any = None,
    labels: str | None = None,
    quiet: bool = False,
    board: Any = None,
    size: Any = None,
    mines: Any = None,
    density: Any = None,
    preset: Any = None,
    first_click: Any = None,
    topology: Any = None,
    placement: Any = None,
    use_total: Any = None,
    symbols: Symbols | None = None,
) -> GivenGames:
    """The keywords are those of `play`."""
    settings = one_play_settings(rules, guess, budget, engine, use_total)
    dealing = {"size": size, "mines": mines, "density": density, "preset": preset, "first_click": first_click}
    dealing = {name: value for name, value in (dealing | {"placement": placement}).items() if value is not None}
    seed = None if seed is None else seed_of(seed)
    topology = None if topology is None else choice(topology, "--topology", TOPOLOGIES)
    if not isinstance(boards, str | os.PathLike):
        require_no_symbols(symbols)
    if boards is None:
        if not dealing and board is None and seed is None:
            raise InputError("nothing to play; give a layout, or --size, --mines, --seed and --board of a run")
        dealing |= {"start": "center" if start is None else start, "topology": topology or "square"}
        boards = deal(**dealing, seed=seed or 0, first=board or 0)
    elif dealing:
        flag = "--" + next(iter(dealing)).replace("_", "-")
        raise InputError(f"{flag} deals a board, but a layout is given too; give one or the other")
    elif isinstance(boards, str | os.PathLike):
        boards = read(boards, "layout", labels=labels, symbols=symbols, board=board, topology=topology)
    else:
        boards = _chosen(_as_boards(boards), board)
        boards = replace(boards, topology=topology) if topology else boards
    settings = for_placement(settings, boards.mine_chance is None, use_total)
    settings.require_fit(boards.size)
    start = None if start is None else start_of(start, boards.size)
    workers = Workers(threads_for(threads, [settings]), quiet=quiet)
    return GivenGames(boards, start, settings, (boards.seed or 0) if seed is None else seed, workers)


def play_and_show(
    games: GivenGames, wanted: Wanted, explain: bool, image: PathName | None, html: PathName | None, source: object
) -> tuple[Outcomes, list[list[Step]]]:
    """Play once, and write the picture and the page. Gives each game's steps too, where they were needed."""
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


def _chosen(boards: Boards, index: Any) -> Boards:
    return boards if index is None else boards[rows_with_index(boards.index, whole(index, "--board", 0, 2**62))]
