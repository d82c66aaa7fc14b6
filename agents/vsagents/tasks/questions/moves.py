"""The moves task: one move at a time, asked for as in play, and scored by the value that it gives away."""

import functools
import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from vsagents.episodes.setting import AGENT, Setting
from vsagents.log.contents import digest
from vsagents.log.identity import as_json
from vsagents.log.records import Json, MarkedResult
from vsagents.models.base import Message
from vsagents.policies.base import Agent
from vsagents.policies.baseline import KEY
from vsagents.prompts.prompter import Prompter
from vsagents.prompts.replies import AnyReply
from vsagents.runner.context import UnitContext
from vsagents.runner.job import Part
from vsagents.stats import intervals
from vsagents.stats.intervals import Estimate
from vsagents.tasks import base
from vsagents.tasks.base import EvalRequest, PartInfo, Source, check_players, shown_in_play
from vsagents.tasks.episodes.unit import seat_player
from vsagents.tasks.questions import question
from vsagents.tasks.questions.balance import Offer
from vsagents.tasks.questions.labels import brief
from vsagents.tasks.questions.positions import Position, positions
from vsagents.tasks.questions.question_task import QuestionTask
from vsagents.tasks.rows import Column, Row, Samples, score_column
from vsenvs import Game
from vsenvs.seat import action_spellings, has_values

_FOLDS = 5
_DOUBT = 5
"""A trait's gains are averaged as if it had also been seen in this many positions with none."""


class MoveResult(MarkedResult):
    """`score` is the answer's place between the worst choice and the best."""

    regret: float
    """The best value less the answer's. An invalid answer has that of random play."""
    random_regret: float
    values: dict[str, float]
    """Of every legal action, by name."""
    seat: int
    step: int

    @property
    def gain(self) -> float:
        """Over random play."""
        return self.random_regret - self.regret

    @property
    def best(self) -> float:
        return 100.0 * (self.answer in self.truth)


@dataclass(frozen=True)
class NextMove(question.Choice[MoveResult]):
    position: Position

    result_type = MoveResult

    @property
    def values(self) -> Mapping[str, float]:
        """Of every choice."""
        return self.position.offer.values

    @property
    def answer(self) -> str:
        """Always the first of the sound moves would teach a place in the list."""
        return json.dumps({self.KEY: self.position.best or self.right[0]})

    @functools.cached_property
    def subject(self) -> question.Subject:
        seat = self.position.seat(self.source.setting)
        return question.Subject(seat.index, seat.view, self.choices, tuple(self.values.values()))

    def _messages(self) -> list[Message]:
        """A seat that has had to wait remembers the frames of its own turns, so it goes through those."""
        setting, style = self.source.setting, self.source.style
        waits = setting.game.turn_based and (style.frames or setting.game.protocol.frames) > 1
        prompter = None
        for seat in self.position.steps(setting):
            prompter = prompter or Prompter.styled(seat, style)
            if seat.active and (waits or seat.steps == len(self.position.actions)):
                messages = prompter.messages()
        return messages

    def spellings(self) -> Mapping[str, str]:
        return action_spellings(self.source.setting.game, self.subject.view)

    def credit(self, choice: str | None) -> float:
        least, most = min(self.values.values()), max(self.values.values())
        return 0.0 if choice is None else 100 * ((self.values[choice] - least) / (most - least))

    def mark(self, reply: AnyReply) -> Json:
        marks, offer = super().mark(reply), self.position.offer
        return marks | {"regret": max(self.values.values()) - self.values.get(marks["answer"], offer.mean)}

    def levels(self) -> Json:
        offer, step = self.position.offer, len(self.position.actions)
        return {"random_regret": offer.random_regret, "values": self.values, "seat": offer.seat, "step": step}

    def marks(self, context: UnitContext) -> Json:
        """Any agent but a plain model or the key is put in the seat."""
        agent = context.agents[AGENT]
        if (agent.model and not agent.reads_observation) or agent.label == KEY:
            return super().marks(context)
        move = seat_player(context, AGENT, self.position.seat(self.source.setting))()
        if move.invalid:
            return self.without_parser().mark("") | {"fault": move.invalid.fault}
        return self.without_parser().mark(json.dumps({self.KEY: self.source.setting.game.action_names[move.action]}))


def score_of(gains: Sequence[float], results: Sequence[MoveResult]) -> intervals.Estimate:
    """Of these gains over random play, in the positions of these results."""
    stakes, episodes = [each.random_regret for each in results], [each.episode for each in results]
    return intervals.ratio([100 * gain for gain in gains], stakes, episodes)


def _blind(results: Sequence[MoveResult]) -> float:
    """The better of the best constant answer for each seat, and a rule on the choices that other episodes teach."""
    offers = [Offer(each.seat, each.values) for each in results]
    by_name: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for offer in offers:
        for name, value in offer.values.items():
            by_name[offer.seat][name] += value - offer.mean
    constant, taught = sum(max(gains.values()) for gains in by_name.values()), 0.0
    for fold in range(_FOLDS):
        held = [each.episode % _FOLDS == fold for each in results]
        rule = _rule([offer for offer, out in zip(offers, held, strict=True) if not out])
        taught += sum(offer.values[rule(offer)] - offer.mean for offer, out in zip(offers, held, strict=True) if out)
    return round(100 * max(constant, taught) / sum(each.random_regret for each in results), 3)


def _rule(lessons: Sequence[Offer]) -> Callable[[Offer], str]:
    """Takes the action whose traits gained most."""
    gained: dict[Hashable, float] = defaultdict(float)
    seen: Counter[Hashable] = Counter()
    for offer in lessons:
        for trait, gain in offer.gains().items():
            gained[trait] += gain
            seen[trait] += 1

    def choose(offer: Offer) -> str:
        traits = offer.traits()
        return max(traits, key=lambda name: sum(gained[each] / (seen[each] + _DOUBT) for each in traits[name]))

    return choose


class MovesRow(Row):
    samples: Samples
    score: Annotated[
        Estimate,
        score_column(
            "the share of a random move's regret that was avoided. An invalid answer counts as a random move."
        ),
    ]
    best: Annotated[Estimate, Column("Best", "the percentage of moves that lost nothing.", averaged=True)]
    blind: Annotated[float, Column("Blind", "the score of the best rule that never sees the game.", averaged=True)]
    regret: float
    random_regret: float


class Moves(QuestionTask[MoveResult, PartInfo, MovesRow]):
    name = "moves"
    result_type = MoveResult
    info_type = PartInfo
    row_type = MovesRow
    exported = valued = True
    in_words = False

    title = "Moves"
    description = (
        "The agent chooses one move in each of a fixed set of positions. A score of 0 is a random move, and 100 is "
        "always the best one."
    )
    lines = ((0, "random"), (100, "best move"))
    deviation = 90.0

    def offered(self, game: Game[Any]) -> object:
        return has_values(game) and game.protocol.valuation.single_moves

    def units(self, source: Source) -> Iterator[NextMove]:
        for position in positions(source):
            values = position.offer.values
            best = tuple(name for name, value in values.items() if value == max(values.values()))
            yield NextMove(source, position.episode, tuple(values), best, position, seed=position.seed)

    def from_key(self, agent: Agent) -> bool:
        return agent.label == KEY

    def plan(self, request: EvalRequest, setting: Setting) -> list[Part]:
        """The run is bound to its first positions and their values, so that one score never covers two series."""
        if not self.from_key(request.agent):
            check_players(setting, request.agent)

        def shown() -> Json:
            first = digest(as_json(next(positions(request.size.source(setting)))[:-1]), brief(setting.game))
            return shown_in_play(setting, request.agent) | {"positions": first}

        return [self.part(request, setting, request.size.samples or base.SAMPLES[request.size.preset], shown)]

    def summarise(self, results: Sequence[MoveResult], info: PartInfo) -> MovesRow:
        score = score_of([each.gain for each in results], results).within(-math.inf, 100)
        return self.row(results, score=score, blind=_blind(results))

    def difference(
        self, pairs: Sequence[tuple[MoveResult, MoveResult]], info: PartInfo
    ) -> tuple[int, intervals.Estimate] | None:
        pairs = [(one, two) for one, two in pairs if one.values == two.values]
        gains = [two.gain - one.gain for one, two in pairs]
        return (len(pairs), score_of(gains, [one for one, _ in pairs])) if pairs else None


MOVES = Moves()
