"""The words for cells, clues and numbers that the sentences of deductions share."""

from collections.abc import Iterable, Sequence

from minebatch.board.geometry import Cell
from minebatch.player.knowledge import Knowledge
from minebatch.wording import counted

_MOST_NAMED = 24


def name_cells(cells: Sequence[Cell]) -> str:
    more = f" and {len(cells) - _MOST_NAMED:,} more" if len(cells) > _MOST_NAMED else ""
    return " ".join(f"({row},{col})" for row, col in cells[:_MOST_NAMED]) + more


def cells_at(known: Knowledge, indices: Iterable[int]) -> list[Cell]:
    width = known.width
    return [divmod(index, width) for index in sorted(indices)]


def indices_around(known: Knowledge, cell: int, directions: int = -1) -> list[int]:
    neighbours = known.neighbours.reshape(-1, known.degree)[cell].tolist()
    return [near for bit, near in enumerate(neighbours) if int(directions) >> bit & 1]


def name_indices(known: Knowledge, indices: Iterable[int]) -> str:
    """Name cells as the reader numbers them, who may see only a part of the board."""
    top, left = known._origin
    return name_cells([(row - top, col - left) for row, col in cells_at(known, indices)])


def name_clue(known: Knowledge, cell: int) -> str:
    return f"the {known.seen[cell]} at {name_indices(known, [cell])}"


def mines_to_place(known: Knowledge) -> str:
    return f"{known.mines} - {known.mines - known.mines_left} known = {counted(known.mines_left, 'mine')} to place"


def needs(known: Knowledge, cell: int) -> str:
    clue, left, name = int(known.seen[cell]), int(known.left[cell]), name_clue(known, cell)
    if left == clue:
        return f"{name} needs {counted(left, 'mine')}"
    return f"{name} touches {counted(clue - left, 'known mine')} and needs {clue} - {clue - left} = {left} more"
