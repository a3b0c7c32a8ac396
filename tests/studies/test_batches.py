"""A batch of positions gives what each gives alone; and the boards that game authors ask for."""

import json
import re
from collections import Counter

import numpy as np
import pytest

import minebatch as mb
from minebatch.studies.learning import between_moves


@pytest.fixture(scope="module")
def positions():
    boards = mb.deal("8x6", density=0.18, placement="independent", n=12)
    return [
        mb.Position(view, total)
        for view, total in zip(mb.end_views(boards, rules="zero"), boards.mines.tolist(), strict=True)
    ]


def test_a_batch_is_solved_hinted_and_sampled_as_each_position_is(positions):
    found, hints, drawn = mb.solve(positions), mb.hint(positions), np.asarray(mb.sample(positions, n=3, seed=1))
    assert len(found) == len(hints) == 12 and len(drawn) == 36
    for place, (position, one) in enumerate(zip(positions, found, strict=True)):
        assert one.as_dict() == mb.solve(position).as_dict() == found[place:][0].as_dict()
        assert hints[place] == mb.hint(position) == mb.solve(positions, hint=True)[place - 12].hint
        assert (drawn[3 * place : 3 * place + 3] == np.asarray(mb.sample(position, n=3, seed=1))).all()
    assert mb.solve(positions, hint="exists").hint == list(map(bool, hints))
    with pytest.raises(TypeError, match="one position"):
        found[0][0]
    with pytest.raises(ValueError, match="position 1 of the batch: impossible"):
        mb.sample(positions[:2], [positions[0].mines, 47])


@pytest.mark.parametrize("name", ["p.txt", "p.jsonl"])
def test_many_positions_go_in_one_file(positions, name, cli):
    hexagons = mb.Position(mb.end_views(mb.deal("5x4", 3, topology="hex"))[0], 3, "hex")
    for given in positions, [hexagons, hexagons], [mb.Position(one.view) for one in positions]:
        mb.write(given if given[0].mines is not None else np.array(given), name, force=True)
        assert list(map(str, mb.read(name))) == list(map(str, given))
    mb.write(positions, name, force=True)
    assert json.loads(cli(f"solve {name} --json")[1]) == [one.as_dict() for one in mb.solve(positions)]
    assert "position 11:" in cli(f"solve {name}")[1] and "not a layout" in cli(f"play {name}")[2]


@pytest.mark.parametrize(
    "line",
    [
        '{"layout": [[0, 2]]}',
        '{"layout": [[0], [0, 1]]}',
        '{"layout": [[]]}',
        '{"layout": [[0, 1]], "start": [0, 5]}',
        '{"layout": [[0, 1]], "start": "0,0"}',
        '{"layout": [[0, 1]], "mines": 2}',
        '{"layout": [[0, 1]], "topology": "maze"}',
        '{"layout": [[0, 1]], "grade": 4}',
        '{"layout": [[0, 1]]}\n{"view": [[0, 1]]}',
        '{"layout": [[0, 1]]}\n{"layout": [[0, 1, 0]]}',
        '{"layout": [[0, 1]]}\n[1]',
    ],
)
def test_bad_json_gets_one_line(line, cli, tmp_path):
    (tmp_path / "b.jsonl").write_text(line)
    status, _, said = cli("play b.jsonl")
    assert (status, said.count("\n")) == (2, 1)


@pytest.mark.parametrize("topology", ["square", "hex"])
@pytest.mark.parametrize("rules", ["zero", "exact"])
def test_advice_after_the_chances_is_the_same_and_counts_no_more(rules, topology, monkeypatch):
    games = mb.Games(mb.deal("9x7", 14, n=150, first=5, topology=topology), rules)
    expected = {name: games.advice(name) for name in ("safest", "best")[: 2 if topology == "square" else 1]}
    games.probability("float16")
    assert all((games.advice(name) == cells).all() for name, cells in expected.items())
    with monkeypatch.context() as patch:
        patch.setattr(between_moves, "next_moves", None)
        assert (games[::-1].advice("safest") == expected["safest"][::-1]).all()
    games.open(expected["safest"])
    assert (games.advice("safest") == mb.Games(games, rules).advice("safest")).all()
    assert games[[7, 2, 2]][1:].index.tolist() == [7, 7]


def test_generated_json_has_the_start_and_the_grade_and_reads_back(cli):
    status, printed, _ = cli("generate --preset beginner -n 5 --seed 2 --start random --format json")
    rows, boards = (
        list(map(json.loads, printed.splitlines())),
        mb.generate(preset="beginner", n=5, seed=2, start="random"),
    )
    mb.write(boards, "b.jsonl")
    for name, values in {"start": boards.starts, "grade": boards.grade, "layout": np.asarray(boards)}.items():
        assert status == 0 and [row[name] for row in rows] == values.tolist()
    again = mb.read("b.jsonl")
    assert all(np.array_equal(getattr(again, name), getattr(boards, name)) for name in vars(boards))


@pytest.mark.parametrize("method", ["rejection", "walk"])
def test_every_start_is_as_likely_though_some_win_more_often(method):
    asked = {"size": "4x3", "mines": 2, "start": "random", "seed": 1, "method": method}
    boards = mb.generate(**asked, n=1200)
    counts = Counter(map(tuple, boards.starts.tolist()))
    assert len(counts) == 12 and sum((count - 100) ** 2 / 100 for count in counts.values()) < 31  # p = 0.001
    assert mb.play(boards, rules="overlap")["won"].all()
    assert (mb.generate(**asked, n=9).packed == boards[:9].packed).all()


def test_boards_that_need_a_pattern_are_just_those_lost_without_it():
    boards = mb.generate(preset="beginner", rules="saturation+1-1+1-2", needs="1-2", n=10, seed=1)
    dealt = mb.deal(preset="beginner", seed=1, n=boards.index[-1] + 1)
    won, won_without = (mb.play(dealt, rules=rules)["won"] for rules in ("saturation+1-1+1-2", "saturation+1-1"))
    assert boards.index.tolist() == np.flatnonzero(won & ~won_without).tolist()
    with pytest.raises(ValueError, match="choose from 1-1"):
        mb.generate(rules="saturation+1-1", needs="1-2")


def test_json_whose_rows_are_columns_is_refused(tmp_path):
    (tmp_path / "b.jsonl").write_text('{"width": 2, "height": 3, "layout": [[0, 0, 0], [0, 0, 1]]}')
    with pytest.raises(ValueError, match="2 rows of 3, unlike its height and width"):
        mb.read(tmp_path / "b.jsonl")


def test_json_too_long_to_read_back_is_refused_for_its_graph_too(tmp_path):
    graph = mb.Topology([[(cell + step) % 500 for step in range(-16, 17) if step] for cell in range(500)])
    with pytest.raises(ValueError, match="can be read back"):
        mb.write(mb.deal(topology=graph, mines=5, n=5000), tmp_path / "b.jsonl")


def test_a_notebook_shows_no_more_of_a_batch_than_its_hints():
    views = [[[-1, -1, -1], [1, 2, 1]]] * 2
    assert "✓" in mb.solve(views, 2)._repr_html_() and "✓" not in mb.solve(views, 2, hint="exists")._repr_html_()


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: json.dumps(rows, indent=2),
        lambda rows: "// exported\n" + ",\n".join(map(json.dumps, rows)) + ",",
        lambda rows: "```json\n" + "\n".join(map(json.dumps, rows)) + "\n```",
        lambda rows: "\n".join(re.sub(r"(\d+)", r"\1.0", json.dumps(row)) for row in rows),
    ],
)
def test_json_is_read_as_other_programs_save_it(saved, tmp_path):
    mb.write(boards := mb.deal("5x4", 3, n=3), path := tmp_path / "b.jsonl")
    path.write_text(saved([json.loads(line) for line in path.read_text().splitlines()]))
    assert (np.asarray(again := mb.read(path)) == np.asarray(boards)).all() and again.start == boards.start


def test_an_array_with_no_axes_selects_as_an_integer_does():
    boards = mb.deal(preset="beginner", n=3)
    assert boards[np.array(1)].index.tolist() == [1]
    found = mb.solve(mb.end_views(boards, rules="zero"), 10)
    assert found[np.array(1)].as_dict() == found[1].as_dict()
