"""A run as the report reads it. The folder may come from elsewhere, so no path in it is followed out of it."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from vsagents.episodes.review import admit_own_games, review_all
from vsagents.episodes.reviewed import Review
from vsagents.log.folder import RunFolder
from vsagents.log.records import Json, PartPlan
from vsagents.report.training import Training, is_training
from vsagents.tasks import TASKS
from vsagents.tasks.base import Task
from vsagents.tasks.results import RunResults, agents_episodes, load_results
from vsagents.tasks.task_results import AnyRow, TaskResults

MOST_RUNS = 50


@dataclass(frozen=True)
class Run:
    folder: RunFolder
    results: RunResults
    why: bool = False
    """Whether the report is to go through every move."""

    @functools.cached_property
    def reviews(self) -> dict[str, Review]:
        """With `why`, of each part in which the run's agents play episodes."""
        return {part: review_all(self.folder, part) for part in self.plans if self.why and agents_episodes(part)}

    @functools.cached_property
    def plans(self) -> dict[str, PartPlan]:
        return self.folder.manifest.parts

    @functools.cached_property
    def pairs(self) -> dict[str, tuple[str, str]]:
        """In cross-play, the names of the two agents of each part."""
        if not (crossplay := self.results.crossplay):
            return {}
        keys = {part: plan.about["keys"] for part, plan in self.plans.items()}
        names = dict(zip(dict.fromkeys(key for pair in keys.values() for key in pair), crossplay.agents, strict=True))
        return {part: (names[first], names[second]) for part, (first, second) in keys.items()}

    @property
    def label(self) -> str:
        return self.results.agent


def having(runs: Sequence[Run], task: Task[Any, Any, AnyRow]) -> dict[int, TaskResults[AnyRow]]:
    """The results of those that have a task, by their places."""
    found = {place: run.results.tasks[task.name] for place, run in enumerate(runs) if task.name in run.results.tasks}
    return cast(dict[int, TaskResults[AnyRow]], found)


def tasks_of(runs: Sequence[Run]) -> list[Task[Any, Any]]:
    """Those that any of the runs has."""
    return [task for task in TASKS.values() if having(runs, task)]


def open_folders(paths: Sequence[Path], why: bool = False) -> tuple[list[Run], list[Training]]:
    """Of runs and of trainings, in any order."""
    trainings = [Training.open(path) for path in paths if is_training(path)]
    others = [path for path in paths if not is_training(path)]
    return open_runs(others, why) if others or not trainings else [], trainings


def open_runs(paths: Sequence[str | Path], why: bool = False) -> list[Run]:
    """Runs of one name are told apart by their folders' names, or failing that by number."""
    if not 0 < len(paths) <= MOST_RUNS:
        raise ValueError(f"A report takes from 1 to {MOST_RUNS} run folders, not {len(paths)}.")
    opened = [_open(Path(path).expanduser(), why) for path in paths]
    labels = [str(results["agent"]) for _, results in opened]
    for marks in ([folder.path.resolve().name for folder, _ in opened], range(1, len(opened) + 1)):
        taken = Counter(labels)
        labels = [f"{label} ({mark})" if taken[label] > 1 else label for label, mark in zip(labels, marks, strict=True)]
    return [
        Run(folder, RunResults.of(results | {"agent": label}), why)
        for (folder, results), label in zip(opened, labels, strict=True)
    ]


def _open(path: Path, why: bool) -> tuple[RunFolder, Json]:
    RunFolder(path).check_contained()
    folder = RunFolder.open(path)
    if why:
        admit_own_games(folder)
    try:
        return folder, load_results(path)
    except (KeyError, TypeError, AttributeError, IndexError) as error:
        raise ValueError(f"{path} is damaged, or is not from vsenvs ({type(error).__name__}: {error}).") from error
