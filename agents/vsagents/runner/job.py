"""What the runner is given: a job, its parts, and the limits that it runs under."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeAlias

from vsagents.episodes.setting import Setting
from vsagents.log.folder import RunFolder
from vsagents.log.records import AWAITS, Inputs, Json
from vsagents.options import check_count
from vsagents.policies.base import Agent, Execution
from vsagents.runner.context import Unit
from vsagents.runner.request_files import check_batchable

MOST_CONCURRENCY = 512
MOST_UNITS = 1_000_000


class Calls(NamedTuple):
    """Those that a model makes in a unit, on average."""

    number: float
    read: float
    """The tokens of one prompt."""
    written: float
    """The tokens of one answer, without any reasoning."""


@dataclass(frozen=True)
class Part:
    """The units of one task on one subject, such as the episodes of one game."""

    name: str
    """Like "decision/overcooked". It names the units' folder."""
    count: int
    units: Callable[[], Iterator[Unit]]
    """Yields the same units in the same order every time, and at least `count`."""
    settings: Json = field(default_factory=dict)
    """What must stay the same for the part to be resumed or extended."""
    about: Callable[[], Json] = dict
    """What its summary needs, such as anchors. It is asked for once, and the run keeps it."""
    long_units: bool = False
    journalled: bool = True
    """Whether its journals hold all that its agents were shown, as prompts that its units can make again."""
    players: Sequence[str] | None = None
    """The keys of the agents that it has, unless it has all of the job's."""
    margin: Callable[[], float | None] = lambda: None
    """For a dry run: about how far its score's interval will reach on each side. None if that is not known."""
    usual: Mapping[str, Calls] = field(default_factory=dict)
    """For a dry run, by agent, where they are known without playing."""
    in_overall: bool = False
    """Whether its score counts in its task's overall."""
    at_once: Callable[[RunFolder, Collection[int]], Iterable[int]] = lambda folder, left: ()
    """Does those of the units left that are much faster together than one by one, and yields each one's number."""
    later: Callable[[RunFolder | None], Json] | None = None
    """The rest of `about`, if that has `AWAITS`. It is slow to find, so it is asked for once the units are done."""

    def completed(self, about: Json, folder: RunFolder | None = None) -> Json:
        """`about` with what it awaits. `folder` is the run's, if there is one."""
        rest = self.later(folder) if self.later and AWAITS in about else {}
        return {key: value for key, value in about.items() if key != AWAITS} | rest


@dataclass(frozen=True)
class Job:
    kind: str
    label: str
    agents: Mapping[str, Agent]
    settings: Json
    """Beside the agents' own, what must stay the same for the run to be resumed."""
    parts: Sequence[Part]
    summarise: Callable[[RunFolder], Json]
    """The job's sections of results.json, from the folder alone."""
    packages: Sequence[str] = ()
    fixes_agents: bool = True
    """False where a later start may bring other agents. The parts must then hold their own agents' settings."""
    about: Json = field(default_factory=dict)
    """What its summary needs and a later start may change. The run keeps the latest."""
    subjects: Mapping[str, Agent | Setting] = field(default_factory=dict)
    """The agents and games whose inputs bind the run, by a key that stays the same from start to start."""

    def inputs(self) -> dict[str, Inputs]:
        found = {key: subject.inputs() for key, subject in self.subjects.items()}
        return {key: each for key, each in found.items() if each != Inputs(label=each.label)}

    @property
    def execution(self) -> Execution:
        return max((agent.execution for agent in self.agents.values()), default=Execution.PROCESSES)

    @property
    def calls_models(self) -> bool:
        return any(agent.model for agent in self.agents.values())


Paths: TypeAlias = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


@dataclass(frozen=True)
class Files:
    """The files that stand between a run and its models."""

    requests: Path | None
    replies: Sequence[Path]

    @classmethod
    def of(cls, write_requests: str | Path | None, read_replies: Paths | None) -> "Files | None":
        """None for a run that makes its calls itself."""
        if write_requests is None and read_replies is None:
            return None
        replies = [read_replies] if isinstance(read_replies, str | os.PathLike) else read_replies or ()
        requests = None if write_requests is None else Path(write_requests).expanduser()
        return cls(requests, [Path(each).expanduser() for each in replies])


@dataclass(frozen=True)
class Limits:
    """How a job is run. None of it changes the results."""

    concurrency: int | None = None
    max_calls: int | None = None
    max_cost: float | None = None
    scheduler: str | None = None
    progress: bool = True
    files: Files | None = None

    def __post_init__(self) -> None:
        check_count("concurrency", self.concurrency, 1, MOST_CONCURRENCY)
        check_count("max_calls", self.max_calls, 0, 10**9)
        if self.max_cost is not None and not self.max_cost >= 0:
            raise ValueError(f"max_cost is a number of dollars, not {self.max_cost!r}.")
        if self.files and self.scheduler:
            raise ValueError("With files of requests or replies no call is made, so leave out --scheduler.")


def check_ready(job: Job, limits: Limits) -> None:
    for agent in job.agents.values():
        if limits.files:
            check_batchable(agent, bool(limits.files.requests) and limits.max_cost is not None)
        agent.check_ready(bool(limits.scheduler or limits.files), needs_prices=limits.max_cost is not None)
