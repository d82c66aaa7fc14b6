"""One episode as a unit of work, with any agent in any seat, and the journal as its listener."""

import contextlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from vsagents.episodes.loop import EpisodeDriver, EpisodeLoop, Listener, Move
from vsagents.episodes.player import Player
from vsagents.episodes.real_time import warm_up
from vsagents.episodes.scoring import Scorekeeper
from vsagents.episodes.screen import ScreenListener
from vsagents.episodes.setting import AGENT, Deal, seats_of, self_play
from vsagents.exits import exits_as_errors
from vsagents.log.records import EpisodeResult, Step
from vsagents.models.base import SAY, RequestFailed
from vsagents.models.chat import ContentPart
from vsagents.models.tokens import CHARACTERS_A_TOKEN
from vsagents.policies.base import Agent
from vsagents.policies.baseline import BaselineAgent
from vsagents.policies.vlm import ModelPolicy
from vsagents.prompts.prompter import ANSWER_FORM, Prompter
from vsagents.prompts.style import PromptStyle
from vsagents.runner.context import ExpectedCall, StepRecorded, UnitContext
from vsagents.runner.estimate import THOUGHT
from vsagents.tasks.base import Task
from vsenvs import Seat
from vsenvs.arrays import Image


def plays_episodes(task: Task[Any, Any]) -> bool:
    return issubclass(task.result_type, EpisodeResult)


def seat_player(context: UnitContext, who: str, seat: Seat) -> Player:
    """One of the run's agents in a seat, with its model behind the journal; or else the baseline of that name."""
    agent = context.agents.get(who) or BaselineAgent(who)
    return Player(agent, seat, context.model(who, seat.name, lambda: seat.steps) if agent.model else None)


class JournalListener(Listener):
    """Writes the steps that a scorekeeper, which listens before it, has noted. It ends the episode if the run stops.

    The moves of an agent that is not repeatable are synced at once, and read back when the episode is resumed.
    A model's recorded moves stand as well, however its replies would be read today. So does every recorded
    message whose move stands, since later prompts quote it.
    """

    def __init__(self, context: UnitContext, scorekeeper: Scorekeeper, players: Sequence[Player]) -> None:
        self._context = context
        self._steps = scorekeeper.steps
        self._players = players
        self._unrepeatable = {each.seat.index: each.seat for each in players if not each.agent.repeatable}
        # With files, each step is a start of its own, and would draw all the steps before it again.
        self._skims = bool(context.shared.requests) and not any(each.agent.runs_users_code for each in players)

    def before_moves(self) -> None:
        self._context.check()

    def decide(self, seat: int, decide: Callable[[], Move]) -> Move:
        recorded, own = self._context.journal.earlier.steps.get(len(self._steps)), self._players[seat].seat
        if recorded is None or self._players[seat].agent is self._context.on_trial:
            return decide()
        move = self._again(self._players[seat], recorded, decide)
        if own.action_names[move.action] == recorded.actions.get(own.name):
            own.say(recorded.said.get(own.name))
        return move

    def _again(self, player: Player, recorded: Step, decide: Callable[[], Move]) -> Move:
        """A seat's move at a step that was played before."""
        own = player.seat
        if own.index not in self._unrepeatable:
            calls = self._context.journal.earlier.calls_by_asker.get((recorded.step, own.name))
            if not calls:
                return decide()
            if self._skims and isinstance(player.policy, ModelPolicy):
                player.policy.repeat([call.reply for call in calls], self._is_shown_again(player, recorded.step))
            else:
                # The policy goes through its recorded calls, so that it remembers what it did then.
                with contextlib.suppress(StepRecorded):
                    decide()
                if isinstance(player.policy, ModelPolicy) and player.agent.journalled:
                    player.policy.prompter.parse(calls[-1].reply)  # today's reading may have stopped at an earlier try
        return Move(own.action_names.index(recorded.actions[own.name]), recorded.invalid.get(own.name))

    def _is_shown_again(self, player: Player, step: int) -> bool:
        """Whether a recorded move's frame is among those of the seat's next prompt."""
        steps, seat = self._context.journal.earlier.steps, player.seat
        later = sum(seat.name in steps[each].actions for each in range(step + 1, len(steps)))
        return later < (player.agent.style.frames or seat.frames) - 1

    def before_step(self, moves: Mapping[int, Move]) -> None:
        self._context.check()

    def after_step(self, rewards: Sequence[float]) -> None:
        journal, step = self._context.journal, self._steps[-1]
        if self._unrepeatable and journal.earlier.steps.get(step.step, step).actions != step.actions:
            raise RequestFailed(
                f"Step {step.step} is not the one recorded in {journal.path}, so the person's moves do not fit. "
                "A partner takes random numbers from elsewhere than seat.rng. "
                "Delete that file to play the episode again."
            )
        step = step.timed_as(journal.earlier.steps.get(step.step, step))
        journal.step(step, precious=any(seat.name in step.actions for seat in self._unrepeatable.values()))


@dataclass(frozen=True)
class EpisodeUnit:
    deal: Deal
    """Its team names each player by the key of one of the run's agents, or else as a baseline."""
    member: int | None = None
    """Which of its seeds plays for the scored agent, if that has several."""
    brief: bool = False

    def cast(self, agents: Mapping[str, Agent]) -> Mapping[str, Agent]:
        return agents if self.member is None else {**agents, AGENT: agents[AGENT].members()[self.member]}

    def run(self, context: UnitContext) -> EpisodeResult:
        deal, context.agents = self.deal, self.cast(context.agents)
        context.journal.begin(deal.header(context.agents))
        episode = deal.begin()
        players = [
            seat_player(context, who, seat) for who, seat in zip(deal.team.players, seats_of(episode), strict=True)
        ]
        scorekeeper = Scorekeeper(episode, deal, self.brief)
        driver, policies = EpisodeDriver(episode), {player.seat.name: player.policy for player in players}
        screen = ScreenListener(policies, driver, context.halt, len(context.journal.earlier.played))
        if screen.people and deal.setting.tick:
            warm_up(deal.setting, [player.agent for player in players])
        loop = EpisodeLoop(driver, [scorekeeper, JournalListener(context, scorekeeper, players), screen])
        with ThreadPoolExecutor(len(players)) as pool:

            def map_moves(ask: Callable[[int], Move], seats: Sequence[int]) -> Iterable[Move]:
                overlap = context.shared.slots and sum(players[seat].agent.model is not None for seat in seats) > 1
                return (pool.map if overlap else context.each)(exits_as_errors()(ask), seats)

            loop.run(players, map_moves)
        return scorekeeper.result()

    def estimate_calls(self, agents: Mapping[str, Agent]) -> Iterator[ExpectedCall]:
        """Every model is taken to use its whole message."""
        deal, players = self.deal, self.deal.team.players
        message = "x" * deal.setting.talk
        answer = json.dumps(json.loads(ANSWER_FORM) | ({SAY: message} if message else {}))
        stand_ins = [agents[who].stand_in if who in agents else who for who in players]
        prompters: dict[int, Prompter] = {}
        for episode in self_play(deal.setting.game, stand_ins, deal.seed, deal.start):
            episode.talk = deal.setting.talk
            for seat in episode.to_move:
                agent = agents.get(players[seat])
                if agent and agent.model:
                    if seat not in prompters:
                        prompters[seat] = Prompter.styled(seats_of(episode)[seat], _with_one_picture(agent.style))
                    yield ExpectedCall(players[seat], prompters[seat].messages(), answer)
                    episode.say(seat, message)
                    if agent.style.memory:
                        prompters[seat].parse("x" * THOUGHT * CHARACTERS_A_TOKEN * agent.style.thinks + answer)


def _with_one_picture(style: PromptStyle) -> PromptStyle:
    """All of an episode's pictures are as large as the first, and drawing them would be most of an estimate's work."""
    first: list[ContentPart] = []

    class OnePicture(PromptStyle):
        def encoded(self, picture: Callable[[], Image]) -> ContentPart:
            first[:] = first or [super().encoded(picture)]
            return first[0]

    return OnePicture(**vars(style))
