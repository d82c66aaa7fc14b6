"""`vsenvs verify`."""

import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from vsagents.episodes.setting import AGENT
from vsagents.jobs.verify.cast import is_baseline
from vsagents.jobs.verify.job import excuses, is_current, verify
from vsagents.jobs.verify.units import Mismatch
from vsagents.log.records import Manifest
from vsagents.policies.baseline import KEY
from vsagents.report.formats.terminal import print_tables
from vsagents.report.run import Run, open_runs
from vsagents.report.summary import summary
from vsagents.terminal import printable

_SHOWN_OPTIONS = (
    "tick",
    "observe",
    "frames",
    "history",
    "theme",
    "image_size",
    "retries",
    "memory",
    "persona",
    "prompt",
)


def command(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder of a finished run. It is only read.")],
    questions: Annotated[
        Path | None, Option(metavar="PATH", help="The same --questions as the run had, if any.")
    ] = None,
) -> None:
    """Check someone's run, with no model and none of their code.

    It plays the journals again, and confirms that the prompts are ours, that the replies lead to the moves, that no
    episode is missing, and that the scores follow. At the first thing that differs, it names that and exits with 1.
    """
    (opened,) = open_runs([run])
    manifest = opened.folder.manifest
    try:
        unproved = verify(opened, questions)
    except Mismatch as found:
        print(printable(f"Not verified. {found}{excuses(manifest)}"))
        raise Exit(1) from None
    print_tables([summary(opened.results)])
    print(f"Verified: every episode and question follows from its journal ({opened.results.units.finished:,} in all).")
    print(printable(f"{_players(manifest)}{_coverage(opened)}"))
    for each in unproved:
        print(printable(f"This cannot prove {each}."))
    if not is_current(manifest):
        print("results.json was not compared, as it is from another release. The scores above follow today.")


def _players(run: Manifest) -> str:
    """Whatever the run calls itself. Cross-play and studies have no one agent."""
    if (agent := run.settings.get(AGENT)) is None:
        return ""
    spec = agent["spec"]
    who = "the answer key" if spec == KEY else f"the baseline {spec}" if is_baseline(spec) else spec
    shown = [f"{key}={agent[key]}" for key in _SHOWN_OPTIONS if agent.get(key) not in (None, "protocol")]
    options = f" ({textwrap.shorten(', '.join(shown), 200)})" if shown else ""
    name = "" if run.agent == spec else f", under the name {run.agent}"
    return f"It is a run of {who}{options}{name}. "


def _coverage(run: Run) -> str:
    """A run can be true to its journals and yet have chosen its games, its seed or its number of episodes."""
    if run.results.study:
        return "It is a study. This cannot prove who took part, what they answered, or how long their moves took."
    games = {f"{task}/{game}": each for task, found in run.results.tasks.items() for game, each in found.games.items()}
    whole = [part for part, each in games.items() if each.benchmark]
    if not whole:
        return "It is not the fixed benchmark, so whoever made it may have chosen its seed or its size."
    others = [part for part in games if part not in whole]
    found = f"It is the fixed benchmark {games[whole[0]].benchmark} in {', '.join(whole)}."
    return found + (f" It is not in {', '.join(others)}." if others else "")
