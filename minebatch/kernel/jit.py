"""The two decorators that compile kernels.

Kernels release the interpreter's lock, and run without numba's runtime: they cannot allocate, and they pay for no
atomic reference counts. Each kernel is compiled once for a list of argument types and cached on its own; Python, other
kernels and `Routine`s all call that one copy.
"""

import sys
from collections.abc import Callable
from functools import cache, cached_property, partial, update_wrapper
from typing import Any, TypeVar, cast

from numba import _dynfunc
from numba.core import cgutils, config, imputils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.templates import AbstractTemplate, Signature
from numba.extending import lower_builtin

from minebatch.errors import InputError
from minebatch.kernel.compiler import ENVIRONMENT, Code, Linkable, compile_function, compile_wrapper
from minebatch.kernel.loader import address_of, obtain, symbol_for
from minebatch.kernel.stamps import code_hash, stamp

if config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT is set, but the kernels cannot run as plain Python; unset it")

Function = TypeVar("Function", bound=Callable[..., Any])

_linkable = cache(Linkable)


def kernel(function: Function, variant: str = "") -> Function:
    """Compile a function for Python and for other kernels to call. One that calls itself must return an int.

    A closure needs a `variant` that tells it from every other closure of that function, in any process.
    """
    return cast(Function, Kernel(function, always_inline=False, variant=variant))


def inline(function: Function) -> Function:
    """Like `kernel`, but the code is copied into the kernels that call it, which a `kernel`'s never is."""
    return cast(Function, Kernel(function, always_inline=True))


class Kernel:
    def __init__(self, function: Any, always_inline: bool, variant: str = "") -> None:
        if function.__closure__ and not variant:
            raise TypeError(f"the cache could not tell the closures of {function.__qualname__} apart")
        update_wrapper(self, function)
        self._function, self._always_inline = function, always_inline
        self._callable: dict[tuple[Any, ...], Code | None] = {}  # by argument types; None while it is being compiled
        self._name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        held = _sources_of([cell.cell_contents for cell in function.__closure__ or ()])
        self._source = function.__module__, stamp(function.__module__), code_hash(function.__code__), variant, held
        lower_builtin(self, types.VarArg(types.Any))(self._lower_call)

    def __call__(self, *args: Any) -> Any:
        return self._dispatcher(*args)

    def __get__(self, struct: Any, _: Any) -> Any:
        return self if struct is None else partial(self, struct)

    def __repr__(self) -> str:
        return f"<kernel {self._name}>"

    def code_for(self, args: tuple[Any, ...], inline: bool = False) -> Code:
        symbol = symbol_for(self._name, self._source, args, inline)
        return obtain(symbol, partial(self._compile, args, symbol, inline))

    def _compile(self, args: tuple[Any, ...], symbol: str, inline: bool) -> Code:
        self._callable[args] = None
        try:
            return compile_function(self._function, args, symbol, inline)
        finally:
            del self._callable[args]

    def signature_for(self, args: Any) -> Any:
        args = tuple(map(types.unliteral, args))  # or each constant argument would be compiled for
        code = self._callee(args)
        return Signature(code.returns if code else types.int64, args, None)

    def _callee(self, args: tuple[Any, ...]) -> Code | None:
        if args not in self._callable:
            self._callable[args] = self.code_for(args, self._always_inline)
        return self._callable[args]

    def _lower_call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = self._callee(signature.args)
        if code is None:
            if (context.fndesc.qualname, context.fndesc.restype) != (self._function.__qualname__, types.int64):
                raise TypeError(f"{self} may come back to itself only directly, and must then return an int")
            return call_function(context, builder, builder.function, signature, args)
        if code.bitcode:
            context.add_linking_libs([_linkable(code.bitcode)])
        shape = context.call_conv.get_function_type(signature.return_type, signature.args)
        function = cgutils.get_or_insert_function(builder.module, shape, code.symbol)
        return call_function(context, builder, function, signature, args)

    @cached_property
    def _numba_type_(self) -> Any:
        class Call(AbstractTemplate):
            key = self

            def generic(self, args: Any, kws: Any) -> Any:
                return type(self).key.signature_for(args)

        return types.Function(Call)

    @cached_property
    def _dispatcher(self) -> Any:
        return _Dispatcher(self)


def _sources_of(value: Any) -> Any:
    """The sources of the kernels that a closure holds, since its own module need not import theirs."""
    if isinstance(value, tuple | list):
        return [source for source in map(_sources_of, value) if source]
    return value._source if isinstance(value, Kernel) else None


def call_function(context: Any, builder: Any, function: Any, signature: Any, args: Any) -> Any:
    """Emit a call to compiled code, passing any exception on."""
    status, result = context.call_conv.call_function(builder, function, signature.return_type, signature.args, args)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return imputils.fix_returning_optional(context, builder, signature, status, result)


class _Dispatcher(CPUDispatcher):
    """numba's quick choice of code by the types of Python's arguments, over code that is ours."""

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel._function, targetoptions={"nopython": True})
        self._kernel = kernel
        self._entries: dict[tuple[Any, ...], Any] = {}

    @global_compiler_lock
    def compile(self, args: tuple[Any, ...]) -> Any:
        if args not in self._entries:
            name, module = self.py_func.__name__, sys.modules[self.py_func.__module__]
            symbol = symbol_for(self._kernel._name, self._kernel._source, args, "from Python")
            wrapper = obtain(symbol, lambda: compile_wrapper(self._kernel.code_for(args), args, symbol))
            address, environment = address_of(wrapper), Environment(vars(module))
            cpu_target.target_context.codegen().set_env(symbol + ENVIRONMENT, environment)
            self._entries[args] = _dynfunc.make_function(module, name, "", address, environment, None)
            self._insert([arg._code for arg in args], self._entries[args], False)
        return self._entries[args]
