"""The two sides of a comparison: reading what sets each apart, and pairing their jobs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from minebatch.board.geometry import TOPOLOGIES
from minebatch.board.topology import Topology, chosen_topology
from minebatch.errors import InputError
from minebatch.player.ladder import RUNGS
from minebatch.player.rules.own import Rule
from minebatch.player.rules.pattern import Pattern
from minebatch.player.rules.sets import Rules
from minebatch.player.strategies import GUESSES
from minebatch.settings.dealing import Dealing
from minebatch.settings.playing import Job, jobs_of, one_play_settings
from minebatch.settings.values import topology_of
from minebatch.wording import named, unknown

SIDE_SETTINGS = ("rules", "guess", "use_total", "budget", "engine", "topology")
_WORDS: dict[str, dict[str, Any]] = {
    "total": {"use_total": True},
    "no-total": {"use_total": False},
    **{name: {"topology": name} for name in TOPOLOGIES},
}


def paired_jobs(a: Any, b: Any, dealing: Dealing, shared: dict[str, Any]) -> list[tuple[Job, Job]]:
    """Pair the jobs. `shared` holds the settings of play for a side that does not give its own."""
    sides = [_own_settings(side) for side in (a, b)]
    for name in ("rules", "guess"):
        if shared[name] not in (None, "none") and all(name in side for side in sides):
            raise InputError(f"both sides name their own {name}, so {getattr(named, name)} would serve neither")
    topologies = [side.pop("topology", "") for side in sides]
    ways = [(one_play_settings(**(shared | side)), (shared | side)["use_total"]) for side in sides]
    pairs = []
    for deal, density in dealing.deals().items():
        jobs = []
        for topology, (settings, use_total) in zip(topologies, ways, strict=True):
            topology = chosen_topology(deal.geometry.topology, topology_of(topology) if topology else None)
            own_deal = replace(deal, geometry=replace(deal.geometry, topology=topology))
            jobs += jobs_of({own_deal: density}, [settings], use_total)
        if any((job.deal.geometry.holes != deal.geometry.holes).any() for job in jobs):
            raise InputError("both sides play the same boards, so they must have the same holes as the run")
        if set(jobs[0].deal.spared) != set(jobs[1].deal.spared):
            are_grids = all(job.deal.geometry.is_grid for job in jobs)
            cure = f"choose a {named.start} inside" if are_grids else f"give {named(first_click='safe')}"
            raise InputError(f"the first click spares other cells on one side's topology than on the other's; {cure}")
        pairs.append((jobs[0], jobs[1]))
    return list(dict.fromkeys(pairs))


def _own_settings(side: Any) -> dict[str, Any]:
    """Read a side, such as "safest", "exact,no-total", "budget=1000", `Rules`, a strategy or a dictionary."""
    if isinstance(side, Pattern | Rule):
        raise InputError(f'{side.name!r} is an addition, so give it a rung: mb.Rules("saturation", addition)')
    own = dict(side) if isinstance(side, Mapping) else {}
    if not isinstance(side, Mapping | str):
        own["rules" if isinstance(side, Rules) else "topology" if isinstance(side, Topology) else "guess"] = side
    words = side.split(",") if isinstance(side, str) else []
    for word in map(str.strip, words):
        name, is_named, value = word.partition("=")
        is_rung = word.lower().split("+")[0].strip() in RUNGS  # The name of a file of patterns may hold an =.
        bare = _WORDS.get(word.lower(), {"rules" if is_rung else "guess": word})
        found = {name: value} if is_named and not is_rung else bare
        if found == {"guess": word} and word.lower() not in GUESSES:
            raise InputError(unknown("side", word, [*RUNGS, *GUESSES, *_WORDS]))
        if twice := own.keys() & found.keys():
            raise InputError(f"the side {side!r} gives its {twice.pop()} twice; keep one")
        own |= found
    if strangers := [name for name in own if name not in SIDE_SETTINGS]:
        allowed = ", ".join(SIDE_SETTINGS)
        raise InputError(f"both sides play the same boards, so they differ in {allowed}; not {strangers[0]!r}")
    if isinstance(told := own.get("use_total"), str):
        own["use_total"] = {"true": True, "false": False}.get(told.lower(), told)
    return own
