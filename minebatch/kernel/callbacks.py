"""Calling Python from a kernel, and carrying its exception out.

ctypes would only print an exception, and a kernel can only raise one that was fixed when it was compiled. So the real
exception waits here while the kernel raises `CallbackError`, and whoever catches that asks `cause_of` for it.
"""

import ctypes
import threading
import weakref
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types

from minebatch.kernel.jit import inline, instruction
from minebatch.kernel.plain import in_python
from minebatch.kernel.struct import Struct

_Prototype = ctypes.CFUNCTYPE(ctypes.c_int64)
_FAILED = -1
_thread = threading.local()


class CallbackError(Exception):
    """A callback has raised an exception, which `cause_of` gives."""


class Callback(Struct):
    """A method that a kernel can call. It takes no arguments, and gives a bool or nothing.

    The method's object keeps the callback, and not the reverse: a cycle would keep their arrays alive.
    """

    address: int

    def __init__(self, method: Callable[[], bool | None]) -> None:
        weak_method: Any = weakref.WeakMethod(method)

        def guarded() -> int:
            try:
                return int(weak_method()() or 0)
            except BaseException as error:
                _thread.failure = error
                return _FAILED

        self._function = _Prototype(guarded)
        self.address = ctypes.cast(self._function, ctypes.c_void_p).value or 0


def cause_of(error: Exception) -> BaseException:
    """Give the real exception behind one that a kernel raised. Call this once, in the thread that ran the kernel."""
    return vars(_thread).pop("failure", error) if isinstance(error, CallbackError) else error


@inline
def call_python(callback: Callback) -> int:
    """Give the method's answer as 0 or 1. ctypes holds the interpreter's lock for as long as it runs."""
    answer = _call_address(callback.address)
    if answer == _FAILED:
        raise CallbackError
    return answer


@in_python(lambda address: _Prototype(address)())
@instruction(types.int64(types.int64))
def _call_address(context: Any, builder: Any, address: Any) -> Any:
    return builder.call(builder.inttoptr(address, ir.FunctionType(ir.IntType(64), []).as_pointer()), [])
