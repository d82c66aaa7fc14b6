"""Networks and baselines play a run's many episodes on the batch, and a return does not wait for its anchors."""

import json

import pytest

import vsagents
from network_support import save_network
from report_support import replay_file, task_tables
from stored_support import journals
from vsagents.anchors import measuring
from vsagents.episodes import batched
from vsagents.tasks.episodes.unit import EpisodeUnit
from vsenvs.registry import registered


@pytest.mark.slow_for("pong", "overcooked_classic", "breakthrough", "kaz")
@pytest.mark.parametrize("game", [name for name in registered() if name != "mpe"])
def test_the_batch_writes_the_very_journals_of_the_loop(game, tmp_path, monkeypatch, no_page):
    agents, alone = [save_network(tmp_path / "n.safetensors", game), "random"], []
    run = EpisodeUnit.run
    monkeypatch.setattr(EpisodeUnit, "run", lambda unit, context: alone.append(unit.brief) or run(unit, context))
    monkeypatch.setattr("vsagents.tasks.episodes.crossplay.worth_a_batch", lambda count: True)
    monkeypatch.setattr("vsagents.tasks.episodes.crossplay._IN_FULL", 1)
    for name, least in (("loop", 99), ("batch", 1)):
        monkeypatch.setattr(batched, "_WORTH_A_BATCH", least)
        alone.clear()
        if game == "pong":
            vsagents.evaluate(agents[0], game, tmp_path / name, episodes=12, concurrency=1)
        else:
            vsagents.crossplay(agents, game, tmp_path / name, episodes=3, concurrency=1)
        assert any(alone) == (name == "loop")
    assert journals(tmp_path / "batch") == journals(tmp_path / "loop")


@pytest.mark.slow_for("kaz")
@pytest.mark.parametrize(("game", "agent"), [("kaz", "sloppy"), ("hanabi", "chatty"), ("overcooked", "sloppy")])
def test_a_script_draws_in_the_batch_what_it_draws_alone(game, agent, tmp_path, monkeypatch, no_page):
    for name, least in (("loop", 99), ("batch", 1)):
        monkeypatch.setattr(batched, "_WORTH_A_BATCH", least)
        vsagents.evaluate(agent, game, tmp_path / name, episodes=13, concurrency=1)
    assert journals(tmp_path / "batch") == journals(tmp_path / "loop")


def test_a_torn_journal_is_played_again_and_the_replay_has_all_episodes_on_request(tmp_path, monkeypatch):
    monkeypatch.setattr(batched, "_WORTH_A_BATCH", 1)
    first = vsagents.evaluate("random", "tiny_hanabi", tmp_path / "run", episodes=14)
    file = tmp_path / "run/units/decision/tiny_hanabi/00012.jsonl"
    file.write_bytes(file.read_bytes()[:-40])
    assert vsagents.evaluate("random", "tiny_hanabi", tmp_path / "run", episodes=14) == first
    assert len(replay_file(tmp_path / "run" / "report_replay" / "0-0.js")) == 10
    vsagents.write_report(tmp_path / "run", tmp_path / "all.html", draw=0)
    assert len(replay_file(tmp_path / "all_replay" / "0-0.js")) == 14


@pytest.mark.parametrize("task", ["decision", "partners"])
def test_the_return_is_told_and_saved_before_its_anchors_are_measured(task, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path / "cache"))
    more = {"against": "maniac"} if task == "decision" else {"partners": ["random"]}
    arguments, saved = {"out": tmp_path / "run", "tasks": task, "episodes": 12, **more}, []

    def interrupted(*_):
        saved.append(json.loads((tmp_path / "run" / "results.json").read_text()))
        raise SystemError("as compiled code does") from KeyboardInterrupt()

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(measuring, "_refine", interrupted)
        patch.setattr("vsagents.anchors.store.shipped_suite", lambda setting: None)
        vsagents.evaluate("oracle", "kuhn_poker", **arguments)
    early = saved[0][task]["games"]["kuhn_poker"]
    assert not saved[0]["complete"] and f"is {early['unscored_return']:z.2f}" in capsys.readouterr().err
    assert "no anchors yet" in task_tables(vsagents.load_results(tmp_path / "run"))[0].rows[0][0]
    results = vsagents.evaluate("oracle", "kuhn_poker", **arguments)
    assert results["complete"] and results[task]["games"]["kuhn_poker"]["return"] == early["unscored_return"]
