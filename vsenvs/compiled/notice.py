"""Tells whoever waits at a terminal why a first use is slow."""

import functools
import multiprocessing
import sys
import time

_PATIENCE = 0.5
"""Seconds of compiling that pass without a word."""
_began = functools.cache(time.monotonic)


def note_compiling() -> None:
    if time.monotonic() - _began() > _PATIENCE:
        _say_once()


@functools.cache
def _say_once() -> None:
    if sys.stderr and sys.stderr.isatty() and multiprocessing.parent_process() is None:
        print("vsenvs is compiling a game. It keeps the result, so the next start is quick.", file=sys.stderr)
