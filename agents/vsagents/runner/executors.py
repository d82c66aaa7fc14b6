"""Where units run: in this thread, in threads, in processes or on a Dask cluster."""

import itertools
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import Any

import loky

from vsagents.runner.signals import ENDINGS
from vsenvs.names import need

_WORTH_PROCESSES = 3.0
"""Seconds of work after which starting processes pays."""


def in_turn(function: Callable[..., Any], jobs: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
    return itertools.starmap(function, jobs)


def overlapped(
    executor: Executor, width: int, function: Callable[..., Any], jobs: Iterable[tuple[Any, ...]]
) -> Iterator[Any]:
    """Results as they come. A job starts as soon as another ends, and only `width` are ever in memory."""
    jobs = iter(jobs)
    running: set[Future[Any]] = set()
    while True:
        running |= {executor.submit(function, *job) for job in itertools.islice(jobs, width - len(running))}
        if not running:
            return
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for future in done:
            yield future.result()


def on_all_cores(
    function: Callable[..., Any],
    jobs: Iterable[tuple[Any, ...]],
    cores: int | None = None,
    at_once: bool = False,
) -> Iterator[Any]:
    """For work that is bound by the CPU. Unless `at_once`, a short list of jobs never leaves this process."""
    jobs, cores, began = iter(jobs), min(cores or loky.cpu_count(), loky.cpu_count()), time.monotonic()
    for job in jobs:
        if cores > 1 and (at_once or time.monotonic() - began > _WORTH_PROCESSES):
            break
        yield function(*job)
    else:
        return
    # loky, unlike multiprocessing, neither forks nor runs the user's script again.
    pool = loky.ProcessPoolExecutor(cores, initializer=_follow, initargs=(os.getpid(),), env={"OMP_NUM_THREADS": "1"})
    try:
        _start(pool)
        yield from overlapped(pool, 2 * cores, function, itertools.chain([job], jobs))
    finally:
        pool.shutdown(kill_workers=True)


def _start(pool: Executor) -> None:
    """Workers inherit the mask, so Ctrl-C cannot break into one that is still starting."""
    if os.name == "posix":
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            pool.submit(int)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow(parent: int) -> None:
    """Leave signals to the parent, and end with it: an orphan would write in a folder that is no longer locked."""
    for number in (signal.SIGINT, *ENDINGS):
        signal.signal(number, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def dask_client(address: str) -> Any:
    distributed = need("distributed", "dask")
    try:
        return distributed.Client(address, timeout=15, set_as_default=False)
    except OSError as error:
        raise RuntimeError(f"There is no Dask scheduler at {address}: {error}") from None
