"""Compiling every kernel ahead of need."""

import logging
import os
import subprocess
import sys
import warnings
from pathlib import Path
from typing import overload

from minebatch.api.first_uses import FIRST_USES
from minebatch.errors import InputError, RunError
from minebatch.kernel.compiler.cache import chosen_folder, folders
from minebatch.kernel.compiler.inspection import assembly_in
from minebatch.kernel.compiler.loader import loaded
from minebatch.kernel.halt import Halt
from minebatch.kernel.plain import PLAIN
from minebatch.run.driver import Workers, driving
from minebatch.settings.values import threads_of


@overload
def compile(threads: int | None = None, quiet: bool = False, *, assembly: None = None) -> Path: ...
@overload
def compile(threads: int | None = None, quiet: bool = False, *, assembly: str) -> str: ...
def compile(threads: int | None = None, quiet: bool = False, *, assembly: str | None = None) -> Path | str:
    """Compile all that is not yet in the cache, so that no later run waits, and give the cache's folder.

    The code is for this kind of CPU and these versions of Python and numba. NUMBA_CACHE_DIR chooses the folder.
    With `assembly`, a function's name as `profile` prints it, give that function's assembly instead.
    """
    if PLAIN:
        raise InputError("nothing can be compiled while NUMBA_DISABLE_JIT is set; unset it")
    if assembly is None:
        _compile_all(threads, quiet)
        return next(folder for folder in folders() if any(folder.glob("*.nbc")))
    definition = f"def {str(assembly).partition('[')[0].rpartition('.')[2]}(".encode()
    if any(definition in path.read_bytes() for path in Path(__file__).parents[1].rglob("*.py")):  # or why wait?
        _compile_all(threads, quiet)
        with warnings.catch_warnings(action="ignore"):
            for use in FIRST_USES:  # These load every kernel into this process.
                use()
        if listing := assembly_in(list(loaded.values()), assembly):
            return listing
    raise InputError(f"no kernel is named {assembly!r}; give a function as `minebatch profile` prints it")


def _compile_all(threads: int | None, quiet: bool) -> None:
    if not quiet:
        logging.getLogger("minebatch").info("compiling all that is not in the cache")
    done, parts = 0, len(FIRST_USES)
    processes: list[subprocess.Popen[bytes]] = []  # since in one process numba compiles only one thing at a time

    def use(part: int, halt: Halt) -> None:
        if not halt[0]:
            processes.append(process := _start(part))
            last = process.communicate()[1].decode(errors="replace").splitlines()[-1:]
            if process.returncode:
                raise RunError("".join(last) or f"a compiling process ended with status {process.returncode}")

    def show() -> None:
        driver.progress.show(done, parts - done, f"{done} of {parts} parts")

    with driving(Workers(threads_of(threads), quiet=quiet)) as driver:
        try:
            for _ in driver.gather(use, range(parts), show):
                done += 1
        finally:
            driver.halt[0] = 1
            for process in processes:
                process.kill()


def _start(part: int) -> subprocess.Popen[bytes]:
    """Start a process that finds the same minebatch and the same cache as this process did."""
    command = [sys.executable, "-P", "-m", "minebatch.api.first_uses", str(part)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    if environment.get("NUMBA_CACHE_DIR"):
        environment["NUMBA_CACHE_DIR"] = str(chosen_folder())
    return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE)
