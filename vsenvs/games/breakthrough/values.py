"""Each move's winning chance: a search gives it a score, and a curve fitted on played games makes that a chance.

The fit took 1,200 positions from games of mixed skill. In each, the best move and a random one were played out twice,
with `expert` on both sides. The likeliest scale was 206. Where the curve gave 3, 32, 49, 69 and 97%, the games won were
5, 31, 51, 72 and 97%. The declared error is wider than the measured one, because the larger search that it was measured
against judges a position in the same way.
"""

import math

from vsenvs.games.breakthrough.kernel import action_of, play, state_of
from vsenvs.games.breakthrough.players.search import DEEPEST, DEEPEST_PASS, WIN, list_moves, new_scratch, search_worth
from vsenvs.games.breakthrough.view import BreakthroughView

NODES = 150_000
"""Another pass begins while fewer positions than this have been visited."""
OVERRUN = 12
"""A pass is given up at this many times `NODES`."""
SCALE = 200
"""The score at which the odds of winning are e to 1. `python -m benchmarks.breakthrough_values` fits it."""


def scores(view: BreakthroughView, nodes: int = NODES) -> dict[int, int]:
    """Every legal action's score, from the deepest pass over all of them that the nodes allow."""
    position, scratch = state_of(view)[0], new_scratch(OVERRUN * nodes)
    moves = scratch[0, : list_moves(position.mine, position.theirs, -1, scratch, 0)].tolist()
    after = {action_of(move, view.mover): play(position.mine, position.theirs, move) for move in moves}
    known = dict.fromkeys(after, 0)
    for depth in range(DEEPEST_PASS):
        deeper = {
            action: score if abs(score) > WIN // 2 else -search_worth(*after[action], depth, 1, -WIN, WIN, scratch)
            for action, score in known.items()
        }
        visited = OVERRUN * nodes - scratch[DEEPEST, 0]
        if visited <= OVERRUN * nodes:
            known = deeper
        if visited >= nodes:
            break
    return known


def as_return(score: float) -> float:
    """2p - 1, where the winning chance p is the logistic function of score / `SCALE`."""
    return round(math.tanh(score / (2 * SCALE)), 4)


def action_values(view: BreakthroughView) -> dict[int, float]:
    return {action: as_return(score) for action, score in scores(view).items()}
