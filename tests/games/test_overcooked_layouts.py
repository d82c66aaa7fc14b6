"""Overcooked's layouts: as text, in a list, and generated."""

import json

import numpy as np
import pytest

import vsenvs
from support import finish, quick_and_full, walk
from vsenvs.games.overcooked import Overcooked
from vsenvs.games.overcooked.kernel import laid_out
from vsenvs.games.overcooked.kernel.generator import is_held_out
from vsenvs.games.overcooked.kernel.kitchen import FAR, steps_to_face
from vsenvs.games.overcooked.rules.layouts import FLOOR, LAYOUTS, layout_named

OWN = "XXPXXX/O..1.O/X0...X/XDXXSX"
FILE = """{
    "grid":  \"""XXPXXX
                O  2 O
                X1   X
                XDXXSX\""",  # Größe: 6 x 4
    "start_all_orders" : [{"ingredients" : ["onion", "onion", "onion"]}],
    "rew_shaping_params": None
}"""
JAXMARL = {
    "height": 4,
    "width": 6,
    "wall_idx": np.array([0, 1, 2, 3, 4, 5, 6, 11, 12, 17, 18, 19, 20, 21, 22, 23]),
    "agent_idx": np.array([13, 9]),
    "goal_idx": np.array([22]),
    "plate_pile_idx": np.array([19]),
    "onion_pile_idx": np.array([6, 11]),
    "pot_idx": np.array([2]),
}
SNAKE = "XXOXXXXXXXXPXX/X0..........1X/XXXXXXXXXXXX.X/XXXXXXXXXXXX.X/X............X/XXSXXXXXXXXDXX"
"""Its lower corridor runs from cell 63 to cell 64, where a set of cells has the end of a word."""
LARGEST = "/".join(
    [
        "XXXXXXXXXXXXXXXX",
        "X0.............X",
        *["X.XXXXX..XXXXX.X", "X..............X"] * 5,
        "X.......O.P....X",
        "X.......D......P",
        "X.............1S",
        "XXXXXXXXXXXXXPPX",
    ]
)


def kitchens(copies, **options):
    envs = vsenvs.make_vec("overcooked", copies, **options)
    envs.reset(seed=0)
    return [view.kitchen for view in envs.unwrapped._engine.spectate()]


@pytest.mark.parametrize(
    "typed",
    [
        OWN.lower(),
        OWN.replace("/", "\r\n") + "\r\n",
        "\ufeff" + OWN.replace("/", " / ") + "/",
        OWN.replace("/", "\\n"),
        "\n    XXPXXX\n    O  2 O\n\n\tX1   X  \n    XDXXSX\n",
        "X X P X X X\nO . . 1 . O\nX 0 . . . X\nX D X X S X",
        OWN.split("/"),
        [OWN],
        (OWN.split("/"), OWN),
        [list(row) for row in OWN.split("/")],
        np.array([list(row) for row in OWN.split("/")]),
        FILE,
        {"grid": OWN.split("/"), "start_bonus_orders": []},
        [{"grid": OWN}, JAXMARL],
    ],
)
def test_a_layout_reads_alike_however_it_is_typed(typed):
    assert Overcooked(typed) == Overcooked(OWN) and Overcooked(typed).layout == OWN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [FILE, json.dumps({"grid": OWN, "rew_shaping_params": None}), OWN.replace("/", "\n")])
def test_a_file_reads_as_its_kitchen_and_the_options_keep_no_path(tmp_path, text, encoding):
    (file := tmp_path / "own.layout").write_text(text, encoding, newline="\r\n")
    assert Overcooked(file).options == Overcooked(str(file)).options == Overcooked(OWN).options
    assert Overcooked([file, "cramped_room"]).layout == (OWN, "cramped_room")


def test_code_in_a_file_is_not_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    (file := tmp_path / "own.layout").write_text(FILE.replace("None", code), "utf-8")
    with pytest.raises(ValueError, match=r"own\.layout: .* never run"):
        Overcooked(file)
    assert not (tmp_path / "ran").exists()


def test_rules_in_a_file_are_not_dropped_in_silence():
    with pytest.warns(UserWarning, match="not its recipe_times"):
        assert Overcooked({"grid": OWN, "recipe_times": [100]}) == Overcooked(OWN)


@pytest.mark.parametrize("onions", "O0")
def test_in_a_grid_of_jaxmarl_x_is_the_hatch(onions):
    grid = "\nWWPWW\nOA AO\nW   W\nWBWXW\n".replace("O", onions)
    assert Overcooked(grid).layout == Overcooked(grid.split("\n")[1:]).layout == "XXPXX/O0.1O/X...X/XDXSX"


def test_the_text_of_a_named_layout_is_that_layout():
    assert Overcooked("XXPXX\n  O  2O\n  X1  X\n  XDXSX") == Overcooked("Cramped Room") == Overcooked()


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ("XXPXX/O..1O/X0..XX/XDXSX", "Row y=2 .* has 6 cells, where others have 5"),
        ("XXPX/O..1O/X0..X/XDXSX", "Row y=0 .* has 4 cells, where others have 5"),
        ("XXPXX/T..1O/X0..X/XDXSX", "Row y=1 .* has 'T' at x=0.* no tomatoes"),
        ("WWPWW/O0.1O/W...W/WBWXW", "has 'W' at x=0.* JaxMARL's signs"),
        ("WWPWW/0A A1/W   R/WBWXW", "no ingredient or recipe but onions"),
        (FILE[:-1], "no whole dict"),
        ("{" * 5000, "no whole dict"),
        ({"rows": OWN}, "under 'grid'"),
        (JAXMARL | {"agent_idx": [9]}, "with two agents"),
        (JAXMARL | {"pot_idx": [24]}, "within its width and height"),
        ("kitchens/missing.layout", "missing.layout cannot be read: No such file"),
        ("XXPXX/O..1./X0..X/XDXSX", "Row y=1 .* floor on the kitchen's edge, at x=4"),
        ("XXPXX/O...O/X0..X/XDXSX", "This one has 0 in row y=2"),
        ("XXPXX/O.21O/X0..X/XDXSX", "with 0 and 1, or with 1 and 2"),
        ("XXXXX/O..1O/X0..X/XDXSX", "has no pot"),
        ("XXPXX/O..1O/X0..X/XDXXS", r"Neither chef can reach the serving hatch at \(4, 3\)"),
        ("XXXXPX/O0XX1S/XXXXDX", "No onion can reach a pot"),
        ("XXXXPX/D0XX1S/XXXXOX", "No dish can reach a pot"),
        ("XXXXPX/S0XX1D/XXXXOX", "No soup can reach a serving hatch"),
        ("XPPPPPPPPPX/O0.......1S/XDXXXXXXXXX", "9 pots, and the most is 8"),
        (LARGEST + "/" + "X" * 16, "from 3 to 16 rows.* not 17"),
        ("X" * 17 + "/X" * 2, "Row y=0 .* 17 cells, and the most is 16"),
        ("X/" * 10**6, "at most 16 x 16"),
        ("XXPXX", "from 3 to 16 rows"),
        ("", "Unknown layout"),
        ("generate", "Did you mean 'generated'"),
        (None, "a name, or text"),
        ([], "from 1 to 256"),
        (["cramped_room", "XXPXX/O..1O/X0..X/XDXXX"], r"In layout\[1\]: .* no serving hatch"),
        (["cramped_room", "generated"], "cannot be one of a list"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_layout_is_refused_with_its_cause(layout, message):
    with pytest.raises(ValueError, match=message):
        vsenvs.make("overcooked", layout=layout)


@pytest.mark.parametrize("layout", [LARGEST, SNAKE])
def test_ways_through_a_large_kitchen_are_those_of_a_plain_search(layout):
    kitchen, state = layout_named(layout), laid_out(layout, Overcooked().settings)[0]
    rng, floor = np.random.default_rng(0), kitchen.cells(FLOOR)
    for start, blocked in rng.choice(floor, (12, 2)).tolist():
        steps = {(start, 0): 0}
        for cell, facing in (poses := list(steps)):
            for move, step in enumerate(kitchen.ahead):
                end = cell + step if cell + step in floor else cell
                if end != blocked and (end, move) not in steps:
                    steps[end, move] = steps[cell, facing] + 1
                    poses.append((end, move))
        faced = {cell + kitchen.ahead[facing]: count for (cell, facing), count in reversed(steps.items())}
        for target in kitchen.tiles.keys() - floor:
            assert steps_to_face(state, blocked, start, 0, target) == faced.get(target, FAR)


@pytest.mark.slow
def test_the_largest_kitchen_is_cooked_in_and_drawn():
    game = Overcooked(LARGEST, horizon=80)
    oracle, heuristic = finish(game, "oracle"), finish(game, "heuristic")
    assert oracle.returns[0] >= heuristic.returns[0] and heuristic.state.events()["soup_served"] > 0
    view = heuristic.state.view(0)
    assert len(view.pots) == 4 and "pot_4_status" in game.protocol.perception.truth(view)
    assert game.picture(view).shape[:2] == game.image_size and max(game.image_size) <= 1024
    assert game.thumbnail(view, (16, 16)).shape == (16, 16, 3)
    assert len({len(line) for line in game.text(view).splitlines()[2:19]}) == 1


@pytest.mark.parametrize(
    "layout",
    ["XXXPX/O.X1X/D0X.X/X.X.X/XXXSX", "XPXXX/O0X1S/D.X.X/XXXXX", "XPXDX/O0X1X/X.X.S/XXXXX", "XOXXX/X0P1S/XXXDX"],
)
def test_the_heuristic_passes_whatever_the_other_room_lacks(layout):
    assert finish(Overcooked(layout, horizon=200), "heuristic").state.events()["soup_served"] >= 5


def test_a_list_deals_each_layout_at_one_size():
    names = [*LAYOUTS, OWN]
    dealt = kitchens(600, layout=names)
    for name in names:
        assert 70 < dealt.count(layout_named(name).padded(9, 5)) < 130
    assert Overcooked(names).vector_layout == Overcooked("generated").vector_layout


@pytest.mark.slow
@pytest.mark.parametrize("obs", ["vector", "pixels"])
def test_a_batch_of_listed_kitchens_plays_what_single_environments_do(obs):
    options = {"layout": ["forced_coordination", OWN], "start": "random", "obs": obs, "image_size": (40, 48)}
    envs = vsenvs.make_vec("overcooked", 6, **options)
    observed, _ = envs.reset(seed=list(range(6)))
    singles = [vsenvs.make("overcooked", **options) for _ in range(6)]
    seen = [env.reset(seed=seed)[0] for seed, env in enumerate(singles)]
    for _ in range(40):
        assert np.array_equal(observed, [each for seats in seen for each in seats.values()])
        actions = envs.baseline_actions("heuristic")
        observed = envs.step(actions)[0]
        moves = zip(singles, actions.reshape(6, 2).tolist(), strict=True)
        seen = [env.step(dict(zip(env.agents, move, strict=True)))[0] for env, move in moves]


def shape_of(kitchen):
    """The same for a kitchen and its mirror images and rotations, wherever it lies and the chefs start."""
    grid = np.array([list(row) for row in kitchen.rows])
    ys, xs = np.nonzero(grid != "X")
    grid = grid[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]
    return min("/".join(map("".join, np.rot90(side, turns))) for side in (grid, grid.T) for turns in range(4))


def test_the_splits_share_no_kitchen():

    for split in ("train", "test"):
        dealt = kitchens(300, layout="generated", split=split)
        assert len(set(map(shape_of, dealt))) > 290
        # Two samples would hardly ever meet by chance, so each image of a kitchen is asked which split it is in.
        for kitchen in dealt[:40]:
            grid = np.array([list(row) for row in kitchen.name.split("/")])
            for image in (np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)):
                stations = tuple(np.uint64(sum(1 << np.flatnonzero(image == sign))) for sign in "PODS")
                assert is_held_out(stations, image.shape[1]) == (split == "test")


@quick_and_full("count", 30, 150)
def test_every_generated_kitchen_is_served_in_and_some_need_passing(count):
    dealt = kitchens(count, layout="generated") + kitchens(count, layout="generated", split="test")
    assert 0.2 < np.mean([each.room(0) != each.room(1) for each in dealt]) < 0.45
    for kitchen in dealt:
        game = Overcooked(kitchen.name, rewards="sparse")
        tries = [("heuristic", 0), ("heuristic", 1), ("oracle", 0)]
        assert any(finish(game, team, seed).returns[0] >= 20 for team, seed in tries), kitchen.name
    for kitchen in [each for each in dealt if each.room(0) != each.room(1)][:20]:
        passed = False
        for episode in walk(Overcooked(kitchen.name, rewards="sparse"), "heuristic"):
            passed |= bool(episode.state.view(0).lying)
            assert passed or not episode.returns[0]


def test_only_generated_kitchens_have_a_split():
    assert Overcooked(split="test") == Overcooked() and Overcooked("generated", split="test") != Overcooked("generated")
    assert vsenvs.make("overcooked", split="test")._observer.split == "test"
