"""`make_jax` under JAX's transformations, against the batch, and inside JaxMARL's own wrappers."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import vsenvs
from batch_support import legal_actions, make_batch
from support import SETTINGS

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def jax():
    return pytest.importorskip("jax")


def keys_of(jax, seeds):
    return jax.vmap(jax.random.key)(np.asarray(seeds))


def equal(jax, one, other):
    return jax.tree.all(jax.tree.map(np.array_equal, one, other))


def rollout(jax, env, key, steps):
    """Random legal play of one copy."""

    def step(state, key):
        masks = env.get_avail_actions(getattr(state, "env_state", state))
        logits = jax.numpy.log(jax.numpy.stack([masks[agent] for agent in env.agents]))
        actions = dict(zip(env.agents, jax.random.categorical(key, logits), strict=True))
        observations, state, *rest = env.step(key, state, actions)
        return state, (observations, *rest)

    return jax.lax.scan(step, env.reset(key)[1], jax.random.split(key, steps))


def check_against_the_batch(jax, setting, **options):
    (name, own), copies, rng = SETTINGS[setting], 3, np.random.default_rng(0)
    env = vsenvs.make_jax(name, **own, **options)
    envs = make_batch(setting, copies, autoreset_mode="same_step", on_illegal="random", **options)
    keys, step, ends = keys_of(jax, range(5, 5 + copies)), jax.jit(jax.vmap(env.step)), 0

    def rows(by_seat):
        stacked = np.stack([by_seat[agent] for agent in env.agents], axis=1)
        return stacked.reshape(-1, *stacked.shape[2:])

    (observations, state), (expected, told) = jax.vmap(env.reset)(keys), envs.reset(seed=5)
    while ends < 4:
        assert np.array_equal(rows(observations), expected)
        assert np.array_equal(rows(env.get_avail_actions(state)), told["action_mask"])
        assert np.array_equal(rows(state.active), told["active"])
        wild = rng.integers(-2, len(env.action_names) + 2, envs.num_envs)
        actions = np.where(rng.random(envs.num_envs) < 0.2, wild, legal_actions(told, rng))
        by_seat = dict(zip(env.agents, actions.reshape(copies, -1).T, strict=True))
        observations, state, rewards, dones, info = step(keys, state, by_seat)
        expected, paid, terminated, truncated, told = envs.step(actions)
        over, ends = terminated | truncated, ends + dones["__all__"].sum()
        assert np.array_equal(rows(rewards), paid.astype(np.float32)) and np.array_equal(rows(dones), over)
        assert np.array_equal(np.ravel(info["truncated"]), truncated)
        assert np.array_equal(np.ravel(info["illegal"]), told["illegal"])
        for kind, event in ((kind, event) for kind in ("events", "seat_events") for event in info["events"]):
            last = told.get("final_info", told)[kind][event]
            assert np.array_equal(np.ravel(info[kind][event]), np.where(over, last, told[kind][event]))
    assert equal(jax, jax.vmap(env.get_obs)(state), observations)
    assert env.observation_space("player_0").contains(observations["player_0"][0])


def test_the_same_seeds_and_actions_play_the_episodes_of_the_batch(jax, setting):
    check_against_the_batch(jax, setting)


@pytest.mark.parametrize(("name", "obs"), [("hanabi", "features"), ("tic_tac_toe", "planes")])
def test_features_and_planes(jax, name, obs):
    check_against_the_batch(jax, name, obs=obs)


def test_a_vmap_over_seeds_and_copies_is_one_call_of_the_kernel_and_equals_each_alone(jax, monkeypatch):
    from vsenvs.envs.batch.rules import BatchRules

    env, calls, step_copies = vsenvs.make_jax("hanabi"), [], BatchRules.step_copies
    monkeypatch.setattr(BatchRules, "step_copies", lambda *job: (calls.append(len(job[1])), step_copies(*job)))
    keys, play = jax.random.split(jax.random.key(0), (2, 3)), jax.jit(lambda key: rollout(jax, env, key, 40))
    together = jax.block_until_ready(jax.jit(jax.vmap(jax.vmap(play)))(keys))
    _, _, dones, info = together[1]
    assert calls == [6] * 40 and dones["__all__"].sum() > 6 and not info["illegal"].any()
    for place in np.ndindex(2, 3):
        assert equal(jax, play(keys[place]), jax.tree.map(lambda each: each[place], together))  # noqa: B023


def test_a_state_is_never_changed_and_can_be_stored_and_branched_from(jax):
    env, key = vsenvs.make_jax("tic_tac_toe"), jax.random.PRNGKey(0)
    state = env.reset(key)[1]
    saved = jax.tree.map(np.array, state)
    branches = jax.vmap(lambda action: env.step(key, state, {"player_0": action, "player_1": 0}))(np.arange(9))
    assert equal(jax, state, saved) and np.array_equal(branches[1].masks["player_1"], ~np.eye(9, dtype=bool))
    twin, saved = pickle.loads(pickle.dumps((env, saved)))
    again = twin.step(key, saved, {"player_0": np.array([4], np.uint8), "player_1": 0})
    assert equal(jax, again, jax.tree.map(lambda each: each[4], branches))


def test_all_64_bits_of_a_key_are_the_seed(jax):
    seed = 2**64 - 2**33 + 5
    observations, _ = vsenvs.make_jax("hanabi").reset(np.array(divmod(seed, 2**32), np.uint32))
    assert np.array_equal(observations["player_0"], vsenvs.make_vec("hanabi", 1).reset(seed=seed)[0][0])


def test_step_env_stays_at_the_end_and_reset_state_chooses_what_follows(jax):
    env, key, bets = vsenvs.make_jax("kuhn_poker"), jax.random.key(3), {"player_0": 1, "player_1": 1}
    first = env.reset(key)
    going_on = env.step(key, first[1], bets, first[1])
    assert equal(jax, going_on, env.step(key, first[1], bets))
    last, ended, rewards, dones, _ = env.step_env(key, going_on[1], bets)
    assert dones["__all__"] and abs(rewards["player_0"]) == 2 and not any(ended.active.values())
    assert equal(jax, env.step_env(key, ended, bets)[:4], (last, ended, dict.fromkeys(bets, 0), dones))
    assert equal(jax, env.step(key, going_on[1], bets, first[1])[:3], (*first, rewards))


def test_bad_input_is_named(jax, stones):
    env, key, stay = vsenvs.make_jax("coin_dilemma"), jax.random.key(0), {"player_0": 0, "player_1": 0}
    state, keys = env.reset(key)[1], jax.random.split(key, 2)
    for message, call in {
        "no compiled rules": lambda: vsenvs.make_jax("stones"),
        "Unknown obs 'text'": lambda: vsenvs.make_jax("hanabi", obs="text"),
        "no board": lambda: vsenvs.make_jax("hanabi", obs="planes"),
        "Did you mean 'players'": lambda: vsenvs.make_jax("hanabi", player=3),
        "takes one key": lambda: env.reset(keys),
        "many copies": lambda: env.step(key, jax.vmap(env.reset)(keys)[1], stay),
        "not a tuple": lambda: env.step(key, env.reset(key), stay),
        "other options": lambda: vsenvs.make_jax("coin_dilemma", horizon=9).step(key, state, stay),
        "each of player_0, player_1": lambda: env.step(key, state, {"agent_0": 0, "agent_1": 0}),
        "one integer, not float32": lambda: env.step(key, state, stay | {"player_1": 0.5}),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()


def test_an_accelerator_is_refused(jax, monkeypatch):
    monkeypatch.setattr(jax, "default_backend", lambda: "gpu")
    with pytest.raises(RuntimeError, match="JAX_PLATFORMS=cpu"):
        vsenvs.make_jax("hanabi")


@pytest.fixture
def jaxmarl(monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "disabled")
    return pytest.importorskip("jaxmarl.wrappers.baselines")


@pytest.mark.parametrize("name", ["hanabi", "coin_dilemma", "kuhn_poker"])
def test_jaxmarls_log_wrapper_records_each_episodes_return_and_length(jax, jaxmarl, name):
    env = jaxmarl.LogWrapper(vsenvs.make_jax(name))
    _, (_, rewards, dones, info) = jax.vmap(lambda key: rollout(jax, env, key, 110))(keys_of(jax, range(4)))
    assert {each.shape for each in jax.tree.leaves(info)} == {(4, 110, 2)}, "its scripts reshape all by agent"
    for copy, over in enumerate(np.asarray(dones["__all__"])):
        totals, ends = np.cumsum(rewards["player_1"][copy])[over], np.flatnonzero(over)
        assert len(ends) > 1
        assert np.allclose(info["returned_episode_returns"][copy, ends, 1], np.diff(totals, prepend=0))
        assert np.array_equal(info["returned_episode_lengths"][copy, ends, 1], np.diff(ends, prepend=-1))


def test_the_snippets_of_the_manual(jax, jaxmarl):
    page, names = (Path(__file__).parents[2] / "docs/rl.md").read_text(encoding="utf-8"), {}
    for snippet in re.findall(r"```python\n(.*?)```", page.partition("\n## JAX\n")[2], re.DOTALL):
        exec(snippet, names)
    manager, key = names["manager"], jax.random.key(0)
    observations, states = manager.batch_reset(key)
    actions = {agent: manager.batch_sample(key, agent) for agent in manager.agents}
    assert manager.batch_step(key, states, actions)[0]["__all__"].shape == observations["__all__"].shape
    assert np.array_equal(manager.get_valid_actions(states)["player_0"], states.masks["player_0"])
    assert names["rewards"].shape == (4, 256, 100)
