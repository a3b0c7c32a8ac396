"""Checking the positions and mine totals that a caller gives."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebatch.board.boards import Boards
from minebatch.board.geometry import Geometry, Size
from minebatch.board.position import EDGES, FLAGGED, HIDDEN, HOLE, Position
from minebatch.board.topology import Topology, chosen_topology
from minebatch.errors import InputError
from minebatch.kernel.basics import Int8s, Int64s
from minebatch.machine import require_memory
from minebatch.player.knowledge import NO_TOTAL
from minebatch.player.ladder import require_cell_by_cell
from minebatch.settings.holes import with_holes
from minebatch.settings.ranges import PRESETS
from minebatch.settings.values import choice, number, whole
from minebatch.wording import named


def checked_views(given: Any, topology: str | Topology = "square") -> Int8s:
    """Give a copy as int8, `[row, col]` or `[board, row, col]`."""
    try:
        views: NDArray[Any] = np.asarray(given) if not isinstance(given, Boards) else np.zeros((1, 1), bool)
    except ValueError:
        raise InputError("the position is ragged; every row and every board must have the same size") from None
    if views.dtype == np.bool_:
        raise InputError("this is a layout, and solve takes a position; give it to play, or to end_views first")
    if views.ndim not in (2, 3) or views.dtype.kind not in "iuf":
        raise InputError(f"a position is integers as [row, col] or [board, row, col], not {views.dtype} {views.shape}")
    require_cell_by_cell(Size(views.shape[-1], views.shape[-2]), "solve")
    require_memory(12 * views.size, f"solving positions of {views.size:,} cells in all")
    geometry = Geometry(views.shape[-1], views.shape[-2], topology)
    has_holes, most = geometry.real_cells < geometry.cells, max(geometry.most_neighbours, 8)
    if has_holes:  # Text and arrays may show a hole as a hidden cell.
        holes = geometry.holes
        for place in np.argwhere(holes & (views != HOLE) & (views != HIDDEN))[:1].tolist():
            raise InputError(f"cell {tuple(place)} holds {views[*place]}, but it is a hole; use -3")
        views = np.where(holes, HIDDEN, views)
    if views.size and (views.dtype.kind == "f" or views.min() < FLAGGED or views.max() > most):
        for place in np.argwhere(~np.isin(views, range(FLAGGED, most + 1)))[:1].tolist():
            advice = f"use 0 to {most}, -1 for hidden and -2 for a flag"
            advice += f", or give a {named.topology} with that hole" * int(views[*place] == HOLE)
            raise InputError(f"cell {tuple(place)} holds {views[*place]}; {advice}")
    views = np.array(views, np.int8, order="C")
    if has_holes:
        views[..., holes] = HOLE
    return views


def checked_totals(mines: Any, boards: int) -> Int64s:
    if isinstance(mines, str) or not np.iterable(mines):
        return np.full(boards, NO_TOTAL if mines is None else whole(mines, named.mines, 0, 10**9), np.int64)
    with suppress(ValueError):  # which numpy raises for a ragged list
        totals = np.asarray(mines)
        if totals.shape == (boards,) and totals.dtype.kind in "iu" and (totals >= 0).all():
            return totals.astype(np.int64)
    raise InputError(f"mines must be one whole number from 0, or one for each of the {boards:,} positions")


def checked_edges(edges: Any, topology: str | Topology) -> tuple[str, ...]:
    words = edges.replace(",", " ").split() if isinstance(edges, str) else [] if edges is None else edges
    sides = {choice(word, named.open_edges, (*EDGES, "all")) for word in (words if np.iterable(words) else [words])}
    if sides and topology != "square":
        if topology != "torus":
            raise InputError(f"{named.open_edges} works only on squares without holes, and this board is '{topology}'")
        raise InputError(
            f"a torus has no edges; for a part of one, give {named.open_edges} all, and no {named.topology}"
        )
    return tuple(edge for edge in EDGES if sides & {edge, "all"})


def checked_preset(preset: Any, size: Size) -> tuple[Size | None, int | None]:
    """Give the board's size and mines. Phones show expert upright, so a position may be the preset on its side."""
    if preset is None:
        return None, None
    board, mines = PRESETS[choice(preset, named.preset, list(PRESETS))]
    return Size(board.height, board.width) if size.height > board.height else board, mines


def totals_from_counter(mines_left: Any, views: Int8s) -> Int64s:
    """A game's counter shows the total less the flags, whether or not they are right."""
    left = np.asarray(mines_left if np.ndim(mines_left) else whole(mines_left, named.mines_left, -(10**9), 10**9))
    if left.shape not in [(), (len(views),)] or left.dtype.kind not in "iu":
        raise InputError(f"mines_left must be one whole number, or one for each of the {len(views):,} positions")
    totals: Int64s = left.astype(np.int64) + (views == FLAGGED).sum(axis=(1, 2))
    if (totals < 0).any():
        raise InputError(f"{named.mines_left} and the flags add up to less than 0; give the number that the game shows")
    return totals


def topology_for(given: Any, asked: str | Topology | None, holes: Any) -> str | Topology:
    """Give the topology that was asked for, or else that of a `Position` or a list of them."""
    items = given if isinstance(given, list | tuple) else [given]
    own, *others = {item.topology for item in items if isinstance(item, Position)} or {"square"}
    if others and asked is None:
        raise InputError("these positions differ in their topology; solve each kind by itself")
    return with_holes(chosen_topology(own, asked), holes)


def own_totals(given: Any) -> Any:
    """Give the mine total of a `Position`, or those of a list of them."""
    if not isinstance(given, list | tuple):
        return given.mines if isinstance(given, Position) else None
    totals = [item.mines if isinstance(item, Position) else None for item in given]
    if None in totals and set(totals) != {None}:
        raise InputError("only some of these positions carry a mine total; give mines, one for each")
    return None if None in totals else totals


def checked_density(density: Any, mines: Any) -> float | None:
    if density is None:
        return None
    if mines is not None:
        raise InputError(f"{named.density} is for an unknown mine total; give it or {named.mines}, not both")
    if not 0 <= (chance := number(density, named.density)) <= 1:
        raise InputError(f"{named.density} must be from 0 to 1, not {density}")
    return abs(float(chance))  # not -0
