"""The two decorators that compile kernels.

Kernels release the interpreter's lock, and run without numba's runtime: they cannot allocate, and they pay for no
atomic reference counts. Python calls a kernel through an ordinary numba dispatcher, cached on disk. One kernel
calls another by linking its unoptimised code. With `njit` throughout, LLVM would optimise and assemble each
callee again at every level above it, which takes four times as long.
"""

import contextlib
from collections.abc import Callable
from functools import cached_property, partial, update_wrapper
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, cgutils, codegen, compiler, config, types
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate
from numba.extending import lower_builtin

from minebatch.kernel.stamp import stamp

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function for Python and for other kernels to call. One that calls itself must return an int."""
    return cast(Function, Kernel(function, always_inline=False))


def inline(function: Function) -> Function:
    """Like `kernel`, but the code is always copied into the kernels that call it."""
    return cast(Function, Kernel(function, always_inline=True))


class Kernel:
    def __init__(self, function: Any, always_inline: bool) -> None:
        update_wrapper(self, function)
        self._function, self._always_inline = function, always_inline
        self._linkable: dict[tuple[Any, ...], Any] = {}  # by argument types; None while it is being compiled
        self._stamp = stamp(function.__module__)  # taken now: the files may change while the program runs
        lower_builtin(self, types.VarArg(types.Any))(self.lower_call)

    def __call__(self, *args: Any) -> Any:
        return self.dispatcher(*args)

    def __get__(self, struct: Any, _: Any) -> Any:
        return self if struct is None else partial(self, struct)

    @cached_property
    def dispatcher(self) -> Any:
        # numba's cache watches only the function's own file, so an edited callee would keep running its old code.
        # It files code under the qualified name, so the name takes in all that the code depends on.
        self._function.__qualname__ += f"_{self._stamp}{'_checked' if config.BOUNDSCHECK else ''}"
        dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(self._function)
        with contextlib.suppress(RuntimeError):  # no writable folder anywhere: compile in each process instead
            dispatcher._cache = _Cache(self._function)
        return dispatcher

    @cached_property
    def _numba_type_(self) -> Any:
        class Call(AbstractTemplate):
            key = self

            def generic(self, args: Any, kws: Any) -> Any:
                return type(self).key.signature_for(args)

        return types.Function(Call)

    def signature_for(self, args: Any) -> Any:
        args = tuple(map(types.unliteral, args))  # or each constant argument would be compiled for
        if args not in self._linkable:
            self._linkable[args] = None
            try:
                self._linkable[args] = self._compile_for_linking(args)
            except BaseException:
                del self._linkable[args]
                raise
        compiled = self._linkable[args]
        return types.int64(*args) if compiled is None else compiled.signature

    def lower_call(self, context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compiled = self._linkable[signature.args]
        if compiled is not None:
            context.add_linking_libs([compiled.library])
            return context.call_internal(builder, compiled.fndesc, signature, args)
        return call_function(context, builder, builder.function, signature.args, args)

    def _compile_for_linking(self, args: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model, flags.forceinline = False, "numpy", self._always_inline
        typing, target = cpu_target.typing_context, cpu_target.target_context
        library = _LinkOnly(target.codegen(), self._function.__qualname__)
        return compiler.compile_extra(typing, target, self._function, args, None, flags, {}, library)


def call_function(context: Any, builder: Any, function: Any, arg_types: Any, args: Any) -> Any:
    """Emit a call to compiled code that returns an int, passing any exception on."""
    status, result = context.call_conv.call_function(builder, function, types.int64, arg_types, args)
    with cgutils.if_unlikely(builder, status.is_error):
        context.call_conv.return_status_propagate(builder, status)
    return result


class _Cache(caching.FunctionCache):
    def load_overload(self, signature: Any, target_context: Any) -> Any:
        """As numba's, but without first loading its whole compiler, which takes longer than a short run."""
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, target_context)


class _LinkOnly(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        """Left to the kernel that Python calls, which does it once for all that it links."""

    def _finalize_final_module(self) -> None:
        self._finalized = True
