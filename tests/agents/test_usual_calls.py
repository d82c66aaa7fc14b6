"""A dry run that plays nothing expects what one that plays would."""

import json
import math
import re
import subprocess
import sys

import pytest

import vsagents
from report_support import Scripted
from tools.measure_calls import by_observation, measured, parts
from vsagents.cli import run
from vsagents.episodes.setting import AGENT, Setting
from vsagents.log.contents import is_ours
from vsagents.policies.loading import load_agent
from vsagents.tasks import TASKS
from vsagents.tasks.usual_calls import FILE, usual_calls

SHIPPED = json.loads(FILE.read_text())
QUICK = "decision/kuhn_poker-v0", "perception/tic_tac_toe-v0", "decision/mpe-v0"
MODEL = "openai:any,input_price=2,output_price=10"


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK)) for name in SHIPPED]
)
def test_the_shipped_calls_are_those_of_todays_prompts(name):
    task, game = name.split("/")
    found = (
        by_observation(TASKS[task], Setting.of(game))
        if name in QUICK
        else {"both": measured(TASKS[task], Setting.of(game), observe="both")}
    )
    assert found.items() <= SHIPPED[name].items(), "run `python -m tools.measure_calls`"


def test_every_part_ships():
    assert [name for name, _, setting in parts() if is_ours(type(setting.game).__module__)] == list(SHIPPED)


@pytest.mark.parametrize("options", [{"prompt": "cot", "persona": "selfish"}, {"theme": "bare"}])
def test_a_prompts_own_words_are_added(options):
    setting = Setting.of("kuhn_poker")
    usual = usual_calls("decision", setting, load_agent(MODEL, **options))[AGENT]
    assert usual == pytest.approx(measured(TASKS["decision"], setting, **options), abs=1)


@pytest.mark.parametrize("options", [{"frames": 3}, {"image_size": 100}, {"memory": 2}, {"history": 0}])
def test_a_prompt_that_shows_more_or_less_is_played(options):
    assert not usual_calls("decision", Setting.of("kuhn_poker"), load_agent(MODEL, **options))


def test_other_options_and_another_agent_are_played():
    def calls(**given):
        return vsagents.evaluate(MODEL, "coin_dilemma", dry_run=True, episodes=2, observe="text", **given)["calls"]

    assert (calls(), calls(game_options={"horizon": 7}), calls(against="random")) == (200, 28, 100)


def test_a_dry_run_and_the_list_compile_nothing():
    program = f"""import sys, vsagents.cli
tasks = "decision,moves,partners,perception,reasoning,probes"
assert not vsagents.cli.run(["list"])
assert not vsagents.cli.run(["eval", "--agent", "{MODEL}", "--tasks", tasks, "--dry-run"])
assert "numba" not in sys.modules"""
    shown = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert max(map(len, shown.splitlines())) <= 100


def test_the_pairs_of_a_cross_play_are_added_up(capsys):
    flags = ["--games", "coin_dilemma", "--game-option", "horizon=5", "--episodes", "2", "--dry-run"]
    assert run(["crossplay", "--agent", MODEL, "--agent", "random", *flags]) == 0
    assert re.search(r"coin_dilemma +8 +40 ", capsys.readouterr().out)


def test_no_episode_of_the_quick_preset_would_narrow_the_overall_more_in_another_game():
    """Moving a quarter of any game's money to any other gains next to nothing, short of the paper's numbers."""

    def estimate(**given):
        return vsagents.evaluate(MODEL, dry_run=True, **given)

    quick, paper = estimate(), estimate(preset="paper")["parts"]
    counts = {name.split("/")[1]: row["units"] for name, row in quick["parts"].items()}
    price = {game: quick["parts"][f"decision/{game}"]["cost_high"] / count for game, count in counts.items()}
    for giver in (game for game in counts if counts[game] > 2):
        fewer = max(1, counts[giver] // 4)
        for taker in counts.keys() - {giver}:
            more = min(
                counts[taker] + math.floor(fewer * price[giver] / price[taker]), paper[f"decision/{taker}"]["units"]
            )
            other = estimate(episodes=counts | {giver: counts[giver] - fewer, taker: more})
            assert other["overall"]["decision"]["margin"] >= quick["overall"]["decision"]["margin"] - 0.2


def twice(model, prompter):
    def policy(obs):
        model.complete(prompter.request(obs))
        return prompter.parse(model.complete(prompter.request(obs)), obs).action

    return policy


def test_a_dry_run_learns_a_scaffolds_calls_from_its_run_and_refuses_anothers_folder(tmp_path, no_page):
    def evaluate(**given):
        given = {"game_options": {"horizon": 3}, "observe": "text", "scaffold": twice, "progress": False} | given
        return vsagents.evaluate(Scripted(), "coin_dilemma", tmp_path, **given)

    before = evaluate(episodes=1, dry_run=True)
    assert (before["calls"], before["scaffold"], evaluate(episodes=1)["usage"]["calls"]) == (6, True, 12)
    assert evaluate(episodes=3, dry_run=True)["calls"] == 24
    with pytest.raises(ValueError, match="seed was 0, now 3"):
        evaluate(episodes=3, dry_run=True, seed=3)
