"""Replays for the tests. A game is a layout and its clicks, each as ("open", "flag" or "chord", row, col)."""

import math
import struct

import numpy as np

EVENTS = ["lc", "lr", "rc", "rr", "mc", "mr"]
BUTTONS = {"open": ["lc", "lr"], "flag": ["rc", "rr"], "chord": ["lc", "rc", "lr", "rr"]}


def layout_of(picture):
    return np.array([[cell == "*" for cell in row] for row in picture.split()])


def events_of(clicks):
    """As (milliseconds, button, x, y), a click each half second. An action that is not named above is its buttons."""
    for number, (action, row, col) in enumerate(clicks):
        for button in BUTTONS.get(action) or action.split():
            yield 500 * number, button, 16 * col + 8, 16 * row + 8


def rawvf(layout, clicks, **header):
    header = {"Width": layout.shape[1], "Height": len(layout), "Mines": layout.sum()} | header
    lines = [f"{key}: {value}" for key, value in header.items()] + ["Board:"]
    lines += ["".join("0*"[cell] for cell in row) for row in layout.tolist()] + ["Events:"]
    lines += [f"{time / 1000:.3f} {button} ({x} {y})" for time, button, x, y in events_of(clicks)]
    return "\n".join([*lines, ""]).encode()


def evf(layout, clicks, player="sample", won=False, marks=False, mode=0):
    """Version 3 of the format."""
    events = list(events_of(clicks))
    data = struct.pack(">5BHB2H", 3, 128 * won, 128 * marks, *layout.shape, layout.sum(), 16, mode, 1)
    data += events[-1][0].to_bytes(3)
    data += "\0".join(["tests", player, "", "", "1", "2", "XX", "", ""]).encode() + np.packbits(layout).tobytes()
    for time, button, x, y in events:
        data += bytes([2 + EVENTS.index(button)]) + time.to_bytes(3)
        data += struct.pack(">2H", x, y)
    return data + b"\xff"


def evfs(*games):
    return b"\0\0\0" + b"".join(b"game\0" + len(game).to_bytes(4) + game for game in games)


def avf(layout, clicks, won=None, marks=False):
    """The format has no place for the result."""
    (height, width), events = layout.shape, list(events_of(clicks))
    data = b"\x34\1\1\1\1\6" + struct.pack(">2BH", width - 1, height - 1, layout.sum())
    data += bytes((np.argwhere(layout) + 1).ravel().tolist()) + b"\7" * 16 + bytes([17 if marks else 127, 7])
    data += f"[3|W{width}H{height}M1|1.2.2020.10:00:00:0000|1.10:00:09:0000|B1T{1 + events[-1][0] / 1000}]\7\7".encode()
    for time, button, x, y in events:
        code = [3, 5, 9, 17, 33, 65][EVENTS.index(button)]
        data += bytes([code, 0, 1 + time // 1000, x, time % 1000 // 10, 0, 0, y])
    return data + bytes(8) + b"\rSkin: none\rsample\rMinesweeper Arbiter"


def rmv(layout, clicks, won=False, marks=False, mode=0, version=1):
    board = struct.pack(">I2BH", 0, *layout.shape[::-1], layout.sum()) + bytes(
        np.argwhere(layout)[:, ::-1].ravel().tolist()
    )
    sections = [b"tests", b"\0\1\6sample", board, b"", bytes([marks, 0, mode, 3])]
    if version == 1:
        start, sections, (left, top) = b"*rmv\0\1", [b"\n#\n", *sections], (12, 56)
    else:
        start, sections, (left, top) = b"*rmv\0\2\1\1", [*sections[:4], sections[4] + b"\1\0\x10", b"\0\0"], (0, 0)
    events = b""
    for time, button, x, y in events_of(clicks):
        events += struct.pack(">BI2H", 2 + EVENTS.index(button), time << 8, x + left, y + top)
    events += bytes([15 + won]) + time.to_bytes(3)
    return start + struct.pack(">I6HIH", 0, *map(len, sections), len(events), 0) + b"".join(sections) + events


def mvf(layout, clicks, won=False, marks=False):
    """Version 0.97. It stores the state of the mouse in 40 bits, which it shuffles by a key; ours is 0."""
    data = b"\x11M".ljust(27, b"\0") + b"5".ljust(47, b"\0") + struct.pack(">2BH5B", 1, 1, 2020, 0, 0, 0, 4, 1)
    data += bytes(3) + struct.pack(">2H6xB2BH", 1, won, marks, *layout.shape[::-1], layout.sum())
    data += bytes((np.argwhere(layout)[:, ::-1] + 1).ravel().tolist()) + b"\6sample\0\0"
    root, events, held = math.sqrt(1000), list(events_of(clicks)), 0
    waves = [math.cos(root + 1000), math.sin(root**0.5), math.cos(root), math.sin(1000), math.cos((root + 1000) ** 0.5)]
    places = np.argsort(list("".join(f"{abs(wave) * 1e8:08.0f}" for wave in waves)), kind="stable").tolist()
    data += len(events).to_bytes(3)
    for time, button, x, y in events:
        held ^= 1 << "rml".index(button[0])
        state = held | y << 3 | x << 12 | time % 1000 // 10 << 21 | time // 1000 << 28
        data += sum((state >> bit & 1) << place for bit, place in enumerate(places)).to_bytes(5, "little")
    return data
