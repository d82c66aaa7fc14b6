"""How Pong is benchmarked."""

import functools
import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vsenvs.facts import Fact, Maybe, Number, Place, Scene, nearness
from vsenvs.games.pong.players import PARTNERS
from vsenvs.games.pong.players.forecast import SLOPES, after, frames_until, heads_for
from vsenvs.games.pong.rules import (
    BALL_OFFSET,
    COURT_BOTTOM,
    COURT_TOP,
    COURT_WIDTH,
    DOWN,
    FRAMES,
    HIGHEST,
    LEFT,
    LOWEST,
    PADDLE_OFFSETS,
    POINTS,
    RIGHT,
    SIDES,
    STAY,
    UP,
)
from vsenvs.games.pong.values import stroke_values
from vsenvs.games.pong.view import PongView
from vsenvs.protocol import Perception, Prediction, Protocol, Valuation
from vsenvs.recipe import Recipe

PAPER_RADIUS, RADIUS = 10, 5
PAPER_STEPS = (147.2, 398)
"""How long the paper's random player and its oracle survive."""

Y = Number(COURT_TOP, COURT_BOTTOM, whole=False)
PLACES = {
    "ball": Fact(Maybe(Place(Number(0, COURT_WIDTH, whole=False), Y)), "the ball's centre; null if there is no ball"),
    "left_paddle": Fact(Maybe(Y), "the y of the left paddle's centre; null if it is not on the court"),
    "right_paddle": Fact(Y, "the y of the right paddle's centre"),
}
OVERSHOOT_STEPS, OVERSHOOT_COST = 6, 0.05
"""An overshoot is judged so many steps ahead of the ball, where it takes this much off the chance of a return."""


def truth(view: PongView) -> Scene:
    return {
        "ball": (view.ball.x, view.ball.y) if view.ball else None,
        **{f"{SIDES[side]}_paddle": view.visible(side) for side in (LEFT, RIGHT)},
        **{f"{SIDES[side]}_points": view.points[side] for side in (LEFT, RIGHT)},
    }


def _places(scene: Scene, answer: Scene, radius: float) -> float:
    """0.4 for the ball and 0.2 for each paddle."""
    total = 0.0
    for key, weight in (("ball", 0.4), ("left_paddle", 0.2), ("right_paddle", 0.2)):
        if key not in answer:
            continue
        there, said = scene[key], answer[key]
        if there is None or said is None:
            total += weight * (there == said)
        else:
            total += weight * nearness(math.dist(there, said) if key == "ball" else abs(there - said), radius)
    return total


def _points(scene: Scene, answer: Scene) -> list[bool]:
    return [answer.get(f"{side}_points") == scene[f"{side}_points"] for side in SIDES]


def perception_paper_score(scene: Scene, answer: Scene) -> float:
    return min(1.0, _places(scene, answer, PAPER_RADIUS) + 0.1 * sum(_points(scene, answer)))


def perception_score(scene: Scene, answer: Scene) -> float:
    """The paper's weights, with half its radius, and the points right only together."""
    return min(1.0, _places(scene, answer, RADIUS) + 0.2 * all(_points(scene, answer)))


def nudge(view: PongView, rng: np.random.Generator) -> PongView:
    """The right paddle 40 to 70 pixels nearer the far wall."""
    right, left = view.paddles
    shift = int(rng.integers(40, 71))
    return replace(view, paddles=(right + (shift if right < (COURT_TOP + COURT_BOTTOM) / 2 else -shift), left))


def same_outcome(view: PongView, action: int) -> tuple[int, ...]:
    """Pushing a paddle against the end of its reach is the same as staying."""
    side = view.seat or RIGHT
    blocked = {HIGHEST: UP, LOWEST: DOWN}.get(view.paddles[side] + PADDLE_OFFSETS[side])
    return (STAY, blocked) if blocked is not None and action in (STAY, blocked) else (action,)


def paper_score(events: Mapping[str, int], steps: int) -> float:
    """Nine tenths for the points won, and one tenth for the steps survived."""
    least, most = PAPER_STEPS
    return 90 * events["right_points"] / POINTS + 10 * (steps - least) / (most - least)


def mistakes(view: PongView, action: int) -> dict[str, bool]:
    """An overshoot is a move toward where the ball will arrive that carries the paddle past it.

    "Toward" is from where the paddle was a step ago, since it may be gliding past already.
    """
    side, ball = view.seat or RIGHT, view.ball
    frames = frames_until(ball, 0) if ball else 0
    if not (ball and view.recent and heads_for(ball) == side and 0 < frames <= OVERSHOOT_STEPS * FRAMES):
        return {}
    arrival = after(ball, view.paddles[LEFT], frames)[0] - BALL_OFFSET[1]
    onward = DOWN if arrival > view.recent[-1].paddles[side] else UP
    chances = stroke_values(view, side, ball, (1.0,) * len(SLOPES))
    return {"overshoot": action == onward} if chances.max() - chances[onward] >= OVERSHOOT_COST else {}


def ending(view: PongView) -> str:
    side = view.seat or RIGHT
    if view.to_win not in view.points:
        return "out of time"
    if view.points[side] == view.to_win:
        return "won"
    return "lost" if view.points[side] else "lost without a point"


@functools.cache
def protocol_for(players: int, points: int) -> Protocol:
    alone = players == 1
    scores = {f"{side}_points": Fact(Number(0, points), f"the {side} side's points") for side in ("left", "right")}
    return Protocol(
        quick_episodes=2,
        seats=tuple(range(players)),
        frames=4,
        bounds=(-points, points),
        anchor_episodes=100,
        recipe=Recipe(steps=70_000_000, layers=(128, 128), copies=512, minibatches=8, entropy=0.01, trace=0.95),
        oracle="Dynamic programming on a model of the ball and the sticky paddle, for a stroke that "
        + ("the console cannot reach." if alone else "is safe and steep."),
        paper_score=paper_score if alone and points == POINTS else None,
        paper_note="it pays for steps survived, so a player that errs and wins late outscores one that wins at once.",
        perception=Perception(
            PLACES | scores,
            truth,
            perception_score,
            perception_paper_score,
            teams=(("lagging",) * players, ("random",) * players),
            note="Read places from the axes, which are in console pixels. y grows downward.",
            nudge=nudge,
        ),
        prediction=Prediction({("lagging",) * players: 1}, seats=(RIGHT,), same_outcome=same_outcome, like_paper=False),
        mistakes=mistakes,
        valuation=Valuation(
            "Dynamic programming on a model of the ball and the sticky paddle, for the chance of returning this ball.",
            error=0.15,
            others="the other paddle will follow the ball",
            teams=(("lagging",) * players, ("heuristic", "lagging")[:players]),
            slips=(0.1, 0.3, 0.6),
            sampled=100,
        ),
        ending=ending,
        partners=() if alone else PARTNERS,
    )
