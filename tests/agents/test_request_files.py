"""Requests as a file: the same run as live calls, whatever becomes of the lines."""

import json
import random
import re
from pathlib import Path

import pytest

import vsagents
from servers import answer_batch, batch_line, completion, greedy, serve
from vsagents.cli import run
from vsagents.log.folder import RunFolder
from vsagents.models.sdk import SDKModel
from vsagents.runner import request_files

LOCAL = "openai:stand-in,base_url=http://localhost/v1"
QUESTIONS = {"games": "kuhn_poker", "tasks": "reasoning", "samples": 6, "observe": "text"}


@pytest.fixture(autouse=True)
def only_a_test_s_own_server_is_called(monkeypatch):
    def exchange(model, request, real=SDKModel._exchange):
        assert model.url.startswith("http://127.0.0.1:")
        return real(model, request)

    monkeypatch.setattr(SDKModel, "_exchange", exchange)


class Batches:
    """A user's side of one run."""

    def __init__(self, folder, agent=LOCAL, job=vsagents.evaluate, **options):
        self.out, self.requests, self.replies = folder / "run", folder / "requests.jsonl", folder / "replies.jsonl"
        self.start = lambda **more: job(agent, out=self.out, **(options | more))

    def write(self, **more):
        self.results = self.start(write_requests=self.requests, **more)
        files = [each["file"] for each in self.results["requests"]]
        assert sorted(files) == sorted(map(str, self.requests.parent.glob("requests*")))
        return [json.loads(line) for file in files for line in Path(file).read_text().splitlines()]

    def save(self, lines):
        self.replies.write_text("".join(json.dumps(line) + "\n" for line in lines))
        return self.replies

    def read(self, lines, **more):
        return self.start(read_replies=self.save(lines), **more)

    def finish(self, script=greedy):
        """The number of requests in each round."""
        rounds, requests = [], self.write()
        while requests:
            rounds.append(len(requests))
            random.Random(0).shuffle(requests)
            requests = self.write(read_replies=self.save(answer_batch(requests, script)))
        return rounds

    def journals(self):
        return {path: path.read_bytes() for path in self.out.rglob("*.jsonl")}


def stored(folder):
    return json.loads((folder / "results.json").read_text())


def as_model(name, **usage):
    return lambda body: greedy(body) | {"model": name} | usage


@pytest.mark.slow_for("options1")
@pytest.mark.parametrize(
    "options",
    [
        {"games": "kuhn_poker", "tasks": "decision,moves,perception,reasoning,probes", "episodes": 6, "samples": 2},
        {"games": "coin_dilemma", "game_options": {"horizon": 9}, "episodes": 1, "talk": 20, "memory": 2},
        {"games": "tic_tac_toe", "episodes": 2, "frames": 2, "retries": 0, "constrain": True, "system": False},
        {"games": "tic_tac_toe", "episodes": 2, "frames": 3, "against": "random", "retries": 1, "observe": "both"},
    ],
)
def test_files_hold_what_live_calls_send_and_give_their_results(options, tmp_path):
    sent = []
    with serve() as server:
        vsagents.evaluate(server.spec(), out=tmp_path / "live", **options)
    batches = Batches(tmp_path, **options)
    batches.finish(lambda body: sent.append(body) or greedy(body))
    assert batches.results["complete"] and stored(batches.out) == stored(tmp_path / "live")
    assert sorted(json.dumps(each, sort_keys=True) for each in sent) == sorted(
        json.dumps(each, sort_keys=True) for each in server.bodies
    )
    assert (batches.out / "report.html").exists()


def test_calls_that_do_not_depend_on_each_other_share_a_round(tmp_path):
    def stay(body):
        return completion('{"action": "UP"}')

    game = {"games": "coin_dilemma", "game_options": {"horizon": 9}, "observe": "text"}
    assert Batches(tmp_path / "a", episodes=2, talk=20, **game).finish(stay) == [4] * 9
    assert Batches(tmp_path / "b", **QUESTIONS).finish() == [6]
    assert Batches(tmp_path / "c", tasks="inertia", samples=2, **game).finish() == [4, 4]


def test_it_needs_no_key_and_costs_half(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    batches = Batches(tmp_path, "openai:gpt-4o", **QUESTIONS)
    live, batch = batches.start(dry_run=True), batches.start(dry_run=True, write_requests=batches.requests)
    assert batch["cost"] == pytest.approx(live["cost"] / 2, abs=1e-4) and not list(tmp_path.iterdir())
    requests = batches.write()
    assert {(each["method"], each["url"]) for each in requests} == {("POST", "/v1/chat/completions")}
    assert len({each["custom_id"] for each in requests if re.fullmatch(r"[\w-]{1,64}", each["custom_id"])}) == 6
    results = batches.read(answer_batch(requests, as_model("gpt-4o-2024-08-06", service_tier="default")))
    assert results["usage"]["cost"] == pytest.approx(6 * (100 * 2.5 + 10 * 10) / 1e6 / 2)


def test_failed_aborted_and_missing_lines_are_asked_for_again_and_reading_twice_changes_nothing(tmp_path, capsys):
    batches = Batches(tmp_path, f"{LOCAL},input_price=1,output_price=1", **QUESTIONS | {"samples": 7})
    requests = batches.write()
    ids = [each["custom_id"] for each in requests]
    lines = [
        *answer_batch(requests[:1]),
        batch_line(ids[1], completion('{"action": "BET"}', "abort")),
        batch_line(ids[2], {"error": {"message": "Internal error"}}, 500),
        {"custom_id": ids[3], "response": None, "error": {"code": "batch_expired", "message": "Too late."}},
        {"custom_id": ids[4], "response": {"status_code": 400, "body": None}, "error": "vLLM's own trouble"},
    ]
    with batches.save(lines).open("a") as file:
        file.write(json.dumps(answer_batch(requests[5:])[0])[:-30])
    assert batches.write(read_replies=batches.replies) == requests[1:]
    assert "4 failed; 1 cut short or not JSON; 1 replies taken" in capsys.readouterr().err
    usage, journals = batches.results["usage"], batches.journals()
    assert (usage["calls"], usage["unanswered"]) == (1, 1) and usage["presumed_cost"] > 0
    assert batches.write(read_replies=[batches.replies] * 2) == requests[1:]
    assert batches.journals() == journals and batches.results["usage"] == usage
    assert batches.read(answer_batch(requests))["usage"]["calls"] == 7


def test_a_prompt_that_is_refused_ends_the_rounds(tmp_path):
    batches = Batches(tmp_path, **QUESTIONS)
    first, *others = batches.write()
    refusal = batch_line(first["custom_id"], {"error": {"code": "context_length_exceeded"}}, 400)
    assert batches.write(read_replies=batches.save([refusal, *answer_batch(others)])) == []
    assert "too long" in batches.results["stopped"] and batches.write() == [first]


def test_errors_that_stop_a_live_run_stop_this_one_once_the_replies_are_saved(tmp_path):
    batches = Batches(tmp_path, "openai:gpt-4o,base_url=https://api.openai.com/v1", **QUESTIONS)
    requests = batches.write()
    with pytest.raises(vsagents.ModelError, match="takes no images"):
        batches.read([batch_line(requests[0]["custom_id"], {"error": "image input is not supported"}, 400)])
    lines = answer_batch(requests[:2], as_model("gpt-4o-mini")) + answer_batch(requests[2:], as_model("gpt-4o"))
    with pytest.raises(vsagents.ModelError, match="answered as gpt-4o-mini"):
        batches.read(lines, write_requests=batches.requests)
    assert not batches.requests.exists(), "Sent again, it would be paid for twice."
    assert stored(batches.out)["usage"]["calls"] == 4 and batches.write() == requests[:2]


def test_live_calls_and_files_mix_and_a_reply_that_was_paid_twice_counts_twice(tmp_path):
    with serve() as server:
        live = vsagents.evaluate(server.spec(), out=tmp_path / "live", **QUESTIONS)
        batches = Batches(tmp_path, server.spec("input_price=1000,output_price=0"), **QUESTIONS)
        requests = batches.write()
        assert "no reply yet: 4" in batches.read(answer_batch(requests[:2]))["stopped"]
        assert batches.start()["reasoning"] == live["reasoning"] and len(server.bodies) == 6 + 4
    late = batches.read(answer_batch(requests[2:], lambda body: completion("Another reply.")))
    assert late["reasoning"] == live["reasoning"]
    assert (late["usage"]["cost"], late["usage"]["presumed_cost"]) == pytest.approx((0.6, 0.4))


def test_replies_are_kept_though_the_command_asks_for_less(tmp_path):
    batches = Batches(tmp_path, **QUESTIONS)
    batches.read(answer_batch(batches.write()), samples=2)
    assert batches.write() == [] and batches.results["complete"]


def test_a_file_of_another_run_is_refused_even_with_the_same_settings(tmp_path):
    ours, theirs = Batches(tmp_path / "a", **QUESTIONS), Batches(tmp_path / "b", **QUESTIONS)
    foreign = answer_batch(theirs.write())
    ours.out.parent.mkdir()
    with pytest.raises(ValueError, match="answers no request"):
        ours.read(foreign)
    assert not ours.out.exists()
    own = answer_batch(ours.write())
    with pytest.raises(ValueError, match="answers no request"):
        ours.read(foreign)
    with pytest.raises(ValueError, match="other settings"):
        ours.read(own, temperature=1)
    assert ours.read(foreign + own)["usage"]["calls"] == 6


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no file"), (b"\x1f\x8b\x08\xff", "UTF-8"), (b'{"custom_id": "1", "body": {}}', "holds no replies")],
)
def test_what_is_no_file_of_replies_is_named(content, message, tmp_path):
    batches = Batches(tmp_path, **QUESTIONS)
    if content:
        batches.replies.write_bytes(content)
    with pytest.raises(ValueError, match=message):
        batches.start(read_replies=batches.replies)


def test_a_file_that_windows_saved_reads_alike(tmp_path):
    batches = Batches(tmp_path, **QUESTIONS)
    text = batches.save(answer_batch(batches.write())).read_text()
    batches.replies.write_bytes(text.replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert batches.start(read_replies=batches.replies)["complete"]


def test_no_other_file_is_replaced(tmp_path):
    batches = Batches(tmp_path, **QUESTIONS)
    paid = batches.save(answer_batch(batches.write())).read_bytes()
    with pytest.raises(ValueError, match="no file of requests"):
        batches.start(write_requests=batches.replies)
    assert batches.replies.read_bytes() == paid


@pytest.mark.parametrize(("limit", "most", "sizes"), [("MOST_LINES", 4, [4, 2]), ("MOST_BYTES", None, [2, 2, 2])])
def test_files_are_split_at_the_limits(limit, most, sizes, tmp_path, monkeypatch):
    batches = Batches(tmp_path, "openai:stand-in,base_url=https://api.openai.com/v1", **QUESTIONS)
    requests = batches.write()
    monkeypatch.setattr(request_files, limit, most or 2.5 * batches.requests.stat().st_size / 6)
    assert batches.write() == requests
    assert [each["requests"] for each in batches.results["requests"]] == sizes
    assert batches.write(read_replies=batches.save(answer_batch(requests[1:]))) == requests[:1]


def test_each_model_of_cross_play_has_its_own_file(tmp_path):
    agents = [LOCAL, LOCAL.replace("stand-in", "other"), "random"]
    batches = Batches(tmp_path, agents, vsagents.crossplay, games="kuhn_poker", episodes=1, observe="text")
    batches.write()
    for each in batches.results["requests"]:
        assert {json.loads(line)["body"]["model"] for line in Path(each["file"]).read_text().splitlines()} == {
            each["model"]
        }
        assert each["model"] in each["file"]
    assert len(batches.results["requests"]) == 2 and batches.finish() and batches.results["complete"]


def test_mementos_describes_in_one_round_and_draws_keywords_in_the_next(tmp_path, monkeypatch):
    def reply(body):
        lists = {"objects": ["coin"], "behaviors": ["move"]}
        return completion(json.dumps(lists) if body["model"] == "reader" else f"A coin moves {random.random()}.")

    options = {"games": "coin_dilemma", "limit": 2, "keywords": LOCAL.replace("stand-in", "reader")}
    batches = Batches(tmp_path, job=vsagents.evaluate_mementos, **options)
    assert batches.finish(reply) == [2, 2] and batches.results["complete"]


def test_a_budget_limits_what_is_written(tmp_path):
    batches = Batches(tmp_path, f"{LOCAL},input_price=0,output_price=1000,max_tokens=100", **QUESTIONS)
    assert len(batches.write(max_cost=0.35)) == 3 and "--max-cost" in batches.results["stopped"]
    requests = batches.write(max_calls=4)
    assert batches.write(max_calls=5, read_replies=batches.save(answer_batch(requests[1:])))[0] == requests[0]
    assert batches.results["requests"][0]["requests"] == 2 and batches.results["units"]["finished"] == 3
    with pytest.raises(ValueError, match="max_tokens"):
        Batches(tmp_path, f"{LOCAL},input_price=1,output_price=1", **QUESTIONS).write(max_cost=1)


@pytest.mark.parametrize("limit", [{"max_calls": 8}, {"max_cost": 0.85}])
def test_requests_of_an_earlier_command_count_against_the_budget(limit, tmp_path):
    batches = Batches(tmp_path, f"{LOCAL},input_price=0,output_price=1000,max_tokens=100", **QUESTIONS | limit)
    assert len(batches.write()) == len(batches.write()) == 6
    assert len(batches.write(tasks="moves")) == 2


def test_the_name_that_answers_as_gives_binds_a_local_server_too(tmp_path):
    batches = Batches(tmp_path, f"{LOCAL},answers_as=tuned", **QUESTIONS)
    with pytest.raises(vsagents.ModelError, match="answered as base"):
        batches.read(answer_batch(batches.write(), as_model("base")))


@pytest.mark.parametrize("agent", ["anthropic:claude", "hf:some/model"])
def test_a_model_without_the_format_is_refused(agent, tmp_path):
    with pytest.raises(ValueError, match="OpenAI's batch format"):
        Batches(tmp_path, agent, **QUESTIONS).write()
    assert not list(tmp_path.iterdir())


def test_from_the_command_line(tmp_path, capsys):
    batches = Batches(tmp_path)
    command = ["eval", "--agent", LOCAL, "--games=kuhn_poker", "--tasks=moves", "--samples=4", f"--out={batches.out}"]
    assert run([*command, f"--write-requests={batches.requests}"]) == 0
    assert f"4, in {batches.requests}" in capsys.readouterr().out
    lines = answer_batch(map(json.loads, batches.requests.open()), lambda body: completion("BET"))
    first = batches.save(lines[:3]).rename(tmp_path / "first.jsonl")
    assert run([*command, f"--read-replies={first}"]) == 1
    assert run([*command, f"--read-replies={first}", f"--read-replies={batches.save(lines[3:])}"]) == 0
    assert RunFolder(batches.out).spent(["moves/kuhn_poker"])[1] == 4
