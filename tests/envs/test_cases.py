"""Awkward uses of an environment, over the whole registry."""

import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from support import SETTINGS, game_of, is_installed, make, random_actions, rollout, same
from vsenvs.drawing import scaled
from vsenvs.registry import registered


def test_a_copy_in_mid_game_continues_alike_and_apart(setting):
    env = make(setting, api="parallel", render_mode="rgb_array")
    _, infos = env.reset(seed=3)
    infos = rollout(env, infos, 1 if game_of(setting).turn_based else 15)[-1][-1]
    copies = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    picture, expected = env.render(), rollout(env, infos, 12, seed=1)
    for other in copies:
        assert same(other.render(), picture)
        assert same(rollout(other, infos, 12, seed=1), expected)


CONTINUE = """
import pickle, sys
games = pickle.load(sys.stdin.buffer)
pickle.dump([[env.render(), *[env.step(each)[:4] for each in actions]] for env, actions in games], sys.stdout.buffer)
"""


def in_mid_game(setting):
    """An environment with the actions of its next steps, and what it shows and returns from there."""
    env = make(setting, api="parallel", render_mode="rgb_array")
    rng = np.random.default_rng(0)
    infos = env.step(random_actions(env.reset(seed=5)[1], rng))[-1]
    saved, actions, expected = copy.deepcopy(env), [], [env.render()]
    while env.agents and len(actions) < 4:
        actions.append(random_actions(infos, rng))
        *result, infos = env.step(actions[-1])
        expected.append(result)
    return (saved, actions), expected


@pytest.mark.quick_for("all")
@pytest.mark.parametrize("name", ["all", *registered()])
def test_a_pickle_continues_in_another_process_and_folder_without_a_word(name, tmp_path):
    settings = [setting for setting, (game, _) in SETTINGS.items() if name in (game, "all") and is_installed(setting)]
    games, expected = zip(*map(in_mid_game, settings), strict=True)
    command = [sys.executable, "-c", CONTINUE]
    child = subprocess.run(command, input=pickle.dumps(games), capture_output=True, cwd=tmp_path)
    assert child.stderr == b""
    assert same(pickle.loads(child.stdout), expected)


def test_reset_half_way_gives_the_episode_of_a_new_env(setting):
    used, new = (make(setting, api="parallel", obs="text") for _ in range(2))
    rollout(used, used.reset(seed=1)[1], 17)
    first, second = used.reset(seed=2), new.reset(seed=2)
    assert same(first, second)
    assert same(rollout(used, first[1], 40), rollout(new, second[1], 40))


def test_one_seed_gives_the_same_series_of_different_episodes(setting):
    def series():
        env = make(setting, api="parallel", obs="text")
        env.reset(seed=7)
        episodes = []
        for _ in range(10):
            observations, infos = env.reset()
            draw = env.seat("player_0").rng.random()
            episodes.append((draw, observations, rollout(env, infos, 3)))
        return episodes

    episodes = series()
    assert same(episodes, series())
    assert len({draw for draw, *_ in episodes}) == 10


def test_both_apis_play_the_same_episode(setting):
    aec, parallel = make(setting, api="aec", obs="text"), make(setting, api="parallel", obs="text")
    aec.reset(seed=4)
    observations, infos = parallel.reset(seed=4)
    rng = np.random.default_rng(4)
    returns, collected = (dict.fromkeys(parallel.agents, 0.0) for _ in range(2))
    while parallel.agents:
        actions = random_actions(infos, rng)
        for seat in [seat for seat in infos if infos[seat]["active"]]:
            observation, reward, *_ = aec.last()
            assert aec.agent_selection == seat
            assert same(observation, observations[seat])
            assert aec.observation_space(seat).contains(observation)
            collected[seat] += reward
            aec.step(actions[seat])
        observations, rewards, terminated, truncated, infos = parallel.step(actions)
        returns = {seat: returns[seat] + rewards[seat] for seat in returns}
    for seat in aec.agent_iter():
        observation, reward, *ending, _ = aec.last()
        assert same(observation, observations[seat])
        assert aec.observation_space(seat).contains(observation)
        assert ending == [terminated[seat], truncated[seat]] and sum(ending) == 1
        collected[seat] += reward
        aec.step(None)
    assert collected == pytest.approx(returns)


def test_bad_actions_are_refused_and_harm_nothing(setting):
    env, clean = (make(setting, api="parallel", obs="text") for _ in range(2))
    with pytest.raises(RuntimeError, match="reset"):
        env.step({"player_0": 0})
    _, infos = env.reset(seed=0)
    good = random_actions(infos, np.random.default_rng(0))
    seat = [seat for seat in infos if infos[seat]["active"]][-1]
    masked = np.flatnonzero(infos[seat]["action_mask"] == 0)[:1].tolist()
    for bad in [-1, 9999, 1.5, None, "JUMP", [0], np.array([0, 1]), *masked]:
        with pytest.raises(ValueError, match=f"Legal actions: .*{env.action_names[good[seat]]}"):
            env.step({**good, seat: bad})
    with pytest.raises(ValueError, match=f"no action for {seat}"):
        env.step({other: action for other, action in good.items() if other != seat})
    with pytest.raises(ValueError, match="Unknown seat 'player_9'"):
        env.step({**good, "player_9": 0})
    assert same(rollout(env, infos, 5000), rollout(clean, clean.reset(seed=0)[1], 5000))
    with pytest.raises(RuntimeError, match="over"):
        env.step(good)


def test_an_action_may_be_a_name_or_any_whole_number(setting):
    env = make(setting, api="parallel", obs="text")
    actions = random_actions(env.reset(seed=0)[1], np.random.default_rng(0))
    expected = env.step(actions)
    for spell in (
        np.int8 if len(env.action_names) < 128 else np.int16,
        np.array,
        lambda a: env.action_names[a].lower(),
    ):
        env.reset(seed=0)
        assert same(env.step({seat: spell(action) for seat, action in actions.items()}), expected)


def test_observations_belong_to_the_caller(setting):
    env, clean = make(setting, api="parallel"), make(setting, api="parallel")
    observations, infos = env.reset(seed=0)
    kept = copy.deepcopy((observations, infos))
    rollout(env, infos, 3)
    assert same((observations, infos), kept)
    for seat in observations:
        for part in ("image", "observation", "action_mask"):
            observations[seat][part][:] = 0
    assert same(env.reset(seed=0), clean.reset(seed=0))


def test_threads_draw_the_same_frames(setting):
    def frames(_):
        env = make(setting, api="parallel", obs="pixels")
        return [step[0] for step in rollout(env, env.reset(seed=0)[1], 6)]

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(frames, range(4)))
    assert all(same(result, frames(0)) for result in results)


@pytest.mark.parametrize("size", [(84, 84), (64, 96), (300, 400)])
def test_images_come_at_the_size_asked_for(setting, size):
    env = make(setting, api="parallel", obs="pixels", image_size=size)
    image = env.reset(seed=0)[0]["player_0"]
    assert image.shape == (*size, 3) and env.observation_space("player_0").contains(image)
    assert image.flags.writeable and image.std() > 5
    if size == (300, 400):
        assert same(image, scaled(env.seat("player_0").observe("pixels"), size))
