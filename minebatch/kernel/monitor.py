"""What a long kernel shares with Python: the flag that asks it to stop, and a clock that times its stages."""

import time
from functools import cache
from typing import Any

import numpy as np
from numba.core import types

from minebatch.kernel.buffer import Floats, Int64s, read_fresh
from minebatch.kernel.callbacks import Callback, call_python
from minebatch.kernel.halt import new_halt
from minebatch.kernel.jit import inline, instruction, kernel
from minebatch.kernel.plain import in_python
from minebatch.kernel.struct import Struct
from minebatch.kernel.vectors import LONG, call_llvm

_LONG_LAP_SECONDS = 5e-4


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
    # The ticks run on while the thread waits for a core. Any such wait makes a lap long, so a long lap is not counted
    # in ticks. It gets instead the CPU time that the short laps since the last long one do not account for.
    long_lap: int  # in ticks
    stage: int  # that of the last long lap
    note_long_lap: Callback

    def __init__(self) -> None:
        self.halt = new_halt()

    def start_timing(self, weights: list[int]) -> None:
        """An extra stage, the last, takes the time that Python spends between kernels."""
        self.weights, self._rest = np.array([*weights, 0], np.int64), 0.0
        self.ticks, self.work, self.laps = np.zeros((3, len(self.weights)), np.int64)
        self._long_seconds, self.long_lap = np.zeros(len(self.weights)), int(_LONG_LAP_SECONDS / _tick_seconds())
        self.timing, self.note_long_lap = True, Callback(self._note_long_lap)

    def stage_seconds(self) -> Floats:
        """Give each stage's CPU time, less what the laps themselves cost, which would overcharge short stages."""
        return ((self.ticks - self.laps * _ticks_per_lap()) * _tick_seconds() + self._long_seconds)[:-1]

    def _note_long_lap(self) -> None:
        before, self._rest = self._rest, time.thread_time() - int(self.ticks.sum()) * _tick_seconds()
        self._long_seconds[self.stage] += self._rest - before


@inline
def halted(monitor: Monitor) -> bool:
    """Give whether the run has been halted. Whatever a kernel returns after that must be thrown away."""
    return read_fresh(monitor.halt) != 0


@in_python(time.perf_counter_ns)
@instruction(types.int64())
def clock(context: Any, builder: Any) -> Any:
    return call_llvm(builder, "llvm.readcyclecounter", LONG)


@inline
def start_clock(monitor: Monitor) -> None:
    if monitor.timing:
        monitor.last_tick = 0  # which makes this lap a long one
        _charge(monitor, len(monitor.ticks) - 1, 0)


@inline
def lap(monitor: Monitor, stage: int, work: int) -> None:
    """Charge the time since the last lap to a stage."""
    if monitor.timing:
        _charge(monitor, stage, work)


@kernel
def _charge(monitor: Monitor, stage: int, work: int) -> None:
    now = clock()
    if now - monitor.last_tick > monitor.long_lap:
        monitor.stage = stage
        call_python(monitor.note_long_lap)
        now = monitor.last_tick = clock()
    monitor.ticks[stage] += now - monitor.last_tick
    monitor.work[stage] += work
    monitor.effort += work * monitor.weights[stage]
    monitor.laps[stage] += 1
    monitor.last_tick = now


@cache
def _tick_seconds() -> float:
    def reading() -> tuple[float, float, int]:
        """Give how far apart the two clocks were read, and what they showed."""
        seconds, ticks = time.perf_counter(), _ticks_after(0)
        return time.perf_counter() - seconds, seconds, ticks

    _, began, first = min(reading() for _ in range(9))
    time.sleep(0.005)
    _, ended, last = min(reading() for _ in range(9))
    return (ended - began) / max(last - first, 1)


@cache
def _ticks_per_lap() -> float:
    return min(-_ticks_after(0) + _ticks_after(10_000) for _ in range(5)) / 10_000


@kernel
def _ticks_after(readings: int) -> int:
    """Read the clock so many times, which is most of what laps cost, and then once more."""
    for _ in range(readings):
        clock()
    return clock()
