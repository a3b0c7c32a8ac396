"""Ctrl-C and SIGTERM. This file loads little, since a command needs it before anything else.

Signals are held back until a safe moment. Raised at once, KeyboardInterrupt could land inside an executor's locks or
halfway through storing, and SIGTERM would end the process with nothing stored.
"""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import NoReturn

INTERRUPTED = 130  # the exit status


def interrupt(_: int, frame: FrameType | None) -> NoReturn:
    """Handle the command's Ctrl-C. An import would print KeyboardInterrupt, or turn it into another error."""
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            exit_interrupted()
        frame = frame.f_back
    raise KeyboardInterrupt


def exit_interrupted() -> NoReturn:
    with contextlib.suppress(OSError):
        os.write(2, b"minebatch: interrupted\n")
    os._exit(INTERRUPTED)


# Any other is the program's own, and is left alone.
_USUAL_HANDLERS = (signal.SIG_DFL, signal.default_int_handler, interrupt)


class _Unwind(BaseException):
    pass


@contextlib.contextmanager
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
