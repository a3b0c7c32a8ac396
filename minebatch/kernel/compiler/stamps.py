"""Stamps: hashes of source code, which go into the names of cache entries.

They are taken from bytecode, so they are the same at any path, and an edit to a comment changes none.
"""

import dis
import hashlib
import sys
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import resolve_name
from inspect import CO_OPTIMIZED
from pathlib import Path
from types import CodeType
from typing import Any

from minebatch.kernel.compiler.imported import RecordingLoader, code_of

# No compiled code comes of these, so an edit to one need not compile everything again.
_NO_PART = {f"minebatch.{name}" for name in ("errors", "files", "machine", "wording", "kernel.plain", "run.driver")}
_NO_PART |= {f"minebatch.kernel.compiler.{name}" for name in ("cache", "imported", "loader", "stamps")}
# Nearly all kernels reach this module, for its constants. Its classes run only in Python, and hold its messages.
_NO_PART_IN_CLASSES = "minebatch.board.geometry"


@cache
def stamp(module: str) -> str:
    """Hash a module as it was imported, and every module that it reaches by imports outside its functions."""
    reached = [module]
    for name in reached:
        reached.extend(imported for imported in _imports(name) if imported not in reached)
    return hashlib.sha256("".join(map(_module_hash, reached)).encode()).hexdigest()[:12]


def code_hash(code: CodeType) -> str:
    """Give a hash of what a function or a module does, without its path and its line numbers."""
    shape = code.co_qualname, code.co_argcount, code.co_flags, code.co_names, code.co_varnames, code.co_freevars
    described = repr((shape, [*map(_describe, code.co_consts)])).encode()
    return hashlib.sha256(described + code.co_code + code.co_exceptiontable).hexdigest()


def _describe(constant: Any) -> Any:
    if isinstance(constant, frozenset):  # whose order differs from process to process
        return {"set": sorted(map(repr, constant))}
    return {"code": code_hash(constant)} if isinstance(constant, CodeType) else constant


@cache
def _module_hash(module: str) -> str:
    code = _code(module)
    if module == _NO_PART_IN_CLASSES:  # The body of a class is the only nested code without this flag.
        kept = [one for one in code.co_consts if not isinstance(one, CodeType) or one.co_flags & CO_OPTIMIZED]
        code = code.replace(co_consts=tuple(kept))
    return code_hash(code)


def _code(module: str) -> CodeType:
    """Give a module's recorded code. That of a script, or of a module named only for type checking, is recorded now."""
    if module not in code_of:
        RecordingLoader(module, _file(module)).get_code(module)
    return code_of[module]


@cache
def _imports(module: str) -> list[str]:
    """Give the modules that this one imports, in any form, from the package or from beside itself."""
    package = module if _folders(module) else module.rpartition(".")[0]
    found = []
    for name, level, members in dis._find_imports(_code(module)):  # type: ignore[attr-defined]
        source = resolve_name("." * level + name, package)
        if level or _is_ours(source) or (not _is_ours(module) and _folder(source) == _folder(module)):
            found.append(source)
            if _folders(source):  # what is imported from a package may itself be a module
                found += [f"{source}.{member}" for member in members or ()]
    return [name for name in dict.fromkeys(found) if name not in _NO_PART and _file(name)]


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "minebatch"


def _file(module: str) -> str:
    """Give a module's source file, or "" if it has none."""
    if module in sys.modules:
        return getattr(sys.modules[module], "__file__", None) or ""
    spec = _find(module)
    return spec.origin or "" if spec else ""


def _folder(module: str) -> Path | None:
    return Path(_file(module)).parent if _file(module).endswith(".py") else None


def _folders(module: str) -> list[str]:
    """Give where a package's modules lie. The list is empty for anything but a package."""
    if module in sys.modules:
        return list(vars(sys.modules[module]).get("__path__", ()))
    spec = _find(module)
    return list(spec.submodule_search_locations or ()) if spec else []


def _find(module: str) -> ModuleSpec | None:
    """Look for a module of a package, without importing either."""
    package = module.rpartition(".")[0]
    return PathFinder.find_spec(module, _folders(package)) if package else None
