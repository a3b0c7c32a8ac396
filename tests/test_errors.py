"""Messages name flags at the command line, and keywords in Python."""

import pickle
from pathlib import Path

import pytest

import minebatch as mb
from minebatch.errors import InputError


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("--first-click is wrong; raise --n (or --ci)", "first_click is wrong; raise n (or ci)"),
        ("unknown with --no-total; pass --force", "unknown with use_total=False; pass force=True"),
        ("--method walk or --start 2,0 or --labels topmost", "method='walk' or start=(2,0) or labels topmost"),
        ("the boards' --seed and a game's --start", "the boards' seed and a game's start"),
        ("""cannot read --n ' --n' or "it's --n"; -- a--b""", """cannot read n ' --n' or "it's --n"; -- a--b"""),
    ],
)
def test_flags_become_keywords_but_not_in_quotes(written, read):
    assert str(InputError(written)) == str(pickle.loads(pickle.dumps(InputError(written)))) == read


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
