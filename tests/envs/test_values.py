"""What holds for the action values of every game. Each game's own tests check that they are right."""

import itertools
import math
import pickle

import pytest

import vsenvs
from support import game_of, walk
from vsagents.episodes.setting import seats_of
from vsenvs.seat import action_values, baselines_of


@pytest.mark.slow_for("monster_hunt")
def test_values_follow_from_the_view_alone_and_leave_the_episode_as_it_is(setting):
    game = game_of(setting)
    plain = [list(episode.actions) for episode in itertools.islice(walk(game), 8)]
    for step, episode in enumerate(itertools.islice(walk(game), 8)):
        assert episode.actions == plain[step]
        for seat in (seats_of(episode)[index] for index in episode.to_move if step % 3 == 0):
            values = seat.action_values()
            assert list(values) == list(seat.legal_actions) and all(map(math.isfinite, values.values()))
            assert action_values(game_of(setting), pickle.loads(pickle.dumps(seat.view)), seat.legal_actions) == values


def test_a_game_says_how_its_values_are_found(setting):
    game = game_of(setting)
    valuation = game.protocol.valuation
    assert valuation.method.endswith(".") and valuation.error >= 0
    assert all(len(team) == len(game.seats) and set(team) <= set(baselines_of(game)) for team in valuation.teams)


def test_a_seat_that_waits_has_no_values(stones):
    env = vsenvs.make("stones", most=9)
    env.reset(seed=0)
    assert sorted(env.unwrapped.seat("player_0").action_values()) == [0, 1, 2]
    with pytest.raises(RuntimeError, match="player_1 is not to move"):
        env.unwrapped.seat("player_1").action_values()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([1, 2, 3], "must give a dict"),
        ({0: 1, 1: 1}, r"None for the legal action TAKE_3 \(2\)"),
        ({0: 1, 1: math.nan, 2: 0}, "nan for the legal action TAKE_2"),
        ({0: "good", 1: 1, 2: 0}, "'good' for the legal action TAKE_1"),
    ],
)
def test_a_user_s_values_are_checked(stones, monkeypatch, given, message):
    monkeypatch.setattr(stones, "action_values", lambda self, view: given)
    env = vsenvs.make("stones")
    env.reset(seed=0)
    with pytest.raises(ValueError, match=message):
        env.unwrapped.seat("player_0").action_values()


def test_a_game_without_values_says_what_to_add(stones, monkeypatch):
    monkeypatch.delattr(stones, "action_values")
    env = vsenvs.make("stones")
    env.reset(seed=0)
    with pytest.raises(NotImplementedError, match="Give its class an action_values method"):
        env.unwrapped.seat("player_0").action_values()
