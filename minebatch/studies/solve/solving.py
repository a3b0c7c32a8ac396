"""A call of `solve`: checking what was asked, and putting the answer together."""

import os
from typing import TYPE_CHECKING, Any

import numpy as np

from minebatch.board.geometry import Cell, Size
from minebatch.board.position import FLAGGED
from minebatch.display.board_page import require_page_size, solution_page, title_of
from minebatch.display.picture_file import save_diagram
from minebatch.display.solutions import diagram_of
from minebatch.errors import InputError
from minebatch.formats.reading import read
from minebatch.player.rules.sets import Rules
from minebatch.player.solving.hints import hint_steps, steps_deciding
from minebatch.player.solving.solution import Solution, judge_move, require_hidden
from minebatch.player.solving.task import Task
from minebatch.player.solving.walkthrough import walk_through
from minebatch.player.steps import Step
from minebatch.settings import positions
from minebatch.settings.values import budget_of, cell_of, choice, seed_of, topology_of, whole
from minebatch.studies.solve.part import Part
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.studies.solve import SolveOptions

_MOST_ROLLOUTS = 10**7


def solve_asked(asked: "SolveOptions") -> Solution:
    view, mines, density, mines_left = asked.view, asked.mines, asked.density, asked.mines_left
    reveal, explain, move, (image_path, page_path) = asked.reveal, asked.explain, asked.move, asked.paths()
    rung, workers = Rules(asked.rules), asked.workers()
    mark_errors = choice(asked.errors, "errors", ("raise", "mark")) == "mark"
    hint = _hint_of(asked.hint, reveal is not None or explain, bool(image_path or page_path))
    topology = None if asked.topology is None else topology_of(asked.topology)
    if isinstance(view, str | os.PathLike):
        how = {name: getattr(asked, name) for name in ("hidden", "labels", "symbols")}
        given: Any = read(view, "position", topology=topology, **how)
    else:
        asked.require_no_symbols()
        given = view
    topology = positions.topology_for(given, topology, asked.holes)
    views = positions.checked_views(given, topology)
    is_batch = views.ndim == 3
    if is_batch and (reveal is not None or explain or move is not None or image_path or page_path):
        raise InputError("reveal, explain, move, image and html take one position, and this is a batch")
    if reveal is not None and not callable(reveal):
        raise InputError(f"reveal must be a function from row and col to a clue, not {reveal!r}")
    views = views if is_batch else views[None]
    edges = positions.checked_edges(asked.open_edges, topology)
    board, preset_mines = positions.checked_preset(asked.preset, Size(views.shape[2], views.shape[1]))
    if edges and (reveal is not None or mines_left is not None or (mines is not None and board is None)):
        raise InputError(
            f"with {named.open_edges} the rest of the board is out of sight, so {named.mines} needs its "
            f"{named.preset}, and {named.mines_left} and reveal cannot be used; {named.density} needs no total"
        )
    if mines_left is not None:
        if mines is not None or density is not None:
            raise InputError(f"{named.mines_left} gives the mine total; leave out {named.mines} and {named.density}")
        mines = positions.totals_from_counter(mines_left, views)
    total = mines
    if mines is None and density is None:
        total = preset_mines if board or edges else positions.own_totals(given)
    totals = positions.checked_totals(total, len(views))
    density, budget = positions.checked_density(density, mines), budget_of(asked.budget)
    task = Task(views, totals, rung, bool(asked.trust_flags), budget, topology, density)
    part = Part(task, edges, board)
    games = 0 if asked.rollouts is None else whole(asked.rollouts, named.rollouts, 1, _MOST_ROLLOUTS)
    if games and (is_batch or hint or edges or total is None or not task.has_chances):
        raise InputError(f"{named.rollouts} takes one whole position, its total, the rules exact and no {named.hint}")
    if games:
        task.geometry.require_grid(f"{named.rollouts}, which plays `best`,")
    if page_path:
        require_page_size(task.geometry)
    own_cell, seed = None if move is None else cell_of(move, task.geometry, named.move), seed_of(asked.seed)
    first_view = views[0].copy() if page_path else None  # `reveal` writes into the task's

    found, steps = part.solve(is_batch, workers, mark_errors), list[Step]()
    if hint and is_batch:
        positions_alone = (found[place] for place in range(len(found)))
        found.hint = [
            _hint_for(one, Part(one.task, edges, board), None, hint == "exists")[1] for one in positions_alone
        ]
    elif hint:
        steps, found.hint = _hint_for(found, part, own_cell, hint == "exists")
    elif found.possible is True and (reveal or explain or page_path):
        steps = part.told(walk_through(part.whole, reveal, bool(explain or page_path)))
        found = part.solve(is_batch, workers, mark_errors) if reveal else found
        found.steps = steps if explain else None
    if own_cell and found.possible and not hint:
        found.move = judge_move(found, own_cell)
    if games:
        from minebatch.studies.solve.rollouts import add_rollouts  # which loads the game loop and `best`

        add_rollouts(found, games, seed, workers)
    if image_path:
        save_diagram(image_path, diagram_of(found))
    if page_path and first_view is not None:
        solution_page(title_of(view, "A position"), first_view, found, steps).save(page_path)
    return found


def _hint_for(
    found: Solution, part: Part, cell: Cell | None, only_whether: bool
) -> tuple[list[Step], list[Step] | bool]:
    """Give the steps to show, and the solution's `hint`."""
    if cell:
        require_hidden(found, cell)
        if part.task.trust_flags and found.view[cell] == FLAGGED:
            raise InputError(f"{cell[0]},{cell[1]} is a trusted flag; leave out {named.trust_flags} to have it proved")
    found.hint_cell, exists = cell, bool(found.safe[cell] or found.mines[cell] if cell else found.safe.any())
    steps: list[Step] = []
    if exists and not only_whether:
        steps = [] if cell else part.told(hint_steps(part.whole))
        # It may take an added rule to find a safe cell, and the first ones may all lie beyond an open edge.
        if cell or (not steps[-1].safe if steps else part.task.rules.additions):
            wanted = [cell] if cell else np.argwhere(found.safe).tolist()
            steps = part.told(steps_deciding(part.whole, [part.on_whole((row, col)) for row, col in wanted]))
    return steps, exists if only_whether else steps


def _hint_of(hint: Any, shows_all: bool, draws: bool) -> bool | str:
    if isinstance(hint, str) and choice(hint, named.hint, ("steps", "exists")) == "exists":
        if draws:
            raise InputError(f"{named(hint='exists')} gives nothing to draw; leave out {named.image} and {named.html}")
        hint = "exists"
    if hint and shows_all:
        raise InputError(f"{named.hint} holds back the rest, so it does not go with {named.explain} or reveal")
    return hint or False
