"""The three games on OpenSpiel: their kernels, their compiled baselines and their copies."""

import hashlib
import itertools
import pickle
import subprocess
import sys

import numpy as np
import pytest

import vsenvs
from kernel_support import Twins, legal_in, policy_of
from support import finish, game_of, quick_and_full, walk

GAMES = ("kuhn_poker", "tic_tac_toe", "breakthrough")


@quick_and_full("percent", 10, 100)
@pytest.mark.parametrize(
    ("name", "baseline", "episodes"),
    [
        ("kuhn_poker", "random", 2000),
        ("kuhn_poker", "oracle", 1000),
        ("tic_tac_toe", "random", 1500),
        ("tic_tac_toe", "heuristic", 300),
        ("tic_tac_toe", "oracle", 200),
        ("breakthrough", "random", 200),
        ("breakthrough", "depth_3", 40),
    ],
)
def test_the_kernel_plays_what_openspiel_plays(name, baseline, episodes, percent):
    twins = Twins(game_of(name))
    for seed in (*range(episodes * percent // 100), 2**32, 2**64 - 1):
        twins.play(seed, baseline)


def test_the_kernel_plays_every_hand_of_poker():
    twins = Twins(game_of("kuhn_poker"))
    for deal, moves in itertools.product(itertools.permutations("JQK", 2), itertools.product((0, 1), repeat=3)):
        twins.play(0, lambda state, seat, moves=moves: moves[len(state.view(seat).moves)], {"deal": deal})
        twins.play(1)
    with pytest.raises(ValueError, match="two different cards"):
        twins.kernel.reset(0, deal="KK")


def test_the_kernel_ends_breakthrough_when_the_last_piece_is_taken():
    """White gives its pieces away, and black takes them without ever going on to the far rank."""
    game, rng = game_of("breakthrough"), np.random.default_rng(0)
    twins = Twins(game)

    def act(state, seat):
        def liking(action):
            after = state.clone()
            after.step([action, action])
            view, (start, end) = after.view(None), game.action_names[action][1::2]
            if seat:
                return -view.captures[-1] * 9 - int(start) + rng.random()
            return view.captures[-1] * 9 + int(end) + rng.random()

        return max(state.legal(seat), key=liking)

    for seed in range(20):
        twins.play(seed, act)
        if twins.kernel.events()["black_captures"] == 16:
            return
    pytest.fail("No game ended with the last piece.")


def digest_of_play(name, baselines, episodes):
    """Of every move of every pairing, and of the next draw of each seat's generator."""
    played = []
    for team, seed in itertools.product(itertools.product(baselines.split(), repeat=2), range(episodes)):
        episode = finish(game_of(name), team, seed)
        played.append((episode.actions, [episode.stream("policy", seat).random() for seat in range(2)]))
    return hashlib.sha256(repr(played).encode()).hexdigest()[:16]


@pytest.mark.parametrize(
    ("name", "baselines", "episodes", "digest"),
    [
        ("kuhn_poker", "random oracle opponent heuristic nash_third", 20, "df72aa90eb1cf062"),
        ("tic_tac_toe", "random oracle heuristic", 40, "7a29d7f5db8c2f50"),
        ("breakthrough", "random depth_3 depth_4", 2, "9a8f94be23ece7bd"),
    ],
)
def test_baselines_play_the_moves_of_the_first_release(name, baselines, episodes, digest):
    assert digest_of_play(name, baselines, episodes) == digest


@pytest.mark.parametrize("name", GAMES[:2])
def test_a_compiled_baseline_can_be_pickled(name):
    env = vsenvs.make(name, obs="vector")
    env.reset(seed=0)
    policy = env.seat("player_0").baseline("oracle")
    assert pickle.loads(pickle.dumps(policy))() == policy()


def play_on(game, state, seed, steps=None):
    """All that a state shows over some steps of random play, or to its end."""
    act, shown = policy_of(game, "random", seed), []
    while (movers := state.to_move()) and len(shown) != steps:
        legal = legal_in(state, movers[0], game)
        rewards = state.step([act(state, seat) if seat in movers else 0 for seat in range(2)])
        shown.append((legal, rewards, state.view(None), state.vector(0).tolist(), state.events()))
    return shown


@pytest.mark.parametrize(("name", "steps"), [("kuhn_poker", 1), ("tic_tac_toe", 3), ("breakthrough", 30)])
def test_a_clone_goes_on_alike_and_apart(name, steps):
    game = game_of(name)
    for seed in range(10):
        state, untouched = game.new_state(), game.new_state()
        for each in (state, untouched):
            each.reset(seed)
            play_on(game, each, seed, steps)
        twin, reseeded, stray = state.clone(), state.clone(), state.clone()
        reseeded.reseed(seed + 1)
        play_on(game, stray, 1)
        stray.reset(seed + 1)
        future = play_on(game, untouched, 2)
        assert [play_on(game, each, 2) for each in (state, twin, reseeded)] == [future] * 3
    assert "clone" in vars(type(state))


def test_playing_needs_no_compiler():
    program = f"""
import sys, vsenvs
for name in {GAMES}:
    env = vsenvs.make(name)
    env.reset()
    env.step(int(env.last()[-1]["action_mask"].argmax()))
sys.exit("numba" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize("name", ["tic_tac_toe", "breakthrough"])
def test_the_planes_hold_all_that_the_vector_does(name):
    for episode in walk(game_of(name)):
        for seat in range(2):
            planes = episode.state.planes(seat)
            assert (planes[..., 2:] == planes[0, 0, 2:]).all()
            numbers = np.concatenate((planes[..., 0].ravel(), planes[..., 1].ravel(), planes[0, 0, 2:]))
            assert np.array_equal(numbers, episode.state.vector(seat))
