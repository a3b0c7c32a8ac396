"""An entry's name comes from the code that was really imported, and from all that it imports."""

import ast
import os
import shutil

import pytest
from samples import ROOT, run_python

KERNEL = "from minebatch.kernel.jit import kernel\nfrom .constant import STEP\n@kernel\ndef step(x): return x + STEP\n"
EDIT = "import pathlib\npathlib.Path('minebatch/constant.py').write_text('STEP = 20')\n"
USE = "from minebatch.stepping import step\nprint(step(0))\n"


@pytest.fixture
def package(tmp_path):
    """A copy of the package's compiler, with a kernel that reads a constant from a module without kernels."""
    unused = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "minebatch/kernel", tmp_path / "minebatch/kernel", ignore=unused)
    for name in "__init__.py", "__init__.pyi", "errors.py", "files.py", "wording.py":
        shutil.copy(ROOT / "minebatch" / name, tmp_path / "minebatch")
    (tmp_path / "minebatch/constant.py").write_text("STEP = 1")
    (tmp_path / "minebatch/stepping.py").write_text(KERNEL)
    return tmp_path / "minebatch"


def run(package, code, **settings):
    return run_python(code, package.parent, NUMBA_CACHE_DIR=str(package.parent), PYTHONPATH="", **settings).split()


def test_an_edit_after_the_import_or_a_reload_leaves_no_old_code_under_the_new_name(package):
    reload = "import importlib\nimportlib.reload(minebatch.constant)\nprint(step(0.5))\n"
    assert run(package, "import minebatch.constant\n" + EDIT + USE + reload) == ["1", "1.5"]
    assert run(package, USE + "print(step(0.5))") == ["20", "20.5"]


def test_a_reloaded_kernel_module_leaves_no_new_code_under_the_old_name(package):
    reload = "import importlib, minebatch as mb\nimportlib.reload(mb.constant)\nimportlib.reload(mb.stepping)\n"
    assert run(package, "from minebatch.stepping import step\n" + EDIT + reload + "print(step(0))") == ["20"]
    (package / "constant.py").write_text("STEP = 1")
    assert run(package, USE) == ["1"]


def test_a_stamp_follows_the_bytecode_that_ran_and_not_the_file(package):
    """Python keeps its old bytecode after an edit that changes neither the file's size nor its time."""
    code = "from minebatch import constant\nfrom minebatch.kernel.compiler.stamps import stamp\n"
    code += "print(constant.STEP, stamp('minebatch.constant'))"
    before, then = run(package, code, PYTHONDONTWRITEBYTECODE=""), (package / "constant.py").stat()
    (package / "constant.py").write_text("STEP = 2")
    os.utime(package / "constant.py", ns=(then.st_atime_ns, then.st_mtime_ns))
    assert run(package, code) == before
    os.utime(package / "constant.py", (0, 0))
    assert set(run(package, code)).isdisjoint(before)


def test_every_form_of_import_is_followed(package):
    forms = [
        "from minebatch.constant import STEP",
        "from minebatch import constant",
        "import minebatch.constant",
        "import os, minebatch.constant as c",
        "from .. import constant",
        "from ..constant import *",
        "from . import form0",
        "if True:\n    from minebatch.constant import (\n        STEP as S,\n    )",
        "if len(''):\n    from minebatch.kernel.form0 import STEP",
        "'''\nfrom minebatch.constant import STEP\n'''\nA = 1 in {'a', 'b', 'c', 'd'}",
    ]
    (package / "__init__.py").write_text("from minebatch.kernel.compiler.imported import watch\nwatch()")
    for number, form in enumerate(forms):
        (package / f"kernel/form{number}.py").write_text(form)
    code = f"""
from importlib import import_module
from minebatch.kernel.compiler.stamps import stamp
print(*(stamp(import_module(f"minebatch.kernel.form{{number}}").__name__) for number in {range(len(forms))}[::-1]))
"""
    before = run(package, code)
    (package / "constant.py").write_text("STEP = 1  # only a comment")
    assert run(package, code) == before
    (package / "constant.py").write_text("STEP = 20")
    changed = [old != new for old, new in zip(before, run(package, code), strict=True)]
    assert changed[::-1] == [True] * 9 + [False]


def test_of_the_geometry_a_stamp_follows_the_constants_and_not_the_messages(package):
    shutil.copytree(ROOT / "minebatch/board", package / "board", ignore=shutil.ignore_patterns("__pycache__"))
    geometry, stamps = package / "board/geometry.py", []
    code = "from minebatch.kernel.compiler.stamps import stamp\nprint(stamp('minebatch.board.geometry'))"
    for old, new in ("", ""), ("a torus needs", "{self.topology} takes"), ("range(-2, 3)", "range(-3, 4)"):
        text = geometry.read_text("utf-8")
        assert old in text
        geometry.write_text(text.replace(old, new), "utf-8")
        stamps.append(run(package, code, PYTHONDONTWRITEBYTECODE="1"))
    assert stamps[0] == stamps[1] != stamps[2]


def test_no_compiled_function_imports_for_itself():
    """Stamps do not follow the imports inside functions."""
    for path in (ROOT / "minebatch/kernel").rglob("*.py"):
        functions = [node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.FunctionDef)]
        assert not [node for one in functions for node in ast.walk(one) if isinstance(node, ast.ImportFrom)], path
