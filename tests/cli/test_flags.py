"""What all the commands agree on."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
from samples import ROOT

import minebatch as mb
from minebatch.flags import Parser, parser_for
from minebatch.studies import COMMANDS, import_all

import_all()
EXAMPLES = ROOT / "docs/examples"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_one_width_and_only_the_commands_own_flags(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    text, own = (parser := Parser(command)).format_help(), set(parser._option_string_actions)
    assert max(map(len, text.splitlines())) <= 100 and "\nrunning:\n" in text
    assert set(re.findall(r"--[a-z][a-z-]*", text.replace("solve - --mines", ""))) <= own
    assert "-q" in own and ("-n" in own, "-o" in own) == ("--n" in own, "--out" in own)
    assert ("--force" in own) == bool(own & {"--out", "--image", "--html"})
    assert ("--total" in own) == ("--no-total" in own)


@pytest.mark.parametrize(
    ("command", "arguments", "flags"),
    [
        ("compare", "overlap zero", ["--preset beginner expert", "--first-click safe", "-q"]),
        ("compare", "safest,no-total random", ["--seed 1 2", "--topology torus"]),
        ("plot", "nowhere.parquet", ["--size 9x9 16x16", "--mines 10", "--rules exact zero"]),
        ("threshold", "2026", ["--mines 10 20", "--level 0.1"]),
        ("solve", "a.txt", ["--hint", "--symbols hidden=. zero=0", "--open-edges top left"]),
        ("solve", "-", ["--hint exists", "--open-edges all"]),
        ("clicks", "a.txt b.txt", ["--symbols mine=9", "--moves"]),
        ("play", "https://example.org/?b=1&m=2", ["--symbols mine=9", "--start 1,1"]),
    ],
)
def test_a_flag_may_stand_anywhere(command, arguments, flags, tmp_path, monkeypatch):
    def settings(*parts):
        parser, words = parser_for(" ".join(parts).split())
        return parser.name, parser.settings(words)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "2026").touch()
    first, _, rest = arguments.partition(" ")
    for cut in range(len(flags) + 1):
        expected, before, after = settings(command, arguments, *flags), flags[:cut], flags[cut:]
        assert (
            settings(command, *before, arguments, *after) == settings(command, first, *before, rest, *after) == expected
        )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("simulat", "did you mean simulate?"),
        ("census --sise 9x9", "did you mean --size?"),
        ("--first_click safe", "did you mean --first-click?"),
        ("--preset begginer", "did you mean beginner?"),
        ("--rules overlp", "did you mean overlap?"),
        ("--rules saturation+hloe", "did you mean hole?"),
        ("compare overlp zero", "did you mean overlap?"),
        (f"plot {ROOT}/results/published/density.parquet -o a.png --y winrate", "did you mean win_rate?"),
        ("compare --first-click safe zero --preset beginner overlap zero", "put it before them"),
        ("--placement independent --density 0.1 --total", "leave --total out"),
    ],
)
def test_a_slip_gets_one_line_that_helps(cli, line, words):
    status, _, said = cli(line)
    assert (status, said.count("\n")) == (2, 1) and words in said


def test_errors_name_what_was_typed():
    from minebatch.env import MinesweeperEnv

    with pytest.raises(ValueError, match=r"size \(9, 9\); write WIDTHxHEIGHT"):
        mb.simulate(size=(9, 9), mines=10)
    for call in mb.simulate, MinesweeperEnv:
        with pytest.raises(TypeError, match=rf"^{call.__name__}\(\) .* 'mine' \(did you mean mines\?\)"):
            call(mine=10)


@pytest.mark.skipif(not shutil.which("bash"), reason="it needs bash")
@pytest.mark.parametrize(("typed", "offered"), [("thr", "threshold"), ("plot --figs", "--figsize")])
def test_bash_completes_commands_and_flags(capsys, typed, offered):
    with pytest.raises(SystemExit):
        Parser().settings(["--completion", "bash"])
    ask = f"COMP_WORDS=(minebatch {typed}); COMP_CWORD={len(typed.split())}; _shtab_minebatch; echo ${{COMPREPLY[@]}}"
    done = subprocess.run(["bash"], input=f"{capsys.readouterr().out}\n{ask}", capture_output=True, text=True)
    assert done.stdout.split() == [offered]


@pytest.mark.filterwarnings("ignore:the npy format cannot hold the start cell")
def test_clicks_takes_many_files_and_folders(cli, tmp_path):
    batches = {
        "a.parquet": mb.deal("9x9", 10, n=2, first=5),
        "b/c.txt": mb.deal("8x8", 9),
        "b/d.npy": mb.deal("9x9", 12),
    }
    for name, boards in batches.items():
        mb.write(boards, name)
    (tmp_path / "b/notes.txt").write_text("no board")
    status, _, said = cli("clicks a.parquet b -o t.parquet")
    assert status == 0 and said.count("\n") == 1 and "notes.txt" in said
    table = pd.read_parquet("t.parquet")
    assert [name[-5:] for name in table["file"]] == ["rquet", "rquet", "c.txt", "d.npy"]
    alone = pd.concat(map(mb.clicks, batches.values()), ignore_index=True)
    pd.testing.assert_frame_equal(table.drop(columns=["file", "size"]), alone)
    assert cli("clicks b/notes.txt b/notes.txt")[0] == 2


@pytest.mark.parametrize(
    "line", ["play --seed 0 --image a.png", "play --seed 0 --html a.htm", "patterns --image a.png"]
)
def test_two_outputs_may_not_share_a_file(cli, tmp_path, line):
    status, _, said = cli(f"{line} --out ./{line.split()[-1]}")
    assert status == 2 and "the same file" in said and not list(tmp_path.iterdir())


def test_one_screen_has_one_numbering(cli, tmp_path):
    explained, plain = (cli(f"play --preset beginner --board 4 {flag}")[1] for flag in ("--explain", ""))
    heading, top = [line for line in explained.splitlines() if not line.startswith("#")][:2]
    assert heading.split() == list("012345678") and top.startswith("0 ")
    for name, text in {"explained.txt": explained, "plain.txt": plain}.items():
        (tmp_path / name).write_text(text)
    assert (mb.read("explained.txt", "position").view == mb.read("plain.txt", "position").view).all()


@pytest.mark.parametrize(
    "line",
    [
        "plot t.parquet -o a.png",
        "plot t.parquet -o a.pdf",
        "play --preset beginner --html a.html",
        "play --preset beginner --image a.svg",
        f"solve {EXAMPLES / 'position.mine'} --image a.png",
        f"review {EXAMPLES / 'game.rawvf'} --html a.html",
        "patterns -n 20 --image a.svg",
    ],
)
def test_only_our_own_pictures_and_pages_are_replaced_freely(cli, tmp_path, line):
    mb.simulate(n=10, out="t.parquet")
    (path := tmp_path / line.split()[-1]).write_text("precious")
    assert cli(line)[0] == 2 and path.read_text() == "precious"
    assert cli(f"{line} --force")[0] == cli(line)[0] == 0
    path.write_bytes(edited := path.read_bytes() + b" ")
    assert "--force" in cli(line)[2] and path.read_bytes() == edited


def test_the_command_may_follow_flags():
    parser, words = parser_for(["-q", "--out", "rules", "census", "-n", "5"])
    assert (parser.name, parser.settings(words)) == ("census", {"quiet": True, "out": "rules", "n": "5"})
