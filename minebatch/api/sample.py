"""Layouts that fit a position."""

import os

from numpy.typing import ArrayLike

from minebatch.board.boards import Boards, require_room
from minebatch.board.geometry import TOPOLOGIES
from minebatch.board.position import Position
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.formats.reading import read
from minebatch.player.rules.sets import EXACT
from minebatch.player.solving.task import Task
from minebatch.run.driver import Workers
from minebatch.settings.positions import checked_density, checked_totals, checked_views
from minebatch.settings.values import MAX_BOARDS, budget_of, choice, seed_of, threads_of, whole
from minebatch.studies.positions.sampling import sample_task


def sample(
    view: Position | ArrayLike | PathName,
    mines: int | None = None,
    n: int | str = 1,
    *,
    seed: int | str = 0,
    first: int = 0,
    density: float | str | None = None,
    topology: str = "square",
    trust_flags: bool = False,
    budget: int | str | None = None,
    threads: int | None = None,
    quiet: bool = False,
) -> Boards:
    """Draw `n` layouts that fit a position, independently. With the total `mines`, each that fits is equally likely.

    With `density` in its place, a layout is as likely as if each cell were a mine with that chance. The position and
    the other keywords are as for `solve`. A layout depends only on the position, the `seed` and its number, counted
    from `first`. A position that is impossible, or past the `budget` of counting, raises a ValueError.
    """
    topology, workers = choice(topology, "--topology", TOPOLOGIES), Workers(threads_of(threads), quiet=quiet)
    count, first = whole(n, "n", 1, MAX_BOARDS), whole(first, "first", 0, 2**62)
    given = read(view, "position", topology=topology) if isinstance(view, str | os.PathLike) else view
    views = checked_views(given)
    if views.ndim == 3 and len(views) != 1:
        raise InputError(f"sample takes one position, and this is a batch of {len(views):,}; give view[board]")
    total = given.mines if isinstance(given, Position) and mines is None and density is None else mines
    if total is None and density is None:
        raise InputError("sample needs the position's mine total; give mines, or density where it is unknown")
    views, chance = views.reshape(1, *views.shape[-2:]), checked_density(density, mines)
    task = Task(views, checked_totals(total, 1), EXACT, bool(trust_flags), budget_of(budget), topology, chance)
    require_room(task.geometry, count)
    return sample_task(task, range(first, first + count), seed_of(seed), workers)
