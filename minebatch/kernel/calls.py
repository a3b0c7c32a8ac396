"""Calls through an address. The caller is compiled once, and the callee only if a run needs it."""

import ctypes
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from minebatch.kernel.jit import call_function, inline
from minebatch.kernel.struct import Struct

Callback = ctypes.CFUNCTYPE(ctypes.c_int64)


class Routine(Struct):
    """A compiled function from one struct to an int, bound to its struct. `Routine()` does nothing and gives 0."""

    code: int
    data: int

    def __init__(self, function: Any = None, struct: Struct | None = None) -> None:
        if struct is None:
            return
        signature, dispatcher = (struct._numba_type_,), getattr(function, "dispatcher", function)
        if signature not in dispatcher.overloads:
            dispatcher.compile(signature)
        compiled = dispatcher.overloads[signature]
        if compiled.signature.return_type not in (types.int64, types.literal(0)):
            raise TypeError(f"{function} returns {compiled.signature.return_type}, not int64")
        self.code = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        self.data = struct._address
        self._kept_alive = function, struct


@inline
def call(routine: Routine) -> int:
    """An exception in the routine reaches Python as it would from a direct call."""
    return _call_kernel(routine.code, routine.data) if routine.code else 0


@intrinsic
def _call_kernel(_: Any, code: Any, data: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        takes = (types.voidptr,)
        function = builder.inttoptr(args[0], context.call_conv.get_function_type(types.int64, takes).as_pointer())
        return call_function(context, builder, function, takes, [builder.inttoptr(args[1], cgutils.voidptr_t)])

    return types.int64(types.int64, types.int64), build


@intrinsic
def call_python(_: Any, address: Any) -> Any:
    """Call a `Callback`. ctypes holds the interpreter's lock for as long as it runs."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.call(builder.inttoptr(args[0], ir.FunctionType(ir.IntType(64), []).as_pointer()), [])

    return types.int64(types.int64), build
