"""The values, endings and partners of Pong, KAZ and MPE, each checked by another route than its own."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

import vsenvs
from support import finish, game_of, walk
from vsenvs.compiled import ArrayState
from vsenvs.games.kaz import kernel as kaz_kernel
from vsenvs.games.kaz import rules as kaz
from vsenvs.games.kaz.players.habits import STEADY
from vsenvs.games.kaz.players.rollouts import returns_after
from vsenvs.games.kaz.view import Fighter, KazView
from vsenvs.games.mpe import MPE
from vsenvs.games.pong import rules as pong
from vsenvs.games.pong.players.forecast import frames_until
from vsenvs.games.pong.view import Ball, PongView, Step

PONG, KAZ = game_of("pong"), game_of("kaz")


def pong_view(ball_y, frames, points=(0, 0)):
    """A level ball so many frames from a paddle that rests at y = 104."""
    resting = (Step((pong.STAY,), (104, 104)),) * 8
    return PongView(0, 1, 50, Ball(140 - frames, ball_y, 1, 0), (104, 104), points, resting)


def test_missing_a_ball_costs_a_point_or_at_match_point_the_game():
    for points, cost in (((0, 0), 1), ((0, 2), 4), ((2, 2), 2)):
        safe, gone = (PONG.action_values(pong_view(y, 6, points))[pong.STAY] for y in (104, 190))
        assert safe == pytest.approx(3 - points[0], abs=0.05) and safe - gone == pytest.approx(cost, abs=0.05)


def test_no_move_matters_while_the_ball_is_far_off():
    assert len(set(PONG.action_values(pong_view(190, 100)).values())) == 1


def test_the_last_step_before_a_stroke_is_valued_as_the_emulator_plays_it():
    def returned(state, action, seed):
        twin = state.clone()
        twin.reseed(seed)
        for each in (action, pong.STAY, pong.STAY):
            twin.step([each])
        return twin.events()["right_hits"] - state.events()["right_hits"]

    checked = 0
    for episode in itertools.chain.from_iterable(walk(PONG, "random", seed) for seed in range(8)):
        view = episode.state.view(0)
        if view.ball and view.ball.dx > 0 and 0 < frames_until(view.ball, 0) <= 4 and not any(view.points):
            chances = np.array(list(PONG.action_values(view).values())) - 2
            played = [np.mean([returned(episode.state, action, seed) for seed in range(12)]) for action in range(3)]
            assert chances == pytest.approx(played, abs=0.5)
            checked += max(played) > 0
    assert checked


def test_an_overshoot_carries_the_paddle_past_the_ball():
    judge = PONG.protocol.mistakes
    assert judge(pong_view(106, 8), pong.DOWN) == {"overshoot": True}
    assert judge(pong_view(106, 8), pong.STAY) == judge(pong_view(106, 8), pong.UP) == {"overshoot": False}
    assert judge(pong_view(130, 8), pong.DOWN) == judge(pong_view(106, 80), pong.DOWN) == {}


def test_how_pong_ends():
    endings = [PONG.protocol.ending(pong_view(0, 0, points)) for points in ((3, 1), (1, 3), (0, 3), (2, 2))]
    assert endings == ["won", "lost", "lost without a point", "out of time"]


def kaz_view(seat, zombies, steps=100, knight=(800, 300, 0)):
    return KazView(seat, steps, 0, (Fighter(116, 70, 90), Fighter(*knight)), zombies, (), None, ())


def test_a_knight_with_a_zombie_at_its_back_must_walk_on():
    values = KAZ.action_values(kaz_view(kaz.KNIGHT, ((800, 275),), knight=(800, 300, 180)))
    assert [action for action, value in values.items() if value > 1] == [kaz.FORWARD] and values[kaz.FORWARD] > 3


def test_in_the_last_step_a_value_is_the_kills_with_the_best_complement():
    view = kaz_view(kaz.ARCHER, ((820, 265), (165, 70)), steps=199)
    assert KAZ.action_values(view) == {action: 1 + (action == kaz.ATTACK) for action in range(6)}
    assert [KAZ.baselines["by_value"](replace(view, seat=seat), None) for seat in kaz.SEATS] == [kaz.ATTACK] * 2


def returns_beside(game, name, partner, seat, episodes):
    with vsenvs.make_vec(game, episodes, others=partner, seat=f"player_{seat}") as envs:
        envs.reset(seed=0)
        returns, playing = np.zeros(episodes), np.ones(episodes, bool)
        while playing.any():
            _, rewards, terminated, truncated, _ = envs.step(envs.baseline_actions(name))
            returns += rewards * playing
            playing &= ~(terminated | truncated)
    return returns


def test_rollouts_earn_what_steady_does_in_the_game():
    start = kaz_kernel.state_of(next(walk(KAZ)).state.view(0))
    rolled = returns_after(start, np.array([[kaz.STAY] * 2]), STEADY, np.uint64(0), 0, 1000).mean()
    assert rolled == pytest.approx(returns_beside("kaz", "steady", "steady", 0, 500).mean(), abs=0.6) and rolled > 17


def test_a_kaz_ending_agrees_with_the_events():
    phrases = {
        "archer_death": "the archer was caught",
        "knight_death": "the knight was caught",
        "zombie_escape": "a zombie got through",
    }
    seen = set()
    for team, seed in itertools.product(("random", "heuristic", "steady"), range(2)):
        state = finish(KAZ, team, seed).state
        expected = next((phrases[name] for name in phrases if state.events()[name]), "held out to the end")
        assert KAZ.protocol.ending(state.view(0)) == expected
        seen.add(expected)
    assert len(seen) >= 2


@pytest.mark.parametrize("seat", range(2))
def test_mpe_values_are_those_of_trying_every_plan(seat):
    game = MPE(horizon=12)

    def value(state, action):
        twin, moves = state.clone(), [game.baselines["opponent"](state.view(1 - seat), None)] * 2
        moves[seat] = action
        reward = twin.step(moves)[seat]
        later = range(5 if twin.record.steps < game.horizon - 1 else 1)
        return reward + (max(value(twin, each) for each in later) if twin.to_move() else 0)

    state = ArrayState(game)
    state.reset(3)
    for _ in range(8):
        state.step([game.baselines["heuristic"](state.view(each), None) for each in range(2)])
    exact = {action: value(state, action) for action in range(5)}
    assert game.action_values(state.view(seat)) == pytest.approx(exact, abs=0.02)
    assert max(exact.values()) - min(exact.values()) > 0.05


@pytest.mark.slow
def test_the_mpe_ladder_rises_and_a_reply_beats_going_to_the_target():
    ladder = game_of("mpe").protocol.partners
    for lower, upper in itertools.pairwise(each.name for each in ladder[:-1]):
        # Both meet the same starts in both seats.
        pairs = ((upper, lower), (lower, upper))
        wins, losses = (sum(returns_beside("mpe", *pair, seat, 200).mean() for seat in range(2)) for pair in pairs)
        assert wins > losses, upper
    for partner in (ladder[0], ladder[3], ladder[5]):
        reply, plain = (returns_beside("mpe", name, partner.name, 0, 6).mean() for name in (partner.reply, "heuristic"))
        assert reply > plain, partner.name
