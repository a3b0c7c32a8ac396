"""Compiling every kernel ahead of need."""

import os
import subprocess
import sys
from pathlib import Path

from minebatch.api.first_uses import FIRST_USES
from minebatch.errors import RunError
from minebatch.kernel.cache import chosen_folder, folders
from minebatch.kernel.halt import Halt
from minebatch.run.driver import Workers, driving
from minebatch.run.settings.values import threads_of


def compile(threads: int | None = None, quiet: bool = False) -> Path:
    """Compile all that is not yet in the cache, so that no later run waits, and give the cache's folder.

    The code is for this kind of CPU and these versions of Python and numba. NUMBA_CACHE_DIR chooses the folder.
    """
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
    return next(folder for folder in folders() if any(folder.glob("*.nbc")))


def _start(part: int) -> subprocess.Popen[bytes]:
    """It must find the same minebatch and the same cache as this process did."""
    command = [sys.executable, "-P", "-m", "minebatch.api.first_uses", str(part)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    if environment.get("NUMBA_CACHE_DIR"):
        environment["NUMBA_CACHE_DIR"] = str(chosen_folder())
    return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE)
