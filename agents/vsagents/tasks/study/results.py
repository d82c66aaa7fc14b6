"""What a study found. People are the unit: each counts once in a condition, however many episodes they played."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from statistics import fmean

from vsagents.log.folder import RunFolder, task_of
from vsagents.log.journal import EpisodeTranscript
from vsagents.log.records import EpisodeResult, Json, Record
from vsagents.stats import intervals
from vsagents.tasks.sections import Card, Score, Section
from vsagents.tasks.study import roster
from vsagents.tasks.study.roster import Block, Participant, condition_of, partner_key, read_roster
from vsagents.tasks.tables import Cell, Figure, Link, Table, count

JOB = roster.JOB
RETURN = "return"
LATE = 1.2
"""A step in real time is late if it comes more than so many ticks after the one before."""
_ENDINGS = {
    "left": "Someone left",
    "idle": "No key pressed",
    "unmatched": "Nobody came",
    "budget": "Out of budget",
    "failed": "Partner failed",
}
_UNIT = (
    "Each person counts once, with their mean over a block that they played to its end. People who played together "
    "count once between them. In brackets is the 95% t-interval, if there is any spread to take it from."
)


class Mean(Record):
    people: int
    mean: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, values: Mapping[int, float], teams: Mapping[int, object], scale: int | None = None) -> "Mean":
        """Of a value for each person, from 1 to any `scale`. Those of one team are not independent."""
        grouped = defaultdict(list)
        for number, value in values.items():
            grouped[teams[number]].append(value)
        found = intervals.student(list(map(fmean, grouped.values()))).rounded()
        found = found.within(1, scale) if scale and found.ends[0] is not None else found
        return cls(people=len(values), mean=found.mean, low=found.ends[0], high=found.ends[1])

    @property
    def estimate(self) -> intervals.Estimate:
        return intervals.Estimate.of(self.mean, self.low, self.high)


class ConditionRow(Record):
    partner: str
    blocks: dict[str, int]
    """How many people's blocks ended in each way, or are still "playing"."""
    measures: dict[str, Mean]
    """The return, and each question that has a scale."""
    late: float | None
    """In real time, the share of steps that came late."""


class Difference(Record):
    """The second condition less the first, within the people who played both."""

    first: str
    second: str
    measures: dict[str, Mean]


class Answer(Record):
    participant: int
    condition: str
    question: str
    answer: int | str


class StudyResults(Record):
    participants: dict[str, int]
    """By status."""
    scales: dict[str, int]
    """Of each question that has one, the highest answer."""
    conditions: dict[str, ConditionRow]
    differences: list[Difference]
    answers: list[Answer]

    @property
    def measures(self) -> list[str]:
        return [RETURN, *self.scales]

    @property
    def _headings(self) -> list[str]:
        return [each.replace("_", " ").capitalize() for each in self.measures]

    def summary(self, name: str) -> Table:
        """The conditions and their differences in one table, for a terminal."""
        rows: list[list[Cell]] = [[key, *self._cells(row.measures)] for key, row in self.conditions.items()]
        rows += self._differences()
        people = Counter(self.participants)
        gone = people["left"] + people["away"]
        notes = [*[f"Of {people.total()} who consented, {gone} left before the end."] * bool(gone), *self._fewer()]
        return Table(f"Study: {name}", ["Condition", "People", *self._headings], rows, notes)

    def section(self, name: str, links: Mapping[str, Link]) -> Section:
        """`links` has each condition's episodes."""
        rows: list[list[Cell]] = [
            [condition, row.partner, *self._cells(row.measures)] for condition, row in self.conditions.items()
        ]
        columns = ["People", *self._headings]
        conditions = Table(
            f"Conditions: {name}", ["Condition", "Partner", *columns], rows, [_UNIT, *self._fewer()], words=2
        )
        note = "Each difference is taken within a person, over those who played both conditions to the end."
        differences = Table(f"Differences: {name}", ["Conditions", *columns], self._differences(), [note])
        rows = [[str(each.participant), each.condition, each.question, str(each.answer)] for each in self.answers]
        answers = Table(f"Answers: {name}", ["Participant", "Condition", "Question", "Answer"], rows, words=4)
        return Section(
            "Study",
            "People played beside each partner in turn, in a counterbalanced order. This is no benchmark score.",
            [*[differences] * bool(differences.rows), self._attendance(name)],
            details=[conditions, *[answers] * bool(rows)],
            cards=[self._card(condition, links.get(condition)) for condition in self.conditions],
        )

    def _differences(self) -> list[list[Cell]]:
        return [[f"{each.second} less {each.first}", *self._cells(each.measures)] for each in self.differences]

    def _card(self, condition: str, link: Link | None) -> Card:
        row = self.conditions[condition]
        people, *figures = self._cells(row.measures)
        scores = [
            Score(heading + (f" (1 to {self.scales[name]})" if name in self.scales else ""), figure, link)
            for name, heading, figure in zip(self.measures, self._headings, figures, strict=True)
        ]
        return Card(condition, scores, f"Beside {row.partner}. People who played it to its end: {people}.")

    def _fewer(self) -> Iterator[str]:
        for condition, row in self.conditions.items():
            answered = {row.measures[name].people if name in row.measures else 0 for name in self.scales}
            if (
                RETURN in row.measures
                and min(answered, default=row.measures[RETURN].people) < row.measures[RETURN].people
            ):
                yield f"In {condition}, only {min(answered)} of these people answered the questions."

    def _cells(self, found: Mapping[str, Mean]) -> list[Figure]:
        figures = (Figure.of(found[name].estimate if name in found else None, 2) for name in self.measures)
        return [count(found[RETURN].people if RETURN in found else 0), *figures]

    def _attendance(self, name: str) -> Table:
        seen = [each for each in _ENDINGS if each == "left" or any(each in r.blocks for r in self.conditions.values())]
        timed = any(row.late is not None for row in self.conditions.values())
        rows: list[list[Cell]] = []
        for condition, row in self.conditions.items():
            counts = [sum(row.blocks.values()), *(row.blocks.get(each, 0) for each in ("played", *seen))]
            rows.append([condition, *map(count, counts), *[Figure(row.late, share=True)] * timed])
        people = Counter(self.participants)
        note = (
            f"Of {people.total()} who consented, {people['finished']} finished, {people['left']} pressed Stop, "
            f"{people['away']} went away, and {people['playing']} are still playing. The table counts people's blocks."
        )
        columns = ["Condition", "Began", "Played", *(_ENDINGS[each] for each in seen), *["Late steps"] * timed]
        return Table(f"Who stayed: {name}", columns, rows, [note])


def summarise(folder: RunFolder) -> Json:
    """A study is complete while nobody is playing, since those who leave never finish their episodes."""
    run, people = folder.manifest, read_roster(folder)
    scales = {each["name"]: each["scale"] for each in run.settings[JOB]["questions"] if each["scale"]}
    rows, values, teams = {}, {}, {}
    for part in (part for part in run.parts if task_of(part) == JOB):
        name, results = condition_of(part), folder.results(part, run.parts[part].planned, EpisodeResult)
        endings = {
            number: _ending(each, name, folder, part, results) for number, each in people.items() if name in each.blocks
        }
        played = {number: people[number].blocks[name] for number, ending in endings.items() if ending == "played"}
        values[name] = _values(played, results, scales)
        teams[name] = {n: tuple(each.blocks[name].episodes) for n, each in people.items() if name in each.blocks}
        rows[name] = ConditionRow(
            partner=run.settings[partner_key(name)]["spec"],
            blocks=Counter(endings.values()),
            measures={
                measure: Mean.of(found, teams[name], scales.get(measure))
                for measure, found in values[name].items()
                if found
            },
            late=_late(folder, part, run.settings["tick"]) if "tick" in run.settings else None,
        )
    differences = []
    for first, second in itertools.combinations(rows, 2):
        shared = min(teams[first], teams[second], key=lambda each: len(set(each.values())) / max(1, len(each)))
        gains = {
            measure: {
                number: found[number] - before for number, before in values[first][measure].items() if number in found
            }
            for measure, found in values[second].items()
        }
        measures = {measure: Mean.of(found, shared) for measure, found in gains.items() if found}
        differences.append(Difference(first=first, second=second, measures=measures))
    statuses = Counter[str](each.status for each in people.values())
    found = StudyResults(
        participants=statuses,
        scales=scales,
        conditions=rows,
        differences=differences,
        answers=list(_answers(people)),
    )
    return {"complete": not statuses["playing"], JOB: found.to_json()}


def _values(
    played: Mapping[int, Block], results: Mapping[int, EpisodeResult], scales: Iterable[str]
) -> dict[str, dict[int, float]]:
    """By measure and person."""
    values: dict[str, dict[int, float]] = {measure: {} for measure in (RETURN, *scales)}
    for number, block in played.items():
        values[RETURN][number] = fmean(results[index].returns[block.seat] for index in block.episodes)
        for name in scales if block.answers else ():
            values[name][number] = float((block.answers or {})[name])
    return values


def _ending(person: Participant, condition: str, folder: RunFolder, part: str, results: Container[int]) -> str:
    """The journals say whether a block was played, and the roster only why it was not."""
    block = person.blocks[condition]
    if not (block.episodes and all(index in results for index in block.episodes)):
        cut_short = None if block.ended == "played" else block.ended
        return cut_short or ("playing" if person.status == "playing" else "left")
    episodes = (folder.episode(part, index) for index in block.episodes)
    return "played" if all(map(_was_attended, episodes)) else "idle"


def _was_attended(episode: EpisodeTranscript) -> bool:
    """In real time, an episode runs to its end even if one of its people presses nothing."""
    assert episode.header
    pressed = {seat for step in episode.played for seat in step.seconds}
    return not episode.header.tick or pressed.issuperset(episode.header.scored)


def _late(folder: RunFolder, part: str, tick: float) -> float | None:
    times = ([step.time for step in folder.episode(part, index).played if step.time] for index in folder.begun(part))
    late = [after - before > LATE * tick for each in times for before, after in itertools.pairwise(each)]
    return round(fmean(late), 4) if late else None


def _answers(people: Mapping[int, Participant]) -> Iterator[Answer]:
    for number, each in people.items():
        for condition, block in each.blocks.items():
            for question, answer in (block.answers or {}).items():
                if answer != "":
                    yield Answer(participant=number, condition=condition, question=question, answer=answer)
