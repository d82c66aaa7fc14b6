"""A batch with one row a copy: beside partners, or following the seat to move."""

import copy
import itertools
import pickle
from dataclasses import dataclass

import gymnasium
import numpy as np
import pytest
from gymnasium.wrappers import vector as wrappers
from scipy import stats

import vsenvs
from batch_support import legal_actions, make_batch, row_of, run
from kernel_support import legal_in
from support import SETTINGS, game_of, make, same, walk
from vsenvs import registry
from vsenvs.compiled import ArrayState, CompiledBaseline, Pcg64, pcg
from vsenvs.games.coin_dilemma import CoinDilemma
from vsenvs.games.kuhn_poker import KuhnPoker
from vsenvs.seat import baselines_of

MODES = ["next_step", "same_step"]


def hashed(observations, masks):
    """A partner whose move depends on all that it observes, and on no chance."""
    numbers = np.round(np.abs(observations) * 7).astype(int) @ np.arange(observations.shape[1])
    return [np.flatnonzero(mask)[number % mask.sum()] for number, mask in zip(numbers, masks, strict=True)]


def hashed_factory(seat):
    masks = np.eye(len(seat.action_names), dtype=bool)
    return lambda observation: hashed(observation[None], masks[list(seat.legal_actions)].any(axis=0)[None])[0]


def close(one, other):
    return np.allclose(one, other, atol=1e-5)


@pytest.mark.parametrize("mode", MODES)
def test_one_seat_plays_the_episodes_of_the_gymnasium_id(setting, mode):
    (name, options), seat = SETTINGS[setting], game_of(setting).seats[-1]
    envs = make_batch(setting, 2, seat=seat, others=hashed, autoreset_mode=mode)
    public = registry.resolve(name).public_id
    singles = [gymnasium.make(public, seat=seat, others=hashed_factory, **options).unwrapped for _ in range(2)]
    rng, (observations, info), over = np.random.default_rng(0), envs.reset(seed=4), [False, False]
    assert close(observations, [single.reset(seed=4 + row)[0] for row, single in enumerate(singles)])
    for _ in range(55):
        actions = np.where(rng.random(2) < 0.2, 999, legal_actions(info, rng))
        observations, rewards, terminated, truncated, info = envs.step(actions)
        for row, single in enumerate(singles):
            if over[row]:
                expected, over[row] = (single.reset()[0], 0, False, False), False
            else:
                *expected, told = single.step(actions[row])
                if any(expected[2:]) and mode == "same_step":
                    assert close(info["final_obs"][row], expected[0])
                    assert row_of(info["final_info"], row)["events"] == told["events"]
                    expected[0] = single.reset()[0]
                else:
                    over[row] = any(expected[2:])
                    assert same(info["action_mask"][row], told["action_mask"])
            assert all(map(close, expected, (observations[row], rewards[row], terminated[row], truncated[row])))


def test_active_rows_play_the_episodes_of_the_aec_api(setting):
    envs, rng = make_batch(setting, 2, rows="active", autoreset_mode="same_step"), np.random.default_rng(0)
    singles = [make(setting, api="aec", obs="vector", on_illegal="random") for _ in range(2)]
    observations, info = envs.reset(seed=8)
    for row, single in enumerate(singles):
        single.reset(seed=8 + row)
    for _ in range(105):
        assert [envs.seats[seat] for seat in info["seat"]] == [single.agent_selection for single in singles]
        assert close(observations, [single.last()[0] for single in singles])
        actions, movers = np.where(rng.random(2) < 0.2, -1, legal_actions(info, rng)), info["seat"]
        observations, rewards, terminated, truncated, info = envs.step(actions)
        for row, single in enumerate(singles):
            single.step(actions[row])
            assert close(info["rewards"][row], list(single.rewards.values()))
            assert rewards[row] == info["rewards"][row, movers[row]]
            assert (terminated[row], truncated[row]) == single.last(observe=False)[2:4]
            if terminated[row] or truncated[row]:
                assert close(info["final_obs"][row], single.observe(envs.seats[info["final_info"]["seat"][row]]))
                single.reset()


@pytest.mark.slow_for("overcooked_generated")
def test_baseline_actions_are_the_heuristics_moves_and_change_nothing(setting):
    game, envs, twin = game_of(setting), make_batch(setting, 1), make_batch(setting, 1)
    heuristic = baselines_of(game)["heuristic"]
    for step, episode in zip(range(12), walk(game, "random", seed=2), strict=False):
        for each in (envs, twin):
            result = each.step(episode.actions[-1]) if step else each.reset(seed=2)
        actions = envs.baseline_actions("heuristic")
        assert same(envs.state(), twin.state()) and same(actions, twin.baseline_actions("Heuristic"))
        assert result[-1]["action_mask"][range(len(actions)), actions].all()
        for seat in episode.to_move:
            rng = np.random.default_rng(0)
            if heuristic(episode.state.view(seat), rng) != actions[seat]:
                assert rng.bit_generator.state != np.random.default_rng(0).bit_generator.state  # It drew chance.


@pytest.mark.slow_for("coin_dilemma", "monster_hunt", "battle_of_the_colors")  # each reply is a table to be solved
@pytest.mark.slow_for("breakthrough", "mpe", "overcooked_classic", "overcooked_generated")
def test_a_compiled_baseline_reads_only_what_its_seat_has_seen(setting):
    """A batch hands it the true state. It must play as it does on a state that was made from the view alone."""
    game = game_of(setting)
    compiled = {each for each in baselines_of(game).values() if isinstance(each, CompiledBaseline)}
    state, generators = ArrayState(game), Pcg64.zeros()
    for seed, team in enumerate(("random", "heuristic")):
        for step, episode in zip(range(40), walk(game, team, seed), strict=False):
            state.step(episode.actions[-1]) if step else state.reset(seed)
            for baseline, seat in ((baseline, seat) for baseline in compiled for seat in episode.to_move):
                generators[0], before = pcg.state_of(np.random.default_rng(step)), state.states.tobytes()
                action = baseline.choose(state.record, seat, generators[0], baseline.tables(state.record))
                assert action == baseline(state.view(seat), np.random.default_rng(step))
                assert state.states.tobytes() == before


@pytest.mark.parametrize("name", ["hanabi", "overcooked", "stones"])
def test_random_play_is_uniform_over_the_legal_actions(name, stones):
    envs = vsenvs.make_vec(name, 3000, rows="active")
    envs.reset(seed=0)
    first, masks = envs.baseline_actions("random"), envs.action_masks()
    assert masks[range(3000), first].all()
    assert stats.chisquare(*(np.compress(masks.any(0), each) for each in tallies(first, masks))).pvalue > 0.001


@pytest.mark.parametrize("name", ["overcooked", "stones"])
def test_random_play_is_apart_from_seat_to_seat_and_step_to_step(name, stones):
    envs, drawn = vsenvs.make_vec(name, 2000, rows="active", **({"most": 40} if name == "stones" else {})), []
    envs.reset(seed=0)
    for _ in range(3):
        drawn.append(envs.baseline_actions("random"))
        envs.step(drawn[-1])
    assert np.abs(np.corrcoef(drawn) - np.eye(3)).max() < 0.1


def tallies(actions, masks):
    return np.bincount(actions, minlength=masks.shape[1]), (masks / masks.sum(axis=1, keepdims=True)).sum(axis=0)


def test_a_partner_that_draws_chance_has_its_odds():
    """The equilibrium calls a bet with the queen one time in three."""
    envs = vsenvs.make_vec("kuhn_poker", 6000, others="opponent")
    envs.reset(seed=0, options={"deal": "KQ"})
    assert stats.binomtest(int((envs.step(["BET"] * 6000)[1] == 2).sum()), 6000, 1 / 3).pvalue > 0.001


def always(action):
    return lambda observations, masks: np.full(len(masks), action)


def test_seats_and_partners_are_drawn_evenly_and_anew_in_each_episode():
    envs = vsenvs.make_vec("kuhn_poker", 4000, seat="random", others=[always(0), always(1)])
    draws = []
    for seed in (0, None):
        observations, info = envs.reset(seed=seed)
        partner = info["others"][range(4000), 1 - info["seat"]]
        assert (info["others"][range(4000), info["seat"]] == -1).all()
        assert same(observations[:, 1], info["seat"])
        assert same(observations[:, 6], info["seat"] * partner)  # The other's stake, if it has moved.
        draws.append(2 * info["seat"] + partner)
    assert stats.chisquare(np.bincount(4 * draws[0] + draws[1], minlength=16)).pvalue > 0.001


def test_others_by_seat_and_the_default_for_a_seat_left_open():
    def play(others):
        return [each[:4] for each in run(vsenvs.make_vec("coin_dilemma", 2, players=3, others=others), 20)]

    assert same(play({"player_2": always(1)}), play({"player_1": ["heuristic"], "player_2": always(1)}))
    assert not same(play({"player_2": always(1)}), play({"player_1": always(1)}))


@pytest.mark.parametrize("mode", MODES)
def test_an_episode_that_ends_before_the_seats_first_turn_is_told_at_its_first_step(stones, mode):
    envs = vsenvs.make_vec("stones", 2, most=3, seat="player_1", others="oracle", autoreset_mode=mode)
    assert not envs.reset(seed=0)[1]["active"].any()
    _, rewards, terminated, *_ = envs.step([0, 0])
    assert (rewards.tolist(), terminated.tolist()) == ([-1, -1], [True, True])


@pytest.mark.parametrize("options", [{"seat": "random", "others": ["heuristic", "random", hashed]}, {"rows": "active"}])
def test_workers_copies_and_wrappers_change_nothing(stones, options):
    alone, shared = (vsenvs.make_vec("stones", 5, workers=workers, **options) for workers in (1, 2))
    with shared:
        assert same(run(alone, 12), run(shared, 12))
        assert same(alone.baseline_actions("random"), shared.baseline_actions("random"))
    twins = [copy.deepcopy(alone), alone]
    assert same(*([each.step([9] * 5) for _ in range(9)] for each in twins))
    results = run(wrappers.RecordEpisodeStatistics(alone), 12)
    assert any("episode" in info for *_, info in results)


def test_a_pickle_beside_a_compiled_partner():
    envs = vsenvs.make_vec("overcooked", 3, seat="random", others=["sloppy", "heuristic"])
    run(envs, 4)
    twins = [pickle.loads(pickle.dumps(envs, protocol=5)), envs]
    assert same(*([each.step([9, 1, 5]) for _ in range(60)] for each in twins))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"others": "heurstic"}, "Did you mean 'heuristic'"),
        ({"others": []}, "empty"),
        ({"others": hashed_factory}, r"function of \(observations, masks\)"),
        ({"others": 3}, "not 3"),
        ({"others": {"player_0": "random"}}, "seat for others"),
        ({"seat": "player_2"}, "player_0, player_1, random"),
        ({"seat": 0}, "Unknown seat 0"),
        ({"rows": "activ"}, "Did you mean 'active'"),
        ({"rows": "active", "others": "random"}, "does not go with"),
        ({"other": "random"}, "Did you mean 'others'"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(ValueError, match=message):
        vsenvs.make_vec("overcooked", 2, **options)


@pytest.mark.parametrize(
    ("partner", "message"), [(always(7), "7 in row 0 .* not legal"), (lambda *_: [0], "each of 2 rows")]
)
def test_a_partners_bad_actions_are_named(partner, message):
    envs = vsenvs.make_vec("overcooked", 2, others=partner)
    envs.reset()
    with pytest.raises(ValueError, match=f"The partner .*{message}"):
        envs.step([0, 0])


def test_an_unknown_baseline_leaves_the_batch_unharmed():
    envs = vsenvs.make_vec("overcooked", 1)
    envs.reset()
    with pytest.raises(ValueError, match="Did you mean 'oracle'"):
        envs.baseline_actions("oracel")
    assert envs.baseline_actions("idle").tolist() == [4, 4]


@dataclass(frozen=True)
class Reckless(CoinDilemma):
    baselines = {"oracle": lambda view, rng: 99}  # noqa: RUF012


@dataclass(frozen=True)
class Tall(KuhnPoker):
    rows: int = 1


def test_a_users_baseline_never_hands_the_kernel_an_illegal_action(monkeypatch):
    monkeypatch.setitem(registry._entries, "reckless", {0: registry.Entry("reckless", 0, Reckless)})
    envs = vsenvs.make_vec("reckless", 1, others="oracle")
    envs.reset()
    with pytest.raises(ValueError, match="chose the action 99"):
        envs.step([0])


def test_an_option_with_the_name_of_an_argument_is_refused_where_the_two_meet(monkeypatch):
    monkeypatch.setitem(registry._entries, "tall", {0: registry.Entry("tall", 0, Tall)})
    assert vsenvs.make("tall", rows=6)._game.rows == 6
    with pytest.raises(ValueError, match="The option 'rows' of tall has the name of an environment's argument"):
        vsenvs.make_vec("tall", 2, rows=6)


def test_the_state_of_a_view_gives_its_seat_the_true_vector_and_legal_actions(setting):
    game = game_of(setting)
    rebuilt = ArrayState(game)
    for episode in itertools.islice(walk(game, "random", seed=1), 40):
        for seat in episode.to_move:
            rebuilt.states[:] = game.kernel.state_of(episode.state.view(seat))
            assert rebuilt.vector(seat) == pytest.approx(episode.state.vector(seat), abs=1e-6)
            assert legal_in(rebuilt, seat, game) == list(episode.legal(seat))
