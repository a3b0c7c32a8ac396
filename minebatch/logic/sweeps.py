"""The local rules on whole planes. Each sweep gives the cells that it decides, among others already decided.

A clue is the number of mines around it, so a sweep needs no arithmetic: it asks whether a region holds any
undecided mine, or any undecided safe cell. That reads the layout, and is honest only because the tests hold
it equal, cell for cell, to the engine in clues.py, which cannot.

Throughout, `clues` are the open cells, `mines` the undecided mines and `safe` the undecided safe cells.
"""

import operator
from collections.abc import Callable, Iterable
from functools import cache, reduce
from itertools import product

from minebatch.board.size import Cell
from minebatch.kernel.jit import inline
from minebatch.kernel.plane import Plane, any_cell, plane_rule
from minebatch.kernel.probe import Probe, lap
from minebatch.logic.ladder import SATURATION, SUBTRACTION, ZERO
from minebatch.logic.stages import PAIR_SWEEPS, SATURATION_SWEEPS, ZERO_SWEEPS

_SPAN = (-1, 0, 1)
_OFFSETS = [(drow, dcol) for drow in range(-2, 3) for dcol in range(-2, 3) if drow or dcol]

_Test = Callable[[Plane, Plane], Plane]


@inline
def sweep_until_stuck(trusted: Plane, mines: Plane, hidden: Plane, rung: int, probe: Probe | None) -> Plane:
    """The cells of one window that are still undecided at the fixpoint of a local rung."""
    clue_sites, sweeps = trusted & ~mines, 1
    if rung == ZERO:
        while any_cell(hidden & zero_sweep(clue_sites & ~hidden, mines)):
            hidden, sweeps = hidden & ~zero_sweep(clue_sites & ~hidden, mines), sweeps + 1
        lap(probe, ZERO_SWEEPS, sweeps)
        return hidden
    while any_cell(hidden & ~mines):
        clues, undecided_mines, safe = clue_sites & ~hidden, hidden & mines, hidden & ~mines
        found = hidden & saturation_sweep(clues, undecided_mines, safe)
        if not any_cell(found):
            # Each sweep here costs several of the one before, so it runs only when that one is stuck.
            lap(probe, SATURATION_SWEEPS, sweeps)
            if rung == SATURATION:
                return hidden
            found, sweeps = hidden & side_by_side_sweep(clues, undecided_mines, safe), 0
            if not any_cell(found):
                lap(probe, PAIR_SWEEPS, 1)
                if rung == SUBTRACTION:
                    found = hidden & subtraction_sweep(clues, undecided_mines, safe)
                else:
                    found = hidden & overlap_sweep(clues, undecided_mines, safe)
            lap(probe, PAIR_SWEEPS, 1)
            if not any_cell(found):
                return hidden
        hidden, sweeps = hidden & ~found, sweeps + 1
    lap(probe, SATURATION_SWEEPS, sweeps)
    return hidden & ~near(clue_sites)  # with no safe cell left, saturation finds each mine that touches a clue


@plane_rule
def near(cells: Plane) -> Plane:
    """The cells that are or touch one of these."""
    return _any_in(cells, _SPAN, _SPAN)


@plane_rule
def zero_sweep(clues: Plane, all_mines: Plane) -> Plane:
    return near(clues & ~near(all_mines))


@plane_rule
def saturation_sweep(clues: Plane, mines: Plane, safe: Plane) -> Plane:
    """left(P) is 0 where no mine is undecided around P, and all of U(P) where no safe cell is."""
    return near(clues & ~(near(mines) & near(safe)))


@plane_rule
def subtraction_sweep(clues: Plane, mines: Plane, safe: Plane) -> Plane:
    """P's own cells are all of one kind, and Q has none."""
    return _pair_sweep(clues, mines, safe, [(_one_kind, _empty)], _OFFSETS)


@plane_rule
def side_by_side_sweep(clues: Plane, mines: Plane, safe: Plane) -> Plane:
    """Subtraction between clues that share a side: a sixth of the work, and most of the finds."""
    return _pair_sweep(clues, mines, safe, [(_one_kind, _empty)], [(0, 1), (0, -1), (1, 0), (-1, 0)])


@plane_rule
def overlap_sweep(clues: Plane, mines: Plane, safe: Plane) -> Plane:
    """P's own cells hold no mine and Q's no safe cell, or the reverse. With one side empty, this is subtraction."""
    return _pair_sweep(clues, mines, safe, [(_no_mine, _no_safe), (_no_safe, _no_mine)], _OFFSETS)


def _empty(has_mine: Plane, has_safe: Plane) -> Plane:
    return ~(has_mine | has_safe)


def _one_kind(has_mine: Plane, has_safe: Plane) -> Plane:
    return ~(has_mine & has_safe)


def _no_mine(has_mine: Plane, has_safe: Plane) -> Plane:
    return ~has_mine


def _no_safe(has_mine: Plane, has_safe: Plane) -> Plane:
    return ~has_safe


def _pair_sweep(
    clues: Plane, mines: Plane, safe: Plane, cases: list[tuple[_Test, _Test]], offsets: list[Cell]
) -> Plane:
    """Decide P's own cells wherever they, and those of a Q nearby, pass the two tests of some case."""

    any_in = cache(_any_in)  # LLVM would merge the repeats too, but slowly

    @cache
    def any_own(cells: Plane, offset: Cell) -> Plane:
        """Where one of `cells` is around P but not around the Q at this offset."""
        rows, cols = map(_own_lines, offset)
        return _union(any_in(cells, *block) for block in [(rows, _SPAN), (_SPAN, cols)] if all(block))

    def passes(test: _Test, offset: Cell) -> Plane:
        return clues & test(any_own(mines, offset), any_own(safe, offset))

    def fires(drow: int, dcol: int) -> Plane:
        return _union(passes(p, (drow, dcol)) & passes(q, (-drow, -dcol)).at(drow, dcol) for p, q in cases)

    return _own_cells([(offset, fires(*offset)) for offset in offsets])


def _own_lines(distance: int) -> tuple[int, ...]:
    """The rows (or columns) around P that are not around a Q this far away."""
    return tuple(line for line in _SPAN if abs(line - distance) > 1)


def _own_cells(decided: list[tuple[Cell, Plane]]) -> Plane:
    strips = []
    for axis, distance in product((0, 1), (-2, -1, 1, 2)):
        if at_p := [fired for offset, fired in decided if offset[axis] == distance]:
            lines = [-line for line in _own_lines(distance)]
            strips.append(_any_in(_union(at_p), *((_SPAN, lines) if axis else (lines, _SPAN))))
    return _union(strips)


def _any_in(cells: Plane, rows: Iterable[int], cols: Iterable[int]) -> Plane:
    """Where one of `cells` lies in this block of offsets."""
    in_rows = _union(cells.at(drow, 0) for drow in rows)
    return _union(in_rows.at(0, dcol) for dcol in cols)


def _union(planes: Iterable[Plane]) -> Plane:
    return reduce(operator.or_, planes)
