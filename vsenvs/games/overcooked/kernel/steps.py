"""The rules, written once for one episode and for a batch. They allocate nothing."""

import numpy as np

from vsenvs.compiled import below, compiled
from vsenvs.games.overcooked.kernel.kitchen import BOTH, Kitchen, U, bar_far_ends, nth, reaches
from vsenvs.games.overcooked.rules import (
    COLLISION,
    DISH,
    IDLE,
    INTERACT,
    NOTHING,
    ONION,
    ONION_ADDED,
    READY,
    RECIPE,
    SOUP,
    SOUP_PLATED,
    SOUP_SERVED,
    SOUP_STARTED,
    STAY,
    THIN_SOUP,
    THIN_SOUP_SERVED,
    UP,
    USEFUL_DISH,
)
from vsenvs.games.overcooked.rules.layouts import COUNTER, DIRECTIONS, DISHES, FLOOR, MOST_POTS, ONIONS, POT, SERVING

PATIENCE = 5
"""The steps that a chef may stay on its cell and keep the right of way."""
LAPS = 4
"""How many times the length of the floor it may walk without any work being done."""


@compiled
def reset(state: Kitchen) -> None:
    reset_at_home(state)
    while state.random_start:
        for seat in range(2):
            state.cell[seat] = state.first_cell[seat] = _any_cell(state, seat)
            state.facing[seat] = state.first_facing[seat] = below(state, DIRECTIONS)
        if state.cell[0] != state.cell[1]:
            break
    bar_far_ends(state)


@compiled
def reset_at_home(state: Kitchen) -> None:
    """All of `reset` that fixed starts need, unless the room is a single file."""
    for seat in range(2):
        state.cell[seat] = state.first_cell[seat] = state.home[seat]
        state.facing[seat] = state.first_facing[seat] = UP
    state.leader = state.stood = state.fruitless = 0
    state.holds[:] = NOTHING
    state.lying[:] = NOTHING
    state.onions[:] = 0
    state.second_chefs[:] = 0
    state.timer[:] = IDLE
    state.collided = False
    state.score = state.paid = 0.0
    state.movers = BOTH


@compiled
def _any_cell(state: Kitchen, seat: int) -> int:
    """A cell of a chef's own room, at random."""
    size = 0
    for slot in range(state.count[FLOOR]):
        size += reaches(state, seat, nth(state, FLOOR, slot))
    slot, to_pass = -1, below(state, size)
    while to_pass >= 0:
        slot += 1
        to_pass -= reaches(state, seat, nth(state, FLOOR, slot))
    return nth(state, FLOOR, slot)


@compiled
def step(state: Kitchen, actions: np.ndarray, rewards: np.ndarray) -> None:
    play(state, actions[0], actions[1])
    rewards[0] = rewards[1] = state.paid
    if state.steps == state.horizon:
        state.movers, state.timed_out = 0, True


@compiled
def play(state: Kitchen, first: int, second: int) -> None:
    """One step: interactions, seat 0's first; then moves; then the pots cook."""
    state.paid = 0.0
    first_uses, second_uses = _uses(state, 0, first), _uses(state, 1, second)
    if first_uses | second_uses:
        dishes_wanted = pots_wanting_a_dish(state)
        if first_uses:
            _interact(state, 0, dishes_wanted)
        if second_uses:
            _interact(state, 1, dishes_wanted)
    leaders_cell = state.cell[U(state.leader)]
    _move(state, first, second)
    if not state.tuned:
        _pass_right_of_way(state, leaders_cell)
    for pot in range(MOST_POTS):  # A fixed count takes one vector instruction. The spare pots are idle and empty.
        state.timer[pot] -= state.timer[pot] > READY
    state.steps += 1


@compiled
def _pass_right_of_way(state: Kitchen, leaders_cell: int) -> None:
    state.stood = (state.stood + 1) * (state.cell[U(state.leader)] == leaders_cell)
    state.fruitless += 1
    if state.stood == PATIENCE or state.fruitless > LAPS * np.int64(state.count[FLOOR]):
        state.leader, state.stood, state.fruitless = 1 - state.leader, 0, 0


@compiled
def faced(state: Kitchen, seat: int) -> int:
    return state.cell[U(seat)] + state.ahead[np.uint8(state.facing[U(seat)])]


@compiled
def has_room(state: Kitchen, pot: int) -> bool:
    return state.timer[pot] == IDLE and state.onions[pot] < RECIPE


@compiled
def pots_wanting_a_dish(state: Kitchen) -> int:
    """Pots that cook, are ready, or hold one or two onions. As in Overcooked-AI, a full idle pot does not count."""
    count = 0
    for pot in range(MOST_POTS):
        count += (state.timer[pot] != IDLE) | ((state.onions[pot] > 0) & (state.onions[pot] < RECIPE))
    return count


@compiled
def chefs_holding(state: Kitchen, item: int) -> int:
    return int(state.holds[0] == item) + int(state.holds[1] == item)


@compiled
def counters_holding(state: Kitchen, item: int) -> int:
    count = 0
    for counter in range(state.count[COUNTER]):
        count += state.lying[counter] == item
    return count


@compiled
def _uses(state: Kitchen, seat: int, action: int) -> bool:
    return bool((action == INTERACT) & (state.tile[U(faced(state, seat))] != FLOOR))


@compiled
def _interact(state: Kitchen, seat: int, dishes_wanted: int) -> None:
    cell, held = faced(state, seat), state.holds[seat]
    tile, slot = state.tile[U(cell)], state.slot[U(cell)]
    if tile == COUNTER and (held == NOTHING or state.lying[slot] == NOTHING):
        state.holds[seat], state.lying[slot] = state.lying[slot], held
    elif tile == ONIONS and held == NOTHING:
        state.holds[seat] = ONION
    elif tile == DISHES and held == NOTHING:
        if chefs_holding(state, DISH) < dishes_wanted and counters_holding(state, DISH) == 0:
            _count(state, seat, USEFUL_DISH)
        state.holds[seat] = DISH
    elif tile == POT:
        _use_pot(state, seat, int(np.int64(slot)))
    elif tile == SERVING and held in (SOUP, THIN_SOUP):
        state.holds[seat] = NOTHING
        _count(state, seat, SOUP_SERVED if held == SOUP else THIN_SOUP_SERVED)


@compiled
def _use_pot(state: Kitchen, seat: int, pot: int) -> None:
    held = state.holds[seat]
    if held == ONION and has_room(state, pot):
        state.holds[seat] = NOTHING
        state.onions[pot] += 1
        _count(state, seat, ONION_ADDED)
        if state.auto_cook and state.onions[pot] == RECIPE:
            _start(state, seat, pot)
    elif held == NOTHING and state.timer[pot] == IDLE and state.onions[pot] > 0 and not state.auto_cook:
        _start(state, seat, pot)
    elif held == DISH and state.timer[pot] == READY:
        state.holds[seat] = SOUP if state.onions[pot] == RECIPE else THIN_SOUP
        state.onions[pot], state.timer[pot] = 0, IDLE
        _count(state, seat, SOUP_PLATED)


@compiled
def _start(state: Kitchen, seat: int, pot: int) -> None:
    state.timer[pot] = state.cook_time
    _count(state, seat, SOUP_STARTED)


@compiled
def _move(state: Kitchen, first: int, second: int) -> None:
    """Chefs who would end on one cell, or swap cells, both stay. They turn all the same."""
    one, other = _turn(state, 0, first), _turn(state, 1, second)
    state.collided = collide(state.cell[0], state.cell[1], one, other)
    if state.collided:
        _count(state, 0, COLLISION)
    else:
        state.cell[0], state.cell[1] = one, other


@compiled
def collide(cell: int, others_cell: int, end: int, others_end: int) -> bool:
    # Here and in `_turn`, & and | test both sides: in random play, branching costs more than that.
    return (end == others_end) | ((end == others_cell) & (others_end == cell))


@compiled
def _turn(state: Kitchen, seat: int, action: int) -> int:
    """Turn a chef as its action says, and give the cell that it makes for."""
    moves, facing = action < STAY, state.facing[seat]
    state.facing[seat] = action if moves else facing
    cell, ahead = state.cell[seat], faced(state, seat)
    return ahead if moves & (state.tile[U(ahead)] == FLOOR) else cell


@compiled
def _count(state: Kitchen, seat: int, event: int) -> None:
    state.events[event] += 1
    state.second_chefs[event] += seat
    state.fruitless *= event == COLLISION
    state.paid += state.pay[event]
    state.score += state.pay[event]


@compiled
def seat_event(state: Kitchen, seat: int, event: int) -> int:
    """A collision counts for both chefs."""
    return state.second_chefs[event] if seat and event != COLLISION else state.events[event] - state.second_chefs[event]
