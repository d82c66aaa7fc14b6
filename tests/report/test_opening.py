"""What the page opens on, and where its links and menus lead."""

import base64
import html
import io
import json
import re
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest
from PIL import Image

import vsagents
import vsenvs
from network_support import save_seeds
from report_support import Scripted, journal, replay_parts, replay_units
from vsagents.cli import run as command
from vsagents.episodes.setting import Setting
from vsagents.report.contents import compare_runs, contents
from vsagents.report.run import open_runs
from vsagents.report.sections.leaderboard import leaderboard
from vsagents.report.sections.why import why_section
from vsagents.report.standings import standings
from vsagents.tasks import DECISION
from vsagents.training.folder import Point, Progress, SeedFiles, claim

QUIET = {"progress": False, "concurrency": 1}


def top(page):
    return html.unescape(page.read_text().partition("<header>")[2].partition("</header>")[0])


def in_sight(page):
    """The words and figures that are neither folded nor in a script or a picture."""
    body = page.read_text().partition("<body>")[2]
    return re.sub(r"<(details|script|svg)\b.*?</\1>|<[^>]*>", " ", body, flags=re.DOTALL)


def links(text):
    return [unquote(each) for each in re.findall(r'href="#replay=([^"]*)"', text)]


def sections_of(*folders):
    runs = open_runs(folders)
    return {section.title: section for section in contents(runs, compare_runs(runs))}


def test_each_game_has_a_picture_from_the_run_and_its_score_is_said_once(runs):
    page, found = runs / "oracle" / "report.html", vsagents.load_results(runs / "oracle")["decision"]
    assert [each for each in links(top(page)) if each.endswith(",0,0")] == [
        f"0,decision/{g},0,0" for g in found["games"]
    ]
    for row in (found["games"]["coin_dilemma"], found["overall"]):
        interval = f"{row['low']:z.1f} to {row['high']:z.1f}"
        assert interval in top(page) and in_sight(page).count(interval) == 1
    about, *steps, _ = journal(runs / "oracle", "decision/coin_dilemma", 0)
    env = vsenvs.make("coin_dilemma", render_mode="rgb_array")
    env.reset(seed=about["seed"])
    cover = Image.open(io.BytesIO(base64.b64decode(re.findall(r'jpeg;base64,([^"]*)', top(page))[1])))
    errors = []
    for step in steps[:40]:
        errors.append(np.abs(np.asarray(Image.fromarray(env.render()).resize(cover.size), int) - cover).mean())
        env.step(step["actions"])
    assert np.argmin(errors) == 30


def test_a_run_of_questions_or_descriptions_has_its_stored_picture(mementos_run, tmp_path):
    vsagents.evaluate(Scripted(), "kuhn_poker", tmp_path, tasks="perception", samples=1, **QUIET)
    assert all(top(run / "report.html").count("<img") == 1 for run in (tmp_path, mementos_run))
    for picture in (tmp_path / "pictures").rglob("*.png"):
        picture.write_bytes(picture.read_bytes()[:60])
    shown = top(vsagents.write_report(tmp_path, tmp_path / "report.html"))
    assert "<img" not in shown and links(shown) == ["0,perception/kuhn_poker"]


def test_several_runs_open_on_their_ranking(runs):
    section = sections_of(runs / "model", runs / "oracle")["Decision"]
    overall = vsagents.load_results(runs / "oracle")["decision"]["overall"]
    assert (section.headlines[0].name, section.headlines[0].figure.value) == ("oracle", overall["score"])
    assert all(each.remark.startswith("Rank ") for each in section.headlines)
    assert [score.link.run for score in section.cards[1].scores] == [1, 0]


@pytest.mark.parametrize("setting", [{"games": "tic_tac_toe"}, {"games": "coin_dilemma", "talk": 9}])
def test_runs_with_no_overall_are_ranked_on_what_they_share(tmp_path, setting):
    for agent in ("random", "oracle"):
        vsagents.evaluate(agent, out=tmp_path / agent, episodes=4, **setting, **QUIET)
    table = leaderboard(standings(open_runs([tmp_path / "random", tmp_path / "oracle"]), DECISION))
    assert [row[0] for row in table.rows] == ["oracle", "random"] and table.columns[-2:] == ["Mean, 1 game", "Rank"]


def test_the_worst_partner_is_named_and_each_partner_is_in_the_menu_and_drawn(tmp_path):
    found = vsagents.evaluate("heuristic", "coin_dilemma", tmp_path, tasks="partners", episodes=1, **QUIET)
    row, page = found["partners"]["games"]["coin_dilemma"], tmp_path / "report.html"
    habits = {each.name: each.about for each in Setting.of("coin_dilemma").game.protocol.partners}
    worst = row["worst_partner"]
    assert f"Worst beside {worst} ({row['worst']:z.1f}). {habits[worst]}" in top(page)
    assert f"0,partners/coin_dilemma,{list(habits).index(worst)},0" in links(top(page))
    for (name, habit), entry, unit in zip(habits.items(), *replay_units(page, "partners"), strict=True):
        assert entry["outcome"].startswith(f"beside {name}, ") and unit["note"] == f"{name}: {habit}"
        assert "drawn" in unit["moments"][0][0]


def test_crossplay_says_who_won_and_names_a_tie_and_its_cells_lead_to_their_pairs(tmp_path):
    agents = {"ann": "oracle", "bob": "random"}
    results = vsagents.crossplay(agents, "tic_tac_toe", tmp_path, episodes=2, **QUIET)
    page = tmp_path / "report.html"
    parts = {each["title"]: each["name"] for each in replay_parts(page)}
    part = parts["tic_tac_toe: ann against bob"]
    entries, units = replay_units(page, part)
    assert "ann won as player_0" in [entry["outcome"] for entry in entries]
    assert [panel["who"] for panel in units[0]["moments"][0]] == ["ann", "bob"]
    assert replay_units(page, parts["tic_tac_toe: ann against ann"])[0][0]["outcome"] == "a draw"
    assert sections_of(tmp_path)["Cross-play"].tables[0].links[0, 2].part == part
    assert f"0,{part}" in links(page.read_text().partition("</header>")[2]) and "tied" not in top(page)
    (run,) = open_runs([tmp_path])
    ratings = run.results.crossplay.games["tic_tac_toe"].ratings
    assert list(ratings) == list(results["crossplay"]["games"]["tic_tac_toe"]["ratings"]) == ["ann", "bob"]
    ratings["bob"] = ratings["ann"]
    assert "ann and bob are tied" in contents([run], {})[0].cards[0].note


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """Two episodes are finished, and the third stopped at its limit of calls."""
    run = tmp_path_factory.mktemp("reviewed")
    vsagents.evaluate(Scripted(flaw=9), "coin_dilemma", run, episodes=3, observe="none", max_calls=280, **QUIET)
    tables = {table.title.partition(":")[0]: table for table in why_section(open_runs([run], why=True)).tables}
    return vsagents.write_report(run, run / "why.html", why=True, draw=1), tables


def test_the_menu_and_the_table_count_the_same_blunders(reviewed):
    page, tables = reviewed
    entries, _ = replay_units(page, "decision")
    assert [entry["finished"] for entry in entries] == [True, True, False] and entries[2]["blunders"]
    assert len(set(entries[0]["blunders"])) < len(entries[0]["blunders"]), "both seats blunder in some step"
    assert replay_parts(page)[0]["counts"][2] == tables["Regret"].rows[0][-1].value


def test_an_unfinished_game_has_no_score_and_the_banner_says_what_will_finish_it(reviewed):
    page, tables = reviewed
    assert not any("Score" in table.columns for table in tables.values()) and "<svg" not in top(page)
    assert "with a higher --max-calls" in top(page)


def test_a_costly_move_leads_to_its_picture_and_an_invalid_one_says_what_it_is_charged(reviewed):
    page, tables = reviewed
    _, units = replay_units(page, "decision")
    costliest = tables["Costliest moves"]
    assert any(link.index for link in costliest.links.values()), "one lies beyond the steps that are drawn anyway"
    for (row, _), link in costliest.links.items():
        assert f"0,{link.part},{link.index},{link.step}" in links(page.read_text())
        (panel,) = (each for each in units[link.index]["moments"][link.step] if each["title"] == costliest.rows[row][3])
        assert "drawn" in panel and panel["action"] == costliest.rows[row][4]
    invalid = [panel["invalid"] for panels in units[0]["moments"] for panel in panels if "invalid" in panel]
    assert invalid and all("regret of random play" in each for each in invalid)


def test_a_study_opens_on_its_conditions(tmp_path):
    study = Path(__file__).parents[1] / "data/study_format_1"
    shown = top(vsagents.write_report(study, tmp_path / "a.html"))
    conditions = vsagents.load_results(study)["study"]["conditions"]
    assert re.findall('alt="Replay (.*?)"', shown) == list(conditions)
    assert all(f"{each['mean']:.2f}" in shown for row in conditions.values() for each in row["measures"].values())


@pytest.fixture
def trained(tmp_path):
    """The folder of a training of three seeds, and a fourth that is under way."""
    (folder := tmp_path / "nets").mkdir()
    claim(folder, {"version": "kuhn_poker-v0"})
    save_seeds(folder, "kuhn_poker")
    for seed in range(4):
        curve = [Point(10 * step, 0.0, seed + step / 1000) for step in range(1, 501)]
        SeedFiles(folder, seed).show(Progress(curve=curve))
    return folder


def test_a_network_s_report_has_each_seed_and_its_curve(trained, tmp_path):
    row = vsagents.evaluate(f"net:{trained}", "kuhn_poker", tmp_path / "run", episodes=4, **QUIET)["decision"]["games"]
    page = (tmp_path / "run" / "report.html").read_text()
    seeds, curves = map(json.loads, re.findall(r'<script type="application/json">(.*)</script>', page)[:2])
    scores = [each["score"] for each in row["kuhn_poker"]["by_seed"].values()]
    assert [point["value"] for point in seeds["series"][0]["points"]] == scores
    assert [(len(points) <= 200, points[-1]) for _, points in curves["curves"]] == [
        (True, [5000, seed + 0.5]) for seed in range(4)
    ]
    again = vsagents.write_report(tmp_path / "run", tmp_path / "again.html").read_text()
    assert "<h2>Training" not in again, (
        "a stored run may be from elsewhere, so its path to the networks is not followed"
    )


def test_a_training_s_folder_can_be_reported(trained, tmp_path, capsys):
    assert command(["report", str(trained), "--out", str(tmp_path / "a.html")]) == 0
    assert re.search(r"2 +2\.50 .*\n3 \(unfinished\) +3\.50", capsys.readouterr().out)
    assert "<h2>Training" in (tmp_path / "a.html").read_text()
    assert command(["report", str(trained), "--out", str(tmp_path / "a.gif")]) == 2
    (trained / "training.json").write_text("[]")
    assert command(["report", str(trained)]) == 2 and "damaged" in capsys.readouterr().err
