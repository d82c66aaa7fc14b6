"""One run's scores in one task, by game."""

from collections.abc import Iterator
from typing import Any

from vsagents.report.notices import remarks_on
from vsagents.tasks.base import Task
from vsagents.tasks.episodes.unit import plays_episodes
from vsagents.tasks.rows import Row, figures, headings, legend
from vsagents.tasks.tables import Cell, Table
from vsagents.tasks.task_results import TaskResults
from vsenvs import GAMES

OVERALL = "overall"


def overall_label(games: int) -> str:
    return f"{OVERALL}, {games} of {len(GAMES)}"


def task_table(task: Task[Any, Any], results: TaskResults[Row]) -> Table:
    columns = [
        column
        for column in task.row_type.columns()
        if column.in_table and (not column.optional or any(row.value(column) for row in results.rows.values()))
    ]
    columns = [each for each in columns if each.name != "seeds" or any(row.by_seed for row in results.rows.values())]
    rows: list[list[Cell]] = []
    for game, status in results.games.items():
        if row := results.rows.get(game):
            rows.append([game + " !" * bool(row.flagged) + " ‡" * (row.seeds == 1), *figures(columns, row)])
        elif status.mean_return is not None:
            known = {"episodes": status.finished, "mean_return": status.mean_return}
            rows.append(
                [f"{game} (no anchors yet)", *(cell for each in columns for cell in each.figures(known.get(each.name)))]
            )
        else:
            rows.append([f"{game} (unfinished)", f"{status.finished} of {status.planned}", *figures(columns[1:], None)])
    if not task.probe and (overall := results.overall()).games:
        rows.append([overall_label(len(overall.games)) + " !" * bool(overall.flagged), *figures(columns, overall)])
    notes = [legend(columns), *_notes(results, results.talk if plays_episodes(task) else 0)]
    who = "the answer key" if any(each.from_key for each in results.games.values()) else results.agent
    return Table(f"{task.title}: {who}", ["Game", *headings(columns)], rows, notes)


def _notes(results: TaskResults[Row], talk: int) -> Iterator[str]:
    named, games = remarks_on(results.rows.items(), asides=True), results.games.items()
    why = (
        f"were played with talk of up to {talk} characters"
        if talk
        else f"were played in real time, at {results.tick:g} seconds a step"
        if results.tick
        else "are extra games, or have other options or partners"
    )
    named[f"Not in the overall score, because they {why}"] = [game for game, each in games if not each.in_overall]
    named["From the train split, so no score of the benchmark"] = [game for game, each in games if each.split]
    yield from (f"{remark}: {', '.join(each)}." for remark, each in named.items() if each)
    for name in dict.fromkeys(each.benchmark for _, each in games if each.benchmark):
        whole = [game for game, each in games if each.benchmark == name]
        yield f"This is the fixed benchmark {name}" + ("." if len(whole) == len(games) else f" in {', '.join(whole)}.")
    for game, row in results.rows.items():
        yield from (*row.caveats(game), *row.notes(game))
