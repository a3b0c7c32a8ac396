"""Moving between grids in memory and vectors: rows into lanes and back, and bits into bytes."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from minebatch.kernel.buffer import pointer_to
from minebatch.kernel.passes import ROW_WORDS, VECTOR_LANES

_INT, _LONG = ir.IntType(32), ir.IntType(64)
_FOUR, _ROWS = ir.VectorType(_INT, 4), ir.VectorType(_INT, VECTOR_LANES)
_BLOCKS = range(0, VECTOR_LANES, 4)


def _transposed(builder: Any, vectors: list[Any]) -> list[Any]:
    """Four vectors, as 4 x 4 blocks side by side. No word leaves its block, which would be slow."""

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
    return builder.shuffle_vector(low, high, ir.VectorType(_INT, 2 * low.type.count)([*range(2 * low.type.count)]))


def _mover(inwards: bool) -> Any:
    @intrinsic
    def move(_: Any, planes: Any, place: Any, words: Any, grids: Any, lane: Any, row: Any) -> Any:
        """Four rows of the grids that start at `words[grids[lane + i]]`, and of `planes` from `place` on."""

        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            planes, place, words, grids, lane, row = args

            def address(buffer: Any, first: Any, offset: Any, vector: Any) -> Any:
                pointer = pointer_to(context, builder, buffer, builder.add(first, offset), vector.count)
                return builder.bitcast(pointer, vector.as_pointer())

            lanes = [builder.add(lane, _LONG(i)) for i in range(VECTOR_LANES)]
            firsts = [builder.load(pointer_to(context, builder, grids, each)) for each in lanes]
            by_grid = [address(words, first, row, _FOUR) for first in firsts]
            by_row = [address(planes, builder.add(place, lane), _LONG(i * ROW_WORDS), _ROWS) for i in range(4)]
            if inwards:
                fours = [builder.load(pointer, align=4) for pointer in by_grid]
                joined = [_joined(builder, fours[i::4]) for i in range(4)]
                stores = list(zip(_transposed(builder, joined), by_row, strict=True))
            else:
                joined = _transposed(builder, [builder.load(pointer, align=4) for pointer in by_row])
                fours = [builder.shuffle_vector(v, v, _FOUR([*range(i, i + 4)])) for i in _BLOCKS for v in joined]
                stores = list(zip(fours, by_grid, strict=True))
            for value, pointer in stores:
                builder.store(value, pointer, align=4)
            return context.get_dummy_value()

        return types.none(planes, types.int64, words, grids, types.int64, types.int64), build

    return move


into_lanes, out_of_lanes = _mover(True), _mover(False)


@intrinsic
def write_bytes(_: Any, out: Any, first: Any, count: Any, digits: Any) -> Any:
    """Write up to 32 numbers. Bit i of the five digits, worth 1, 2, 4, 8 and -16, makes up number i."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bytes_ = ir.VectorType(ir.IntType(8), 32)
        total = bytes_(None)
        for digit, worth in zip(cgutils.unpack_tuple(builder, args[3]), (1, 2, 4, 8, -16), strict=True):
            flags = builder.bitcast(builder.trunc(digit, _INT), ir.VectorType(ir.IntType(1), 32))
            total = builder.or_(total, builder.select(flags, bytes_(worth), bytes_(None)))
        pointer_to(context, builder, args[0], builder.sub(builder.add(args[1], args[2]), _LONG(1)))  # for its check
        target = pointer_to(context, builder, args[0], args[1])
        cgutils.raw_memcpy(builder, target, cgutils.alloca_once_value(builder, total), args[2], 1)
        return context.get_dummy_value()

    return types.none(out, types.int64, types.int64, types.UniTuple(types.int64, 5)), build
