"""The one stored sweep: it has the driver work through combinations of settings, and stores their rows as they grow."""

import time
from abc import ABC, abstractmethod
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from minebatch.kernel.halt import Halt
from minebatch.run.driver import Workers, driving

_STORE_SECONDS = 3.0
Status = tuple[float, float, str]  # the work done, the work left, and the same in words


class Combination(ABC):
    """One combination of a sweep: it hands out tasks, takes their results in order, and has rows at any moment."""

    work_each, work_left = 1.0, 1.0  # in rough seconds: for each thing that `add` counts, and for all that remain
    has_news = False  # whether its rows have changed since they were stored

    @staticmethod
    @abstractmethod
    def work(tasks: list[Any], halt: Halt) -> list[Any]:
        """Do some tasks in a worker. Each result has the `seconds` that it took."""

    @abstractmethod
    def next_task(self, seconds: float) -> tuple[Any, float] | None:
        """Give a task of about this length and its likely seconds; or None, until another result is in or for good."""

    @abstractmethod
    def add(self, task: Any, result: Any, seconds: float) -> int:
        """Take in a result, and give the number of things done. `seconds` is its share of the run's time."""

    @abstractmethod
    def rows(self) -> list[dict[str, Any]]: ...


class Sweep:
    """`store` is given the rows that have changed: every few seconds, whenever `is_urgent`, and even after Ctrl-C."""

    def __init__(
        self,
        combinations: Sequence[Combination],
        store: Callable[[list[dict[str, Any]]], None] = lambda rows: None,
        is_urgent: Callable[[], bool] = lambda: False,
    ) -> None:
        self.combinations, self._store_rows, self._is_urgent = combinations, store, is_urgent
        self.boards, self.seconds = 0, 0.0  # of this run alone
        self._done, self._left = 0.0, sum(one.work_left for one in combinations)
        self._ready = OrderedDict.fromkeys(combinations)  # those that may have a task
        self._owners: deque[Combination] = deque()  # of the tasks in flight
        self._store_at = time.monotonic() + _STORE_SECONDS

    def run(self, workers: Workers, status: Callable[[], Status] | None = None) -> list[dict[str, Any]]:
        """Work until every combination has ended, and give all their rows."""

        def tick() -> None:
            driver.progress.show(*status() if status else (self._done, self._left, f"{self.boards:,} boards"))
            if time.monotonic() > self._store_at or self._is_urgent():
                self._store()

        if not self.combinations:
            return []
        with driving(workers) as driver:
            last, bundles = time.perf_counter(), self._bundles(driver.task_seconds(self._left))
            try:
                for tasks, results in driver.gather(self.combinations[0].work, bundles, tick):
                    # Each task is charged its share of the time that passed, less any spent compiling or waiting.
                    now, busy = time.perf_counter(), sum(result.seconds for result in results)
                    share, last = min(1.0, (now - last) / (busy or 1)), now
                    for task, result in zip(tasks, results, strict=True):
                        self._add(self._owners.popleft(), task, result, result.seconds * share)
            finally:
                driver.halt.fill(1)
                self._store()
        return [row for one in self.combinations for row in one.rows()]

    def _bundles(self, task_seconds: float) -> Iterator[list[Any] | None]:
        """Give the tasks. Short ones travel together, since a worker's turn costs more than they do."""
        while self._ready or self._owners:
            tasks, seconds = [], 0.0
            while self._ready and seconds < task_seconds:
                if planned := (one := next(iter(self._ready))).next_task(task_seconds):
                    tasks.append(planned[0])
                    self._owners.append(one)
                    seconds += planned[1]
                else:
                    del self._ready[one]
            yield tasks or None

    def _add(self, one: Combination, task: Any, result: Any, seconds: float) -> None:
        before, count = one.work_left, one.add(task, result, seconds)
        self._done, self._left = self._done + count * one.work_each, self._left + one.work_left - before
        self.boards, self.seconds = self.boards + count, self.seconds + seconds
        self._ready[one] = None  # The result may show that it needs more.
        self._ready.move_to_end(one, last=False)

    def _store(self) -> None:
        began, changed = time.monotonic(), [one for one in self.combinations if one.has_news]
        for one in changed:
            one.has_news = False
        self._store_rows([row for one in changed for row in one.rows()])
        now = time.monotonic()
        self._store_at = now + max(_STORE_SECONDS, 10 * (now - began))  # Each store rewrites the whole file.
