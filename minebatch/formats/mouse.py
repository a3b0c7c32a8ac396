"""A program that reads a replay from standard input, has ms-toollib play its mouse events, and prints JSON.

It runs in a process of its own, because ms-toollib aborts on a bad file. To start quickly, it imports nothing of ours.
Its arguments are the kind of replay, and then the folders in which the parent process looks for modules.
"""

import json
import re
import struct
import sys
from collections.abc import Iterator
from typing import Any

UNFIT_LIBRARY = 7  # the exit status where ms-toollib is at fault, and not the file

# These are ms-toollib's numbers.
HIDDEN, FLAG, BLAST = 10, 11, 15  # what a cell shows; the numbers below HIDDEN are clues
READY, PLAYING, FLAGGING = 1, 2, 5  # states of a game; FLAGGING has flags but no open cell yet
LEFT_ALONE = 4  # the state of the mouse while only the left button is down

Game = dict[str, Any]  # with the keys that rawvf.games_of gives
Grid = list[list[int]]
Change = tuple[float, int, int, Grid, Grid]  # the time, row and col of a button, and the board before and after it


def binary_games(toollib: Any, kind: str, data: bytes) -> Iterator[Game]:
    file = getattr(toollib, "Evfs" if kind == "evfs" else f"{kind.title()}Video")(raw_data=data)
    file.parse()
    for video in (file[number].evf_video for number in range(file.len())) if kind == "evfs" else [file]:
        has_marks, pixels, events = has_question_marks(kind, bytes(video.raw_data)), video.pix_size, []
        stated = [] if kind == "avf" else ["won" if video.is_completed else "not won"]
        for record in video.events:
            if record.event.is_mouse() and (mouse := record.event.unwrap_mouse()).mouse != "mv":
                events.append((record.time, mouse.mouse, mouse.y // pixels, mouse.x // pixels, has_marks))
        yield {
            "player": video.player_identifier,
            "layout": [[cell < 0 for cell in row] for row in video.board],
            "mode": video.mode,
            "stated_endings": stated,
            "left_chords": False,
            "events": events,
            "seconds": video.rtime,
        }


def has_question_marks(kind: str, data: bytes) -> bool:
    """Read from the header of a game whether question marks were on, which ms-toollib does not tell."""
    if kind == "avf":  # two bytes before the text in brackets
        return re.findall(rb"(.).\[[0-3]\|", data, re.S)[0] == b"\x11"
    if kind == "mvf":
        return data[96] != 0
    if kind == "rmv":  # the first of the properties, which follow sections of the sizes given
        header, sections = (28, "5H") if data[5] == 1 else (30, "4H")
        return bool(data[header + sum(struct.unpack_from(f">{sections}", data, header - 18))])
    # The specification of .evf inverts this bit. We follow ms-toollib, since that is what writes the files.
    return data[0] >= 3 and data[2] >= 0x80


def changes(toollib: Any, game: Game) -> Iterator[Change]:
    """Give each use of a button that changed the board, and count the game's clicks."""
    board = toollib.MinesweeperBoard(toollib.cal_board_numbers([[-cell for cell in row] for row in game["layout"]]))
    after, outside = board.game_board, (board.row, board.column)
    our_clicks = 0  # those that we add to imitate features that ms-toollib lacks, and which the player never made
    questioned: set[tuple[int, int]] = set()

    def progress() -> tuple[int, ...]:  # far quicker to fetch than the board
        return board.lce, board.dce, board.flag, board.game_board_state

    for time, button, row, col, has_marks in game.pop("events"):
        cell = (row, col) if row < board.row and col < board.column else outside
        state, earlier = board.game_board_state, progress()
        if button == "mr" and (state != PLAYING or cell == outside):  # ms-toollib would abort
            continue
        is_left_click = button == "lr" and board.mouse_state == LEFT_ALONE and cell != outside
        if is_left_click and state == FLAGGING and after[row][col] == FLAG:
            cell = outside  # On the flag itself, ms-toollib would miss that the button is released.
        board.step(button, cell)
        if is_left_click and game["left_chords"] and state == PLAYING and after[row][col] < HIDDEN:
            board.step("mr", cell)
            our_clicks += 1
        if progress() != earlier and cell != outside:
            before, after = after, board.game_board
            # ms-toollib knows no question marks. They act as hidden cells, but for the right click that removes them.
            if after[row][col] == FLAG and cell in questioned:
                board.step_flow([("rr", cell), ("rc", cell)])
                after, our_clicks = board.game_board, our_clicks + 1
                questioned.remove(cell)
            elif (before[row][col], after[row][col]) == (FLAG, HIDDEN) and has_marks:
                questioned.add(cell)
            yield time, row, col, before, after
        if board.game_board_state == READY:  # ms-toollib resets its counts if all flags go before the first click.
            our_clicks = 0
    game["clicks"] = board.left + board.right + board.double - our_clicks


def followed(toollib: Any, game: Game) -> Game:
    """Give the game with its moves and flags in place of its events."""
    game["moves"], game["flags"] = [], []
    for time, row, col, before, after in changes(toollib, game):
        lines = [(y, old, new) for y, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]
        changed = [(y, x, mark) for y, old, new in lines for x, mark in enumerate(new) if mark != old[x]]
        opened = [(y, x) for y, x, mark in changed if mark < HIDDEN]
        if opened or any(mark == BLAST for _, _, mark in changed):
            is_chord = before[row][col] < HIDDEN
            near = [(y, x) for y in range(len(before))[max(row - 1, 0) : row + 2] for x in (col - 1, col, col + 1)]
            near = [(y, x) for y, x in near if 0 <= x < len(before[0]) and HIDDEN <= before[y][x] != FLAG]
            targets = near if is_chord else [(row, col)]
            game["moves"].append([time, "chord" if is_chord else "open", (row, col), targets, opened])
        else:
            game["flags"].append((len(game["moves"]), row, col, after[row][col] == FLAG))
    return game


def main(kind: str, *search_path: str) -> None:
    sys.path[:] = search_path
    try:
        import ms_toollib

        data = sys.stdin.buffer.read()
        games = json.loads(data) if kind == "rawvf" else binary_games(ms_toollib, kind, data)
        json.dump([followed(ms_toollib, game) for game in games], sys.stdout)
    except (ImportError, AttributeError, TypeError):  # It does not load, or has another interface.
        sys.exit(UNFIT_LIBRARY)


if __name__ == "__main__":
    main(*sys.argv[1:])
