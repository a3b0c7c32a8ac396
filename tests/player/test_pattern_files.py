"""Files of patterns, the limits on pictures and sets, and the listing."""

import pytest

import minebatch as mb

ONE_ONE, ONE_TWO = "???\n11.", "????\n.12."


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "my+own.pattern").write_bytes(text.encode(encoding))
    return [(pattern.name, pattern.picture) for pattern in mb.Rules(f"zero+{path}+total").patterns]


@pytest.mark.parametrize(
    "text",
    [
        "a\n???\n11.\n\nb-2\n????\n.12.",
        "# Two: both of a wall\n\n\na:\n???\n11.\nb-2:\n\n????\n.12.\n\n# The end\n",
        "a: ???/11.\r\nb-2: ????/.12.\r\n",
        "\ufeffa  \n  ? ? ?\n  1 1 . \n \t\nb-2\n\t????\n\t.12.\n",
    ],
)
def test_a_file_may_be_laid_out_in_several_ways(tmp_path, text):
    assert read(tmp_path, text) == [("a", ONE_ONE), ("b-2", ONE_TWO)]


def test_names_that_are_missing_or_look_like_rows(tmp_path):
    assert read(tmp_path, ONE_ONE, "utf-16") == [("my+own", ONE_ONE)]
    assert read(tmp_path, f"{ONE_ONE}\n\n{ONE_TWO}") == [("???/11.", ONE_ONE), ("????/.12.", ONE_TWO)]
    assert read(tmp_path, f"1-1\n{ONE_ONE}\n\n1221:\n{ONE_TWO}") == [("1-1", ONE_ONE), ("1221", ONE_TWO)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("# nothing\n", "0 pictures"),
        ("a:\nb: ???/11.", "no picture under the name 'a'"),
        ("1l.\n???\n11.", "unknown mark 'l' in row 0"),
        ("#??\n11.", "unknown mark '#'"),
        ("a\n???\n11", "pattern 'a' is ragged"),
        ("a: ???/11.\na: ????/.12.", "both named 'a'"),
        ("guess: ???/11.", "cannot be named 'guess'"),
        ("".join(f"p{number}: ???/11.\n" for number in range(65)), "65 pictures"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_in_a_line_that_says_why(tmp_path, text, fault):
    with pytest.raises(ValueError, match=fault):
        read(tmp_path, text)


def test_64_patterns_play_and_65_are_refused():
    many = [mb.Pattern(ONE_ONE, f"p{number}") for number in range(63)]
    sets = ["saturation+1-1+1-2", mb.Rules("saturation", many, "1-2"), mb.Rules("saturation", many)]
    table = mb.simulate(preset="beginner", n=100, rules=sets, engine="clue")
    assert table["opened_sum"][0] == table["opened_sum"][1] > table["opened_sum"][2]
    drawn = [label.get_text() for label in mb.plot(table).axes[0].get_xticklabels()]
    assert len(set(drawn)) == 3 and max(map(len, drawn)) < 70
    with pytest.raises(ValueError, match="at most 64 patterns"):
        mb.Rules(sets[1], "1-1")


def test_the_picture_with_the_most_fillings_is_worked_out():
    with pytest.raises(ValueError, match="proves nothing"):
        mb.Pattern("/".join(["?????????", "?2?2?2?2?"] * 3 + ["?????????"] * 3))


def test_the_listing_shows_what_each_addition_proves(cli):
    listed = mb.rules().set_index("name")
    assert {"1-1", "1-2-2-1", "hole", "1-3-1", "2-2-2", "triple", "total"} < set(listed.index)
    assert listed.loc["1-2-1"].tolist() == ["?????/.121.", "s*s*s/.121.", "proves 3 safe cells and 2 mines"]
    assert "\n\n1-2: proves 1 safe cell and 1 mine\n  ????  ->  s??*\n  .12.      .12.\n\n" in cli("rules")[1]
    assert cli("rules 1-9")[0] == 2
    shown = mb.Pattern(ONE_TWO, "<i>")._repr_html_()
    assert "&lt;i&gt;" in shown and shown.count("<td") == 8 and ">s<" in shown and ">*<" in shown


def test_an_addition_after_too_many_repeats_is_not_silently_dropped():
    with pytest.raises(ValueError, match="at most 64 patterns"):
        mb.Rules("zero", ["1-1"] * 700, "1-2")
