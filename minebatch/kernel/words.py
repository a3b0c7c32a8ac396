"""A vector of int64s. Code written for one int with the operators and `bits.py` also compiles for a vector."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from minebatch.kernel.buffer import pointer_to
from minebatch.kernel.cpu import VECTOR_BITS

WORD_LANES = VECTOR_BITS // 64
_VECTOR = ir.VectorType(ir.IntType(64), WORD_LANES)


class _WordsType(types.Type):
    pass


WORDS = _WordsType("Words")


@register_model(_WordsType)
class _WordsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, words: Any) -> None:
        super().__init__(manager, words, _VECTOR)


def in_all_lanes(builder: Any, value: Any, vector: Any) -> Any:
    """Copy a value into every lane. A vector is left as it is."""
    if value.type == vector:
        return value
    one = builder.insert_element(vector(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), vector.count)(None))


def _define(operation: Any, instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return WORDS(WORDS, WORDS if right == WORDS else types.int64) if left == WORDS else None

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(args[0], in_all_lanes(builder, args[1], _VECTOR))

    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, _WordsType, types.Any)(build)


for _names in [("and_", "and_"), ("or_", "or_"), ("xor", "xor"), ("lshift", "shl")]:
    _define(getattr(operator, _names[0]), _names[1])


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
def any_word(_: Any, words: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lanes = builder.bitcast(builder.icmp_signed("!=", args[0], _VECTOR(None)), ir.IntType(WORD_LANES))
        return builder.icmp_signed("!=", lanes, lanes.type(0))

    return types.boolean(WORDS), build
