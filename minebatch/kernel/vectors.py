"""Vectors as wide as the CPU's registers, read as lanes of 64 or of 32 bits. No result depends on that width.

Code written for one int64 with the operators and `bits.py` also compiles for `WORDS`, a vector of them.
"""

import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, models, register_model, type_callable

from minebatch.kernel.buffer import BUFFER, pointer_to
from minebatch.kernel.jit import instruction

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


def _define(operation: Any, method: str) -> None:
    """Give kernels an operator between a vector and either a vector or an int."""

    def typer(left: Any, right: Any) -> Any:
        return WORDS(WORDS, WORDS if right == WORDS else types.int64) if left == WORDS else None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, method)(args[0], in_all_lanes(builder, args[1], _VECTOR))

    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, WORDS, types.Any)(build)


for _pair in (operator.and_, "and_"), (operator.or_, "or_"), (operator.xor, "xor"), (operator.lshift, "shl"):
    _define(*_pair)
type_callable(operator.invert)(lambda _: lambda words: WORDS if words == WORDS else None)
lower_builtin(operator.invert, WORDS)(lambda context, builder, signature, args: builder.not_(args[0]))


@instruction(WORDS(BUFFER, types.int64))
def load_words(context: Any, builder: Any, buffer: Any, first: Any) -> Any:
    return builder.load(pointer_to(context, builder, buffer, first, WORD_LANES, _VECTOR), align=8)


@instruction(types.none(BUFFER, types.int64, WORDS))
def store_words(context: Any, builder: Any, buffer: Any, first: Any, words: Any) -> None:
    builder.store(words, pointer_to(context, builder, buffer, first, WORD_LANES, _VECTOR), align=8)


@instruction(WORDS(types.int64))
def copies_of(context: Any, builder: Any, word: Any) -> Any:
    return in_all_lanes(builder, word, _VECTOR)


@instruction(types.int64(WORDS, types.int64))
def word_in(context: Any, builder: Any, words: Any, lane: Any) -> Any:
    return builder.extract_element(words, lane)


@instruction(WORDS(WORDS, types.int64, WORDS, WORDS))
def if_equal(context: Any, builder: Any, left: Any, right: Any, yes: Any, no: Any) -> Any:
    """Lane by lane, `yes` where `left` equals the int `right`, and `no` elsewhere."""
    return builder.select(builder.icmp_signed("==", left, in_all_lanes(builder, right, _VECTOR)), yes, no)


@instruction(WORDS(WORDS, WORDS))
def shifted_or_gone(context: Any, builder: Any, words: Any, places: Any) -> Any:
    """Shift each lane left by its own number of places. Unless that is from 0 to 63, the lane becomes 0."""
    return builder.select(builder.icmp_unsigned("<", places, _VECTOR(64)), builder.shl(words, places), _VECTOR(None))


@instruction(types.boolean(WORDS))
def any_word(context: Any, builder: Any, words: Any) -> Any:
    lanes = builder.bitcast(builder.icmp_signed("!=", words, _VECTOR(None)), ir.IntType(WORD_LANES))
    return builder.icmp_signed("!=", lanes, lanes.type(0))
