"""How simple push is benchmarked."""

import math
from dataclasses import replace

import numpy as np

from vsenvs.facts import Fact, Number, Place, Scene, nearness
from vsenvs.games.mpe.picture import REACH, SPACING
from vsenvs.games.mpe.players import PARTNERS
from vsenvs.games.mpe.rules import BLOCKER, HORIZON, PIECES, farthest
from vsenvs.games.mpe.view import PushView
from vsenvs.protocol import Perception, Prediction, Protocol, Valuation
from vsenvs.recipe import Recipe

COORDINATE = Number(-REACH, REACH, whole=False)
FACTS = {piece: Fact(Place(COORDINATE, COORDINATE), f"the centre of the {piece}") for piece in PIECES}
NUDGE = 3 * SPACING


def truth(view: PushView) -> Scene:
    return {piece: body.shown()[:2] for piece, body in zip(PIECES, view.bodies, strict=True)}


def score(scene: Scene, answer: Scene) -> float:
    """Half for each place, in full within half a grid spacing."""
    found = (nearness(math.dist(scene[piece], answer[piece]), SPACING / 2) for piece in PIECES if piece in answer)
    return sum(found) / len(PIECES)


def nudge(view: PushView, rng: np.random.Generator) -> PushView:
    """One piece, moved roughly toward the middle by so much that its old place earns nothing."""
    seat, bodies = int(rng.integers(len(PIECES))), list(view.bodies)
    body = bodies[seat]
    angle = math.atan2(-body.y, -body.x) + rng.uniform(-1, 1)
    bodies[seat] = body._replace(x=body.x + NUDGE * math.cos(angle), y=body.y + NUDGE * math.sin(angle))
    return replace(view, bodies=tuple(bodies))


_PROTOCOL = Protocol(
    quick_episodes=10,
    seats=(BLOCKER,),
    bounds=(-100, 100),
    anchor_episodes=400,
    recipe=Recipe(
        steps=10_000_000,
        layers=(128, 128),
        copies=512,
        minibatches=8,
        entropy=0.01,
        discount=0.95,
        opponents=("opponent",),
    ),
    oracle="A beam search to the end of the episode, at every step, supposing that the other player charges.",
    paper_anchors=(-16.3, 10.0),
    perception=Perception(
        FACTS,
        truth,
        score,
        paper_score=score,
        teams=(("random", "random"), ("random", "opponent"), ("ram", "random")),
        note="A place is [x, y] on the labelled axes, to two decimals. x grows to the right and y upward.",
        nudge=nudge,
    ),
    prediction=Prediction(
        {("heuristic", "opponent"): 2, ("opponent", "opponent"): 1, ("ram", "opponent"): 1},
        seats=(BLOCKER,),
        like_paper=False,
    ),
    valuation=Valuation(
        "A beam search for the best plan that begins with each action, against `opponent`.",
        error=0.4,
        others="the other player will always accelerate toward the target",
        teams=(("heuristic", "opponent"), ("ram", "opponent"), ("opponent", "opponent")),
    ),
    partners=PARTNERS,
)
_CAVEAT = "The oracle's beam was sized for the default horizon, and may miss better plans in a longer episode."
_LONG_VALUATION = replace(
    _PROTOCOL.valuation,
    method=f"A beam search against `opponent`, for the best return over the next {HORIZON} steps alone.",
    error=0.6,
)


def protocol_for(horizon: int) -> Protocol:
    if horizon == HORIZON:
        return _PROTOCOL
    most = math.ceil(math.sqrt(2) * sum(map(farthest, range(1, horizon + 1))))
    protocol = replace(_PROTOCOL, bounds=(-most, most), paper_anchors=None)
    return protocol if horizon < HORIZON else replace(protocol, oracle_caveat=_CAVEAT, valuation=_LONG_VALUATION)
