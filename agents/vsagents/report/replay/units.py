"""A unit as the page shows it: a list of moments, each with a panel for every seat or asker."""

import functools
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from vsagents.episodes.reviewed import Review, ReviewedMove
from vsagents.log.journal import EpisodeTranscript, Transcript
from vsagents.log.records import AnswerResult, Call, EpisodeHeader, Header, Json, MarkedResult, Result
from vsagents.models.base import Message, Reply
from vsagents.models.chat import ContentPart, parts_of
from vsagents.report.replay.drawing import ReplayRenderer
from vsagents.report.replay.menu import Menu
from vsagents.report.replay.tiles import TileEncoder, TileSheet
from vsagents.tasks.mementos.tables import KINDS
from vsagents.tasks.mementos.units import DescriptionResult, KeywordsResult
from vsagents.tasks.questions.moves import MoveResult

MARKS = ("invalid", "mistakes", "blunders")
"""What the replay can jump to."""
_SHOWN_ELSEWHERE = {"type", "usage", "moves", "faults", "answer", "truth", "description", "reference"}
_NOT_FACTS = _SHOWN_ELSEWHERE | {"episode", "game", "action", "other", "faults_by_asker", "values", "regret", "exact"}
"""A result's other fields are listed under its panels, so a new task's measures show by themselves."""
_CHARGED = " It is charged the regret of random play, however the draw turned out."
_FAULTS = {
    "wrong": "the reply holds no answer that can be read",
    "cut_off": "the reply was cut off at the token limit",
    "refused": "the model refused to answer",
}


class ReplayFile:
    """Units that are loaded together. They share their texts, such as the rules, and their tiles."""

    def __init__(self, locate: Callable[[str], str | None]) -> None:
        self.units: dict[int, Json] = {}
        self.sheet = TileSheet()
        self.size = 0
        """Roughly, in bytes, without the sheet."""
        self.picture: ContentPart | None = None
        """The first that any unit showed."""
        self._locate = functools.cache(locate)
        self._encoders: Mapping[int, TileEncoder] = defaultdict(functools.partial(TileEncoder, self.sheet))
        """By seat."""
        self._texts: dict[str, int] = {}

    def record(self) -> Json:
        return {"units": self.units, "texts": list(self._texts), "sheet": self.sheet.record()}

    def add_episode(
        self,
        index: int,
        transcript: EpisodeTranscript,
        renderer: ReplayRenderer,
        menu: Menu,
        review: Review | None,
        anyway: bool,
    ) -> Json:
        """Take in a unit, and return its entry in its part's list. With `anyway`, it is drawn beyond the allowance."""
        if (header := transcript.header) is None:  # a crash cut its first line
            return self.add_question(index, transcript, renderer)
        moments = list(self._moments(menu.team(header), transcript))
        undrawn = renderer.episode(transcript, moments, self._encoders, anyway)
        missed = any(panel["action"] and not panel.get("pictures") for panels in moments for panel in panels)
        reviewed = review.episodes.get(index) if review else None
        for move in reviewed.moves if reviewed else ():
            panel = next(panel for panel in moments[move.step] if panel["title"] == move.seat)
            panel |= _reviewed(move)
            _say_what_is_charged(panel)
            self.size += 25 * len(move.values)
        habit = menu.partners.get(partner := menu.partner(header) or "")
        notes = (habit and f"{partner}: {habit}", undrawn if missed else None, review.problem if review else None)
        facts = _episode_facts(header)
        facts += [[f"ending for {seat}", ending] for seat, ending in reviewed.endings.items()] if reviewed else []
        unit = {"moments": moments, "note": " ".join(filter(None, notes)) or None, "facts": facts}
        return self._add(index, unit, menu.outcome(header, transcript.result), transcript.result)

    def add_question(
        self,
        index: int,
        transcript: Transcript[Header, Result],
        renderer: ReplayRenderer,
        sequences: Mapping[str, Json] | None = None,
    ) -> Json:
        """The same for any other unit, which is one moment. `sequences` has a Mementos run's keywords, by id."""
        result, note = transcript.result, None
        panels = [{"title": asker} | self._calls(calls) for (_, asker), calls in transcript.calls_by_asker.items()]
        if not panels:
            asked = renderer.question(index, result)
            note = asked if isinstance(asked, str) else None
            panels = [{"title": ""} | ({} if isinstance(asked, str) else _with_pictures([self._call(asked)]))]
        # Where there are several calls, as in a trial of belief inertia, it is the second whose answer is marked.
        marked = panels[:2][-1]
        marked |= _valued(result) if isinstance(result, MoveResult) else {"answers": _answers(result)}
        if isinstance(result, AnswerResult):
            _mark_invalid(panels, result)
            _say_what_is_charged(marked)
        if "invalid" not in marked and (mistake := _mistake(result)):
            marked["mistakes"] = mistake
        if isinstance(result, DescriptionResult):
            marked["texts"] = [["Description", result.description], ["Reference", result.reference]]
            marked["keywords"] = _keywords((sequences or {}).get(result.id))
            self.size += 2 * (len(result.description) + len(result.reference))
        # The header comes last, as it has by name what the result has by number.
        known = {key: value for each in (result, transcript.header) if each for key, value in each.to_json().items()}
        facts = [
            [key.replace("_", " "), _shown(value)]
            for key, value in known.items()
            if key not in _NOT_FACTS and value is not None
        ]
        unit = {"moments": [panels], "note": note, "facts": facts, "question": True}
        return self._add(
            index, unit | {"sequence": isinstance(result, DescriptionResult)}, _outcome(result)[:40], result
        )

    def _add(self, index: int, unit: Json, outcome: str, result: Result | None) -> Json:
        """Its entry has the step of each marked move, so a step is there twice if two seats were marked in it."""
        self.units[index] = unit
        self.size += 100 * sum(map(len, unit["moments"]))
        marks = {
            mark: [step for step, panels in enumerate(unit["moments"]) for panel in panels if panel.get(mark)]
            for mark in MARKS
        }
        return {"index": index, "outcome": outcome, "finished": result is not None, **marks}

    def _moments(self, team: Sequence[str], transcript: EpisodeTranscript) -> Iterator[list[Json]]:
        """The last is the end, or in an unfinished episode the step that it stopped at."""
        returns = [0.0] * len(team)
        for number, step in enumerate([*transcript.played, None]):
            panels = []
            for place, who in enumerate(team):
                seat, reward = f"player_{place}", step.rewards[place] if step else None
                returns[place] += reward or 0
                panel = {"title": seat, "who": who, "reward": reward, "return": returns[place]}
                panel["action"] = step.actions.get(seat) if step else None
                if step and (invalid := step.invalid.get(seat)):
                    panel["invalid"] = f"a random action was played instead. ({invalid.reason or invalid.fault})"
                if step and (mistakes := step.mistakes.get(seat)):
                    panel["mistakes"] = ", ".join(mistakes).replace("_", " ")
                if step and (said := step.said.get(seat)):
                    panel["said"] = said
                    self.size += len(said)
                panels.append(panel | self._calls(transcript.calls_by_asker.get((number, seat), [])))
            yield panels

    def _calls(self, calls: Sequence[Call]) -> Json:
        return _with_pictures([self._call(call.messages, call.reply) for call in calls]) if calls else {}

    def _call(self, messages: list[Message], reply: Reply | None = None) -> Json:
        shown: Json = {"messages": [self._message(message) for message in messages]}
        if reply:
            shown |= {"reasoning": self._text(reply.reasoning or ""), "reply": self._text(reply.text or "")}
            shown |= {"finish": reply.finish, "tokens": [reply.input_tokens, reply.output_tokens]}
        return shown

    def _message(self, message: Message) -> Json:
        parts = parts_of(message) if message.get("content") else []
        self.size += 50 * len(parts)
        return {"role": message.get("role"), "parts": [self._part(part) for part in parts]}

    def _part(self, part: ContentPart) -> int | Json:
        """A text's number, or a picture's address."""
        if part["type"] == "text":
            return self._text(part["text"])
        if part["type"] == "picture":
            address = self._locate(part["file"])
            self.picture = self.picture or (part if address else None)
            return {"picture": address} if address else self._text("(a picture that is not in the run folder)")
        if part["type"] == "image_url" and part["image_url"]["url"].startswith("data:image/png;base64,"):
            self.size += len(part["image_url"]["url"])
            self.picture = self.picture or part
            return {"picture": part["image_url"]["url"]}
        return self._text(json.dumps(part))

    def _text(self, text: str) -> int:
        if text not in self._texts:
            self.size += len(text)
        return self._texts.setdefault(text, len(self._texts))


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{round(value, 3):zg}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _reviewed(move: ReviewedMove) -> Json:
    """What a review adds to a move's panel. It also finds mistakes that had no name when the run was made."""
    made = ", ".join(name for name, is_made in move.mistakes.items() if is_made).replace("_", " ")
    shown: Json = {"mistakes": made} if made else {}
    if move.values:
        shown |= _ranked(move.values, move.best, move.regret) | {"error": move.error}
    return shown | ({"blunders": True} if move.blunder else {})


def _say_what_is_charged(panel: Json) -> None:
    if "invalid" in panel and "values" in panel:
        panel["invalid"] += _CHARGED


def _valued(result: MoveResult) -> Json:
    return _ranked(result.values, result.truth, result.regret) | {"action": result.answer}


def _ranked(values: Mapping[str, float], best: Sequence[str], regret: float) -> Json:
    return {"values": sorted(values.items(), key=lambda each: -each[1]), "best": len(best), "regret": round(regret, 6)}


def _with_pictures(calls: list[Json]) -> Json:
    """A panel's calls, and the pictures that its first call asked about, oldest first."""
    turns = (
        [part["picture"] for part in turn["parts"] if isinstance(part, dict)] for turn in reversed(calls[0]["messages"])
    )
    return {"calls": calls, "pictures": next(filter(None, turns), None)}


def _outcome(result: Result | None) -> str:
    """What the menu says of a question."""
    match result:
        case None:
            return "unfinished"
        case MarkedResult() if result.score is not None:
            return f"score {_shown(result.score)}"
        case AnswerResult() if result.answer is not None and not result.faults:
            return f"answer {_shown(result.answer)}"
        case DescriptionResult() | KeywordsResult():
            return f"id {result.id}"
    return ""


def _mark_invalid(panels: list[Json], result: AnswerResult) -> None:
    """Each reply that could not be read is marked in its own panel."""
    causes = " and ".join(_FAULTS.get(fault, fault) for fault in result.faults)
    if result.faults_by_asker and len(panels) > 1:
        titled = {panel["title"]: panel for panel in panels}
        for asker, fault in result.faults_by_asker.items():
            if asker not in titled:
                panels.append({"title": asker})
            titled.get(asker, panels[-1])["invalid"] = f"{_FAULTS.get(fault, fault)}."
    elif result.faults:
        stand_in = "" if isinstance(result, MarkedResult) else f" A random action, {result.answer}, counts instead."
        panels[-1]["invalid"] = f"{causes}.{stand_in}"


def _mistake(result: Result | None) -> str | None:
    if not isinstance(result, MarkedResult) or result.score is None or result.score >= 100 - 1e-6:
        return None
    if isinstance(result, MoveResult):
        return f"{result.answer} is worth {_shown(result.regret)} less than {result.truth[0]}."
    return "the answer is not fully right." if result.score else "the answer is wrong."


def _keywords(sequence: Json | None) -> list[Json]:
    """A run has them once it is finished and scored."""
    return [
        {"kind": title.capitalize(), "matched": [word for word in words["predicted"] if word not in words["invented"]]}
        | {name: words[name] for name in ("invented", "missed")}
        for kind, title in KINDS.items()
        if (words := (sequence or {}).get(kind))
    ]


def _episode_facts(header: EpisodeHeader) -> list[list[str]]:
    facts = {"game": header.version, **header.options, **header.start, "seed": header.seed}
    facts |= {"talk": f"messages of up to {header.talk} characters"} if header.talk else {}
    return [[key, _shown(value)] for key, value in (facts | {"scored seats": ", ".join(header.scored)}).items()]


def _answers(result: Result | None) -> list[Json]:
    """For each thing that was asked: the answer, if one was given, the truth, and whether they are the same."""
    rows: list[tuple[str, str | None, str, bool]] = []
    match result:
        case MarkedResult(truth=dict(facts), answer=answer):
            for key, value in facts.items():
                said = _shown(answer[key]) if key in answer else None
                rows.append((key.replace("_", " "), said, _shown(value), key in answer and answer[key] == value))
        case MarkedResult(truth=right, answer=answer):
            rows = [("choice", answer, " or ".join(right), answer in right)]
        case AnswerResult(answer=answer, faults=faults):  # with a fault, `answer` is the random action in its place
            rows = [("choice", None if faults else answer, "-", not faults)]
    return [dict(zip(("about", "answer", "truth", "same"), row, strict=True)) for row in rows]
