"""verifiers' own command, against a server on loopback: the same replies give the returns of `vsenvs eval`."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import pytest

import servers
import vsagents
from servers import completion, digest, error, in_order
from test_real_model import transformers_serve

pytestmark = pytest.mark.heavy
pytest.importorskip("verifiers", reason="verifiers needs an older openai, and so an environment of its own")
MAIN = Path(__file__).parents[2] / ".venv/bin/python"


def serve(script=servers.greedy):
    """verifiers takes no completion without the time of its making."""
    return servers.serve(lambda body: answer | {"created": 0} if isinstance(answer := script(body), dict) else answer)


def vf_eval(folder, url, *flags, model="stand-in"):
    """The episodes that it stores. It has a home of its own, so it finds no account, and uploads nothing."""
    own = {"HOME": str(folder), "XDG_CACHE_HOME": str(folder), "PRIME_RUNS_MODE": "disabled"}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PRIME_")} | own
    server = ["--model", model, "--client.base-url", url, "--client.api-key-var", "NO_KEY"]
    command = [Path(sys.executable).with_name("vf-eval"), *flags, *server, "--no-push", "--no-rich"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise ValueError(done.stderr)
    (stored,) = folder.glob("outputs/*/traces.jsonl")
    return sorted(map(json.loads, stored.read_text().splitlines()), key=lambda each: each["task"]["data"]["idx"])


def flags(game, episodes, **config):
    given = ["vsenvs-verifiers", "-n", str(episodes), "--env.taskset.game", game]
    for name, value in config.items():
        given += [f"--env.taskset.{name}", value if isinstance(value, str) else json.dumps(value)]
    return given


def rewards(episode):
    assert episode["ok"], episode["errors"]
    return {trace["info"]["seat"]: trace["rewards"]["return"]["score"] for trace in episode["traces"]}


def prompts(server):
    return sorted(digest(body["messages"]) for body in server.bodies)


@pytest.mark.usefixtures("no_page")
@pytest.mark.parametrize(
    ("game", "episodes", "seats", "options", "game_options"),
    [
        ("kuhn_poker", 14, 1, {"observe": "text", "talk": 20, "memory": 1}, {}),
        ("coin_dilemma", 2, 2, {"image_size": 64}, {"horizon": 20}),
    ],
)
def test_the_same_replies_give_the_same_returns(game, episodes, seats, options, game_options, tmp_path):
    with serve() as ours:
        job = {"episodes": episodes, "seed": 3, "game_options": game_options}
        row = vsagents.evaluate(ours.spec(), game, tmp_path / "run", **job, **options)["decision"]["games"][game]
    with serve() as theirs:
        found = vf_eval(
            tmp_path, theirs.url, *flags(game, episodes, seed=3, split="test", options=options | game_options)
        )
    assert prompts(theirs) == prompts(ours) and ("image_url" in str(theirs.bodies)) == ("image_size" in options)
    paid = [list(rewards(episode).values()) for episode in found]
    assert {len(each) for each in paid} == {seats} and {len(set(each)) for each in paid} == {1}
    assert fmean(each[0] for each in paid) == pytest.approx(row["return"], abs=1e-3) and any(map(any, paid))
    sampled = [node for episode in found for trace in episode["traces"] for node in trace["nodes"] if node["sampled"]]
    assert len(sampled) == len(theirs.bodies)


def test_rivals_are_paid_their_own_returns_and_a_cut_off_reply_is_invalid(tmp_path):
    options = {"observe": "text", "seats": "all", "retries": 0}
    with serve(in_order(completion("Action: BET", "length"), completion("Action: BET"))) as server:
        (episode,) = vf_eval(tmp_path, server.url, *flags("kuhn_poker", 1, options=options))
    assert sorted(rewards(episode).values()) == [-2, 2]
    invalid = {trace["info"]["seat"]: trace["metrics"]["invalid_moves"] for trace in episode["traces"]}
    assert invalid == {"player_0": 1, "player_1": 0}


@pytest.mark.parametrize(
    ("answer", "words"),
    [(completion("Action: BET", "abort"), "value='abort'"), (error(400, "Too many tokens"), "Too many")],
)
def test_a_server_s_fault_is_no_move(answer, words, tmp_path):
    with serve(in_order(answer)) as server:
        (episode,) = vf_eval(tmp_path, server.url, *flags("kuhn_poker", 1, options={"observe": "text"}))
    assert not episode["ok"] and words in episode["errors"][0]["message"]
    assert not any(trace["rewards"] for trace in episode["traces"])


def test_a_bad_option_is_named_before_any_call(tmp_path):
    with serve() as server, pytest.raises(ValueError, match="Did you mean 'observe'"):
        vf_eval(tmp_path, server.url, *flags("kuhn_poker", 1, options={"obsrve": "text"}))
    assert not server.bodies


def test_the_manual_s_command(tmp_path):
    page = (Path(__file__).parents[2] / "docs/fine-tuning.md").read_text(encoding="utf-8")
    command = shlex.split(re.search(r"(?s)\nvf-eval (.*?)--model", page)[1].replace("\\\n", ""))
    with serve() as server:
        episodes = vf_eval(tmp_path, server.url, *command)
    assert [len(rewards(episode)) for episode in episodes] == [2] * 4


@pytest.mark.usefixtures("no_page")
def test_a_real_model_sees_pictures_and_gets_the_returns_of_eval(tmp_path):
    if not (MAIN.parents[1] / "heavy").exists():
        pytest.skip("`make test-all` installs the server of the model")
    model, options = tmp_path / "model", {"retries": 0, "image_size": 128}
    with transformers_serve(model, MAIN) as url:
        spec = f"openai:{model},base_url={url},max_tokens=6,temperature=0"
        results = vsagents.evaluate(spec, "kuhn_poker", tmp_path / "run", episodes=2, concurrency=1, **options)
        sampling = ["--sampling.max-tokens", "6", "--sampling.temperature", "0", "-c", "1"]
        found = vf_eval(tmp_path, url, *flags("kuhn_poker", 2, split="test", options=options), *sampling, model=model)
    paid = [reward for episode in found for reward in rewards(episode).values()]
    assert fmean(paid) == results["decision"]["games"]["kuhn_poker"]["return"]
    calls = [call for episode in found for trace in episode["traces"] for call in trace["calls"]]
    assert sum(call["usage"]["prompt_tokens"] for call in calls) == results["usage"]["input_tokens"]
