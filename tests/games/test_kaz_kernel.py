"""The compiled rules of KAZ against PettingZoo, and copies of an episode on PettingZoo."""

from collections import Counter

import numpy as np
import pytest

from kernel_support import Twins, policy_of
from support import finish, game_of
from vsenvs.compiled import ArrayState
from vsenvs.games.kaz import KAZ
from vsenvs.games.kaz.rules import ATTACK, EVENTS, FORWARD, MOST_ARROWS, MOST_ZOMBIES, SEATS, STAY, TURN_RIGHT

GAME = game_of("kaz")


def roaming(seed):
    """Each seat has its own favourite actions, and so gets to walls and facings that random play seldom reaches."""
    rng = np.random.default_rng(seed)
    actions = [rng.choice(6, 200, p=odds).tolist() for odds in rng.dirichlet([0.7] * 6, 2)]
    return lambda state, seat: actions[seat].pop()


def hold_to_engine(episodes, first_seed):
    twins, seen = Twins(GAME), Counter()
    teams = [team for team, count in episodes.items() for _ in range(count)]
    for seed, team in enumerate(teams, first_seed):
        twins.play(seed, roaming(seed) if team == "roaming" else team, views=seed % 4 == 0)
        crowded = len(twins.kernel.view(None).zombies) == MOST_ZOMBIES
        seen.update(twins.kernel.events(), timed_out=twins.kernel.out_of_time(), crowded=crowded)
    assert all(seen[each] for each in (*EVENTS, "timed_out", "crowded")), seen


@pytest.mark.slow
def test_the_kernel_plays_the_engines_episode():
    hold_to_engine({"random": 40, "roaming": 80, "sloppy": 30, "heuristic": 20, "oracle": 4}, first_seed=0)


@pytest.mark.heavy
def test_the_kernel_plays_the_engines_episode_over_a_thousand_times():
    hold_to_engine({"random": 250, "roaming": 600, "sloppy": 200, "heuristic": 120, "oracle": 30}, 2**64 - 1200)


def test_no_shooting_fills_the_states_room_for_arrows():
    """The longest flights begin in a corner."""
    state, most = ArrayState(GAME), 0
    for turns in range(36):
        for x, y in ((116, 16), (116, 704), (1164, 16), (1164, 704)):
            state.reset(0)
            state.record.x[0], state.record.y[0], state.record.spawn_period = x, y, 1000
            for action in [TURN_RIGHT] * turns + [ATTACK] * 40:
                state.step([action, STAY])
                most = max(most, state.record.arrows)
    assert 7 <= most < MOST_ARROWS


@pytest.mark.parametrize(("horizon", "period"), [(1, 1), (60, 1), (150, 3), (330, 25), (10_000, 1000)])
def test_the_kernel_plays_the_engines_episode_under_other_options(horizon, period):
    game = KAZ(horizon, period)
    twins, (least, most) = Twins(game), game.protocol.bounds
    for seed, team in enumerate(("random", "sloppy", "heuristic")[: 1 if horizon > 1000 else 3]):
        assert least <= twins.play(seed, team)[0] <= most


def test_horizon_and_spawn_period_rule_the_episode_and_its_words():
    game = KAZ(horizon=16, spawn_period=4)
    state = game.new_state()
    state.reset(0)
    for steps in range(1, 17):
        assert state.to_move() and game.text(state.view(0)).startswith(f"{17 - steps} step")
        state.step([STAY, STAY])
        assert len(state.view(0).zombies) == steps // 4
        assert state.vector(0)[12:14].tolist() == [1 - steps / 16, steps % 4 / 4]
    assert not state.to_move() and state.out_of_time()
    assert "Every 4 steps a zombie" in game.rules and "after 16 steps," in game.rules
    assert game.protocol.bounds == (0, 3) and game.protocol.oracle_caveat and not game.protocol.paper_anchors
    assert "Every step a zombie" in KAZ(spawn_period=1).rules and not GAME.protocol.oracle_caveat


def test_the_oracle_plays_on_past_the_default_horizon():
    episode = finish(KAZ(horizon=320, spawn_period=20), "oracle")
    assert len(episode.actions) == 320 and episode.returns[0] >= 14


def shown(state):
    return state.view(0), state.vector(1).tolist(), state.events(), state.to_move()


@pytest.mark.parametrize(("team", "seed"), [("sloppy", 0), ("heuristic", 1), ("random", 2)])
def test_a_clone_goes_on_alike_and_apart(team, seed):
    state, twin, act = GAME.new_state(), GAME.new_state(), policy_of(GAME, team, seed)
    for each in (state, twin):
        each.reset(seed)
    while state.to_move():
        twin, discarded, stray = twin.clone(), twin, state.clone()
        for other in (discarded, stray):
            other.step([FORWARD, ATTACK])
            other.reseed(0)
        actions = [act(state, seat) for seat in SEATS]
        assert state.step(actions) == twin.step(actions)
        assert shown(state) == shown(twin)
    stray.reset(0)
    assert shown(state) == shown(twin.clone()) == shown(never_cloned(seed, team))


def never_cloned(seed, team):
    state, act = GAME.new_state(), policy_of(GAME, team, seed)
    state.reset(seed)
    while state.to_move():
        state.step([act(state, seat) for seat in SEATS])
    return state


def test_reseeding_draws_anew_where_old_zombies_lurch_and_new_ones_appear():
    state = GAME.new_state()
    state.reset(0)
    for _ in range(25):
        state.step([STAY, STAY])

    def zombies_later(seed):
        twin = state.clone()
        twin.reseed(seed)
        assert shown(twin) == shown(state)
        for _ in range(15):
            twin.step([STAY, STAY])
        return twin.view(None).zombies

    futures = [zombies_later(seed) for seed in range(8)]
    assert futures[0] == zombies_later(0)
    assert [len(set(places)) > 1 for places in zip(*futures, strict=True)] == [True] * 4
