import pytest
from format_samples import drawn, parse

from minebatch.errors import InputError

HEAD = "# MINESWEEPER-BOARD v0.1\n# Render: ascii\n\ncomment: see 5x3:080c\nrows: 3\ncolumns: 4\nmines: 2\n\n"
REAL, VIEW = "[real]\n*2*1\n1211\n0000\n\n", "[view]\nF?UU\n1211\n0000\n"
LOST = "[view]\n#X@U\n1221\n0000\n"
EMOJI = dict(zip("UF?X@#*", "⬜🚩❓💥💣❌💣", strict=True)) | {clue: clue + "\ufe0f\u20e3" for clue in "012345678"}


def in_emoji(section):
    return section.translate(str.maketrans(EMOJI))


@pytest.mark.parametrize("render", [str, in_emoji])
def test_the_layout_and_the_position(render):
    for save in (str.encode, lambda text: f"My game\n```\n{text}```\n".replace("\n", " \r\n").encode("utf-16")):
        both = save(HEAD + render(REAL + VIEW))
        assert drawn(parse(both, "layout")) == drawn(parse(save(HEAD + render(REAL)))) == "*.*./..../...."
        for position in (parse(both, "position"), parse(save(HEAD + render(VIEW)))):
            assert (drawn(position), position.mines) == ("FHHH/1211/0000", 2)


@pytest.mark.parametrize("render", [str, in_emoji])
def test_a_lost_game_is_read_as_it_stood_before_the_loss(render):
    assert drawn(parse(HEAD + render(LOST))) == "FHHH/1221/0000"


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        (HEAD, None, r"no \[real\] and no \[view\]"),
        (HEAD + REAL + VIEW, None, "kind="),
        (HEAD + REAL, "position", "play takes"),
        (HEAD + VIEW, "layout", "solve takes"),
        (HEAD + VIEW + HEAD + REAL, "position", "line 13 begins a second board"),
        (HEAD + VIEW + VIEW, "position", "line 13 begins a second board"),
        (HEAD + VIEW.removesuffix("0000\n"), None, "gives 3 rows.*has 2 rows"),
        (HEAD + "[view]", None, "gives 3 rows.*has 0 rows"),
        (HEAD + VIEW.replace("?", "🙂"), None, "line 10, .*'🙂' is an unknown symbol"),
        (HEAD + REAL.replace("1211", "1221"), None, "line 11, .*disagrees"),
        (HEAD.replace("mines: 2", "mines: 3") + REAL, None, "line 7 gives 3 mines"),
        (HEAD.replace("rows: 3\n", "") + REAL, None, "no line 'rows:'"),
        (HEAD.replace("rows: 3", "rows: many") + REAL, None, "line 5: 'rows:' takes a whole number"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_damaged_board_is_refused(text, kind, message):
    with pytest.raises(InputError, match=message):
        parse(text, kind)
