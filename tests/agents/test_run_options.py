"""What a run is made of: episodes by game, splits, game options as people type them, and the oracle's caveat."""

import itertools
import json

import pytest

import vsagents
from servers import Scripted
from support import made_up_anchors
from vsagents.cli import run
from vsagents.cli.flags import read_game_options
from vsagents.episodes.counts import counts_by_game
from vsagents.episodes.setting import Setting, choose_settings, split_of
from vsagents.log.folder import RunFolder
from vsagents.policies.spec import read_collection
from vsagents.tasks.compare import compare
from vsenvs.registry import registered

SMALL = {"games": "kuhn_poker,tic_tac_toe", "concurrency": 1, "progress": False}


def played(results):
    return {game: row["episodes"] for game, row in results["decision"]["games"].items()}


@pytest.mark.parametrize("asked", ["10,pong=2", " Atari-Pong = 2, 10,", {"*": 10, "pong": 2}, {"kaz": 10, "pong": 2}])
def test_episodes_by_game_in_every_form(asked):
    assert counts_by_game(asked, ["kaz", "pong"], 100) == {"kaz": 10, "pong": 2}


@pytest.mark.parametrize(
    ("asked", "fault"),
    [
        ("10,pong=0", "episodes of pong is a whole number"),
        ("ten", "takes N, or numbers by game"),
        ("1,000", "episodes is a whole number"),
        (True, "episodes is a whole number"),
        ("10,20", "two numbers for the other games"),
        ("10,pnog=2", "pong"),
        ({"mpe": 2}, "mpe, which is not among the games"),
    ],
)
def test_bad_episodes_are_named(asked, fault):
    with pytest.raises(ValueError, match=fault):
        counts_by_game(asked, ["kaz", "pong"], 100)


def test_episodes_by_game_are_estimated_played_and_extended(tmp_path):
    first = vsagents.evaluate("random", out=tmp_path, episodes={"kuhn_poker": 3}, **SMALL)
    assert played(first) == {"kuhn_poker": 3, "tic_tac_toe": 4}
    command = ["eval", "--agent", "random", "--games", SMALL["games"], "--concurrency", "1", "--out", str(tmp_path)]
    assert run([*command, "--episodes", "5,kuhn_poker=7"]) == 0
    assert played(json.loads((tmp_path / "results.json").read_text())) == {"kuhn_poker": 7, "tic_tac_toe": 5}
    estimate = vsagents.evaluate(Scripted(), episodes="2,kuhn_poker=9", dry_run=True, observe="text", **SMALL)
    assert {name: row["units"] for name, row in estimate["parts"].items()} == {
        "decision/kuhn_poker": 9,
        "decision/tic_tac_toe": 2,
    }


def test_samples_by_game():
    options = {"games": "kuhn_poker,tic_tac_toe", "tasks": "reasoning", "dry_run": True}
    for samples, others in (("10,tic_tac_toe=3", 10), ({"tic_tac_toe": 3}, 24)):
        parts = vsagents.evaluate("random", samples=samples, **options)["parts"]
        assert (parts["reasoning/kuhn_poker"]["units"], parts["reasoning/tic_tac_toe"]["units"]) == (others, 3)
    with pytest.raises(ValueError, match="samples has a number for kaz"):
        vsagents.evaluate("random", samples="kaz=2", **options)


def test_an_export_takes_episodes_by_game(tmp_path):
    manifest = vsagents.export_dataset(
        tmp_path, agent="random", episodes="2,kuhn_poker=3", observe="text", allow_test=True, **SMALL
    )
    assert [part["episodes"] for part in manifest["parts"]] == [3, 2]


def test_a_run_of_the_train_split_is_kept_apart_from_the_benchmark(tmp_path, capsys):
    command = ["eval", "--agent", "random", "--games", "kuhn_poker", "--episodes", "2", "--concurrency", "1"]
    for split in ("train", "test"):
        assert run([*command, "--split", split, "--out", str(tmp_path / split)]) == 0
        assert ("no score of the benchmark" in capsys.readouterr().out) == (split == "train")
        assert split_of(RunFolder.open(tmp_path / split).episode("decision/kuhn_poker", 0).header.seed) == split
        exported = vsagents.export_dataset(
            tmp_path / f"{split}-data", run=tmp_path / split, observe="text", allow_test=True
        )
        assert exported["holds_benchmark_episodes"] == (split == "test")
    assert run([*command, "--out", str(tmp_path / "test")]) == 0
    assert run([*command, "--out", str(tmp_path / "train")]) == 2 and "split was 'train'" in capsys.readouterr().err
    pair = compare(*(RunFolder.open(tmp_path / split) for split in ("train", "test")))
    assert pair.tasks["decision"]["kuhn_poker"].unpaired == "other seeds"


def test_questions_of_the_train_split_are_rescored_as_they_were_asked(tmp_path):
    options = {"tasks": "perception", "samples": 6, "split": "train", "observe": "text", "progress": False}
    results = vsagents.evaluate(Scripted(), "kuhn_poker", tmp_path / "run", **options)
    assert vsagents.rescore(tmp_path / "run", out=tmp_path / "again")["perception"] == results["perception"]
    asked = itertools.islice(vsagents.questions("kuhn_poker", "perception", split="train", allow_test=True), 6)
    assert {split_of(question.seed) for question in asked} == {"train"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *(
            (text, {"coin": 1, "loss": -2.5})
            for text in ("coin:1,loss:-2.5", "coin=1, loss=-2.5", "{coin: 1, loss: -2.5}")
        ),
        ("{'coin': 1}", {"coin": 1}),
        *((text, ["a", "XP/O."]) for text in ("a,XP/O.", "[a, XP/O.]", "('a', 'XP/O.')")),
        ("[a]", ["a"]),
        *((text, text) for text in ("XXPXX/O.1.O", "coin:1,loss")),
    ],
)
def test_lists_and_dicts_as_people_type_them(text, value):
    assert read_collection(text) == value


def test_the_oracle_s_caveat_stands_beside_its_anchors_and_scores(tmp_path, capsys, monkeypatch):
    measured = made_up_anchors()
    monkeypatch.setattr("vsagents.anchors.measuring.measure", lambda *arguments: measured)
    monkeypatch.setattr("vsagents.tasks.episodes.decision.anchors_for", lambda *_: measured)
    setting, caveat = ["--games", "mpe", "--game-option", "horizon=30"], Setting.of("mpe", horizon=30).game.protocol
    play = ["eval", "--agent", "random", "--episodes", "1", "--concurrency", "1", "--out", str(tmp_path)]
    for command in (["anchors"], play):
        assert run([*command, *setting]) == 0
        assert caveat.oracle_caveat and caveat.oracle_caveat in " ".join(capsys.readouterr().out.split())
    row = json.loads((tmp_path / "results.json").read_text())["decision"]["games"]["mpe"]
    assert (
        row["oracle_caveat"] == caveat.oracle_caveat and "The oracle of mpe" in (tmp_path / "report.html").read_text()
    )


@pytest.mark.parametrize("typed", ["coin:2,loss:-3", "coin=2, loss=-3", '{"coin": 2, "loss": -3}'])
def test_a_game_option_takes_a_dict(typed):
    (setting,) = choose_settings(["coin_dilemma"], read_game_options([f"payoffs={typed}"]))
    assert setting == Setting.of("coin_dilemma", payoffs={"coin": 2, "loss": -3})


def test_a_dict_is_also_taken_key_by_key():
    for game in ("", "coin_dilemma."):
        (setting,) = choose_settings(["coin_dilemma"], {f"{game}payoffs.coin": 2, f"{game}payoffs.loss": -3})
        assert setting == Setting.of("coin_dilemma", payoffs={"coin": 2, "loss": -3})
    with pytest.raises(ValueError, match="payoffs is set twice"):
        choose_settings(["coin_dilemma"], {"payoffs": {"coin": 2}, "payoffs.loss": -3})


def test_every_option_that_list_shows_can_be_typed_back(capsys):
    for name in registered():
        assert run(["list", name]) == 0
        options = capsys.readouterr().out.partition("changes:")[2].partition("Baselines")[0]
        assert len(options.split()) == len(Setting.of(name).game.options)
        assert choose_settings([name], read_game_options(options.split())) == [Setting.of(name)]


def test_a_game_option_takes_a_list_and_a_layout_as_text():
    drawn = "XXPXXX/O..1.O/X0...X/XDXXSX"
    for typed, meant in ((drawn, drawn), (f"cramped_room, {drawn}", ["cramped_room", drawn])):
        (setting,) = choose_settings(["overcooked"], read_game_options([f"layout={typed}"]))
        assert setting == Setting.of("overcooked", layout=meant)
