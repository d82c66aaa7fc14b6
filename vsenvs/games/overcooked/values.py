"""What each action is worth with the other chef's best complement, and how far that can be trusted.

Outside the default game, the errors are about the 90th percentile of how far a regret changes under a search six times
as wide, in samples of 16 positions. With other rewards they are only scaled, and were not measured. Following these
values earns as much as two oracles in `cramped_room`, and less in the other kitchens.
"""

import dataclasses

from vsenvs.games.overcooked.players.by_value import SIGHT, is_solved, joint_values
from vsenvs.games.overcooked.rules import Settings
from vsenvs.games.overcooked.view import KitchenView
from vsenvs.protocol import IN_CONCERT, Valuation

TEAMS = (("heuristic", "heuristic"), ("loader", "waiter"), ("heuristic", "sloppy"), ("waiter", "heuristic"))
ERRORS = {
    "cramped_room": (0.05, 0.025),
    "asymmetric_advantages": (0.2, 0.075),
    "coordination_ring": (0.05, 0.075),
    "forced_coordination": (0.125, 0.1),
    "counter_circuit": (0.05, 0.075),
}
"""As shares of the largest reward, without `auto_cook` and with it. `benchmarks/overcooked_values.py` measures them."""
OTHER_ERRORS = (0.1, 0.1)


def action_values(view: KitchenView) -> dict[int, float]:
    values, _ = joint_values(dataclasses.replace(view, seat=None))
    return dict(enumerate(values.max(axis=1 - (view.seat or 0)).tolist()))


def valuation(layout: str | tuple[str, ...], settings: Settings) -> Valuation:
    method = "A beam search over both chefs' actions, "
    if is_solved(layout, settings):
        method += "to the end of the episode, guided by a simpler game that is solved exactly."
    else:
        method += (
            f"{SIGHT + settings.cook_time} steps ahead, in which later rewards fade into the kitchen's usual pace."
        )
    share = ERRORS.get(str(layout), OTHER_ERRORS)[settings.auto_cook]
    return Valuation(
        method, share * max(map(abs, settings.pay)), others=IN_CONCERT, judges=("oracle", "learned"), teams=TEAMS
    )
