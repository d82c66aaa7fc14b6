"""The table that a paper prints: a row for each run, and a column for each game and the overall."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from vsagents.report.notices import marks_of, remarks_on
from vsagents.report.standings import Contest, Standings
from vsagents.stats.leads import RISK
from vsagents.tasks.rows import Mean, Row, legend
from vsagents.tasks.tables import Cell, Figure, Table

LEADS, APART = "*", "†"
_LONGEST = 40


class Placing(NamedTuple):
    place: int
    """The run's, in the report."""
    label: str
    rank: str
    score: Figure
    leads: bool


def placings(found: Standings, games: Sequence[str]) -> list[Placing]:
    """In one game, or in those of the overall: the ranked runs, the best first, and then the rest."""
    contest, listed = found.games[games[0]] if len(games) == 1 else found.overall, []
    for place, label in found.labels.items():
        own = {game: found.games[game].rows.get(place) for game in games}
        rows = {game: row for game, row in own.items() if isinstance(row, Row) and row.score}
        ranked = place in contest.ranked
        marks = "".join(dict.fromkeys("".join(map(marks_of, rows.values())))) + APART * (not ranked)
        score = Figure.of(Mean.of(rows).score, marks=marks) if len(rows) == len(games) else Figure()
        rank = _rank(contest, place) if ranked and len(contest.ranked) > 1 else "-"
        listed.append(Placing(place, label, rank, score, ranked and contest.won_by(place)))
    return sorted(
        listed, key=lambda each: (each.rank == "-", math.inf if each.score.value is None else -each.score.value)
    )


def leaderboard(found: Standings) -> Table:
    """Of the runs that have the task, the best first. A figure is `bold` only if it leads all others beyond chance."""
    contests = contests_of(found)
    ranked = len(found.overall.ranked) > 1
    rows: list[list[Cell]] = [
        [label, *(_cell(each, place) for each in contests.values()), *[_rank(found.overall, place)] * ranked]
        for place, label in found.labels.items()
    ]
    columns = ["Run", *contests, *["Rank"] * ranked]
    return Table(f"Leaderboard: {found.task.title}", columns, rows, list(_notes(found)), stacked=True)


def contests_of(found: Standings) -> dict[str, Contest]:
    """The games and then the overall, by heading."""
    count, name = len(found.counted), "Overall" if found.of_benchmark else "Mean"
    return {**found.games, **({f"{name}, {count} game{'s' * (count != 1)}": found.overall} if count else {})}


def _cell(contest: Contest, place: int) -> Cell:
    row = contest.rows.get(place)
    if row is None or row.score is None:
        return Figure()
    won = contest.won_by(place)
    marks = LEADS * won + APART * (place in contest.apart) + marks_of(row)
    return Figure.of(row.score, marks=marks, bold=won, same=row.same)


def _rank(overall: Contest, place: int) -> str:
    return " to ".join(map(str, dict.fromkeys(overall.ranks(place)))) if place in overall.rows else "-"


def _notes(found: Standings) -> Iterator[str]:
    yield f"{found.task.description or legend(found.task.row_type.columns())} Each score has its 95% interval."
    if any(len(contest.ranked) > 1 for contest in found.games.values()):
        yield (
            f"A star ({LEADS}) marks a run that leads every other ranked run beyond chance. All pairs in all columns "
            f"are compared at a joint level of {RISK:.0%} (Bonferroni)."
            + " Rank: the overall places that chance leaves open."
            * (len(found.overall.ranked) > 1)
        )
    yield from _overall_notes(found)
    yield from apart_notes(found)
    shared = (
        (", ".join(f"{name} {value}" for name, value in contest.conditions.items()), game)
        for game, contest in found.games.items()
        if contest.conditions
    )
    yield from (f"Not the usual setting ({how}): {games}." for how, games in _gathered(shared, found))
    for place, own in found.particulars.items():
        if listed := [f"{name} {textwrap.shorten(str(value), _LONGEST)}" for name, value in own.items()]:
            yield f"Unlike some others, {found.labels[place]} has {', '.join(listed)}."
    for name in dict.fromkeys(found.benchmarks.values()):
        runs = [found.labels[place] for place, each in found.benchmarks.items() if each == name]
        which = "all runs" if len(runs) == len(found.labels) else f"only {', '.join(runs)}"
        yield f"The fixed benchmark {name}: {which}."
    rows = [(game, row) for game, each in found.games.items() for row in each.rows.values() if isinstance(row, Row)]
    remarks = remarks_on(rows, asides=True)
    yield from (f"{remark} (in one run or more): {', '.join(games)}." for remark, games in remarks.items())
    yield from dict.fromkeys(note for game, row in rows for note in row.caveats(game))


def _overall_notes(found: Standings) -> Iterator[str]:
    if not found.counted:
        if not found.task.probe:
            yield "There is no overall. It counts only finished games of the ten, with default options and no talk."
        return
    if not found.of_benchmark:
        yield f"The runs are ranked on what they share, and not on the benchmark's overall: {', '.join(found.counted)}."
    elif left_out := [game for game in found.games if game not in found.counted]:
        yield (
            "Not in the overall, which counts games of the ten that its runs all played with default options and no "
            f"talk: {', '.join(left_out)}."
        )
    for place, label in found.labels.items():
        if lacking := [game for game in found.counted if place not in found.games[game].ranked]:
            yield f"No overall for {label}, which lacks a ranked score in {_games(lacking, found)}."


def apart_notes(found: Standings) -> Iterator[str]:
    for place, label in found.labels.items():
        reasons = ((each.apart[place], game) for game, each in found.games.items() if place in each.apart)
        for reason, games in _gathered(reasons, found):
            yield f"{APART} Not ranked: {label} in {games} ({reason})."


def _gathered(pairs: Iterable[tuple[str, str]], found: Standings) -> list[tuple[str, str]]:
    """Each text once, with the games that it is said of."""
    games = defaultdict(list)
    for text, game in pairs:
        games[text].append(game)
    return [(text, _games(each, found)) for text, each in games.items()]


def _games(games: Sequence[str], found: Standings) -> str:
    return f"all {len(games)} games" if len(games) == len(found.games) > 2 else ", ".join(games)
