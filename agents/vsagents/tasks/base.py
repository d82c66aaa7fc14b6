"""What a task of `vsenvs eval` is. It owns its planning, its marking, its typed row and its tables."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic

from pydantic import Field
from typing_extensions import TypeVar

from vsagents.anchors.scale import Scale
from vsagents.episodes.setting import BENCHMARK, SPLITS, Setting, seats_of
from vsagents.log.folder import RunFolder
from vsagents.log.identity import differences
from vsagents.log.journal import checked
from vsagents.log.records import Json, Manifest, Record, Result
from vsagents.options import check_count
from vsagents.policies.base import Agent
from vsagents.policies.baseline import BaselineAgent
from vsagents.prompts.style import PromptStyle
from vsagents.runner.context import Unit
from vsagents.runner.job import MOST_UNITS, Part
from vsagents.stats.intervals import Estimate
from vsagents.tasks import fingerprint
from vsagents.tasks.benchmark import benchmark_of, is_benchmark
from vsagents.tasks.margins import margin_at
from vsagents.tasks.rows import Row
from vsagents.tasks.sections import Section
from vsagents.tasks.task_results import TaskResults
from vsagents.tasks.usual_calls import usual_calls
from vsenvs import Game, names, seeds
from vsenvs.episode import Episode

SAMPLES = {"quick": 24, "paper": 400}
"""Questions a game and task, by preset."""
EITHER_WAY = (-100.0, 100.0)
"""The scale of a difference of two scores."""


@dataclass(frozen=True)
class Source:
    """What a task's units are made from."""

    setting: Setting
    seed: int = 0
    style: PromptStyle = PromptStyle()  # noqa: RUF009 (it is frozen)
    purpose: str = BENCHMARK


@dataclass(frozen=True)
class RunSize:
    """How many units a user asks for, and of which series."""

    preset: str = "quick"
    episodes: Mapping[str, int] = field(default_factory=dict)
    """By game, where the preset's number is not wanted."""
    samples: int | None = None
    seed: int = 0
    split: str = "test"

    def __post_init__(self) -> None:
        names.check("preset", self.preset, SAMPLES)
        check_count("samples", self.samples, 1, MOST_UNITS)
        check_count("seed", self.seed, 0, seeds.SEEDS - 1)

    def source(self, setting: Setting, style: PromptStyle = Source.style) -> Source:
        return Source(setting, self.seed, style, SPLITS[self.split])


@dataclass(frozen=True)
class EvalRequest:
    """What a user asks of `evaluate`."""

    agent: Agent
    size: RunSize
    games_named: bool
    """Whether the user chose the games. If not, one that does not suit is left out, and not refused."""
    flags: Mapping[str, Any]
    """Those given of the arguments that belong to one task, by that task's `flag`."""
    dry_run: bool = False


class PartInfo(Record):
    """What a run keeps about a part: its `settings` and its `about` together. A task may add fields."""

    version: str
    options: Json
    family: str
    in_overall: bool
    paper_count: int
    """The units of the full protocol."""
    opponent: str | None = None
    """Who holds the other seats."""
    released: str | None = None
    """The digest of the file that the units were read from."""
    seeds: list[str] = Field(default_factory=list)
    """Of a trained agent, the name of each. They take turns at the units."""
    own_suite: bool = False
    """Whether the user chose the partners."""
    benchmark: str | None = None
    """Its name, if the units are the fixed benchmark's, as far as they go."""
    from_key: bool = False
    """Whether the answers are the labels themselves."""
    awaits: str | None = None
    """What was not yet found when the run ended."""

    @property
    def ready(self) -> bool:
        """Whether the run has all that the summary needs beside the part's own units."""
        return not self.awaits

    @property
    def scales(self) -> Sequence[Scale]:
        """The anchors that its score rests on."""
        return ()

    def same_units_as(self, other: "PartInfo") -> bool:
        keys = {"version", "options", "opponent", "released"}
        return not differences(self.model_dump(include=keys), other.model_dump(include=keys))


TaskResult = TypeVar("TaskResult", bound=Result)
TaskInfo = TypeVar("TaskInfo", bound=PartInfo)
TaskRow = TypeVar("TaskRow", bound=Row, default=Any)


class Task(ABC, Generic[TaskResult, TaskInfo, TaskRow]):
    """Subclass this in a module of its own, and add an instance to `TASKS`."""

    name: ClassVar[str]
    """On the command line, in the names of its parts and in results.json."""
    result_type: type[TaskResult]
    info_type: type[TaskInfo]
    row_type: type[TaskRow]
    probe: ClassVar[bool] = False
    """A probe has no overall score, and stands with the others under "probes"."""
    flag: ClassVar[str | None] = None
    """The argument of `evaluate` that is for this task alone."""
    long_units: ClassVar[bool] = False
    """Whether its units start first, so that short ones fill the slots that they leave."""
    in_words: ClassVar[bool] = False
    """Whether a model answers it by itself, and no agent is put in a seat."""
    exported: ClassVar[bool] = False
    """Whether `vsenvs export` has it."""

    title: ClassVar[str]
    description: ClassVar[str] = ""
    """What it measures, for someone who has not read the manual. It opens its part of the report and of the replay."""
    lines: ClassVar[Sequence[tuple[float, str]]] = ()
    """The levels that its charts draw across all games, with their names."""
    paired: ClassVar[bool] = False
    """Whether it has `difference`."""
    deviation: ClassVar[float] = 50.0
    """The usual standard deviation of one unit's score. This one is of answers that are right half of the time."""

    @property
    def folders(self) -> tuple[str, ...]:
        """Those under `units/` that hold its parts."""
        return (self.name,)

    @abstractmethod
    def offered(self, game: Game[Any]) -> object:
        """Something true if a game has the task."""

    def offered_with_flag(self, game: Game[Any]) -> object:
        """The same, where its `flag` is given."""
        return self.offered(game)

    @abstractmethod
    def units(self, source: Source) -> Iterator[Unit]:
        """An endless series, the same for every agent."""

    @abstractmethod
    def plan(self, request: EvalRequest, setting: Setting) -> list[Part]:
        """The parts for one game. All that can be refused is refused here, before anything is paid."""

    @abstractmethod
    def summarise(self, results: Sequence[TaskResult], info: TaskInfo) -> TaskRow:
        """From the results of all of a part's units to its row."""

    def from_key(self, agent: Agent) -> bool:
        """Whether the agent's answers are read off the labels."""
        return False

    def over_seeds(self, row: TaskRow, rows: Mapping[str, TaskRow], info: TaskInfo) -> TaskRow:
        """For a task that plays episodes: from the row of all seeds together, and that of each by name."""
        raise NotImplementedError

    def read(self, folder: RunFolder, part: str, planned: int, info: TaskInfo) -> Sequence[TaskResult]:
        """The results of a part's finished units, in order. A task may add what only their whole journals tell."""
        return list(folder.results(part, planned, self.result_type).values())

    def difference(self, pairs: Sequence[tuple[TaskResult, TaskResult]], info: TaskInfo) -> tuple[int, Estimate] | None:
        """For two runs' results of the same units: how many pairs count, and the second's score less the first's."""
        return None

    def margin(self, source: Source, count: int) -> float | None:
        """About how far the interval of a middling agent's score will reach on each side, after so many units."""
        return None if self.probe else margin_at(count, self.deviation)

    def sections(self, runs: Mapping[int, TaskResults[TaskRow]]) -> Iterator[Section]:
        """What it shows beside its table of scores, for the runs that have it, by their places in the report.

        Sections of one title are joined.
        """
        return iter(())

    def info(self, folder: RunFolder, manifest: Manifest, game: str) -> TaskInfo:
        part = manifest.parts[f"{self.name}/{game}"]
        return checked(self.info_type, part.settings | part.about, folder.manifest_file)

    def part(
        self,
        request: EvalRequest,
        setting: Setting,
        count: int,
        shown: Callable[[], Json],
        about: Callable[[], Json] = dict,
        paper_count: int = SAMPLES["paper"],
    ) -> Part:
        """The first `count` units. `shown` gives the digests that bind a run to what its agents are shown."""
        bound = {} if request.dry_run else shown()
        known: Json = {"family": setting.game.family, "in_overall": setting.counts, "paper_count": paper_count}
        source, members = request.size.source(setting, request.agent.style), request.agent.members()
        if len(members) > 1 and not request.agent.seeds:
            raise ValueError(
                "Early checkpoints are no seeds of a method. Give early=true to partners, or name one file."
            )
        if len(members) > 1 and type(self).over_seeds is Task.over_seeds:
            raise ValueError(f"The {self.name} task takes one network at a time, such as {members[0].label}.")
        known |= {"seeds": [each.label for each in members]} if request.agent.seeds else {}
        known |= {"own_suite": True} if setting.partners else {}
        known |= {"from_key": True} if self.from_key(request.agent) else {}
        name = f"{self.name}/{setting.name}"
        if is_benchmark(setting, source.seed, source.purpose) and (fixed := benchmark_of(name, bound, source.style)):
            known["benchmark"] = fixed
        flags = (each.values() if isinstance(each, Mapping) else [each] for each in request.flags.values())
        agents = [request.agent, *(each for flag in flags for each in flag if isinstance(each, Agent))]
        journalled = all(agent.journalled for agent in agents)
        return Part(
            name,
            count,
            functools.partial(self.units, source),
            setting.record() | bound,
            lambda: known | about(),
            self.long_units,
            journalled,
            margin=functools.partial(self.margin, source, count),
            in_overall=setting.counts and not self.probe,
            usual=usual_calls(self.name, setting, request.agent) if request.dry_run and not request.flags else {},
        )


def check_players(setting: Setting, *agents: Agent) -> None:
    """Refuse a baseline that the game lacks, or a network that was trained for another."""
    for agent in agents:
        agent.check_fits(seats_of(Episode(setting.game))[0])


def shown_in_play(setting: Setting, *agents: Agent) -> Json:
    """Baselines see neither prompts nor pictures, so their runs are not bound to any."""
    seeing = [agent for agent in agents if not isinstance(agent, BaselineAgent)]
    if not seeing:
        return {}
    shown = fingerprint.of_play(setting, *(agent.style.look.theme for agent in seeing))
    return shown if any(agent.reads_words for agent in seeing) else {"pictures": shown["pictures"]}


def oracle_notes(game: str, caveat: str | None) -> list[str]:
    """What must stand beside a setting's anchors and scores, if its oracle may fall short."""
    return [f"The oracle of {game}: {caveat}"] if caveat else []


def round_up(count: int, multiple: int) -> int:
    return -(-count // multiple) * multiple


def mean(values: Iterable[float | None]) -> float | None:
    """Of the values that there are."""
    known = [value for value in values if value is not None]
    return round(sum(known) / len(known), 3) if known else None
