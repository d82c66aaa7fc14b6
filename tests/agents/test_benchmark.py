"""The fixed benchmark: nothing in it changes under its name, and runs say whether they are of it."""

import itertools

import pytest

import vsagents
import vsenvs
from release_support import Scripted
from tools.freeze_benchmark import DRAWN, digests
from vsagents.episodes.setting import Setting
from vsagents.tasks import TASKS, benchmark, fingerprint
from vsagents.tasks.base import Source
from vsagents.tasks.questions import labels, positions
from vsagents.tasks.questions.balance import Balance
from vsenvs.games.kuhn_poker import KuhnPoker
from vsenvs.seat import action_values

pytestmark = pytest.mark.usefixtures("no_page")

ASKED = [game for game in vsenvs.GAMES if TASKS["moves"].offered(Setting.of(game).game)]


@pytest.mark.slow_for("hanabi", "overcooked", "kaz", "breakthrough", "pong", "monster_hunt", "battle_of_the_colors")
@pytest.mark.parametrize("game", vsenvs.GAMES)
def test_prompts_pictures_labels_and_anchors_are_those_of_its_name(game):
    """If this fails, undo the change, or give the benchmark a new name with tools/freeze_benchmark.py."""
    frozen = benchmark.frozen()
    unknown = {} if benchmark.drawing_versions() == frozen["drawing"] else dict.fromkeys(DRAWN)
    pinned = {part: each | unknown for part, each in frozen["parts"].items() if part.endswith(f"/{game}")}
    assert {part: each | unknown for part, each in digests(game)} == pinned


@pytest.mark.slow_for("monster_hunt")
@pytest.mark.parametrize("game", ASKED)
def test_the_shipped_labels_are_what_the_game_s_values_give(game):
    setting = Setting.of(game)
    for position in itertools.islice(positions.positions(Source(setting)), 0, 400, 100):
        seat = position.seat(setting)
        label = labels.charged(
            action_values(setting.game, seat.view, seat.legal_actions), setting.game.protocol.valuation
        )
        assert list(label.values()) == pytest.approx(list(position.offer.values.values()), abs=1e-5)


@pytest.mark.parametrize("game", ASKED)
def test_the_shipped_positions_need_no_valuing_and_give_nothing_away(game, monkeypatch):
    monkeypatch.setattr(positions, "next_batch", None)
    asked = list(itertools.islice(vsagents.questions(game, "moves", observe="none"), 400))
    marks = {"score": 0, "fault": None, "answer": None, "truth": [], "regret": 0}
    assert TASKS["moves"].summarise([each.result(marks) for each in asked], None).blind < 15


def test_the_shipped_positions_are_the_start_of_the_series():
    source = Source(Setting.of("kuhn_poker"))
    shipped = list(itertools.islice(positions.positions(source), 425))
    found = positions.next_batch(source, 0, Balance())[1]
    assert [(each.seed, each.offer) for each in found] == [(each.seed, each.offer) for each in shipped[:25]]
    assert min(each.episode for each in shipped[400:]) > max(each.episode for each in shipped[:400])


def name_in(out, agent="heuristic", **options):
    found = vsagents.evaluate(agent, "kuhn_poker", out, tasks="moves", progress=False, concurrency=1, **options)
    return found["moves"]["games"]["kuhn_poker"].get("benchmark")


def test_only_the_whole_paper_preset_at_seed_0_has_the_name(tmp_path):
    assert name_in(tmp_path / "run") is None
    assert name_in(tmp_path / "run", preset="paper") == benchmark.frozen()["name"]
    assert name_in(tmp_path / "run", samples=401) is None
    assert name_in(tmp_path / "seed", preset="paper", seed=1) is None


def test_an_edited_copy_does_not_claim_the_name(tmp_path, monkeypatch):
    assert name_in(tmp_path / "ours", Scripted(), preset="paper", observe="text") == "vs10-v1/text"
    assert name_in(tmp_path / "blind", Scripted(), preset="paper", observe="none") is None
    monkeypatch.setattr(KuhnPoker, "rules", "Bet the king.")
    monkeypatch.setattr(fingerprint, "of_play", fingerprint.of_play.__wrapped__)
    assert name_in(tmp_path / "edited", Scripted(), preset="paper", observe="text") is None
