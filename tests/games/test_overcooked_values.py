"""Overcooked's action values, its partners with their replies, and getting in the other chef's way."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from support import finish, walk
from vsenvs.games.overcooked import Overcooked, OvercookedClassic
from vsenvs.games.overcooked.kernel import state_of
from vsenvs.games.overcooked.kernel.kitchen import CHANGING
from vsenvs.games.overcooked.kernel.steps import play
from vsenvs.games.overcooked.players.habits import HABITS
from vsenvs.games.overcooked.players.plans import weights_of
from vsenvs.games.overcooked.players.routes import routes
from vsenvs.games.overcooked.players.search import earnings
from vsenvs.games.overcooked.players.search.solved import UNSOLVED, solution, still_to_earn
from vsenvs.games.overcooked.rules import ACTIONS, DISH, DOWN, INTERACT, LEFT, ONION, RIGHT, SOUP, STAY, UP
from vsenvs.games.overcooked.rules.layouts import LAYOUTS
from vsenvs.games.overcooked.view import Chef

GAME = Overcooked()
PAIRS = list(itertools.product(range(len(ACTIONS)), repeat=2))


def view_at(game, step, team="sloppy", seed=0):
    return next(itertools.islice(walk(game, team, seed), step, None)).state.view(0)


def scene(first, second, game=GAME):
    view = view_at(game, 0)
    chefs = tuple(Chef(view.kitchen.cell_at(x, y), *rest) for x, y, *rest in (first, second))
    return replace(view, chefs=chefs)


def brute_force(states, steps, known):
    """What can be earned after each joint move, by trying everything."""
    key = steps, *(states[field].tobytes() for field in CHANGING)
    if key not in known:
        after = states.repeat(len(PAIRS))
        for state, pair in zip(after, PAIRS, strict=True):
            play(state, *pair)
        later = [brute_force(each, steps - 1, known).max() for each in after[:, None]] if steps > 1 else 0
        known[key] = after["paid"] + later
    return known[key]


def test_the_last_steps_have_the_values_of_trying_everything():
    spread = 0
    for seed in range(4):
        view = view_at(GAME, 46, seed=seed)
        joint = brute_force(state_of(view), 4, {}).reshape(6, 6)
        for seat in range(2):
            assert list(GAME.action_values(replace(view, seat=seat)).values()) == joint.max(axis=1 - seat).tolist()
        spread += np.ptp(joint)
    assert spread > 0


def test_the_search_is_right_in_a_kitchen_that_is_not_solved():
    game = Overcooked("coordination_ring", rewards={"onion_added": 1.5, "collision": -0.25})
    view = scene((1, 1, DOWN, ONION), (1, 3, LEFT), game)
    found = earnings(state_of(view), 4, routes(view.layout), weights_of(view.layout), UNSOLVED, 150, True)
    assert found[-1].tolist() == brute_force(state_of(view), 4, {}).tolist() and np.ptp(found[-1]) > 1


def test_the_solved_game_the_values_and_following_them_all_give_what_the_long_search_found():
    start = view_at(GAME, 0)
    assert still_to_earn(state_of(start)[0], solution(), True) == max(GAME.action_values(start).values()) == 60
    assert finish(GAME, "by_value").returns[0] == 60


def test_in_a_long_episode_a_lost_step_costs_a_step_s_share_of_the_rewards():
    game = OvercookedClassic()
    values = game.action_values(scene((3, 2, DOWN, SOUP), (1, 1, LEFT), game))
    assert 0.3 < values[INTERACT] - values[STAY] < 1.5
    assert values[INTERACT] == pytest.approx(20 + 260, rel=0.1)


@pytest.mark.parametrize(
    ("partner", "never", "does"),
    [("loader", "soup_plated", "soup_started"), ("waiter", "onion_added", None), ("passer", "onion_added", None)],
)
def test_a_specialist_needs_another_kind_of_chef(partner, never, does):
    events = finish(GAME, partner).state.events()
    assert events[never] == 0 and (does is None or events[does] > 0)
    assert finish(GAME, (partner, "heuristic")).state.events()["soup_served"] > 0


def test_the_slow_chef_rests_on_every_second_step():
    actions = [first for first, _ in finish(GAME, ("slow", "reply_to_slow")).actions]
    assert set(actions[1::2]) == {STAY} and len(set(actions[::2])) > 3


@pytest.mark.quick_for("cramped_room")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_reply_does_at_least_as_well_as_the_heuristic_and_serves_a_soup(layout):
    game = Overcooked(layout)
    for partner, order in zip(HABITS, itertools.cycle((1, -1))):
        reply, plain = (finish(game, (own, partner)[::order]) for own in (f"reply_to_{partner}", "heuristic"))
        assert reply.returns[0] >= plain.returns[0] and reply.state.events()["soup_served"] > 0, partner


@pytest.mark.parametrize(
    ("first", "second", "action", "expected"),
    [
        ((1, 1, RIGHT, ONION), (2, 1, UP, ONION), RIGHT, {"walked_into_working_chef": True}),
        ((1, 1, RIGHT, ONION), (2, 1, UP, ONION), STAY, {"walked_into_working_chef": False}),
        ((1, 1, RIGHT, ONION), (2, 1, UP), RIGHT, {}),
        ((2, 1, UP), (1, 1, RIGHT, ONION), STAY, {"stood_in_the_way": True}),
        ((2, 1, UP), (1, 1, RIGHT, ONION), LEFT, {"stood_in_the_way": True}),
        ((2, 1, UP), (1, 1, RIGHT, ONION), DOWN, {"stood_in_the_way": False}),
        ((2, 1, UP, ONION), (1, 1, RIGHT, ONION), INTERACT, {}),
        ((2, 1, UP), (1, 1, RIGHT, DISH), STAY, {}),
        ((2, 1, UP), (1, 2, UP, ONION), STAY, {}),
    ],
)
def test_mistakes(first, second, action, expected):
    assert GAME.protocol.mistakes(scene(first, second), action) == expected


def test_two_oracles_keep_out_of_each_other_s_way():
    made = []
    for layout in LAYOUTS:
        game = Overcooked(layout)
        state = game.new_state()
        state.reset(0)
        for move in finish(game, "oracle").actions:
            for seat in range(2):
                made += game.protocol.mistakes(state.view(seat), move[seat]).values()
            state.step(move)
    assert len(made) > 15 and sum(made) <= len(made) / 20
