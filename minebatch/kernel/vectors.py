"""Vectors as wide as the CPU's registers, read as lanes of 64 or of 32 bits. No result depends on that width.

Code written for one int64 with the operators and `bits.py` also compiles for `WORDS`, a vector of them.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from minebatch.kernel.buffer import pointer_to

CPU_FEATURES = cpu_target.target_context.codegen().magic_tuple()[2].split(",")
VECTOR_BITS = 512 if "+avx512f" in CPU_FEATURES else 256  # LLVM cuts a vector up where the registers are narrower.
WORD_LANES, VECTOR_LANES = VECTOR_BITS // 64, VECTOR_BITS // 32
INT, LONG = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(LONG, WORD_LANES)


class VectorType(types.Type):
    """numba's type for a value that kernels hold in vector registers. `shape` is its type in LLVM."""

    def __init__(self, name: str, shape: Any) -> None:
        self.shape = shape
        super().__init__(name)


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.shape)


WORDS = VectorType("Words", _VECTOR)


def call_llvm(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Emit a call to one of LLVM's intrinsic functions, whose result has the type `result`."""
    shape = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


def in_all_lanes(builder: Any, value: Any, vector: Any) -> Any:
    """Copy a value into every lane. A vector is left as it is."""
    if value.type == vector:
        return value
    one = builder.insert_element(vector(None), value, INT(0))
    return builder.shuffle_vector(one, one, ir.VectorType(INT, vector.count)(None))


def _define(operation: Any, instruction: str) -> None:
    """Give kernels an operator between a vector and either a vector or an int."""

    def typer(left: Any, right: Any) -> Any:
        return WORDS(WORDS, WORDS if right == WORDS else types.int64) if left == WORDS else None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(args[0], in_all_lanes(builder, args[1], _VECTOR))

    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, WORDS, types.Any)(build)


for _pair in (operator.and_, "and_"), (operator.or_, "or_"), (operator.xor, "xor"), (operator.lshift, "shl"):
    _define(*_pair)
type_callable(operator.invert)(lambda _: lambda words: WORDS if words == WORDS else None)
lower_builtin(operator.invert, WORDS)(lambda context, builder, signature, args: builder.not_(args[0]))


def _place(context: Any, builder: Any, args: Any) -> Any:
    return builder.bitcast(pointer_to(context, builder, args[0], args[1], WORD_LANES), _VECTOR.as_pointer())


@intrinsic
def load_words(_: Any, buffer: Any, first: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_place(context, builder, args), align=8)

    return WORDS(buffer, types.int64), build


@intrinsic
def store_words(_: Any, buffer: Any, first: Any, words: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _place(context, builder, args), align=8)

    return types.none(buffer, types.int64, WORDS), build


@intrinsic
def copies_of(_: Any, word: Any) -> Any:
    return WORDS(types.int64), lambda context, builder, signature, args: in_all_lanes(builder, args[0], _VECTOR)


@intrinsic
def word_in(_: Any, words: Any, lane: Any) -> Any:
    return types.int64(WORDS, types.int64), lambda context, builder, signature, args: builder.extract_element(*args)


@intrinsic
def if_equal(_: Any, left: Any, right: Any, yes: Any, no: Any) -> Any:
    """Lane by lane, `yes` where `left` equals the int `right`, and `no` elsewhere."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed("==", args[0], in_all_lanes(builder, args[1], _VECTOR)), *args[2:])

    return WORDS(WORDS, types.int64, WORDS, WORDS), build


@intrinsic
def shifted_or_gone(_: Any, words: Any, places: Any) -> Any:
    """Shift each lane left by its own number of places. Unless that is from 0 to 63, the lane becomes 0."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", args[1], _VECTOR(64)), builder.shl(*args), _VECTOR(None))

    return WORDS(WORDS, WORDS), build


@intrinsic
def any_word(_: Any, words: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = builder.bitcast(builder.icmp_signed("!=", args[0], _VECTOR(None)), ir.IntType(WORD_LANES))
        return builder.icmp_signed("!=", lanes, lanes.type(0))

    return types.boolean(WORDS), build
