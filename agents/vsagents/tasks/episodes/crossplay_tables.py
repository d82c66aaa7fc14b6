"""What cross-play finds, and its tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from vsagents.log.records import Json, Record
from vsagents.stats.intervals import Estimate
from vsagents.stats.ratings import Rating
from vsagents.tasks.episodes.conventions import Conventions, Meeting, convention_tables
from vsagents.tasks.rows import INTERVAL, TOO_INVALID, Faults, Measures
from vsagents.tasks.sections import Card, Score, Section
from vsagents.tasks.tables import RATING_NOTE, Cell, Figure, Link, Table, rating_cells, rating_figure
from vsagents.tasks.task_results import talk_notes

Key = TypeVar("Key")
_LONGEST_HEADING = 24
_ABOUT = (
    "Every agent plays with every other, and with itself, on the same seeds. The agent of a row has the first seat, "
    "and the agent of a column has the rest. A stronger shade is a higher return, and a click on it opens the replay."
)
_FLAGGED = f"! Over {TOO_INVALID:.0%} of the pair's moves were invalid and played at random."
_MOST_TIED = 3

PairLinks = Mapping[tuple[str, str], Link]
"""By the names of the first agent and the second."""


class PairRow(Faults):
    complete: Literal[True]
    episodes: int
    distinct: int
    mean_return: Annotated[Estimate, Field(alias="return")]
    """Of the agent in the first seat."""
    other_return: Estimate


class UnfinishedPair(Record):
    complete: Literal[False]
    finished: int
    planned: int


@dataclass(frozen=True)
class RatedAgent(Rating):
    pinned: bool
    """Whether the rating is on the ladder's scale."""
    rung: str | None


class Matrix(Measures):
    """One game. Rows hold the first seat, and columns the rest. A pair that no command named is None."""

    agents: list[str]
    matrix: list[list[Annotated[PairRow | UnfinishedPair, Field(discriminator="complete")] | None]]
    ratings: dict[str, RatedAgent] = Field(default_factory=dict)
    """The best first."""
    rungs: list[str] = Field(default_factory=list)
    conventions: dict[str, Conventions] = Field(default_factory=dict)
    meetings: list[Meeting] = Field(default_factory=list)
    complete: bool
    shared_return: bool
    seats: list[str]
    family: str
    version: str
    options: Json

    def finished(self) -> dict[tuple[str, str], PairRow]:
        return {
            (first, second): cell
            for first, row in zip(self.agents, self.matrix, strict=True)
            for second, cell in zip(self.agents, row, strict=True)
            if isinstance(cell, PairRow)
        }


class CrossplayResults(Measures):
    agents: dict[str, Json]
    """The settings of each."""
    games: dict[str, Matrix]

    def summary(self, name: str) -> Table:
        """All games in one table, for a terminal."""
        agents, rated = list(self.agents), any(game.ratings for game in self.games.values())
        labels, headings = _numbered(agents)
        rows: list[list[Cell]] = []
        for title, game in self.games.items():
            for place, (first, cells) in enumerate(zip(game.agents, game.matrix, strict=True)):
                beside = dict(zip(game.agents, cells, strict=True))
                rating = rating_figure(game.ratings[first]) if first in game.ratings else Figure()
                returns = (_cell(beside.get(second), lambda row: row.mean_return) for second in agents)
                rows.append([title * (not place), labels[agents.index(first)], *[rating] * rated, *returns])
        columns = ["Game", "Agent", *["Rating"] * rated, *headings]
        what, notes = "the return of each row's agent in the first seat, beside each column's", list(self._warnings())
        if len(self.games) == 1:  # the agents' names need the room
            return Table(f"{name} in {rows[0][0]}: {what}", columns[1:], [row[1:] for row in rows], notes)
        return Table(f"{name}: {what}", columns, rows, notes, words=2)

    def _warnings(self) -> Iterator[str]:
        if any(cell.flagged for game in self.games.values() for cell in game.finished().values()):
            yield _FLAGGED
        if loose := [name for name, game in self.games.items() if not all(r.pinned for r in game.ratings.values())]:
            yield f"Ratings that are not pinned to a ladder, and hold within this run alone: {', '.join(loose)}."
        for name, game in self.games.items():
            for agent, row in game.conventions.items():
                if row.over_seeds:
                    own, mixed = (Figure.of(each, 2) for each in (row.self_play, row.cross_play))
                    yield f"In {name}, a seed of {agent} earns {own} beside itself, and {mixed} beside another."

    def section(self, talk: int, links: Mapping[str, PairLinks], run: str | None = None) -> Section:
        """`links` is by game. With `run`, each title says which run it is of."""
        suffix = f", in the run {run}" if run else ""

        def titled(tables: Iterator[Table]) -> list[Table]:
            return [replace(each, title=each.title + suffix, notes=[*talk_notes(talk), *each.notes]) for each in tables]

        return Section(
            "Cross-play",
            _ABOUT,
            titled(table for name, game in self.games.items() for table in _tables(name, game, links[name])),
            details=titled(_ratings(name, game) for name, game in self.games.items() if game.ratings),
            cards=[_card(name + suffix, game, links[name]) for name, game in self.games.items()],
        )


def _card(title: str, game: Matrix, links: PairLinks) -> Card:
    if game.ratings:
        scores = [
            Score(agent, rating_figure(rating), _first_meeting(agent, game, links))
            for agent, rating in game.ratings.items()
        ]
        best = _highest({agent: round(each.rating) for agent, each in game.ratings.items()})
        tie = f" {' and '.join(best)} are tied for first place." * (len(best) > 1)
        return Card(title, scores, f"Ratings, on the Elo scale.{tie}")
    if not game.complete or game.family == "competitive":
        name = "The episodes" if game.complete else "Unfinished"
        return Card(title, [Score(name, Figure(), next(iter(links.values())))])
    others = len(game.seats) - 1
    means = {
        pair: round((row.mean_return.mean + others * row.other_return.mean) / (1 + others), 2)
        for pair, row in game.finished().items()
    }
    pairs = _highest(means)
    scores = [Score(" with ".join(pair), Figure(means[pair], 2), links[pair]) for pair in pairs[:_MOST_TIED]]
    tie = f" {len(pairs)} pairs are tied for it." * (len(pairs) > 1)
    return Card(title, scores, f"The highest return per seat.{tie}")


def _highest(values: Mapping[Key, float]) -> list[Key]:
    most = max(values.values())
    return [key for key, value in values.items() if value == most]


def _first_meeting(agent: str, game: Matrix, links: PairLinks) -> Link | None:
    """With the highest rated of the others that it met."""
    return next((links[agent, other] for other in game.ratings if other != agent and (agent, other) in links), None)


def _tables(name: str, game: Matrix, links: PairLinks) -> Iterator[Table]:
    """One matrix, or two where the seats' returns differ."""
    first, *others = game.seats
    whose = "the team's return" if game.shared_return else f"the return of the row's agent, as {first}"
    yield _matrix(f"Cross-play in {name}: {whose}", game, lambda row: row.mean_return, links)
    if not game.shared_return:
        title = f"Cross-play in {name}: the return of the column's agent, as {' and '.join(others)}"
        yield _matrix(title, game, lambda row: row.other_return, links)
    yield from convention_tables(name, game.conventions, game.meetings)


def _ratings(name: str, game: Matrix) -> Table:
    ratings, notes = game.ratings, [f"{RATING_NOTE} Pinned: whether the rating is on the ladder's scale."]
    rows: list[list[Cell]] = [
        [label, "a rung" if row.rung else "yes" if row.pinned else "no", *rating_cells(row)]
        for label, row in ratings.items()
    ]
    ladder, met = game.rungs, {row.rung for row in ratings.values()} - {None}
    if met:
        notes.append(
            f"Pinned through {len(met)} of the ladder's {len(ladder)} rungs, which keep the ladder's own ratings. "
            "The first rung is at 0."
        )
    if not all(row.pinned for row in ratings.values()):
        notes.append(
            "Not pinned: such ratings have a mean of 0 among the agents that played each other, and cannot be "
            "compared with those of another run."
        )
    if lacking := [rung for rung in ladder if rung not in met]:
        advice = "A rating depends on who was met, so to compare runs, have each meet the whole ladder"
        notes.append(f"{advice}: add --agents {','.join(lacking)}.")
    return Table(f"Ratings in {name}", ["Agent", "Pinned", "Rating", INTERVAL], rows, notes, words=2)


def _numbered(agents: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """The names of the rows and of the columns. Where one is long, the columns have only numbers."""
    if max(map(len, agents), default=0) <= _LONGEST_HEADING:
        return agents, agents
    headings = [f"({place})" for place in range(1, len(agents) + 1)]
    return [f"{heading} {agent}" for heading, agent in zip(headings, agents, strict=True)], headings


def _matrix(title: str, game: Matrix, side: Callable[[PairRow], Estimate], links: PairLinks) -> Table:
    labels, headings = _numbered(game.agents)
    rows = [[label, *(_cell(cell, side) for cell in row)] for label, row in zip(labels, game.matrix, strict=True)]
    places = {agent: place for place, agent in enumerate(game.agents)}
    cells = {(places[one], 1 + places[two]): link for (one, two), link in links.items() if {one, two} <= places.keys()}
    return Table(title, [game.seats[0], *headings], rows, _notes(game), shaded=True, links=cells)


def _cell(cell: PairRow | UnfinishedPair | None, side: Callable[[PairRow], Estimate]) -> Cell:
    if cell is None:
        return "not paired"
    if isinstance(cell, UnfinishedPair):
        return f"unfinished, {cell.finished} of {cell.planned}"
    return Figure.of(side(cell), 2, marks="!" * bool(cell.flagged), same=cell.same)


def _notes(game: Matrix) -> list[str]:
    cells = game.finished().values()
    if not cells:
        return []
    counts = sorted({cell.episodes for cell in cells})
    episodes = f"{counts[0]:,}" if len(counts) == 1 else f"{counts[0]:,} to {counts[-1]:,}"
    notes = [f"Each cell is the mean return of {episodes} episodes, with its 95% interval."]
    if any(cell.flagged for cell in cells):
        notes.append(_FLAGGED)
    if any(None in row for row in game.matrix):
        notes.append("Not paired: no one command has named both agents for this game.")
    return notes
