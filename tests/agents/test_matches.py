"""`Matches`: many episodes for one batched `generate`, and what each reply earned."""

import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import vsagents
from servers import Scripted, by_hash

BET, PASS = '{"action": "BET"}', '{"action": "PASS"}'


def played(matches, reply=lambda turn: by_hash(turn.messages)):
    while turns := matches.turns:
        matches.submit([reply(turn) for turn in turns])
    return matches.transitions()


@pytest.mark.usefixtures("no_page")
@pytest.mark.parametrize("others", [None, "random"])
def test_the_same_replies_give_the_train_split_of_eval(others, tmp_path):
    model, options = Scripted(), {"seed": 3, "observe": "text", "memory": 1}
    vsagents.evaluate(model, "kuhn_poker", tmp_path, episodes=14, split="train", against=others, **options)
    matches = vsagents.Matches("kuhn_poker", 14, others=others, **options)
    rows = played(matches)
    row = vsagents.load_results(tmp_path)["decision"]["games"]["kuhn_poker"]
    assert np.mean([match.result["return"] for match in matches.matches]) == pytest.approx(row["return"], abs=1e-3)
    assert sorted(each["reply"] for each in rows) == sorted(by_hash(request.messages) for request in model.requests)


def test_a_reward_lasts_until_the_seat_s_next_move_and_a_try_that_is_asked_again_earns_none():
    matches = vsagents.Matches("kuhn_poker", 1, seats="all", observe="text")
    for reply in (PASS, "Hmm.", BET, PASS):  # the first seat checks, and folds to a bet
        matches.submit([reply])
    columns = ("seat", "step", "valid", "fault", "reward", "return_to_go", "team_return_to_go")
    assert [tuple(row[name] for name in columns) for row in matches.transitions()] == [
        ("player_0", 0, True, None, 0, -1, 0),
        ("player_1", 1, False, "wrong", 0, 1, 0),
        ("player_1", 1, True, None, 1, 1, 0),
        ("player_0", 2, True, None, -1, -1, 0),
    ]
    assert [message["role"] for message in matches.transitions()[2]["prompt"]][-2:] == ["assistant", "user"]


def test_seats_that_move_at_once_share_a_batch_and_a_team_s_reward():
    matches = vsagents.Matches("coin_dilemma", 3, observe="text", horizon=30)
    assert [(turn.match, turn.seat) for turn in matches.turns] == [(n, f"player_{s}") for n in range(3) for s in (0, 1)]
    rows = played(matches)
    for place, match in enumerate(matches.matches):
        for seat, own in match.returns.items():
            mine = [row for row in rows if (row["match"], row["seat"]) == (place, seat)]
            assert mine[0]["return_to_go"] == sum(row["reward"] for row in mine) == own
            assert mine[0]["team_return_to_go"] == sum(row["team_reward"] for row in mine) == match.result["return"]
    assert any(row["reward"] != row["team_reward"] for row in rows)


def test_a_reply_that_was_cut_off_counts_as_in_the_benchmark():
    matches = vsagents.Matches("kuhn_poker", [0, 0], observe="text", retries=0)
    first = matches.submit(["Action: BET", vsagents.Reply("Action: BET", finish="length")])
    assert [(each.action, each.fault) for each in first] == [(1, None), (None, "cut_off")]
    assert [row["fault"] for row in played(matches)[:2]] == [None, "cut_off"]


def test_a_number_that_comes_twice_begins_alike_and_the_pictures_come_apart():
    one, same, other = vsagents.Matches("kuhn_poker", np.array([2, 2, 4])).turns
    assert one.messages == same.messages != other.messages
    (picture,) = one.images
    assert picture.size == (600, 480) and {"type": "image"} in one.prompt[1]["content"]
    assert "base64" not in json.dumps(one.prompt)
    (turn,) = vsagents.Matches("kuhn_poker", 1, observe="text").turns
    assert turn.images == [] and turn.prompt[1]["content"] == turn.messages[1]["content"][0]["text"]


def test_a_caller_that_changes_its_messages_changes_no_row_and_a_copy_goes_on_alike():
    matches = vsagents.Matches("kuhn_poker", 2, observe="text")
    twin = pickle.loads(pickle.dumps(matches))
    assert played(matches, lambda turn: turn.messages.clear() or BET) == played(twin, lambda turn: BET)


def test_a_partner_s_error_loses_no_reply():
    faults = [OSError("no connection")]

    def partner(seat):
        def policy(obs):
            if faults:
                raise faults.pop()
            return "BET"

        return policy

    matches = vsagents.Matches("kuhn_poker", [0, 2], others=partner, observe="text")
    with pytest.raises(OSError, match="no connection"):
        matches.submit([BET, BET])
    assert [abs(row["reward"]) for row in matches.transitions()] == [2, 2]


def test_the_manual_s_snippet():
    page, names = (Path(__file__).parents[2] / "docs/fine-tuning.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"(?s)## Whole episodes.*?```python\n(.*?)```", page)[1], names)
    assert [row["valid"] for row in names["rows"]] == 24 * [True]


def test_a_wrong_call_is_named_and_takes_no_reply():
    matches = vsagents.Matches("kuhn_poker", 2, observe="text")
    for replies, words in [([BET], "each of the 2 turns"), ("ab", "each of the 2 turns"), ([BET, 7], "not int")]:
        with pytest.raises(ValueError, match=words):
            matches.submit(replies)
    with pytest.raises(RuntimeError, match="not over"):
        matches.transitions()
    assert len(played(matches, lambda turn: BET)) == 2
    with pytest.raises(RuntimeError, match="are over"):
        matches.submit([])
    for episodes in (0, 10**9, range(10**9), [], [-1], "8", 2.0):
        with pytest.raises(ValueError, match="episode"):
            vsagents.Matches("kuhn_poker", episodes)


def test_a_group_begins_alike_and_samples_apart():
    turns = vsagents.Matches("kuhn_poker", [0] * 4, observe="text").turns
    assert len({str(turn.messages) for turn in turns}) == 1 and len({turn.request.seed for turn in turns}) == 4


def test_an_aborted_reply_is_no_move(tmp_path):
    aborted = vsagents.Reply('Maybe {"action": "BET"} but wait', finish="abort")
    matches = vsagents.Matches("kuhn_poker", 2, observe="text")
    turns = matches.turns
    with pytest.raises(vsagents.TransientError, match="'abort'"):
        matches.submit(["BET", aborted])
    assert matches.turns == turns

    class Aborting(vsagents.Model):
        def complete(self, request):
            return aborted

    results = vsagents.evaluate(Aborting(), "kuhn_poker", tmp_path, episodes=1, observe="text")
    assert not results["complete"] and results["usage"]["calls"] == 0
