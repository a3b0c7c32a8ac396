"""Replays for the tests. A game is a layout and its clicks, each as ("open", "flag" or "chord", row, col)."""

import struct

import numpy as np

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


def evf(layout, clicks, player="sample"):
    """Version 3 of the format."""
    events = list(events_of(clicks))
    data = struct.pack(">5BHB2H", 3, 0, 0, *layout.shape, layout.sum(), 16, 0, 1) + events[-1][0].to_bytes(3)
    data += "\0".join(["tests", player, "", "", "1", "2", "XX", "", ""]).encode() + np.packbits(layout).tobytes()
    for time, button, x, y in events:
        data += bytes([2 + ["lc", "lr", "rc", "rr", "mc", "mr"].index(button)]) + time.to_bytes(3)
        data += struct.pack(">2H", x, y)
    return data + b"\xff"
