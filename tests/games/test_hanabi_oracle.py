"""Hanabi's baselines, alone and beside strangers."""

import hashlib

import numpy as np
import pytest

from support import finish, mean_return, walk
from tools import hanabi_weights
from vsenvs.games.hanabi import Hanabi, TinyHanabi
from vsenvs.games.hanabi.kernel import state_of
from vsenvs.games.hanabi.players.oracle import follow, tuned
from vsenvs.games.hanabi.players.oracle.choice import choose
from vsenvs.games.hanabi.players.oracle.common import blank_knowledge
from vsenvs.games.hanabi.players.oracle.hint_code import Code
from vsenvs.games.hanabi.rules import Kind

GAMES = [*map(Hanabi, range(2, 6)), TinyHanabi()]
RELEASED_MOVES = ["b56f3341f176", "b1b0c038f62d", "fcbdeb9bd543", "7629350ed7c8", "d1889fa22657"]
"""What `moves_digest` gives with release 0.1.0."""


def keeps_conventions(view):
    common = blank_knowledge(view.variant).copy()[0]
    arguments = common, tuned(view.variant)[0], Code.zeros()[0]
    follow(*arguments, state_of(view)[0])
    return not common.broken and choose(*arguments) >= 0


def moves_digest(game):
    """The released baselines' moves and draws in every position of mixed teams, who now and then move at random."""
    state, names, digest = game.new_state(), ["careful", "heuristic", "oracle"], hashlib.sha256()
    for seed in range(24):
        chance, rng = np.random.default_rng(seed).spawn(2)
        team = chance.choice(names, len(game.seats)) if seed % 2 else ["oracle"] * len(game.seats)
        state.reset(seed)
        while movers := state.to_move():
            view = state.view(movers[0])
            moves = {name: game.baselines[name](view, rng) for name in names}
            digest.update(repr((moves, int(rng.integers(1000)))).encode())
            slips = chance.random() < seed % 3 / 20
            state.step([chance.choice(state.legal(view.seat)) if slips else moves[team[view.seat]]] * len(team))
    return digest.hexdigest()[:12]


@pytest.mark.parametrize(("game", "digest"), list(zip(GAMES, RELEASED_MOVES, strict=True)), ids=str)
def test_the_baselines_play_the_moves_of_the_release(game, digest):
    assert moves_digest(game) == digest


@pytest.mark.quick_for("Hanabi(players=3)")
@pytest.mark.parametrize(
    ("game", "games", "least"),
    [
        (Hanabi(), 100, 23.7),
        (Hanabi(3), 20, 24.4),
        (Hanabi(4), 20, 24.4),
        (Hanabi(5), 20, 24.3),
        (TinyHanabi(), 200, 5.8),
    ],
    ids=str,
)
def test_oracles_score_well_and_never_doubt_each_other(game, games, least):
    returns = []
    for seed in range(games):
        for episode in walk(game, "oracle", seed):
            assert all(keeps_conventions(episode.state.view(seat)) for seat in episode.to_move)
        returns.append(episode.returns[0])
    assert np.mean(returns) > least and min(returns) > 0


def test_the_heuristic_is_safe_and_careful_play_is_better():
    assert all(finish(Hanabi(), "heuristic", seed).state.events()["misplay"] == 0 for seed in range(10))
    assert 17.5 < mean_return(Hanabi(), "heuristic", range(60))[0] < mean_return(Hanabi(), "careful", range(60))[0]


@pytest.mark.quick_for("2")
@pytest.mark.parametrize("stranger", ["heuristic", "careful", "random"])
@pytest.mark.parametrize("players", [2, 3])
def test_a_stranger_is_noticed_soon_and_costs_the_oracle_one_life_at_most(stranger, players):
    game, returns = Hanabi(players), []
    for seed in range(20):
        seat = seed % players
        team = ["oracle" if each == seat else stranger for each in range(players)]
        for episode in walk(game, team, seed):
            if episode.to_move == (seat,) and len(episode.actions) > 20:
                assert not keeps_conventions(episode.state.view(seat))
            if (view := episode.state.view(seat)).deck > 0:
                plays = [
                    move for move in view.moves[seat::players] if game.variant.actions[move.action].kind == Kind.PLAY
                ]
                assert sum(not move.built for move in plays) <= 1
        returns.append(episode.returns[0])
    assert stranger == "random" or (min(returns) > 0 and np.mean(returns) > 16.5)


def test_a_hand_of_one_colour_or_rank_leaves_the_oracle_a_hint():
    for hand in (["red 2", "red 3", "red 3", "red 4", "red 5"], ["red 4", "red 4", "blue 4", "blue 4", "green 4"]):
        deck = ["white 2", "white 3", "yellow 5", "green 2", "blue 3", *hand]
        assert finish(Hanabi(), "oracle", start={"deck": deck}).returns[0] > 15


def test_tuning_plays_the_same_game_as_the_oracle_does_from_its_view():
    """Tuning keeps every card on one table. If a seat read its own there, the scores would differ."""
    variant, rng = Hanabi().variant, np.random.default_rng(0)
    for deck in rng.permuted(np.tile(variant.cards, (15, 1)), axis=1):
        common = blank_knowledge(variant).copy()[0]
        total = hanabi_weights.total_score(common, tuned(variant)[0], Code.zeros()[0], deck[None])
        end = finish(Hanabi(), "oracle", start={"deck": list(map(variant.card_name, deck))}).state.view(None)
        assert (total, common.table.hints, common.table.lives) == (end.score, end.hints, end.lives)


def test_tuning_moves_the_weights_and_repeats():
    first, second = (hanabi_weights.tune(TinyHanabi().variant, 1) for _ in range(2))
    assert first == second and first["ask_even"].tolist() != hanabi_weights.FIELDS["ask_even"].guess
