"""The sections of a report, in order. The page and the exported tables are made from the same ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from vsagents.log.folder import game_of, task_of
from vsagents.report.run import Run, having, tasks_of
from vsagents.report.sections import usage
from vsagents.report.sections.cards import game_cards
from vsagents.report.sections.differences import differences_table, paired_table
from vsagents.report.sections.published import published_sections
from vsagents.report.sections.scores import score_section
from vsagents.report.sections.seeds import seeds_section
from vsagents.report.sections.task_table import task_table
from vsagents.report.standings import standings
from vsagents.report.training import Training, training_section
from vsagents.tasks import TASKS
from vsagents.tasks.compare import Comparison, compare
from vsagents.tasks.mementos.tables import mementos_section
from vsagents.tasks.sections import FAILURES_TITLE, PROBES_TITLE, Section
from vsagents.tasks.study import roster
from vsagents.tasks.tables import Link, Table

_ABOUT = {
    FAILURES_TITLE: "Replies that could not be used, and mistakes that a game can name. The replay jumps to each.",
    PROBES_TITLE: "Small tests of one skill each, which count towards no overall score.",
    "Rescoring": "The stored replies were read again, with no new calls to the model.",
    "Tokens and cost": "What the model's calls used. A part is one task in one game.",
    "Settings": "How each run was set up, and with which versions.",
}


def compare_runs(runs: Sequence[Run]) -> dict[int, Comparison]:
    """How each run of `vsenvs eval` differs from the first, by its place among the runs."""
    evaluated = [(place, run) for place, run in enumerate(runs) if run.results.tasks]
    return {
        place: replace(compare(first.folder, run.folder), first=first.label, second=run.label)
        for _, first in evaluated[:1]
        for place, run in evaluated[1:]
    }


def _several_crossplays(runs: Sequence[Run]) -> bool:
    return sum(bool(run.results.crossplay) for run in runs) > 1


def _differences(runs: Sequence[Run], comparisons: Mapping[int, Comparison]) -> list[Table]:
    evaluated = [run for run in runs if run.results.tasks]
    return [differences_table(evaluated[0], runs[place], comparison) for place, comparison in comparisons.items()]


def contents(
    runs: Sequence[Run], comparisons: Mapping[int, Comparison], trainings: Sequence[Training] = ()
) -> list[Section]:
    """A task's own sections join those of the same title, and any others stand before the failures."""
    scores = [*_tasks(runs, comparisons), seeds_section(runs), training_section(trainings), *_others(runs)]
    shared = _shared(runs, comparisons)
    own = [section for task in tasks_of(runs) for section in task.sections(having(runs, task))]
    known = {section.title for section in (*scores, *shared)}
    new, joining = ([each for each in own if (each.title in known) is wanted] for wanted in (False, True))
    joined: dict[str, Section] = {}
    for section in (*scores, *new, *shared, *joining):
        joined[section.title] = joined[section.title].joined(section) if section.title in joined else section
    return [section for section in joined.values() if section.tables or section.details]


def _tasks(runs: Sequence[Run], comparisons: Mapping[int, Comparison]) -> list[Section]:
    """The games' cards have all the tasks of one run, or the first task of several."""
    tasks = [task for task in tasks_of(runs) if not task.probe]
    ranked = {task.name: standings(runs, task) for task in tasks if len(having(runs, task)) > 1}
    several = sum(bool(run.results.tasks) for run in runs) > 1
    carded = (tasks or tasks_of(runs))[: 1 if several else None]
    sections = [score_section(task, runs, comparisons, ranked.get(task.name), task in carded) for task in tasks]
    cards = game_cards(runs, carded, ranked, several)
    first, *rest = sections or [Section(PROBES_TITLE, _ABOUT[PROBES_TITLE])]
    return [replace(first, cards=cards), *rest]


def _others(runs: Sequence[Run]) -> Iterator[Section]:
    yield from published_sections(runs)
    for place, run in enumerate(runs):
        if crossplay := run.results.crossplay:
            pairs = {
                game: {pair: Link(place, part) for part, pair in run.pairs.items() if game_of(part) == game}
                for game in crossplay.games
            }
            yield crossplay.section(run.results.talk, pairs, run.label if _several_crossplays(runs) else None)
        if run.results.study:
            parts = {roster.condition_of(part): Link(place, part) for part in run.plans if task_of(part) == roster.JOB}
            yield run.results.study.section(run.label, parts)
    yield mementos_section({at: (run.label, found) for at, run in enumerate(runs) if (found := run.results.mementos)})


def _shared(runs: Sequence[Run], comparisons: Mapping[int, Comparison]) -> list[Section]:
    paid = [run for run in runs if run.results.usage.requests]
    sections = [
        Section(FAILURES_TITLE, tables=[usage.fault_table(run) for run in runs if run.results.tasks]),
        Section(PROBES_TITLE, tables=list(_probe_tables(runs, comparisons))),
        Section("Rescoring", tables=[table for run in runs for table in usage.rescore_tables(run.results)]),
        Section(
            "Tokens and cost",
            tables=[usage.usage_table(paid)] if paid else [],
            details=[usage.usage_by_part(run) for run in paid],
        ),
        Section("Settings", tables=_differences(runs, comparisons), details=list(map(usage.settings_table, runs))),
    ]
    return [replace(section, about=_ABOUT[section.title]) for section in sections]


def _probe_tables(runs: Sequence[Run], comparisons: Mapping[int, Comparison]) -> Iterator[Table]:
    for run in runs:
        for name, results in run.results.tasks.items():
            if (task := TASKS[name]).probe:
                table = task_table(task, results)
                yield replace(table, notes=[*filter(None, [task.description]), *table.notes])
    for comparison in comparisons.values():
        yield from (paired_table(comparison, name) for name in comparison.tasks if TASKS[name].probe)
