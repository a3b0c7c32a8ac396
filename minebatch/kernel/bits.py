"""Bit tricks on int64, for kernels only. The shift, the sum and the product also take a vector (see vectors.py)."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from minebatch.kernel.buffer import Int64s
from minebatch.kernel.jit import inline
from minebatch.kernel.loops import short_range
from minebatch.kernel.plain import PLAIN, in_python, signed, unsigned
from minebatch.kernel.vectors import CPU_FEATURES, LONG, WORDS, call_llvm, in_all_lanes


def _on_words(operands: list[Any], emit: Callable[..., Any]) -> tuple[Any, Any]:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return emit(builder, *(in_all_lanes(builder, arg, args[0].type) for arg in args))

    kinds = [WORDS if operand == WORDS else types.int64 for operand in operands]
    return kinds[0](*kinds), build


@in_python(lambda word: unsigned(word).bit_count())
@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    return _on_words([word], lambda builder, word: builder.ctpop(word))


@in_python(lambda word: unsigned(~word & word - 1).bit_count())
@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """Give the place of the lowest set bit; 64 if there is none."""
    return _on_words([word], lambda builder, word: builder.cttz(word, ir.IntType(1)(0)))


@in_python(lambda word: signed(word & word - 1))
@intrinsic
def without_lowest(_: Any, word: Any) -> Any:
    return _on_words([word], lambda builder, word: builder.and_(word, builder.sub(word, word.type(1))))


@in_python(lambda word, places: signed(unsigned(word) >> int(places)))
@intrinsic
def shift_right(_: Any, word: Any, places: Any) -> Any:
    """Shift in zeros, where `>>` would copy the sign."""
    return _on_words([word, places], lambda builder, word, places: builder.lshr(word, places))


@in_python(lambda left, right: signed(int(left) + int(right)))
@intrinsic
def wrapping_add(_: Any, left: Any, right: Any) -> Any:
    """Add modulo 2**64. With `+`, LLVM may assume that the sum does not overflow."""
    return _on_words([left, right], lambda builder, left, right: builder.add(left, right))


@in_python(lambda left, right: signed(int(left) * int(right)))
@intrinsic
def wrapping_multiply(_: Any, left: Any, right: Any) -> Any:
    return _on_words([left, right], lambda builder, left, right: builder.mul(left, right))


def _packed_by_loop(word: int, mask: int) -> int:
    packed = 0
    for place in short_range(0, count_bits(mask)):
        packed, mask = packed | (word >> lowest_bit(mask) & 1) << place, without_lowest(mask)
    return packed


@intrinsic
def _pext(_: Any, word: Any, mask: Any) -> Any:
    return _on_words([word, mask], lambda builder, *args: call_llvm(builder, "llvm.x86.bmi.pext.64", LONG, *args))


# This gives the bits of a word that lie under a mask, packed together at the low end.
packed_bits: Callable[[int, int], int] = _pext if "+bmi2" in CPU_FEATURES and not PLAIN else inline(_packed_by_loop)


@inline
def scramble(word: int) -> int:
    """Apply SplitMix64's finaliser, a one-to-one map under which near words land far apart."""
    word = wrapping_multiply(word ^ shift_right(word, 30), 0xBF58476D1CE4E5B9 - 2**64)
    word = wrapping_multiply(word ^ shift_right(word, 27), 0x94D049BB133111EB - 2**64)
    return word ^ shift_right(word, 31)


@inline
def put_member(members: Int64s, member: int, present: bool) -> None:
    """Add to or remove from a set of small integers, held 64 to a word."""
    place = member & 63
    members[member >> 6] = members[member >> 6] & ~(1 << place) | int(present) << place


@inline
def count_members(members: Int64s) -> int:
    count = 0
    for word in short_range(0, len(members)):
        count += count_bits(members[word])
    return count
