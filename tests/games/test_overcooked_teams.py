"""Overcooked's baselines in kitchens with corridors and dead ends, and in long episodes."""

import json

import numpy as np
import pytest

import vsenvs
from benchmarks.kitchens import alone, awkward, earns, generated
from support import finish
from tools import overcooked_plans
from vsenvs.games.overcooked import Overcooked, OvercookedClassic
from vsenvs.games.overcooked.kernel import opening, state_of
from vsenvs.games.overcooked.players import best_response, oracle, plans
from vsenvs.games.overcooked.rules import CLASSIC

SINGLE_FILE = "XXXPX/O0X.O/X..1X/XSXDX"
CORRIDOR = "XOXXXXXXXXDX/X0XXXXXXXX1X/X..........X/X.XXXXXXXX.X/XSXXXXXXXXPX"
TWO_ROOMS = "/".join(["XXOXXXXXXXXPXX", *["X...XXXXXX...X"] * 3, "X.0........1.X", "X...XXXXXX...X", "XXSXXXXXXXXDXX"])
PUBLISHED = {
    "cramped_room": 260,
    "asymmetric_advantages": 500,
    "coordination_ring": 360,
    "forced_coordination": 340,
    "counter_circuit": 280,
}


@pytest.mark.quick_for(SINGLE_FILE)  # large kitchens are compiled apart
@pytest.mark.parametrize("layout", [SINGLE_FILE, CORRIDOR, TWO_ROOMS])
@pytest.mark.parametrize("team", ["heuristic+heuristic", "oracle+oracle", "heuristic+oracle", "loader+waiter"])
def test_a_team_earns_what_one_chef_would_alone(layout, team):
    assert earns(layout, team.split("+")) >= alone(layout) > 0


@pytest.mark.parametrize(
    "layout", ["XXPXX/P0.SX/XO1SX/XXDXX", "XXSPXX/XS.01P/XXODOX", "XOXX/D.SX/P01S/XOXX", "XXXXXX/O0DX.X/XP1..S/XXXXXX"]
)
def test_with_few_counters_no_chef_takes_what_it_cannot_put_down(layout):
    assert earns(layout, ("heuristic", "heuristic")) >= 200


@pytest.mark.slow
@pytest.mark.parametrize("partner", ["loader", "waiter", "idle"])
def test_the_classic_oracle_is_no_worse_a_partner_than_the_heuristic(partner):
    assert earns("counter_circuit", (partner, "oracle")) >= earns("counter_circuit", (partner, "heuristic"))


@pytest.mark.slow
def test_where_a_second_chef_only_hinders_the_oracle_lets_one_work():
    layout = "XXXXXXXXXSXX/XXXXXXXX..0X/XXXXXXXXX.XX/XXXXXXXXX1DX/P.........XX/XXOXXXXXXXXX"
    assert earns(layout, ["oracle"] * 2) >= alone(layout) > 0


def test_the_passer_does_not_wait_for_a_counter_behind_the_other_chef():
    assert earns("XOOXXXX/D..PXXX/X1.XXXX/XS0XXXX/XXXXXXX", ("passer", "heuristic")) >= 140


@pytest.mark.slow
@pytest.mark.parametrize("kind", [generated, awkward])
def test_two_heuristics_never_collide_or_fall_far_behind_one(kind):
    layouts = [kind(seed) for seed in range(24)]
    episodes = [finish(OvercookedClassic(layout), "heuristic") for layout in layouts]
    assert not any(each.state.events()["collision"] for each in episodes)
    gains = [each.returns[0] - alone(layout) for each, layout in zip(episodes, layouts, strict=True)]
    assert min(gains) >= -20 and np.mean(gains) > 20


def test_a_chef_who_stands_still_keeps_no_right_of_way():
    game = OvercookedClassic("counter_circuit")
    assert finish(game, ("idle", "heuristic")).returns[0] >= 80 and finish(game, ("heuristic", "idle")).returns[0] >= 80


@pytest.mark.slow
def test_with_no_reward_in_sight_by_value_does_chores():
    game = OvercookedClassic(TWO_ROOMS, horizon=6)
    assert finish(game, "by_value").actions == finish(game, "heuristic").actions


@pytest.mark.slow
def test_a_batch_of_awkward_kitchens_plays_what_the_baseline_does_on_views():
    """A batch of listed kitchens has no table of ways, and at random starts either chef may come first in a file."""
    options = {"layout": [SINGLE_FILE, CORRIDOR, TWO_ROOMS], "start": "random", "horizon": 80}
    game, envs = Overcooked(**options), vsenvs.make_vec("overcooked", 12, **options)
    envs.reset(seed=list(range(12)))
    states = [game.new_state() for _ in range(12)]
    for seed, state in enumerate(states):
        state.reset(seed)
    for _ in range(79):
        moves = envs.baseline_actions("heuristic").reshape(12, 2).tolist()
        for state, move in zip(states, moves, strict=True):
            assert move == [game.baselines["heuristic"](state.view(seat), None) for seat in range(2)]
            assert np.array_equal(state_of(state.view(0))["reach"][0], state.record["reach"])
            state.step(move)
        envs.step(np.ravel(moves))


def test_the_oracle_s_searches_are_bounded_however_long_the_game(monkeypatch):
    kept = []

    def counted(start, roles, routes, weights, width):
        depth = start[0].horizon - start[0].steps
        kept.append(depth * width)
        return np.full((depth, 2), 4), 0.0

    for module in (plans, oracle, best_response):
        monkeypatch.setattr(module, "search", counted)
    game = OvercookedClassic(cook_time=1000, horizon=10_000)
    state = game.new_state()
    state.reset(0)
    plan = plans.joint_plan(game.layout, game.settings, state.view(0).start)
    state.step([4, 4])
    game.baselines["oracle"](state.view(0), None)
    plans.joint_plan.cache_clear()
    assert max(kept) <= 150_000 and kept[-1] <= 15_000
    state.reset(0)
    assert sum(state.step(move)[0] for move in plan) == 180  # Chores alone serve all nine soups that there is time for.


@pytest.mark.parametrize("layout", PUBLISHED)
def test_two_oracles_earn_what_published_scripted_teams_do(layout):
    saved = json.loads(plans.PLANS[CLASSIC].read_text())[layout]
    assert earns(layout, ["oracle"] * 2) == saved["score"] >= PUBLISHED[layout]


def test_the_tool_s_classic_plan_earns_what_it_says(monkeypatch):
    short = CLASSIC._replace(horizon=60)
    monkeypatch.setattr(overcooked_plans, "opening", lambda layout, _, start: opening(layout, short, start))
    _, moves, score = overcooked_plans.classic_plan("coordination_ring", np.random.default_rng(0), 2, (50,))
    state = OvercookedClassic("coordination_ring").new_state()
    state.reset(0)
    assert sum(state.step(move)[0] for move in moves.tolist()) == score > 0
