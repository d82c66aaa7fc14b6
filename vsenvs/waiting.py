"""Shows whoever waits at a terminal why a first use is slow."""

import contextlib
import multiprocessing
import sys
import threading
from collections.abc import Iterator

_SHOWING = threading.Lock()


@contextlib.contextmanager
def first_use(work: str) -> Iterator[None]:
    """A spinner, unless this is a worker, or a notebook or a progress bar has taken over the output."""
    own = sys.stderr is sys.__stderr__ and multiprocessing.parent_process() is None
    if not (own and sys.stderr and sys.stderr.isatty() and _SHOWING.acquire(blocking=False)):
        yield
        return
    try:
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner

        spinner = Spinner("dots", f"{work}, which only the first use has to wait for")
        with Live(spinner, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False):
            yield
    finally:
        _SHOWING.release()
