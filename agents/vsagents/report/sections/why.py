"""The tables of `vsenvs report --why`: where in its episodes a run lost its return."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import TypeVar

from vsagents.analysis.facts import accuracy_by_fact
from vsagents.episodes.reviewed import PHASES, ReviewedMove
from vsagents.log.folder import game_of, task_of
from vsagents.log.records import EpisodeResult
from vsagents.report.run import Run
from vsagents.tasks.episodes.decision import DECISION
from vsagents.tasks.questions.perception import PERCEPTION
from vsagents.tasks.sections import Section
from vsagents.tasks.tables import Cell, Figure, Link, Table, count
from vsagents.tasks.task_results import in_order

Item = TypeVar("Item")
_COSTLIEST = 3
_MOST_KINDS = 8
_MOST_BEST = 2
_LINKED = (2, 4)
"""The columns of a costly move that lead to its position: the step, and what was played."""


@dataclass
class _Play:
    """What one agent did in the finished episodes of one game. An episode is known by its part and its number."""

    moves: list[tuple[tuple[str, int], ReviewedMove]] = field(default_factory=list)
    endings: list[tuple[str, float]] = field(default_factory=list)
    """Of each of its seats in each episode, with that seat's return."""

    @property
    def counted(self) -> list[ReviewedMove]:
        return [move for _, move in self.moves if move.counts]


def why_section(runs: Sequence[Run]) -> Section:
    tables = [
        replace(table, title=f"{table.title}: {run.label}")
        for place, run in enumerate(runs)
        if run.why
        for table in _tables(run, place)
    ]
    about = (
        "Every move is compared with the best one that was open, to show where the return was lost. A move's regret is "
        "the value of the best choice minus the value of the choice made, in points of return."
    )
    return Section("Move by move", about, tables)


def _tables(run: Run, place: int) -> list[Table]:
    plays = _plays(run)
    problems = [f"{part}: {review.problem}" for part, review in run.reviews.items() if review.problem]
    tables = [
        _regret(plays),
        _costliest(plays, run, place),
        _by_phase(plays),
        _by_kind(plays),
        _endings(plays),
        _mistakes(plays),
        _facts(run),
    ]
    tables = [table for table in tables if table.rows]
    if not tables and not problems:
        problems = ["The run has no finished episode in which a choice mattered, and no answer on a scene."]
    return tables + [Table("Not analysed", ["Part"], [], problems)] * bool(problems)


def _plays(run: Run) -> dict[str, _Play]:
    plays: dict[str, _Play] = defaultdict(_Play)
    for part, review in _in_order(run.reviews):
        results = run.folder.results(part, run.plans[part].planned, EpisodeResult)
        pair = run.pairs.get(part, ())
        for index in sorted(results.keys() & review.episodes.keys()):
            for move in review.episodes[index].moves:
                plays[_name(part, pair, move.seat)].moves.append(((part, index), move))
            for seat, ending in review.episodes[index].endings.items():
                plays[_name(part, pair, seat)].endings.append((ending, results[index].returns[_number(seat)]))
    return plays


def _in_order(by_part: Mapping[str, Item]) -> list[tuple[str, Item]]:
    """By game, as the other tables have them."""
    games = in_order(sorted(map(game_of, by_part)))
    return sorted(by_part.items(), key=lambda each: games.index(game_of(each[0])))


def _number(seat: str) -> int:
    return int(seat.rpartition("_")[2])


def _name(part: str, pair: Sequence[str], seat: str) -> str:
    """In cross-play, each agent of a part's `pair` has its own rows."""
    if pair:
        return f"{game_of(part)}, {pair[min(_number(seat), 1)]}"
    return game_of(part) if task_of(part) == DECISION.name else f"{task_of(part)}/{game_of(part)}"


def _regrets(moves: Sequence[ReviewedMove]) -> list[Cell]:
    means = (fmean(move.regret for move in moves), fmean(move.random_regret for move in moves))
    return [count(len(moves)), *(Figure(mean, 3) for mean in means)]


def _regret(plays: Mapping[str, _Play]) -> Table:
    rows: list[list[Cell]] = []
    for name, play in plays.items():
        if play.counted:
            blunders = sum(move.blunder for _, move in play.moves)
            rows.append([name, count(len(play.moves)), *_regrets(play.counted), count(blunders)])
    notes = [
        "Moves: all that the agent made. Counted: those where the choice mattered by more than the error of the "
        "values. Regret: the mean return that a counted move lost, compared with the best choice. Random: what a "
        "random move would lose in the same positions, which is also what an invalid move is charged. Blunders: "
        "moves that lost more than the error of the values, and were at least as near to the worst choice as to the "
        "best.",
        "Regret shows where return was lost, and ranks no agents, since each gets into positions of its own.",
        "Whoever really played, the values are those of the decision task: the seat's own return against the game's "
        "opponent, or in a game that is scored in self-play, the team's return beside a teammate that plays well.",
    ]
    columns = ["Game", "Moves", "Counted", "Regret", "Random", "Blunders"]
    return Table("Regret", columns, rows, notes)


def _costliest(plays: Mapping[str, _Play], run: Run, place: int) -> Table:
    rows: list[list[Cell]] = []
    links: dict[tuple[int, int], Link] = {}
    for name, play in plays.items():
        alike = defaultdict(list)
        for episode, move in play.moves:
            if move.costly:
                alike[move.action, *move.values.items()].append((episode, move))
        for same in sorted(alike.values(), key=lambda same: -same[0][1].regret)[:_COSTLIEST]:
            (part, index), move = same[0]
            where = "/".join(["+".join(run.pairs[part])] if part in run.pairs else part.split("/")[2:])
            where = f"{where}/{index}".removeprefix("/")
            links |= dict.fromkeys([(len(rows), column) for column in _LINKED], Link(place, part, index, move.step))
            best = ", ".join(move.best[:_MOST_BEST]) + ", ..." * (len(move.best) > _MOST_BEST)
            rows.append(
                [name, where, str(move.step), move.seat, move.action, best, Figure(move.regret, 3), count(len(same))]
            )
    note = (
        f"The {_COSTLIEST} valid moves of each game that lost the most, with where to find them in the replay. "
        "Played: the action chosen. Best: the action of the highest value. Times: how often this choice was made "
        "between the same values."
    )
    columns = ["Game", "Episode", "Step", "Seat", "Played", "Best", "Regret", "Times"]
    return Table("Costliest moves", columns, rows, [note], words=6, links=links)


def _split(play: _Play, key: Callable[[ReviewedMove], str]) -> dict[str, list[ReviewedMove]]:
    groups = defaultdict(list)
    for move in play.counted:
        groups[key(move)].append(move)
    return groups


def _lost(moves: Sequence[ReviewedMove]) -> float:
    return sum(move.regret for move in moves)


def _shares(name: str, groups: Mapping[str, Sequence[ReviewedMove]]) -> Iterator[list[Cell]]:
    total = sum(map(_lost, groups.values()))
    for group, moves in groups.items():
        yield [name, group, *_regrets(moves), Figure(_lost(moves) / total if total else None, 0, share=True)]


_SPLIT_COLUMNS = ("Counted", "Regret", "Random", "Share of the loss")
_SPLIT_LEGEND = (
    "Counted: the moves where the choice mattered. Share of the loss: this row's part of all the regret in the game."
)


def _by_phase(plays: Mapping[str, _Play]) -> Table:
    rows: list[list[Cell]] = []
    for name, play in plays.items():
        groups = _split(play, lambda move: move.phase)
        rows += _shares(name, {phase: groups[phase] for phase in PHASES if phase in groups})
    note = (
        "Phase: the first, middle or last third of an episode's steps. Random: the regret of a random move in the same "
        f"positions. An agent whose regret is near it chose no better than chance. {_SPLIT_LEGEND}"
    )
    return Table("Regret by phase", ["Game", "Phase", *_SPLIT_COLUMNS], rows, [note], words=2)


def _by_kind(plays: Mapping[str, _Play]) -> Table:
    rows: list[list[Cell]] = []
    for name, play in plays.items():
        kinds = sorted(_split(play, lambda move: move.kind).items(), key=lambda each: (-_lost(each[1]), each[0]))
        if len(kinds) > _MOST_KINDS + 1:
            kinds[_MOST_KINDS:] = [("all others", [move for _, moves in kinds[_MOST_KINDS:] for move in moves])]
        rows += _shares(name, dict(kinds))
    note = (
        "Kind: the kind of action that was played, with the costliest first. Random: the regret of a random move in "
        f"the same positions. {_SPLIT_LEGEND}"
    )
    return Table("Regret by kind of action", ["Game", "Kind", *_SPLIT_COLUMNS], rows, [note], words=2)


def _endings(plays: Mapping[str, _Play]) -> Table:
    rows: list[list[Cell]] = []
    for name, play in plays.items():
        for ending, times in Counter(ending for ending, _ in play.endings).most_common():
            returns = [value for each, value in play.endings if each == ending]
            rows.append([name, ending, Figure(times / len(play.endings), 0, share=True), Figure(fmean(returns), 2)])
    note = "Share: the part of the episodes that ended in this way for the agent. Return: its mean return in those."
    return Table("How episodes ended", ["Game", "Ending", "Share", "Return"], rows, [note], words=2)


def _mistakes(plays: Mapping[str, _Play]) -> Table:
    rows: list[list[Cell]] = []
    for name, play in plays.items():
        chances = defaultdict(list)
        for _, move in play.moves:
            for mistake, made in move.mistakes.items():
                chances[mistake].append(made)
        for mistake, outcomes in sorted(chances.items()):
            rate = Figure(fmean(outcomes), 0, share=True)
            rows.append([name, mistake.replace("_", " "), count(sum(outcomes)), count(len(outcomes)), rate])
    note = (
        "Made: how often the agent made the mistake. Chances: the valid moves at which it could be made. Rate: the "
        "first as a share of the second. Each game's page in the manual defines its mistakes."
    )
    return Table("Named mistakes", ["Game", "Mistake", "Made", "Chances", "Rate"], rows, [note], words=2)


def _facts(run: Run) -> Table:
    rows: list[list[Cell]] = []
    for part, _ in _in_order(run.plans):
        for fact, each in accuracy_by_fact(run.folder, part).items() if task_of(part) == PERCEPTION.name else ():
            shares = (Figure(share, 0, share=True) for share in (each.right, each.near, each.missing, each.commonest))
            rows.append([game_of(part), fact.replace("_", " "), count(each.asked), *shares])
    note = (
        "Asked: the questions that had this fact. Right: the answer was exactly the truth. Near: it was right, or near "
        "enough for full credit. Missing: no answer could be read. Commonest: how often the fact's commonest value "
        "would have been right."
    )
    columns = ["Game", "Fact", "Asked", "Right", "Near", "Missing", "Commonest"]
    return Table("Perception by fact", columns, rows, [note], words=2)
