"""Making boards that need no guess: by sifting random ones, or by a walk."""

from collections import Counter
from collections.abc import Callable
from dataclasses import KW_ONLY, replace
from typing import Any

import numpy as np

from minebatch.board.boards import Boards, joined, require_room
from minebatch.board.deal import Deal
from minebatch.board.geometry import clues_of
from minebatch.errors import InputError
from minebatch.files import PathName
from minebatch.player.ladder import RUNGS
from minebatch.player.rules.own import Rule
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.sets import Rules
from minebatch.settings.dealing import OneDealing
from minebatch.settings.options import FORMATS, Number, Start, option, taking
from minebatch.settings.playing import RUNG_HELP, PlayingAnywhere
from minebatch.settings.values import MAX_BOARDS, choice, whole
from minebatch.studies import command, note
from minebatch.wording import named

_WALK_LENGTH = 12  # a walk forgets its start by a factor of e in 1 to 2; see docs/generating.md


_Range = tuple[int, int] | range | int | str | None


class GenerateOptions(PlayingAnywhere, OneDealing):
    n: Number = option(1, "N", "the number of boards (default: 1)")
    _: KW_ONLY
    start: Start = option(
        "center", "ROW,COL", "the first cell, from 0; or center (default), corner, or random for each board"
    )
    seed: Number = option("random", "S", "0 to 2^63 - 1, or random (default)")
    rules: str | Rules | None = option(None, "RUNG", f"each board must be won by {RUNG_HELP} (default: overlap)")
    grade: str | None = option(None, "RUNG", "only boards that this rung wins and the one below does not")
    needs: str | Pattern | Rule | None = option(
        None, "RULE", "only boards that --rules does not win without this addition"
    )
    bbbv: _Range = option(None, "LOW:HIGH", "only boards whose 3BV (fewest clicks without chords) is in this range")
    hard_rounds: _Range = option(None, "LOW:HIGH", "only boards that need more than one clue at a time so many times")
    method: str = option("rejection", "NAME", "rejection (default), which deals and keeps; or walk for dense boards")
    walk_length: Number | None = option(None, "N", "how often a walk moves each mine (default: 12)")
    tries: Number | None = option(
        None, "N", "give up after so many boards in a row fail (default: some seconds' worth)"
    )
    timeout: Number | None = option(None, "SECONDS", "give up after this long, and write nothing")
    out: PathName | None = option(None, "FILE", "the file to write the boards to, or - for standard output")
    format: str | None = option(None, "NAME", f"{', '.join(FORMATS)} (default: by the extension, else table)")
    force: bool = option(False, help="replace the file if it exists")


@taking(GenerateOptions)
def generate(asked: GenerateOptions) -> Boards:
    """Make `n` boards, uniform over those that `rules` (by default "overlap") wins from the start without a guess.

    `grade` asks instead for boards that this rung wins and the one below does not. `bbbv` is a range of 3BV with
    both ends included, as (low, high) or "low:high". `hard_rounds` is likewise a range for the rounds of the rules
    after "saturation"; with patterns as the rules, those are the times that a player needs them. `needs` is one of
    the additions to the rules, without which they must not win. `start="random"` draws a start cell for each board.

    `method` "rejection" sifts random boards. "walk" does so too while that is affordable, and then reaches far denser
    or rarer ones, close to uniform: it moves each mine `walk_length` times (12 by default), and warns where they may
    be far from uniform. After `tries` boards in a row that do not qualify, or `timeout` seconds, either raises a
    ValueError. `out`, `format` and `force` are as for `write`, and `scheduler` and `executor` as for `simulate`.
    """
    from minebatch.formats.writing import check_write, write
    from minebatch.studies.generate.search import search
    from minebatch.studies.generate.sieve import Deadline, Sieve, tries_of
    from minebatch.studies.generate.walk import Walk

    is_random = isinstance(asked.start, str) and asked.start.strip().lower() == "random"
    deadline, deal = Deadline(asked.timeout), _any_deal(asked) if is_random else asked.deal()
    grade = None if asked.grade is None else choice(asked.grade, named.grade, RUNGS)
    rules = None if asked.rules is None else Rules(asked.rules)
    if grade and rules and rules.additions:
        raise InputError(f"{named.grade} is by the five rungs alone; with added rules, give {named.hard_rounds}")
    if grade and rules and RUNGS.index(grade) > rules.level:
        raise InputError(f"{rules} wins no board of grade {grade}; give only one of {named.rules} and {named.grade}")
    settings = asked.logic_for(deal, grade or rules or "overlap")
    n, workers = whole(asked.n, named.n, 1, MAX_BOARDS), asked.workers([settings])
    require_room(deal.geometry, n)
    tries = tries_of(asked.tries, deal, settings)
    bbbv, hard = _range_of(asked.bbbv, named.bbbv), _range_of(asked.hard_rounds, named.hard_rounds)
    if hard and hard.start and len(settings.rules.names) == settings.rules.easy_rules:
        raise InputError(f"rules '{settings.rules}' have no hard rounds; choose a higher rung, or add patterns")
    sieve = Sieve(deal, settings, RUNGS.index(grade) if grade else 0, bbbv, tries, hard)
    if asked.needs is not None:
        sieve.losing = replace(settings, rule_sets=(_without(settings.rules, asked.needs),))
    walks, length = choice(asked.method, named.method, ("rejection", "walk")) == "walk", asked.walk_length
    if length is not None and not walks:
        raise InputError(f"{named.walk_length} is the length of a walk, so it needs {named(method='walk')}")
    walk = walks and Walk(sieve, _WALK_LENGTH if length is None else whole(length, named.walk_length, 1, 10**6))
    if asked.out is not None:
        check_write(deal.geometry, n, asked.out, asked.format, asked.force)
    elif asked.format is not None:
        raise InputError(f"{named.format} says how to write the boards, so it needs {named.out}")

    def make(deal: Deal, n: int) -> Boards:
        own = replace(sieve, deal=deal)
        return search(replace(walk, sieve=own), n, workers, deadline) if walk else own.find(n, workers, deadline)

    boards = _from_random_starts(deal, n, make) if is_random else make(deal, n)
    if asked.out is not None:
        write(boards, asked.out, asked.format, asked.force)
    return boards


@command("generate", GenerateOptions, "-")
def _generate(asked: GenerateOptions) -> None:
    """Make boards that need no guess.

    It deals random boards, and keeps those that the rules win from the start cell, so all such boards are equally
    likely. On dense boards they are too rare to come upon. There --method walk makes them, by moving mines.

    examples:
      minebatch generate --preset beginner
      minebatch generate --preset expert --grade exact --bbbv 150:200 --format tatham
      minebatch generate --size 30x16 --mines 170 --method walk
      minebatch generate --n 1000 --seed 1 --out boards.parquet
    """
    boards = generate(**vars(asked))
    counts = Counter(map(str, np.ravel(boards.grade))).most_common()  # type: ignore[arg-type]
    grades = ", ".join(f"{count:,} of grade {name or 'none'}" for name, count in counts)
    is_sifted = "walk" not in asked.method.lower() and "random" not in str(asked.start).lower()
    made = f"made {grades}" if not is_sifted else f"kept {grades}, of {boards.index[-1] + 1:,} tried"
    start = "start {},{}".format(*boards.start) if boards.start else "random starts"
    note(f"{start}, seed {boards.seed}: {made}", asked.quiet)


def _any_deal(asked: GenerateOptions) -> Deal:
    """Give the deal from the cell with the most neighbours. If the mines fit there, they fit from every start."""
    geometry = asked.geometry()
    room = np.where(geometry.holes, -1, clues_of(~geometry.holes, geometry.topology))
    return asked.deal(start=divmod(int(room.argmax()), geometry.width))


def _from_random_starts(deal: Deal, n: int, make: Callable[[Deal, int], Boards]) -> Boards:
    """Draw each board's start first, so that the starts from which games are won more often are not favoured."""
    cells = np.flatnonzero(~deal.geometry.holes)
    starts = cells[(np.random.Generator(np.random.SFC64([deal.seed, 1])).random(n) * len(cells)).astype(np.int64)]
    made = [
        make(deal.from_start(divmod(int(cell), deal.geometry.width)), int(count))
        for cell, count in zip(*np.unique(starts, return_counts=True), strict=True)
    ]
    return replace(joined(made)[np.argsort(np.argsort(starts, kind="stable"))], index=np.arange(n))


def _without(rules: Rules, addition: Any) -> Rules:
    names = {str(getattr(each, "name", each)): each for each in rules.additions}
    if (name := str(getattr(addition, "name", addition)).strip()) not in names:
        cure = f"choose from {', '.join(names)}" if names else f"give it in {named.rules}, as in saturation+{name}"
        raise InputError(f"{named(needs=name)} is not an addition to the rules '{rules}'; {cure}")
    return Rules(rules.rung, [each for each in rules.additions if each is not names[name]])


def _range_of(given: Any, flag: str) -> range | None:
    if given is None:
        return None
    if isinstance(given, range) and given.step == 1:
        given = given.start, given.stop - 1
    ends = given.replace("-", ":").split(":") if isinstance(given, str) else given
    ends = list(ends) if isinstance(ends, list | tuple | np.ndarray) else [ends]
    if len(ends) in (1, 2) and not isinstance(given, range):  # One with steps would leave values out.
        low, high = (
            default if end is None or end == "" else whole(end, flag, 0, 2**30)
            for end, default in [(ends[0], 0), (ends[-1], 2**30)]
        )
        if low <= high:
            return range(low, high + 1)
    raise InputError(f"cannot read {flag} {given!r}; write LOW:HIGH, rising, such as 100:150")
