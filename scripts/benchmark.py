"""Time named, seeded workloads on one thread, beside the C++ yardstick and any peers that are installed.

Speeds are per CPU second. Y is the yardstick's speed in the same run: on the same boards where it can play them,
per cell on 100x100 for `huge`, and otherwise on expert boards with subtraction. The yardstick needs g++ or clang++.
The peers are ms-toollib, and for dense boards Tatham's Mines, as Debian's sgt-puzzles installs it.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from decimal import Decimal
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from timeit import timeit
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray
from tabulate import tabulate

import minebatch as mb
from minebatch.board.geometry import clues_of
from minebatch.settings.values import threads_of

Work = Callable[[int], float]  # from a seed to the number of things done
EXPERT = "30 16 99 30000 subtraction zero 8 15"
LARGE = "100 100 1500 1500 subtraction zero 50 50"
CLASSIC: dict[str, Any] = {"first_click": "safe", "start": "corner"}
TATHAM = shutil.which("sgt-mines") or shutil.which("sgt-mines", path="/usr/games")


class Workload(NamedTuple):
    unit: str
    ours: Work
    yardstick: str = EXPERT
    peer: Work | None = None
    size_in_yardsticks: int = 1


def simulate(seed: int, **settings: Any) -> float:
    return float(mb.simulate(**settings, seed=seed, threads=1, quiet=True)["n"][0])


def records(seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return simulate(seed, n=1_000_000, records=folder)


@cache
def guess_points() -> NDArray[np.int8]:
    """Expert positions in which logic has run out."""
    boards = mb.deal(n=12_000, start=(3, 3))
    return mb.end_views(boards[~mb.play(boards, rules="exact")["won"].to_numpy()], rules="exact")


def chances(_: int) -> float:
    return len(mb.solve(guess_points(), 99, threads=1).view)


def samples(seed: int) -> float:
    return sum(len(mb.sample(view, 99, 20_000, seed=seed, threads=1, quiet=True)) for view in guess_points()[:20])


def generate(seed: int) -> float:
    return len(mb.generate(n=50_000, seed=seed, threads=1, quiet=True))


def dense(size: str, mines: int, n: int) -> Workload:
    """A board a call, as a game would ask."""

    def walks(seed: int) -> float:
        made = (mb.generate(size, mines, method="walk", seed=n * seed + i, threads=1, quiet=True) for i in range(n))
        return sum(map(len, made))

    def peer(seed: int) -> float:
        return len(subprocess.check_output([str(TATHAM), "--generate", str(n), f"{size}n{mines}#{seed}"]).splitlines())

    return Workload("boards", walks, peer=peer if TATHAM else None)


def steps(seed: int) -> float:
    """Random clicks on expert boards through Gymnasium's vector interface, resets included."""
    env = gymnasium.make_vec("minebatch.env:Minesweeper-v0", num_envs=1024, threads=1)
    env.reset(seed=seed)
    return sum(len(env.step(cells)[0]) for cells in np.random.default_rng(seed).integers(480, size=(1500, 1024)))


def clicks(seed: int, n: int, fewest: bool) -> float:
    return len(mb.clicks(n=n, first_click="any", seed=seed, fewest=fewest, threads=1, quiet=True))


@cache
def replays() -> tempfile.TemporaryDirectory[str]:
    """Ten expert games of `best` as .evf files, with a click on each safe cell."""
    import ms_toollib

    folder, boards = tempfile.TemporaryDirectory(), mb.deal(n=10)
    for number, steps in enumerate(mb.play(boards, guess="best", explain=True, quiet=True)["steps"]):
        layout = np.asarray(boards[number])[0]
        video = ms_toollib.BaseVideo(np.where(layout, -1, clues_of(layout)).tolist(), 16)
        for row, col in (cell for step in steps for cell in ([step.cell] if step.cell else step.safe)):
            video.step("lc", (16 * row, 16 * col))
            video.step("lr", (16 * row, 16 * col))
        video.generate_evf_v4_raw_data()
        video.save_to_evf_file(f"{folder.name}/{number}")
    return folder


def census(seed: int) -> float:
    return float(mb.census(rules="overlap", n=200_000, seed=seed, threads=1, quiet=True)["n"][0])


def trace(seed: int) -> float:
    return len(mb.trace(mb.deal(n=100_000, seed=seed), rules="overlap", threads=1, quiet=True).round)


def puzzles(seed: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return len(mb.puzzles(n=10_000, needs="overlap", seed=seed, out=f"{folder}/p.jsonl", threads=1, quiet=True))


def graph(seed: int) -> float:
    """Expert boards, given as a graph of the user's own."""
    return simulate(seed, topology=own_graph(), mines=99, n=300_000)


@cache
def own_graph() -> mb.Topology:
    return mb.Topology(mb.Topology.of("square", size="30x16").neighbours, size="30x16", name="own")


def calls(seed: int) -> float:
    """Ten small games a call, as a search would ask."""
    boards = mb.deal("8x8", 12, n=3000, seed=seed)
    return len([mb.play(boards[first : first + 10], guess="safest", threads=1) for first in range(0, 3000, 10)])


def hints(seed: int) -> float:
    return len([mb.hint(view, 99) for view in mb.end_views(mb.deal(n=300, seed=seed), rules="saturation", threads=1)])


def review(_: int) -> float:
    return len(mb.review(replays().name, summary=True, threads=1, quiet=True))


def peer_zini(seed: int) -> float:
    """One ZiNi a board, where ours is both kinds, with the 3BV and the islands."""
    import ms_toollib

    layouts = np.asarray(mb.deal(n=3000, first_click="any", seed=seed))
    return len([ms_toollib.cal_zini(board) for board in np.where(layouts, -1, clues_of(layouts)).tolist()])


def peer_reviews(_: int) -> float:
    """Its "pluck" needs each move's risk, and gives no verdicts, hints, advice or fewest clicks."""
    import ms_toollib

    for path in (paths := list(Path(replays().name).iterdir())):
        video = ms_toollib.EvfVideo(str(path))
        video.parse()
        video.analyse()
        video.analyse_for_features(["pluck"])
    return len(paths)


def peer_solves(seed: int) -> float:
    """`is_solvable` ignores the mine total, so it does a little less than `exact`."""
    import ms_toollib

    layouts = np.asarray(mb.deal(n=500, start=(3, 3), seed=seed))
    return len([ms_toollib.is_solvable(board, 3, 3) for board in np.where(layouts, -1, clues_of(layouts)).tolist()])


def peer_chances(_: int) -> float:
    import ms_toollib

    views = guess_points()[:300]
    return len([ms_toollib.cal_probability_onboard(view, 99) for view in np.where(views < 0, 10, views).tolist()])


def peer_generates(_: int) -> float:
    import ms_toollib

    return sum(ms_toollib.laymine_solvable(16, 30, 99, 8, 15, 100_000)[1] for _ in range(60))


def optimum(size: str, mines: int, first_click: str, start: tuple[int, int]) -> Workload:
    """The peer is optimum.cpp. Neither search is random, so the seed is not used."""

    def ours(_: int) -> float:
        return float(mb.optimum(size, mines, first_click=first_click, start=start, threads=1, quiet=True)["layouts"][0])

    def peer(_: int) -> float:
        words = [*size.split("x"), mines, first_click, *start]
        return float(subprocess.check_output([built("optimum"), *map(str, words)]).split(b",")[6])

    return Workload("layouts", ours, peer=peer)


def toollib(work: Work) -> Work | None:
    return work if find_spec("ms_toollib") else None


WORKLOADS = {
    "expert": Workload("boards", partial(simulate, n=1_000_000)),
    "beginner": Workload("boards", partial(simulate, preset="beginner", n=3e6), "9 9 10 200000 subtraction zero 4 4"),
    "large": Workload("boards", partial(simulate, size="100x100", mines=1500, n=30_000), LARGE),
    "huge": Workload("boards", partial(simulate, size="1000x1000", mines=150_000, n=300), LARGE, None, 100),
    "torus": Workload("boards", partial(simulate, topology="torus", n=1_000_000)),
    "hex": Workload("boards", partial(simulate, topology="hex", n=500_000)),
    "graph": Workload("boards", graph),
    "records": Workload("boards", records),
    "patterns": Workload("boards", partial(simulate, rules="saturation+1-1+1-2", n=500_000)),
    "triple": Workload("boards", partial(simulate, rules="overlap+triple", n=200_000)),
    "clue": Workload("boards", partial(simulate, engine="clue", n=30_000)),
    "exact": Workload("boards", partial(simulate, rules="exact", start=(3, 3), n=100_000), peer=toollib(peer_solves)),
    "census": Workload("boards", census),
    "trace": Workload("boards", trace),
    "probability": Workload("positions", chances, peer=toollib(peer_chances)),
    "hints": Workload("hints", hints),
    "sample": Workload("layouts", samples),
    "safest": Workload("games", partial(simulate, guess="safest", n=30_000, **CLASSIC)),
    "best": Workload("games", partial(simulate, guess="best", n=3000, **CLASSIC)),
    "calls": Workload("calls", calls),
    "optimum": optimum("5x5", 4, "safe", (0, 0)),
    "generate": Workload("boards", generate, peer=toollib(peer_generates)),
    "puzzles": Workload("puzzles", puzzles),
    "dense": dense("30x16", 170, 40),
    "dense-small": dense("9x9", 35, 200),
    "dense-large": dense("50x50", 600, 20),
    "steps": Workload("steps", steps),
    "zini": Workload("boards", partial(clicks, n=50_000, fewest=False), peer=toollib(peer_zini)),
    "clicks": Workload("boards", partial(clicks, n=200, fewest=True)),
    "review": Workload("replays", review, peer=toollib(peer_reviews)),
}


SLOW_OPTIMA = [("5x5", 5, "safe", (0, 0)), ("5x5", 6, "safe", (0, 0)), ("6x6", 10, "zero", (2, 2))]
PROGRAMS = tempfile.TemporaryDirectory()


@cache
def built(name: str) -> Path:
    """Compile one of the C++ programs beside this script."""
    compiler = shutil.which("g++") or shutil.which("clang++") or sys.exit("the yardstick needs g++ or clang++")
    program, source = Path(PROGRAMS.name, name), Path(__file__).with_name(f"{name}.cpp")
    subprocess.run([compiler, "-std=c++17", "-O3", "-march=native", "-o", program, source], check=True)
    return program


def cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


def speed(work: Work, seed: int) -> float:
    began = cpu_seconds()
    return work(seed) / (cpu_seconds() - began)


def measure(name: str, yardstick: Path, rounds: int) -> list[str]:
    workload = WORKLOADS[name]
    peer = workload.peer
    workload.ours(0)  # compiles
    speeds, in_yardsticks, in_peers = [], [], []
    for seed in range(1, rounds + 1):  # by turns, so that a noisy moment hits all alike
        speeds.append(speed(workload.ours, seed))
        theirs = json.loads(subprocess.check_output([yardstick, *workload.yardstick.split()]))["boards_per_s"]
        in_yardsticks.append(speeds[-1] * workload.size_in_yardsticks / theirs)
        in_peers += [speeds[-1] / speed(peer, seed)] if peer else []
    return [
        name,
        f"{rounded(statistics.median(speeds))} {workload.unit}",
        rounded(statistics.median(in_yardsticks)),
        rounded(statistics.median(in_peers)) if peer else "",
    ]


def rounded(figure: float) -> str:
    """Keep two digits, since no more of them repeat from run to run."""
    return f"{Decimal(f'{figure:.1e}'):,f}"


def ratio(first: Callable[[], object], second: Callable[[], object]) -> float:
    """Of their elapsed times: the median of five turns."""
    return statistics.median(timeit(first, number=1) / timeit(second, number=1) for _ in range(5))


def print_growth() -> None:
    def nanoseconds(per: str, threads: int = 1, **settings: Any) -> str:
        began = time.perf_counter()
        row = mb.simulate(**settings, threads=threads, quiet=True).iloc[0]
        return rounded(1e9 * (time.perf_counter() - began) / row[per])

    mb.simulate(["9x9", "99x99"], 10, 1, rules="exact")  # compiles
    mb.simulate(["9x9", "99x99"], 10, 1, topology=["square", "hex"])
    for n in (10**3, 10**5, 10**7):
        print(f"{n:,} expert boards: {nanoseconds('n', n=n)} ns a board")
    for threads in range(2, threads_of(None) + 1):
        gain = ratio(partial(mb.simulate, n=3e6, threads=1), partial(mb.simulate, n=3e6, threads=threads))
        print(f"{threads} threads: {gain:.2f} times one")
    for preset in "beginner", "expert":
        run = partial(mb.simulate, preset=preset, threads=1)
        cost = ratio(partial(run, seed="1:500", n=1000), partial(run, n=500_000))
        print(f"500 combinations of 1,000 {preset} boards: {cost:.2f} times as long as one of 500,000")
    for rules, topology, density, sides in [
        ("subtraction", "square", 0.15, (30, 100, 1000, 4096)),
        ("subtraction", "hex", 0.15, (22, 70, 128)),
        ("exact", "square", 0.2, (30, 100, 300, 1000)),
    ]:
        cells, times = 200_000_000 if rules == "subtraction" else 30_000_000, []
        for side in sides:
            size, n = f"{side}x{side}", cells // side**2
            each = nanoseconds("opened_sum", size=size, topology=topology, density=density, rules=rules, n=n)
            times.append(f"{each} at side {side}")
        print(f"ns an opened cell, {rules} on {topology} at density {density}: {', '.join(times)}")


def print_optima() -> None:
    mb.optimum("4x4", 2)  # compiles
    for size, mines, first_click, start in SLOW_OPTIMA:
        workload = optimum(size, mines, first_click, start)
        ours, theirs = (speed(work, 0) for work in (workload.ours, workload.peer) if work)
        print(f"{size}/{mines}, {first_click} at {start}: {ours:,.0f} layouts a second, {ours / theirs:.1f} times C++")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(WORKLOADS)} (default: all)")
    parser.add_argument("--rounds", type=int, default=3, help="the median of this many is given")
    parser.add_argument("--growth", action="store_true", help="instead, how cost grows with boards, threads and cells")
    parser.add_argument("--optima", action="store_true", help="instead, three long searches for perfect play")
    args = parser.parse_args()
    if args.growth:
        print_growth()
        return
    if unknown := set(args.names) - set(WORKLOADS):
        parser.error(f"unknown workload {unknown.pop()}; choose from {', '.join(WORKLOADS)}")
    yardstick, _ = built("yardstick"), built("optimum")  # now, so that compiling is not timed
    if args.optima:
        print_optima()
        return
    rows = [measure(name, yardstick, args.rounds) for name in args.names or WORKLOADS]
    print(tabulate(rows, ["workload", "a second", "Y", "times the peer"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
