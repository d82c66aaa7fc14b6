"""Shows whoever waits at a terminal why a first use is slow."""

import contextlib
import multiprocessing
import sys
import threading
import time
from collections.abc import Iterator

_SHOWING = threading.Lock()
_EVERY = 0.5


@contextlib.contextmanager
def first_use(work: str) -> Iterator[None]:
    """Counts the seconds after the cursor, and leaves the program's own line as it was.

    It is silent in a worker, and where a notebook or a progress bar has taken over the output.
    """
    screen, done = sys.stderr, threading.Event()
    own = screen is sys.__stderr__ and multiprocessing.parent_process() is None
    if not (own and screen and screen.isatty() and _SHOWING.acquire(blocking=False)):
        yield
        return

    def count() -> None:
        while not done.wait(_EVERY):
            text = f"{work} for its first use: {time.monotonic() - began:.0f} s"
            print(text, end="\b" * len(text), file=screen, flush=True)
        print(end="\x1b[K", file=screen, flush=True)

    began, counter = time.monotonic(), threading.Thread(target=count, daemon=True)
    try:
        counter.start()
        yield
    finally:
        done.set()
        counter.join()
        _SHOWING.release()
