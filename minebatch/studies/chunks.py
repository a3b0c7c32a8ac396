"""The stretches of a pass over boards that workers play. Playing one twice does no harm."""

from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from minebatch.board.boards import Boards
from minebatch.board.deal import Deal
from minebatch.board.geometry import Size
from minebatch.errors import warn
from minebatch.game.play_settings import PlaySettings
from minebatch.game.results import Played, Wanted
from minebatch.kernel.halt import Halt
from minebatch.wording import named

if TYPE_CHECKING:
    from minebatch.game.live import LiveGames


class Chunk(NamedTuple):
    source: "Deal | Boards | LiveGames"
    settings: PlaySettings
    boards: range  # of the run, or places among the given boards
    seed: int
    wanted: Wanted
    first: int = 0  # the place that given boards begin at, if they are only a stretch of a run


def play_chunks(chunks: list[Chunk], halt: Halt) -> list[Played]:
    """Play some chunks. Small ones travel together, and those that are alike share a workspace."""
    from minebatch.game.workspace import workspace_for  # Bad input is refused before numba, which is slow, is loaded.

    played: list[Played] = []
    for kind, group in groupby(chunks, lambda chunk: (chunk.source.geometry, chunk.settings, chunk.wanted)):
        alike = list(group)
        with workspace_for(*kind, max(len(chunk.boards) for chunk in alike)) as workspace:
            for source, _, boards, seed, _, first in alike:
                played.append(workspace.play(source, range(boards.start - first, boards.stop - first), seed, halt))
    return played


def play_boards(boards: Boards, settings: PlaySettings, wanted: Wanted, halt: Halt) -> Played:
    """Play all these boards by logic, in this thread."""
    return play_chunks([Chunk(boards, settings, range(len(boards)), 0, wanted)], halt)[0]


def rough_seconds(size: Size, settings: PlaySettings) -> float:
    """Give the time for one board, within a factor of ten or so, and the same on every machine.

    It sizes the first chunks, which affects no result. But it also sets the default `tries` of `generate` and
    `puzzles`, so a change here moves where they give up, and which boards a seed gives with `method="walk"`.
    """
    if settings.guess not in ("none", "random", "safest"):
        return 2e-6 * (size.cells + 500)
    return 2e-9 * (size.cells + 100) * (20 if settings.needs_player or settings.engine == "clue" else 1)


def warn_of_budget(boards: int, outcome: str = "counted in over_budget") -> None:
    if boards:
        message = f"exact counting passed its budget on {boards:,} boards, {outcome}; raise {named.budget}"
        warn(message)
