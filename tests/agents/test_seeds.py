"""A training's seeds as one agent: its rows, its leads, its cross-play, and the user's own suite of partners."""

import json

import numpy as np
import pytest

import vsagents
from network_support import row_of, save_network, save_seeds
from report_support import task_tables
from vsagents.cli import run
from vsagents.report.run import open_runs
from vsagents.report.sections.leaderboard import leaderboard
from vsagents.report.standings import standings
from vsagents.stats import intervals
from vsagents.stats.seeds import over_seeds
from vsagents.tasks.episodes.conventions import conventions
from vsagents.tasks.episodes.partners import PARTNERS

pytestmark = pytest.mark.usefixtures("no_page")
COLOURS = "battle_of_the_colors"


def test_a_folder_is_one_agent_whose_first_seed_plays_what_it_would_alone(tmp_path):
    spec = save_seeds(tmp_path / "n", "coin_dilemma")
    row, alone = (
        row_of(each, tmp_path / name, episodes=20) for name, each in (("a", spec), ("b", f"{spec}/0.safetensors"))
    )
    assert (row["seeds"], row["episodes"], alone["seeds"], "by_seed" in alone) == (3, 60, 1, False)
    assert row["by_seed"][f"{spec}/0.safetensors"].items() <= alone.items()
    assert row["score"] == pytest.approx(np.mean([each["score"] for each in row["by_seed"].values()]), abs=2e-3)
    notes = [" ".join(task_tables(vsagents.load_results(tmp_path / name))[0].notes) for name in "ab"]
    assert ["One seed" in each for each in notes] == [False, True]
    assert row_of(spec, tmp_path / "a", episodes=30) == row_of(spec, tmp_path / "c", episodes=30)


def test_another_seed_or_other_weights_are_another_agent(tmp_path):
    spec = save_seeds(tmp_path / "n", "coin_dilemma", 2)
    row_of(spec, tmp_path / "run", episodes=1)
    save_network(tmp_path / "n" / "1.safetensors", "coin_dilemma", 7)
    with pytest.raises(ValueError, match="file"):
        row_of(spec, tmp_path / "run", episodes=1)
    with pytest.raises(ValueError, match="one network at a time"):
        row_of(spec, tmp_path / "moves", "moves")


def test_a_lucky_seed_leads_and_its_method_does_not(tmp_path):
    """Against a player who always folds, betting earns 1 a hand and passing 0."""
    for method, habits in {"a": ("BET", "PASS", "BET"), "b": ("PASS", "BET", "PASS")}.items():
        for seed, habit in enumerate(habits):
            save_network(tmp_path / method / f"{seed}.safetensors", "kuhn_poker", seed, likes=[habit])
    found = {}
    for suffix in ("", "/0.safetensors"):
        runs = [tmp_path / f"{method}{len(suffix)}" for method in "ab"]
        for method, out in zip("ab", runs, strict=True):
            row_of(f"net:{tmp_path / method}{suffix}", out, episodes=120, partners="pushover", task="partners")
        found[suffix] = standings(open_runs(runs), PARTNERS)
    assert not found[""].games["kuhn_poker"].leads and found["/0.safetensors"].games["kuhn_poker"].leads
    assert ["‡" in str(leaderboard(each).text_rows) for each in found.values()] == [False, True]


@pytest.mark.parametrize(("seeds", "apart"), [(2, 1), (3, 0), (3, 0.3), (5, 3), (10, 1)])
def test_the_interval_holds_the_method_s_mean(seeds, apart):
    rng, held = np.random.default_rng(0), 0
    for _ in range(400):
        values = rng.normal(size=(seeds, 1)) * apart + rng.normal(size=(seeds, 10))
        _, low, high = over_seeds(intervals.estimate(values.ravel().tolist(), 1), values.mean(axis=1))
        held += low < 0 < high
    assert held / 400 >= 0.93


def test_the_gap_s_interval_holds_over_seeds():
    rng, held = np.random.default_rng(0), 0
    for _ in range(200):
        skill = rng.normal(size=5)
        returns = (skill[:, None] + skill + rng.normal(size=(5, 5)) + 3 * np.eye(5))[..., None] + rng.normal(
            size=(5, 5, 8)
        )
        (row,) = conventions(returns, {"method": list(range(5))}, 1, (-99, 99))[0].values()
        held += np.array([row.gap.low < 3 < row.gap.high, row.cross_play.low < 0 < row.cross_play.high])
    assert (held / 200 >= 0.92).all()


def test_cross_play_sets_self_play_against_cross_play(tmp_path):
    spec = save_seeds(tmp_path / "n", COLOURS)
    game = vsagents.crossplay([f"mine={spec}", "heuristic"], out=tmp_path / "run", progress=False)["crossplay"][
        "games"
    ][COLOURS]
    assert game["agents"] == ["mine/0", "mine/1", "mine/2", "heuristic"]
    means = np.array([[(cell["return"] + cell["other_return"]) / 2 for cell in row] for row in game["matrix"]])
    own, mixed = np.trace(means[:3, :3]) / 3, (means[:3, :3].sum() - np.trace(means[:3, :3])) / 6
    row, (meeting,) = game["conventions"]["mine"], game["meetings"]
    assert [row["self_play"], row["cross_play"], row["gap"]] == pytest.approx([own, mixed, own - mixed], abs=2e-3)
    assert meeting["mean"] == pytest.approx((means[3, :3].mean() + means[:3, 3].mean()) / 2, abs=2e-3)


def always_pass(seat):
    return lambda observation: "PASS"


@pytest.mark.slow
def test_a_suite_of_your_own_has_each_seed_as_a_partner_and_anchors_of_its_own(tmp_path):
    spec = save_seeds(tmp_path / "n", "kuhn_poker", 2, likes=["PASS"])
    row = row_of("oracle", tmp_path / "run", "partners", partners=[spec, "maniac", always_pass], episodes=2)
    *seeds, maniac, function = row["by_partner"].values()
    assert list(row["by_partner"])[:3] == [f"{spec}/0.safetensors", f"{spec}/1.safetensors", "maniac"]
    assert maniac["exact_reply"] and "rating" not in row
    # Random play bets half of the time, and wins the ante whenever it does.
    assert [each["anchors"]["random"]["mean"] for each in (*seeds, function)] == pytest.approx([0.5] * 3, abs=0.1)


def test_a_partner_that_was_trained_beside_is_not_held_out(tmp_path):
    spec = save_network(tmp_path / "n.safetensors", "coin_dilemma", met=["bully"])
    row = row_of(spec, tmp_path / "run", "partners", partners=["bully", "forgiving"], episodes=2)
    assert [each["held_out"] for each in row["by_partner"].values()] == [False, True]


@pytest.mark.parametrize(
    ("flags", "why"),
    [
        (["--with", "openai:m"], "hundreds of episodes"),
        (["--with", "grim", "--with", "grim"], "named twice"),
        (["--with", "grim", "--tasks", "decision"], "--with is for the partners task"),
        (["--with", "nobody"], "Unknown baseline"),
    ],
)
def test_a_suite_that_cannot_be_is_refused(tmp_path, capsys, flags, why):
    assert run(["eval", "--agent", "oracle", "--games", "coin_dilemma", "--out", str(tmp_path / "run"), *flags]) == 2
    assert why in capsys.readouterr().err and not (tmp_path / "run").exists()


def test_a_network_brings_its_game_and_the_options_that_bind_it(tmp_path):
    spec = save_network(tmp_path / "n.safetensors", "overcooked", layout="coordination_ring", start="random")
    options = row_of(spec, tmp_path / "run", episodes=1)["options"]
    assert (options["layout"], options["start"]) == ("coordination_ring", "fixed")
    assert json.loads((tmp_path / "run" / "results.json").read_text())["complete"]


def test_only_trainings_count_as_seeds_and_a_grown_folder_keeps_its_table(tmp_path, capsys):
    def rows(*agents):
        results = vsagents.crossplay(agents, out=tmp_path / "run", episodes=1, progress=False)
        return {name: row["agents"] for name, row in results["crossplay"]["games"][COLOURS]["conventions"].items()}

    spec = save_seeds(tmp_path / "n", COLOURS, 1)
    rows(spec, "random")
    save_seeds(tmp_path / "n", COLOURS, 2, first=1)
    assert rows(spec, f"{spec},deterministic=true") == {spec: 3, f"{spec},deterministic=true": 3}
    save_network(tmp_path / "n" / "early" / "0_at_1_of_4.safetensors", COLOURS, 9)
    with pytest.raises(ValueError, match="no seeds of a method"):
        row_of(f"{spec},early=true", tmp_path / "early")
    (tmp_path / "n" / "progress").mkdir()
    (tmp_path / "n" / "progress" / "3.json").touch()
    assert row_of(spec, tmp_path / "part", episodes=1)["seeds"] == 3 and "unfinished" in capsys.readouterr().err


def test_a_suite_of_your_own_is_in_no_overall_and_does_not_displace_the_game_s(tmp_path):
    for name, more in (("own", {"partners": "bluffer"}), ("usual", {})):
        row = row_of("heuristic", tmp_path / name, "partners", games="kuhn_poker", episodes=2, **more)
        assert row["in_overall"] == (name == "usual")
    assert standings(open_runs([tmp_path / "own", tmp_path / "usual"]), PARTNERS).games["kuhn_poker"].ranked == [1]


def test_a_partner_that_is_broken_or_named_again_by_another_path_gives_no_score(tmp_path):
    with pytest.raises(ValueError, match="not legal"):
        row_of("oracle", tmp_path / "a", "partners", games="kuhn_poker", partners=lambda seat: lambda _: 99, episodes=2)
    spec = save_seeds(tmp_path / "n", "kuhn_poker", 1)
    with pytest.raises(ValueError, match="named twice"):
        row_of("oracle", tmp_path / "b", "partners", partners=[spec, f"{spec}/0.safetensors"])
