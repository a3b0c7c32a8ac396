"""Rules over planes of bits, compiled to loops over rows with a whole grid in each vector lane.

Two vectors hold the same row of 16 grids, or of 32 with AVX-512, so moving by a row is just another address. A buffer
holds three planes:

    row 0:  plane 0 of every lane,  plane 1,  plane 2        a word is one row, with column c in bit c
    row 1:  …

A pass clears bits in the last plane, and gives a bit for each lane that it changed. `row_at[MARGIN + row]` is the
place of each row, also of those beyond the ends: a blank row at a wall, and the far side on a torus.
"""

from collections.abc import Callable
from functools import cache
from itertools import accumulate
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from minebatch.kernel.buffer import BUFFER, pointer_to
from minebatch.kernel.formula import Plane
from minebatch.kernel.jit import instruction
from minebatch.kernel.vectors import INT, LONG, VECTOR_LANES, in_all_lanes

LANES, PLANES, MARGIN = 2 * VECTOR_LANES, 3, 32
ROW_WORDS = PLANES * LANES
_TARGET = PLANES - 1
_MOST_HELD = 25  # vectors that a pass carries from row to row in registers
_ROWS = ir.VectorType(INT, VECTOR_LANES)


class _Vector:
    """An emitter of the code for one vector of lanes, from lane `first` on. `marks` gathers the bits that change."""

    def __init__(self, context: Any, builder: Any, grids: Any, wraps: bool, first: Any) -> None:
        self.context, self.builder, self.wraps, self.first = context, builder, wraps, first
        self.planes, self.row_at, self.height, width = grids
        self.width = in_all_lanes(builder, builder.trunc(width, INT), _ROWS)
        self.marks = cgutils.alloca_once_value(builder, _ROWS(None))

    def address(self, plane: int, row: Any) -> Any:
        context, builder = self.context, self.builder
        place = builder.load(pointer_to(context, builder, self.row_at, builder.add(row, LONG(MARGIN))))
        place.set_metadata("invariant.load", builder.module.add_metadata([]))
        place = builder.add(place, builder.add(self.first, LONG(plane * LANES)))
        return pointer_to(context, builder, self.planes, place, VECTOR_LANES, _ROWS)

    def load(self, plane: int, row: Any) -> Any:
        return self.builder.load(self.address(plane, row), align=4)

    def store(self, row: Any, value: Any) -> None:
        self.mark(self.builder.xor(self.load(_TARGET, row), value))
        self.builder.store(value, self.address(_TARGET, row), align=4)

    def mark(self, bits: Any) -> None:
        self.builder.store(self.builder.or_(self.builder.load(self.marks), bits), self.marks)

    def marked_lanes(self) -> Any:
        builder = self.builder
        flags = builder.icmp_unsigned("!=", builder.load(self.marks), _ROWS(None))
        return builder.shl(builder.zext(builder.bitcast(flags, ir.IntType(VECTOR_LANES)), LONG), self.first)

    def compute(self, formula: Plane, drow: int, value_of: Callable[[Plane, int], Any]) -> Any:
        builder, distance = self.builder, formula.number
        values = [value_of(each, drow + formula.drow) for each in formula.inputs]
        if formula.kind != "across":
            return values[0] if formula.kind == "down" else getattr(builder, formula.kind + "_")(*values)
        there, back = (builder.lshr, builder.shl) if distance > 0 else (builder.shl, builder.lshr)
        value, places = values[0], _ROWS(abs(distance))
        if not self.wraps:
            return there(value, places)
        if formula.inputs[0].has_stray_bits:
            value = builder.and_(value, builder.lshr(_ROWS(-1), builder.sub(_ROWS(32), self.width)))
        return builder.or_(there(value, places), back(value, builder.sub(self.width, places)))


def _pass(emit: Callable[[Any, list[_Vector], Any], None], vectors: int, wraps: bool) -> Any:
    """Make a pass. `emit` writes the loop over the rows for so many vectors, which repeats over `count` lanes."""

    @instruction(types.int64(BUFFER, BUFFER, *[types.int64] * 4))
    def run(context: Any, builder: Any, planes: Any, row_at: Any, rows: Any, cols: Any, step: Any, count: Any) -> Any:
        marked = cgutils.alloca_once_value(builder, LONG(0))
        with cgutils.for_range_slice(builder, LONG(0), count, LONG(VECTOR_LANES * vectors)) as (first, _):
            firsts = [builder.add(first, LONG(VECTOR_LANES * place)) for place in range(vectors)]
            some = [_Vector(context, builder, (planes, row_at, rows, cols), wraps, first) for first in firsts]
            emit(builder, some, step)
            for vector in some:
                builder.store(builder.or_(builder.load(marked), vector.marked_lanes()), marked)
        return builder.load(marked)

    return run


def cascading_pass(fired: Plane, wraps: bool) -> Any:
    """Clear the 3 x 3 block around each bit of `fired`, which must be symmetric and read only the adjacent rows.

    Each row sees what the last one cleared, so one pass carries a change across the grid: down for step 1, up for -1.
    """

    remaining = ~(fired | fired.at(0, -1) | fired.at(0, 1))

    def emit(builder: Any, vectors: list[_Vector], step: Any) -> None:
        height = vectors[0].height
        first = builder.select(builder.icmp_signed(">", step, LONG(0)), LONG(0), builder.sub(height, LONG(1)))

        def rows_around(count: Any) -> list[Any]:
            return [builder.add(first, builder.mul(builder.add(count, LONG(drow)), step)) for drow in (-1, 0, 1)]

        def clear(vector: _Vector, held: list[Any], rows: list[Any]) -> None:
            window = [*map(builder.load, held), vector.load(_TARGET, rows[2])]

            @cache
            def value_of(formula: Plane, drow: int) -> Any:
                if formula.kind != "input":
                    return vector.compute(formula, drow, value_of)
                return window[drow + 1] if formula.number == _TARGET else vector.load(formula.number, rows[drow + 1])

            behind, *ahead = (builder.and_(row, value_of(remaining, 0)) for row in window)
            vector.store(rows[0], behind)
            for value, place in zip(ahead, held, strict=True):
                builder.store(value, place)

        rows = rows_around(LONG(0))[:2]  # the two rows behind the newest stay in registers
        held = {one: [cgutils.alloca_once_value(builder, one.load(_TARGET, row)) for row in rows] for one in vectors}
        with cgutils.for_range(builder, height) as turn:
            for vector in vectors:
                clear(vector, held[vector], rows_around(turn.index))
        for vector in vectors:
            for row, place in zip(rows_around(height), held[vector], strict=False):
                vector.store(row, builder.load(place))

    return _pass(emit, LANES // VECTOR_LANES, wraps)  # several at once, since each row waits for the last


def streaming_pass(found: Plane, wraps: bool) -> Any:
    """Clear the bits of `found`. Each subformula is computed once a row, and kept for the later rows that read it.

    Those that are kept for the fewest rows stay in registers, and the others go round a ring buffer.
    """

    def emit(builder: Any, vectors: list[_Vector], _: Any) -> None:
        (loop,) = vectors
        lead, last, lowest = _schedule(found)
        kept = [each for each in lead if lead[each] > last[each] and each.kind not in ("input", "down")]
        ages = {each: range(1, lead[each] - last[each] + 1) for each in sorted(kept, key=lambda f: lead[f] - last[f])}
        totals = accumulate(map(len, ages.values()))
        ringed = [each for each, total in zip(ages, totals, strict=True) if total > _MOST_HELD]
        in_registers = [(each, age) for each in kept if each not in ringed for age in ages[each]]
        held = {place: cgutils.alloca_once(builder, _ROWS) for place in in_registers}
        rows_kept = 1 << max((len(ages[each]) - 1 for each in ringed), default=0).bit_length()
        ring = cgutils.alloca_once(builder, _ROWS, max(1, rows_kept * len(ringed)))

        def slot(formula: Plane, row: Any, age: int) -> Any:
            if formula not in ringed:
                return held[formula, age]
            turn = builder.mul(builder.and_(builder.sub(row, LONG(age)), LONG(rows_kept - 1)), LONG(len(ringed)))
            return builder.gep(ring, [builder.add(turn, LONG(ringed.index(formula)))])

        # The loop starts early, to fill the ring. The rows beyond a wall have a constant value, so need no computing.
        start = -max(lead[each] - lowest[each] * loop.wraps for each in lead if each.kind == "input")
        for formula in kept:
            for age in ages[formula]:
                builder.store(_ROWS(-formula.beyond_a_wall), slot(formula, LONG(start), age))
        with cgutils.for_range_slice(builder, LONG(start), loop.height, LONG(1)) as (row, _):

            @cache
            def value_of(formula: Plane, drow: int) -> Any:
                if formula.kind == "input":
                    return loop.load(formula.number, builder.add(row, LONG(drow)))
                if formula in ages and (age := lead[formula] - drow):
                    return builder.load(slot(formula, row, age))
                return loop.compute(formula, drow, value_of)

            for formula in kept:
                value_of(formula, lead[formula])
            remaining = builder.not_(value_of(found, 0))
            for formula in kept:
                for age in [1] if formula in ringed else reversed(ages[formula]):
                    value = value_of(formula, lead[formula] - age + 1)
                    builder.store(value, slot(formula, builder.add(row, LONG(1)), age))
            with builder.if_then(builder.icmp_signed(">=", row, LONG(0))):
                loop.store(row, builder.and_(loop.load(_TARGET, row), remaining))

    return _pass(emit, 1, wraps)


def searching_pass(sought: Plane) -> Any:
    """Change nothing, and give the lanes in which `sought` has a bit. That formula must have no shifts."""

    def emit(builder: Any, vectors: list[_Vector], _: Any) -> None:
        def value_of(formula: Plane, drow: int) -> Any:
            is_plane = formula.kind == "input"
            return vector.load(formula.number, row.index) if is_plane else vector.compute(formula, drow, value_of)

        with cgutils.for_range(builder, vectors[0].height) as row:
            for vector in vectors:
                vector.mark(value_of(sought, 0))

    return _pass(emit, LANES // VECTOR_LANES, False)


def _schedule(result: Plane) -> tuple[dict[Plane, int], ...]:
    """Give three row offsets for each subformula, inputs first. They count from the row that is being cleared.

    `lead` is the row at which to compute it, `last` the lowest at which it is read, and `lowest` the lowest on which
    the result depends. It is computed as late as it can be, so that it is stored only if it is read on several rows.
    """
    lead: dict[Plane, int] = {}

    def visit(formula: Plane) -> None:
        if formula not in lead:
            for each in formula.inputs:
                visit(each)
            lead[formula] = -MARGIN

    visit(result)
    lead[result] = 0
    for formula in reversed(lead):
        for each in formula.inputs:
            lead[each] = max(lead[each], lead[formula] + formula.drow)
    for formula in lead:
        if formula.kind == "down":
            lead[formula] = min(lead[each] for each in formula.inputs) - formula.drow
    last, lowest = dict(lead) | {result: 0}, dict.fromkeys(lead, MARGIN) | {result: 0}
    for formula in reversed(lead):
        for each in formula.inputs:
            last[each] = min(last[each], last[formula] + formula.drow if formula.kind == "down" else lead[formula])
            lowest[each] = min(lowest[each], lowest[formula] + formula.drow)
    return lead, last, lowest
