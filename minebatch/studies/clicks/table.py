"""The clicks of a batch of boards, as a table."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from minebatch.board.boards import Boards, joined
from minebatch.board.geometry import Cell, Geometry, clues_of
from minebatch.errors import InputError, warn
from minebatch.formats.replays import SUFFIXES
from minebatch.formats.text import printable
from minebatch.formats.writing import EXTENSIONS
from minebatch.kernel.basics import Int64s, Struct, UInt8s, kernel
from minebatch.kernel.halt import Halt
from minebatch.kernel.pool import borrowed
from minebatch.machine import require_memory
from minebatch.player.ladder import require_cell_by_cell
from minebatch.run.driver import Workers, run_all
from minebatch.settings.values import files_in
from minebatch.studies.clicks.search import UNKNOWN, ClickSearch, fewest_clicks
from minebatch.studies.clicks.units import LONE, ZERO, Units, find_units
from minebatch.studies.clicks.zini import Greedy, zini

DEFAULT_STEPS, MOST_STEPS = 2 * 10**9, 10**12
_COUNTS = ("bbbv", "openings", "islands", "zini", "human_zini")
Click = tuple[str, int, int]  # open, flag or chord; row; col


class Counts(Struct):
    """Some boards, and their columns of the table."""

    packed: UInt8s
    bbbv: Int64s
    openings: Int64s
    islands: Int64s
    zini: Int64s
    human_zini: Int64s

    def __init__(self, boards: Boards) -> None:
        self.packed = np.ascontiguousarray(boards.packed).ravel()
        self.bbbv, self.openings, self.islands, self.zini, self.human_zini = np.zeros((5, len(boards)), np.int64)


@kernel
def _count(game: Greedy, counts: Counts, first: int, end: int) -> None:
    units = game.units
    for board in range(first, end):
        find_units(units, counts.packed, board)
        counts.bbbv[board], counts.openings[board], counts.islands[board] = units.bbbv, units.openings, units.islands
        counts.zini[board], counts.human_zini[board] = zini(game, False), zini(game, True)


def _tools(geometry: Geometry, budget: int | None) -> tuple[Greedy, ClickSearch | None]:
    units = Units(geometry)
    return Greedy(units), ClickSearch(units, budget) if budget else None


def clicks_table(boards: Boards, budget: int | None, with_moves: bool, workers: Workers) -> pd.DataFrame:
    """Count each board's clicks. Without a budget, the fewest clicks are left out."""
    _require_countable(boards)
    require_memory(len(boards) * (150 + 20 * boards.size.cells * with_moves), f"the clicks of {len(boards):,} boards")
    counts, fewest = Counts(boards), np.full(len(boards), UNKNOWN)
    moves: list[Any] = [None] * len(boards)

    def work(span: range, halt: Halt) -> None:
        with borrowed(_tools, boards.geometry, budget) as (game, search):
            if search is None:
                _count(game, counts, span.start, span.stop)
                return
            search.monitor.halt = halt
            for board in span:
                _count(game, counts, board, board + 1)
                fewest[board] = fewest_clicks(search)
                if with_moves and fewest[board] != UNKNOWN:
                    moves[board] = _clicks_for(boards[board], _best_chords(search))

    run_all(work, len(boards), boards.size.cells * (1e-5 if budget else 3e-8), "boards", workers)
    table = pd.DataFrame({"board": boards.index} | {name: getattr(counts, name) for name in _COUNTS})
    if budget:
        table["fewest_clicks"] = pd.arrays.IntegerArray(fewest, fewest == UNKNOWN)
        if unknown := int((fewest == UNKNOWN).sum()):
            message = f"the fewest clicks of {unknown:,} of {len(boards):,} boards are left null: the search passed its"
            warn(f"{message} budget of {budget:,} steps, or the board is too wide for it")
    return table.assign(moves=pd.Series(moves, dtype=object)) if with_moves else table


def _require_countable(boards: Boards) -> None:
    if boards.topology != "square":
        raise InputError(f"clicks are counted on square boards only, and these are '{boards.topology}'")
    require_cell_by_cell(boards.size, "clicks")


def table_of_files(
    files: Iterable[Any], read: Callable[[Path], Boards], count: Callable[[Boards], pd.DataFrame]
) -> pd.DataFrame:
    """Count the boards of files and folders. Those of one geometry go together, so that all the threads have work."""
    paths = files_in(files, "layout", (*EXTENSIONS, *SUFFIXES, ".csv", ".tsv"))
    batches, faults = defaultdict[Geometry, list[tuple[int, Boards]]](list), []
    for place, path in enumerate(paths):
        try:
            _require_countable(boards := read(path))
            batches[boards.geometry].append((place, boards))
        except InputError as error:
            faults.append(str(error) if str(path) in str(error) else f"{path}: {error}")
    if not batches:
        raise InputError(faults[0])
    for fault in faults:
        warn(fault)
    tables = []
    for geometry, batch in batches.items():
        table = count(joined([boards for _, boards in batch]))
        table.index = pd.Index([place for place, boards in batch for _ in range(len(boards))])
        table.insert(0, "file", [printable(str(paths[place])) for place in table.index])
        table.insert(2, "size", f"{geometry.width}x{geometry.height}")
        tables.append(table)
    return pd.concat(tables).sort_index(kind="stable").reset_index(drop=True)


def units_opened(layout: NDArray[np.bool_], is_open: NDArray[np.bool_]) -> int:
    """Give the 3BV that is done. An opening counts once all its zeros are open."""
    board = Boards.from_layouts(layout)
    find_units(units := Units(board.size), board.packed.ravel(), 0)
    closed = np.pad(~is_open.T, 1).ravel()
    closed_openings = set(units.opening[closed & (units.kind == ZERO)])
    return int(units.bbbv - (closed & (units.kind == LONE)).sum() - len(closed_openings))


def _best_chords(search: ClickSearch) -> set[Cell]:
    chords, chord = set(), search.kept.last_chord[0]
    while chord:
        col, row = divmod(int(search.chords[chord]), search.found.units.stride)
        chords.add((row - 1, col - 1))
        chord = search.earlier[chord]
    return chords


def _clicks_for(board: Boards, chords: set[Cell]) -> list[Click]:
    """Chord each of these clues as soon as it is open. When none is, open one of them, a zero, or any safe cell."""
    mines, around = np.asarray(board)[0], board.geometry.around
    zeros = (clues_of(mines) == 0) & ~mines
    clicks: list[Click] = []
    done: set[Cell] = set()
    for row, col in sorted(chords) + np.argwhere(zeros).tolist() + np.argwhere(~mines).tolist():
        opened = [(row, col)] if (row, col) not in done else []
        clicks += [("open", *cell) for cell in opened]
        done.update(opened)
        while opened:
            if (cell := opened.pop()) in chords or zeros[cell]:
                closed = [near for near in around(cell) if near not in done]
                clicks += [("flag", *near) for near in closed if mines[near]] + [("chord", *cell)] * (cell in chords)
                opened += [near for near in closed if not mines[near]]
                done.update(closed)
    return clicks
