"""A table of words and numbers. A number stays one until the format that shows it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from vsagents.stats.intervals import Estimate
from vsagents.stats.ratings import Rating
from vsagents.terminal import printable


@dataclass(frozen=True)
class Figure:
    """A value, an interval, both or neither. `str` gives it as people read it."""

    value: float | None = None
    places: int = 1
    low: float | None = None
    high: float | None = None
    share: bool = False
    """Whether it runs from 0 to 1, and is read in percent."""
    marks: str = ""
    """Signs that the table's notes explain."""
    bold: bool = False
    same: int | None = None
    """The number of its episodes, if they only repeated each other. People read that in place of the interval."""

    @classmethod
    def of(cls, value: Estimate | float | None, places: int = 1, **style: Any) -> "Figure":
        if isinstance(value, Estimate):
            return cls(value.mean, places, *value.ends, **style)
        return cls(value, places, **style)

    @property
    def alone(self) -> "Figure":
        """Without its interval."""
        return replace(self, low=None, high=None)

    @property
    def interval(self) -> "Figure":
        return replace(self, value=None)

    def __str__(self) -> str:
        interval = "" if self.low is None else f"{self._text(self.low)} to {self._text(self.high)}"
        interval = interval and (f"the same in all {self.same:,} episodes" if self.same else interval)
        if self.value is None:
            return interval or "-"
        value = self._text(self.value)
        return " ".join(filter(None, (value, interval and f"({interval})", self.marks)))

    @property
    def lines(self) -> tuple[str, str]:
        """The value with its marks, and the interval, for a table that sets one above the other."""
        under = f"same in all {self.same:,}" if self.same else str(self.interval)
        return str(self.alone), "" if self.low is None else under

    def _text(self, number: float | None) -> str:
        return f"{number:z,.{self.places}{'%' if self.share else 'f'}}"


RATING_NOTE = (
    "Rating: strength on the Elo scale, from a Bradley-Terry fit. A lead of 400 points means odds of ten to one. "
    "The ladder is a fixed series of our baselines, from weak to strong, and each of them is a rung."
)
Cell: TypeAlias = str | Figure


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def name_of(title: str) -> str:
    """What `--table` and `--figure` call something with this title."""
    return "_".join(re.findall(r"[^\W_]+", one_line(title).lower().replace("'", "")))


def count(value: float | None) -> Figure:
    return Figure(value, 0)


def rating_cells(rating: Rating) -> list[Cell]:
    """A rating and its interval, in a cell each."""
    return [Figure(rating.rating, 0), _open_interval(rating) or rating_figure(rating).interval]


def rating_figure(rating: Rating) -> Figure:
    if words := _open_interval(rating):
        return Figure(rating.rating, 0, marks=f"({words})")
    return Figure(rating.rating, 0, rating.rating_low, rating.rating_high)


def _open_interval(rating: Rating) -> str:
    """In words. There is no upper end for a player that won every game."""
    low, high = rating.rating_low, rating.rating_high
    if low is not None and high is not None:
        return ""
    return "any" if low == high else f"{high:z.0f} or less" if low is None else f"{low:z.0f} or more"


@dataclass(frozen=True)
class Link:
    """A place in the page's replay."""

    run: int
    """By its place in the report."""
    part: str
    index: int | None = None
    """Of an episode or a question. By default the part's first."""
    step: int = 0


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    words: int = 1
    """How many columns, from the left, hold words. The rest are set to the right, as numbers are."""
    stressed: Sequence[int] = ()
    """The places of the rows that a page makes stand out."""
    shaded: bool = False
    """Whether a page shades each figure by its value, as in a matrix."""
    stacked: bool = False
    """Whether each interval goes under its value where a format can do that, to save width."""
    links: Mapping[tuple[int, int], Link] = field(default_factory=dict)
    """By row and column: where a click on a cell leads in a page."""

    @property
    def text_rows(self) -> list[list[str]]:
        return [list(map(str, row)) for row in self.rows]
