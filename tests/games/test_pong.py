import importlib.util
import itertools
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import vsenvs
from support import finish, game_of, mean_return, walk
from vsenvs.games.pong import Pong
from vsenvs.games.pong.rules import DOWN, LEFT, RIGHT, STAY, UP, console
from vsenvs.games.pong.rules.console import NOOP
from vsenvs.games.pong.view import Ball, PongView

GAME = game_of("pong")
PERCEPTION = GAME.protocol.perception
VIEW = PongView(0, 1, 10, Ball(80, 100, 1, 2), (120, 90), (1, 2))

two_paddles = pytest.mark.skipif(not importlib.util.find_spec("multi_agent_ale_py"), reason="needs the pong2 extra")
either_console = pytest.mark.parametrize("players", [1, pytest.param(2, marks=two_paddles)])


def views(team, seed=0, game=GAME):
    return [episode.state.view(0) for episode in walk(game, team, seed)]


def test_places_are_those_of_the_consoles_own_screen():
    import ale_py

    console.console(1)
    ale = ale_py.ALEInterface()
    ale.loadROM(console._rom())
    state = GAME.new_state()
    state.reset(0)
    for _ in range(90):
        ale.act(NOOP)
    state._console_state = console.ConsoleState(None, ale.getRAM().tobytes())
    state._read_ram()
    view, court = state.view(0), ale.getScreen()[34:194]

    def centre(left, right):
        rows, columns = np.nonzero(court[:, left:right] != court[0, 0])
        return left + columns.mean() + 0.5, 34 + rows.mean() + 0.5

    assert centre(24, 136) == pytest.approx(view.ball[:2], abs=2)
    assert centre(136, 160) == pytest.approx((142, view.paddles[RIGHT]), abs=2)
    assert centre(0, 24) == pytest.approx((18, view.paddles[LEFT]), abs=2)


@pytest.mark.slow
def test_random_play_matches_the_papers():
    episodes = [finish(GAME, seed=seed) for seed in range(40)]
    steps = [len(episode.actions) for episode in episodes]
    assert np.mean(steps) == pytest.approx(147.2, abs=3 * np.std(steps) / np.sqrt(len(steps)))
    events = [episode.state.events() for episode in episodes]
    assert np.mean([each["right_points"] for each in events]) < 0.2
    for episode, each in zip(episodes, events, strict=True):
        assert each["left_points"] == 3 and episode.returns == [each["right_points"] - 3]
        assert episode.ending() == (True, False)


def test_a_long_game_is_truncated():
    episode = next(each for each in (finish(GAME, "heuristic", seed) for seed in range(9)) if each.ending()[1])
    assert len(episode.actions) == 1000 and GAME.text(episode.state.view(0)).endswith("Time is up.")


@pytest.mark.slow_for("21")
@either_console
@pytest.mark.parametrize(("points", "limit"), [(1, 1000), (21, 8200)])
def test_the_oracle_wins_every_point_of_a_shorter_or_longer_game(players, points, limit):
    game = Pong(players, points)
    episode = finish(game, ["oracle", "random"][:players])
    view, vector = episode.state.view(0), episode.state.vector(0)
    assert view.points == (points, 0) and episode.ending() == (True, False)
    assert episode.returns[0] == game.protocol.bounds[1] and game.protocol.paper_score is None
    assert vector[12:].tolist() == pytest.approx([1, 0, 1 - view.steps / limit])
    assert game.text(view).endswith("Right wins.") and f"or after {limit} steps" in game.rules
    assert game.protocol.perception.facts["right_points"].form.high == points
    scores = [replace(view, points=(each, 0)) for each in range(points + 1)]
    assert len({game.thumbnail(each, (84, 84)).tobytes() for each in scores}) == points + 1


def test_the_step_limit_grows_with_the_points():
    game = Pong(points=4)
    episode = next(each for each in (finish(game, "heuristic", seed) for seed in range(9)) if each.ending()[1])
    assert len(episode.actions) == 1400 and game.text(episode.state.view(0)).endswith("Time is up.")


def test_starts_vary_and_a_quarter_of_actions_come_late():
    state, starts, ends = GAME.new_state(), set(), []
    for seed in range(400):
        state.reset(seed)
        starts.add(state._console_state.ram)
        state.step([UP])
        ends.append(state.view(0).paddles[RIGHT])
    assert len(starts) == 30
    assert ends.count(94) / len(ends) == pytest.approx(0.75, abs=0.06) and min(ends) == 94


@either_console
def test_episodes_that_share_the_emulator_do_not_disturb_each_other(players):
    game = game_of("pong" if players == 1 else "pong_2")
    alone = [views("lagging", seed, game) for seed in range(3)]
    walks = [(episode.state.view(0) for episode in walk(game, "lagging", seed)) for seed in range(3)]
    together = zip(*itertools.zip_longest(*walks), strict=True)
    assert [[view for view in each if view] for each in together] == alone


def play_on(state, seed, steps):
    """What a state shows over some steps of random play."""
    shown = []
    for actions in np.random.default_rng(seed).integers(3, size=(steps, len(state.to_move()))).tolist():
        shown.append((state.step(actions), state.view(0), state.events()))
    return shown


def state_after(players, steps):
    state = game_of("pong" if players == 1 else "pong_2").new_state()
    state.reset(3)
    play_on(state, 0, steps)
    return state


@either_console
@pytest.mark.parametrize("steps", [0, 25])
def test_clones_go_on_alike_and_apart_also_in_threads(players, steps):
    futures = [play_on(state_after(players, steps), seed, 30) for seed in range(4)]
    state = state_after(players, steps)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda seed: play_on(state.clone().clone(), seed % 4, 30), range(8))) == futures * 2
    twin = state.clone()
    assert play_on(state, 0, 30) == futures[0] != futures[1] == play_on(twin, 1, 30)


def test_clones_neither_run_the_emulator_nor_save_it_twice(monkeypatch):
    state, emulator = state_after(1, 40), console.console(1)._emulator
    saved = [emulator.save()]
    monkeypatch.setattr(emulator, "save", saved.pop)
    monkeypatch.setattr(emulator, "play", None)
    assert {state.clone().view(0) for _ in range(100)} == {state.view(0)} and not saved


@either_console
def test_a_reseeded_clone_has_its_own_sticky_actions_at_the_same_odds(players):
    state = state_after(players, 0)

    def reseeded(seed):
        twin = state.clone()
        twin.reseed(seed)
        return twin

    assert play_on(reseeded(1), 0, 20) == play_on(reseeded(1), 0, 20) != play_on(reseeded(2), 0, 20)
    ends = []
    for twin in map(reseeded, range(400)):
        twin.step([UP] * players)
        ends.append(twin.view(0).paddles[RIGHT])
    assert ends.count(min(ends)) / len(ends) == pytest.approx(0.75, abs=0.06)
    assert play_on(state, 0, 20) == play_on(state_after(players, 0), 0, 20)


@either_console
def test_the_balls_speed_is_how_far_it_then_goes(players):
    seen = views("heuristic", 1, game_of("pong" if players == 1 else "pong_2"))
    free = [(a.ball, b.ball) for a, b in itertools.pairwise(seen) if a.ball and b.ball and a.ball[2:] == b.ball[2:]]
    assert len(free) > 100
    for a, b in free:
        if 40 < a.x < 120 and 50 < a.y < 180:
            # With two players, the second serve gains a pixel in its first frame.
            assert b.x - a.x == 4 * a.dx and abs(b.y - a.y - 4 * a.dy) < players


def test_every_fact_shows_but_not_the_balls_speed():
    others = [replace(VIEW, ball=ball) for ball in (None, Ball(81, 100, 1, 2), Ball(80, 101, 1, 2))]
    others += [replace(VIEW, paddles=paddles) for paddles in ((121, 90), (120, 91), (120, 28), (120, -7))]
    others += [replace(VIEW, points=(2, 2)), replace(VIEW, points=(1, 1)), replace(VIEW, steps=11), VIEW]
    assert len(set(map(GAME.text, others))) == len({GAME.picture(view).tobytes() for view in others}) == len(others)
    faster = replace(VIEW, ball=Ball(80, 100, -1, 0))
    assert GAME.text(faster) == GAME.text(VIEW) and np.array_equal(GAME.picture(faster), GAME.picture(VIEW))


@pytest.mark.parametrize("size", [(16, 16), (84, 84), (256, 100)])
def test_a_thumbnail_has_ball_and_paddles_even_at_the_edges(size):
    image = GAME.thumbnail(replace(VIEW, ball=Ball(157, 196, 1, 2), paddles=(33, 199), points=(0, 0)), size)
    assert len(np.unique(image.reshape(-1, 3), axis=0)) == 5


def test_the_papers_score_runs_from_its_random_player_to_its_oracle():
    score = GAME.protocol.paper_score
    assert score({"right_points": 0}, 147.2) == 0 and score({"right_points": 3}, 398) == 100
    assert score({"right_points": 1}, 147.2) == 30


def test_perception_weights_and_radii():
    scene = PERCEPTION.truth(VIEW)
    for wrong, ours, papers in [
        ({"ball": (80, 110)}, 0.6, 1),
        ({"ball": None}, 0.6, 0.6),
        ({"left_paddle": 105}, 0.8, 0.9),
        ({"right_points": 0}, 0.8, 0.9),
    ]:
        answer = {**scene, **wrong}
        assert (PERCEPTION.score(scene, answer), PERCEPTION.paper_score(scene, answer)) == pytest.approx((ours, papers))
    assert PERCEPTION.score(PERCEPTION.truth(replace(VIEW, ball=None)), {}) == 0


def test_pushing_against_a_wall_is_the_same_as_staying():
    same_outcome = GAME.protocol.prediction.same_outcome
    env = vsenvs.make("pong", obs="vector")
    env.reset(seed=0)
    assert same_outcome(env.seat("player_0").view, UP) == (UP,)
    for push, away in ((UP, DOWN), (DOWN, UP)):
        for _ in range(14):
            env.step({"player_0": push})
        view = env.seat("player_0").view
        assert set(same_outcome(view, STAY)) == {STAY, push} and same_outcome(view, away) == (away,)


def test_narration_agrees_with_the_events():
    seen = views("oracle")
    told = [each for pair in itertools.pairwise(seen) for each in GAME.narrate(*pair)]
    sentences, events = [each.sentence for each in told], finish(GAME, "oracle").state.events()
    assert sentences.count("The right paddle hits the ball.") == events["right_hits"] >= 3
    assert sentences.count("The left paddle misses the ball.") == events["right_points"]
    assert all(word in each.sentence for each in told for word in each.objects)


@pytest.mark.slow
def test_the_oracle_beats_the_console():
    assert mean_return(GAME, "oracle", range(10))[0] >= 2.7


@pytest.mark.slow
@two_paddles
@pytest.mark.parametrize("seat", [RIGHT, LEFT])
def test_the_oracle_beats_tracking_with_either_paddle(seat):
    team = ["heuristic", "oracle"] if seat else ["oracle", "heuristic"]
    for seed in range(2):
        episode = finish(game_of("pong_2"), team, seed)
        assert episode.returns[seat] == -episode.returns[1 - seat] >= 2


@two_paddles
def test_each_seat_has_the_vector_from_its_own_side():
    env = vsenvs.make("pong", players=2, obs="vector")
    env.reset(seed=0)
    for _ in range(15):
        right, left = env.step({"player_0": "UP", "player_1": "DOWN"})[0].values()
    assert right[1] + left[1] == pytest.approx(1) and right[3] == -left[3] > 0
    assert right[5] == left[6] < 0.2 and left[5] == right[6] > 0.9
    assert right[9:12].tolist() == [0, 1, 0] and left[9:12].tolist() == [0, 0, 1]


def test_bad_options_and_a_missing_extra_are_named(monkeypatch):
    with pytest.raises(ValueError, match="players 3"):
        vsenvs.make("pong", players=3)
    monkeypatch.setitem(sys.modules, "multi_agent_ale_py", None)
    with pytest.raises(ImportError, match=r"pip install '\.\[pong2\]'"):
        console.Console(2)
