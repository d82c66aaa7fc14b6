"""The state of a kitchen. Its layout is data in it, so that one compiled rule serves every layout."""

import functools
from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from vsenvs.compiled import KernelState, compiled
from vsenvs.compiled.jit import uncompiled
from vsenvs.compiled.struct import Bool, Float64, Float64s, Int8, Int8s, Int16, Int16s, UInt64s
from vsenvs.games.overcooked.kernel.cellsets import NO_CELL, Cells, either, flood, meet, only, spread, without
from vsenvs.games.overcooked.rules import EVENTS, Settings
from vsenvs.games.overcooked.rules.layouts import (
    CELLS,
    COUNTER,
    DIRECTIONS,
    FLOOR,
    LAYOUTS,
    MOST_LAYOUTS,
    MOST_POTS,
    SIGNS,
    Layout,
)

UInt8s: TypeAlias = Annotated[NDArray[np.uint8], np.uint8]
U = np.uint64
"""Unsigned indices spare numba a test for negative ones."""

# Each pair of sizes is compiled once. Small states are what makes a batch fast.
CELL_SIZES = (max(len(layout.tiles) for layout in LAYOUTS.values()), CELLS)
CHOICE_SIZES = (0, 16, MOST_LAYOUTS)
BOTH = 0b11

FAR = 2000
"""Longer than any way, and than any cooking time."""


class Kitchen(KernelState):
    # What most steps read comes first, so that it shares few lines of the processor's cache.
    second_chefs: Annotated[Int16s, len(EVENTS)]
    """How many of each of the events came from seat 1's interactions."""
    collided: Bool
    auto_cook: Bool
    tuned: Bool
    horizon: Int16
    cook_time: Int16
    # The scripted chefs' right of way, which no rule depends on.
    leader: Int8
    stood: Int8
    """The steps that the leader has stayed on its cell."""
    fruitless: Int16
    """The steps that it has led since any work was done."""
    paid: Float64
    """In the last step."""
    count: Annotated[UInt8s, len(SIGNS)]
    """By tile: how many cells have it. Counters that face no floor are left out, here and in `slot` and `listed`."""
    width: Int8
    ahead: Annotated[Int8s, DIRECTIONS]
    """By direction: from a cell to its neighbour."""
    # By seat.
    cell: Annotated[Int16s, 2]
    facing: Annotated[Int8s, 2]
    holds: Annotated[Int8s, 2]
    # By pot.
    onions: Annotated[Int8s, MOST_POTS]
    timer: Annotated[Int16s, MOST_POTS]
    # By cell.
    tile: Annotated[Int8s, "cells"]
    slot: Annotated[UInt8s, "cells"]
    """Its place, in reading order, among the cells with its tile."""
    # By counter: the item on it.
    lying: Annotated[Int8s, "cells"]

    score: Float64
    pay: Annotated[Float64s, len(EVENTS)]
    random_start: Bool
    first_cell: Annotated[Int16s, 2]
    first_facing: Annotated[Int8s, 2]
    home: Annotated[Int16s, 2]
    """By seat: the cell that the layout marks."""
    height: Int8
    floor: Annotated[UInt64s, 4]
    reach: Annotated[Int8s, "cells"]
    """By cell: the bit of each seat whose chef can stand on it or face it."""
    tile_reach: Annotated[Int8s, len(SIGNS)]
    """By tile: the same for any cell that has it."""
    ends: Annotated[Int16s, 2]
    """Those of the chefs' room if it is a single file, in which they cannot pass. Else 0."""
    first_listed: Annotated[Int16s, len(SIGNS)]
    listed: Annotated[UInt8s, "cells"]
    """The cells, sorted by tile and then in reading order. Those of a tile begin at `first_listed`."""

    # Where each episode has a layout of its own.
    changes: Bool
    held_out: Bool
    choices: Int16
    choice_homes: Annotated[Int16s, "choices", 2]
    choice_tiles: Annotated[Int8s, "choices", "cells"]


CHANGING = ("cell", "facing", "holds", "onions", "timer", "lying")
"""The fields that say how a kitchen stands."""


def blank(layouts: Sequence[Layout], settings: Settings) -> np.ndarray:
    """An array of one state that awaits `reset`. The layouts are of one size, and the first is laid out."""
    cells = next(size for size in CELL_SIZES if size >= len(layouts[0].tiles))
    choices = 0 if len(layouts) == 1 else len(layouts)
    states = Kitchen.zeros(
        events=len(EVENTS), cells=cells, choices=next(size for size in CHOICE_SIZES if size >= choices)
    )
    state = states[0]
    state["horizon"], state["cook_time"], state["auto_cook"], state["pay"], state["tuned"] = settings
    state.width, state.height, state.choices = layouts[0].width, layouts[0].height, choices
    state.ahead[:] = layouts[0].ahead

    def write(layout: Layout, tiles: np.ndarray, homes: np.ndarray) -> None:
        tiles[:], homes[:] = COUNTER, [layout.cell_at(*start) for start in layout.starts]
        tiles[list(layout.tiles)] = list(layout.tiles.values())

    for index in range(choices):
        write(layouts[index], state.choice_tiles[index], state.choice_homes[index])
    write(layouts[0], state.tile, state.home)
    for_once(survey, layouts[0])(state)
    return states


def for_once(rule: Any, layout: Layout) -> Any:
    """A rule that is needed once for a layout. The named ones need not wait for it to compile."""
    return uncompiled(rule) if layout in LAYOUTS.values() else rule


def layout_of(state: Kitchen) -> Layout:
    return _layout(state.tile.tobytes(), state.width, state.height, *state.home.tolist())


@functools.lru_cache(maxsize=4096)
def _layout(tiles: bytes, width: int, height: int, *homes: int) -> Layout:
    rows = ("".join(SIGNS[tile] for tile in tiles[y * width : (y + 1) * width]) for y in range(height))
    return Layout(tuple(rows), tuple((home % width, home // width) for home in homes))


@compiled
def survey(state: Kitchen) -> None:
    """Work out all that follows from `tile` and `home`."""
    floor, faced = only(NO_CELL), only(NO_CELL)
    for cell in range(len(state.tile)):
        state.reach[cell] = 0
        if state.tile[cell] == FLOOR:
            floor = either(floor, only(cell))
            for step in state.ahead:
                faced = either(faced, only(cell + step))
    state.floor[0], state.floor[1], state.floor[2], state.floor[3] = floor

    size = 0
    for tile in range(len(SIGNS)):
        state.first_listed[tile] = size
        for cell in range(len(state.tile)):
            if state.tile[cell] == tile and (tile != COUNTER or meet(faced, only(cell))):
                state.listed[size], state.slot[cell] = cell, size - state.first_listed[tile]
                size += 1
        state.count[tile] = size - state.first_listed[tile]

    state.tile_reach[:] = 0
    for seat in range(2):
        _mark_reach(state, seat, flood(int(np.int64(state.home[seat])), floor, state.width))
    _find_ends(state)


@compiled
def _mark_reach(state: Kitchen, seat: int, room: Cells) -> None:
    for slot in range(state.count[FLOOR]):
        cell = nth(state, FLOOR, slot)
        if meet(room, only(cell)):
            state.reach[cell] |= 1 << seat
            for step in state.ahead:
                state.reach[cell + step] |= 1 << seat
                state.tile_reach[state.tile[cell + step]] |= 1 << seat


@compiled
def _find_ends(state: Kitchen) -> None:
    state.ends[:] = 0
    for slot in range(state.count[FLOOR]):
        cell = nth(state, FLOOR, slot)
        if state.reach[cell] == BOTH:
            ways = 0
            for step in state.ahead:
                ways += state.tile[cell + step] == FLOOR
            if ways > 2:
                state.ends[:] = 0
                return
            if ways == 1:
                state.ends[int(state.ends[0] > 0)] = cell


@compiled
def bar_far_ends(state: Kitchen) -> None:
    """In a single file, take out of each chef's reach what only the end behind the other chef faces."""
    if not state.ends[0]:
        return
    state.tile_reach[:] = 0
    for cell in range(len(state.tile)):
        state.reach[cell] *= state.tile[cell] == FLOOR
    for seat in range(2):
        cell, floor = int(np.int64(state.cell[seat])), floor_of(state)
        own_side = flood(cell, without(floor, only(state.cell[1 - seat])), state.width)
        far_end = state.ends[int(meet(own_side, only(state.ends[0])))]
        _mark_reach(state, seat, without(flood(cell, floor, state.width), only(far_end)))


@compiled
def floor_of(state: Kitchen) -> Cells:
    return state.floor[0], state.floor[1], state.floor[2], state.floor[3]


@compiled
def nth(state: Kitchen, tile: int, slot: int) -> int:
    """The way back from `slot` to a cell."""
    return int(np.int64(state.listed[U(state.first_listed[U(tile)] + slot)]))


@compiled
def reaches(state: Kitchen, seat: int, cell: int) -> bool:
    return bool(state.reach[U(cell)] >> seat & 1)


@compiled
def can_reach(state: Kitchen, seat: int, tile: int) -> bool:
    return bool(state.tile_reach[U(tile)] >> seat & 1)


@compiled
def steps_to_face(state: Kitchen, blocked: int, cell: int, facing: int, target: int) -> int:
    """The steps until one faces a tile other than floor, without stepping on the `blocked` cell. Or `FAR`."""
    if cell + state.ahead[facing] == target:
        return 0
    free, goals = without(floor_of(state), only(blocked)), only(NO_CELL)
    for step in state.ahead:  # The last step is a turn beside the target, or a walk straight up to it.
        if meet(free, only(target - step)):
            goals = either(goals, either(only(target - step), only(target - 2 * step)))
    front, steps = only(cell), 1
    while not meet(front, goals):
        free = without(free, front)
        front, steps = spread(front, free, state.width), steps + 1
        if not meet(front, front):
            return FAR
    return steps
