"""Calls through an address. The caller is compiled once, and the callee only if a run needs it."""

import ctypes
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from minebatch.kernel.compiler.kernels import Kernel, call_function
from minebatch.kernel.compiler.loader import address_of
from minebatch.kernel.plain import PLAIN, in_python
from minebatch.kernel.struct import Struct

Callback = ctypes.CFUNCTYPE(ctypes.c_int64)


class Routine(Struct):
    """A compiled function from a struct and `ints` integers to an int, bound to its struct.

    `Routine()` does nothing and gives 0.
    """

    code: int
    data: int

    def __init__(self, function: Any = None, struct: Struct | None = None, ints: int = 0) -> None:
        if struct is None or PLAIN:
            return
        args = (struct._numba_type_, *[types.int64] * ints)
        if isinstance(function, Kernel):
            code = function.code_for(args)
            returns, self.code = code.returns, address_of(code)
        else:  # compiled by `njit`, because it calls a user's function
            function.compile(args)
            compiled = function.overloads[args]
            returns = compiled.signature.return_type
            self.code = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        if types.unliteral(returns) != types.int64:
            raise TypeError(f"{function} returns {returns}, not int64")
        self.data = struct._address
        self._kept_alive = function, struct


@intrinsic
def call(_: Any, routine: Any, *ints: Any) -> Any:
    """An exception in the routine reaches Python as it would from a direct call."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code, data = (
            context.get_getattr(routine, name)(context, builder, routine, args[0], name) for name in Routine._fields
        )
        takes = (types.voidptr, *[types.int64] * len(ints))
        values = [builder.inttoptr(data, cgutils.voidptr_t), *cgutils.unpack_tuple(builder, args[1], len(ints))]
        result = cgutils.alloca_once_value(builder, code.type(0))
        with builder.if_then(cgutils.is_not_null(builder, code)):
            function = builder.inttoptr(code, context.call_conv.get_function_type(types.int64, takes).as_pointer())
            builder.store(call_function(context, builder, function, types.int64(*takes), values), result)
        return builder.load(result)

    return types.int64(routine, types.StarArgTuple.from_types([types.int64] * len(ints))), build


@in_python(lambda address: Callback(address)())
@intrinsic
def call_python(_: Any, address: Any) -> Any:
    """Call a `Callback`. ctypes holds the interpreter's lock for as long as it runs."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.call(builder.inttoptr(args[0], ir.FunctionType(ir.IntType(64), []).as_pointer()), [])

    return types.int64(types.int64), build
