"""The partners task: the agent takes each seat in turn beside each of a game's partners."""

import functools
import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any

from pydantic import Field

from vsagents.anchors import store, suite
from vsagents.anchors.scale import ALL_OR_NOTHING, SEATS, Ladder, PartnerAnchors, Scale
from vsagents.episodes.setting import AGENT, TRAINING, ScoredTeam, Setting
from vsagents.log.folder import RunFolder
from vsagents.log.records import AWAITS, EpisodeResult, Json
from vsagents.options import check_count
from vsagents.policies.base import Agent
from vsagents.policies.baseline import BaselineAgent
from vsagents.runner.job import MOST_UNITS, Part
from vsagents.stats import intervals, ratings
from vsagents.stats.seeds import over_seeds
from vsagents.tasks.base import EvalRequest, PartInfo, RunSize, Source, Task, check_players, round_up, shown_in_play
from vsagents.tasks.episodes import teams
from vsagents.tasks.episodes.batched import batched
from vsagents.tasks.episodes.partner_stats import Meeting, worst_of
from vsagents.tasks.episodes.partner_tables import PartnerRow, PartnersRow, partner_section
from vsagents.tasks.episodes.unit import EpisodeUnit
from vsagents.tasks.margins import episode_deviation, margin_at
from vsagents.tasks.sections import Section
from vsagents.tasks.seeds import row_over_seeds
from vsagents.tasks.task_results import TaskResults
from vsenvs import Game, Partner

_QUICK_ALLOWANCE = 1.5
"""The quick preset may take so many times the decision task's calls, to deal the seats and starts evenly."""


class PartnersInfo(PartInfo):
    suite: Annotated[list[str], Field(min_length=1)]
    """The partners that are met, in turn."""
    strangers: dict[str, Json] = Field(default_factory=dict)
    """The settings of those that are no baselines."""
    held_out: list[str]
    exact_replies: list[str]
    """The partners whose reply no policy can better."""
    bounds: teams.Bounds
    unevenness: float = ALL_OR_NOTHING
    anchors: dict[str, PartnerAnchors] = Field(default_factory=dict)
    ladder: Ladder | None = None

    @property
    def scales(self) -> Sequence[Scale]:
        return [self.anchors[name].scale() for name in self.suite if name in self.anchors]

    def same_units_as(self, other: PartInfo) -> bool:
        alike = isinstance(other, PartnersInfo) and (self.suite, self.strangers) == (other.suite, other.strangers)
        return alike and super().same_units_as(other)


class Partners(Task[EpisodeResult, PartnersInfo, PartnersRow]):
    name = "partners"
    result_type = EpisodeResult
    info_type = PartnersInfo
    row_type = PartnersRow
    flag = "with"
    long_units = paired = True

    title = "Partners"
    description = (
        "The agent plays with or against each of a suite of partners. A score of 0 is random play, and 100 is "
        "the best way that we know to play beside that partner."
    )
    lines = ((0, "random"), (100, "best reply"))

    def offered(self, game: Game[Any]) -> object:
        return suite.has_suite(game)

    def offered_with_flag(self, game: Game[Any]) -> object:
        return len(game.seats) == len(SEATS)

    def units(self, source: Source) -> Iterator[EpisodeUnit]:
        return teams.episodes(source, _teams(source.setting, _met(source)))

    def plan(self, request: EvalRequest, setting: Setting) -> list[Part]:
        suite.check_suite(setting.game)
        own: Mapping[str, Agent] = request.flags.get(self.flag, {})
        check_players(setting, request.agent, *own.values())
        declared = {partner.name: partner for partner in setting.game.protocol.partners}
        setting = replace(setting, partners=tuple(declared.get(name) or Partner(name, "") for name in own))
        met = _met(request.size.source(setting))
        if not met:
            raise ValueError(f"All partners of {setting.name} are held out, so the train split has none.")
        count = len(met) * _episodes_each(setting, len(met), request.size)
        check_count(f"the number of episodes beside all partners of {setting.name}", count, 1, MOST_UNITS)
        strangers = {name: agent for name, agent in own.items() if not isinstance(agent, BaselineAgent)}
        bound: Json = {"suite": [partner.name for partner in met]}
        bound |= {"strangers": {name: agent.settings() for name, agent in strangers.items()}} if strangers else {}
        about = functools.partial(_about, setting, met, request.agent.met)
        shown = functools.partial(shown_in_play, setting, request.agent, *own.values())
        part = self.part(request, setting, count, lambda: shown() | bound, about, len(met) * _in_full(setting))
        part = batched(teams.for_all_seeds(part, self, request, setting), setting, {AGENT: request.agent, **strangers})
        agents = [strangers.get(partner.name) or BaselineAgent(partner.name) for partner in met]
        return [replace(part, later=functools.partial(_measured, setting, agents, part))]

    def summarise(self, results: Sequence[EpisodeResult], info: PartnersInfo) -> PartnersRow:
        meetings = _meetings(results, info)
        scores = {name: score for name, meeting in meetings.items() if (score := meeting.score())}
        unseen = [score for name, score in scores.items() if name in info.held_out]
        return PartnersRow(
            **teams.counts(results),
            score=_earnable(intervals.average(list(scores.values())), scores, info) if scores else None,
            worst=worst_of(list(scores.values())) if scores else None,
            worst_partner=min(scores, key=lambda name: scores[name].mean, default=None),
            held_out_score=intervals.average(unseen) if unseen else None,
            mean_return=intervals.average([each.own_return() for each in meetings.values()]),
            partner_return=intervals.average([each.partner_return() for each in meetings.values()]),
            **(asdict(_rating(meetings, info.ladder, info.bounds)) if info.ladder else {}),
            by_partner={name: _partner_row(name, meeting, info) for name, meeting in meetings.items()},
        )

    def over_seeds(self, row: PartnersRow, rows: Mapping[str, PartnersRow], info: PartnersInfo) -> PartnersRow:
        row = row_over_seeds(row, rows, dict.fromkeys(("mean_return", "partner_return"), teams.limits(info.bounds)))
        if row.rating is None:
            return row
        pooled = intervals.Estimate.of(row.rating, row.rating_low, row.rating_high)
        _, *ends = over_seeds(pooled, [each.rating or 0.0 for each in rows.values()])
        low, high = (round(end, 1) if math.isfinite(end) else None for end in ends)
        return row.model_copy(update={"rating_low": low, "rating_high": high})

    def difference(
        self, pairs: Sequence[tuple[EpisodeResult, EpisodeResult]], info: PartnersInfo
    ) -> tuple[int, intervals.Estimate] | None:
        """Both are on the first run's anchors."""
        first, second = (_meetings(results, info) for results in zip(*pairs, strict=True))
        scored = [name for name, meeting in first.items() if meeting.scale.usable]
        gains = [first[name].gain(second[name].results) for name in scored]
        count = sum(len(first[name].results) for name in scored)
        return (count, intervals.average(gains)) if gains else None

    def margin(self, source: Source, count: int) -> float | None:
        """Where no anchors ship beside the partners, each is taken to vary as the decision task does."""
        met = _met(source)
        if shipped := _shipped(source.setting, met):
            scales, uneven = (each.scale() for each in shipped.values()), store.unevenness_of(source.setting)
            deviations = [100 * scale.spread(uneven) / scale.span for scale in scales if scale.usable]
        else:
            deviations = [usual] * len(met) if (usual := episode_deviation(source.setting)) else []
        margins = [margin_at(count // len(met), deviation) for deviation in deviations]
        return math.hypot(*margins) / len(margins) if margins else None

    def sections(self, runs: Mapping[int, TaskResults[PartnersRow]]) -> Iterator[Section]:
        yield partner_section(self.name, self.title, runs)


def _met(source: Source) -> list[Partner]:
    """Agents learn from the train split, so it leaves out the partners that are held out, unless they are named."""
    usual = (
        each for each in source.setting.game.protocol.partners if not (each.held_out and source.purpose == TRAINING)
    )
    return list(source.setting.partners or usual)


def _place(index: int, partners: int) -> tuple[int, int]:
    """An episode's partner, and the agent's seat. Each round meets every partner, and the next swaps the seats."""
    turn, partner = divmod(index, partners)
    return partner, (turn + partner) % len(SEATS)


def _teams(setting: Setting, met: Sequence[Partner]) -> list[ScoredTeam]:
    places = (_place(index, len(met)) for index in range(len(SEATS) * len(met)))
    return [setting.team(AGENT, (seat,), met[partner].name) for partner, seat in places]


def _in_full(setting: Setting) -> int:
    return round_up(setting.game.protocol.episodes, len(SEATS))


def _episodes_each(setting: Setting, partners: int, size: RunSize) -> int:
    """Beside each partner. The quick preset shares out the seats that the agent fills in the decision task."""
    if setting.name in size.episodes or size.preset == "paper":
        return size.episodes.get(setting.name) or _in_full(setting)
    each = teams.episode_count(setting, setting.teams(AGENT), size) * len(setting.lineups[0]) / partners
    cycles = (len(SEATS) * max(1, len(setting.game.protocol.starts)), len(SEATS))
    cycle = next((cycle for cycle in cycles if cycle <= _QUICK_ALLOWANCE * each), 1)
    return cycle * max(1, round(each / cycle))


def _shipped(setting: Setting, met: Sequence[Partner]) -> dict[str, PartnerAnchors]:
    """Empty unless anchors ship beside them all."""
    shipped = store.shipped_suite(setting) or {}
    return {each.name: shipped[each.name] for each in met} if all(each.name in shipped for each in met) else {}


def _are_rungs(setting: Setting, names: Iterable[str]) -> bool:
    return set(names) <= set(suite.rungs(setting.game))


def _about(setting: Setting, met: Sequence[Partner], trained_beside: Collection[str]) -> Json:
    about: Json = {
        "held_out": [partner.name for partner in met if partner.held_out and partner.name not in trained_beside],
        "exact_replies": [partner.name for partner in met if partner.exact],
        "bounds": teams.bounds_of(setting),
        "unevenness": store.unevenness_of(setting),
    }
    anchors, rated = _shipped(setting, met), _are_rungs(setting, (partner.name for partner in met))
    if not anchors or (rated and not store.shipped_ladder(setting)):
        return about | {AWAITS: "anchors"}
    return about | _stored(setting, anchors)


def _measured(setting: Setting, agents: Sequence[Agent], part: Part, folder: RunFolder | None) -> Json:
    notices = itertools.chain([teams.return_so_far(folder, part)], itertools.repeat(""))
    return _stored(setting, {agent.label: store.anchors_beside(setting, agent, next(notices)) for agent in agents})


def _stored(setting: Setting, anchors: Mapping[str, PartnerAnchors]) -> Json:
    ladder = {"ladder": store.ladder_for(setting).to_json()} if _are_rungs(setting, anchors) else {}
    return {"anchors": {name: each.to_json() for name, each in anchors.items()}} | ladder


def _meetings(results: Sequence[EpisodeResult], info: PartnersInfo) -> dict[str, Meeting]:
    places = [_place(result.stratum, len(info.suite)) for result in results]
    meetings = {}
    for number, name in enumerate(info.suite):
        own = [(result, seat) for result, (partner, seat) in zip(results, places, strict=True) if partner == number]
        played, seats = zip(*own, strict=True)
        meetings[name] = Meeting(info.anchors[name], played, seats, info.bounds, info.unevenness)
    return meetings


def _earnable(score: intervals.Estimate, partners: Iterable[str], info: PartnersInfo) -> intervals.Estimate:
    """No policy can expect more than an exact best response does."""
    return score.within(-math.inf, 100) if set(partners) <= set(info.exact_replies) else score


def _partner_row(name: str, meeting: Meeting, info: PartnersInfo) -> PartnerRow:
    return PartnerRow(
        episodes=len(meeting.results),
        same=teams.repeats(meeting.results) if not meeting.scale.oracle.luck else None,
        score=(score := meeting.score()) and _earnable(score, [name], info),
        mean_return=meeting.own_return(),
        partner_return=meeting.partner_return(),
        held_out=name in info.held_out,
        reply=meeting.anchors.reply_name,
        exact_reply=name in info.exact_replies,
        anchors={"random": meeting.scale.random, "reply": meeting.scale.oracle},
    )


def _rating(meetings: dict[str, Meeting], ladder: Ladder, bounds: teams.Bounds) -> ratings.Rating:
    """Where the partners are a ladder, their episodes are also the games that rate the agent."""
    agent, limits = len(meetings), teams.limits(bounds)
    bouts = [
        ratings.Bout(*((rung, agent) if seat else (agent, rung)), ratings.share_of(result.returns, limits))
        for rung, meeting in enumerate(meetings.values())
        for result, seat in zip(meeting.results, meeting.seats, strict=True)
    ]
    fixed = {rung: ladder.ratings[name].rating for rung, name in enumerate(meetings)}
    return ratings.rate(bouts, fixed)[agent]


PARTNERS = Partners()
