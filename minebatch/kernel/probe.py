"""Timing the stages of a kernel from inside, where ordinary profilers cannot see."""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from minebatch.kernel.buffer import Int64s
from minebatch.kernel.jit import inline, kernel
from minebatch.kernel.struct import Struct


class Probe(Struct):
    """The clock ticks spent, the work done and the laps taken in each stage."""

    ticks: Int64s
    work: Int64s
    laps: Int64s
    last_tick: int

    def __init__(self, stages: int) -> None:
        self.ticks = np.zeros(stages, np.int64)
        self.work = np.zeros(stages, np.int64)
        self.laps = np.zeros(stages, np.int64)


@intrinsic
def _clock(_: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        counter = ir.FunctionType(ir.IntType(64), [])
        return builder.call(cgutils.get_or_insert_function(builder.module, counter, "llvm.readcyclecounter"), [])

    return types.int64(), build


@inline
def start_clock(probe: Probe | None) -> None:
    if probe is not None:
        probe.last_tick = _clock()


@inline
def lap(probe: Probe | None, stage: int, work: int) -> None:
    """Charge the time since the last lap to a stage. A kernel compiled for `None` holds no trace of this."""
    if probe is not None:
        now = _clock()
        probe.ticks[stage] += now - probe.last_tick
        probe.work[stage] += work
        probe.laps[stage] += 1
        probe.last_tick = now


@cache
def ticks_per_lap() -> float:
    """What a lap itself costs, so that short stages are not overcharged."""
    probes = [Probe(1) for _ in range(5)]
    for probe in probes:
        _idle_laps(probe)
    return min(float(probe.ticks[0] / probe.laps[0]) for probe in probes)


@kernel
def _idle_laps(probe: Probe) -> None:
    start_clock(probe)
    for _ in range(1000):
        lap(probe, 0, 0)
