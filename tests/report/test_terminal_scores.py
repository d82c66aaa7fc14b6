"""The terminal gives one table of scores first, within 100 columns, and only the notes that apply."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

import vsagents
from report_support import Scripted, printed_table
from vsagents.cli import run as command
from vsagents.report.formats import terminal
from vsagents.report.formats.terminal import print_tables
from vsagents.tasks import PROBES, TASKS
from vsagents.tasks.tables import Figure, Table
from vsenvs import GAMES

DATA = Path(__file__).parents[1] / "data"
STORED = sorted(file.parent for file in DATA.rglob("run.json"))
LONG = "openai:an-organisation/" + "a-very-long-model-name-" * 4 + ",temperature=0.7"


def widest(text):
    """A path is printed whole, to be copied."""
    return max(cell_len(line) for line in text.splitlines() if not line.startswith("Report: "))


def printed(capsys, *arguments):
    assert command([str(each) for each in arguments]) == 0
    return capsys.readouterr().out


def test_a_plain_run_prints_its_scores_and_where_to_look_and_nothing_else(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = "--agent random --games kuhn_poker,coin_dilemma --episodes 2 --concurrency 1 --out run"
    title, heading, _, *rows, blank, page = printed(capsys, "eval", *flags.split()).splitlines()
    found = vsagents.load_results("run")["decision"]
    assert (title, heading.split()[:2]) == ("Decision: random (random = 0, oracle = 100)", ["Game", "Score"])
    assert [re.split(r"\s\s+", row)[1:] for row in rows] == [
        [f"{each['score']:z.1f}", f"{each['low']:z.1f} to {each['high']:z.1f}"]
        for each in (*found["games"].values(), found["overall"])
    ]
    assert (blank, page) == ("", f"Report: {Path('run/report.html')}")


@pytest.mark.parametrize("folder", STORED, ids=lambda path: str(path.relative_to(DATA)))
def test_every_kind_of_run_opens_on_one_table_that_fits(folder, capsys):
    table = printed_table(vsagents.load_results(folder) | {"agent": LONG})
    print_tables([table])
    shown = capsys.readouterr().out
    assert table.rows and widest(shown) <= 100
    assert LONG in "".join(shown.partition("─")[0].split())


def test_all_tasks_in_all_games_fit(runs, capsys):
    results = vsagents.load_results(runs / "model") | {"agent": LONG}
    for section in (each for name, each in (results | results[PROBES]).items() if name in TASKS):
        row = next(iter(section["games"].values())) | {"score": -1234.5, "low": -2345.6, "high": 1111.1}
        section["games"] = dict.fromkeys(GAMES, row)
    print_tables([printed_table(results)])
    shown = capsys.readouterr().out
    assert widest(shown) <= 100 and shown.count("-2,345.6 to 1,111.1") >= 6 * len(GAMES)


@pytest.mark.parametrize("flags", [[], ["--table", "leaderboard"], ["--table", "settings"]])
def test_several_runs_fit(runs, capsys, flags):
    shown = printed(capsys, "report", runs / "model", runs / "oracle", runs / "random", *flags)
    assert widest(shown) <= 100
    assert flags or len(re.findall("─+", shown)) == 1


def test_the_tables_of_why_fit(runs, capsys):
    shown = printed(capsys, "report", runs / "crossplay", "--why")
    assert widest(shown) <= 100 and "Costliest moves" in shown


WORDS = st.text("ab-:模 ", min_size=1, max_size=150)


@settings(max_examples=15, deadline=None)
@given(st.lists(WORDS, min_size=1, max_size=4), st.lists(WORDS, min_size=1, max_size=14), st.sampled_from([60, 100]))
def test_any_table_fits_and_keeps_every_figure_whole(names, headings, width):
    figures = [Figure(7000.5 + place, 1, -8000.5 - place, 9000.5, marks="!") for place in range(len(headings))]
    console = Console(width=width)
    with pytest.MonkeyPatch.context() as patch, console.capture() as shown:
        patch.setattr(terminal, "_console", lambda: console)
        print_tables([Table(names[0], [*names, *headings], [[*names, *figures]], names, words=len(names))])
    assert widest(shown.get()) <= width
    assert all(line.removesuffix(" !") in shown.get() for figure in figures for line in figure.lines)


def test_a_note_is_printed_only_where_it_applies(runs):
    results = vsagents.load_results(runs / "oracle")
    row = results["decision"]["games"]["coin_dilemma"]
    del results["perception"], results["reasoning"]
    assert printed_table(results).notes == []
    changes = {
        "played at random: coin_dilemma": {"flagged": True},
        "One seed": {"seeds": 1},
        "train split": {"split": "train"},
        "The oracle of coin_dilemma: It is weak.": {"oracle_caveat": "It is weak."},
    }
    for note, change in changes.items():
        results["decision"]["games"]["coin_dilemma"] = row | change
        (only,) = printed_table(results).notes
        assert note in only


def test_a_study_says_how_many_left():
    assert (
        "Of 3 who consented, 1 left before the end."
        in printed_table(vsagents.load_results(DATA / "study_format_1")).notes
    )


def test_a_reader_that_stops_after_a_line_gets_no_error(runs, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [sys.executable, "-m", "vsagents.cli", "report", runs / "random", "--out", tmp_path / "t.md"]
    done = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b"" and (tmp_path / "t.md").exists()


class Mute(vsagents.Model):
    def complete(self, request):
        return vsagents.Reply("Let me think", finish="length")


def test_answers_that_cannot_be_read_are_flagged_with_their_cause(tmp_path, capsys, no_page):
    tasks = "perception,moves,exact"
    vsagents.evaluate(Mute(), "kuhn_poker", tmp_path, tasks=tasks, samples=12, observe="text", progress=False)
    shown = printed(capsys, "report", tmp_path)
    assert shown.count("!") == 3 + 1 and "could not be read: kuhn_poker" in shown and "raise max_tokens" in shown


def test_a_smaller_run_is_compared_on_the_games_that_both_have(tmp_path, capsys, no_page):
    def run(name, games, **given):
        given = {"episodes": 2, "observe": "text", "progress": False} | given
        vsagents.evaluate(Scripted(), games, tmp_path / name, name=name, **given)
        return tmp_path / name

    whole = run("whole", "tic_tac_toe,kuhn_poker,coin_dilemma")
    shown = printed(capsys, "report", whole, run("blind", "kuhn_poker", observe="none", episodes=4))
    (row,) = (line for line in shown.splitlines() if "  blind  " in line)
    assert "Decision, kuhn_poker" in shown and row.count(" to ") == 2 and "differ in size" in shown
    assert "cannot be paired with whole: other seeds" in printed(
        capsys, "report", whole, run("b", "kuhn_poker", seed=1)
    )


def test_the_blind_score_is_printed_only_where_the_agent_may_be_no_better(tmp_path, capsys, no_page):
    def heading(agent, game, task):
        flags = f"--agent {agent} --games {game} --tasks {task} --episodes 4 --concurrency 1 --out"
        return printed(capsys, "eval", *flags.split(), tmp_path / f"{agent}{game}{task}").splitlines()[1]

    assert "Blind" in heading("random", "tic_tac_toe", "decision")
    assert "Blind" not in heading("oracle", "tic_tac_toe", "decision")


@pytest.mark.slow
def test_what_partners_earn_is_printed_in_a_dilemma(tmp_path, capsys, no_page):
    flags = "--agent heuristic --games coin_dilemma --tasks partners --episodes 1 --out"
    assert "Partners'" in printed(capsys, "eval", *flags.split(), tmp_path)
