"""Calls through an address. The caller is compiled once, and the callee only if a run needs it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.extending import intrinsic

from minebatch.kernel.buffer import Int64s, pointer_to
from minebatch.kernel.compiler.kernels import Kernel, call_function
from minebatch.kernel.compiler.loader import address_of
from minebatch.kernel.plain import PLAIN, in_python
from minebatch.kernel.struct import Struct


class Routine(Struct):
    """A compiled function that gives an int, bound to the struct that is its first argument.

    `takes` are the classes of its other arguments, each `int` or a `Struct`. `DO_NOTHING` does nothing and gives 0.
    """

    code: int  # the function's address, or 0
    data: int  # the struct's address

    def __init__(self, function: Any = None, struct: Struct | None = None, *takes: Any) -> None:
        self._function, self._struct = function, struct
        if struct is None or PLAIN:
            return
        args = (struct._numba_type_, *(types.int64 if kind is int else kind._numba_type_ for kind in takes))
        if isinstance(function, Kernel):
            code = function.code_for(args)
            returns, self.code = code.returns, address_of(code)
        else:  # It was compiled by `njit`, because it calls a user's function.
            function.compile(args)
            compiled = function.overloads[args]
            returns = compiled.signature.return_type
            self.code = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
        if types.unliteral(returns) != types.int64:
            raise TypeError(f"{function} returns {returns}, not int64")
        self.data = struct._address


DO_NOTHING = Routine()


class Routines(Struct):
    """A list of routines that take the same arguments."""

    count: int
    codes: Int64s
    structs: Int64s

    def __init__(self, routines: Sequence[Routine]) -> None:
        self._routines, self.count = routines, len(routines)
        self.codes = np.array([routine.code for routine in routines], np.int64)
        self.structs = np.array([routine.data for routine in routines], np.int64)


def _emit_call(context: Any, builder: Any, code: Any, data: Any, kinds: Any, arguments: Any) -> Any:
    takes = (types.voidptr, *kinds)
    values = [builder.inttoptr(data, cgutils.voidptr_t), *cgutils.unpack_tuple(builder, arguments, len(kinds))]
    function = builder.inttoptr(code, context.call_conv.get_function_type(types.int64, takes).as_pointer())
    return call_function(context, builder, function, types.int64(*takes), values)


def _fields(context: Any, builder: Any, kind: Any, struct: Any, *names: str) -> list[Any]:
    return [context.get_getattr(kind, name)(context, builder, kind, struct, name) for name in names]


def _passed(arguments: Any) -> Any:
    return types.StarArgTuple.from_types([types.int64 if isinstance(a, types.Integer) else a for a in arguments])


@in_python(lambda routine, *given: routine._function(routine._struct, *given) if routine._function else 0)
@intrinsic
def call(_: Any, routine: Any, *arguments: Any) -> Any:
    """Call a routine. An exception in the routine reaches Python as it would from a direct call."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code, data = _fields(context, builder, routine, args[0], "code", "data")
        result = cgutils.alloca_once_value(builder, code.type(0))
        with builder.if_then(cgutils.is_not_null(builder, code)):
            builder.store(_emit_call(context, builder, code, data, signature.args[1], args[1]), result)
        return builder.load(result)

    return types.int64(routine, _passed(arguments)), build


@in_python(lambda routines, place, *given: call(routines._routines[place], *given))
@intrinsic
def call_nth(_: Any, routines: Any, place: Any, *arguments: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lists = _fields(context, builder, routines, args[0], "codes", "structs")
        code, data = (builder.load(pointer_to(context, builder, each, args[1])) for each in lists)
        return _emit_call(context, builder, code, data, signature.args[2], args[2])

    return types.int64(routines, types.int64, _passed(arguments)), build
