"""People in the classic kitchens: their return, their proxies, and the experiment that uses those."""

import functools
import json
import os
import re
from pathlib import Path

import pytest

from support import example
from tools import human_proxies
from tools.train_networks import PROXIES
from vsagents.cli import run
from vsagents.episodes.setting import Setting
from vsenvs.games.overcooked.rules.layouts import LAYOUTS
from vsenvs.networks import load_networks

GAME = human_proxies.GAME
BESIDE = Path(__file__).parents[3] / "shared" / "data" / "overcooked_people.jsonl"
FILE = Path(os.environ.get("VSENVS_OVERCOOKED_PEOPLE", BESIDE))
needs_games = pytest.mark.skipif(not FILE.exists(), reason="needs the games of Carroll et al., which do not ship")
each_proxy = pytest.mark.parametrize("proxy", PROXIES, ids=lambda each: f"{each.options['layout']}-{each.name}")


def trials_in(layout):
    return [each for each in human_proxies.read_trials(FILE) if each.layout == layout]


@functools.cache
def moves(layout, split):
    return human_proxies.moves_of([each for each in trials_in(layout) if each.split == split])


@pytest.mark.slow
@each_proxy
def test_a_proxy_is_a_partner_and_two_earn_within_a_third_of_people(proxy):
    setting = Setting.of(GAME, **proxy.options)
    protocol = setting.game.protocol
    assert {each.name: each.held_out for each in protocol.partners}[proxy.name] == (proxy.arguments["split"] == "test")
    assert human_proxies.pair_return(setting, proxy.file) == pytest.approx(protocol.people_return, rel=1 / 3)


@needs_games
@pytest.mark.parametrize("layout", LAYOUTS)
def test_people_s_return_is_that_of_their_games(layout):
    declared = Setting.of(GAME, layout=layout).game.protocol.people_return
    assert declared == round(human_proxies.people_return(trials_in(layout)), 1)


@needs_games
@each_proxy
def test_a_proxy_predicts_unseen_games_better_than_the_actions_frequencies_do(proxy):
    layout, split = proxy.options["layout"], proxy.arguments["split"]
    shown, unseen = moves(layout, split), moves(layout, "test" if split == "train" else "train")
    loss = human_proxies.loss_of(load_networks(proxy.file)[0], unseen)
    assert loss < human_proxies.frequencies_loss(shown, unseen) - 0.25


def test_a_game_that_does_not_replay_is_refused():
    trial = human_proxies.Trial("cramped_room", ["XXPXX", "O  2O", "X1  X", "XDXSX"], "train", 2, [], ["U.", "RI"])
    assert human_proxies.moves_of([trial]).actions.tolist() == [0, 2, 4, 5]
    with pytest.raises(ValueError, match="does not play out"):
        human_proxies.moves_of([trial._replace(served=[1])])


@pytest.mark.parametrize(
    "options",
    [{"horizon": 200}, {"cook_time": 10}, {"rewards": "shaped"}, {"start": "random"}, {"layout": "XPXX/O01S/XDXX"}],
    ids=str,
)
def test_other_options_have_no_people(options):
    assert Setting.of(GAME, **options).game.protocol.people_return is None


def test_people_s_return_stands_beside_the_score_of_their_setting_alone(tmp_path):
    command = f"eval --agent heuristic --games overcooked,{GAME} --episodes 2 --out"
    assert run([*command.split(), str(tmp_path)]) == 0
    rows = json.loads((tmp_path / "results.json").read_text())["decision"]["games"]
    assert rows[GAME]["people_return"] == 120.5 and "people_return" not in rows["overcooked"]
    shown = (tmp_path / "report.html").read_text()
    assert f"return in {GAME} is 120.5, a score of 46" in shown and "Carroll" in shown


@pytest.mark.heavy
def test_the_experiment_of_carroll_runs(tmp_path):
    pytest.importorskip("torch")
    tiny = "--kitchens cramped_room --seeds 2 --steps 20000 --episodes 4"
    lines = example("people_as_partners.py", *tiny.split(), "--out", tmp_path)
    for line, (method, met) in zip(lines, {"self_play": [], "with_proxy": ["human_proxy"]}.items(), strict=True):
        mean, low, high = map(int, re.fullmatch(rf"cramped_room {method}: (\d+) \((-?\d+) to (\d+)\)", line).groups())
        folder = tmp_path / "cramped_room" / method
        assert low < mean < high and [each.about.met for each in load_networks(folder / "networks")] == [met] * 2
        row = json.loads((folder / "run" / "results.json").read_text())["partners"]["games"][GAME]
        assert row["seeds"] == 2 and row["by_partner"]["human_proxy_held_out"]["held_out"]
