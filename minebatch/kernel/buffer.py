"""How a kernel sees an array inside a `Struct`: as a flat buffer, indexed from 0.

A buffer differs from numba's arrays in two ways. A negative index does not wrap, which saves three
instructions an access. And every integer is read as int64, so numba never mixes signed with unsigned
(which it does through float64). Under NUMBA_BOUNDSCHECK=1 every access is checked.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, config, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numba.np.arrayobj import make_array, populate_array
from numpy.typing import NDArray

from minebatch.kernel.jit import instruction
from minebatch.kernel.plain import in_python

Int8s = NDArray[np.int8]
UInt8s = NDArray[np.uint8]
Int32s = NDArray[np.int32]
UInt32s = NDArray[np.uint32]
Int64s = NDArray[np.int64]
Floats = NDArray[np.float64]
BUFFER = types.Any  # in the signature of an `instruction`: a buffer of any items


class BufferType(types.Type):
    def __init__(self, stored: Any) -> None:
        self.stored = stored
        self.item = types.int64 if isinstance(stored, types.Integer) else stored
        super().__init__(f"Buffer_{stored}")


@register_model(BufferType)
class _BufferModel(models.StructModel):
    def __init__(self, manager: Any, buffer: BufferType) -> None:
        super().__init__(manager, buffer, [("data", types.CPointer(buffer.stored)), ("length", types.int64)])


def pointer_to(context: Any, builder: Any, buffer: Any, index: Any, count: int = 1, shape: Any = None) -> Any:
    """Give the address of `count` items from `index` on. With a `shape`, it points to one value of that LLVM type."""
    if config.BOUNDSCHECK:
        length = builder.extract_value(buffer, 1)
        last = builder.add(index, index.type(count - 1))
        outside = builder.or_(builder.icmp_unsigned(">=", index, length), builder.icmp_unsigned(">=", last, length))
        with cgutils.if_unlikely(builder, outside):
            context.call_conv.return_user_exc(builder, IndexError, ("a kernel left its buffer",))
    pointer = builder.gep(builder.extract_value(buffer, 0), [index], inbounds=True)
    return pointer if shape is None else builder.bitcast(pointer, shape.as_pointer())


@type_callable(operator.getitem)
def _type_get(_: Any) -> Any:
    def typer(buffer: Any, index: Any) -> Any:
        return buffer.item(buffer, types.int64) if isinstance(buffer, BufferType) else None

    return typer


@lower_builtin(operator.getitem, BufferType, types.int64)
def _get(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    buffer = signature.args[0]
    return context.cast(builder, builder.load(pointer_to(context, builder, *args)), buffer.stored, buffer.item)


@type_callable(operator.setitem)
def _type_set(_: Any) -> Any:
    def typer(buffer: Any, index: Any, value: Any) -> Any:
        return types.none(buffer, types.int64, buffer.item) if isinstance(buffer, BufferType) else None

    return typer


@lower_builtin(operator.setitem, BufferType, types.int64, types.Any)
def _set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    buffer = signature.args[0]
    value = context.cast(builder, args[2], buffer.item, buffer.stored)
    builder.store(value, pointer_to(context, builder, args[0], args[1]))
    return context.get_dummy_value()


@type_callable(len)
def _type_len(_: Any) -> Any:
    return lambda buffer: types.int64 if isinstance(buffer, BufferType) else None


@lower_builtin(len, BufferType)
def _len(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@in_python(lambda buffer: buffer[0])
@instruction(types.int64(BUFFER))
def read_fresh(context: Any, builder: Any, buffer: Any) -> Any:
    """Read the first item of an int64 buffer that another thread writes. A plain read may be hoisted out of a loop."""
    return builder.load_atomic(pointer_to(context, builder, buffer, ir.IntType(64)(0)), "monotonic", 8)


@in_python(lambda buffer, height, width: buffer[: height * width].reshape(height, width))
@intrinsic
def as_grid(_: Any, buffer: Any, height: Any, width: Any) -> Any:
    """Give the start of a buffer as an ordinary read-only array, `[row, col]`."""
    grid = types.Array(buffer.stored, 2, "C", readonly=True)

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = make_array(grid)(context, builder)
        item = args[2].type(buffer.stored.bitwidth // 8)
        strides = [builder.mul(args[2], item), item]
        populate_array(array, builder.extract_value(args[0], 0), list(args[1:]), strides, item, meminfo=None)
        return array._getvalue()

    return grid(buffer, types.int64, types.int64), build


@intrinsic
def as_buffer(_: Any, array: Any) -> Any:
    """Give a flat contiguous array as a buffer."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = make_array(array)(context, builder, args[0])
        return cgutils.make_anonymous_struct(builder, [parts.data, parts.nitems])

    return (BufferType(array.dtype)(array), build) if array.is_c_contig else None


def aligned_zeros(length: int, dtype: Any) -> NDArray[Any]:
    """Make zeros on cache lines of their own: vector loads do not straddle two, and threads do not share one."""
    size = length * np.dtype(dtype).itemsize
    block = np.zeros(size + 128, np.uint8)
    skip = -block.ctypes.data % 64
    return block[skip : skip + size].view(dtype)
