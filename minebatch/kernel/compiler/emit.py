"""From a Python function to LLVM bitcode or machine code.

numba's own way optimises and assembles each callee again at every level above it, and keeps it only in memory.
"""

from types import SimpleNamespace
from typing import Any, NamedTuple

import llvmlite.binding as llvm
from numba.core import codegen, compiler, config
from numba.core.environment import Environment
from numba.core.registry import cpu_target

from minebatch.kernel.compiler.pipeline import Pipeline

PREFIX = "minebatch."  # of every symbol
ENVIRONMENT = ".environment"  # the suffix of a variable that numba's wrappers expect to be set


class Code(NamedTuple):
    """One function, compiled for one list of argument types."""

    symbol: str
    returns: Any
    needs: tuple[str, ...]  # the symbols of the machine code that it calls
    bitcode: bytes = b""  # to be copied into its callers, or else
    machine_code: bytes = b""  # an object file
    optimised: bytes = b""  # the bitcode that the object file came from, which can still be printed as assembly
    inlined: tuple[str, ...] = ()  # the names of the inline functions that were copied into it


def name_in(symbol: str) -> str:
    """Give a symbol's function, as `profile` prints it."""
    return symbol.removeprefix(PREFIX).rpartition(".")[0]


def compile_function(function: Any, args: tuple[Any, ...], symbol: str, inline: bool) -> Code:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline
    library = _Library(cpu_target.target_context.codegen(), symbol)
    contexts = cpu_target.typing_context, cpu_target.target_context
    # NUMBA_ENABLE_PROFILING turns debug info on, under which numba's helpers, such as `min`, are never inlined.
    debug_info, config.DEBUGINFO_DEFAULT = config.DEBUGINFO_DEFAULT, 0
    try:
        result = compiler.compile_extra(*contexts, function, args, None, flags, {}, library, Pipeline)
    finally:
        config.DEBUGINFO_DEFAULT = debug_info
    library.get_function(result.fndesc.llvm_func_name).name = symbol
    module, returns = library.linked(), result.signature.return_type
    inlined = tuple(sorted({name for one in library._linking_libraries for name in getattr(one, "names", ())}))
    if inline:
        _tidy(module)
        module.get_function(symbol).linkage = "linkonce_odr"
        return Code(symbol, returns, _needs(module), bitcode=module.as_bitcode(), inlined=inlined)
    _optimise(module)
    optimised = module.as_bitcode()  # taken now, since assembling changes the module
    return Code(symbol, returns, _needs(module), machine_code=_assemble(module), optimised=optimised, inlined=inlined)


def compile_wrapper(callee: Code, args: tuple[Any, ...], symbol: str) -> Code:
    """Compile the function through which Python calls `callee`. It releases the interpreter's lock."""
    cpu_target.target_context.refresh()
    context = cpu_target.target_context.subtarget(enable_nrt=False)
    library = _Library(context.codegen(), symbol)
    described = SimpleNamespace(
        qualname=callee.symbol,
        argtypes=args,
        args=args,
        restype=callee.returns,
        llvm_func_name=callee.symbol,
        llvm_cpython_wrapper_name=symbol,
        env_name=symbol + ENVIRONMENT,
    )
    with context.push_code_library(library):
        context.create_cpython_wrapper(library, described, Environment({}), None, release_gil=True)
    module = library.linked()
    _tidy(module)
    return Code(symbol, None, _needs(module), machine_code=_assemble(module))


class Linkable:
    """Bitcode, in the shape in which numba's libraries link one another."""

    _reload_init = ()

    def __init__(self, code: Code) -> None:
        self._module, self.names = llvm.parse_bitcode(code.bitcode), (name_in(code.symbol), *code.inlined)

    def _ensure_finalized(self) -> None:
        pass

    def _get_module_for_linking(self) -> Any:
        return self._module


class _Library(codegen.JITCodeLibrary):
    """A library that collects a module's code, without optimising or assembling it."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def linked(self) -> Any:
        """Link the module, and make all but its own symbol private: numba's names are unique only in a process."""
        module = self._final_module
        for library in dict.fromkeys(self._linking_libraries):
            module.link_in(library._get_module_for_linking(), preserve=True)
        for value in (*module.functions, *module.global_variables):
            if value.name.startswith("numba.dynamic.globals"):
                raise TypeError(f"{self.name} holds an address, which another process could not use")
            if not value.is_declaration and not value.name.startswith((self.name, "llvm.")):
                value.linkage = "internal"
        return module


def _tidy(module: Any) -> None:
    """Copy inline functions into place, and move variables from memory to registers."""
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_sroa_pass()
    passes.add_instruction_combine_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, cpu_target.target_context.codegen()._pass_builder())


def _optimise(module: Any) -> None:
    builder = cpu_target.target_context.codegen()._pass_builder()
    builder.getModulePassManager().run(module, builder)


def _assemble(module: Any) -> bytes:
    return bytes(cpu_target.target_context.codegen()._tm.emit_object(module))


def _needs(module: Any) -> tuple[str, ...]:
    return tuple(f.name for f in module.functions if f.is_declaration and f.name.startswith(PREFIX))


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
