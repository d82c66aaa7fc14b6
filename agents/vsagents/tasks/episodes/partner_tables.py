"""What the partners task finds in a game, and shows beside its scores: each partner, ratings, and who earned what."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from vsagents.anchors.scale import Anchor
from vsagents.episodes.review import stored_game
from vsagents.log.records import Json
from vsagents.stats.intervals import Estimate
from vsagents.stats.ratings import Rating
from vsagents.tasks.rows import (
    FLAGGED,
    INTERVAL,
    Column,
    Episodes,
    Measures,
    Row,
    figures,
    headings,
    legend,
    score_column,
)
from vsagents.tasks.sections import Plot, Section, Spot, Spots
from vsagents.tasks.tables import RATING_NOTE, Cell, Figure, Link, Table, rating_cells, rating_figure
from vsagents.tasks.task_results import TaskResults, in_order, talk_notes

_OwnReturn = Annotated[
    Estimate, Column("Own return", "what the agent earned per episode.", places=2), Field(alias="return")
]
_WORST = Column("Worst", "the lowest score beside any one partner.", interval=INTERVAL, averaged=True)
_ENDS = (
    "Random: what random play earns beside this partner. Best reply: what the best play that we know earns beside it."
)


class PartnerRow(Measures):
    """Beside one partner."""

    episodes: Episodes
    score: Annotated[
        Estimate | None, score_column("the agent's own return, on a scale from Random (0) to Best reply (100).")
    ]
    mean_return: _OwnReturn
    partner_return: Annotated[
        Estimate, Column("Partner's return", "what the partner earned.", places=2, interval=INTERVAL)
    ]
    held_out: bool
    reply: str
    exact_reply: bool
    anchors: dict[str, Anchor]
    """Of "random" and of "reply"."""


class PartnersRow(Row):
    episodes: Episodes
    distinct: int
    score: Annotated[
        Estimate | None,
        score_column("the mean over the partners, where 0 is random play and 100 is our best reply to each."),
    ]
    worst: Annotated[Estimate | None, _WORST]
    worst_partner: str | None
    held_out_score: Estimate | None
    mean_return: _OwnReturn
    partner_return: Annotated[
        Estimate, Column("Partners' return", "what its partners earned.", places=2, interval=INTERVAL)
    ]
    rating: float | None = None
    rating_low: float | None = None
    rating_high: float | None = None
    by_partner: dict[str, PartnerRow]

    @property
    def rated(self) -> Rating | None:
        """Where the partners are a ladder."""
        return None if self.rating is None else Rating(self.rating, self.rating_low, self.rating_high)

    def remarks(self) -> dict[str, object]:
        return {
            FLAGGED: self.flagged,
            "Each partner was met in one seat only (--episodes 2 plays both)": self.episodes == len(self.by_partner),
            "No score, as no reply does better than random play in this setting": self.score is None,
        }

    def caveats(self, game: str) -> list[str]:
        unscored = ", ".join(name for name, each in self.by_partner.items() if each.score is None)
        left_out = f"Left out of the score in {game}, as no reply beats random play there: {unscored}."
        return [left_out] if unscored and self.score else []

    def companions(self, in_overall: bool) -> dict[str, Cell]:
        found: dict[str, Cell] = {}
        if self.worst_partner and len(self.by_partner) > 1:
            found = {"Worst": Figure.of(self.worst).alone, "Worst partner": self.worst_partner}
        unequal = self.partner_return.mean != self.mean_return.mean and not self.rated
        if self.score is None or not in_overall or unequal:
            found["Own return"] = Figure(self.mean_return.mean, 2)
        if unequal:
            found["Partners' return"] = Figure(self.partner_return.mean, 2)
        return found | ({"Rating": rating_figure(self.rated)} if self.rated else {})

    def weak_spot(self, setting: Json) -> tuple[str, int] | None:
        if not (name := self.worst_partner) or len(self.by_partner) < 2:
            return None
        habit = partner_habits(setting).get(name, "")
        return f"Worst beside {name} ({Figure.of(self.worst).alone}). {habit}".strip(), self.first_episode(name)

    def first_episode(self, partner: str) -> int:
        """The first round meets each partner in turn, once with each of the agent's seeds."""
        return list(self.by_partner).index(partner) * (self.seeds or 1)


def partner_habits(settings: Json) -> dict[str, str]:
    """How each partner of a stored game plays. Empty where this program lacks the game."""
    with contextlib.suppress(ValueError, ImportError):
        return {partner.name: partner.about for partner in stored_game(settings).game.protocol.partners}
    return {}


def partner_section(task: str, title: str, runs: Mapping[int, TaskResults[PartnersRow]]) -> Section:
    """A plot for each game. The tables by partner are folded, unless there is just one."""
    runs = {place: results for place, results in runs.items() if results.rows}
    plots = [_plot(game, runs) for game in in_order(game for results in runs.values() for game in results.rows)]
    ratings = [table for table in map(_ratings, runs.values()) if table.rows]
    each = [
        _by_partner(results, game, Link(place, f"{task}/{game}"))
        for place, results in runs.items()
        for game in results.rows
    ]
    shown, folded = (each, []) if len(each) == 1 else ([], each)
    return Section(title, tables=[*ratings, *shown], charts=plots, details=folded)


def _label(name: str, row: PartnerRow) -> str:
    return name + " *" * row.held_out


def _by_partner(results: TaskResults[PartnersRow], game: str, part: Link) -> Table:
    row, columns = results.rows[game], PartnerRow.columns()
    rows: list[list[Cell]] = [
        [_label(name, each), *figures(columns, each), *(Figure(anchor.mean, 2) for anchor in each.anchors.values())]
        for name, each in row.by_partner.items()
    ]
    notes = [f"{legend(columns)} {_ENDS}", *talk_notes(results.talk)]
    if any(each.held_out for each in row.by_partner.values()):
        unseen = Figure.of(row.held_out_score)
        notes.append(f"* Held out for testing, so do not train with it. Beside these alone, the score is {unseen}.")
    habits = partner_habits(results.games[game].to_json())
    notes += [f"{name}: {habits[name]}" for name in row.by_partner if habits.get(name)]
    links = {(place, 0): replace(part, index=row.first_episode(name)) for place, name in enumerate(row.by_partner)}
    worst = [place for place, name in enumerate(row.by_partner) if name == row.worst_partner]
    titles = ["Partner", *headings(columns), "Random", "Best reply"]
    return Table(f"Beside each partner in {game}: {results.agent}", titles, rows, notes, stressed=worst, links=links)


def _ratings(results: TaskResults[PartnersRow]) -> Table:
    rows: list[list[Cell]] = [[game, *rating_cells(row.rated)] for game, row in results.rows.items() if row.rated]
    notes = [f"{RATING_NOTE} Each is pinned to its game's ladder, whose first rung is at 0.", *talk_notes(results.talk)]
    return Table(f"Ratings: {results.agent}", ["Game", "Rating", INTERVAL], rows, notes)


def _plot(game: str, runs: Mapping[int, TaskResults[PartnersRow]]) -> Plot:
    series = [
        Spots(results.agent, [_spot(name, row) for name, row in results.rows[game].by_partner.items()], place)
        for place, results in runs.items()
        if game in results.rows
    ]
    about = "Each spot is one partner. On the dashed line both earned the same, and above it the partner earned more."
    return Plot(f"Who earned what in {game}", ("The agent's return", "The partner's return"), series, about)


def _spot(name: str, row: PartnerRow) -> Spot:
    own, partners = ((each.mean, *each.ends) for each in (row.mean_return, row.partner_return))
    return Spot(_label(name, row), own, partners)
