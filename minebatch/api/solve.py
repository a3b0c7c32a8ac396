"""Decide as many cells of a position as possible."""

import os
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from minebatch.board.geometry import TOPOLOGIES, Cell, Size
from minebatch.board.position import FLAGGED, Position
from minebatch.display.board_page import require_page_path, require_page_size, solution_page, title_of
from minebatch.display.picture_file import require_picture_path
from minebatch.display.solution_diagram import diagram_of
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.formats.options import Symbols, require_no_symbols
from minebatch.formats.reading import read
from minebatch.player.rules.sets import Rules
from minebatch.player.solving.hints import hint_steps, steps_deciding
from minebatch.player.solving.task import Task
from minebatch.player.solving.walkthrough import walk_through
from minebatch.player.steps import Step
from minebatch.run.driver import Workers
from minebatch.settings.positions import (
    checked_density,
    checked_edges,
    checked_preset,
    checked_totals,
    checked_views,
    own_totals,
    totals_from_counter,
)
from minebatch.settings.values import budget_of, cell_of, choice, seed_of, threads_of, whole
from minebatch.studies.positions.part import Part
from minebatch.studies.positions.solution import Solution, judge_move, require_hidden

_MOST_ROLLOUTS = 10**7


def solve(
    view: Position | ArrayLike | PathName,
    mines: ArrayLike | None = None,
    *,
    density: float | str | None = None,
    preset: str | None = None,
    mines_left: ArrayLike | None = None,
    open_edges: str | Sequence[str] | None = None,
    topology: str = "square",
    rules: str | Rules = "exact",
    reveal: Callable[[int, int], int] | None = None,
    trust_flags: bool = False,
    explain: bool = False,
    hint: bool | str = False,
    move: Cell | str | None = None,
    rollouts: int | str | None = None,
    seed: int | str = 0,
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
    `preset` gives the total too, and so does `mines_left`, a game's counter, which is the total less the flags.
    `open_edges` names the sides, of "top", "bottom", "left" and "right", at which the position is cut from a larger
    board. Its own total is then set aside, and the chances need `density` or the `preset` of the whole board.
    Flags count as hidden unless `trust_flags` is set. An impossible position raises a ValueError, or with
    `errors="mark"` has `possible` false.

    For one position only: `reveal(row, col)` is asked for the clue of each cell that is proved safe, until nothing
    more can be; `explain` keeps the deductions in `steps`; `image` is a PNG or SVG file to draw the answer in; and
    `html` is a file for a page that steps through the deductions. With `hint`, the field of that name holds the steps
    to the first safe cells, and the image and the page give away no more; with `hint="exists"` it holds a bool.
    `move` is a cell of your own choice, which the field of that name judges beside the recommended guess. With
    `hint`, it is instead the cell that the steps decide. Where no search can give the compared moves' win chances,
    `rollouts` is the number of layouts, drawn by `seed`, on which `best` plays on from each to estimate them.
    """
    rung, workers = Rules(rules), Workers(threads_of(threads), quiet=quiet)
    mark_errors = choice(errors, "errors", ("raise", "mark")) == "mark"
    hint = _hint_of(hint, reveal is not None or explain, image is not None or html is not None)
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
    edges = checked_edges(open_edges, topology)
    board, preset_mines = checked_preset(preset, Size(views.shape[2], views.shape[1]))
    if edges and (reveal is not None or mines_left is not None or (mines is not None and board is None)):
        raise InputError(
            "with --open-edges the rest of the board is out of sight, so --mines needs its --preset, and --mines-left "
            "and reveal cannot be used; --density gives chances without a total"
        )
    if mines_left is not None:
        if mines is not None or density is not None:
            raise InputError("--mines-left gives the mine total; leave out --mines and --density")
        mines = totals_from_counter(mines_left, views)
    total = mines if mines is not None or density is not None else preset_mines if board or edges else own_totals(given)
    totals = checked_totals(total, len(views))
    task = Task(views, totals, rung, bool(trust_flags), budget_of(budget), topology, checked_density(density, mines))
    part = Part(task, edges, board)
    games, seed = 0 if rollouts is None else whole(rollouts, "--rollouts", 1, _MOST_ROLLOUTS), seed_of(seed)
    if games and (is_batch or hint or edges or total is None or not task.has_chances):
        raise InputError("--rollouts takes one whole position with its mine total, the rules exact, and no --hint")
    if page_path:
        require_page_size(task.geometry)
    own_cell = None if move is None else cell_of(move, task.geometry, "--move")
    first_view = views[0].copy() if page_path else None  # `reveal` writes into the task's

    found, steps = part.solve(is_batch, workers, mark_errors), []
    if hint:
        steps = _give_hint(found, part, own_cell, hint == "exists")
    elif found.possible is True and (reveal or explain or page_path):
        steps = part.told(walk_through(part.whole, reveal, bool(explain or page_path)))
        found = part.solve(is_batch, workers, mark_errors) if reveal else found
        found.steps = steps if explain else None
    if own_cell and found.possible and not hint:
        found.move = judge_move(found, own_cell)
    if games:
        from minebatch.studies.positions.rollouts import add_rollouts  # which loads the game loop and `best`

        add_rollouts(found, games, seed, workers)
    if image_path:
        from minebatch.display.board_picture import save_board_picture  # matplotlib is slow to load

        save_board_picture(image_path, diagram_of(found))
    if page_path and first_view is not None:
        solution_page(title_of(view, "A position"), first_view, found, steps).save(page_path)
    return found


def _give_hint(found: Solution, part: Part, cell: Cell | None, only_whether: bool) -> list[Step]:
    """Put the hint into the solution, and give its steps."""
    if cell:
        require_hidden(found, cell)
        if part.task.trust_flags and found.view[cell] == FLAGGED:
            raise InputError(f"--move {cell[0]},{cell[1]} is a trusted flag; leave out --trust-flags to have it proved")
    found.hint_cell, exists = cell, bool(found.safe[cell] or found.mines[cell] if cell else found.safe.any())
    steps: list[Step] = []
    if exists and not only_whether:
        steps = [] if cell else part.told(hint_steps(part.whole))
        # It may take an added rule to find a safe cell, and the first ones may all lie beyond an open edge.
        if cell or (not steps[-1].safe if steps else part.task.rules.additions):
            wanted = [cell] if cell else np.argwhere(found.safe).tolist()
            steps = part.told(steps_deciding(part.whole, [part.on_whole((row, col)) for row, col in wanted]))
    found.hint = exists if only_whether else steps
    return steps


def _hint_of(hint: Any, shows_all: bool, draws: bool) -> bool | str:
    if isinstance(hint, str) and choice(hint, "--hint", ("steps", "exists")) == "exists":
        if draws:
            raise InputError("--hint exists gives nothing to draw; leave out exists, or --image and --html")
        hint = "exists"
    if hint and shows_all:
        raise InputError("--hint holds back the rest of the answer, so it does not go with --explain or reveal")
    return hint or False
