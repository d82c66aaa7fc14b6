"""How a task shows its results: as sections of cards, charts and tables. The report lays them out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from vsagents.stats.intervals import Estimate
from vsagents.tasks.tables import Figure, Link, Table

FAILURES_TITLE, PROBES_TITLE = "Failures", "Probes"
"""Of the sections that all tasks share."""


@dataclass(frozen=True)
class Point:
    row: str
    value: float
    low: float | None = None
    high: float | None = None
    name: str | None = None
    """Whose figure it is, where its series has many owners."""

    @classmethod
    def of(cls, row: str, value: Estimate | float) -> "Point":
        return cls(row, value.mean, *value.ends) if isinstance(value, Estimate) else cls(row, value)


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]
    mark: Literal["run", "blind", "published", "human"] = "run"
    run: int | None = None
    """The place of the run that it belongs to, which gives it a colour and a lane in each row."""


@dataclass(frozen=True)
class Chart:
    """Figures along a horizontal scale, in named rows."""

    title: str
    rows: Sequence[str]
    series: Sequence[Series]
    lines: Sequence[tuple[float, str]] = ()
    """Levels that hold for all rows, with their names."""
    span: tuple[float, float] = (0, 100)
    """The scale reaches at least this far."""
    about: str = ""
    """How to read it."""


@dataclass(frozen=True)
class Spot:
    """A named place in a plot. Each coordinate is a value, and then the two ends of its interval."""

    name: str
    across: Sequence[float | None]
    up: Sequence[float | None]


@dataclass(frozen=True)
class Spots:
    """Those of one run."""

    name: str
    points: Sequence[Spot]
    run: int


@dataclass(frozen=True)
class Plot:
    """One figure against another in the same unit, with a line where the two are equal."""

    title: str
    axes: tuple[str, str]
    """The names of the horizontal one and the vertical one."""
    series: Sequence[Spots]
    about: str = ""


@dataclass(frozen=True)
class Curves:
    """Lines of one figure against another."""

    title: str
    axes: tuple[str, str]
    """The names of the horizontal one and the vertical one."""
    curves: Sequence[tuple[str, Sequence[tuple[float, float]]]]
    """Each one's name and points."""
    about: str = ""


@dataclass(frozen=True)
class Score:
    """A figure at the top of the page."""

    name: str
    figure: Figure
    link: Link | None = None
    bar: bool = False
    """Whether it is on a scale from 0 to 100, and so is drawn too."""
    blind: float | None = None
    remark: str = ""
    remark_link: Link | None = None


@dataclass(frozen=True)
class Card:
    """A game at the top of the page, with a picture from one of the parts that its scores link to."""

    title: str
    scores: Sequence[Score]
    note: str = ""


@dataclass(frozen=True)
class Section:
    title: str
    about: str = ""
    tables: Sequence[Table] = ()
    charts: Sequence[Chart | Plot | Curves] = ()
    details: Sequence[Table] = ()
    """Tables that the page keeps folded until they are asked for, such as those whose figures a card or a chart has."""
    opening: str = ""
    """For the top of the page: what its scores there mean."""
    headlines: Sequence[Score] = ()
    """Its scores over all the games."""
    cards: Sequence[Card] = ()

    def joined(self, other: "Section") -> "Section":
        """With the content of another that has its title."""
        return replace(
            self,
            tables=[*self.tables, *other.tables],
            charts=[*self.charts, *other.charts],
            details=[*self.details, *other.details],
            headlines=[*self.headlines, *other.headlines],
            cards=[*self.cards, *other.cards],
        )
