"""Overcooked's baselines, alone and beside each other."""

import json

import numpy as np
import pytest

from support import finish, mean_return
from tools import overcooked_plans
from vsenvs.games.overcooked import Overcooked
from vsenvs.games.overcooked.kernel import state_of
from vsenvs.games.overcooked.players import plans
from vsenvs.games.overcooked.players.heuristic import chore
from vsenvs.games.overcooked.players.routes import routes
from vsenvs.games.overcooked.players.search import search
from vsenvs.games.overcooked.players.search.steering import PLANNED, STILL
from vsenvs.games.overcooked.rules import Settings
from vsenvs.games.overcooked.rules.layouts import LAYOUTS

SAVED = json.loads(plans.PLANS[Settings()].read_text())
pytestmark = pytest.mark.parametrize("layout", LAYOUTS)


def test_two_oracles_earn_what_the_long_search_found(layout):
    assert finish(Overcooked(layout), "oracle").returns == [SAVED[layout]["score"]] * 2
    assert SAVED["cramped_room"]["score"] >= 52


def test_two_oracles_coordinate_from_random_starts(layout):
    mean, _ = mean_return(Overcooked(layout, "random"), "oracle", range(6))
    assert mean >= (0.5 if layout == "counter_circuit" else 0.85) * SAVED[layout]["score"]


@pytest.mark.quick_for("cramped_room")
@pytest.mark.parametrize("partner", ["random", "idle", "heuristic"])
def test_beside_any_partner_the_oracle_keeps_up_with_the_heuristic(layout, partner):
    game = Overcooked(layout, "random")

    def mean(name):
        teams = [(name, partner), (partner, name)] * 2
        return np.mean([finish(game, team, seed).returns[0] for seed, team in enumerate(teams)])

    # Four episodes beside a random partner are noisy, so the oracle may trail by three small rewards.
    assert mean("oracle") >= mean("heuristic") - (6 if partner == "random" else 0)


@pytest.mark.parametrize("name", ["oracle", "heuristic"])
def test_two_chefs_recover_from_a_muddle(layout, name):
    game = Overcooked(layout)
    baseline = game.baselines[name]
    for seed in range(2):
        rng, state = np.random.default_rng(seed), game.new_state()
        state.reset(seed)
        for _ in range(8):
            state.step(rng.integers(6, size=2).tolist())
        while state.to_move():
            state.step([baseline(state.view(seat), rng) for seat in range(2)])
        assert state.view(0).score >= (8 if layout == "counter_circuit" else 10)  # its walks are the longest


@pytest.mark.quick_for("cramped_room", "forced_coordination")
def test_beside_an_idle_partner_the_oracle_earns_what_it_plans(layout):
    game = Overcooked(layout)
    for seat, team in enumerate([("oracle", "idle"), ("idle", "oracle")]):
        episode = finish(game, team)
        roles = (PLANNED, STILL) if seat == 0 else (STILL, PLANNED)
        start = state_of(episode.past_views(seat, 49)[0])
        _, planned = search(start, roles, routes(layout), plans.weights_of(layout), plans.WIDTH)
        assert episode.returns[0] >= planned


def test_the_oracle_gets_past_a_partner_who_never_gives_way(layout):
    game = Overcooked(layout)
    for seat in range(2):
        rng, state = np.random.default_rng(seat), game.new_state()
        state.reset(0)
        while state.to_move():
            actions = [chore(state.record, each, routes(layout)) for each in range(2)]
            actions[seat] = game.baselines["oracle"](state.view(seat), rng)
            state.step(actions)
        assert state.events()["soup_plated"] >= 1 and state.events()["collision"] < 15


def test_the_oracle_remembers_nothing(layout):
    game = Overcooked(layout, "random")
    episode = finish(game, "oracle", seed=11)
    plans.joint_plan.cache_clear()
    assert game.baselines["oracle"](episode.past_views(1, 20)[0], None) == episode.actions[30][1]


def test_the_search_s_plan_earns_what_it_says(layout):
    rng = np.random.default_rng(0)
    moves, score = overcooked_plans.best_plan(
        layout, overcooked_plans.tuned(layout, rng, trials=1), rng, ((2, 50), (1, 200))
    )
    state = Overcooked(layout).new_state()
    state.reset(0)
    assert sum(state.step(move)[0] for move in moves.tolist()) == score > 0


def test_prediction_teams_play_every_action(layout):
    game = Overcooked(layout)
    for team in game.protocol.prediction.teams:
        episode = finish(game, team)
        assert len(set(np.ravel(episode.actions))) >= 5
