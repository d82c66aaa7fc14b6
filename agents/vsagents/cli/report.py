"""`vsenvs report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from vsagents.report.contents import compare_runs
from vsagents.report.formats.terminal import print_tables
from vsagents.report.replay.drawing import DRAWN_STEPS
from vsagents.report.run import open_folders
from vsagents.report.sections.why import why_section
from vsagents.report.summary import summaries
from vsagents.report.writing import REPORT, chosen_tables, write
from vsagents.terminal import printable, working


def command(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="The folders of runs, and of trainings.")],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="A page (.html), tables (.csv, .md, .tex), figures (.pdf, .svg, .png) or an episode (.gif).",
        ),
    ] = None,
    draw: Annotated[
        int | None, Option(metavar="STEPS", help=f"Steps a game to draw where no picture is stored: {DRAWN_STEPS}.")
    ] = None,
    episode: Annotated[str | None, Option(metavar="GAME/N", help="The episode of a GIF or figure, from 0.")] = None,
    seat: Annotated[str | None, Option(metavar="S", help="Whose view of it to show. By default a spectator's.")] = None,
    why: Annotated[
        bool, Option("--why", help="Value every move, and show where the return was lost. It can take minutes.")
    ] = False,
    table: Annotated[
        str | None, Option(metavar="NAME", help="Only this table, such as leaderboard. An unknown name lists them all.")
    ] = None,
    figure: Annotated[str | None, Option(metavar="NAME", help="Only this figure, such as scores_decision.")] = None,
) -> None:
    """Show the results of runs, and how each differs from the first."""
    if out is None and any(each is not None for each in (draw, episode, seat, figure)):
        raise ValueError("--figure, --draw, --episode and --seat need a file to write. Name it with --out.")
    with working("Valuing every move" if why else "Reading the runs"):
        runs, trainings = open_folders(folders, why)
        comparisons = compare_runs(runs)
        chosen = None if table is None else chosen_tables(runs, comparisons, trainings, table)
        lost = why_section(runs).tables
    with working("Writing the report"):
        written = out and write(runs, comparisons, out, draw, episode, seat, chosen, figure, trainings)
    learnt = (each.table() for each in trainings)
    print_tables(chosen or [*summaries(runs, comparisons), *learnt, *lost])
    if written:
        print(printable(f"Wrote {written}"))
    elif not chosen:
        print(printable(_next_step(folders, why, ranked=bool(comparisons))))


def _next_step(folders: list[Path], why: bool, ranked: bool) -> str:
    if why:
        return "To see these moves in the replay, add --out why.html."
    if len(folders) == 1 and (page := folders[0].expanduser() / REPORT).exists():
        return f"Report: {page}"
    return "For the page, add --out page.html." + " For the score in each game, add --table leaderboard." * ranked
