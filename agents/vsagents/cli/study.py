"""`vsenvs study`."""

import contextlib
import gc
import time
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from vsagents.cli.running import show
from vsagents.policies.human.pages import LOOPBACK
from vsagents.runner import signals
from vsagents.tasks.results import RunResults, load_results
from vsagents.terminal import printable


def command(
    file: Annotated[Path, Argument(metavar="STUDY.toml", help="The study. examples/study.toml is one to copy.")],
    out: Annotated[Path, Option(metavar="DIR", help="Its folder. If that holds the study already, it carries on.")],
    host: Annotated[
        str, Option(metavar="H", help="The address to serve at. By default only this machine reaches it.")
    ] = LOOPBACK,
    port: Annotated[int, Option(metavar="P", help="The port to serve at.")] = 8000,
) -> None:
    """Serve a study to many people, until you press Ctrl-C.

    \b
    Example:
      vsenvs study examples/study.toml --out runs/study
    """
    from vsagents.jobs.study.job import serving

    with signals.as_interrupts(), serving(file, out, host, port) as link, contextlib.suppress(KeyboardInterrupt):
        gc.freeze()  # or the collector would now and then search all that was imported, and hold up every game
        print(printable(f"The study is at {link}"))
        print("Put each participant's id in place of ID. " * link.endswith("=ID") + "Ctrl-C stops it.", flush=True)
        while True:
            time.sleep(3600)
    show(RunResults.of(load_results(out.expanduser())), out)
