"""Making the first uses whose code the cache lacks, each in a process of its own."""

import logging
import os
import subprocess
import sys
import warnings

from minebatch.errors import RunError
from minebatch.kernel.compiler import cache, loader
from minebatch.kernel.compiler.emit import Code
from minebatch.kernel.halt import Halt
from minebatch.run.cluster import this_build
from minebatch.run.driver import Workers, driving
from minebatch.studies.compile.first_uses import FIRST_USES


def compile_all(workers: Workers) -> list[Code]:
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
    arguments = [sys.executable, "-P", "-c", f"import {__name__} as uses; uses.use_one({part})"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    if environment.get("NUMBA_CACHE_DIR"):
        environment["NUMBA_CACHE_DIR"] = str(cache.chosen_folder())
    return subprocess.Popen(arguments, env=environment, stderr=subprocess.PIPE)


def use_one(part: int) -> None:
    """Make one of the first uses, and leave in the cache a list of the code that it needed."""
    warnings.simplefilter("ignore")
    FIRST_USES[part]()
    cache.write_entry(_list_name(part), list(loader.loaded))
    sys.exit(cache.CANNOT_SAVE if cache.unsaved else 0)


def read_part(part: int, codes: dict[str, Code]) -> bool:
    """Add the code that a first use needs to `codes`, by its symbols. Give whether the cache has all of it."""
    symbols = cache.read_entry(_list_name(part)) or []
    codes |= {symbol: code for symbol in symbols if (code := codes.get(symbol) or cache.read_entry(symbol))}
    return bool(symbols) and codes.keys() >= set(symbols)


def _list_name(part: int) -> str:
    return loader.symbol_for("first_uses", part, this_build())
