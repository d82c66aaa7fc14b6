"""The compiled rules as a kernel, and the way from a state to a view and back."""

import functools
from collections.abc import Sequence

import numpy as np

from vsenvs.compiled import below, compiled
from vsenvs.games.overcooked.kernel.generator import generate
from vsenvs.games.overcooked.kernel.kitchen import BOTH, Kitchen, bar_far_ends, blank, layout_of, survey
from vsenvs.games.overcooked.kernel.steps import play, reset, reset_at_home, seat_event, step
from vsenvs.games.overcooked.kernel.vector import observe, planes
from vsenvs.games.overcooked.rules import EVENTS, IDLE, Settings, Setup, plain_number
from vsenvs.games.overcooked.rules.layouts import GENERATED, kitchens_of, layout_named
from vsenvs.games.overcooked.view import Chef, KitchenView, Pot
from vsenvs.kernel import Kernel


def view_of(settings: Settings, state: Kitchen, seat: int | None, moves: Sequence[tuple[int, ...]]) -> KitchenView:
    layout = layout_of(state)
    return KitchenView(
        seat,
        layout.name,
        chefs=tuple(map(Chef, state.cell.tolist(), state.facing.tolist(), state.holds.tolist())),
        pots=tuple(map(Pot, layout.pots, state.onions.tolist(), state.timer.tolist())),
        lying=tuple((cell, item) for cell, item in zip(layout.counters, state.lying.tobytes(), strict=False) if item),
        score=plain_number(state.score),
        collided=state.collided,
        start=tuple(map(Chef, state.first_cell.tolist(), state.first_facing.tolist())),
        moves=tuple(moves),
        settings=settings,
        right_of_way=(state.leader, state.stood, state.fruitless),
    )


@functools.lru_cache(maxsize=4096)
def laid_out(layout: str, settings: Settings) -> np.ndarray:
    """An array of one state, with a layout and no chefs. Copy it."""
    return blank([layout_named(layout)], settings)


def opening(
    layout: str, settings: Settings, start: Sequence[Chef], moves: Sequence[tuple[int, ...]] = ()
) -> np.ndarray:
    """An array of one state: a kitchen after these joint moves from its start."""
    states = laid_out(layout, settings).copy()
    states["cell"] = states["first_cell"] = [chef.cell for chef in start]
    states["facing"] = states["first_facing"] = [chef.facing for chef in start]
    states["timer"], states["movers"] = IDLE, BOTH
    if states["ends"][0, 0]:
        bar_far_ends(states[0])
    for move in moves:
        play(states[0], *move)
    return states


def state_of(view: KitchenView) -> np.ndarray:
    """An array of one state: the kitchen of a view, with no events counted."""
    states = opening(view.layout, view.settings, view.start)
    state = states[0]
    state["cell"], state["facing"], state["holds"] = zip(*view.chefs, strict=True)
    for index, pot in enumerate(view.pots):
        state["onions"][index], state["timer"][index] = pot.onions, pot.timer
    for cell, item in view.lying:
        state["lying"][state["slot"][cell]] = item
    state["steps"], state["score"], state["collided"] = len(view.moves), view.score, view.collided
    state["leader"], state["stood"], state["fruitless"] = view.right_of_way
    return states


@compiled
def _reset_listed(state: Kitchen) -> None:
    choice = below(state, state.choices)
    for cell in range(len(state.tile)):
        state.tile[cell] = state.choice_tiles[choice, cell]
    for seat in range(2):
        state.home[seat] = state.choice_homes[choice, seat]
    survey(state)
    reset(state)


@compiled
def _reset_generated(state: Kitchen) -> None:
    generate(state)
    reset(state)


def kernel_for(setup: Setup) -> Kernel[Kitchen]:
    kitchens = kitchens_of(setup.layout)
    states = blank(kitchens.layouts, setup.settings)
    states["random_start"], states["held_out"] = setup.start == "random", setup.split == "test"
    states["changes"] = kitchens.changes
    of_one_layout = reset if setup.start == "random" or states["ends"].any() else reset_at_home
    return Kernel(
        blank=states,
        longest=setup.settings.horizon,
        event_names=EVENTS,
        reset=_reset_generated if setup.layout == GENERATED else _reset_listed if kitchens.changes else of_one_layout,
        step=step,
        seat_event=seat_event,
        observe=planes if kitchens.changes else observe,
        planes=planes,
        view=functools.partial(view_of, setup.settings),
        state_of=state_of,
    )
