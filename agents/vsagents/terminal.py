"""Writing to a terminal: progress, and what others wrote."""

import contextlib
import functools
import re
from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.live import Live
from rich.markup import escape
from rich.progress import track
from rich.spinner import Spinner
from rich.text import Text

Item = TypeVar("Item")
WIDTH = 100
"""The most columns that a table takes."""


def printable(text: object) -> str:
    """Text with nothing in it that a terminal would obey."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "?", str(text))


@functools.cache
def console() -> Console:
    """For all but results. Bars and spinners can only nest on one console."""
    return Console(stderr=True)


def say(message: str) -> None:
    console().print(Text(printable(message)), soft_wrap=True)


def working(label: str, shown: bool = True) -> contextlib.AbstractContextManager[object]:
    """A spinner, where there is a terminal to show it."""
    if not (shown and console().is_terminal):
        return contextlib.nullcontext()
    return Live(Spinner("dots", Text(printable(label))), console=console(), transient=True, redirect_stdout=False)


def tracked(items: Iterable[Item], total: int, label: str) -> Iterable[Item]:
    """With a bar, where there is a terminal to show it."""
    if not console().is_terminal:
        return items
    return track(items, escape(printable(label[-60:])), total, console=console(), transient=True)
