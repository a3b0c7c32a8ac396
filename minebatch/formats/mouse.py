"""A program that has ms-toollib follow the mouse through one replay, from standard input, and prints the moves as JSON.

It runs in a process of its own, because ms-toollib aborts on a bad file. To start quickly, it imports nothing of ours.
"""

import json
import sys
from collections.abc import Iterator
from typing import Any

import ms_toollib

HIDDEN, FLAG, BLAST = 10, 11, 15  # as ms-toollib marks cells; below HIDDEN are the clues
Grid = list[list[int]]
Change = tuple[float, int, int, Grid, Grid]  # the time, row and col of a button, and the board before and after it


def binary_changes(kind: str, game: dict[str, Any]) -> Iterator[Change]:
    video = getattr(ms_toollib, f"{kind.title()}Video")(raw_data=sys.stdin.buffer.read())
    video.parse()
    video.analyse()
    video.current_time = 1e9  # its counters follow this clock
    game.update(player=video.player_identifier, seconds=video.rtime, clicks=video.cl)
    game["layout"] = [[cell < 0 for cell in row] for row in video.board]
    for event in video.events:
        if event.useful_level >= 2:
            mouse = event.event.unwrap_mouse()
            boards = event.prior_game_board.game_board, event.next_game_board.game_board
            yield event.time, mouse.y // video.pix_size, mouse.x // video.pix_size, *boards


def text_changes(game: dict[str, Any]) -> Iterator[Change]:
    game.update(json.load(sys.stdin))
    board = ms_toollib.MinesweeperBoard(
        ms_toollib.cal_board_numbers([[-cell for cell in row] for row in game["layout"]])
    )
    after, extra_clicks = board.game_board, 0
    questioned: set[tuple[int, int]] = set()
    for time, button, row, col, has_marks in game.pop("events"):
        if button == "mr" and (board.game_board_state != 2 or row == board.row):  # ms-toollib would abort
            continue
        board.step(button, (row, col))
        before, after = after, board.game_board
        # ms-toollib knows no question marks. They act as hidden cells, but for the right click that removes them.
        if button == "rc" and before != after and (row, col) in questioned:
            board.step_flow([("rr", (row, col)), ("rc", (row, col))])
            after, extra_clicks = board.game_board, extra_clicks + 1
            questioned.remove((row, col))
        elif button == "rc" and before != after and after[row][col] == HIDDEN and has_marks:
            questioned.add((row, col))
        game["clicks"] = max(board.left + board.right + board.double - extra_clicks, 0)
        yield time, row, col, before, after


def follow(kind: str) -> dict[str, Any]:
    game: dict[str, Any] = {"moves": []}
    for time, row, col, before, after in text_changes(game) if kind == "rawvf" else binary_changes(kind, game):
        lines = [(y, old, new) for y, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
        changed = [(y, x, mark) for y, old, new in lines for x, mark in enumerate(new) if mark != old[x]]
        opened = [(y, x) for y, x, mark in changed if mark < HIDDEN]
        if opened or any(mark == BLAST for _, _, mark in changed):
            is_chord = before[row][col] < HIDDEN
            near = [(y, x) for y in range(len(before))[max(row - 1, 0) : row + 2] for x in (col - 1, col, col + 1)]
            near = [(y, x) for y, x in near if 0 <= x < len(before[0]) and HIDDEN <= before[y][x] != FLAG]
            targets = near if is_chord else [(row, col)]
            game["moves"].append([time, "chord" if is_chord else "open", (row, col), targets, opened])
    return game


if __name__ == "__main__":
    json.dump(follow(sys.argv[1]), sys.stdout)
