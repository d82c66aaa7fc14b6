"""Two runs side by side: whether they are alike, and on the same seeds their difference, unit by unit."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from vsagents.anchors.scale import Scale
from vsagents.episodes.setting import AGENT, purpose_of
from vsagents.log.folder import RunFolder, game_of, task_of
from vsagents.log.identity import chosen_options, differences
from vsagents.log.records import Json, Manifest, PartPlan, Result
from vsagents.stats import intervals
from vsagents.stats.seeds import over_seeds
from vsagents.tasks import TASKS
from vsagents.tasks.base import PartInfo, Task
from vsagents.tasks.benchmark import SHOWN
from vsagents.tasks.episodes.unit import plays_episodes
from vsagents.tasks.seeds import by_seed

_SIGHT = {"observe": "image", "frames": "protocol", "theme": None, "image_size": None, "history": None}
"""The options that decide what a model sees of a game, with their usual values."""
_METHOD = {"prompt": "direct", "retries": 1, "constrain": False} | dict.fromkeys(
    ["persona", "memory", "scaffold", "parser"]
)


@dataclass(frozen=True)
class Entry:
    """What one run did in one game of a task. Its journals are read once, when they are first needed."""

    folder: RunFolder
    manifest: Manifest
    task: Task[Any, Any]
    game: str

    @functools.cached_property
    def info(self) -> PartInfo:
        return self.task.info(self.folder, self.manifest, self.game)

    @property
    def planned(self) -> int:
        return self.manifest.parts[f"{self.task.name}/{self.game}"].planned

    @functools.cached_property
    def results(self) -> Sequence[Result]:
        return self.task.read(self.folder, f"{self.task.name}/{self.game}", self.planned, self.info)

    @property
    def seeds(self) -> tuple[int, str]:
        return self.manifest.settings["seed"], purpose_of(self.manifest)

    @property
    def members(self) -> int:
        """How many networks share its units."""
        return max(1, len(self.info.seeds))

    @property
    def conditions(self) -> Json:
        """What decides the meaning of its score, and is not as the benchmark has it. The agent is no part of that."""
        settings = self.manifest.settings
        found = {
            "split": settings.get("split"),
            "talk": plays_episodes(self.task) and settings.get("talk"),
            "tick": settings.get("tick"),
            "opponent": self.info.opponent != "opponent" and self.info.opponent,
            "suite": self.info.own_suite and "named by --with",
            "question file": (self.info.released or "")[:8],
        }
        options = chosen_options(self.info.version, self.info.options)
        chosen = {f"option {name}" if name in found else name: value for name, value in options.items()}
        return {name: value for name, value in found.items() if value} | chosen

    @property
    def sight(self) -> Json | None:
        """How a model was shown the game, where that is not as usual. Any other agent is ranked beside any model."""
        return self._unusual(_SIGHT) if "observe" in self.manifest.settings[AGENT] else None

    @property
    def prompting(self) -> Json:
        """How a model was asked, where that is not as usual. It is its user's method, so such runs are still ranked."""
        return self._unusual(_METHOD)

    def _unusual(self, options: Mapping[str, object]) -> Json:
        agent = self.manifest.settings[AGENT]
        return {name: agent[name] for name, usual in options.items() if agent.get(name, usual) != usual}

    def unlike(self, other: "Entry") -> str | None:
        """Why its score cannot be ranked with another's; None if it can."""
        if self.info.version != other.info.version:
            return f"version {self.info.version}, not {other.info.version}"
        names = [(each.info.benchmark or "").partition("/")[0] for each in (self, other)]
        if all(names) and names[0] != names[1]:
            return f"benchmark {names[0]}, not {names[1]}"
        own, theirs = self.conditions, other.conditions
        if self.sight is not None and other.sight is not None:
            own, theirs = (each.conditions | _SIGHT | (each.sight or {}) for each in (self, other))
        if keys := [key for key in own | theirs if own.get(key) != theirs.get(key)]:
            return "; ".join(f"{key} {_usual(own.get(key))}, not {_usual(theirs.get(key))}" for key in keys)
        if changed := self._shown_otherwise(other):
            return f"other {' and '.join(changed)}"
        if not self.info.same_units_as(other.info):
            return "other partners or questions"
        scales = zip(self.info.scales, other.info.scales, strict=False)
        return None if all(_agree(one, two) for one, two in scales) else "other anchors"

    def _shown_otherwise(self, other: "Entry") -> list[str]:
        """Under one name of the benchmark, only a drawing package can have changed a digest."""
        if self.info.benchmark and other.info.benchmark:
            return []
        own, theirs = (each.manifest.parts[f"{self.task.name}/{self.game}"].settings for each in (self, other))
        unseen = ["pictures"] * any((each.sight or {}).get("observe") in ("text", "none") for each in (self, other))
        return [key for key in SHOWN if key not in unseen and key in own and own[key] != theirs.get(key, own[key])]

    def difference(self, other: "Entry") -> tuple[int, intervals.Estimate] | None:
        """Over the units that both have: how many count, and the other's score less this one's."""
        pairs = list(zip(self.results, other.results, strict=False))
        if self.members != other.members or not (found := self.task.difference(pairs, self.info)):
            return None
        each = (self.task.difference(own, self.info) for own in by_seed(pairs, self.members) if self.members > 1)
        return found[0], over_seeds(found[1], [own[1].mean for own in each if own])


def _usual(value: object) -> object:
    return "the default" if value in (None, "protocol") else value


def _agree(first: Scale, second: Scale) -> bool:
    """Anchors that are played in each run differ by chance. Those of a better oracle differ by more."""
    ends = ((first.random, second.random), (first.oracle, second.oracle))
    return all(abs(one.mean - two.mean) <= 3 * math.hypot(one.error, two.error) + 1e-6 for one, two in ends)


@dataclass(frozen=True)
class Paired:
    """The second run's score less the first's, on the units that they share."""

    pairs: int | None = None
    difference: intervals.Estimate | None = None
    in_overall: bool = False
    unpaired: str = ""
    """The reason, if there is no difference."""


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    settings: Sequence[tuple[str, Any, Any]]
    """Each one that differs, with its two values."""
    tasks: Mapping[str, Mapping[str, Paired]]
    """By task and game."""

    def overall(self, task: str) -> tuple[list[str], Paired]:
        """The games that count, and the mean difference in them."""
        counted = {
            game: each.difference for game, each in self.tasks[task].items() if each.in_overall and each.difference
        }
        return list(counted), Paired(
            difference=intervals.average(list(counted.values())).rounded() if counted else None
        )


def compare(first: RunFolder, second: RunFolder) -> Comparison:
    runs = first.manifest, second.manifest
    changes = differences(runs[0].settings, runs[1].settings)
    tasks: dict[str, dict[str, Paired]] = {}
    for name in (name for name in runs[0].parts if name in runs[1].parts):
        one, two = _comparable([run.parts[name] for run in runs])
        changes += differences(one, two, name)
        if (task := TASKS.get(task_of(name))) and task.paired:
            entries = (Entry(*run, task, game_of(name)) for run in zip((first, second), runs, strict=True))
            tasks.setdefault(task.name, {})[game_of(name)] = _pair(*entries)
    return Comparison(runs[0].agent, runs[1].agent, changes, tasks)


def _comparable(parts: Sequence[PartPlan]) -> list[Json]:
    """A baseline's run has no digests of prompts and pictures, and lacking one is no difference."""
    keys = (parts[0].settings.keys() & parts[1].settings.keys()) | {"released"}
    return [{"planned": part.planned} | {key: part.settings.get(key) for key in sorted(keys)} for part in parts]


def _pair(first: Entry, second: Entry) -> Paired:
    if first.seeds != second.seeds:
        return Paired(unpaired="other seeds")
    if not first.info.same_units_as(second.info):
        return Paired(unpaired="another version, options, opponent or question file")
    if first.members != second.members:
        return Paired(unpaired="another number of training seeds")
    if any(len(entry.results) != entry.planned or entry.info.awaits for entry in (first, second)):
        return Paired(unpaired="unfinished")
    found = first.difference(second)
    if found is None:
        return Paired(unpaired="no score")
    return Paired(found[0], found[1].rounded(), first.info.in_overall and second.info.in_overall)
