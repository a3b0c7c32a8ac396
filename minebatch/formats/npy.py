"""NumPy's .npy: bool layouts, or one integer view. Only the header goes through NumPy, so nothing is unpickled."""

import io
import math
import re
import warnings
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.position import FLAGGED, HOLE, Position
from minebatch.errors import InputError
from minebatch.formats import grid
from minebatch.formats.batches import batches, boards_a_batch, rows_with_index, size_at
from minebatch.formats.options import ReadOptions
from minebatch.formats.text import Line
from minebatch.wording import named

MAGIC = b"\x93NUMPY"


def read(data: bytes, options: ReadOptions) -> Boards | Position:
    array = _array(data)
    if any(re.fullmatch("TRUE|FALSE" if array.dtype == np.bool_ else "-?[0-9]+", name) for name in options.symbols):
        grids = array.reshape(-1, *array.shape[-2:])
        return grid.read((Line(at + 1, str(cells.tolist())) for at, cells in enumerate(grids)), options)
    if array.dtype == np.bool_:
        options.refuse_layout("the array holds true and false")
    beyond_bits = np.zeros(0, np.bool_) if array.dtype == np.bool_ else (array != 0) & (array != 1)
    if options.kind != "position" and not beyond_bits.any():
        boards = Boards.from_layouts(array)
        return boards[rows_with_index(boards.index, options.board)]
    unknown = ~np.isin(array, np.arange(FLAGGED, 9) if options.topology in ("square", "torus") else np.arange(HOLE, 33))
    if unknown.any():
        known = "a layout holds 0 and 1, and a position 0 to 8, -1 and -2"
        raise InputError(f"{_first(array, unknown)}; {known}; name other codes with {named.symbols}")
    if beyond_bits.any():
        options.refuse_clues(array.reshape(-1, *array.shape[-2:])[0])
        options.refuse_position(_first(array, beyond_bits), f", or name the code of a mine with {named.symbols}")
    if array.ndim == 3 and len(array) > 1:
        raise InputError(f"the array holds {len(array):,} positions; save one, or pass the array to minebatch.solve")
    return Position(array.reshape(array.shape[-2:]).astype(np.int8, order="C"))


def dump(boards: Boards) -> Iterator[bytes]:
    header = io.BytesIO()
    shape = (len(boards), boards.height, boards.width)
    npy_format.write_array_header_1_0(header, {"descr": "|b1", "fortran_order": False, "shape": shape})
    yield header.getvalue()
    for _, layouts in batches(boards):
        yield layouts.tobytes()


def stream(file: IO[bytes]) -> Iterator[Boards]:
    shape, by_columns, dtype = _header(file)
    if by_columns or len(shape) == 2:
        yield Boards.from_layouts(np.memmap(file, dtype, "r", file.tell(), shape, "F" if by_columns else "C"))
        return
    step = boards_a_batch(shape[1] * shape[2])
    while data := file.read(step * shape[1] * shape[2] * dtype.itemsize):
        yield Boards.from_layouts(np.frombuffer(data, dtype).reshape(-1, *shape[1:]))


def _array(data: bytes) -> NDArray[Any]:
    shape, by_columns, dtype = _header(stream := io.BytesIO(data))
    return np.frombuffer(data, dtype, offset=stream.tell()).reshape(shape, order="F" if by_columns else "C")


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """Check the header, and leave the stream where the cells begin."""
    length = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    try:
        with warnings.catch_warnings(action="ignore"):  # a damaged header draws warnings from Python's parser
            old = npy_format.read_magic(stream) == (1, 0)
            read_header = npy_format.read_array_header_1_0 if old else npy_format.read_array_header_2_0
            shape, by_columns, dtype = read_header(stream)
    except Exception:  # Python's parser reads the header, and fails in many ways: in 3.12, even with a SystemError.
        raise InputError("the .npy header is damaged; save the array again with numpy.save") from None
    if dtype.kind not in "biuf":
        raise InputError(f"the .npy header gives the type {dtype}; save bools or integers (pickles are never loaded)")
    if len(shape) not in (2, 3) or shape[0] < 1:
        raise InputError(f"the .npy header gives the shape {shape}; save [row, col] or [board, row, col], not empty")
    size_at("the .npy header", shape[-1], shape[-2])
    needed, held = math.prod(shape) * dtype.itemsize, length - stream.tell()
    if needed != held:
        raise InputError(f"the .npy header calls for {needed:,} bytes, but {held:,} follow it; save the array again")
    return shape, by_columns, dtype


def _first(array: NDArray[Any], where: NDArray[np.bool_]) -> str:
    index = np.unravel_index(where.argmax(), where.shape)
    return f"element {[int(axis) for axis in index]} is {array[index]}"
