"""Each task that has an overall score, by game and by family, for one run or several side by side."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from vsagents.log.records import Json
from vsagents.report.run import Run, having
from vsagents.report.sections.cards import headlines
from vsagents.report.sections.differences import paired_table
from vsagents.report.sections.leaderboard import leaderboard
from vsagents.report.sections.task_table import OVERALL, overall_label, task_table
from vsagents.report.standings import Standings
from vsagents.stats.intervals import Estimate
from vsagents.tasks.base import Task
from vsagents.tasks.compare import Comparison, Entry
from vsagents.tasks.episodes.unit import plays_episodes
from vsagents.tasks.rows import FLAG, INTERVAL, Column, Mean, Row, figures, headings, score_column
from vsagents.tasks.sections import Chart, Point, Section, Series
from vsagents.tasks.tables import Cell, Figure, Table
from vsagents.tasks.task_results import TaskResults, in_order

Found = TypeVar("Found", covariant=True)
_SCORE = replace(score_column(), name="score")
_RANDOM, _BLIND = Column("Random", name="chance"), Column("Blind", name="blind")


@dataclass(frozen=True)
class Line(Generic[Found]):
    """What one run has in one row of a chart or a table."""

    place: int
    """The run's, in the report."""
    group: str
    """The game, the family or the overall. The rows of one group stay together."""
    name: str
    found: Found
    games: Sequence[str] = ()
    """Of a mean, the games that it covers."""


def score_section(
    task: Task[Any, Any],
    runs: Sequence[Run],
    comparisons: Mapping[int, Comparison],
    ranked: Standings | None,
    on_cards: bool,
) -> Section:
    """`ranked` is given where several runs have the task. If it is `on_cards`, the table of its scores is folded."""
    results = having(runs, task)
    labels = {place: each.agent for place, each in results.items()}
    paired = {place: each for place, each in comparisons.items() if task.name in each.tasks}
    games = _by_setting(task, runs, results)
    families, sets = _kept_apart([line for place, each in results.items() for line in _means(place, each)])
    charts = [
        *(_further_chart(column, labels, games, task) for column in task.row_type.columns() if column.chart),
        *([_difference_chart(task.name, paired)] if paired else []),
    ]
    own = [task_table(task, each) for each in results.values()]
    scores, *others = [leaderboard(ranked), _side_by_side(task, results, games), *own] if ranked else own
    others.append(_family_table(task.title, labels, families, sets))
    others += [paired_table(each, task.name) for each in paired.values()]
    charts, others = [chart for chart in charts if chart.rows], [table for table in others if table.rows]
    if not on_cards:
        return Section(task.title, task.description, [scores], charts, others)
    top = list(headlines(task, runs, ranked))
    return Section(task.title, charts=charts, details=[scores, *others], opening=task.description, headlines=top)


def _by_setting(task: Task[Any, Any], runs: Sequence[Run], results: Mapping[int, TaskResults[Row]]) -> list[Line[Row]]:
    """Where the runs did not play a game alike, each setting is named, and so has a row of its own."""
    settings: dict[str, dict[int, Json]] = defaultdict(dict)
    for place, each in results.items():
        folder = runs[place].folder
        manifest = folder.manifest
        for game in (game for game, row in each.rows.items() if row.score):
            conditions = Entry(folder, manifest, task, game).conditions
            settings[game][place] = {"version": each.games[game].version, **conditions}
    lines = []
    for game, by_run in settings.items():
        for place, own in by_run.items():
            apart = [f"{key} {own[key]}" for key in own if any(each.get(key) != own[key] for each in by_run.values())]
            name = f"{game} ({', '.join(apart)})" if apart else game
            lines.append(Line(place, game, name, results[place].rows[game]))
    return sorted(lines, key=lambda line: line.place)


def _means(place: int, results: TaskResults[Row]) -> list[Line[Mean]]:
    lines = [
        Line(place, family, f"{family}, {len(mean.games)} game{'s' * (len(mean.games) != 1)}", mean, mean.games)
        for family, mean in results.families().items()
    ]
    overall = results.overall()
    lines.append(Line(place, OVERALL, overall_label(len(overall.games)), overall, overall.games))
    return [line for line in lines if line.games]


def _kept_apart(lines: Sequence[Line[Found]]) -> tuple[list[Line[Found]], list[str]]:
    """Means over different games never share a row. Those of one name get a set's number, which a note explains."""
    covered = defaultdict(set)
    for line in lines:
        covered[line.name].add(frozenset(line.games))
    numbers: dict[frozenset[str], int] = {}

    def numbered(line: Line[Found]) -> Line[Found]:
        return replace(line, name=f"{line.name} (set {numbers.setdefault(frozenset(line.games), len(numbers) + 1)})")

    lines = [numbered(line) if len(covered[line.name]) > 1 else line for line in lines]
    sets = [f"Set {number} is {', '.join(in_order(sorted(games)))}." for games, number in numbers.items()]
    return lines, ["Means over different games stand in different rows, and cannot be compared.", *sets] * bool(sets)


def _names(lines: Iterable[Line[Any]]) -> list[str]:
    """Of the rows, with the overall last."""
    groups = {line.name: line.group for line in lines}
    order = in_order(groups.values())
    return sorted(groups, key=lambda name: (groups[name] == OVERALL, order.index(groups[name])))


def _series(
    labels: Mapping[int, str], lines: Sequence[Line[Found]], value: Callable[[Found], Estimate | float | None]
) -> list[Series]:
    """One for each run that has any value."""
    points = defaultdict(list)
    for line in lines:
        if (found := value(line.found)) is not None:
            points[line.place].append(Point.of(line.name, found))
    return [Series(labels[place], each, run=place) for place, each in points.items()]


def _of(column: Column) -> Callable[[Row | Mean], Estimate | float | None]:
    return lambda row: row.value(column)


def _further_chart(
    column: Column, labels: Mapping[int, str], games: Sequence[Line[Row]], task: Task[Any, Any]
) -> Chart:
    lines = [line for line in games if line.found.value(column) is not None]
    return Chart(column.heading, _names(lines), _series(labels, lines, _of(column)), task.lines[:1], about=column.chart)


def _difference_chart(task: str, comparisons: Mapping[int, Comparison]) -> Chart:
    found = []
    for place, comparison in comparisons.items():
        counted, overall = comparison.overall(task)
        found += [Line(place, game, game, each.difference, [game]) for game, each in comparison.tasks[task].items()]
        found.append(Line(place, OVERALL, overall_label(len(counted)), overall.difference, counted))
    lines, sets = _kept_apart([line for line in found if line.found])
    series = _series({place: each.second for place, each in comparisons.items()}, lines, lambda difference: difference)
    about = (
        "Each run's score minus the first run's, on the same episodes or questions. Where a bar crosses the line, the "
        "difference may be chance. Unlike the leaderboard, these bars make no allowance for the number of comparisons."
    )
    title = f"Difference from {comparison.first}"
    return Chart(title, _names(lines), series, ((0, "the same"),), (-10, 10), " ".join([about, *sets]))


def _side_by_side(task: Task[Any, Any], results: Mapping[int, TaskResults[Row]], games: Sequence[Line[Row]]) -> Table:
    found, names = {(line.name, line.place): line.found for line in games}, _names(games)

    def cells(row: Row | None) -> list[Cell]:
        score = Figure.of(row.score, same=row.same) if row else Figure()
        return [replace(score.alone, marks="!" * bool(row and row.flagged)), score.interval]

    columns = [name for each in results.values() for name in (each.agent, INTERVAL)]
    rows = [[name, *(cell for place in results for cell in cells(found.get((name, place))))] for name in names]
    notes = [FLAG] * any(row.flagged for row in found.values())
    for each in results.values():
        if each.talk and plays_episodes(task):
            notes.append(
                f"{each.agent} was played with talk of up to {each.talk} characters, and has no overall score."
            )
    for name in names:
        notes += dict.fromkeys(note for line in games if line.name == name for note in line.found.caveats(name))
    return Table(f"{task.title}, side by side", ["Game", *columns], rows, notes)


def _family_table(title: str, labels: Mapping[int, str], families: Sequence[Line[Mean]], sets: Sequence[str]) -> Table:
    columns = [
        _SCORE,
        *(each for each in (_RANDOM, _BLIND) if any(line.found.value(each) is not None for line in families)),
    ]
    rows: list[list[Cell]] = [
        [name, labels[line.place], *figures(columns, line.found)]
        for name in _names(families)
        for line in families
        if line.name == name
    ]
    legend = "Score: the mean over the family's games, which weigh equally."
    legend += " Random: what random answers score." * (_RANDOM in columns)
    return Table(f"{title}, by family", ["Family", "Run", *headings(columns)], rows, [legend, *sets], words=2)
