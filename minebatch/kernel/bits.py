"""Bit tricks on int64, for kernels only."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from minebatch.kernel.buffer import Int64s
from minebatch.kernel.jit import inline


def _instruction(arity: int, emit: Callable[..., Any]) -> tuple[Any, Any]:
    return types.int64(*[types.int64] * arity), lambda context, builder, signature, args: emit(builder, *args)


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return _instruction(1, lambda builder, word: builder.ctpop(word))


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of the lowest set bit; 64 if there is none."""
    return _instruction(1, lambda builder, word: builder.cttz(word, ir.IntType(1)(0)))


@intrinsic
def without_lowest(_: Any, word: Any) -> Any:
    return _instruction(1, lambda builder, word: builder.and_(word, builder.sub(word, word.type(1))))


@intrinsic
def shift_right(_: Any, word: Any, places: Any) -> Any:
    """Shift in zeros, where `>>` would copy the sign."""
    return _instruction(2, lambda builder, word, places: builder.lshr(word, places))


@intrinsic
def wrapping_add(_: Any, left: Any, right: Any) -> Any:
    """Add modulo 2**64. With `+`, LLVM may assume that the sum does not overflow."""
    return _instruction(2, lambda builder, left, right: builder.add(left, right))


@intrinsic
def wrapping_multiply(_: Any, left: Any, right: Any) -> Any:
    return _instruction(2, lambda builder, left, right: builder.mul(left, right))


@inline
def scramble(word: int) -> int:
    """SplitMix64's finaliser: a one-to-one map under which near words land far apart."""
    word = wrapping_multiply(word ^ shift_right(word, 30), 0xBF58476D1CE4E5B9 - 2**64)
    word = wrapping_multiply(word ^ shift_right(word, 27), 0x94D049BB133111EB - 2**64)
    return word ^ shift_right(word, 31)


@inline
def put_member(members: Int64s, member: int, present: bool) -> None:
    """Add to or remove from a set of small integers, held 64 to a word."""
    place = member & 63
    members[member >> 6] = members[member >> 6] & ~(1 << place) | int(present) << place


@inline
def next_member(members: Int64s, least: int) -> int:
    """The smallest member that is at least `least`, or -1. The set has a spare word at its end."""
    word = least >> 6
    bits = members[word] & (-1 << (least & 63))
    while not bits:
        word += 1
        if word == len(members):
            return -1
        bits = members[word]
    return word * 64 + lowest_bit(bits)
