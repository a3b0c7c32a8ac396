"""Compiling every kernel ahead of need."""

import logging
import os
import subprocess
import sys
from dataclasses import KW_ONLY
from pathlib import Path
from typing import TYPE_CHECKING, Any

from minebatch.errors import InputError, RunError
from minebatch.kernel.halt import Halt
from minebatch.run.driver import Workers, driving
from minebatch.settings.options import option, taking
from minebatch.settings.playing import Running
from minebatch.studies import command
from minebatch.studies.compile.first_uses import FIRST_USES, read_part, use_one

if TYPE_CHECKING:
    from minebatch.kernel.compiler.emit import Code


class CompileOptions(Running):
    threads: int | None = None
    quiet: bool = False
    _: KW_ONLY
    assembly: str | None = option(None, "NAME", "print a function's assembly; name it as `profile` does")


@taking(CompileOptions)
def compile(asked: CompileOptions) -> Any:
    """Compile all that is not yet in the cache, so that no later run waits, and give the cache's folder.

    The code is for this kind of CPU and these versions of Python and numba. NUMBA_CACHE_DIR chooses the folder.
    With `assembly`, a function's name as `profile` prints it, give that function's assembly instead.
    """
    from minebatch.kernel.compiler import cache, emit
    from minebatch.kernel.plain import PLAIN

    if PLAIN:
        raise InputError("nothing can be compiled while NUMBA_DISABLE_JIT is set; unset it")
    if (assembly := asked.assembly) is None:
        _compile_all(asked.workers())
        return next(folder for folder in cache.folders() if any(folder.glob("*.nbc")))
    definition = f"def {str(assembly).partition('[')[0].rpartition('.')[2]}(".encode()
    is_defined = any(definition in path.read_bytes() for path in Path(__file__).parents[2].rglob("*.py"))
    if listing := is_defined and emit.assembly_in(_compile_all(asked.workers()), assembly):
        return listing
    raise InputError(f"no kernel is named {assembly!r}; give a function as `minebatch profile` prints it")


@command("compile", CompileOptions)
def _compile(asked: CompileOptions) -> None:
    """Compile all the code now, so that no later command has to wait.

    Without this, each part is compiled at its first use. It prints the folder that keeps the result, which
    NUMBA_CACHE_DIR can choose.

    examples:
      minebatch compile
      minebatch compile --threads 1 --quiet
      minebatch compile --assembly game.bitboard.lanes.settle_together
    """
    found = compile(**vars(asked))
    print(found if asked.assembly else f"the cache is in {os.fsencode(found).decode(errors='backslashreplace')}")


def _compile_all(workers: Workers) -> list["Code"]:
    """Make the first uses whose code the cache lacks, and give all the code."""
    codes: dict[str, Code] = {}
    if parts := [part for part in range(len(FIRST_USES)) if not read_part(part, codes)]:
        _use_in_processes(parts, workers)
        for part in parts:
            read_part(part, codes)
    return list(codes.values())


def _use_in_processes(parts: list[int], workers: Workers) -> None:
    if not workers.quiet:
        logging.getLogger("minebatch").info("compiling all that is not in the cache")
    done = 0
    processes: list[subprocess.Popen[bytes]] = []  # since in one process numba compiles only one thing at a time

    def use(part: int, halt: Halt) -> None:
        if not halt[0]:
            processes.append(process := _start(part))
            last = process.communicate()[1].decode(errors="replace").splitlines()[-1:]
            if process.returncode:
                raise RunError("".join(last) or f"a compiling process ended with status {process.returncode}")

    def show() -> None:
        driver.progress.show(done, len(parts) - done, f"{done} of {len(parts)} parts")

    with driving(workers) as driver:
        try:
            for _ in driver.gather(use, parts, show):
                done += 1
        finally:
            driver.halt[0] = 1
            for process in processes:
                process.kill()


def _start(part: int) -> subprocess.Popen[bytes]:
    """Start a process that finds the same minebatch and the same cache as this process did."""
    from minebatch.kernel.compiler.cache import chosen_folder

    arguments = [sys.executable, "-P", "-c", f"import {use_one.__module__} as uses; uses.use_one({part})"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    if environment.get("NUMBA_CACHE_DIR"):
        environment["NUMBA_CACHE_DIR"] = str(chosen_folder())
    return subprocess.Popen(arguments, env=environment, stderr=subprocess.PIPE)
