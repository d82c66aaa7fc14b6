"""The compiled rules of simple push against mpe2, and copies of an episode on mpe2."""

import numpy as np
import pytest

from kernel_support import Twins, policy_of
from support import game_of, quick_and_full
from vsenvs.games.mpe import MPE
from vsenvs.games.mpe.rules import STAY, UP

GAME = game_of("mpe")


def same_views(one, other):
    alike = (one.seat, one.steps, one.moves) == (other.seat, other.steps, other.moves)
    return alike and np.abs(np.subtract(one.bodies, other.bodies)).max() < 1e-9


@pytest.mark.parametrize(
    ("team", "episodes", "contacts"),
    [("random", 1000, 10), ("heuristic", 400, 400), ("opponent", 300, 100), ("ram", 300, 100), ("oracle", 5, 1)],
)
@quick_and_full("percent", 20, 100)
def test_the_kernel_plays_the_engines_episode(team, episodes, contacts, percent):
    twins, touched = Twins(GAME, tolerance=1e-6, same_views=same_views), 0
    for seed in (*range(episodes * percent // 100), 2**32, 2**64 - 1):
        twins.play(seed, team, views=seed % 10 == 0)
        touched += twins.kernel.events()["contact"]
    assert touched >= contacts * percent / 100


@pytest.mark.parametrize("horizon", [1, 4, 80])
def test_the_kernel_plays_the_engines_episode_at_another_horizon(horizon):
    game = MPE(horizon)
    twins = Twins(game, tolerance=1e-6, same_views=same_views)
    for seed, team in enumerate(["random", "heuristic", "opponent", "ram"] * 3):
        twins.play(seed, team)
        assert twins.engine.view(0).steps == horizon and twins.engine.vector(0)[-1] == 0
    assert f"for {horizon} step" in game.rules and game.text(twins.kernel.view(0)).startswith(f"0 of {horizon} ")
    assert bool(game.protocol.oracle_caveat) == (horizon > 25) and not game.protocol.paper_anchors


def test_the_bounds_hold_a_flight_of_the_longest_horizon():
    game = MPE(1000)
    twins = Twins(game, tolerance=1e-6, same_views=same_views)
    returns = twins.play(0, lambda state, seat: (STAY, UP)[seat], views=False)
    assert 190 < twins.kernel.vector(1)[3] <= game.vector_layout[1].high
    assert game.protocol.bounds[0] < returns[1] < -90_000 and 90_000 < returns[0] < game.protocol.bounds[1]


@pytest.mark.parametrize("played", [0, 7, 24])
def test_a_clone_goes_on_alike_and_apart(played):
    state, act = GAME.new_state(), policy_of(GAME, "ram", 0)

    def play(state, steps):
        return [(state.step([act(state, 0), act(state, 1)]), state.view(0), state.events()) for _ in range(steps)]

    state.reset(3)
    play(state, played)
    before, first, second = state.view(0), state.clone(), state.clone()
    future = play(first, 25 - played)
    first.reset(4)
    assert state.view(0) == before
    second.reseed(5)
    assert play(state, 25 - played) == future == play(second, 25 - played)
