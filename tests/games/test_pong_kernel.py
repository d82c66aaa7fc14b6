"""The compiled rules of Pong against the emulator. `python -m benchmarks.console` plays thousands of episodes."""

import hashlib
import importlib.util
import itertools
import sys
from collections import Counter

import numpy as np
import pytest

import vsenvs
from benchmarks.console import compare
from kernel_support import Twins
from support import finish
from vsenvs.compiled import ArrayState, CompiledBaseline
from vsenvs.games.pong import Pong
from vsenvs.games.pong.players import BASELINES
from vsenvs.games.pong.rules import HIGHEST, LOWEST, PADDLE_OFFSETS

two_paddles = pytest.mark.skipif(not importlib.util.find_spec("multi_agent_ale_py"), reason="needs the pong2 extra")
either_console = pytest.mark.parametrize("players", [1, pytest.param(2, marks=two_paddles)])


@either_console
def test_the_kernel_plays_the_emulators_episode(players):
    teams = [("random", "random"), ("sloppy", "lagging"), ("lagging", "sloppy"), ("oracle", "anticipating")]
    total = Counter()
    for seed, team in zip((0, 1, 2, 3, 4, 5, 2**32, 2**64 - 1), teams * 2, strict=True):
        total += compare(Pong(players), team[:players], seed)
    assert min(total["right_hits"], total["left_hits"]) > 20 and min(total["right_points"], total["left_points"]) > 5


@either_console
def test_the_console_stops_in_the_frame_of_the_last_point_of_a_full_game(players):
    total = compare(Pong(players, 21), ("random", "anticipating")[:players], 0)
    assert total["left_points"] == 21


@either_console
def test_paddles_that_are_driven_to_both_ends(players):
    rng, heights = np.random.default_rng(0), set()
    runs = rng.integers(3, size=(400, players)).repeat(rng.integers(1, 14, 400), axis=0).tolist()

    def act(state, seat):
        view = state.view(seat)
        heights.add(view.paddles[seat] + PADDLE_OFFSETS[seat])
        return runs[view.steps][seat]

    Twins(Pong(players, 10)).play(0, act)
    assert (min(heights), max(heights)) == (HIGHEST, LOWEST)


@pytest.mark.parametrize(
    ("team", "seed", "released"),
    [
        (("oracle",), 0, (258, "2b6cedf5")),
        (("heuristic",), 1, (269, "4ab6c492")),
        (("lagging",), 2, (264, "2fd2cb42")),
        pytest.param(("oracle", "lagging"), 2, (194, "fe2c048f"), marks=two_paddles),
        pytest.param(("heuristic", "oracle"), 3, (515, "efa82864"), marks=two_paddles),
    ],
)
def test_each_seed_plays_the_episode_of_the_release(team, seed, released):
    actions = finish(Pong(len(team)), team, seed).actions
    assert (len(actions), hashlib.sha256(np.array(actions, np.uint8)).hexdigest()[:8]) == released


@pytest.mark.parametrize("players", [1, 2])
def test_a_view_gives_the_move_of_the_true_state_which_stays_as_it_is(players):
    game, rng = Pong(players), np.random.default_rng(0)
    state, baselines = ArrayState(game), [game.baselines[name] for name in BASELINES]
    state.reset(1)
    while seats := state.to_move():
        before, moves = state.states.tobytes(), []
        for view in map(state.view, seats):
            informed = [CompiledBaseline(each.choose, lambda _: state.states, each.tables) for each in baselines]
            chosen = [
                [each(view, np.random.default_rng(view.steps)) for each in kind] for kind in (informed, baselines)
            ]
            assert chosen[0] == chosen[1]
            moves.append(rng.choice(chosen[0]))
        assert state.states.tobytes() == before
        state.step(moves)
    assert state.events()["right_hits"] >= 2


@pytest.mark.slow
def test_each_rung_of_the_ladder_beats_the_one_below_without_an_emulator(monkeypatch):
    monkeypatch.setitem(sys.modules, "multi_agent_ale_py", None)
    monkeypatch.setattr("vsenvs.games.pong.rules.console.console", None)
    names = [partner.name for partner in Pong(2).protocol.partners]
    assert len(names) == 6 and not Pong(1).protocol.partners
    for below, above in itertools.pairwise(names):
        copies = 8 if above == "oracle" else 200
        with vsenvs.make_vec("pong", copies, players=2, seat="random", others=below) as envs:
            envs.reset(seed=0)
            running, total = np.ones(copies, bool), 0
            while running.any():
                _, rewards, terminated, truncated, _ = envs.step(envs.baseline_actions(above))
                total += rewards[running].sum()
                running &= ~(terminated | truncated)
        assert total / copies > 1, above
