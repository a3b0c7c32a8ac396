"""Stopping kernels, which never see Ctrl-C themselves: the thread that waits for them raises a flag.

Signals are held back until a safe moment. Raised at once, KeyboardInterrupt could land inside an executor's locks or
halfway through storing, and SIGTERM would end the process with nothing stored.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from minebatch.errors import interrupt

Halt = NDArray[np.int64]
Result = TypeVar("Result")

# Any other is the program's own, and is left alone.
_USUAL_HANDLERS = (signal.SIG_DFL, signal.default_int_handler, interrupt)
_TICK_SECONDS = 0.1


def new_halt() -> Halt:
    """Set item 0 to raise it. Kernels read it through their `Monitor`."""
    return np.zeros(16, np.int64)[8:9]  # alone on its cache line, since every thread reads it for every board


def wait_for(future: Future[Result], tick: Callable[[], None]) -> Result:
    """Wait for a result. `tick` is called about ten times a second, and once more at the end."""
    while not future.done() and not wait([future], _TICK_SECONDS).done:
        tick()
    tick()
    return future.result()


class _Unwind(BaseException):
    pass


@contextmanager
def deferred_interrupts() -> Iterator[Callable[[], None]]:
    """Yield a check that leaves the block once a signal has come. The signal then takes its usual course."""
    received: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    handlers = {number: signal.getsignal(number) for number in numbers if signal.getsignal(number) in _USUAL_HANDLERS}

    def restore() -> None:
        for number, handler in handlers.items():
            signal.signal(number, handler)

    def note(number: int, _: object) -> None:
        received.append(number)
        restore()  # so that a second signal does not wait

    def check() -> None:
        if received:
            raise _Unwind

    for number in handlers:
        signal.signal(number, note)
    try:
        yield check
    except _Unwind:
        pass
    finally:
        restore()
        if received:
            signal.raise_signal(received[0])
