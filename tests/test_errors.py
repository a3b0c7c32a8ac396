"""Messages name flags at the command line, and keywords in Python."""

from pathlib import Path

import numpy as np
import pytest

import minebatch as mb
from minebatch.wording import named


@pytest.mark.parametrize(
    ("given", "flag", "keyword"),
    [
        ({"use_total": False}, "--no-total", "use_total=False"),
        ({"force": True}, "--force", "force=True"),
        ({"method": "walk"}, "--method walk", "method='walk'"),
        ({"first_click": "xp"}, "--first-click xp", "first_click='xp'"),
        ({"start": (2, 0)}, "--start 2,0", "start=(2, 0)"),
    ],
)
def test_an_option_with_a_value_is_named_as_its_reader_would_give_it(monkeypatch, given, flag, keyword):
    assert named(**given) == keyword
    monkeypatch.setattr(named, "as_flags", True)
    assert named(**given) == flag


def test_a_warning_points_at_the_line_that_called():
    with pytest.warns(UserWarning) as caught:
        mb.generate(rules="exact", budget=1, seed=0)
    assert {warning.filename for warning in caught} == {__file__}


def test_each_caller_is_told_in_its_own_terms(cli):
    assert "unknown --first-click 'x'" in cli("--first-click x")[2]
    with pytest.raises(ValueError, match=r"^unknown first_click 'x'"):
        mb.simulate(first_click="x")
    with pytest.warns(UserWarning, match=r"; raise budget$"):
        mb.simulate(rules="exact", budget=1, n=5)


def test_the_names_of_files_are_never_reworded(cli):
    name = "run --first-click xp.txt"
    Path(name).write_text("1 Q\n")
    assert f"{name}: " in (line := cli(f"solve '{name}'")[2]) and "--symbols" in line
    with pytest.raises(ValueError, match=f"^{name}: .* symbols") as caught:
        mb.solve(name)
    assert str(caught.value).count("--") == 1
    with pytest.raises(ValueError, match=f"^{name} exists already; pass force=True"):
        mb.write(mb.deal(), name)
    with pytest.raises(ValueError, match=f"^cannot write {name}.a.png"):
        mb.play(board=0, image=f"{name}/a.png")


def test_control_characters_never_reach_the_terminal(cli):
    with pytest.raises(ValueError, match=r"control characters, not 'a\\x1b\[2J'"):
        mb.Strategy(print, "a\x1b[2J")
    with pytest.raises(ValueError, match=r"a\\x1b\[2J"):
        mb.solve("a\x1b[2J.txt")
    mb.simulate(n=1).assign(guess="a\x1b[2J").to_parquet("named.parquet")
    for line in ("plot named.parquet --guess b", "--n 1\x1b", "--seed 1.5\x1f", "--\x1b[2J", "solve \x1b[2J"):
        status, _, said = cli(line)
        assert status == 2 and "\\x1" in said and said[:-1].isprintable()


def test_odd_arrays_and_paths_are_read_or_refused_by_name():
    assert mb.simulate("9x9", np.array(3), n=1, seed=np.array(5))[["mines", "seed"]].to_numpy().tolist() == [[3, 5]]
    with pytest.raises(ValueError, match=r"^cannot read start array\(3\)"):
        mb.simulate(start=np.array(3))
    with pytest.raises(ValueError, match=r"^mines must be one whole number"):
        mb.solve([[[-1, 1]], [[1, -1]]], mines=[[1, 2], [3]])
    with pytest.raises(ValueError, match=r"^the file to write must be a path, not 5"):
        mb.write(mb.deal(), 5)
