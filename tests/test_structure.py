"""The shape of the package."""

import ast
import inspect

import pytest
from samples import ROOT

import minebatch as mb
from minebatch.cli.main import _parsers

# As in docs/code.md: each part imports only from those before it.
PARTS = "machine errors files intervals kernel run board player game store settings formats studies display api cli"
PARTS = PARTS.split()


def nodes_of(path):
    """Without `_repr_html_`: a notebook asks the object, which can only pass that on to display/."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef) and node.name == "_repr_html_":
            node.body = []
    return ast.walk(tree)


@pytest.mark.parametrize("part", PARTS)
def test_imports_run_one_way(part):
    paths = [*(ROOT / "minebatch").glob(f"{part}.py"), *(ROOT / "minebatch" / part).rglob("*.py")]
    assert paths
    for path in paths:
        for node in nodes_of(path):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("minebatch."):
                assert PARTS.index(node.module.split(".")[1]) <= PARTS.index(part), path


def test_the_player_cannot_import_a_layout():
    def reached(modules):
        for module in modules:
            path = ROOT / f"{module.replace('.', '/')}.py"
            for node in nodes_of(path) if path.exists() else []:
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
                if isinstance(node, ast.ImportFrom):
                    names = [node.module, *(f"{node.module}.{name}" for name in names)]
                modules += [name for name in names if name.startswith("minebatch.") and name not in modules]
        return set(modules)

    layouts = {f"minebatch.board.{name}" for name in ("layout", "boards", "dealer")}
    player = [".".join(path.relative_to(ROOT).with_suffix("").parts) for path in ROOT.glob("minebatch/player/**/*.py")]
    assert layouts <= reached(["minebatch.api.play"])
    assert player and not layouts & reached(player)


def test_every_public_name_loads_and_is_documented():
    for name in mb.__all__:
        assert getattr(mb, name).__doc__
        assert f"mb.{name}" in (ROOT / "docs/python.md").read_text("utf-8")


@pytest.mark.parametrize(
    "command", ["simulate", "play", "solve", "generate", "estimate", "optimum", "plot", "compare", "review"]
)
def test_every_flag_is_a_keyword(command):
    flags = {action.dest for action in _parsers()[command]._actions} - {"help", "json"}
    assert flags <= inspect.signature(getattr(mb, command)).parameters.keys()
