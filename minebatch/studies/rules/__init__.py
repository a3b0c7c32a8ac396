"""Listing the rules that can be added to a rung."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from minebatch.files import PathName
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.picture import side_by_side
from minebatch.player.rules.sets import Addition, Rules
from minebatch.player.rules.standard import PICTURES
from minebatch.settings.options import Exporting, option
from minebatch.store.table import Frame
from minebatch.studies import Shown, command
from minebatch.wording import counted

_ABOUT = {
    "triple": "decides each cell that is the same in every way to meet a clue and up to two that share cells with it",
    "total": "the undecided cells are safe once all mines are proved, and mines if they are as many as the mines left",
}


class Entry(NamedTuple):
    name: str
    picture: str
    proves: str
    about: str


def rules(*additions: Any, out: PathName | None = None, force: bool = False, quiet: bool = False) -> Frame:
    """Give a row for each built-in addition, or for each of those given: a file of patterns, or what `Rules` takes.

    The columns are `name`, `picture`, `proves` and `about`. `proves` is the picture again, with `s` for each cell that
    it proves safe and `*` for each mine. Both have `/` between their rows, and are empty for a rule that is not drawn.
    `out` and `force` are as for `clicks`.
    """
    import pandas as pd

    export = Exporting(out=out, force=force, quiet=quiet).exporter()
    export(table := pd.DataFrame(_listing(additions)))
    return table


class RulesOptions(Exporting):
    additions: Iterable[str] = option(
        (), "ADDITION", "a file of patterns, a picture or a name (default: all that are built in)", positional=True
    )


@command("rules", RulesOptions)
def _rules(asked: RulesOptions) -> Shown:
    """List the patterns and other rules that can be added to a rung, as in saturation+1-1.

    Beside each picture is what it proves: s is a safe cell and * a mine.

    examples:
      minebatch rules
      minebatch rules docs/examples/edges.pattern
      minebatch rules 1-2-1 hole
    """
    entries = [f"{one.name}: {one.about}\n{side_by_side(one.picture, one.proves)}" for one in _listing(asked.additions)]
    if asked.out:
        rules(*asked.additions, out=asked.out, force=asked.force)
    return Shown(lambda: rules(*asked.additions), lambda: "\n\n".join(map(str.rstrip, entries)))


def _listing(additions: Iterable[Any]) -> list[Entry]:
    return list(map(_entry, Rules("zero", additions or [*PICTURES, *_ABOUT]).additions))


def _entry(addition: Addition) -> Entry:
    if isinstance(addition, str):
        return Entry(addition, "", "", _ABOUT[addition])
    if not isinstance(addition, Pattern):
        return Entry(addition.name, "", "", f"your own function, version {addition.version}")
    counts = {"safe cell": int(addition.safe.sum()), "mine": int(addition.mines.sum())}
    about = " and ".join(counted(count, noun) for noun, count in counts.items() if count)
    picture, proves = (text.replace("\n", "/") for text in (addition.picture, addition.proves))
    return Entry(addition.name, picture, proves, f"proves {about}")
