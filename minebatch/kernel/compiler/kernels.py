"""What `@kernel` and `@inline` make of a function: an object that Python and numba can both call.

Each kernel is compiled once for a list of argument types and cached on its own. Python, other kernels and `Routine`s
all call that one copy.
"""

import re
import sys
from functools import cache, cached_property, partial, update_wrapper
from typing import Any

from numba import _dynfunc
from numba.core import cgutils, imputils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.environment import Environment
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.templates import AbstractTemplate, Signature
from numba.extending import lower_builtin

from minebatch.kernel.compiler.emit import ENVIRONMENT, PREFIX, Code, Linkable, compile_function, compile_wrapper
from minebatch.kernel.compiler.loader import address_of, obtain, symbol_for
from minebatch.kernel.compiler.stamps import code_hash, stamp

_linkable = cache(Linkable)


class Kernel:
    def __init__(self, function: Any, always_inline: bool, variant: str = "", name: str = "") -> None:
        if function.__closure__ and not variant:
            raise TypeError(f"the cache could not tell the closures of {function.__qualname__} apart")
        update_wrapper(self, function)
        self._function, self._always_inline = function, always_inline
        self._callable: dict[tuple[Any, ...], Code | None] = {}  # by argument types; None while it is being compiled
        name = name or f"{function.__module__}.{function.__qualname__}" + f"[{variant[:40]}]" * bool(variant)
        self._name = re.sub(r"[^][A-Za-z0-9_.+-]+", "_", name.removeprefix(PREFIX).replace(".<locals>", ""))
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
            context.add_linking_libs([_linkable(code)])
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
    """Identify the code of the kernels that a closure holds, since the closure's module need not import them."""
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
    """numba's dispatcher, which chooses code quickly by the types of Python's arguments, but with our compiler."""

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
