"""Compiling every kernel ahead of need."""

import os
from dataclasses import KW_ONLY
from pathlib import Path
from typing import Any

from minebatch.errors import InputError
from minebatch.settings.options import option, taking
from minebatch.settings.playing import Running
from minebatch.studies import command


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
    from minebatch.studies.compile.processes import compile_all

    if PLAIN:
        raise InputError("nothing can be compiled while NUMBA_DISABLE_JIT is set; unset it")
    if (assembly := asked.assembly) is None:
        compile_all(asked.workers())
        return next(folder for folder in cache.folders() if any(folder.glob("*.nbc")))
    definition = f"def {str(assembly).partition('[')[0].rpartition('.')[2]}(".encode()
    is_defined = any(definition in path.read_bytes() for path in Path(__file__).parents[2].rglob("*.py"))
    if listing := is_defined and emit.assembly_in(compile_all(asked.workers()), assembly):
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
