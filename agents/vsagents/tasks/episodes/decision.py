"""The decision task: play each game's protocol, and score the return between its anchors."""

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from vsagents.anchors.measuring import BASELINES
from vsagents.anchors.scale import ALL_OR_NOTHING, Anchor, Scale
from vsagents.anchors.store import anchors_for, best_return, shipped_anchors, shipped_traits, unevenness_of
from vsagents.episodes.review import stored_game
from vsagents.episodes.setting import AGAINST, AGENT, Setting
from vsagents.exits import exits_as_errors
from vsagents.log.folder import RunFolder
from vsagents.log.records import AWAITS, EpisodeResult, Json, Manifest
from vsagents.policies.base import Agent
from vsagents.policies.baseline import BaselineAgent
from vsagents.runner.job import Part
from vsagents.stats import intervals
from vsagents.tasks.base import EvalRequest, PartInfo, Source, Task, check_players, mean, round_up, shown_in_play
from vsagents.tasks.episodes import teams
from vsagents.tasks.episodes.batched import batched
from vsagents.tasks.episodes.decision_row import DecisionRow, Tally, behaviour_sections
from vsagents.tasks.episodes.expected import ChoicesResult, counted, counts_at_random, expected_return, with_choices
from vsagents.tasks.episodes.unit import EpisodeUnit
from vsagents.tasks.margins import episode_deviation, margin_at
from vsagents.tasks.sections import Section
from vsagents.tasks.seeds import row_over_seeds
from vsagents.tasks.task_results import TaskResults
from vsagents.terminal import say
from vsenvs import GAMES, Game
from vsenvs.protocol import Exact

FREE_ANCHOR_EPISODES = 200
"""Against a network or a user's policy. Against a model or a person, an anchor gets as many episodes as the agent."""
_ANCHOR_FOLDERS = {baseline: f"{baseline}_anchor" for baseline in BASELINES}


class DecisionInfo(PartInfo):
    bounds: teams.Bounds
    noted: list[str] | None = None
    """The events that tables show beside the return."""
    as_in_paper: bool
    paper_anchors: tuple[float, float] | None
    anchors: Scale | None = None
    """None while the run is still playing its own."""
    lineups: int = 1
    oracle_caveat: str = ""
    people_return: float | None = None
    people_note: str = ""
    unevenness: float = ALL_OR_NOTHING
    best: float | None = None
    """The most that a policy can expect, where that is known."""
    blind: float | None = None
    expected: bool = False
    """Whether the game can say what a policy expects. It can only against its protocol's own opponent."""

    @property
    def game(self) -> Game[Any]:
        return stored_game({"version": self.version, "options": self.options}).game

    @property
    def ready(self) -> bool:
        return self.anchors is not None

    @property
    def scales(self) -> Sequence[Scale]:
        return [self.anchors] if self.anchors else []


class Decision(Task[EpisodeResult, DecisionInfo, DecisionRow]):
    name = "decision"
    result_type = EpisodeResult
    info_type = DecisionInfo
    row_type = DecisionRow
    flag = AGAINST
    long_units = exported = paired = True

    title = "Decision"
    description = "The agent plays whole episodes. A score of 0 is random play, and 100 is the oracle, our best player."
    lines = ((0, "random"), (100, "oracle"))

    @property
    def folders(self) -> tuple[str, ...]:
        return self.name, *_ANCHOR_FOLDERS.values()

    def offered(self, game: Game[Any]) -> object:
        return True

    def units(self, source: Source, player: str = AGENT) -> Iterator[EpisodeUnit]:
        """`player` is in the agent's seats: one of the run's agents, or a baseline."""
        return teams.episodes(source, source.setting.teams(player, AGAINST if source.setting.against else None))

    def plan(self, request: EvalRequest, setting: Setting) -> list[Part]:
        against: Agent | None = request.flags.get(AGAINST)
        players = [request.agent, *filter(None, [against])]
        if against and len(setting.game.seats) == 1:
            if request.games_named:
                raise ValueError(f"{setting.name} has one seat, so there is none for --against.")
            say(f"{setting.name} is left out: it has one seat, so there is none for --against.")
            return []
        check_players(setting, *players)
        setting = replace(setting, against=against.label) if against else setting
        count = teams.episode_count(setting, setting.teams(AGENT), request.size)
        # Anchors against anything but a baseline need that agent, so they are units of the run, within its budget.
        in_run = against is not None and not isinstance(against, BaselineAgent)
        about = functools.partial(_about, setting, in_run)
        shown = functools.partial(shown_in_play, setting, *players)
        part = self.part(request, setting, count, shown, about, setting.game.protocol.episodes)
        others = {AGAINST: against} if against else {}
        part = batched(teams.for_all_seeds(part, self, request, setting), setting, {AGENT: request.agent} | others)
        if not (against and in_run):
            return [replace(part, later=functools.partial(_anchors, setting, part))]
        count = count if against.costly else max(count, round_up(FREE_ANCHOR_EPISODES, setting.cycle))
        source = request.size.source(setting)
        anchors = {
            f"{folder}/{setting.name}": functools.partial(self.units, source, baseline)
            for baseline, folder in _ANCHOR_FOLDERS.items()
        }
        return [part] + [
            batched(Part(name, count, units, part.settings, journalled=against.journalled), setting, others)
            for name, units in anchors.items()
        ]

    def info(self, folder: RunFolder, manifest: Manifest, game: str) -> DecisionInfo:
        """Anchors that were played in the run itself join it once they are whole."""
        info, anchors = super().info(folder, manifest, game), {}
        if info.anchors or info.awaits:
            return info
        for baseline, name in _ANCHOR_FOLDERS.items():
            planned = manifest.parts[f"{name}/{game}"].planned
            results = folder.results(f"{name}/{game}", planned, EpisodeResult).values()
            if len(results) < planned:
                return info
            anchors[baseline] = Anchor.of([result.mean_return for result in results], info.lineups)
        return info.model_copy(update={"anchors": Scale(**anchors)})

    def read(self, folder: RunFolder, part: str, planned: int, info: DecisionInfo) -> Sequence[EpisodeResult]:
        results = folder.results(part, planned, EpisodeResult)
        if info.expected:
            # A game that is missing here, or that fails, must not fail a run that was paid for. The row says so.
            with contextlib.suppress(Exception), exits_as_errors():
                return with_choices(info.game, folder, part, results)
        return list(results.values())

    def summarise(self, results: Sequence[EpisodeResult], info: DecisionInfo) -> DecisionRow:
        scale, values = info.anchors, [result.mean_return for result in results]
        assert scale
        returns = teams.mean_return(values, results, scale.spread(info.unevenness), info.bounds)
        returns, expected = returns.within(*teams.limits(info.bounds, info.best)), _expected(results, info)
        return DecisionRow(
            **teams.counts(results),
            mean_return=returns,
            score=scale.score(expected or returns) if scale.usable else None,
            expected=bool(expected) if info.expected else None,
            same=teams.repeats(results) if scale.steady else None,
            blind=info.blind,
            paper_score=_paper_score(results, returns.mean, info),
            paper_note=_paper_note(info) or None,
            steps=mean(result.steps for result in results),
            noted=info.noted,
            events={name: mean(result.events.get(name) for result in results) for name in results[0].events},
            **_cooperation(results),
            mistakes=_mistakes(results),
            opponent=info.opponent,
            family=info.family,
            anchors=scale,
            oracle_caveat=info.oracle_caveat or None,
            people_return=info.people_return,
            people_note=info.people_note or None,
        )

    def over_seeds(self, row: DecisionRow, rows: Mapping[str, DecisionRow], info: DecisionInfo) -> DecisionRow:
        least, most = limits = teams.limits(info.bounds, info.best)
        scores = {"score": (row.anchors.normalised(least), row.anchors.normalised(most))} if row.score else {}
        return row_over_seeds(row, rows, {"mean_return": limits} | scores)

    def difference(
        self, pairs: Sequence[tuple[EpisodeResult, EpisodeResult]], info: DecisionInfo
    ) -> tuple[int, intervals.Estimate] | None:
        """Both are on the first run's anchors, so that a better oracle is not taken for a worse model."""
        if not (scale := info.anchors) or not scale.usable:
            return None
        first, second = (_expected(results, info) for results in zip(*pairs, strict=True))
        if first and second:
            return len(pairs), intervals.difference(scale.score(first), scale.score(second))
        return len(pairs), teams.mean_gain(pairs, scale, scale.spread(info.unevenness), info.bounds)

    def margin(self, source: Source, count: int) -> float | None:
        if (setting := source.setting).against:
            return None  # its anchors are still to be measured
        if (exact := _exact(setting)) and (scale := shipped_anchors(setting)) and scale.usable:
            _, low, high = scale.score(expected_return(exact, counts_at_random(setting, exact, count)))
            return (high - low) / 2
        deviation = episode_deviation(setting)
        return deviation and margin_at(count, deviation)

    def sections(self, runs: Mapping[int, TaskResults[DecisionRow]]) -> Iterator[Section]:
        return behaviour_sections(list(runs.values()))


def _about(setting: Setting, anchors_in_run: bool) -> Json:
    protocol, as_in_paper = setting.game.protocol, setting.standard and not setting.against
    people = {"people_return": protocol.people_return, "people_note": protocol.people_note}
    return {
        "opponent": setting.opponent,
        "bounds": teams.bounds_of(setting),
        "unevenness": unevenness_of(setting),
        "best": best_return(setting),
        "blind": traits.blind if (traits := shipped_traits(setting)) else None,
        "expected": bool(_exact(setting)),
        "noted": protocol.noted,
        **({"oracle_caveat": protocol.oracle_caveat} if protocol.oracle_caveat else {}),
        **({} if protocol.people_return is None or setting.against else people),
        "as_in_paper": as_in_paper,
        "paper_anchors": protocol.paper_anchors if as_in_paper else None,
        **({"lineups": len(setting.lineups)} if anchors_in_run else _shipped(setting)),
    }


def _shipped(setting: Setting) -> Json:
    return {"anchors": scale.to_json()} if (scale := shipped_anchors(setting)) else {AWAITS: "anchors"}


def _anchors(setting: Setting, part: Part, folder: RunFolder | None) -> Json:
    return {"anchors": anchors_for(setting, teams.return_so_far(folder, part)).to_json()}


def _exact(setting: Setting) -> Exact | None:
    return None if setting.against else setting.game.protocol.exact


def _expected(results: Sequence[EpisodeResult], info: DecisionInfo) -> intervals.Estimate | None:
    """The return that the agent's choices can expect, if they are known."""
    choices = [result.choices for result in results if isinstance(result, ChoicesResult)]
    with contextlib.suppress(Exception), exits_as_errors():
        if choices and (exact := info.game.protocol.exact):
            return expected_return(exact, counted(exact, choices))
    return None


def _paper_score(results: Sequence[EpisodeResult], mean_return: float, info: DecisionInfo) -> float | None:
    if info.as_in_paper and results[0].paper_score is not None:
        return mean(result.paper_score for result in results)
    if not info.paper_anchors:
        return None
    random, oracle = info.paper_anchors
    return round(100 * (mean_return - random) / (oracle - random), 3)


def _paper_note(info: DecisionInfo) -> str:
    """From the game and not from run.json, so that every run has it. Only the paper's games have its scale."""
    game = info.version.rpartition("-")[0]
    return Setting.of(game).game.protocol.paper_note if info.as_in_paper and game in GAMES else ""


def _cooperation(results: Sequence[EpisodeResult]) -> Json:
    """Only a dilemma's row has the key."""
    acts = [result.cooperation for result in results if result.cooperation]
    kind, counted = (sum(each[side] for each in acts) for side in (0, 1))
    return {"cooperation": round(kind / counted, 4) if counted else None} if acts else {}


def _mistakes(results: Sequence[EpisodeResult]) -> dict[str, Tally]:
    tallies = {}
    for name in sorted({name for result in results for name in result.mistakes}):
        made, chances = zip(*(result.mistakes.get(name, (0, 0)) for result in results), strict=True)
        tallies[name] = Tally(made=sum(made), chances=sum(chances))
    return tallies


DECISION = Decision()
