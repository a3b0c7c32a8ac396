"""The one driver: it cuts work, runs it on any executor and gathers the results in order, with progress and Ctrl-C."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import count as count_up
from typing import Any, TypeVar

from minebatch.errors import InputError
from minebatch.kernel.halt import Halt, new_halt
from minebatch.run.cluster import on_cluster, run_on_same_build, this_build
from minebatch.run.interrupts import deferred_interrupts
from minebatch.run.progress import Progress
from minebatch.wording import named

Work = TypeVar("Work")
Result = TypeVar("Result")

# A task is long against its overhead, and short against the end of a run, where workers fall idle.
_THREAD_TASK_SECONDS, _REMOTE_TASK_SECONDS, _LEAST_TASK_SECONDS = 0.02, 0.5, 0.001
_TASKS_A_WORKER = 4
_TICK_SECONDS = 0.1
BRIEF_SECONDS = 5e-4  # about what it takes to start a thread


@dataclass(frozen=True)
class Workers:
    """Where to run: on a Dask cluster, on the caller's executor with `threads` workers, or else on new threads."""

    threads: int
    scheduler: str | None = None
    executor: Executor | None = None
    quiet: bool = False

    def __post_init__(self) -> None:
        if self.executor is not None and (self.scheduler is not None or not isinstance(self.executor, Executor)):
            raise InputError("give either a scheduler's address or a concurrent.futures.Executor, and only one")


class Driver:
    """Without an executor, it works in the caller's thread."""

    def __init__(
        self, executor: Executor | None, count: Callable[[], int], progress: Progress, check: Callable[[], None]
    ) -> None:
        self.executor, self.count, self.progress, self._check_interrupts = executor, count, progress, check
        self.is_remote = not isinstance(executor, ThreadPoolExecutor | None)
        self.halt = new_halt()

    def task_seconds(self, all_seconds: float) -> float:
        """Give how long a task should be, out of this much work."""
        longest = _REMOTE_TASK_SECONDS if self.is_remote else _THREAD_TASK_SECONDS
        return min(longest, max(_LEAST_TASK_SECONDS, all_seconds / self.count() / _TASKS_A_WORKER))

    def spans(self, count: int, seconds_each: float, least: int = 1) -> Iterator[range]:
        """Cut `range(count)` into tasks."""
        step = max(least, int(self.task_seconds(count * seconds_each) / seconds_each) + 1)
        return (range(first, min(first + step, count)) for first in range(0, count, step))

    def endless_spans(self, seconds_each: float) -> Iterator[range]:
        """Give spans without end, short at first, so that an early result comes at once."""
        first, most = 0, self.task_seconds(float("inf")) / seconds_each
        while True:
            yield (span := range(first, first + int(min(most, most / 200 + first / 2)) + 1))
            first = span.stop

    def over(
        self, work: Callable[[range, Halt], Result], count: int, seconds_each: float, noun: str, least: int = 1
    ) -> Iterator[tuple[range, Result]]:
        """Cover `range(count)`, and show how far that has come."""
        done = 0

        def tick() -> None:
            self.progress.show(done, count - done, f"{done:,} {noun}")

        for span, result in self.gather(work, self.spans(count, seconds_each, least), tick):
            done = span.stop
            yield span, result

    def gather(
        self, work: Callable[[Work, Halt], Result], tasks: Iterable[Work | None], tick: Callable[[], None]
    ) -> Iterator[tuple[Work, Result]]:
        """Tasks are drawn only as results are taken, so a later task may depend on earlier results.

        A None among them means that there is no task until another result has been taken. `tick` is called before
        each result, and about ten times a second while there is none. For other processes, `work` must pickle.
        """

        def check() -> None:
            self._check_interrupts()
            tick()

        if self.executor is None:
            yield from ((task, work(task, self.halt)) for task in tasks if task is not None)
            return
        call: Any = partial(run_on_same_build, this_build(), named.as_flags, work) if self.is_remote else work
        waiting = iter(tasks)
        running: deque[tuple[Work, Future[Result]]] = deque()
        try:
            while True:
                for _, task in zip(range(_TASKS_A_WORKER * self.count() - len(running)), waiting, strict=False):
                    if task is None:
                        break
                    running.append((task, self.executor.submit(call, task, self.halt)))
                if not running:
                    return
                result = _wait_for(running[0][1], check)
                yield running.popleft()[0], result
        finally:
            for _, future in running:
                future.cancel()


@contextmanager
def driving(workers: Workers, brief: Hashable = None) -> Iterator[Driver]:
    """Give a driver. Leaving the block halts any kernel that is still running.

    `brief` names the kind of the work, if it will end so soon that Ctrl-C can wait for it. It then needs no thread,
    except the first time, when its kernels may have to be compiled.
    """
    if brief and not (workers.executor or workers.scheduler) and next(_uses(brief)):
        yield Driver(None, lambda: 1, Progress(quiet=True), lambda: None)
        return
    with ExitStack() as stack:
        executor, count = workers.executor, lambda: workers.threads
        if workers.scheduler is not None:
            executor, count = stack.enter_context(on_cluster(str(workers.scheduler)))
        elif executor is None:  # even one thread is a worker of its own, so that the caller's stays free to see Ctrl-C
            executor = ThreadPoolExecutor(workers.threads, "minebatch")
            stack.callback(executor.shutdown, wait=False, cancel_futures=True)
        check = stack.enter_context(deferred_interrupts())
        driver = Driver(executor, count, stack.enter_context(Progress(workers.quiet)), check)
        stack.callback(driver.halt.fill, 1)
        yield driver


@lru_cache(maxsize=64)
def _uses(kind: Hashable) -> Iterator[int]:
    return count_up()


def run_all(work: Callable[[range, Halt], None], count: int, seconds_each: float, noun: str, workers: Workers) -> None:
    """Cover `range(count)` with work that writes its results in place."""
    with driving(workers) as driver:
        for _ in driver.over(work, count, seconds_each, noun):
            pass


def run_one(work: Callable[[Halt], Result], is_brief: bool = False) -> Result:
    """Run a single piece of work that may take long, in such a way that Ctrl-C stops it."""
    with driving(Workers(1, quiet=True), is_brief and work.__qualname__) as driver:
        ((_, result),) = driver.gather(lambda _, halt: work(halt), [work], lambda: None)
    return result


def _wait_for(future: Future[Result], tick: Callable[[], None]) -> Result:
    """Wait for a result. `tick` is called about ten times a second, and once more at the end."""
    while not future.done() and not wait([future], _TICK_SECONDS).done:
        tick()
    tick()
    return future.result()
