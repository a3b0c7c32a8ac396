"""Bringing compiled code into this process: from the cache if it is there, and else from the compiler."""

import hashlib
import logging
import os
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numba
from numba.core import config
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from minebatch.kernel.compiler.cache import read_entry, write_entry
from minebatch.kernel.compiler.emit import PREFIX, Code, name_in
from minebatch.kernel.compiler.imported import reloads

_MOMENT = 1.0  # seconds of compiling, after which the user is told of it

loaded: dict[str, Code] = {}  # by symbol
built: list[str] = []  # the symbols that this process had to compile


def symbol_for(name: str, *inputs: Any) -> str:
    """Give a name for the code that comes of these inputs on this machine, whatever the process or the path."""
    described = repr((inputs, _toolchain(), reloads)).encode()
    return f"{PREFIX}{name}.{hashlib.sha256(described).hexdigest()[:20]}"


@cache
def _toolchain() -> tuple[Any, ...]:
    options = config.BOUNDSCHECK, config.OPT, config.LOOP_VECTORIZE, config.SLP_VECTORIZE
    cpu = cpu_target.target_context.codegen().magic_tuple()
    return sys.implementation.cache_tag, sys.flags.optimize, numba.__version__, llvmlite.__version__, cpu, options


@global_compiler_lock
def obtain(symbol: str, build: Callable[[], Code]) -> Code:
    """Give the code, ready to be called or copied."""
    if not _load(symbol):
        with _stopwatch:
            code = build()
        built.append(symbol)
        write_entry(symbol, code)
        _install(code)
    return loaded[symbol]


@global_compiler_lock
def address_of(code: Code) -> int:
    return int(_engine().get_function_address(code.symbol))


def _load(symbol: str) -> bool:
    if symbol not in loaded:
        code = read_entry(symbol)
        if code is None or not all(map(_load, code.needs)):
            return False
        _install(code)
    return True


def _install(code: Code) -> None:
    if code.machine_code:
        _engine().add_object_file(llvm.ObjectFileRef.from_data(code.machine_code))
        if config.ENABLE_PROFILING and sys.platform == "linux":
            _add_to_perf_map(code, address_of(code))
    loaded[code.symbol] = code


def _add_to_perf_map(code: Code, address: int) -> None:
    """Append a line to the file in which Linux's `perf` looks up the code that a process has made for itself.

    The line covers the whole of the object's code, which begins with the kernel. Any helpers of numba's follow it.
    """
    size = sum(part.size() for part in llvm.ObjectFileRef.from_data(code.machine_code).sections() if part.is_text())
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW  # Anyone may have left a link in /tmp.
    with os.fdopen(os.open(f"/tmp/perf-{os.getpid()}.map", flags, 0o600), "w") as perf_map:
        perf_map.write(f"{address:x} {size:x} {name_in(code.symbol)}\n")


def _engine() -> Any:
    """Give numba's own engine, so that a user's compiled strategy can be linked with kernels."""
    return cpu_target.target_context.codegen()._engine._ee


class _Stopwatch:
    """A stopwatch adds up the time spent in compiles, which may nest, and logs one message once that passes _MOMENT."""

    def __init__(self) -> None:
        self._depth, self._left, self._read = 0, _MOMENT, 0.0

    def __enter__(self) -> None:
        self._step(1)

    def __exit__(self, *_: object) -> None:
        self._step(-1)

    def _step(self, deeper: int) -> None:
        now = time.monotonic()
        if self._depth:
            self._left -= now - self._read
        self._depth, self._read = self._depth + deeper, now
        if self._left < 0:
            self._left = float("inf")
            logging.getLogger("minebatch").info("compiling for a first use; `minebatch compile` does it all ahead")


_stopwatch = _Stopwatch()
