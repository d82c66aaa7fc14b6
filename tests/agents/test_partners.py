"""The partners task, on the example of a user's game and on tic-tac-toe."""

import json
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

import vsagents
from servers import Scripted
from stored_support import records
from vsagents.anchors import measuring
from vsagents.cli import run
from vsagents.episodes.setting import Setting
from vsagents.log.folder import RunFolder
from vsagents.tasks.base import RunSize
from vsagents.tasks.compare import compare
from vsagents.tasks.episodes.partners import _episodes_each
from vsenvs import GAMES, Partner

pytestmark = pytest.mark.usefixtures("no_page")

SUITE = ["random", "heuristic", "oracle"]


@pytest.fixture
def declare(stones, monkeypatch):
    """Changes the protocol of `stones`, whose anchors are then rough and quick."""

    def declare(**changes):
        monkeypatch.setattr(stones, "protocol", replace(stones.protocol, **changes))

    declare(anchor_episodes=60)
    monkeypatch.setattr(measuring, "_MOST_RANDOM", 2)
    return declare


def evaluate(agent, out, game="stones", **options):
    results = vsagents.evaluate(agent, game, out, tasks="partners", progress=False, concurrency=1, **options)
    return results["partners"]["games"][game]


def teams(out):
    folder = RunFolder.open(out)
    return [records(folder.unit("partners/stones", index))[0]["team"] for index in folder.begun("partners/stones")]


def test_the_agent_takes_each_seat_in_turn_beside_each_partner(declare, tmp_path):
    row = evaluate(lambda seat: lambda obs: "TAKE_1", tmp_path, episodes=2)
    met = [(team[1 - seat], seat) for team in teams(tmp_path) for seat in (0, 1) if team[seat] not in SUITE]
    assert met == list(zip(SUITE * 2, [0, 1, 0, 1, 0, 1], strict=True))
    beside = row["by_partner"]
    assert list(beside) == SUITE and [each["held_out"] for each in beside.values()] == [False, True, False]
    for each in beside.values():
        least, most = (each["anchors"][end]["mean"] for end in ("random", "reply"))
        assert each["score"] == pytest.approx(100 * (each["return"] - least) / (most - least), abs=0.01)
        assert each["partner_return"] == -each["return"]
    scores = [each["score"] for each in beside.values()]
    assert (row["score"], row["worst"]) == pytest.approx((sum(scores) / 3, min(scores)), abs=0.01)
    assert beside[row["worst_partner"]]["score"] == row["worst"] and row["held_out_score"] == scores[1]
    for measure in ("worst", "held_out_score", "return", "partner_return"):
        assert row[f"{measure}_low"] <= row[measure] <= row[f"{measure}_high"]


def test_random_play_scores_0_and_the_reply_100(tmp_path):
    replies = {each.name: each.reply for each in Setting.of("tic_tac_toe").game.protocol.partners}
    at_random = evaluate("random", tmp_path / "random", "tic_tac_toe", episodes=10)
    assert at_random["low"] < 0 < at_random["high"] < at_random["low"] + 70
    beside = evaluate(replies["attacker"], tmp_path / "reply", "tic_tac_toe", episodes=10)["by_partner"]["attacker"]
    assert 40 < beside["low"] < 100 <= beside["high"] and beside["exact_reply"]


def test_one_episode_a_partner_is_scored_on_the_anchors_of_its_seat(declare, tmp_path):
    row = evaluate("oracle", tmp_path, episodes=1)
    kept = RunFolder.open(tmp_path).manifest.parts["partners/stones"].about["anchors"]
    for (name, each), seat in zip(row["by_partner"].items(), (0, 1, 0), strict=True):
        assert each["anchors"]["reply"]["mean"] == kept[name]["reply"][seat]["mean"]
    assert row["high"] - row["low"] > 50


def test_a_run_extends_resumes_and_is_bound_to_its_suite(declare, stones, tmp_path):
    first, again = Scripted(), Scripted()
    whole = evaluate(first, tmp_path / "whole", episodes=4)
    estimate = vsagents.evaluate(again, "stones", tasks="partners", episodes=4, dry_run=True)
    assert estimate["units"] == 12 and 0.5 < estimate["calls"] / len(first.requests) < 2
    evaluate(again, tmp_path / "parts", episodes=1)
    assert not evaluate(again, tmp_path / "parts", episodes=4, max_calls=len(again.requests) + 2)["complete"]
    assert evaluate(again, tmp_path / "parts", episodes=4) == whole and len(again.requests) == len(first.requests)
    declare(partners=stones.protocol.partners[:2])
    with pytest.raises(ValueError, match="suite was"):
        evaluate(again, tmp_path / "parts", episodes=4)


def test_the_train_split_leaves_out_the_held_out_partners(declare, tmp_path):
    row = evaluate("random", tmp_path, episodes=2, split="train")
    assert list(row["by_partner"]) == ["random", "oracle"] and row["held_out_score"] is None
    assert "heuristic" not in {who for team in teams(tmp_path) for who in team}


def test_two_runs_are_paired_and_plotted(declare, stones, tmp_path):
    rows = [evaluate(agent, tmp_path / agent, episodes=12) for agent in ("random", "oracle")]
    paired = compare(*(RunFolder.open(tmp_path / agent) for agent in ("random", "oracle"))).tasks["partners"]
    gain = paired["stones"]
    assert gain.difference.mean == pytest.approx(rows[1]["score"] - rows[0]["score"], abs=0.01)
    assert gain.pairs == 36 and gain.difference.low > 0
    page = vsagents.write_report([tmp_path / "random", tmp_path / "oracle"], tmp_path / "page.html").read_text("utf-8")
    for text in ("Who earned what in stones", "Beside each partner in stones: oracle", "Ratings: random"):
        assert text in page
    declare(partners=stones.protocol.partners[::-1])
    evaluate("oracle", tmp_path / "other", episodes=12)
    other = compare(RunFolder.open(tmp_path / "random"), RunFolder.open(tmp_path / "other"))
    assert other.tasks["partners"]["stones"].unpaired


def test_a_partner_whose_reply_is_no_better_than_random_play_has_no_score(declare, tmp_path, capsys):
    declare(partners=(Partner("heuristic", "Greedy."), Partner("oracle", "Perfect.", reply="random")))
    assert run(["eval", "--agent", "oracle", "--games", "stones", "--tasks", "partners", "--out", str(tmp_path)]) == 0
    row = json.loads((tmp_path / "results.json").read_text())["partners"]["games"]["stones"]
    assert row["by_partner"]["oracle"]["score"] is None and row["score"] == row["by_partner"]["heuristic"]["score"]
    printed = capsys.readouterr().out
    assert "Left out of the score in stones" in printed
    assert "Beside each partner in stones" in vsagents.write_report(tmp_path, tmp_path / "t.md").read_text()


def test_such_a_run_is_rescored_and_exported(declare, tmp_path):
    model = Scripted(['{"action": "TAKE_1"}'])
    row = evaluate(model, tmp_path / "run", episodes=1)
    again = vsagents.rescore(tmp_path / "run", tmp_path / "again")
    assert again["partners"]["games"]["stones"] == row
    assert again["rescored"]["moves"]["partners/stones"] == {"read": len(model.requests), "different": 0}
    vsagents.export_dataset(tmp_path / "data", run=tmp_path / "run", progress=False, allow_test=True, concurrency=1)
    assert sum(pq.read_table(file).num_rows for file in (tmp_path / "data").rglob("*.parquet")) == len(model.requests)


@pytest.mark.parametrize(
    ("partners", "split", "message"),
    [
        ((), "test", "None of the games"),
        (("oracle",), "test", "must each be a vsenvs.Partner"),
        ((Partner("nobody", "."),), "test", "nobody"),
        ((Partner("random", ".", reply="nobody"),), "test", "nobody"),
        ((Partner("random", "."),) * 2, "test", "two partners named 'random'"),
        ((Partner("agent", "."),), "test", "keeps for its agents"),
        ((Partner("random", ".", held_out=True),), "train", "All partners of stones are held out"),
    ],
)
def test_a_faulty_suite_is_refused_before_anything_is_played(declare, tmp_path, partners, split, message):
    declare(partners=partners)
    with pytest.raises(ValueError, match=message):
        evaluate("random", tmp_path / "run", split=split)
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("game", GAMES)
def test_the_quick_preset_fills_about_as_many_seats_as_the_decision_task(game):
    setting = Setting.of(game)
    usual = setting.game.protocol.quick_episodes * len(setting.lineups[0])
    for partners in range(5, 9):
        assert usual / 2 < partners * _episodes_each(setting, partners, RunSize()) <= max(partners, 1.5 * usual)
