"""Boards of any topology are seen and kept: in text, in files of boards, in stored rows and in pictures."""

import xml.etree.ElementTree as ElementTree
from dataclasses import replace

import gymnasium
import numpy as np
import pandas as pd
import pytest
from format_samples import parse

import minebatch as mb
from minebatch.display.board_picture import board_figure
from minebatch.display.solutions import diagram_of

HOLES = np.isin(np.arange(35), [0, 16, 17, 34]).reshape(5, 7)
CUT = mb.Topology.of("triangle", "7x5", HOLES)
DENSE = mb.Topology([[other for other in range(40) if 0 < abs(other - cell) < 13] for cell in range(40)], "8x5", "A b")


@pytest.mark.parametrize("ending", ["parquet", "txt"])
@pytest.mark.parametrize(("topology", "size"), [("hex", "7x5"), ("cylinder", "7x1"), (CUT, None), (DENSE, None)])
def test_boards_keep_their_topology(tmp_path, topology, size, ending):
    boards = mb.deal(size, density=0.6, topology=topology, first_click="safe", n=3)
    mb.write(boards, tmp_path / f"boards.{ending}")
    again = mb.read(tmp_path / f"boards.{ending}")
    assert np.array_equal(again, boards) and (again.topology, again.start) == (topology, boards.start)


@pytest.mark.parametrize("topology", ["torus", "hex", CUT, DENSE], ids=str)
def test_solve_reads_what_play_prints(cli, tmp_path, topology):
    size = "7x5" if isinstance(topology, str) else None
    board = mb.deal(size, 21, topology=topology, first_click="safe")
    mb.write(board, tmp_path / "board.txt")
    (tmp_path / "end.txt").write_text(cli("play board.txt --explain")[1])
    found = mb.solve(tmp_path / "end.txt", 21)
    assert found.task.topology == topology and np.array_equal(found.view, mb.end_views(board, flags=True)[0])
    assert topology != DENSE or found.view.max() > 9


def test_typed_text_may_have_large_clues_and_holes(tmp_path):
    (tmp_path / "typed.txt").write_text("~ H H H H\nH H 10 H H\nH H H H H\n")
    found = mb.solve(tmp_path / "typed.txt", 12, topology="triangle")
    assert found.view[1, 2] == 10 and found.view[0, 0] == -3 and np.nansum(found.probability) == pytest.approx(12)
    assert str(mb.Position(found.view, 12, found.task.topology)).splitlines()[3:5] == [
        r"0: / ~ \ H / H \ H / H \ ".rstrip(),
        r"1: \ H / H \10 / H \ H /",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1 H H\nH H ~",
        "1 H H\n H H ~",
        "1HH\nHH~",
        "1,H,H\nH,H,~",
        "2 3 2\n1 H H\nH H ~",
        "  A B C\n1 1 H H\n2 H H ~",
        "0: 1 H H\n1: H H ~",
        "#  0 1 2,,\n0: 1 H H,,\n1: H H ~,,",
        "0: 1 X X\n1: X X ~",
        "~~~\n1 H H\nH H ~\n~~~",
        "row1,1,H,H\nrow2,H,H,~",
        "A,1,H,H\nB,H,H,~",
        "```\n1 H H\nH H ~\n```",
        "1 X X\nX X ~",
    ],
)
@pytest.mark.parametrize("comment", ["# topology: hex", "# Topology = Hex.", "# topology: hex,,"])
def test_a_typed_grid_with_a_hole_is_read_as_any_grid_is(text, comment):
    found = parse(f"{comment}\n{text}", "position")
    assert found.view.tolist() == [[1, -1, -1], [-1, -1, -3]]
    assert found.topology == mb.Topology.of("hex", "3x2", [[0, 0, 0], [0, 0, 1]])


@pytest.mark.parametrize(
    ("text", "view"),
    [
        ("# topology: hex\nH\n1\n~", [[-1], [1], [-3]]),
        ("# topology: hex\n4x2x1\n~~~H\n01HH", [[-3, -3, -3, -1], [0, 1, -1, -1]]),
        ("# topology: triangle\n0: / 1 \\ F /\n1: \\ H / H \\", [[1, -2], [-1, -1]]),
        ("# topology: knight\n0: 0 1\n1: 0 H\n2: H H", [[0, 1], [0, -1], [-1, -1]]),
        ("2 2\nH,H\nH,1", [[-1, -1], [-1, 1]]),
        ("0 | 0\n1 | 1\n2 | H\n3 | H\n4 | H", [[0], [1], [-1], [-1], [-1]]),
    ],
)
def test_no_row_is_lost_to_a_fence_or_a_label(text, view):
    assert parse(text).view.tolist() == view


def test_an_empty_cell_keeps_its_place_on_a_board_with_holes():
    assert parse("# topology: cross\n,1,H\n1,H,~").view.tolist() == [[0, 1, -1], [1, -1, -3]]


@pytest.mark.parametrize("label", ["", "{}: "])
def test_stars_beside_flags_are_hidden_on_a_board_with_holes_too(label):
    text = f"{label.format(0)}1 F *\n{label.format(1)}* * ~"
    assert parse(text, topology="hex", labels="left" if label else None).view.tolist() == [[1, -2, -1], [-1, -1, -3]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# topology: hex\n,1,H,H\n,H,H,~", "empty cells"),
        ("# topology: hex\n1HH\nHHH\n~~~", "could be a row"),
        ("# topology: hex (even rows right)\nH H H\n1 1 H", "line 1 seems to name a topology"),
        ("topology: hex\nH H H\n1 1 H", "line 1 seems to name a topology"),
        ("1 H H\nH H ~", "'hole=~'"),
        ("# topology hex\nH H H\n1 1 H", "line 1 seems to name a topology"),
        ("# topology: square\n# topology: hex\nH H H\n1 1 H", "line 2 gives a second topology"),
        ("# topology: hex\n 0 1 H\n0 1 H\n H H H", "not indented as hexagons"),
        ("# topology: hex\n1 H H\n H H H\n  H H H", "not indented as hexagons"),
        ("# topology: hex\n~~~\n1HH\nHH~\n~~~", "a fence or a row of holes"),
        ("3x3\nHHH\nH4H\nHHH", "a row or a size header"),
        ("3 3 2\n0 1 2\nH H H\nH 2 H\nH H H", "line 5 is a row more than the header"),
        ("# topology: hex\n. * ~\n. . .\n\n~ * .\n. . .", "other holes"),
    ],
)
def test_what_may_be_misread_on_other_boards_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


def test_typed_layouts_may_have_holes_and_the_callers_topology_wins():
    cut = mb.Topology.of("hex", "3x2", [[0, 0, 0], [0, 0, 1]])
    for text in ". . *\n. . ~", "0 0 1\n0 0 ~", "0 1 *\n0 1 ~":
        for found in parse(f"# topology: hex\n{text}"), parse(f"# topology: walls\n{text}", topology=cut):
            assert found.topology == cut and np.argwhere(np.asarray(found)[0]).tolist() == [[0, 2]]
    assert parse(". . *\n. . #", symbols="hole=#").topology.name == "square with holes"
    with pytest.raises(ValueError, match="has a cell there"):
        parse("~ . *\n. . ~", topology=cut)


@pytest.mark.parametrize(
    "text",
    ["..\n.#", "0.0,0.0\n0.0,1.0", "False\tFalse\nFalse\tTrue", "0,0,\n0,1,\n,,",
     "# 2x2 étoile\n# ---\n| . | . |\n| . | ~ |\n"],
)  # fmt: skip
def test_holes_as_people_save_them(tmp_path, text):
    (tmp_path / "holes.txt").write_text(text, encoding="utf-8")
    boards = mb.deal(holes=tmp_path / "holes.txt", mines=1, first_click="any")
    assert boards.topology.holes.tolist() == [[False, False], [False, True]]


@pytest.mark.parametrize(
    "text", [".,,.\n,.,.", ".\t\t.\n.\t\t.", "10 10\n....\n...~", "0 . . ~\n1 . . .", "# o .\n. . .", "#REF!,0\n0,1"]
)
def test_holes_that_might_be_misread_are_refused(tmp_path, text):
    (tmp_path / "holes.txt").write_text(text)
    with pytest.raises(ValueError, match=r"cannot read line \d of --holes"):
        mb.deal(holes=tmp_path / "holes.txt", mines=1, first_click="any")


def test_a_format_without_room_for_holes_names_the_options_that_restore_them(tmp_path):
    with pytest.warns(UserWarning, match="pass --topology triangle and --holes to play"):
        mb.write(replace(mb.deal(topology=CUT, mines=2), starts=np.array([[-1, -1]])), tmp_path / "b.npy")


def test_a_lost_row_is_refused_since_it_would_shift_the_hexagons_below(tmp_path):
    lines = str(mb.Position(np.full((4, 3), -1), 2, "hex")).splitlines()
    (tmp_path / "cut.txt").write_text("\n".join(line for line in lines if not line.startswith("1:")))
    with pytest.raises(ValueError, match="line 5: its row label is out of order"):
        mb.solve(tmp_path / "cut.txt")


def test_boards_of_two_topologies_in_one_file_are_refused(tmp_path):
    (tmp_path / "two.txt").write_text(
        "\n".join(f"# topology: {name}\n# 0 1\n0: X 1\n1: 1 0\n" for name in ("hex", "cross"))
    )
    with pytest.raises(ValueError, match="line 6 gives a second topology"):
        mb.read(tmp_path / "two.txt")


def test_a_file_of_holes_gives_the_size_and_the_stored_graph(cli, tmp_path):
    (tmp_path / "holes.txt").write_text("# A cut\n" + "\n".join("".join(row) for row in np.where(HOLES, "~", ".")))
    assert cli("--topology triangle --holes holes.txt --mines 4 --n 50 --out t.parquet --records games")[0] == 0
    row, game = (pd.read_parquet(tmp_path / name).iloc[0] for name in ("t.parquet", "games"))
    assert mb.Topology.from_row(row) == mb.Topology.from_row(game) == CUT
    assert (row["actual_density"], row["opened_share"]) == pytest.approx((4 / 31, row["opened_mean"] / 27))
    (tmp_path / "holes.txt").write_text("..\n.o\n")
    assert "line 2 of --holes" in cli("--holes holes.txt --mines 1")[2]


def test_a_changed_graph_has_rows_and_curves_of_its_own(tmp_path):
    rings = [mb.Topology([[(i - step) % 12, (i + step) % 12] for i in range(12)], name="ring") for step in (1, 3)]
    for ring in rings:
        run = {"topology": ring, "mines": [1, 2, 3], "n": 200}
        assert mb.simulate(**run, out=tmp_path / "t.parquet", resume=True)["wins"].equals(mb.simulate(**run)["wins"])
    assert len(pd.read_parquet(tmp_path / "t.parquet")) == 6
    assert len({text.get_text() for text in mb.plot(tmp_path / "t.parquet").axes[0].get_legend().get_texts()}) == 2
    assert len(mb.threshold(tmp_path / "t.parquet", topology=rings[1])) == 1
    (row,) = mb.compare(*rings, topology=rings[0], mines=2, first_click="safe", n=50).to_dict("records")
    assert row["topology_definition_b"] == rings[1].definition


@pytest.mark.parametrize(("name", "sides", "shared"), [("hex", 6, 2), ("triangle", 3, 1)])
def test_drawn_cells_meet_just_where_they_are_neighbours(name, sides, shared):
    topology = mb.Topology.of(name, "5x4")
    found = mb.solve(np.full((4, 5), -1), topology=topology)
    in_picture = [path.vertices[:sides] for path in board_figure(diagram_of(found)).axes[0].collections[0].get_paths()]
    polygons = ElementTree.fromstring(found._repr_html_()).iter("polygon")
    in_notebook = [[point.split(",") for point in polygon.get("points").split()] for polygon in polygons]
    for drawn in (in_picture, in_notebook):
        corners = [set(map(tuple, np.array(points, float).round(3).tolist())) for points in drawn]
        meeting = [[b for b in range(20) if a != b and len(corners[a] & corners[b]) >= shared] for a in range(20)]
        assert meeting == [sorted(near) for near in topology.neighbours]


def test_an_environment_masks_holes_and_wastes_a_first_click_on_one():
    env = gymnasium.make("minebatch.env:Minesweeper-v0", topology=CUT, mines=9, start="agent", render_mode="rgb_array")
    assert np.array_equal(env.reset(seed=1)[1]["action_mask"], ~HOLES.ravel())
    assert env.step(0)[1] < 0
    view = env.step(8)[0]
    assert view[1, 1] == 0 and env.observation_space.contains(view) and env.render().ndim == 3


def test_holes_stay_when_another_topology_is_named(tmp_path):
    boards, names = mb.deal(topology=CUT, mines=4, first_click="safe", n=200), ["hex", "square"]
    cut = [mb.Topology.of(name, "7x5", HOLES) for name in names]
    mb.write(boards, tmp_path / "boards.parquet")
    assert mb.read(tmp_path / "boards.parquet", topology="hex").topology == cut[0]
    wins = [mb.play(boards, topology=topology)["won"].sum() for topology in cut]
    assert mb.simulate(boards=boards, topology=names)["wins"].tolist() == wins
    for run in {"boards": boards}, {"holes": HOLES, "mines": 4, "first_click": "safe", "n": 200, "start": boards.start}:
        assert mb.compare(*names, **run)[["wins_a", "wins_b"]].iloc[0].tolist() == wins


def test_plots_know_of_holes():
    run = {"holes": HOLES, "first_click": "safe", "start": ["corner", "center"], "mines": [2, 3], "n": 20}
    for table, y in (mb.simulate(**run), "win_rate"), (mb.compare("hex", "square", **run), "win_rate_a"):
        assert mb.threshold(table, y=y, start="corner")[["start_row", "start_col"]].to_numpy().tolist() == [[0, 1]]
        (line,) = mb.plot(table, start="corner", x="density", y=y).axes[0].lines
        assert line.get_xdata() == pytest.approx([2 / 31, 3 / 31])
    sizes = [mb.simulate(**board, mines=3, n=20, start=(1, 1)) for board in ({"holes": HOLES}, {"size": "4x4"})]
    lines = mb.plot(pd.concat(sizes), x="size").axes[0].lines
    assert sorted(cells for line in lines for cells in line.get_xdata()) == [16, 31]
    assert "triangle with holes" in mb.plot(mb.census(topology=CUT, mines=3, n=20)).subfigs[0].get_suptitle()


def test_an_export_with_a_large_graph_is_read(tmp_path):
    graph = mb.Topology(mb.Topology.of("square", "70x70").neighbours, "70x70")
    mb.simulate(topology=graph, mines=5, n=1, engine="clue", out=tmp_path / "t.csv")
    assert mb.threshold(tmp_path / "t.csv")["topology_definition"][0] == graph.definition
