"""The process around a command: its signals, its standard streams and its exit. It loads little before it is ready."""

import contextlib
import errno
import gc
import io
import os
import signal
import sys
from typing import Any, NoReturn

from minebatch.run.interrupts import INTERRUPTED, exit_interrupted, interrupt


def run() -> NoReturn:
    try:
        signal.signal(signal.SIGTERM, interrupt)
        if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # as it is in a job started in the background
            signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = _unraisable
        gc.set_threshold(200_000)  # loading numba makes many objects and no garbage
        status = _run_command()
        gc.freeze()  # nor is there any point in collecting them on the way out
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own would print a traceback on the way out
    except KeyboardInterrupt:
        exit_interrupted()
    sys.exit(status)


def _run_command() -> int:
    import logging

    from minebatch.cli import DONE, FAILED, main, say

    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
    if sys.stdin is None:
        _occupy_descriptor()
    output, sys.stdout = _outlasting(sys.stdout)
    _, sys.stderr = _outlasting(sys.stderr)
    notes = logging.Handler()
    notes.emit = lambda record: say(record.getMessage())  # type: ignore[assignment, method-assign]
    logging.getLogger("minebatch").addHandler(notes)

    status = DONE
    with contextlib.suppress(SystemExit):  # after --help
        status = main(sys.argv[1:])
    if status == INTERRUPTED:
        os._exit(status)  # all is stored, and an orderly exit would wait for any thread that is compiling
    sys.stdout.flush()
    if status == DONE and output.failure and not _reader_left(output.failure):
        say(f"cannot write to standard output: {output.failure.strerror}")
        return FAILED
    return status


class _Outlet(io.RawIOBase):
    """A stream that drops the rest once a write has failed, so that the command still does all its other work."""

    def __init__(self, stream: Any) -> None:
        self._stream = stream  # which would close its file if it were let go
        self._raw = getattr(stream.buffer, "raw", stream.buffer)  # under `python -u` there is no buffer between
        self.failure: OSError | None = None

    def write(self, data: Any) -> Any:
        if not self.failure:
            try:
                return self._raw.write(data)
            except OSError as error:
                self.failure = error
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._stream.fileno())

    def isatty(self) -> bool:
        return bool(self._stream.isatty())


def _outlasting(stream: Any) -> tuple[_Outlet, io.TextIOWrapper]:
    """Give a standard stream that outlasts its reader. Python gives None for one that was closed from the start."""
    stream = stream or os.fdopen(_occupy_descriptor(), "w")
    outlet = _Outlet(stream)
    by_line = stream.line_buffering or stream.write_through
    # On Windows a pipe or a file gets the local code page, which may lack the letters of a user's name.
    text = io.TextIOWrapper(io.BufferedWriter(outlet), stream.encoding, "backslashreplace", line_buffering=by_line)
    return outlet, text


def _occupy_descriptor() -> int:
    """Take a closed stream's number. A file of results could be given it, and a library would print into that."""
    return os.open(os.devnull, os.O_RDONLY)


def _reader_left(error: OSError) -> bool:
    """Give whether a pipe's reader has gone, as head does once it has all that it wants."""
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


def _unraisable(event: Any) -> None:
    if event.exc_type is KeyboardInterrupt:  # it landed in a finaliser, where it would be printed and forgotten
        exit_interrupted()
    sys.__unraisablehook__(event)
