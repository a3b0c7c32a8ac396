"""What each addition is, for `minebatch rules`."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.sets import Addition, Rules
from minebatch.player.rules.standard import PICTURES

_ABOUT = {
    "triple": "decides each cell that is the same in every way to meet a clue and up to two that share cells with it",
    "total": "the undecided cells are safe once all mines are proved, and mines if they are as many as the mines left",
}


class Entry(NamedTuple):
    name: str
    picture: str
    proves: str
    about: str


def listing(additions: Sequence[Any]) -> list[Entry]:
    return list(map(_entry, Rules("zero", additions or [*PICTURES, *_ABOUT]).additions))


def _entry(addition: Addition) -> Entry:
    if isinstance(addition, str):
        return Entry(addition, "", "", _ABOUT[addition])
    if not isinstance(addition, Pattern):
        return Entry(addition.name, "", "", f"your own function, version {addition.version}")
    counts = {"safe cell": int(addition.safe.sum()), "mine": int(addition.mines.sum())}
    about = " and ".join(f"{count} {noun}{'s' * (count > 1)}" for noun, count in counts.items() if count)
    picture, proves = (text.replace("\n", "/") for text in (addition.picture, addition.proves))
    return Entry(addition.name, picture, proves, f"proves {about}")
