"""An agent that is several trainings of one method: the score of each by itself."""

from collections.abc import Sequence

from vsagents.report.run import Run
from vsagents.stats.intervals import Estimate
from vsagents.tasks import TASKS
from vsagents.tasks.rows import INTERVAL
from vsagents.tasks.sections import Chart, Point, Section, Series
from vsagents.tasks.tables import Cell, Figure, Table

_ABOUT = "Each network by itself. The score at the top is their mean, and its interval allows for their spread."


def seeds_section(runs: Sequence[Run]) -> Section:
    charts, tables = [], []
    for place, run in enumerate(runs):
        for name, results in run.results.tasks.items():
            for game, row in results.rows.items():
                own = {seed.rpartition("/")[2]: each for seed, each in (row.by_seed or {}).items() if "score" in each}
                scores = {seed: Estimate.of(each["score"], each["low"], each["high"]) for seed, each in own.items()}
                if scores:
                    title = f"Each seed in {game}, {TASKS[name].title.lower()}: {run.label}"
                    series = Series(run.label, [Point.of(*each) for each in scores.items()], run=place)
                    charts.append(Chart(title, list(scores), [series], TASKS[name].lines))
                    figures = {seed: Figure.of(score) for seed, score in scores.items()}
                    rows: list[list[Cell]] = [[seed, each.alone, each.interval] for seed, each in figures.items()]
                    tables.append(Table(title, ["Network", "Score", INTERVAL], rows))
    return Section("Seeds", _ABOUT, charts=charts, details=tables)
