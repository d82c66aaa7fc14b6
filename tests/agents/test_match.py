"""`Match` is the benchmark's episode, turned inside out."""

import copy
import json
import pickle
import re
import zlib

import pytest

import vsagents
from servers import Scripted
from stored_support import records
from support import made_up_anchors
from vsagents import Match, Reply

pytestmark = pytest.mark.usefixtures("no_page")


def erratic(messages):
    """A reply that depends on the whole prompt, pictures too. Some are unreadable, illegal or cut off."""
    luck = zlib.crc32(json.dumps(messages).encode())
    legal = re.search(r"legal actions are: (.*)\.\n", messages[-1]["content"][-1]["text"])[1].split(", ")
    flawed = ["Hmm.", '{"action": "FLY"}', Reply("Let me think", finish="length")]
    return flawed[luck % 7] if luck % 7 < len(flawed) else json.dumps({"action": legal[luck // 7 % len(legal)]})


def test_only_a_finished_match_has_a_result():
    match = Match("kuhn_poker", observe="text")
    with pytest.raises(RuntimeError, match="not over"):
        _ = match.result
    play_out(match)
    assert match.result["return"] == match.returns[match.seats[0]] and match.result["steps"] == len(match.steps)


def play_out(match):
    """The requests that it made."""
    requests = []
    while match.to_move:
        requests += [match.request(seat) for seat in match.to_move]
        match.submit({seat: erratic(match.messages(seat)) for seat in match.to_move})
    return requests


@pytest.mark.parametrize(
    ("game", "episodes", "others", "options", "game_options"),
    [
        ("kuhn_poker", 8, None, {"prompt": "cot", "constrain": True}, {}),
        ("tic_tac_toe", 2, "random", {"observe": "text", "retries": 0}, {}),
        ("hanabi", 2, "careful", {"observe": "text", "retries": 2}, {}),
        ("coin_dilemma", 1, None, {"observe": "text", "frames": 3, "persona": "selfish"}, {"players": 3}),
    ],
)
def test_the_same_replies_give_the_benchmark_s_episode(
    game, episodes, others, options, game_options, tmp_path, monkeypatch
):
    monkeypatch.setattr("vsagents.tasks.episodes.decision.anchors_for", lambda *_: made_up_anchors())
    model, asked, invalid = Scripted(erratic), [], 0
    vsagents.evaluate(
        model, game, tmp_path, against=others, episodes=episodes, seed=3, game_options=game_options, **options
    )
    for number in range(episodes):
        match = Match(game, 3, episode=number, others=others, **options, **game_options)
        asked += play_out(match)
        header, *steps, result = records(
            tmp_path / f"units/decision/{game}/{number:05}.jsonl", "unit", "step", "result"
        )
        assert list(match.seats) == header["scored"]
        assert match.steps == steps
        assert list(match.returns.values()) == result["returns"]
        assert sum(match.invalid.values()) == sum(result["faults"].values())
        invalid += sum(match.invalid.values())
    # Where seats act at once, the benchmark finishes with one before it asks the next.
    assert sorted(asked, key=lambda each: each.seed) == sorted(model.requests, key=lambda each: each.seed)
    assert invalid


def test_a_seat_is_asked_again_while_the_others_wait():
    match = Match("coin_dilemma", observe="text")
    first = match.messages("player_0")
    read = match.submit({"player_0": "No idea.", "player_1": "UP"})
    assert (read["player_0"].action, read["player_0"].fault) == (None, "wrong")
    assert (match.to_move, match.steps) == (("player_0",), [])
    again = match.messages("player_0")
    assert again[:2] == first and read["player_0"].reason in again[-1]["content"][0]["text"]
    match.submit({"player_0": None})
    assert match.invalid == {"player_0": 1, "player_1": 0}
    assert match.steps[0]["actions"]["player_1"] == "UP" and match.to_move == match.seats


def test_looking_at_or_changing_the_messages_changes_nothing():
    looked, plain = Match("kuhn_poker"), Match("kuhn_poker")
    for _ in range(3):
        looked.messages("player_0")[-1]["content"].clear()
    for match in (looked, plain):
        match.submit({"player_0": "?"})
    assert looked.request("player_0") == plain.request("player_0")


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda match: pickle.loads(pickle.dumps(match))])
def test_a_copy_goes_on_by_itself(clone):
    match = Match("tic_tac_toe", others="random", observe="text")
    match.submit({"player_0": "Hmm."})
    twin = clone(match)
    asked = play_out(twin)
    assert match.steps == [] and twin.steps
    assert play_out(match) == asked and match.steps == twin.steps


def test_seats_are_dealt_in_turn_unless_they_are_named():
    assert [Match("tic_tac_toe", episode=number, others="random").seats for number in range(2)] == [
        ("player_0",),
        ("player_1",),
    ]
    assert Match("tic_tac_toe", seats="all").seats == ("player_0", "player_1")
    second = Match("tic_tac_toe", seats="player_1", others="random")
    assert second.to_move == ("player_1",) and len(second.seat("player_1").legal_actions) == 8


def test_the_train_split_has_other_episodes():
    def openings(split):
        matches = (Match("hanabi", episode=number, split=split, observe="text") for number in range(5))
        return {json.dumps(match.messages("player_0")) for match in matches}

    assert len(openings("train") | openings("test")) == 10


def test_a_match_that_another_seat_cut_short_does_not_look_finished():
    other = Scripted([vsagents.ModelError("down"), vsagents.ModelError("down"), "BET"])
    match = Match("kuhn_poker", others=other)
    with pytest.raises(vsagents.ModelError):
        match.submit({"player_0": "PASS"})
    with pytest.raises(vsagents.ModelError):
        _ = match.to_move
    assert match.to_move == ("player_0",)
    assert [step["actions"] for step in match.steps] == [{"player_0": "PASS"}, {"player_1": "BET"}]


@pytest.mark.parametrize(
    ("replies", "message"),
    [
        ({}, "takes a dict"),
        ("UP", "takes a dict"),
        ({"player_0": "UP", "player_9": "UP"}, "No reply is wanted from 'player_9'"),
        ({"player_0": "UP", "player_1": 3}, "is a str or a vsagents.Reply, not int"),
    ],
)
def test_a_bad_submission_names_its_fault_and_changes_nothing(replies, message):
    match = Match("coin_dilemma", observe="text")
    with pytest.raises(ValueError, match=message):
        match.submit(replies)
    assert match.to_move == ("player_0", "player_1")


def test_a_finished_match_takes_no_reply():
    match = Match("kuhn_poker")
    play_out(match)
    with pytest.raises(RuntimeError, match="over"):
        match.submit({"player_0": "BET"})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": None}, "seed is a whole number"),
        ({"episode": -1}, "episode is a whole number"),
        ({"split": "val"}, "Unknown split"),
        ({"retries": "2"}, "retries takes a whole number"),
        ({"promt": "cot"}, "Did you mean 'prompt'"),
        ({"others": "orcale"}, "Did you mean 'oracle'"),
        ({"others": "random", "seats": "all"}, "none for others"),
        ({"seats": ["player_2"]}, "Unknown seat"),
    ],
)
def test_a_bad_argument_names_its_fault(arguments, message):
    with pytest.raises(ValueError, match=message):
        Match("kuhn_poker", **arguments)
