"""The code that Python really ran for each module of the package.

The files may change under a running program, by an edit, a `git pull` or an upgrade. Compiled code is therefore named
after what was imported, and never after what is on disk. The package calls `watch` before it loads anything else.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType
from typing import Any

code_of: dict[str, CodeType] = {}  # by the module's name
# A random word for each time that a module was loaded again with other code. Other modules may then still hold its old
# constants, which no source describes. These words go into every later name, so no other process takes that code.
reloads: list[str] = []
first_folder = os.curdir  # the working folder at the import, against which a relative NUMBA_CACHE_DIR is read


def watch() -> None:
    """Record the code of every module of the package that is imported from now on."""
    global first_folder
    sys.meta_path.insert(0, _Finder)
    try:
        first_folder = os.getcwd()  # noqa: PTH109, since pathlib is slow to import
    except FileNotFoundError:  # it has been deleted
        first_folder = os.curdir


class RecordingLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        code = super().get_code(fullname)
        if code and code_of.setdefault(fullname, code) != code:
            reloads.append(os.urandom(8).hex())
        return code


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name.startswith("minebatch.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = RecordingLoader(name, spec.loader.path)
        return spec
