"""What every command that makes a run does around its job: it needs a folder, and it ends with its scores."""

import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from vsagents.exits import Unfinished
from vsagents.log.records import Json
from vsagents.report.formats.terminal import print_tables
from vsagents.report.sections.estimate import estimate_table
from vsagents.report.summary import summary
from vsagents.report.writing import REPORT
from vsagents.runner.progress import describe_usage
from vsagents.tasks import TASKS
from vsagents.tasks.episodes.unit import plays_episodes
from vsagents.tasks.results import RunResults
from vsagents.terminal import printable


def run_and_show(job: Callable[..., Json], arguments: Mapping[str, Any], needs_folder: bool = True) -> None:
    """Print a job's scores, what it used and where it is, and fail if it is unfinished."""
    out, dry_run = arguments.get("out"), arguments["dry_run"]
    if needs_folder and out is None and not dry_run:
        raise ValueError("Name the run's folder with --out, such as --out runs/first.")
    results = job(**arguments)
    if written := results.get("requests"):
        for each in written:
            print(printable(f"Requests for {each['model']}: {each['requests']:,}, in {each['file']}"))
        print(results["stopped"])
        return
    if dry_run:
        print_tables([estimate_table(results)])
        return
    show(RunResults.of(results), out, paid=True)
    if not results["complete"]:
        units = results["units"]
        raise Unfinished(f"{units['finished']:,} of {units['planned']:,} units are done. {results['stopped']}")


def show(results: RunResults, out: Path | None, paid: bool = False) -> None:
    """The scores of a run, what it used if it was just `paid` for, and where to look next."""
    print_tables([summary(results)])
    if out is None:
        print("For the report, with the failure analyses, add --out DIR.")
        return
    if paid and (usage := describe_usage(results.usage)):
        print(f"Used {usage}.")
    page = out.expanduser() / REPORT
    print(printable(f"Report: {page}" if page.exists() else f"The run is in {out}."))
    if results.complete and results.usage.requests and any(plays_episodes(TASKS[name]) for name in results.tasks):
        print(printable(f"Where it lost points: vsenvs report {shlex.quote(str(out))} --why"))
