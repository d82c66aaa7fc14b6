"""If one of these fails after a change to a baseline, run `vsenvs anchors --partners --games NAME --save`."""

import importlib
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from support import is_installed
from vsagents.anchors import measuring, store, suite
from vsagents.anchors.series import Series
from vsagents.cli import run
from vsagents.episodes import batched
from vsagents.episodes.setting import Setting
from vsagents.log.identity import chosen_options
from vsagents.policies.baseline import BaselineAgent
from vsenvs import registry
from vsenvs.registry import registered


def shipped():
    for default in map(Setting.of, registered()):
        for setting in store.shipped_settings(default, partners=True):
            label = "-".join([setting.name, *map(str, chosen_options(setting.id, setting.game.options).values())])
            skip = pytest.mark.skipif(not is_installed(label.replace("-", "_")), reason="needs the pong2 extra")
            yield pytest.param(setting, id=label, marks=skip)


def stale(setting):
    """What no longer fits the baselines that it was measured with."""
    beside, ladder = store.shipped_suite(setting), store.shipped_ladder(setting)
    if not beside:
        return ["the suite"]
    found = []
    for name, each in beside.items():
        for player, by_seat in (("random", each.random), (each.reply_name, each.reply)):
            for seat, played in enumerate(by_seat):
                pairing = Series.beside(setting, player, seat, name)
                expected = pairing.expected()
                if pairing.trace(0) != played.trace or (
                    expected is not None and abs(expected[0, seat] - played.mean) > 1e-6
                ):
                    found.append(f"{player} beside {name}")
    if suite.rungs(setting.game) and (not ladder or ladder.traces != measuring.ladder_traces(setting)):
        found.append("the ladder")
    return found


def test_every_game_with_partners_ships_their_anchors():
    having = [setting for setting in map(Setting.of, registered()) if suite.has_suite(setting.game)]
    assert [setting.name for setting in having if not store.shipped_suite(setting)] == []


@pytest.mark.quick_for("kuhn_poker", "tic_tac_toe", "tiny_hanabi", "overcooked")
@pytest.mark.parametrize("shipping", list(shipped()))
def test_shipped_anchors_are_apart_and_still_match_their_policies(shipping):
    assert stale(shipping) == []
    assert [name for name, each in store.shipped_suite(shipping).items() if not each.scale().usable] == []


def test_a_user_s_game_ships_its_own_and_a_changed_baseline_shows(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "examples/own_game.py", tmp_path / "shipping.py")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_entries", dict(registry._entries))
    monkeypatch.setattr("vsenvs.register", lambda *arguments: None)
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(measuring, "_MOST_RANDOM", 1)
    monkeypatch.setitem(sys.modules, "shipping", module := importlib.import_module("shipping"))
    monkeypatch.setattr(module.Stones, "protocol", replace(module.Stones.protocol, anchor_episodes=60))
    assert run(["anchors", "--partners", "--games", "shipping:Stones", "--save"]) == 0
    assert [file.name for file in tmp_path.glob("*.json")] == ["partners.json"]
    setting, other = Setting.of("stones"), Setting.of("stones", most=6)
    assert stale(setting) == [] and stale(other) == ["the suite"]

    def beside_all(setting):
        return {name: store.anchors_beside(setting, BaselineAgent(name)) for name in suite.rungs(setting.game)}

    measured = beside_all(other)
    assert measured != store.shipped_suite(setting)
    with monkeypatch.context() as patch:
        patch.setattr(measuring, "measure_partner", lambda *_: pytest.fail("measured twice"))
        assert beside_all(other) == measured and beside_all(setting) == store.shipped_suite(setting)

    monkeypatch.setattr(module, "greedy", lambda view, rng: 0)
    assert {"oracle beside heuristic", "the ladder"} <= set(stale(setting))


def test_measured_anchors_agree_with_exact_ones_and_are_precise(monkeypatch):
    """Kuhn poker is dealt its starts in turn, and these episodes are played in the batch."""
    setting = Setting.of("kuhn_poker")
    partner = setting.game.protocol.partners[0]
    exact = measuring.measure_partner(setting, partner)
    monkeypatch.setattr(Series, "expected", lambda self: None)
    measured = measuring.measure_partner(setting, partner)
    for known, played in zip(exact.random + exact.reply, measured.random + measured.reply, strict=True):
        assert known.error == 0 < played.error <= measuring.PARTNER_PRECISION * measured.scale().span
        assert abs(played.mean - known.mean) < 3 * played.error and played.partner_mean == -played.mean


def test_a_batch_earns_what_single_episodes_do(monkeypatch):
    pairing = Series.beside(Setting.of("kuhn_poker"), "random", 0, "loose")
    alone = pairing.returns(range(12))
    monkeypatch.setattr(batched, "_WORTH_A_BATCH", 1)
    monkeypatch.setattr(Series, "_play", None)
    assert pairing.returns(range(12)).tolist() == alone.tolist() and np.ptp(alone[:, 0]) > 0
