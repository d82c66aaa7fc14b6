"""What every game promises of its views, baselines and protocol."""

import itertools
import json
import pickle
import re

import numpy as np
import pytest

from support import game_of, picture_hash, walk
from vsenvs.observations import vector_space
from vsenvs.seat import baselines_of
from vsenvs.text_space import Prose


def views(game, team="random", episodes=2, most=40):
    for seed in range(episodes):
        for episode in itertools.islice(walk(game, team, seed), most):
            yield from (episode.state.view(seat) for seat in range(len(game.seats)))


def test_names_and_sizes(setting):
    game = game_of(setting)
    assert all(re.fullmatch(r"\w+", name, re.ASCII) for name in game.action_names)
    assert len({name.lower() for name in game.action_names}) == len(game.action_names)
    assert set(game.keys.values()) <= set(game.action_names)
    assert max(game.image_size) <= 1024
    assert game.rules.isascii()


def test_a_whole_episode_stays_in_its_spaces(setting):
    game = game_of(setting)
    space, keys = vector_space(game), set()
    for episode in walk(game, "heuristic"):
        keys.add(tuple(episode.state.events()))
        for seat in range(len(game.seats)):
            view = episode.state.view(seat)
            assert space.contains(episode.state.vector(seat))
            assert all(Prose().contains(text) and text.isascii() for text in (game.text(view), game.history(view)))
    assert len(keys) == 1
    assert game.picture(episode.state.view(None)).shape == (*game.image_size, 3)
    low, high = game.protocol.bounds
    assert all(low <= total <= high for total in episode.returns)


def test_a_view_is_a_value(setting):
    game = game_of(setting)
    taken = [(view, pickle.dumps(view)) for view in views(game, episodes=1)]
    assert all(pickle.loads(saved) == view and hash(pickle.loads(saved)) == hash(view) for view, saved in taken)


def test_picture_and_text_say_the_same(setting):
    """Views that one of them tells apart, the other does too."""
    game = game_of(setting)
    pairs = {(game.text(view), picture_hash(game.picture(view))) for view in views(game, episodes=3)}
    assert len(pairs) == len({text for text, _ in pairs}) == len({picture for _, picture in pairs})


@pytest.mark.slow_for(
    "coin_dilemma",
    "monster_hunt",
    "battle_of_the_colors",
    "overcooked_classic",
    "overcooked_random_ring",
    "overcooked_generated",
)
def test_baselines_are_legal_in_every_seat_beside_random_play_and_repeat(setting):
    game = game_of(setting)
    for name, seat in itertools.product(baselines_of(game), range(len(game.seats))):
        team = [name if each == seat else "random" for each in range(len(game.seats))]
        first, second = ([*itertools.islice(walk(game, team, seed=1), 12)][-1].actions for _ in range(2))
        assert first == second and first


def test_the_truth_survives_json_and_scores_in_full(setting):
    game = game_of(setting)
    perception = game.protocol.perception
    if perception is None:
        pytest.skip("no perception task")
    rng = np.random.default_rng(0)
    for view in itertools.chain.from_iterable(views(game, team, 1, 20) for team in perception.teams[:2]):
        truth = perception.truth(view)
        sent = json.loads(json.dumps(truth))
        assert {key: fact.form.read(sent[key]) for key, fact in perception.facts.items()} == truth
        guess = {key: fact.form.guess(rng) for key, fact in perception.facts.items() if rng.random() < 0.7}
        for score in (perception.score, perception.paper_score):
            assert score(truth, truth) == pytest.approx(1)
            assert 0 <= score(truth, guess) <= 1
        if perception.nudge:
            nudged = perception.nudge(view, rng)
            assert perception.truth(nudged) != truth
            assert game.text(nudged) != game.text(view)
            assert not np.array_equal(game.picture(nudged), game.picture(view))


def test_a_person_can_play_every_legal_action(setting):
    game = game_of(setting)
    for episode in itertools.islice(walk(game), 30):
        for seat in episode.to_move:
            clicks = game.clicks(episode.state.view(seat))
            assert all(a in clicks or game.action_names[a] in game.keys.values() for a in episode.legal(seat))
