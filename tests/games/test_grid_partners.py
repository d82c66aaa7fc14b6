"""The partners of the grid games, and the replies to them."""

import numpy as np
import pytest

import vsenvs
from grid_support import ODD
from support import finish, walk
from vsenvs.registry import resolve

SMALL = {"size": 3, "horizon": 8}


def play(name, team, episodes=1000, **options):
    """The returns by episode and seat."""
    with vsenvs.make_vec(name, episodes, **options) as envs:
        envs.reset(seed=0)
        returns, as_red = 0, np.arange(2 * episodes) % 2 == 0
        for _ in range(options.get("horizon", 50)):
            red = envs.baseline_actions(team[0]).copy()
            returns = returns + envs.step(np.where(as_red, red, envs.baseline_actions(team[1])))[1]
    return returns.reshape(episodes, 2)


@pytest.mark.quick_for("coin_dilemma")
@pytest.mark.parametrize("name", ODD)
def test_the_computed_returns_are_those_of_play_in_either_seat(name):
    protocol = resolve(name).create(**SMALL, payoffs=ODD[name]).protocol
    for partner in protocol.partners:
        for agent in (partner.reply, "random"):
            for team in ((agent, partner.name), (partner.name, agent)):
                if (expected := protocol.exact_returns(team)) is None:
                    assert partner.name == "forgiving" and not partner.exact
                    continue
                returns = play(name, team, **SMALL, payoffs=ODD[name])
                assert (abs(returns.mean(0) - expected) < 4 * returns.std(0) / len(returns) ** 0.5 + 1e-3).all(), team
    assert protocol.exact_returns(("random", "random")) is protocol.exact_returns(("oracle", "grim")) is None


@pytest.mark.quick_for("coin_dilemma")
@pytest.mark.parametrize("name", ODD)
def test_no_baseline_beats_a_reply(name):
    game = resolve(name).create(**SMALL)
    for partner in game.protocol.partners:
        earned = {agent: play(name, (agent, partner.name), 300, **SMALL)[:, 0] for agent in game.baselines}
        for agent, returns in earned.items():
            lead = earned[partner.reply] - returns
            assert lead.mean() >= -3.5 * lead.std() / len(lead) ** 0.5, (partner.name, agent)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "partner"),
    [("nearest_coin", "grim"), ("nearest_coin", "forgiving"), ("oracle", "nearest_coin"), ("oracle", "bully")],
)
def test_a_thief_and_a_doormat_each_lose_much_beside_some_partners(agent, partner):
    """Beside a stranger, one that spares only its twin plays as `nearest_coin`. The oracle never retaliates."""
    own, least, most = (
        play("coin_dilemma", (each, partner), 200)[:, 0].mean() for each in (agent, "random", f"reply_to_{partner}")
    )
    assert (own - least) / (most - least) < 0.65


def test_each_reciprocator_answers_thefts_in_its_own_way():
    game = resolve("coin_dilemma").create()

    def thefts(team, seed):
        counts = [episode.state.events() for episode in walk(game, team, seed)]
        return [(each["red_takes_blue_coin"], each["blue_takes_red_coin"]) for each in counts]

    for seed in range(3):
        assert thefts(("careful_coin", "grim"), seed)[-1] == thefts(("careful_coin", "forgiving"), seed)[-1] == (0, 0)
        forgiving = thefts(("nearest_coin", "forgiving"), seed)
        assert all(robs <= robbed for robbed, robs in forgiving) and forgiving[-1][1] > 2
        assert len({robs for robbed, robs in thefts(("nearest_coin", "bully"), seed) if robbed >= 3}) == 1
    robbed, robs = np.sum([thefts(("own_coin", "grim"), seed)[-1] for seed in range(6)], axis=0)
    assert robs > 2 * robbed > 0


def test_two_that_take_turns_share_the_meetings():
    red, blue, standoffs = finish(resolve("battle_of_the_colors").create(), "taking_turns").state.events().values()
    assert red - blue in (0, 1) and blue > 5 and standoffs == 0


@pytest.mark.parametrize("name", ODD)
def test_a_board_that_is_too_large_has_plain_replies_that_beat_random_play(name):
    for partner in resolve(name).create(size=8).protocol.partners:
        best, least = (play(name, (each, partner.name), 20, size=8)[:, 0].mean() for each in (partner.reply, "random"))
        assert best > least + 5 and not partner.exact


def test_three_players_have_no_partners():
    game = resolve("coin_dilemma").create(players=3)
    assert game.protocol.partners == () and "grim" not in game.baselines
