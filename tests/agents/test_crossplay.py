import json
from statistics import fmean

import pytest

import vsagents
import vsenvs
from servers import Scripted, digest, serve
from stored_support import manifest, records
from vsagents.cli import run
from vsagents.log.folder import RunFolder

pytestmark = pytest.mark.usefixtures("no_page")


def always(name):
    return lambda seat: lambda obs: name


def kuhn(agents, out, **options):
    return vsagents.crossplay(agents, "kuhn_poker", out, **{"episodes": 6, "concurrency": 1} | options)


def cells(results, game="kuhn_poker"):
    found = results["crossplay"]["games"][game]
    rows = zip(found["agents"], found["matrix"], strict=True)
    return {(first, second): cell for first, row in rows for second, cell in zip(found["agents"], row, strict=True)}


def headers(out):
    folder = RunFolder.open(out)
    return [[records(folder.unit(part, index))[0] for index in folder.begun(part)] for part in manifest(out)["parts"]]


def test_the_matrix_has_the_returns_that_the_rules_give(tmp_path):
    """Over the six deals the cards even out, and whoever bets takes the ante of whoever passes."""
    matrix = cells(kuhn({"bold": always("BET"), "meek": always("PASS")}, tmp_path))
    assert {pair: (cell["return"], cell["other_return"]) for pair, cell in matrix.items()} == {
        ("bold", "bold"): (0, 0),
        ("bold", "meek"): (1, -1),
        ("meek", "bold"): (-1, 1),
        ("meek", "meek"): (0, 0),
    }
    assert all(-2 <= cell["return_low"] <= cell["return"] <= cell["return_high"] <= 2 for cell in matrix.values())
    assert all(cell["return_low"] < cell["return_high"] for cell in matrix.values())


def test_all_pairs_play_the_same_seeds_as_a_plain_loop_would(tmp_path):
    results = vsagents.crossplay(["random", "heuristic"], "coin_dilemma", tmp_path, episodes=3, concurrency=1)
    (seeds,) = {tuple(header["seed"] for header in part) for part in headers(tmp_path)}
    assert len(set(seeds)) == 3
    for (first, second), cell in cells(results, "coin_dilemma").items():
        env = vsenvs.make("coin_dilemma", obs="vector")
        played = [vsagents.play(env, {"player_0": first, "player_1": second}, seed).returns for seed in seeds]
        means = [fmean(returns[seat] for returns in played) for seat in env.possible_agents]
        assert [cell["return"], cell["other_return"]] == pytest.approx(means, abs=1e-3)


def test_the_second_agent_holds_all_seats_but_the_first(tmp_path):
    options = {"game_options": {"players": 3}, "episodes": 1, "concurrency": 1}
    results = vsagents.crossplay(["heuristic", "random"], "coin_dilemma", tmp_path, **options)
    assert headers(tmp_path)[1][0]["team"] == ["heuristic", "random", "random"]
    folder = RunFolder.open(tmp_path)
    (result,) = records(folder.unit(list(manifest(tmp_path)["parts"])[1], 0), "result")
    assert cells(results, "coin_dilemma")["heuristic", "random"]["other_return"] == fmean(result["returns"][1:])


def test_a_stopped_run_shows_no_mean_and_resumes_without_paying_twice(tmp_path):
    with serve() as server:
        agents = [server.spec("observe=text"), "oracle"]
        whole, needed = kuhn(agents, tmp_path / "whole"), len(server.bodies)
        stopped = kuhn(agents, tmp_path / "cut", max_calls=5)
        assert not stopped["complete"] and "5 calls" in stopped["stopped"]
        assert "return" not in cells(stopped)["openai:stand-in", "openai:stand-in"]
        resumed = kuhn(agents, tmp_path / "cut", concurrency=4)
    assert len(server.bodies) == 2 * needed
    assert resumed == whole == vsagents.load_results(tmp_path / "cut")


def test_more_agents_games_and_episodes_extend_a_run(tmp_path):
    first, second = Scripted(), Scripted()
    options = {"observe": "text", "concurrency": 1}
    vsagents.crossplay({"a": first, "r": "random"}, "kuhn_poker", tmp_path / "grown", episodes=2, **options)
    games = ["kuhn_poker", "tic_tac_toe"]
    grown = vsagents.crossplay(
        {"o": "oracle", "r": "random", "a": first}, games, tmp_path / "grown", episodes=3, **options
    )
    at_once = vsagents.crossplay(
        {"a": second, "r": "random", "o": "oracle"}, games, tmp_path / "once", episodes=3, **options
    )
    assert grown["complete"] and grown["crossplay"] == at_once["crossplay"]
    assert sorted(digest(each.messages) for each in first.requests) == sorted(
        digest(each.messages) for each in second.requests
    )


def test_agents_that_no_command_named_together_are_not_paired(tmp_path, capsys):
    for other in ("oracle", "heuristic"):
        flags = ["--games", "kuhn_poker", "--episodes", "1", "--out", str(tmp_path)]
        assert run(["crossplay", "--agents", f"random,{other}", *flags]) == 0
    assert "not paired" in capsys.readouterr().out
    missing = [pair for pair, cell in cells(vsagents.load_results(tmp_path)).items() if cell is None]
    assert missing == [("oracle", "heuristic"), ("heuristic", "oracle")]


def test_specs_with_one_label_are_told_apart(tmp_path):
    with serve() as server:
        specs = [server.spec("temperature=0"), server.spec("temperature=0.7"), server.spec()]
        results = kuhn(specs, tmp_path, episodes=1, observe="text")
        calls = len(server.bodies)
        assert kuhn(specs[::-1], tmp_path, episodes=1, observe="text") == results
    assert len(server.bodies) == calls
    assert {body.get("temperature") for body in server.bodies} == {0, 0.7, None}
    labels = ["openai:stand-in,temperature=0", "openai:stand-in,temperature=0.7", "openai:stand-in"]
    assert list(results["crossplay"]["agents"]) == labels


def test_agents_alike_in_all_settings_are_numbered_and_cannot_change_places(tmp_path):
    bold, meek = Scripted(["BET"]), Scripted(["PASS"])
    matrix = cells(kuhn([bold, meek], tmp_path / "objects", observe="text"))
    assert matrix["python:servers:Scripted", "python:servers:Scripted #2"]["return"] == 1
    with serve() as one, serve() as other:
        kuhn([one.spec(), other.spec()], tmp_path / "served", episodes=1, observe="text")
        with pytest.raises(ValueError, match="url was"):
            kuhn([other.spec(), one.spec()], tmp_path / "served", episodes=1, observe="text")


def test_a_name_keeps_its_settings_and_a_run_its_seed(tmp_path):
    kuhn(["mine=random"], tmp_path)
    with pytest.raises(ValueError, match="spec was 'random', now 'oracle'"):
        kuhn(["mine=oracle"], tmp_path)
    with pytest.raises(ValueError, match="seed was 0, now 1"):
        kuhn(["mine=random"], tmp_path, seed=1)


def test_the_command_takes_lists_with_options_and_flags_invalid_play(tmp_path, capsys):
    with serve() as server:
        listed = 'random,openai:x,extra={"stop": ["a", "b"], "top_k": 2},retries=0,oracle'
        flags = ["--games", "kuhn_poker", "--episodes", "12", "--observe", "text", "--base-url", server.url]
        assert run(["crossplay", "--agents", listed, *flags, "--dry-run"]) == 0
        assert not server.bodies and "Dry run" in capsys.readouterr().out
        server.script = lambda body: {"choices": [{"message": {"content": "Hmm."}}]}
        assert run(["crossplay", "--agents", listed, *flags, "--out", str(tmp_path)]) == 0
    assert server.bodies[0]["stop"] == ["a", "b"]
    matrix = cells(json.loads((tmp_path / "results.json").read_text()))
    assert (matrix["openai:x", "openai:x"]["invalid"], matrix["random", "oracle"]["invalid"]) == (1, 0)
    cell, shown = matrix["oracle", "openai:x"], capsys.readouterr().out
    assert "{return:z.2f} ({return_low:z.2f} to {return_high:z.2f}) !".format_map(cell) in shown


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "Name the agents"),
        (["--agents", "oracel,random"], "Did you mean 'oracle'"),
        (["--agent", "a=oracle", "--agent", "a=random"], "Two agents are named 'a'"),
        (["--agents", "oracle,random", "--observe", "text"], "None of the agents is a model"),
        (["--agents", "oracle,random", "--games", "pong"], "one seat"),
        (["--agents", "oracle,random", "--episodes", "0"], "episodes is a whole number"),
        (["--agents", ",".join(["random"] * 33)], "from 1 to 32 agents"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(tmp_path, capsys, flags, cause):
    games = [] if "--games" in flags else ["--games", "kuhn_poker"]
    assert run(["crossplay", *games, *flags, "--out", str(tmp_path / "run")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "run").exists()
