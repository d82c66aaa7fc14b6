"""Training data holds no scene of the benchmark and no held-out partner, unless the user asks."""

import itertools
import json
import re
import shlex
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from pyarrow import parquet

import vsagents
from servers import serve
from support import game_of, made_up_anchors, with_flags
from vsagents.cli import run
from vsagents.episodes.held_out import held_out
from vsagents.episodes.setting import BENCHMARK, TRAINING, Setting, choose_settings, split_of
from vsagents.log.folder import RunFolder
from vsagents.tasks import question_tasks
from vsagents.tasks.base import SAMPLES, Source
from vsagents.tasks.questions.sampling import sampled_episodes
from vsenvs.seat import default_partner

MANUAL = (Path(__file__).parents[2] / "docs/fine-tuning.md").read_text()
SMALL = ["--episodes", "1", "--concurrency", "1"]
TEXT = {"observe": "text", "frames": 1, "history": 0, "concurrency": 1}

pytestmark = pytest.mark.usefixtures("no_page")


@pytest.fixture(autouse=True)
def own_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def command(ending, *more):
    (line,) = re.findall(rf"^vsenvs (.* {ending})$", MANUAL, re.MULTILINE)
    return with_flags(shlex.split(line), more)


def records(folder):
    return parquet.read_table(f"{folder}/data").to_pylist()


def prompts(rows):
    return {json.dumps(row["messages"][:-1]) for row in rows}


@pytest.mark.parametrize("agent", ["heuristic", "oracle"])
def test_an_export_has_no_prompt_of_the_test_split(agent):
    """Chefs from other starts fall into step with those of the benchmark."""
    episodes = {"games": "overcooked", "episodes": 6, "concurrency": 1}
    vsagents.export_dataset("test", agent=agent, split="test", games="overcooked", episodes=1, **TEXT)
    vsagents.evaluate(agent, out="run", split="train", **episodes)
    tested = prompts(records("test"))
    for name, source in (("fresh", episodes | {"agent": agent}), ("of_run", {"run": "run"})):
        vsagents.export_dataset(f"{name}_all", allow_test=True, **TEXT | source)
        manifest, everything = vsagents.export_dataset(name, **TEXT | source), records(f"{name}_all")
        assert prompts(everything) & tested and not prompts(records(name)) & tested
        assert records(name) == [row for row in everything if not row["in_benchmark"]] != []
        assert manifest["benchmark_records_left_out"] == len(everything) - manifest["records"]


def test_a_game_with_too_few_scenes_is_named_and_the_others_are_exported(capsys):
    flags = ["--games", "kuhn_poker,coin_dilemma", "--observe", "text", *SMALL]
    assert run(command("data/episodes", *flags)) == 0
    assert {row["game"] for row in records("data/episodes")} == {"coin_dilemma"}
    assert "Too few scenes lie outside the benchmark in kuhn_poker (decision)." in capsys.readouterr().out
    with pytest.raises(ValueError, match=r"Too few scenes .* overcooked"):
        vsagents.export_dataset("fixed", games="overcooked", game_options={"start": "fixed"}, episodes=1, **TEXT)


def scenes(game, task, count, **options):
    asked = itertools.islice(vsagents.questions(game, task, **options), count)
    return {question.source.setting.game.text(question.subject.view) for question in asked}


def test_training_questions_are_about_no_scene_of_any_of_the_benchmark_s_tasks():
    tested = {each for task in ("perception", "reasoning") for each in scenes("tic_tac_toe", task, SAMPLES["paper"])}
    for task in ("perception", "reasoning"):
        assert scenes("tic_tac_toe", task, 50, split="train", allow_test=True) & tested
        assert not scenes("tic_tac_toe", task, 50, split="train") & tested
    for task in ("moves", "perception", "reasoning", "false_belief"):
        with pytest.raises(ValueError, match=rf"Too few scenes .* kuhn_poker \({task}\)"):
            scenes("kuhn_poker", task, 50, split="train")


def test_options_that_leave_a_scene_as_it_is_do_not_hide_it():
    options = {"games": "overcooked", "episodes": 1, "game_options": {"start": "fixed", "auto_cook": True}}
    vsagents.export_dataset("data", agent="random", allow_test=True, **TEXT | options)
    assert records("data")[0]["in_benchmark"]


def test_no_team_behind_the_questions_has_a_held_out_partner(setting):
    game = game_of(setting)
    protocol = game.protocol
    teams = [*protocol.valuation.teams, *protocol.perception.teams, *protocol.prediction.teams]
    assert not held_out(game) & {"oracle", "heuristic", default_partner(game), *itertools.chain(*teams)}


def test_a_user_s_held_out_partner_plays_in_no_training_question_under_any_name(stones, monkeypatch):
    baselines = stones().baselines
    monkeypatch.setattr(stones, "baselines", baselines | {"twin": baselines["heuristic"]})
    source = Source(Setting.of("stones"))
    for purpose, team in ((BENCHMARK, ("twin", "oracle")), (TRAINING, ("random", "oracle"))):
        assert next(sampled_episodes(replace(source, purpose=purpose), "", {("twin", "oracle"): 1})).team == team
    with pytest.raises(ValueError, match="twin is held out"):
        vsagents.Matches("stones", 1, others="twin")


def test_a_held_out_partner_is_refused_in_training_unless_it_is_allowed():
    for make in (partial(vsagents.Matches, "coin_dilemma", 1), partial(vsagents.Match, "coin_dilemma", split="train")):
        with pytest.raises(ValueError, match="bully is held out"):
            make(others="bully")
        assert make(others="bully", allow_test=True) and make(others="grim")
    assert vsagents.Match("coin_dilemma", others="bully").to_move


def test_a_run_s_episodes_beside_a_held_out_partner_are_left_out():
    options = {"tasks": "partners", "episodes": 1, "split": "train", "concurrency": 1}
    vsagents.evaluate("heuristic", "coin_dilemma", "run", partners=["grim", "bully"], **options)
    manifest = vsagents.export_dataset("data", run="run", **TEXT)
    assert (manifest["held_out_episodes"], manifest["parts"][0]["episodes"]) == (1, 1)
    assert vsagents.export_dataset("all", run="run", allow_test=True, **TEXT)["parts"][0]["episodes"] == 2


@pytest.mark.parametrize("task", list(question_tasks()))
def test_questions_do_not_depend_on_who_the_agent_plays_against(task, monkeypatch, tmp_path):
    """With `against` the agent takes each seat in turn, where this protocol gives it the first alone."""
    setting = Setting.of("kuhn_poker")
    monkeypatch.setattr(type(setting.game), "protocol", replace(setting.game.protocol, seats=(0,)))

    def asked(against):
        monkeypatch.setenv("VSENVS_CACHE", str(tmp_path / f"cache-{against}"))
        units = question_tasks()[task].units(Source(replace(setting, against=against), seed=1))
        return [(question.subject, question.answer) for question in itertools.islice(units, 20)]

    assert asked("heuristic") == asked(None)


def test_the_recipe_trains_and_tests_on_other_seeds_and_kitchens(monkeypatch):
    monkeypatch.setattr("vsagents.tasks.episodes.decision.anchors_for", lambda *_: made_up_anchors())
    short = [*SMALL, "--game-option", "horizon=3"]
    assert run(command("data/kitchens", *short)) == 0
    with serve() as server:
        assert run(command("runs/tuned", *short, "--agent", server.spec())) == 0
    (part,) = json.loads(Path("data/kitchens/manifest.json").read_text())["parts"]
    rows, tested = records("data/kitchens"), RunFolder.open(Path("runs/tuned")).episode("decision/overcooked", 0).header
    assert len(rows) == 6 and (part["options"]["split"], split_of(rows[0]["seed"])) == ("train", "train")
    assert (tested.options["split"], split_of(tested.seed)) == ("test", "test")
    assert tested.looks["player_0"] == {"theme": "varied"}


@pytest.mark.parametrize("split", ["train", "test"])
def test_a_split_reaches_the_game_unless_its_option_is_given(split):
    assert vsagents.Match("overcooked", layout="generated", split=split)._episode.game.split == split
    question = next(vsagents.questions("overcooked", "perception", layout="generated", split=split))
    assert question.source.setting.game.split == split
    (setting,) = choose_settings(["overcooked"], {"layout": "generated", "split": "train"}, split)
    assert setting.game.split == "train"
    assert choose_settings(["overcooked"], {}, split)[0].standard == (split == "test")
    assert choose_settings(["overcooked"], {"start": "fixed"}, split)[0].standard
