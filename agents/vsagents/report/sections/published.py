"""Where runs stand on the paper's scale, beside the figures that its authors published."""

import csv
import functools
import statistics
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources

from vsagents.report.run import Run, tasks_of
from vsagents.tasks.rows import PaperScore
from vsagents.tasks.sections import Chart, Point, Section, Series
from vsagents.tasks.tables import Cell, Figure, Table
from vsagents.tasks.task_results import in_order
from vsenvs import GAMES

CREDIT = (
    "Published figures are from Xu et al., VS-Bench, arXiv 2506.02387 v3. They were measured with other pictures and "
    "prompts than ours, so the comparison is a rough one."
)
_NOT_MODELS = ("human", "random")

Scores = Mapping[str, float]
"""By game, and under "overall" where all ten count."""


@functools.cache
def published(task: str) -> dict[str, Scores]:
    """By model, with the paper's human or random row."""
    lines = (resources.files("vsagents.report") / "assets" / "vs_bench_published.csv").read_text("utf-8").splitlines()
    rows = (row for row in csv.DictReader(lines) if row["task"] == task)
    return {row["agent"]: {key: float(row[key]) for key in ("overall", *GAMES)} for row in rows}


def _on_paper_scale(run: Run, task: str) -> dict[str, PaperScore]:
    """By game, for those of the ten that were played as usual."""
    results = run.results.tasks.get(task)
    rows = {game: row for game, row in results.rows.items() if results.games[game].in_overall} if results else {}
    return {game: found for game, row in rows.items() if (found := row.on_paper_scale())}


def paper_scores(run: Run, task: str) -> dict[str, float]:
    """A run has an overall figure, and so a rank, only with all ten games under the paper's preset."""
    scores = {game: each.score for game, each in _on_paper_scale(run, task).items()}
    if all(game in scores and run.results.tasks[task].games[game].paper_preset for game in GAMES):
        scores["overall"] = statistics.fmean(scores.values())
    return scores


def published_sections(runs: Sequence[Run]) -> Iterator[Section]:
    charts, tables, about = [], [], ["These runs beside the models of the paper that introduced the benchmark.", CREDIT]
    for task, title in ((task.name, task.title) for task in tasks_of(runs)):
        ours = {place: scores for place, run in enumerate(runs) if (scores := paper_scores(run, task))}
        if ours:
            games = in_order([game for scores in ours.values() for game in scores])
            found = [each for run in runs for each in _on_paper_scale(run, task).items()]
            unlike = in_order(game for game, each in found if not each.comparable)
            names = {game: game + " *" * (game in unlike) for game in games}
            charts.append(_chart(title + " (* not comparable)" * bool(unlike), task, runs, ours, names))
            caveats = list(dict.fromkeys(f"Paper scale in {game}: {each.note}" for game, each in found if each.note))
            about += [*caveats, *_ranks(title, task, runs, ours)]
            notes = [CREDIT, *caveats, *_notes(task, runs, ours, unlike)]
            tables.append(_table(f"{title}, on the paper's scale", task, runs, ours, names, notes))
    if tables:
        yield Section("On the paper's scale", " ".join(about), charts=charts, details=tables)


def _models(task: str) -> dict[str, Scores]:
    return {name: scores for name, scores in published(task).items() if name not in _NOT_MODELS}


def _rank(figure: float, field: Sequence[float]) -> str:
    """`field` includes the figure. The paper prints one decimal, so no finer difference decides a rank."""
    return f"{1 + sum(round(other, 1) > round(figure, 1) for other in field)} of {len(field)}"


def _field(task: str, ours: Mapping[int, Scores]) -> list[Scores]:
    """All that are ranked: the paper's models, and every run that has an overall figure."""
    return [*_models(task).values(), *(scores for scores in ours.values() if "overall" in scores)]


def _standing(scores: Scores, field: Sequence[Scores]) -> str:
    return f"rank {_rank(scores['overall'], [each['overall'] for each in field])}" if "overall" in scores else "no rank"


def _ranks(title: str, task: str, runs: Sequence[Run], ours: Mapping[int, Scores]) -> Iterator[str]:
    for place in (place for place, scores in ours.items() if "overall" in scores):
        yield f"{title}: {runs[place].label} has {_standing(ours[place], _field(task, ours))}."


def _notes(task: str, runs: Sequence[Run], ours: Mapping[int, Scores], unlike: Sequence[str]) -> Iterator[str]:
    field, alike = _field(task, ours), [game for game in GAMES if game not in unlike]
    yield (
        f"The paper's {len(_models(task))} models and the runs of this report share one ranking. A run gets a rank and "
        "an overall figure only if it has all ten games under --preset paper, with their usual options and opponents."
    )
    if unlike:
        yield (
            "* Not comparable: in the paper a model or a person was to be predicted, and here one of our baselines "
            f"({', '.join(unlike)})."
        )
    for place, scores in ours.items():
        label, observe = runs[place].label, runs[place].results.settings["agent"].get("observe", "image")
        if observe != "image":
            yield f"{label} was shown no pictures (observe={observe}), unlike the paper's models."
        if "overall" in scores and unlike and alike:
            mean, *means = (statistics.fmean(each[game] for game in alike) for each in (scores, *field))
            yield f"On the {len(alike)} comparable games alone, {label} has {mean:.1f} and ranks {_rank(mean, means)}."


def _table(
    title: str, task: str, runs: Sequence[Run], ours: Mapping[int, Scores], names: Mapping[str, str], notes: list[str]
) -> Table:
    field = _field(task, ours)
    entries = [(runs[place].label, f"measured, {_standing(scores, field)}", scores) for place, scores in ours.items()]
    entries += [(name, "published", scores) for name, scores in published(task).items()]
    # The runs that have no rank stand above the ordered rows, not among them.
    entries.sort(key=lambda entry: -entry[2].get("overall", float("inf")))
    columns = sorted(names, key=lambda game: game != "overall")
    rows: list[list[Cell]] = [
        [name, source, *(Figure(scores.get(game)) for game in columns)] for name, source, scores in entries
    ]
    ours_at = [place for place, entry in enumerate(entries) if entry[1] != "published"]
    return Table(title, ["Agent", "Source", *(names[game] for game in columns)], rows, notes, 2, stressed=ours_at)


def _chart(title: str, task: str, runs: Sequence[Run], ours: Mapping[int, Scores], names: Mapping[str, str]) -> Chart:
    def points(scores: Scores, owner: str | None = None) -> list[Point]:
        return [Point(row, scores[game], name=owner) for game, row in names.items() if game in scores]

    series = [Series(runs[place].label, points(scores), run=place) for place, scores in ours.items()]
    for place in ours:
        # The paper's perception score gives much for not looking at all, so its floor belongs beside it.
        found = _on_paper_scale(runs[place], task)
        if blind := {game: each.blind for game, each in found.items() if each.blind is not None}:
            series.append(Series("Blind", points(blind), "blind", place))
    if human := published(task).get("human"):
        series.append(Series("Human (published)", points(human), "human"))
    crowd = [point for name, scores in _models(task).items() for point in points(scores, f"{name} (published)")]
    return Chart(title, list(names.values()), [*series, Series("Models (published)", crowd, "published")])
