"""Typed rows of results. A task declares each measure once, as a field with its column, and the rest follows."""

import functools
import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Annotated, Any, NamedTuple, TypedDict, get_args

from pydantic import SerializerFunctionWrapHandler, model_serializer, model_validator

from vsagents.log.records import OMIT_EMPTY, CountedResult, Json, Record
from vsagents.stats import intervals
from vsagents.stats.intervals import Estimate, interval_keys
from vsagents.tasks.tables import Cell, Figure

INTERVAL = "95% interval"
TOO_INVALID = 0.1
"""A score with a larger share of invalid moves or answers is flagged."""
FLAGGED = f"! Over {TOO_INVALID:.0%} of the moves were invalid and played at random"
UNREAD = f"! Over {TOO_INVALID:.0%} of the answers could not be read"
CUT_OFF = "Many replies were cut off, so raise max_tokens"
REFUSED = "Many replies were refusals"
ONE_ANSWER = "! Every question got the same answer, so the score does not show what the agent saw"
FLAG = "! Many of the replies were invalid, or every question got the same answer."
ONE_SEED = "‡ One seed, so the interval and any lead hold for this network, and not for the way that it was trained"


@dataclass(frozen=True)
class Column:
    """How a measure is shown. It annotates the measure's field."""

    heading: str
    legend: str = ""
    """What it means, in sentences that follow "Heading:" under the table. The page's glossary has the common ones."""
    places: int = 1
    share: bool = False
    interval: str = ""
    """The heading of a second column, with its interval."""
    averaged: bool = False
    """Whether the overall has its mean over the games."""
    chart: str = ""
    """If the page charts it beside the score, a sentence for that chart."""
    in_table: bool = True
    optional: bool = False
    """Whether it is left out where it would hold only zeros."""
    name: str = field(default="", repr=False)
    """Of its field."""

    @property
    def headings(self) -> list[str]:
        return [self.heading, self.interval] if self.interval else [self.heading]

    def figures(self, value: Estimate | float | None, same: int | None = None) -> list[Figure]:
        whole = Figure.of(value, self.places, share=self.share, same=same)
        return [whole.alone, whole.interval] if self.interval else [whole.alone]


def score_column(legend: str = "") -> Column:
    return Column("Score", legend, interval=INTERVAL, averaged=True)


Samples = Annotated[int, Column("Samples", places=0)]
Episodes = Annotated[int, Column("Episodes", places=0)]
_SEEDS = Column(
    "Seeds", "the trainings that share the episodes. The interval allows for their spread.", 0, optional=True
)


class Measures(Record):
    """Figures as results.json has them: a field that was not given is left out, and an `Estimate` is three keys."""

    same: Annotated[int | None, OMIT_EMPTY] = None
    """Of episodes that held no chance, and only repeated each other: how many they were."""

    @classmethod
    @functools.cache
    def estimates(cls) -> dict[str, str]:
        """From each field that holds an estimate to its key."""
        fields = cls.model_fields.items()
        return {
            name: each.alias or name
            for name, each in fields
            if Estimate in (each.annotation, *get_args(each.annotation))
        }

    @classmethod
    @functools.cache
    def columns(cls) -> list[Column]:
        """In the order in which the classes declare them, a subclass's first."""
        names = dict.fromkeys(name for each in cls.__mro__ for name in inspect.get_annotations(each))
        notes = ((name, note) for name in names if name in cls.model_fields for note in cls.model_fields[name].metadata)
        return [replace(note, name=name) for name, note in notes if isinstance(note, Column)]

    @model_validator(mode="before")
    @classmethod
    def _gather_estimates(cls, given: Any) -> Any:
        """They are rounded here, so that a row is the same whether it was just made or read back."""
        if not isinstance(given, Mapping):
            return given
        gathered = dict(given)
        for name, key in cls.estimates().items():
            if isinstance(estimate := given.get(name), Estimate):
                gathered[name] = estimate.rounded()
            elif given.get(key) is not None:
                gathered[key] = Estimate.of(given[key], *map(given.get, interval_keys(key)))
        return gathered

    @model_serializer(mode="wrap")
    def _spread_estimates(self, dump: SerializerFunctionWrapHandler) -> Json:
        names = {key: name for name, key in self.estimates().items()}
        spread: Json = {}
        for key, value in dump(self).items():
            spread |= intervals.fields(getattr(self, names[key]), key) if key in names else {key: value}
        return spread

    def to_json(self) -> Json:
        return self.model_dump(exclude_unset=True)

    def value(self, column: Column) -> Estimate | float | None:
        return getattr(self, column.name)


class FaultShares(TypedDict):
    invalid: float
    wrong: float
    cut_off: float
    refused: float


def fault_shares(results: Sequence[CountedResult]) -> FaultShares:
    moves = max(1, sum(result.moves for result in results))

    def share(*faults: str) -> float:
        return round(sum(result.faults.get(fault, 0) for result in results for fault in faults) / moves, 4)

    return FaultShares(
        invalid=share("wrong", "cut_off", "refused"),
        wrong=share("wrong"),
        cut_off=share("cut_off"),
        refused=share("refused"),
    )


class Faults(Measures):
    """The shares of moves, or of answers, that were invalid: in all, and by cause."""

    invalid: Annotated[float, Column("Invalid", share=True, averaged=True)]
    wrong: float
    cut_off: Annotated[float, Column("Cut off", share=True, averaged=True, optional=True)]
    refused: float
    flagged: bool | None = None
    """Whether the score says little about the agent: too many of its moves were invalid, or it had only one answer."""


class PaperScore(NamedTuple):
    """A row on the scale of the paper's published figures."""

    score: float
    blind: float | None = None
    comparable: bool = True
    note: str | None = None


class Row(Faults):
    """What a task found in one game. Each task has a subclass, whose fields are its measures."""

    score: Estimate | None
    blind: float | None = None
    """What the best rule scores that never sees the game."""
    chance: float | None = None
    one_answer: Annotated[bool | None, OMIT_EMPTY] = None
    """Whether it gave the same answer to every question."""
    seeds: Annotated[int | None, _SEEDS] = None
    by_seed: dict[str, Json] | None = None
    """Where there are several: each one's own estimates, by its name."""

    def remarks(self) -> dict[str, object]:
        """Sentences that must stand beside the score, also in a terminal, with the games where each is true."""
        return {}

    def asides(self) -> dict[str, object]:
        """The same for those that only the report's tables have."""
        return {}

    def notes(self, game: str) -> Iterator[str]:
        """Sentences for under this run's own table in the report."""
        return iter(())

    def caveats(self, game: str) -> list[str]:
        """Sentences about this game alone that must stand beside the score, also in a terminal."""
        return []

    def companions(self, in_overall: bool) -> dict[str, Cell]:
        """By heading, the few figures that a terminal prints beside the score."""
        return {} if self.blind is None else {"Blind": Figure(self.blind)}

    def weak_spot(self, setting: Json) -> tuple[str, int] | None:
        """A sentence for the game's card in the page, and the number of a unit that shows it.

        `setting` has the game's version and options.
        """
        return None

    def on_paper_scale(self) -> PaperScore | None:
        return None


@dataclass(frozen=True)
class Mean:
    """Over some games, which weigh equally."""

    games: Sequence[str] = ()
    values: Mapping[str, Estimate | float] = field(default_factory=dict)
    """By the name of the field: those averaged measures that all the games have."""
    flagged: bool | None = None
    complete: bool = True
    same = seeds = None

    @classmethod
    def of(cls, rows: Mapping[str, Row]) -> "Mean":
        """A game without a score stays out."""
        scored = {game: row for game, row in rows.items() if row.score}
        values: dict[str, Estimate | float] = {}
        for column in next(iter(scored.values())).columns() if scored else ():
            found: list[Any] = [row.value(column) for row in scored.values()]
            if column.averaged and None not in found:
                estimated = isinstance(found[0], Estimate)
                values[column.name] = intervals.average(found).rounded() if estimated else round(fmean(found), 3)
        flags = [row.flagged for row in scored.values() if row.flagged is not None]
        return cls(list(scored), values, max(flags, default=None))

    def value(self, column: Column) -> Estimate | float | None:
        return self.values.get(column.name)

    @property
    def score(self) -> Estimate | None:
        return score if isinstance(score := self.values.get("score"), Estimate) else None

    @property
    def blind(self) -> float | None:
        return Figure.of(self.values.get("blind")).value

    def to_json(self) -> Json:
        found: Json = {"games": len(self.games), "complete": self.complete}
        for name, value in self.values.items():
            found |= intervals.fields(value, name) if isinstance(value, Estimate) else {name: value}
        return found | ({} if self.flagged is None else {"flagged": self.flagged})


def figures(columns: Sequence[Column], row: Measures | Mean | None) -> list[Figure]:
    found = (column.figures(row.value(column), row.same) if row else column.figures(None) for column in columns)
    return [figure for each in found for figure in each]


def headings(columns: Sequence[Column]) -> list[str]:
    return [heading for column in columns for heading in column.headings]


def legend(columns: Sequence[Column]) -> str:
    return " ".join(f"{column.heading}: {column.legend}" for column in columns if column.legend)
