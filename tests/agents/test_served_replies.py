"""A served reply counts only if it is finished and of the right model, and it costs what was billed."""

import re
import typing
from pathlib import Path

import pytest

import vsagents
from servers import completion, in_order, serve
from vsagents import ModelError, Request
from vsagents.models.base import RequestRefused, Unanswered
from vsagents.models.chat import conversation
from vsagents.models.finishes import finish_of
from vsagents.models.hosted import Hosted
from vsagents.models.model_names import is_same_model
from vsagents.models.retry import ask
from vsagents.policies.loading import load_agent

pytestmark = pytest.mark.usefixtures("no_page")

REQUEST = Request(conversation("Rules.", "Move."))
DRAFT = 'Maybe {"action":"BET"} but wait'


def claude(text, reason="end_turn", **usage):
    usage |= {"input_tokens": 100, "output_tokens": 10}
    return {"content": [{"type": "text", "text": text}], "stop_reason": reason, "usage": usage}


def answer(kind, *said):
    return claude(*said) if kind == "anthropic" else completion(*said)


def call(server, head, options=""):
    return ask(load_agent(f"{head},base_url={server.url},{options}").model, REQUEST, sleep=lambda _: None)


@pytest.mark.parametrize(
    ("kind", "reason"),
    [
        *(("openai", reason) for reason in ("abort", "error", "insufficient_system_resource", "new", None)),
        ("gemini", "function_call_filter: MALFORMED_FUNCTION_CALL"),
        *(("anthropic", reason) for reason in ("schema_enforcement_failed", "pause_turn", None)),
    ],
)
def test_a_reply_that_was_broken_off_is_asked_for_again(kind, reason):
    with serve(in_order(answer(kind, DRAFT, reason), answer(kind, "PASS"))) as server:
        assert call(server, f"{kind}:x").text == "PASS"


def test_a_server_that_only_aborts_gives_no_score(tmp_path):
    with serve(in_order(completion(DRAFT, "abort"))) as server:
        results = vsagents.evaluate(server.spec(), "kuhn_poker", tmp_path, episodes=1, observe="text")
    assert not results["complete"] and "'abort'" in results["stopped"]
    assert (results["usage"]["calls"], results["usage"]["unanswered"]) == (0, 3)


def test_every_reason_that_the_sdks_name_has_a_meaning():
    from anthropic.types import StopReason
    from openai.types.chat.chat_completion import Choice

    named = {*typing.get_args(StopReason), *typing.get_args(Choice.model_fields["finish_reason"].annotation)}
    ends = {reason: finish_of(reason) for reason in named - {"pause_turn", "schema_enforcement_failed"}}
    assert {reason for reason, end in ends.items() if end == "refusal"} == {"refusal", "content_filter"}
    assert [finish_of(each) for each in ("STOP", "repetition", "content_filter: OTHER")] == [
        "stop",
        "length",
        "refusal",
    ]


@pytest.mark.parametrize(
    ("asked", "answered", "same"),
    [
        ("gpt-5.5", "gpt-5.5-2026-04-23", True),
        ("gpt-4", "gpt-4-0613", True),
        ("claude-haiku-4-5", "claude-haiku-4-5-20251001", True),
        ("claude-haiku-4-5@20251001", "claude-haiku-4-5-20251001", True),
        ("us.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5-20251001", True),
        ("anthropic/claude-sonnet-4.5:nitro", "anthropic/claude-4.5-sonnet-20250929", True),
        ("gemini-2.0-flash", "models/gemini-2.0-flash-001", True),
        ("gemini-2.5-flash", "gemini-2.5-flash-preview-09-2025", True),
        ("gemini-flash-latest", "gemini-3.8-flash", True),
        ("~anthropic/claude-opus-latest", "anthropic/claude-opus-5.6", True),
        ("mistral-large-latest", "mistral-large-2411", True),
        ("qwen/qwen3-32b", "Qwen/Qwen3-32B", True),
        ("gemini-2.5-pro", "gemini-3.8-flash", False),
        ("gemini-3-pro-preview", "gemini-3.1-pro-preview", False),
        ("gemini-pro-latest", "gemini-3.8-flash", False),
        ("gpt-5.4", "gpt-5.4-mini-2026-03-17", False),
        ("gpt-5.4", "gpt-4.5", False),
        ("gpt-4o-2024-05-13", "gpt-4o-2024-11-20", False),
        ("claude-opus-5", "claude-opus-5-5", False),
        ("qwen3:8b", "qwen3:32b", False),
        ("ft:gpt-4.1:lab::a1", "gpt-4.1", False),
    ],
)
def test_which_names_are_one_model(asked, answered, same):
    assert is_same_model(asked, answered) == same


@pytest.mark.parametrize("kind", ["openai", "gemini", "anthropic"])
def test_another_model_s_answer_stops_the_run(kind, tmp_path):
    with serve(in_order(answer(kind, "BET") | {"model": "gemini-3.8-flash"})) as server:
        spec = f"{kind}:gemini-2.5-pro,base_url={server.url},observe=text"
        with pytest.raises(ModelError, match=r"gemini-2\.5-pro, and answered as gemini-3\.8-flash"):
            vsagents.evaluate(spec, "kuhn_poker", tmp_path, episodes=1)
        assert vsagents.load_results(tmp_path)["usage"]["calls"] == 0
        assert vsagents.evaluate(f"{spec},answers_as=gemini-3.8-flash", "kuhn_poker", tmp_path, episodes=1)["complete"]


@pytest.mark.parametrize(
    ("host", "passes"), [("local", True), ("lab.openai.azure.com", True), ("openrouter.ai", False)]
)
def test_only_the_user_s_own_server_may_have_a_name_of_its_own(host, passes, monkeypatch):
    monkeypatch.setattr(Hosted, "server", host)
    monkeypatch.setenv("KEY", "none")
    with serve(in_order(completion("UP") | {"model": "/models/tuned.gguf"})) as server:
        if passes:
            assert call(server, "openai:gpt-5.5", "api_key_env=KEY").text == "UP"
        else:
            with pytest.raises(ModelError, match="answered as"):
                call(server, "openai:gpt-5.5", "api_key_env=KEY")


@pytest.mark.parametrize(
    ("usage", "dollars"),
    [
        ({"cost": 0.25, "cost_details": {"upstream_inference_cost": 0.25}}, 0.25),
        ({"cost": 0.05, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.2}}, 0.25),
        ({"cost": 1}, 1),
        *(({"cost": odd}, 0.11) for odd in (0, -1, None, "free", {"total": 5})),
    ],
)
def test_what_a_server_billed_is_in_the_cost_and_the_budget(usage, dollars, tmp_path):
    body = completion("BET") | {"usage": completion("")["usage"] | usage}
    with serve(in_order(body)) as server:
        spec = server.spec("input_price=1000,output_price=1000,observe=text")
        results = vsagents.evaluate(spec, "kuhn_poker", tmp_path, episodes=12, max_cost=2.5 * dollars)
    assert len(server.bodies) == 2 and results["usage"]["cost"] == pytest.approx(2 * dollars)


@pytest.mark.parametrize("name", ["gemini-3.8-flash", "gemini-4-hydrogen"], ids=["tiers unlisted", "tiers listed"])
@pytest.mark.parametrize(
    ("asked", "served", "factor"),
    [("priority", None, 1.8), ("SERVICE_TIER_PRIORITY", None, 1.8), ("priority", "standard", 1), ("flex", "flex", 0.5)],
)
def test_gemini_costs_what_the_tier_that_served_it_does(name, asked, served, factor):
    tier = f'extra={{"service_tier": "{asked}"}}'
    with serve(in_order((200, completion("UP"), {"x-gemini-service-tier": served} if served else {}))) as server:
        reply = call(server, f"gemini:{name}", tier)
    standard = load_agent(f"gemini:{name}").prices.cost(100, 10)
    assert load_agent(f"gemini:{name},{tier}").prices.of(reply) == pytest.approx(factor * standard)


@pytest.mark.parametrize(("region", "factor"), [("us", 1.1), ("global", 1)])
def test_claude_costs_more_in_one_region(region, factor):
    head = "anthropic:claude-sonnet-5-6"
    with serve(in_order(claude("UP", inference_geo=region))) as server:
        reply = call(server, head)
    usual, pinned = load_agent(head).prices, load_agent(head, extra={"inference_geo": region}).prices
    assert usual.of(reply) == pytest.approx(factor * usual.cost(100, 10))
    assert pinned.ceiling(REQUEST, 9) == pytest.approx(factor * usual.ceiling(REQUEST, 9))


def test_a_seed_is_sent_and_recorded_only_if_it_is_set():
    with serve(in_order(completion("UP"))) as server:
        call(server, "openai:x", "seed=1"), call(server, "gemini:x", "seed=0"), call(server, "openai:x")
    assert [body.get("seed") for body in server.bodies] == [1, 0, None]
    assert load_agent("openai:x,seed=1").settings() == load_agent("openai:x").settings() | {"seed": 1}
    assert "seed" not in load_agent("openai:x").settings()


def test_a_batch_s_line_is_read_as_a_live_call_is_and_costs_half():
    body = completion("UP") | {"service_tier": "default"}
    with serve(in_order(body)) as server:
        live = call(server, "openai:gpt-6.2-sol", "temperature=0")
    agent, body = load_agent("openai:gpt-6.2-sol,temperature=0"), body | {"model": "gpt-6.2-sol"}
    assert agent.model.body(REQUEST) == server.bodies[0]
    reply = agent.model.batch_reply(REQUEST, body)
    assert reply.text == live.text and agent.prices.of(reply) == pytest.approx(agent.prices.of(live) / 2)
    with pytest.raises(Unanswered):
        agent.model.batch_reply(REQUEST, completion("UP", "abort"))
    with pytest.raises(RequestRefused):
        agent.model.batch_reply(REQUEST, {"error": {"code": "context_length_exceeded"}}, 400)


def test_the_manual_names_models_that_are_on_sale():
    from anthropic.resources.messages.messages import DEPRECATED_MODELS
    from anthropic.types import Model
    from openai.types.shared import chat_model

    root = Path(__file__).parents[2]
    files = [root / "README.md", root / "Makefile", *root.glob("docs/**/*.md"), *root.glob("[ae]*/**/*.py")]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    found = set(re.findall(r"(openai|gemini|anthropic)[:/]((?:gpt|gemini|claude)-[\w.-]*\w)", text))
    names = dict(found)
    current, _, retired = Path(chat_model.__file__).read_text(encoding="utf-8").partition("Deprecated values")
    assert f'"{names["openai"]}"' in current and f'"{names["openai"]}"' not in retired
    assert names["anthropic"] in set(typing.get_args(typing.get_args(Model)[0])) - set(DEPRECATED_MODELS)
    assert len(found) == 3 and all(load_agent(f"{kind}:{name}").prices.known for kind, name in names.items())
