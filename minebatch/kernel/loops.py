"""A loop that is compiled just as it is written, and a few that are vectorised."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

from minebatch.kernel.buffer import Int8s, Int64s
from minebatch.kernel.jit import kernel


def short_range(first: int, end: int) -> range:
    """Go through `range(first, end)`, in a loop that LLVM leaves as it is written.

    LLVM would unroll or vectorise a `range`. Over two or three iterations, choosing among the resulting copies of the
    loop costs more than the iterations do, and the copies are slow to compile.
    """
    return range(first, end)


class _ShortRangeType(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("short_range", types.int64)


@register_model(_ShortRangeType)
class _ShortRangeModel(models.StructModel):
    def __init__(self, manager: Any, loop: _ShortRangeType) -> None:
        super().__init__(manager, loop, [("next", types.EphemeralPointer(types.int64)), ("end", types.int64)])


@type_callable(short_range)
def _type_short_range(_: Any) -> Any:
    return lambda first, end: _ShortRangeType()(types.int64, types.int64)


@lower_builtin(short_range, types.int64, types.int64)
def _begin(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [cgutils.alloca_once_value(builder, args[0]), args[1]])


@lower_builtin("iternext", _ShortRangeType)
@iternext_impl(RefType.UNTRACKED)
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    place, end = cgutils.unpack_tuple(builder, args[0], 2)
    value = builder.load(place)
    result.yield_(value)
    result.set_valid(builder.icmp_signed("<", value, end))
    # An empty piece of assembly hides the next value from LLVM, and with it the number of iterations.
    following = builder.add(value, value.type(1))
    builder.store(builder.asm(ir.FunctionType(value.type, [value.type]), "", "=r,0", [following], False), place)


# Each of these loops is a kernel of its own, so that LLVM takes the time to vectorise it only once.


@kernel
def fill(column: Int8s | Int64s, first: int, end: int, value: int) -> None:
    if first + 1 == end:  # LLVM may make a call of `memset` out of the loop, which is slow for one item.
        column[first] = value
    else:
        for place in range(first, end):
            column[place] = value


@kernel
def sum_of(column: Int8s | Int64s, count: int) -> int:
    total = 0
    for place in range(count):
        total += column[place]
    return total


@kernel
def sum_of_products(left: Int64s, right: Int64s, count: int) -> int:
    """The factors must fit in 32 bits, for which there is a quicker instruction."""
    total = 0
    for place in range(count):
        total += (left[place] & 0xFFFFFFFF) * (right[place] & 0xFFFFFFFF)
    return total
