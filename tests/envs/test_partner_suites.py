"""What holds for the partners that a game declares."""

import itertools

import pytest

import vsenvs
from support import is_installed, walk
from vsagents.anchors.store import shipped_settings
from vsagents.episodes.setting import Setting
from vsagents.log.identity import chosen_options
from vsenvs.compiled import CompiledBaseline
from vsenvs.networks import NetworkBaseline
from vsenvs.registry import registered, resolve
from vsenvs.seat import baselines_of

GAMES = {name: resolve(name).create() for name in registered()}
FOR_TWO = [name for name, game in GAMES.items() if len(game.seats) == 2]


@pytest.mark.parametrize("name", FOR_TWO)
def test_a_suite_has_five_partners_that_run_compiled_and_some_are_held_out(name):
    partners, baselines = GAMES[name].protocol.partners, baselines_of(GAMES[name])
    assert len({each.name for each in partners}) == len(partners) >= 5
    assert 0 < sum(each.held_out for each in partners) < len(partners)
    for partner in partners:
        assert isinstance(baselines[partner.name], CompiledBaseline | NetworkBaseline | None), partner.name
        assert partner.reply in baselines and partner.about.endswith(".")
    envs = vsenvs.make_vec(name, 2, others=partners[0].name)
    envs.reset(seed=0)
    assert envs.step(envs.baseline_actions("random"))[1].shape == (2,)


def shipped():
    for setting in (each for name in registered() for each in shipped_settings(Setting.of(name), partners=True)):
        label = "_".join([setting.name, *map(str, chosen_options(setting.id, setting.game.options).values())])
        skip = pytest.mark.skipif(not is_installed(label), reason="needs the pong2 extra")
        yield pytest.param(setting.game, id=label, marks=skip)


def differ(game, one, two):
    """Whether two players ever move differently in the same place."""
    for seed, other, order in itertools.product(range(12), ("random", "heuristic"), (1, -1)):
        episodes = (walk(game, (player, other)[::order], seed) for player in (one, two))
        if any(first.actions[-1:] != second.actions[-1:] for first, second in zip(*episodes, strict=False)):
            return True
    return False


@pytest.mark.slow_for("overcooked_classic")
@pytest.mark.parametrize("game", list(shipped()))
def test_no_two_partners_play_alike_and_no_held_out_one_plays_as_a_player_in_training_data(game):
    protocol = game.protocol
    names, held_out = (
        [each.name for each in protocol.partners],
        [each.name for each in protocol.partners if each.held_out],
    )
    teams = [*protocol.valuation.teams, *protocol.perception.teams, *protocol.prediction.teams]
    others = {"oracle", "heuristic", "opponent", *itertools.chain(*teams)} - {*names}
    pairs = [*itertools.combinations(names, 2), *itertools.product(held_out, sorted(others))]
    assert held_out and [pair for pair in pairs if not differ(game, *pair)] == []


@pytest.mark.parametrize(
    ("layout", "lacking"),
    [
        ("forced_coordination", {"loader", "waiter", "passer"}),
        ("XXXXX/O0P1O/D.X.D/XSXSX", set()),
        ("XXXXX/O0P1O/D.P.D/XSXSX", {"passer"}),
        (["forced_coordination", "cramped_room"], set()),
        ("generated", set()),
    ],
)
def test_a_kitchen_has_only_the_partners_whose_habit_shows_in_it(layout, lacking):
    usual, there = (
        {each.name for each in resolve("overcooked").create(**options).protocol.partners}
        for options in ({}, {"layout": layout})
    )
    assert usual - there == lacking
