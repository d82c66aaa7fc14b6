"""What the tasks that are answered in words share."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from vsagents.episodes.setting import Setting
from vsagents.log.records import Json, MarkedResult
from vsagents.policies.base import Agent
from vsagents.policies.baseline import BaselineAgent
from vsagents.prompts.replies import AnyReply, Parser, read_choice
from vsagents.prompts.style import PromptStyle
from vsagents.runner.job import Part
from vsagents.stats import intervals
from vsagents.tasks import fingerprint
from vsagents.tasks.base import EITHER_WAY, SAMPLES, EvalRequest, Source, Task, TaskInfo, TaskRow, mean
from vsagents.tasks.questions.question import Marked, Question
from vsagents.tasks.rows import TOO_INVALID, fault_shares

_FEWEST_ALIKE = 12
"""Fewer answers can agree by chance."""


class WordsTask(Task[Marked, TaskInfo, TaskRow]):
    """Only models, the key and `random` can take it."""

    paired = in_words = True

    @abstractmethod
    def example(self, source: Source) -> Question[Any]:
        """A question whose wording stands for the task's."""

    def about(self, setting: Setting) -> Json:
        """What the run keeps for the summary."""
        return {}

    def plan(self, request: EvalRequest, setting: Setting) -> list[Part]:
        self.check_answerer(request)

        def shown() -> Json:
            wording = fingerprint.of_messages(self.example(Source(setting, style=PromptStyle("text"))).messages)
            return fingerprint.of_play(setting, request.agent.style.look.theme) | {"questions": wording}

        count = request.size.samples or SAMPLES[request.size.preset]
        return [self.part(request, setting, count, shown, lambda: self.about(setting))]

    def from_key(self, agent: Agent) -> bool:
        return isinstance(agent, BaselineAgent) and agent.knows_answers

    def check_answerer(self, request: EvalRequest) -> None:
        if not request.agent.answers_in_words:
            raise ValueError(
                f"{request.agent.label} cannot take the {self.name} task, which is answered in words: only a model, "
                "key or random can. It can take --tasks decision,moves,partners,exact."
            )

    def summarise(self, results: Sequence[Marked], info: TaskInfo) -> TaskRow:
        return self.row(results)

    def row(self, results: Sequence[Marked], **given: Any) -> TaskRow:
        """A field that is not given is the mean, or the estimate, of the results' measure of that name."""
        found: Json = {"samples": len(results), **fault_shares(results), **given}
        found |= {"flagged": True} if found["invalid"] > TOO_INVALID else {}
        found |= {"flagged": True, "one_answer": True} if _has_one_answer(results) else {}
        for name in self.row_type.model_fields.keys() - found.keys():
            if name in self.row_type.estimates():
                found[name] = measure(results, name)
            elif hasattr(results[0], name):
                found[name] = mean(getattr(result, name) for result in results)
        return self.row_type.model_validate(found)

    def difference(
        self, pairs: Sequence[tuple[Marked, Marked]], info: TaskInfo
    ) -> tuple[int, intervals.Estimate] | None:
        gains, episodes = [], []
        for one, two in pairs:
            if one.score is not None and two.score is not None:
                gains.append(two.score - one.score)
                episodes.append(one.episode)
        return (len(gains), intervals.clustered(gains, episodes, EITHER_WAY)) if gains else None


class QuestionTask(WordsTask[Marked, TaskInfo, TaskRow]):
    """Its units are one question each, so `vsagents.questions` has it."""

    valued: ClassVar[bool] = False
    """Whether its questions give each choice a value, which makes them slow to find."""

    @abstractmethod
    def units(self, source: Source) -> Iterator[Question[Marked]]: ...

    def example(self, source: Source) -> Question[Marked]:
        return next(self.units(source))

    def grade(self, rubric: Json, reply: AnyReply, parser: Parser | None = None) -> float | None:
        """From a question's `rubric`: what its `score` gives the reply, or None if that cannot be read."""
        credits = rubric["credits"]
        place = read_choice(reply, list(credits), rubric["key"], parser, rubric["spellings"]).action
        return None if place is None else list(credits.values())[place]


def _has_one_answer(results: Sequence[MarkedResult]) -> bool:
    """Replies that could not be read are passed over. An answer that was right every time is no fault."""
    read = [result for result in results if not result.faults]
    alike = len(read) >= _FEWEST_ALIKE and all(result.answer == read[0].answer for result in read)
    return alike and any(result.score != 100 for result in read)


def measure(results: Sequence[MarkedResult], name: str = "score") -> intervals.Estimate | None:
    """A measure's mean and interval, over the results that have it."""
    results = [result for result in results if getattr(result, name) is not None]
    values, episodes = [getattr(result, name) for result in results], [result.episode for result in results]
    return intervals.clustered(values, episodes) if results else None
