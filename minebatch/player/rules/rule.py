"""What a rule is. The engines, the profile and the explanations know rules only through this class."""

from collections.abc import Callable
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NamedTuple

from minebatch.board.geometry import Geometry
from minebatch.errors import InputError
from minebatch.kernel.formula import Plane
from minebatch.player.ladder import ADDITIONS, RUNGS
from minebatch.player.stages import MOST_SWEEPS, STAGES, Stage

if TYPE_CHECKING:
    from minebatch.player.knowledge import Knowledge
    from minebatch.player.rules.deduction import Deduction

TAKEN_NAMES = (*RUNGS, *ADDITIONS, "start", "guess")  # A step's `rule` may be any of these.


class PlaneSweep(NamedTuple):
    """Every instance of a rule at once, as a formula over the planes of planes.py."""

    decided: Plane  # it may also hold cells that were decided before
    # A flood's formula gives instead the clues that decide all their neighbours. It is cheap, and is repeated most.
    is_flood: bool = False


class Own(NamedTuple):
    """What some of a clue's neighbours hold. Each field has a bit for each of many cells, or of many boards."""

    has_mine: Any  # an undecided one
    has_safe: Any  # an undecided safe cell
    had_mine: Any = None  # decided or not. Only the tables give this


class TableSweep(NamedTuple):
    """A rule as a test of what one or two clues have to themselves. Where it holds, all those cells are decided."""

    clues: int
    decides: Callable[[Own, Own], Any]  # With one clue, the second has no cells.


class Found(NamedTuple):
    """One instance of a rule, as the indices of its cells."""

    clues: list[int]
    safe: list[int]
    mines: list[int]


class Looks(Enum):
    """Where a rule's form on clues has to be tried."""

    AT_CHANGED_CLUES = auto()
    AT_EVERY_CLUE = auto()
    AT_POSITION = auto()  # once, at no clue


class BaseRule:
    """A built-in rule is a subclass and a file here, both of its name, and that name in player/ladder.py."""

    name: str
    looks = Looks.AT_CHANGED_CLUES
    uses_finished_clues = False  # whether a clue with no undecided neighbour can be part of an instance
    covers = ""  # the name of a rule whose sweeps are needless beside this one's
    finishes = False  # whether, with no safe cell left, it proves every mine that any local rule could
    sweep_names: tuple[str, ...] = ()  # where it has several sweeps, a word for each
    span = 5  # the most rows or columns that an instance takes, with the neighbours of its clues
    gap = 1  # the empty columns that keep it from reaching between two boards that lie side by side
    on_tables: TableSweep | None = None  # its form for the sweeps on any graph

    def sweep_stage(self, sweep: int) -> Stage:
        """Give what a profile calls one of its sweeps, and the code of that."""
        function = f"{type(self).__module__.removeprefix('minebatch.')}.{type(self).__name__}.sweeps"
        if self.sweep_names:
            word = self.sweep_names[sweep]
            return Stage(f"{word} {self.name} sweeps", "sweeps", f"{function}[{word}]", self.name)
        function += "" if self.name in RUNGS else f"[{self.name[:40]}]"
        return Stage(f"{self.name} sweeps", "sweeps", function, self.name)

    def sweeps(self) -> list[PlaneSweep]:
        """Give the rule's form on planes, cheapest first. With none, it runs on clues whenever the planes are stuck."""
        return []

    def finder(self, deduction: "Deduction", player: Any) -> Any:
        """Give the rule's form on clues: a `Struct` with the field `deduction` and the method `find(clue, first)`.

        `find` notes one instance in the deduction and gives a number for it, or gives NOT_FOUND. Asked again with that
        number plus one as `first`, it goes on to the next instance at the clue. `player` is a `PlayerView` if the
        rule looks at the position.
        """
        raise NotImplementedError

    def sentence(self, known: "Knowledge", found: Found) -> str:
        """Say why an instance holds. Its cells have not been decided yet."""
        raise NotImplementedError


def fits_planes(geometry: Geometry, span: int = BaseRule.span) -> bool:
    """Give whether planes of bits can show a rule. On a torus narrower than its span, a rule overlaps itself."""
    return geometry.is_grid and (not geometry.wraps or min(geometry.width, geometry.height) >= span)


def checked_name(name: object, noun: str) -> str:
    """Give a name that the user gave to a pattern or a rule."""
    if not isinstance(name, str) or not name.strip() or not name.isprintable() or len(name) > 100:
        raise InputError(f"a {noun}'s name must be one line of text, of at most 100 characters, not {name!r:.120}")
    if name.strip().lower() in TAKEN_NAMES:
        raise InputError(f"a {noun} cannot be named {name!r}, as a built-in rule or move is; choose another name")
    return name


def stages_with(rules: list[BaseRule]) -> list[Stage]:
    stages = list(STAGES)
    for rule in rules:
        stages += map(rule.sweep_stage, range(MOST_SWEEPS))
        stages.append(Stage(f"{rule.name} on clues", "deductions", "player.deducing._search", rule.name))
    return stages
