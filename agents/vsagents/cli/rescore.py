"""`vsenvs rescore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from vsagents.cli.running import show
from vsagents.jobs.rescore.job import rescore
from vsagents.tasks.results import RunResults


def command(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder of a model's run. It is only read.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the rescored run.")],
    parser: Annotated[
        str | None, Option(metavar="MODULE:NAME", help="Your own function that finds the answer in a reply.")
    ] = None,
    questions: Annotated[
        Path | None, Option(metavar="PATH", help="The same --questions as the run had, if any.")
    ] = None,
) -> None:
    """Mark a run's stored replies again, without calling a model.

    Questions get new scores. Episodes stay as they were played, but the command counts the moves in them that
    would now be read differently.
    """
    show(RunResults.of(rescore(run, out, parser=parser, questions=questions)), out)
