"""Showing compiled code to people and their tools: names for `perf`, and assembly."""

import os

import llvmlite.binding as llvm
from numba.core.registry import cpu_target

from minebatch.kernel.compiler.emit import Code, name_in


def add_to_perf_map(code: Code, address: int) -> None:
    """Append a line to the file in which Linux's `perf` looks up the code that a process has made for itself.

    The line covers the whole of the object's code, which begins with the kernel. Any helpers of numba's follow it.
    """
    size = sum(part.size() for part in llvm.ObjectFileRef.from_data(code.machine_code).sections() if part.is_text())
    flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_NOFOLLOW  # Anyone may have left a link in /tmp.
    with os.fdopen(os.open(f"/tmp/perf-{os.getpid()}.map", flags, 0o600), "w") as perf_map:
        perf_map.write(f"{address:x} {size:x} {name_in(code.symbol)}\n")


def assembly_in(codes: list[Code], name: str) -> str:
    """Give the assembly of a kernel, for each list of argument types. An inline function is shown within its callers.

    The name may lack its first parts: `decide` will do for `player.deducing.decide`. A closure's variant, in
    brackets, may be left off too.
    """
    machine, listings = cpu_target.target_context.codegen()._tm, []
    machine.set_asm_verbosity(True)
    for code in codes:
        own = name_in(code.symbol)
        found = [one for one in (own, *code.inlined) if f".{name}[" in f".{one}["]
        if found and code.optimised:
            heading = own if found[0] == own else f"{own}, into which {found[0]} is copied"
            listings.append(f"# {heading}\n{machine.emit_assembly(llvm.parse_bitcode(code.optimised))}")
    return "\n".join(listings)
