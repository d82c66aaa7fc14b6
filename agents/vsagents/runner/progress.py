"""What the terminal shows while a job runs."""

import contextlib
import time
from collections.abc import Callable, Iterator

from rich.progress import BarColumn, MofNCompleteColumn, Progress, ProgressColumn, Task, TimeRemainingColumn
from rich.text import Text

from vsagents.log.records import Usage
from vsagents.runner.budget import Budget
from vsagents.terminal import console, printable, say

_LOG_EVERY = 60.0
"""Seconds between lines where the output is a file."""


def describe_usage(usage: Usage) -> str:
    if not usage.requests:
        return ""
    words = f"{usage.calls:,} calls, {usage.input_tokens:,} input and {usage.output_tokens:,} output tokens"
    if usage.unpriced < usage.calls:
        words += f", {'at least ' if usage.unpriced or usage.unanswered else ''}{_dollars(usage.cost)}"
    if usage.unanswered:
        words += f", and {usage.unanswered:,} unanswered requests that may have been billed"
    if usage.presumed_cost:
        words += f" (the budget was also charged {_dollars(usage.presumed_cost)} for requests with no token count)"
    return words


def _dollars(amount: float) -> str:
    return f"${amount:,.{2 if amount >= 1 else 4}f}"


class _Words(ProgressColumn):
    def __init__(self, words: Callable[[], str]) -> None:
        super().__init__()
        self._words = words

    def render(self, task: Task) -> Text:
        return Text(printable(self._words()))


@contextlib.contextmanager
def progress_bar(label: str, total: int, done: int, budget: Budget, shown: bool) -> Iterator[Callable[[], None]]:
    """Yields the function to call when a unit is finished."""

    def spent() -> str:
        return describe_usage(budget.read().spent)

    logged = time.monotonic()
    columns = _Words(lambda: label[-32:]), BarColumn(20), MofNCompleteColumn(), TimeRemainingColumn(), _Words(spent)
    live = shown and console().is_terminal
    with Progress(*columns, console=console(), transient=True, refresh_per_second=4, disable=not live) as bar:
        task = bar.add_task("", total=total, completed=done)

        def advance() -> None:
            nonlocal logged, done
            done += 1
            bar.advance(task)
            if shown and not live and time.monotonic() - logged > _LOG_EVERY:
                logged = time.monotonic()
                used = f" So far: {words}." if (words := spent()) else ""
                say(f"{done:,} of {total:,} units (episodes or questions) are done.{used}")

        yield advance
