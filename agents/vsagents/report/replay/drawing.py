"""Drawing the pictures that a run did not store, as a baseline's run stores none."""

from collections.abc import Iterator, Mapping
from typing import Any

from vsagents.episodes.replay import replay, seen_by
from vsagents.episodes.setting import Setting, purpose_of
from vsagents.log.folder import task_of
from vsagents.log.journal import EpisodeTranscript
from vsagents.log.records import Json, Manifest, MarkedResult, Result
from vsagents.models.base import Message
from vsagents.report.replay.tiles import TileEncoder
from vsagents.tasks import question_tasks
from vsagents.tasks.base import Source
from vsagents.tasks.questions.question import Question
from vsagents.tasks.questions.sampling import CUTS
from vsenvs.arrays import Image

DRAWN_STEPS = 100
"""By default, a game's episodes are drawn until this many of their steps are."""
LONGEST_EPISODE = 5000
_COVER = 0.6
"""How far into an episode its cover is: the game is under way, and not yet decided."""
_STEPS_A_QUESTION = DRAWN_STEPS // CUTS
"""By default, then, the questions of one episode are asked again."""
_SPENT = (
    "Pictures that the run did not store are drawn for only the first few of a game. "
    "For more, write the page again with vsenvs report DIR --out FILE.html --draw 10000."
)


class ReplayRenderer:
    """Draws for one part of a run, while its allowance of steps lasts."""

    def __init__(self, run: Manifest, part: str, allowance: int, covered: bool) -> None:
        self._run = run
        self._part = part
        self.drawn = 0
        """The steps of the episodes so far."""
        self.cover: Image | None = None
        """What a spectator saw in the first episode that was drawn, if the part is to be `covered`."""
        self._allowance, self._covered = allowance, covered
        self._questions: Iterator[tuple[int, Question[Any]]] | None = None

    def episode(
        self,
        transcript: EpisodeTranscript,
        moments: list[list[Json]],
        encoders: Mapping[int, TileEncoder],
        anyway: bool,
    ) -> str | None:
        """Give a picture to each seat that moves and has none, and to all at the start and the end. Or say why not."""
        if self.drawn >= self._allowance and not anyway:
            return _SPENT
        if len(transcript.played) > LONGEST_EPISODE:
            return f"Episodes of over {LONGEST_EPISODE:,} steps are not drawn."
        self.drawn += max(1, len(transcript.played))
        begun: set[int] = set()
        drawn, cover = [], self.cover
        try:
            for step, (episode, panels) in enumerate(zip(replay(transcript), moments, strict=True)):
                if self._covered and cover is None and step == round(_COVER * len(transcript.played)):
                    cover = seen_by(None, episode, transcript)
                for seat, panel in enumerate(panels):
                    if not panel.get("pictures") and (seat in episode.to_move or step in (0, len(moments) - 1)):
                        picture = seen_by(seat, episode, transcript)
                        drawn.append((panel, encoders[seat].add(picture, whole=seat not in begun)))
                        begun.add(seat)
        except Exception as error:  # a game that is missing or changed takes only its own pictures from the report
            return f"This episode cannot be drawn. {error}"
        self.cover = cover
        for panel, frame in drawn:
            panel["drawn"] = frame
        return None

    def question(self, index: int, result: Result | None) -> list[Message] | str:
        """The messages that a model would have got for a question that a baseline answered, or why there are none."""
        task, settings = question_tasks().get(task_of(self._part)), self._run.parts[self._part].settings
        if task is None or "released" in settings or not isinstance(result, MarkedResult):
            return "No model was asked, so there is no prompt."
        if index * _STEPS_A_QUESTION >= self._allowance:
            return _SPENT
        try:
            if self._questions is None:
                setting = Setting.of(settings["version"], **settings["options"])
                source = Source(setting, self._run.settings["seed"], purpose=purpose_of(self._run))
                self._questions = enumerate(task.units(source))
            question = next(question for place, question in self._questions if place == index)
            if not question.gave(result):
                raise ValueError("It is not the same here as when it was asked.")
            return question.messages
        except Exception as error:
            return f"This question cannot be drawn. {error}"
