"""What a terminal shows: one table of scores, and only the notes that apply. The report has the rest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from vsagents.episodes.setting import AGENT
from vsagents.report.notices import marks_of, notices, notices_of_all, unfinished
from vsagents.report.run import Run, having, tasks_of
from vsagents.report.sections.leaderboard import apart_notes, placings
from vsagents.report.sections.task_table import overall_label
from vsagents.report.standings import Standings, standings
from vsagents.stats import intervals
from vsagents.tasks import TASKS
from vsagents.tasks.base import Task
from vsagents.tasks.compare import Comparison
from vsagents.tasks.results import RunResults
from vsagents.tasks.rows import INTERVAL, Mean, Row
from vsagents.tasks.tables import Cell, Figure, Table
from vsagents.tasks.task_results import TaskResults, in_order

_WHO = (f"{AGENT} spec", f"{AGENT} file")
_MOST_SETTINGS = 6


def summary(results: RunResults) -> Table:
    """Of one run of any kind."""
    if found := results.crossplay or results.mementos or results.study:
        table = found.summary(results.agent)
    elif len(results.tasks) == 1:
        ((name, only),) = results.tasks.items()
        table = _one_task(TASKS[name], only)
    else:
        table = _several_tasks(results)
    return replace(table, notes=[*table.notes, *notices(results)])


def summaries(runs: Sequence[Run], comparisons: Mapping[int, Comparison]) -> Iterator[Table]:
    """Several runs of `vsenvs eval` share one ranking."""
    if comparisons:
        yield _ranking(runs, comparisons)
    for results in (run.results for run in runs if not (comparisons and run.results.tasks)):
        table = summary(results)
        yield replace(table, notes=[*table.notes, *unfinished(results)])


def score_in(results: TaskResults[Row], game: str) -> Cell:
    """Or what is known in its place."""
    if row := results.rows.get(game):
        return Figure.of(row.score, marks=marks_of(row), same=row.same)
    if not (status := results.games.get(game)):
        return ""
    if status.mean_return is not None:
        return f"return {Figure(status.mean_return, 2)}, no anchors yet"
    return f"{status.finished} of {status.planned} done"


def overall_of(task: Task[Any, Any], results: TaskResults[Row]) -> Mean | None:
    """None where it would only repeat one game's score."""
    return overall if not task.probe and len((overall := results.overall()).games) > 1 else None


def mean_score(mean: Mean) -> Figure:
    return Figure.of(mean.score, marks=marks_of(mean))


def _split(score: Cell) -> list[Cell]:
    return [score.alone, score.interval] if isinstance(score, Figure) else [score, ""]


def _one_task(task: Task[Any, Any], results: TaskResults[Row]) -> Table:
    beside = {game: row.companions(results.games[game].in_overall) for game, row in results.rows.items()}
    columns = list(dict.fromkeys(heading for each in beside.values() for heading in each))
    rows = [
        [game, *_split(score_in(results, game)), *(beside.get(game, {}).get(heading, "") for heading in columns)]
        for game in results.games
    ]
    if overall := overall_of(task, results):
        means = {
            each.heading: Figure.of(overall.value(each)).alone for each in task.row_type.columns() if each.averaged
        }
        rows.append([overall_label(len(overall.games)), *_split(mean_score(overall))])
        rows[-1] += [means.get(heading, "") for heading in columns]
    scale = f" ({', '.join(f'{name} = {level:g}' for level, name in task.lines)})" * bool(task.lines)
    title = f"{task.title}: {_who(results.agent, [results])}{scale}"
    return Table(title, ["Game", "Score", INTERVAL, *columns], rows)


def _several_tasks(results: RunResults) -> Table:
    tasks = {TASKS[name]: found for name, found in results.tasks.items()}
    games = in_order(game for found in tasks.values() for game in found.games)
    rows = [[game, *(score_in(found, game) for found in tasks.values())] for game in games]
    if any(overalls := [overall_of(task, found) for task, found in tasks.items()]):
        rows.append(["overall", *(mean_score(each) if each else "" for each in overalls)])
    # A scale with no zero of its own is read against what can be had without looking.
    floors = [None if task.lines else Mean.of(found.rows).blind for task, found in tasks.items()]
    if any(floors):
        rows.append(["blind, never looking", *("" if each is None else Figure(each) for each in floors)])
    title = f"Scores with 95% intervals: {_who(results.agent, list(tasks.values()))}"
    return Table(title, ["Game", *(task.title for task in tasks)], rows)


def _who(agent: str, tasks: Sequence[TaskResults[Row]]) -> str:
    seeds = max((row.seeds or 1 for found in tasks for row in found.rows.values()), default=1)
    names = {each.benchmark for found in tasks for each in found.games.values()}
    fixed = names.pop() if len(names) == 1 else None
    return agent + f", over {seeds} seeds" * (seeds > 1) + f", on the fixed benchmark {fixed}" * bool(fixed)


def _ranking(runs: Sequence[Run], comparisons: Mapping[int, Comparison]) -> Table:
    """In the tasks that runs have in common, if there are any."""
    rows: list[list[Cell]] = []
    notes: list[str] = []
    shared = [task for task in tasks_of(runs) if len(having(runs, task)) > 1]
    for found in (standings(runs, task) for task in shared or tasks_of(runs)):
        for games in _compared_on(found):
            what = f"{found.task.title}, {games[0] if len(games) == 1 else f'{len(games)} games'}"
            for at, each in enumerate(placings(found, games)):
                gain = _gain(comparisons.get(each.place), found, games)
                rows.append([what * (not at), each.label, each.rank, each.score, gain])
                notes += _pairing(comparisons.get(each.place), found, games)
        notes += apart_notes(found)
    notes += notices_of_all([run.results for run in runs if run.results.tasks])
    notes += filter(None, map(_other_settings, comparisons.values()))
    columns = ["Task", "Run", "Rank", "Score", "Paired difference"]
    title = f"Scores with 95% intervals, and each run's difference from {next(iter(comparisons.values())).first}"
    return Table(title, columns, rows, list(dict.fromkeys(notes)), words=2)


def _compared_on(found: Standings) -> list[Sequence[str]]:
    """The games of each ranking. Where only one run has the overall, they are those that all have finished."""
    common = [game for game, contest in found.games.items() if contest.rows.keys() >= found.labels.keys()]
    if len(found.overall.rows) < 2 and common and not found.task.probe:
        return [common]
    return [found.counted] if found.counted else [[game] for game in found.games]


def _pairing(comparison: Comparison | None, found: Standings, games: Sequence[str]) -> Iterator[str]:
    """Why a run's difference is missing, or is not that of the scores."""
    if comparison is None:
        return
    paired = comparison.tasks.get(found.task.name, {})
    reasons = (paired[game].unpaired for game in games if game in paired)
    yield from (f"{comparison.second} cannot be paired with {comparison.first}: {why}." for why in reasons if why)
    if any(name == f"{found.task.name}/{game} planned" for name, *_ in comparison.settings for game in games):
        yield "The runs differ in size. A paired difference is only over the episodes or questions that both had."


def _gain(comparison: Comparison | None, found: Standings, games: Sequence[str]) -> Cell:
    paired = comparison.tasks.get(found.task.name, {}) if comparison else {}
    gains = [gain for game in games if game in paired and (gain := paired[game].difference)]
    return Figure.of(intervals.average(gains)) if len(gains) == len(games) else ""


def _other_settings(comparison: Comparison) -> str:
    """Those of the run, and those that both agents have. That the agents differ is what a comparison is for."""
    names = [
        name
        for name, *values in comparison.settings
        if "/" not in name and name not in _WHO and not (name.startswith(f"{AGENT} ") and None in values)
    ]
    listed = ", ".join(names[:_MOST_SETTINGS]) + ", and more" * (len(names) > _MOST_SETTINGS)
    return f"{comparison.second} differs from {comparison.first} in {listed}." * bool(names)
