"""Simple push against mpe2's own environment, and its pictures, baselines and protocol."""

import hashlib
import itertools
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from mpe2.simple_push.simple_push import parallel_env

from support import finish, game_of, make, mean_return, walk
from vsenvs.games.mpe.rules import ACTIONS
from vsenvs.games.mpe.view import Body, PushView

GAME = game_of("mpe")
VIEW = PushView(0, 5, (Body(0.5, -0.25, 0.05, 0.0), Body(-0.75, 1.0, 0.0, -0.1)), ())


def with_body(view, seat, **changes):
    bodies = [body._replace(**changes) if each == seat else body for each, body in enumerate(view.bodies)]
    return replace(view, bodies=tuple(bodies))


def test_it_is_upstreams_game_with_the_target_at_the_origin():
    contacts = 0
    for seed, team in enumerate(["random", "heuristic", "ram", ("heuristic", "opponent")]):
        upstream, episode = parallel_env(), finish(GAME, team, seed)
        upstream.reset(seed=seed)
        world, returns = upstream.unwrapped.world, np.zeros(2)
        for landmark in world.landmarks:
            landmark.state.p_pos = np.zeros(2)
        for actions in episode.actions:
            rewards = upstream.step(dict(zip(upstream.possible_agents, actions, strict=True)))[1]
            returns += [rewards["adversary_0"], rewards["agent_0"]]
        assert not upstream.agents and len(episode.actions) == 25
        assert episode.ending() == (False, True)
        assert episode.returns == returns.tolist()
        assert [list(body[:2]) for body in episode.state.view(0).bodies] == [
            agent.state.p_pos.tolist() for agent in world.agents
        ]
        contacts += episode.state.events()["contact"]
    assert contacts


@pytest.mark.parametrize(
    ("action", "kick"),
    [("STAY", (0, 0)), ("LEFT", (-0.05, 0)), ("RIGHT", (0.05, 0)), ("DOWN", (0, -0.05)), ("UP", (0, 0.05))],
)
def test_moves_and_rewards_are_as_the_rule_text_says(action, kick):
    env = make("mpe", obs="vector")
    env.reset(seed=0)
    start = np.array(env.seat("player_0").view.bodies[0][:2])
    env.step({"player_0": action, "player_1": "STAY"})
    assert env.seat("player_0").view.bodies[0] == pytest.approx((*start, *kick))
    vectors, rewards, *_ = env.step({"player_0": "STAY", "player_1": "STAY"})
    blocker, charger = env.seat("player_0").view.bodies
    assert blocker == pytest.approx((*(start + kick), *np.multiply(kick, 0.75)))
    assert list(rewards.values()) == pytest.approx([charger.distance - blocker.distance, -charger.distance])
    assert vectors["player_1"] == pytest.approx([0, 1, *charger, *blocker[:2], *np.multiply(kick, 7.5), 23 / 25])


def test_it_starts_and_ends_nothing_of_pygames():
    script = """
import vsenvs, pygame, pygame.freetype
pygame.font.init()
env = vsenvs.make("mpe")
env.reset(seed=0)
env.close()
assert pygame.font.get_init()
assert not (pygame.display.get_init() or pygame.mixer.get_init() or pygame.freetype.get_init())
"""
    child = subprocess.run([sys.executable, "-W", "error", "-c", script], capture_output=True)
    assert (child.returncode, child.stdout, child.stderr) == (0, b"", b"")


@pytest.mark.parametrize("view", [VIEW, with_body(with_body(VIEW, 0, x=2.5), 1, x=3.0, y=-2.0)])
def test_every_fact_shows_in_picture_and_text_also_off_the_grid(view):
    views = [view, replace(view, steps=6), replace(view, seat=1), replace(view, seat=None)]
    for seat, field in itertools.product(range(2), Body._fields):
        views.append(with_body(view, seat, **{field: getattr(view.bodies[seat], field) + 0.01}))
    assert len({GAME.text(each) for each in views}) == len(views)
    assert len({GAME.picture(each).tobytes() for each in views}) == len(views)


def test_picture_and_text_round_alike():
    near = with_body(VIEW, 0, x=0.504, dy=-0.004)
    assert GAME.text(near) == GAME.text(VIEW)
    assert np.array_equal(GAME.picture(near), GAME.picture(VIEW))


def test_neither_piece_hides_the_other():
    view = replace(VIEW, bodies=(Body(0.5, 0.5, 0, 0),) * 2)
    patch = GAME.picture(view)[200:220, 356:376].astype(int)
    redness = patch[..., 0] - patch[..., 2]
    assert (redness > 100).sum() > 25 and (redness < -100).sum() > 25


def test_history_holds_the_last_three_moves():
    view = replace(VIEW, moves=((0, 1), (2, 3), (4, 4)))
    assert GAME.history(view).splitlines()[0] == "step 3: player_0 STAY, player_1 LEFT"
    assert len(GAME.history(finish(GAME).state.view(0)).splitlines()) == 3


def test_the_opponent_accelerates_along_the_farther_axis():
    rng = np.random.default_rng(0)
    for (x, y), action in {(1, 0.5): "LEFT", (-1, 0.5): "RIGHT", (0.2, 0.5): "DOWN", (0.2, -0.5): "UP"}.items():
        assert ACTIONS[GAME.baselines["opponent"](with_body(replace(VIEW, seat=1), 1, x=x, y=y), rng)] == action


@pytest.mark.slow
@pytest.mark.parametrize(("name", "figure", "error"), [("random", -13.6, 0.4), ("heuristic", 3.0, 0.1)])
def test_plain_play_gets_its_reference_figure(name, figure, error):
    mean, own_error = mean_return(GAME, (name, "opponent"), range(300))
    assert abs(mean - figure) < 3 * np.hypot(error, own_error)


def test_the_baselines_play_the_moves_of_the_first_release():
    teams = itertools.product(("heuristic", "opponent", "ram", "oracle"), repeat=2)
    moves = np.concatenate([finish(GAME, team, seed).actions for seed, team in enumerate(teams)])
    assert hashlib.sha256(moves.astype(np.uint8)).hexdigest()[:16] == "491a5bc72b4cf8c7"


def test_the_oracle_beats_going_to_the_target_in_both_seats():
    def gain(seat, seeds):
        teams = ([name if each == seat else "opponent" for each in range(2)] for name in ("oracle", "heuristic"))
        oracle, heuristic = (mean_return(GAME, team, seeds, seat)[0] for team in teams)
        return oracle - heuristic

    assert gain(0, range(500, 515)) > 0.7
    assert gain(1, range(500, 505)) > 0


def test_places_earn_credit_within_a_grid_spacing():
    perception = GAME.protocol.perception
    truth = perception.truth(VIEW)
    assert truth == {"blocker": (0.5, -0.25), "charger": (-0.75, 1.0)}
    for error, credit in ((0.125, 0.5), (0.1875, 0.25), (0.25, 0)):
        assert perception.score(truth, {"blocker": (0.5 + error, -0.25)}) == pytest.approx(credit)
    nudged = perception.nudge(VIEW, np.random.default_rng(0))
    assert perception.score(perception.truth(nudged), truth) == 0.5


def test_a_blind_answer_gets_little():
    perception = GAME.protocol.perception
    scenes = [
        perception.truth(episode.state.view(0))
        for seed, team in enumerate(perception.teams * 10)
        for episode in itertools.islice(walk(GAME, team, seed), seed % 4, None, 4)
    ]
    places = list(itertools.product(np.linspace(-1, 1, 21).tolist(), repeat=2))
    best = sum(
        max(np.mean([perception.score(scene, {piece: place}) for scene in scenes]) for place in places)
        for piece in perception.facts
    )
    assert best < 0.35


def test_the_predicted_blocker_takes_every_action():
    teams = GAME.protocol.prediction.teams
    assert {actions[0] for team in teams for actions in finish(GAME, team).actions} == set(range(5))


def test_narration_says_what_happened():
    after = replace(VIEW, bodies=(Body(0.05, 0, 0, 0), Body(0.13, 0, 0, 0)))
    assert [each.sentence for each in GAME.narrate(VIEW, after)] == [
        "The blocker reaches the target.",
        "The charger approaches the target.",
        "The blocker collides with the charger.",
    ]
    assert [each.behavior for each in GAME.narrate(after, VIEW)] == ["leave", "retreat"]
    assert GAME.narrate(after, after) == []
