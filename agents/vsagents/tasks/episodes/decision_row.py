"""What the decision task finds in a game, and the tables of behaviour that it shows beside its scores."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from vsagents.anchors.scale import Scale
from vsagents.log.records import OMIT_EMPTY, Record
from vsagents.stats.intervals import Estimate
from vsagents.tasks.base import oracle_notes
from vsagents.tasks.rows import FLAGGED, Column, Episodes, PaperScore, Row, score_column
from vsagents.tasks.sections import FAILURES_TITLE, Section
from vsagents.tasks.tables import Cell, Figure, Table, count
from vsagents.tasks.task_results import TaskResults

_NOTABLE_BLIND = 5
_EXPECTED = "The score is what the agent's choices earn in the long run, while the return holds the luck of the deal"
_AS_PLAYED = "The score holds the luck of the deal, as this program cannot play the episodes again to take it out"
_AGAINST = (
    "With --against, 100 is what the self-play oracle earns there. It never retaliates, so being robbed can score "
    "high. To score against the best reply to each partner, use --tasks partners"
)
_SOCIAL = (
    "In a social dilemma, each player can help the group or help itself. The cooperation rate is the share of such "
    "acts that helped the group. The other rows count each event, as a mean per episode."
)


class Tally(Record):
    made: int
    chances: int


class DecisionRow(Row):
    episodes: Episodes
    distinct: int
    mean_return: Annotated[Estimate, Column("Return", places=2), Field(alias="return")]
    people_return: Annotated[
        float | None, Column("People's return", "what two people earned together.", optional=True), OMIT_EMPTY
    ] = None
    people_note: Annotated[str | None, OMIT_EMPTY] = None
    score: Annotated[
        Estimate | None, score_column("the return, on a scale where 0 is random play and 100 is the oracle.")
    ]
    blind: Annotated[
        float | None,
        Column("Blind", "what the best rule scores that never sees the game.", averaged=True, optional=True),
    ] = None
    paper_score: Annotated[
        float | None, Column("Paper scale", "the same on the VS-Bench paper's own 0 and 100.", averaged=True)
    ]
    paper_note: Annotated[str | None, OMIT_EMPTY] = None
    expected: Annotated[bool | None, OMIT_EMPTY] = None
    """In a game that can compute it: whether the score is that of the expected return."""
    steps: float | None
    events: dict[str, float | None]
    """The mean of each in an episode."""
    noted: Annotated[list[str] | None, OMIT_EMPTY] = None
    """The events that a note gives beside the return."""
    cooperation: float | None = None
    mistakes: Annotated[dict[str, Tally], OMIT_EMPTY] = Field(default_factory=dict)
    opponent: str | None
    family: str
    anchors: Scale
    oracle_caveat: Annotated[str | None, OMIT_EMPTY] = None

    def remarks(self) -> dict[str, object]:
        return {
            FLAGGED: self.flagged,
            _AS_PLAYED: self.expected is False,
            "No score, as the oracle does no better than random play in this setting": self.score is None,
            _AGAINST: self.opponent and self.family not in ("competitive", "cooperative"),
        }

    def asides(self) -> dict[str, object]:
        return {_EXPECTED: self.expected}

    def caveats(self, game: str) -> list[str]:
        return oracle_notes(game, self.oracle_caveat)

    def companions(self, in_overall: bool) -> dict[str, Cell]:
        """Outside the benchmark, results are known by their return. One that is mostly luck is left out.

        The blind score is shown where the agent is not clearly above it.
        """
        wanted = self.score is None or not (in_overall or self.expected)
        found: dict[str, Cell] = {"Return": Figure(self.mean_return.mean, 2)} if wanted else {}
        if self.score and self.blind and self.blind >= max(_NOTABLE_BLIND, self.score.low):
            found["Blind"] = Figure(self.blind)
        return found

    def notes(self, game: str) -> Iterator[str]:
        if (people := self.people_return) is not None:
            score = f", a score of {self.anchors.normalised(people):.0f}" if self.score else ""
            yield f"People's return in {game} is {people:g}{score}. {self.people_note or ''}".strip()
        if self.paper_note:
            yield f"Paper scale in {game}: {self.paper_note}"
        for event in self.noted or ():
            yield (
                f'In {game}, "{event.replace("_", " ")}" happened {self.events[event]:.1f} times per episode on '
                "average, counting episodes that were lost."
            )

    def on_paper_scale(self) -> PaperScore | None:
        return None if self.paper_score is None else PaperScore(self.paper_score, note=self.paper_note)


def behaviour_sections(runs: Sequence[TaskResults[DecisionRow]]) -> Iterator[Section]:
    yield Section("Social behaviour", _SOCIAL, [table for table in map(_social, runs) if table.rows])
    yield Section(FAILURES_TITLE, tables=[table for table in map(_mistakes, runs) if table.rows])


def _social(results: TaskResults[DecisionRow]) -> Table:
    rows: list[list[Cell]] = []
    for game, row in results.rows.items():
        if "cooperation" in row.model_fields_set:
            rows += [[game, "cooperation rate", Figure(row.cooperation, share=True)]]
            rows += [[game, event.replace("_", " "), Figure(mean)] for event, mean in row.events.items()]
    return Table(f"Social behaviour: {results.agent}", ["Game", "Event", "Per episode"], rows, words=2)


def _mistakes(results: TaskResults[DecisionRow]) -> Table:
    rows: list[list[Cell]] = [
        [game, name.replace("_", " "), count(tally.made), count(tally.chances)]
        for game, row in results.rows.items()
        for name, tally in row.mistakes.items()
    ]
    note = "Made: how often the agent made the mistake. Chances: the valid moves at which it could be made."
    return Table(f"Mistakes: {results.agent}", ["Game", "Mistake", "Made", "Chances"], rows, [note], words=2)
