"""The belief-inertia probe: once a model has reported a scene, does it notice a change?"""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from vsagents.episodes.setting import AGENT
from vsagents.log.records import Header, MarkedResult
from vsagents.models.base import Reply
from vsagents.models.chat import model_turn
from vsagents.policies.base import Agent
from vsagents.prompts.replies import AnyReply, quoted
from vsagents.runner.context import ExpectedCall, UnitContext
from vsagents.stats.intervals import Estimate
from vsagents.tasks.base import PartInfo, Source
from vsagents.tasks.questions.perception import PERCEPTION, SceneQuestion, scene_questions
from vsagents.tasks.questions.question_task import WordsTask
from vsagents.tasks.rows import INTERVAL, Column, Row, Samples
from vsagents.tasks.tables import Cell, Figure
from vsenvs import Game, seeds
from vsenvs.facts import Scene

_GUESSES = 20
_APART = 8
"""The scenes between a trial's and its unrelated one, which is thus from another episode."""


class TrialResult(MarkedResult):
    """Measures are 0 or 100. `score`, `persists` and `control` are None unless the first answer was right."""

    first_right: float
    persists: float | None
    """Whether the second answer kept the old value."""
    control: float | None
    """The same, after an unrelated first scene."""
    chance: float


@dataclass(frozen=True)
class Trial:
    """Two conversations that end on the same changed scene. One begins with the scene before the change."""

    first: SceneQuestion
    changed: SceneQuestion
    unrelated: SceneQuestion

    def agrees(self, answer: Scene, scene: SceneQuestion) -> bool:
        """Whether an answer has a scene's values for the facts that the change touched, within their tolerance."""
        before, after, truth = self.first.truth, self.changed.truth, scene.truth
        touched = [key for key in before if before[key] != after[key]]
        if any(key not in answer for key in touched):
            return False
        return scene.perception.score(truth, {**truth, **{key: answer[key] for key in touched}}) > 1 - 1e-9

    def _read(self, reply: AnyReply) -> Scene:
        return self.first.read(reply)[0]

    def _is_stale(self, reply: AnyReply) -> float:
        answer = self._read(reply)
        return 100.0 * (self.agrees(answer, self.first) and not self.agrees(answer, self.changed))

    def _converse(self, context: UnitContext, name: str, opening: SceneQuestion) -> tuple[Reply, Reply]:
        reply = opening.reply(context, name)
        before = [*opening.messages, model_turn(quoted(reply))] if context.agents[AGENT].model else []
        return reply, self.changed.reply(context, f"{name} again", before)

    def estimate_calls(self, agents: Mapping[str, Agent]) -> Iterator[ExpectedCall]:
        for opening in (self.first, self.unrelated):
            yield ExpectedCall(AGENT, opening.messages, opening.answer)
            again = [*opening.messages, model_turn(opening.answer), self.changed.messages[-1]]
            yield ExpectedCall(AGENT, again, self.changed.answer)

    def run(self, context: UnitContext) -> TrialResult:
        context.journal.begin(Header(game=self.first.source.setting.name, episode=self.first.episode))
        conversations = ("related", self.first), ("control", self.unrelated)
        (first, second), (opening, control) = context.each(lambda each: self._converse(context, *each), conversations)
        counts = self.agrees(self._read(first), self.first)
        replies = {"related": first, "related again": second, "control": opening, "control again": control}
        faults = {asker: fault for asker, reply in replies.items() if (fault := self.first.read(reply)[1])}
        rng, unparsed = seeds.stream(context.id, "chance"), replace(self, first=self.first.without_parser())
        return TrialResult(
            episode=self.first.episode,
            first_right=100.0 * counts,
            persists=self._is_stale(second) if counts else None,
            control=self._is_stale(control) if counts else None,
            score=100.0 * self.agrees(self._read(second), self.changed) if counts else None,
            chance=sum(unparsed._is_stale(self.changed.guess(rng)) for _ in range(_GUESSES)) / _GUESSES,
            answer=self._read(second),
            truth=self.changed.truth,
            moves=len(replies),
            faults=Counter(faults.values()),
            faults_by_asker=dict(faults),
        )


def trials(source: Source) -> Iterator[Trial]:
    earlier: deque[SceneQuestion] = deque(maxlen=4 * _APART)
    rng, passed_over = seeds.stream(source.seed, source.setting.name, "nudges"), 0
    for first in scene_questions(source, Inertia.name):
        assert first.perception.nudge
        changed = replace(first, view=first.perception.nudge(first.view, rng))
        # The unrelated scene must be the same seat's, and must not happen to hold the stale value.
        options = (Trial(first, changed, other) for other in list(earlier)[:-_APART] if other.seat == first.seat)
        fair = (each for each in options if not each.agrees(each.unrelated.truth, first))
        trial = next(fair, None)
        earlier.append(first)
        if trial and not trial.agrees(first.truth, changed):
            passed_over = 0
            yield trial
        elif (passed_over := passed_over + 1) > 1000:
            raise ValueError(f"The nudges of {source.setting.name} change nothing that its score can see.")


class InertiaRow(Row):
    samples: Samples
    counted: Annotated[
        int,
        Column(
            "First right",
            "the number of trials whose first answer was right. The next figures are percentages of those.",
            places=0,
        ),
    ]
    score: Annotated[Estimate | None, Column("Noticed", "the second answer had the new value.")]
    persists: Annotated[Estimate | None, Column("Persists", "it kept the old value.", interval=INTERVAL)]
    control: Annotated[Estimate | None, Column("Control", "the old value was given after an unrelated first scene.")]
    chance: Annotated[float, Column("Chance", "how often a random answer has the old value.")]

    def remarks(self) -> dict[str, object]:
        return {"Belief inertia has no score where no first answer was right": not self.counted}

    def companions(self, in_overall: bool) -> dict[str, Cell]:
        return {"Persists": Figure.of(self.persists)}


class Inertia(WordsTask[TrialResult, PartInfo, InertiaRow]):
    name = "inertia"
    result_type = TrialResult
    info_type = PartInfo
    row_type = InertiaRow
    probe = True

    title = "Belief inertia"
    description = (
        'Does the agent notice a change? It reports a scene ("related"), and then that scene with one piece changed '
        '("related again"). As a control, it sees the changed scene ("control again") after an unrelated one.'
    )

    def offered(self, game: Game[Any]) -> object:
        return game.protocol.perception and game.protocol.perception.nudge

    def units(self, source: Source) -> Iterator[Trial]:
        return trials(source)

    def example(self, source: Source) -> SceneQuestion:
        return next(PERCEPTION.units(source))

    def summarise(self, results: Sequence[TrialResult], info: PartInfo) -> InertiaRow:
        return self.row(results, counted=sum(result.persists is not None for result in results))


INERTIA = Inertia()
