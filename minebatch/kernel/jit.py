"""The two decorators that compile kernels.

Kernels release the interpreter's lock, and run without numba's runtime: they cannot allocate, and they pay for no
atomic reference counts. Under NUMBA_DISABLE_JIT=1 the decorators leave a function as it is; see plain.py.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from minebatch.kernel.compiler.kernels import Kernel
from minebatch.kernel.plain import PLAIN, uncompiled

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, variant: str = "", name: str = "") -> Function:
    """Compile a function for Python and for other kernels to call. One that calls itself must return an int.

    A closure needs a `variant` that tells it from every other closure of that function, in any process. Kernels that
    it holds, alone or in tuples, are told apart already. `name` is what profilers should call it, if not its own.
    """
    return cast(Function, uncompiled(function) if PLAIN else Kernel(function, False, variant, name))


def inline(function: Function, variant: str = "") -> Function:
    """Compile like `kernel`, but copy the code into the kernels that call it, as a `kernel`'s never is."""
    return cast(Function, uncompiled(function) if PLAIN else Kernel(function, always_inline=True, variant=variant))
