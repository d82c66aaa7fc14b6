"""Hanabi's perception, prediction, mistakes and beliefs."""

import itertools
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from support import walk
from vsenvs.games.hanabi import Hanabi, TinyHanabi
from vsenvs.games.hanabi.protocol import possible_cards
from vsenvs.games.hanabi.rules import COLOURS, members
from vsenvs.games.hanabi.view import seen_by

GAME, TINY = Hanabi(), TinyHanabi()


def tables(game, teams, seeds):
    return [episode.state.view(None) for team in teams for seed in seeds for episode in walk(game, team, seed)]


def possible_hands(view, seat):
    """By brute force, every hand that a seat may hold, given its hints and the cards in sight but its own."""
    ranks, counts = view.variant.ranks, Counter(view.variant.cards)
    counts.subtract(dict(enumerate(view.discards)))
    counts.subtract(colour * ranks + rank for colour, height in enumerate(view.fireworks) for rank in range(height))
    counts.subtract(held.card for other, hand in enumerate(view.hands) if other != seat for held in hand)
    allowed = [members(view.variant.cards_with(held.colours, held.ranks)) for held in view.hands[seat]]
    return [hand for hand in itertools.product(*allowed) if all(hand.count(card) <= counts[card] for card in hand)]


def test_the_paper_score_has_117_equal_units():
    perception = GAME.protocol.perception
    truth = perception.truth(seen_by(tables(GAME, ["heuristic"], [0])[0], 0))
    for change, wrong in [
        ({"lives": 1}, 1),
        ({"red_firework": 2, "player_0_card_0": "red 1"}, 2),
        ({"player_1_card_4_ranks": (1, 2)}, 3),
    ]:
        assert perception.paper_score(truth, truth | change) == pytest.approx(1 - wrong / 117)
    assert perception.paper_score(truth, {}) == perception.score(truth, {}) == 0


@pytest.mark.quick_for("TinyHanabi()")
@pytest.mark.parametrize("game", [GAME, TINY], ids=str)
def test_the_best_blind_answer_gets_little(game):
    perception, rng = game.protocol.perception, np.random.default_rng(0)
    scenes = []
    for seed in range(90):
        episode = tables(game, [perception.teams[seed % len(perception.teams)]], [seed])
        scenes.append(perception.truth(seen_by(episode[rng.integers(len(episode))], seed % 2)))

    def mean(answer):
        return np.mean([perception.score(scene, answer) for scene in scenes])

    answer = {}
    for key in perception.facts:
        commonest = Counter(scene[key] for scene in scenes).most_common(3)
        answer = max([*(answer | {key: value} for value, _ in commonest), answer], key=mean)
    assert 0 < mean(answer) < 0.35


def test_reporting_more_than_is_there_costs():
    perception = GAME.protocol.perception
    truth = perception.truth(seen_by(tables(GAME, ["heuristic"], [0])[30], 0))
    assert perception.score(truth, truth | {"player_0_card_0": "red 1"}) < 1
    assert perception.score(truth, truth | {"player_0_card_4_ranks": (1, 2, 3, 4)}) < 1


@pytest.mark.parametrize("game", [GAME, Hanabi(3)], ids=str)
def test_candidates_hold_the_legal_actions_and_more_than_the_own_hand_would_allow(game):
    prediction, kinds = game.protocol.prediction, Counter()
    for team in prediction.teams:
        for episode in walk(game, team):
            for seat in episode.to_move:
                offered = prediction.candidates(episode.state.view((seat + 1) % game.players))
                assert set(episode.legal(seat)) <= set(offered)
                if not episode.actions:
                    to_asker = [number for number in offered if game.variant.actions[number].ahead == 1]
                    assert len(to_asker) == 10 and len(offered) > len(episode.legal(seat))
        kinds.update(prediction.kind(game.action_names[move.action]) for move in episode.state.view(0).moves)
    assert kinds.keys() == prediction.shares.keys() and prediction.shares == {"play": 2, "discard": 3, "hint": 4}


def test_options_are_exact():
    for table in tables(TINY, ["random", "heuristic"], range(15)):
        view = seen_by(table, 0)
        expected = [set(cards) for cards in zip(*possible_hands(view, 0), strict=True)]
        assert [set(members(cards)) for cards in possible_cards(view, 0)] == expected


def mistakes(own, other, actions):
    state = GAME.new_state()
    state.reset(0, deck=[*own, *other])
    for name in actions:
        state.step([GAME.action_names.index(name)] * 2)
    return lambda name: GAME.protocol.mistakes(state.view(0), GAME.action_names.index(name))


def test_mistakes_need_proof():
    own = ["blue 5", "red 2", "green 1", "white 3", "white 4"]
    other = ["red 1", "red 1", "red 1", "yellow 2", "green 3"]
    assert mistakes(own, other, [])("PLAY_0") == {}
    five = mistakes(own, other, ["HINT_RED", "HINT_RANK_5"])
    assert five("PLAY_0") == {"unplayable_play": True, "last_copy_discard": False}
    assert five("DISCARD_0") == {"unplayable_play": False, "last_copy_discard": True}
    assert five("PLAY_1") == five("HINT_RED") == {"unplayable_play": False, "last_copy_discard": False}
    # Only the three red ones in the other hand prove that a red card is not one.
    assert mistakes(own, other, ["HINT_RED", "HINT_RED"])("PLAY_1") == {"unplayable_play": True}
    assert mistakes(own, ["yellow 1", *other[1:]], ["HINT_RED", "HINT_RED"])("PLAY_1") == {}


def test_a_card_that_can_no_longer_be_built_is_not_needed():
    own, other = ["red 5", "blue 2", "green 1", "white 3", "white 4"], ["red 2", "red 2", *["yellow 1"] * 3]
    told = ["HINT_RED", "HINT_RED", "HINT_RED", "HINT_RANK_5", "HINT_RED", "DISCARD_0"]
    assert mistakes(own, other, told)("DISCARD_0")["last_copy_discard"]
    assert "last_copy_discard" not in mistakes(own, other, [*told, "HINT_RED", "DISCARD_0"])("DISCARD_0")


def test_beliefs_hold_whatever_the_asked_seat_has_in_hand():
    for table in tables(TINY, ["random", "heuristic"], range(6)):
        view = seen_by(table, 0)
        beliefs = TINY.protocol.beliefs(view)
        for own in possible_hands(view, 0):
            hand = tuple(held._replace(card=card) for held, card in zip(view.hands[0], own, strict=True))
            thinkable = possible_hands(replace(view, hands=(hand, view.hands[1])), 1)
            for belief in beliefs:
                place, claim = re.search(r"their card (\d) is (.*)\?", belief.question).groups()

                def agrees(card, claim=claim):
                    return claim in (COLOURS[card // 3], f"of rank {card % 3 + 1}")

                test = all if "be certain" in belief.question else any
                assert (belief.answer == "YES") == test(agrees(each[int(place)]) for each in thinkable)
                assert (belief.own == "YES") == agrees(view.hands[1][int(place)].card)


@pytest.mark.parametrize("game", [GAME, Hanabi(4), TINY], ids=str)
def test_false_beliefs_and_controls_have_both_answers(game):
    views = [seen_by(table, 1) for table in tables(game, ["heuristic"], [0])]
    kinds = {(belief.answer, belief.own) for view in views for belief in game.protocol.beliefs(view)}
    assert kinds == set(itertools.product(("YES", "NO"), repeat=2))
