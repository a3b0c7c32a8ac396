"""Drawing many layouts that fit one position: it is counted once, and the threads share its tables."""

import os
from typing import TYPE_CHECKING

import numpy as np

from minebatch.board.boards import NO_START, Boards, joined, require_room
from minebatch.errors import InputError
from minebatch.formats.reading import read
from minebatch.kernel.halt import Halt
from minebatch.kernel.pool import borrowed
from minebatch.player.counting import COUNTED, IMPOSSIBLE
from minebatch.player.counting.sampling import Sampler, Samples, draw_layouts
from minebatch.player.rules.sets import EXACT
from minebatch.player.solving.solver import Solver, count, solve_positions
from minebatch.player.solving.task import Task, why_impossible
from minebatch.run.driver import Workers, run_all, run_one
from minebatch.settings.positions import checked_density, checked_totals, checked_views, own_totals, topology_for
from minebatch.settings.values import MAX_BOARDS, budget_of, seed_of, topology_of, whole

if TYPE_CHECKING:
    from minebatch.studies.solve import SampleOptions


def sample_asked(asked: "SampleOptions") -> Boards:
    view, mines, density = asked.view, asked.mines, asked.density
    topology, workers = None if asked.topology is None else topology_of(asked.topology), asked.workers()
    count, first = whole(asked.n, "n", 1, MAX_BOARDS), whole(asked.first, "first", 0, 2**62)
    given = read(view, "position", topology=topology) if isinstance(view, str | os.PathLike) else view
    views = checked_views(given, topology := topology_for(given, topology, asked.holes))
    total = own_totals(given) if mines is None and density is None else mines
    if total is None and density is None:
        raise InputError("sample needs the position's mine total; give mines, or density where it is unknown")
    is_batch, views = views.ndim == 3, views.reshape(-1, *views.shape[-2:])
    trusts_flags, budget, chance = bool(asked.trust_flags), budget_of(asked.budget), checked_density(density, mines)
    task = Task(views, checked_totals(total, len(views)), EXACT, trusts_flags, budget, topology, chance)
    if not len(views):
        raise InputError("this batch has no positions; give at least one")
    require_room(task.geometry, count * len(views))
    seed, drawn = seed_of(asked.seed), []
    for place in range(len(views)):
        try:
            drawn.append(sample_task(task.only(place), range(first, first + count), seed, workers))
        except InputError as error:
            raise InputError(f"position {place} of the batch: " * is_batch + str(error)) from None
    return joined(drawn)


def sample_task(task: Task, numbers: range, seed: int, workers: Workers) -> Boards:
    """Give the layouts with these numbers, for a task of one position that has chances."""
    geometry, puzzles, samples = task.geometry, task.puzzles(), Samples()
    packed = np.empty((len(numbers), geometry.height, -(-geometry.width // 8)), np.uint8)
    samples.seed, samples.first, samples.packed = seed, numbers.start, packed.ravel()
    with borrowed(Solver, geometry, task.budget) as solver:

        def count_tables(halt: Halt) -> int:
            solve_positions(solver.stopping_at(halt), puzzles, 0, 1)
            # Solving has since decided the cells that it proved, so the tables are made again for the rest.
            return count(solver) if puzzles.outcomes[0] == COUNTED else int(puzzles.outcomes[0])

        def draw(span: range, _: Halt) -> None:
            draw_layouts(sampler, samples, span.start, span.stop)

        if (outcome := run_one(count_tables)) == IMPOSSIBLE:
            raise InputError(why_impossible(task))
        if outcome != COUNTED:
            raise InputError(f"counting this position takes more than the budget of {task.budget:,}; raise budget")
        sampler = Sampler(solver.prover.join)
        run_all(draw, len(numbers), 3e-9 * (geometry.cells + 30), "layouts", workers)
    starts, index = np.full((len(numbers), 2), NO_START), np.arange(numbers.start, numbers.stop)
    return Boards(packed, geometry.width, starts, index, topology=task.topology, mine_chance=task.density)
