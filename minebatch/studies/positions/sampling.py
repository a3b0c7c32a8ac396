"""Drawing many layouts that fit one position: it is counted once, and the threads share its tables."""

import numpy as np

from minebatch.board.boards import NO_START, Boards
from minebatch.errors import InputError
from minebatch.kernel.halt import Halt
from minebatch.kernel.pool import borrowed
from minebatch.player.counting.components import COUNTED, IMPOSSIBLE
from minebatch.player.counting.sampling import Sampler, Samples, draw_layouts
from minebatch.player.solving.solver import Solver, count, solve_positions
from minebatch.player.solving.task import Task, why_impossible
from minebatch.run.driver import Workers, driving, run_one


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
        with driving(workers) as driver:
            for _ in driver.over(draw, len(numbers), 3e-9 * (geometry.cells + 30), "layouts"):
                pass
    starts, index = np.full((len(numbers), 2), NO_START), np.arange(numbers.start, numbers.stop)
    return Boards(packed, geometry.width, starts, index, topology=task.topology, mine_chance=task.density)
