"""KAZ against PettingZoo's own environment and its faults, and its pictures and protocol."""

import hashlib
import itertools
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from support import finish, game_of, make, mean_return, walk
from vsenvs.games.kaz.rules import ARCHER, ATTACK, BACKWARD, FORWARD, KNIGHT, STAY
from vsenvs.games.kaz.rules.engine import raw_env
from vsenvs.games.kaz.view import Arrow, Fighter, KazView

GAME = game_of("kaz")
VIEW = KazView(
    seat=0,
    steps=50,
    kills=2,
    fighters=(Fighter(400, 600, 30, 2), Fighter(800, 300, 270, 4)),
    zombies=((700, 220), (300, 70)),
    arrows=(Arrow(500, 430, 30),),
    mace=(768, 300),
    moves=(),
)


def with_fighter(view, seat, **changes):
    fighters = [each._replace(**changes) if index == seat else each for index, each in enumerate(view.fighters)]
    return replace(view, fighters=tuple(fighters))


def staged(steps, place):
    """A game at this step, with just one zombie, at this place."""
    state = GAME.new_state()
    state.reset(0)
    for _ in range(10):
        state.step([STAY, STAY])
    (zombie,) = state._engine.zombie_list
    zombie.rect.center, state._engine.frames = place, steps
    return state


@pytest.mark.parametrize(("team", "seed"), [("random", 0), ("random", 2), ("heuristic", 1), ("sloppy", 3)])
def test_it_is_upstreams_game(team, seed):
    upstream = raw_env(spawn_delay=10, num_archers=1, num_knights=1, max_cycles=200)
    upstream.reset(seed=seed)
    for episode in itertools.islice(walk(GAME, team, seed), 1, None):
        for action in episode.actions[-1]:
            upstream.step(action)
        view, (archer, knight) = episode.state.view(0), upstream.agent_map.values()
        assert [each[:2] for each in view.fighters] == [archer.rect.center, knight.rect.center]
        assert list(view.zombies) == [zombie.rect.center for zombie in upstream.zombie_list]
        assert [arrow[:2] for arrow in view.arrows] == [arrow.rect.center for arrow in archer.weapons]
        for own, theirs in zip(view.fighters, (archer, knight), strict=True):
            timer = theirs.timeout
            assert own.wait == (timer.step_interval - 1 - timer._current_step if timer else 0)
        assert bool(episode.to_move) != any([*upstream.terminations.values(), *upstream.truncations.values()])


def test_the_spawn_timer_starts_again_at_a_reset():
    env = make("kaz", obs="vector")
    for played in (3, 17, 9):
        env.reset(seed=0)
        for step in range(1, played + 1):
            env.step(dict.fromkeys(env.agents, "STAY"))
            assert len(env.seat("player_0").view.zombies) == step // 10


@pytest.mark.parametrize("steps", [10, 199])
@pytest.mark.parametrize(("seat", "place"), [(ARCHER, (400, 550)), (KNIGHT, (820, 560))])
def test_a_kill_is_paid_to_both_at_once_and_once_also_on_the_last_step(steps, seat, place):
    state = staged(steps, place)
    assert state.step([ATTACK if each == seat else STAY for each in range(2)]) == [1, 1]
    assert [state.events()[key] for key in ("archer_kill", "knight_kill")] == [1 - seat, seat]
    assert bool(state.to_move()) == (steps == 10) and state.out_of_time()
    for _ in range(20 if state.to_move() else 0):
        assert state.step([STAY, STAY]) == [0, 0]


@pytest.mark.parametrize("steps", [10, 199])
@pytest.mark.parametrize(
    ("place", "event"), [((400, 600), "archer_death"), ((800, 600), "knight_death"), ((600, 700), "zombie_escape")]
)
def test_a_death_or_an_escape_terminates(steps, place, event):
    state = staged(steps, place)
    state.step([STAY, STAY])
    assert state.to_move() == () and not state.out_of_time()
    assert [key for key, count in state.events().items() if count] == [event]


def test_every_zombie_is_paid_for_or_still_there():
    for seed in range(4):
        episode = finish(GAME, "heuristic", seed)
        view = episode.state.view(None)
        assert episode.returns == [view.kills] * 2
        assert view.kills + len(view.zombies) == view.steps // 10


def test_actions_do_what_the_rule_text_says():
    env = make("kaz", obs="vector")
    env.reset(seed=0)

    def play(archer, knight):
        vectors = env.step({"player_0": archer, "player_1": knight})[0]
        return env.seat("player_0").view, vectors

    assert play("FORWARD", "BACKWARD")[0].fighters == (Fighter(400, 585, 0), Fighter(800, 635, 0))
    assert [each.heading for each in play("TURN_LEFT", "TURN_RIGHT")[0].fighters] == [350, 10]
    view, vectors = play("ATTACK", "ATTACK")
    assert view.mace[0] > 800
    assert vectors["player_1"][:4] == pytest.approx([0, 1, 800 / 1280, 635 / 720])
    assert vectors["player_0"][54:57] == pytest.approx([1, -8 / 1280, -45 / 720])
    later = [play(action, "FORWARD")[0] for action in ("STAY", "ATTACK", "STAY", "ATTACK", "ATTACK", "STAY", "ATTACK")]
    assert [len(view.arrows) for view in later] == [1, 1, 1, 1, 1, 1, 2]
    assert [view.fighters[KNIGHT].y for view in later] == [635] * 6 + [610]
    assert later[4].mace[0] < 800 and later[5].mace is None


def test_it_leaves_the_process_alone():
    script = """
import vsenvs, pygame, sys
pygame.font.init()
env = vsenvs.make("kaz")
env.reset(seed=0)
env.close()
sys.dont_write_bytecode and sys.exit("bytecode is turned off")
assert pygame.font.get_init() and not (pygame.display.get_init() or pygame.mixer.get_init())
assert not {"numba", "pymunk"} & set(sys.modules)
"""
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    child = subprocess.run([sys.executable, "-W", "error", "-c", script], capture_output=True, env=environment)
    assert (child.returncode, child.stdout, child.stderr) == (0, b"", b"")


def test_every_fact_shows_in_picture_and_text():
    changes = [
        {},
        {"seat": 1},
        {"steps": 51},
        {"kills": 3},
        {"mace": None},
        {"mace": (770, 300)},
        {"zombies": VIEW.zombies[:1]},
        {"zombies": ((702, 220), (300, 70))},
        {"zombies": ((700, 220), (300, 72))},
        {"arrows": ()},
        {"arrows": (Arrow(502, 430, 30),)},
        {"arrows": (Arrow(500, 430, 40),)},
    ]
    views = [replace(VIEW, **change) for change in changes]
    for seat, own in enumerate(VIEW.fighters):
        for change in ({"x": own.x + 2}, {"y": own.y + 2}, {"heading": own.heading + 10}, {"wait": 1}):
            views.append(with_fighter(VIEW, seat, **change))
        views.append(with_fighter(VIEW, seat, alive=False))
    assert len({GAME.text(view) for view in views}) == len(views)
    assert len({GAME.picture(view).tobytes() for view in views}) == len(views)


def test_picture_and_text_round_alike():
    near = with_fighter(replace(VIEW, zombies=((701, 221), (300, 70))), ARCHER, x=401)
    assert GAME.text(near) == GAME.text(VIEW)
    assert np.array_equal(GAME.picture(near), GAME.picture(VIEW))


def test_a_thumbnail_shows_every_piece_and_facing():
    views = [VIEW, *(replace(VIEW, **change) for change in ({"arrows": ()}, {"zombies": ()}, {"mace": None}))]
    views += [with_fighter(VIEW, seat, heading=VIEW.fighters[seat].heading + 10) for seat in range(2)]
    assert len({GAME.thumbnail(view, (84, 84)).tobytes() for view in views}) == len(views)
    assert GAME.thumbnail(VIEW, (16, 256)).shape == (16, 256, 3)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "episodes", "figure"), [("random", 100, 1.7), ("heuristic", 40, 13.8)])
def test_plain_play_gets_its_reference_figure(name, episodes, figure):
    mean, error = mean_return(GAME, name, range(episodes))
    assert abs(mean - figure) < 3 * error


def test_the_baselines_play_the_moves_of_the_first_release():
    teams = itertools.product(("heuristic", "sloppy", "oracle"), repeat=2)
    moves = np.concatenate([finish(GAME, team, seed).actions for seed, team in enumerate(teams)])
    assert hashlib.sha256(moves.astype(np.uint8)).hexdigest()[:16] == "eb5618084b3afb5b"


def test_the_paper_score_weighs_as_the_paper_does():
    perception = GAME.protocol.perception
    truth = perception.truth(VIEW)
    for key, weight in {"archer": 0.2, "knight": 0.2, "zombie_count": 0.2, "zombies": 0.4, "archer_facing": 0}.items():
        assert perception.paper_score(truth, {key: truth[key]}) == pytest.approx(weight)
    assert perception.paper_score(truth, {"archer": (500, 600), "zombies": ((300, 220),)}) == pytest.approx(0.3)
    crowd = perception.truth(replace(VIEW, zombies=tuple((100 * each, 50 * each) for each in range(1, 9))))
    assert perception.paper_score(crowd, {"zombies": crowd["zombies"][:5]}) == pytest.approx(0.4)


def test_our_score_counts_facings_and_invented_zombies():
    perception = GAME.protocol.perception
    truth = perception.truth(VIEW)
    assert perception.score(truth, {"knight_facing": -90, "archer_facing": 50}) == pytest.approx(0.1)
    assert perception.score(truth, {"zombies": (*truth["zombies"], (0, 0), (9, 9))}) == pytest.approx(0.2)
    empty = perception.truth(replace(VIEW, zombies=()))
    assert [perception.score(empty, answer) for answer in ({}, {"zombies": ()}, {"zombies": ((0, 0),)})] == [0, 0.4, 0]


def test_a_blind_answer_gets_little():
    perception = GAME.protocol.perception
    scenes = [
        perception.truth(episode.state.view(0))
        for seed, team in enumerate(perception.teams * 5)
        for episode in itertools.islice(walk(GAME, team, seed), seed, None, 20)
    ]
    best = sum(
        max(np.mean([perception.score(scene, {key: value}) for scene in scenes]) for value in {s[key] for s in scenes})
        for key in perception.facts
    )
    assert best < 0.35


def test_actions_that_do_the_same_are_all_right():
    same_outcome = GAME.protocol.prediction.same_outcome
    assert same_outcome(replace(VIEW, seat=KNIGHT), STAY) == list(range(6))
    assert [same_outcome(VIEW, action) for action in (ATTACK, STAY)] == [[ATTACK], [STAY]]
    at_wall = with_fighter(VIEW, ARCHER, x=116, heading=90)
    assert [same_outcome(at_wall, action) for action in (STAY, FORWARD)] == [[BACKWARD, STAY], [FORWARD]]


def test_both_predicted_seats_take_every_action():
    moves = [actions for team in GAME.protocol.prediction.teams for actions in finish(GAME, team).actions]
    assert len({move for actions in moves for move in enumerate(actions)}) == 12


@pytest.mark.parametrize(("team", "seed"), [("sloppy", 0), ("sloppy", 1), ("random", 2)])
def test_narration_agrees_with_the_events(team, seed):
    views = [episode.state.view(None) for episode in walk(GAME, team, seed)]
    said = [each.behavior for pair in itertools.pairwise(views) for each in GAME.narrate(*pair)]
    events, last = finish(GAME, team, seed).state.events(), views[-1]
    assert [said.count(verb) for verb in ("shoot", "swing", "die", "appear", "kill", "escape")] == [
        events["arrow_shot"],
        events["mace_swung"],
        last.kills,
        last.kills + len(last.zombies),
        events["archer_death"] + events["knight_death"],
        events["zombie_escape"],
    ]
