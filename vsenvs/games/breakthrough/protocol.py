"""How Breakthrough is benchmarked."""

from dataclasses import replace

import numpy as np

from vsenvs import seeds
from vsenvs.facts import Fact, Many, OneOf, Scene
from vsenvs.games import boards
from vsenvs.games.breakthrough.players import DEPTHS, NODES, PARTNERS, exact_returns
from vsenvs.games.breakthrough.rules import COLOURS, SIDE, SQUARES, START, takes
from vsenvs.games.breakthrough.rules.engine import spiel_state, to_spiel
from vsenvs.games.breakthrough.view import BreakthroughView
from vsenvs.protocol import Perception, Prediction, Protocol, Valuation
from vsenvs.recipe import Recipe

SQUARE = OneOf(SQUARES, summary='a square, from "a1" to "h8"')
FACTS = {colour: Fact(Many(SQUARE, 16), f"the squares of all {colour} pieces") for colour in COLOURS}
STYLES = tuple(f"depth_{depth}" for depth in DEPTHS)


def truth(view: BreakthroughView) -> Scene:
    return {
        colour: tuple(sorted(SQUARES[square] for square in view.squares(seat))) for seat, colour in enumerate(COLOURS)
    }


_AT_HOME = boards.pieces(truth(BreakthroughView(None, START, (), ())))


def score(scene: Scene, answer: Scene) -> float:
    """Pieces found away from their own two home ranks, as a share of those and of all pieces missed or invented."""
    there, said = boards.pieces(scene), boards.pieces(answer)
    found, wrong = len((there & said) - _AT_HOME), len(there ^ said)
    return found / (found + wrong) if wrong else 1.0


def paper_score(scene: Scene, answer: Scene) -> float:
    return boards.squares_right(scene, answer, SQUARES)


def nudge(view: BreakthroughView, rng: np.random.Generator) -> BreakthroughView:
    """One piece on another, empty square, short of both end ranks."""
    seat, start = seeds.pick(rng, [(seat, square) for seat in range(2) for square in view.squares(seat)])
    taken = view.boards[0] | view.boards[1]
    end = seeds.pick(rng, [square for square in range(SIDE, len(SQUARES) - SIDE) if not taken >> square & 1])
    moved = list(view.boards)
    moved[seat] ^= 1 << start | 1 << end
    return replace(view, boards=tuple(moved))


def direction(name: str) -> str:
    """Most of the 308 moves are rare, so questions are balanced over the three directions."""
    start_file, end_file = name[0], name[2]
    return "straight" if start_file == end_file else "left" if end_file < start_file else "right"


def mistakes(view: BreakthroughView, action: int) -> dict[str, bool]:
    return boards.one_move_mistakes(spiel_state(view), to_spiel(action, takes(view.boards, action)))


def ending(view: BreakthroughView) -> str:
    if view.winner == view.seat:
        return "won"
    if not all(view.boards):
        return "lost every piece"
    state = spiel_state(replace(view, moves=view.moves[:-2], captures=view.captures[:-2]))
    missed = boards.one_move_mistakes(state, to_spiel(view.moves[-2], view.captures[-2]))
    if missed.get("missed_win"):
        return "lost after missing a win"
    return "lost to a piece that it could have taken" if missed else "lost to a piece that it could not stop"


def kind_of_move(name: str) -> str:
    start, end = int(name[1]), int(name[3])
    from_home = start - 1 if end > start else SIDE - start
    return "off the home rank" if not from_home else "in the own half" if from_home < 3 else "in the other's half"


PROTOCOL = Protocol(
    episodes=20,
    quick_episodes=20,
    seats=(0, 1),
    bounds=(-1, 1),
    anchor_episodes=160,
    recipe=Recipe(
        steps=6_000_000,
        layers=(256, 256),
        copies=512,
        rollout=16,
        rate=7e-4,
        entropy=0.005,
        discount=1,
        teacher="expert",
        lessons=800_000,
        passes=8,
    ),
    exact_returns=exact_returns,
    oracle=f"Alpha-beta over {NODES:,} nodes on material, home guard and formation, following captures to their end.",
    paper_anchors=(-1.0, 1.0),
    mistakes=mistakes,
    perception=Perception(
        FACTS,
        truth,
        score,
        paper_score,
        teams=(("random", "random"), ("depth_3", "depth_4"), ("depth_4", "random"), ("random", "depth_3")),
        note="A square is its file, a to h from left to right, and then its rank, 1 to 8 from bottom to top.",
        nudge=nudge,
    ),
    prediction=Prediction({(black, white): 1 for black in STYLES for white in STYLES}, kind=direction),
    valuation=Valuation(
        "The oracle's search scores every legal move, and a logistic curve that was fitted on played games turns each "
        "score into a winning chance p. The value is 2p - 1.",
        error=0.1,
        others="both sides will play their best from here on",
        slight=0.25,
        judges=("oracle", "learned"),
        teams=(("expert", "expert"), ("expert", "novice"), ("novice", "expert"), ("novice", "novice")),
        slips=(0.0, 0.0, 0.05, 0.2),
        kind=kind_of_move,
    ),
    ending=ending,
    partners=PARTNERS,
)
