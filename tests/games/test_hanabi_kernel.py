"""Hanabi's compiled rules, held to OpenSpiel."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from kernel_support import Twins
from support import quick_and_full
from vsenvs.compiled import ArrayState
from vsenvs.games.hanabi import Hanabi, TinyHanabi
from vsenvs.games.hanabi.kernel.shuffle import shake_128
from vsenvs.games.hanabi.rules import HINTS

GAMES = [*map(Hanabi, range(2, 6)), TinyHanabi()]
SEEDS = [
    0,
    1,
    255,
    256,
    2**32,
    2**63,
    2**64 - 1,
    *np.random.default_rng(0).integers(2**64, size=300, dtype="u8").tolist(),
]
PEOPLE = Path(__file__).parents[3] / "shared" / "data" / "hanabi_people.jsonl"


@pytest.mark.parametrize("words", [1, 21, 22, 50])
def test_shake_gives_what_hashlib_does(words):
    for seed in SEEDS:
        digest = shake_128(np.uint64(seed), words)[:words].astype("<u8").tobytes()
        assert digest == hashlib.shake_128(seed.to_bytes(8)).digest(8 * words)


@pytest.mark.parametrize("game", [Hanabi(), TinyHanabi()], ids=str)
def test_each_seed_keeps_its_deck_under_any_chosen_cards(game):
    state, variant, rng = ArrayState(game), game.variant, np.random.default_rng(0)
    for turn, seed in enumerate(SEEDS):
        top = rng.permutation(variant.cards)[: turn % 2 * rng.integers(len(variant.cards) + 1)].tolist()
        rest = list(variant.cards)
        for card in top:
            rest.remove(card)
        keys = np.frombuffer(hashlib.shake_128(seed.to_bytes(8)).digest(8 * len(rest)), "<u8")
        state.reset(seed, deck=list(map(variant.card_name, top)) if turn % 2 else None)
        assert state.record.deck[: len(variant.cards)].tolist() == top + [rest[at] for at in keys.argsort()]


@quick_and_full("episodes", 40, 400)
@pytest.mark.parametrize("game", GAMES, ids=str)
def test_random_episodes_are_the_engines(game, episodes):
    twins = Twins(game)
    for seed in range(episodes):
        twins.play(seed, views=seed < episodes / 20)


@pytest.mark.quick_for("Hanabi(players=2)", "TinyHanabi()")
@pytest.mark.parametrize("game", GAMES, ids=str)
def test_skilled_episodes_are_the_engines(game):
    twins, teams = Twins(game), ("heuristic", "careful", "oracle")
    returns = [twins.play(seed, teams[seed % 3], views=seed < 3)[0] for seed in range(45)]
    assert max(returns) == len(game.variant.copies)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_the_slowest_game_fits_the_table(game):
    def stall(state, seat):
        return state.legal(seat)[-1] if state.view(seat).hints else 0

    twins = Twins(game)
    twins.play(0, stall)
    assert game.kernel.longest - HINTS <= twins.kernel.record.steps <= game.kernel.longest
    assert game.kernel.longest <= len(twins.kernel.record.actions)


@pytest.mark.skipif(not PEOPLE.exists(), reason="The people's games do not come with the repository.")
def test_games_of_people_are_the_engines():
    game, records = Hanabi(), [json.loads(line) for line in PEOPLE.read_text().splitlines() if '"deck"' in line]
    twins = Twins(game)
    assert len(records) > 10
    for record in records:
        actions = map(game.action_names.index, record["actions"])
        twins.play(0, lambda state, seat, actions=actions: next(actions), {"deck": record["deck"]}, views=False)
        assert next(actions, None) is None and twins.kernel.events()["firework"] == record["fireworks"]
