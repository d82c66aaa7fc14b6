"""Episodes over a list of teams: how many, which, and what their returns say. Decision and cross-play are both this."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, TypeAlias

from vsagents.anchors.scale import Scale
from vsagents.episodes.setting import ScoredTeam, Setting
from vsagents.log.folder import RunFolder
from vsagents.log.records import EpisodeResult
from vsagents.options import check_count
from vsagents.runner.context import Unit
from vsagents.runner.job import MOST_UNITS, Part
from vsagents.stats import intervals
from vsagents.tasks.base import EvalRequest, RunSize, Source, Task, round_up
from vsagents.tasks.episodes.unit import EpisodeUnit
from vsagents.tasks.rows import TOO_INVALID, FaultShares, fault_shares
from vsenvs import seeds

Bounds: TypeAlias = tuple[float | None, float | None]
"""The least and the most that a return can be; None where there is no limit."""


def episode_count(setting: Setting, teams: Sequence[ScoredTeam], size: RunSize) -> int:
    """Unless the user gives a number, every team plays equally often."""
    protocol = setting.game.protocol
    usual = protocol.episodes if size.preset == "paper" else min(protocol.episodes, protocol.quick_episodes)
    return size.episodes.get(setting.name) or round_up(usual, len(teams))


def episodes(source: Source, teams: Sequence[ScoredTeam]) -> Iterator[EpisodeUnit]:
    """An endless series. Its seeds do not depend on the teams, so all agents meet the same episodes."""
    for index in itertools.count():
        yield EpisodeUnit(source.setting.deal(teams, index, source.purpose, source.seed))


def for_all_seeds(part: Part, task: Task[Any, Any], request: EvalRequest, setting: Setting) -> Part:
    """Each of the agent's seeds plays as many episodes as one agent would. The first gets the very same."""
    count, source = len(request.agent.members()), request.size.source(setting)
    if count == 1:
        return part
    check_count(f"the number of episodes of all seeds in {setting.name}", count * part.count, 1, MOST_UNITS)

    def units() -> Iterator[Unit]:
        others = (replace(source, seed=seeds.derive(source.seed, "member", member)) for member in range(1, count))
        for turn in zip(*map(task.units, (source, *others)), strict=True):
            yield from (replace(unit, member=member) for member, unit in enumerate(turn))

    # How far the seeds lie apart is not known before they play.
    return replace(part, count=count * part.count, units=units, margin=lambda: None)


def return_so_far(folder: RunFolder | None, part: Part) -> str:
    """For whoever waits for the part's anchors."""
    if folder is None:
        return ""
    returns = [result.mean_return for result in folder.results(part.name, part.count, EpisodeResult).values()]
    return f"The return in {part.name} is {fmean(returns):z.2f}, and is saved. Its score needs anchors. "


def bounds_of(setting: Setting) -> list[float | None]:
    return [bound if math.isfinite(bound) else None for bound in setting.game.protocol.bounds]


def limits(bounds: Bounds, best: float | None = None) -> tuple[float, float]:
    """With `best`, the most that a policy can expect, they are those of a mean return."""
    least, most = bounds[0], bounds[1] if best is None else best
    return -math.inf if least is None else least, math.inf if most is None else most


def mean_return(
    values: Sequence[float], results: Sequence[EpisodeResult], usual: float, bounds: Bounds
) -> intervals.Estimate:
    """Of one value for each episode. `usual` is their usual spread."""
    least, most = limits(bounds)
    estimate = intervals.estimate(values, min(usual, (most - least) / 2), [result.stratum for result in results])
    return estimate.within(least, most)


def mean_gain(
    pairs: Sequence[tuple[EpisodeResult, EpisodeResult]], scale: Scale, usual: float, bounds: Bounds
) -> intervals.Estimate:
    """The score of the second episode of each pair, less that of the first."""
    least, most = limits(bounds)
    gains, strata = [two.mean_return - one.mean_return for one, two in pairs], [one.stratum for one, _ in pairs]
    gain = intervals.estimate(gains, math.sqrt(2) * min(usual, (most - least) / 2), strata)
    return intervals.Estimate(*(100 * each / scale.span for each in gain.within(least - most, most - least)))


def repeats(results: Sequence[EpisodeResult]) -> int | None:
    """The number of episodes, if each seat and start was played more than once, and always move for move alike.

    An agent that samples may have repeated itself by chance. So this changes what tables print, and no interval.
    """
    played = Counter((result.stratum, result.digest) for result in results)
    alike = len(played) == len({result.stratum for result in results}) and min(played.values()) > 1
    return len(results) if alike else None


class Counts(FaultShares):
    """What every row of episodes has."""

    episodes: int
    distinct: int
    flagged: bool


def counts(results: Sequence[EpisodeResult]) -> Counts:
    shares, distinct = fault_shares(results), len({result.digest for result in results})
    return Counts(**shares, episodes=len(results), distinct=distinct, flagged=shares["invalid"] > TOO_INVALID)
