"""`vsenvs report`, `vsagents.write_report`, and the page that every run gets."""

import csv
import json
import re
import shutil
from html.parser import HTMLParser

import numpy as np
import pytest
from PIL import Image, ImageSequence

import vsagents
import vsenvs
from report_support import Scripted, journal
from report_support import replay_units as units
from vsagents.cli import run as vsenvs_command
from vsagents.report import writing

KUHN = {"games": "kuhn_poker", "episodes": 4, "progress": False, "concurrency": 1}


def command(*arguments):
    return vsenvs_command([str(each) for each in arguments])


def rewrite(run, part, change):
    lines = change(journal(run, part, 0))
    (run / "units" / part / "00000.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def test_eval_prints_where_its_report_is(tmp_path, capsys):
    assert command("eval", "--agent", "random", "--games", "kuhn_poker", "--episodes", 2, "--out", tmp_path) == 0
    assert f"Report: {tmp_path / 'report.html'}" in capsys.readouterr().out
    assert "Decision: random" in (tmp_path / "report.html").read_text()


def test_an_unfinished_run_has_a_report_until_it_has_a_whole_one(tmp_path):
    vsagents.evaluate(Scripted(), out=tmp_path, max_calls=2, **KUHN)
    assert "Unfinished: " in (tmp_path / "report.html").read_text()
    vsagents.evaluate(Scripted(), out=tmp_path, **KUHN)
    assert "Unfinished: " not in (tmp_path / "report.html").read_text()
    assert len(units(tmp_path / "report.html", "decision")[0]) == 4


def test_a_run_that_ends_in_an_error_has_a_report_with_what_was_paid_for(tmp_path, capsys):
    class Failing(Scripted):
        left = 3

        def complete(self, request):
            self.left -= 1
            if self.left < 0:
                raise vsagents.ModelError("No quota.")
            return super().complete(request)

    with pytest.raises(vsagents.ModelError):
        vsagents.evaluate(Failing(), "coin_dilemma", tmp_path, progress=False)
    assert "report.html" in capsys.readouterr().err
    entries, (unit,) = units(tmp_path / "report.html", "decision")
    assert entries[0]["outcome"] == "unfinished"
    assert [[len(panel.get("calls", [])) for panel in panels] for panels in unit["moments"]] == [[1, 1], [1, 0]]


def test_a_report_that_fails_does_not_fail_the_run(tmp_path, monkeypatch, capsys):
    vsagents.evaluate("random", out=tmp_path, **KUHN)
    monkeypatch.setattr(writing, "write_replay", lambda *_: 1 / 0)
    assert vsagents.evaluate("random", out=tmp_path, **KUHN | {"episodes": 6})["complete"]
    assert "The run is saved, but its report could not be written" in capsys.readouterr().err
    assert json.loads((tmp_path / "results.json").read_text())["units"]["finished"] == 6
    assert not (tmp_path / "report.html").exists()


def test_crossplay_and_mementos_write_reports(runs, mementos_run):
    assert "Cross-play in coin_dilemma" in (runs / "crossplay" / "report.html").read_text()
    assert "F1 for objects" in (mementos_run / "report.html").read_text()


def test_the_page_has_every_section_and_no_markup_from_a_run(runs, mementos_run, tmp_path):
    folders = [runs / "model", runs / "oracle", runs / "crossplay", mementos_run]
    page, tags = vsagents.write_report(folders, tmp_path / "new" / "all.html").read_text(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    assert re.findall("<h2>(.*)</h2>", page) == [
        *("Decision", "Perception", "Strategic reasoning", "On the paper&#39;s scale", "Cross-play", "Mementos"),
        *("Social behaviour", "Failures", "Probes", "Tokens and cost", "Settings", "Replay"),
    ]
    assert sum(tag == "script" and not attributes for tag, attributes in tags) == 5
    assert {attributes["src"][:23] for _, attributes in tags if "src" in attributes} == {"data:image/jpeg;base64,"}
    assert "{{ 7*7 }}" in page


def test_the_tables_hold_the_figures_of_the_results(runs, tmp_path, capsys):
    assert command("report", runs / "oracle", runs / "random", "--out", tmp_path / "tables.CSV") == 0
    assert "difference from oracle" in capsys.readouterr().out
    rows = list(csv.reader((tmp_path / "tables.CSV").read_text().splitlines()))
    both = [vsagents.load_results(runs / name)["decision"]["games"]["kuhn_poker"] for name in ("oracle", "random")]
    figures = [row[key] for row in both for key in ("score", "low", "high")]
    game, *cells = rows[rows.index(["Decision, side by side"]) + 2]
    assert (game, list(map(float, cells))) == ("kuhn_poker", figures)
    titles = [before[0] for before, row in zip([["-"], *rows], [*rows, []], strict=True) if len(before) == 1 < len(row)]
    for ending in ("md", "tex"):
        text = vsagents.write_report([runs / "oracle", runs / "random"], tmp_path / f"tables.{ending}").read_text()
        assert len(titles) > 10
        assert all(title in text.replace("\\", "") for title in titles[1:])


def test_cost_by_part_adds_up_to_the_run(runs, tmp_path):
    rows = list(csv.reader(vsagents.write_report(runs / "model", tmp_path / "t.csv").read_text().splitlines()))
    parts = [row for row in rows if len(row) == 6 and re.fullmatch(r"\w+/\w+", row[0])]
    usage = vsagents.load_results(runs / "model")["usage"]
    assert sum(int(row[1]) for row in parts) == usage["calls"]
    assert sum(float(row[5]) for row in parts) == pytest.approx(usage["cost"], abs=0.01)


def test_runs_of_one_name_are_told_apart(runs, copy, capsys):
    other = copy("random")
    assert command("report", runs / "random", other.rename(other.with_name("again"))) == 0
    assert {"(again)", "(random)"} <= set(capsys.readouterr().out.split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--out", "a.docx"], "Choose from: .html"),
        (["--out", "."], "is a folder"),
        (["--out", "a.html", "--episode", "kuhn_poker/0"], "are for a GIF"),
        (["--out", "a.csv", "--draw", "5"], "is for a page"),
        (["--out", "a.html", "--draw", "-1"], "whole number"),
        (["--seat", "player_0"], "Name it with --out"),
        (["--out", "a.gif"], "Choose an episode"),
        (["--out", "a.gif", "--episode", "kuhn_poker/7"], "from 0 to 2"),
        (["--out", "a.gif", "--episode", "perception/kuhn_poker/0"], "Unknown part with episodes"),
        (["--out", "a.gif", "--episode", "kuhn_poker/0", "--seat", "player_9"], "Unknown seat"),
        (["nowhere"], "not a run folder"),
    ],
)
def test_a_wrong_call_is_named_and_writes_nothing(runs, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert command("report", runs / "oracle", *arguments) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("linked", [False, True])
def test_a_folder_of_the_users_is_never_emptied(runs, tmp_path, linked):
    own = tmp_path / ("notes" if linked else "a_replay")
    own.mkdir()
    (own / "notes.txt").write_text("mine")
    if linked:
        (own / ".vsenvs-replay").touch()
        (tmp_path / "a_replay").symlink_to(own)
    with pytest.raises(ValueError, match="in the way"):
        vsagents.write_report(runs / "random", tmp_path / "a.html")
    assert (own / "notes.txt").read_text() == "mine"


def test_no_picture_is_taken_from_outside_the_run(copy, tmp_path):
    run, secret = copy("model"), tmp_path / "secret.png"
    secret.write_bytes(b"secret")
    link = f"pictures/aa/{'a' * 24}.png"
    (run / link).parent.mkdir(exist_ok=True)
    (run / link).symlink_to(secret)
    files = ["../secret.png", str(secret), "pictures/../../secret.png", link]
    parts = [{"type": "picture", "file": file} for file in files]
    messages = [{"role": "user", "content": [*parts, {"type": "image_url", "image_url": {"url": secret.as_uri()}}]}]
    rewrite(run, "perception/kuhn_poker", lambda lines: [line | {"messages": messages} for line in lines[:2]])
    for page in (run / "report.html", tmp_path / "out" / "a.html"):
        unit = units(vsagents.write_report(run, page), "perception/kuhn_poker")[1][0]
        (message,) = unit["moments"][0][0]["calls"][0]["messages"]
        assert [type(part) for part in message["parts"]] == [int] * 5
    assert all(file.read_bytes() != b"secret" for file in (tmp_path / "out").rglob("*.png"))


def test_no_journal_is_read_from_outside_the_run(runs, copy):
    run = copy("random")
    plan = json.loads((run / "run.json").read_text())
    (run / "run.json").write_text(json.dumps(plan | {"parts": {"../../other": plan["parts"]["decision/kuhn_poker"]}}))
    with pytest.raises(ValueError, match="part"):
        vsagents.write_report(run, run / "a.html")
    (run / "run.json").write_text(json.dumps(plan))
    shutil.rmtree(run / "units" / "decision")
    (run / "units" / "decision").symlink_to(runs / "random" / "units" / "decision")
    with pytest.raises(ValueError, match="leads out of its run folder"):
        vsagents.write_report(run, run / "a.html")


def test_a_later_step_replaces_an_earlier_one(runs, copy):
    run, part = copy("oracle"), "decision/coin_dilemma"
    rewrite(
        run, part, lambda lines: [lines[0], lines[3] | {"actions": {"player_0": "?"}, "rewards": [9, 9]}, *lines[1:]]
    )
    page = vsagents.write_report(run, run / "report.html")
    assert units(page, part)[1] == units(runs / "oracle" / "report.html", part)[1]


@pytest.mark.parametrize("change", [{"version": "gone-v0"}, {"seed": 1}])
def test_an_episode_that_does_not_play_as_recorded_is_not_drawn(copy, change):
    run, part = copy("oracle"), "decision/coin_dilemma"
    rewrite(run, part, lambda lines: [lines[0] | change, *lines[1:]])
    first, second, _ = units(vsagents.write_report(run, run / "report.html"), part)[1]
    assert "cannot be drawn" in first["note"]
    assert not any("drawn" in panel for panels in first["moments"] for panel in panels)
    assert "drawn" in second["moments"][0][0]
    with pytest.raises(ValueError, match=r"Unknown game|as it was recorded"):
        vsagents.write_report(run, run / "a.gif", episode="coin_dilemma/0")


@pytest.mark.parametrize(("draw", "episodes", "questions"), [(None, 2, 4), (0, 0, 0), (1, 1, 1), (1000, 3, 6)])
def test_drawing_is_bounded(runs, tmp_path, draw, episodes, questions):
    page = vsagents.write_report(runs / "oracle", tmp_path / "a.html", draw=draw)
    for part, key, count in (("decision", "drawn", episodes), ("perception", "pictures", questions)):
        found = units(page, f"{part}/coin_dilemma")[1]
        assert [key in unit["moments"][0][0] for unit in found] == [place < count for place in range(len(found))]
        assert all("--draw" in unit["note"] for unit in found[count:])


@pytest.mark.parametrize(("draw", "drawn"), [(100, [1, 1, 1, 1]), (2, [1, 1, 0, 0])])
def test_the_pairs_of_a_game_share_its_drawing(runs, tmp_path, draw, drawn):
    page = vsagents.write_report(runs / "crossplay", tmp_path / "a.html", draw=draw)
    parts = json.loads((runs / "crossplay" / "run.json").read_text())["parts"]
    assert [sum("drawn" in unit["moments"][0][0] for unit in units(page, part)[1]) for part in parts] == drawn


@pytest.mark.parametrize("seat", [None, "player_1"])
def test_a_gif_shows_the_episode(runs, tmp_path, seat):
    about, *steps, _ = journal(runs / "oracle", "decision/coin_dilemma", 1)
    env = vsenvs.make("coin_dilemma", render_mode="rgb_array")
    observations, _ = env.reset(seed=about["seed"])
    file = vsagents.write_report(runs / "oracle", tmp_path / "a.gif", episode="Coin Dilemma/1", seat=seat)
    with Image.open(file) as gif:
        for frame, step in zip(ImageSequence.Iterator(gif), [*steps, None], strict=True):
            expected = observations[seat]["image"] if seat else env.render()
            assert np.abs(np.asarray(frame.convert("RGB"), np.int16) - expected).max() <= 24
            if step:
                observations = env.step(step["actions"])[0]
        assert gif.info["loop"] == 0
