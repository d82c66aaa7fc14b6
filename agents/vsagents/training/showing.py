"""What the terminal shows while seeds train. They may do so in other processes, so it reads their files."""

import contextlib
import threading
import time
from collections.abc import Iterator, Sequence
from statistics import fmean

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from vsagents.terminal import console, say
from vsagents.training.folder import SeedFiles
from vsagents.training.plan import Plan

_LOG_EVERY = 10.0
"""Seconds between lines where the output is a file."""


@contextlib.contextmanager
def progress_shown(seeds: Sequence[SeedFiles], plan: Plan, shown: bool) -> Iterator[None]:
    if not (shown and seeds):
        yield
        return
    over, total = threading.Event(), max(1, plan.rounds * len(seeds))
    columns = BarColumn(20), TaskProgressColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
    bar = Progress(*columns, console=console(), transient=True, auto_refresh=False, disable=not console().is_terminal)

    def follow() -> None:
        task, logged = bar.add_task("starting", total=total), time.monotonic()
        while not over.wait(0.25):
            every = [each.progress() for each in seeds]
            done, returns = sum(each.round for each in every), [each.curve[-1][-1] for each in every if each.curve]
            words = f"{done * plan.round_steps:,} steps" + (f", return {fmean(returns):.2f}" if returns else "")
            bar.update(task, completed=done, description=words if done else "starting", refresh=True)
            if not console().is_terminal and time.monotonic() - logged > _LOG_EVERY:
                logged = time.monotonic()
                say(f"{done / total:.0%}: {words}.")

    count = f"{len(seeds)} seeds" if len(seeds) > 1 else f"seed {seeds[0].seed}"
    say(f"Training {count} of {plan.setting.name}.")
    with bar:
        (follower := threading.Thread(target=follow)).start()
        try:
            yield
        finally:
            over.set()
            follower.join()
