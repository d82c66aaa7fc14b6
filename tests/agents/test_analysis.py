"""Regret, the expected score, `report --why` and `load_steps`, all found from a run's journals."""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import vsagents
from report_support import HOSTILE, Scripted, journal, replay_file, task_tables
from vsagents.analysis.facts import accuracy_by_fact
from vsagents.cli import run as command
from vsagents.episodes import review
from vsagents.episodes.reviewed import ReviewedMove
from vsagents.log.folder import RunFolder
from vsagents.report.run import open_runs
from vsagents.report.sections.why import why_section
from vsagents.tasks.compare import compare
from vsagents.tasks.episodes import expected
from vsagents.tasks.episodes.expected import expected_return
from vsenvs import registry
from vsenvs.games.kuhn_poker.protocol import PROTOCOL

DATA = Path(__file__).parents[1] / "data"
OLD = DATA / "release_0_1_0" / "finished"
QUIET = {"progress": False, "concurrency": 1}
KUHN = "decision/kuhn_poker"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def row_of(agent, game, out, **more):
    return vsagents.evaluate(agent, game, out, tasks="decision", **QUIET, **more)["decision"]["games"][game]


def move(action, error=0.0, invalid=False, **values):
    known = {"step": 0, "seat": "player_0", "kind": "", "phase": "early", "mistakes": {}}
    return ReviewedMove(action=action, values=values, error=error, invalid=invalid, **known)


def why(path):
    return {table.title.partition(":")[0]: table for table in why_section(open_runs([path], why=True)).tables}


def test_an_invalid_move_is_charged_as_random_play_whatever_was_drawn():
    moves = [move(action, invalid=True, a=4, b=0) for action in "ab"]
    assert [each.regret for each in moves] == [2, 2] and not any(each.blunder for each in moves)


def test_a_choice_within_the_error_does_not_count_whatever_was_chosen():
    assert [move(action, error=0.5, a=most, b=0).counts for most in (0.8, 3) for action in "ab"] == [0, 0, 1, 1]


def test_a_run_values_no_move_unless_it_is_asked_why(tmp_path, monkeypatch):
    monkeypatch.setattr(review, "_Reviewer", lambda game: pytest.fail("moves were valued"))
    assert not [key for key in row_of("random", "tic_tac_toe", tmp_path) if "move" in key]


def test_a_blunder_is_beyond_the_error_and_as_near_to_the_worst():
    assert [move(action, a=1, b=0.9, c=0, d=-1).blunder for action in "abcd"] == [False, False, True, True]
    assert not move("b", error=1, a=1, b=0).blunder


def test_the_oracle_has_no_luck_in_its_expected_score(tmp_path):
    row = row_of("oracle", "kuhn_poker", tmp_path)
    assert row["return"] != 0 and row["paper_score"] != 100
    assert row["low"] < row["score"] == row["high"] == 100 and row["expected"]


def test_the_overall_and_a_difference_have_no_luck_either(tmp_path, monkeypatch):
    """Always passing and always betting are both worth just what random play is. Most of the hands are batched."""
    for agent in ("pushover", "maniac", "oracle"):
        row_of(agent, "kuhn_poker", tmp_path / agent, episodes=1300 if agent == "maniac" else 240)
    replays, replay = [], expected.replay
    monkeypatch.setattr(expected, "replay", lambda *given: replays.append(1) or replay(*given))
    assert vsagents.load_results(tmp_path / "maniac")["decision"]["overall"]["score"] == 0
    assert len(replays) < 30, "hands that went alike are played again once"
    for second, gain in (("maniac", 0), ("oracle", 100)):
        found = compare(RunFolder(tmp_path / "pushover"), RunFolder(tmp_path / second)).tasks["decision"]["kuhn_poker"]
        assert found.difference.mean == gain and found.difference.high - found.difference.low < 80


def bet_with_the_queen(seat):
    return lambda observation: "BET" if seat.view.cards[seat.index] == 1 else "PASS"


def test_a_pure_policy_is_given_just_what_it_is_worth(tmp_path):
    """Betting with the queen alone loses 5/18 a hand as first player, and 1/6 as second."""
    row = row_of(bet_with_the_queen, "kuhn_poker", tmp_path)
    assert row["score"] == pytest.approx(100 * (1 - 9 * (5 / 18 + 1 / 6) / 2), abs=1e-3)


def test_a_situation_never_reached_is_played_as_well_as_the_rest_and_widens_the_interval():
    exact, king_facing_a_bet = PROTOCOL.exact, 5
    for policy, worth in ((np.array(exact.equilibrium), 0), (np.full((12, 2), 0.5), -1 / 9)):
        counts = np.rint(600 * policy).astype(int)
        whole = expected_return(exact, counts)
        counts[king_facing_a_bet] = 0
        gapped = expected_return(exact, counts)
        assert whole.mean == pytest.approx(worth) and gapped.mean == pytest.approx(worth, abs=1e-6)
        assert gapped.low < whole.low - 0.01
    assert expected_return(exact, np.eye(12, 2, dtype=int))[1:] == exact.returns


def test_an_expected_return_that_fails_leaves_the_score_as_played(monkeypatch):
    failing = replace(PROTOCOL, exact=replace(PROTOCOL.exact, expected_return=lambda policy: 1 / 0))
    monkeypatch.setattr(registry.resolve("kuhn_poker").load(), "protocol", failing)
    row = vsagents.load_results(DATA / "runs_format_1" / "eval")["decision"]["games"]["kuhn_poker"]
    assert row["score"] is not None and row["expected"] is False


def test_against_another_there_is_no_expected_score(tmp_path):
    row = row_of("oracle", "kuhn_poker", tmp_path, against="random", episodes=12)
    assert "expected" not in row and row["score"] is not None
    assert "expected" not in vsagents.load_results(OLD / "against")["decision"]["games"]["kuhn_poker"]


def test_only_a_game_that_is_not_competitive_has_the_note_on_against():

    results = vsagents.load_results(OLD / "against")
    row = results["decision"]["games"]["kuhn_poker"]
    noted = []
    for change in ({}, {"family": "mixed-motive"}, {"opponent": None}):
        row |= change
        noted.append(any("never retaliates" in note for note in task_tables(results)[0].notes))
    assert noted == [False, True, False]


def test_an_old_run_gains_it_and_is_only_read(tmp_path):
    run = shutil.copytree(DATA / "runs_format_1" / "eval", tmp_path / "run")
    before = sorted(run.rglob("*"))
    decision = vsagents.load_results(run)["decision"]
    assert decision["games"]["kuhn_poker"]["expected"]
    assert sorted(run.rglob("*")) == before


def test_the_cache_is_used_but_not_for_other_journals_or_when_it_is_cut(tmp_path, cache, monkeypatch):
    def reviewed(name):
        return review.review_all(RunFolder(tmp_path / name), KUHN)

    row_of("oracle", "kuhn_poker", tmp_path / "a", episodes=24)
    first = reviewed("a")
    (file,) = cache.glob("reviews/*.json")
    file.write_bytes(file.read_bytes()[:100])
    assert reviewed("a") == first
    row_of(bet_with_the_queen, "kuhn_poker", tmp_path / "b", episodes=24)
    other = reviewed("b")
    shutil.copytree(tmp_path / "b" / "units", tmp_path / "a" / "units", dirs_exist_ok=True)
    monkeypatch.setattr(review, "replay", lambda *_: 1 / 0)
    assert reviewed("a") == other != first
    monkeypatch.setattr(review, "game_digest", lambda setting: "the game has changed")
    assert "division by zero" in review.review_all(RunFolder(tmp_path / "a"), KUHN).problem


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (None, None),
        (lambda game, view: sys.exit(3), "sys.exit(3)"),
        (lambda game, view: __import__("an_extra_that_is_missing"), "an_extra_that_is_missing"),
        (lambda game, view: {0: float("nan")}, "not a finite number"),
    ],
)
def test_values_that_fail_or_are_missing_cost_only_the_analysis(stones, tmp_path, monkeypatch, values, reason):
    if reason:
        monkeypatch.setattr(stones, "action_values", values)
    else:
        monkeypatch.delattr(stones, "action_values")
    monkeypatch.setattr(stones, "protocol", replace(stones.protocol, anchor_episodes=20))
    row = row_of("oracle", "stones", tmp_path / "run", episodes=2)
    assert row["score"] is not None
    assert (reason or "no action values") in why(tmp_path / "run")["Not analysed"].notes[0]
    assert set(vsagents.load_steps(tmp_path / "run")["regret"].to_pylist()) == {None}


def test_a_journal_that_does_not_replay_gives_a_reason(tmp_path):
    run = shutil.copytree(DATA / "runs_format_1" / "eval", tmp_path / "run")
    lines = journal(run, KUHN, 0)
    next(line for line in lines if line["type"] == "step")["rewards"] = [5, -5]
    (run / "units" / KUHN / "00000.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert "cannot play the episodes again" in str(task_tables(vsagents.load_results(run))[0].notes)
    assert "does not play out" in why(run)["Not analysed"].notes[0]


def test_a_folder_s_own_code_is_never_run(tmp_path, monkeypatch):
    run = shutil.copytree(DATA / "runs_format_1" / "eval", tmp_path / "run")
    (run / "brought.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()\nclass Game(object): ...\n")
    manifest = json.loads((run / "run.json").read_text())
    manifest["inputs"] = {"brought-v0": {"address": "brought:Game"}}
    manifest["parts"][KUHN]["settings"]["version"] = "brought-v0"
    (run / "run.json").write_text(json.dumps(manifest))
    monkeypatch.chdir(run)
    monkeypatch.syspath_prepend(run)
    assert "not registered" in why(run)["Not analysed"].notes[0]
    assert vsagents.load_steps(run).num_rows > 0
    assert not (tmp_path / "ran").exists() and "brought" not in registry.registered()


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    out = tmp_path_factory.mktemp("played")
    model = Scripted(HOSTILE, flaw=5)
    tasks = {"tasks": "decision,perception", "samples": 6, "observe": "text"}
    vsagents.evaluate(model, "kuhn_poker,tic_tac_toe", out, episodes=12, name="model", **tasks, **QUIET)
    return out


def test_the_steps_are_the_journals_moves(played):
    steps = vsagents.load_steps(played).to_pylist()
    for game in ("kuhn_poker", "tic_tac_toe"):
        own = [each for each in steps if each["game"] == game]
        lines = [line for index in range(12) for line in journal(played, f"decision/{game}", index)]
        assert [{each["seat"]: each["action"]} for each in own] == [
            line["actions"] for line in lines if "actions" in line
        ]
        assert all((each["values"] is not None) == (each["reply"] is not None) == each["scored"] for each in own)
        assert any(each["invalid"] for each in own)


def test_steps_come_from_cross_play_anchors_and_unfinished_runs():
    crossed = vsagents.load_steps(DATA / "runs_format_1" / "crossplay").to_pylist()
    assert {each["regret"] for each in crossed if each["agent"] == "oracle"} == {0}
    assert any(each["blunder"] for each in crossed)
    tasks = set(vsagents.load_steps(OLD / "against")["task"].to_pylist())
    assert tasks == {"decision", "random_anchor", "oracle_anchor"}
    assert vsagents.load_steps(OLD.with_name("unfinished") / "eval").num_rows > 0
    assert vsagents.load_steps(DATA / "runs_format_1" / "mementos").num_rows == 0


def test_the_tables_of_why_agree_with_the_steps(played):
    tables, row = why(played), vsagents.load_results(played)["decision"]["games"]["tic_tac_toe"]
    steps = [
        each for each in vsagents.load_steps(played).to_pylist() if each["game"] == "tic_tac_toe" and each["scored"]
    ]

    def rows(title):
        return [
            [getattr(cell, "value", cell) for cell in each[1:]]
            for each in tables[title].rows
            if each[0] == "tic_tac_toe"
        ]

    counted = [[each["regret"], each["random_regret"]] for each in steps if each["counts"]]
    assert rows("Regret")[0][:4] == pytest.approx([len(steps), len(counted), *np.mean(counted, axis=0)])
    episode, step, _, action, _, regret, _ = rows("Costliest moves")[0]
    (worst,) = (each for each in steps if (each["episode"], each["step"]) == (int(episode), int(step)))
    assert (worst["action"], worst["regret"]) == (action, regret)
    assert regret == max(each["regret"] for each in steps if not each["invalid"])
    for title, column in (("Regret by phase", "phase"), ("Regret by kind of action", "kind")):
        for group, counted, mean, _, _ in rows(title):
            assert counted * mean == pytest.approx(sum(each["regret"] for each in steps if each[column] == group))
    assert sum(share * mean for _, share, mean in rows("How episodes ended")) == pytest.approx(row["return"], abs=1e-3)
    assert {
        name.replace(" ", "_"): {"made": made, "chances": chances} for name, made, chances, _ in rows("Named mistakes")
    } == row["mistakes"]


def test_mistakes_are_found_in_a_run_that_recorded_none(played, tmp_path):
    run = shutil.copytree(played, tmp_path / "run")
    for file in (run / "units" / "decision").rglob("*.jsonl"):
        lines = [json.loads(line) | {"mistakes": {}} for line in file.read_text().splitlines()]
        file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert why(run)["Named mistakes"] == why(played)["Named mistakes"]


def test_a_fact_is_right_near_wrong_or_missing(tmp_path):
    vsagents.evaluate("oracle", "mpe", tmp_path, tasks="perception", samples=4, **QUIET)
    for index, shift in enumerate((0.01, 3.0, None)):
        *_, result = journal(tmp_path, "perception/mpe", index)
        x, y = result["answer"].pop("blocker")
        result["answer"] |= {"blocker": [x + shift, y]} if shift else {}
        (tmp_path / "units/perception/mpe" / f"{index:05}.jsonl").write_text(json.dumps(result) + "\n")
    facts = accuracy_by_fact(RunFolder(tmp_path), "perception/mpe")
    assert [(facts[key].right, facts[key].near, facts[key].missing) for key in ("blocker", "charger")] == [
        (0.25, 0.5, 0.25),
        (1, 1, 0),
    ]


def test_why_is_in_the_terminal_the_tables_and_the_page_only_when_asked(played, tmp_path, capsys):
    for name in ("t.csv", "t.md", "t.tex", "t.html"):
        for flags in ([], ["--why"]):
            assert command(["report", str(played), "--out", str(tmp_path / name), *flags]) == 0
            for text in (capsys.readouterr().out, (tmp_path / name).read_text()):
                assert ("Costliest moves" in text) == ("Perception by fact" in text) == bool(flags)


def test_the_replay_has_all_values_with_why_and_none_without(played, tmp_path):
    steps = [
        each for each in vsagents.load_steps(played).to_pylist() if each["game"] == "tic_tac_toe" and each["scored"]
    ]
    place = list(RunFolder(played).manifest.parts).index("decision/tic_tac_toe")
    for every, valued in ((False, 0), (True, len(steps))):
        vsagents.write_report(played, tmp_path / "page.html", why=every, draw=0)
        units = replay_file(tmp_path / "page_replay" / f"0-{place}-0.js")["units"].values()
        assert sum("values" in panel for unit in units for panels in unit["moments"] for panel in panels) == valued
    entries = replay_file(tmp_path / "page_replay" / f"0-{place}.js")
    marked = [(entry["index"], step) for entry in entries for step in entry["blunders"]]
    assert marked == [(each["episode"], each["step"]) for each in steps if each["blunder"]] != []
