"""What a seat keeps from move to move: a model's own replies, and the id of its episode."""

import copy
import json
import os
import pickle
import re
from collections import defaultdict

import pytest

import vsagents
import vsenvs
from servers import words_of
from vsagents.log.folder import RunFolder
from vsagents.policies.loading import load_agent
from vsagents.prompts import prompter as prompter_module

pytestmark = pytest.mark.usefixtures("no_page")

SHORT = {"game_options": {"horizon": 4}, "episodes": 2, "progress": False}


def recalled(messages):
    return re.findall(r"^> (.*)", words_of(messages), re.MULTILINE)


def test_each_seat_sees_its_own_last_replies_and_of_two_tries_the_second():
    match = vsagents.Match("coin_dilemma", observe="none", memory=2)
    assert "latest replies" not in words_of(match.messages("player_0"))
    for step in range(3):
        match.submit({"player_0": "Hmm.", "player_1": f"<think>hidden</think>One at {step}.\nUP"})
        assert "Hmm." not in recalled(match.messages("player_0"))
        match.submit({"player_0": f"Nought at {step} <image>. Action: UP"})
    assert recalled(match.messages("player_0")) == [f"Nought at {step} \\u003cimage>. Action: UP" for step in (1, 2)]
    told = "oldest first:\n2 steps ago:\n> One at 1.\n> UP\n1 step ago:\n> One at 2.\n> UP\n\n"
    assert told in words_of(pickle.loads(pickle.dumps(match)).messages("player_1"))


def test_a_prompter_forgets_at_a_reset():
    env = vsenvs.make("coin_dilemma", api="parallel")
    prompter = vsagents.Prompter(env, "player_0", observe="none", memory=5)
    for replies in (["old", "older"], ["new"]):
        env.reset(seed=0)
        for reply in replies:
            prompter.parse(reply)
            env.step(dict.fromkeys(env.agents, 0))
        assert recalled(prompter.messages()) == replies


def test_memory_is_part_of_an_agent_only_when_set():
    unset, zero, two = (load_agent(f"openai:gpt-5{option}").settings() for option in ("", ",memory=0", ",memory=2"))
    assert unset == zero and "memory" not in unset and two == unset | {"memory": 2}
    for wrong in ("-1", "101", "all", "true"):
        with pytest.raises(ValueError, match="memory"):
            load_agent(f"openai:gpt-5,memory={wrong}")


class Hesitant(vsagents.Model):
    """Its first try at each move cannot be read, and no two replies are alike."""

    def complete(self, request):
        return json.dumps({"action": "UP" if len(request.messages) > 2 else "FLY", "note": os.urandom(4).hex()})


@pytest.mark.parametrize("better_reader", [False, True])
def test_memory_is_right_after_a_resume(better_reader, tmp_path, monkeypatch):
    def start(**limit):
        return vsagents.crossplay([Hesitant()], "coin_dilemma", tmp_path, observe="none", memory=2, **SHORT, **limit)

    assert not start(max_calls=12)["complete"]
    if better_reader:
        read = prompter_module.read_choice
        monkeypatch.setattr(
            prompter_module, "read_choice", lambda reply, *rest: read(reply.text.replace("FLY", "UP"), *rest)
        )
    results = start()
    assert results["complete"] and results["usage"]["calls"] == (22 if better_reader else 32)
    (part,) = RunFolder(tmp_path).manifest.parts
    for index in range(2):
        calls = RunFolder(tmp_path).episode(part, index).calls_by_asker
        for (step, seat), (first, *_) in calls.items():
            # The step at which the run stopped was not yet recorded, so there the better reader takes the first try.
            moved = [calls[past, seat][0 if better_reader and (index, past) == (0, 2) else -1] for past in range(step)]
            assert recalled(first.messages) == [call.reply.text for call in moved[-2:]]


def test_an_episode_s_id_is_its_seats_alone():
    envs = [vsenvs.make("kuhn_poker") for _ in range(2)]
    for env in envs:
        env.reset(seed=0)
    env = envs[0].unwrapped
    envs += [env.clone(), env.clone(seed=1), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    ids = [{each.unwrapped.seat(name).episode_id for name in env.possible_agents} for each in envs]
    assert [len(each) for each in ids] == [1] * 6 and len(set.union(*ids)) == 6
    seat = env.seat("player_0")
    env.step(0)
    assert {seat.episode_id} == ids[0] and seat.episode == 1
    env.reset(seed=0)
    assert {seat.episode_id} not in ids and seat.episode == 2


def test_a_forked_process_has_another_id(monkeypatch):
    seat = vsagents.Match("kuhn_poker").seat("player_0")
    before, child = seat.episode_id, os.getpid() + 1
    monkeypatch.setattr(os, "getpid", lambda: child)
    assert seat.episode_id != before


def test_state_that_is_kept_by_id_stays_within_its_episode(tmp_path):
    moves = defaultdict(list)

    def noting(seat):
        return lambda obs: moves[seat.episode_id].append(seat.name) or 0

    vsagents.crossplay([noting], "coin_dilemma", tmp_path, **SHORT | {"episodes": 3}, concurrency=3)
    assert list(moves.values()) == [["player_0", "player_1"] * 4] * 3
