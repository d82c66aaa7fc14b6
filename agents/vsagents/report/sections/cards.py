"""The scores that the page opens on: a card for each game, and each task's overall."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from vsagents.report.run import Run, having
from vsagents.report.sections.leaderboard import placings
from vsagents.report.standings import Standings
from vsagents.report.summary import mean_score, overall_of, score_in
from vsagents.tasks.base import Task
from vsagents.tasks.rows import Row
from vsagents.tasks.sections import Card, Score
from vsagents.tasks.tables import Figure, Link
from vsagents.tasks.task_results import TaskResults, in_order
from vsenvs import GAMES

_NAMED = 3
"""An overall names the games that it covers, if they are at most so many."""


def game_cards(
    runs: Sequence[Run], tasks: Sequence[Task[Any, Any]], ranked: Mapping[str, Standings], several: bool
) -> list[Card]:
    """With `several` runs to compare, each line of a card is a run, the best first. Otherwise each is a task."""
    games: dict[str, list[Score]] = {}
    for task in tasks:
        results, found = having(runs, task), ranked.get(task.name)
        for game in in_order(game for each in results.values() for game in each.games):
            name = task.title * (len(tasks) > 1)
            scores = {
                place: _score(each.agent if several else name, each, Link(place, f"{task.name}/{game}"), game)
                for place, each in results.items()
                if game in each.games
            }
            games.setdefault(game, []).extend(_in_rank(scores, found, game) if found else scores.values())
    return [Card(game, games[game]) for game in in_order(games)]


def _score(name: str, results: TaskResults[Row], link: Link, game: str) -> Score:
    figure, row, status = score_in(results, game), results.rows.get(game), results.games[game]
    if row is None or isinstance(figure, str):
        return Score(name, Figure(), link, remark=f"So far: {figure}.")
    if spot := row.weak_spot(status.to_json()):
        return Score(name, figure, link, True, row.blind, spot[0], replace(link, index=spot[1]))
    beside = {} if row.score and status.in_overall else row.companions(status.in_overall)
    remark = " ".join(f"{heading}: {cell}." for heading, cell in beside.items() if heading != "Blind")
    return Score(name, figure, link, bar=True, blind=row.blind, remark=remark)


def _in_rank(scores: Mapping[int, Score], found: Standings, game: str) -> Iterator[Score]:
    apart = found.games[game].apart
    for each in (each for each in placings(found, [game]) if each.place in scores):
        score = scores[each.place]
        if each.score.value is None:
            yield score
        else:
            why = f"Not ranked: {apart[each.place]}. " if each.place in apart else "Leads beyond chance. " * each.leads
            yield replace(score, remark=f"{why}{score.remark}".strip())


def headlines(task: Task[Any, Any], runs: Sequence[Run], found: Standings | None) -> Iterator[Score]:
    """None where the overall is of one game, since its card has that."""
    if found and len(found.counted) > 1:
        for each in placings(found, found.counted):
            rank = "Not ranked" if each.rank == "-" else f"Rank {each.rank}"
            yield Score(each.label, each.score, bar=True, remark=f"{rank}, over {_covered(found.counted)}.")
    for results in () if found else having(runs, task).values():
        if overall := overall_of(task, results):
            figure = mean_score(overall)
            name = results.agent * (len(runs) > 1)
            yield Score(name, figure, bar=True, blind=overall.blind, remark=f"Overall, in {_covered(overall.games)}.")


def _covered(games: Sequence[str]) -> str:
    if len(games) <= _NAMED:
        return ", ".join(games)
    return f"all {len(GAMES)} games" if set(games) == set(GAMES) else f"{len(games)} games"
