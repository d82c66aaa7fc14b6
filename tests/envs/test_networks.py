"""Saved networks: their files, their draws, the seats that they can take, and those that ship."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import safetensors.numpy

import vsagents
import vsenvs
from network_support import save_network, save_seeds
from tools.train_networks import PROXIES, SHIPPED
from vsagents.anchors.series import Series
from vsagents.anchors.store import shipped_anchors, shipped_suite
from vsagents.episodes.setting import Setting, self_play
from vsenvs import networks
from vsenvs.games.base import LEARNED
from vsenvs.networks import load_networks
from vsenvs.registry import registered

FILES = sorted(Path(vsenvs.__file__).parent.glob("games/*/data/networks/*/*"))
SAMPLE = Path(__file__).parents[1] / "data" / "networks_format_1"
WITH_CONVENTIONS = [(each.game, each.options) for each in SHIPPED if each.name == "learned_1"]


def test_moves_are_drawn_by_the_softmax_of_the_legal_logits(tmp_path):
    save_network(tmp_path / "n.safetensors", "overcooked")
    (network,), seen = load_networks(tmp_path / "n.safetensors"), np.random.default_rng(0).random(61) / 4
    (first, _), (last, _) = network.layers
    mask, lots = np.array([1, 0, 1, 1, 0, 1]), np.append(np.arange(0, 1, 1e-4), 1 - 2**-53)
    odds = np.exp(np.maximum(seen @ first, 0) @ last)[:6] * mask
    for precise in (True, False):
        drawn = network.choose(np.tile(seen, (len(lots), 1)).astype("f"), np.tile(mask, (len(lots), 1)), lots, precise)
        assert mask[drawn].all() and np.bincount(drawn) / len(lots) == pytest.approx(odds / odds.sum(), abs=1e-3)


def test_it_samples_from_the_seat_s_generator_unless_told_not_to(tmp_path):
    spec, env = save_network(tmp_path / "n.safetensors", "overcooked"), vsenvs.make("overcooked")

    def moves(spec, seed):
        vsagents.play(env, dict.fromkeys(env.possible_agents, spec), seed)
        return env.unwrapped._episode.actions

    assert moves(spec, 0) == moves(spec, 0) != moves(spec, 1)
    assert moves(f"{spec},deterministic=true", 0) == moves(f"{spec},deterministic=true", 1)


def test_another_game_or_other_options_are_refused(tmp_path):
    spec = save_network(tmp_path / "n.safetensors", "overcooked")
    for game, options, why in (
        ("overcooked_classic", {}, "trained on Overcooked, so it cannot play Overcooked Classic"),
        ("overcooked", {"horizon": 60}, "horizon=50, not horizon=60.*strict=false"),
        ("overcooked", {"layout": "coordination_ring"}, "does not fit.*layout=cramped_room"),
    ):
        with pytest.raises(ValueError, match=why):
            vsagents.make(spec, vsenvs.make(game, **options), "player_0")
        with pytest.raises(ValueError, match=why):
            vsenvs.make_vec(game, 2, others=spec, **options)
    assert vsagents.make(spec, vsenvs.make("overcooked", start="random", rewards="sparse"), "player_0")
    assert vsagents.make(f"{spec},strict=false", vsenvs.make("overcooked", horizon=60), "player_0")


def changed(file, about=None, **arrays):
    with safetensors.safe_open(file, "numpy") as opened:
        metadata = {"vsenvs": json.dumps(json.loads(opened.metadata()["vsenvs"]) | (about or {}))}
    return safetensors.numpy.save(safetensors.numpy.load_file(file) | arrays, metadata)


@pytest.mark.parametrize(
    ("damage", "why"),
    [
        (lambda file: b"", "damaged"),
        (lambda file: file.read_bytes()[:-9], "damaged"),
        (lambda file: pickle.dumps({"weights": 1}), "damaged"),
        (lambda file: safetensors.numpy.save({"weight": np.zeros(3)}), "not a network that vsenvs train saved"),
        (lambda file: changed(file, {"format": 2}), "newer vsenvs"),
        (lambda file: changed(file, **{"1.bias": np.full(3, np.nan, np.float16)}), "not a number"),
        (lambda file: changed(file, **{"1.weight": np.zeros((5, 3), np.float16)}), "do not fit"),
    ],
)
def test_a_bad_file_is_named(tmp_path, damage, why):
    save_network(file := tmp_path / "n.safetensors", "kuhn_poker")
    assert load_networks(file)
    file.write_bytes(damage(file))
    with pytest.raises(ValueError, match=rf"n\.safetensors.*{why}"):
        load_networks(file)


def test_a_folder_holds_seeds_in_order_and_no_copy_of_one(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="no finished network"):
        load_networks(tmp_path)
    save_seeds(tmp_path, "kuhn_poker", first=9)
    save_network(tmp_path / "early" / "9_at_1_of_4.safetensors", "kuhn_poker", 1)
    assert [each.about.seed for each in load_networks(tmp_path, early=True)] == [9, 10, 11, 1]
    assert len(load_networks(tmp_path)) == 3
    (tmp_path / "12.safetensors").write_bytes(changed(tmp_path / "9.safetensors", {"seed": 12}))
    with pytest.raises(ValueError, match=r"12\.safetensors is a copy of .*9\.safetensors"):
        load_networks(tmp_path)
    monkeypatch.setattr(networks, "MOST_SEEDS", 3)
    with pytest.raises(ValueError, match="the limit is 3"):
        load_networks(tmp_path)


@pytest.mark.parametrize("game", ["kuhn_poker", "looped_poker"])
def test_each_seed_is_a_partner_in_a_batch_and_they_share_its_weight(tmp_path, game):
    for seed, likes in enumerate(("BET", "PASS")):
        save_network(tmp_path / f"{seed}.safetensors", "kuhn_poker", seed, likes=[likes])
    envs = vsenvs.make_vec(game, 1000, others=f"net:{tmp_path}")
    envs.set_others([f"net:{tmp_path}", "oracle"], weights=[1, 1])
    partners = envs.reset(seed=0)[1]["others"][:, 1]
    assert np.bincount(partners) / 1000 == pytest.approx([0.25, 0.25, 0.5], abs=0.05)
    _, rewards, _, _, info = envs.step(["BET"] * 1000)
    assert set(rewards[partners == 1]) == {1} and set(rewards[partners == 0]) == {-2, 2}
    assert (info["rewards"] == np.stack([rewards, -rewards], axis=1)).all()


def test_it_is_a_partner_through_gymnasium_and_batch_policy(tmp_path):
    spec = save_network(tmp_path / "n.safetensors", "kuhn_poker", likes=["PASS"])
    env = gymnasium.make("vsenvs/KuhnPoker-v0", others=spec)
    envs = vsenvs.make_vec("kuhn_poker", 8, others=vsagents.batch_policy(f"{spec},deterministic=true"))
    env.reset(seed=0), envs.reset(seed=0)
    assert env.step(1)[1] == 1 and set(pickle.loads(pickle.dumps(envs)).step(["BET"] * 8)[1]) == {1}
    with pytest.raises(ValueError, match="batch_policy"):
        vsenvs.make_vec("kuhn_poker", 8, others=f"{spec},deterministic=true")


def test_the_sample_of_format_1_still_plays_as_it_did():
    (network,) = load_networks(SAMPLE)
    assert (network.about.format, network.about.game) == (networks.FORMAT, "kuhn_poker-v0")
    row = np.eye(8, dtype=np.float32)
    assert network.choose(row, np.ones((8, 2)), np.full(8, 0.5)).tolist() == [0, 0, 0, 0, 1, 0, 0, 0]


def test_what_ships_is_small_and_has_its_command():
    assert sum(file.stat().st_size for file in FILES) < 5_000_000
    assert sorted(each.file for each in (*SHIPPED, *PROXIES)) == FILES


@pytest.mark.parametrize("name", registered())
def test_every_game_has_a_learned_player_that_reads_only_its_view(name):
    game = Setting.of(name).game
    learned = game.baselines["learned"]
    for _, episode in zip(range(30), self_play(game, ["learned"] * len(game.seats), seed=0), strict=False):
        for seat in episode.to_move:
            direct = learned.network.move(episode.state.features(seat), episode.mask(seat), np.random.default_rng(0))
            assert learned(episode.state.view(seat), np.random.default_rng(0)) == direct


@pytest.mark.parametrize("name", ["hanabi", "overcooked", "overcooked_classic", "coin_dilemma", "monster_hunt"])
def test_a_learned_player_is_strong(name):
    series = Series.in_protocol(setting := Setting.of(name), "learned")
    assert shipped_anchors(setting).normalised(np.mean(series.scored(series.returns(range(200))))) > 88


@pytest.mark.slow_for("overcooked_classic")
@pytest.mark.parametrize(("name", "options"), WITH_CONVENTIONS)
def test_a_learned_partner_met_no_held_out_one_and_its_best_response_is_no_worse_than_its_twin(name, options):
    setting = Setting.of(name, **options)
    held_out = {each.name for each in setting.game.protocol.partners if each.held_out}
    for partner in (each for each in setting.game.protocol.partners if each in LEARNED):
        assert not held_out & {*setting.game.baselines[partner.name].network.about.met}
        assert partner.name in setting.game.baselines[partner.reply].network.about.met
        twins = Series.beside(setting, partner.name, 0, partner.name).returns(range(100))
        assert shipped_suite(setting)[partner.name].scale().oracle.mean > 0.96 * twins.mean()


def test_no_recipe_names_a_held_out_partner():
    for protocol in (Setting.of(each.game, **each.options).game.protocol for each in SHIPPED):
        named = {protocol.recipe.teacher, *protocol.recipe.opponents}
        assert not named & {each.name for each in protocol.partners if each.held_out}


def test_a_network_plays_without_torch():
    code = "import sys, vsenvs; e = vsenvs.make_vec('kuhn_poker', 2, others='learned'); e.reset(); e.step([0, 0]); "
    subprocess.run([sys.executable, "-c", code + "assert 'torch' not in sys.modules"], check=True)
