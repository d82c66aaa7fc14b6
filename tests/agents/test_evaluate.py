import json
import re

import pytest

import vsagents
from report_support import task_tables
from servers import Scripted, by_hash, completion, in_order, offered, serve, words_of
from stored_support import manifest
from vsagents import Reply, Request
from vsagents.anchors import store as anchors
from vsagents.log.folder import RunFolder
from vsagents.tasks.compare import compare

pytestmark = pytest.mark.usefixtures("no_page")


def kuhn(agent, out, **options):
    return vsagents.evaluate(agent, "kuhn_poker", out, **{"episodes": 12} | options)


def row(results, game="kuhn_poker"):
    return results["decision"]["games"][game]


def records(out, kind):
    lines = (line for path in sorted(out.glob("units/*/*/*.jsonl")) for line in path.read_text().splitlines())
    return [record for record in map(json.loads, lines) if record["type"] == kind]


def test_the_two_anchors_score_0_and_100(tmp_path):
    for agent, level in (("random", 0), ("oracle", 100)):
        results = vsagents.evaluate(agent, "coin_dilemma,battle_of_the_colors", tmp_path / agent, episodes=30)
        overall, coin = results["decision"]["overall"], row(results, "coin_dilemma")
        assert results["complete"] and overall["games"] == 2
        assert overall["low"] < level < overall["high"] < overall["low"] + 20
        assert coin["paper_score"] == pytest.approx(100 * (coin["return"] + 0.1) / 14.05, abs=0.01)
        assert (coin["episodes"], coin["distinct"], coin["invalid"]) == (30, 30, 0)
    assert coin["cooperation"] > 0.99


def test_every_agent_gets_the_same_seeds_seats_and_deals(tmp_path):
    for agent in ("random", "heuristic"):
        kuhn(agent, tmp_path / agent)
    first, second = (records(tmp_path / agent, "unit") for agent in ("random", "heuristic"))
    assert [unit["seed"] for unit in first] == [unit["seed"] for unit in second]
    assert len({(unit["scored"][0], unit["start"]["deal"]) for unit in first}) == 12
    assert all(sorted(unit["team"]) == ["opponent", "random"] for unit in first)


def test_the_folder_holds_all_that_results_are_rebuilt_from(tmp_path):
    with serve() as server:
        results = kuhn(server.spec("temperature=0.5"), tmp_path)
    assert results == json.loads((tmp_path / "results.json").read_text()) == vsagents.load_results(tmp_path)
    calls = records(tmp_path, "call")
    assert results["usage"]["calls"] == len(calls) == len(server.bodies)
    assert results["usage"]["models"] == ["stand-in-001"]
    settings = results["settings"]["agent"]
    assert (settings["temperature"], settings["max_tokens"]) == (0.5, "server default")
    named = {part["file"] for call in calls for part in call["messages"][1]["content"] if part["type"] == "picture"}
    assert named == {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("pictures/*/*")}
    assert len(named) < len(calls)
    assert {"vsenvs", "open_spiel"} <= manifest(tmp_path)["starts"][0]["versions"].keys()


def test_invalid_moves_are_counted_by_cause_and_flagged(tmp_path):
    for reply, fault in (
        ("?", "wrong"),
        (Reply("", finish="length"), "cut_off"),
        (Reply("", finish="refusal"), "refused"),
    ):
        results = kuhn(Scripted([reply]), tmp_path / fault)
        shares = {name: row(results)[name] for name in ("invalid", "wrong", "cut_off", "refused")}
        assert shares == {"invalid": 1, "wrong": 0, "cut_off": 0, "refused": 0} | {fault: 1}
        assert task_tables(results)[0].rows[0][0] == "kuhn_poker !"
    assert not row(kuhn(Scripted(["?", "BET"]), tmp_path / "mended"))["flagged"]


def test_a_greedy_model_in_a_game_without_chance_is_one_distinct_episode(tmp_path):
    results = vsagents.evaluate(Scripted(["STAY"]), "overcooked", tmp_path, episodes=3, observe="none")
    assert row(results, "overcooked")["distinct"] == 1
    assert "the same in all 3 episodes" in task_tables(results)[0].text_rows[0]


def test_a_lost_hanabi_game_scores_0_and_still_shows_its_fireworks(tmp_path):
    results = vsagents.evaluate("random", "hanabi", tmp_path, episodes=10)
    built = row(results, "hanabi")["events"]["firework"]
    assert row(results, "hanabi")["return"] == 0 < built
    assert f'"firework" happened {built:.1f} times' in str(task_tables(results)[0].notes)


def always_bet(seat):
    return lambda obs: "BET" if obs["image"].size else None


def test_a_factory_by_object_or_by_name_and_its_illegal_moves(tmp_path, monkeypatch):
    (tmp_path / "my_policies.py").write_text("def fixed(seat, move):\n    return lambda obs: move\n")
    monkeypatch.chdir(tmp_path)
    assert row(kuhn(always_bet, "a")) == row(kuhn("python:my_policies:fixed,move=BET", "b"))
    assert row(kuhn("python:my_policies:fixed,move=7", "c"))["invalid"] == 1


def vote(model, prompter):
    def policy(obs):
        votes = [prompter.parse(model.complete(Request(prompter.messages(obs))), obs).action for _ in range(3)]
        return max(votes, key=votes.count)

    return policy


def test_a_scaffold_keeps_journal_budget_and_resuming(tmp_path):
    whole, model = Scripted(), Scripted()
    expected = kuhn(whole, tmp_path / "whole", scaffold=vote)
    assert not kuhn(model, tmp_path / "run", scaffold=vote, max_calls=7)["complete"]
    assert len(model.requests) == 7
    assert kuhn(model, tmp_path / "run", scaffold=vote) == expected
    assert (
        len(model.requests) == len(whole.requests) == 3 * sum(r["moves"] for r in records(tmp_path / "run", "result"))
    )


def test_a_failed_request_is_never_scored_even_if_a_scaffold_swallows_it(tmp_path):
    def careless(model, prompter):
        def policy(obs):
            try:
                return prompter.parse(model.complete(prompter.request(obs)), obs)
            except Exception:
                return "PASS"

        return policy

    model = Scripted(["BET", vsagents.TransientError("Down.", 5), "BET"])
    results = kuhn(model, tmp_path, scaffold=careless, patience=0)
    assert not results["complete"] and "Down." in results["stopped"]
    assert (row(results)["finished"], row(results)["planned"]) == (11, 12)
    assert "score" not in row(results) and "score" not in results["decision"]["overall"]
    assert kuhn(model, tmp_path, scaffold=careless)["complete"]


def test_more_episodes_games_and_tasks_extend_a_run(tmp_path):
    whole, model = Scripted(), Scripted()
    options = {"tasks": "decision,reasoning", "episodes": 6, "samples": 4}
    kuhn(model, tmp_path / "run", episodes=3)
    extended = vsagents.evaluate(model, "kuhn_poker,tiny_hanabi", tmp_path / "run", **options)
    assert extended == vsagents.evaluate(whole, "kuhn_poker,tiny_hanabi", tmp_path / "whole", **options)
    assert kuhn(model, tmp_path / "run", episodes=2) == extended
    assert len(model.requests) == len(whole.requests)
    assert extended["decision"]["overall"]["games"] == 1, "an extra stays out of the overall score"


@pytest.mark.parametrize(
    ("change", "named"),
    [({"seed": 1}, "seed was 0, now 1"), ({"prompt": "cot"}, "prompt was 'direct'"), ({"retries": 0}, "retries")],
)
def test_other_settings_are_refused_by_name(tmp_path, change, named):
    results = kuhn(Scripted(), tmp_path, episodes=2)
    with pytest.raises(ValueError, match=named):
        kuhn(Scripted(), tmp_path, **change)
    assert vsagents.load_results(tmp_path) == results


def test_a_misspelt_model_stops_at_once_and_does_not_spoil_the_folder(tmp_path):
    with serve(in_order((404, {"error": {"message": "No such model"}}, {}))) as server:
        with pytest.raises(vsagents.ModelError, match="no model"):
            kuhn(server.spec(), tmp_path, episodes=100, concurrency=4)
        assert len(server.bodies) <= 4
    assert not json.loads((tmp_path / "results.json").read_text())["complete"]
    assert kuhn("oracle", tmp_path)["complete"]


def test_a_second_process_and_a_stranger_s_folder_are_refused(tmp_path):
    with RunFolder(tmp_path).locked(), pytest.raises(RuntimeError, match="Another process"):
        kuhn("random", tmp_path)
    (tmp_path / "results.json").write_text("mine")
    with pytest.raises(ValueError, match=r"no run\.json"):
        kuhn("random", tmp_path)
    assert (tmp_path / "results.json").read_text() == "mine"


def test_results_do_not_depend_on_concurrency_and_seats_overlap(tmp_path):
    options = {"games": "coin_dilemma", "episodes": 1, "observe": "text"}
    with serve() as server:
        expected = vsagents.evaluate(server.spec(), out=tmp_path / "one", concurrency=1, **options)
        assert server.most_in_flight == 1
    with serve(delay=0.02) as server:
        assert vsagents.evaluate(server.spec(), out=tmp_path / "many", concurrency=8, **options) == expected
        assert server.most_in_flight == 2
    with serve(delay=0.1) as server:
        kuhn(server.spec(), tmp_path / "three", concurrency=3)
        assert server.most_in_flight == 3


@pytest.mark.parametrize("concurrency", [1, 8])
def test_budgets_hold_for_the_whole_run(tmp_path, concurrency):
    with serve(delay=0.01) as server:
        spec, options = server.spec("input_price=100,output_price=0"), {"episodes": 36, "concurrency": concurrency}
        for limit, calls in (({"max_cost": 0.035}, 3), ({"max_cost": 0.035}, 3), ({"max_calls": 20}, 20)):
            results = kuhn(spec, tmp_path, **options, **limit)
            assert len(server.bodies) == results["usage"]["calls"] == calls
            assert results["usage"]["cost"] == pytest.approx(calls / 100)
            assert "Raise --max-" in results["stopped"]
        assert kuhn(spec, tmp_path, **options)["complete"]
        with pytest.raises(ValueError, match="needs prices"):
            kuhn(server.spec(), tmp_path, max_cost=1)


def test_a_dry_run_needs_no_key_writes_nothing_and_counts_the_calls(tmp_path):
    options = {"games": "coin_dilemma", "tasks": "decision,perception,inertia", "episodes": 1, "samples": 3}
    estimate_job = vsagents.evaluate("openai:gpt-5", out=tmp_path / "run", dry_run=True, **options)
    assert not (tmp_path / "run").exists() and estimate_job["cost"] > 0 and estimate_job["input_tokens"] > 115 * 600
    model = Scripted(lambda messages: (offered(messages) or ["{}"])[0])
    vsagents.evaluate(model, out=tmp_path / "run", **options)
    assert estimate_job["calls"] == len(model.requests) == 115
    assert vsagents.evaluate(model, out=tmp_path / "run", dry_run=True, **options)["calls"] == 0


def test_a_dry_run_allows_for_thinking_until_the_run_has_its_own_means(tmp_path):
    def estimate(spec, **more):
        return vsagents.evaluate(spec, **options, dry_run=True, **more)

    options = {"games": "kuhn_poker", "tasks": "reasoning,moves", "samples": 10, "out": tmp_path, "observe": "text"}
    with serve(lambda body: completion("BET", usage=(400, 3000))) as server:
        spec = server.spec("input_price=0,output_price=1000")
        before = estimate(spec)
        vsagents.evaluate(spec, **options, max_calls=5)
    assert before["cost"] < 0.2 and before["cost_high"] == pytest.approx(before["cost"] + 20 * 4)
    assert estimate(spec)["cost"] == estimate(spec)["cost_high"] == 15 * 3
    options["out"] = None
    assert estimate(spec, max_tokens=1000)["output_tokens_high"] == 20 * 1000
    assert estimate(spec, reasoning_effort="none")["cost_high"] == before["cost"]


def test_another_setting_gets_its_own_anchors_and_a_run_keeps_them(tmp_path, monkeypatch):
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path / "cache"))
    results = kuhn("oracle", tmp_path / "run", against="random")
    assert row(results)["anchors"]["random"]["mean"] == 0 and row(results)["opponent"] == "random"
    assert row(results)["paper_score"] is None
    monkeypatch.setattr(anchors, "shipped_anchors", lambda setting: pytest.fail("the run must keep its anchors"))
    assert kuhn("oracle", tmp_path / "run", against="random") == results


def test_against_a_model_the_anchors_are_played_within_the_run(tmp_path):
    folder = Scripted(lambda messages: "PASS")
    results = kuhn(always_bet, tmp_path, against=folder, episodes=120)
    assert row(results)["return"] == 1
    assert row(results)["anchors"]["oracle"]["episodes"] == 120
    assert results["usage"]["calls"] == len(folder.requests) >= 360


def test_two_runs_are_compared_unit_by_unit(tmp_path):
    def bets_with(cards):
        return Scripted(
            lambda messages: "BET" if re.search(rf"\(you\) holds the ({cards})", words_of(messages)) else "PASS"
        )

    options = {"episodes": 120, "observe": "text"}
    first = kuhn(bets_with("king"), tmp_path / "a", **options)
    second = kuhn(bets_with("jack"), tmp_path / "b", persona="selfish", **options)
    comparison = compare(RunFolder(tmp_path / "a"), RunFolder(tmp_path / "b"))
    paired = comparison.tasks["decision"]["kuhn_poker"]
    assert paired.difference.mean == pytest.approx(row(second)["score"] - row(first)["score"], abs=0.01)
    assert paired.pairs == 120 and paired.difference.low < paired.difference.mean < paired.difference.high < 0
    assert comparison.settings == [("agent persona", None, "selfish")]
    kuhn(Scripted(by_hash), tmp_path / "c", seed=1)
    other = compare(RunFolder(tmp_path / "a"), RunFolder(tmp_path / "c"))
    assert other.tasks["decision"]["kuhn_poker"].unpaired == "other seeds"
