"""The public functions' signatures, which are made from their options."""

import inspect
import pydoc
import typing

import pytest

import minebatch as mb


def test_arguments_go_where_the_signature_says():
    boards = mb.deal("5x4", 3, 2)
    assert (boards.width, boards.mines.tolist()) == (5, [3, 3])
    assert mb.simulate("5x4", 3, 2)[["size", "mines", "n"]].to_numpy().tolist() == [["5x4", 3, 2]]
    assert mb.guesses(boards, (2, 2), "zero", "random").equals(mb.guesses(boards, rules="zero", guess="random"))
    for bad in lambda: mb.deal("5x4", 3, 2, 0.2), lambda: mb.simulate(colour=1), lambda: mb.compare("zero"):
        with pytest.raises(TypeError) as caught:
            bad()
        assert "Options" not in str(caught.value)


def test_help_is_short_and_the_types_are_still_there():
    assert inspect.signature(mb.simulate).parameters["first_click"].default == "zero"
    assert len(pydoc.render_doc(mb.simulate)) < 1500
    assert mb.simulate.__annotations__["threads"] == typing.Optional[int]  # noqa: UP045
