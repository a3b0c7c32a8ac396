"""A plane of 16 x 32 bits in vector registers, and the way to write rules over it in ordinary Python.

Bit `c` of a row is column `c`. The rows lie in two vectors of eight, in registers and in memory alike:

    even:  rows 0 2 4 6 8 10 12 14
    odd:   rows 1 3 5 7 9 11 13 15

Moving a plane by one row then renames one vector and shuffles only the other, and shuffles are the slow step.
LLVM lowers the vectors to whatever the CPU has: SSE2, AVX2, AVX-512 or NEON.
"""

import inspect
import operator
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, models, register_model, type_callable

from minebatch.kernel.jit import Function

ROWS, COLS = 16, 32
LANES = ROWS // 2
INT = ir.IntType(32)
HALF = ir.VectorType(INT, LANES)
WHOLE = ir.ArrayType(HALF, 2)


@dataclass(frozen=True)
class Plane:
    """While a rule is being compiled: a plane whose every operation emits LLVM instructions."""

    builder: Any
    halves: tuple[Any, ...]

    def __and__(self, other: "Plane") -> "Plane":
        return Plane(self.builder, tuple(map(self.builder.and_, self.halves, other.halves)))

    def __or__(self, other: "Plane") -> "Plane":
        return Plane(self.builder, tuple(map(self.builder.or_, self.halves, other.halves)))

    def __invert__(self) -> "Plane":
        return Plane(self.builder, tuple(map(self.builder.not_, self.halves)))

    def at(self, drow: int, dcol: int) -> "Plane":
        """Each cell takes the value of the cell at this offset from it, or false beyond the plane."""
        halves = []
        for parity in (0, 1):
            lanes, source = divmod(parity + drow, 2)
            half = self.halves[source]
            if lanes:
                half = _shift_lanes(self.builder, half, lanes)
            if dcol:
                shift = self.builder.lshr if dcol > 0 else self.builder.shl
                half = shift(half, HALF([abs(dcol)] * LANES))
            halves.append(half)
        return Plane(self.builder, tuple(halves))

    def packed(self) -> Any:
        return cgutils.pack_array(self.builder, self.halves)


def _shift_lanes(builder: Any, half: Any, lanes: int) -> Any:
    """Shift by 128 bits, then pick from that and the original within each 128 bits.

    The fence stops LLVM from merging the two steps into one permute across the vector, which is twice as slow on
    AMD's processors.
    """
    side, places = 4 if lanes > 0 else -4, range(LANES)
    moved = builder.shuffle_vector(half, HALF(None), HALF([p + side if p + side in places else LANES for p in places]))
    if abs(lanes) >= 4:
        return moved if lanes == side else _shift_lanes(builder, moved, lanes - side)
    floats = ir.VectorType(ir.FloatType(), LANES)
    fence = cgutils.get_or_insert_function(
        builder.module, ir.FunctionType(floats, [floats]), "llvm.arithmetic.fence.v8f32"
    )
    moved = builder.bitcast(builder.call(fence, [builder.bitcast(moved, floats)]), HALF)
    picks = [p + lanes if (p + lanes) // 4 == p // 4 else LANES + p + lanes - side for p in places]
    return builder.shuffle_vector(half, moved, HALF(picks))


class _PlaneType(types.Type):
    pass


PLANE = _PlaneType("Plane")


@register_model(_PlaneType)
class _PlaneModel(models.PrimitiveModel):
    def __init__(self, manager: Any, plane: Any) -> None:
        super().__init__(manager, plane, WHOLE)


def plane_rule(rule: Function) -> Function:
    """Let kernels call a function from planes to a plane.

    The function runs once, at compile time, so its loops and sets cost nothing when the kernel runs.
    """
    arity = len(inspect.signature(rule).parameters)

    def typer(*args: Any) -> Any:
        return PLANE if args == (PLANE,) * arity else None

    typer.pysig = inspect.signature(rule)  # type: ignore[attr-defined]
    type_callable(rule)(lambda _: typer)

    @lower_builtin(rule, *[_PlaneType] * arity)
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return rule(*(Plane(builder, tuple(cgutils.unpack_tuple(builder, arg, 2))) for arg in args)).packed()

    return rule


for _operator in (operator.and_, operator.or_, operator.invert):
    plane_rule(_operator)
