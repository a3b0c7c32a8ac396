"""Workers in other processes: a Dask cluster, and the check that they run the same code."""

import hashlib
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from minebatch import __version__
from minebatch.errors import InputError, RunError, warn
from minebatch.wording import named

_CONNECT_SECONDS = 4
_RECOUNT_SECONDS = 2

# Run on each worker as an expression, so that it needs nothing from this version to be there.
_ASK_BUILD = "__import__('minebatch.run.cluster', fromlist=['_']).this_build()"


@cache
def this_build() -> str:
    """Give the version, and a hash of the sources that tells apart two checkouts with the same one."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.csv")], key=lambda path: path.parts):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{__version__} ({digest.hexdigest()[:8]})"


def run_on_same_build(build: str, as_flags: bool, work: Callable[..., Any], *args: Any) -> Any:
    if build != this_build():
        raise RunError(f"a worker has minebatch {this_build()}, not {build}; install the same one everywhere")
    named.as_flags = as_flags  # An error here is for the caller to read.
    return work(*args)


@contextmanager
def on_cluster(address: str) -> Iterator[tuple[Executor, Callable[[], int]]]:
    """Give an executor and the count of its threads. Dask itself plays the tasks of a lost worker again elsewhere."""
    try:
        import distributed
    except ImportError:
        raise InputError(f'{named.scheduler} needs Dask; in a clone of minebatch, run: pip install ".[dask]"') from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its failures are reported here, in one line
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise InputError(f"cannot reach a Dask scheduler at {address}; start one with `dask scheduler`") from None

    @lru_cache(maxsize=1)
    def threads(period: float) -> int:
        """Workers come and go, so they are counted again in each period of time."""
        return max(1, sum(client.nthreads().values()))

    try:
        if not client.nthreads():
            warn(f"the scheduler at {address} has no workers yet; waiting for one")
        _require_same_build(client)
        yield client.get_executor(pure=False), lambda: threads(time.monotonic() // _RECOUNT_SECONDS)
    except (CancelledError, OSError, distributed.KilledWorker) as error:
        raise RunError(
            f"lost the Dask cluster at {address} ({type(error).__name__}); {named(resume=True)} goes on"
        ) from None
    finally:
        with suppress(OSError):  # a scheduler that has gone cannot be told
            client.close(timeout=0.5)


def _require_same_build(client: Any) -> None:
    """Each task checks this too, for the sake of workers that join later."""
    for worker, build in client.run(eval, _ASK_BUILD, {}, on_error="return").items():
        if build != this_build() and not isinstance(build, OSError):  # a worker that has just gone is no matter
            has = f"minebatch {build}" if isinstance(build, str) else "no minebatch that can be imported"
            raise RunError(f"worker {worker} has {has}, not {this_build()}; install the same one everywhere")
