"""A run beside the paper's published figures."""

import json
import statistics
from pathlib import Path

import pytest

from vsagents.report.run import Run
from vsagents.report.sections.published import published, published_sections
from vsagents.tasks import PROBES, TASKS
from vsagents.tasks.results import RunResults
from vsenvs import GAMES

STORED = Path(__file__).parents[1] / "data/release_0_1_0/finished/eval/results.json"


def run(task="decision", figure=21.0, observe="image", **changes):
    """A finished run of all ten games, with `changes` by game: None leaves the game out."""
    row = {"complete": True, "in_overall": True, "paper_preset": True, "paper_score": figure, "score": figure + 10}
    stored = json.loads(STORED.read_text())
    row = stored[task]["games"]["kuhn_poker"] | row | {"like_paper": True}
    games = {game: row | changes.get(game, {}) for game in GAMES if changes.get(game, {}) is not None}
    results = {key: value for key, value in stored.items() if key not in (*TASKS, PROBES)}
    results |= {"agent": "ours", "settings": {"agent": {"observe": observe}}, task: {"games": games}}
    return Run(None, RunResults.of(results))


def table_of(*runs):
    ((table,),) = (section.details for section in published_sections(runs))
    return table


@pytest.mark.parametrize(("task", "extra"), [("decision", 1), ("perception", 0), ("reasoning", 1)])
def test_the_shipped_figures_are_whole(task, extra):
    assert len(published(task)) == 15 + extra
    for scores in published(task).values():
        assert statistics.fmean(scores[game] for game in GAMES) == pytest.approx(scores["overall"], abs=0.11)


def test_a_full_run_is_ranked_among_the_models_but_not_the_human():
    table = table_of(run())
    assert [row[:3] for row in table.text_rows[:5]] == [
        ["human", "published", "62.7"],
        ["o3", "published", "31.4"],
        ["gemini-2.5-pro", "published", "23.2"],
        ["ours", "measured, rank 3 of 16", "21.0"],
        ["doubao-1-5-thinking-pro", "published", "20.3"],
    ]
    assert table.stressed == [3]
    assert "other pictures and prompts" in table.notes[0]


@pytest.mark.parametrize(
    "change", [None, {"paper_preset": False}, {"in_overall": False}, {"complete": False}, {"paper_score": None}]
)
def test_anything_less_has_no_rank_and_no_overall_figure(change):
    table = table_of(run(pong=change))
    assert table.text_rows[0][:2] == ["ours", "measured, no rank"]
    assert "overall" not in table.columns
    assert ("pong" in table.columns) == (change == {"paper_preset": False})


def test_several_runs_share_one_ranking():
    table = table_of(run(figure=50.0), run(figure=70.0), run(figure=25.0), run(pong=None))
    standings = [row[1].removeprefix("measured, ") for row in table.text_rows if row[1] != "published"]
    assert standings == ["no rank", "rank 1 of 18", "rank 2 of 18", "rank 4 of 18"]


def test_reasoning_says_which_columns_are_not_comparable():
    unlike = {game: {"like_paper": False, "score": 100.0} for game in ("hanabi", "overcooked", "kaz", "pong", "mpe")}
    table = table_of(run("reasoning", 40.0, **unlike))
    assert [name for name in table.columns if name.endswith("*")] == [f"{game} *" for game in unlike]
    assert table.text_rows[0][:3] == ["ours", "measured, rank 1 of 16", "75.0"]
    # On the other five, only o3 (54.8) has more than 50.
    assert "On the 5 comparable games alone, ours has 50.0 and ranks 2 of 16." in table.notes


def test_a_run_without_pictures_is_marked():
    assert any("shown no pictures" in note for note in table_of(run(observe="text")).notes)
