"""What the tests of all games share."""

import functools
import importlib.util
import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import vsenvs
from vsagents.anchors.scale import Anchor, Scale
from vsagents.episodes.setting import self_play
from vsenvs.registry import registered, resolve

SETTINGS = {name: (name, {}) for name in registered()} | {
    "hanabi_3": ("hanabi", {"players": 3}),
    "coin_dilemma_3": ("coin_dilemma", {"players": 3}),
    "monster_hunt_12": ("monster_hunt", {"size": 12, "horizon": 30, "payoffs": {"apple": 0.5, "hunt": 8}}),
    "overcooked_random_ring": ("overcooked", {"layout": "coordination_ring", "start": "random"}),
    "kaz_crowded": ("kaz", {"horizon": 60, "spawn_period": 3}),
    "mpe_short": ("mpe", {"horizon": 8}),
    "overcooked_generated": ("overcooked", {"layout": "generated", "split": "test", "horizon": 30, "cook_time": 3}),
    "pong_2": ("pong", {"players": 2}),
}
"""Every game, and the options that change its shape, by the id of their tests."""


def quick_and_full(name, quick, full):
    """Gives a test two sizes: one for `make test`, and one for `make test-all`."""
    return pytest.mark.parametrize(name, [quick, pytest.param(full, marks=pytest.mark.slow)])


def is_installed(setting):
    return setting != "pong_2" or importlib.util.find_spec("multi_agent_ale_py") is not None


def make(setting, **options):
    name, own = SETTINGS[setting]
    return vsenvs.make(name, **(own | options))


def game_of(setting):
    name, options = SETTINGS[setting]
    return resolve(name).create(**options)


def walk(game, team="random", seed=0, start=None):
    """Play one episode with a baseline in each seat, and yield it before every step and at its end."""
    return self_play(game, [team] * len(game.seats) if isinstance(team, str) else team, seed, start)


def finish(game, team="random", seed=0, start=None):
    """The episode of `walk` at its end."""
    *_, episode = walk(game, team, seed, start)
    return episode


def mean_return(game, team, seeds, seat=0):
    """A seat's mean return and its standard error."""
    returns = [finish(game, team, seed).returns[seat] for seed in seeds]
    return np.mean(returns), np.std(returns, ddof=1) / np.sqrt(len(returns))


def random_actions(infos, rng):
    return {seat: int(rng.choice(np.flatnonzero(info["action_mask"]))) for seat, info in infos.items()}


def rollout(env, infos, steps, seed=0):
    """All that a parallel environment returns over some steps of random play."""
    rng, results = np.random.default_rng(seed), []
    while env.agents and len(results) < steps:
        results.append(env.step(random_actions(infos, rng)))
        infos = results[-1][-1]
    return results


def same(first, second):
    """Whether two nests of dicts, tuples and arrays are equal."""
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(same(first[key], second[key]) for key in first)
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(same, first, second))
    return np.array_equal(first, second)


def picture_hash(picture):
    """A random weighted sum of its bytes, eight at a time. That is several times as quick as Python's `hash`."""
    words = picture.ravel()[: picture.size // 8 * 8].view(np.uint64)
    return int(words @ _odd_weights(len(words)))


@functools.lru_cache(maxsize=1)
def _odd_weights(count):
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64) | np.uint64(1)


def example(name, *arguments, cwd=None):
    """The lines that an example prints."""
    script = Path(__file__).parent.parent / "examples" / name
    done = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def made_up_anchors(random=0, oracle=9):
    """For tests in which measuring the real ones would take long, and nothing depends on them."""
    return Scale(random=Anchor(mean=random, error=0.1, episodes=9), oracle=Anchor(mean=oracle, error=0.1, episodes=9))


def with_flags(command, more):
    """A command of the manual, with these flags and values in place of its own."""
    replaced = {*more[::2]} - {"--game-option"}
    return [*(word for before, word in itertools.pairwise(["", *command]) if not {before, word} & replaced), *more]
