"""A pass over the boards of a run, and the stretches of it that workers play. Playing one twice does no harm."""

import warnings
from contextlib import nullcontext
from itertools import groupby
from typing import Any, NamedTuple

from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.board.geometry import Size
from minebatch.errors import worded
from minebatch.game.results import Played, Wanted
from minebatch.game.settings import PlaySettings
from minebatch.kernel.halt import Halt
from minebatch.kernel.pool import borrowed
from minebatch.player.guessing.catalog import name_and_version
from minebatch.player.ladder import EXACT, RUNGS
from minebatch.run.store.rows import Key


class Job(NamedTuple):
    deal: Deal
    settings: PlaySettings
    density: float

    def keys(self) -> list[Key]:
        """One for each rung of the settings."""
        deal, settings = self.deal, self.settings
        boards = (deal.geometry.width, deal.geometry.height, deal.mines, deal.first_click, *deal.start)
        guess = name_and_version(settings.guess)
        model = deal.geometry.topology, deal.placement, settings.use_total, deal.mine_chance or 0.0
        return [
            Key._make((*boards, RUNGS[rung], *guess, settings.budget * (rung == EXACT), deal.seed, *model))
            for rung in settings.rungs
        ]


class Chunk(NamedTuple):
    source: Deal | Boards
    settings: PlaySettings
    boards: range  # of the run, or places among the given boards
    seed: int
    wanted: Wanted


def play_chunks(chunks: list[Chunk], halt: Halt) -> list[Played]:
    """Small chunks travel together, and those that are alike share a workspace."""
    from minebatch.game.workspace import Workspace  # bad input is refused before the seconds that numba takes to load

    played: list[Played] = []
    for kind, alike in groupby(chunks, lambda chunk: (chunk.source.geometry, chunk.settings)):
        same, (geometry, settings) = list(alike), kind
        # A workspace that waited in the pool would keep the user's function alive, and any model behind it.
        if settings.calls_python:
            lent: Any = nullcontext(Workspace(geometry, settings, most=max(len(chunk.boards) for chunk in same)))
        else:
            lent = borrowed(Workspace, geometry, settings)
        with lent as workspace:
            played += [workspace.play(source, boards, seed, halt, wanted) for source, _, boards, seed, wanted in same]
    return played


def rough_seconds(size: Size, settings: PlaySettings) -> float:
    """The time for one board, within a factor of ten or so. It sizes the first chunks, and never affects a result."""
    if settings.guess not in ("none", "random", "safest"):
        return 2e-6 * (size.cells + 500)
    return 2e-9 * (size.cells + 100) * (20 if settings.needs_player or settings.engine == "clue" else 1)


def warn_of_budget(boards: int, outcome: str = "counted in over_budget") -> None:
    if boards:
        message = f"exact counting passed its budget on {boards:,} boards, {outcome}; raise --budget"
        warnings.warn(worded(message), stacklevel=4)
