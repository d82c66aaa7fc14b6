"""The exact probe: sample a policy at every information state of a small game, and compute what it is worth."""

import functools
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from vsagents.anchors.scale import Scale
from vsagents.anchors.store import anchors_for
from vsagents.episodes.setting import AGENT, Setting, episode_at, episode_seed, seats_of
from vsagents.log.records import AnswerResult, Header
from vsagents.policies.base import Agent
from vsagents.prompts.prompter import ANSWER_FORM, Prompter
from vsagents.runner.context import ExpectedCall, UnitContext
from vsagents.runner.job import Part
from vsagents.stats.intervals import Estimate
from vsagents.tasks.base import (
    SAMPLES,
    EvalRequest,
    PartInfo,
    Source,
    Task,
    check_players,
    mean,
    round_up,
    shown_in_play,
)
from vsagents.tasks.episodes.unit import seat_player
from vsagents.tasks.rows import TOO_INVALID, Column, Row, Samples, fault_shares, score_column
from vsagents.tasks.sections import PROBES_TITLE, Section
from vsagents.tasks.tables import Cell, Figure, Table
from vsagents.tasks.task_results import TaskResults
from vsenvs import Game, Seat, seeds
from vsenvs.protocol import Exact

_DRAWS = 1000


def _exact(setting: Setting) -> Exact:
    exact = setting.game.protocol.exact
    assert exact
    return exact


class SampleResult(AnswerResult):
    situation: int
    """Its place in the game's list."""
    action: int
    """The number of the action that was played, whose name is `answer`."""
    control: float | None
    """Where only one action is sensible: 100 if it was that."""


class ExactInfo(PartInfo):
    anchors: Scale

    @property
    def scales(self) -> Sequence[Scale]:
        return [self.anchors]


@dataclass(frozen=True)
class Sample:
    """One move, asked for just as in play."""

    setting: Setting
    seed: int
    place: int

    def _seat(self) -> Seat:
        episode = episode_at(self.setting.game, _exact(self.setting).situations[self.place], self.seed)
        return seats_of(episode)[episode.to_move[0]]

    def estimate_calls(self, agents: Mapping[str, Agent]) -> Iterator[ExpectedCall]:
        yield ExpectedCall(AGENT, Prompter.styled(self._seat(), agents[AGENT].style).messages(), ANSWER_FORM)

    def run(self, context: UnitContext) -> SampleResult:
        situation = _exact(self.setting).situations[self.place]
        context.journal.begin(Header(game=self.setting.name, situation=situation.name))
        move = seat_player(context, AGENT, self._seat())()
        said = self.setting.game.action_names[move.action]
        return SampleResult(
            situation=self.place,
            action=move.action,
            answer=said,
            control=None if situation.only is None else 100.0 * (said == situation.only),
            moves=1,
            faults={move.invalid.fault: 1} if move.invalid else {},
        )


def samples(source: Source) -> Iterator[Sample]:
    situations = len(_exact(source.setting).situations)
    for index in itertools.count():
        seed = episode_seed(source.purpose, source.seed, source.setting.name, ExactPlay.name, index)
        yield Sample(source.setting, seed, index % situations)


def measure(exact: Exact, counts: np.ndarray) -> tuple[Estimate, Estimate, float]:
    """From counts, situations x actions: the expected return, the exploitability, and the floor of the latter.

    Each error is found by drawing policies that fit the counts (Jeffreys' prior) and sampling those again.
    Sampling can only make an equilibrium look exploitable, so the lower bound also allows for the error there.
    """
    rng, totals = seeds.stream("exact"), counts.sum(axis=1)
    seen = counts / totals[:, None]
    policies = np.stack([rng.dirichlet(row + 0.5, _DRAWS) for row in counts], axis=1)
    resampled = rng.multinomial(totals, policies) / totals[:, None]
    at_equilibrium = rng.multinomial(totals, exact.equilibrium, (_DRAWS, len(totals))) / totals[:, None]

    def over(figure: Callable[[np.ndarray], float], draws: np.ndarray) -> np.ndarray:
        return np.array([figure(draw) for draw in draws])

    def interval(figure: Callable[[np.ndarray], float], least_error: float = 0.0) -> Estimate:
        under, above = np.quantile(over(figure, resampled) - over(figure, policies), [0.025, 0.975])
        value = figure(seen)
        return Estimate(value, value - max(float(above), least_error), value - min(float(under), 0.0))

    floors = over(exact.exploitability, at_equilibrium)
    exploitability = interval(exact.exploitability, float(np.quantile(floors, 0.975))).within(0, exact.most_exploitable)
    return interval(exact.expected_return).within(*exact.returns), exploitability, float(floors.mean())


class ExactRow(Row):
    samples: Samples
    mean_return: Annotated[
        Estimate,
        Column("Return", "what the sampled policy can expect, with no luck in it.", places=3),
        Field(alias="return"),
    ]
    score: Annotated[Estimate | None, score_column("the same, where 0 is random play and 100 is the oracle.")]
    exploitability: Annotated[
        Estimate,
        Column(
            "Exploitability",
            "what an opponent who knew the policy could gain from it, where 0 is best.",
            places=3,
            interval="Its interval",
        ),
    ]
    floor: Annotated[
        float, Column("Floor", "the exploitability that even perfect play shows with this few samples.", places=3)
    ]
    chance_exploitability: float
    control: Annotated[float | None, Column("Control", "the percentage right where only one action is sensible.")]
    policy: dict[str, dict[str, float]]
    """By situation, the share of each action."""

    def companions(self, in_overall: bool) -> dict[str, Cell]:
        return {"Exploitability": Figure.of(self.exploitability, 3), "Its floor": Figure(self.floor, 3)}

    def policy_table(self, title: str) -> Table:
        rows: list[list[Cell]] = [
            [situation, *(Figure(share, share=True) for share in shares.values())]
            for situation, shares in self.policy.items()
        ]
        note = "How often the agent chose each action in each situation."
        return Table(title, ["Situation", *next(iter(self.policy.values()))], rows, [note])


class ExactPlay(Task[SampleResult, ExactInfo, ExactRow]):
    name = "exact"
    result_type = SampleResult
    info_type = ExactInfo
    row_type = ExactRow
    probe = True

    title = "Exact play"
    description = "The agent is asked for a move in every situation of a small game, to value its policy exactly."

    def offered(self, game: Game[Any]) -> object:
        return game.protocol.exact

    def units(self, source: Source) -> Iterator[Sample]:
        return samples(source)

    def plan(self, request: EvalRequest, setting: Setting) -> list[Part]:
        """Every situation is asked equally often."""
        check_players(setting, request.agent)
        count = round_up(request.size.samples or SAMPLES[request.size.preset], len(_exact(setting).situations))
        shown = functools.partial(shown_in_play, setting, request.agent)
        return [self.part(request, setting, count, shown, lambda: {"anchors": anchors_for(setting).to_json()})]

    def summarise(self, results: Sequence[SampleResult], info: ExactInfo) -> ExactRow:
        setting = Setting.of(info.version, **info.options)
        exact, action_names = _exact(setting), setting.game.action_names
        counts = np.zeros((len(exact.situations), len(action_names)), int)
        for result in results:
            counts[result.situation, result.action] += 1
        returns, exploitability, floor = measure(exact, counts)
        faults = fault_shares(results)
        return ExactRow(
            samples=len(results),
            mean_return=returns,
            score=Estimate(*map(info.anchors.normalised, returns)) if info.anchors.usable else None,
            exploitability=exploitability,
            floor=round(floor, 3),
            chance_exploitability=round(exact.exploitability(np.full(counts.shape, 1 / len(action_names))), 3),
            control=mean(result.control for result in results),
            chance=round(100 / len(action_names), 3),
            policy={
                situation.name: dict(zip(action_names, (shares / shares.sum()).round(3).tolist(), strict=True))
                for situation, shares in zip(exact.situations, counts, strict=True)
            },
            **faults,
            flagged=faults["invalid"] > TOO_INVALID,
        )

    def sections(self, runs: Mapping[int, TaskResults[ExactRow]]) -> Iterator[Section]:
        tables = [
            row.policy_table(f"Policy in {game}: {results.agent}")
            for results in runs.values()
            for game, row in results.rows.items()
        ]
        yield Section(PROBES_TITLE, details=tables)


EXACT = ExactPlay()
