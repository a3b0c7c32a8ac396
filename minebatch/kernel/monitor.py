"""What a long kernel shares with Python: the flag that asks it to stop, and a clock that times its stages."""

import time
from functools import cache
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import intrinsic

from minebatch.kernel.buffer import Floats, Int64s, read_fresh
from minebatch.kernel.halt import new_halt
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.plain import in_python
from minebatch.kernel.struct import Struct
from minebatch.kernel.vectors import LONG, call_llvm


class Monitor(Struct):
    """Each thread has its own monitor. While `timing` is off, a lap costs one well-predicted branch."""

    halt: Int64s
    timing: bool
    ticks: Int64s  # by stage
    work: Int64s  # by stage, in the stage's own unit
    laps: Int64s  # by stage: the calls of `lap`
    last_tick: int
    weights: Int64s  # by stage: what a unit of its work counts for
    effort: int  # the weighted work so far. Unlike the time, it is the same in every run

    def __init__(self) -> None:
        self.halt = new_halt()

    def start_timing(self, weights: list[int]) -> None:
        self.weights = np.array(weights, np.int64)
        self.ticks, self.work, self.laps = np.zeros((3, len(weights)), np.int64)
        self.timing = True

    def net_ticks(self) -> Floats:
        """Give each stage's ticks, less what the laps themselves cost, so that short stages are not overcharged."""
        return np.maximum(self.ticks - self.laps * _ticks_per_lap(), 0)


@inline
def halted(monitor: Monitor) -> bool:
    """Give whether the run has been halted. Whatever a kernel returns after that must be thrown away."""
    return read_fresh(monitor.halt) != 0


@in_python(time.perf_counter_ns)
@intrinsic
def clock(_: Any) -> Any:
    return types.int64(), lambda context, builder, signature, args: call_llvm(builder, "llvm.readcyclecounter", LONG)


@inline
def start_clock(monitor: Monitor) -> None:
    if monitor.timing:
        monitor.last_tick = clock()


@inline
def lap(monitor: Monitor, stage: int, work: int) -> None:
    """Charge the time since the last lap to a stage."""
    if monitor.timing:
        _charge(monitor, stage, work)


@kernel
def _charge(monitor: Monitor, stage: int, work: int) -> None:
    now = clock()
    monitor.ticks[stage] += now - monitor.last_tick
    monitor.work[stage] += work
    monitor.effort += work * monitor.weights[stage]
    monitor.laps[stage] += 1
    monitor.last_tick = now


@cache
def _ticks_per_lap() -> float:
    monitor, costs = Monitor(), []
    for _ in range(5):
        monitor.start_timing([0])
        _idle_laps(monitor)
        costs.append(float(monitor.ticks[0] / monitor.laps[0]))
    return min(costs)


@kernel
def _idle_laps(monitor: Monitor) -> None:
    start_clock(monitor)
    for _ in range(1000):
        lap(monitor, 0, 0)
