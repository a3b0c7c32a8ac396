"""What a rule is. The engines, the profile and the explanations know rules only through this class."""

from typing import TYPE_CHECKING, Any, NamedTuple

from minebatch.kernel.formula import Plane

if TYPE_CHECKING:
    from minebatch.player.deduction import Deduction
    from minebatch.player.knowledge import Knowledge


class Sweep(NamedTuple):
    """Every instance of a rule at once, as a formula over the planes of planes.py."""

    decided: Plane  # it may also hold cells that were decided before
    # A flood gives instead the clues whose neighbours are all decided. It is cheap, so the engines repeat it most.
    is_flood: bool = False


class Found(NamedTuple):
    """One instance of a rule, as the indices of its cells."""

    clues: list[int]
    safe: list[int]
    mines: list[int]


class BaseRule:
    """A built-in rule is the class `Rule` in a file of its name here, and that name in player/ladder.py."""

    name: str
    is_local = True  # it is tried at one clue at a time; otherwise it looks at the whole position
    covers = ""  # the name of a rule whose sweeps are needless beside this one's
    finishes = False  # with no safe cell left, it proves every mine that any local rule could
    sweeps_stage = ""  # the name of its sweeps in a profile, if that is not its own
    span = 5  # the most rows or columns that an instance takes, with the neighbours of its clues

    @property
    def sweeps_function(self) -> str:
        """The name under which profilers show the code of its sweeps."""
        return f"{type(self).__module__.removeprefix('minebatch.')}.{type(self).__name__}.sweeps"

    def sweeps(self) -> list[Sweep]:
        """The rule's form on planes, cheapest first. With none, it runs on clues whenever the planes are stuck."""
        return []

    def finder(self, deduction: "Deduction", player: Any) -> Any:
        """The rule's form on clues: a `Struct` with the field `deduction` and the method `find(clue, first)`.

        That notes one instance in the deduction and gives a number for it, or gives NOT_FOUND. Asked again with that
        number plus one as `first`, it goes on to the next instance at the clue. `player` is a `PlayerView` if the
        rule is not local.
        """
        raise NotImplementedError

    def sentence(self, known: "Knowledge", found: Found) -> str:
        """Why an instance holds. Its cells have not been decided yet."""
        raise NotImplementedError
