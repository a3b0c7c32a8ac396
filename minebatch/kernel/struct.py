"""Objects that Python builds and kernels take by pointer.

numba's own choices do not serve: a named tuple is copied field by field at each call, a `jitclass` cannot be
cached, and a `StructRef` counts references. A `Struct` subclass declares its fields by annotation:

    int, float, bool     read and written by both sides; zero at first
    Int32s, Floats, …    a flat contiguous array (see buffer.py); only Python can replace it
    another Struct       likewise

Attributes that begin with an underscore are Python's alone.
Methods marked `@kernel` or `@inline` can be called from kernels, so one kernel can serve several classes.
"""

import inspect
import typing
from typing import Any, ClassVar, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.core import types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, signature
from numba.extending import NativeValue, models, register_model, unbox

from minebatch.kernel.buffer import BufferType, Int64s, aligned_zeros
from minebatch.kernel.compiler.kernels import Kernel
from minebatch.kernel.compiler.stamps import stamp
from minebatch.kernel.plain import PLAIN, PlainBuffer

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean}


class _Field(NamedTuple):
    word: int  # its place in the block, in 8-byte words
    numba_type: Any
    kind: Any  # int, float, bool, Struct, or the dtype of an array


class Struct:
    _fields: ClassVar[dict[str, _Field]]
    _words: ClassVar[int]
    _numba_type_: ClassVar["StructType"]
    _replaced_midway = False  # whether a kernel may call Python to replace its arrays
    _block: Int64s
    _address: int

    def __init_subclass__(cls) -> None:
        cls._fields, cls._words, cls._numba_type_ = {}, 0, StructType(cls)
        for name, hint in inspect.get_annotations(cls).items():
            if hint in _SCALARS:
                field = _Field(cls._words, _SCALARS[hint], hint)
            elif typing.get_args(hint):
                dtype = _dtype_of(hint)
                field = _Field(cls._words, BufferType(numba.from_dtype(dtype)), dtype)
            else:
                field = _Field(cls._words, hint._numba_type_, Struct)
            cls._fields[name] = field
            cls._words += 2 if isinstance(field.numba_type, BufferType) else 1

    def __new__(cls, *args: Any, **kwargs: Any) -> typing.Self:
        self = super().__new__(cls)
        self._block = aligned_zeros(cls._words, np.int64)
        self._address = self._block.ctypes.data
        return self

    if not typing.TYPE_CHECKING:  # hidden, so that mypy still reports a misspelt field

        def __setattr__(self, name: str, value: Any) -> None:
            if name[0] != "_":
                word, _, kind = self._fields[name]
                if PLAIN and kind in _SCALARS:  # No compiled code reads the block, and this is quicker.
                    self.__dict__[name] = kind(value)
                    return
                if kind is int or kind is bool:
                    self._block[word] = value
                    return
                if kind is float:
                    self._block.view(np.float64)[word] = value
                    return
                if kind is Struct:
                    self._block[word] = value._address
                elif value.dtype == kind and value.ndim == 1 and value.flags.c_contiguous:
                    self._block[word], self._block[word + 1] = value.ctypes.data, len(value)
                    value = value.view(PlainBuffer) if PLAIN else value
                else:
                    raise TypeError(f"{name} must be a flat contiguous array of {kind}")
            self.__dict__[name] = value  # This keeps the value alive, and serves Python's reads.

        def __getattr__(self, name: str) -> Any:
            word, _, kind = self._fields.get(name, (0, None, None))
            if kind is float:
                return self._block.view(np.float64).item(word)
            if kind is int or kind is bool:
                return kind(self._block.item(word))
            raise AttributeError(name)


def _dtype_of(hint: Any) -> np.dtype[Any]:
    while arguments := typing.get_args(hint):  # NDArray[item] may stand for ndarray[shape, dtype[item]]
        hint = arguments[-1]
    return np.dtype(hint)


class StructType(types.Type):
    def __init__(self, cls: type[Struct]) -> None:
        self.cls = cls
        # The stamp makes code for this type stale when the class changes, even in a module that does not import it.
        super().__init__(f"{cls.__module__}.{cls.__qualname__}_{stamp(cls.__module__)}")


register_model(StructType)(models.OpaqueModel)


@unbox(StructType)
def _unbox(_: Any, struct: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(struct, "_address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(pointer)


@infer_getattr
class _Attributes(AttributeTemplate):
    key = StructType

    def generic_resolve(self, struct: StructType, name: str) -> Any:
        if name in struct.cls._fields:
            return struct.cls._fields[name].numba_type
        method: Any = vars(struct.cls).get(name)
        if not isinstance(method, Kernel):
            return None

        class Method(AbstractTemplate):
            key = method

            def generic(self, args: Any, kws: Any) -> Any:
                whole = method.signature_for((struct, *args))
                return signature(whole.return_type, *whole.args[1:], recvr=struct)

        return types.BoundFunction(Method, struct)


def _slot(context: Any, builder: Any, struct: Any, field: _Field) -> Any:
    place = builder.gep(struct, [ir.IntType(64)(8 * field.word)], inbounds=True)
    return builder.bitcast(place, context.get_data_type(field.numba_type).as_pointer())


@lower_getattr_generic(StructType)
def _get(context: Any, builder: Any, struct_type: StructType, struct: Any, name: str) -> Any:
    field = struct_type.cls._fields[name]
    slot = _slot(context, builder, struct, field)
    if field.numba_type in _SCALARS.values():
        return context.unpack_value(builder, field.numba_type, slot)
    # No kernel changes a pointer field. Saying so lets LLVM keep it in a register across stores.
    value = builder.load(slot)
    if not struct_type.cls._replaced_midway:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_setattr_generic(StructType)
def _set(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    field = signature.args[0].cls._fields[name]
    if field.numba_type not in _SCALARS.values():
        raise TypeError(f"a kernel cannot replace the field {name}")
    value = context.cast(builder, args[1], signature.args[1], field.numba_type)
    context.pack_value(builder, field.numba_type, value, _slot(context, builder, args[0], field))
