"""The shape of the package."""

import ast
import graphlib
import inspect
import re
from dataclasses import fields
from functools import cache

import pytest
from samples import ROOT

import minebatch as mb
from minebatch.flags import Parser
from minebatch.studies import COMMANDS, import_all

# As in docs/code.md: each part imports only from those before it.
PARTS = "wording errors machine files signature intervals kernel run board player game store settings formats display"
PLAYER = "ladder strategies knowledge stages words counting view own_functions rules steps deducing guessing solving"
LAYERS = {
    "minebatch": [*PARTS.split(), "studies", "env", "flags", "cli", "process"],
    "minebatch.player": PLAYER.split(),
}
import_all()


@cache
def nodes_of(path, with_types=True):
    """Without `_repr_html_`: a notebook asks the object, which can only pass that on to display/."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in list(ast.walk(tree)):
        is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        if getattr(node, "name", "") == "_repr_html_" or (is_for_types and not with_types):
            node.body = []
    return list(ast.walk(tree))


@cache
def imports(with_types=True):
    """The modules of the package that each of its modules imports, at the top or in a function."""
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): {
            node.module
            for node in nodes_of(path, with_types)
            if isinstance(node, ast.ImportFrom) and node.module.startswith("minebatch.")
        }
        for path in ROOT.glob("minebatch/**/*.py")
    }


@pytest.mark.parametrize("package", LAYERS)
def test_imports_run_one_way(package):
    def place(module):
        return LAYERS[package].index(module.removeprefix(f"{package}.").partition(".")[0])

    inside = {name: used for name, used in imports().items() if name.startswith(f"{package}.") and "__" not in name}
    assert set(map(place, inside)) == set(range(len(LAYERS[package])))
    for module, used in inside.items():
        assert [other for other in used if other in inside and place(other) > place(module)] == [], module


def test_no_files_import_each_other_in_a_ring():
    used = {module: others - {module} for module, others in imports(with_types=False).items()}
    assert len(list(graphlib.TopologicalSorter(used).static_order())) == len(used)


def test_few_files_outside_a_study_import_it():
    for study in {command.run.__module__ for command in COMMANDS.values()} | {"minebatch.studies.learning"}:
        inside = re.compile(rf"{study}\b").match
        users = [name for name, used in imports().items() if not inside(name) and any(map(inside, used))]
        assert len(users) <= 2, study  # and the list of public names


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
    assert layouts <= reached(["minebatch.studies.given"])
    assert player and not layouts & reached(player)


def test_every_public_name_loads_and_is_documented():
    for name in mb.__all__:
        assert getattr(mb, name).__doc__
        assert f"mb.{name}" in (ROOT / "docs/python.md").read_text("utf-8")


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_a_keyword(command):
    flags = {action.dest for action in Parser(command)._actions} - {"help", "json"}
    assert flags <= inspect.signature(getattr(mb, command)).parameters.keys()


def test_every_option_that_a_message_names_is_declared():
    declared = {one.name for command in COMMANDS.values() for one in fields(command.options)}
    text = "".join(path.read_text("utf-8") for path in ROOT.glob("minebatch/**/*.py"))
    used = set(re.findall(r"(?<![\w.])named[.(]([a-z_]+)", text)) - {"as_flags"}
    assert len(used) > 30 and used - declared == set()
