"""Decide as many cells of a position as possible."""

import os
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from minebatch.board.geometry import TOPOLOGIES, Cell
from minebatch.board.position import Position
from minebatch.display.board_page import require_page_path, require_page_size, solution_page, title_of
from minebatch.display.picture_file import require_picture_path
from minebatch.display.solution_diagram import diagram_of
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.formats.options import Symbols, require_no_symbols
from minebatch.formats.reading import read
from minebatch.player.ladder import RUNGS
from minebatch.player.rules.sets import Rules
from minebatch.player.solving.hints import hint_steps
from minebatch.player.solving.task import Task
from minebatch.player.solving.walkthrough import walk_through
from minebatch.run.driver import Workers
from minebatch.settings.positions import checked_density, checked_totals, checked_views
from minebatch.settings.values import budget_of, cell_of, choice, threads_of
from minebatch.studies.positions.solution import Solution, judge_move, solve_task


def solve(
    view: Position | ArrayLike | PathName,
    mines: ArrayLike | None = None,
    *,
    density: float | str | None = None,
    topology: str = "square",
    rules: str = "exact",
    reveal: Callable[[int, int], int] | None = None,
    trust_flags: bool = False,
    explain: bool = False,
    hint: bool | str = False,
    move: Cell | str | None = None,
    errors: str = "raise",
    budget: int | str | None = None,
    threads: int | None = None,
    quiet: bool = False,
    image: PathName | None = None,
    html: PathName | None = None,
    hidden: str | None = None,
    labels: str | None = None,
    symbols: Symbols | None = None,
) -> Solution:
    """Find the safe cells, the mines and each cell's exact chance of a mine.

    `view` is integers as `[row, col]` or `[board, row, col]`, with 0 to 8 open, -1 hidden and -2 flagged; or a
    `Position`; or a file, read with `symbols`, `hidden` and `labels`. `mines` is the total, or one for each position.
    Where it is unknown, `density` gives the chances instead: it is each cell's chance of a mine before any clue.
    Flags count as hidden unless `trust_flags` is set. An impossible position raises a ValueError, or with
    `errors="mark"` has `possible` false.

    For one position only: `reveal(row, col)` is asked for the clue of each cell that is proved safe, until nothing
    more can be; `explain` keeps the deductions in `steps`; `image` is a PNG or SVG file to draw the answer in; and
    `html` is a file for a page that steps through the deductions. With `hint`, the field of that name holds the steps
    to the simplest safe cell, and the image and the page give away no more; with `hint="exists"` it holds a bool.
    `move` is a cell of your own choice, which the field of that name judges beside the recommended guess.
    """
    rung, workers = Rules(choice(rules, "--rules", RUNGS)), Workers(threads_of(threads), quiet=quiet)
    mark_errors = choice(errors, "errors", ("raise", "mark")) == "mark"
    hint = _hint_of(hint, reveal is not None or explain or move is not None, image is not None or html is not None)
    image_path = None if image is None else require_picture_path(image)
    page_path = None if html is None else require_page_path(html)
    topology = choice(topology, "--topology", TOPOLOGIES)
    if isinstance(view, str | os.PathLike):
        given: Any = read(view, "position", hidden=hidden, labels=labels, symbols=symbols, topology=topology)
    else:
        require_no_symbols(symbols)
        given = view
    views = checked_views(given)
    is_batch = views.ndim == 3
    if is_batch and (reveal is not None or explain or hint or move is not None or image_path or page_path):
        raise InputError("reveal, explain, hint, move, image and html take one position, and this is a batch")
    if reveal is not None and not callable(reveal):
        raise InputError(f"reveal must be a function from row and col to a clue, not {reveal!r}")
    views = views if is_batch else views[None]
    totals = checked_totals(_own_totals(given) if mines is None and density is None else mines, len(views))
    task = Task(views, totals, rung, bool(trust_flags), budget_of(budget), topology, checked_density(density, mines))
    if page_path:
        require_page_size(task.geometry)
    own_cell = None if move is None else cell_of(move, task.geometry, "--move")
    first_view = views[0].copy() if page_path else None  # `reveal` writes into the task's

    found, steps = solve_task(task, is_batch, workers, mark_errors), []
    if hint == "exists":
        found.hint = bool(found.safe.any())
    elif hint:
        found.hint = steps = hint_steps(task) if found.safe.any() else []
    elif found.possible is True and (reveal or explain or page_path):
        steps = walk_through(task, reveal, bool(explain or page_path))
        found = solve_task(task, is_batch, workers, mark_errors) if reveal else found
        found.steps = steps if explain else None
    if own_cell and found.possible:
        found.move = judge_move(found, own_cell)
    if image_path:
        from minebatch.display.board_picture import save_board_picture  # matplotlib is slow to load

        save_board_picture(image_path, diagram_of(found))
    if page_path and first_view is not None:
        solution_page(title_of(view, "A position"), first_view, found, steps).save(page_path)
    return found


def _hint_of(hint: Any, shows_all: bool, draws: bool) -> bool | str:
    if isinstance(hint, str) and choice(hint, "--hint", ("steps", "exists")) == "exists":
        if draws:
            raise InputError("--hint exists gives nothing to draw; leave out exists, or --image and --html")
        hint = "exists"
    if hint and shows_all:
        raise InputError("--hint holds back the rest of the answer, so it does not go with --explain, --move or reveal")
    return hint or False


def _own_totals(given: Any) -> Any:
    """The mine total of a `Position`, or those of a list of them."""
    if not isinstance(given, list | tuple):
        return given.mines if isinstance(given, Position) else None
    totals = [item.mines if isinstance(item, Position) else None for item in given]
    if None in totals and set(totals) != {None}:
        raise InputError("only some of these positions carry a mine total; give mines, one for each")
    return None if None in totals else totals
