"""One progress display on standard error: a bar on a terminal, and an occasional line in a log."""

import contextlib
import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress

_FIRST_SECONDS = 0.3  # a shorter run shows nothing, and does not pay to import rich
_FIRST_LOG_SECONDS = 5.0  # of work, before the first line in a log


class Progress:
    def __init__(self, quiet: bool) -> None:
        self._began = time.monotonic()
        self._working_since: tuple[float, float] | None = None  # the time and the work done at the first result
        self._show_at = float("inf") if quiet or sys.stderr is None else self._began + _FIRST_SECONDS
        self._bar: rich.progress.Progress | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()

    def show(self, done: float, left: float, count: str) -> None:
        """Show how far the work has come. `done` and `left` are in any one unit of work."""
        now = time.monotonic()
        if done and not self._working_since:
            self._working_since = now, done
        if now < self._show_at:
            return
        share, text = done / max(done + left, 1e-300), self._describe(now, done, left, count)
        with contextlib.suppress(OSError, ValueError):  # a stream that nobody reads any more must not stop the run
            self._write(now, share, text)

    def _write(self, now: float, share: float, text: str) -> None:
        if sys.stderr.isatty() or "ipykernel" in sys.modules:
            self._draw(share, text)
            self._show_at = now + 0.1
        elif share < 1 and self._working_since and now > self._working_since[0] + _FIRST_LOG_SECONDS:
            self._show_at = now + min(60.0, now - self._began)
            print(f"{share:4.0%}  {text}", file=sys.stderr, flush=True)

    def _describe(self, now: float, done: float, left: float, count: str) -> str:
        if not self._working_since:
            return "starting" if now < self._began + 1.5 else "starting (a first run compiles the kernels)"
        since, done_then = self._working_since
        if done == done_then:
            return count
        return f"{count}, {timedelta(seconds=round(min(left * (now - since) / (done - done_then), 1e13)))} left"

    def _draw(self, share: float, text: str) -> None:
        if not self._bar:
            from rich import console, progress

            columns = progress.BarColumn(), progress.TaskProgressColumn(), progress.TextColumn("{task.description}")
            self._bar = progress.Progress(
                *columns,
                console=console.Console(stderr=True),
                transient=True,
                auto_refresh=False,
                redirect_stdout=False,
            )
            self._bar.add_task(text, total=1)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=share, description=text, refresh=True)
