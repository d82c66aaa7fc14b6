"""Overcooked's rules, and what a seat observes of them."""

import itertools
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import vsenvs
from support import mean_return, quick_and_full, walk
from vsenvs.games.overcooked import Overcooked
from vsenvs.games.overcooked.kernel import state_of, view_of
from vsenvs.games.overcooked.kernel.steps import play
from vsenvs.games.overcooked.kernel.vector import observe
from vsenvs.games.overcooked.rules import (
    ACTIONS,
    DISH,
    DOWN,
    IDLE,
    ITEMS,
    LEFT,
    NOTHING,
    ONION,
    READY,
    RIGHT,
    SOUP,
    THIN_SOUP,
    UP,
)
from vsenvs.games.overcooked.rules.layouts import FLOOR, LAYOUTS
from vsenvs.games.overcooked.view import Chef, Pot

TRACES = (Path(__file__).parents[1] / "data" / "overcooked_traces.jsonl").read_text().splitlines()
AT_POT, AT_DISHES, AT_HATCH, AT_COUNTER = (2, 1, UP), (1, 2, DOWN), (3, 2, DOWN), (3, 1, UP)
cell_at = LAYOUTS["cramped_room"].cell_at


def first_view(game, seed=0, seat=0):
    state = game.new_state()
    state.reset(seed)
    return state.view(seat)


def chef(x, y, facing, holds=NOTHING):
    return Chef(cell_at(x, y), facing, holds)


def scene(first, second=(3, 1, UP), onions=0, timer=IDLE, lying=()):
    """A view of the cramped room."""
    pots = (Pot(cell_at(2, 0), onions, timer),)
    return replace(first_view(Overcooked()), chefs=(chef(*first), chef(*second)), pots=pots, lying=lying)


def after(view, pairs):
    state, moves = state_of(view)[0], [tuple(map("UDRLSI".index, pair)) for pair in pairs.split()]
    for move in moves:
        play(state, *move)
    return view_of(view.settings, state, view.seat, [*view.moves, *moves])


def test_every_step_of_overcooked_ai_s_traces():
    assert {json.loads(line)["layout"] for line in TRACES} == set(LAYOUTS)
    for trace in map(json.loads, TRACES):
        env = vsenvs.make("overcooked", layout=trace["layout"], obs="vector")
        env.reset(seed=0)
        for pair, reward in zip(trace["actions"].split(), trace["rewards"], strict=True):
            _, rewards, _, truncated, _ = env.step(dict(zip(env.agents, map("UDRLSI".index, pair), strict=True)))
            assert list(rewards.values()) == [reward, reward]
        assert all(truncated.values())
        view = env.seat("player_0").view
        chefs = [(*view.kitchen.xy(each.cell), ITEMS[each.holds].split()[-1]) for each in view.chefs]
        assert chefs == [(each["x"], each["y"], each["holds"] or "nothing") for each in trace["last"]]


@quick_and_full("episodes", 200, 1000)
def test_random_play_earns_the_measured_figure(episodes):
    mean, error = mean_return(Overcooked(), "random", range(episodes))
    assert abs(mean - 0.37) < 3 * error + 0.01


@pytest.mark.parametrize(("other", "pair"), [((3, 1), "RL"), ((2, 1), "RL"), ((2, 1), "RS")])
def test_chefs_who_would_meet_or_swap_stay_but_turn(other, pair):
    view = after(scene((1, 1, UP), (*other, UP)), pair)
    assert view.chefs == (chef(1, 1, RIGHT), chef(*other, LEFT if pair == "RL" else UP))
    assert view.collided


def test_a_chef_may_follow_the_other():
    assert after(scene((1, 1, UP), (2, 1, UP)), "RR").chefs == (chef(2, 1, RIGHT), chef(3, 1, RIGHT))


def test_a_soup_started_at_t_is_plated_at_t_plus_five_and_a_full_pot_waits():
    full = scene(AT_POT, (1, 1, UP, DISH), onions=3)
    assert after(full, "SS " * 9).pots[0].status == "idle"
    assert after(full, "IS RR SU SS SI").chefs[1].holds == DISH
    plated = after(full, "IS RR SU SS SI SI")
    assert (plated.chefs[1].holds, plated.pots[0].onions, plated.score) == (SOUP, 0, 2)


@pytest.mark.parametrize(
    ("onions", "timer", "pay"), [(0, IDLE, 2), (2, IDLE, 2), (3, IDLE, 0), (1, 3, 0), (1, READY, 0)]
)
def test_only_an_idle_pot_with_room_takes_an_onion(onions, timer, pay):
    view = after(scene((*AT_POT, ONION), onions=onions, timer=timer), "IS")
    assert (view.score, view.chefs[0].holds) == (pay, NOTHING if pay else ONION)


@pytest.mark.parametrize(
    ("facts", "pay"),
    [
        ({}, 0),
        ({"onions": 1}, 2),
        ({"onions": 3}, 0),
        ({"onions": 3, "timer": 2}, 2),
        ({"onions": 3, "timer": READY}, 2),
        ({"onions": 1, "lying": ((cell_at(1, 0), DISH),)}, 0),
        ({"onions": 1, "second": (3, 1, UP, DISH)}, 0),
    ],
)
def test_a_dish_pays_only_when_it_is_wanted(facts, pay):
    view = after(scene(AT_DISHES, **facts), "IS")
    assert (view.score, view.chefs[0].holds) == (pay, DISH)


def test_pots_are_counted_for_a_dish_as_the_step_began():
    assert after(scene((*AT_POT, ONION), AT_DISHES, onions=0), "II").score == 2
    assert after(scene((*AT_POT, ONION), AT_DISHES, onions=2), "II").score == 4


@pytest.mark.parametrize(("item", "pay", "kept"), [(SOUP, 10, NOTHING), (THIN_SOUP, 0, NOTHING), (DISH, 0, DISH)])
def test_serving(item, pay, kept):
    view = after(scene((*AT_HATCH, item)), "IS")
    assert (view.score, view.chefs[0].holds) == (pay, kept)


def test_a_counter_holds_one_item_and_seat_0_uses_it_first():
    taken = scene((*AT_COUNTER, ONION), AT_POT, lying=((cell_at(3, 0), DISH),))
    assert after(taken, "IS").lying == taken.lying
    across = first_view(Overcooked("forced_coordination"))
    giving = replace(across, chefs=(chef(3, 2, LEFT, ONION), chef(1, 2, RIGHT)))
    taking = replace(across, chefs=(chef(3, 2, LEFT), chef(1, 2, RIGHT, ONION)))
    assert [each.holds for each in after(giving, "II").chefs] == [NOTHING, ONION]
    assert after(taking, "II").lying == ((cell_at(2, 2), ONION),)


def test_events_add_up_to_the_return():
    for episode in walk(Overcooked(), "sloppy"):
        events = episode.state.events()
        small = events["onion_added"] + events["useful_dish"] + events["soup_plated"]
        assert 2 * small + 10 * events["soup_served"] == episode.returns[0] == episode.state.view(0).score
    assert events["soup_started"] >= events["soup_plated"] >= events["soup_served"] > 0


@pytest.mark.parametrize("layout", LAYOUTS)
def test_random_starts_cover_each_chef_s_own_room(layout):
    starts = [first_view(Overcooked(layout, "random"), seed).chefs for seed in range(200)]
    assert all(first.cell != second.cell for first, second in starts)
    for seat in range(2):
        assert {chefs[seat].cell for chefs in starts} == set(LAYOUTS[layout].room(seat))
        assert {chefs[seat].facing for chefs in starts} == {UP, DOWN, LEFT, RIGHT}


@pytest.mark.parametrize("options", [{"layout": "cramped"}, {"start": "randon"}])
def test_a_misspelt_option_offers_the_nearest(options):
    with pytest.raises(ValueError, match="Did you mean"):
        vsenvs.make("overcooked", **options)


def variants(view):
    """The view with each fact that a player needs at each of its other values."""
    kitchen, taken = view.kitchen, [each.cell for each in view.chefs]
    yield view
    yield replace(view, seat=1)
    yield replace(view, moves=((4, 4),))
    for seat, was in enumerate(view.chefs):
        moved = [was._replace(cell=cell) for cell in kitchen.cells(FLOOR) if cell not in taken]
        turned = [was._replace(facing=facing) for facing in (DOWN, LEFT, RIGHT)]
        laden = [was._replace(holds=item) for item in (ONION, DISH, SOUP, THIN_SOUP)]
        for now in moved + turned + laden:
            yield replace(view, chefs=(*view.chefs[:seat], now, *view.chefs[seat + 1 :]))
    for (index, pot), onions, timer in itertools.product(enumerate(view.pots), (1, 2, 3), range(IDLE, 5)):
        yield replace(view, pots=(*view.pots[:index], Pot(pot.cell, onions, timer), *view.pots[index + 1 :]))
    for lying in itertools.product(kitchen.counters, (ONION, DISH, SOUP, THIN_SOUP)):
        yield replace(view, lying=(lying,))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_fact_shows_in_picture_thumbnail_text_and_vector(layout):
    game = Overcooked(layout)
    size = sum(span.size for span in game.vector_layout)

    def vector(view):
        numbers = np.zeros(size + 8, np.float32)
        observe(state_of(view)[0], view.seat, numbers)
        assert numbers[size - 1] > 0 and not numbers[size:].any()
        return numbers.tobytes()

    views = list(variants(first_view(game)))
    pictures = (lambda view: hash(game.picture(view).tobytes()), lambda view: game.thumbnail(view, (84, 84)).tobytes())
    for show in (*pictures, game.text, vector):
        assert len(set(map(show, views))) == len(views)


def test_the_vector_is_from_the_seat_s_own_side():
    game = Overcooked(start="random")
    chef_size = sum(span.size for span in game.vector_layout[:3])
    for episode in walk(game, "sloppy"):
        first, second = (episode.state.vector(seat)[: 2 * chef_size] for seat in range(2))
        assert np.array_equal(first, np.roll(second, chef_size)) and not np.array_equal(first, second)


@pytest.mark.parametrize("size", [(16, 16), (17, 255), (256, 256)])
def test_thumbnails_of_the_widest_kitchen_at_any_size(size):
    game = Overcooked("asymmetric_advantages")
    assert game.thumbnail(first_view(game, seat=None), size).shape == (*size, 3)


def test_history_has_the_last_three_joint_moves():
    view = first_view(Overcooked())
    assert Overcooked().history(view) == ""
    assert Overcooked().history(after(view, "UU SI LD RS")).splitlines() == [
        "step 2: player_0 STAY, player_1 INTERACT",
        "step 3: player_0 LEFT, player_1 DOWN",
        "step 4: player_0 RIGHT, player_1 STAY",
    ]


@pytest.mark.parametrize(
    ("view", "pair", "sentences"),
    [
        (scene(AT_DISHES), "SI", []),
        (scene(AT_DISHES), "IR", ["The blue chef takes a dish.", "The green chef turns right."]),
        (scene((*AT_POT, ONION)), "ID", ["The blue chef puts an onion into the pot.", "The green chef walks down."]),
        (scene(AT_POT, onions=1), "IS", ["The blue chef cooks a soup in the pot."]),
        (scene(AT_POT, onions=1, timer=1), "IS", ["The soup boils in the pot."]),
        (scene((*AT_POT, DISH), onions=3, timer=0), "IS", ["The blue chef fills a dish with soup from the pot."]),
        (scene((*AT_HATCH, THIN_SOUP)), "IS", ["The blue chef serves a thin soup."]),
        (scene(AT_POT, (*AT_COUNTER, DISH)), "SI", ["The green chef puts a dish on a counter."]),
        (scene(AT_POT, lying=((cell_at(3, 0), SOUP),)), "SI", ["The green chef takes a soup from a counter."]),
    ],
)
def test_narration(view, pair, sentences):
    happenings = Overcooked().narrate(view, after(view, pair))
    assert [each.sentence for each in happenings] == sentences
    assert all(word in each.sentence for each in happenings for word in (*each.objects, each.behavior))


@pytest.mark.parametrize(
    ("view", "action", "same"),
    [
        (scene(AT_POT), "STAY", {"UP", "STAY", "INTERACT"}),
        (scene(AT_POT, onions=1), "STAY", {"UP", "STAY"}),
        (scene(AT_POT, onions=1), "INTERACT", {"INTERACT"}),
        (scene(AT_POT), "LEFT", {"LEFT"}),
    ],
)
def test_actions_with_the_same_outcome(view, action, same):
    found = Overcooked().protocol.prediction.same_outcome(view, ACTIONS.index(action))
    assert {ACTIONS[each] for each in found} == same


def test_no_blind_answer_scores_35_percent():
    game = Overcooked()
    perception = game.protocol.perception
    episodes = itertools.product(perception.teams, range(10))
    walks = (itertools.islice(walk(game, team, seed), seed % 5, None, 5) for team, seed in episodes)
    scenes = [perception.truth(episode.state.view(0)) for episode in itertools.chain.from_iterable(walks)]

    def mean(answer):
        return np.mean([perception.score(each, answer) for each in scenes])

    best = {}
    for key in [*perception.facts] * 3:
        without = {other: value for other, value in best.items() if other != key}
        best = max([without, *({**best, key: value} for value in sorted({each[key] for each in scenes}))], key=mean)
    assert 0.1 < mean(best) < 0.35


def test_the_paper_s_score_weighs_every_cell_equally():
    perception = Overcooked().protocol.perception
    truth = perception.truth(scene(AT_POT))
    assert perception.paper_score(truth, {**truth, "player_0_cell": (1, 1)}) == 18 / 20
    assert perception.paper_score(truth, {**truth, "pots": ()}) == 19 / 20
    assert perception.paper_score(truth, {}) == perception.score(truth, {}) == 0
    assert perception.score(truth, {**truth, "onions_on_counters": ((1, 0),)}) == 4 / 5
