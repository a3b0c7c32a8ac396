"""The signatures of release 1.1.0, which later ones may only add to. Never regenerate the fixture."""

import inspect

import pytest
from samples import ROOT

import minebatch as mb

RELEASED = dict(line.split("(", 1) for line in (ROOT / "tests/fixtures/signatures.txt").read_text("utf-8").splitlines())
RELEASED["compare"] = RELEASED["compare"].replace("n=100000", "n=None")  # which plays as many, unless `ci` is given
RELEASED["write"] = RELEASED["write"].replace("path,", "path=None,")  # A position can be written to text.


def described(parameters):
    return [(one.name, one.kind, one.default) for one in parameters]


@pytest.mark.parametrize("name", RELEASED)
def test_every_released_argument_keeps_its_name_place_and_default(name):
    released = inspect.signature(eval(f"lambda {RELEASED[name][:-1]}: None")).parameters
    now = inspect.signature(getattr(mb, name)).parameters
    assert described(one for one in now.values() if one.name in released) == described(released.values())
    positional = [one.name for one in released.values() if one.kind == one.POSITIONAL_OR_KEYWORD]
    assert list(now)[: len(positional)] == positional


def test_arguments_go_where_the_signature_says():
    boards = mb.deal("5x4", 3, 2)
    assert (boards.width, boards.mines.tolist()) == (5, [3, 3])
    assert mb.simulate("5x4", 3, 2)[["size", "mines", "n"]].to_numpy().tolist() == [["5x4", 3, 2]]
    assert mb.guesses(boards, (2, 2), "zero", "random").equals(mb.guesses(boards, rules="zero", guess="random"))
    for bad in lambda: mb.play(boards, (0, 0)), lambda: mb.deal("5x4", 3, 2, 0.2), lambda: mb.simulate(colour=1):
        with pytest.raises(TypeError):
            bad()
