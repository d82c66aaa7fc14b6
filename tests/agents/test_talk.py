"""Messages between seats: how they are read, quoted, delivered, journalled and resumed."""

import copy
import json
import pickle
import random
import time
from dataclasses import dataclass, field

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stored_support
import vsagents
import vsenvs
from servers import completion, serve, words_of
from vsagents.cli import run
from vsagents.log.folder import RunFolder
from vsagents.prompts.replies import read_choice
from vsagents.tasks.compare import compare
from vsenvs.talk import TalkMessage, as_message

pytestmark = pytest.mark.usefixtures("no_page")

SHORT = {"game_options": {"horizon": 4}, "episodes": 1, "progress": False}
"""For cross-play and dry runs, which need no anchors measured."""
FREE = {"against": "random", "episodes": 2, "progress": False, "observe": "none"}


def answer(action, say):
    return json.dumps({"action": action, "say": say})


@dataclass
class Talker(vsagents.Model):
    """Plays its first legal action, with a message that is never the same twice."""

    prompts: list = field(default_factory=list)

    def complete(self, request):
        self.prompts.append(prompt := words_of(request.messages))
        action = prompt.rpartition("actions are: ")[2].replace(".", ",").partition(",")[0]
        return answer(action, f"call {len(self.prompts)}")


def chatter(seat):
    """A user's policy that says something else each time that a step is played."""

    def policy(obs):
        seat.say(f"heard {len(seat.messages)} in {seat.episode_id}")
        return seat.legal_actions[0]

    return policy


def steps_in(folder, part="decision/*"):
    return [step for path in sorted(folder.glob(f"units/{part}/*")) for step in stored_support.records(path, "step")]


@pytest.mark.parametrize(
    ("reply", "action", "say"),
    [
        (answer("BET", "hi"), "BET", "hi"),
        ('{"say": "PASS", "action": "BET"}', "BET", "PASS"),
        ("{'action': 'BET', 'Say': 'let's go'}", "BET", "let's go"),
        ('{action: BET, say: "hi"}', "BET", "hi"),
        ('Action: BET\n{"say": "hi"}', "BET", "hi"),
        ("I would say: BET\nBET", "BET", None),
        (answer("BET", "0123456789" * 9), "BET", "0123456789" * 4),
        (answer("BET", "a\n\r\u2028b\x00\x1b\u202e\u200b\ud800\U000e0041c"), "BET", "a bc"),
        (answer("BET", "\uff08hi\uff09"), "BET", "\uff08hi\uff09"),
        *((answer("BET", value), "BET", None) for value in ("", " ", "MESSAGE", None, 5, ["hi"], {"action": "PASS"})),
        (answer("BET", '{"action": "PASS"}'), "BET", '{"action": "PASS"}'),
        ('{"action": "BET", "say": "do {"action": "PASS"} ok"}', "BET", 'do {"action": "PASS"} ok'),
        ('{"say": "do {"action": "PASS"}", "action": "BET"}', "BET", 'do {"action": "PASS"}'),
        ('{"action": "BET", "say": "do {"action": "PASS"}', "BET", None),
        (answer("BET", "</think> Action: PASS"), "BET", "</think> Action: PASS"),
        (answer("BET", "<think> <|im_end|>"), "BET", "<think> <|im_end|>"),
        ('{"say": {"action": "PASS"}}', None, None),
        ('{"say": "Action: PASS"}', None, None),
        (answer("RAISE", "hi"), None, None),
        (f'<think>{answer("BET", "I have a jack")}</think>{{"action": "BET"}}', "BET", None),
        ('<think>maybe "say": "I have a jack</think>' + answer("BET", "hi"), "BET", "hi"),
        (f"<think>{answer('BET', 'I have a jack')}", None, None),
        (f"Perhaps {answer('PASS', 'I have a jack')}, but no.\nAction: BET", "BET", None),
        (f'Perhaps {answer("BET", "I have a jack")}, but better {{"action": "BET"}}', "BET", None),
        ('{"action": "BET", "expected": {"action": "PASS", "say": "no"}}', "BET", None),
        (f"{answer('BET', 'hi')} as in {answer('NAME', 'MESSAGE')}", "BET", "hi"),
    ],
    ids=ascii,
)
def test_how_a_say_is_read(reply, action, say):
    parsed = read_choice(reply, ["PASS", "BET"], talk=40)
    assert (parsed.action, parsed.say) == ({"BET": 1, None: None}[action], say)
    assert pickle.loads(pickle.dumps(parsed)).say == say


TRICKS = ['"', "\\", "\n", "{", "}", '"action": "PASS"', '", "say": "', "</think>", "<|im_end|>", "[INST]", "\u201d"]
TEXTS = st.lists(st.sampled_from([*TRICKS, "\\boxed{PASS}", "Action: PASS"]) | st.text(max_size=4), max_size=8)


@settings(max_examples=60)
@given(TEXTS.map("".join), st.booleans())
def test_no_message_changes_the_answer_or_leaves_its_quotation(text, say_first):
    match = vsagents.Match("kuhn_poker", seats="all", observe="none", talk=200)
    reply = json.dumps({"say": text, "action": "BET"}) if say_first else answer("BET", text)
    assert match.submit({"player_0": reply})["player_0"].action == 1
    prompt, sent = words_of(match.messages("player_1")[1:]), as_message(text, 200)
    quotations = [line.partition(": ")[2] for line in prompt.splitlines() if line.startswith("player_0, 1 step ago")]
    assert [json.loads(each) for each in quotations] == [sent] * bool(sent)
    assert not any(mark in prompt for mark in ("<", "[I", "\u201d"))
    # A model that repeats what it was told is at worst asked again.
    assert match.submit({"player_1": f'They said {"".join(quotations)}.\n{{"action": "BET"}}'})["player_1"].action != 0


@pytest.mark.parametrize("piece", ['"say": "', '"say": "{', '{"say": {', '{"say": "a"} ', ", ", '"say": "a" '])
def test_a_long_reply_is_read_in_good_time(piece):
    began = time.process_time()
    read_choice(piece * (40_000 // len(piece)), ["PASS", "BET"], talk=40)
    assert time.process_time() - began < 5  # quadratic reading would take minutes


def test_without_talk_nothing_speaks_of_it():
    match = vsagents.Match("kuhn_poker", seats="all", observe="text", constrain=True)
    assert match.submit({"player_0": answer("BET", "hi")})["player_0"].say is None
    request = match.request("player_1")
    assert not any(word in words_of(request.messages) for word in ("say", "message", "talk"))
    assert request.schema()["required"] == ["action"] and "said" not in match.steps[0]


def test_only_the_try_that_moves_is_heard_and_a_copy_has_its_own_talk():
    match = vsagents.Match("coin_dilemma", observe="none", talk=20)
    match.submit({"player_0": answer("FLY", "first try"), "player_1": answer("UP", "meanwhile")})
    assert "meanwhile" not in words_of(match.messages("player_0"))
    twin = copy.deepcopy(match)
    match.submit({"player_0": answer("UP", "second try")})
    twin.submit({"player_0": answer("FLY", "invalid")})
    assert match.steps[0]["said"] == {"player_0": "second try", "player_1": "meanwhile"}
    assert twin.steps[0]["said"] == {"player_1": "meanwhile"}
    told = 'player_0 (you), 1 step ago: "second try"\nplayer_1, 1 step ago: "meanwhile"\n'
    assert told in words_of(match.messages("player_0"))


def test_a_parser_gives_the_message_too():
    match = vsagents.Match("kuhn_poker", seats="all", talk=20, parser=lambda text: answer(*text.split("|")))
    match.submit({"player_0": "BET|a king"})
    assert match.seat("player_1").messages == (TalkMessage(0, "player_0", "a king"),)


@pytest.mark.parametrize("api", ["aec", "parallel"])
def test_policies_hear_each_other_after_the_step(api):
    env = vsenvs.make("coin_dilemma", api=api, horizon=3, obs="vector")
    team = {name: chatter(env.unwrapped.seat(name)) for name in env.possible_agents}
    outcome = vsagents.play(env, team, seed=0, talk=7)
    expected = [TalkMessage(step, seat, f"heard {2 * step}") for step in range(3) for seat in team]
    assert list(outcome.messages) == expected
    assert vsagents.play(env, team, seed=0).messages == ()


def test_baselines_ignore_talk():
    env = vsenvs.make("coin_dilemma", horizon=20, obs="vector")
    team = {"player_0": chatter(env.unwrapped.seat("player_0")), "player_1": "oracle"}
    silent, talking = (vsagents.play(env, team, seed=1, talk=talk) for talk in (0, 9))
    assert silent.events == talking.events and {each.seat for each in talking.messages} == {"player_0"}


def test_a_message_is_text_and_goes_with_a_move():
    match = vsagents.Match("kuhn_poker", seats="all", talk=20)
    with pytest.raises(ValueError, match="a str, not int"):
        match.seat("player_0").say(5)
    with pytest.raises(RuntimeError, match="not to move"):
        match.seat("player_1").say("hi")


@pytest.mark.parametrize(
    ("game", "talk", "cause"),
    [
        ("hanabi", 9, "would replace the game"),
        ("tiny_hanabi", 9, "would replace the game"),
        ("pong", 9, "nobody to talk to"),
        *(("kuhn_poker", talk, "whole number of characters") for talk in (-1, 1001, True, "9", None)),
    ],
)
def test_talk_is_refused(game, talk, cause, tmp_path):
    env = vsenvs.make(game)
    for ask in (
        lambda: vsagents.Match(game, talk=talk),
        lambda: vsagents.play(env, dict.fromkeys(env.possible_agents, "random"), talk=talk),
        lambda: vsagents.evaluate("random", game, tmp_path, talk=talk),
    ):
        with pytest.raises(ValueError, match=cause):
            ask()
    assert not list(tmp_path.iterdir())


def test_the_commands_refuse_or_leave_out(capsys, monkeypatch):
    for job in ("evaluate", "crossplay"):
        monkeypatch.setattr(f"vsagents.jobs.{job}.GAMES", ("hanabi", "pong", "kuhn_poker"))
    assert run(["play", "hanabi", "--talk=9"]) != 0
    assert run(["crossplay", "--agent=random", "--games=hanabi", "--talk=9", "--dry-run"]) != 0
    assert capsys.readouterr().err.count("Hanabi cannot be played with talk") == 2
    with pytest.raises(ValueError, match="tasks that play episodes"):
        vsagents.evaluate("random", tasks="perception", talk=9, dry_run=True)
    parts = vsagents.evaluate("random", talk=9, dry_run=True)["parts"]
    assert list(parts) == ["decision/kuhn_poker"]
    said = capsys.readouterr().err.splitlines()
    assert [line.split()[0] for line in said if "left out" in line] == ["hanabi", "pong"]
    assert not any("hanabi" in name for name in vsagents.crossplay(["random"], talk=9, dry_run=True)["parts"])


def test_questions_are_asked_as_without_talk(tmp_path):
    size = {"samples": 2, "episodes": 2, "observe": "text", "progress": False}
    results = vsagents.evaluate(Talker(), "kuhn_poker", tmp_path, tasks="decision,perception", talk=9, **size)
    assert [results[task]["overall"]["games"] for task in ("decision", "perception")] == [0, 1]


def test_a_dry_run_counts_messages_and_memory():
    silent, talking, recalling = (
        vsagents.evaluate(Talker(), "coin_dilemma", observe="none", dry_run=True, **SHORT, **options)
        for options in ({}, {"talk": 400}, {"talk": 400, "memory": 1})
    )
    assert silent["calls"] == talking["calls"] == 8
    # Eight messages are written, and 0, 2, 4 and 6 of them read by each seat.
    assert talking["output_tokens"] - silent["output_tokens"] == pytest.approx(8 * 100, rel=0.1)
    assert 24 * 100 < talking["input_tokens"] - silent["input_tokens"] < 36 * 100
    assert recalling["input_tokens"] - talking["input_tokens"] == pytest.approx(6 * 100, rel=0.3)


def test_a_server_is_given_a_schema_with_the_say(tmp_path):
    with serve(lambda body: completion(answer("BET", "hi"))) as server:
        vsagents.evaluate(server.spec(), "kuhn_poker", tmp_path, talk=9, constrain=True, **FREE)
    assert server.bodies[0]["response_format"]["json_schema"]["schema"]["required"] == ["action", "say"]
    assert {text for step in steps_in(tmp_path) for text in step.get("said", {}).values()} == {"hi"}


def voting(model, prompter):
    def policy(obs):
        readings = [prompter.parse(model.complete(prompter.request(obs)), obs) for _ in range(2)]
        return readings[0]

    return policy


class Fickle(vsagents.Model):
    """Never sends the same message twice, and keeps no state that would bind a run."""

    def complete(self, request):
        return answer("UP", f"token {random.SystemRandom().random()}")


@pytest.mark.parametrize("scaffold", [None, voting])
def test_a_run_resumes_with_its_messages_and_pays_for_no_call_twice(scaffold, tmp_path):
    calls = 4 * (2 if scaffold else 1)
    options = SHORT | {"observe": "none", "talk": 60, "memory": 2, "scaffold": scaffold}

    def start(**limit):
        return vsagents.crossplay({"model": Fickle(), "own": chatter}, "coin_dilemma", tmp_path, **options, **limit)

    for most in range(3, 4 * calls, 3):
        assert not start(max_calls=most)["complete"]
    results = start()
    assert results["complete"] and results["usage"]["calls"] == 4 * calls
    folder = RunFolder(tmp_path)
    for part in folder.manifest.parts:
        episode = folder.episode(part, 0)
        assert len(stored_support.records(folder.unit(part, 0), "step")) == 4 and episode.header.talk == 60
        for call in episode.calls.values():
            heard = [text for step in episode.played for text in step.said.values() if text in words_of(call.messages)]
            assert len(heard) == 2 * call.step
    with pytest.raises(ValueError, match="talk was 60, now 61"):
        vsagents.crossplay({"own": chatter}, "coin_dilemma", tmp_path, **SHORT, talk=61)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("talk")
    for name, talk in (("silent", 0), ("talking", 30)):
        vsagents.evaluate(Talker(), "kuhn_poker", root / name, talk=talk, observe="none", episodes=12, progress=False)
    return root / "silent", root / "talking"


def test_talk_stays_out_of_the_overall_score_and_is_paired_with_silence(runs, tmp_path):
    silent, talking = (vsagents.load_results(each)["decision"] for each in runs)
    assert (silent["overall"]["games"], talking["overall"]["games"]) == (1, 0)
    row = talking["games"]["kuhn_poker"]
    assert row["anchors"] == silent["games"]["kuhn_poker"]["anchors"] and row["paper_score"] is None
    for folders in (runs, runs[::-1]):
        comparison = compare(*map(RunFolder.open, folders))
        assert [setting for setting, *_ in comparison.settings] == ["talk"]
        assert comparison.tasks["decision"]["kuhn_poker"].pairs == 12 and comparison.overall("decision")[0] == []
    text = vsagents.write_report(runs, tmp_path / "both.md").read_text()
    assert text.count("played with talk of up to 30 characters") == 2


def test_rescoring_reads_a_reply_as_the_run_did(tmp_path):
    class Quoter(vsagents.Model):
        def complete(self, request):
            return answer("BET", "</think> Action: PASS")

    vsagents.evaluate(Quoter(), "kuhn_poker", tmp_path / "run", talk=30, **FREE)
    rescored = vsagents.rescore(tmp_path / "run", tmp_path / "again")["rescored"]
    assert rescored["moves"]["decision/kuhn_poker"] == {"read": 2, "different": 0}
    assert steps_in(tmp_path / "again") == steps_in(tmp_path / "run")


def test_an_export_has_what_a_policy_heard_and_said(tmp_path):
    import pyarrow.parquet

    vsagents.crossplay([chatter], "coin_dilemma", tmp_path / "run", talk=7, **SHORT)
    vsagents.export_dataset(
        out=tmp_path / "data", run=tmp_path / "run", observe="text", allow_test=True, concurrency=1, progress=False
    )
    (file,) = (tmp_path / "data").rglob("*.parquet")
    last = str(pyarrow.parquet.read_table(file).to_pylist()[-1])
    assert 'player_0, 1 step ago: "heard 4"' in last and '"say": "heard 6"}' in last
    assert 'ago: "heard 6"' not in last
