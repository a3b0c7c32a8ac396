"""Moving between grids in memory and vectors: rows into lanes and back, lanes among themselves, and bits into bytes."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from minebatch.kernel.bits import shift_right
from minebatch.kernel.buffer import BUFFER, Int64s, pointer_to
from minebatch.kernel.jit import instruction, kernel
from minebatch.kernel.loops import short_range
from minebatch.kernel.vectors import (
    CPU_FEATURES,
    INT,
    LONG,
    VECTOR_LANES,
    WORD_LANES,
    WORDS,
    call_llvm,
    in_all_lanes,
    load_words,
    store_words,
)

_FOUR, _ROWS = ir.VectorType(INT, 4), ir.VectorType(INT, VECTOR_LANES)
_BLOCKS = range(0, VECTOR_LANES, 4)
# The instruction that puts a vector's lanes in any order, or "" if the CPU has none.
_PERMUTE = "llvm.x86.avx512.permvar.si.512" if VECTOR_LANES == 16 else "llvm.x86.avx2.permd" * ("+avx2" in CPU_FEATURES)


def _transposed(builder: Any, vectors: list[Any]) -> list[Any]:
    """Transpose four vectors, as 4 x 4 blocks side by side. No word leaves its block, which would be slow."""

    def mixed(a: Any, b: Any, picks: tuple[int, ...]) -> Any:
        """In each block, picks 0 to 3 are the words of `a`, and 4 to 7 those of `b`."""
        places = [block + pick % 4 + pick // 4 * VECTOR_LANES for block in _BLOCKS for pick in picks]
        return builder.shuffle_vector(a, b, _ROWS(places))

    pairs = [[mixed(vectors[i], vectors[i + 1], picks) for i in (0, 2)] for picks in [(0, 4, 1, 5), (2, 6, 3, 7)]]
    return [mixed(a, b, picks) for a, b in pairs for picks in [(0, 1, 4, 5), (2, 3, 6, 7)]]


def _joined(builder: Any, vectors: list[Any]) -> Any:
    if len(vectors) == 1:
        return vectors[0]
    low, high = _joined(builder, vectors[: len(vectors) // 2]), _joined(builder, vectors[len(vectors) // 2 :])
    return builder.shuffle_vector(low, high, ir.VectorType(INT, 2 * low.type.count)([*range(2 * low.type.count)]))


def _four_rows(context: Any, builder: Any, args: Any) -> tuple[list[Any], list[Any]]:
    """Give the addresses of four rows: in each grid, and in the lanes."""
    lanes, place, row_words, words, starts, row = args[:6]

    def address(buffer: Any, first: Any, offset: Any, vector: Any) -> Any:
        return pointer_to(context, builder, buffer, builder.add(first, offset), vector.count, vector)

    places = map(LONG, range(VECTOR_LANES))
    by_grid = [address(words, builder.load(pointer_to(context, builder, starts, at)), row, _FOUR) for at in places]
    rows = [builder.mul(builder.add(row, LONG(i)), row_words) for i in range(4)]
    return by_grid, [address(lanes, place, offset, _ROWS) for offset in rows]


def _spread(builder: Any, word: Any) -> Any:
    return in_all_lanes(builder, builder.trunc(word, INT), _ROWS)


@intrinsic
def into_lanes(
    _: Any, lanes: Any, place: Any, row_words: Any, words: Any, starts: Any, row: Any, shift: Any, kept: Any
) -> Any:
    """Put four rows, from `row` on, of the grids at `words[starts[lane]]` into the vector at `lanes[place]`.

    The rows are shifted left by `shift` bits. Of what the vector held before, the bits in the mask `kept` stay.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        (by_grid, by_row), shift, kept = _four_rows(context, builder, args), *(_spread(builder, a) for a in args[6:])
        fours = [builder.load(pointer, align=4) for pointer in by_grid]
        rows = _transposed(builder, [_joined(builder, fours[i::4]) for i in range(4)])
        for row, pointer in zip(rows, by_row, strict=True):
            beside = builder.and_(builder.load(pointer, align=4), kept)
            builder.store(builder.or_(beside, builder.shl(row, shift)), pointer, align=4)

    return types.none(lanes, types.int64, types.int64, words, starts, *[types.int64] * 3), build


@intrinsic
def out_of_lanes(
    _: Any, lanes: Any, place: Any, row_words: Any, words: Any, starts: Any, row: Any, shift: Any, kept: Any
) -> Any:
    """Undo `into_lanes`: shift the rows down, and write the columns that are `kept`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        (by_grid, by_row), shift, kept = _four_rows(context, builder, args), *(_spread(builder, a) for a in args[6:])
        rows = [builder.and_(builder.lshr(builder.load(pointer, align=4), shift), kept) for pointer in by_row]
        joined = _transposed(builder, rows)
        fours = [builder.shuffle_vector(v, v, _FOUR([*range(i, i + 4)])) for i in _BLOCKS for v in joined]
        for value, pointer in zip(fours, by_grid, strict=True):
            builder.store(value, pointer, align=4)

    return types.none(lanes, types.int64, types.int64, words, starts, *[types.int64] * 3), build


@kernel
def transpose_bits(vectors: Int64s) -> None:
    """Transpose 64 x 64 bits in each lane of every 64 vectors, by swapping ever smaller blocks."""
    for square in short_range(0, len(vectors) // (64 * WORD_LANES)):
        step, mask = 32, 0xFFFFFFFF
        for _ in range(6):
            for turn in range(32):
                row = 64 * square + turn + (turn & -step)
                upper, lower = load_words(vectors, WORD_LANES * row), load_words(vectors, WORD_LANES * (row + step))
                swapped = (shift_right(upper, step) ^ lower) & mask
                store_words(vectors, WORD_LANES * row, upper ^ swapped << step)
                store_words(vectors, WORD_LANES * (row + step), lower ^ swapped)
            step, mask = step >> 1, mask ^ mask << (step >> 1)


# For each set of eight lanes, as a byte: its members first, in order.
ORDERS = np.argsort(~np.arange(256)[:, None] >> np.arange(8) & 1, kind="stable").astype(np.uint32).ravel()


@instruction(WORDS(BUFFER, types.int64))
def order_of(context: Any, builder: Any, orders: Any, chosen: Any) -> Any:
    """Give the order for `reordered` that brings the chosen lanes to the front. `orders` is ORDERS."""
    if VECTOR_LANES == 8:
        return builder.load(pointer_to(context, builder, orders, builder.mul(chosen, LONG(8)), 8, WORDS.shape), align=4)
    flags = builder.bitcast(builder.trunc(chosen, ir.IntType(16)), ir.VectorType(ir.IntType(1), 16))
    compress = "llvm.x86.avx512.mask.compress.v16i32"
    return builder.bitcast(call_llvm(builder, compress, _ROWS, _ROWS([*range(16)]), _ROWS(None), flags), WORDS.shape)


@instruction(WORDS(WORDS, WORDS))
def reordered(context: Any, builder: Any, vector: Any, order: Any) -> Any:
    """Reorder lanes of 32 bits, so that lane i takes lane `order[i]`."""
    vector, order = builder.bitcast(vector, _ROWS), builder.bitcast(order, _ROWS)
    if _PERMUTE:
        return builder.bitcast(call_llvm(builder, _PERMUTE, _ROWS, vector, order), WORDS.shape)
    result = _ROWS(None)
    for lane in map(INT, range(VECTOR_LANES)):
        taken = builder.extract_element(vector, builder.extract_element(order, lane))
        result = builder.insert_element(result, taken, lane)
    return builder.bitcast(result, WORDS.shape)


def _flags(builder: Any, word: Any) -> Any:
    return builder.bitcast(builder.trunc(word, INT), ir.VectorType(ir.IntType(1), 32))


def _store_some(context: Any, builder: Any, out: Any, first: Any, count: Any, values: Any) -> None:
    """Store the first `count` of 32 values, from `out[first]` on."""
    bits = values.type.element.width
    pointer_to(context, builder, out, builder.sub(builder.add(first, count), LONG(1)))  # a bounds check
    target = pointer_to(context, builder, out, first)
    if "+avx512bw" in CPU_FEATURES:  # Only then is there an instruction that stores some of a vector's bytes.
        wanted = _flags(builder, builder.sub(builder.shl(LONG(1), count), LONG(1)))
        target = builder.bitcast(target, values.type.as_pointer())
        call_llvm(builder, f"llvm.masked.store.v32i{bits}.p0", ir.VoidType(), values, target, INT(1), wanted)
    else:
        cgutils.raw_memcpy(builder, target, cgutils.alloca_once_value(builder, values), count, bits // 8)


@instruction(types.none(BUFFER, types.int64, types.int64, types.UniTuple(types.int64, 8), types.int64, types.int64))
def write_counts(context: Any, builder: Any, out: Any, first: Any, count: Any, words: Any, twos: Any, ones: Any) -> Any:
    """Write up to 32 bytes, each from its own bit of some words.

    A byte is the number of the eight `words` that have its bit. It is instead -2 where `twos` has that, and -1 where
    `ones` has.
    """
    total = (bytes_ := ir.VectorType(ir.IntType(8), 32))(None)
    for word in cgutils.unpack_tuple(builder, words):
        total = builder.select(_flags(builder, word), builder.add(total, bytes_(1)), total)
    for word, value in (twos, -2), (ones, -1):
        total = builder.select(_flags(builder, word), bytes_(value), total)
    _store_some(context, builder, out, first, count, total)


@intrinsic
def write_numbers(_: Any, out: Any, first: Any, count: Any, words: Any, start: Any, step: Any, digits: Any) -> Any:
    """Write up to 32 numbers, less one. Their binary digits, highest first, are in every `step`th word from `start`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        numbers = ir.VectorType(ir.IntType(out.stored.bitwidth), 32)
        total = cgutils.alloca_once_value(builder, numbers(None))
        with cgutils.for_range(builder, args[6]) as digit:
            place = builder.add(args[4], builder.mul(args[5], digit.index))
            word = builder.zext(builder.load(pointer_to(context, builder, args[3], place)), LONG)
            twice = builder.shl(builder.load(total), numbers(1))
            builder.store(builder.select(_flags(builder, word), builder.add(twice, numbers(1)), twice), total)
        _store_some(context, builder, args[0], args[1], args[2], builder.sub(builder.load(total), numbers(1)))

    return types.none(out, types.int64, types.int64, words, *[types.int64] * 3), build


@instruction(WORDS(WORDS))
def bits_in_lanes(context: Any, builder: Any, vector: Any) -> Any:
    """Give the number of set bits in each lane of 32."""
    counts = call_llvm(builder, f"llvm.ctpop.v{VECTOR_LANES}i32", _ROWS, builder.bitcast(vector, _ROWS))
    return builder.bitcast(counts, WORDS.shape)
