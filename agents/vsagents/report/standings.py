"""Which runs are alike in each game of a task, and who leads whom. The leaderboard and the figures both show this."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from vsagents.log.records import Json, MarkedResult
from vsagents.report.run import Run, having
from vsagents.stats.intervals import IMAGINED, Estimate
from vsagents.stats.leads import Gap, Pair, find_leads, unpaired_gap
from vsagents.tasks.base import Task
from vsagents.tasks.compare import Entry
from vsagents.tasks.rows import Mean, Row
from vsagents.tasks.task_results import TaskResults, in_order


@dataclass(frozen=True)
class Contest:
    """One game, or the overall. Runs go by their places in the report."""

    rows: Mapping[int, Row | Mean]
    """Of each run that has finished the game, whether it is ranked or not."""
    apart: Mapping[int, str]
    """Why a run is not ranked with the rest."""
    leads: frozenset[Pair]
    """Who leads whom beyond chance."""
    conditions: Json
    """What the ranked runs share that is not as the benchmark has it."""

    @property
    def ranked(self) -> list[int]:
        return [place for place in self.rows if place not in self.apart]

    def ranks(self, place: int) -> tuple[int, int]:
        """The best and the worst rank that the leads leave open to a run."""
        above, below = (sum(pair[side] == place for pair in self.leads) for side in (1, 0))
        return 1 + above, len(self.ranked) - below

    def won_by(self, place: int) -> bool:
        return len(self.ranked) > 1 and self.ranks(place) == (1, 1)


@dataclass(frozen=True)
class Standings:
    task: Task[Any, Any]
    labels: Mapping[int, str]
    """Of the runs that have the task, the best overall first."""
    games: Mapping[str, Contest]
    overall: Contest
    counted: Sequence[str]
    """The games that the overall is the mean of. There may be none."""
    of_benchmark: bool
    """If the runs have no overall in common, the mean is of what else they share, such as extra games or talk."""
    particulars: Mapping[int, Json]
    """For each run, its seed and the options of its prompt, where they are neither usual nor shared by all."""
    benchmarks: Mapping[int, str]
    """Of the runs that are the fixed benchmark in all their games."""


def standings(runs: Sequence[Run], task: Task[Any, Any]) -> Standings:
    results: dict[int, TaskResults[Row]] = having(runs, task)
    games = in_order(game for each in results.values() for game in each.games)
    manifests = {place: runs[place].folder.manifest for place in results}
    entries = {
        game: {
            place: Entry(runs[place].folder, manifests[place], task, game)
            for place, each in results.items()
            if game in each.games
        }
        for game in games
    }
    rows = {game: {place: each.rows[game] for place, each in results.items() if game in each.rows} for game in games}
    apart = {game: _apart(rows[game], entries[game]) for game in games}
    ranked = {game: [place for place in rows[game] if place not in apart[game]] for game in games}
    usual = {place: {game for game, one in each.games.items() if one.in_overall} for place, each in results.items()}
    counted, finishers = _counted(usual, ranked)
    shared_games, sharers = _counted({place: set(each.games) for place, each in results.items()}, ranked)
    if not (of_benchmark := len(finishers) > 1 or len(sharers) < 2):
        counted, finishers = shared_games, sharers
    if task.probe:
        counted, finishers = [], []
    overall = {place: Mean.of({game: rows[game][place] for game in counted}) for place in finishers}

    def gap(game: str, pair: Pair) -> Gap:
        return _gap(*((entries[game][place], _score(rows[game][place])) for place in pair))

    leads, overall_leads = find_leads(ranked, list(overall), counted, gap)
    shared = {
        game: {name: value for place in ranked[game] for name, value in _conditions(entries[game][place]).items()}
        for game in games
    }
    contests = {game: _contest(rows[game], apart[game], leads[game], shared[game]) for game in games}
    places = sorted(results, key=lambda place: -_score(overall[place]).mean if place in overall else math.inf)
    labels = {place: results[place].agent for place in places}
    named = {place: {game.benchmark for game in each.games.values()} for place, each in results.items()}
    fixed = {place: name for place, names in named.items() if len(names) == 1 and (name := names.pop())}
    best = _contest(overall, {}, overall_leads, {})
    return Standings(task, labels, contests, best, counted, of_benchmark, _particulars(entries), fixed)


def _particulars(entries: Mapping[str, Mapping[int, Entry]]) -> dict[int, Json]:
    found = {
        place: entry.prompting | ({"seed": entry.seeds[0]} if entry.seeds[0] else {})
        for each in entries.values()
        for place, entry in each.items()
    }
    return {
        place: {name: value for name, value in own.items() if any(each.get(name) != value for each in found.values())}
        for place, own in found.items()
    }


def _apart(rows: Mapping[int, Row], entries: Mapping[int, Entry]) -> dict[int, str]:
    """The largest group of alike runs is ranked. Of equal groups, it is the one nearest the benchmark's setting."""
    unranked = {
        place: "unfinished" if place not in rows else "the answer key" if entry.info.from_key else "no score"
        for place, entry in entries.items()
        if place not in rows or rows[place].score is None or entry.info.from_key
    }
    scored = {place: entry for place, entry in entries.items() if place not in unranked}
    # An agent that is shown nothing can be like two models that are not like each other, so it may be in two groups.
    groups: list[list[Entry]] = []
    for entry in sorted(scored.values(), key=lambda entry: entry.sight is None):
        alike = [group for group in groups if not any(map(entry.unlike, group))]
        for group in alike:
            group.append(entry)
        groups += [] if alike else [[entry]]
    ranked = max(groups, key=lambda group: (len(group), -len(_conditions(group[0]))), default=[])
    reasons = {place: next(filter(None, map(entry.unlike, ranked)), None) for place, entry in scored.items()}
    return unranked | {place: reason for place, reason in reasons.items() if reason}


def _conditions(entry: Entry) -> Json:
    return entry.conditions | (entry.sight or {})


def _counted(planned: Mapping[int, set[str]], ranked: Mapping[str, Sequence[int]]) -> tuple[list[str], list[int]]:
    """The games to take the mean of, and the runs that are ranked in them all.

    Of each run's games and those that all share, it is the set that compares runs and takes in the most scores. The
    sets are as the runs were planned, so one that is unfinished does not shrink the others' overall.
    """
    sets = list(filter(None, planned.values()))

    def finishers(games: set[str]) -> list[int]:
        return [place for place, own in planned.items() if games <= {game for game in own if place in ranked[game]}]

    def worth(games: set[str]) -> tuple[bool, int, int]:
        having = len(finishers(games))
        return having > 1 and bool(games), having * len(games), len(games)

    games = max([*sets, set.intersection(*sets)], key=worth) if sets else set()
    return in_order(sorted(games)), finishers(games) if games else []


def _score(ranked: Row | Mean) -> Estimate:
    assert ranked.score
    return ranked.score


def _freedom(entry: Entry) -> int:
    """Questions from one episode count as one observation, and so do the episodes of one training seed."""
    if entry.members > 1:
        return entry.members - 1
    units = {each.episode if isinstance(each, MarkedResult) else place for place, each in enumerate(entry.results)}
    return len(units) - 1 + IMAGINED


def _gap(first: tuple[Entry, Estimate], second: tuple[Entry, Estimate]) -> Gap:
    """Paired only where the runs share all their units: a part of them would speak of other scores than those shown."""
    (one, _), (two, _) = first, second
    if one.seeds == two.seeds and one.planned == two.planned:
        found = one.difference(two)
        if found and found[0] == one.planned:
            return Gap(found[1], _freedom(one))
    return unpaired_gap(*(Gap(score, _freedom(entry)) for entry, score in (first, second)))


def _contest(rows: Mapping[int, Row | Mean], apart: Mapping[int, str], leads: set[Pair], conditions: Json) -> Contest:
    """A paired gap is on one run's anchors, so it could point against the scores that are shown."""
    shown = frozenset((above, below) for above, below in leads if _score(rows[above]).mean > _score(rows[below]).mean)
    return Contest(rows, apart, shown, conditions)
