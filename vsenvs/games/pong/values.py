"""What each action is worth: the chances of how the ball in play is struck, times the return that follows each way.

The error is measured against playouts on the emulator, so it includes their luck. It is 0.11 before match point, and
0.17 with match points, where up to four times as much is at stake. With two players it is 0.17.
"""

import functools
from typing import NamedTuple

import numpy as np

from vsenvs.games.pong.kernel import state_of
from vsenvs.games.pong.kernel.motion import CONTACT_DEPTH, fly, slope_off, touches
from vsenvs.games.pong.players.forecast import CROSSING, SLOPES, Guess, after, beats_console, frames_until, heads_for
from vsenvs.games.pong.players.glides import DELAYS, back_up, expected, glides
from vsenvs.games.pong.rules import ACTIONS, BALL_OFFSET, FRAMES, LEFT, PADDLE_OFFSETS, RIGHT, horizon_for
from vsenvs.games.pong.view import Ball, PongView

LOOK_AHEAD = 12
"""In steps. Until then, a paddle can get anywhere in time whatever it does."""
TRACKER_MISSES = (0.1, 0.1, 0.26)
"""By the steepness of a stroke, the measured chance that `opponent` misses it."""


class Strokes(NamedTuple):
    """How later balls fare, as measured in games that follow these values."""

    missed: float
    winners: float
    steps: int
    """From one ball that comes to the seat to the next."""


LATER = {1: Strokes(0.002, 0.75, 80), 2: Strokes(0.015, 0.26, 45)}
"""By the number of players."""


@functools.lru_cache(maxsize=8)
def _returns_to_come(players: int, to_win: int) -> np.ndarray:
    """By the balls that there is time for, own points and the other's."""
    missed, winners, steps = LATER[players]
    table = np.zeros((horizon_for(to_win) // steps + 1, to_win + 1, to_win + 1))
    for balls in range(1, len(table)):
        then = table[balls - 1]
        rally = (1 - missed - winners) * then[:-1, :-1]
        table[balls, :-1, :-1] = missed * (then[:-1, 1:] - 1) + rally + winners * (then[1:, :-1] + 1)
    return table


def _outcomes(view: PongView, side: int, steps: int) -> tuple[float, float, float]:
    """The return to come if, in so many steps, the point is lost, goes on or is won."""
    balls = max(0, view.steps_left - steps) // LATER[view.players].steps
    then, own, other = _returns_to_come(view.players, view.to_win)[balls], view.points[side], view.points[1 - side]
    return float(then[own, other + 1]) - 1, float(then[own, other]), float(then[own + 1, other]) + 1


@functools.lru_cache(maxsize=16)
def _plan(side: int, first: int, heights: tuple[int, ...], worths: tuple[float, ...], steps: int) -> np.ndarray:
    """By state of the paddle and action, what a stroke is worth, where a miss is worth 0.

    The ball can be struck at these `heights`, one a frame, from frame `first` of the step that is `steps` away.
    """
    model = glides(side)
    if steps:
        return back_up(model, _plan(side, first, heights, worths, 0), steps)
    now, later = heights[: FRAMES - first], heights[FRAMES - first :]
    values = _plan(side, 0, later, worths, 0).max(axis=1)[model.after] if later else np.zeros(model.after.shape)
    for frame, y in reversed(list(enumerate(now, first))):
        struck = np.array([touches(side, y, paddle) for paddle in range(256)])
        # The very tip of the left paddle is steeper still, and counts as the steepest that can be aimed at.
        worth = np.take(worths, [slope_off(y, paddle) - SLOPES[0] for paddle in range(256)], mode="clip")
        paddle = model.heights[..., frame]
        values = np.where(struck[paddle], worth[paddle], values)
    return values @ DELAYS


def stroke_values(view: PongView, side: int, ball: Ball, worths: tuple[float, ...]) -> np.ndarray:
    """By action, for a ball that heads for this side. `worths` go by the slope that it is sent back at."""
    first, end = max(1, frames_until(ball, 0)), frames_until(ball, CONTACT_DEPTH)
    y, dy, heights = ball.y + BALL_OFFSET[1], ball.dy, []
    for _ in range(end - 1):
        y, dy = fly(y, dy, 1)
        heights.append(y)
    steps, frame = divmod(first - 1, FRAMES)
    plan = _plan(side, frame, tuple(heights[first - 1 :]), worths, min(steps, LOOK_AHEAD))
    if steps > LOOK_AHEAD:
        return np.full(len(ACTIONS), plan.max())
    return expected(glides(side), state_of(view)[0], side, plan)


def _winning_chance(view: PongView, y: int, dy: int, guesses: tuple[Guess, Guess], frames: int = CROSSING) -> float:
    """That the other side misses a ball which sets out from this height."""
    if view.players == 2:
        return TRACKER_MISSES[min(abs(dy), len(TRACKER_MISSES) - 1)]
    return beats_console(y, dy, guesses, frames)


def _is_struck(view: PongView, side: int, ball: Ball) -> bool:
    """Whether the ball is on the paddle now. It turns round a frame later."""
    return touches(side, ball.y + BALL_OFFSET[1], view.paddles[side] + PADDLE_OFFSETS[side])


def action_values(view: PongView) -> dict[int, float]:
    side, ball = view.seat or RIGHT, view.ball
    frames = max(0, frames_until(ball, 0)) if ball else 0
    lost, rally, won = _outcomes(view, side, frames // FRAMES)
    if ball is None or frames > FRAMES * view.steps_left:
        return dict.fromkeys(range(len(ACTIONS)), rally)
    if frames_until(ball, CONTACT_DEPTH) <= 0:
        return dict.fromkeys(range(len(ACTIONS)), lost if heads_for(ball) == side else won)
    if heads_for(ball) == side and not frames and _is_struck(view, side, ball):
        return dict.fromkeys(range(len(ACTIONS)), rally)
    if heads_for(ball) != side:
        chance = _winning_chance(view, *after(ball, view.paddles[LEFT], 0), frames)
        return dict.fromkeys(range(len(ACTIONS)), rally + chance * (won - rally))
    y, _, guesses = after(ball, view.paddles[LEFT], frames)
    worths = tuple(rally - lost + _winning_chance(view, y, slope, guesses) * (won - rally) for slope in SLOPES)
    return dict(enumerate((lost + stroke_values(view, side, ball, worths)).tolist()))
