"""The strategic reasoning task: from one's own seat, predict the other's next action."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from vsagents.episodes.setting import ANCHORS, Setting
from vsagents.log.records import Json
from vsagents.models.base import Message
from vsagents.prompts.style import PromptStyle
from vsagents.runner.job import Part
from vsagents.stats.intervals import Estimate
from vsagents.tasks import base
from vsagents.tasks.base import EvalRequest, PartInfo, Source
from vsagents.tasks.questions import question
from vsagents.tasks.questions.blind import ChoiceRule, Lesson, best_by_wording, fitted_once
from vsagents.tasks.questions.paper_questions import Released
from vsagents.tasks.questions.question_task import QuestionTask
from vsagents.tasks.questions.reasoning_result import ReasoningResult
from vsagents.tasks.questions.sampling import ClassBalancer, SampledEpisode, sampled_episodes
from vsagents.tasks.rows import Column, PaperScore, Row, Samples, score_column
from vsenvs import Game, seeds
from vsenvs.cache import file_digest
from vsenvs.protocol import Prediction
from vsenvs.seat import action_spellings, find_baseline

_DRAWS = 32
_AGREED = 5
"""A policy whose first draws all agree is taken to be sure."""
_MOST_PASSED_OVER = 12
_BLIND_QUESTIONS = 400


def _prediction(setting: Setting) -> Prediction:
    prediction = setting.game.protocol.prediction
    assert prediction
    return prediction


@dataclass(frozen=True)
class NextAction(question.Choice[ReasoningResult]):
    seat: int | None
    views: tuple[Any, ...]
    """The asked seat's. The prompt is made from these and the choices alone."""
    other: int
    baseline: str
    other_view: Any
    other_legal: tuple[int, ...]
    last: str | None
    """The other's move before this one."""
    step: int
    history: str | None = None

    result_type = ReasoningResult

    @property
    def subject(self) -> question.Subject:
        return question.Subject(self.seat, self.views[-1], self.choices)

    def _messages(self) -> list[Message]:
        game = self.source.setting.game
        who = f"{game.seats[self.other]}, {game.roles[self.other]},"
        ask = self.ask(f"Predict the action that {who} will take next.")
        return self.in_play(self.seat, self.views, ask, self.history)

    def spellings(self) -> Mapping[str, str]:
        return action_spellings(self.source.setting.game, self.views[-1])

    def levels(self) -> Json:
        levels = {"repeat": self.credit(self.last) if self.last else None, "ceiling": self.credit(self._best_guess())}
        # Where all actions are offered the choices tell nothing, and the summary's answer for each seat is the best.
        if len(self.choices) < len(self.source.setting.game.action_names):
            levels["blind"] = self.credit(_blind_rule(self.source.setting)(self.other, self.choices))
        return super().levels() | levels | {"other": self.other, "step": self.step}

    def _best_guess(self) -> str:
        """The action most often right, over draws of the other's policy."""
        game, prediction = self.source.setting.game, _prediction(self.source.setting)
        baseline = find_baseline(game, self.baseline)
        votes: Counter[int] = Counter()
        if baseline is None:
            for action in self.other_legal:
                votes.update(_same_outcome(prediction, self.other_view, action))
            return game.action_names[votes.most_common(1)[0][0]]
        rng = seeds.stream(self.source.seed, self.episode, self.step, "ceiling")
        for draws in range(1, _DRAWS + 1):
            before = rng.bit_generator.state
            view = prediction.imagine(self.views[-1], baseline, rng) if prediction.imagine else self.other_view
            votes.update(_same_outcome(prediction, view, baseline(view, rng)))
            if rng.bit_generator.state == before or (
                max(votes.values()) == draws == _AGREED and not prediction.imagine
            ):
                break
        return game.action_names[votes.most_common(1)[0][0]]


def _same_outcome(prediction: Prediction, view: Any, action: int) -> list[int]:
    """The action first, then those that would do the same."""
    return list(dict.fromkeys([action, *(prediction.same_outcome(view, action) if prediction.same_outcome else ())]))


def next_actions(source: Source) -> Iterator[NextAction]:
    """Seats are predicted in turn, each cut takes one quarter of its episode, and in it the class most behind."""
    game, prediction = source.setting.game, _prediction(source.setting)
    others = prediction.seats or tuple(range(len(game.seats)))
    balances = {other: ClassBalancer(prediction.shares) for other in others}
    asked = passed_over = 0
    for episode in sampled_episodes(source, Reasoning.name, prediction.teams):
        spans = episode.spans()
        for span in spans:
            # Without the shift, a seat would always be predicted in the same quarters.
            other = others[(asked + asked // (16 * len(others))) % len(others)]
            offered = defaultdict(list)
            for step in span:
                if other in episode.moments[step].legal:
                    offered[prediction.kind(game.action_names[episode.actions[step][other]])].append(step)
            # An episode too short to offer a choice is cheap enough to pass over.
            if not offered or (
                len(spans) == 1 and not balances[other].wants(offered) and passed_over < _MOST_PASSED_OVER
            ):
                passed_over += 1
                if passed_over > 1000:
                    raise ValueError(f"{game.seats[other]} never moves in the episodes of {source.setting.name}.")
                continue
            asked, passed_over = asked + 1, 0
            yield _question(source, episode, balances[other].take(offered, episode.rng), other)


def _question(source: Source, episode: SampledEpisode, step: int, other: int) -> NextAction:
    game, prediction, moment = source.setting.game, _prediction(source.setting), episode.moments[step]
    seat = (other + 1) % len(game.seats) if len(game.seats) > 1 else None
    frames = source.style.frames or game.protocol.frames
    views = tuple(each.views[seat] for each in episode.moments[max(0, step + 1 - frames) : step + 1])
    offered = prediction.candidates(views[-1]) if prediction.candidates else moment.legal[other]
    right = _same_outcome(prediction, moment.views[other], episode.actions[step][other])
    earlier = [episode.actions[past][other] for past in range(step) if other in episode.moments[past].legal]
    return NextAction(
        source,
        episode.number,
        choices=tuple(game.action_names[action] for action in offered),
        right=tuple(game.action_names[action] for action in right),
        seat=seat,
        views=views,
        other=other,
        baseline=episode.team[other],
        other_view=moment.views[other],
        other_legal=tuple(moment.legal[other]),
        last=game.action_names[earlier[-1]] if earlier else None,
        step=step,
        history=episode.history(source, seat, step),
        seed=episode.seed,
    )


@fitted_once
def _blind_rule(setting: Setting) -> ChoiceRule:
    """Fitted on questions that no run asks."""
    lessons = itertools.islice(next_actions(Source(setting, purpose=ANCHORS)), _BLIND_QUESTIONS)
    return ChoiceRule(Lesson(each.other, each.choices, each.right) for each in lessons)


def _blind(results: Sequence[ReasoningResult]) -> float:
    """The better of one answer for each predicted seat, and the fitted rule wherever there is one."""
    by_seat = [(result.other, result.truth) for result in results]
    rest = [asked for asked, result in zip(by_seat, results, strict=True) if result.blind is None]
    total = sum(result.blind or 0 for result in results) + (best_by_wording(rest) * len(rest) if rest else 0)
    return max(best_by_wording(by_seat), round(total / len(results), 3))


class ReasoningInfo(PartInfo):
    like_paper: bool
    """Whether the paper predicted the same kind of player."""


class ReasoningRow(Row):
    samples: Samples
    score: Annotated[Estimate, score_column("the percentage of right predictions.")]
    chance: Annotated[float, Column("Chance", "what a random guess scores.", averaged=True)]
    blind: Annotated[
        float, Column("Blind", "what the best rule scores that reads only the list of choices.", averaged=True)
    ]
    repeat: Annotated[
        float | None,
        Column("Repeat", "what predicting the other player's last move again scores, where it has one.", averaged=True),
    ]
    ceiling: Annotated[
        float | None, Column("Ceiling", "what someone would score who knew the other player's policy.", averaged=True)
    ]
    like_paper: bool

    def asides(self) -> dict[str, object]:
        remark = "The player to predict is one of our baselines, so the score cannot be compared with the paper's"
        return {remark: not self.like_paper}

    def on_paper_scale(self) -> PaperScore:
        return PaperScore(self.score.mean, comparable=self.like_paper)


class Reasoning(QuestionTask[ReasoningResult, ReasoningInfo, ReasoningRow]):
    name = "reasoning"
    result_type = ReasoningResult
    info_type = ReasoningInfo
    row_type = ReasoningRow
    flag = "questions"
    exported = True

    title = "Strategic reasoning"
    description = "The agent predicts the other player's next action. The score is the percentage that it got right."

    def offered(self, game: Game[Any]) -> object:
        return game.protocol.prediction

    def units(self, source: Source) -> Iterator[NextAction]:
        return next_actions(source)

    def about(self, setting: Setting) -> Json:
        return {"like_paper": _prediction(setting).like_paper}

    def plan(self, request: EvalRequest, setting: Setting) -> list[Part]:
        if self.flag not in request.flags:
            return super().plan(request, setting)
        self.check_answerer(request)
        return [self._released(request, setting, request.flags[self.flag])]

    def _released(self, request: EvalRequest, setting: Setting, files: Mapping[str, Released]) -> Part:
        if setting.name not in files:
            raise ValueError(f"--questions has no file for {setting.name}, only for {', '.join(files)}.")
        if request.agent.style != (style := PromptStyle(parser=request.agent.style.parser)):
            raise ValueError("The released questions have their own prompts, so no option can change what is shown.")
        if request.size.split != "test":
            raise ValueError("The released questions are a test, and have no train split.")
        file, size = files[setting.name], request.size
        units = functools.partial(file.questions, Source(setting, size.seed, style))
        rows = sum(1 for _ in units())  # so that a bad row is named before any call is paid for
        count = min(rows, size.samples or (rows if size.preset == "paper" else base.SAMPLES[size.preset]))
        shown = {"released": file_digest(file.path)}
        part = self.part(request, setting, count, shown.copy, lambda: {"like_paper": True}, rows)
        return replace(part, units=units)

    def summarise(self, results: Sequence[ReasoningResult], info: ReasoningInfo) -> ReasoningRow:
        return self.row(results, blind=_blind(results), like_paper=info.like_paper)


REASONING = Reasoning()
