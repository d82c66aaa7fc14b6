"""The leaderboard: who is ranked with whom, what is bold, and how it is written."""

import csv
import json
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import vsagents
from benchmarks.leads import false_leads
from report_support import HOSTILE
from servers import Scripted
from vsagents.cli import run as command
from vsagents.report.formats.text import as_latex, as_markdown
from vsagents.report.run import open_runs
from vsagents.report.sections.leaderboard import leaderboard
from vsagents.report.standings import standings
from vsagents.stats import intervals
from vsagents.stats.leads import RISK, Gap, find_leads, unpaired_gap
from vsagents.tasks import DECISION, TASKS, fingerprint
from vsagents.tasks.tables import Figure, Table
from vsenvs import GAMES
from vsenvs.games.kuhn_poker import KuhnPoker

GAME = "coin_dilemma"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tmp_path_factory.mktemp("leaderboard")
    recipes = {
        "good": {"agent": "heuristic"},
        "twin": {"agent": "heuristic"},
        "poor": {"agent": "random"},
        "reseeded": {"agent": "random", "seed": 1},
        "wider": {"agent": "random", "games": f"{GAME},kuhn_poker"},
        "elsewhere": {"agent": "random", "games": "kuhn_poker"},
        "trained": {"agent": "heuristic", "split": "train", "episodes": 2},
        "talked": {"agent": "heuristic", "talk": 9, "episodes": 2},
    }
    for name, recipe in recipes.items():
        usual = {"games": GAME, "episodes": 6, "progress": False, "concurrency": 1}
        vsagents.evaluate(out=root / name, name=name, **usual | recipe)
    return root


def board(*folders):
    table = leaderboard(standings(open_runs(folders), DECISION))
    return table, {row[0]: dict(zip(table.columns[1:], row[1:], strict=True)) for row in table.rows}


def bold(rows):
    return {(run, key) for run, row in rows.items() for key, cell in row.items() if getattr(cell, "bold", False)}


@pytest.mark.parametrize("other", ["poor", "reseeded"])
def test_a_clear_lead_is_bold_whether_or_not_the_runs_are_paired(made, other):
    _, rows = board(made / other, made / "good")
    assert list(rows) == ["good", other] and [row["Rank"] for row in rows.values()] == ["1", "2"]
    assert bold(rows) == {("good", GAME), ("good", "Overall, 1 game")}
    own = vsagents.load_results(made / "good")["decision"]["overall"]
    assert rows["good"]["Overall, 1 game"] == Figure(own["score"], 1, own["low"], own["high"], marks="*", bold=True)


def test_only_models_that_were_shown_the_same_are_ranked_together(tmp_path, monkeypatch):
    def run(name, agent=None, **options):
        usual = {"tasks": "moves", "samples": 4, "progress": False, "concurrency": 1}
        vsagents.evaluate(agent or Scripted(), "kuhn_poker", tmp_path / name, name=name, **usual | options)
        return tmp_path / name

    runs = [run("one"), run("thinker", prompt="cot"), run("dice", "random"), run("reader", observe="text")]
    runs += [run("best model", "key"), run("reseeded", seed=1), run("bare", theme="bare")]
    monkeypatch.setattr(KuhnPoker, "rules", "Bet the king.")
    monkeypatch.setattr(fingerprint, "of_play", fingerprint.of_play.__wrapped__)
    found = standings(open_runs([*runs, run("coached")]), TASKS["moves"])
    assert {found.labels[place]: reason for place, reason in found.games["kuhn_poker"].apart.items()} == {
        "reader": "observe text, not image",
        "best model": "the answer key",
        "reseeded": "other positions",
        "bare": "theme bare, not the default",
        "coached": "other prompts",
    }
    assert "Unlike some others, thinker has prompt cot." in leaderboard(found).notes


def test_a_chosen_seed_shows_beside_the_benchmark(made, tmp_path):
    vsagents.evaluate("heuristic", GAME, tmp_path, name="whole", preset="paper", progress=False, concurrency=1)
    notes = board(tmp_path, made / "reseeded")[0].notes
    assert {"Unlike some others, reseeded has seed 1.", "The fixed benchmark vs10-v1: only whole."} <= set(notes)


def test_nothing_is_bold_in_a_tie_or_for_a_run_alone(made):
    _, rows = board(made / "good", made / "twin", made / "poor")
    assert not bold(rows) and [row["Rank"] for row in rows.values()] == ["1 to 2", "1 to 2", "3"]
    assert not bold(board(made / "good")[1])


def test_the_overall_is_of_the_same_games_for_all(made):
    table, rows = board(made / "good", made / "wider", made / "poor", made / "elsewhere")
    assert rows["wider"]["Overall, 1 game"] == rows["poor"]["Overall, 1 game"]
    assert rows["elsewhere"]["Overall, 1 game"] == Figure() and rows["elsewhere"]["Rank"] == "-"
    assert f"No overall for elsewhere, which lacks a ranked score in {GAME}." in table.notes


def edited(made, tmp_path, change):
    run = shutil.copytree(made / "twin", tmp_path / "twin")
    manifest = json.loads((run / "run.json").read_text())
    change(manifest["parts"][f"decision/{GAME}"])
    (run / "run.json").write_text(json.dumps(manifest))
    return run


@pytest.mark.parametrize(
    ("odd", "reason"),
    [
        ("trained", "split train"),
        ("talked", "talk 9"),
        (lambda part: part.update(planned=7), "unfinished"),
        (lambda part: part["settings"]["options"].update(players=3), "players 3"),
        (lambda part: part["about"].update(opponent="grim"), "opponent grim"),
        (lambda part: part["about"]["anchors"]["oracle"].update(mean=9), "other anchors"),
    ],
)
def test_a_run_that_is_not_alike_is_set_apart_and_takes_no_lead_away(made, tmp_path, odd, reason):
    odd = made / odd if isinstance(odd, str) else edited(made, tmp_path, odd)
    table, rows = board(odd, made / "poor", made / "good")
    assert list(rows) == ["good", "poor", odd.name] and ("good", GAME) in bold(rows)
    assert rows[odd.name]["Overall, 1 game"] == Figure()
    assert any(note.startswith(f"† Not ranked: {odd.name} in {GAME} ({reason}") for note in table.notes)


def test_of_equal_groups_the_benchmark_s_is_ranked(made):
    assert standings(open_runs([made / "trained", made / "poor"]), DECISION).games[GAME].ranked == [1]
    assert f"Not the usual setting (split train): {GAME}." in board(made / "trained")[0].notes


def test_pairing_finds_a_lead_that_luck_hides():
    rng = np.random.default_rng(0)
    first = rng.normal(50, 30, 20)
    second = first + rng.normal(5, 1, 20)
    assert Gap(intervals.estimate(second - first, 2), 19).beyond(0.001)
    assert not unpaired_gap(*(Gap(intervals.estimate(each, 30), 19) for each in (first, second))).beyond(0.05)


def test_a_lead_must_be_clearer_among_more_runs():
    def gap(game, pair):
        return Gap(intervals.Estimate(12, 2, 22), 1000)

    assert find_leads({"a": [0, 1]}, [], [], gap) == ({"a": {(1, 0)}}, set())
    assert find_leads({"a": range(4)}, [], [], gap) == ({"a": set()}, set())


def test_equal_runs_seldom_get_a_lead():
    assert false_leads("bell", runs=3, games=2, episodes=10, tables=150).lead <= RISK


def test_every_task_has_one_and_any_table_can_be_picked(runs, tmp_path, capsys):
    folders = [runs / "model", runs / "oracle"]

    def titles(name):
        return re.findall("### (.*)", vsagents.write_report(folders, tmp_path / "t.md", table=name).read_text())

    assert len(every := titles("leaderboard")) == len(set(every)) > 3
    assert titles("Leaderboard reasoning") == ["Leaderboard: Strategic reasoning"]
    assert titles("settings_that_differ") == ["Settings that differ"]
    assert command(["report", *map(str, folders), "--table", "leaderbord"]) == 2
    said = " ".join(capsys.readouterr().err.split())
    assert "Did you mean 'leaderboard'" in said and "settings_that_differ" in said


def test_each_format_shows_the_lead(made, tmp_path, capsys):
    folders, score = [made / "good", made / "poor"], board(made / "good")[1]["good"][GAME].value
    text = {
        kind: vsagents.write_report(folders, tmp_path / f"t.{kind}", table="leaderboard").read_text("utf-8")
        for kind in ("md", "tex", "csv", "html")
    }
    assert f"| **{score:.1f}** (" in text["md"] and rf"\textbf{{\boldmath {score:.1f}}}" in text["tex"]
    header, first = list(csv.reader(text["csv"].splitlines()))[1:3]
    assert (float(first[1]), first[header.index(f"{GAME} marks")]) == (score, "*")
    assert "Leaderboard: Decision" in text["html"] and "Settings that differ" not in text["html"]
    assert command(["report", *map(str, folders), "--table", "leaderboard"]) == 0
    printed = capsys.readouterr().out
    assert f"{score:.1f} *" in printed and "Paper scale" not in printed


def test_a_negative_lead_is_bold_in_markdown():
    assert "| **-3.0** (-4.0 to -2.0) |" in as_markdown([Table("T", ["a"], [[Figure(-3, 1, -4, -2, bold=True)]])])


@pytest.mark.heavy
def test_the_latex_compiles_and_ten_games_fit_a_page(runs, tmp_path):
    names = [HOSTILE, r"\input{x} 50% $a_b$ & #1 ~^", "[1] *", "模型 😀 é ő ą ß --", "W" * 70, "openai:gpt-5"]
    cells = [Figure(-12.5, 1, -105.4, 113.3), Figure(7, 1, -3, 18, marks="†!")]
    cells += [Figure(95.5, 1, 85.2, 124.3, marks="*", bold=True)] * 9
    columns = ["Run", *GAMES, "Overall, 10 games", "Rank"]
    wide = Table("Ten", columns, [[name, *cells, "1 to 6"] for name in names], names, stacked=True)
    (tmp_path / "wide.tex").write_text(as_latex([wide, replace(wide, title="模型", stacked=False)]), "utf-8")
    vsagents.write_report([runs / "model", runs / "oracle"], tmp_path / "boards.tex", table="leaderboard")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\setlength{\textwidth}{5.5in}\let\fit\resizebox"
        r"\renewcommand{\resizebox}[3]{\sbox0{#3}\typeout{WIDTH \the\wd0}\fit{#1}{#2}{#3}}"
        r"\begin{document}\input{wide}\input{boards}\end{document}"
    )
    arguments = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout
    assert "Overfull" not in done.stdout and "too large" not in done.stdout
    assert float(re.findall(r"WIDTH ([\d.]+)pt", done.stdout)[0]) < 1.1 * 5.5 * 72.27, "it would shrink too far to read"
