"""A plane of 16 x 32 bits in vector registers, and the code for a formula over such planes.

Bit `c` of a row is column `c`. With AVX-512 the rows lie in one vector, in order. Otherwise they lie in two vectors of
eight, in registers and in memory alike:

    even:  rows 0 2 4 6 8 10 12 14
    odd:   rows 1 3 5 7 9 11 13 15

Moving a plane by one row then renames one vector and shuffles only the other, and shuffles are the slow step.
LLVM lowers those to whatever the CPU has: SSE2, AVX2 or NEON.
"""

import operator
from functools import cache, reduce
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, type_callable

from minebatch.kernel.buffer import BUFFER, pointer_to
from minebatch.kernel.formula import Plane, input_plane
from minebatch.kernel.jit import inline, instruction
from minebatch.kernel.plain import in_python
from minebatch.kernel.vectors import INT, LONG, VECTOR_LANES, VectorType, call_llvm

ROWS, COLS = 16, 32
PARTS = ROWS // VECTOR_LANES  # the vectors of a plane
PART = ir.VectorType(INT, VECTOR_LANES)
WHOLE = ir.ArrayType(PART, PARTS)
PLANE = VectorType("Plane", WHOLE)


def _emit(builder: Any, result: Plane, inputs: list[Any]) -> Any:
    """Emit a formula's code. A shift brings in zeros from beyond the plane."""

    @cache
    def part_of(formula: Plane, part: int) -> Any:
        if formula.kind == "input":
            return builder.extract_value(inputs[formula.number], part)
        lanes, source = divmod(part + formula.drow, PARTS)
        values = [part_of(each, source) for each in formula.inputs]
        if formula.kind == "down":
            return _shift_lanes(builder, values[0], lanes) if lanes else values[0]
        if formula.kind == "across":
            return (builder.lshr if formula.number > 0 else builder.shl)(values[0], PART(abs(formula.number)))
        return getattr(builder, formula.kind + "_")(*values)

    return cgutils.pack_array(builder, [part_of(result, part) for part in range(PARTS)])


def _shift_lanes(builder: Any, part: Any, lanes: int) -> Any:
    """With two parts, shift by 128 bits, and then pick from that and the original within each 128 bits.

    The fence stops LLVM from merging the two steps into one permute across the vector, which is twice as slow on
    AMD's processors.
    """
    step, count, places = lanes if PARTS == 1 else 4 if lanes > 0 else -4, VECTOR_LANES, range(VECTOR_LANES)
    moved = builder.shuffle_vector(part, PART(None), PART([p + step if p + step in places else count for p in places]))
    if abs(lanes) >= abs(step):
        return moved if lanes == step else _shift_lanes(builder, moved, lanes - step)
    floats = ir.VectorType(ir.FloatType(), count)
    fenced = call_llvm(builder, "llvm.arithmetic.fence.v8f32", floats, builder.bitcast(moved, floats))
    picks = [p + lanes if (p + lanes) // 4 == p // 4 else count + p + lanes - step for p in places]
    return builder.shuffle_vector(part, builder.bitcast(fenced, PART), PART(picks))


def window_code(formula: Plane) -> Any:
    """Give a function for kernels to call, from the formula's input planes to its value."""

    @intrinsic
    def compute(_: Any, *planes: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _emit(builder, formula, cgutils.unpack_tuple(builder, args[0]))

        return PLANE(types.StarArgTuple.from_types(planes)), build

    return compute


def _define(operation: Any, arity: int) -> None:
    """Give kernels an operator on planes."""
    formula = operation(*map(input_plane, range(arity)))
    typers = {1: lambda a: PLANE if a == PLANE else None, 2: lambda a, b: PLANE if a == b == PLANE else None}
    type_callable(operation)(lambda _: typers[arity])
    lower_builtin(operation, *[PLANE] * arity)(lambda context, builder, _, args: _emit(builder, formula, args))


_define(operator.and_, 2)
_define(operator.or_, 2)
_define(operator.invert, 1)


@inline
def row_slot(plane: int, row: int) -> int:
    """Give where a uint32 buffer of planes holds one row of one plane."""
    return plane * ROWS + (row & PARTS - 1) * VECTOR_LANES + (row >> PARTS - 1)


@in_python(lambda buffer, plane: int.from_bytes(buffer[ROWS * plane : ROWS * (plane + 1)], "little"))
@instruction(PLANE(BUFFER, types.int64))
def load(context: Any, builder: Any, buffer: Any, plane: Any) -> Any:
    return builder.load(pointer_to(context, builder, buffer, builder.mul(plane, LONG(ROWS)), ROWS, WHOLE), align=4)


@instruction(PLANE(BUFFER, types.int64))
def load_rows(context: Any, builder: Any, buffer: Any, first: Any) -> Any:
    """Load a plane from 16 words that are its rows in order."""
    whole = builder.load(pointer_to(context, builder, buffer, first, ROWS, WHOLE), align=4)
    rows = cgutils.unpack_tuple(builder, whole, PARTS)
    parts = [builder.shuffle_vector(rows[0], rows[-1], PART([*range(part, ROWS, PARTS)])) for part in range(PARTS)]
    return cgutils.pack_array(builder, parts)


def _store_in_python(buffer: Any, plane: int, value: int) -> None:
    """In plain Python a plane is an int of 512 bits."""
    buffer[ROWS * plane : ROWS * (plane + 1)] = memoryview(value.to_bytes(4 * ROWS, "little")).cast("I")


@in_python(_store_in_python)
@instruction(types.none(BUFFER, types.int64, PLANE))
def store(context: Any, builder: Any, buffer: Any, plane: Any, value: Any) -> None:
    builder.store(value, pointer_to(context, builder, buffer, builder.mul(plane, LONG(ROWS)), ROWS, WHOLE), align=4)


@in_python(bool)
@instruction(types.boolean(PLANE))
def any_cell(context: Any, builder: Any, plane: Any) -> Any:
    joined = reduce(builder.or_, cgutils.unpack_tuple(builder, plane, PARTS))
    bits = builder.bitcast(joined, ir.IntType(32 * VECTOR_LANES))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


@in_python(int.bit_count)
@instruction(types.int64(PLANE))
def count_cells(context: Any, builder: Any, plane: Any) -> Any:
    parts, kind = cgutils.unpack_tuple(builder, plane, PARTS), f"v{VECTOR_LANES}i32"
    counts = reduce(builder.add, [call_llvm(builder, f"llvm.ctpop.{kind}", PART, part) for part in parts])
    return builder.zext(call_llvm(builder, f"llvm.vector.reduce.add.{kind}", INT, counts), LONG)
