"""The grid games' size, horizon and payoffs, their planes, and their themes."""

import itertools
import json
import pickle
import re
from dataclasses import replace

import numpy as np
import pytest

import vsenvs
from grid_support import ODD, exact_return, laid_out
from support import finish, walk
from vsenvs.drawing import Frame, Sketch
from vsenvs.games.battle_of_the_colors import kernel as battle
from vsenvs.games.coin_dilemma import kernel as coins
from vsenvs.games.grid import picture
from vsenvs.games.grid.players.walking import around
from vsenvs.games.grid.rules import LARGEST, MOVED, STAY
from vsenvs.games.grid.view import returns as returns_in
from vsenvs.games.monster_hunt import kernel as hunt
from vsenvs.registry import resolve
from vsenvs.themes import BARE, DEFAULT


def create(name, **options):
    return resolve(name).create(**options)


def mean_return(game, team, episodes=512):
    """Over all seats, with its standard error."""
    name = next(name for name in ODD if isinstance(game, resolve(name).load()))
    with vsenvs.make_vec(name, episodes, **game.options) as envs:
        envs.reset(seed=0)
        returns = sum(envs.step(envs.baseline_actions(team))[1] for _ in range(game.horizon))
    returns = returns.reshape(episodes, -1).mean(axis=1)
    return returns.mean(), returns.std() / episodes**0.5


@pytest.fixture(params=ODD)
def name(request):
    return request.param


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": 2}, "size of Coin Dilemma is a whole number from 3 to 15"),
        ({"size": 16}, "from 3 to 15"),
        ({"horizon": 0}, "horizon .* from 1 to 10,000"),
        ({"payoffs": {"coins": 1}}, "Did you mean 'coin'"),
        ({"payoffs": [1, -2]}, "payoffs is a dict .*'loss': -2"),
        *(({"payoffs": {"loss": bad}}, "'loss' is a number") for bad in ("3", True, None, np.nan, 1001, 10**400)),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        vsenvs.make("coin_dilemma", **options)


def test_options_are_plain_values(name):
    default, odd = create(name), create(name, size=7, horizon=9, payoffs=ODD[name])
    key, value = next(iter(default.options["payoffs"].items()))
    spelt = create(name, size=np.int64(5), payoffs={key: np.float32(value)})
    assert spelt == default and json.dumps(spelt.options) == json.dumps(default.options)
    assert (
        len({odd, create(name, **json.loads(json.dumps(odd.options))), pickle.loads(pickle.dumps(odd)), replace(odd)})
        == 1
    )
    assert odd.kernel.blank.dtype == default.kernel.blank.dtype  # so nothing is compiled again


@pytest.mark.slow_for("monster_hunt-3")
@pytest.mark.parametrize("size", [3, 12, LARGEST])
def test_every_baseline_plays_by_the_options(name, size):
    game = create(name, size=size, horizon=70, payoffs=ODD[name])
    (low, high), seen = game.protocol.bounds, set()
    for seed, team in enumerate([*game.baselines, *["random"] * 6]):
        for episode in walk(game, team, seed):
            view = episode.state.view(0)
            seen |= set(map(game.grid.place, sum(view.board, ())))
        assert len(episode.actions) == 70 and returns_in(game.grid, view) == episode.returns
        assert all(low <= total <= high for total in episode.returns)
    assert {x for x, _ in seen} == {y for _, y in seen} == set(range(size))
    assert (
        f"{size} x {size} cells, for 70 steps" in game.rules
        and f"{size - 1} at the right" in game.protocol.perception.note
    )
    assert all(f"{payoff:+}" in game.rules and f"{payoff:+}" in game.text(view) for payoff in ODD[name].values())


@pytest.mark.parametrize("payoff", [-1000, -1e-5 / 3])
def test_the_largest_setting_fits_a_picture(payoff):
    options = {"players": 3, "size": LARGEST, "horizon": 10_000, "payoffs": {"loss": payoff}}
    game = create("coin_dilemma", **options)
    state = game.new_state()
    state.reset(0)
    assert max(game.picture(state.view(0), BARE).shape) <= 1024
    with vsenvs.make_vec("coin_dilemma", 1, obs="pixels", image_size=(16, 84), **options) as envs:
        assert np.array_equal(envs.reset(seed=0)[0][0], game.thumbnail(state.view(0), (16, 84)))


@pytest.mark.parametrize("size", [3, 5, 8, 9, LARGEST])
def test_the_way_around_is_a_shortest_one(size):
    rng, moved = np.random.default_rng(size), MOVED[size, : size**2]
    for _ in range(60):
        cell, goal, *avoided = rng.permutation(size**2)[: 2 + size**2 // 3].astype(np.uint8)
        steps = np.where(np.arange(size**2) == goal, 0, np.inf)
        for _ in range(size**2):
            steps = np.minimum(steps, steps[moved].min(axis=1) + 1)
            steps[avoided] = np.inf
        assert around(np.uint8(size), cell, goal, np.array(avoided)) == steps[moved[cell]].argmin()


@pytest.mark.parametrize("horizon", [2, 20])
def test_on_a_small_board_the_oracle_earns_the_optimum_of_any_payoffs(name, horizon):
    game = create(name, size=3, horizon=horizon, payoffs=ODD[name])
    outcomes = {"coin_dilemma": coins, "monster_hunt": hunt, "battle_of_the_colors": battle}[name].outcomes(game.grid)
    point = max(map(abs, game.payoffs)) / max(map(abs, create(name).payoffs))
    mean, error = mean_return(game, "oracle")
    assert abs(mean - point * exact_return(outcomes, horizon=horizon)) < 3.5 * error
    assert not game.protocol.oracle_caveat and game.protocol.optimum is game.protocol.paper_anchors is None


@pytest.mark.slow
@pytest.mark.parametrize("odd", [False, True])
def test_on_a_large_board_no_style_beats_the_oracle_which_has_a_caveat(name, odd):
    game = create(name, size=9, payoffs=ODD[name] if odd else {})
    best, error = mean_return(game, "oracle")
    assert all(mean_return(game, style)[0] < best + 2 * error for style in game.baselines) and best > 2
    assert "too large" in game.protocol.oracle_caveat and not game.protocol.prediction.like_paper


@pytest.mark.parametrize("name", ["coin_dilemma", "battle_of_the_colors"])
def test_where_nothing_pays_the_oracle_stays(name):
    game = create(name, size=9, payoffs=dict.fromkeys(ODD[name], -1))
    assert set(map(tuple, finish(game, "oracle").actions)) == {(STAY, STAY)}


@pytest.mark.parametrize(("name", "options"), [*((name, {}) for name in ODD), ("coin_dilemma", {"players": 3})])
def test_the_planes_hold_all_that_the_vector_does(name, options):
    game = create(name, size=12, horizon=30, **options)
    seats, one_hot = len(game.seats), np.eye(12)
    for episode, seat in ((each, seat) for each in walk(game) for seat in range(seats)):
        planes = episode.state.planes(seat)
        assert (planes[..., : 1 + seats] == planes[0, 0, : 1 + seats]).all()
        sorts = [np.argwhere(plane)[:, ::-1] for plane in planes.transpose(2, 0, 1)[1 + seats :]]
        own = sorts[0][0]
        vector = [*planes[0, 0, : 1 + seats], *one_hot[own].ravel()]
        for place in itertools.chain(*(sorted(sort, key=lambda at: abs(at - own).sum()) for sort in sorts[1:])):
            vector += [*one_hot[place].ravel(), *(place - own) / 11]
        assert np.allclose(vector, episode.state.vector(seat))


def test_a_plane_goes_by_y_then_x():
    planes = laid_out(create("monster_hunt", size=7), [(6, 0), (1, 2)], [(3, 4), (0, 5), (5, 5)]).planes(1)
    assert np.argwhere(planes[..., 3:]).tolist() == [[0, 6, 1], [2, 1, 0], [4, 3, 2], [5, 0, 3], [5, 5, 3]]


def test_the_bare_theme_prints_no_fact(name, monkeypatch):
    game, written = create(name), []
    views = [episode.state.view(seat) for episode in walk(game, "heuristic") for seat in (0, 1)]

    def recording(write):
        return lambda self, text, *more, **named: written.append(text) or write(self, text, *more, **named)

    def lettering(view, theme):
        written.clear()
        game.picture(view, theme)
        return frozenset(written) - {""}

    for kind in (Frame, Sketch):
        monkeypatch.setattr(kind, "text", recording(kind.text))
    for cached in (picture._background, picture._sprite, picture.figure):
        cached.cache_clear()
    assert not any(re.fullmatch("[RGB]|You are .*", text) for text in lettering(views[0], BARE))
    assert {lettering(view, BARE) for view in views} == {frozenset({"Steps left", "You are"})}
    assert len({lettering(view, DEFAULT) for view in views}) == len(views)
