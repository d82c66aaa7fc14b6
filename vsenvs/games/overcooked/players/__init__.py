"""The baselines by name, and which of them are partners."""

from functools import partial

from vsenvs.compiled import Script
from vsenvs.game import Baseline
from vsenvs.games.overcooked.kernel import laid_out
from vsenvs.games.overcooked.kernel.kitchen import Kitchen, for_once
from vsenvs.games.overcooked.players import heuristic
from vsenvs.games.overcooked.players.best_response import respond
from vsenvs.games.overcooked.players.by_value import best_move
from vsenvs.games.overcooked.players.habits import HABITS, PLAIN, can_share_the_work, with_habit
from vsenvs.games.overcooked.players.oracle import planned_move
from vsenvs.games.overcooked.players.routes import Routes, routes_of
from vsenvs.games.overcooked.rules import Setup
from vsenvs.games.overcooked.rules.layouts import GENERATED, kitchens_of
from vsenvs.protocol import Partner

_PARTNERS = (
    Partner("heuristic", "Does the nearest useful chore.", "reply_to_heuristic"),
    Partner("sloppy", "Does the nearest useful chore, but takes one action in five at random.", "reply_to_heuristic"),
    Partner("loader", "Fills and starts the pots, and leaves dishes and serving to the other chef.", "reply_to_loader"),
    Partner("waiter", "Plates and serves, and leaves onions and pots to the other chef.", "reply_to_waiter"),
    Partner("passer", "Lays onions and dishes on counters, and uses no pot.", "reply_to_passer", held_out=True),
    Partner("slow", "Does the nearest useful chore, but rests on every second step.", "reply_to_slow", held_out=True),
)
_SHARING = ("loader", "waiter", "passer")
"""They leave part of the work to the other chef."""


def partners_for(setup: Setup) -> tuple[Partner, ...]:
    """Where the work cannot be shared, a chef who would share it plays as the heuristic does, and is left out."""
    if setup.layout == GENERATED:
        return _PARTNERS
    layouts = kitchens_of(setup.layout).layouts
    kitchens = [(for_once(can_share_the_work, each), laid_out(each.name, setup.settings)[0]) for each in layouts]

    def shares(name: str) -> bool:
        return any(can(kitchen, seat, HABITS[name]) for can, kitchen in kitchens for seat in range(2))

    return tuple(partner for partner in _PARTNERS if partner.name not in _SHARING or shares(partner.name))


def _habit_and_routes(habit: int, state: Kitchen) -> tuple[int, Routes]:
    return habit, routes_of(state)


BASELINES: dict[str, Baseline | Script] = {
    "oracle": planned_move,
    "heuristic": Script(heuristic.heuristic, routes_of),
    "sloppy": Script(heuristic.sloppy, routes_of),
    "idle": Script(heuristic.idle),
    **{name: Script(with_habit, partial(_habit_and_routes, habit)) for name, habit in HABITS.items() if habit != PLAIN},
    "by_value": best_move,
    **{f"reply_to_{name}": partial(respond, habit) for name, habit in HABITS.items()},
}
