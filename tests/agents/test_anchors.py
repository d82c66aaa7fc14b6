"""If one of these fails after a change to a baseline, run `vsenvs anchors --games NAME --save`."""

import importlib.util
import os
from dataclasses import replace

import pytest

from vsagents.anchors import measuring, store
from vsagents.anchors.series import Series
from vsagents.episodes.setting import Setting
from vsagents.log.identity import chosen_options
from vsagents.runner import executors
from vsenvs.registry import registered


def shipped():
    for default in map(Setting.of, registered()):
        for setting in store.shipped_settings(default):
            label = "-".join([setting.name, *map(str, chosen_options(setting.id, setting.game.options).values())])
            lacks = label == "pong-2" and not importlib.util.find_spec("multi_agent_ale_py")
            yield pytest.param(setting, id=label, marks=[pytest.mark.skipif(lacks, reason="needs the pong2 extra")])


@pytest.mark.parametrize("name", registered())
def test_every_game_ships_anchors_for_its_defaults(name):
    assert store.shipped_anchors(Setting.of(name))


@pytest.mark.parametrize("shipping", list(shipped()))
def test_a_shipped_anchor_is_precise_and_still_matches_its_policy(shipping):
    scale = store.shipped_anchors(shipping)
    for baseline in measuring.BASELINES:
        anchor = getattr(scale, baseline)
        assert anchor.error < 0.01 * scale.span
        if anchor.exact:
            assert getattr(measuring.measure(shipping), baseline) == anchor
        else:
            assert list(map(Series.in_protocol(shipping, baseline).trace, range(len(anchor.first)))) == anchor.first


def test_another_setting_is_measured_once_and_never_borrowed(tmp_path, monkeypatch):
    monkeypatch.setenv("VSENVS_CACHE", str(tmp_path))
    usual = Setting.of("coin_dilemma")
    protocol = replace(usual.game.protocol, anchor_episodes=40)
    monkeypatch.setattr(type(usual.game), "protocol", protocol)
    monkeypatch.setattr(measuring, "PRECISION", 0.001)
    robbed = store.anchors_for(replace(usual, against="nearest_coin"))
    assert robbed.oracle.mean < store.anchors_for(usual).oracle.mean - 5
    assert robbed.oracle.episodes == 200, "short of the precision, it plays on to its limit"
    monkeypatch.setattr(measuring, "measure", lambda *_: pytest.fail("measured twice"))
    assert store.anchors_for(replace(usual, against="nearest_coin")) == robbed


@pytest.mark.slow
def test_long_work_moves_to_other_processes_with_the_same_results(monkeypatch):
    series = Series.in_protocol(Setting.of("kuhn_poker"), "oracle")
    expected = series.returns(range(20))
    monkeypatch.setattr(executors, "_WORTH_PROCESSES", -1)
    monkeypatch.setattr(executors.loky, "cpu_count", lambda: 2)
    assert series.returns(range(20)).tolist() == expected.tolist()
    assert os.getpid() not in executors.on_all_cores(os.getpid, [()])
