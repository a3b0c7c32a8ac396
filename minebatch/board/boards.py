"""A batch of layouts of one size, a bit a cell."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from minebatch.board.geometry import Cell, Geometry, Size, clues_of
from minebatch.board.position import HOLE
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.machine import require_memory

NO_START = -1


@dataclass(frozen=True, eq=False, repr=False)
class Boards:
    """Layouts of one size. `numpy.asarray(boards)` gives bool `[board, row, col]`, true on mines.

    An integer, a slice, a mask or a list of positions selects boards, and the result is `Boards` again.
    """

    packed: NDArray[np.uint8]  # as numpy.packbits(layouts, axis=-1, bitorder="little")
    width: int
    starts: NDArray[np.int64]  # [board, 2]: each board's start cell, or NO_START twice
    index: NDArray[np.int64]  # each board's number in the run or file that it came from
    grade: NDArray[np.str_] | None = None  # the weakest rung that wins each board, where that is known
    seed: int | None = None  # of the run that dealt the boards
    topology: str | Topology = "square"
    mine_chance: float | None = None  # of each cell, where mines were dealt independently

    def __post_init__(self) -> None:
        # Kernels check no index, so the shapes and the start cells are checked here.
        count, height, row_bytes = self.packed.shape
        if row_bytes != -(-self.width // 8) or self.starts.shape != (count, 2) or self.index.shape != (count,):
            raise InputError("the arrays of these Boards do not agree in shape; make them with Boards.from_layouts")
        geometry = self.geometry
        rows, cols = self.starts.T
        outside = (rows < 0) | (rows >= height) | (cols < 0) | (cols >= self.width)
        if outside.any():
            for row, col in self.starts[outside & ((rows != NO_START) | (cols != NO_START))][:1].tolist():
                geometry.require_start((row, col))
        vars(self)["topology"] = geometry.topology
        if geometry.real_cells < geometry.cells:
            for row, col in self.starts[geometry.holes[*self.starts.T] & ~outside][:1].tolist():
                geometry.require_start((row, col))
            in_holes = self.packed & np.packbits(geometry.holes, axis=-1, bitorder="little")
            for board, row, byte in np.argwhere(in_holes)[:1].tolist():
                col = 8 * byte + int(in_holes[board, row, byte]).bit_length() - 1
                raise InputError(f"layout {board} has a mine at ({row},{col}), which is a hole")

    @classmethod
    def from_layouts(
        cls, layouts: ArrayLike, start: ArrayLike | None = None, topology: str | Topology = "square"
    ) -> "Boards":
        """Pack `[row, col]` or `[board, row, col]`. `start` is one cell for all, or a cell for each board."""
        mines = _checked_layouts(layouts)
        cells = np.asarray((NO_START, NO_START) if start is None else start)
        if cells.dtype.kind not in "iu" or cells.shape not in [(2,), (len(mines), 2)]:
            raise InputError("start must be two integers, (row, col), or two for each board")
        starts = np.broadcast_to(cells, (len(mines), 2)).astype(np.int64)
        packed = np.packbits(mines, axis=-1, bitorder="little")
        return cls(packed, mines.shape[2], starts, np.arange(len(mines)), topology=topology)

    @property
    def height(self) -> int:
        return int(self.packed.shape[1])

    @property
    def size(self) -> Size:
        return Size(self.width, self.height)

    @property
    def geometry(self) -> Geometry:
        return Geometry(self.width, self.height, self.topology)

    @property
    def mines(self) -> NDArray[np.int64]:
        """The number of mines on each board."""
        rows = np.ascontiguousarray(self.packed).reshape(len(self), self.packed[:1].size or 8)
        words = rows.view(f"u{math.gcd(rows.shape[1], 8)}")  # Wide words are counted several times as fast.
        return np.asarray(np.einsum("ij->i", np.bitwise_count(words), dtype=np.int64))

    @property
    def clues(self) -> NDArray[np.int8]:
        """The number of mines around each cell, as `[board, row, col]`; -3 in a hole."""
        return np.where(self.geometry.holes, np.int8(HOLE), clues_of(np.asarray(self), self.topology))

    @property
    def start(self) -> Cell | None:
        """The start cell that all the boards share. None if they carry none, or differ: see `starts`."""
        if not len(self) or self.starts[0, 0] == NO_START or any(np.ptp(side) for side in self.starts.T):
            return None
        return int(self.starts[0, 0]), int(self.starts[0, 1])

    def __len__(self) -> int:
        return len(self.packed)

    def __getitem__(self, which: Any) -> "Boards":
        if isinstance(which, int) or getattr(which, "ndim", None) == 0:
            which = [which]
        elif isinstance(which, tuple):
            raise TypeError("Boards select whole boards; use numpy.asarray(boards)[board, row, col] for cells")
        grade = None if self.grade is None else self.grade[which]
        return replace(self, packed=self.packed[which], starts=self.starts[which], index=self.index[which], grade=grade)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("Boards are bit-packed, so an array of their cells is always a copy")
        require_memory(len(self) * self.size.cells, f"unpacking {len(self):,} boards of {self.size}")
        layouts = np.unpackbits(self.packed, axis=-1, count=self.width, bitorder="little").view(np.bool_)
        return layouts if dtype is None else layouts.astype(dtype, copy=False)

    def __repr__(self) -> str:
        return f"<Boards: {len(self):,} of {self.size}" + (f", start {self.start}>" if self.start else ">")

    def _repr_html_(self) -> str | None:
        from minebatch.display.notebook import boards_html

        return boards_html(self)


def joined(batches: list[Boards]) -> Boards:
    """Join batches of one geometry. They keep their grades if all have them."""
    if len(batches) == 1:
        return batches[0]
    names = ["packed", "starts", "index", *["grade"] * all(one.grade is not None for one in batches)]
    arrays: dict[str, Any] = {name: np.concatenate([getattr(one, name) for one in batches]) for name in names}
    return replace(batches[0], grade=arrays.pop("grade", None), **arrays)


def _checked_layouts(layouts: ArrayLike) -> NDArray[np.bool_]:
    try:
        array = np.asarray(layouts)
    except ValueError:
        raise InputError("the layouts are ragged; every row and every board must have the same size") from None
    if array.ndim not in (2, 3):
        raise InputError(f"layouts must be [row, col] or [board, row, col], not an array of shape {array.shape}")
    Size(array.shape[-1], array.shape[-2])
    if array.dtype != np.bool_ and (array.dtype.kind not in "iuf" or ((array != 0) & (array != 1)).any()):
        advice = "for clues with -1 for mines pass array == -1, and give a position to solve"
        raise InputError(f"layouts must hold only true and false, or 1 and 0; {advice}")
    return array.astype(np.bool_, copy=False).reshape(-1, *array.shape[-2:])


def require_room(size: Size, count: int) -> None:
    """Refuse a batch that could not fit in memory, with room for one copy."""
    require_memory(2 * count * (size.height * -(-size.width // 8) + 70), f"{count:,} boards of {size}")
