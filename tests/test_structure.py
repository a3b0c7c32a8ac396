"""The shape of the package."""

import ast
import inspect

import pytest
from samples import ROOT

import minebatch as mb
from minebatch.cli.main import _parsers

# As in docs/code.md: each part imports only from those before it.
PARTS = "errors files kernel board logic counting strategy game batch options solver formats display api cli".split()  # noqa: SIM905


@pytest.mark.parametrize("part", PARTS)
def test_imports_run_one_way(part):
    paths = [*(ROOT / "minebatch").glob(f"{part}.py"), *(ROOT / "minebatch" / part).glob("*.py")]
    assert paths
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("minebatch."):
                assert PARTS.index(node.module.split(".")[1]) <= PARTS.index(part), path


def test_every_public_name_loads_and_is_documented():
    for name in mb.__all__:
        assert getattr(mb, name).__doc__
        assert f"mb.{name}" in (ROOT / "docs/python.md").read_text()


@pytest.mark.parametrize("command", ["simulate", "play", "solve", "generate", "plot"])
def test_every_flag_is_a_keyword(command):
    flags = {action.dest for action in _parsers()[command]._actions} - {"help", "json"}
    assert flags <= inspect.signature(getattr(mb, command)).parameters.keys()
