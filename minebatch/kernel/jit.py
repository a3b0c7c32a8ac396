"""The two decorators that compile kernels, and one that gives them new instructions.

Kernels release the interpreter's lock, and run without numba's runtime: they cannot allocate, and they pay for no
atomic reference counts. Under NUMBA_DISABLE_JIT=1 the decorators leave a function as it is; see plain.py.
"""

import inspect
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar, cast

from numba.core import types
from numba.extending import intrinsic

from minebatch.kernel.compiler.kernels import Kernel
from minebatch.kernel.plain import PLAIN, uncompiled

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, variant: str = "", name: str = "") -> Function:
    """Compile a function for Python and for other kernels to call. One that calls itself must return an int.

    A closure needs a `variant` that tells it from every other closure of that function, in any process. Kernels that
    it holds, alone or in tuples, are told apart already. `name` is what profilers should call it, if not its own.
    """
    return cast(Function, uncompiled(function) if PLAIN else Kernel(function, False, variant, name))


def inline(function: Function) -> Function:
    """Compile like `kernel`, but copy the code into the kernels that call it, as a `kernel`'s never is."""
    return cast(Function, uncompiled(function) if PLAIN else Kernel(function, always_inline=True))


def instruction(declared: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a numba intrinsic of a function that emits LLVM code. It takes a context, a builder and then each value.

    `declared` is a signature, such as `boolean(int64)`. An argument is cast to its type, unless that is `types.Any`.
    """

    def define(emit: Callable[..., Any]) -> Any:
        @wraps(emit)
        def typer(_: Any, *given: Any) -> Any:
            takes = [own if kind == types.Any else kind for own, kind in zip(given, declared.args, strict=True)]
            return declared.return_type(*takes), lambda context, builder, _, values: emit(context, builder, *values)

        vars(typer)["__signature__"] = inspect.signature(partial(emit, None))  # numba reads the parameters from this.
        return intrinsic(typer)

    return define
