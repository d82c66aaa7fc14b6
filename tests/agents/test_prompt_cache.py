"""Asking a provider to keep the rules, and what an `inspect:` spec says without Inspect."""

import json
import sys

import pytest

import vsagents
from servers import completion, error, in_order, serve
from vsagents import Reply, Request
from vsagents.models.chat import conversation
from vsagents.models.openai import OpenAIModel
from vsagents.policies.loading import load_agent

pytestmark = pytest.mark.usefixtures("no_page")

REQUEST = Request(conversation("Rules.", "Move."))
CLAUDE = {
    "content": [{"type": "text", "text": '{"action": "BET"}'}],
    "usage": {"input_tokens": 500, "output_tokens": 7},
}
MARKED = [{"type": "text", "text": "Rules.", "cache_control": {"type": "ephemeral"}}]


def test_the_mark_is_in_no_journal_and_binds_no_run(tmp_path):
    with serve(in_order(CLAUDE)) as server:
        for options, episodes in (("cache_prompt=false", 1), ("", 2)):
            results = vsagents.evaluate(server.spec(options, "anthropic"), "kuhn_poker", tmp_path, episodes=episodes)
    assert results["complete"] and [json.dumps(body).count("cache_control") for body in server.bodies] == [0, 1]
    assert not any(b"cache_" in path.read_bytes() for path in tmp_path.rglob("*.json*"))


@pytest.mark.parametrize(
    ("options", "messages"),
    [
        ('extra={"cache_control": {"type": "ephemeral", "ttl": "1h"}}', REQUEST.messages),
        ("", conversation("", "Move.")),
        ("", conversation("Rules.", MARKED[0])),
    ],
)
def test_no_mark_is_added_to_the_user_s_own_or_to_no_rules(options, messages):
    with serve(in_order(CLAUDE)) as server:
        load_agent(server.spec(options, "anthropic")).model.complete(Request(messages))
    assert "cache_control" not in json.dumps(server.bodies[0].get("system"))


@pytest.mark.parametrize(
    ("host", "name", "system"),
    [
        ("openrouter.ai", "anthropic/claude-sonnet-4.5", MARKED),
        ("openrouter.ai", "qwen/qwen-plus", MARKED),
        ("openrouter.ai", "anthropic/claude-sonnet-4.5,cache_prompt=false", "Rules."),
        ("openrouter.ai", "openai/gpt-5", "Rules."),
        ("local", "anthropic/claude-sonnet-4.5", "Rules."),
    ],
)
def test_openrouter_is_asked_for_the_models_that_need_it(host, name, system, monkeypatch):
    monkeypatch.setattr(OpenAIModel, "server", host)
    with serve(in_order(completion("UP") | {"model": name.partition(",")[0]})) as server:
        load_agent(f"openai:{name},base_url={server.url}").model.complete(REQUEST)
    assert server.bodies[0]["messages"] == [{"role": "system", "content": system}, REQUEST.messages[1]]


def test_a_gpt_that_bills_cache_writes_stores_the_rules_alone():
    def body(spec):
        return load_agent(f"openai:{spec}").model.body(REQUEST)

    marked = [{"type": "text", "text": "Rules.", "prompt_cache_breakpoint": {"mode": "explicit"}}]
    for name in ("gpt-5.6-sol", "gpt-6-luna", "openai/gpt-6.2-sol"):
        assert body(name)["prompt_cache_options"] == {"mode": "explicit"}
        assert body(name)["messages"] == [{"role": "system", "content": marked}, REQUEST.messages[1]]
    plain = {"model": "gpt-6-luna", "messages": REQUEST.messages}
    assert body("gpt-6-luna,cache_prompt=false") == plain | {"prompt_cache_options": {"mode": "explicit"}}
    assert body('gpt-6-luna,extra={"prompt_cache_options": {}}') == plain | {"prompt_cache_options": {}}
    assert not any("prompt_cache" in str(body(name)) for name in ("gpt-5.5", "gpt-35-turbo", "gpt-oss-120b"))
    with serve(in_order(error(400, "Unknown parameter: 'prompt_cache_options'."), completion("UP"))) as server:
        assert load_agent(f"openai:gpt-6-luna,base_url={server.url}").model.complete(REQUEST).text == "UP"
    assert server.bodies[1] == plain


def test_the_user_s_prices_allow_for_any_write_that_a_server_counts():
    reply = Reply("UP", input_tokens=100, output_tokens=1, billing={"cache_write_tokens": 80})
    for name in ("gpt-5.6-sol", "deployment"):
        assert load_agent(f"openai:{name},input_price=1000000,output_price=0").prices.of(reply) == 120


def test_the_user_s_prices_and_the_ceiling_allow_for_a_write():
    spec = "anthropic:claude,input_price=1000000,output_price=0"
    asking, plain = load_agent(spec).prices, load_agent(spec, cache_prompt=False).prices
    written = {"cache_write_tokens": 80, "cache_write_1h_tokens": 20}
    assert asking.of(Reply("UP", input_tokens=100, output_tokens=1, billing=written)) == 20 + 60 * 1.25 + 20 * 2
    assert asking.ceiling(REQUEST, 9) == 1.25 * plain.ceiling(REQUEST, 9)


@pytest.mark.parametrize(
    ("name", "dollars"),
    [
        ("openai/gpt-5", 1.25),
        ('openai/gpt-5,model_args={"service_tier": "priority"}', 2.5),
        ("openai/azure/gpt-5", 1.25),
        ("anthropic/vertex/claude-sonnet-4-5@20250929", 3),
        ("anthropic/bedrock/us.anthropic.claude-sonnet-4-5-20250929-v1:0", 3.3),
        ("openrouter/anthropic/claude-sonnet-4.5", 3),
        ("openai/gpt-5,base_url=http://localhost:8000/v1", None),
        ("openai-api/own/gpt-5", None),
        ("vllm/gpt-5", None),
    ],
)
def test_an_inspect_model_has_the_prices_of_whoever_sells_it(name, dollars):
    assert load_agent(f"inspect:{name}").prices.cost(1000, 0) == (dollars and pytest.approx(dollars / 1000))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gpt-5", "provider and then the model"),
        ('openai/gpt-5,extra={"batch": true}', "cannot set batch"),
        ('bedrock/model,model_args={"aws_secret_access_key": "x"}', "in the environment"),
        ('openai/gpt-5,model_args={"api_key": "x"}', "in the environment"),
    ],
)
def test_a_bad_inspect_spec_is_named(name, words):
    with pytest.raises(ValueError, match=words):
        load_agent(f"inspect:{name}")


def test_without_inspect_its_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "inspect_ai.model", None)
    with pytest.raises(ImportError, match=r"pip install '\.\[inspect\]'"):
        load_agent("inspect:openai/gpt-5").check_ready()
