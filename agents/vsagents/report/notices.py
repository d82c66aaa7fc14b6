"""What a reader must know before trusting a run's scores. The terminal and the top of the page both say it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from vsagents.tasks import TASKS
from vsagents.tasks.base import Task
from vsagents.tasks.mementos.tables import MementosResults
from vsagents.tasks.results import RunResults
from vsagents.tasks.rows import CUT_OFF, FLAGGED, ONE_ANSWER, ONE_SEED, REFUSED, TOO_INVALID, UNREAD, Mean, Row
from vsagents.tasks.task_results import TaskResults, talk_notes

_NO_BENCHMARK = "This is no score of the benchmark."


def marks_of(row: Row | Mean) -> str:
    """The signs beside a score, which its remarks explain."""
    return "!" * bool(row.flagged) + "‡" * (row.seeds == 1)


def remarks_on(rows: Iterable[tuple[str, Row]], asides: bool = False) -> dict[str, list[str]]:
    """Each remark that is true of some of the rows, with their games."""
    named: dict[str, dict[str, None]] = {}
    for game, row in rows:
        remarks = row.remarks()
        remarks |= {
            UNREAD: row.invalid > TOO_INVALID and FLAGGED not in remarks,
            CUT_OFF: row.cut_off > TOO_INVALID,
            REFUSED: row.refused > TOO_INVALID,
            ONE_ANSWER: row.one_answer,
            ONE_SEED: row.seeds == 1,
        }
        for remark, applies in (remarks | (row.asides() if asides else {})).items():
            named.setdefault(remark, {}).update({game: None} if applies else {})
    return {remark: list(games) for remark, games in named.items() if games}


def notices(results: RunResults) -> Iterator[str]:
    if tick := results.settings.get("tick"):
        yield f"It was played in real time, at {tick:g} seconds a step. {_NO_BENCHMARK}"
    yield from (f"{note} {_NO_BENCHMARK}" for note in talk_notes(results.talk))
    if any(each.split for task in results.tasks.values() for each in task.games.values()):
        yield f"It is from the train split. {_NO_BENCHMARK}"
    yield from _about_tasks({TASKS[name]: found for name, found in results.tasks.items()})
    if isinstance(results.mementos, MementosResults):
        yield from results.mementos.warnings()
    yield from _rescoring(results)


def notices_of_all(runs: Sequence[RunResults]) -> list[str]:
    """Each once, with the runs that it is about unless that is all of them."""
    whose: dict[str, list[str]] = {}
    for results in runs:
        for notice in (*unfinished(results), *notices(results)):
            whose.setdefault(notice, []).append(results.agent)
    return [f"{', '.join(names)}: " * (len(names) < len(runs)) + notice for notice, names in whose.items()]


def _about_tasks(tasks: Mapping[Task[Any, Any], TaskResults[Row]]) -> Iterator[str]:
    rows = [each for found in tasks.values() for each in found.rows.items()]
    yield from (f"{remark}: {', '.join(games)}." for remark, games in remarks_on(rows).items())
    yield from dict.fromkeys(note for game, row in rows for note in row.caveats(game))
    if keyed := [task.title for task, found in tasks.items() if any(each.from_key for each in found.games.values())]:
        yield f"The answers were read off the answer key in {', '.join(keyed)}."
    averaged = (found for task, found in tasks.items() if not task.probe and len(found.overall().games) > 1)
    if extra := dict.fromkeys(game for found in averaged for game, each in found.games.items() if not each.in_overall):
        yield f"Not in the overall score, as extra games or with other options or partners: {', '.join(extra)}."


def _rescoring(results: RunResults) -> Iterator[str]:
    if not (rescored := results.rescored):
        return
    played = " Episodes stay as they were played, so their scores do not change."
    for kind, parts, effect in (("answers", rescored.answers, ""), ("episodes' actions", rescored.moves, played)):
        if parts:
            different, read = (sum(each[key] for each in parts.values()) for key in ("different", "read"))
            yield f"Rescoring read {different:,} of the {read:,} {kind} differently.{effect}"
    yield from rescored.notes


def unfinished(results: RunResults) -> list[str]:
    """With what will finish it, for a reader who did not see the command end."""
    if results.complete:
        return []
    if results.study:
        return ["People were still playing when this was written."]
    limits = ", with a higher --max-calls or --max-cost if that stopped it" * bool(results.usage.requests)
    step = "Finish the run that it was made from, and rescore that" if results.rescored else ""
    step = step or f"To carry on, give its command again{limits}"
    done = f"{results.units.finished:,} of its {results.units.planned:,} episodes and questions are done"
    return [f"Unfinished: {done}. {step}."]
