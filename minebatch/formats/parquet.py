"""The Parquet boards file: a row per board. Every later version must open what this one writes.

pyarrow is slow to import, so it is imported only in the functions that need it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import NO_START, Boards
from minebatch.board.geometry import MAX_SIDE, TOPOLOGIES, Size
from minebatch.board.topology import Topology
from minebatch.errors import InputError
from minebatch.formats.batches import boards_a_batch, rows_with_index, size_at
from minebatch.formats.options import ReadOptions
from minebatch.machine import require_memory
from minebatch.player.ladder import RUNGS
from minebatch.wording import named

MAGIC = b"PAR1"
BOARDS_VERSION = 3

_INTEGERS = ("board", "width", "height", "mines", "start_row", "start_col")
_COLUMNS = (*_INTEGERS, "grade", "seed", "layout", "format_version")
_GRAPH = "topology_definition"
_ROW_BYTES = 200  # the memory that a row takes, apart from its layout


def read(data: bytes, options: ReadOptions) -> Boards:
    import pyarrow as pa

    with _opened(pa.BufferReader(data)) as (file, names):
        options.refuse_layout("the Parquet file stores the mines of its boards")
        require_memory(file.metadata.num_rows * _ROW_BYTES, f"reading {file.metadata.num_rows:,} boards")
        sides = _table(file, ["width", "height"])
        cells = _integers(sides, "width").clip(8, MAX_SIDE) @ _integers(sides, "height").clip(1, MAX_SIDE)
        require_memory(3 * int(cells) // 8, f"reading {len(sides):,} boards")
        table = _table(file, names)
        if options.board is not None:
            table = table.take(rows_with_index(_integers(table, "board"), options.board))
        return _boards(table)


def stream(source: IO[bytes]) -> Iterator[Boards]:
    import pyarrow as pa

    with _opened(source) as (file, names):
        first, count = _boards(pa.table(next(file.iter_batches(1, columns=names)))), 0
        for batch in file.iter_batches(16 * boards_a_batch(first.size.cells), columns=names, use_threads=False):
            try:
                yield _boards(pa.table(batch))
            except InputError as error:
                raise InputError(f"counting from row {count:,}, " * bool(count) + str(error)) from None
            count += len(batch)
        if count != file.metadata.num_rows:
            raise ValueError("rows are missing")


@contextmanager
def _opened(source: Any) -> Iterator[tuple[Any, list[str]]]:
    """Give a boards file, and the columns to read. Damage that shows in the block is refused in one line."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(source, page_checksum_verification=True, buffer_size=2**20, pre_buffer=False)
        _require_boards_file(file)
        yield file, [name for name in (*_COLUMNS, "topology", _GRAPH, "mine_chance") if name in file.schema_arrow.names]
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise InputError("the Parquet file is damaged or cut off; copy it again, or make it anew") from None


def dump(boards: Boards) -> Iterator[bytes]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    count = len(boards)
    # Files have the lowest version whose readers would not misread them, so that older releases can open them.
    geometry = boards.geometry
    version = 3 if not geometry.is_grid else 2 if geometry.wraps or boards.mine_chance is not None else 1
    integers = (boards.index, boards.width, boards.height, boards.mines, *boards.starts.T)
    columns = {name: np.full(count, values, np.int64) for name, values in zip(_INTEGERS, integers, strict=True)}
    packed = np.ascontiguousarray(boards.packed)
    layouts = pa.FixedSizeBinaryArray.from_buffers(pa.binary(packed[0].size), count, [None, pa.py_buffer(packed)])
    columns |= {
        "grade": pa.nulls(count, pa.string()) if boards.grade is None else pa.array(boards.grade, pa.string()),
        "seed": pa.repeat(pa.scalar(boards.seed, pa.int64()), count),
        "layout": layouts,
        "format_version": np.full(count, version, np.int64),
        "topology": pa.repeat(str(boards.topology), count),
        "mine_chance": pa.repeat(pa.scalar(boards.mine_chance, pa.float64()), count),
    }
    if geometry.definition:  # As a dictionary, a large graph takes its memory only once.
        columns[_GRAPH] = pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), [geometry.definition])
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns), sink, write_page_checksum=True)
    yield sink.getvalue().to_pybytes()


def _require_boards_file(file: Any) -> None:
    names = file.schema_arrow.names
    if "layout" not in names and {"wins", "won"} & set(names):
        raise InputError("this Parquet file holds results, not boards; open it with pandas, or use one from generate")
    # The version is checked before the columns, which a newer version may have renamed.
    for batch in file.iter_batches(columns=["format_version"]) if "format_version" in names else []:
        if (version := _integers(batch, "format_version").max()) > BOARDS_VERSION:
            raise InputError(f"its format_version is {version}, newer than {BOARDS_VERSION}; upgrade minebatch")
    for name in _COLUMNS:
        if name not in names:
            raise InputError(f"the column {name!r} is missing; a boards file keeps {', '.join(_COLUMNS)}")
    if file.metadata.num_rows < 1:
        raise InputError("the Parquet file has no rows; keep at least one board")


def _boards(table: Any) -> Boards:
    index, widths, heights, mines, rows, cols = (_integers(table, name) for name in _INTEGERS)
    size = size_at("row 0", int(widths[0]), int(heights[0]))
    _refuse((widths != size.width) | (heights != size.height), f"is not {size} like row 0; pick one with {named.board}")
    on_board = (rows >= 0) & (rows < size.height) & (cols >= 0) & (cols < size.width)
    _refuse(~on_board & ((rows != NO_START) | (cols != NO_START)), "starts off the board; give a cell, or -1 twice")
    packed, starts = _layouts(table, size), np.stack([rows, cols], axis=1)
    boards = Boards(packed, size.width, starts, index, _grades(table), _seed(table), *_model(table, size))
    _refuse(boards.mines != mines, "has a layout that disagrees with its mines column; restore the two")
    return boards


def _layouts(table: Any, size: Size) -> NDArray[np.uint8]:
    import pyarrow as pa

    shape = (size.height, (size.width + 7) // 8)
    length = shape[0] * shape[1]
    column = table["layout"]
    _refuse(column.is_null().to_numpy(), "has no layout; drop it")
    try:
        cells = column.cast(pa.binary(length)).combine_chunks()
    except pa.ArrowException:
        raise InputError(f"the column 'layout' must hold {length} bytes a row for {size}; restore it") from None
    packed = np.frombuffer(cells.buffers()[1], np.uint8, len(cells) * length, cells.offset * length).reshape(-1, *shape)
    if size.width % 8 and packed[..., -1].max() >> size.width % 8:
        _refuse((packed[..., -1] >> size.width % 8).any(axis=1), "has mines beyond its width; restore the layout")
    return packed.copy()


def _grades(table: Any) -> NDArray[np.str_] | None:
    column = table["grade"]
    if column.null_count == len(column):
        return None
    coded = column.cast("string").fill_null("").combine_chunks().dictionary_encode()
    names, codes = np.array(coded.dictionary.to_pylist(), np.str_), coded.indices.to_numpy()
    _refuse(~np.isin(names, ("", *RUNGS))[codes], f"has an unknown grade; use one of {', '.join(RUNGS)}")
    return np.asarray(names[codes])


def _seed(table: Any) -> int | None:
    """Give the boards' seed, or None if they were joined from several runs."""
    if table["seed"].null_count:
        return None
    seeds = _integers(table, "seed")
    return int(seeds[0]) if (seeds == seeds[0]).all() else None


def _model(table: Any, size: Size) -> tuple[str | Topology, float | None]:
    """Give the topology and the mine chance. Rows without them are square, with a fixed number of mines."""
    names = table.column_names
    topologies = table["topology"].cast("string").fill_null("square") if "topology" in names else None
    topology, *others = ["square"] if topologies is None else topologies.unique().to_pylist()
    graph, *other_graphs = table[_GRAPH].unique().to_pylist() if _GRAPH in names else [None]
    if others or other_graphs or not (graph or topology in TOPOLOGIES):
        raise InputError(f"the column 'topology' holds {[topology, *others[:2]]}; keep only one, with its {_GRAPH}")
    if graph:
        topology = Topology.from_row({"width": size.width, "height": size.height, "topology": topology, _GRAPH: graph})
    chance, *others = table["mine_chance"].cast("double").unique().to_pylist() if "mine_chance" in names else [None]
    if others or not 0 <= (chance or 0) <= 1:
        raise InputError(f"the column 'mine_chance' holds {[chance, *others[:2]]}; keep only one, from 0 to 1")
    return topology, chance


def _table(file: Any, names: list[str]) -> Any:
    table = file.read(names)
    if len(table) != file.metadata.num_rows:
        raise InputError("its columns are cut off; copy the file again, or make it anew")
    return table


def _integers(table: Any, name: str) -> NDArray[np.int64]:
    """Read a column of integers, which pandas may have saved narrower, or as floats."""
    column = table[name]
    if column.null_count:
        _refuse(np.array(column.is_null()), f"has no {name}; fill it in, or drop the row")
    try:
        return np.array(column.cast("int64").to_numpy())
    except (ValueError, NotImplementedError):
        raise InputError(f"the column {name!r} holds {column.type}; it must hold whole numbers") from None


def _refuse(faulty: NDArray[np.bool_] | np.bool_, fault: str) -> None:
    if faulty.any():
        raise InputError(f"row {faulty.argmax()} {fault}")
