"""What the protocols of the grid games share.

Each game's `long_error` and `rough_error` covered nine in ten differences between two actions' values. The first was
measured at sizes 3 to 5, against induction over 120 or 200 steps. The second was measured against the exact values at
size 5, and on larger boards against ten times as many rollouts.
"""

import functools
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vsenvs import seeds
from vsenvs.facts import Fact, Many, Maybe, Number, Place, Scene, overlap
from vsenvs.games.grid.kernel.solver import MOST_STEPS
from vsenvs.games.grid.players import Players
from vsenvs.games.grid.players.oracle import solvable
from vsenvs.games.grid.rules import MOVED, Grid, Piece
from vsenvs.games.grid.text import places
from vsenvs.games.grid.view import Board, GridView, positions
from vsenvs.protocol import IN_CONCERT, Perception, Prediction, Protocol, Team, Valuation


def _key(piece: Piece, count: int) -> str:
    return piece.name.replace(" ", "_") + ("s" if count > 1 else "")


def _fact(grid: Grid, piece: Piece, count: int) -> Fact:
    cell = Place(Number(0, grid.size - 1), Number(0, grid.size - 1))
    if count > 1:
        return Fact(Many(cell, count), f"the cell of each {piece.name}")
    return Fact(Maybe(cell), f"the cell of the {piece.name}")


def _truth(grid: Grid, view: GridView) -> Scene:
    return {
        _key(piece, len(cells)): tuple(sorted(map(grid.place, cells))) if len(cells) > 1 else grid.place(cells[0])
        for piece, cells in positions(grid, view.board).items()
    }


def _sightings(scene: Scene) -> list[tuple[str, tuple[int, int]]]:
    """Each piece with its (x, y), whether its fact is one place or several."""
    return [
        (key, where)
        for key, fact in scene.items()
        if fact is not None
        for where in (fact if all(isinstance(each, tuple) for each in fact) else [fact])
    ]


def score(truth: Scene, answer: Scene) -> float:
    """Pieces found on their cells, as a share of those found, missed or invented."""
    return overlap(_sightings(truth), _sightings(answer))


def paper_score(grid: Grid, truth: Scene, answer: Scene) -> float:
    """The share of cells, empty ones too, that hold just what the answer puts there."""
    wrong = {where for _, where in set(_sightings(truth)) ^ set(_sightings(answer))}
    return sum(grid.place(cell) not in wrong for cell in range(grid.cells)) / grid.cells


def nudge(grid: Grid, view: GridView, rng: np.random.Generator) -> GridView:
    """One piece moved to a free cell."""
    cells, seats = [*view.board.players, *view.board.items], len(view.board.players)
    cells[rng.integers(len(cells))] = seeds.pick(rng, [cell for cell in range(grid.cells) if cell not in cells])
    return replace(view, board=Board(tuple(cells[:seats]), tuple(cells[seats:])))


def perception(grid: Grid, *styles: str) -> Perception:
    """Scenes come from each style playing with itself, and from random play."""
    facts = {_key(piece, count): _fact(grid, piece, count) for piece, count in Counter(grid.pieces).items()}
    teams = tuple((style,) * grid.players for style in (*styles, "random"))
    note = f"{places(grid)} Pieces can share a cell."
    truth, by_cell = functools.partial(_truth, grid), functools.partial(paper_score, grid)
    return Perception(facts, truth, score, by_cell, teams, note, functools.partial(nudge, grid))


def same_outcome(grid: Grid, view: GridView, action: int) -> list[int]:
    """Walking into a wall is the same as staying."""
    assert view.seat is not None
    reached = MOVED[grid.size, view.board.players[view.seat]]
    return np.flatnonzero(reached == reached[action]).tolist()


def prediction(grid: Grid, pairings: Mapping[tuple[str, str], int], stay: float = 1.0) -> Prediction:
    """From the questions for each pair of styles. A mixed pair plays half of them in each order."""
    teams: Counter[Team] = Counter()
    for (first, second), questions in pairings.items():
        teams[first, second] += questions // 2
        teams[second, first] += questions // 2
    alike = functools.partial(same_outcome, grid)
    return Prediction(dict(teams), shares={"STAY": stay}, same_outcome=alike, like_paper=grid.standard)


def valuation(
    grid: Grid, kind: str, selfish: str, *, slight: float, long_error: float, rough_error: float
) -> Valuation:
    """Positions come from the oracle and two styles. The numbers are shares of the largest payoff."""
    pairs = ("oracle", "oracle"), (kind, kind), (kind, selfish), ("oracle", "oracle"), (selfish, kind)
    teams, largest = tuple((*pair, kind)[: grid.players] for pair in pairs), max(map(abs, grid.payoffs))
    method, error = "Exact, by backward induction over all boards to the end of the episode.", 0.0
    if not solvable(grid):
        method = "Rough: after each joint move, the players go on by a rule of thumb in seeded rollouts."
        error = rough_error
    elif grid.horizon > MOST_STEPS:
        method = f"Backward induction over all boards for {MOST_STEPS} steps, and the usual income for any more."
        error = long_error
    error, slight = round(error * largest, 9), round(slight * largest, 9)
    return Valuation(method, error, others=IN_CONCERT, slight=slight, judges=("oracle", "learned"), teams=teams)


def fitted(grid: Grid, players: Players, protocol: Protocol, unsolved: str) -> Protocol:
    """With bounds and partners, and without figures that do not hold here. `unsolved` describes the rule of thumb."""
    exact_returns = functools.partial(players.exact_returns, grid)
    protocol = replace(protocol, bounds=grid.bounds, partners=players.partners(grid), exact_returns=exact_returns)
    if not (grid.standard and grid.players == 2):
        protocol = replace(protocol, optimum=None, paper_anchors=None)
    if solvable(grid):
        return protocol
    why = "The game is solved for two players only" if grid.players > 2 else "This board is too large to solve"
    return replace(
        protocol, oracle=unsolved, oracle_caveat=f"{why}, so the oracle is a rule of thumb that can be beaten."
    )
