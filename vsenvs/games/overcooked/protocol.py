"""How Overcooked is benchmarked: what a model reports of a kitchen, and two ways of getting in the other's way.

Both mistakes are possible only while the chefs stand side by side. It is no mistake to follow a chef who is free to
leave.

The oracle's shipped plans are not proved best: in `asymmetric_advantages`, other settings of the search reach 76. Nor
are the best responses, though in the default kitchen a first plan from a search eight times as wide earned no more
beside any habit.
"""

import functools
from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from vsenvs import seeds
from vsenvs.facts import Fact, Many, Number, OneOf, Place, Scene, overlap
from vsenvs.games.overcooked.kernel import state_of
from vsenvs.games.overcooked.kernel.kitchen import CHANGING
from vsenvs.games.overcooked.kernel.steps import play
from vsenvs.games.overcooked.players import partners_for
from vsenvs.games.overcooked.rules import (
    ACTIONS,
    CLASSIC,
    DISH,
    IDLE,
    ITEMS,
    NOTHING,
    ONION,
    READY,
    RECIPE,
    SOUP,
    STAY,
    THIN_SOUP,
    Settings,
    Setup,
)
from vsenvs.games.overcooked.rules.layouts import (
    COUNTER,
    DIRECTIONS,
    DISHES,
    FLOOR,
    LAYOUTS,
    ONIONS,
    POT,
    SERVING,
    TILES,
    Layout,
    kitchens_of,
)
from vsenvs.games.overcooked.text import FACINGS, ROLES
from vsenvs.games.overcooked.values import valuation
from vsenvs.games.overcooked.view import Chef, KitchenView
from vsenvs.protocol import Perception, Prediction, Protocol
from vsenvs.recipe import Recipe

FIXTURES = {"floor": FLOOR, "pots": POT, "onion_supplies": ONIONS, "dish_supplies": DISHES, "serving_hatches": SERVING}
LYING = {
    "onions_on_counters": ONION,
    "dishes_on_counters": DISH,
    "soups_on_counters": SOUP,
    "thin_soups_on_counters": THIN_SOUP,
}
PLAYERS = ("player_0", "player_1")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")

STATUS = OneOf(
    ("idle", "cooking", "ready"),
    aliases={"empty": "idle", "wait": "cooking"} | {f"wait {steps}": "cooking" for steps in range(1, 1000)},
)
"""With the words that the picture has on a pot."""

CAVEAT = "The search is narrow, and is tuned for the five named kitchens under default rules, so better play may exist."

PEOPLE: dict[Hashable, float] = {
    "cramped_room": 120.5,
    "asymmetric_advantages": 173.5,
    "coordination_ring": 101.1,
    "forced_coordination": 109.9,
    "counter_circuit": 79.7,
}
"""What two people earned in 400 steps of the classic setting. tools/human_proxies.py computes it from their games."""
PEOPLE_NOTE = "That is the mean for each 400 steps of the longer games that Carroll et al. (2019) recorded."


def perception(kitchen: Layout, pots: int, changes: bool) -> Perception:
    """If the layout `changes`, the kitchen gives only the size, and `pots` is the most that an episode has."""
    place = Place(Number(0, kitchen.width - 1), Number(0, kitchen.height - 1))
    facts = {}
    for player, role in zip(PLAYERS, ROLES, strict=True):
        facts[f"{player}_cell"] = Fact(place, f"where {player}, {role}, stands")
        facts[f"{player}_facing"] = Fact(OneOf(FACINGS), f"the way that {player} faces")
        facts[f"{player}_holds"] = Fact(OneOf(ITEMS, aliases={"none": ITEMS[0]}), f"what {player} holds")
    for index in range(pots):
        pot, words = f"pot_{index + 1}", "the pot" if pots == 1 else f"the {ORDINALS[index]} pot"
        facts[f"{pot}_onions"] = Fact(Number(0, RECIPE), f"the onions in {words}")
        about = f"what {words} is doing; an empty pot is idle, and one that says wait is cooking"
        facts[f"{pot}_status"] = Fact(STATUS, about)
    for key, item in LYING.items():
        facts[key] = Fact(Many(place, 2), f"every counter with one {ITEMS[item]} on it")
    for key, tile in FIXTURES.items():
        about = "every floor cell, with a chef on it or not" if tile == FLOOR else f"every {TILES[tile]}"
        facts[key] = Fact(Many(place, len(kitchen.cells(tile)) or 2), about)
    return Perception(
        facts,
        functools.partial(truth, pots),
        functools.partial(score, changes),
        functools.partial(paper_score, kitchen),
        teams=(("sloppy", "sloppy"), ("heuristic", "random"), ("random", "heuristic")),
        note="A cell is [x, y], as the axes label it. Pots are counted in reading order: by row, then from the left."
        + " For a pot that this kitchen lacks, give 0 onions and idle." * (changes and pots > 1),
        nudge=nudge,
    )


def truth(pots: int, view: KitchenView) -> Scene:
    scene: dict[str, Hashable] = {}
    xy = view.kitchen.xy
    for player, chef in zip(PLAYERS, view.chefs, strict=True):
        scene[f"{player}_cell"] = xy(chef.cell)
        scene[f"{player}_facing"] = FACINGS[chef.facing]
        scene[f"{player}_holds"] = ITEMS[chef.holds]
    contents = [(pot.onions, pot.status) for pot in view.pots] + [(0, "idle")] * (pots - len(view.pots))
    for number, content in enumerate(contents, 1):
        scene[f"pot_{number}_onions"], scene[f"pot_{number}_status"] = content
    for key, kind in LYING.items():
        scene[key] = tuple(sorted(xy(cell) for cell, item in view.lying if item == kind))
    for key, tile in FIXTURES.items():
        scene[key] = tuple(sorted(map(xy, view.kitchen.cells(tile))))
    return scene


def _pieces(scene: Scene, changes: bool) -> list[Hashable]:
    """All that changes between scenes, leaving out empty hands, empty pots and idleness."""
    pieces: list[Hashable] = []
    for key, value in scene.items():
        if key in LYING or (changes and key in FIXTURES and key != "floor"):
            pieces += [(key, place) for place in value]
        elif key not in FIXTURES and value not in ("nothing", 0, "idle"):
            pieces.append((key, value))
    return pieces


def score(changes: bool, scene: Scene, answer: Scene) -> float:
    return overlap(_pieces(scene, changes), _pieces(answer, changes))


def _occupant(scene: Scene, place: tuple[int, int]) -> list[str]:
    """The chef in a cell, else its tile. A cell that is in no list is a counter, if the floor was reported."""
    chefs = [player for player in PLAYERS if scene.get(f"{player}_cell") == place]
    tiles = [TILES[tile] for key, tile in FIXTURES.items() if place in scene.get(key, ())]
    return chefs or tiles or ([TILES[COUNTER]] if scene.get("floor") else [])


def paper_score(kitchen: Layout, scene: Scene, answer: Scene) -> float:
    places = [kitchen.xy(cell) for cell in kitchen.tiles]
    return sum(_occupant(scene, place) == _occupant(answer, place) for place in places) / len(places)


def nudge(view: KitchenView, rng: np.random.Generator) -> KitchenView:
    """A chef turned, or moved to a free cell beside it."""
    seat = int(rng.integers(2))
    chef, other = view.chefs[seat], view.chefs[1 - seat]
    turned = [chef._replace(facing=facing) for facing in range(DIRECTIONS) if facing != chef.facing]
    beside = [chef.cell + step for step in view.kitchen.ahead]
    moved = [chef._replace(cell=cell) for cell in beside if view.kitchen.tiles[cell] == FLOOR and cell != other.cell]
    chef = seeds.pick(rng, moved if moved and rng.random() < 0.5 else turned)
    return replace(view, chefs=(chef, other) if seat == 0 else (other, chef))


def mistakes(view: KitchenView, action: int) -> dict[str, bool]:
    """Both are open only while the chefs stand side by side. To follow a chef who is free to leave is neither."""
    kitchen, own, other = view.kitchen, view.chefs[view.seat or 0], view.chefs[1 - (view.seat or 0)]
    if other.cell - own.cell not in kitchen.ahead:
        return {}
    goal = own.cell + kitchen.ahead[action] if action < STAY else own.cell
    wanted, found = _stations(view, other), {}
    if other.holds != NOTHING and other.cell + kitchen.ahead[other.facing] in wanted:
        found["walked_into_working_chef"] = goal == other.cell

    def places(stations: tuple[int, ...]) -> set[int]:
        return {cell + step for cell in stations for step in kitchen.ahead if kitchen.tiles.get(cell + step) == FLOOR}

    exits = places((own.cell,)) - {other.cell}
    if exits and places(wanted) == {own.cell} and own.cell not in places(_stations(view, own)):
        found["stood_in_the_way"] = goal not in exits
    return found


def _stations(view: KitchenView, chef: Chef) -> tuple[int, ...]:
    """The pots, supplies and hatches at which a chef could do something now."""
    if chef.holds == NOTHING:
        filled = (pot.cell for pot in view.pots if pot.timer == IDLE and pot.onions and not view.settings.auto_cook)
        return (*view.kitchen.cells(ONIONS), *view.kitchen.cells(DISHES), *filled)
    if chef.holds == ONION:
        return tuple(pot.cell for pot in view.pots if pot.timer == IDLE and pot.onions < RECIPE)
    if chef.holds == DISH:
        return tuple(pot.cell for pot in view.pots if pot.timer == READY)
    return view.kitchen.cells(SERVING)


def _most(settings: Settings, sign: int) -> float:
    """A bound on the rewards of one sign, as an amount."""
    onion, dish, start, plate, serve, thin, collision = (max(0, sign * pay) for pay in settings.pay)
    # But for starting a pot, no chef is paid in two steps running. A serving takes ten interactions, or nine.
    small, servings = max(onion, dish, plate, thin), 2 * settings.horizon // (10 - settings.auto_cook)
    return (small + start + collision) * settings.horizon + max(0, serve - small) * servings


def same_outcome(view: KitchenView, action: int) -> list[int]:
    """The actions that leave the kitchen as this one does, whatever the other chef does meanwhile."""
    now = state_of(view)

    def outcomes(own: int) -> bytes:
        states = now.repeat(len(ACTIONS))
        for other in range(len(ACTIONS)):
            play(states[other], *((own, other) if view.seat == 0 else (other, own)))
        return b"".join(states[field].tobytes() for field in CHANGING)

    expected = outcomes(action)
    return [each for each in range(len(ACTIONS)) if outcomes(each) == expected]


def _recipe(layout: str | tuple[str, ...]) -> Recipe:
    """An onion pays as much as a soup, or the chefs settle on one pot before they have found the other."""
    shaping = {"onion_added": 4, "useful_dish": 2, "soup_plated": 4, "soup_served": 4}
    if layout in LAYOUTS and layout != "counter_circuit":
        return Recipe(steps=4_000_000, copies=256, minibatches=8, rate=5e-3, entropy=0.05, unit=10, shaping=shaping)
    # Where the ways are long, one seed in three never stumbles on a whole soup. A glance at a script prevents that.
    return Recipe(
        steps=4_000_000,
        layers=(128, 64),
        copies=256,
        minibatches=8,
        rate=1e-2,
        entropy=0.02,
        discount=0.97,
        last_discount=0.99,
        unit=10,
        shaping=shaping,
        teacher="sloppy",
        lessons=24_000,
        passes=1,
    )


def protocol_for(setup: Setup) -> Protocol:
    layout, start, _, settings = setup
    kitchens = kitchens_of(layout)
    as_in_paper = settings.tuned and (layout, start) == ("cramped_room", "fixed")
    people = PEOPLE.get(layout) if (start, settings) == ("fixed", CLASSIC) else None
    return Protocol(
        quick_episodes=6 if settings.horizon < CLASSIC.horizon else 4,
        frames=4,
        bounds=(-_most(settings, -1), _most(settings, 1)),
        anchor_episodes=400,
        training_options={} if kitchens.changes else {"start": "random"},
        oracle="Both chefs follow one joint plan from a beam search. Beside any other partner it plans around them.",
        oracle_caveat="" if settings.tuned else CAVEAT,
        paper_anchors=(0.2, 40.0) if as_in_paper else None,
        people_return=people,
        people_note=PEOPLE_NOTE if people else "",
        perception=perception(kitchens.outline, kitchens.pots, kitchens.changes),
        prediction=Prediction(
            {("heuristic", "heuristic"): 2, ("heuristic", "sloppy"): 1, ("sloppy", "heuristic"): 1},
            shares={"STAY": 0.5},
            same_outcome=same_outcome,
            like_paper=False,
        ),
        mistakes=mistakes,
        valuation=valuation(layout, settings),
        partners=partners_for(setup),
        recipe=_recipe(layout),
    )
